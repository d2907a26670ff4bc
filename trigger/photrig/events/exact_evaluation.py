"""Evaluation of a formula's code node by node, with integer arithmetic that cannot overflow.

numexpr has no unsigned 64-bit type, wraps on overflow, and compares an integer with a float after
rounding it. Here it evaluates only the floating-point nodes. Each integer node is computed in the
first of int64, uint64 and Python integers that holds its operands and its result.
"""

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import product
from typing import Any

import numexpr
import numpy as np
from numpy.typing import NDArray

from photrig.events.integers import (
    MAX_EXACT_FLOAT_INTEGER,
    compute_bounds,
    convert_to_float,
    convert_to_integers,
    get_empty_mask,
    is_integer_array,
    mask_values,
    narrow_integers,
    select_integer_dtype,
)

_Function = Callable[..., Any]

_MAX_LEFT_SHIFT = 128

_COMPARISONS: dict[type[ast.AST], _Function] = {
    **{ast.Lt: operator.lt, ast.LtE: operator.le, ast.Eq: operator.eq},
    **{ast.Gt: operator.gt, ast.GtE: operator.ge},
}
_BIT_OPERATORS: dict[type[ast.AST], _Function] = {
    **{ast.BitAnd: operator.and_, ast.BitOr: operator.or_},
    **{ast.LShift: operator.lshift, ast.RShift: operator.rshift},
}
# The functions that map integers to integers, by operator or by name.
_INTEGER_FUNCTIONS: dict[type[ast.AST] | str, _Function] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul},
    **{ast.Mod: operator.mod, ast.FloorDiv: operator.floordiv},
    **{ast.USub: operator.neg, ast.UAdd: operator.pos},
    **{"abs": operator.abs, "floor": operator.pos, "ceil": operator.pos},
    **{"minimum": np.minimum, "maximum": np.maximum},
}
# The result of these may lie outside the range of their operands.
_WIDENING_FUNCTIONS = (
    *(operator.add, operator.sub, operator.mul, operator.floordiv),
    *(operator.lshift, operator.neg, operator.abs),
)


def evaluate_exactly(code: str, variables: Mapping[str, NDArray[Any]]) -> NDArray[Any]:
    """Return the value of `code`, shaped (rows,).

    Args:
        code: The code of an Expression.
        variables: The values of v0, v1, ...: float64, integers or bytes, each shaped (rows,), or
            (1,) for a constant. A masked integer behaves like NaN.
    """
    return _evaluate_node(_parse_code(code), variables)


@lru_cache(maxsize=1024)
def _parse_code(code: str) -> ast.expr:
    return ast.parse(code, mode="eval").body


def _evaluate_node(node: ast.expr, variables: Mapping[str, NDArray[Any]]) -> NDArray[Any]:
    def evaluate_nodes(*children: ast.expr) -> list[NDArray[Any]]:
        return [_evaluate_node(child, variables) for child in children]

    x0, x1 = ast.Name("x0"), ast.Name("x1")
    match node:
        case ast.Name(id=name):
            return variables[name.removeprefix("bits_")]
        case ast.Constant(value=value):
            return np.array([value])
        case ast.Compare(left=left, ops=[op], comparators=[right]):
            return _compare_values(_COMPARISONS[type(op)], *evaluate_nodes(left, right))
        case ast.UnaryOp(op=ast.Invert(), operand=condition):
            return ~_evaluate_node(condition, variables)
        case ast.UnaryOp(op=op, operand=operand):
            return _apply_function(type(op), ast.UnaryOp(op, x0), evaluate_nodes(operand))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _BIT_OPERATORS:
            return _apply_bit_operator(_BIT_OPERATORS[type(op)], evaluate_nodes(left, right))
        case ast.BinOp(left=left, op=op, right=right):
            return _apply_function(type(op), ast.BinOp(x0, op, x1), evaluate_nodes(left, right))
        case ast.Call(func=ast.Name(id="where"), args=[condition, first, second]):
            return _select_values(*evaluate_nodes(condition, first, second))
        case ast.Call(func=ast.Name(id=name) as function, args=arguments):
            names: list[ast.expr] = [ast.Name(f"x{index}") for index in range(len(arguments))]
            return _apply_function(name, ast.Call(function, names), evaluate_nodes(*arguments))
    raise NotImplementedError(ast.unparse(node))


