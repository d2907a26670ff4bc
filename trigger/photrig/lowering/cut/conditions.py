"""A cut in the form that firmware can compute: AND and OR over comparisons of weighted sums."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from photrig.arrays import BoolArray, FloatArray

# A margin below this fraction of its terms is a rounding error, as in 0.1 * 3 - 0.3.
_RELATIVE_TIE_TOLERANCE = 1e-15


class Term(NamedTuple):
    """A column, or some of its bits.

    Attributes:
        column: The index of the column.
        mask: The bits of the column's integer value that are kept. None keeps any real value.
    """

    column: int
    mask: int | None = None


@dataclass(frozen=True)
class LinearSum:
    """A constant plus a weighted sum of terms.

    Attributes:
        terms: Each term with its non-zero coefficient.
        constant: The constant, in the unit of the sum.
    """

    terms: tuple[tuple[Term, Fraction], ...] = ()
    constant: Fraction = Fraction(0)

    def __add__(self, other: LinearSum) -> LinearSum:
        coefficients = dict(self.terms)
        for term, coefficient in other.terms:
            coefficients[term] = coefficients.get(term, 0) + coefficient
        terms = tuple(item for item in coefficients.items() if item[1])
        return LinearSum(terms, self.constant + other.constant)

    def __mul__(self, factor: Fraction) -> LinearSum:
        terms = tuple((term, factor * coefficient) for term, coefficient in self.terms if factor)
        return LinearSum(terms, factor * self.constant)


@dataclass(frozen=True)
class Comparison:
    """The condition `margin` >= 0, or `margin` > 0.

    Attributes:
        margin: The difference between the two sides.
        is_strict: Whether a margin of zero fails.
        accepts_nan: Whether NaN passes, as it does under a negation.
    """

    margin: LinearSum
    is_strict: bool
    accepts_nan: bool = False

    @property
    def columns(self) -> list[int]:
        """The indices of the columns that it reads."""
        return sorted({term.column for term, _ in self.margin.terms})

    @property
    def boundary(self) -> float | None:
        """The value at which the result changes, if one whole column is compared to a constant."""
        match self.margin.terms:
            case [(Term(mask=None), coefficient)]:
                return float(-self.margin.constant / coefficient)
        return None

    def evaluate(self, X: FloatArray) -> BoolArray:
        """Return which rows of the raw values `X`, shaped (rows, columns), pass."""
        margin = np.full(len(X), float(self.margin.constant))
        magnitude = np.abs(margin)
        for (column, mask), coefficient in self.margin.terms:
            values = X[:, column] if mask is None else _keep_bits(X[:, column], mask)
            margin += float(coefficient) * values
            magnitude += np.abs(float(coefficient) * values)
        has_mask = any(term.mask is not None for term, _ in self.margin.terms)
        tolerance = 0 if has_mask else _RELATIVE_TIE_TOLERANCE * magnitude
        passes = margin > tolerance if self.is_strict else margin >= -tolerance
        return np.where(np.isnan(margin), self.accepts_nan, passes)


@dataclass(frozen=True)
class Junction:
    """The AND or the OR of conditions.

    Attributes:
        requires_all: True for AND, and False for OR.
        conditions: The operands.
    """

    requires_all: bool
    conditions: tuple[Condition, ...]


type Condition = Comparison | Junction


def join_conditions(conditions: list[Condition], *, requires_all: bool) -> Condition:
    """Return the AND (`requires_all`) or the OR of `conditions`, merging junctions of its kind."""
    operands: list[Condition] = []
    for condition in conditions:
        if isinstance(condition, Junction) and condition.requires_all == requires_all:
            operands += condition.conditions
        else:
            operands.append(condition)
    unique = tuple(dict.fromkeys(operands))
    return unique[0] if len(unique) == 1 else Junction(requires_all, unique)


def negate_condition(condition: Condition) -> Condition:
    """Return the condition that holds exactly where `condition` does not."""
    if isinstance(condition, Junction):
        operands = tuple(map(negate_condition, condition.conditions))
        return Junction(not condition.requires_all, operands)
    margin = condition.margin * Fraction(-1)
    return Comparison(margin, not condition.is_strict, not condition.accepts_nan)


def iterate_comparisons(condition: Condition) -> Iterator[Comparison]:
    """Yield each comparison in `condition`, once for each occurrence."""
    if isinstance(condition, Comparison):
        yield condition
    else:
        for operand in condition.conditions:
            yield from iterate_comparisons(operand)


def combine_results(condition: Condition, results: dict[Comparison, BoolArray]) -> BoolArray:
    """Return which rows pass `condition`, from the `results` of its comparisons, each (rows,)."""
    if isinstance(condition, Comparison):
        return results[condition]
    operands = np.array([combine_results(operand, results) for operand in condition.conditions])
    return np.asarray(operands.all(axis=0) if condition.requires_all else operands.any(axis=0))


def _keep_bits(values: FloatArray, mask: int) -> FloatArray:
    """Return `values` & `mask` for integers from -2^63 up to 2^64. NaN has no bit set."""
    values = np.clip(np.nan_to_num(values), -(2.0**63), np.nextafter(2.0**64, 0))
    words = np.where(values >= 2.0**63, values - 2.0**64, values).astype(np.int64)
    kept = words.view(np.uint64) & np.uint64(mask % 2**64)
    return (kept.view(np.int64) if mask < 0 else kept).astype(np.float64)
