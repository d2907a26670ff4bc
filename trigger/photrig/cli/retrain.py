"""`photrig retrain`."""

from pathlib import Path

import click

from photrig.cli.data import add_data_options
from photrig.cli.rate import add_rate_options
from photrig.events.options import DataRequest
from photrig.metrics.goals import RateOptions


@click.command()
@click.argument("design", metavar="design.json")
@add_data_options
@add_rate_options
@click.option(
    "--out",
    "output_directory",
    default="retrained",
    show_default=True,
    metavar="DIR",
    help="The output directory.",
)
def command(design: str, data: DataRequest, rates: RateOptions, output_directory: str) -> None:
    """Refit a reloadable design's readout, for the same bitstream."""
    from photrig.flow.retrain import retrain_file

    click.echo(retrain_file(design, data, rates, output_directory))
    directory = Path(output_directory)
    click.echo(f"Wrote {directory / 'design.json'} and {directory / 'registers.hex'}")
