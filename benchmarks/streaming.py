"""Time and memory of `fit` and `emulate` from 5 to 50 million events, on ROOT and Parquet.

`emulate` is set against a plain script that reads the same columns with the format's own library
and writes scores that it already has. Every run is a fresh process, start-up included.
"""

import argparse
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from timing import measure_process

FILE_EVENTS = 5_000_000
BLOCK = 500_000


def write_event_files(directory: Path, copies: int) -> None:
    """One file in each format of smeared embedded jets, and hard links that stand for more."""
    from photrig.events.dataset import open_dataset
    from photrig.events.formats.registry import write_table
    from photrig.events.options import DataRequest

    dataset = open_dataset(DataRequest())
    jets = dataset.read()

    def generate_blocks():
        rng = np.random.default_rng(0)
        for _ in range(FILE_EVENTS // BLOCK):
            rows = rng.integers(len(jets), size=BLOCK)
            X = np.float32(jets.X[rows] * rng.uniform(0.98, 1.02, (BLOCK, len(dataset.features))))
            yield dict(zip(dataset.features, X.T, strict=True)) | {"label": np.int8(jets.y[rows])}

    for suffix in ("parquet", "root"):
        first = directory / f"0.{suffix}"
        if not first.exists():
            write_table(first, generate_blocks())
        for link in (directory / f"{index}.{suffix}" for index in range(1, copies)):
            if not link.exists():
                link.hardlink_to(first)


def copy_parquet(directory: Path, out: str, paths: list[str]) -> None:
    import pyarrow.parquet as pq

    table = next(pq.ParquetFile(directory / "s.parquet").iter_batches(BLOCK))
    with pq.ParquetWriter(out, table.schema, use_dictionary=False) as writer:
        for file in map(pq.ParquetFile, paths):
            for batch in file.iter_batches(BLOCK, columns=file.schema.names[:-1]):
                writer.write_batch(table.slice(0, len(batch)))


def copy_root(directory: Path, out: str, paths: list[str]) -> None:
    import uproot

    scores = dict(np.load(directory / "scores.npz"))
    with uproot.recreate(out) as file:
        tree = file.mktree("Events", {name: values.dtype for name, values in scores.items()})
        trees = dict.fromkeys(paths, "Events")
        for _ in uproot.iterate(trees, filter_name="/(?!label)/", step_size=BLOCK, library="np"):
            tree.extend(scores)


def measure_quietly(*arguments: object) -> tuple[float, float]:
    return measure_process(*arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def prepare_inputs(directory: Path, copies: int) -> None:
    """The files, a design, and one block of its real scores, which compress as the rest do."""
    import pyarrow.parquet as pq

    write_event_files(directory, copies)
    model, design, scores = (
        directory / name for name in ("model.json", "design.json", "s.parquet")
    )
    measure_quietly("-m", "photrig", "fit", "--out", model)
    measure_quietly("-m", "photrig", "quantize", model, "--out", design)
    measure_quietly("-m", "photrig", "emulate", design, directory / "0.parquet", "--out", scores)
    table = pq.read_table(scores).slice(0, BLOCK)
    np.savez(
        directory / "scores.npz", **{name: table[name].to_numpy() for name in table.schema.names}
    )


def measure_jobs(directory: Path, suffix: str, files: int, jobs: list[str]) -> str:
    paths, out = [directory / f"{k}.{suffix}" for k in range(files)], directory / f"out.{suffix}"
    fit = ("-m", "photrig", "fit", *paths, "--out", directory / "fit.json", "--readout")
    commands = {
        "ridge": (*fit, "ridge"),
        "logistic": (*fit, "logistic"),
        "emulate": ("-m", "photrig", "emulate", directory / "design.json", *paths, "--out", out),
        "copy": (__file__, "--directory", directory, "--copy", out, *paths),
    }
    results = {}
    for job in jobs:
        out.unlink(missing_ok=True)
        results[job] = measure_quietly(*commands[job])
    cells = [f"{job} {seconds:.1f} s {peak:.2f} GiB" for job, (seconds, peak) in results.items()]
    if {"emulate", "copy"} <= results.keys():
        cells.append(f"emulate/copy {results['emulate'][0] / results['copy'][0]:.2f}")
    return " | ".join([f"{suffix} {files * FILE_EVENTS // 10**6}M", *cells])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, nargs="*", default=[1, 4, 10], help="of 5M events")
    parser.add_argument("--formats", nargs="+", default=["parquet", "root"])
    parser.add_argument(
        "--jobs", nargs="+", default=["ridge", "emulate", "copy"], help="or logistic"
    )
    parser.add_argument("--directory", type=Path, help="keep the files here, and reuse them")
    parser.add_argument("--copy", nargs="+", help=argparse.SUPPRESS)
    parser.add_argument("--prepare", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.copy:
        out, *paths = options.copy
        copy = copy_root if out.endswith(".root") else copy_parquet
        copy(options.directory, out, paths)
    elif options.prepare:
        prepare_inputs(options.directory, options.prepare)
    else:
        with TemporaryDirectory() as temporary:
            directory = options.directory or Path(temporary)
            if not (directory / "scores.npz").exists():
                # In a process of its own, since a child's peak memory starts at its parent's.
                measure_quietly(
                    __file__, "--directory", directory, "--prepare", max(10, *options.files, 0)
                )
            for suffix in options.formats:
                for files in options.files:
                    print(measure_jobs(directory, suffix, files, options.jobs), flush=True)


if __name__ == "__main__":
    main()
