"""Taggers for rate studies: functions that map objects to integer keys, higher for signal."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from photrig.arrays import BoolArray, IntArray
from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint
from photrig.events.events import Events
from photrig.learn.protocol import ScoreFunction
from photrig.metrics.sparse_histogram import (
    ALWAYS_ACCEPTED_KEY,
    ALWAYS_REJECTED_KEY,
    convert_floats_to_keys,
)

Tagger = Callable[[Events], IntArray]
"""Returns one key for each row. It is one of the functions below, bound up to `events`."""


def compute_design_keys(
    design: Design, output_index: int, accept_saturated: Sequence[str], events: Events
) -> IntArray:
    """Return a design's score codes as keys, shaped (events,). Rows that fail its cut never pass.

    Args:
        design: The design to emulate.
        output_index: The score to use.
        accept_saturated: Rows with one of these features at its largest code are always accepted.
        events: The rows to score.
    """
    # At the lowest threshold, an accept bit is the design's cut alone.
    point = WorkingPoint("cut", design.score_formats[output_index].low, output_index)
    outputs = _replace_working_point(design, point).evaluate(events.X)
    keys = np.ascontiguousarray(outputs[:, output_index], np.int64)
    if accept_saturated:
        keys[_find_saturated_rows(design, accept_saturated, events)] = ALWAYS_ACCEPTED_KEY
    return np.where(outputs[:, -1], keys, ALWAYS_REJECTED_KEY) if design.cut else keys


def compute_keys_within_cut(design: Design, tagger: Tagger, events: Events) -> IntArray:
    """Return the keys of `tagger` for `events`. Rows that fail the cut of `design` never pass."""
    passes_cut = compute_design_keys(design, 0, (), events) != ALWAYS_REJECTED_KEY
    return np.where(passes_cut, tagger(events), ALWAYS_REJECTED_KEY)


def compute_model_keys(model: ScoreFunction, output_index: int, events: Events) -> IntArray:
    """Return score `output_index` of the float `model` on `events` as keys, shaped (events,)."""
    return convert_floats_to_keys(model.compute_scores(events.X)[:, output_index])


def compute_column_keys(column: str, missing: float, events: Events) -> IntArray:
    """Return `column` of `events` as keys, shaped (events,). The value `missing` never passes."""
    values = events.columns[column]
    return np.where(values == missing, ALWAYS_REJECTED_KEY, convert_floats_to_keys(values))


def compute_saturation_keys(design: Design, events: Events) -> IntArray:
    """Return the key of 1.0 for `events` with an input of `design` at its largest code, else 0."""
    return convert_floats_to_keys(_find_saturated_rows(design, design.model_features, events))


@lru_cache(maxsize=16)
def _replace_working_point(design: Design, point: WorkingPoint) -> Design:
    return design.replace(working_points=(point,))


def _find_saturated_rows(design: Design, features: Sequence[str], events: Events) -> BoolArray:
    port_indices = [design.features.index(name) for name in features]
    max_codes = [design.inputs[index].format.high for index in port_indices]
    return (design.encode(events.X)[:, port_indices] == max_codes).any(axis=1)
