"""Translation of a cut's formula to a `Condition`, or its refusal.

`abs`, `min` and `max` need no logic of their own: max(a, b) > c is a > c or b > c.
"""

import ast
import math
import operator
import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from photrig.errors import InputError
from photrig.events.cut_formulas import format_syntax_tree
from photrig.events.formulas import parse_syntax_tree
from photrig.events.option_resolution import find_column, parse_definitions
from photrig.lowering.cut.conditions import (
    Comparison,
    Condition,
    LinearSum,
    Term,
    iterate_comparisons,
    join_conditions,
    negate_condition,
)

MAX_COMPARISONS = 128

_CONSTANTS = {"pi": Fraction(math.pi), "true": Fraction(1), "false": Fraction(0)}
_INTEGER_OPERATORS: dict[type[ast.AST], Callable[[int, int], int]] = {
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
}
_MAX_SHIFT = 64
_ABS_NAMES = ("abs", "fabs")


@dataclass(frozen=True)
class ParsedCut:
    """A cut that firmware can compute.

    Attributes:
        text: The formula.
        condition: Its logic.
        columns: The name of each column that `condition` indexes: the model's features, and then
            the columns that only the cut reads.
        flag_columns: The indices of the columns for which "&" was read as "and". That is right
            only if their values are 0 and 1.
    """

    text: str
    condition: Condition
    columns: tuple[str, ...]
    flag_columns: frozenset[int]

    @property
    def comparisons(self) -> list[Comparison]:
        """The distinct comparisons."""
        return list(dict.fromkeys(iterate_comparisons(self.condition)))

    def list_masks(self, column: int) -> list[int | None]:
        """Return the mask of each term that reads the column with index `column`."""
        terms = (term for comparison in self.comparisons for term, _ in comparison.margin.terms)
        return [term.mask for term in terms if term.column == column]


def parse_cut(
    text: str, features: Sequence[str], column_names: Collection[str], definitions: Sequence[str]
) -> ParsedCut:
    """Parse a cut.

    Args:
        text: A formula that is valid for `column_names`.
        features: The model's features. A part of the cut that equals one of them reads its port.
        column_names: The columns of the file, and the defined ones.
        definitions: Further columns, each as NAME=FORMULA. One that firmware cannot compute gets
            a port.

    Raises:
        InputError: Firmware cannot compute the cut.
    """
    parser = _CutParser(features, column_names, definitions)
    try:
        condition = parser.parse_condition(parser.parse_text(text))
        _check_comparison_count(len(set(iterate_comparisons(condition))))
    except _UnsupportedSyntaxError as error:
        raise build_cut_error(
            text,
            f"{error}; it may contain comparisons of weighted sums of columns, abs, min, max, "
            "bit tests, and, or and not",
        ) from None
    return ParsedCut(text, condition, tuple(parser.columns), frozenset(parser.flag_columns))


def build_cut_error(text: str, reason: str) -> InputError:
    """Return the error for the cut `text` that cannot be compiled because of `reason`."""
    return InputError(
        f'the cut "{text}" counts towards the rate, but cannot be compiled into the accept bits: '
        f"{reason}. If other firmware applies this cut, declare it as `upstream_cut`"
    )


class _UnsupportedSyntaxError(Exception):
    """A part of a cut that firmware cannot compute."""


@dataclass(frozen=True)
class _Extremum:
    is_maximum: bool
    operands: tuple[_Value, ...]


type _Value = LinearSum | _Extremum


