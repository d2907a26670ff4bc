"""Completion of the data options from a model's saved options and the first file's columns."""

import logging
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import takewhile
from typing import Any

from msgspec.structs import asdict

from photrig.errors import InputError, format_unknown_name
from photrig.events.column_roles import has_bookkeeping_name
from photrig.events.formats.table import ColumnKind
from photrig.events.options import DataOptions, DataRequest, SplitRule

log = logging.getLogger(__name__)

ColumnDependencyResolver = Callable[[str], set[str]]
"""Returns the columns that a name or a formula reads."""

_CONVENTIONAL_LABEL_NAMES = (
    "label",
    "labels",
    "class",
    "target",
    "signal",
    "is_signal",
    "issignal",
    "y",
)
_ID_COLUMN_PATTERN = re.compile(
    r"#|unnamed: [\d.]+|level_\d+|__index_level_\d+__|lumi(nosity)?[ _]?(block|section)|"
    r"(index|idx|id|row|(sub)?entry|i?event|i?evt|run|lumi)[ _]?(id|idx|index|number|num|no|nr)?",
    re.IGNORECASE,
)


def replace_options(options: DataOptions, **changes: Any) -> DataOptions:
    """Return a validated copy of `options` with the fields in `changes` replaced."""
    return DataOptions(**asdict(options) | changes)


def generate_feature_names(feature_count: int) -> tuple[str, ...]:
    """Return x0, x1, ... for `feature_count` unnamed features."""
    return tuple(f"x{i}" for i in range(feature_count))


def find_column(name: str, column_names: Collection[str]) -> str | None:
    """Return `name` if it is in `column_names`, else the only match apart from case and padding."""
    if name in column_names:
        return name
    matches = [column for column in column_names if column.strip().casefold() == name.casefold()]
    return matches[0] if len(matches) == 1 else None


def require_column(name: str, column_names: Collection[str]) -> str:
    """Return the match for `name` in `column_names`, as `find_column` does, or raise InputError."""
    if (column := find_column(name, column_names)) is None:
        raise InputError(format_unknown_name("column", name, column_names))
    return column


def parse_definitions(definitions: Sequence[str]) -> dict[str, str]:
    """Return the formulas by name, from `definitions` such as "ht = sum(pt)"."""
    formulas: dict[str, str] = {}
    for text in definitions:
        if not (match := re.fullmatch(r"\s*([A-Za-z_]\w*)\s*=(?!=)(.+)", text)):
            raise InputError(f'`define` must have the form NAME=FORMULA, not "{text}"')
        if match[1] in formulas:
            raise InputError(f'"{match[1]}" is defined twice; write one formula for it')
        formulas[match[1]] = match[2]
    return formulas


def merge_saved_options(request: DataRequest, saved_options: DataOptions) -> DataOptions:
    """Return `saved_options` overridden by the explicit options of `request`."""
    overrides = {
        name: value
        for name, value in asdict(request.options).items()
        if request.has_explicit_option(name)
    }
    for name in request.options.drop:
        if name in request.options.features:
            raise InputError(f'"{name}" is in both `features` and `drop`')
    if saved_options.features:
        _adapt_set_overrides(overrides, saved_options)
    for option in ("features", "classes"):
        if overrides.get(option) and (saved_names := getattr(saved_options, option)):
            overrides[option] = match_saved_names(option, overrides[option], saved_names)
    if "event_id" in overrides:
        overrides["event_id"] = overrides["event_id"] or ()
    overrides["define"] = _merge_definitions(saved_options.define, request.options.define)
    return replace_options(saved_options, **overrides)


def drop_unavailable_options(
    options: DataOptions,
    requested_options: DataOptions,
    find_dependencies: ColumnDependencyResolver,
) -> DataOptions:
    """Remove the saved weight and event identifiers if the file lacks their columns.

    Args:
        options: The merged options.
        requested_options: The user's own options, which are never removed.
        find_dependencies: Returns the columns that a formula reads, or none if it is invalid.
    """
    if options.weight and not requested_options.weight and not find_dependencies(options.weight):
        log.warning('These files lack the weight "%s"; every event has weight 1.', options.weight)
        options = replace_options(options, weight=None)
    if not requested_options.event_id and not all(map(find_dependencies, options.event_id)):
        log.info("These files lack %s; each row is an event.", ", ".join(options.event_id))
        options = replace_options(options, event_id=())
    if not all(map(find_dependencies, options.split.id_columns)):
        log.info(
            "These files lack %s; each row is split separately.",
            ", ".join(options.split.id_columns),
        )
        options = replace_options(options, split=SplitRule())
    return options


def infer_label_column(column_names: Collection[str], *, has_class_files: bool) -> str:
    """Return the only column with a conventional name for a label, or raise InputError.

    Args:
        column_names: The file's columns.
        has_class_files: Whether signal or background files are given too. A file with no label is
            then probably part of a glob that the shell expanded.
    """
    candidates = [
        column for name in _CONVENTIONAL_LABEL_NAMES if (column := find_column(name, column_names))
    ]
    if len(candidates) > 1 and candidates[-1].lower() == "y":
        candidates.pop()  # Next to a label column, y is a coordinate or a rapidity.
    if has_class_files and not candidates:
        raise InputError(
            "this file is in `paths`, so it needs `label`; if it belongs to `signal_files` or "
            "`background_files`, give that once for each file, or quote the glob"
        )
    if len(candidates) != 1:
        raise InputError(
            "name the column of labels in `label`, or pass `signal_files` and `background_files`; "
            f"the columns are {', '.join(candidates or list(column_names)[:40])}"
        )
    return candidates[0]


