"""The jet taggers of fastmachinelearning/example-models, through to verified HLS and Verilog.

    python benchmarks/imported_models.py CHECKOUT JETS.csv [--no-verify] [FILE ...]

CHECKOUT is a copy of that repository, and each FILE a path in it. A quantized tagger is compared
with its framework on every event, rounded to the ports. HGQ's own library needs Keras 2, so
hls4ml's C++ stands in for it. The wide taggers, keras/KERAS_dense*.json and
onnx/dense_big_keras.onnx, are slow to quantize and to simulate, so they need an explicit FILE.
"""

import argparse
import logging
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import photrig
from photrig.budget.estimate import estimate_latency_and_resources
from photrig.flow.verify import verify
from photrig.frontends.registry import import_model
from photrig.metrics.roc import auc

QKERAS_TAGGER, HGQ_TAGGER = "keras/qkeras-v3_3layer.keras", "keras/hgq_jet_classifier.h5"
PATTERNS = (
    "keras/qkeras*3layer.*",
    HGQ_TAGGER,
    "keras/KERAS_3layer*.json",
    "keras/keras_bnn.json",
    "keras/jetTagger*.json",
    "onnx/three_layer*",
)


def compute_qkeras_logits(checkout, X):
    """Both QKeras files hold the same weights, and Keras 3 loads only this one."""
    import keras
    import qkeras  # noqa: F401  Registers its layers.

    model = keras.saving.load_model(checkout / QKERAS_TAGGER, compile=False)
    return np.asarray(keras.Sequential(model.layers[:-1])(X.astype(np.float32)))


def compute_hgq_logits(checkout, X):
    from hls4ml.converters.keras_v2_to_hls import keras_v2_to_hls

    with TemporaryDirectory() as directory:
        graph = keras_v2_to_hls(
            {
                "KerasH5": str(checkout / HGQ_TAGGER),
                "OutputDir": directory,
                "ProjectName": "tagger",
                "Backend": "Vitis",
                "IOType": "io_parallel",
                "HLSConfig": {"Model": {"Precision": "ap_fixed<1,0>", "ReuseFactor": 1}},
            }
        )
        graph.compile()
        return graph.predict(np.ascontiguousarray(X))


def describe_tagger(checkout, name, X, labels, is_verified):
    is_training = np.arange(len(X)) % 2 == 0
    is_quantized = "qkeras" in name or name == HGQ_TAGGER
    rows = slice(None) if is_quantized else is_training
    design = photrig.quantize(checkout / name, X[rows], labels[rows])
    y = (labels[~is_training, None] == np.array(design.outputs)).argmax(axis=1)
    scores = import_model(checkout / name).function.compute_scores(X[~is_training])
    latency, resources = estimate_latency_and_resources(design, photrig.Target())
    fixed_scores = design.decision_function(X[~is_training])
    results = [
        f"AUC {auc(y, scores):.4f} float, {auc(y, fixed_scores):.4f} fixed",
        f"{resources.lut:,} LUTs and {latency.ns:.1f} ns (estimate)",
    ]
    if is_quantized:
        rounded = design.encode(X) * np.array([port.step for port in design.inputs])
        compute_logits = compute_hgq_logits if name == HGQ_TAGGER else compute_qkeras_logits
        is_different = compute_logits(checkout, rounded) != design.decision_function(rounded)
        results.append(f"{is_different.any(axis=1).sum()} of {len(X):,} events differ")
    if is_verified:
        checks = verify(design, X, backends=["hls", "rtl"])
        results += [f"{backend}: {result}" for backend, result in checks.items()]
    return "; ".join(results)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("jets")
    parser.add_argument("files", nargs="*")
    parser.add_argument("--no-verify", action="store_true")
    arguments = parser.parse_intermixed_args()
    logging.disable(logging.WARNING)
    checkout, jets = arguments.checkout, pd.read_csv(arguments.jets)
    labels, X = jets.pop("class").to_numpy(str), jets.to_numpy()
    paths = (path for pattern in PATTERNS for path in sorted(checkout.glob(pattern)))
    for name in arguments.files or [str(path.relative_to(checkout)) for path in paths]:
        try:
            result = describe_tagger(checkout, name, X, labels, not arguments.no_verify)
        except photrig.InputError as error:
            result = f"refused: {error}"
        print(f"{name}: {result}", flush=True)


if __name__ == "__main__":
    main()
