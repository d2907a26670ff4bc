"""The model that the search optimises: digitisers, and a sum of real-valued tables per output."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.tables.cost_model import LUTS_PER_ENTRY_BIT, WINDOW_COST_FRACTION_PER_READER
from photrig.tables.distillation import DistillationDataset, Float32Array, OutputObjective
from photrig.tables.histograms import (
    UInt8Array,
    backfit_tables,
    compute_mean_and_gain,
    fill_addresses,
    sum_by_bin,
)
from photrig.tables.modes import FIELDS_PER_WINDOW, LEVEL_BITS, Mode, ModeBatch, list_window_fields
from photrig.tables.windows import WINDOW_BITS, WINDOW_CELL_COUNT, Window


@dataclass(frozen=True)
class StudentReadout:
    """One output: scores = bias + the sum over k of tables[k][addresses[k]].

    Attributes:
        objective: The output's loss.
        modes: The address fields of each table.
        addresses: Each table's bin for each distillation event, shaped (tables, events).
        tables: The values, shaped (tables, WINDOW_CELL_COUNT).
        bias: The constant term.
        scores: The scores of the distillation events, shaped (events,).
    """

    objective: OutputObjective
    modes: tuple[Mode, ...]
    addresses: UInt8Array
    tables: FloatArray
    bias: float
    scores: Float32Array

    @classmethod
    def from_objective(cls, objective: OutputObjective) -> Self:
        """Return the best readout without tables for `objective`."""
        scores = objective.baseline_scores
        addresses, tables = np.empty((0, len(scores)), np.uint8), np.empty((0, WINDOW_CELL_COUNT))
        return cls(objective, (), addresses, tables, float(scores[0]), scores)

    @cached_property
    def mode_batch(self) -> ModeBatch:
        """`modes` as arrays."""
        return ModeBatch.from_modes(self.modes)

    @cached_property
    def derivatives(self) -> tuple[Float32Array, Float32Array]:
        """The negative gradient and the curvature of the loss, each shaped (events,)."""
        return self.objective.compute_derivatives(self.scores)

    def evaluate_table(self, index: int) -> Float32Array:
        """Return the value of the table `index` for each event, shaped (events,)."""
        return self.tables[index].astype(np.float32).take(self.addresses[index])

    def find_digitiser_readers(self, window_index: int) -> list[int]:
        """Return the indices of the tables that read the digitiser of the window `window_index`."""
        return [
            index
            for index, mode in enumerate(self.modes)
            if any(field.is_digitised and field.window_index == window_index for field in mode)
        ]

    def add_table(self, mode: Mode, addresses: UInt8Array) -> Self:
        """Return a copy with a table of zeros at index 0, so that it is refitted first.

        Args:
            mode: The table's address fields.
            addresses: Its bin for each event, shaped (events,).
        """
        return replace(
            self,
            modes=(mode, *self.modes),
            addresses=np.vstack([addresses, self.addresses]),
            tables=np.vstack([np.zeros(WINDOW_CELL_COUNT), self.tables]),
        )

    def remove_table(self, index: int) -> Self:
        """Return a copy without the table `index`, whose mean is added to the bias."""
        curvature = sum_by_bin(self.addresses[index], self.derivatives[1])
        mean, _ = compute_mean_and_gain(self.tables[index], curvature)
        return replace(
            self,
            modes=self.modes[:index] + self.modes[index + 1 :],
            addresses=np.delete(self.addresses, index, axis=0),
            tables=np.delete(self.tables, index, axis=0),
            bias=self.bias + mean,
            scores=self.scores - self.evaluate_table(index) + mean,
        )

    def replace_table(self, index: int, table: FloatArray) -> Self:
        """Return a copy with `table`, shaped (WINDOW_CELL_COUNT,), at `index`."""
        tables = self.tables.copy()
        tables[index] = table
        change = (table - self.tables[index]).astype(np.float32).take(self.addresses[index])
        return replace(self, tables=tables, scores=self.scores + change)

    def reorder_tables(self, order: IntArray) -> Self:
        """Return a copy with the tables permuted by `order`, shaped (tables,)."""
        modes = tuple(self.modes[index] for index in order)
        return replace(
            self, modes=modes, addresses=self.addresses[order], tables=self.tables[order]
        )

    def refit_tables(
        self, lut_penalty: float, sweep_count: int, start_index: int = 0
    ) -> tuple[Self, FloatArray]:
        """Return a copy after backfitting, and the gain of each refitted table.

        Args:
            lut_penalty: The loss that one LUT is worth, which sets the shrinkage.
            sweep_count: The number of passes over the tables.
            start_index: Tables before this index stay fixed.
        """
        tables, scores = self.tables.copy(), self.scores.copy()
        gains = backfit_tables(
            self.addresses[start_index:],
            self.mode_batch.field_bits[start_index:],
            tables[start_index:],
            scores,
            *self.derivatives,
            lut_penalty * LUTS_PER_ENTRY_BIT,
            sweep_count,
        )
        return replace(self, tables=tables, scores=scores), gains


class WindowUsage(NamedTuple):
    """How the tables of all outputs use the windows.

    Attributes:
        reader_counts: The number of modes that read each window, shaped (windows,).
        digitiser_bits: The number of bits that they read from its digitiser, shaped (windows,).
    """

    reader_counts: IntArray
    digitiser_bits: IntArray


@dataclass(frozen=True)
class Student:
    """A table network, with its intermediate values for the distillation events.

    Attributes:
        windows: The windows that tables may read.
        cells: Each event's cell in each window, shaped (windows, events).
        digitisers: The level of each cell, shaped (windows, WINDOW_CELL_COUNT).
        field_codes: Each event's code in each field, by global index, shaped (fields + 1, events).
            The last row is zero, for the padding index -1.
        readouts: The tables of each output.
        field_reader_counts: The number of their tables that read each field, shaped (fields,).
    """

    windows: tuple[Window, ...]
    cells: UInt8Array
    digitisers: IntArray
    field_codes: UInt8Array
    readouts: tuple[StudentReadout, ...]
    field_reader_counts: IntArray

    @classmethod
    def from_dataset(cls, dataset: DistillationDataset, windows: Sequence[Window]) -> Self:
        """Return a student without tables for the events of `dataset`, which may read `windows`."""
        cells = np.array([window.compute_cells(dataset.codes) for window in windows], np.uint8)
        field_codes = np.zeros((len(windows) * FIELDS_PER_WINDOW + 1, len(dataset.codes)), np.uint8)
        digitisers = np.zeros((len(windows), WINDOW_CELL_COUNT), np.int64)
        readouts = tuple(map(StudentReadout.from_objective, dataset.objectives))
        reader_counts = np.zeros(len(field_codes) - 1, np.int64)
        student = cls(tuple(windows), cells, digitisers, field_codes, readouts, reader_counts)
        for window_index in range(len(windows)):
            student = student.replace_digitiser(window_index, digitisers[window_index], 0)
        return student

    def compute_addresses(self, mode: Mode) -> UInt8Array:
        """Return each event's bin in a table on `mode`, shaped (events,)."""
        batch, addresses = ModeBatch.from_modes([mode]), np.empty(self.cells.shape[1], np.uint8)
        fill_addresses(self.field_codes, batch.field_indices[0], batch.field_bits[0], addresses)
        return addresses

    def replace_readout(self, output_index: int, readout: StudentReadout) -> Self:
        """Return a copy with `readout` at `output_index`."""
        readouts = (*self.readouts[:output_index], readout, *self.readouts[output_index + 1 :])
        # Counting the tables of all outputs would make the search quadratic in their number.
        removed, added = (
            np.bincount(r.mode_batch.field_indices.ravel() + 1, minlength=len(self.field_codes))[1:]
            for r in (self.readouts[output_index], readout)
        )
        counts = self.field_reader_counts - removed + added
        return replace(self, readouts=readouts, field_reader_counts=counts)

    def replace_digitiser(self, window_index: int, levels: IntArray, bits: int) -> Self:
        """Return a copy with new upper bits in a digitiser. Each lower bit bisects every level.

        Args:
            window_index: The digitiser's window.
            levels: The non-decreasing value of the upper bits, shaped (WINDOW_CELL_COUNT,).
            bits: The number of upper bits.
        """
        cells = self.cells[window_index]
        cell_weights = np.bincount(cells, minlength=WINDOW_CELL_COUNT) ** 0.7 + 1e-9
        cell_centres = cell_weights.cumsum() - cell_weights / 2
        for _ in range(bits, LEVEL_BITS):
            level_weights = np.bincount(levels, cell_weights)
            level_centres = level_weights.cumsum() - level_weights / 2
            levels = 2 * levels + (cell_centres > level_centres[levels] + 1e-12)
        levels[0] = 0  # Every field's codes then start at zero, so the fields use the same LUTs.
        digitisers, field_codes = self.digitisers.copy(), self.field_codes.copy()
        digitisers[window_index] = levels
        for field in list_window_fields(window_index):
            cell_codes = field.compute_cell_codes(levels).astype(np.uint8)
            field_codes[field.global_index] = cell_codes.take(cells)
        student = replace(self, digitisers=digitisers, field_codes=field_codes)
        readouts = (student._update_addresses(readout, window_index) for readout in self.readouts)
        return replace(student, readouts=tuple(readouts))

    def _update_addresses(self, readout: StudentReadout, window_index: int) -> StudentReadout:
        for k in readout.find_digitiser_readers(window_index):
            addresses = readout.addresses.copy()
            addresses[k] = self.compute_addresses(readout.modes[k])
            updated = replace(readout, addresses=addresses)
            scores = readout.scores + updated.evaluate_table(k) - readout.evaluate_table(k)
            readout = replace(updated, scores=scores)
        return readout

    @property
    def noise_level(self) -> float:
        """Twice the expected gain of one more bin that fits only noise."""
        derivatives = (readout.derivatives for readout in self.readouts)
        levels = [gradient @ gradient / curvature.sum() for gradient, curvature in derivatives]
        return float(np.mean(levels))

    @cached_property
    def window_usage(self) -> WindowUsage:
        """How the current tables use the windows."""
        counts = self.field_reader_counts.reshape(-1, FIELDS_PER_WINDOW)
        bits = np.max((counts[:, WINDOW_BITS:] > 0) * (1 + np.arange(LEVEL_BITS)), axis=1)
        return WindowUsage(counts.sum(axis=1), bits)

    @property
    def field_luts(self) -> float:
        """The estimated LUTs of the windows and digitisers that are read."""
        reader_counts, digitiser_bits = self.window_usage
        return float(digitiser_bits.sum() + self._estimate_window_luts(reader_counts).sum())

    def estimate_additional_luts(self, batch: ModeBatch) -> FloatArray:
        """Return what each mode of `batch` would add to `field_luts`, shaped (modes,)."""
        reader_counts, digitiser_bits = self.window_usage
        required_bits = np.arange(FIELDS_PER_WINDOW) + 1 - WINDOW_BITS
        digitiser_luts = np.maximum(required_bits - digitiser_bits[:, None], 0)
        window_luts = self._estimate_window_luts(reader_counts + 1)
        window_luts -= self._estimate_window_luts(reader_counts)
        return np.append(digitiser_luts + window_luts[:, None], 0)[batch.field_indices].sum(axis=1)

    def _estimate_window_luts(self, reader_counts: IntArray) -> FloatArray:
        """Add a cost per reader, without which removing one of several would never save LUTs."""
        factors = (reader_counts > 0) + WINDOW_COST_FRACTION_PER_READER * reader_counts
        return factors * [window.lut_count for window in self.windows]
