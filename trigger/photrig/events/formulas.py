"""Parsing of formulas over columns, in ROOT or Python syntax.

A formula is never executed. Its syntax tree is translated to arithmetic on numbered variables,
which contains none of the user's text, and `Expression.evaluate` computes that.
"""

import ast
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from photrig.errors import InputError, format_unknown_name
from photrig.events.expressions import Expression, ListReduction, Operand
from photrig.events.formats.catalog import ColumnCatalog
from photrig.events.option_resolution import find_column, parse_definitions, require_column

MAX_FORMULA_LENGTH = 2000
MAX_FORMULA_TERMS = 60  # NumPy's iterator, which numexpr uses, accepts 64 arrays.

_OPERATORS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.Pow: "**"},
    **{ast.BitAnd: "&", ast.BitOr: "|", ast.And: "&", ast.Or: "|", ast.USub: "-", ast.UAdd: "+"},
    **{ast.FloorDiv: "//", ast.LShift: "<<", ast.RShift: ">>"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
}
_NUMEXPR_FUNCTIONS = (
    "abs sqrt exp log log10 log1p sin cos tan sinh cosh tanh floor ceil hypot where"
)
_FUNCTIONS = {name: name for name in _NUMEXPR_FUNCTIONS.split()} | {
    **{
        f"{prefix}{name}": f"arc{name}"
        for name in ("sin", "cos", "tan", "tan2")
        for prefix in ("a", "arc")
    },
    **{"fabs": "abs", "min": "minimum", "max": "maximum"},
}
_CPP_TOKEN_REPLACEMENTS = {"&&": " and ", "||": " or ", "!": " not ", "TMath::": "", "std::": ""}
_TOKEN = re.compile(r"""`[^`]+`|"[^"]*"|'[^']*'|&&|\|\||!(?!=)|TMath::|std::|\b(class|lambda)\b""")
_REDUCTIONS = ("len", "sum", "min", "max")


def parse_formula(
    text: str, columns: Collection[str], definitions: Sequence[str] = ()
) -> Expression:
    """Parse a column name or a formula.

    Args:
        text: The name or formula.
        columns: The names of the file's columns. The aliases of a ColumnCatalog are valid too.
        definitions: Further columns, each as NAME=FORMULA. One may use those before it.
    """
    translator = _Translator(columns)
    try:
        return translator.build_expression(
            text, lambda: translator.translate_formula(text, parse_definitions(definitions))
        )
    except RecursionError:
        raise InputError(f'"{text[:40]}..." is nested too deeply') from None


def parse_syntax_tree(text: str) -> ast.expr:
    """Return the Python syntax tree of the formula `text`. A name in backticks is an `ast.Name`."""
    quoted_names: dict[str, str] = {}

    def translate_token(token: re.Match[str]) -> str:
        if token[0][0] in "\"'" or token[0] in _CPP_TOKEN_REPLACEMENTS:
            return _CPP_TOKEN_REPLACEMENTS.get(token[0], token[0])
        placeholder = f"_quoted_{len(quoted_names)}"
        quoted_names[placeholder] = token[0].strip("`")
        return placeholder

    try:
        tree = ast.parse(_TOKEN.sub(translate_token, text).strip(), mode="eval").body
    except SyntaxError, ValueError, MemoryError:
        raise InputError(
            f'"{text}" is neither a column nor a well-formed formula, such as '
            "abs(eta) < 2.4 && n == 2"
        ) from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = quoted_names.get(node.id, node.id)
        elif isinstance(node, ast.Attribute):
            node.attr = quoted_names.get(node.attr, node.attr)
    return tree


