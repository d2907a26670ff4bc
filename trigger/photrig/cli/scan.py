"""`photrig scan`."""

from functools import partial
from typing import Any

import click

from photrig.backends.target import Target
from photrig.cli.command_line import format_command_line
from photrig.cli.data import add_data_options
from photrig.cli.rate import WORKING_POINT_OPTIONS, add_rate_options
from photrig.cli.target import add_target_options
from photrig.events.options import DataRequest
from photrig.metrics.goals import RateOptions

add_working_point_options = partial(add_rate_options, option_decorators=WORKING_POINT_OPTIONS)


@click.command("scan")
@click.argument("model", metavar="MODEL")
@add_data_options
@click.option("--bits", default="3-12", show_default=True, help="Widths, as 4-12 or 4,6,8.")
@add_working_point_options
@add_target_options
@click.option(
    "--out", "output_directory", metavar="DIR", help="Write report.html, report.json and the plots."
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def command(
    model: str, data: DataRequest, rates: RateOptions, target: Target, as_json: bool, **options: Any
) -> None:
    """Compare fixed point with float at many widths.

    MODEL is a saved photrig model, or a Keras, QKeras, ONNX or XGBoost file. Efficiencies are at
    one working point, by default --mistag 1%.
    """
    from photrig.flow.scan import run_width_scan
    from photrig.report.rate import format_rate_section
    from photrig.report.scan import build_scan_section
    from photrig.report.section import format_sections_json

    result = run_width_scan(model, data, rates, target, command=format_command_line(), **options)
    section = build_scan_section(result)
    click.echo(format_sections_json([section]) if as_json else format_rate_section(section))
