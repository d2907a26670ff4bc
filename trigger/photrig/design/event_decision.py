"""The reference for firmware that scores several objects and decides on their event."""

import numpy as np

from photrig.arrays import BoolArray, IntArray
from photrig.design.design import Design


def compute_event_decisions(
    design: Design, codes: IntArray, is_valid: BoolArray, min_objects: int | None = None
) -> BoolArray:
    """Return the accept bits of each event, shaped (events, working points).

    Args:
        design: The design that scores one object.
        codes: Input codes, shaped (events, objects, inputs).
        is_valid: Which slots hold an object, shaped (events, objects).
        min_objects: The number of valid objects that must pass. By default, each working point's.
    """
    points = design.working_points
    accepted = design.run(codes.reshape(-1, codes.shape[2]))[:, len(design.outputs) :]
    counts = (accepted.reshape(*is_valid.shape, len(points)) * is_valid[:, :, None]).sum(axis=1)
    return counts >= np.array([min_objects or point.min_objects for point in points])
