"""The compiled evaluation of a `TreeEnsemble`."""

import numba

from photrig.arrays import BoolArray, FloatArray, IntArray

_BLOCK_SIZE = 256  # Events that pass through one tree while it is in the cache.


@numba.njit(cache=True, nogil=True)
def add_leaf_values(
    X: FloatArray,
    roots: IntArray,
    outputs: IntArray,
    features: IntArray,
    limits: FloatArray,
    missing_goes_left: BoolArray,
    children: IntArray,
    values: FloatArray,
    sums: FloatArray,
) -> None:
    """Add each tree's leaf value to `sums`.

    Args:
        X: Features shaped (events, features), with NaN for a missing value.
        roots, outputs, features, limits, missing_goes_left, children, values: See `TreeEnsemble`.
        sums: Shaped (events, outputs).
    """
    for start in range(0, len(X), _BLOCK_SIZE):
        for tree in range(len(roots)):
            for event in range(start, min(start + _BLOCK_SIZE, len(X))):
                node = roots[tree]
                while features[node] >= 0:
                    value = X[event, features[node]]
                    is_missing = value != value
                    goes_right = (value > limits[node]) | (is_missing & ~missing_goes_left[node])
                    node = children[node, int(goes_right)]
                sums[event, outputs[tree]] += values[node]