class _Translator:
    def __init__(self, columns: Collection[str]) -> None:
        self._terms: list[tuple[type, Any]] = []
        self._columns = columns
        self._definitions: Mapping[str, str] = {}
        self._node_count = 0

    def build_expression(self, text: str, translate: Callable[[], str]) -> Expression:
        """Return the code from `translate` as an Expression with its own variable numbering."""
        outer, self._terms = self._terms, []
        expression = Expression(text, translate(), tuple(term for _, term in self._terms))
        self._terms = outer
        if not expression.operands:
            raise InputError(f'"{text}" uses no column')
        return expression

    def translate_formula(self, text: str, definitions: Mapping[str, str]) -> str:
        outer, self._definitions = self._definitions, definitions
        if text in definitions or self._find_column(text):
            code = self._translate_name(text)
        elif len(text) > MAX_FORMULA_LENGTH:
            raise InputError(
                f"a formula has {len(text)} characters; the limit is {MAX_FORMULA_LENGTH}"
            )
        else:
            code = self._translate_node(self._parse_text(text))
        self._definitions = outer
        return code

    def _parse_text(self, text: str) -> ast.expr:
        try:
            return parse_syntax_tree(text)
        except InputError:
            if re.fullmatch(r"[\w ]+", text):
                raise InputError(format_unknown_name("column", text, self._columns)) from None
            raise

    def _translate_node(self, node: ast.expr) -> str:
        self._node_count += 1
        if self._node_count > MAX_FORMULA_LENGTH:
            raise InputError(
                f"a formula with its definitions has over {MAX_FORMULA_LENGTH} syntax nodes"
            )
        match node:
            case ast.Constant(value=int() | float() | str() as value):
                return self._translate_constant(value)
            case ast.Name() | ast.Attribute():
                return self._translate_name(self._get_dotted_name(node))
            case ast.Subscript(value=column, slice=index):
                return self._translate_subscript(column, ast.unparse(index))
            case ast.UnaryOp(op=ast.Invert(), operand=ast.Constant(value=int() as bits)):
                return self._translate_constant(~bits)
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(op=ast.Not() | ast.Invert()):
                # Convert to integers, because in numexpr true + true is true.
                return f"where({self._translate_condition(node)}, 1, 0)"
            case ast.UnaryOp(op=op):
                return f"({_get_operator_symbol(op)}{self._translate_node(node.operand)})"
            case ast.BinOp(left=left, op=ast.BitAnd() | ast.BitOr() as op, right=right):
                left_code, right_code = map(self._translate_bits, (left, right))
                return f"({left_code} {_get_operator_symbol(op)} {right_code})"
            case ast.BinOp(
                left=ast.Constant(value=int() as base),
                op=ast.Pow(),
                right=ast.Constant(value=int() as exponent),
            ) if exponent < 64 and base**exponent < 2**64:
                return self._translate_constant(base**exponent)  # As a float, 2**60 + 1 is rounded.
            case ast.BinOp(left=left, op=op, right=right):
                float_cast = " * 1.0" if isinstance(op, ast.Pow) else ""
                symbol = _get_operator_symbol(op)
                left_code, right_code = map(self._translate_node, (left, right))
                return f"(({left_code}{float_cast}) {symbol} {right_code})"
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._translate_call(name.lower(), arguments)
        raise InputError(f'a formula cannot contain "{ast.unparse(node)}"')

    def _translate_condition(self, node: ast.expr) -> str:
        match node:
            case ast.Compare():
                return self._translate_comparison(node)
            case ast.BoolOp(op=op, values=values):
                return f"({_get_operator_symbol(op).join(map(self._translate_condition, values))})"
            case ast.UnaryOp(op=ast.Not() | ast.Invert()):
                return f"(~{self._translate_condition(node.operand)})"
        return f"(abs({self._translate_node(node)} * 1.0) > 0)"

    def _translate_bits(self, node: ast.expr) -> str:
        return re.sub("^v", "bits_v", self._translate_node(node))

    def _translate_comparison(self, node: ast.Compare) -> str:
        operands = [node.left, *node.comparators]
        for operand in operands:
            is_unparenthesized = (
                operand.col_offset == node.col_offset
                or operand.end_col_offset == node.end_col_offset
            )
            if isinstance(getattr(operand, "op", None), ast.BitAnd | ast.BitOr) and (
                is_unparenthesized or operands[2:]
            ):
                raise InputError(
                    '"&" and "|" take precedence over a comparison; write && or ||, or parentheses'
                )
        comparisons = [
            # Unlike !=, this is false for an absent element.
            f"(({left} < {right}) | ({left} > {right}))"
            if isinstance(op, ast.NotEq)
            else f"({left} {_get_operator_symbol(op)} {right})"
            for op, (left, right) in zip(
                node.ops, pairwise(map(self._translate_node, operands)), strict=True
            )
        ]
        return f"({'&'.join(comparisons)})"

    def _translate_call(self, name: str, arguments: Sequence[ast.expr]) -> str:
        if name in _REDUCTIONS and len(arguments) == 1:
            return self._translate_reduction(arguments[0], name)
        if name in ("pow", "power") and len(arguments) == 2:
            return self._translate_node(ast.BinOp(arguments[0], ast.Pow(), arguments[1]))
        if name == "deltaphi":
            if len(arguments) != 2:
                raise InputError(f"deltaphi takes 2 azimuths, not {len(arguments)}")
            difference = " - ".join(map(self._translate_node, arguments))
            return f"arctan2(sin(({difference}) * 1.0), cos(({difference}) * 1.0))"
        if name not in _FUNCTIONS:
            raise InputError(format_unknown_name("function", name, [*_FUNCTIONS, "deltaphi"]))
        if name == "where" and arguments:
            condition = self._translate_condition(arguments[0])
            return f"where({', '.join([condition, *map(self._translate_node, arguments[1:])])})"
        return f"{_FUNCTIONS[name]}({', '.join(map(self._translate_node, arguments))})"

    def _get_dotted_name(self, node: ast.expr) -> str:
        match node:
            case ast.Name(id=name):
                return name
            case ast.Attribute(value=base, attr=name):
                return f"{self._get_dotted_name(base)}.{name}"
        raise InputError(f'"{ast.unparse(node)}" must be the name of a column')

    def _find_column(self, name: str) -> str | None:
        return self._resolve_alias(name) or find_column(name, self._columns)

    def _resolve_alias(self, name: str) -> str | None:
        if isinstance(self._columns, ColumnCatalog):
            return self._columns.resolve_alias(name)
        return None

    def _translate_name(self, name: str) -> str:
        if name in self._columns and name not in self._definitions:
            return self._register_term(name)
        known_names = dict.fromkeys([*self._columns, *self._definitions])
        constants = {"pi": np.pi, "true": 1, "false": 0}
        if name in constants and not find_column(name, known_names):
            return self._translate_constant(constants[name])
        if name not in known_names:
            name = self._resolve_alias(name) or require_column(name, known_names)
        if name not in self._definitions:
            return self._register_term(name)
        earlier_definitions = list(self._definitions.items())[: list(self._definitions).index(name)]
        return self.translate_formula(self._definitions[name].strip(), dict(earlier_definitions))

    def _translate_subscript(self, base: ast.expr, index: str) -> str:
        array, indices = base, f"[{index}]"
        while isinstance(array, ast.Subscript):
            indices = f"[{ast.unparse(array.slice)}]{indices}"
            array = array.value
        is_name = isinstance(array, ast.Name | ast.Attribute)
        if is_name and (column := self._find_column(self._get_dotted_name(array) + indices)):
            is_element = (
                isinstance(self._columns, ColumnCatalog) and column in self._columns.element_names
            )
            if not is_element and find_column(self._get_dotted_name(array), self._definitions):
                raise InputError(f'"{column}" is a separate column, which `define` cannot change')
            return self._register_term(column)
        if not re.fullmatch(r"-?\d{1,9}", index):
            raise InputError(
                f'an index must be an integer, not "{index}"; to select objects, multiply by a '
                "condition, as in sum(pt * (pt > 30))"
            )
        return self._translate_reduction(base, int(index))

    def _translate_reduction(self, list_node: ast.expr, operation: int | str) -> str:
        inner = self.build_expression(
            ast.unparse(list_node), lambda: self._translate_node(list_node)
        )
        return self._register_term(ListReduction(inner, operation))

    def _translate_constant(self, value: float | str) -> str:
        if isinstance(value, int) and value >= 2**64:
            raise InputError(f"an integer in a formula must be below 2^64, not {value}")
        return self._register_term(value.encode() if isinstance(value, str) else value)

    def _register_term(self, term: Operand | float | bytes) -> str:
        if (typed_term := (type(term), term)) not in self._terms:
            self._terms.append(typed_term)
        if len(self._terms) > MAX_FORMULA_TERMS:
            raise InputError(
                f"a formula exceeds the limit of {MAX_FORMULA_TERMS} columns and constants"
            )
        return f"v{self._terms.index(typed_term)}"


def _get_operator_symbol(op: ast.AST) -> str:
    if type(op) not in _OPERATORS:
        supported = " ".join(dict.fromkeys(_OPERATORS.values()))
        raise InputError(f"a formula's operators are {supported} && || and !; a power is **, not ^")
    return _OPERATORS[type(op)]