class _CutParser:
    def __init__(
        self, features: Sequence[str], column_names: Collection[str], definitions: Sequence[str]
    ) -> None:
        self.columns, self.flag_columns = list(features), set[int]()
        self._column_names = column_names
        self._definitions = parse_definitions(definitions)
        self._feature_indices = {
            self._get_key(self.parse_text(feature)): index for index, feature in enumerate(features)
        }

    def parse_text(self, text: str) -> ast.expr:
        column = find_column(text, self._column_names)
        with suppress(InputError):  # The text is valid, so it is otherwise an alias of a column.
            return ast.Name(column) if column else parse_syntax_tree(text)
        return ast.Name(text)

    def parse_condition(self, node: ast.expr) -> Condition:
        if self._get_key(node) not in self._feature_indices:
            if condition := self._inline_definition(node, self.parse_condition):
                return condition
            match node:
                case ast.BoolOp(op=op, values=values):
                    operands = list(map(self.parse_condition, values))
                    return join_conditions(operands, requires_all=isinstance(op, ast.And))
                case ast.UnaryOp(op=ast.Not() | ast.Invert(), operand=operand):
                    return negate_condition(self.parse_condition(operand))
                case ast.Compare():
                    return self._parse_comparison(node)
                case ast.BinOp(left=left, op=ast.BitOr() | ast.Mult() as op, right=right) if (
                    self._is_logical(left) or self._is_logical(right) or isinstance(op, ast.BitOr)
                ):
                    operands = [self.parse_condition(left), self.parse_condition(right)]
                    return join_conditions(operands, requires_all=isinstance(op, ast.Mult))
                case ast.BinOp(left=left, op=ast.BitAnd(), right=right) if self._is_logical(node):
                    operands = [self._parse_flag(left), self._parse_flag(right)]
                    return join_conditions(operands, requires_all=True)
        return _compare_values(self._parse_value(node), ast.NotEq(), LinearSum())

    def _is_logical(self, node: ast.expr) -> bool:
        """Return whether `node` is a condition, or an "&" or "|" that has no constant operand."""
        match node:
            case ast.BinOp(left=left, op=ast.BitAnd() | ast.BitOr(), right=right):
                return self._has_column(left) and self._has_column(right)
            case ast.BinOp(left=left, op=ast.Mult(), right=right):
                return self._is_logical(left) and self._is_logical(right)
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(op=ast.Not() | ast.Invert()):
                return self._has_column(node)
        return False

    def _has_column(self, node: ast.expr) -> bool:
        return any(self._find_column(part) for part in ast.walk(node))

    def _parse_flag(self, node: ast.expr) -> Condition:
        """Parse an operand of a logical "&", which must be 0 or 1."""
        if flag := self._inline_definition(node, self._parse_flag):
            return flag
        if self._is_logical(node) and not isinstance(getattr(node, "op", None), ast.BitOr):
            return self.parse_condition(node)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            operands = [self._parse_flag(node.left), self._parse_flag(node.right)]
            return join_conditions(operands, requires_all=False)
        term, shift = self._parse_bits(node)
        if term.mask is None:
            self.flag_columns.add(term.column)
        elif term.mask != 1 << shift:
            raise _UnsupportedSyntaxError(f'"{format_syntax_tree(node)}" is an operand of "&"')
        return _compare_values(_build_bits_value(term, shift), ast.Gt(), LinearSum())

    def _parse_comparison(self, node: ast.Compare) -> Condition:
        values = pairwise(map(self._parse_value, [node.left, *node.comparators]))
        links = [_compare_values(a, op, b) for op, (a, b) in zip(node.ops, values, strict=True)]
        return join_conditions(links, requires_all=True)

    def _parse_value(self, node: ast.expr) -> _Value:
        if (index := self._feature_indices.get(self._get_key(node))) is not None:
            return _build_bits_value(Term(index), 0)
        if value := self._inline_definition(node, self._parse_value):
            return value
        if name := self._find_column(node):
            if name not in self.columns:
                self.columns.append(name)
            return _build_bits_value(Term(self.columns.index(name)), 0)
        match node:
            case ast.Constant(value=int() | float() as number) if abs(number) < 1e100:
                return LinearSum((), Fraction(repr(number + 0)))
            case ast.Name(id=name) if name in _CONSTANTS:
                return LinearSum((), _CONSTANTS[name])
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as op, operand=operand):
                sign = Fraction(-1 if isinstance(op, ast.USub) else 1)
                return _scale_value(self._parse_value(operand), sign)
            case ast.UnaryOp(op=ast.Invert(), operand=ast.Constant(value=int() as bits)):
                return LinearSum((), Fraction(~bits))
            case ast.BinOp():
                return self._parse_arithmetic(node)
            case ast.Call(func=ast.Name(id=name), args=[operand]) if name.lower() in _ABS_NAMES:
                value = self._parse_value(operand)
                return _Extremum(True, (value, _scale_value(value, Fraction(-1))))
            case ast.Call(func=ast.Name(id=name), args=[_, _]) if name.lower() in ("min", "max"):
                return _Extremum(name.lower() == "max", tuple(map(self._parse_value, node.args)))
        raise _build_node_error(node)

    def _parse_arithmetic(self, node: ast.BinOp) -> _Value:
        left, right = self._parse_value(node.left), self._parse_value(node.right)
        a, b = _get_constant(left), _get_constant(right)
        match node.op:
            case ast.Add():
                return _add_values(left, right)
            case ast.Sub():
                return _add_values(left, _scale_value(right, Fraction(-1)))
            case ast.Mult() if a is not None:
                return _scale_value(right, a)
            case ast.Mult() if b is not None:
                return _scale_value(left, b)
            case ast.Div() if b:
                return _scale_value(left, 1 / b)
            case ast.Pow() if a is not None and b is not None:
                with suppress(ArithmeticError, ValueError):
                    return LinearSum((), Fraction(math.pow(a, b)))
            case ast.LShift() | ast.RShift() if b is None or not 0 <= b <= _MAX_SHIFT:
                pass
            case op if a is not None and b is not None and type(op) in _INTEGER_OPERATORS:
                return LinearSum((), Fraction(_INTEGER_OPERATORS[type(op)](int(a), int(b))))
            case ast.BitAnd() if a is not None:
                return self._select_bits(node.right, mask=int(a))
            case ast.BitAnd() if b is not None:
                return self._select_bits(node.left, mask=int(b))
            case ast.RShift() if b is not None:
                return self._select_bits(node.left, shift=int(b))
            case ast.Mod() if b and _is_power_of_two(b):
                return self._select_bits(node.left, mask=int(b) - 1)
            case ast.FloorDiv() if b and _is_power_of_two(b):
                return self._select_bits(node.left, shift=int(b).bit_length() - 1)
        raise _build_node_error(node)

    def _select_bits(self, node: ast.expr, mask: int = -1, shift: int = 0) -> LinearSum:
        """Return the value of (`node` >> `shift`) & `mask`."""
        (column, inner_mask), inner_shift = self._parse_bits(node)
        shift += inner_shift
        mask = mask << shift & (-1 if inner_mask is None else inner_mask)
        return _build_bits_value(Term(column, mask), shift)

    def _parse_bits(self, node: ast.expr) -> tuple[Term, int]:
        """Return the term and the right shift of `node`, which must be bits of one column."""
        match self._parse_value(node):
            case LinearSum([(term, coefficient)], constant) if not constant:
                shift = coefficient.denominator.bit_length() - 1
                is_exact = not shift or (term.mask is not None and term.mask % (1 << shift) == 0)
                if coefficient == Fraction(1, 1 << shift) and is_exact:
                    return term, shift
        raise _UnsupportedSyntaxError(
            f'it tests bits of "{format_syntax_tree(node)}", not of a column'
        )

    def _inline_definition[T](self, node: ast.expr, parse: Callable[[ast.expr], T]) -> T | None:
        """Parse the formula that defines `node`. Return None if the column needs a port instead."""
        name = self._find_column(node)
        if name not in self._definitions or self._get_key(node) in self._feature_indices:
            return None
        names = list(self._definitions)
        formula = self.parse_text(self._definitions[name].strip())
        # Such a name means the file's column here, but its definition everywhere else.
        if {*map(self._find_column, ast.walk(formula))} & {*names[names.index(name) :]}:
            return None
        columns, flag_columns = self.columns.copy(), self.flag_columns.copy()
        try:
            return parse(formula)
        except _UnsupportedSyntaxError:
            self.columns, self.flag_columns = columns, flag_columns
            return None

    def _find_column(self, node: ast.AST) -> str | None:
        """Return the column or list element that `node` names, if any."""
        match node:
            case ast.Name() | ast.Attribute():
                name = ast.unparse(node)  # The reader may know it as an alias.
                column = find_column(name, self._column_names)
                return column or (None if name in _CONSTANTS else name)
            case ast.Subscript(value=base, slice=index):
                element = find_column(ast.unparse(node), self._column_names)
                if not element and (column := self._find_column(base)):
                    is_plain = re.fullmatch(r"[A-Za-z_][\w.]*(\[-?\d+\])*", column)
                    return f"{column if is_plain else f'`{column}`'}[{ast.unparse(index)}]"
                return element
        return None

    def _get_key(self, node: ast.expr) -> str:
        return self._find_column(node) or ast.dump(node)


