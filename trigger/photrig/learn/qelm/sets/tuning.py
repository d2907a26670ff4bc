"""Tuning of a SetQELM's modulators and of its second substrate, on a sample of the events.

Random curves pool little that separates the classes, so they are tuned with Adam through a
surrogate of the second stage. Partway, the curves and pooled moments with the least effect are
removed, since the firmware repeats each for every element. The surrogate's readout is discarded.
"""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from photrig.arrays import FloatArray, IntArray
from photrig.ir.operations import Reduction
from photrig.learn.element_stage import ElementStage, PooledMoment, TransferCurve
from photrig.learn.qelm.settings import SetQELMSettings
from photrig.learn.set_elements import find_present_elements
from photrig.task import Task

KNOT_COUNT = 32
BATCH_SIZE = 256
MAX_STEPS = 3000
MIN_STEPS, MAX_EPOCHS = 150, 40  # These limit the steps on a small sample.

_LEVELS_PER_SEGMENT = 16  # While tuning, a feature is rounded to this many levels between knots.
_PADDING_LEVEL = (KNOT_COUNT - 1) * _LEVELS_PER_SEGMENT + 1
_LEARNING_RATES = {"curves": 0.08, "couplings": 0.015, "readout": 0.05}
_MOMENTUM, _SQUARE_MOMENTUM = 0.9, 0.99
_PRUNING_TIME = 0.4  # As a fraction of the steps.
_MIN_CURVE_FRACTION = 0.04  # Of the variation of its mode.
_MAX_CURVES_PER_MODE = 4
_OFFSET_FRACTION = 0.02  # Of the mean of a pooled moment.
# Noise on the standardised pooled values keeps the couplings from resolving differences that would
# need wide firmware.
_NOISE_STD = 0.015
_DITHER_BITS = 9  # Likewise, the curves get the stochastic rounding of this width.
_WHITENING_PENALTY = 0.03
_STEPS_PER_WHITENING = 20
_THRESHOLDS = np.linspace(-2.2, 2.2, 15, dtype=np.float32)[:, None, None]  # In standard deviations.
_SHARPNESS = 5  # Of the sigmoids, which is that of the default histogram's bin edges.
_KERNEL_WIDTH, _KERNEL_DIAGONAL = 4, 0.3  # Of the smoothing, in knots.
_MAX_LOG_CURVE = 12
_MIN_DRIVE_STD = 0.1
_PRODUCT_COST = 3  # Relative to the pooling of a mean.

type _Array = NDArray[Any]  # Of float32, which NumPy's annotations do not carry through arithmetic.


class TuningResult(NamedTuple):
    """The tuned parts of a SetQELM.

    Attributes:
        element_stage: The modulators and the pooled moments.
        couplings: The drive of each mode of the second substrate, per unit of the direct inputs and
            then of the pooled values, shaped (direct inputs + moments, modes).
    """

    element_stage: ElementStage
    couplings: FloatArray


@dataclass(frozen=True)
class TuningEvents:
    """The events on which a SetQELM is tuned.

    Attributes:
        sets: Raw features with missing values filled, shaped (events, set size, set features).
        direct_inputs: Standardised values that bypass the element stage, shaped (events, inputs).
        y: Class indices or regression targets, shaped (events,).
        weights: Positive event weights with equal class totals, shaped (events,).
    """

    sets: NDArray[Any]
    direct_inputs: FloatArray
    y: NDArray[Any]
    weights: FloatArray


def tune_substrates(
    events: TuningEvents, task: Task, settings: SetQELMSettings, seed: int
) -> TuningResult:
    """Tune the element stage and the couplings of the second substrate.

    Args:
        events: The training events.
        task: The meaning of `events.y`.
        settings: The numbers of modes and of moments, and the measurement.
        seed: The seed of the initial curves and of the batches.
    """
    rng = np.random.default_rng(seed)
    surrogate = _Surrogate(events, task, settings, rng)
    event_count = len(events.y)
    step_count = int(np.clip(MAX_EPOCHS * event_count / BATCH_SIZE, MIN_STEPS, MAX_STEPS))
    # Drawing events by weight gives a rare class its part of every batch.
    cumulative_weights = np.cumsum(events.weights)

    def draw_rows(count: int) -> IntArray:
        return cumulative_weights[:-1].searchsorted(rng.random(count) * cumulative_weights[-1])

    for step in range(step_count):
        if step == int(_PRUNING_TIME * step_count):
            surrogate.prune(draw_rows(8 * BATCH_SIZE), settings.pooled_moments)
        surrogate.take_step(draw_rows(BATCH_SIZE), min(1, 2 * (1 - step / step_count)))
    return surrogate.build_result(draw_rows(8 * BATCH_SIZE))


