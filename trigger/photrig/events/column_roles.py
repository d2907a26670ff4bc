"""Recognition of event identifiers and event weights by their conventional column names."""

import re
from collections.abc import Mapping

from photrig.events.formats.table import ColumnKind

_PREFIX = r"(.*[./]|event_?info_?)?"  # As in EventInfo.eventNumber.
_NUMBER = r"[ _]?(id|number|num|no|nr)?"
# In order of preference: an index may count rows where a number identifies the collision.
_EVENT_PATTERNS = (
    re.compile(rf"{_PREFIX}(i|mc_?)?(event|evt){_NUMBER}", re.I),
    re.compile(rf"{_PREFIX}((i?event|i?evt)[ _]?(idx|index)|entry)", re.I),
)
# Event numbers are unique only within these.
_RUN_PATTERN = re.compile(
    rf"{_PREFIX}(run|lumi|lumi(nosity)?[ _]?(block|section)|mc_?channel|dsid){_NUMBER}", re.I
)
_WEIGHT_QUALIFIER = (
    r"(gen|generator|mc|evt|event|pu|pileup|total|final|nominal|sample|xsec|lumi|norm|rate|lhe|eb"
    r"|kaggle)"
)
_WEIGHT_PATTERN = re.compile(
    rf"(.*[ _./])?{_WEIGHT_QUALIFIER}*(weights?|wgt|wght){_WEIGHT_QUALIFIER}*([ _.\[].*)?", re.I
)
# Other lists of weights belong to objects or to systematic variations.
_WEIGHT_LIST_PATTERN = re.compile(r"(\w+\.)?((gen|mc|evt|event)[_.]?)+weights?", re.I)


def has_bookkeeping_name(name: str) -> bool:
    """Return whether the column `name` is an event's identifier or weight by convention."""
    patterns = (*_EVENT_PATTERNS, _RUN_PATTERN, _WEIGHT_PATTERN)
    return any(pattern.fullmatch(name.strip()) for pattern in patterns)


def find_event_id_columns(kinds: Mapping[str, ColumnKind]) -> tuple[str, ...]:
    """Return the run and event columns among `kinds`, or none if there is no event column."""
    scalars = [name for name, kind in kinds.items() if kind in (ColumnKind.NUMBER, ColumnKind.TEXT)]
    for pattern in _EVENT_PATTERNS:
        if event_columns := [name for name in scalars if pattern.fullmatch(name.strip())]:
            run_columns = (name for name in scalars if _RUN_PATTERN.fullmatch(name.strip()))
            return (*run_columns, event_columns[0])
    return ()


def find_weight_columns(kinds: Mapping[str, ColumnKind]) -> dict[str, str]:
    """Return the formula that reads each event weight among `kinds`, by its column."""
    return {
        name: name if kind is ColumnKind.NUMBER else f"{name}[0]"
        for name, kind in kinds.items()
        if (kind is ColumnKind.NUMBER and _WEIGHT_PATTERN.fullmatch(name.strip()))
        or (kind is ColumnKind.LIST and _WEIGHT_LIST_PATTERN.fullmatch(name))
    }
