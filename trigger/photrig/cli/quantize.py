"""`photrig quantize`, and the quantization options that `photrig run` shares."""

import functools
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from photrig.budget.limits import Budget
from photrig.cli.data import add_data_options
from photrig.cli.firmware import add_elements_option, add_firmware_options
from photrig.cli.options import CommandCallback, apply_decorators
from photrig.cli.rate import add_input_format_option, add_rate_options
from photrig.cli.target import add_budget_options, add_target_options
from photrig.events.options import DataRequest
from photrig.metrics.goals import RateOptions

if TYPE_CHECKING:
    from photrig.lowering.goal import Goal


_GOAL_FIELDS = (
    *("form", "bits", "max_auc_loss", "max_luts", "reloadable", "curve_point"),
    *("regression_loss", "input_formats", "score_format", "target"),
)
_OPTIONS = (
    click.option(
        "--form",
        type=click.Choice(["substrate", "compact"]),
        default="substrate",
        show_default=True,
        help="Keep the model's own layers, or search for a small network of tables.",
    ),
    click.option(
        "--bits",
        type=int,
        help="The width of every layer.  [default: the narrowest within --max-auc-loss]",
    ),
    click.option(
        "--max-auc-loss",
        type=float,
        help="The largest AUC decrease from the float model.  [default: 0.001]",
    ),
    click.option("--max-luts", type=int, help="The maximum number of LUTs in the firmware."),
    click.option(
        "--curve-point",
        type=int,
        metavar="N",
        help="The Nth design of the compact curve in the main job's report.",
    ),
    click.option(
        "--regression-loss",
        type=click.Choice(["auto", "relative", "absolute"]),
        default="auto",
        show_default=True,
        help="The error that a compact regression minimises. auto is relative for a calibration "
        "of a positive target.",
    ),
    click.option("--reloadable", is_flag=True, help="Keep the readout in registers, for retrain."),
    add_input_format_option,
    click.option("--score-format", metavar="FORMAT", help="The score's format, as s16:2^-8."),
)


def add_quantization_options(command: CommandCallback) -> CommandCallback:
    """Add the options of `quantize` to `command`, which receives them as `goal`, a Goal."""

    @functools.wraps(command)
    def invoke_with_goal(**arguments: Any) -> Any:
        from photrig.lowering.goal import Goal

        goal = Goal(**{name: arguments.pop(name) for name in _GOAL_FIELDS})
        return command(goal=goal, **arguments)

    return apply_decorators(invoke_with_goal, add_target_options, *_OPTIONS)


@click.command()
@click.argument("model", metavar="MODEL")
@add_data_options
@add_quantization_options
@add_rate_options
@add_budget_options
@add_firmware_options("rtl")
@add_elements_option
@click.option(
    "--out", "output_path", required=True, metavar="design.json", help="Where to save the design."
)
def command(
    model: str,
    data: DataRequest,
    goal: Goal,
    rates: RateOptions,
    budget: Budget,
    output_path: str,
    **firmware_options: Any,
) -> None:
    """Turn a float model into an integer design.

    MODEL is a saved photrig model, or a Keras, QKeras, ONNX or XGBoost file. With --form compact,
    the design is the best whose firmware meets --budget and --allow.
    """
    from photrig.flow.quantize import quantize_file
    from photrig.lowering.goal import AssessmentOptions

    options = AssessmentOptions.from_arguments(**firmware_options)
    goal = replace(goal, budget=budget, assessment_options=options)
    if not goal.has_budget_limits and (budget.is_specified or options != AssessmentOptions()):
        raise click.UsageError("the options for the workload and firmware need --budget or --allow")
    if summary := quantize_file(model, data, goal, rates, output_path):
        click.echo(summary)
    click.echo(f"Saved the design as {output_path}")
