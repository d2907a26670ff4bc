"""Refitting the registers of a reloadable design, without changing its firmware."""

import dataclasses
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from photrig.arrays import FloatArray
from photrig.design.design import Design
from photrig.design.input_ranges import InputRanges, check_input_ranges
from photrig.emulator.evaluation import evaluate_features
from photrig.errors import InputError
from photrig.ir.graph import Graph
from photrig.ir.operations import Affine, RegisterBounds
from photrig.learn import logistic, ridge
from photrig.learn.chunks import MemorySweep, TrainingChunk, iterate_row_blocks, subsample_by_group
from photrig.learn.duplicate_rows import find_first_copies
from photrig.learn.moments import Covariances, Moments
from photrig.learn.tail_efficiency import fit_ramp_rises
from photrig.learn.weights import (
    compute_absolute_weights,
    compute_balanced_weights,
    compute_class_totals,
)
from photrig.lowering.calibration import encode_design_labels, validate_events
from photrig.lowering.input_layers import LINEAR_LAYER, TAIL_LAYER
from photrig.lowering.readout import round_nearest_plane
from photrig.metrics.roc import roc_curve
from photrig.task import BinaryClassification, Task

# With more events per constant than this, the smallest L2 penalty is as good as any.
_PILOT_EVENTS_PER_CONSTANT = 200
# The RMS error of the integer readout, relative to the float scores' standard deviation.
_MAX_RELATIVE_ROUNDING_ERROR = 0.2
_MAX_TAIL_FIT_EVENTS = 2**15


def retrain(
    design: Design,
    X: ArrayLike,
    y: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    skip_range_check: Collection[str] = (),
) -> Design:
    """Return the same firmware with its readout refitted, using the same loss as before.

    A threshold at the class boundary, or on a regression, is unchanged. Any other threshold moves
    so that it accepts the same fraction of this background as before.

    Args:
        design: A reloadable design.
        X: Raw features, shaped (events, features).
        y: 0 and 1, the names or indices of the outputs, or regression targets, shaped (events,).
        sample_weight: Signed event weights, shaped (events,). By default all are 1.
        skip_range_check: Features whose units are correct, however much they differ from the
            training's.
    """
    X, y, weights = validate_events(design.features, X, y, sample_weight)
    check_input_ranges(InputRanges.from_design(design), X, skip_range_check)
    return _preserve_mistags(design, refit_readout(design, X, y, weights), X, y, weights)


def refit_readout(
    design: Design, X: FloatArray, y: NDArray[Any], sample_weight: FloatArray
) -> Design:
    """Return the design with a refitted readout and unchanged thresholds.

    Args:
        design: A reloadable design.
        X: Finite raw features, shaped (events, features).
        y: Labels or targets as for `retrain`, shaped (events,).
        sample_weight: Signed event weights, shaped (events,).
    """
    index, readout, registers = _find_reloadable_readout(design)
    y, class_targets = encode_design_labels(design, y), design.task.class_targets
    front_end = Graph(design.inputs, design.layers[:index], readout.sources, design.data.missing)
    term_count = 1 + len(front_end.output_formats)
    weights = compute_absolute_weights(sample_weight, len(y))
    if (event_count := np.count_nonzero(weights)) < term_count:
        raise InputError(f"{event_count} events are too few to fit {term_count} constants")
    if design.task.is_classification:  # This raises InputError if a class has no weight.
        compute_class_totals(np.arange(len(class_targets)), y, weights)

    # The trailing inputs carry the tails. A classifier's are fitted afterwards, as in training.
    is_classification = design.task.is_classification
    tail_formats = front_end.concatenate_formats(
        tuple(name for name in readout.sources if name in (TAIL_LAYER, LINEAR_LAYER))
    )
    ramp_count = 0 if is_classification else len(tail_formats)
    fitted_count = term_count - 1 - len(tail_formats) + ramp_count

    validation = find_first_copies(X) % 4 == 3
    if design.readout == "logistic":  # It makes several passes, so the codes are computed once.
        X, features = _compute_narrow_codes(front_end, X), _CodeFeatures(term_count, np.asarray)
    else:
        features = _CodeFeatures(term_count, partial(evaluate_features, front_end))
    events = TrainingChunk(X, y, weights, validation)
    term_summary = Moments.from_chunk(
        features.compute_terms, len(class_targets), events
    ).compute_summary(class_targets)
    covariances = term_summary.covariances.transform_features(features.term_to_feature_matrix)
    features = dataclasses.replace(features, feature_count=fitted_count)
    summary = term_summary.transform_features(features.term_to_feature_matrix)
    if not summary.covariances.inverse_std.any():
        raise InputError(
            "every event gives the readout the same codes; check that the features vary"
        )
    if design.readout == "logistic":
        pilot = events[subsample_by_group(y, _PILOT_EVENTS_PER_CONSTANT * term_count)[0]]
        penalty = ridge.PENALTIES[0] if len(pilot.y) < len(y) else None
        float_weights, bias, _ = logistic.fit_readout(
            pilot, MemorySweep(events), features, summary, class_targets, penalty
        )
    else:
        penalty = ridge.select_penalty(summary, ramp_count)
        float_weights, bias = ridge.solve_readout(summary.covariances, penalty, ramp_count)
    if is_classification and tail_formats:
        tail_weights = _refit_tail_weights(design.task, features, events, float_weights)
        float_weights = np.vstack([float_weights, tail_weights])
    layers = list(design.layers)
    layers[index] = _round_to_registers(readout, registers, float_weights, bias, covariances)
    return design.replace(layers=tuple(layers))


