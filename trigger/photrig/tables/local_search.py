"""Local search for the modes that minimise loss + lut_penalty * LUTs."""

import numpy as np

from photrig.arrays import FloatArray
from photrig.tables.cost_model import compute_table_costs
from photrig.tables.digitisers import tune_digitisers
from photrig.tables.histograms import compute_table_gains
from photrig.tables.modes import Mode, ModeBatch, build_initial_modes, build_neighbour_modes
from photrig.tables.student import Student, StudentReadout

SCREENING_EVENT_COUNT = 2500
CANDIDATE_MODE_COUNT = 24
MAX_FAILED_ADDITIONS = 3  # In one round.
BACKFIT_SWEEP_COUNT = 2
# Removal is tried for a table whose net gain is below the penalty of this many LUTs.
REMOVAL_THRESHOLD_LUTS = 4


def run_local_search(student: Student, lut_penalty: float) -> Student:
    """Run one round: add, remove and swap each output's modes, then tune the digitisers.

    Args:
        student: The starting point.
        lut_penalty: The loss that one LUT is worth.
    """
    for output_index in range(len(student.readouts)):
        search = _ModeSearch(student, output_index, lut_penalty)
        search.add_modes()
        search.swap_modes()
        student = search.student
    return tune_digitisers(student)


class _ModeSearch:
    """Changes one output's modes. A move is kept if it lowers the cost after a refit."""

    def __init__(self, student: Student, output_index: int, lut_penalty: float) -> None:
        self.student, self._output_index, self._lut_penalty = student, output_index, lut_penalty
        self._cost = np.inf
        self._try_readout(self._readout.refit_tables(lut_penalty, 4)[0])

    @property
    def _readout(self) -> StudentReadout:
        return self.student.readouts[self._output_index]

    def add_modes(self) -> None:
        """Add the best of the screened modes until MAX_FAILED_ADDITIONS are rejected."""
        window_count = len(self.student.windows)
        shortlist = self._screen_modes(build_initial_modes(window_count), CANDIDATE_MODE_COUNT)
        for mode in (*shortlist[:4], *self._readout.modes[:6]):
            shortlist += self._screen_modes(build_neighbour_modes(mode, window_count), 3)
        failure_count = 0
        while shortlist and failure_count < MAX_FAILED_ADDITIONS:
            candidates = ModeBatch.from_modes(dict.fromkeys(shortlist))
            net_gains = self._estimate_net_gains(self._readout, candidates, 0.7)
            best = candidates.modes[net_gains.argmax()]
            shortlist = [mode for mode in shortlist if mode != best]
            if best not in self._readout.modes:
                failure_count += not self._try_mode(self._readout, best)

    def swap_modes(self) -> None:
        """Try to remove each mode, or to replace it with its best neighbour."""
        for mode in self._readout.modes:
            reduced = self._readout.remove_table(self._readout.modes.index(mode))
            neighbours = build_neighbour_modes(mode, len(self.student.windows))
            net_gains = self._estimate_net_gains(reduced, neighbours, 1, SCREENING_EVENT_COUNT)
            shortlist = [neighbours.modes[k] for k in np.argsort(-net_gains, kind="stable")[:6]]
            candidates = ModeBatch.from_modes(
                [mode, *(other for other in shortlist if other not in reduced.modes)]
            )
            net_gains = self._estimate_net_gains(reduced, candidates, 1)
            is_marginal = net_gains[0] < REMOVAL_THRESHOLD_LUTS * self._lut_penalty
            if reduced.modes and is_marginal and self._try_readout(reduced):
                continue
            if (best := candidates.modes[net_gains.argmax()]) != mode:
                self._try_mode(reduced, best)

    def _screen_modes(self, batch: ModeBatch, count: int) -> list[Mode]:
        # The other tables will adapt to a new one, so its gain is underestimated here. Halving the
        # penalty compensates for that.
        net_gains = self._estimate_net_gains(self._readout, batch, 0.5, SCREENING_EVENT_COUNT)
        return [batch.modes[k] for k in np.argsort(-net_gains, kind="stable")[:count]]

    def _estimate_net_gains(
        self,
        readout: StudentReadout,
        batch: ModeBatch,
        penalty_factor: float,
        event_count: int | None = None,
    ) -> FloatArray:
        """Return the gain minus the cost of a table on each mode, with the other tables fixed."""
        negative_gradient, curvature = (values[:event_count] for values in readout.derivatives)
        bias_step = negative_gradient.sum() / curvature.sum()
        derivatives = negative_gradient - curvature * bias_step + 1j * curvature
        gains = compute_table_gains(
            self.student.field_codes, batch.field_indices, batch.field_bits, derivatives
        )
        gains *= len(readout.scores) / len(derivatives)
        student = self.student.replace_readout(self._output_index, readout)
        lut_penalty = self._lut_penalty * penalty_factor
        table_costs = compute_table_costs(gains, batch.field_bits, lut_penalty)
        return gains - table_costs - lut_penalty * student.estimate_additional_luts(batch)

    def _try_mode(self, readout: StudentReadout, mode: Mode) -> bool:
        return self._try_readout(readout.add_table(mode, self.student.compute_addresses(mode)))

    def _try_readout(self, readout: StudentReadout) -> bool:
        """Refit `readout`, keep it if it lowers the cost, and return whether it was kept."""
        readout, gains = readout.refit_tables(self._lut_penalty, BACKFIT_SWEEP_COUNT)
        student = self.student.replace_readout(self._output_index, readout)
        table_costs = compute_table_costs(gains, readout.mode_batch.field_bits, self._lut_penalty)
        loss = readout.objective.compute_loss(readout.scores)
        cost = loss + table_costs.sum() + self._lut_penalty * student.field_luts
        if is_better := bool(cost < self._cost or not self._readout.modes):
            self.student, self._cost = student, cost
        return is_better
