"""Mapping of label values to class indices."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from photrig.arrays import IntArray
from photrig.errors import InputError, format_unknown_name
from photrig.events.chunk import ColumnChunk
from photrig.events.options import DataOptions

EXCLUDED_CLASS_INDEX = -1

_DEFAULT_SIGNAL_LABELS = ("1", "s", "sig", "signal", "yes")
_DEFAULT_BACKGROUND_LABELS = ("0", "-1", "b", "bg", "bkg", "background", "no")
_MAX_LABEL_COUNT = 1000


def encode_labels(chunk: ColumnChunk, options: DataOptions) -> tuple[IntArray, Counter[str]]:
    """Return each row's class index, shaped (rows,), and the number of rows with each label.

    Args:
        chunk: Rows that include the label column.
        options: The label column and the classes. Other labels get EXCLUDED_CLASS_INDEX.
    """
    name = str(options.label)
    column = chunk.columns[name]
    if np.ma.is_masked(column):
        chunk.raise_cell_error(name, int(np.ma.getmaskarray(column).argmax()), "is empty")
    column = np.ma.getdata(column)
    values = np.unique(column)
    if len(values) > _MAX_LABEL_COUNT:
        raise InputError(
            f'{chunk.source}: the label "{name}" has more than {_MAX_LABEL_COUNT} distinct values; '
            "for a regression, pass `target`"
        )
    label_indices = np.searchsorted(values, column)
    labels = [str(value).strip() for value in values]
    for label_index, label in enumerate(labels):
        if _normalize_label(label) in ("", "nan"):
            chunk.raise_cell_error(name, int((label_indices == label_index).argmax()), "is empty")
    counts: Counter[str] = Counter()
    for label, count in zip(labels, np.bincount(label_indices).tolist(), strict=True):
        counts[label] += count
    return np.array([get_class_index(label, options) for label in labels], np.int64)[
        label_indices
    ], counts


def get_class_index(label: str, options: DataOptions) -> int:
    """Return the index of `label` among the classes of `options`, or EXCLUDED_CLASS_INDEX.

    An exact match takes precedence over one that ignores letter case and number formatting.
    """
    groups: list[tuple[str, ...]] = [(name,) for name in options.classes]
    groups = groups or [options.background, options.signal]
    if not any(groups):
        groups = [_DEFAULT_BACKGROUND_LABELS, _DEFAULT_SIGNAL_LABELS]
    for normalize in (str, _normalize_label):
        for class_index, group in enumerate(groups):
            if normalize(label) in map(normalize, group):
                return class_index
    return groups.index(()) if () in groups else EXCLUDED_CLASS_INDEX


def check_labels(observed_labels: Collection[str], options: DataOptions) -> None:
    """Raise InputError if `observed_labels` lack a label in `options`, or are ambiguous."""
    requested_labels = options.signal + options.background + options.classes
    normalized_labels = set(map(_normalize_label, observed_labels))
    for label in requested_labels:
        if _normalize_label(label) not in normalized_labels:
            raise InputError(
                f'column "{options.label}" has '
                + format_unknown_name("label", label, observed_labels)
            )
    is_ambiguous = (
        not normalized_labels <= {*_DEFAULT_SIGNAL_LABELS, *_DEFAULT_BACKGROUND_LABELS}
        or {"0", "-1"} <= normalized_labels
    )
    if is_ambiguous and not requested_labels:
        raise InputError(
            f'column "{options.label}" has the labels {", ".join(sorted(observed_labels)[:12])}; '
            "name the signal in `signal`, or list `classes`"
        )


def _normalize_label(label: str) -> str:
    """Return one spelling for 1, +1, 1.0 and True, and for top and Top."""
    folded = label.casefold()
    if re.fullmatch(r"-?[1-9]\d{15,}", folded):  # A float would round it.
        return folded
    try:
        return f"{float({'true': '1', 'false': '0'}.get(folded, folded)) + 0:.15g}"
    except ValueError:
        return folded
