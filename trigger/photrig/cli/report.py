"""`photrig report`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from photrig.backends.target import Target
from photrig.budget.limits import Budget
from photrig.cli.command_line import format_command_line
from photrig.cli.data import add_data_options
from photrig.cli.firmware import add_elements_option, add_firmware_options
from photrig.cli.rate import STUDY_OPTIONS, WORKING_POINT_OPTIONS, add_rate_options
from photrig.cli.target import add_budget_options, add_target_options
from photrig.events.options import DataRequest
from photrig.metrics.goals import RateOptions

add_study_options = partial(
    add_rate_options, option_decorators=(*WORKING_POINT_OPTIONS, *STUDY_OPTIONS)
)


@click.command("report")
@click.argument("design", metavar="DESIGN.json...")
@add_data_options
@click.option(
    "--out", "output_directory", required=True, metavar="DIR", help="The output directory."
)
@add_study_options
@add_target_options
@add_budget_options
@add_firmware_options("rtl")
@add_elements_option
@click.option("--verify", is_flag=True, help="Compare the first design's back ends too.")
def command(
    design: str,
    data: DataRequest,
    output_directory: str,
    rates: RateOptions,
    target: Target,
    budget: Budget,
    verify: bool,
    **firmware_options: Any,
) -> None:
    """Write the report on saved designs.

    The page describes the first design as it is saved. Several designs are also compared on the
    same test events, at equal --rate or --mistag (by default 1%).
    """
    from photrig.flow.report import ReportSettings, report_design_files
    from photrig.lowering.goal import AssessmentOptions
    from photrig.report.run_report import format_run_summary
    from photrig.verify.results import compute_exit_status

    # No format of events has this suffix.
    other_designs = [path for path in data.paths if path.lower().endswith(".json")]
    data = replace(data, paths=tuple(path for path in data.paths if path not in other_designs))
    firmware = AssessmentOptions.from_arguments(**firmware_options)
    settings = ReportSettings(target, budget, firmware, verify)
    result = report_design_files(
        [design, *other_designs], data, rates, settings, output_directory, format_command_line()
    )
    report_path = Path(output_directory, "report.html")
    click.echo(f"{format_run_summary(result)}\n\nThe report is {report_path}")
    verification_status = compute_exit_status(result.verification.values()) if verify else 0
    raise click.exceptions.Exit(verification_status or int(result.assessment.should_fail_run))
