"""The command-line options for the FPGA, its clock and the budget."""

import functools
from dataclasses import replace
from typing import Any

import click

from photrig.backends.target import Target
from photrig.budget.limits import MULTIPLICITY_FIELD_NAMES
from photrig.budget.loading import PRESETS, load_budget, parse_allowances
from photrig.cli.options import CommandCallback, add_list_option


def _parse_megahertz(value: str | float) -> float:
    try:
        return float(str(value).casefold().removesuffix("mhz"))
    except ValueError:
        raise ValueError(f'"{value}" is not a frequency such as 360 or 360MHz') from None


def add_target_options(command: CommandCallback) -> CommandCallback:
    """Add --part and --clock to `command`, which receives them as the argument `target`."""

    @click.option(
        "--part",
        default=Target.part,
        show_default=True,
        metavar="NAME|FILE",
        help="The FPGA, such as vu9p, or a TOML file that describes it.",
    )
    @click.option(
        "--clock",
        type=_parse_megahertz,
        default=Target.clock_mhz,
        metavar="MHZ",
        help="The clock frequency.  [default: 360]",
    )
    @functools.wraps(command)
    def call_with_target(part: str, clock: float, **arguments: Any) -> Any:
        return command(target=Target(part, clock), **arguments)

    return call_with_target


def add_budget_options(command: CommandCallback) -> CommandCallback:
    """Add --budget and its overrides to `command`, which receives them as the argument `budget`."""

    @click.option(
        "--budget",
        metavar="TIME|PRESET|FILE",
        help=f"Fail above this limit: a time (50ns, 2bx), {', '.join(PRESETS)} or a TOML file.",
    )
    @add_list_option("--allow", "LIMITS", "Resource limits, such as lut=5%,dsp=0.")
    @click.option("--objects", type=int, metavar="N", help="Objects to score in each event.")
    @click.option("--instances", type=int, metavar="N", help="Parallel copies of the firmware.")
    @click.option(
        "--time-multiplexing", type=int, metavar="N", help="Bunch crossings between events."
    )
    @functools.wraps(command)
    def call_with_budget(
        budget: str | None, allow: tuple[str, ...] | None, **arguments: Any
    ) -> Any:
        base_budget = load_budget(budget)
        counts = {name: arguments.pop(name) for name in MULTIPLICITY_FIELD_NAMES}
        overrides = {name: count for name, count in counts.items() if count is not None}
        amounts = dict(item.partition("=")[::2] for item in allow or ())
        allowances = base_budget.allowances | parse_allowances(amounts)
        return command(budget=replace(base_budget, allowances=allowances, **overrides), **arguments)

    return call_with_budget
