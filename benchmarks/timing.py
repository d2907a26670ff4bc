"""Timing helpers that the benchmarks share."""

import os
import subprocess
import sys
import time


def measure_best_time(function, repeats=3, clock=time.perf_counter):
    """Return the shortest time in seconds of `repeats` calls, and the function's result."""
    times = []
    for _ in range(repeats):
        start = clock()
        result = function()
        times.append(clock() - start)
    return min(times), result


def measure_process(*arguments, **options):
    """Return the wall time in seconds and the peak memory in GiB of a Python process.

    `arguments` follow the interpreter's name, and `options` go to `subprocess.Popen`.
    """
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    _, status, usage = os.wait4(subprocess.Popen(command, **options).pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss / 2**20
