"""Accuracy against LUTs: photrig's compact form, HGQ2's networks and conifer's boosted trees.

    python benchmarks/firmware/run.py [--data DIR] [--work DIR] [--only photrig,conifer]
                                      [--case pt-calibration,top]

Needs Yosys and GHDL. The peers are installed in a separate environment in the work directory.
Each finished curve is kept there, so the command resumes; delete a curve's directory to redo it.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from cases import SMALL_DATA_SETS, load_events, split_case
from compact_designs import search_compact_designs
from comparison import PHOTRIG, format_tables, plot_curves
from exchange import BenchmarkCase
from synthesis import synthesise_designs

BENCHMARK_DIRECTORY = Path(__file__).parent
# The splits and the peers of each data set.
CASES = {
    **dict.fromkeys(SMALL_DATA_SETS, (range(3), ("tables-1", "tables-2", "dense", "conifer"))),
    "jets-120k": ([0], ("tables-16", "dense-32")),
    # The other two networks do not shrink to the smallest sizes.
    "pt-calibration": ([0], ("tables-16", "dense-32", "tables-1-long")),
}
MAX_SYNTHESISED_LUTS = 5000  # Larger designs of photrig are listed with only their estimate.
KERAS = "keras==3.14.1"  # HGQ2 0.2.0 asks for 3.15 or later, but fails under 3.16.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false"}


def install_peers(work: Path) -> Path:
    """The peers' pinned versions stay apart from photrig's own."""
    python, stamp = work / "peers/bin/python", work / "peers/installed"
    if not stamp.exists():
        subprocess.run([sys.executable, "-m", "venv", work / "peers"], check=True)
        for requirements in (
            ["-r", BENCHMARK_DIRECTORY / "requirements.txt"],
            ["--no-deps", KERAS],
        ):
            subprocess.run([python, "-m", "pip", "install", *requirements], check=True)
        stamp.touch()
    return python


def train_method(method: str, name: str, split: int, data: Path, directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    X, y = load_events(name, data, directory.parent.parent)
    calibration, formats, case = split_case(name, X, y, split)
    if not (saved := directory.parent / "case.npz").exists():
        np.savez(saved, **vars(case))
    if method == PHOTRIG:
        search_compact_designs(calibration, formats, BenchmarkCase.load(saved), X, directory)
        return
    run_peer("boosted_trees.py" if method == "conifer" else "hgq2_networks.py", saved, directory)


def run_peer(script: str, case_path: Path, directory: Path) -> None:
    """Run `script` in the peers' environment, for the method that `directory` is named after."""
    python = install_peers(directory.parent.parent)
    command = [python, BENCHMARK_DIRECTORY / script, case_path, directory, directory.name]
    subprocess.run(command, env=os.environ | ONE_THREAD | {"KERAS_BACKEND": "jax"}, check=True)


def add_cell_counts(directory: Path, *, counts_generic: bool) -> dict:
    """A curve with each design's cells, and if `counts_generic`, its LUTs without primitives."""
    curve = json.loads((directory / "curve.json").read_text())
    if directory.name == PHOTRIG and curve["entries"][-1]["estimate"] > MAX_SYNTHESISED_LUTS:
        count = sum(entry["estimate"] <= MAX_SYNTHESISED_LUTS for entry in curve["entries"])
        curve["larger_entries"] = curve["entries"][count:]
        del curve["entries"][count:]
    if not (path := directory / "cells.json").exists():
        tops = [entry["name"] for entry in curve["entries"]]
        counts = synthesise_designs(directory, tops)
        if counts_generic:
            for cells, generic in zip(
                counts, synthesise_designs(directory, tops, "-DPHOTRIG_GENERIC"), strict=True
            ):
                cells["generic_lut"] = generic["lut"]
        path.write_text(json.dumps(counts))
    for entry, cells in zip(curve["entries"], json.loads(path.read_text()), strict=True):
        entry.update(cells)
    return curve


def parse_arguments(description: str, cases: dict) -> tuple[argparse.Namespace, list[tuple]]:
    """Return the options, and the data set, split and method of each job that they select."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--work", type=Path, default=Path("build/firmware-benchmark"))
    parser.add_argument("--only", help="run these methods, and keep the others' published results")
    parser.add_argument("--case", help="run these data sets, and keep the others' results")
    options = parser.parse_args()
    names = options.case.split(",") if options.case else list(cases)
    if unknown_names := {*names} - cases.keys():
        parser.error(f"unknown case {min(unknown_names)}; choose from {', '.join(cases)}")
    jobs = [
        (name, split, method)
        for name in names
        for split in cases[name][0]
        for method in (PHOTRIG, *cases[name][1])
        if not options.only or method in options.only.split(",")
    ]
    if not jobs:
        parser.error(f"these cases have no method in --only {options.only}")
    return options, jobs


def write_published_results(path: Path, results: dict[str, dict]) -> None:
    rows = (f"{json.dumps(key)}: {json.dumps(curve)}" for key, curve in sorted(results.items()))
    path.write_text("{\n" + ",\n".join(rows) + "\n}\n")


def main() -> None:
    options, jobs = parse_arguments(__doc__, CASES)
    published = BENCHMARK_DIRECTORY / "results.json"
    results = json.loads(published.read_text()) if options.only or options.case else {}
    for name, split, method in jobs:
        directory = options.work / f"{name}-{split}" / method
        print(directory, file=sys.stderr)
        if not (directory / "curve.json").exists():
            train_method(method, name, split, options.data, directory)
        results[f"{name}/{split}/{method}"] = add_cell_counts(
            directory, counts_generic=method == PHOTRIG and name in SMALL_DATA_SETS
        )
    write_published_results(published, results)
    plot_curves(results, BENCHMARK_DIRECTORY / "curves.png")
    print(format_tables(results))


if __name__ == "__main__":
    main()