class _Gradients(NamedTuple):
    log_curves: _Array
    couplings: _Array
    readout: _Array
    # Values of the forward pass, with one column for each event.
    inputs: _Array
    drive_std: _Array
    scores: _Array


class _AdamParameter:
    def __init__(self, values: NDArray[Any], learning_rate: float) -> None:
        self.values, self._learning_rate = values.astype(np.float32), learning_rate
        self._mean, self._square = np.zeros((2, *values.shape), np.float32)
        self._step_count = 0

    def compute_step(self, gradient: NDArray[Any], rate_factor: float) -> _Array:
        self._step_count += 1
        self._mean += (1 - _MOMENTUM) * (gradient - self._mean)
        self._square += (1 - _SQUARE_MOMENTUM) * (gradient * gradient - self._square)
        rms = np.sqrt(self._square / (1 - _SQUARE_MOMENTUM**self._step_count))
        return rate_factor * self._learning_rate * self._mean / (rms + 1e-12)


class _Surrogate:
    """The element stage, couplings, sigmoids of each mode and a linear readout, in float32."""

    _whitening: _Array
    _whitening_age: int  # In steps.

    def __init__(
        self,
        events: TuningEvents,
        task: Task,
        settings: SetQELMSettings,
        rng: np.random.Generator,
    ) -> None:
        element_modes, modes = settings.element_modes, settings.modes
        self._is_quadratic = settings.measurement != "histogram"
        self._rng, self._is_classification = rng, task.is_classification
        self._knots, self._levels = _encode_elements(events.sets)
        self._direct = events.direct_inputs.T.astype(np.float32)
        self._targets = _build_targets(events, task).astype(np.float32)
        indices = range(element_modes + 1)  # Index 0 is the constant 1.
        self._left, self._right = np.array(list(combinations_with_replacement(indices, 2))).T
        self._peak_modes = np.arange(1, element_modes + 1)
        self._curve_mask = np.ones((len(self._knots), 1, element_modes), np.float32)

        positions = np.arange(_PADDING_LEVEL + 1) / _LEVELS_PER_SEGMENT
        knot_indices = np.arange(KNOT_COUNT)
        hats = np.maximum(1 - np.abs(positions[:, None] - knot_indices), 0)
        hats[_PADDING_LEVEL] = 0
        self._interpolation = hats.astype(np.float32)
        # Steps are smoothed along the knots, so that a knot with few elements follows the others.
        distances = np.abs(knot_indices[:, None] - knot_indices)
        kernel = np.exp(-((distances / _KERNEL_WIDTH) ** 2)) + _KERNEL_DIAGONAL * (distances == 0)
        self._smoothing = (kernel / kernel.sum(axis=1).mean()).astype(np.float32)

        input_count = len(self._direct) + len(self._left) + element_modes
        log_curves = _draw_log_curves(self._knots, element_modes, rng)
        self._log_curves = _AdamParameter(log_curves, _LEARNING_RATES["curves"])
        self._set_couplings(rng.normal(size=(modes, input_count)) / math.sqrt(input_count))
        terms_per_mode = 2 if self._is_quadratic else 1 + len(_THRESHOLDS)
        readout = np.zeros((task.output_count, 1 + len(self._direct) + terms_per_mode * modes))
        self._readout = _AdamParameter(readout, _LEARNING_RATES["readout"])

    def compute_gradients(self, rows: IntArray) -> _Gradients:
        """Return the gradients of the mean loss of the events `rows`."""
        curves, selection = self._compute_curves(), self._build_selection(rows)
        means = self._compute_means(curves, selection, len(rows))
        sums, peak_indices = self._pool_means(means)
        pooled, pooled_std = _standardise_rows(np.log(sums := sums + _compute_offsets(sums)))
        noise = _NOISE_STD * self._rng.standard_normal(pooled.shape, np.float32)
        direct, couplings = self._direct[:, rows], self._couplings.values
        inputs = np.vstack([direct, pooled + noise])
        drives, drive_std = _standardise_rows(couplings @ inputs)
        responses, slopes = self._measure_modes(drives)
        terms = np.vstack([np.ones_like(drives[:1]), direct, drives, *responses])
        scores, targets = self._readout.values @ terms, self._targets[:, rows]
        # The gradient of the log loss, or of the Huber loss.
        errors = expit(scores) - targets if self._is_classification else scores - targets
        errors = errors.clip(-1, 1) / len(rows)

        term_gradient = self._readout.values[:, 1 + len(direct) :].T @ errors
        linear, nonlinear = np.split(term_gradient.reshape(-1, *drives.shape), [1])
        gradient = linear[0] + (nonlinear * slopes).sum(axis=0)
        drive_gradient = _backpropagate_standardisation(gradient, drives, drive_std)
        gradient = couplings[:, len(direct) :].T @ drive_gradient
        sum_gradient = _backpropagate_standardisation(gradient, pooled, pooled_std) / sums
        mean_gradient = self._backpropagate_pooling(sum_gradient, means, peak_indices)
        level_gradient = selection.T @ mean_gradient.reshape(-1, means.shape[2])
        level_gradient = level_gradient.reshape(len(curves), -1, means.shape[2])[..., 1:]
        return _Gradients(
            log_curves=curves * (self._interpolation.T @ level_gradient),
            couplings=drive_gradient @ inputs.T,
            readout=errors @ terms.T,
            inputs=inputs,
            drive_std=drive_std,
            scores=scores,
        )

    def take_step(self, rows: IntArray, rate_factor: float) -> None:
        """Take one step of Adam on the events `rows`. `rate_factor` scales the learning rates."""
        gradients = self.compute_gradients(rows)
        # The pooled values are collinear, so the couplings step in whitened coordinates.
        if self._whitening_age % _STEPS_PER_WHITENING == 0:
            self._whitening = _compute_whitening(gradients.inputs)
        self._whitening_age += 1
        step = self._couplings.compute_step(gradients.couplings @ self._whitening, rate_factor)
        self._couplings.values /= np.maximum(gradients.drive_std, _MIN_DRIVE_STD)
        self._couplings.values -= step @ self._whitening
        self._readout.values -= self._readout.compute_step(gradients.readout, rate_factor)
        step = self._log_curves.compute_step(self._smoothing @ gradients.log_curves, rate_factor)
        log_curves = self._log_curves.values - self._smoothing @ step
        self._log_curves.values = log_curves.clip(-_MAX_LOG_CURVE, _MAX_LOG_CURVE)

    def prune(self, rows: IntArray, moment_count: int) -> None:
        """Remove minor curves and all but `moment_count` moments, judged on the events `rows`."""
        drives = self._couplings.values @ self._compute_inputs(rows)[0]
        levels = self._interpolation @ self._compute_curves()
        counts = self._build_selection(rows).sum(axis=0).reshape(len(levels), -1, 1)
        counts[:, _PADDING_LEVEL] = 0
        fractions = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        deviations = np.abs(levels - (fractions * levels).sum(axis=1, keepdims=True))
        variations = (fractions * deviations).sum(axis=1, keepdims=True)
        ranks = np.argsort(np.argsort(-variations, axis=0, kind="stable"), axis=0)
        is_major = variations > _MIN_CURVE_FRACTION * variations.sum(axis=0)
        self._curve_mask *= (ranks == 0) | (is_major & (ranks < _MAX_CURVES_PER_MODE))

        inputs, direct_count = self._compute_inputs(rows)[0].astype(np.float64), len(self._direct)
        inputs -= inputs.mean(axis=1, keepdims=True)
        gram = inputs @ inputs.T / len(rows) + _NOISE_STD**2 * np.eye(len(inputs))
        cross = drives @ inputs.T / len(rows)
        importances = np.square(self._readout.values[:, 1 + direct_count :])
        importances = importances.reshape(-1, len(drives)).sum(axis=0)
        costs = np.ones(len(inputs))
        costs[direct_count + np.flatnonzero(self._left)] = _PRODUCT_COST
        # A constant moment, such as the count of sets that are all full, is always removed.
        is_varying = np.diag(gram)[direct_count:] > 0.5
        is_varying[0] |= not is_varying.any()
        kept = np.flatnonzero(np.r_[np.ones(direct_count), is_varying])
        while True:
            inverse = np.linalg.inv(gram[np.ix_(kept, kept)])
            couplings = cross[:, kept] @ inverse
            if len(kept) - direct_count <= moment_count:
                break
            benefits = importances @ couplings**2 / np.diag(inverse) / costs[kept]
            kept = np.delete(kept, direct_count + benefits[direct_count:].argmin())
        is_kept = np.isin(np.arange(direct_count, len(inputs)), kept)
        is_sum_kept, is_peak_kept = np.split(is_kept, [len(self._left)])
        self._left, self._right = self._left[is_sum_kept], self._right[is_sum_kept]
        self._peak_modes = self._peak_modes[is_peak_kept]
        self._set_couplings(couplings)

    def build_result(self, rows: IntArray) -> TuningResult:
        """Return the tuned values, with offsets and scales from the events `rows`."""
        _, offsets, pooled_std = self._compute_inputs(rows)
        factors = [
            *(pair[pair > 0] for pair in np.column_stack([self._left, self._right])),
            *self._peak_modes[:, None],
        ]
        used_modes = np.unique(np.concatenate(factors))
        moments = tuple(
            PooledMoment(
                tuple(used_modes.searchsorted(indices).tolist()),
                Reduction.SUM if k < len(self._left) else Reduction.MAX,
                float(offsets[k, 0]),
            )
            for k, indices in enumerate(factors)
        )
        values = self._compute_curves()[..., used_modes - 1]
        curves = tuple(
            TransferCurve(feature, mode, tuple(values[feature, : len(knots), mode].tolist()))
            for mode in range(len(used_modes))
            for feature, knots in enumerate(self._knots)
            if values[feature, 0, mode]
        )
        stage = ElementStage(tuple(tuple(knots.tolist()) for knots in self._knots), curves, moments)
        scales = np.r_[np.ones(len(self._direct)), pooled_std[:, 0]]
        return TuningResult(stage, self._couplings.values.T / scales[:, None])

    def _measure_modes(self, drives: _Array) -> tuple[_Array, _Array]:
        """Return the non-linear terms and their derivatives, each (terms, modes, events)."""
        if self._is_quadratic:
            return drives[None] ** 2 / 2, drives[None]
        sigmoids = np.tanh(_SHARPNESS * (drives - _THRESHOLDS))
        return sigmoids, _SHARPNESS * (1 - sigmoids * sigmoids)

    def _set_couplings(self, couplings: FloatArray) -> None:
        self._couplings = _AdamParameter(couplings, _LEARNING_RATES["couplings"])
        self._whitening, self._whitening_age = np.eye(couplings.shape[1], dtype=np.float32), 0

    def _compute_curves(self) -> _Array:
        """Return the curves, shaped (set features, knots, element modes)."""
        return np.exp(self._log_curves.values) * self._curve_mask

    def _build_selection(self, rows: IntArray) -> csr_array:
        """Return the one-hot levels of the events `rows`: (elements, set features x levels)."""
        feature_count, level_count = len(self._knots), len(self._interpolation)
        offsets = np.tile(np.arange(feature_count, dtype=np.int32), self._levels.shape[1])
        indices = (self._levels[rows].reshape(len(rows), -1) + level_count * offsets).ravel()
        starts = np.arange(0, len(indices) + 1, feature_count, dtype=np.int32)
        shape = len(starts) - 1, feature_count * level_count
        return csr_array((np.ones(len(indices), np.float32), indices, starts), shape)

    def _compute_means(self, curves: _Array, selection: csr_array, event_count: int) -> _Array:
        """Return 1 and the modes' means, or zeros for padding: (events, set size, 1 + modes)."""
        presence = np.zeros_like(curves[..., :1])
        presence[0] = 1
        levels = self._interpolation @ np.concatenate([presence, curves], axis=2)
        steps = curves.max(axis=1).sum(axis=0) / 2**_DITHER_BITS
        values = levels[..., 1:]
        dither = self._rng.random(values.shape, np.float32)
        values[:] = np.floor(values / steps + dither) * steps
        means = selection @ levels.reshape(-1, levels.shape[2])
        return means.reshape(event_count, -1, levels.shape[2])

    def _pool_means(self, means: _Array) -> tuple[_Array, IntArray]:
        """Return the moments (moments, events), and the element (peaks, events) of each peak."""
        sums = (means.mT @ means.copy())[:, self._left, self._right].T
        candidates = means.transpose(2, 0, 1)[self._peak_modes]
        indices = candidates.argmax(axis=2)
        return np.vstack(
            [sums, np.take_along_axis(candidates, indices[..., None], 2)[..., 0]]
        ), indices

    def _backpropagate_pooling(
        self, gradient: _Array, means: _Array, peak_indices: IntArray
    ) -> _Array:
        sum_gradient, peak_gradient = np.split(gradient, [len(self._left)])
        matrices = np.zeros((len(means), means.shape[2], means.shape[2]), np.float32)
        matrices[:, self._left, self._right] = sum_gradient.T
        mean_gradient = means @ (matrices + matrices.mT)
        peaks = np.arange(len(means)), peak_indices, self._peak_modes[:, None]
        mean_gradient[peaks] += peak_gradient
        return mean_gradient

    def _compute_inputs(self, rows: IntArray) -> tuple[_Array, _Array, _Array]:
        """Return the second stage's inputs, and the offset and the scale of each moment."""
        means = self._compute_means(self._compute_curves(), self._build_selection(rows), len(rows))
        offsets = _compute_offsets(sums := self._pool_means(means)[0])
        pooled, pooled_std = _standardise_rows(np.log(sums + offsets))
        return np.vstack([self._direct[:, rows], pooled]), offsets, pooled_std


