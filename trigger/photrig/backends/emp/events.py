"""The events of a pattern file: objects in slots, and the outputs that the firmware gives."""

import logging

import numpy as np

from photrig.arrays import BoolArray, IntArray
from photrig.backends.emp.options import EmpOptions
from photrig.backends.event_vectors import build_event_vectors, resolve_min_objects
from photrig.design.design import Design
from photrig.design.event_decision import compute_event_decisions
from photrig.errors import InputError

logger = logging.getLogger(__name__)


def fill_slots(
    design: Design, codes: IntArray, slot_count: int, options: EmpOptions
) -> tuple[IntArray, BoolArray]:
    """Return input codes (events, slots, inputs), and which slots hold an object (events, slots).

    Args:
        design: The design that scores one object.
        codes: The test vectors, shaped (objects, inputs).
        slot_count: The number of slots in each event.
        options: Their `object_counts` group the leading vectors into real events.
    """
    if options.object_counts is not None:
        return _fill_real_events(codes, np.array(options.object_counts, np.int64), slot_count)
    if options.top == "event":
        vectors = build_event_vectors(design, codes, options)
        # The files hold only the first events, which must include some with empty slots.
        order = np.random.default_rng(0).permutation(len(vectors.codes))
        return vectors.codes[order], vectors.is_valid[order]
    if not (event_count := len(codes) // slot_count):
        raise InputError(
            f"{len(codes):,} vectors do not fill one event of {slot_count:,} objects; "
            "pass more events"
        )
    slots = codes[: event_count * slot_count].reshape(event_count, slot_count, -1)
    return slots, np.ones(slots.shape[:2], bool)


def compute_outputs(
    design: Design, codes: IntArray, is_valid: BoolArray, options: EmpOptions
) -> IntArray:
    """Return each slot's outputs and valid flag, or for `top`="event" one row of accept bits.

    Args:
        design: The design that scores one object.
        codes, is_valid: The result of `fill_slots`.
        options: The interface.
    """
    if options.top == "event":
        resolve_min_objects(design, options)  # Rejects a count above the number of slots.
        decisions = compute_event_decisions(design, codes, is_valid, options.min_objects)
        return decisions[:, None].astype(np.int64)
    outputs = design.run(codes.reshape(-1, codes.shape[2])).reshape(*is_valid.shape, -1)
    return np.dstack([outputs, is_valid])


def _fill_real_events(
    codes: IntArray, object_counts: IntArray, slot_count: int
) -> tuple[IntArray, BoolArray]:
    if not len(object_counts) or object_counts.min() < 0 or object_counts.sum() > len(codes):
        raise InputError("`object_counts` must hold the non-negative number of rows of each event")
    if truncated_count := np.count_nonzero(object_counts > slot_count):
        logger.warning(
            "%d of %d events have more than %d objects; the patterns hold their first %d.",
            *(truncated_count, len(object_counts), slot_count, slot_count),
        )
    is_valid = np.arange(slot_count) < object_counts[:, None]
    rows = (np.cumsum(object_counts) - object_counts)[:, None] + np.arange(slot_count)
    return codes[rows * is_valid] * is_valid[:, :, None], is_valid
