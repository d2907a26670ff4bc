"""The threshold of a new design, until the user sets working points."""

import numpy as np

from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint
from photrig.lowering.calibration import CalibrationSet
from photrig.metrics.roc import roc_curve
from photrig.task import BinaryClassification, Regression


def compute_default_working_point(
    design: Design, calibration: CalibrationSet, output_index: int, mistag: float | None = None
) -> WorkingPoint:
    """Return the working point named "default".

    Without `mistag`, the threshold is a score of zero for two classes, the maximum of efficiency
    minus mistag for more classes, and the median for a regression.

    Args:
        design: The design whose scores are thresholded.
        calibration: The events on which the threshold is set.
        output_index: The index of the score.
        mistag: The fraction of the background to accept.
    """
    match calibration.task:
        case BinaryClassification() if not mistag:
            threshold = 0.0
        case Regression():
            threshold = float(np.median(design.evaluate(calibration.X)[:, output_index]))
        case _:
            rows = calibration.validation if design.may_overfit else slice(None)
            codes = design.evaluate(calibration.X[rows])[:, output_index]
            is_signal = calibration.select_signal(output_index)[rows]
            curve = roc_curve(is_signal, codes, calibration.weights[rows])
            best = np.argmax(curve.efficiency - curve.mistag)
            threshold = curve.find_threshold(mistag) if mistag else curve.thresholds[best]
    format = design.score_formats[output_index]
    # A score that saturates at the lowest code is never accepted.
    code = format.clamp_threshold(max(threshold, format.low + 1))
    return WorkingPoint("default", code, output_index)
