"""The LUT and latency axes of the plots that compare designs."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from photrig.arrays import FloatArray
from photrig.report.section import format_quantity
from photrig.report.style import RED

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# A limit above this multiple of the largest design is named, but is not on the axis.
_MAX_LIMIT_TO_SIZE_RATIO = 5
_MAX_TICK_COUNT = 7


@dataclass(frozen=True)
class SizeAxis:
    """A horizontal axis of design sizes.

    Attributes:
        key: Its name in file names.
        name: Its name in captions.
        label: The axis label.
        unit: The unit of its values.
    """

    key: str
    name: str
    label: str
    unit: str

    def get_size(self, lut_count: float, latency_ns: float) -> float:
        """Return the position on this axis of a design with `lut_count` and `latency_ns`."""
        return max(lut_count, 1) if self is LUT_AXIS else latency_ns

    def format_axis(self, axes: Axes, sizes: FloatArray, limit: float | None = None) -> None:
        """Scale and label the x axis of `axes` for `sizes`, and draw the `limit`, if any."""
        low, high = float(sizes.min()), float(sizes.max())
        if limit:
            label = f"Limit: {format_quantity(limit)} {self.unit}"
            if limit <= _MAX_LIMIT_TO_SIZE_RATIO * high:
                axes.axvline(limit, color=RED, linestyle=":", linewidth=1.4, label=label)
                low, high = min(low, limit), max(high, limit)
            else:
                axes.plot([], [], " ", label=f"{label} \N{RIGHTWARDS ARROW}")
        axes.set_xlabel(self.label)
        if self is not LUT_AXIS:
            axes.set_xlim(0, 1.1 * high or 1)
            return
        low, high = low / 1.6, high * 1.6
        axes.set(xscale="log", xlim=(low, high))
        for digits in ((1, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
            ticks = [d * 10**p for p in range(8) for d in digits if low <= d * 10**p <= high]
            if len(ticks) <= _MAX_TICK_COUNT:
                break
        axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
        axes.set_xticks([], minor=True)


LUT_AXIS = SizeAxis("luts", "LUTs", "LUT (estimate)", "LUT")
LATENCY_AXIS = SizeAxis("latency", "latency", "Latency (estimate) [ns]", "ns")
