"""Plots of ROC curves, score distributions and regression residuals."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from photrig.arrays import FloatArray
from photrig.metrics.roc import roc_curve
from photrig.report.run_result import RunResult
from photrig.report.style import BLUE, COLOURS, FOREGROUND_COLOUR, ORANGE, Plot, escape_label
from photrig.task import BinaryClassification, MulticlassClassification, Regression

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ROC_POINT_COUNT = 400
_HISTOGRAM_BIN_COUNT = 50

_FIXED_LINE_STYLE = {"color": BLUE, "linewidth": 3, "zorder": 2.1}
_FLOAT_LINE_STYLE = {"color": FOREGROUND_COLOUR, "linewidth": 1.1, "linestyle": "--", "zorder": 2.2}


def build_accuracy_plots(result: RunResult) -> list[Plot]:
    """Build the accuracy plots for the task of `result`."""
    match task := result.design.task:
        case Regression():
            caption = "Prediction minus target, weighted by the event weights."
            return [Plot("errors", caption, partial(_draw_residuals, result, task.target_name))]
        case MulticlassClassification():
            caption = "Each class against the rest, in fixed point"
            caption += "." if result.float_scores is None else " (colour) and float (dashed)."
            return [Plot("roc", caption, partial(_draw_class_roc_curves, result))]
        case BinaryClassification():
            roc_caption = "ROC curves. Lower and to the right is better."
            scores_caption = "The firmware's scores. Dotted lines are the thresholds."
            return [
                Plot("roc", roc_caption, partial(_draw_model_roc_curves, result)),
                Plot("scores", scores_caption, partial(_draw_score_histograms, result)),
            ]
        case _:
            raise NotImplementedError(f"there are no accuracy plots for {task.description}")


def _get_line_style(model_index: int) -> dict[str, Any]:
    """Return the style for an index into `RunResult.model_scores`."""
    if model_index == 0:
        return _FIXED_LINE_STYLE
    if model_index == 1:
        return _FLOAT_LINE_STYLE
    return {"color": COLOURS[(model_index - 1) % len(COLOURS)], "linewidth": 1.1}


def _draw_model_roc_curves(result: RunResult, axes: Axes) -> None:
    for index, model in enumerate(result.model_scores):
        style = _get_line_style(index)
        _draw_roc_curve(result, axes, model.scores, 0, label=escape_label(model.name), **style)
    axes.legend()


def _draw_class_roc_curves(result: RunResult, axes: Axes) -> None:
    float_style = _FLOAT_LINE_STYLE | {"linewidth": 0.7}
    for index, name in enumerate(result.design.task.output_names):
        _draw_roc_curve(result, axes, result.fixed_score_matrix, index, label=escape_label(name))
        if result.float_scores is not None:
            _draw_roc_curve(result, axes, result.float_score_matrix, index, **float_style)
    axes.legend(ncols=1 + len(result.design.task.output_names) // 7)


def _draw_roc_curve(
    result: RunResult, axes: Axes, scores: FloatArray, output_index: int, **style: Any
) -> None:
    is_signal = result.design.task.select_signal(result.y, output_index)
    curve = roc_curve(is_signal, scores[:, output_index], result.weights)
    # Resample at equal arc lengths, so that the file size is independent of the number of events.
    min_mistag = 0.5 / np.count_nonzero(~is_signal)
    heights = np.log(np.maximum(curve.mistag, min_mistag)) / np.log(min_mistag)
    arc_lengths = np.append(0, np.hypot(np.diff(curve.efficiency), np.diff(heights)).cumsum())
    indices = np.unique(arc_lengths.searchsorted(np.linspace(0, arc_lengths[-1], _ROC_POINT_COUNT)))
    axes.plot(curve.efficiency[indices], curve.mistag[indices], **style)
    axes.set(yscale="log", xlim=(0, 1), ylim=(min_mistag, 1))
    axes.set(xlabel="Signal efficiency", ylabel="Background mistag")


def _draw_score_histograms(result: RunResult, axes: Axes) -> None:
    scores, step = result.fixed_score_matrix[:, 0], result.design.score_formats[0].step
    # Each bin spans a whole number of codes, to avoid aliasing.
    bin_width = step * max(1, np.ceil(np.ptp(scores) / step / _HISTOGRAM_BIN_COUNT))
    edges = scores.min() - step / 2 + bin_width * np.arange(np.ptp(scores) // bin_width + 2)
    for label, name, colour in ((0, "Background", ORANGE), (1, "Signal", BLUE)):
        in_class = result.y == label
        weights = result.weights[in_class] / result.weights[in_class].sum()
        fractions = np.histogram(scores[in_class], edges, weights=weights)[0]
        fill_colour = colour + "44"
        axes.stairs(
            fractions, edges, fill=True, facecolor=fill_colour, edgecolor=colour, lw=1.4, label=name
        )
    for point in (point for point in result.design.working_points if point.output == 0):
        boundary = (point.threshold - 0.5) * step
        axes.axvline(boundary, color=FOREGROUND_COLOUR, linestyle=":", linewidth=1.2)
    axes.set(xlabel="Score", ylabel="Fraction of the class", xlim=(edges[0], edges[-1]))
    axes.margins(y=0.2)
    axes.legend()


def _draw_residuals(result: RunResult, target_name: str, axes: Axes) -> None:
    edges = np.histogram_bin_edges(result.fixed_score_matrix[:, 0] - result.y, _HISTOGRAM_BIN_COUNT)
    for index, model in enumerate(result.model_scores):
        counts = np.histogram(model.scores[:, 0] - result.y, edges, weights=result.weights)[0]
        axes.stairs(counts, edges, label=escape_label(model.name), **_get_line_style(index))
    axes.set(xlabel=escape_label(f"Error in {target_name}"), ylabel="Events")
    axes.legend()
