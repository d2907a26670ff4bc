"""The data options, which are the same for every command."""

import functools
import math
from typing import Any

import click

from photrig.cli.cluster import add_cluster_options
from photrig.cli.options import CommandCallback, add_list_option, apply_decorators
from photrig.events.options import DataOptions, DataRequest


def _combine_cuts(_context: object, _parameter: object, cuts: tuple[str, ...]) -> str | None:
    """Join the values of a repeated --cut with "and"."""
    if len(cuts) < 2:
        return next(iter(cuts), None)
    return " and ".join(f"({cut})" for cut in cuts if cut)


_PARAMETERS = (
    click.argument("paths", metavar="[DATA]...", nargs=-1),
    click.option("--label", metavar="COL", help="The column of labels."),
    add_list_option("--signal", "A,B", "The labels of the signal."),
    add_list_option("--background", "A,B", "The labels of the background.  [default: all others]"),
    add_list_option("--classes", "A,B,C", "The labels of the classes to distinguish."),
    click.option(
        "--target",
        metavar="COL",
        help="The column to predict: alone, or after the class scores of a compact design.",
    ),
    click.option(
        "--signal-file",
        "signal_files",
        metavar="FILE",
        multiple=True,
        help="A file or quoted glob of signal. Repeatable.",
    ),
    click.option(
        "--background-file",
        "background_files",
        metavar="FILE",
        multiple=True,
        help="A file or quoted glob of background. Repeatable.",
    ),
    add_list_option("--features", "A,B", "The inputs.  [default: all other numeric columns]"),
    add_list_option(
        "--set-features",
        "A,B",
        "List columns or a three-axis array: the features of each element of a set, such as a "
        "jet's particles. --features then defaults to none.",
    ),
    click.option(
        "--set-size",
        type=int,
        metavar="N",
        help="Keep the N leading elements.  [default: the longest set in the first rows]",
    ),
    click.option(
        "--set-sort", metavar="FORMULA", help="Order the elements by this, highest first."
    ),
    click.option(
        "--set-index", metavar="COL", help="The index of each element's jet. Each jet is a row."
    ),
    click.option(
        "--set-link",
        metavar="COL",
        help="If --set-index is in a link table, that table's index of the element.",
    ),
    click.option(
        "--set-parent", metavar="COL", help="A list with one value per jet.  [default: inferred]"
    ),
    add_list_option("--drop", "A,B", "Columns that are not inputs."),
    click.option("--weight", metavar="COL", help="The column of event weights, or '' for none."),
    add_list_option("--event-id", "COL,...", "The columns that identify an event, or '' for none."),
    click.option("--define", metavar="NAME=FORMULA", multiple=True, help="Add a column."),
    click.option(
        "--cut",
        metavar="FORMULA",
        multiple=True,
        callback=_combine_cuts,
        help="Keep only the rows where this is true.",
    ),
    click.option("--missing", type=float, help="This value, or nan, is missing.  [default: -999]"),
    click.option(
        "--absent", type=float, help="The value of an absent list element.  [default: missing]"
    ),
    add_list_option("--skip-range-check", "A,B", "Features whose units are not checked."),
    click.option("--seed", type=int, help="The seed of the splits and the model.  [default: 0]"),
    click.option("--chunk-size", type=click.IntRange(1), help="Entries to process at once."),
)


def add_data_options(command: CommandCallback) -> CommandCallback:
    """Add DATA... and the data options to `command`, which gets them as the DataRequest `data`."""

    @functools.wraps(command)
    def invoke_with_request(**arguments: Any) -> Any:
        ignores_event_id = arguments["event_id"] == ()
        options = _pop_given_arguments(arguments, DataOptions.__struct_fields__)
        if ignores_event_id:
            options["event_id"] = ()
        if math.isnan(options.get("missing", 0)):
            del options["missing"]
            options["nan_is_missing"] = True
        request_fields = _pop_given_arguments(
            arguments,
            ("paths", "signal_files", "background_files", "chunk_size", "skip_range_check"),
        )
        request = DataRequest(
            options=DataOptions(**options), explicit_options=tuple(options), **request_fields
        )
        return command(data=request, **arguments)

    return apply_decorators(invoke_with_request, *_PARAMETERS, add_cluster_options)


def _pop_given_arguments(arguments: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    """Remove `keys` from `arguments`, and return those that the user gave."""
    return {key: value for key in keys if (value := arguments.pop(key, None)) not in (None, ())}
