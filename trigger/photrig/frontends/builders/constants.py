"""Recognition of quantized constants, and exact integer forms of scaled step functions."""

import numpy as np

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.frontends.activations import Rounding

MAX_SIGNIFICANT_BITS = 16  # A constant with more is a floating-point number.
MAX_INTEGER_BITS = 44  # Of the constants of one sum, on their common step.
# Frameworks compute their quantized weights in single precision, so these may be off by a bit.
_SINGLE_PRECISION_TOLERANCE = 2.0**-22
_MAX_SINGLE_PRECISION_CODE = 255
_MAX_MULTIPLIER_BITS = 30


def snap_to_short_values(values: FloatArray) -> tuple[FloatArray, BoolArray]:
    """Round each of `values` that is close to a number of at most MAX_SIGNIFICANT_BITS bits.

    Returns:
        The values, and which of them are such numbers. Both are shaped like `values`.
    """
    mantissas, exponents = np.frexp(values)
    codes = np.rint(np.ldexp(mantissas, MAX_SIGNIFICANT_BITS))
    snapped = np.ldexp(codes, exponents - MAX_SIGNIFICANT_BITS)
    is_short = np.abs(snapped - values) <= _SINGLE_PRECISION_TOLERANCE * np.abs(values)
    return np.where(is_short, snapped, values), is_short


def compute_step_exponents(values: FloatArray) -> IntArray:
    """Return for each column of `values` the highest e at which all are multiples of 2**e.

    A column of zeros gets the highest exponent of the others, or 0.
    """
    mantissas, exponents = np.frexp(values)
    codes = np.ldexp(mantissas, 53).astype(np.int64)
    lowest_bits = np.where(codes != 0, exponents - 54 + np.frexp(codes & -codes)[1], np.inf)
    lowest = lowest_bits.min(axis=0)
    is_zero = np.isinf(lowest)
    return np.where(is_zero, 0 if is_zero.all() else lowest[~is_zero].max(), lowest).astype(
        np.int64
    )


def convert_to_integers(values: FloatArray, exponents: IntArray) -> IntArray | None:
    """Return `values` / 2**`exponents`, rounded, or None if that exceeds MAX_INTEGER_BITS."""
    codes = np.rint(np.ldexp(values, -exponents))
    return codes.astype(np.int64) if np.all(np.abs(codes) < 2**MAX_INTEGER_BITS) else None


def factorise_columns(weights: FloatArray) -> tuple[FloatArray, FloatArray] | None:
    """Return small integers and a positive scale for each column, whose product is `weights`.

    Args:
        weights: Shaped (inputs, outputs).

    Returns:
        The integers, shaped like `weights`, and the scales, shaped (outputs,). None if a column has
        no such form.
    """
    maxima = np.abs(weights).max(axis=0)
    max_codes = np.ones(len(maxima))
    for index in np.flatnonzero(maxima):
        candidates = np.arange(1.0, 2 ** (MAX_SIGNIFICANT_BITS - 1) + 1)
        for ratio in np.unique(np.abs(weights[:, index])) / maxima[index]:
            is_small = candidates <= _MAX_SINGLE_PRECISION_CODE
            tolerances = np.where(is_small, 2 * _SINGLE_PRECISION_TOLERANCE * candidates, 1e-10)
            codes = candidates * ratio
            candidates = candidates[np.abs(codes - np.rint(codes)) <= tolerances]
            if not candidates.size:
                return None
        max_codes[index] = candidates[0]
    scales = np.where(maxima > 0, maxima, maxima.max() or 1) / max_codes
    return np.rint(weights / scales), scales


def find_exact_multiplier(
    scale: float,
    bias: float,
    sum_limits: tuple[int, int],
    code_limits: tuple[int, int],
    rounding: Rounding,
) -> tuple[int, int, int] | None:
    """Return small integers (m, b, s) with which (m * n + b) >> s equals round(scale * n + bias).

    Both sides are compared after saturation, for every integer n. The result is None if there are
    no such integers.

    Args:
        scale: The positive factor.
        bias: The constant.
        sum_limits: The lowest and the highest n.
        code_limits: The interval to which both sides saturate.
        rounding: The rounding mode of the right side.
    """
    low, high = sum_limits
    codes = np.arange(code_limits[0] + 1, code_limits[1] + 1)
    # Bisect for the first n that reaches each code.
    below, thresholds = np.full(len(codes), low - 1), np.full(len(codes), high + 1)
    while (is_open := thresholds - below > 1).any():
        middle = (below + thresholds) // 2
        is_reached = rounding.round_values(scale * middle + bias) >= codes
        thresholds = np.where(is_open & is_reached, middle, thresholds)
        below = np.where(is_open & ~is_reached, middle, below)
    is_reachable, is_avoidable = thresholds <= high, thresholds > low
    inner = thresholds[is_reachable & is_avoidable]
    if not inner.size:
        return 0, code_limits[0] + int(is_reachable.sum()), 0
    # Rounding towards zero makes the step at zero twice as long, so the mean slope is tried too.
    slopes = [scale, (len(inner) - 1) / (int(np.ptp(inner)) or 1) or scale]
    for bits in range(1, min(_MAX_MULTIPLIER_BITS, 60 - max(-low, high).bit_length()) + 1):
        for slope in slopes:
            shift = max(bits - int(np.frexp(slope)[1]), 0)
            if shift + max(map(abs, code_limits)).bit_length() > 60:
                return None
            for multiplier in (nearest := int(np.ldexp(slope, shift)), nearest + 1):
                min_biases = (codes << shift) - multiplier * thresholds
                offset = int(min_biases[is_reachable].max())
                if offset < min_biases[is_avoidable].min() + multiplier:
                    return multiplier, offset, shift
    return None
