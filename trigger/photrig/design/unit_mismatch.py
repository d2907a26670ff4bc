"""The rules that tell a feature in another unit from one with a softer or harder spectrum.

A change of unit multiplies every quantile by the same known factor. A change of spectrum moves the
values within the training's range, or beyond it as far as a collider's energy allows.
"""

import math
import re

from photrig.events.value_summary import QUANTILE_LEVELS, ValueSummary

MIN_VALUE_COUNT = 5  # A feature with fewer values is not checked.

_MIN_SHAPE_VALUE_COUNT = 30  # For the factors that a mere change of spectrum could also give.
_PREFIX_FACTOR = 1000.0
_LENGTH_FACTORS = (10.0, 100.0)
_DEGREES_PER_RADIAN = 180 / math.pi
# The 99th percentile of any energy at the LHC, in GeV, is between these.
_MIN_ENERGY, _MAX_ENERGY = 1.0, 14_000.0
# Momentum components are signed like coordinates, but their width depends on the process.
_MOMENTUM_NAME_PATTERN = re.compile(r"(?<![a-z])[pe]_?[xyz](?![a-z])|[pPE][xyzXYZ]\b|(?i:m[eh]t)")


def is_other_unit(sample: ValueSummary, training: ValueSummary, name: str) -> bool:
    """Return whether `sample` is in another unit than `training`, for the feature called `name`."""
    if min(sample.count, training.count) < MIN_VALUE_COUNT:
        return False
    if _has_other_prefix(sample, training):
        return True
    if min(sample.count, training.count) < _MIN_SHAPE_VALUE_COUNT:
        return False
    narrow, wide = sorted((sample, training), key=lambda summary: summary.get_magnitude(0.5))
    if _are_radians_and_degrees(narrow, wide):
        return True
    return _are_other_lengths(narrow, wide) and not _MOMENTUM_NAME_PATTERN.search(name)


def is_outside_range(sample: ValueSummary, limit: float, step: float | None, median: float) -> bool:
    """Return whether `sample` is in another unit, for an input without a training summary.

    Args:
        sample: The values to check.
        limit: The largest magnitude that the input represents.
        step: The input's resolution, or None for a float model.
        median: The training's median.
    """
    if sample.count < MIN_VALUE_COUNT or not limit:
        return False
    typical, large, tail = map(sample.get_magnitude, (0.5, 0.9, 0.99))
    gev = _infer_gev(limit)
    if typical <= limit:
        # A port whose format the user has chosen may be far wider than its feature.
        is_unresolved = step is None or large < max(step, abs(median) / 100)
        min_ratio = 2 * _PREFIX_FACTOR if _is_possible_energy(sample, gev) else _PREFIX_FACTOR
        return limit > min_ratio * large and is_unresolved
    is_in_degrees = limit < 20 and _ends_at_half_turn(sample, 180.0)
    return large > (15 if tail > _MAX_ENERGY * gev else 100) * limit or is_in_degrees


def _has_other_prefix(sample: ValueSummary, training: ValueSummary) -> bool:
    """Detect a factor of 1000 or more, also where the spectrum has changed too."""
    median, gev = sample.get_magnitude(0.5), _infer_gev(training.get_magnitude(0.99))
    ratio, distance = median / training.get_magnitude(0.5), _compute_distance(median, training)
    if ratio > 5 and distance and sample.get_magnitude(0.9) > _MAX_ENERGY * gev:
        return True
    if 0.1 < ratio < 10:
        return False
    factor = _PREFIX_FACTOR if ratio > 1 else 1 / _PREFIX_FACTOR
    converted_distance = _compute_distance(median / factor, training)
    is_possible_energy = _is_possible_energy(sample, gev)
    if not is_possible_energy and converted_distance < distance:
        return True
    # Minimum bias is positive, and can be a few hundred times softer than a hard training sample.
    tolerance = 2.5 if is_possible_energy and ratio < 1 and sample.low > 0 else 6
    return converted_distance < 0.05 and _has_same_shape(sample, training, factor, tolerance)


def _is_possible_energy(sample: ValueSummary, gev: float) -> bool:
    return _MIN_ENERGY <= sample.get_magnitude(0.99) / gev <= _MAX_ENERGY


def _infer_gev(magnitude: float) -> float:
    """Return the power of 1000 nearest to 1 that could be one GeV, if `magnitude` is an energy."""
    if magnitude > _MAX_ENERGY:
        return _PREFIX_FACTOR ** math.ceil(math.log(magnitude / _MAX_ENERGY, _PREFIX_FACTOR))
    return _PREFIX_FACTOR ** min(math.floor(math.log(magnitude, _PREFIX_FACTOR)), 0)


def _compute_distance(magnitude: float, training: ValueSummary) -> float:
    """Return the decades by which `magnitude` is outside the central 98% of `training`."""
    nearest = min(max(magnitude, training.magnitudes[0]), training.magnitudes[-1])
    return abs(math.log10(magnitude) - math.log10(nearest)) if magnitude else math.inf


def _has_same_shape(
    sample: ValueSummary, reference: ValueSummary, factor: float, tolerance: float
) -> bool:
    """Return whether the central quantiles differ by `factor`, up to a factor of `tolerance`."""
    return all(
        1 / tolerance
        < sample.get_magnitude(level) / reference.get_magnitude(level) / factor
        < tolerance
        for level in QUANTILE_LEVELS[2:-1]
    )


def _ends_at_half_turn(summary: ValueSummary, half_turn: float) -> bool:
    """Return whether the values end just below one or two times `half_turn`, as an azimuth does."""
    is_flat = summary.get_magnitude(0.9) > 0.6 * summary.max_magnitude
    turns = summary.max_magnitude / half_turn
    return is_flat and any(0.8 < turns / count < 1.01 for count in (1, 2))


def _are_radians_and_degrees(narrow: ValueSummary, wide: ValueSummary) -> bool:
    if narrow.max_magnitude > 1.01 * math.tau or wide.max_magnitude > 1.01 * 360:
        return False
    if _ends_at_half_turn(narrow, math.pi) and _ends_at_half_turn(wide, 180.0):
        return True
    return _has_same_shape(wide, narrow, _DEGREES_PER_RADIAN, tolerance=1.5)


def _are_other_lengths(narrow: ValueSummary, wide: ValueSummary) -> bool:
    """Detect m, cm and mm in a signed coordinate. A positive one could be a harder spectrum."""
    if not all(summary.low < 0 < summary.high for summary in (narrow, wide)):
        return False
    # The tail differs if `narrow` is a mixture that has `wide` as a rare component.
    tail_ratio = wide.get_magnitude(0.99) / narrow.get_magnitude(0.99)
    return any(
        _has_same_shape(wide, narrow, factor, tolerance=1.5) and tail_ratio > factor / 2.5
        for factor in _LENGTH_FACTORS
    )
