"""Access to the HDF5 data sets that h5py alone cannot read: bit fields and further compressors."""

import ctypes
from functools import cache
from importlib import import_module
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from photrig.errors import InputError

_LZO_FILTER_ID = 305

_SizePointer, _BufferPointer = ctypes.POINTER(ctypes.c_size_t), ctypes.POINTER(ctypes.c_void_p)
_FilterFunction = ctypes.CFUNCTYPE(
    ctypes.c_size_t,
    *(ctypes.c_uint, ctypes.c_size_t, ctypes.c_void_p),
    *(ctypes.c_size_t, _SizePointer, _BufferPointer),
)


class _FilterClass(ctypes.Structure):
    """HDF5's H5Z_class2_t."""

    _fields_ = (
        ("version", ctypes.c_int),
        ("id", ctypes.c_int),
        ("encoder_present", ctypes.c_uint),
        ("decoder_present", ctypes.c_uint),
        ("name", ctypes.c_char_p),
        ("can_apply", ctypes.c_void_p),
        ("set_local", ctypes.c_void_p),
        ("filter", _FilterFunction),
    )


class StoredArray:
    """An HDF5 data set whose rows are read on demand.

    Args:
        data_set: The data set, in an open file.

    Attributes:
        shape: The shape, which is empty for a scalar.
        dtype: The type of an element. A bit field, which PyTables uses for a Boolean, is unsigned.
    """

    def __init__(self, data_set: h5py.Dataset) -> None:
        self._data_set = data_set
        self.shape: tuple[int, ...] = data_set.shape or ()
        self.dtype = data_set.dtype

    def __getitem__(self, rows: slice) -> NDArray[Any]:
        _register_filters(self._data_set)
        stored_type = self._data_set.id.get_type()
        if self.dtype.hasobject or not stored_type.detect_class(h5py.h5t.BITFIELD):
            return self._data_set[rows]
        # HDF5 cannot convert every bit field to an integer, so copy the stored bytes.
        start, stop, _ = rows.indices(self.shape[0])
        shape = (stop - start, *self.shape[1:])
        values = np.empty(shape, self.dtype)
        if self.dtype.itemsize != stored_type.get_size():
            raise InputError(f'"{self._data_set.name}" has a bit field of an unsupported size')
        if values.size:
            selection = self._data_set.id.get_space()
            selection.select_hyperslab((start, *[0] * len(shape[1:])), shape)
            self._data_set.id.read(h5py.h5s.create_simple(shape), selection, values, stored_type)
        return values


def _register_filters(data_set: h5py.Dataset) -> None:
    """Load the decompressors that `data_set` needs, if any."""
    properties = data_set.id.get_create_plist()
    for index in range(properties.get_nfilters()):
        filter_id, _, _, name = properties.get_filter(index)
        if h5py.h5z.filter_avail(filter_id):
            continue
        if filter_id == _LZO_FILTER_ID:
            h5py.h5z.register_filter(ctypes.addressof(_build_lzo_filter()))
        else:
            import_module("hdf5plugin")  # Registers Blosc, Blosc2, bzip2, LZ4, Zstandard and more.
        if not h5py.h5z.filter_avail(filter_id):
            raise InputError(
                f'"{data_set.name}" needs the HDF5 filter {filter_id} ({name.decode()}); set '
                "HDF5_PLUGIN_PATH to the directory of its plug-in"
            )


@cache  # HDF5 keeps pointers into the result.
def _build_lzo_filter() -> _FilterClass:
    """Return a filter that decodes PyTables' LZO chunks, for which hdf5plugin has none."""
    from lzallright import LZOCompressor, LZOError

    reallocate = ctypes.CDLL(None).realloc
    reallocate.argtypes, reallocate.restype = (ctypes.c_void_p, ctypes.c_size_t), ctypes.c_void_p

    def decompress_chunk(
        _flags: int, _count: int, _parameters: int, byte_count: int, size: Any, buffer: Any
    ) -> int:
        """Replace the contents of `buffer`. Return their new size, or 0 on failure."""
        try:
            content = LZOCompressor.decompress(ctypes.string_at(buffer[0], byte_count))
        except LZOError:
            return 0
        if not (content and (address := reallocate(buffer[0], len(content)))):
            return 0
        ctypes.memmove(address, content, len(content))
        buffer[0], size[0] = address, len(content)
        return len(content)

    return _FilterClass(
        1, _LZO_FILTER_ID, 0, 1, b"lzo", None, None, _FilterFunction(decompress_chunk)
    )
