"""Random numbers keyed by event, so that no result depends on event order or chunking."""

from functools import lru_cache

import numpy as np

from photrig.arrays import FloatArray
from photrig.events.splits import HashKeys, apply_splitmix64, convert_to_unit_interval, hash_columns


def compute_event_keys(X: FloatArray) -> HashKeys:
    """Return a 64-bit hash of each row of `X` (events, features), shaped (events,)."""
    bits = np.ascontiguousarray(X, np.float64).view(np.uint64)
    # Integer-valued floats set only high bits, which a multiplication alone would shift out.
    folded = bits >> np.uint64(32)
    folded ^= bits
    return apply_splitmix64(
        np.einsum("ef,f->e", folded, _generate_stream_offsets(X.shape[1], 0) | np.uint64(1))
    )


def draw_uniform_samples(keys: HashKeys, count: int, seed: int) -> FloatArray:
    """Return uniform samples in the open interval (0, 1), shaped (count, events).

    Args:
        keys: The events' keys, shaped (events,).
        count: The number of samples per event.
        seed: The seed that all events share.
    """
    return np.maximum(
        convert_to_unit_interval(
            apply_splitmix64(_generate_stream_offsets(count, seed)[:, None] + keys)
        ),
        2.0**-54,
    )


@lru_cache(64)
def _generate_stream_offsets(count: int, seed: int) -> HashKeys:
    return hash_columns(seed, [np.arange(count)])