@dataclass(frozen=True)
class _CodeFeatures:
    """`ReadoutFeatures` whose terms are a constant 1 and the readout's input codes.

    The features are the first `feature_count` codes, or by default all.
    """

    term_count: int
    compute_codes: Callable[[NDArray[Any]], NDArray[Any]]
    feature_count: int | None = None

    @property
    def term_to_feature_matrix(self) -> FloatArray:
        return np.eye(self.term_count)[1:][: self.feature_count]

    def compute_terms(self, X: NDArray[Any]) -> FloatArray:
        return np.concatenate([np.ones((1, len(X))), self.compute_codes(X).T])


def _refit_tail_weights(
    task: Task,
    features: _CodeFeatures,
    events: TrainingChunk,
    weights: FloatArray,
) -> FloatArray:
    """Return a classifier's weights (ramps, outputs), given the `weights` of its other inputs."""
    rows, multiplicities = subsample_by_group(events.y, _MAX_TAIL_FIT_EVENTS)
    events = events[rows]
    event_weights = compute_balanced_weights(events.y, events.weights * multiplicities)
    codes, ramp_codes = np.split(features.compute_terms(events.X)[1:], [len(weights)])
    max_codes = np.maximum(ramp_codes.max(axis=1), 1)
    tail_weights = np.zeros((len(ramp_codes), task.output_count))
    for index, scores in enumerate(weights.T @ codes):
        signal = task.select_signal(events.y, index)
        rises = fit_ramp_rises(scores, ramp_codes / max_codes[:, None], signal, event_weights)
        tail_weights[:, index] = rises / max_codes
    return tail_weights


def _compute_narrow_codes(graph: Graph, X: FloatArray) -> NDArray[Any]:
    """Return the outputs of `graph` in the narrowest integer type that holds them."""
    max_magnitude = max(format.max_magnitude for format in graph.output_formats)
    codes = np.empty((len(graph.output_formats), len(X)), np.min_scalar_type(-max_magnitude - 1)).T
    for block in iterate_row_blocks(len(X), 16):
        codes[block] = evaluate_features(graph, X[block])
    return codes


def _find_reloadable_readout(design: Design) -> tuple[int, Affine, RegisterBounds]:
    for index, layer in reversed(list(enumerate(design.layers))):
        if isinstance(layer, Affine) and layer.registers and len(layer.bias) == len(design.outputs):
            return index, layer, layer.registers
    raise InputError("this design's readout is not in registers; quantize with `reloadable`=True")


def _round_to_registers(
    readout: Affine,
    registers: RegisterBounds,
    weights: FloatArray,
    bias: FloatArray,
    covariances: Covariances,
) -> Affine:
    """Return the readout within `registers` that is closest to the float `weights` and `bias`."""
    steps = np.ldexp(1, np.array(readout.exponents))
    covariance, mean = covariances.feature_covariance, covariances.feature_mean
    max_magnitude = min(-registers.weights[0], registers.weights[1])
    # Find the smallest ridge penalty that brings the weights into range for nearly equal scores.
    for penalty in 10.0 ** np.arange(-8, 0):
        diagonal = np.where(covariances.inverse_std > 0, penalty * np.diag(covariance), 1)
        gram = covariance + np.diag(diagonal)
        unrounded = np.linalg.solve(gram, covariance @ weights) / steps
        if np.abs(unrounded).max() <= max_magnitude:
            break
    weight_codes = round_nearest_plane(unrounded, gram, max_magnitude)
    bias_codes = np.rint((mean @ weights + bias) / steps - mean @ weight_codes)
    error = weight_codes * steps - weights
    error_variance, score_variance = (np.sum(w * (covariance @ w)) for w in (error, weights))
    if not (
        error_variance / score_variance < _MAX_RELATIVE_ROUNDING_ERROR**2
        and np.all(np.clip(bias_codes, *registers.bias) == bias_codes)
    ):
        raise InputError(
            "these events need a readout that the registers cannot hold; fit and quantize again"
        )
    rows = tuple(map(tuple, weight_codes.T.tolist()))
    return replace(readout, weights=rows, bias=tuple(map(int, bias_codes)))


def _preserve_mistags(
    old: Design, new: Design, X: FloatArray, y: NDArray[Any], weights: FloatArray
) -> Design:
    """Move the thresholds of `new` to the mistag fractions that `old` has on these events."""
    task, points = old.task, list(old.working_points)
    is_binary = isinstance(task, BinaryClassification)
    moved_indices = [k for k, point in enumerate(points) if point.threshold or not is_binary]
    if not task.is_classification or not moved_indices:
        return new
    y = encode_design_labels(old, y)
    if is_binary:  # Only the background sets a threshold, but a ROC curve needs one signal event.
        rows = np.append(np.flatnonzero(y == 0), np.argmax(y * weights))
        X, y, weights = X[rows], y[rows], weights[rows]
    old_codes, new_codes = old.evaluate(X), new.evaluate(X)
    for k in moved_indices:
        point, output_index = points[k], points[k].output
        signal = task.select_signal(y, output_index)
        is_accepted = old_codes[~signal, output_index] >= point.threshold
        mistag = np.average(is_accepted, weights=weights[~signal])
        if not mistag > 0:
            raise InputError(
                f'no background event passes working point "{point.name}", so its rate cannot be '
                "preserved; retrain on more events, or set it again with `mistag` or `rate`"
            )
        curve = roc_curve(signal, new_codes[:, output_index], weights)
        threshold = curve.find_threshold(mistag * (1 + 1e-9))
        points[k] = replace(
            point, threshold=new.score_formats[output_index].clamp_threshold(threshold)
        )
    return new.replace(working_points=tuple(points))
