"""Synthetic events that cover the parts of the input range where real events are scarce.

The readout is fitted to the float model's scores. Without probes, its weights would be arbitrary
for a slot that few events fill, and for a tail that no event reaches.
"""

from collections.abc import Sequence

import numpy as np

from photrig.arrays import FloatArray
from photrig.learn.ramps import Ramp

MIN_RARE_VALUE_COUNT = 32  # A sparse feature with fewer values among the events gets probes.
_PROBES_PER_SPARSE_FEATURE = 16
_PROBES_PER_RAMP = 8


def generate_sparse_probes(
    X: FloatArray, limits: FloatArray, rng: np.random.Generator
) -> FloatArray:
    """Return copies of the events that fill a sparse feature, with new values in such features.

    Args:
        X: The events to which the readout is fitted, shaped (events, features).
        limits: The interval from which each feature is drawn, shaped (2, features).
        rng: The source of the values.
    """
    is_filled = np.median(X, axis=0) != X
    counts = is_filled.sum(axis=0)
    is_scarce = (counts > 0) & (counts <= min(2 * MIN_RARE_VALUE_COUNT, len(X) // 10))
    if not is_scarce.any():
        return X[:0]
    rows = np.concatenate(
        [
            rng.choice(np.flatnonzero(column), _PROBES_PER_SPARSE_FEATURE)
            for column in is_filled.T[is_scarce]
        ]
    )
    # Further features are filled at random, since test events combine the slots in new ways.
    is_extra = rng.random((len(rows), X.shape[1])) < min(2 / is_scarce.sum(), 0.5)
    is_redrawn = is_scarce & (is_filled[rows] | is_extra)
    return np.where(is_redrawn, rng.uniform(limits[0], limits[1], is_redrawn.shape), X[rows])


def generate_tail_probes(
    X: FloatArray, ramps: Sequence[Ramp], port_limits: FloatArray, rng: np.random.Generator
) -> FloatArray:
    """Return copies of random events with one feature moved along a ramp, up to its port's limit.

    Args:
        X: Raw features, shaped (events, features).
        ramps: The model's ramps.
        port_limits: The lowest and highest value of each port, shaped (2, features).
        rng: The source of the events.
    """
    blocks = [X[:0]]
    for ramp in ramps:
        if (extent := ramp.compute_values(port_limits[:, ramp.feature]).max()) > 0:
            blocks.append(rng.choice(X, _PROBES_PER_RAMP))
            distances = extent * np.linspace(1, 0, _PROBES_PER_RAMP, endpoint=False) ** 2
            blocks[-1][:, ramp.feature] = ramp.start + ramp.direction * distances
    return np.vstack(blocks)
