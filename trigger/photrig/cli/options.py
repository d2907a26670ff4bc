"""Building blocks for the groups of options that several commands share."""

import re
from collections.abc import Callable
from typing import Any

import click

CommandCallback = Callable[..., Any]
CommandDecorator = Callable[[CommandCallback], CommandCallback]


def apply_decorators(command: CommandCallback, *decorators: CommandDecorator) -> CommandCallback:
    """Return `command` as if `decorators` were written above it, in this order."""
    for decorator in reversed(decorators):
        command = decorator(command)
    return command


def add_list_option(flag: str, metavar: str, help_text: str) -> CommandDecorator:
    """Return a decorator that adds a comma-separated list option. Repeating it extends the list.

    Args:
        flag: The option, such as "--features".
        metavar: The placeholder for its value in the help.
        help_text: Its description in the help.
    """
    return click.option(flag, metavar=metavar, multiple=True, callback=_split_list, help=help_text)


def _split_list(
    _context: object, _parameter: object, texts: tuple[str, ...]
) -> tuple[str, ...] | None:
    """Split an option's values at the commas outside parentheses and backticks."""
    if not texts:
        return None
    items, depth = [""], 0
    for token in re.split(r"(`[^`]*`|[,()])", ",".join(texts)):
        depth += (token == "(") - (token == ")")
        if token == "," and not depth:
            items.append("")
        else:
            items[-1] += token
    return tuple(re.sub(r"^`([^`]*)`$", r"\1", item.strip()) for item in items if item.strip())
