"""Boosted trees from scikit-learn, written as VHDL by conifer and turned into Verilog by GHDL.

Runs in the peers' environment: python boosted_trees.py CASE.npz DIRECTORY
"""

import re
import subprocess
import sys
import time
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
from conifer.backends.vhdl import set_simulator, writer
from conifer.converters.sklearn import convert
from exchange import (
    TEST,
    TRAIN,
    VALIDATION,
    BenchmarkCase,
    DesignResult,
    select_spaced_designs,
    write_results,
)
from sklearn.ensemble import GradientBoostingClassifier

BITS = 7  # conifer's VHDL has one width for inputs, thresholds and scores.
STEP = 1 / 8  # Of a score.
DEPTHS, LEARNING_RATE = (1, 2, 3), 0.5
COUNTS = (2, 3, 4, 6, 8, 12, 16)  # conifer's VHDL for a single tree does not compile.
MAX_LEAVES = 100  # In all trees: about 400 LUTs, the size of photrig's largest designs.
POINTS = 3
SOURCES = ["Constants", "Types", "Split", "Tree", "AddReduce", "BDT"]

# conifer compiles C++ to turn each constant into a code. These constants are codes already.
writer.FixedPointConverter = lambda _: SimpleNamespace(
    to_int=int, width=BITS, integer_bits=BITS, fractional_bits=0
)


def select_top_bits(case: BenchmarkCase) -> np.ndarray:
    """The top bits of each port, as signed codes: wiring, and an inverter."""
    return (case.codes - case.low << BITS) // (case.high - case.low + 1) - (1 << BITS - 1)


def compute_scores(model: GradientBoostingClassifier, count: int, x: np.ndarray) -> np.ndarray:
    """The firmware's scores for the first `count` rounds: sums of rounded leaves, which wrap."""
    values = [[tree.predict(x) for tree in trees] for trees in model.estimators_[:count]]
    half = 1 << BITS - 1
    return ((quantize_leaves(values).sum(axis=0) + half) % (2 * half) - half).T


def count_leaves(model: GradientBoostingClassifier, count: int) -> int:
    return model.estimators_[:count].size << model.max_depth


def quantize_leaves(values) -> np.ndarray:
    return np.rint(np.multiply(values, LEARNING_RATE / STEP)).clip(-31, 31).astype(int)


def convert_ensemble(model: GradientBoostingClassifier, count: int) -> dict:
    converted = convert(model)
    for tree in (tree for trees in converted["trees"] for tree in trees):
        tree["value"] = quantize_leaves(np.divide(tree["value"], LEARNING_RATE)).tolist()
        tree["threshold"] = np.floor(tree["threshold"]).tolist()
    zeros = [0] * len(converted["init_predict"])
    return converted | {
        "trees": converted["trees"][:count],
        "n_trees": count,
        "init_predict": zeros,
    }


def emit_verilog(trees: dict, name: str) -> str:
    with TemporaryDirectory() as directory:
        config = writer.auto_config() | {"OutputDir": directory, "Precision": f"ap_int<{BITS}>"}
        writer.make_model(trees, config).write()
        firmware = Path(directory, "firmware")
        arrays = sorted(path.stem for path in firmware.glob("Arrays*"))
        files = [f"{stem}.vhd" for stem in (*SOURCES, *arrays, "BDTTop")]
        command = ["ghdl", "--synth", "--std=08", "--out=verilog", *files, "-e", "BDTTop"]
        text = subprocess.run(command, cwd=firmware, check=True, capture_output=True).stdout
    # GHDL leaves undriven the adders' spare inputs, which the VHDL initialises to zero.
    return re.sub("'bZ+", "'b0", text.decode()).replace("module BDTTop", f"module {name}")


def main(case: BenchmarkCase, directory: Path) -> None:
    set_simulator("ghdl")
    x, training = select_top_bits(case), case.split == TRAIN
    start = time.process_time()
    models = [
        GradientBoostingClassifier(
            n_estimators=max(COUNTS),
            max_depth=depth,
            learning_rate=LEARNING_RATE,
            min_samples_leaf=20,
            random_state=0,
        ).fit(x[training], case.y[training], case.weights[training])
        for depth in DEPTHS
    ]
    seconds = time.process_time() - start
    designs = [design for design in product(models, COUNTS) if count_leaves(*design) <= MAX_LEAVES]

    def compute_metric(design: tuple, part: int) -> float:
        return case.compute_metric(compute_scores(*design, x[case.split == part]), part)

    metrics, entries = [compute_metric(design, VALIDATION) for design in designs], []
    for index in select_spaced_designs(
        [count_leaves(*design) for design in designs], metrics, POINTS
    ):
        top = f"design_{index}"
        (directory / f"{top}.v").write_text(emit_verilog(convert_ensemble(*designs[index]), top))
        entries.append(DesignResult(top, metrics[index], compute_metric(designs[index], TEST)))
    write_results(directory, entries, seconds)


if __name__ == "__main__":
    main(BenchmarkCase.load(Path(sys.argv[1])), Path(sys.argv[2]))
