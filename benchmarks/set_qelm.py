"""The accuracy, size and CPU time of a SetQELM and of its substrate form.

    python benchmarks/set_qelm.py FILE --set-features A,B,C --label COLUMN [--max-luts N ...]

The first four fifths of the rows train, and the last fifth tests. Sizes and latencies are photrig's
estimates for its RTL. The baseline is a QELM that reads the same set as flat columns.
"""

import argparse
import time

import numpy as np

from photrig import QELM, SetQELM, Target, quantize
from photrig.budget.estimate import estimate_latency_and_resources
from photrig.events.dataset import open_dataset
from photrig.events.options import DataOptions, DataRequest
from photrig.metrics.roc import auc
from photrig.report.section import Table


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path")
    parser.add_argument("--set-features", required=True)
    parser.add_argument("--label", required=True)
    parser.add_argument("--classes", default="g,q,w,z,t", help="three or more")
    parser.add_argument("--max-luts", type=int, nargs="*", default=[])
    arguments = parser.parse_args()
    options = DataOptions(
        label=arguments.label,
        classes=tuple(arguments.classes.split(",")),
        set_features=tuple(arguments.set_features.split(",")),
    )
    dataset = open_dataset(DataRequest((arguments.path,), options))
    events = dataset.read()
    X, X_test = np.split(events.X, [len(events) * 4 // 5])
    y, y_test = np.split(events.y, [len(X)])
    rows = []

    def add_row(name, model, start, *hardware):
        seconds, scores = time.process_time() - start, model.decision_function(X_test)
        accuracy = np.mean(scores.argmax(axis=1) == y_test)
        metrics = f"{accuracy:.1%}", f"{auc(y_test, scores):.4f}"
        rows.append([name, *metrics, f"{seconds:.0f}", *(hardware or [""] * 3)])

    start = time.process_time()
    add_row("QELM on flat columns", QELM().fit(X, y), start)
    start = time.process_time()
    add_row("SetQELM", model := SetQELM(set_size=dataset.options.set_size).fit(X, y), start)
    for max_luts in (None, *arguments.max_luts):
        start = time.process_time()
        design = quantize(model, X, y, max_luts=max_luts)
        latency, resources = estimate_latency_and_resources(design, Target())
        hardware = f"{resources.lut:,}", str(resources.dsp), f"{latency.ns:.0f}"
        add_row(f"  design, max_luts={max_luts}", design, start, *hardware)
    print(Table(["model", "accuracy", "AUC", "CPU seconds", "LUTs", "DSPs", "ns"], rows))


if __name__ == "__main__":
    main()
