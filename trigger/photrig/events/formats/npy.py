"""NumPy's .npy and .npz, read and written in blocks. Pickled objects are never loaded."""

import math
import os
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, override

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from photrig.errors import InputError
from photrig.events.formats.arrays import ArrayTableReader, list_array_columns
from photrig.events.formats.catalog import MAX_INDEXED_COLUMNS
from photrig.events.formats.table import ColumnBlock, open_binary_file

_TEXT_DTYPE = np.dtype("U64")
_COPY_ROW_COUNT = 2**18


class FormatReader(ArrayTableReader):
    """Reads a NumPy file.

    The columns of an .npy matrix are x0, x1, ..., as in a headerless CSV. With more axes, they are
    x[0][0], x[0][1], ...
    """

    @override
    def __init__(self, url: str, member: str | None, exit_stack: ExitStack) -> None:
        file = open_binary_file(url, exit_stack)
        if zipfile.is_zipfile(file):
            archive = exit_stack.enter_context(zipfile.ZipFile(file))
            arrays = {
                item.filename.removesuffix(".npy"): _LazyArray(archive.open(item), item.file_size)
                for item in archive.infolist()
            }
            self.register_columns(list_array_columns(arrays, {}))
        else:
            array = _LazyArray(file, file.seek(0, os.SEEK_END))
            width = min(math.prod(array.shape[1:]), MAX_INDEXED_COLUMNS)
            is_matrix = len(array.shape) <= 2 and not array.dtype.names
            headers = {"x": [f"x{index}" for index in range(width)]} if is_matrix else {}
            self.register_columns(list_array_columns({"x": array}, headers))


class _LazyArray:
    """A stored array whose rows are read on demand."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        file.seek(0)
        is_version_1 = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_version_1 else npy.read_array_header_2_0
        self.shape, self._is_fortran_order, self.dtype = read_header(file)
        self._file, self._data_offset = file, file.tell()
        expected_size = self._data_offset + math.prod(self.shape) * self.dtype.itemsize
        if size < expected_size and not self.dtype.hasobject:
            raise InputError(
                f"the file is truncated: it has {size:,} of its {expected_size:,} bytes"
            )

    def __getitem__(self, rows: slice) -> NDArray[Any]:
        if self.dtype.hasobject:
            raise InputError(
                "an array contains pickled objects; save it with a numeric or string dtype"
            )
        count, width = rows.stop - rows.start, math.prod(self.shape[1:])
        if self._is_fortran_order:
            starts = range(rows.start, width * self.shape[0], self.shape[0])
            columns = np.array([self._read_items(start, count) for start in starts])
            return columns.T.reshape(count, *self.shape[1:], order="F")
        return self._read_items(rows.start * width, count * width).reshape(count, *self.shape[1:])

    def _read_items(self, start: int, count: int) -> NDArray[Any]:
        self._file.seek(self._data_offset + start * self.dtype.itemsize)
        return np.frombuffer(self._file.read(count * self.dtype.itemsize), self.dtype, count)


def write_blocks(path: Path, blocks: Iterable[ColumnBlock]) -> None:
    """Write `blocks` to `path`, as a structured array (.npy) or an array per column (.npz)."""
    if path.suffix.lower() == ".npy":
        _write_records(path, blocks)
        return
    temporary_path = path.with_suffix(".npy")  # Archive members are written sequentially.
    _write_records(temporary_path, blocks)
    with temporary_path.open("rb") as file, zipfile.ZipFile(path, "w") as archive:
        records = _LazyArray(file, temporary_path.stat().st_size)
        (count,) = records.shape
        for name in records.dtype.names or ():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                _write_header(member, records.dtype[name], count)
                for start in range(0, count, _COPY_ROW_COUNT):
                    member.write(
                        records[start : min(start + _COPY_ROW_COUNT, count)][name].tobytes()
                    )


def _write_records(path: Path, blocks: Iterable[ColumnBlock]) -> None:
    with path.open("wb") as file:
        count = 0
        for block in blocks:
            columns = [(name, _get_field_dtype(name, values)) for name, values in block.items()]
            records = np.rec.fromarrays([*block.values()], dtype=columns)
            count += len(records)
            file.seek(0)  # NumPy pads the header so that the row count can grow in place.
            _write_header(file, records.dtype, count)
            file.seek(0, os.SEEK_END)
            file.write(records.tobytes())


def _get_field_dtype(name: str, values: NDArray[Any]) -> np.dtype:
    if values.dtype.kind != "U":
        return np.dtype((values.dtype, values.shape[1:]))
    if values.dtype.itemsize > _TEXT_DTYPE.itemsize:
        raise InputError(
            f'column "{name}" has text longer than 64 characters; write another format'
        )
    return _TEXT_DTYPE


def _write_header(file: IO[bytes], dtype: np.dtype, count: int) -> None:
    shape = (count, *dtype.shape)
    header = {"descr": npy.dtype_to_descr(dtype.base), "fortran_order": False, "shape": shape}
    npy.write_array_header_1_0(file, header)
