"""The initial state of the search: the candidate windows, and one table for each feature."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray, IntArray
from photrig.tables.distillation import DistillationDataset
from photrig.tables.histograms import sum_by_bin
from photrig.tables.modes import AddressField
from photrig.tables.student import Student
from photrig.tables.windows import WINDOW_BITS, Window

MAX_REFINED_WINDOWS = 4
MAX_DIFFERENCE_WINDOWS = 2
# Above this correlation, the windows of two features are too coarse to resolve their difference.
MIN_PAIR_CORRELATION = 0.98
MAX_CANDIDATE_PAIRS = 64
MIN_GAIN_FRACTION = 0.01  # Of the reducible loss, for a difference window.


def initialize_student(dataset: DistillationDataset, windows: Sequence[Window]) -> Student:
    """Return an additive model with one table per window, all fitted jointly.

    From this start, the search keeps features that only help by cancelling one another, which it
    would never add one at a time. Where the tables are too coarse, refined windows and windows on
    the difference of two ports are prepended to the candidates.

    Args:
        dataset: The events and the teacher's targets.
        windows: One window for each feature, the most important first.
    """
    coarse = _fit_additive_model(Student.from_dataset(dataset, windows), 0)
    curvature: NDArray[Any] = np.sum([r.derivatives[1] for r in coarse.readouts], axis=0)
    refined = _refine_steepest_windows(coarse, dataset.codes, curvature)
    differences = _find_difference_windows(coarse, dataset, curvature)
    student = Student.from_dataset(dataset, [*refined, *differences, *windows])
    return _fit_additive_model(student, len(refined))


def _fit_additive_model(student: Student, first_window_index: int) -> Student:
    for output_index, readout in enumerate(student.readouts):
        for window_index in range(first_window_index, len(student.windows)):
            mode = (AddressField(window_index, False, WINDOW_BITS - 1),)
            readout = readout.add_table(mode, student.compute_addresses(mode))
        for _ in range(4):
            readout = readout.refit_tables(0.0, 4)[0]
        student = student.replace_readout(output_index, readout)
    return student


def _refine_steepest_windows(
    student: Student, codes: IntArray, curvature: FloatArray
) -> list[Window]:
    """Return finer windows for the features whose tables change most between adjacent bins."""
    steepness = np.zeros(len(student.windows))
    for readout in student.readouts:
        for k, (field,) in enumerate(readout.modes):
            steps = np.diff(readout.tables[k, : 1 << field.bits])
            weights = sum_by_bin(readout.addresses[k], readout.derivatives[1])[: len(steps)]
            steepness[field.window_index] += weights @ steps**2
    # A regression is not limited by label noise, so finer windows pay off even if more saturate.
    fractions = (0.02,) if student.readouts[0].objective.is_classification else (0.02, 0.06)
    refined = (
        student.windows[k].refine_range(codes, curvature, tail_fraction=fraction, min_extra_bits=1)
        for k in np.argsort(-steepness, kind="stable")[:MAX_REFINED_WINDOWS]
        for fraction in fractions
    )
    return [window for window in dict.fromkeys(refined) if window]


def _find_difference_windows(
    student: Student, dataset: DistillationDataset, curvature: FloatArray
) -> list[Window]:
    """Return the windows on differences of highly correlated ports that have the largest gain."""
    port_indices = np.array([window.taps[0][0] for window in student.windows])
    columns = dataset.codes[:, port_indices] - dataset.codes[:, port_indices].mean(axis=0)
    columns /= np.linalg.norm(columns, axis=0) + 1e-9
    correlations = np.triu(columns.T @ columns, 1) * (port_indices[:, None] != port_indices)
    pairs = np.argwhere(np.abs(correlations) > MIN_PAIR_CORRELATION)[:MAX_CANDIDATE_PAIRS]

    def compute_gain(window: Window) -> float:
        cells, gain = window.compute_cells(dataset.codes).astype(np.uint8), 0.0
        for readout in student.readouts:
            gradient_sums, curvature_sums = (sum_by_bin(cells, d) for d in readout.derivatives)
            gain += float(np.sum(gradient_sums**2 / (curvature_sums + 1))) / 2
        return gain

    windows = [
        Window.from_port_difference(int(a), int(b), dataset.codes, curvature)
        for a, b in port_indices[pairs]
    ]
    min_gain = MIN_GAIN_FRACTION * sum(objective.reducible_loss for objective in dataset.objectives)
    best = sorted(windows, key=compute_gain, reverse=True)[:MAX_DIFFERENCE_WINDOWS]
    return [window for window in best if compute_gain(window) > min_gain]
