"""Time and memory of `photrig rate` on millions of jets, and the time of `photrig scan`.

The rate sample is the embedded sample's QCD jets, drawn again and again with a little smearing, and
numbered so that an event has about two jets that lie anywhere in its file.
"""

import argparse
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import measure_process

FILE_ROWS = 2_500_000


def write_jets(path: Path) -> None:
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq

    from photrig.events.dataset import open_dataset
    from photrig.events.options import DataRequest

    dataset = open_dataset(DataRequest())
    events, rng = dataset.read(), np.random.default_rng(0)
    jets = rng.choice(events.X[events.y == 0].astype(np.float32), FILE_ROWS)
    jets *= 1 + rng.standard_normal(jets.shape, np.float32) / 100
    columns = dict(zip(dataset.features, jets.T, strict=True))
    columns["collision"] = rng.integers(0, FILE_ROWS // 2, FILE_ROWS)
    pq.write_table(pa.table(columns), path, row_group_size=2**17, use_dictionary=False)


def measure_command(directory: str, arguments: str) -> str:
    """Run a command, and return its time and peak memory as two cells of a table."""
    command = "-m", "photrig", *arguments.split()
    seconds, peak = measure_process(*command, cwd=directory, stdout=sys.stderr)
    return f"{seconds:.1f} s | {peak * 1024:.0f} MiB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, nargs="*", default=[2, 20], help="of 2.5 million jets")
    counts = parser.parse_args().files
    with TemporaryDirectory() as directory:
        measure_command(directory, "fit --out model.json")
        measure_command(directory, "quantize model.json --out design.json")
        rows = [
            f"| scan, ten widths | {measure_command(directory, 'scan model.json --out scan')} |"
        ]
        # In a process of its own, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_jets, Path(directory, "jets")).result()
        for count in counts:
            for index in range(count):
                shutil.copyfile(
                    Path(directory, "jets"), Path(directory, f"{count}-{index}.parquet")
                )
            rate = f"rate design.json --rate-sample {count}-*.parquet --rate 10kHz"
            for job, options in (("rows", ""), ("jets in events", " --event-id collision")):
                size = f"{count * FILE_ROWS / 1e6:g} million"
                rows.append(
                    f"| rate, {size} {job} | {measure_command(directory, rate + options)} |"
                )
    print("| Job | Time | Peak memory |", "|---|---|---|", *rows, sep="\n")


if __name__ == "__main__":
    main()