def _build_node_error(node: ast.expr) -> _UnsupportedSyntaxError:
    return _UnsupportedSyntaxError(f'it contains "{format_syntax_tree(node)}"')


def _is_power_of_two(number: Fraction) -> bool:
    return number >= 1 and number.is_integer() and int(number).bit_count() == 1


def _check_comparison_count(count: int) -> None:
    if count > MAX_COMPARISONS:
        raise _UnsupportedSyntaxError(f"it needs over {MAX_COMPARISONS} comparisons")


def _build_bits_value(term: Term, shift: int) -> LinearSum:
    return LinearSum(((term, Fraction(1, 1 << shift)),) * (term.mask != 0))


def _get_constant(value: _Value) -> Fraction | None:
    if isinstance(value, LinearSum):
        return None if value.terms else value.constant
    constants = [c for operand in value.operands if (c := _get_constant(operand)) is not None]
    is_constant = len(constants) == len(value.operands)
    return (max if value.is_maximum else min)(constants) if is_constant else None


def _count_sums(value: _Value) -> int:
    return 1 if isinstance(value, LinearSum) else sum(map(_count_sums, value.operands))


def _scale_value(value: _Value, factor: Fraction) -> _Value:
    if isinstance(value, LinearSum):
        return value * factor
    operands = tuple(_scale_value(operand, factor) for operand in value.operands)
    return _Extremum(value.is_maximum == (factor > 0), operands)


def _add_values(left: _Value, right: _Value) -> _Value:
    _check_comparison_count(_count_sums(left) * _count_sums(right))
    if isinstance(left, _Extremum):
        return _Extremum(left.is_maximum, tuple(_add_values(a, right) for a in left.operands))
    return _add_values(right, left) if isinstance(right, _Extremum) else left + right


def _compare_values(left: _Value, op: ast.cmpop, right: _Value) -> Condition:
    difference = _add_values(left, _scale_value(right, Fraction(-1)))
    signs = {ast.Gt: [1], ast.GtE: [1], ast.Lt: [-1], ast.LtE: [-1]}.get(type(op), [1, -1])
    is_strict = isinstance(op, ast.Gt | ast.Lt | ast.NotEq)
    sides = [_compare_to_zero(_scale_value(difference, Fraction(s)), is_strict) for s in signs]
    return join_conditions(sides, requires_all=isinstance(op, ast.Eq))


def _compare_to_zero(margin: _Value, is_strict: bool) -> Condition:
    if isinstance(margin, LinearSum):
        return Comparison(margin, is_strict)
    operands = [_compare_to_zero(operand, is_strict) for operand in margin.operands]
    return join_conditions(operands, requires_all=not margin.is_maximum)
