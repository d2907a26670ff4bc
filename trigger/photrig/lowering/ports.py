"""The choice of each raw feature's input format."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from photrig.arrays import FloatArray
from photrig.errors import InputError
from photrig.ir.formats import Format
from photrig.ir.ports import MAX_INPUT_BITS, FeaturePort
from photrig.learn.ramps import Ramp
from photrig.lowering.calibration import CalibrationSet

# A regression's port extends this many times as far from the clip as the most distant event.
TAIL_HEADROOM = 1.5


def build_input_ports(
    calibration: CalibrationSet,
    low: FloatArray,
    high: FloatArray,
    bits: int | Sequence[int],
    fixed_ports: Mapping[str, FeaturePort],
    ramps: Sequence[Ramp] = (),
) -> tuple[FeaturePort, ...]:
    """Return ports that divide each feature's range into at least 2**bits steps.

    A non-negative feature gets no sign bit, and an integer feature gets no fraction bits. All
    elements of a set get the same ports, with the widest range and the finest step of any.

    Args:
        calibration: The events.
        low: The lower end of each range, in the feature's unit, shaped (features,).
        high: The upper end of each range, shaped (features,).
        bits: The resolution across the range, for all features or for each.
        fixed_ports: Ports whose formats are required, by the name of a plain or a set feature.
        ramps: The ports also cover these, at the same step. They cover a ramp without a length as
            far as the events reach, with `TAIL_HEADROOM`.
    """
    port_low, port_high = np.array([low, high])
    for ramp in ramps:
        k = ramp.feature
        extent = ramp.compute_values(calibration.feature_limits[:, k]).max()
        end = ramp.start + ramp.direction * (extent if ramp.length else TAIL_HEADROOM * extent)
        port_low[k], port_high[k] = min(port_low[k], end), max(port_high[k], end)
    port_low = np.where(calibration.is_non_negative, np.maximum(port_low, 0), port_low)
    exponents = np.frexp(high - low)[1] - 1 - bits
    exponents = np.where(calibration.is_integer, np.maximum(exponents, 0), exponents)
    if layout := calibration.set_layout:
        columns = np.array(layout.element_columns)
        port_low[columns], port_high[columns] = port_low[columns].min(0), port_high[columns].max(0)
        exponents[columns] = exponents[columns].min(0)
    ports, fixed_ports = [], calibration.resolve_ports(fixed_ports)
    for k, name in enumerate(calibration.feature_names):
        port = fixed_ports.get(name) or FeaturePort(
            name, _fit_format(name, port_low[k], port_high[k], int(exponents[k]))
        )
        ports.append(replace(port, fill=float(calibration.fill_values[k])))
    return tuple(ports)


def _fit_format(feature_name: str, low: float, high: float, exponent: int) -> Format:
    """Return the narrowest format with a step of 2**exponent that covers `low` to `high`."""
    low_code = math.floor(math.ldexp(low, -exponent))
    high_code = math.ceil(math.ldexp(high, -exponent))
    bits = max(~low_code, high_code, 1).bit_length() + (low_code < 0)
    if bits > MAX_INPUT_BITS:
        raise InputError(
            f'feature "{feature_name}" varies too little around {high:g} for {MAX_INPUT_BITS} '
            "bits; subtract its offset, or drop it"
        )
    return Format.from_bits(bits, exponent, signed=low_code < 0)
