"""Loading a budget from a duration, the name of a preset or a TOML file."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from photrig.budget.clock import Duration
from photrig.budget.limits import REFERENCE_LATENCY, Allowance, Budget, Overhead
from photrig.budget.quantities import RESOURCE_KINDS
from photrig.errors import InputError, format_unknown_name
from photrig.files import PathLike
from photrig.toml_files import read_toml

MAX_OVERHEAD_STAGES = 40

_WHOLE_TRIGGER = "the whole trigger; detectors, links and other algorithms use most of it"
PRESETS = {
    "cms-phase2": Budget(Duration(12_500), f"CMS Phase-2 Level-1 ({_WHOLE_TRIGGER})"),
    "atlas-l0": Budget(Duration(10_000), f"ATLAS Level-0 ({_WHOLE_TRIGGER})"),
    "cms-gt": Budget(REFERENCE_LATENCY, "one algorithm in the CMS global trigger, such as AXOL1TL"),
}


class _StageSchema(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    latency: str | float


class _BudgetSchema(msgspec.Struct, forbid_unknown_fields=True):
    latency: str | float
    name: str = ""
    objects: int = 1
    instances: int = 1
    time_multiplexing: int = 1
    before: tuple[_StageSchema, ...] = ()
    after: tuple[_StageSchema, ...] = ()
    allow: dict[str, str | int] = {}


def load_budget(name: Budget | PathLike | None) -> Budget:
    """Return the budget that `name` specifies.

    Args:
        name: A duration such as "50ns", a preset such as "cms-phase2", or the path of a TOML file.
            A `Budget` is returned unchanged. None gives the reference values, which cannot fail
            a run.
    """
    if name is None or isinstance(name, Budget):
        return name or Budget()
    text = str(name)
    if text.lower().endswith(".toml"):
        return read_toml(text, "budget", partial(_parse_document, default_name=Path(text).name))
    if text in PRESETS:
        return PRESETS[text]
    if text[:1].isalpha():
        raise InputError(
            f"{format_unknown_name('preset', text, PRESETS)}; "
            "a budget can also be a time or a .toml file"
        )
    return Budget(Duration.parse(text))


def parse_allowances(amounts: Mapping[str, str | int]) -> dict[str, Allowance]:
    """Parse `amounts` such as {"lut": "5%", "dsp": 0}. The keys are case-insensitive."""
    for kind in amounts:
        if kind.lower() not in RESOURCE_KINDS:
            raise InputError(format_unknown_name("resource", kind, RESOURCE_KINDS))
    return {kind.lower(): Allowance.parse(str(amount)) for kind, amount in amounts.items()}


def _parse_document(document: dict[str, Any], default_name: str) -> Budget:
    try:
        return _build_budget(msgspec.convert(document, _BudgetSchema), default_name)
    except ValueError as error:
        # The names in the message are TOML keys. In backticks, the CLI would show them as options.
        raise InputError(str(error).replace("`", '"')) from None


def _build_budget(settings: _BudgetSchema, default_name: str) -> Budget:
    overheads = tuple(
        Overhead(" ".join(stage.name.split()), Duration.parse(str(stage.latency)), after)
        for after, stages in ((False, settings.before), (True, settings.after))
        for stage in stages
    )
    if len(overheads) > MAX_OVERHEAD_STAGES:
        raise InputError(f"it has {len(overheads)} stages; the limit is {MAX_OVERHEAD_STAGES}")
    return Budget(
        latency=Duration.parse(str(settings.latency)),
        name=settings.name or default_name,
        overheads=overheads,
        allowances=parse_allowances(settings.allow),
        objects=settings.objects,
        instances=settings.instances,
        time_multiplexing=settings.time_multiplexing,
    )
