"""Events a second through the emulator, alkaid's interpreter and hls4ml's `predict`.

    python benchmarks/emulator.py [--cpu-time] [--hls4ml] [DESIGN ...]

A DESIGN is a design file, or the name of one in emulator_designs.py. All evaluators get the same
random events and threads, and must agree on every bit. photrig starts from raw float32 features;
the peers receive input codes, so they skip the encoding. photrig's first call is timed in a new
process that has loaded the design, with and without the cached kernel. The peers are always warm.
"""

import argparse
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from alkaid_logic import build_alkaid_program
from emulator_designs import DESIGN_BUILDERS
from timing import measure_best_time

from photrig import Target, load
from photrig.budget.estimate import estimate_latency_and_resources
from photrig.report.section import Table

MODELS = Path(__file__).parents[1] / "models"
DEFAULT_DESIGNS = [MODELS / "top_substrate.json", MODELS / "top_compact.json", *DESIGN_BUILDERS]
FIRST_CALL_EVENT_COUNT = 10**5
HLS4ML_EVENT_COUNT = 10**4
MAX_PEER_PORT_COUNT = 500  # alkaid takes minutes to trace more.
FIRST_CALL_SCRIPT = """
import sys, time, numpy, photrig
design, X, clock = photrig.load(sys.argv[1]), numpy.load(sys.argv[2]), getattr(time, sys.argv[3])
start = clock()
design.emulate(X)
print(clock() - start)
"""


def draw_events(design):
    """Draw 16 million float32 values, or enough for a first call, over the ports' ranges."""
    limits = [(port.format.low * port.step, port.format.high * port.step) for port in design.inputs]
    events = np.random.default_rng(0).uniform(*np.array(limits).T, (5000, len(limits)))
    event_count = max(16 * 10**6 // len(limits), FIRST_CALL_EVENT_COUNT)
    return np.resize(events.astype(np.float32), (event_count, len(limits)))


def measure_first_calls(design, X, clock):
    """Return the seconds of a first call with an empty cache, and the median with the kernel."""
    with TemporaryDirectory() as directory:
        paths = [Path(directory, name) for name in ("design.json", "events.npy")]
        design.save(paths[0])
        np.save(paths[1], X[:FIRST_CALL_EVENT_COUNT])
        command = [sys.executable, "-c", FIRST_CALL_SCRIPT, *paths, clock.__name__]
        environment = os.environ | {"XDG_CACHE_HOME": directory}
        cold = float(subprocess.check_output(command, env=environment))
        return cold, np.median([float(subprocess.check_output(command)) for _ in range(3)])


def measure_peer(predict, design, X, clock, step=1.0):
    """Return the seconds for each event of `X`, after checking the scores of `predict`."""
    codes = design.encode(X).astype(np.float64, order="C")
    seconds, outputs = measure_best_time(lambda: predict(codes), repeats=2, clock=clock)
    expected = design.emulate(X).reshape(len(X), -1)
    scores = outputs.reshape(len(X), -1)[:, : expected.shape[1]] / step
    assert np.array_equal(scores, expected), "the peer's scores differ"
    return seconds / len(X)


def measure_hls4ml(design, X, clock):
    from photrig.backends.hls.options import HlsOptions
    from photrig.backends.hls.project import write_firmware

    with TemporaryDirectory() as directory:
        graph = write_firmware(design, Path(directory), HlsOptions())
        graph._compile()  # `compile` would write the project again.
        # The output array has one type, with the finest step of all scores.
        step = min(output.step for output in design.output_formats)
        return measure_peer(graph.predict, design, X[:HLS4ML_EVENT_COUNT], clock, step)


def measure_design(design, thread_counts, clock, has_hls4ml):
    """Yield a row of the table for each number of threads."""
    X = draw_events(design)
    program = build_alkaid_program(design) if len(design.inputs) <= MAX_PEER_PORT_COUNT else None
    for thread_count in thread_counts:
        os.environ["NUMBA_NUM_THREADS"] = str(thread_count)
        seconds = measure_best_time(lambda: design.emulate(X), repeats=5, clock=clock)[0] / len(X)
        cold, first_call = measure_first_calls(design, X, clock)
        alkaid = alkaid_ratio = hls4ml = "-"
        if program:
            predict = partial(program.predict, n_threads=thread_count)
            small = measure_peer(predict, design, X[:FIRST_CALL_EVENT_COUNT], clock)
            large = measure_peer(predict, design, X, clock) if small * len(X) < 1 else small
            alkaid = format_peer_rate(large, seconds)
            alkaid_ratio = f"{small * FIRST_CALL_EVENT_COUNT / first_call:.1f}x"
        if has_hls4ml and thread_count == 1:
            hls4ml = format_peer_rate(measure_hls4ml(design, X, clock), seconds)
        first_calls = f"{first_call * 1e3:.1f}", alkaid_ratio, f"{cold:.2f}"
        yield [str(thread_count), f"{1e-6 / seconds:.3g}", alkaid, hls4ml, *first_calls]


def format_peer_rate(peer_seconds, seconds):
    return f"{1e-6 / peer_seconds:.3g} ({peer_seconds / seconds:,.1f}x)"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("designs", nargs="*", default=DEFAULT_DESIGNS)
    parser.add_argument("--cpu-time", action="store_true", help="one thread, for a busy machine")
    parser.add_argument("--hls4ml", action="store_true", help="also compile the HLS projects")
    options = parser.parse_args()
    clock = time.process_time if options.cpu_time else time.perf_counter
    thread_counts = [1] if options.cpu_time else sorted({1, os.process_cpu_count()})
    rows = []
    for name in options.designs:
        design = DESIGN_BUILDERS[name]() if name in DESIGN_BUILDERS else load(name)
        lut_count = estimate_latency_and_resources(design, Target())[1].lut
        for cells in measure_design(design, thread_counts, clock, options.hls4ml):
            rows.append([Path(name).stem, f"{lut_count:,}", *cells])
    rates = ["million/s", "alkaid", "hls4ml"]
    first_calls = ["first call, ms", "against alkaid", "with no cache, s"]
    print(Table(["", "estimated LUTs", "threads", *rates, *first_calls], rows))


if __name__ == "__main__":
    main()
