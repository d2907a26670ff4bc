"""The `photrig` command. Each subcommand is the `command` of the module with the same name."""

import logging
import os
import signal
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Any, override

import click

from photrig import progress
from photrig.cli.option_names import translate_log_records, translate_parameter_names
from photrig.errors import InputError

# Listed here so that `photrig --help` imports no command.
COMMAND_SUMMARIES = {
    "run": "Train, quantize, export, verify every bit and report.",
    "fit": "Train a float model.",
    "quantize": "Turn a float model into an integer design.",
    "emulate": "Compute the firmware's outputs for every event.",
    "export": "Write a design as firmware, a model or patterns.",
    "verify": "Compare every output bit of the back ends with the emulator.",
    "budget": "Compare latency and resources with a budget.",
    "rate": "Set or measure working points: efficiency against rate.",
    "scan": "Compare fixed point with float at many widths.",
    "report": "Write the report on saved designs, and compare them.",
    "retrain": "Refit a reloadable design's readout, for the same bitstream.",
    "study": "Run a grid of models, sizes and seeds.",
    "generate": "Simulate a labelled sample with Pythia 8.",
}
_CURRENT_COMMAND_KEY = "photrig.current_command"


def _import_command(name: str) -> click.Command:
    command: click.Command = import_module(f"photrig.cli.{name}").command
    return command


def _iterate_commands(context: click.Context) -> Iterator[click.Command]:
    """Yield the running command, then import and yield each of the commands."""
    if _CURRENT_COMMAND_KEY in context.meta:
        yield context.meta[_CURRENT_COMMAND_KEY]
    yield from map(_import_command, COMMAND_SUMMARIES)


class _LazyGroup(click.Group):
    """Imports a subcommand on demand, and turns its exceptions into messages and exit statuses."""

    @override
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMAND_SUMMARIES)

    @override
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMAND_SUMMARIES.items()))

    @override
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _import_command(cmd_name) if cmd_name in COMMAND_SUMMARIES else None

    @override
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, arguments = super().resolve_command(ctx, args)
        ctx.meta[_CURRENT_COMMAND_KEY] = command
        if isinstance(command, click.Group) and arguments:
            ctx.meta[_CURRENT_COMMAND_KEY] = command.get_command(ctx, arguments[0]) or command
        return name, command, arguments

    @override
    def invoke(self, ctx: click.Context) -> Any:
        def translate_message(message: str) -> str:
            return translate_parameter_names(message, _iterate_commands(ctx))

        try:
            with progress.enable_progress(), translate_log_records(translate_message):
                return super().invoke(ctx)
        except (InputError, OSError) as error:
            click.echo(f"photrig: {translate_message(str(error))}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("photrig: interrupted", err=True)
            ctx.exit(130)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="photrig")
def photrig() -> None:
    """From labelled events to bit-exact Level-1 trigger firmware.

    Start with "photrig run --out results". The exit status is 0 on success, 1 when a check failed
    and 2 for bad input or a missing tool.
    """


def main() -> None:
    """Configure logging and signals for the process, then run the command line."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")  # Hides TensorFlow's messages about GPUs.
    logger = logging.getLogger("photrig")
    logger.addHandler(logging.StreamHandler(sys.stderr))
    logger.setLevel(logging.INFO)
    logger.propagate = False
    # Raising KeyboardInterrupt on SIGTERM lets the cleanup of temporary files run.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    photrig(prog_name="photrig")
