"""Generation of labelled sample files."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from photrig.errors import InputError, format_unknown_name
from photrig.events.formats.registry import write_table
from photrig.events.formats.table import ColumnBlock
from photrig.events.generators import jets, tth
from photrig.events.options import MAX_SET_SIZE
from photrig.events.overwrite import check_table_replaceable
from photrig.files import PathLike
from photrig.progress import report_step, track_progress

MAX_ROWS = 10_000_000
MAX_PARTICLES = 128_000_000  # 1.5 GB, in three columns.

_INTEGER_COLUMNS = ("multiplicity", "event")
# A list, its counter in a TTree, or one element of a padded list.
_PARTICLE_COLUMN_PATTERN = re.compile(rf"n?({'|'.join(jets.PARTICLE_COLUMNS)})(\[\d+\])?")

RowSimulator = Callable[[str, np.random.Generator], Iterator[list[float]]]


def generate_jets(
    output_path: PathLike,
    row_count: int,
    classes: Sequence[str],
    seed: int = 0,
    particle_count: int = 0,
) -> None:
    """Write simulated jets in random order, with equal numbers of each class.

    Args:
        output_path: The event file. Its suffix selects the format.
        row_count: The total number of jets.
        classes: Any of "g", "q", "w", "z" and "t".
        seed: The seed of the simulation and of the order.
        particle_count: If positive, the list columns particle_pt (GeV), particle_eta_rel and
            particle_phi_rel hold at most this many particles of each jet, by falling pT. Formats
            other than Parquet and ROOT pad the lists with zeros.
    """
    if not 0 <= particle_count <= MAX_SET_SIZE:
        raise InputError(f"`particle_count` must be from 0 to {MAX_SET_SIZE}, not {particle_count}")
    if row_count * particle_count > MAX_PARTICLES:
        raise InputError(
            f"`row_count` times `particle_count` must be at most {MAX_PARTICLES:,}, "
            f"not {row_count * particle_count:,}"
        )
    for name in classes:
        if name not in jets.PROCESSES:
            raise InputError(format_unknown_name("jet class", name, jets.PROCESSES))
    blocks = _simulate_blocks(
        partial(jets.simulate_jets, particle_count=particle_count),
        jets.COLUMNS,
        list(dict.fromkeys(classes)),
        row_count,
        seed,
        particle_count,
    )
    _write_sample(output_path, jets.COLUMNS, blocks)


def generate_tth(output_path: PathLike, row_count: int, seed: int = 0) -> None:
    """Write selected events in random order, half ttH and half two-photon background.

    Args:
        output_path: The event file. Its suffix selects the format.
        row_count: The total number of events.
        seed: The seed of the simulation and of the order.
    """
    blocks = _simulate_blocks(
        tth.simulate_events, tth.COLUMNS, list(tth.PROCESSES), row_count, seed
    )
    _write_sample(output_path, tth.COLUMNS, blocks)


def _write_sample(
    output_path: PathLike, columns: Sequence[str], blocks: Iterator[ColumnBlock]
) -> None:
    def has_sample_columns(names: Sequence[str]) -> bool:
        scalars = [name for name in names if not _PARTICLE_COLUMN_PATTERN.fullmatch(name)]
        return scalars == [*columns, "class"]

    check_table_replaceable(output_path, "sample of this kind", has_sample_columns)
    write_table(output_path, blocks)


def _simulate_blocks(
    simulate_rows: RowSimulator,
    columns: Sequence[str],
    classes: Sequence[str],
    row_count: int,
    seed: int,
    particle_count: int = 0,
) -> Iterator[ColumnBlock]:
    """Yield one block, lazily, so that an invalid file name is rejected before the simulation."""
    if not 0 < len(classes) <= row_count <= MAX_ROWS:
        raise InputError(
            f"`row_count` must be at least 1 per class and at most {MAX_ROWS:,}, not {row_count:,}"
        )
    counts = [len(range(index, row_count, len(classes))) for index in range(len(classes))]
    list_names = jets.PARTICLE_COLUMNS if particle_count else ()
    row_dtype = np.dtype((np.float32, len(columns) + len(list_names) * particle_count))
    parts = []
    for name, count in zip(classes, counts, strict=True):
        report_step(f"Simulating {count:,} of class {name}")
        rng = np.random.default_rng([seed, *name.encode()])
        stream = track_progress(islice(simulate_rows(name, rng), count), name, count)
        parts.append(np.fromiter(stream, row_dtype, count))
    order = np.random.default_rng(seed).permutation(row_count)
    rows = np.concatenate(parts)
    parts.clear()
    rows = rows[order]
    values = {
        name: column.astype(np.int32 if name in _INTEGER_COLUMNS else np.float32)
        for name, column in zip(columns, rows.T, strict=False)
    }
    if "event" in values:  # Each class starts at 0; interleaving makes the numbers unique.
        values["event"] *= len(classes)
        values["event"] += np.repeat(range(len(classes)), counts)[order]
    values["class"] = np.repeat(classes, counts)[order]
    lists = rows[:, len(columns) :].reshape(row_count, len(list_names), particle_count)
    for index, name in enumerate(list_names):
        values[name] = np.ma.masked_invalid(lists[:, index], copy=False)
    yield values
