"""The 16-64-32-32-5 QKeras jet tagger: its Verilog against alkaid's, and its distilled design.

    python benchmarks/imported_tagger.py size MODEL JETS.csv [photrig] [alkaid]
    python benchmarks/imported_tagger.py distil GENERATED_JETS.parquet DIRECTORY

`size` quantizes MODEL, which is keras/qkeras-v3_3layer.keras of fastmachinelearning/example-models,
and synthesises both tools' Verilog of it with one Yosys script. That takes minutes for each.
`distil` trains the same architecture on the output of `photrig generate jets`, unless DIRECTORY
already holds it, and compares its exact and its compact designs on the test events.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import photrig
from photrig.backends.request import Request
from photrig.backends.rtl.languages import VERILOG
from photrig.backends.rtl.project import RtlProject
from photrig.budget.estimate import estimate_latency_and_resources
from photrig.budget.yosys import map_verilog
from photrig.events.dataset import open_dataset
from photrig.events.options import DataOptions, DataRequest
from photrig.report.section import Table

CLASSES = ("g", "q", "t", "w", "z")
ALKAID_STAGE = 2.5  # In alkaid's unit of delay, about one adder.
EPOCH_COUNT, BATCH_SIZE = 40, 512


def write_photrig_verilog(design, directory):
    return [RtlProject(design, Request(name="tagger"), VERILOG).write_source(directory)]


def write_alkaid_verilog(design, directory):
    from alkaid.codegen import RTLModel
    from alkaid_logic import build_alkaid_program

    program = build_alkaid_program(design)
    low, high = np.array([(port.format.low, port.format.high) for port in design.inputs]).T
    codes = np.random.default_rng(0).integers(low // 4, high // 4, (1000, len(low)))
    if not np.array_equal(program.predict(codes.astype(float)), design.run(codes)[:, :-1]):
        raise SystemExit("alkaid's program computes other scores")
    RTLModel(program, directory, "tagger", latency_cutoff=ALKAID_STAGE, ternary_fuse=False).write()
    return sorted(Path(directory, "src").rglob("*.v"))


def compare_sizes(model_path, jets_path, *tools):
    jets = pd.read_csv(jets_path)
    design = photrig.quantize(model_path, jets.drop(columns="class"), jets["class"])
    writers = {"photrig": write_photrig_verilog, "alkaid": write_alkaid_verilog}
    rows = []
    for tool in tools or writers:
        with TemporaryDirectory() as directory:
            cells = map_verilog(writers[tool](design, Path(directory)), "tagger")
        resources = cells.to_resources()
        counts = resources.lut, cells.count_cells(["INV"]), resources.ff, resources.depth
        rows.append([tool, *(f"{count:,}" for count in counts)])
    print(Table(["Verilog", "LUTs", "Of which inverters", "FFs", "Depth"], rows))


def train_tagger(X, y):
    """The tagger of hls4ml's tutorial: 6 bits for every weight and activation."""
    import keras
    from qkeras import QActivation, QDense

    keras.utils.set_random_seed(0)
    quantizer = "quantized_bits(6, 0, alpha=1)"
    layers = [keras.Input(X.shape[1:])]
    for units in (64, 32, 32, len(CLASSES)):
        dense = QDense(
            units,
            kernel_quantizer=quantizer,
            bias_quantizer=quantizer,
            kernel_initializer="lecun_uniform",
            kernel_regularizer=keras.regularizers.L1(1e-5),
        )
        layers += [dense, QActivation("quantized_relu(6)")]
    model = keras.Sequential([*layers[:-1], keras.layers.Softmax()])
    rate = keras.optimizers.schedules.CosineDecay(5e-3, EPOCH_COUNT * len(X) // BATCH_SIZE)
    loss = "sparse_categorical_crossentropy"
    model.compile(keras.optimizers.Adam(rate), loss, steps_per_execution=32)
    model.fit(X, y, batch_size=BATCH_SIZE, epochs=EPOCH_COUNT, verbose=0)
    return model


def compare_distilled(jets_path, directory):
    events = open_dataset(DataRequest((jets_path,), DataOptions(classes=CLASSES))).read(10**6)
    training, test = events.development, events.test
    mean, deviation = training.X.mean(axis=0), training.X.std(axis=0)
    X, test_X = ((part.X - mean) / deviation for part in (training, test))
    model_path = Path(directory, "tagger.keras")
    if not model_path.exists():
        model_path.parent.mkdir(parents=True, exist_ok=True)
        train_tagger(X, training.y).save(model_path)
    rows = []

    def measure_design(name, **options):
        start = time.process_time()
        design = photrig.quantize(model_path, X, training.y, **options)
        seconds = time.process_time() - start
        design.save(Path(directory, f"design_{len(rows)}.json"))
        latency, resources = estimate_latency_and_resources(design, photrig.Target())
        accuracy = np.mean(design.decision_function(test_X).argmax(axis=1) == test.y)
        figures = f"{resources.lut:,}", f"{latency.ns:.1f}", f"{accuracy:.2%}", f"{seconds:.0f}"
        rows.append([name, *figures])

    measure_design("exact")
    measure_design("compact", form="compact")
    header = ["Design", "Estimated LUTs", "Estimated ns", "Test accuracy", "CPU seconds"]
    print(Table(header, rows))


if __name__ == "__main__":
    {"size": compare_sizes, "distil": compare_distilled}[sys.argv[1]](*sys.argv[2:])