def select_default_features(
    options: DataOptions,
    kinds: Mapping[str, ColumnKind],
    default_features: tuple[str, ...],
    find_dependencies: ColumnDependencyResolver,
) -> tuple[str, ...]:
    """Return every numeric scalar column that has no other role and is no identifier or weight.

    Args:
        options: Names the label, target, weight, event identifiers and dropped columns.
        kinds: The kind of each column, by name.
        default_features: The candidates of a known file layout. If empty, all columns are.
        find_dependencies: Returns the columns that a formula reads.
    """
    role_formulas = (
        options.label,
        options.target,
        options.extra_target,
        options.weight,
        *options.event_id,
    )
    reserved = {
        column for name in role_formulas if name for column in (name, *find_dependencies(name))
    }
    reserved |= {require_column(name, kinds) for name in options.drop}
    candidates = [name for name in default_features or kinds if name not in reserved]
    unsuitable = [
        name
        for name in candidates
        if kinds[name] is not ColumnKind.NUMBER
        or _ID_COLUMN_PATTERN.fullmatch(name)
        or has_bookkeeping_name(name)
    ]
    if len(unsuitable) == len(candidates):
        name_list = ", ".join(list(kinds)[:20])
        hint = ", or `set_features` for lists" * (ColumnKind.LIST in kinds.values())
        raise InputError(
            f"no numeric scalar column remains; choose `features` from {name_list}{hint}"
        )
    if unsuitable:
        name_list = ", ".join(unsuitable[:8]) + ", ..." * (len(unsuitable) > 8)
        log.info(
            "Not used as features (identifiers, weights or not numeric scalars): %s.", name_list
        )
    return tuple(name for name in candidates if name not in unsuitable)


def match_unnamed_features(feature_count: int, candidates: Sequence[str]) -> tuple[str, ...]:
    """Return the columns for the inputs of a model that was fitted on an array with no names.

    Args:
        feature_count: The number of inputs.
        candidates: The default features, which may still include a label.
    """
    features = tuple(
        name for name in candidates if name.lower() not in _CONVENTIONAL_LABEL_NAMES[:-1]
    )
    if len(features) != feature_count:
        raise InputError(
            f"the {feature_count} inputs have no names; list their columns in order in `features`"
        )
    log.info("The inputs have no names, and are assumed to be %s.", ", ".join(features))
    return features


def _adapt_set_overrides(overrides: dict[str, Any], saved_options: DataOptions) -> None:
    """Keep a model's set in `overrides`. Its features are matched once the file is open."""
    if (layout := saved_options.set_layout) is None:
        if overrides.get("set_features"):
            raise InputError("the model has no set; omit `set_features`, or fit again")
        return
    overrides.pop("set_features", None)
    if (set_size := overrides.pop("set_size", None)) not in (None, layout.set_size):
        raise InputError(
            f"`set_size` is {set_size}, but the model has {layout.set_size} elements; omit it, or "
            "fit again"
        )
    if overrides.get("set_index", saved_options.set_index) != saved_options.set_index:
        overrides |= {option: overrides.get(option) for option in ("set_link", "set_parent")}
    given = overrides.pop("features", None)
    if given and given != saved_options.features:
        if not layout.plain_features:
            raise InputError(f"the model has only a set, but `features` is {','.join(given)}")
        plain_features = match_saved_names("features", given, layout.plain_features)
        overrides["features"] = plain_features + saved_options.features[len(plain_features) :]


def _merge_definitions(old: tuple[str, ...], new: tuple[str, ...]) -> tuple[str, ...]:
    """Merge new definitions into old ones. A new one with an old name replaces it, at its index.

    New definitions adapt the files to the old ones, so they come first unless they depend on them.
    """
    old_by_name, new_by_name = (
        dict(zip(parse_definitions(texts), texts, strict=True)) for texts in (old, new)
    )
    leading_names = takewhile(
        lambda name: not old_by_name.keys() & re.findall(r"\w+", new_by_name[name]), new_by_name
    )
    return tuple((dict.fromkeys(leading_names, "") | old_by_name | new_by_name).values())


def match_saved_names(
    option: str, given_names: tuple[str, ...], saved_names: tuple[str, ...]
) -> tuple[str, ...]:
    """Return the names to read: a model's own, given in any order, or replacements in its order.

    Args:
        option: The name of the option, for the error message.
        given_names: Its value.
        saved_names: The model's features or classes.
    """
    if set(given_names) == set(saved_names):
        return saved_names
    is_reordered = any(
        new != old and new in saved_names
        for new, old in zip(given_names, saved_names, strict=False)
    )
    if is_reordered or len(given_names) != len(saved_names):
        raise InputError(
            f"`{option}` must name one for each of {', '.join(saved_names)}, in order, "
            f"not {', '.join(given_names)}"
        )
    return given_names
