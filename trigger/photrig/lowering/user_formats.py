"""The input and score formats that a goal requires."""

import logging
from dataclasses import replace

import numpy as np

from photrig.arrays import FloatArray
from photrig.design.design import Design
from photrig.design.input_ranges import InputRanges, warn_of_lost_values
from photrig.design.working_points import WorkingPoint
from photrig.emulator.encoding import encode_features
from photrig.errors import InputError, format_unknown_name
from photrig.ir.operations import Requantize
from photrig.ir.ports import FeaturePort
from photrig.learn.protocol import ScoreFunction
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal

# Beyond these limits, a format is named as a likely cause of a loss of accuracy.
_NOTABLE_SATURATED_FRACTION = 0.01
_MIN_STEPS_PER_STANDARD_DEVIATION = 8

log = logging.getLogger(__name__)


def apply_input_formats(
    model: ScoreFunction, calibration: CalibrationSet, goal: Goal
) -> CalibrationSet:
    """Round the features to the required formats, and score the events again.

    No width can recover what these formats lose, so the searches compare with the new scores.

    Args:
        model: The float model.
        calibration: The events.
        goal: Its `input_formats` are applied.
    """
    ports = list(calibration.resolve_ports(goal.parse_input_ports()).values())
    if not ports:
        return calibration
    for port in ports:
        if port.name not in calibration.feature_names:
            layout = calibration.set_layout
            names = layout.plain_features + layout.set_features if layout else None
            raise InputError(
                format_unknown_name("feature", port.name, names or calibration.feature_names)
            )
    for name, port in goal.parse_input_ports().items():
        warn_of_lost_values(InputRanges.from_ports([port]), _select_values(calibration, name))
    columns = [calibration.feature_names.index(port.name) for port in ports]
    X = calibration.X.copy()
    steps = np.array([port.step for port in ports])
    X[:, columns] = encode_features(X[:, columns], ports, np.nan) * steps
    return replace(calibration, X=X, scores=model.compute_scores(X))


def apply_score_format(design: Design, goal: Goal) -> Design:
    """Append to `design` a layer that rounds and saturates to the `score_format` of `goal`."""
    if (format := goal.parse_score_format()) is None:
        return design
    rounding = Requantize("score", (design.score_layer,), (format,) * len(design.outputs))
    placeholder = WorkingPoint("default", format.low)  # The old threshold may be out of range.
    return design.replace(layers=(*design.layers, rounding), working_points=(placeholder,))


def log_lossy_formats(calibration: CalibrationSet, goal: Goal) -> None:
    """Name the formats of `goal` that can explain a loss of accuracy on `calibration`."""
    ports = [
        (f'"{name}"', _select_values(calibration, name), port)
        for name, port in goal.parse_input_ports().items()
    ]
    if score_format := goal.parse_score_format():
        score_port = FeaturePort("score", score_format)
        ports.append(("the score", calibration.scores.reshape(-1, 1), score_port))
    for label, values, port in ports:
        ranges = InputRanges.from_ports([port])
        is_coarse = port.step * _MIN_STEPS_PER_STANDARD_DEVIATION > values.std()
        if (fraction := ranges.find_out_of_range(values).mean()) > _NOTABLE_SATURATED_FRACTION:
            log.warning(
                "The format given for %s saturates in %.0f%% of the events.", label, 100 * fraction
            )
        elif is_coarse and np.any(ranges.round_values(values) != values):
            log.warning(
                "The step given for %s is coarse for a standard deviation of %.3g.",
                label,
                values.std(),
            )


def _select_values(calibration: CalibrationSet, name: str) -> FloatArray:
    """Return the column of the plain or set feature `name`, without padding: (values, 1)."""
    if (layout := calibration.set_layout) and name in layout.set_features:
        return calibration.elements[:, [layout.set_features.index(name)]]
    return calibration.X[:, [calibration.feature_names.index(name)]]