def _apply_function(
    key: type[ast.AST] | str, float_node: ast.expr, operands: Sequence[NDArray[Any]]
) -> NDArray[Any]:
    """Apply an operator or a named function. `float_node` applies it to x0, x1, ..."""
    if key in _INTEGER_FUNCTIONS and operands and all(map(is_integer_array, operands)):
        if key in ("minimum", "maximum") and len(operands) != 2:
            raise TypeError(f"{key} takes 2 arguments")
        return _apply_integer_function(_INTEGER_FUNCTIONS[key], operands)
    variables = {f"x{index}": _cast_for_numexpr(values) for index, values in enumerate(operands)}
    return numexpr.evaluate(ast.unparse(float_node), variables, {}, truediv=True)


def _apply_bit_operator(function: _Function, operands: Sequence[NDArray[Any]]) -> NDArray[Any]:
    if any(values.dtype.kind == "S" for values in operands):
        raise TypeError("text has no bits")
    is_shift = function in (operator.lshift, operator.rshift)
    if not is_shift and all(values.dtype == bool for values in operands):
        return function(*operands)
    integers = list(map(convert_to_integers, operands))
    # For & and |, an absent element has no bit set.
    return _apply_integer_function(
        function, integers if is_shift else [np.ma.filled(values, 0) for values in integers]
    )


def _apply_integer_function(function: _Function, operands: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """The result is masked where an operand is, and for a zero divisor or an invalid shift."""
    is_empty = reduce(operator.or_, map(get_empty_mask, operands))
    arguments = [np.ma.filled(values, 1) for values in operands]
    if (is_invalid := _find_invalid_right_operands(function, arguments[-1])).any():
        is_empty, arguments[-1] = is_empty | is_invalid, np.where(is_invalid, 1, arguments[-1])
    operand_bounds = list(map(compute_bounds, arguments))
    bounds = [bound for pair in operand_bounds for bound in pair]
    if function in _WIDENING_FUNCTIONS:
        if function is operator.floordiv:  # The extreme quotients have a divisor of 1 or -1.
            operand_bounds[1] = (-1 if operand_bounds[1][0] < 0 else 1, 1)
        bounds += [function(*corner) for corner in product(*operand_bounds)]
    dtype = select_integer_dtype(bounds)
    result = function(*(values.astype(dtype, copy=False) for values in arguments))
    return narrow_integers(mask_values(result, is_empty))


def _find_invalid_right_operands(function: _Function, values: NDArray[Any]) -> NDArray[np.bool_]:
    if function in (operator.mod, operator.floordiv):
        return values == 0
    if function is operator.lshift:
        return (values < 0) | (values > _MAX_LEFT_SHIFT)
    return values < 0 if function is operator.rshift else np.zeros(1, bool)


def _compare_values(function: _Function, left: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
    if (left.dtype.kind == "S") != (right.dtype.kind == "S"):
        raise TypeError("text cannot be compared with a number")
    arguments = [np.ma.getdata(left), np.ma.getdata(right)]
    integers = list(filter(is_integer_array, arguments))
    if len(integers) == 1 and max(map(abs, compute_bounds(*integers))) > MAX_EXACT_FLOAT_INTEGER:
        arguments = [values.astype(object) for values in arguments]
    with np.errstate(invalid="ignore"):
        result = function(*arguments)
    for values in filter(np.ma.is_masked, (left, right)):
        result = result & ~get_empty_mask(values)
    return result


def _select_values(
    condition: NDArray[np.bool_], first: NDArray[Any], second: NDArray[Any]
) -> NDArray[Any]:
    if not (is_integer_array(first) and is_integer_array(second)):
        if (first.dtype.kind == "S") != (second.dtype.kind == "S"):
            raise TypeError("where cannot choose between text and a number")
        return np.where(condition, _cast_for_numexpr(first), _cast_for_numexpr(second))
    dtype = select_integer_dtype([*compute_bounds(first), *compute_bounds(second)])
    choices = [np.ma.filled(values, 0).astype(dtype, copy=False) for values in (first, second)]
    result = np.where(condition, *choices)
    if np.ma.is_masked(first) or np.ma.is_masked(second):
        result = mask_values(result, np.where(condition, *map(get_empty_mask, (first, second))))
    return narrow_integers(result)


def _cast_for_numexpr(values: NDArray[Any]) -> NDArray[Any]:
    return values if values.dtype.kind == "S" else convert_to_float(values)
