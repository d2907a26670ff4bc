"""The `photrig study` command."""

from dataclasses import replace

import click

from photrig.cli.data import add_data_options
from photrig.events.options import DataRequest


@click.command()
@click.argument("first_path", metavar="FILE.toml...")
@click.option(
    "--out",
    "output_directory",
    default="study",
    show_default=True,
    metavar="DIR",
    help="The output directory.",
)
@add_data_options
def command(first_path: str, output_directory: str, data: DataRequest) -> None:
    """Run a grid of models, sizes and seeds, and write its tables and plots.

    DATA and the data options override those in the study file. Runs that are already saved in DIR
    are reused. Several study files get a subdirectory each in DIR. Without --workers or
    --scheduler, up to 8 local cores are used.
    """
    from photrig.studies.study import run_studies

    paths = first_path, *data.paths
    study_paths = [path for path in paths if path.lower().endswith(".toml")] or [first_path]
    data = replace(data, paths=tuple(path for path in paths if path not in study_paths))
    parameters = click.get_current_context().params
    use_all_cores = parameters["scheduler"] is None and parameters["workers"] is None
    for summary in run_studies(study_paths, data, output_directory, use_all_cores=use_all_cores):
        click.echo(summary)
