"""Helpers that write and read small event files."""

import numpy as np

from photrig.events.dataset import open_dataset
from photrig.events.formats.registry import write_table
from photrig.events.options import DataOptions, DataRequest


def generate_toy_columns(row_count=600, seed=0):
    """Return a label, two features that separate it weakly, and one that is noise."""
    rng = np.random.default_rng(seed)
    label = rng.integers(0, 2, row_count)
    return {
        "mass": np.round(rng.normal(100 + 20 * label, 20), 4),
        "width": np.round(rng.normal(0, 1 + label), 4),
        "tracks": rng.integers(0, 30, row_count),
        "label": label,
    }


def write_events(path, columns):
    """Write `columns` to `path`, in the format of its suffix, and return the path as a string."""
    write_table(path, [{name: np.asarray(values) for name, values in columns.items()}])
    return str(path)


def open_event_files(*paths, chunk_size=2**16, **options):
    """Open `paths` with the DataOptions fields in `options`."""
    request = DataRequest(tuple(map(str, paths)), DataOptions(**options), chunk_size=chunk_size)
    return open_dataset(request)


def read_events(*paths, **options):
    """Return all events of `paths`."""
    return open_event_files(*paths, **options).read()


def compute_formulas(path, *formulas, chunk_size=2**16, **options):
    """Return the values of each formula as a list of Python numbers, with None for a masked one."""
    options = DataOptions(features=formulas, **options)
    dataset = open_dataset(
        DataRequest((str(path),), options, chunk_size=chunk_size), labelled=False
    )
    chunks = list(dataset.map_column_chunks(lambda chunk: chunk.select_rows(chunk.selected)))
    return [[x for chunk in chunks for x in chunk.columns[name].tolist()] for name in formulas]