def _encode_elements(sets: NDArray[Any]) -> tuple[list[FloatArray], NDArray[np.uint16]]:
    """Return each feature's knots, and the level of each value, shaped like `sets`.

    The elements are sorted and common padding is removed, so that neither affects the result.
    """
    is_present = find_present_elements(sets)
    levels, all_knots = np.full(sets.shape, _PADDING_LEVEL, np.uint16), []
    keys = np.zeros(is_present.shape, np.uint64)
    for feature in range(sets.shape[2]):
        values = sets[..., feature][is_present].astype(np.float64)
        all_knots.append(knots := _select_knots(values))
        positions = np.interp(values, knots, _LEVELS_PER_SEGMENT * np.arange(len(knots)))
        levels[..., feature][is_present] = np.rint(positions)
        keys = keys * np.uint64(521) + levels[..., feature]
    order = np.argsort(np.where(is_present, keys, ~np.uint64(0)), axis=1)
    order = order[:, : max(is_present.sum(axis=1).max(), 1)]
    return all_knots, levels[np.arange(len(sets))[:, None], order]


def _select_knots(values: FloatArray) -> FloatArray:
    """Return the distinct `values` if they are few, or else knots that are dense at the median."""
    values = np.sort(values) if len(values) else np.zeros(1)
    distinct = values[np.r_[True, values[1:] > values[:-1]]]
    if len(distinct) <= KNOT_COUNT:
        return np.r_[distinct, distinct + np.maximum(np.abs(distinct), 1)][: max(len(distinct), 2)]
    outlier_count = min(max(len(values) // 20_000, 2), len(distinct) // 8)
    low, high = distinct[[outlier_count, -1 - outlier_count]]
    median = np.clip(values[len(values) // 2], low, high)
    scale = np.median(np.abs(distinct - median)) / 2
    start, stop = np.arcsinh((np.array([low, high]) - median) / scale)
    return np.unique(median + scale * np.sinh(np.linspace(start, stop, KNOT_COUNT)))


def _draw_log_curves(
    knots: list[FloatArray], mode_count: int, rng: np.random.Generator
) -> FloatArray:
    """Return random powers of the distance from zero, or from the middle of a signed feature."""
    log_distances = np.zeros((len(knots), KNOT_COUNT, 1))
    for row, values in zip(log_distances, knots, strict=True):
        origin = values[0] if values[0] >= 0 or len(values) < KNOT_COUNT else np.median(values)
        distances = np.abs(values - origin)
        row[: len(values), 0] = np.log(distances / np.median(distances) + 0.1)
    powers = rng.uniform(0.5, 1.5, (1, 1, mode_count))
    return powers * log_distances + rng.normal(size=(len(knots), 1, mode_count))


def _build_targets(events: TuningEvents, task: Task) -> FloatArray:
    """Return class indicators or standardised targets, shaped (outputs, events)."""
    if task.is_classification:
        return (task.class_targets[events.y].T + 1) / 2
    centred = events.y - np.median(events.y)
    return centred[None] / (np.abs(centred).mean() or 1)


def _compute_offsets(sums: _Array) -> _Array:
    return _OFFSET_FRACTION * sums.mean(axis=1, keepdims=True) + 1e-20


def _compute_whitening(inputs: _Array) -> _Array:
    """Return the inverse square root of the penalised covariance of `inputs` (inputs, events)."""
    eigenvalues, eigenvectors = np.linalg.eigh(np.atleast_2d(np.cov(inputs)))
    whitening = eigenvectors / np.sqrt(eigenvalues + _WHITENING_PENALTY) @ eigenvectors.T
    return whitening.astype(np.float32)


def _standardise_rows(values: _Array) -> tuple[_Array, _Array]:
    """Return `values` (rows, events) with zero mean and unit variance, and each row's scale."""
    centred = values - values.mean(axis=1, keepdims=True)
    std = np.sqrt((centred * centred).mean(axis=1, keepdims=True) + 1e-6)
    return centred / std, std


def _backpropagate_standardisation(gradient: _Array, standardised: _Array, std: _Array) -> _Array:
    projection = (gradient * standardised).mean(axis=1, keepdims=True)
    return (gradient - gradient.mean(axis=1, keepdims=True) - standardised * projection) / std
