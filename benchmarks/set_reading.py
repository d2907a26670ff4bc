"""CPU time and peak memory of reading sets of 128 elements with 16 features.

Each file is read by a new process: once through photrig's data set, and once by a script that
loads the whole file and pads it with Awkward Array.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import awkward as ak
import numpy as np
import uproot

from photrig.events.dataset import open_dataset
from photrig.events.options import DataOptions, DataRequest

SET_SIZE = 128
NAMES = tuple(f"feature{index}" for index in range(16))


def write_file(path: Path, row_count: int) -> None:
    """Write `row_count` sets of 0 to 150 elements to `path`."""
    rng = np.random.default_rng(0)
    counts = rng.integers(0, 151, row_count)
    columns = {name: ak.unflatten(rng.random(counts.sum(), np.float32), counts) for name in NAMES}
    if path.suffix == ".parquet":
        ak.to_parquet(ak.Array(columns), path, compression="snappy")
    elif path.suffix == ".root":
        with uproot.recreate(path) as file:
            tree = file.mktree("Events", dict.fromkeys(NAMES, "var * float32"))
            for start in range(0, row_count, 1000):
                tree.extend({name: lists[start : start + 1000] for name, lists in columns.items()})
    else:
        np.save(path, pad_lists(ak.Array(columns)))


def pad_lists(events: ak.Array) -> np.ndarray:
    """Return the list columns of `events`, shaped (rows, SET_SIZE, features)."""
    padded = (ak.pad_none(events[name], SET_SIZE, clip=True) for name in NAMES)
    return np.stack([ak.fill_none(lists, np.float32(0)).to_numpy() for lists in padded], axis=-1)


def read_with_script(path: Path) -> int:
    """Return the number of non-zero values in the padded sets of `path`."""
    if path.suffix == ".npy":
        return np.count_nonzero(np.load(path))
    if path.suffix == ".parquet":
        return np.count_nonzero(pad_lists(ak.from_parquet(path)))
    with uproot.open(path) as file:
        return np.count_nonzero(pad_lists(file["Events"].arrays(NAMES)))


def read_with_photrig(path: Path) -> int:
    """Return the same number as `read_with_script`."""
    options = DataOptions(
        set_features=("x",) if path.suffix == ".npy" else NAMES, set_size=SET_SIZE
    )
    dataset = open_dataset(DataRequest((str(path),), options), labelled=False)
    return sum(dataset.map(lambda events: np.count_nonzero(events.X)))


def main() -> None:
    """Print one line for each format and reader."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=40_000)
    parser.add_argument("--formats", default="parquet,root,npy")
    parser.add_argument("--job", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.job:
        job, path = arguments.job[0], Path(arguments.job[1])
        if job == "write":
            return write_file(path, arguments.rows)
        start = time.process_time()
        value_count = (read_with_photrig if job == "photrig" else read_with_script)(path)
        seconds = time.process_time() - start
        gibibytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"{path.suffix:9}{job:8}{seconds:6.1f} s {gibibytes:5.2f} GiB {value_count:,} values")
        return None
    for suffix in arguments.formats.split(","):
        with tempfile.TemporaryDirectory() as directory:
            command = [sys.executable, __file__, "--rows", str(arguments.rows), "--job"]
            for job in "write", "photrig", "script":
                subprocess.run([*command, job, f"{directory}/sets.{suffix}"], check=True)
    return None


if __name__ == "__main__":
    main()
