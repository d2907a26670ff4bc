"""The `photrig fit` command, and the model options that it shares with `photrig run`."""

import functools
from typing import Any

import click

from photrig.cli.data import add_data_options
from photrig.cli.options import CommandCallback, CommandDecorator, apply_decorators
from photrig.events.options import DataRequest
from photrig.learn.family import ModelOption
from photrig.learn.registry import DEFAULT_MODEL, list_model_options, list_models


def add_model_options(command: CommandCallback) -> CommandCallback:
    """Add the options of every model family to `command`.

    It receives those that the user gave as `model_options`, the keyword arguments of `fit_model`.
    """
    model_names = tuple(model.name for model in list_models())
    options = [
        ModelOption("model", model_names, f"[default: {DEFAULT_MODEL}]"),
        ModelOption("flatten", str, "Reweight every class to a flat spectrum in this column."),
        *list_model_options(),
    ]

    @functools.wraps(command)
    def invoke_command(**arguments: Any) -> Any:
        values = {option.name: arguments.pop(option.name) for option in options}
        model_options = {name: value for name, value in values.items() if value is not None}
        return command(model_options=model_options, **arguments)

    return apply_decorators(invoke_command, *map(_build_click_option, options))


def _build_click_option(option: ModelOption) -> CommandDecorator:
    value_type = option.value_type
    return click.option(
        "--" + option.name.replace("_", "-"),
        option.name,
        type=click.Choice(value_type) if isinstance(value_type, tuple) else value_type,
        help=option.help,
    )


@click.command()
@add_data_options
@add_model_options
@click.option(
    "--out",
    "output_path",
    required=True,
    type=click.Path(dir_okay=False),
    metavar="model.json",
    help="Where to save the model.",
)
def command(data: DataRequest, model_options: dict[str, Any], output_path: str) -> None:
    """Train a float model on the training and validation events."""
    from photrig.events.dataset import open_dataset
    from photrig.files import check_output_is_not_input
    from photrig.flow.fit import fit_model
    from photrig.serialization import check_document_replaceable

    flatten = model_options.get("flatten")
    dataset = open_dataset(data, extra_columns=[flatten] if flatten else [])
    check_output_is_not_input(output_path, dataset.paths)
    check_document_replaceable(output_path, "model")
    model = fit_model(dataset, **model_options)
    model.save(output_path)
    inputs = f"{len(dataset.features)} features"
    if layout := dataset.options.set_layout:
        inputs = f"{len(layout.set_features)} set features and {len(layout.plain_features)} others"
    click.echo(f"Saved {model} of {inputs} as {output_path}")
