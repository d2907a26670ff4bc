"""photrig export"""

from collections.abc import Iterator
from dataclasses import fields
from functools import cached_property
from typing import Any, override

import click

from photrig.backends.hls.options import HlsOptions
from photrig.backends.identifiers import DEFAULT_NAME
from photrig.backends.options import ExportOptions, FirmwareOptions
from photrig.backends.registry import BACKENDS, load_options_class
from photrig.cli.data import add_data_options
from photrig.cli.options import CommandCallback, apply_decorators
from photrig.cli.target import add_target_options
from photrig.events.options import DataRequest


def _iterate_option_settings(
    options_class: type[ExportOptions], base: type[ExportOptions] = ExportOptions
) -> Iterator[tuple[str, Any]]:
    """Yield the flag and click's settings for each field that `options_class` adds to `base`."""
    for option in fields(options_class)[len(fields(base)) :]:
        if option.metadata.get("from_data"):
            continue
        choices = option.metadata.get("choices")
        settings = {
            "default": option.default,
            "help": option.metadata.get("help"),
            "metavar": option.metadata.get("metavar"),
            "type": option.metadata.get("type"),
        }
        if choices:
            settings |= {"type": click.Choice(choices), "show_default": True}
        elif isinstance(option.default, bool):
            settings |= {"is_flag": True}
        yield "--" + option.name.replace("_", "-"), settings


class _ExportCommand(click.Command):
    """Adds --to and the back ends' options on demand, so `photrig --help` imports no back end."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._common_parameters = self.params
        del self.params  # Exposes the cached property.

    @cached_property
    @override
    def params(self) -> list[click.Parameter]:  # type: ignore[override]
        choices = click.Choice(list(BACKENDS))
        selector = click.Option(["--to"], required=True, type=choices, help="The back end.")
        backend_options = {
            flag: click.Option([flag], **settings)
            for backend_name in BACKENDS
            for flag, settings in _iterate_option_settings(load_options_class(backend_name))
        }
        return [selector, *self._common_parameters, *backend_options.values()]


def add_hls_options(command: CommandCallback) -> CommandCallback:
    """Add the options of the HLS back end to `command`, named as the fields of `HlsOptions`."""
    options = (
        click.option(flag, **settings)
        for flag, settings in _iterate_option_settings(HlsOptions, FirmwareOptions)
    )
    return apply_decorators(command, *options)


def add_interface_options(command: CommandCallback) -> CommandCallback:
    """Add the fields of `FirmwareOptions` to `command`. Each is None unless it is given."""
    options = (
        click.option(flag, **settings | {"default": None})
        for flag, settings in _iterate_option_settings(FirmwareOptions)
    )
    return apply_decorators(command, *options)


def add_vector_options(command: CommandCallback) -> CommandCallback:
    """Add DATA... with its options (passed as `data`), --events and --codes to `command`."""
    events_option = click.option(
        "--events",
        type=click.IntRange(1),
        default=20_000,
        show_default=True,
        help="Use a random sample of this many events if DATA has more.",
    )
    codes_option = click.option("--codes", is_flag=True, help="DATA holds input codes.")
    return apply_decorators(command, add_data_options, events_option, codes_option)


@click.command(cls=_ExportCommand)
@click.argument("path", metavar="design.json")
@click.option("--name", default=DEFAULT_NAME, show_default=True, help="The top level's name.")
@click.option("--out", required=True, metavar="DIR", help="The output directory.")
@add_vector_options
@add_target_options
def command(
    path: str, to: str, out: str, data: DataRequest, events: int, codes: bool, **options: Any
) -> None:
    """Write a design as firmware, a model or patterns. DATA's events join its test vectors."""
    from photrig.design.design import Design
    from photrig.flow.export import export
    from photrig.flow.vector_inputs import read_vector_inputs

    design = Design.load(path)
    by_event = "object_counts" in load_options_class(to).get_defaults()
    inputs = read_vector_inputs(design, data, events, codes=codes, by_event=by_event)
    export(design, to, out, **inputs, **options)
    click.echo(f"Wrote {out}")
