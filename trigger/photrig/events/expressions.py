"""Parsed formulas and their evaluation."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.errors import InputError
from photrig.events.integers import is_integer_array


@dataclass(frozen=True)
class ListReduction:
    """One number per entry, computed from an expression over list columns.

    An index of nested lists gives a list per entry instead.

    Attributes:
        expression: The expression, which gives one value per list element.
        operation: The index of an element, or "len", "sum", "min" or "max".
    """

    expression: Expression
    operation: int | str


Operand = str | ListReduction
"""A string is the name of a column."""


@dataclass(frozen=True)
class Expression:
    """A parsed formula.

    Attributes:
        text: The formula as the user wrote it.
        code: A numexpr expression in the variables v0, v1, ...; bits_v0 is v0 as an integer.
        terms: The operand or constant for each variable.
    """

    text: str
    code: str
    terms: tuple[Operand | int | float | bytes, ...]

    @property
    def operands(self) -> list[Operand]:
        """The terms that are not constants."""
        return [term for term in self.terms if isinstance(term, Operand)]

    @property
    def reductions(self) -> list[ListReduction]:
        """All list reductions, including nested ones."""
        outer = [term for term in self.terms if isinstance(term, ListReduction)]
        return outer + [inner for term in outer for inner in term.expression.reductions]

    @property
    def columns(self) -> list[str]:
        """All columns that are read, including those inside reductions."""
        parts = [self, *(term.expression for term in self.reductions)]
        return [term for part in parts for term in part.terms if isinstance(term, str)]

    @property
    def is_operand(self) -> bool:
        """Whether the expression is a single operand with no arithmetic."""
        return self.code == "v0"

    @property
    def has_comparison(self) -> bool:
        """Whether the expression contains a comparison."""
        return bool(re.search("(?<![<>])[<>=](?![<>])", self.code))

    def evaluate(self, values: Mapping[Operand, NDArray[Any]]) -> NDArray[Any]:
        """Return the result, shaped (rows,), from each operand's `values`.

        Floats have 64 bits. Integers are exact, and are masked where a float would be NaN.
        """
        import numexpr

        from photrig.events.exact_evaluation import evaluate_exactly

        variables = {
            f"v{index}": _normalize_dtype(
                values[term] if isinstance(term, Operand) else np.array([term])
            )
            for index, term in enumerate(self.terms)
        }
        try:
            if self._needs_exact_integers(values):
                return evaluate_exactly(self.code, variables)
            return numexpr.evaluate(self.code, variables, {}, truediv=True)
        except SyntaxError, RecursionError:
            raise InputError(f'"{self.text[:40]}..." is nested too deeply') from None
        except (TypeError, ValueError, NotImplementedError) as error:
            raise InputError(
                f'"{self.text}" has operands of the wrong type or the wrong number of arguments: '
                f"{error}"
            ) from None

    def _needs_exact_integers(self, values: Mapping[Operand, NDArray[Any]]) -> bool:
        return (
            any(is_integer_array(values[term]) for term in self.operands)
            or any(isinstance(term, int) and abs(term) >= 2**31 for term in self.terms)
            or bool(re.search(r" ([&|]|<<|>>) ", self.code))
        )


def _normalize_dtype(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind in "SU":
        return np.strings.encode(values) if values.dtype.kind == "U" else values
    if values.dtype.kind == "f":
        return values.astype(np.float64, copy=False)
    return values if values.dtype.itemsize == 8 else values.astype(np.int64)
