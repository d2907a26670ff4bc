"""Translation of the Python parameter names in messages into command-line option names.

Library code names a parameter in backticks. For command-line users, `max_luts` becomes --max-luts,
`bits`=6 becomes --bits 6 and `reloadable`=True becomes --reloadable. Text in double quotes is the
user's own and is never changed, and neither is a name that no command has an option for.
"""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click

# Parameters whose option has a different name.
_OPTION_NAME_BY_PARAMETER = {
    "random_state": "seed",
    "clock_mhz": "clock",
    "sample_weight": "weight",
    "output_directory": "out",
    "output_path": "out",
}
# Parameters that have no option of their own, with or without their value.
_REPLACEMENT_BY_TOKEN = {
    "`paths`": "DATA",
    "`nan_is_missing`": "--missing nan",
    "`nan_is_missing`=True": "--missing nan",
}

_QUOTED_TEXT = r'"[^"\n]*"'
_TOKEN_PATTERN = re.compile(
    rf"{_QUOTED_TEXT}|`(?P<name>\w+)`(?P<equals>=(?P<value>{_QUOTED_TEXT}|(?:True|False)\b)?)?"
)


def translate_parameter_names(message: str, commands: Iterable[click.Command]) -> str:
    """Return `message` with each backticked parameter name replaced by its option.

    Args:
        message: An error or log message.
        commands: The commands whose options are known, in order of precedence. They are consumed
            only until every name is resolved, so a generator can import them on demand.
    """
    unresolved = {
        match["name"]
        for match in _TOKEN_PATTERN.finditer(message)
        if match["name"] and match[0] not in _REPLACEMENT_BY_TOKEN
    }
    parameters: dict[str, click.Parameter] = {}
    remaining_commands = iter(commands)
    while unresolved and (command := next(remaining_commands, None)):
        parameters |= {name: p for name in unresolved if (p := _find_parameter(command, name))}
        unresolved -= parameters.keys()

    def replace_token(match: re.Match[str]) -> str:
        option = parameters.get(match["name"])
        if isinstance(option, click.Option):
            return _format_option(option, match["value"]) if match["equals"] else option.opts[0]
        return _REPLACEMENT_BY_TOKEN.get(match[0], match[0])

    return _TOKEN_PATTERN.sub(replace_token, message)


@contextmanager
def translate_log_records(translate_message: Callable[[str], str]) -> Iterator[None]:
    """Apply `translate_message` to the records of photrig's loggers, for all of their handlers."""
    create_original_record = logging.getLogRecordFactory()

    def create_record(*arguments: Any, **keywords: Any) -> logging.LogRecord:
        record = create_original_record(*arguments, **keywords)
        if str(record.name).partition(".")[0] == "photrig":
            record.msg, record.args = translate_message(record.getMessage()), ()
        return record

    logging.setLogRecordFactory(create_record)
    try:
        yield
    finally:
        logging.setLogRecordFactory(create_original_record)


def _find_parameter(command: click.Command, name: str) -> click.Parameter | None:
    flag = "--" + _OPTION_NAME_BY_PARAMETER.get(name, name).replace("_", "-")
    return next((p for p in command.params if p.name == name or flag in p.opts), None)


def _format_option(option: click.Option, value: str | None) -> str:
    """Format an assignment. `value` is None for unquoted text, which stays in the message."""
    flag = option.opts[0]
    if option.is_flag and value == "True":
        return flag
    if option.is_flag and value == "False":
        return next(iter(option.secondary_opts), f"no {flag}")
    if value and isinstance(option.type, click.Choice) and value[1:-1] in option.type.choices:
        value = value[1:-1]
    return f"{flag} {value or ''}"
