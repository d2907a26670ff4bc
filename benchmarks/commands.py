"""Seconds for each feature, through the API and the command line, beside its fastest peer.

    python benchmarks/commands.py [--features 4,16,64] [--events 1000,100000,10000000]

The events are Gaussian, in single precision, with a quadratic boundary. The API has them in memory
and is timed after one call to warm up; a command starts Python and reads Parquet.
"""

import argparse
import os
import subprocess
import sys
import time
from contextlib import chdir
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from alkaid_logic import build_alkaid_program
from qelm_fit import compute_tuned_features
from sklearn.linear_model import Ridge

from photrig import QELM, assess, export, load, quantize, retrain
from photrig.report.section import Table

MAX_PEER_VALUES = 10**8  # Above this, the peer runs out of memory or takes over a minute.


def measure_seconds(function):
    """Return the wall time of one call, or of a second call if the first was short."""
    for _ in range(2):
        start = time.perf_counter()
        function()
        if (elapsed := time.perf_counter() - start) > 2:
            break
    return elapsed


def build_command(line):
    arguments = [sys.executable, "-m", "photrig", *line.split()]
    return partial(subprocess.run, arguments, check=True, capture_output=True)


def write_events(events, features):
    rng = np.random.default_rng(events + features)
    X = rng.standard_normal((events, features), np.float32)
    y = (X[:, 0] ** 2 + X @ rng.normal(0, features**-0.5, features) > rng.normal(1, 1, events)) * 1
    columns = {f"x{k}": X[:, k] for k in range(features)}
    pq.write_table(pa.table(columns | {"label": y}), "events.parquet", use_dictionary=False)
    return X, y


def iterate_event_jobs(events, features):
    """Each job's name, and its API call, command and peer. Later jobs use earlier ones' files."""
    X, y = write_events(events, features)
    has_peer = X.size <= MAX_PEER_VALUES
    yield "read (pyarrow)", partial(pq.read_table, "events.parquet"), None, None

    def fit_with_sklearn():
        Ridge(copy_X=False).fit(compute_tuned_features(load("model.json"), X), y)

    fit = build_command("fit events.parquet --out model.json")
    yield "fit", lambda: QELM().fit(X, y), fit, has_peer and fit_with_sklearn
    model = load("model.json")
    lower = build_command("quantize model.json events.parquet --out design.json")
    yield "quantize", lambda: quantize(model, X, y), lower, None
    design = load("design.json")
    codes = design.encode(X[: MAX_PEER_VALUES // features]).astype(float)
    peer = partial(build_alkaid_program(design).predict, codes, n_threads=os.process_cpu_count())
    emulate = build_command("emulate design.json events.parquet --out scores.parquet")
    yield "emulate", lambda: design.emulate(X), emulate, has_peer and peer
    yield "rate", None, build_command("rate design.json events.parquet --mistag 20%"), None
    reloadable = quantize(model, X[: 10**5], y[: 10**5], reloadable=True)
    reloadable.save("reloadable.json")
    refit = build_command("retrain reloadable.json events.parquet --label label")
    yield "retrain", lambda: retrain(reloadable, X, y), refit, None


def iterate_design_jobs():
    design = load("design.json")
    yield "--help", None, build_command("--help"), None
    yield "budget", lambda: assess(design), build_command("budget design.json"), None
    for backend in ("verilog", "hls"):
        line = f"export design.json --to {backend} --out {backend}"
        yield (
            f"export {backend}",
            partial(export, design, backend, backend),
            build_command(line),
            None,
        )
    yield (
        "verify hls",
        None,
        build_command("verify design.json --backends hls --hls-project hls"),
        None,
    )


def time_jobs(features, events, jobs):
    for name, *calls in jobs:
        times = [f"{measure_seconds(call):.3g}" if call else "" for call in calls]
        print(features, events, name, *times, file=sys.stderr, flush=True)
        yield [name, str(features), events, *times]


def main():
    def parse_integers(text):
        return [int(part) for part in text.split(",")]

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--features", type=parse_integers, default=[4, 16, 64])
    parser.add_argument("--events", type=parse_integers, default=[10**3, 10**5, 10**7])
    arguments, rows = parser.parse_args(), []
    with TemporaryDirectory() as directory, chdir(directory):
        for features in arguments.features:
            for events in arguments.events:
                rows += time_jobs(features, f"{events:,}", iterate_event_jobs(events, features))
            rows += time_jobs(features, "", iterate_design_jobs())
    rows.sort(key=lambda row: row[0])
    print(Table(["", "features", "events", "API", "command", "peer"], rows))


if __name__ == "__main__":
    main()
