"""`photrig emulate`."""

import click

from photrig.cli.data import add_data_options
from photrig.cli.options import add_list_option
from photrig.events.options import DataRequest


@click.command()
@click.argument("design_path", metavar="design.json")
@add_data_options
@click.option(
    "--out",
    "output_path",
    required=True,
    metavar="scores.csv",
    help="The output file. Its suffix selects the format.",
)
@add_list_option("--keep", "A,B", "Columns to copy into the output.")
@click.option("--codes", is_flag=True, help="The features are already integer input codes.")
def command(
    design_path: str, data: DataRequest, output_path: str, keep: tuple[str, ...] | None, codes: bool
) -> None:
    """Compute the firmware's outputs for every event, bit for bit."""
    from photrig.design.design import Design
    from photrig.files import check_output_is_not_input
    from photrig.flow.emulate import emulate_dataset

    check_output_is_not_input(output_path, [design_path])
    design = Design.load(design_path)
    counts = emulate_dataset(design, data, output_path, copied_columns=keep or (), codes=codes)
    click.echo(f"Wrote {output_path}: {counts}")
