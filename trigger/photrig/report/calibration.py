"""The report's section on a regression's response and resolution, before and after calibration."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.design.design import Design
from photrig.metrics.response import find_raw_feature, measure_response
from photrig.metrics.roc import compute_rms_error
from photrig.report.section import MetricTile, Section, Table
from photrig.report.style import BLUE, GREY, ORANGE, Plot, escape_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MIN_BIN_EVENTS = 30
_TARGET_BIN_COUNT, _FEATURE_BIN_COUNT = 10, 24
_ETA_PATTERN = re.compile(r"(?<![a-z])eta(?![a-z])|Eta(?![a-z])|(?<![A-Z])ETA(?![A-Z])")
_MIN_LOG_AXIS_RATIO = 8
_LABELS = {"raw": "Before", "fixed": "After"}

_Record = dict[str, Any]  # An entry of report.json.


def build_calibration_section(
    design: Design, target_name: str, X: FloatArray, y: FloatArray, weights: FloatArray
) -> Section | None:
    """Build the section on the last score of `design`, or return None if it would add nothing.

    A response needs positive targets. For others, only a design that also has class scores gets
    the section, with the RMS error.

    Args:
        design: A regression, or a classifier with an extra target.
        target_name: The name of what it predicts.
        X: The raw features of the test events, shaped (events, at least the model's features).
        y: Their targets, shaped (events,).
        weights: Their signed weights, shaped (events,).
    """
    if not weights.sum() > 0:
        return None
    X = X[:, : len(design.model_features)]
    predictions = {"fixed": design.decision_function(X).reshape(len(X), -1)[:, -1]}
    rms_error = compute_rms_error(y, predictions["fixed"], weights)
    data: _Record = {"target": target_name, "events": len(y), "rms_error": rms_error}
    text = f'The RMS error of "{target_name}" is {rms_error:.4g} in {len(y):,} test rows.'
    if y.min() <= 0:
        if design.extra_target_index is None:
            return None
        summary = {"Regression": f"RMS error {rms_error:.4g} in {target_name}"}
        return Section("Calibration", text, summary=summary, data={"calibration": data})

    is_flat = not design.data.set_features
    raw_index = find_raw_feature(X, y, np.abs(weights)) if is_flat else None
    text += " Response is prediction / true value, and resolution is its standard deviation over"
    text += " its mean."
    if raw_index is not None:
        raw, port = X[:, raw_index], design.inputs[raw_index]
        predictions = {"raw": np.where(raw == design.data.missing, port.fill, raw)} | predictions
        data["raw_feature"] = port.name
        text += f' "Before" is the input "{port.name}" itself.'

    def measure_rows(rows: IntArray) -> _Record:
        return {
            kind: measure_response(values[rows], y[rows], weights[rows])._asdict()
            for kind, values in predictions.items()
        }

    def measure_curve(values: FloatArray, bins: Iterator[IntArray]) -> list[_Record]:
        return [
            {"low": values[rows].min(), "high": values[rows].max(), "mean": values[rows].mean()}
            | {"events": len(rows)}
            | measure_rows(rows)
            for rows in bins
            if weights[rows].sum() > 0
        ]

    all_rows = np.arange(len(y))
    data |= measure_rows(all_rows)
    data["by_target"] = measure_curve(y, _iterate_bins(np.log(y), all_rows, _TARGET_BIN_COUNT))
    curves = {"target": (f"True {target_name}", data["by_target"])}
    responses = next(iter(predictions.values())) / y
    if is_flat and (index := _select_feature(design, X, responses, raw_index)) is not None:
        bins = _iterate_feature_bins(X[:, index], design.data.missing)
        data |= {"feature": design.features[index], "by_feature": measure_curve(X[:, index], bins)}
        curves["feature"] = design.features[index], data["by_feature"]
    curves = {key: curve for key, curve in curves.items() if curve[1]}

    after = f"response {data['fixed']['mean']:.3f}, resolution {data['fixed']['resolution']:.1%}"
    note = f"response {data['fixed']['mean']:.3f}"
    if raw_index is not None:
        after += f" (before: {data['raw']['mean']:.3f}, {data['raw']['resolution']:.1%})"
        note = f"{data['raw']['resolution']:.1%} before calibration"
    return Section(
        "Calibration",
        text,
        plots=[
            Plot(
                f"{title.lower()}_by_{key}",
                f"{title} against {label}. Bars span the bins.",
                partial(_draw_curve, label, bins, title, field),
                (5.4, 3.2),
            )
            for key, (label, bins) in curves.items()
            for title, field in (("Response", "mean"), ("Resolution", "resolution"))
        ],
        tables=[_build_table(*curve) for curve in list(curves.values())[:1]],
        summary={"Calibration": after},
        data={"calibration": data},
        tiles=[MetricTile("Resolution", f"{data['fixed']['resolution']:.1%}", note)],
    )


def _select_feature(
    design: Design, X: FloatArray, responses: FloatArray, raw_index: int | None
) -> int | None:
    """Return the feature named like eta, or else that on which `responses` depend most."""
    indices = [index for index in range(X.shape[1]) if index != raw_index]
    for index in indices:
        if _ETA_PATTERN.search(design.features[index]):
            return index
    deviations = responses - responses.mean()

    def compute_explained_variance(index: int) -> float:
        bins = _iterate_feature_bins(X[:, index], design.data.missing)
        return sum(deviations[rows].sum() ** 2 / len(rows) for rows in bins)

    return max(indices, key=compute_explained_variance, default=None)


def _iterate_feature_bins(values: FloatArray, missing: float) -> Iterator[IntArray]:
    return _iterate_bins(values, np.flatnonzero(values != missing), _FEATURE_BIN_COUNT)


def _iterate_bins(values: FloatArray, rows: IntArray, bin_count: int) -> Iterator[IntArray]:
    """Split `rows` into equal ranges of `values`, merged until each has MIN_BIN_EVENTS rows."""
    if not rows.size:
        return
    rows = rows[np.argsort(values[rows], kind="stable")]
    ordered, start = values[rows], 0
    low, high = np.quantile(ordered, [0.001, 0.999])
    for end in ordered.searchsorted(np.linspace(low, high, bin_count + 1)[1:-1]).tolist():
        if min(end - start, len(rows) - end) >= MIN_BIN_EVENTS:
            yield rows[start:end]
            start = end
    yield rows[start:]


def _list_kinds(record: Mapping[str, Any]) -> list[str]:
    return [kind for kind in _LABELS if kind in record]


def _build_table(label: str, bins: Sequence[_Record]) -> Table:
    kinds = _list_kinds(bins[0])
    header = [label, "Test rows"]
    header += [
        f"{title} {_LABELS[k].lower()}" for title in ("Response", "Resolution") for k in kinds
    ]
    rows = [
        [
            f"{b['low']:.4g} to {b['high']:.4g}",
            f"{b['events']:,}",
            *(f"{b[kind]['mean']:.3f}" for kind in kinds),
            *(f"{b[kind]['resolution']:.1%}" for kind in kinds),
        ]
        for b in bins
    ]
    return Table(header, rows)


def _draw_curve(label: str, bins: Sequence[_Record], title: str, field: str, axes: Axes) -> None:
    low, high, mean = np.array([(b["low"], b["high"], b["mean"]) for b in bins]).T
    x_errors = np.abs(np.array([low, high]) - mean)
    for kind in _list_kinds(bins[0]):
        heights, colour = [b[kind][field] for b in bins], BLUE if kind == "fixed" else ORANGE
        axes.errorbar(
            mean, heights, None, x_errors, "o", ms=4, lw=1.2, color=colour, label=_LABELS[kind]
        )
    if field == "mean":
        axes.axhline(1, color=GREY, lw=1)
    else:
        axes.set_ylim(bottom=0)
    if 0 < _MIN_LOG_AXIS_RATIO * low[0] < high[-1] and high[-1] > 4 * np.median(mean):
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()  # They would take most of the time to draw.
    axes.grid(color=GREY, alpha=0.3)
    axes.set(xlabel=escape_label(label), ylabel=title)
    axes.legend()
