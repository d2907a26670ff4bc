"""Joining and separating cuts, as text."""

import ast
from copy import deepcopy
from keyword import iskeyword

from photrig.events.formulas import parse_syntax_tree


def format_syntax_tree(tree: ast.expr) -> str:
    """Return a formula that `parse_syntax_tree` turns into `tree`."""
    tree = deepcopy(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = quote_column_name(node.id)
        elif isinstance(node, ast.Attribute):
            node.attr = quote_column_name(node.attr)
    return ast.unparse(tree)


def quote_column_name(name: str) -> str:
    """Return `name` as a formula must spell it: in backticks, unless it is an identifier."""
    return name if name.isidentifier() and not iskeyword(name) else f"`{name}`"


def join_cuts(*texts: str | None) -> str | None:
    """Return the formula that requires all `texts` that are not empty, or None if all are."""
    cuts = list(dict.fromkeys(filter(None, texts)))
    return " and ".join(f"({cut})" for cut in cuts) if cuts[1:] else next(iter(cuts), None)


def subtract_cut(text: str | None, removed_text: str | None) -> str | None:
    """Return the cut `text` without those operands of its "and" that `removed_text` has too."""
    if not text or text == removed_text:
        return None
    if not removed_text:
        return text
    removed = set(map(ast.dump, _split_conjunction(parse_syntax_tree(removed_text))))
    conjuncts = _split_conjunction(parse_syntax_tree(text))
    kept = [node for node in conjuncts if ast.dump(node) not in removed]
    return text if len(kept) == len(conjuncts) else join_cuts(*map(format_syntax_tree, kept))


def _split_conjunction(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        return [conjunct for value in node.values for conjunct in _split_conjunction(value)]
    return [node]
