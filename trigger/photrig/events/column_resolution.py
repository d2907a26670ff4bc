"""The choice of the label and the features among the columns of a data set's first file."""

from collections.abc import Collection, Sequence
from functools import partial

from photrig.errors import InputError
from photrig.events import option_resolution
from photrig.events.formats.table import ColumnKind, TableReader
from photrig.events.formulas import parse_formula
from photrig.events.option_resolution import replace_options
from photrig.events.options import DataOptions, DataRequest
from photrig.events.set_resolution import resolve_set_options


def resolve_columns(
    options: DataOptions, request: DataRequest, reader: TableReader, *, labelled: bool
) -> tuple[DataOptions, tuple[str, ...]]:
    """Return the options completed from the first file, and the available column names.

    Args:
        options: The saved options merged with those of `request`.
        request: The user's own files and options.
        reader: The open file, as `add_set_columns` returns it.
        labelled: Whether a label or a target is read.
    """
    defined_names = option_resolution.parse_definitions(options.define)
    kinds = reader.column_kinds | dict.fromkeys(defined_names, ColumnKind.NUMBER)
    find_dependencies = partial(_find_formula_columns, reader.column_kinds, options.define)
    options = option_resolution.drop_unavailable_options(
        options, request.options, find_dependencies
    )
    if labelled:
        options = _resolve_label(options, request, kinds)
        if request.options.extra_target:
            parse_formula(request.options.extra_target, reader.column_kinds, options.define)
    if options.set_features:
        return resolve_set_options(options, request, reader), tuple(kinds)
    for name in ("set_size", "set_sort", "set_index", "set_link", "set_parent"):
        if getattr(options, name):
            raise InputError(f"`{name}` needs `set_features`")
    count = len(options.features)
    is_unnamed = options.features == option_resolution.generate_feature_names(count)
    if not count or (is_unnamed and "x0" not in kinds and not request.options.features):
        features = option_resolution.select_default_features(
            options, kinds, reader.default_features, find_dependencies
        )
        if count:
            features = option_resolution.match_unnamed_features(count, features)
        options = replace_options(options, features=features)
    return options, tuple(kinds)


def _resolve_label(
    options: DataOptions, request: DataRequest, column_names: Collection[str]
) -> DataOptions:
    has_class_files = bool(request.signal_files or request.background_files)
    if has_class_files and (options.classes or options.target):
        raise InputError(
            "`classes` and `target` need `paths`, not `signal_files` and `background_files`"
        )
    if (request.paths or not request.files) and not (options.label or options.target):
        label = option_resolution.infer_label_column(column_names, has_class_files=has_class_files)
        options = replace_options(options, label=label)
    predicted = options.target or options.label
    if predicted and option_resolution.find_column(predicted, options.features):
        raise InputError(f'"{predicted}" is the column to predict, so it cannot be a feature')
    return options


def _find_formula_columns(
    column_names: Collection[str], definitions: Sequence[str], formula: str
) -> set[str]:
    """Return the columns that `formula` reads: none if it is invalid for this file."""
    try:
        return set(parse_formula(formula, column_names, definitions).columns)
    except InputError:
        return set()
