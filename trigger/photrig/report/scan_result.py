"""The results of a scan over bit widths. The field names are keys of report.json."""

import msgspec

from photrig.budget.quantities import Latency, Resources
from photrig.display import Displayable
from photrig.metrics.performance import TaggerComparison, TriggerPerformance


class LayerSensitivity(msgspec.Struct, frozen=True):
    """The effect of narrowing one layer of an otherwise wide design.

    Attributes:
        residual: The RMS change of the scores, divided by their standard deviation.
        change: The change of the scan's metric.
    """

    residual: float
    change: float


class WidthScanRow(msgspec.Struct, frozen=True):
    """The results at one width.

    Attributes:
        bits: The width of every layer.
        value: The scan's metric on the test events.
        error: The standard error of `value` minus the float model's. None for a regression.
        layers: The effect of narrowing only one layer to `bits`, by layer name.
        costliest: The key of `layers` with the largest residual.
        resources: The design's resources.
        latency: The design's latency.
        working_point: The comparison with the float model at the same rate, if rates are measured.
    """

    bits: int
    value: float
    error: float | None
    layers: dict[str, LayerSensitivity]
    costliest: str
    resources: Resources
    latency: Latency
    working_point: TaggerComparison | None = None


class WidthScanResult(Displayable, msgspec.Struct, frozen=True):
    """The results at every width.

    Attributes:
        metric: The name of the metric: "AUC" or "RMS error".
        float_value: The float model's metric on the test events.
        part: The FPGA's part number.
        clock_mhz: The clock frequency in MHz.
        source: The source of the resources and latencies.
        rows: One row per width.
        floating: The float model's working points, if rates are measured.
    """

    metric: str
    float_value: float
    part: str
    clock_mhz: float
    source: str
    rows: tuple[WidthScanRow, ...]
    floating: TriggerPerformance | None = None
