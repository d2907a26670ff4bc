"""Optimisation of the digitisers' thresholds for the tables that read them."""

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.tables.histograms import sum_by_bin
from photrig.tables.modes import compute_couplings
from photrig.tables.student import Student, StudentReadout
from photrig.tables.windows import WINDOW_CELL_COUNT


def tune_digitisers(student: Student) -> Student:
    """Return `student` with each digitiser in turn set to minimise the second-order loss."""
    for window_index, bits in enumerate(map(int, student.window_usage.digitiser_bits)):
        if not bits:
            continue
        losses, cells = np.zeros((1 << bits, WINDOW_CELL_COUNT)), student.cells[window_index]
        for readout in student.readouts:
            negative_gradient, curvature = readout.derivatives
            for level, change in enumerate(_compute_score_changes(readout, window_index, bits)):
                loss = change * (curvature * change / 2 - negative_gradient)
                losses[level] += sum_by_bin(cells, loss.astype(np.float32))
        levels = find_optimal_monotone_levels(losses)
        student = student.replace_digitiser(window_index, levels, bits)
    return student


def _compute_score_changes(
    readout: StudentReadout, window_index: int, bits: int
) -> list[FloatArray]:
    """Return, for each level, the change of the scores if the digitiser gave it to every event."""
    levels, bins = np.arange(1 << bits)[:, None], np.arange(WINDOW_CELL_COUNT)
    changes = []
    for k in readout.find_digitiser_readers(window_index):
        mode, table = readout.modes[k], readout.tables[k]
        field, coupling = next(
            (field, coupling)
            for field, coupling in zip(mode, compute_couplings(mode), strict=True)
            if field.window_index == window_index
        )
        other_fields = bins & ~(((1 << field.bits) - 1) * coupling)
        bin_changes = table[other_fields + (levels >> bits - field.bits) * coupling] - table
        changes.append(bin_changes.astype(np.float32).take(readout.addresses[k], axis=1))
    return list(np.sum(changes, axis=0)) if changes else []


def find_optimal_monotone_levels(losses: FloatArray) -> IntArray:
    """Return the non-decreasing levels, shaped (cells,), with the least total loss.

    Args:
        losses: The loss of giving each level to each cell, shaped (levels, cells).
    """
    prefix_sums = np.pad(losses.cumsum(axis=1), ((0, 0), (1, 0)))
    # Dynamic programming: min_losses[c] is that of the first c cells, with the levels so far.
    min_losses, start_costs = prefix_sums[0], []
    for level in range(1, len(losses)):
        start_costs.append(min_losses - prefix_sums[level])
        min_losses = prefix_sums[level] + np.minimum.accumulate(start_costs[-1])
    levels, start = np.zeros(losses.shape[1], np.int64), losses.shape[1]
    for costs in reversed(start_costs):
        start = int(costs[: start + 1].argmin())
        levels[start:] += 1
    return levels
