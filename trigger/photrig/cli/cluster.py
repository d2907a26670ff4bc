"""The options that send a job to Dask."""

import functools
from typing import Any

import click

from photrig.cli.options import CommandCallback
from photrig.events import cluster


def add_cluster_options(command: CommandCallback) -> CommandCallback:
    """Add --scheduler and --workers to `command`, and run it inside `cluster.using`."""

    @click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler.")
    @click.option("--workers", type=click.IntRange(1, 1024), help="Run on a local Dask cluster.")
    @functools.wraps(command)
    def invoke_on_cluster(scheduler: str | None, workers: int | None, **arguments: Any) -> Any:
        with cluster.using(scheduler, workers=workers):
            return command(**arguments)

    return invoke_on_cluster
