"""Completion of the options of a set from a data set's first file."""

import logging
import re
from collections.abc import Sequence
from contextlib import closing, suppress

import numpy as np

from photrig.errors import InputError
from photrig.events.formats.catalog import ColumnCatalog, ColumnKind
from photrig.events.formats.set_columns import add_set_columns
from photrig.events.formats.table import JaggedArray, TableReader
from photrig.events.formulas import parse_formula
from photrig.events.option_resolution import (
    find_column,
    generate_feature_names,
    match_saved_names,
    parse_definitions,
    replace_options,
)
from photrig.events.options import MAX_SET_FEATURES, MAX_SET_SIZE, DataOptions, DataRequest
from photrig.events.read_plan import ReadPlan
from photrig.events.reader_pool import ReaderPool
from photrig.events.set_grouping import get_collection_name
from photrig.events.sources import DataSource
from photrig.set_layout import SetLayout

_INSPECTED_ENTRY_COUNT = 10_000

log = logging.getLogger(__name__)


def resolve_set_options(
    options: DataOptions, request: DataRequest, reader: TableReader
) -> DataOptions:
    """Return `options` with one name for each set feature, and with `set_parent` if needed.

    If the set's size is known, `features` includes its elements.

    Args:
        options: The saved options merged with those of `request`. They have `set_features`.
        request: The user's own files and options.
        reader: The open file, as `add_set_columns` returns it.
    """
    for name in ("set_link", "set_parent"):
        if getattr(options, name) and not options.set_index:
            raise InputError(f"`{name}` needs `set_index`")
    layout, given = options.set_layout, request.options.set_features
    is_saved = layout is not None and layout.element_names[-1] in options.features
    names = _expand_set_features(given, options, reader)
    if not given:
        names = _match_unnamed_set_features(options, reader)
        names = names if is_saved else _expand_set_features(names, options, reader)
    elif is_saved:
        names = match_saved_names("set_features", names, options.set_features)
    features = options.features
    if layout:
        plain_features = layout.plain_features if is_saved else features
        cut_columns = features[len(layout.feature_names) :] if is_saved else ()
        features = SetLayout(plain_features, names, layout.set_size).feature_names + cut_columns
    options = replace_options(options, features=features, set_features=names)
    if options.set_index and not options.set_parent:
        options = replace_options(options, set_parent=_infer_parent(options, reader.column_kinds))
    return options


