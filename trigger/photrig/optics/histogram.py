"""The histogram measurement: the probability that a homodyne outcome falls in each bin."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from photrig.arrays import FloatArray
from photrig.optics.substrate import Quadrature


def compute_bin_probabilities(
    means: ArrayLike, variance: ArrayLike, edges: ArrayLike
) -> FloatArray:
    """Return the probability of each bin for Gaussian outcomes, shaped (..., bins).

    Args:
        means: The means, shaped (...). All arguments broadcast over these axes.
        variance: The variances, shaped (...).
        edges: The inner bin edges, shaped (..., bins - 1). The outer bins extend to infinity.
    """
    cdf = ndtr((edges - np.asarray(means)[..., None]) / np.sqrt(variance)[..., None])
    return np.diff(cdf, prepend=0.0, append=1.0)


def compute_bin_edges(quadrature: Quadrature, bin_count: int) -> FloatArray:
    """Return the inner edges of equal bins, shaped (modes, bin_count - 1).

    Args:
        quadrature: The measured quadrature. The bins span +-3 times its `outcome_std`.
        bin_count: The number of bins per mode.
    """
    return np.outer(quadrature.outcome_std, np.linspace(-3, 3, bin_count + 1)[1:-1])
