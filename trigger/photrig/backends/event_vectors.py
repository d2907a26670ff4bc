"""Test vectors for the "event" interface: objects in slots, with valid flags."""

from dataclasses import dataclass

import numpy as np

from photrig.arrays import BoolArray, IntArray
from photrig.backends.options import FirmwareOptions
from photrig.design.design import Design
from photrig.design.event_decision import compute_event_decisions
from photrig.errors import InputError


@dataclass(frozen=True)
class EventVectors:
    """The stimulus of an event-level test bench, and its expected result.

    Attributes:
        codes: Input codes, shaped (events, objects, inputs). An empty slot holds an object's codes
            too, so that firmware that ignores a valid flag fails.
        is_valid: Which slots hold an object, shaped (events, objects).
        decisions: The expected accept bits, shaped (events, working points).
    """

    codes: IntArray
    is_valid: BoolArray
    decisions: BoolArray


def resolve_min_objects(design: Design, options: FirmwareOptions) -> tuple[int, ...]:
    """Return, for each working point of `design`, how many objects must pass under `options`.

    Raises:
        InputError: A working point needs more objects than there are slots.
    """
    counts = tuple(options.min_objects or point.min_objects for point in design.working_points)
    for point, min_objects in zip(design.working_points, counts, strict=True):
        if min_objects > (options.objects or 0):
            raise InputError(
                f'working point "{point.name}" needs {min_objects} passing objects, '
                f"but `objects` is {options.objects}"
            )
    return counts


def build_event_vectors(design: Design, codes: IntArray, options: FirmwareOptions) -> EventVectors:
    """Group test vectors into events, deterministically.

    The first events hold all of `codes` in order, in valid slots. The others have empty slots: for
    each working point and slot, they include an event whose decision depends on that slot alone.

    Args:
        design: The design that scores one object.
        codes: The objects, shaped (objects, inputs).
        options: Options with `top`="event".
    """
    rng, slot_count = np.random.default_rng(0), options.objects or 0
    min_object_counts = resolve_min_objects(design, options)
    event_count = -(-len(codes) // slot_count)
    positions = np.arange(event_count * slot_count).reshape(event_count, slot_count)
    indices, is_valid = [positions % len(codes)], [positions < len(codes)]
    indices.append(rng.integers(len(codes), size=positions.shape))
    is_valid.append(rng.random(positions.shape) < rng.random((event_count, 1)))
    accept_bits = design.run(codes)[:, len(design.outputs) :].T.astype(bool)
    for is_accepted, min_objects in zip(accept_bits, min_object_counts, strict=True):
        is_counted = _build_boundary_masks(slot_count, min_objects, rng)
        passing = _draw_indices(is_accepted, is_counted.shape, rng)
        failing = _draw_indices(~is_accepted, is_counted.shape, rng)
        # A slot that does not count is first empty, and then holds an object that fails.
        indices += [passing, np.where(is_counted, passing, failing)]
        is_valid += [is_counted, np.ones_like(is_counted)]
    event_codes, valid_flags = codes[np.vstack(indices)], np.vstack(is_valid)
    decisions = compute_event_decisions(design, event_codes, valid_flags, options.min_objects)
    return EventVectors(event_codes, valid_flags, decisions)


def _build_boundary_masks(slot_count: int, min_objects: int, rng: np.random.Generator) -> BoolArray:
    """Return a mask for each count, and for each slot one of `min_objects` with and without it."""
    slots = np.arange(slot_count)
    by_count = rng.permuted(slots < np.arange(slot_count + 1)[:, None], axis=1)
    at_threshold = (slots - slots[:, None]) % slot_count < min_objects
    return np.vstack([by_count, at_threshold, at_threshold & (slots != slots[:, None])])


def _draw_indices(
    is_eligible: BoolArray, shape: tuple[int, ...], rng: np.random.Generator
) -> IntArray:
    """Draw indices of eligible objects, or of any objects if none is eligible."""
    return rng.choice(np.flatnonzero(is_eligible | ~is_eligible.any()), shape)