def complete_set_size(
    options: DataOptions, source: DataSource, reader_pool: ReaderPool
) -> DataOptions:
    """Return `options`, with the longest of the first sets as `set_size` if that is missing.

    Args:
        options: The resolved options.
        source: The first file.
        reader_pool: Opens it.
    """
    if options.set_size or not options.set_features:
        return options
    widest = replace_options(options, features=(), cut=None, set_size=MAX_SET_SIZE)
    with reader_pool.open(source, keep_open=True) as file_reader:
        reader = add_set_columns(file_reader, widest)
        plan = ReadPlan.from_reader(reader, source, (), widest, _INSPECTED_ENTRY_COUNT, reader_pool)
    set_size = 1
    with closing(plan.iterate_chunks()) as chunks:
        for chunk, _ in chunks:
            is_used = np.array([values.any() for values in chunk.columns.values()])
            last_column = int(np.flatnonzero(is_used).max(initial=0))
            set_size = max(set_size, last_column // len(options.set_features) + 1)
            if chunk.entry_indices[-1] + 1 >= _INSPECTED_ENTRY_COUNT:
                break
    reason = "the limit" if set_size == MAX_SET_SIZE else "the longest among the first rows"
    log.info("Sets have up to %d elements, %s; `set_size` changes that.", set_size, reason)
    layout = SetLayout(options.features, options.set_features, set_size)
    return replace_options(options, features=layout.feature_names, set_size=set_size)


def _expand_set_features(
    names: Sequence[str], options: DataOptions, reader: TableReader
) -> tuple[str, ...]:
    """Replace each three-axis array and each list of records in `names` by its features."""
    catalog, definitions = reader.column_kinds, parse_definitions(options.define)
    expanded: list[str] = []
    for name in names:
        column = catalog.resolve_alias(name) or find_column(name, catalog)
        members: Sequence[str] = ()
        if name in definitions:
            pass
        elif column is None or catalog[column] is not ColumnKind.LIST:
            _check_not_array_row(name, catalog)
            lists = (key for key, kind in catalog.items() if kind is ColumnKind.LIST)
            members = [key for key in lists if key.startswith(f"{name}.") and key[-1] != "]"]
        elif catalog.list_depths[column] == 2:
            members = _list_array_features(column, reader, is_alone=len(names) == 1)
        expanded += [key for key in members if key not in options.drop] if members else [name]
    if names and not expanded:
        raise InputError(f"`drop` removes every feature of {', '.join(names)}")
    return tuple(expanded)


def _list_array_features(column: str, reader: TableReader, *, is_alone: bool) -> Sequence[str]:
    """Return the features on the last axis of `column`, or none if that axis has the elements.

    An axis of variable length has the elements of each object. One of constant length has features
    unless two of these hold: it is long, the axis before it varies, and `column` is not alone.
    """
    if column in reader.last_axis_names:
        return reader.last_axis_names[column]
    for entry_range in reader.compute_entry_ranges([column]):
        for block in reader.read([column], entry_range):
            lists = block[column]
            assert isinstance(lists, JaggedArray)
            element_counts, widths = map(np.diff, lists.nested_offsets)
            if len(widths):
                signs = (widths[0] > MAX_SET_FEATURES, np.ptp(element_counts) > 0, not is_alone)
                has_features = not np.ptp(widths) and sum(map(bool, signs)) < 2
                names = generate_feature_names(widths[0] if has_features else 0)
                if has_features:
                    log.info('The last axis of "%s" has %d set features.', column, len(names))
                return [f"{column}.{name}" for name in names]
    return ()


def _check_not_array_row(name: str, catalog: ColumnCatalog) -> None:
    """Reject X[k] for nested lists X, which a user could take for feature k of each element."""
    match = re.fullmatch(r"(.+)\[(\d+)\]", name)
    if match and catalog.list_depths.get(match[1]) == 2:
        raise InputError(
            f'"{name}" in `set_features` is ambiguous; write {match[1]}.x{match[2]} for index '
            f"{match[2]} of the last axis, or give it a name with `define` for the first axis"
        )


def _match_unnamed_set_features(options: DataOptions, reader: TableReader) -> tuple[str, ...]:
    """Return the saved set features, or the file's lists if they are those of an array."""
    names, catalog = options.set_features, reader.column_kinds
    is_unnamed = names == generate_feature_names(len(names))
    if not is_unnamed or "x0" in catalog or "x0" in parse_definitions(options.define):
        return names
    lists = [name for name, kind in catalog.items() if kind is ColumnKind.LIST]
    arrays = [name for name in lists if catalog.list_depths[name] == 2]
    candidates = _expand_set_features(arrays or lists, options, reader)
    if len(candidates) != len(names) or arrays[1:]:
        raise InputError(
            f"the {len(names)} set features have no names; list their columns in order in "
            "`set_features`"
        )
    log.info("The set features have no names, and are assumed to be %s.", ", ".join(candidates))
    return candidates


def _infer_parent(options: DataOptions, catalog: ColumnCatalog) -> str:
    """Return a list with one value for each object that `options.set_index` points to.

    It is a list among the plain features, or one whose collection the index's name mentions, or
    one in the label or the target, which not every file has.
    """
    assert options.set_index is not None

    def find_lists(formulas: Sequence[str | None]) -> list[str]:
        operands: list[object] = []
        for formula in filter(None, formulas):
            with suppress(InputError):  # The read plan reports it.
                operands += parse_formula(formula, catalog, options.define).terms
        return [name for name in operands if isinstance(name, str) and name in catalog.list_depths]

    parse_formula(options.set_index, catalog, options.define)
    index = next(iter(find_lists([options.set_index])), options.set_index)
    index_collection = get_collection_name(index)
    member = re.sub(r"[\W_]*(idx|index|id)$", "", index.casefold()[len(index_collection) + 1 :])
    names = [
        name
        for name, depth in catalog.list_depths.items()
        if depth == 1 and catalog[name] is ColumnKind.LIST and name != index
    ]
    # A skim is most likely to keep a column that the set reads, and otherwise the pT.
    used_names = find_lists(options.set_features)
    names.sort(
        key=lambda name: (name not in used_names, name.casefold()[-3:] not in ("_pt", ".pt"))
    )
    lists = {get_collection_name(name): name for name in reversed(names)}
    # FatJetPFCands_jetIdx points to FatJet, and PFCands_jetIdx to Jet.
    prefixes = [name for name in lists if index_collection.startswith(name) and member in name]
    collections = [*sorted(set(prefixes) - {index_collection}, key=len, reverse=True), member]
    plain_features = options.set_layout.plain_features if options.set_layout else options.features
    by_name = [lists[name] for name in collections if name in lists]
    by_role = find_lists([options.label, options.target, options.extra_target])
    # The label's collection is certain, but a column that every file has is preferable.
    by_name = [
        name
        for name in by_name
        if not by_role or get_collection_name(name) == get_collection_name(by_role[0])
    ]
    if not (candidates := [*find_lists(plain_features), *by_name, *by_role]):
        raise InputError(
            f'cannot tell which objects "{index}" points to; name any of their lists in '
            "`set_parent`"
        )
    log.info('Each object of "%s" is a row with its own set.', candidates[0])
    return candidates[0]
