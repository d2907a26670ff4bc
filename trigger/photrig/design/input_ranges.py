"""The check that raw features are in the units that a model or a design expects."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import BoolArray, FloatArray
from photrig.design.design import Design
from photrig.design.feature_profile import FeatureProfile
from photrig.design.unit_mismatch import is_other_unit, is_outside_range
from photrig.emulator.encoding import get_code_limits
from photrig.errors import InputError, format_unknown_name
from photrig.events.file_summaries import FileSummary
from photrig.events.value_summary import ValueSummary, sample_values, summarize_values
from photrig.ir.ports import FeaturePort
from photrig.set_layout import SetLayout

MIN_VALUE_COUNT = 10  # With fewer non-missing values, a feature causes no warning.
MAX_OUT_OF_RANGE_FRACTION = 0.5
MAX_SINGLE_CODE_FRACTION = 0.95

_MAX_INSPECTED_ROWS = 500
_MAX_DESCRIBED_FEATURES = 4

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class InputRanges:
    """The raw values that each input of a model or a design represents and was trained on.

    Attributes:
        feature_names: The name of each feature in messages.
        low: The lowest value of each feature, in its own unit, shaped (features,).
        high: The highest value of each feature, shaped (features,).
        steps: The resolution of each feature, shaped (features,). None for a float model.
        missing: The value that marks a missing feature, which is never out of range.
        medians: The training median of each feature, shaped (features,), if it is known.
        profiles: The training distribution of each feature that has one, from the first.
        unchecked_indices: The features with no known unit, such as bit fields.
        set_layout: The layout of the features, if they include a set. Each set feature is checked
            once, over all elements.
    """

    feature_names: tuple[str, ...]
    low: FloatArray
    high: FloatArray
    steps: FloatArray | None = None
    missing: float = np.nan
    medians: FloatArray | None = None
    profiles: tuple[FeatureProfile, ...] = ()
    unchecked_indices: tuple[int, ...] = ()
    set_layout: SetLayout | None = None

    @classmethod
    def from_ports(cls, ports: Sequence[FeaturePort], missing: float = np.nan) -> Self:
        """Return the ranges of the formats of `ports`, with `missing` as the missing value."""
        steps = np.array([port.step for port in ports])
        low, high = get_code_limits(ports) * steps
        names = tuple(port.name for port in ports)
        bit_fields = tuple(index for index, port in enumerate(ports) if port.is_bit_field)
        return cls(names, low, high, steps, missing, unchecked_indices=bit_fields)

    @classmethod
    def from_design(cls, design: Design) -> Self:
        """Return the ranges of the input ports of `design`, with its training distributions."""
        ranges = cls.from_ports(design.inputs, design.data.missing)
        # A port that only the cut reads spans its thresholds, so its range implies no unit.
        checked_count = max(len(design.model_features), len(design.input_profiles))
        return replace(
            ranges,
            medians=np.array([port.fill for port in design.inputs]),
            profiles=design.input_profiles,
            set_layout=design.data.find_set_layout(design.features),
            unchecked_indices=(
                *ranges.unchecked_indices,
                *range(checked_count, len(design.inputs)),
            ),
        )

    def round_values(self, X: NDArray[Any]) -> NDArray[Any]:
        """Round the raw features `X`, shaped (events, features), to `steps`, without saturating."""
        with np.errstate(over="ignore"):  # An infinite result is simply out of range.
            return X if self.steps is None else np.rint(X / self.steps) * self.steps

    def find_out_of_range(self, X: NDArray[Any]) -> BoolArray:
        """Return which of the raw features `X` saturate. Both are shaped (events, features)."""
        rounded = self.round_values(X)
        return ((rounded < self.low) | (rounded > self.high)) & np.not_equal(X, self.missing)

    def describe_unit_mismatch(self, index: int, sample: ValueSummary) -> str | None:
        """Return the range expected of feature `index` if `sample` is in another unit, or None."""
        if index in self.unchecked_indices:
            return None
        if index < len(self.profiles):
            profile, name = self.profiles[index], self.feature_names[index]
            references = filter(None, (profile.values, profile.values_before_cut))
            if all(is_other_unit(sample, reference, name) for reference in references):
                return f"in training it was {format_range(profile.values)}"
            return None
        low, high = float(self.low[index]), float(self.high[index])
        step = None if self.steps is None else float(self.steps[index])
        median = 0.0 if self.medians is None else float(self.medians[index])
        if is_outside_range(sample, max(-low, high), step, median):
            return f"its input range is {low:.4g} to {high:.4g}"
        return None


def check_input_ranges(
    ranges: InputRanges,
    values: NDArray[Any] | FileSummary,
    skip_range_check: Collection[str] = (),
) -> None:
    """Raise InputError if a feature is in another unit than a model or a design expects.

    A softer or harder spectrum passes: see `photrig.design.unit_mismatch`.

    Args:
        ranges: The ranges of the model or design.
        values: Raw features shaped (events, features), or the summary of a file.
        skip_range_check: The names of the features not to check.
    """
    layout, names = ranges.set_layout, ranges.feature_names
    checked = layout.get_pooled_names(names) if layout else dict(enumerate(names))
    if isinstance(values, FileSummary):
        prefix, samples = f"{values.source}: ", values.features
    else:
        _check_feature_names(skip_range_check, dict.fromkeys([*checked.values(), *names]))
        prefix = ""
        samples = summarize_values(sample_values(values.T, ranges.missing, layout), layout)
    problems = {
        name: f"{format_range(samples[index])}, but {expected}"
        for index, name in checked.items()
        if index < len(samples)
        and name not in skip_range_check
        and names[index] not in skip_range_check
        and (expected := ranges.describe_unit_mismatch(index, samples[index]))
    }
    if problems:
        raise InputError(prefix + format_unit_error(problems))


def _check_feature_names(skip_range_check: Collection[str], feature_names: Collection[str]) -> None:
    """Raise InputError unless `skip_range_check` is a collection of some of `feature_names`."""
    if isinstance(skip_range_check, str):
        raise InputError(f'`skip_range_check` must be a list of names, not "{skip_range_check}"')
    for name in skip_range_check:
        if name not in feature_names:
            unknown = format_unknown_name("feature", name, feature_names)
            raise InputError(f"`skip_range_check`: {unknown}")


def format_range(summary: ValueSummary) -> str:
    """Return the range and the median magnitude of `summary` as text."""
    median = summary.get_magnitude(0.5)
    return f"{summary.low:.4g} to {summary.high:.4g} (median magnitude {median:.3g})"


def format_unit_error(problems: dict[str, str]) -> str:
    """Return the message for `problems`, which give both ranges of each feature by its name."""
    descriptions = [f'"{name}" is {problem}' for name, problem in problems.items()]
    if (excess_count := len(problems) - _MAX_DESCRIBED_FEATURES) > 0:
        descriptions[_MAX_DESCRIBED_FEATURES:] = [f"{excess_count} more features differ too"]
    return (
        f"{'; '.join(descriptions)}. This indicates another unit: convert the values (for files, "
        f'with `define`) or, if they are correct, pass `skip_range_check`="{",".join(problems)}"'
    )


def warn_of_lost_values(ranges: InputRanges, X: NDArray[Any]) -> None:
    """Log a warning that names the features whose values `ranges` cannot represent.

    These are the features for which more than half of the values saturate, or more than 95% round
    to one code although no single raw value accounts for half of them.

    Args:
        ranges: The ranges of the formats that the user has chosen.
        X: Raw features, shaped (events, features).
    """
    is_lost = _find_lost_features(ranges, X[:: len(X) // _MAX_INSPECTED_ROWS + 1])
    if names := [f'"{ranges.feature_names[index]}"' for index in np.flatnonzero(is_lost)]:
        log.warning(
            "Most values of %s are outside the input range or below its resolution; "
            "check the formats and units.",
            ", ".join(names),
        )


def _find_lost_features(ranges: InputRanges, X: NDArray[Any]) -> BoolArray:
    if len(X) < MIN_VALUE_COUNT:
        return np.zeros(X.shape[1], bool)
    present = np.not_equal(X, ranges.missing)
    counts = present.sum(axis=0)
    saturated = ranges.find_out_of_range(X).sum(axis=0) > MAX_OUT_OF_RANGE_FRACTION * counts
    represented = np.clip(ranges.round_values(X), ranges.low, ranges.high)
    unresolved = _count_median_values(represented, present) > MAX_SINGLE_CODE_FRACTION * counts
    if unresolved.any():
        unresolved &= 2 * _count_median_values(X, present) < counts
    return (saturated | unresolved) & (counts >= MIN_VALUE_COUNT)


def _count_median_values(X: NDArray[Any], present: BoolArray) -> NDArray[Any]:
    """Count each column's values that equal its median. A majority value is always the median."""
    columns = np.where(present, X, np.nan).T.copy()
    columns.sort()  # NaN sorts last.
    medians = columns[np.arange(len(columns)), present.sum(axis=0) // 2]
    return (columns == medians[:, None]).sum(axis=1)
