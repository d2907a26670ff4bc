"""The `photrig budget` command."""

from pathlib import Path

import click
from click.core import ParameterSource

from photrig.backends.target import Target
from photrig.budget.limits import Budget
from photrig.cli.command_line import format_command_line
from photrig.cli.firmware import add_elements_option, add_firmware_options
from photrig.cli.target import add_budget_options, add_target_options


@click.command("budget")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@add_target_options
@add_budget_options
@add_firmware_options("rtl")
@add_elements_option
@click.option("--yosys", is_flag=True, help="Synthesise the design's Verilog with Yosys.")
@click.option("--vendor", is_flag=True, help="Build, place and route with AMD's tools.")
@click.option("--out", type=Path, metavar="DIR", help="Write an HTML report, with plots as PDF.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@click.pass_context
def command(
    context: click.Context,
    path: Path,
    target: Target,
    budget: Budget,
    firmware: str | None,
    top: str,
    elements_per_cycle: int | None,
    yosys: bool,
    vendor: bool,
    out: Path | None,
    as_json: bool,
) -> None:
    """Compare latency and resources with a budget.

    PATH is a design.json, or a built project or its reports, which define the part and clock. The
    exit status is 1 if the budget may be exceeded, timing is not met, or a value is unknown.
    """
    from photrig.flow.budget import assess_path
    from photrig.report.budget import budget_section, budget_text
    from photrig.report.section import format_sections_json

    def is_specified(option_name: str) -> bool:
        return context.get_parameter_source(option_name) is not ParameterSource.DEFAULT

    assessment = assess_path(
        path,
        budget,
        target,
        has_part=is_specified("part"),
        has_clock=is_specified("clock"),
        firmware=firmware,
        top=top,
        elements_per_cycle=elements_per_cycle,
        yosys=yosys,
        vendor=vendor,
        output_directory=out,
        command=format_command_line(),
    )
    click.echo(
        format_sections_json([budget_section(assessment)]) if as_json else budget_text(assessment)
    )
    context.exit(int(assessment.failed))
