"""The candidate windows of a set's elements and of the event as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from photrig.arrays import IntArray
from photrig.ir.formats import Format
from photrig.ir.ports import FeaturePort
from photrig.set_layout import SetLayout
from photrig.tables.network.encodings import EncodedWindow, count_codes, encode_magnitudes
from photrig.tables.network.propagation import compute_window_cells
from photrig.tables.sets.elements import PackedSets
from photrig.tables.sets.propagation import SetEvents
from photrig.tables.windows import WINDOW_BITS, Window

MAX_PLAIN_FEATURES, MAX_ELEMENT_FEATURES = 24, 16  # The teacher's most important ones.
_MANTISSA_BITS = 3
MAGNITUDE_BITS = count_codes(_MANTISSA_BITS).bit_length() - 1
_ENCODER_LUTS, _FOLDING_LUTS, _SATURATION_LUTS = 11, 2, 3
_MASK_LUTS_PER_BIT = 0.25
_TAIL_FRACTION = 0.002


@dataclass(frozen=True)
class SetWindows:
    """The candidate windows.

    Attributes:
        layout: The arrangement of the ports.
        plain: Those on the plain features. The index after the last one is the element count.
        element: Those on the features of one element.
    """

    layout: SetLayout
    plain: list[Window]
    element: list[Window]

    @classmethod
    def from_sample(
        cls,
        layout: SetLayout,
        ports: Sequence[FeaturePort],
        sample: PackedSets,
        port_indices: Sequence[int],
    ) -> Self:
        """Choose windows on the `ports` for a `sample` of codes.

        Args:
            layout: The arrangement of the ports.
            ports: The input ports.
            sample: The codes of a few thousand events.
            port_indices: The ports that may be used, the most important first.
        """
        plain_count, rows = len(layout.plain_features), sample.present_rows
        plain = [
            window
            for k in [k for k in port_indices if k < plain_count][:MAX_PLAIN_FEATURES]
            for window in _list_port_windows(k, ports[k].format, sample.plain)
        ]
        formats = [ports[column].format for column in layout.element_columns[0]]
        if np.ptp(counts := sample.element_counts):
            mask_luts = _MASK_LUTS_PER_BIT * sum(format.bits for format in formats) + 1
            shift = int(counts.max()).bit_length() - WINDOW_BITS
            plain.append(Window(((plain_count, 1),), 0, shift, round(mask_luts * layout.set_size)))
        features = rank_set_features(layout, port_indices) if len(rows) else []
        element = [
            window
            for k in features[:MAX_ELEMENT_FEATURES]
            for window in _list_port_windows(k, formats[k], rows)
        ]
        return cls(layout, plain, element)

    @property
    def candidates(self) -> list[Window]:
        """The windows in the order of `TableNetwork.window_indices`."""
        return self.plain + self.element

    def read_sets(self, sets: PackedSets) -> SetEvents:
        """Return the cells for `sets` of port codes."""
        plain = compute_window_cells(self.plain, np.column_stack([sets.plain, sets.element_counts]))
        rows = compute_window_cells(self.element, sets.rows)
        return SetEvents(PackedSets(plain, rows, sets.offsets))

    def read_codes(self, codes: IntArray) -> SetEvents:
        """Return the cells for port `codes` shaped (events, ports)."""
        return self.read_sets(PackedSets.from_padded(*self.layout.split_features(codes)))


def rank_set_features(layout: SetLayout, port_indices: Sequence[int]) -> list[int]:
    """Return the indices of the set features of `layout`, in the order of their `port_indices`."""
    plain_count, width = len(layout.plain_features), len(layout.set_features)
    return list(dict.fromkeys((k - plain_count) % width for k in port_indices if k >= plain_count))


def _list_port_windows(index: int, format: Format, codes: IntArray) -> list[Window]:
    """Return a linear window on a port and, if the port is wider, a logarithmic one."""
    linear = Window.from_port(index, format, codes, np.ones(len(codes)), min_extra_bits=1)
    if format.bits - format.signed <= WINDOW_BITS:
        return [linear]
    return [linear, _build_magnitude_window(index, format, codes[:, index])]


def _build_magnitude_window(index: int, format: Format, codes: IntArray) -> EncodedWindow:
    """Return the window on the logarithm of a port's magnitude, in one's complement."""
    bits = format.bits - format.signed
    used_bits = int(np.quantile(np.maximum(codes, ~codes), 1 - _TAIL_FRACTION)).bit_length()
    width = min(bits, MAGNITUDE_BITS)
    shift = max(used_bits - width, 0)
    cells = encode_magnitudes(np.arange(1 << width), _MANTISSA_BITS).tolist()
    lut_count = _ENCODER_LUTS + _SATURATION_LUTS * (shift + width < bits)
    if format.signed:
        start, cells = -1 << shift + width, cells[::-1] + cells
        return EncodedWindow(((index, 1),), start, shift, lut_count + _FOLDING_LUTS, tuple(cells))
    return EncodedWindow(((index, 1),), 0, shift, lut_count, tuple(cells))
