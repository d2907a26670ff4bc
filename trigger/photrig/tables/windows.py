"""Windows: the six bits of a port, or of the difference of two ports, that tables can read."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.ir.formats import Format
from photrig.learn.standardise import limit_mode_weight

WINDOW_BITS = 6
WINDOW_CELL_COUNT = 1 << WINDOW_BITS
_ALIGNMENT_CELLS = 8  # A window starts at a multiple of this, so that its low bits need no adder.
_SATURATION_LUTS = 5
_ADDER_LUTS = 8
_SLOPE_BITS = 4
_WIDENING_BITS = 3
_MIN_TAIL_EVENTS = 5
_NARROWING_BITS = 1
_MIN_LOWER_FRACTION = 0.3


@dataclass(frozen=True)
class Window:
    """cell = clip((sum of weight * code over the taps - start) >> shift, 0, 63).

    Attributes:
        taps: Pairs of a port index and an integer weight.
        start: The sum at the lower edge of cell 0.
        shift: The right shift in bits; negative for a left shift.
        lut_count: The estimated LUTs of the sum and the saturation.
    """

    taps: tuple[tuple[int, int], ...]
    start: int
    shift: int
    lut_count: int

    @classmethod
    def from_port(
        cls,
        port_index: int,
        format: Format,
        codes: IntArray,
        weights: FloatArray,
        min_extra_bits: int = 3,
    ) -> Self:
        """Return the port's upper bits, which take no LUTs, unless the events fill few cells.

        Args:
            port_index: The port's column in `codes`.
            format: The port's format.
            codes: Port codes, shaped (events, ports).
            weights: Non-negative event weights, shaped (events,).
            min_extra_bits: The gain in resolution for which a saturation is worth its LUTs.
        """
        full = cls(((port_index, 1),), format.low, format.bits - WINDOW_BITS, 0)
        return (
            full.refine_range(codes, weights, tail_fraction=0.01, min_extra_bits=min_extra_bits)
            or full
        )

    @classmethod
    def from_port_difference(
        cls, port_index: int, other_index: int, codes: IntArray, weights: FloatArray
    ) -> Self:
        """Return a window on the residual of one port's linear regression on another.

        Args:
            port_index: The column of the port that is predicted.
            other_index: The column of the predictor.
            codes: Port codes, shaped (events, ports).
            weights: Non-negative event weights, shaped (events,).
        """
        (_, covariance), (_, variance) = np.cov(codes[:, [port_index, other_index]].T)
        mantissa, exponent = math.frexp(covariance / variance)
        slope_code = round(math.ldexp(mantissa, _SLOPE_BITS))
        taps = (
            (port_index, 1 << max(_SLOPE_BITS - exponent, 0)),
            (other_index, -slope_code << max(exponent - _SLOPE_BITS, 0)),
        )
        sums = _sum_taps(taps, codes)
        shift = max(int(np.ptp(sums)).bit_length() + 1 - WINDOW_BITS, 0)
        full = cls(taps, int(sums.min()) >> shift << shift, shift, 0)
        window = full.refine_range(codes, weights, tail_fraction=0.01, min_extra_bits=1) or full
        adder_count = min(slope_code.bit_count(), 2)
        return replace(window, lut_count=_SATURATION_LUTS + _ADDER_LUTS * adder_count)

    def refine_range(
        self, codes: IntArray, weights: FloatArray, *, tail_fraction: float, min_extra_bits: int
    ) -> Self | None:
        """Return the finest window on the same sum that covers the bulk of the events.

        Args:
            codes: Port codes, shaped (events, ports).
            weights: Non-negative event weights, shaped (events,).
            tail_fraction: The fraction of the weight that may saturate at each end.
            min_extra_bits: If the resolution improves by fewer bits, the result is None.
        """
        sums = _sum_taps(self.taps, codes)
        weights = limit_mode_weight(sums, weights, float(np.median(sums)))  # Such as zero padding.
        low, high = np.quantile(
            sums, [tail_fraction, 1 - tail_fraction], weights=weights, method="inverted_cdf"
        )
        if low == high:
            low, high = sums.min(), sums.max()
        for shift in range(self.shift + 1 - min_extra_bits):
            first_cell = (int(low) >> shift) // _ALIGNMENT_CELLS * _ALIGNMENT_CELLS
            unused_count = WINDOW_CELL_COUNT - 1 - ((int(high) >> shift) - first_cell)
            if unused_count >= 0:
                margin = unused_count // (2 * _ALIGNMENT_CELLS) * _ALIGNMENT_CELLS
                start = max((first_cell - margin) << shift, self.start)
                return type(self)(self.taps, start, shift, _SATURATION_LUTS)
        return None

    def iterate_wider_windows(self, codes: IntArray) -> Iterator[Self]:
        """Yield ever wider windows on the same sum, while enough events lie beyond the last.

        Args:
            codes: Port codes, shaped (events, ports).
        """
        sums, window = _sum_taps(self.taps, codes), self
        while True:
            offsets, size = sums - window.start, WINDOW_CELL_COUNT * 2.0**window.shift
            if np.count_nonzero((offsets < 0) | (offsets >= size)) < _MIN_TAIL_EVENTS:
                return
            shift = max(window.shift + _WIDENING_BITS, 0)
            # The new window is centred on the old one, unless no event lies that low.
            start = max(window.start - (WINDOW_CELL_COUNT // 2 << shift), int(sums.min()))
            window = replace(window, start=start >> shift << shift, shift=shift)
            yield window

    def iterate_lower_windows(self, codes: IntArray, weights: FloatArray) -> Iterator[Self]:
        """Yield ever finer windows that start at zero, while they cover enough events.

        Args:
            codes: Port codes, shaped (events, ports).
            weights: Non-negative event weights, shaped (events,).
        """
        sums = _sum_taps(self.taps, codes)
        for shift in range(self.shift - _NARROWING_BITS, -1, -_NARROWING_BITS):
            if np.average(sums < WINDOW_CELL_COUNT << shift, weights=weights) < _MIN_LOWER_FRACTION:
                return
            yield type(self)(self.taps, 0, shift, _SATURATION_LUTS)

    def compute_cells(self, codes: IntArray) -> IntArray:
        """Return each event's cell, shaped (events,), for port `codes` shaped (events, ports)."""
        offsets = _sum_taps(self.taps, codes) - self.start
        cells = offsets << max(-self.shift, 0) >> max(self.shift, 0)
        return np.clip(cells, 0, WINDOW_CELL_COUNT - 1)


def _sum_taps(taps: tuple[tuple[int, int], ...], codes: IntArray) -> IntArray:
    return np.sum([weight * codes[:, port_index] for port_index, weight in taps], axis=0)
