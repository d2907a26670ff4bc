"""Fitting the readouts of one or many substrates, in passes over chunks of events."""

from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from operator import add
from typing import Annotated

import msgspec
import numpy as np
from scipy.linalg import block_diag

from photrig.arrays import FloatArray
from photrig.learn import logistic, ridge
from photrig.learn.chunks import ChunkSweep, TrainingChunk
from photrig.learn.moments import BasisFunction, Moments, MomentSummary
from photrig.learn.qelm.feature_map import FeatureMap
from photrig.learn.qelm.settings import QELMSettings
from photrig.learn.ramps import Ramp, compute_ramp_values
from photrig.learn.range_search import InputStage, select_input_stage
from photrig.learn.rare_values import draw_sample_with_rare_values
from photrig.learn.standardise import Standardiser
from photrig.learn.tail_efficiency import fit_tail_ramps
from photrig.optics import monomials
from photrig.optics.substrate import Substrate
from photrig.task import Task

# The Standardiser is fitted to about this many events, which give a mean to 0.6% of the standard
# deviation.
STANDARDISER_SAMPLE_SIZE = 2**15
# The sample has about this many events of a rare class, or all of them if there are fewer.
MIN_CLASS_SAMPLE_SIZE = 2**12
# It also has at least this many of the rare values of each sparse feature, if they exist.
MIN_RARE_VALUE_SAMPLE_SIZE = 64
# Beyond this the monomials' moments take more than 5 MB for each class.
MAX_MONOMIALS = 600
# A tuned drive is skewed, so its outer bins may be nearly empty. Standardised without this floor,
# they would get huge weights.
_BIN_VARIANCE_FLOOR = 0.01

ReadoutWeight = Annotated[float, msgspec.Meta(ge=-1e200, le=1e200)]


