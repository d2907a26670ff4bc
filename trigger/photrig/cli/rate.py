"""`photrig rate`, and the options for working points that other commands share."""

import functools
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import click

from photrig.cli.command_line import format_command_line
from photrig.cli.data import add_data_options
from photrig.cli.options import CommandCallback, CommandDecorator, add_list_option, apply_decorators
from photrig.events.options import DataRequest
from photrig.metrics.goals import RateOptions


def _add_repeatable_option(flag: str, metavar: str, help_text: str) -> CommandDecorator:
    return click.option(flag, metavar=metavar, multiple=True, help=f"{help_text} Repeatable.")


WORKING_POINT_OPTIONS = (
    _add_repeatable_option(
        "--rate", "[NAME=]RATE", "A working point with at most this rate, as 10kHz."
    ),
    _add_repeatable_option(
        "--mistag", "[NAME=]FRACTION", "A working point that passes this fraction of background."
    ),
    click.option(
        "--accept-output", metavar="NAME", help="With several classes, the one to accept."
    ),
    _add_repeatable_option(
        "--rate-sample", "FILE", "Minimum-bias events, or events with weights in Hz."
    ),
    click.option(
        "--rate-weight",
        metavar="COL",
        help="The rate sample's weight column.  [default: --weight, if present]",
    ),
    click.option("--weights-in-hz", is_flag=True, help="Each weight is that event's rate."),
    click.option(
        "--rate-events",
        type=float,
        metavar="N",
        help="The rate sample's original event count (or total weight), if it omits empty events.",
    ),
    click.option(
        "--upstream-cut",
        metavar="FORMULA",
        help="A cut that other firmware applies. With --rate-sample, --cut is compiled instead.",
    ),
    click.option("--bunches", type=int, metavar="N", help="Colliding bunches.  [default: 2760]"),
    click.option("--min-objects", type=int, metavar="N", help="An event passes if N objects do."),
    click.option(
        "--rate-precision",
        type=float,
        metavar="FRACTION",
        help="Refuse a sample with a larger relative error.  [default: 0.1; 0.3 for --mistag]",
    ),
)
STUDY_OPTIONS = (
    _add_repeatable_option("--turn-on", "COL[:EDGES]", "Plot the efficiency against this column."),
    _add_repeatable_option("--compare", "COL", "Another tagger or cut, to compare at equal rate."),
)
_DESIGN_OPTIONS = (
    _add_repeatable_option("--threshold", "[NAME=]CODE", "A working point at this score code."),
    add_list_option("--accept-saturated", "A,B", "Also accept when one of these inputs saturates."),
    *STUDY_OPTIONS,
)


def _parse_input_formats(
    _context: object, _parameter: object, texts: tuple[str, ...]
) -> dict[str, str]:
    pairs = [text.rpartition("=") for text in texts]
    if not all(name for name, _, _ in pairs):
        raise click.BadParameter("expected FEATURE=FORMAT, such as pt=u12:0.25")
    return {name: format_text for name, _, format_text in pairs}


add_input_format_option = click.option(
    "--input-format",
    "input_formats",
    metavar="FEATURE=FORMAT",
    multiple=True,
    callback=_parse_input_formats,
    help="An input's sign, bits and step, as pt=u12:0.25 or phi=s11:pi/720. Repeatable.",
)


def add_rate_options(
    command: CommandCallback,
    option_decorators: Sequence[CommandDecorator] = (*WORKING_POINT_OPTIONS, *_DESIGN_OPTIONS),
) -> CommandCallback:
    """Add the options for working points to a command.

    Args:
        command: Receives them as `rates`, a RateOptions.
        option_decorators: The options to add. By default, all of them.
    """

    @functools.wraps(command)
    def invoke_with_rates(**arguments: Any) -> Any:
        values = {field.name: arguments.pop(field.name, None) for field in fields(RateOptions)}
        rates = RateOptions(**{name: value for name, value in values.items() if value is not None})
        return command(rates=rates, **arguments)

    return apply_decorators(invoke_with_rates, *option_decorators)


@click.command("rate")
@click.argument("design", metavar="DESIGN.json")
@add_data_options
@add_rate_options
@add_input_format_option
@click.option(
    "--keep", "keep_existing", is_flag=True, help="Keep the design's other working points."
)
@click.option(
    "--out", "output_path", metavar="FILE", help="Save the design with the new working points."
)
@click.option(
    "--report",
    "report_directory",
    metavar="DIR",
    help="Write report.html, report.json and the plots.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def command(
    design: str, data: DataRequest, rates: RateOptions, as_json: bool, **options: Any
) -> None:
    """Set or measure working points: efficiency against rate.

    DATA are labelled events, which give the efficiency. Rates are in kHz only with --rate-sample;
    otherwise they are the fraction of DATA's background that passes.
    """
    from photrig.flow.rate import run_rate_study
    from photrig.report.rate import format_rate_section, iterate_turn_on_tables, rate_section
    from photrig.report.section import format_sections_json

    performance = run_rate_study(design, data, rates, command=format_command_line(), **options)
    if performance:
        section = rate_section(performance)
        tables = iterate_turn_on_tables(performance)
        click.echo(
            format_sections_json([section]) if as_json else format_rate_section(section, *tables)
        )
