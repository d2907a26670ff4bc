"""The monomials of degree at most 2, in which every homodyne and photon-number feature is linear.

They are u_i u_j for i <= j, with u = (1, z). The u are partitioned into three groups. The core
monomials, whose factors share a group, come first, starting with 1. Of any four u, two share a
group, so every product of two monomials equals the product of a core monomial and another one.
Only the core's rows of the moment matrix are therefore computed, which saves 40% of the work.
"""

from functools import cache

import numpy as np

from photrig.arrays import FloatArray, IntArray


def count_monomials(feature_count: int) -> int:
    """Return the number of monomials in `feature_count` inputs."""
    return (feature_count + 1) * (feature_count + 2) // 2


def count_core_monomials(feature_count: int) -> int:
    """Return the number of core monomials in `feature_count` inputs."""
    return sum(
        stop - start for _, start, stop in _list_product_ranges(feature_count)[: feature_count + 1]
    )


def evaluate_monomials(z: FloatArray) -> FloatArray:
    """Return the monomials (monomials, events) of standardised inputs `z` (features, events)."""
    u = np.concatenate([np.ones((1, z.shape[1])), z])
    rows, row = np.empty((count_monomials(len(z)), z.shape[1])), 0
    for i, start, stop in _list_product_ranges(len(z)):
        np.multiply(u[i], u[start:stop], out=rows[row : row + stop - start])
        row += stop - start
    return rows


def compute_product_coefficients(left: FloatArray, right: FloatArray) -> FloatArray:
    """Expand the row-wise products of linear forms in u into coefficients (forms, monomials).

    Args:
        left: The first factors, shaped (forms, 1 + features).
        right: The second factors, in the same shape.
    """
    i, j = _list_index_pairs(left.shape[1] - 1)
    return left[:, i] * right[:, j] + (i != j) * left[:, j] * right[:, i]


def complete_moment_matrix(moments: FloatArray, feature_count: int) -> FloatArray:
    """Return the full moment matrices, given the rows of the core monomials.

    Args:
        moments: Matrices shaped (..., monomials, monomials). Only the core's rows are read.
        feature_count: The number of inputs.
    """
    return moments.reshape(*moments.shape[:-2], -1)[..., _find_first_equal_products(feature_count)]


@cache
def _list_product_ranges(feature_count: int) -> list[tuple[int, int, int]]:
    """Return the monomials in order, as (i, start, stop) for u_i times u[start:stop]."""
    size = feature_count + 1
    # For few features, a single group is faster.
    groups = np.array_split(np.arange(size), 3 if size > 8 else 1)
    ends = [(int(i), int(group[-1]) + 1) for group in groups for i in group]
    return [(i, i, end) for i, end in ends] + [(i, end, size) for i, end in ends if end < size]


@cache
def _list_index_pairs(feature_count: int) -> IntArray:
    return np.array(
        [
            (i, j)
            for i, start, stop in _list_product_ranges(feature_count)
            for j in range(start, stop)
        ]
    ).T


@cache
def _find_first_equal_products(feature_count: int) -> IntArray:
    """Return, for each product of two monomials, the flat index of the first equal product."""
    i, j = _list_index_pairs(feature_count)
    factors = np.sort(np.broadcast_arrays(i[:, None], j[:, None], i, j), axis=0)
    product_ids = np.ravel_multi_index(tuple(factors), (feature_count + 1,) * 4)
    _, first_indices, inverse = np.unique(product_ids, return_index=True, return_inverse=True)
    return first_indices[inverse].reshape(product_ids.shape)
