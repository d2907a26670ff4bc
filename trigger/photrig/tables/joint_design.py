"""Designs that give class scores and a regression from the same ports."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import override

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from photrig.arrays import FloatArray
from photrig.design.design import Design
from photrig.ir.operations import Affine
from photrig.ir.ports import INPUT_LAYER, FeaturePort
from photrig.learn.protocol import ScoreFunction
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.tables.pareto_front import ParetoPoint, filter_by_latency, select_near_best
from photrig.tables.ports import build_compact_ports
from photrig.tables.relative_loss import list_leading_features

REGRESSION_PREFIX = "regression_"  # Of the names of the regression's layers.
_MIN_SIZE_RATIO = 1.25  # Between the pairs that are built, except just below the size limit.
_NEAR_LIMIT_FRACTION = 0.9

type _Pair = tuple[ParetoPoint, ParetoPoint]


def build_shared_ports(
    calibration: CalibrationSet, regression: CalibrationSet, goal: Goal
) -> tuple[FeaturePort, ...]:
    """Return the classifier's ports, widened for the features with which the regression scales.

    Args:
        calibration: The classifier's events.
        regression: The regression's events.
        goal: Its `input_formats` are kept.
    """
    fixed_ports = goal.parse_input_ports()
    ports = list(build_compact_ports(calibration, fixed_ports))
    wide_ports = build_compact_ports(regression, fixed_ports)
    for index in list_leading_features(regression):
        ports[index] = wide_ports[index]
    return tuple(ports)


def combine_points(
    classifiers: Sequence[ParetoPoint], regressions: Sequence[ParetoPoint], goal: Goal
) -> list[ParetoPoint]:
    """Return joint designs, from the pairs whose summed validation scores are best for their size.

    Args:
        classifiers, regressions: Designs on the same ports.
        goal: The limits. `max_auc_loss` concerns the classifier, so with it every pair has the
            regression that is selected without a limit on size.
    """
    if goal.max_auc_loss:
        regressions = [select_near_best(filter_by_latency(regressions, goal.max_latency_ns))]
    pairs = sorted(product(classifiers, regressions), key=_count_luts)
    kept = {
        (id(pair[0]), id(pair[1])): pair
        for limit in (None, goal.max_latency_ns)
        for pair in _select_pairs([p for p in pairs if _is_within_latency(p, limit)], goal)
    }
    fastest = min(pairs, key=lambda pair: max(point.latency_ns for point in pair))
    kept.setdefault((id(fastest[0]), id(fastest[1])), fastest)
    return [_build_joint_point(*pair, goal) for pair in kept.values()]


def join_designs(classifier: Design, regression: Design) -> Design:
    """Return `classifier` with the score of `regression`, which has the same ports, appended."""

    def rename_layer(name: str) -> str:
        return name if name == INPUT_LAYER else REGRESSION_PREFIX + name

    *class_layers, scores = classifier.layers
    *regression_layers, prediction = (
        replace(
            layer, name=rename_layer(layer.name), sources=tuple(map(rename_layer, layer.sources))
        )
        for layer in regression.layers
    )
    assert isinstance(scores, Affine)
    assert isinstance(prediction, Affine)
    (row,), class_width = prediction.weights, len(scores.weights[0])
    readout = Affine(
        scores.name,
        scores.sources + prediction.sources,
        (*(weights + (0,) * len(row) for weights in scores.weights), (0,) * class_width + row),
        scores.bias + prediction.bias,
        scores.exponents + prediction.exponents,
    )
    assert classifier.data.extra_target is not None
    return classifier.replace(
        layers=(*class_layers, *regression_layers, readout),
        outputs=(*classifier.outputs, classifier.data.extra_target),
    )


@dataclass(frozen=True)
class JointModel(ScoreFunction):
    """The float model of a joint design.

    Attributes:
        parts: The classifier's and the regression's, whose scores are concatenated.
    """

    parts: tuple[ScoreFunction, ScoreFunction]

    @override
    def compute_scores(self, X: ArrayLike) -> FloatArray:
        return np.hstack([part.compute_scores(X) for part in self.parts])


def _count_luts(pair: _Pair) -> int:
    return pair[0].lut_count + pair[1].lut_count


def _is_within_latency(pair: _Pair, max_latency_ns: float | None) -> bool:
    return max_latency_ns is None or all(point.is_within_latency(max_latency_ns) for point in pair)


def _select_pairs(pairs: Sequence[_Pair], goal: Goal) -> list[_Pair]:
    """Return the Pareto front of `pairs`, which are sorted by size, thinned to save time."""
    front: list[_Pair] = []
    best_score = -np.inf
    for pair in pairs:
        if (score := pair[0].validation_score + pair[1].validation_score) > best_score:
            best_score = score
            front.append(pair)
    kept, max_luts = front[:1], goal.max_luts or 0
    for pair in front[1:]:
        lut_count = _count_luts(pair)
        if (
            pair is front[-1]
            or lut_count >= _MIN_SIZE_RATIO * _count_luts(kept[-1])
            or _NEAR_LIMIT_FRACTION * max_luts <= lut_count <= max_luts
            or goal.max_auc_loss
        ):
            kept.append(pair)
    return kept


def _build_joint_point(classifier: ParetoPoint, regression: ParetoPoint, goal: Goal) -> ParetoPoint:
    names = dict.fromkeys([classifier.float_model_name, regression.float_model_name])
    return ParetoPoint.from_design(
        join_designs(classifier.design, regression.design),
        goal.target,
        classifier.validation_score + regression.validation_score,
        JointModel((classifier.float_model, regression.float_model)),
        " + ".join(names),
    )
