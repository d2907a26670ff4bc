"""Assignment of events to splits by a hash that is independent of chunk sizes and workers."""

import hashlib
from collections.abc import Iterable
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray

HashKeys = NDArray[np.uint64]


class DataSplit(IntEnum):
    """The subset of an event: 60% for training, 20% for validation and 20% for testing."""

    TRAIN = 0
    VALIDATION = 1
    TEST = 2


_SPLIT_BOUNDARIES = (0.6, 0.8)  # Cumulative fractions: training, then training and validation.


def hash_columns(seed: int, columns: Iterable[NDArray[Any]]) -> HashKeys:
    """Return a 64-bit hash of each row, shaped (rows,).

    Args:
        seed: A non-negative integer.
        columns: Numeric or text columns, each shaped (rows,), or (1,) for a constant.
    """
    keys = apply_splitmix64(np.array([seed], np.uint64))
    for column in columns:
        keys = apply_splitmix64(keys ^ _to_uint64(column))
    return keys


def assign_splits(keys: HashKeys) -> NDArray[np.int8]:
    """Return the DataSplit value for each of `keys`."""
    uniform = convert_to_unit_interval(keys)
    return np.add(uniform >= _SPLIT_BOUNDARIES[0], uniform >= _SPLIT_BOUNDARIES[1], dtype=np.int8)


def compute_sampling_priorities(keys: HashKeys) -> FloatArray:
    """Return a uniform number in [0, 1) for each of `keys`, independent of its split."""
    return convert_to_unit_interval(apply_splitmix64(keys))


def convert_to_unit_interval(keys: HashKeys) -> FloatArray:
    """Map the top 53 bits of each of `keys` to [0, 1)."""
    return np.multiply((keys >> 11).view(np.int64), 2.0**-53)


def apply_splitmix64(keys: HashKeys) -> HashKeys:
    """Apply one step of SplitMix64, which is a bijection, to each of `keys`."""
    keys = keys + 0x9E3779B97F4A7C15
    keys ^= keys >> 30
    keys *= 0xBF58476D1CE4E5B9
    keys ^= keys >> 27
    keys *= 0x94D049BB133111EB
    keys ^= keys >> 31
    return keys


def _to_uint64(values: NDArray[Any]) -> HashKeys:
    """Return 64 bits for each identifier, equal for 7, 7.0 and "7"."""
    if values.dtype.kind == "U":
        return np.array([_hash_text(text) for text in values.tolist()], np.uint64)
    if values.dtype.kind != "f":
        return values.astype(np.uint64)
    is_integer = (values == np.rint(values)) & (abs(values) < 2**63)
    integers = np.where(is_integer, values, 0).astype(np.int64)
    return np.where(is_integer, integers, values.astype(np.float64).view(np.int64)).view(np.uint64)


def _hash_text(text: str) -> int:
    if text.removeprefix("-").isdecimal():
        return int(text) % 2**64
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())