class FittedQELM(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The learned state: output k is bias[k] + weights[k] . (z, measured features) + ramps.

    Attributes:
        substrate: The Gaussian circuit.
        penalty: The L2 penalty that was used.
        weights: Shaped (outputs, features + measured features).
        bias: Shaped (outputs,).
        ramps: The terms in the features' tails. Empty in format 1.
    """

    substrate: Substrate
    penalty: float
    weights: tuple[tuple[ReadoutWeight, ...], ...]
    bias: tuple[ReadoutWeight, ...]
    ramps: tuple[Ramp, ...] = ()


@dataclass(frozen=True)
class ReadoutTrainer:
    """Fits the readouts of substrates to one set of events, and caches what they have in common.

    All chunks hold absolute weights, and class indices or regression targets.

    Attributes:
        task: The task, which gives the readout's targets.
        sample: A random sample of the events, with every class.
        sweep: A pass over all events.
        missing_value: The value that marks a missing feature.
        fixed_input_stage: The ranges and ramps to use. By default they are selected on `sample`.
    """

    task: Task
    sample: TrainingChunk
    sweep: ChunkSweep
    missing_value: float
    fixed_input_stage: InputStage | None = None

    @property
    def standardiser(self) -> Standardiser:
        """The range and scale of each feature."""
        return self._input_stage.standardiser

    @cached_property
    def _input_stage(self) -> InputStage:
        if self.fixed_input_stage:
            return self.fixed_input_stage
        events = self._range_sample
        return select_input_stage(self.task, events.X, events.y, events.weights, self.missing_value)

    @cached_property
    def _range_sample(self) -> TrainingChunk:
        return draw_range_sample(self.task, self.sample)

    def fit_readout(
        self, substrate: Substrate, settings: QELMSettings, substrate_count: int
    ) -> FittedQELM:
        """Fit the readout of one substrate.

        Args:
            substrate: The Gaussian circuit.
            settings: The estimator's parameters.
            substrate_count: The number of substrates that this trainer will fit. It decides whether
                computing the shared monomial moments is faster than one sweep per substrate.
        """
        features = FeatureMap(self.standardiser, substrate, settings)
        summary, ramps = self._compute_summary(features, substrate_count), self._input_stage.ramps
        if substrate.input_weights and settings.measurement == "histogram":
            counts = substrate.features, substrate.modes * settings.bins, len(ramps)
            summary = summary.apply_variance_floor(np.repeat([0, _BIN_VARIANCE_FLOOR, 0], counts))
        if settings.readout == "logistic":
            weights, bias, penalty = logistic.fit_readout(
                self.sample,
                self.sweep,
                features,
                summary,
                self.task.class_targets,
                settings.penalty,
            )
        else:
            penalty = settings.penalty or ridge.select_penalty(summary, len(ramps))
            weights, bias = ridge.solve_readout(summary.covariances, penalty, len(ramps))
        weights, slopes = np.split(weights, [len(weights) - len(ramps)])
        ramps = tuple(map(Ramp.replace_slopes, ramps, slopes, strict=True))
        if self.task.is_classification:
            events = self._range_sample
            scores = features.compute_scores(events.X, weights.T, bias)
            ramps = fit_tail_ramps(
                self.task, self.standardiser, events.X, events.y, events.weights, scores
            )
        else:
            ramps += self._extrapolate_other_tails(features, weights, ramps)
        rows = tuple(map(tuple, weights.T.tolist()))
        return FittedQELM(substrate, penalty, rows, tuple(bias.tolist()), ramps)

    def _extrapolate_other_tails(
        self, features: FeatureMap, weights: FloatArray, fitted_ramps: tuple[Ramp, ...]
    ) -> tuple[Ramp, ...]:
        """Continue a regression beyond each clip that has no fitted ramp, at its central slope."""
        steps = np.diag(self.standardiser.scale)
        upper, lower = (
            features.compute_noise_free_features(self.standardiser.center + offsets).T @ weights
            for offsets in (steps, -steps)
        )
        slopes = (upper - lower) / np.diag(2 * steps)[:, None]
        fitted_tails = {(ramp.feature, ramp.direction) for ramp in fitted_ramps}
        return tuple(
            ramp.replace_slopes(ramp.direction * slopes[k])
            for k, feature_range in enumerate(self.standardiser.list_ranges())
            for ramp in feature_range.list_ramps(k)
            if (k, ramp.direction) not in fitted_tails
        )

    def _compute_summary(self, features: FeatureMap, substrate_count: int) -> MomentSummary:
        """Return the moments of the features and ramps, from the monomials' if that is faster."""
        if ramps := self._input_stage.ramps:
            return (
                self._accumulate_moments(partial(_compute_terms_and_ramps, features, ramps))
                .compute_summary(self.task.class_targets)
                .transform_features(block_diag(features.term_to_feature_matrix, np.eye(len(ramps))))
            )
        monomial_count = monomials.count_monomials(len(self.standardiser.fill))
        is_faster = (
            monomial_count <= MAX_MONOMIALS
            and monomial_count**2 <= substrate_count * features.term_count**2
        )
        if features.is_quadratic and is_faster:
            term_coefficients = features.measurement.compute_monomial_coefficients()
            feature_coefficients = features.convert_terms_to_features(term_coefficients)
            return self._monomial_summary.transform_features(feature_coefficients)
        return (
            self._accumulate_moments(features.compute_terms)
            .compute_summary(self.task.class_targets)
            .transform_features(features.term_to_feature_matrix)
        )

    @cached_property
    def _monomial_summary(self) -> MomentSummary:
        feature_count = len(self.standardiser.fill)
        moments = self._accumulate_moments(
            partial(_evaluate_monomials, self.standardiser),
            monomials.count_core_monomials(feature_count),
        )
        gram = monomials.complete_moment_matrix(moments.gram, feature_count)
        return replace(moments, gram=gram).compute_summary(self.task.class_targets)

    def _accumulate_moments(self, basis: BasisFunction, core_size: int | None = None) -> Moments:
        compute_moments = partial(
            Moments.from_chunk, basis, self.task.stratum_count, core_size=core_size
        )
        return reduce(add, self.sweep(compute_moments))


def draw_range_sample(task: Task, sample: TrainingChunk) -> TrainingChunk:
    """Return a reweighted part of `sample`, enriched in rare classes of `task` and rare values."""
    if len(sample.y) > STANDARDISER_SAMPLE_SIZE:
        strata = task.get_strata(sample.y)
        min_probability = STANDARDISER_SAMPLE_SIZE / len(strata)
        probabilities = np.clip(MIN_CLASS_SAMPLE_SIZE / np.bincount(strata), min_probability, 1)
        rows, multiplicities = draw_sample_with_rare_values(
            sample.X, strata, probabilities, MIN_RARE_VALUE_SAMPLE_SIZE
        )
        sample = replace(sample[rows], weights=sample.weights[rows] * multiplicities)
    return sample if sample.weights.all() else sample[np.flatnonzero(sample.weights)]


def _compute_terms_and_ramps(
    features: FeatureMap, ramps: tuple[Ramp, ...], X: FloatArray
) -> FloatArray:
    ramp_values = compute_ramp_values(ramps, features.standardiser.fill_missing_values(X))
    return np.concatenate([features.compute_terms(X), ramp_values])


def _evaluate_monomials(standardiser: Standardiser, X: FloatArray) -> FloatArray:
    return monomials.evaluate_monomials(standardiser.transform(X).T)
