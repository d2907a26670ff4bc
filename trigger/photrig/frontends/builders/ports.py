"""The input ports of an imported model: by default, 12 bits over each feature's whole range."""

import logging
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.emulator.encoding import encode_features
from photrig.ir.formats import Format
from photrig.ir.ports import FeaturePort
from photrig.lowering.calibration import CalibrationSet

DEFAULT_PORT_BITS = 12
MAX_PORT_BITS = 40
_WIDENING_BITS = 2
_ATTRIBUTION_EVENT_COUNT = 2000

# From ports, a mask of the features to round to them, and a number of leading events, to scores.
type RoundedScorer = Callable[[Sequence[FeaturePort], BoolArray, int], FloatArray]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PortPlanner:
    """Builds ports that cover given ranges.

    Attributes:
        calibration: The events.
        limits: The lowest and highest value of each feature, shaped (2, features).
        required_ports: The ports that the user or the model requires, by feature name.
        reserves_code: Which ports keep their lowest code for a missing value, shaped (features,).
    """

    calibration: CalibrationSet
    limits: FloatArray
    required_ports: Mapping[str, FeaturePort]
    reserves_code: BoolArray

    def build_ports(self, bits: int | IntArray) -> tuple[FeaturePort, ...]:
        """Return ports of `bits`, for all features or for each, with the finest possible steps.

        An integer feature gets no fraction bits, so its port may be narrower.
        """
        calibration, ports = self.calibration, []
        widths = np.broadcast_to(bits, len(calibration.feature_names)).copy()
        reserves_code = self.reserves_code.copy()
        if layout := calibration.set_layout:
            columns = np.array(layout.element_columns)
            widths[columns] = widths[columns].max(axis=0)
            reserves_code[columns] = reserves_code[columns].any(axis=0)
        for k, name in enumerate(calibration.feature_names):
            low, high = self.limits[:, k].tolist()
            is_signed = low < 0 or reserves_code[k] or not calibration.is_non_negative[k]
            format = _fit_format(
                low, high, int(widths[k]), is_signed, calibration.is_integer[k], reserves_code[k]
            )
            port = self.required_ports.get(name) or FeaturePort(name, format)
            fill = port.format.low * port.step if reserves_code[k] else calibration.fill_values[k]
            ports.append(replace(port, fill=float(fill)))
        return tuple(ports)

    def find_sufficient_widths(
        self,
        compute_scores: RoundedScorer,
        is_sufficient: Callable[[FloatArray], bool],
        may_widen: BoolArray,
    ) -> IntArray:
        """Return each port's width: DEFAULT_PORT_BITS, or more where rounding loses too much.

        Args:
            compute_scores: Scores the events with some of their features rounded.
            is_sufficient: Whether scores of all events are close enough to the model's.
            may_widen: Which features may get more bits, shaped (features,).
        """
        names, event_count = self.calibration.feature_names, len(self.calibration.X)
        widths = np.full(len(names), DEFAULT_PORT_BITS)
        may_widen = may_widen & [name not in self.required_ports for name in names]
        while (candidates := np.flatnonzero(may_widen & (widths < MAX_PORT_BITS))).size:
            ports = self.build_ports(widths)
            if is_sufficient(compute_scores(ports, np.ones(len(names), bool), event_count)):
                break
            masks = np.eye(len(names) + 1, len(names), dtype=bool)[[-1, *candidates]]
            expected, *rounded = (compute_scores(ports, m, _ATTRIBUTION_EVENT_COUNT) for m in masks)
            errors = np.array([np.mean((scores - expected) ** 2) for scores in rounded])
            if not errors.any():
                break
            widths[candidates[4 * errors >= errors.max()]] += _WIDENING_BITS
        return widths


def round_to_ports(X: FloatArray, ports: Sequence[FeaturePort]) -> FloatArray:
    """Return the filled features `X` (events, ports) as `ports` represent them."""
    return encode_features(X, ports, np.nan) * np.array([port.step for port in ports])


def log_wide_ports(ports: Sequence[FeaturePort], widths: IntArray) -> None:
    """Name those of `ports` whose `widths`, shaped (ports,), exceed the default."""
    wide = [
        f"{port.name} ({port.format.bits})"
        for port, bits in zip(ports, widths, strict=True)
        if min(bits, port.format.bits) > DEFAULT_PORT_BITS and not port.is_fixed
    ]
    if wide:
        listed = ", ".join(wide[:8]) + ", ..." * (len(wide) > 8)
        log.info("These inputs need more than %d bits: %s.", DEFAULT_PORT_BITS, listed)


def _fit_format(
    low: float, high: float, bits: int, is_signed: bool, is_integer: bool, reserves_code: bool
) -> Format:
    """Return the format of at most `bits` with the finest step in which no value saturates."""

    def is_covered(format: Format) -> bool:
        low_code, high_code = (round(value / format.step) for value in (low, high))
        return format.low + reserves_code <= low_code and high_code <= format.high

    exponent = math.frexp(max(-low, high))[1] - bits - 1
    while not is_covered(format := Format.from_bits(bits, exponent, signed=is_signed)):
        exponent += 1
    if not is_integer or exponent >= 0:
        return format
    formats = (Format.from_bits(count, signed=is_signed) for count in range(1, bits + 1))
    return next(filter(is_covered, formats))
