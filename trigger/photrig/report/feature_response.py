"""The report's section on the efficiency, or a regression's response, against the leading features.

The bins are quantiles of the signal that become finer towards both ends, so that a fall in
efficiency among the hardest events is visible however few they are.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec.structs import replace

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.design.design import Design
from photrig.metrics.intervals import WeightedCount, build_count_terms, estimate_fraction
from photrig.report.feature_groups import group_ports
from photrig.report.run_result import apply_thresholds
from photrig.report.section import Section, Table
from photrig.report.style import BLUE, FOREGROUND_COLOUR, GREY, Plot, escape_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LEADING_FEATURE_COUNT = 3
MIN_BIN_EVENTS = 10
_LOWER_QUANTILES = np.array([0.001, 0.005, 0.02, 0.08, 0.2, 0.4])
_IMPORTANCE_VALUE_COUNT = 2**21  # The most feature values that the ranking emulates.
_MAX_IMPORTANCE_EVENTS = 1000
_MIN_LOG_AXIS_RATIO = 30

_BinRecord = dict[str, Any]  # One bin's entry in report.json.


def build_feature_response_section(
    design: Design,
    X: FloatArray,
    y: FloatArray | IntArray,
    weights: FloatArray,
    float_scores: FloatArray | None = None,
) -> Section:
    """Build the section on the first working point's efficiency, or on a regression's response.

    Args:
        design: The exported design.
        X: The raw inputs of the test events, shaped (events, ports).
        y: Their class indices or targets, shaped (events,).
        weights: Their signed weights, shaped (events,).
        float_scores: The float model's scores, shaped (events, outputs), if there is one.
    """
    task, point = design.task, design.working_points[0]
    signal = task.select_signal(y, point.output) & (weights != 0)
    leading_groups = rank_leading_features(design, X)
    X, y, weights = X[signal], y[signal], weights[signal]
    float_scores = None if float_scores is None else float_scores[signal]
    measurement: _Efficiency | _Response
    if task.is_classification:
        measurement = _Efficiency.from_design(design, X, float_scores)
        class_name = task.output_names[min(point.output, task.output_count - 1)]
        signal_name = f'class "{class_name}"' if task.output_count > 1 else "signal"
        text = (
            f"The fraction of the {signal_name} in the test sample that working point "
            f'"{point.name}" accepts, with 68% intervals.'
        )
    else:
        measurement = _Response.from_design(design, X, y, float_scores)
        text = "The mean prediction in the test sample, compared with the mean target."
    columns = dict(_compute_axis_values(design, X, name) for name in leading_groups)
    curves = {
        name: [
            {"low": values[rows].min(), "high": values[rows].max(), "mean": values[rows].mean()}
            | {"events": len(rows)}
            | measurement.measure_bin(rows, weights[rows])
            for rows in iterate_quantile_bins(values, design.data.missing)
            if weights[rows].sum() > 0
        ]
        for name, values in columns.items()
    }
    curves = {name: bins for name, bins in curves.items() if bins}
    rows = [
        [name, f"{b['low']:.4g} to {b['high']:.4g}", f"{b['events']:,}", *measurement.format_bin(b)]
        for name, bins in curves.items()
        for b in bins[:1] + bins[1:][-2:]
    ]
    header = ["Feature", "Range", "Test rows", *measurement.column_names]
    return Section(
        f"{measurement.title} against the leading features",
        f"{text} The features are those whose permutation changes the score most.",
        plots=[
            Plot(
                f"feature_{rank}",
                f"{measurement.title} against {name}. Bars span the bins.",
                partial(_draw_curve, name, bins, measurement),
                (5.4, 3.2),
            )
            for rank, (name, bins) in enumerate(curves.items(), 1)
        ],
        tables=[Table(header, rows, "The lowest bin and the two highest.", label_column_count=2)],
        data={"feature_response": curves},
    )


def rank_leading_features(design: Design, X: FloatArray) -> list[str]:
    """Return the names of the features whose permutation changes the first accept's score most.

    The elements of a set feature are permuted together, and named as in `group_ports`.

    Args:
        design: The design.
        X: Raw inputs, shaped (events, ports).
    """
    feature_count, output_index = len(design.model_features), design.working_points[0].output
    groups = {
        name: ports for name, ports in group_ports(design).items() if ports[0] < feature_count
    }
    event_count = _IMPORTANCE_VALUE_COUNT // (X.shape[1] * len(groups))
    event_count = min(max(event_count, 8), _MAX_IMPORTANCE_EVENTS)
    X = X[np.random.default_rng(0).permutation(len(X))[:event_count]]
    copies = np.tile(X, (1 + len(groups), 1, 1))
    for copy, ports in zip(copies[1:], groups.values(), strict=True):
        copy[:, ports] = np.roll(X[:, ports], 1, axis=0)
    codes = design.evaluate(copies.reshape(-1, X.shape[1]))[:, output_index].reshape(
        len(copies), -1
    )
    changes = np.abs(codes[1:] - codes[0]).sum(axis=1, dtype=np.float64)
    leading = np.argsort(-changes, kind="stable")[:LEADING_FEATURE_COUNT]
    return [list(groups)[k] for k in leading.tolist() if changes[k]]


def _compute_axis_values(design: Design, X: FloatArray, name: str) -> tuple[str, FloatArray]:
    """Return an axis label and one value per event for the feature `name` of `group_ports`.

    For a set feature it is the largest value, without padding. An empty set counts as missing.
    """
    groups, missing = group_ports(design), design.data.missing
    if len(ports := groups[name]) == 1:
        return name, X[:, ports[0]]
    is_present = np.any([X[:, others] != 0 for others in groups.values() if others[1:]], axis=0)
    values = X[:, ports]
    largest = values.max(axis=1, where=is_present & (values != missing), initial=-np.inf)
    return f"max({name})", np.where(np.isfinite(largest), largest, missing)


def iterate_quantile_bins(values: FloatArray, missing: float) -> Iterator[IntArray]:
    """Yield the event indices of each bin, by increasing value. Equal values share a bin.

    Args:
        values: One feature's values, shaped (events,). One that most events have, such as a padding
            zero, gets its own bin, and the quantiles are those of the others.
        missing: The value that is left out.
    """
    rows = np.flatnonzero(np.not_equal(values, missing))
    if not rows.size:
        return
    rows = rows[np.argsort(values[rows], kind="stable")]
    ordered = values[rows]
    median = ordered[len(ordered) // 2]
    boundaries = [ordered.searchsorted(median), ordered.searchsorted(median, "right")]
    if 2 * (boundaries[1] - boundaries[0]) > len(ordered):
        others = ordered[ordered != median]
    else:
        others, boundaries = ordered, []
    if len(others) >= 2 * MIN_BIN_EVENTS:
        ranks = (_LOWER_QUANTILES * len(others)).astype(int)
        ranks = np.where(ranks < 2 * MIN_BIN_EVENTS, MIN_BIN_EVENTS, ranks)
        boundaries += [*ordered.searchsorted(others[ranks - 1], "right")]
        boundaries += [*ordered.searchsorted(others[-ranks])]
    yield from filter(len, np.split(rows, np.unique(boundaries).astype(int)))


@dataclass(frozen=True)
class _Efficiency:
    """The decisions of the signal events, by "fixed" and "float"."""

    decisions: dict[str, BoolArray]

    title = "Efficiency"

    @classmethod
    def from_design(cls, design: Design, X: FloatArray, scores: FloatArray | None) -> _Efficiency:
        def compute_accept_bit(threshold: int) -> BoolArray:
            point = replace(design.working_points[0], threshold=threshold)
            return design.replace(working_points=(point,)).accept(X)

        decisions = {"fixed": design.evaluate(X)[:, len(design.outputs)].astype(bool)}
        if scores is not None:
            # The float decisions get the same cut and the same accept on saturation.
            format = design.score_formats[design.working_points[0].output]
            if_passed, if_failed = map(compute_accept_bit, (format.low, format.high + 1))
            has_passed = apply_thresholds(design, scores)[:, 0]
            decisions["float"] = np.where(has_passed, if_passed, if_failed)
        return cls(decisions)

    @property
    def column_names(self) -> list[str]:
        return [name.capitalize() for name in self.decisions]

    def measure_bin(self, rows: IntArray, weights: FloatArray) -> _BinRecord:
        def count_events(mask: BoolArray) -> WeightedCount:
            return WeightedCount(*build_count_terms(weights, mask).sum(axis=0).tolist())

        total = count_events(np.ones(len(rows), bool))
        estimates = {
            name: estimate_fraction(count_events(decisions[rows]), total)
            for name, decisions in self.decisions.items()
        }
        record: _BinRecord = {name: estimate.value for name, estimate in estimates.items()}
        return record | {"fixed_interval": [estimates["fixed"].low, estimates["fixed"].high]}

    def format_bin(self, record: _BinRecord) -> list[str]:
        return [f"{record[name]:.1%}" for name in self.decisions]

    def compute_heights(self, bins: Sequence[_BinRecord]) -> tuple[str, dict[str, FloatArray]]:
        return "Efficiency", {name: np.array([b[name] for b in bins]) for name in self.decisions}


@dataclass(frozen=True)
class _Response:
    """The values of the events, by "target", "fixed" and "float"."""

    values: dict[str, FloatArray]

    title = "Response"

    @classmethod
    def from_design(
        cls, design: Design, X: FloatArray, y: FloatArray | IntArray, scores: FloatArray | None
    ) -> _Response:
        values = {"target": y.astype(np.float64), "fixed": design.decision_function(X)}
        return cls(values if scores is None else values | {"float": scores[:, 0]})

    @property
    def column_names(self) -> list[str]:
        return [name.capitalize() for name in self.values]

    def measure_bin(self, rows: IntArray, weights: FloatArray) -> _BinRecord:
        return {name: np.average(v[rows], weights=weights) for name, v in self.values.items()}

    def format_bin(self, record: _BinRecord) -> list[str]:
        return [f"{record[name]:.4g}" for name in self.values]

    def compute_heights(self, bins: Sequence[_BinRecord]) -> tuple[str, dict[str, FloatArray]]:
        means = {name: np.array([b[name] for b in bins]) for name in self.values}
        targets = means.pop("target")
        if self.values["target"].min() > 0 and targets.min() > 0:
            return "Prediction / target", {name: mean / targets for name, mean in means.items()}
        return "Prediction \N{MINUS SIGN} target", {n: mean - targets for n, mean in means.items()}


def _draw_curve(
    name: str, bins: Sequence[_BinRecord], measurement: _Efficiency | _Response, axes: Axes
) -> None:
    low, high, mean = np.array([(b["low"], b["high"], b["mean"]) for b in bins]).T
    label, heights = measurement.compute_heights(bins)
    fixed, y_errors = heights["fixed"], None
    if isinstance(measurement, _Efficiency):
        y_errors = np.abs(np.array([b["fixed_interval"] for b in bins]).T - fixed)
        axes.set_ylim(-0.03, 1.05)
    x_errors = np.abs(np.array([low, high]) - mean)
    axes.errorbar(
        mean, fixed, y_errors, x_errors, "o", ms=4, lw=1.2, color=BLUE, label="Fixed point"
    )
    if "float" in heights:
        axes.plot(mean, heights["float"], "--", lw=1.1, color=FOREGROUND_COLOUR, label="Float")
    if 0 < _MIN_LOG_AXIS_RATIO * low[0] < high[-1] and high[-1] > 10 * np.median(mean):
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()  # They would take most of the time to draw.
    axes.grid(color=GREY, alpha=0.3)
    axes.set(xlabel=escape_label(name), ylabel=label)
    axes.legend()
