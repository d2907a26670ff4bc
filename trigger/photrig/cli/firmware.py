"""The command-line options that select the firmware to judge."""

from collections.abc import Callable

import click

from photrig.cli.options import CommandCallback, apply_decorators


def add_firmware_options(default_text: str) -> Callable[[CommandCallback], CommandCallback]:
    """Return a decorator that adds --firmware, whose help shows `default_text`, and --top."""
    firmware_option = click.option(
        "--firmware",
        type=click.Choice(["hls", "rtl"]),
        help=f"The firmware to judge.  [default: {default_text}]",
    )
    top_option = click.option(
        "--top",
        type=click.Choice(["array", "ports", "event"]),
        default="array",
        show_default=True,
        help="The top level's interface. event takes --objects objects in parallel.",
    )
    return lambda command: apply_decorators(command, firmware_option, top_option)


def add_elements_option(command: CommandCallback) -> CommandCallback:
    """Add --elements-per-cycle to `command`. It is None unless it is given."""
    option = click.option(
        "--elements-per-cycle",
        type=click.IntRange(1),
        metavar="N",
        help="A set's elements arrive N per cycle.  [default: all at once]",
    )
    return apply_decorators(command, option)
