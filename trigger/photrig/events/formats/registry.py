"""Selection of a format module by file name."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from pathlib import PurePath
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.errors import InputError
from photrig.events.formats.table import ColumnBlock
from photrig.events.integers import cast_exactly, get_empty_mask
from photrig.files import PathLike, stage_file

log = logging.getLogger(__name__)

FORMAT_SUFFIXES = {
    "text": (".csv", ".tsv", ".txt", ".dat"),
    "parquet": (".parquet", ".pq"),
    "root": (".root",),
    "hdf5": (".h5", ".hdf5", ".hdf"),
    "npy": (".npy", ".npz"),
}
COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zip")


def detect_format_name(path: PathLike) -> str | None:
    """Return the format for the suffix of `path`, or None. Only text may be compressed."""
    # Remove a URL's query string and a grid job's attempt number.
    location = re.sub(r"(://.*)\?.*", r"\1", str(path).lower())
    file = PurePath(re.sub(r"(?<=\.root)\.\d+$", "", location))
    if file.suffix in COMPRESSION_SUFFIXES:
        return "text" if PurePath(file.stem).suffix in ("", *FORMAT_SUFFIXES["text"]) else None
    return next(
        (name for name, suffixes in FORMAT_SUFFIXES.items() if file.suffix in suffixes), None
    )


def import_format_module(path: PathLike) -> ModuleType:
    """Import the module that reads and writes `path`, or raise InputError for an unknown suffix."""
    if name := detect_format_name(path):
        return import_module(f"photrig.events.formats.{name}")
    supported_suffixes = ", ".join(
        suffix for suffixes in FORMAT_SUFFIXES.values() for suffix in suffixes
    )
    raise InputError(
        f"{path}: the name must end in one of {supported_suffixes}, which identifies its format"
    )


class ColumnTypeError(InputError):
    """A block has values that the type of their column, set by an earlier block, cannot hold.

    Args:
        first_dtype: The type that the earlier block set.

    Attributes:
        name: The column.
        dtype: The type of the new values.
    """

    def __init__(self, name: str, first_dtype: np.dtype, dtype: np.dtype) -> None:
        super().__init__(f'column "{name}" changes from {first_dtype} to {dtype}; write CSV')
        self.name, self.dtype = name, dtype


def write_table(
    path: PathLike,
    blocks: Iterable[ColumnBlock],
    *,
    dtypes: Mapping[str, np.dtype] | None = None,
    missing: int = -999,
) -> None:
    """Write a table, which appears at `path` only when it is complete.

    Args:
        path: The file. Its suffix selects the format.
        blocks: One or more blocks of rows.
        dtypes: The types of some columns in a binary file. Others have those of the first block.
        missing: Stands for a masked integer in a format with no nulls, modulo 2^64 if unsigned.

    Raises:
        ColumnTypeError: A column of a binary file cannot hold a value exactly.
    """
    write_blocks = import_format_module(path).write_blocks
    format_name = detect_format_name(path)
    if format_name not in ("parquet", "root"):
        blocks = (_pad_lists(block, has_scalar_cells=format_name == "text") for block in blocks)
    if format_name != "text":
        blocks = _cast_to_first_dtypes(blocks, dict(dtypes or {}))
    if format_name not in ("text", "parquet"):
        blocks = _fill_masked_integers(blocks, missing)
    with stage_file(path) as temporary_path:
        write_blocks(temporary_path, blocks)


def _pad_lists(block: ColumnBlock, *, has_scalar_cells: bool) -> ColumnBlock:
    """Pad each list with zeros. With `has_scalar_cells`, it becomes name[0], name[1], ..."""
    padded: ColumnBlock = {}
    for name, values in block.items():
        if values.ndim == 1:
            padded[name] = values
        elif has_scalar_cells:
            padded |= {f"{name}[{k}]": cells for k, cells in enumerate(np.ma.filled(values, 0).T)}
        else:
            padded[name] = np.ma.filled(values, 0)
    return padded


def _cast_to_first_dtypes(
    blocks: Iterable[ColumnBlock], dtypes: dict[str, np.dtype]
) -> Iterator[ColumnBlock]:
    """Cast every block to the dtypes of the first, since a binary file has one per column."""
    for block in blocks:
        yield {
            name: _cast_column(name, values, dtypes.setdefault(name, values.dtype))
            for name, values in block.items()
        }


def _cast_column(name: str, values: NDArray[Any], dtype: np.dtype) -> NDArray[Any]:
    if dtype.kind == "U":
        if values.dtype.kind == "U":
            return values
        return np.where(get_empty_mask(values), "", np.ma.getdata(values).astype(str))
    if values.dtype.kind == "U" or (result := cast_exactly(values, dtype)) is None:
        raise ColumnTypeError(name, dtype, values.dtype)
    return result


def _fill_masked_integers(blocks: Iterable[ColumnBlock], missing: int) -> Iterator[ColumnBlock]:
    markers: dict[str, Any] = {}
    for block in blocks:
        for name, values in block.items():
            if np.ma.is_masked(values) and values.ndim == 1:
                markers[name] = np.array(missing).astype(values.dtype)
        yield {
            name: np.ma.filled(values, markers.get(name)) if values.ndim == 1 else values
            for name, values in block.items()
        }
    for name, marker in markers.items():
        log.warning('This format has no empty integers; those of "%s" are %d.', name, marker)
