"""The input ports of a compact design. They depend only on the events, not on the search."""

from collections.abc import Mapping

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.ir.ports import FeaturePort
from photrig.learn.ramps import Ramp
from photrig.learn.standardise import Standardiser
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.ports import build_input_ports

RANGE_STANDARD_DEVIATIONS = 3  # On either side of the mean, with the classes weighted equally.
RESOLUTION_BITS = 8  # Across that range.
MAX_EXTRA_RESOLUTION_BITS = 8  # For a feature whose bulk is much narrower than that range.
SET_RESOLUTION_BITS = 10  # Across the range of a set feature, without these tails:
_SET_TAIL_FRACTION = 0.0005
_QUARTILE_EVENT_COUNT = 2048


def build_compact_ports(
    calibration: CalibrationSet, fixed_ports: Mapping[str, FeaturePort] | None = None
) -> tuple[FeaturePort, ...]:
    """Return one port for each feature. Those of a regression cover every tail.

    Args:
        calibration: The events from which the ranges are measured.
        fixed_ports: Ports whose formats are required, by feature name.
    """
    X, is_classification = calibration.X, calibration.task.is_classification
    if not (layout := calibration.set_layout):
        low, high, bits = _measure_plain_ranges(calibration, X)
        plain_count = len(low)
    else:
        ends = np.quantile(calibration.elements, [_SET_TAIL_FRACTION, 1 - _SET_TAIL_FRACTION], 0)
        low, high = np.tile(ends, layout.set_size)
        bits, plain_count = np.full(len(low), SET_RESOLUTION_BITS), len(layout.plain_features)
        if plain_count:
            plain = _measure_plain_ranges(calibration, X[:, :plain_count])
            low, high, bits = np.r_[plain[0], low], np.r_[plain[1], high], np.r_[plain[2], bits]
    ramps = []
    for k in range(0 if is_classification else plain_count):
        ramps += [Ramp(k, low[k], -1), Ramp(k, high[k], 1)]
    return build_input_ports(calibration, low, high, bits.tolist(), fixed_ports or {}, ramps)


def _measure_plain_ranges(
    calibration: CalibrationSet, X: FloatArray
) -> tuple[FloatArray, FloatArray, IntArray]:
    """Return the lower ends, the upper ends and the resolutions in bits for the columns `X`."""
    is_classification = calibration.task.is_classification
    labels = calibration.y if is_classification else None
    standardiser = Standardiser.fit(
        X, labels, calibration.weights, calibration.data_options.missing
    )
    mean, scale = np.array([standardiser.center, standardiser.scale])
    low = np.maximum(mean - RANGE_STANDARD_DEVIATIONS * scale, X.min(axis=0))
    high = np.minimum(mean + RANGE_STANDARD_DEVIATIONS * scale, X.max(axis=0))

    # A heavy tail inflates the standard deviation. Each doubling beyond the bulk adds one bit.
    bulk_widths = np.ptp(np.quantile(X[:_QUARTILE_EVENT_COUNT], [0.25, 0.75], axis=0), axis=0)
    ratios = scale / np.where(bulk_widths > 0, bulk_widths, scale)
    return low, high, RESOLUTION_BITS + np.frexp(ratios)[1].clip(0, MAX_EXTRA_RESOLUTION_BITS)
