"""Small tables for functions of a wide value, such as the logarithm of a sum.

A table's address is the sum of up to four copies of the value, each shifted and saturated
differently. That compresses the value much as a floating-point format would, for a few LUTs a bit.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.ir.formats import Format
from photrig.ir.operations import Affine, Requantize, RoundingMode, build_sparse_affine

_OFFSET_COST = 1.5  # The factor on the squared error that an origin other than zero must gain.


@dataclass(frozen=True)
class Compander:
    """address = the sum over `segments` of (code - origin), rounded down and saturated to each.

    The sum is offset so that the lowest address is zero.

    Attributes:
        origin: The code at which the resolution is finest.
        segments: Formats whose exponents are right shifts in bits.
    """

    origin: int
    segments: tuple[Format, ...]

    @property
    def finest_shift(self) -> int:
        """The number of low bits of a code that the address ignores."""
        return min(segment.exponent for segment in self.segments)

    def compute_addresses(self, codes: IntArray) -> IntArray:
        """Return the address of each of `codes`, in the same shape."""
        return np.sum(
            [
                ((codes - self.origin) >> segment.exponent).clip(segment.low, segment.high)
                - segment.low
                for segment in self.segments
            ],
            axis=0,
        )

    def compute_cell_centers(self) -> FloatArray:
        """Return the mean of the codes that give each address, shaped (addresses,)."""
        grids = [np.arange(s.low, s.high + 2) << s.exponent for s in self.segments]
        edges = self.origin + np.unique(np.concatenate(grids))
        addresses, first_cells = np.unique(self.compute_addresses(edges[:-1]), return_index=True)
        starts = edges[np.r_[first_cells, -1]]
        # Some addresses never occur. Interpolated entries keep the table smooth.
        return np.interp(
            np.arange(addresses[-1] + 1), addresses, (starts[:-1] + starts[1:] - 1) / 2
        )


def select_compander(
    codes: IntArray,
    limits: tuple[int, int],
    address_bits: int,
    compute_error: Callable[[FloatArray], float],
) -> Compander:
    """Return the compander with the least product of error and cost.

    Args:
        codes: A sample of the value's codes, shaped (values,).
        limits: The lowest and the highest code that must not saturate.
        address_bits: The width of the address.
        compute_error: Gives the squared error of the tabulated function when its argument, shaped
            (values,), replaces `codes`.
    """

    def compute_cost(compander: Compander) -> tuple[float, int]:
        error = compute_error(compander.compute_cell_centers()[compander.compute_addresses(codes)])
        cost = len(compander.segments) * (_OFFSET_COST if compander.origin else 1)
        return cost * error, len(compander.segments)

    origins = dict.fromkeys([0, limits[0], int(np.clip(np.median(codes), *limits))])
    return min(
        dict.fromkeys(_iterate_companders([*origins], limits, address_bits)), key=compute_cost
    )


def _iterate_companders(
    origins: Sequence[int], limits: tuple[int, int], address_bits: int
) -> Iterator[Compander]:
    for origin, count_bits, ratio_bits in product(origins, (0, 1, 2), (1, 2, 3)):
        low, high = min(limits[0] - origin, 0), max(limits[1] - origin, 1)
        top_shift = Format(low, high, 0).bits - max(address_bits - count_bits, 2)
        shifts = {max(top_shift - ratio_bits * k, 0) for k in range(1 << count_bits)}
        full = Format.from_bits(max(address_bits - count_bits, 2), signed=low < 0)
        segments = (
            Format(max(full.low, low >> shift), min(full.high, math.ceil(high / 2**shift)), shift)
            for shift in sorted(shifts)
        )
        yield Compander(origin, tuple(segments))


def build_address_layers(
    prefix: str, source: str, source_width: int, companders: Sequence[tuple[int, Compander]]
) -> tuple[Affine, Requantize, Affine]:
    """Return the layers `prefix`_copies, `prefix`_segments and `prefix`_addresses.

    Args:
        prefix: The start of their names.
        source: The name of the layer that they read.
        source_width: Its number of elements.
        companders: For each address, the index of an element of `source`, and its compander.
    """
    copies = [(index, c.origin) for index, c in companders for _ in c.segments]
    copy_layer = build_sparse_affine(
        f"{prefix}_copies",
        (source,),
        source_width,
        [{index: 1} for index, _ in copies],
        [-origin for _, origin in copies],
    )
    segments = tuple(segment for _, compander in companders for segment in compander.segments)
    segment_layer = Requantize(
        f"{prefix}_segments", (copy_layer.name,), segments, RoundingMode.FLOOR
    )
    ends = np.cumsum([len(compander.segments) for _, compander in companders]).tolist()
    groups = [range(start, end) for start, end in zip([0, *ends], ends, strict=False)]
    address_layer = build_sparse_affine(
        f"{prefix}_addresses",
        (segment_layer.name,),
        len(segments),
        [dict.fromkeys(group, 1) for group in groups],
        [-sum(segments[k].low for k in group) for group in groups],
    )
    return copy_layer, segment_layer, address_layer
