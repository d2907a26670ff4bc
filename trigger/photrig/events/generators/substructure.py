"""Ratios of energy correlation functions, as in the hls4ml jet data set.

With momentum fractions z and distances R in rapidity and azimuth, e2 sums z_i z_j R_ij^beta over
pairs. ve3 sums z_i z_j z_k, times the v smallest of the triangle's three R^beta, over triplets.
"""

import numba
import numpy as np

from photrig.arrays import FloatArray

CORRELATION_RATIOS = (
    *("c1_b0", "c1_b1", "c1_b2", "c2_b1", "c2_b2", "d2_b1", "d2_b2", "d2_a1_b1", "d2_a1_b2"),
    *("m2_b1", "m2_b2", "n2_b1", "n2_b2"),
)


def compute_delta_r(first: FloatArray, second: FloatArray) -> FloatArray:
    """Return the distance R between all pairs of directions, shaped (m, n).

    Args:
        first: Rapidity and azimuth in radians, shaped (m, 2).
        second: Rapidity and azimuth in radians, shaped (n, 2).
    """
    rapidity, azimuth = (first[:, None] - second).transpose(2, 0, 1)
    return np.hypot(rapidity, (azimuth + np.pi) % (2 * np.pi) - np.pi)


def compute_correlation_ratios(
    pt: FloatArray, rapidity: FloatArray, phi: FloatArray
) -> list[float]:
    """Return the CORRELATION_RATIOS of one jet. With fewer than three particles, all but C1 are 0.

    Args:
        pt: The transverse momenta in any unit, shaped (particles,).
        rapidity: The rapidities, shaped (particles,).
        phi: The azimuths in radians, shaped (particles,).
    """
    z = pt / pt.sum()
    directions = np.column_stack([rapidity, phi])
    distance = compute_delta_r(directions, directions)
    e2_beta0 = float(1 - z @ z) / 2
    e2 = np.array([z @ distance @ z, z @ distance**2 @ z]) / 2
    e3_v1, e3_v2, e3_v3 = _compute_three_point_sums(z, distance)
    divisor = np.where(e2 > 0, e2, 1)
    d2 = e3_v3 / divisor**3
    mixed_d2 = e3_v3[0] / divisor[1] ** 1.5  # 3e3(alpha) / e2(beta)^(3 alpha / beta)
    c2, m2, n2 = e3_v3 / divisor**2, e3_v1 / divisor, e3_v2 / divisor**2
    return [e2_beta0, *e2, *c2, *d2, d2[0], mixed_d2, *m2, *n2]


@numba.njit(cache=True)
def _compute_three_point_sums(z: FloatArray, distance: FloatArray) -> FloatArray:
    """Return ve3, indexed by [v - 1, beta - 1]."""
    sums = np.zeros((3, 2))
    for i in range(len(z)):
        for j in range(i):
            for k in range(j):
                a, b, c = distance[i, j], distance[i, k], distance[j, k]
                side_products = (min(a, b, c), min(a * b, a * c, b * c), a * b * c)
                weight = z[i] * z[j] * z[k]
                for v in range(3):
                    sums[v, 0] += weight * side_products[v]
                    sums[v, 1] += weight * side_products[v] ** 2
    return sums
