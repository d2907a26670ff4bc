"""The base class of the classical and quantum-kernel SVMs: sampling, tuning, solving, scoring."""

import logging
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self, override

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags, check_random_state

from photrig.arrays import FloatArray, IntArray
from photrig.errors import InputError
from photrig.events.splits import HashKeys
from photrig.kernels.gram import Kernel, iterate_tiles
from photrig.learn.duplicate_rows import compute_duplicate_keys
from photrig.learn.model import Model
from photrig.learn.parameters import get_scalar_parameters, parse_parameters
from photrig.learn.protocol import ModelMetadata
from photrig.learn.ramps import Ramp, check_ramp_dimensions, compute_ramp_scores
from photrig.learn.range_search import select_input_stage
from photrig.learn.svm import smo, tuning
from photrig.learn.svm.settings import SamplingSettings
from photrig.learn.tail_efficiency import fit_tail_ramps
from photrig.learn.weights import compute_balanced_weights
from photrig.task import BinaryClassification

# Limits the training events so that the model file is valid even if all are support vectors.
_MAX_SAVED_VALUES = 10_000_000
_MIN_TAIL_SAMPLE_SIZE = 8192  # Events beyond `max_events` still show whether a tail is efficient.

PlattSlope = Annotated[float, msgspec.Meta(gt=0, le=1e3)]
BoundedFloat = Annotated[float, msgspec.Meta(ge=-1e30, le=1e30)]

log = logging.getLogger(__name__)


class KernelExpansion(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The decision function: score(x) = bias + sum_i coefficients[i] K(x, vectors[i]) + ramps.

    Attributes:
        C: The cost of a margin violation that was used.
        events: The number of training events.
        slopes: The a in P(signal) = expit(a score), for negative and for positive scores.
        bias: The constant term.
        coefficients: The dual coefficients, shaped (support vectors,).
        vectors: The support vectors, shaped (support vectors, kernel inputs).
        ramps: The terms in the raw features' tails. Empty in format 1.
    """

    C: float
    events: int
    slopes: tuple[PlattSlope, PlattSlope]
    bias: BoundedFloat
    coefficients: Annotated[tuple[BoundedFloat, ...], msgspec.Meta(min_length=1)]
    vectors: tuple[tuple[Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)], ...], ...]
    ramps: tuple[Ramp, ...] = ()

    def check_dimensions(self, input_count: int, feature_count: int) -> None:
        """Raise InputError unless it has `input_count` kernel inputs and suits `feature_count`."""
        check_ramp_dimensions(self.ramps, feature_count, 1)
        if [len(vector) for vector in self.vectors] != [input_count] * len(self.coefficients):
            raise InputError(
                f"`vectors` must be shaped ({len(self.coefficients)}, {input_count}), with one "
                "row per coefficient"
            )


@dataclass(frozen=True)
class SVMTrainingSet:
    """Training events, ordered so that every prefix is a sample with both classes.

    Attributes:
        X: The kernel's inputs, shaped (events, inputs).
        y: Class indices, shaped (events,).
        weights: Class-balanced weights, shaped (events,).
        duplicate_keys: Hashes that are equal for duplicate events, shaped (events,).
    """

    X: FloatArray
    y: IntArray
    weights: FloatArray
    duplicate_keys: HashKeys


@dataclass(frozen=True)
class KernelCandidate[K: Kernel]:
    """A kernel that cross-validation evaluates.

    Attributes:
        kernel: The kernel.
        gram: Its Gram matrix divided by `scale`, shaped (tuning events, tuning events).
        scale: That divisor.
    """

    kernel: K
    gram: FloatArray
    scale: float = 1.0


class SupportVectorMachine(ClassifierMixin, Model):
    """A binary SVM. The `FittedState` of a subclass has a `KernelExpansion` as `expansion`."""

    @override
    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        validation: ArrayLike | None = None,
    ) -> Self:
        """Select hyperparameters by cross-validation, then fit.

        Args:
            X: Raw features, shaped (events, features).
            y: Labels of two classes, shaped (events,).
            sample_weight: Event weights, shaped (events,). Their absolute values are used.
            validation: Ignored, since cross-validation assigns its own folds.
        """
        sampling = self._parse_sampling_settings()
        features, labels = self._validate_training_data(X, y)
        if not isinstance(task := self._build_task(), BinaryClassification):
            raise InputError(  # scikit-learn's estimator checks require this wording.
                f"Only binary classification is supported by {type(self).__name__}, not "
                f"{len(self.classes_)} classes; use the QELM"
            )
        weights = compute_balanced_weights(labels, self._validate_weights(sample_weight, labels))
        max_events = min(sampling.max_events, _MAX_SAVED_VALUES // (1 + features.shape[1]))
        order = draw_stratified_order(labels, weights, self.random_state)
        rows, tail_rows = order[:max_events], order[: max(max_events, _MIN_TAIL_SAMPLE_SIZE)]
        tail_sample = features[tail_rows], labels[tail_rows], weights[tail_rows]
        if len(rows) < np.count_nonzero(weights):
            log.info(
                "%s is trained on %s of the %s events, drawn at random.",
                *(type(self).__name__, f"{len(rows):,}", f"{len(labels):,}"),
            )
        features, labels, weights = features[rows], labels[rows], weights[rows]
        self.standardiser_, _ = select_input_stage(
            task, features, labels, weights, sampling.missing
        )
        z = self.standardiser_.transform(features)
        self.fitted_ = self._fit_standardised(
            SVMTrainingSet(
                z,
                labels,
                compute_balanced_weights(labels, weights),
                compute_duplicate_keys(features),
            )
        )
        scores = self._compute_kernel_scores(tail_sample[0])[:, None]
        ramps = fit_tail_ramps(task, self.standardiser_, *tail_sample, scores)
        expansion = msgspec.structs.replace(self.fitted_.expansion, ramps=ramps)
        self.fitted_ = msgspec.structs.replace(self.fitted_, expansion=expansion)
        return self

    def decision_function(self, X: ArrayLike) -> FloatArray:
        """Return the scores (events,) for raw features `X` (events, features).

        They are positive for the second of `classes_`, and the margins are at +1 and -1.
        """
        features = self._validate_features(X)
        filled = self.standardiser_.fill_missing_values(features)
        return (
            self._compute_kernel_scores(features) + compute_ramp_scores(self.ramps_, filled)[:, 0]
        )

    def _compute_kernel_scores(self, features: NDArray[Any]) -> FloatArray:
        inputs = self._compute_kernel_inputs(self.standardiser_.transform(features))
        scores, coefficients = np.empty(len(inputs)), self.dual_coef_
        for block, tile in iterate_tiles(self.kernel_, inputs, self.support_vectors_):
            # einsum avoids BLAS, whose threads would busy-wait on cores that the next tile needs.
            scores[block] = np.einsum("ij,j->i", tile, coefficients)
        return scores + self.fitted_.expansion.bias

    @override
    def get_metadata(self) -> ModelMetadata:
        return replace(
            super().get_metadata(), training_event_count=self.n_events_, ramps=self.ramps_
        )

    @override
    def compute_scores(self, X: ArrayLike) -> FloatArray:
        return self.decision_function(X)[:, None]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the labels (events,) for raw features `X` (events, features)."""
        is_signal = self.decision_function(X) > 0
        return self.classes_[is_signal.astype(int)]

    def predict_proba(self, X: ArrayLike) -> FloatArray:
        """Return probabilities (events, 2) for `X` (events, features), with equal priors.

        They are calibrated on held-out scores.
        """
        scores = self.decision_function(X)
        log_odds = scores * np.where(scores < 0, *self.fitted_.expansion.slopes)
        return expit(np.column_stack([-log_odds, log_odds]))

    @property
    @abstractmethod
    def kernel_(self) -> Kernel:
        """The kernel of the fitted model."""

    @property
    def support_vectors_(self) -> FloatArray:
        """The support vectors, shaped (support vectors, kernel inputs)."""
        return np.array(self.fitted_.expansion.vectors)

    @property
    def dual_coef_(self) -> FloatArray:
        """The signed dual coefficients, shaped (support vectors,)."""
        return np.array(self.fitted_.expansion.coefficients)

    @property
    def ramps_(self) -> tuple[Ramp, ...]:
        """The terms that the scores add in the features' tails."""
        return self.fitted_.expansion.ramps

    @property
    def C_(self) -> float:
        """The cost of a margin violation that the fit used."""
        return self.fitted_.expansion.C

    @property
    def n_events_(self) -> int:
        """The number of events that the fit used."""
        return self.fitted_.expansion.events

    @override
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    @abstractmethod
    def _parse_settings(self) -> Any:
        """Return the validated parameters that are not in `SamplingSettings`."""

    def _parse_sampling_settings(self) -> SamplingSettings:
        """Validate all parameters, and return those that control sampling."""
        self._parse_settings()
        return parse_parameters(get_scalar_parameters(self), SamplingSettings)

    @abstractmethod
    def _fit_standardised(self, events: SVMTrainingSet) -> Any:
        """Return the `FittedState` for `events`, whose features are standardised."""

    def _compute_kernel_inputs(self, z: FloatArray) -> FloatArray:
        return z


def draw_stratified_order(y: IntArray, weights: FloatArray, seed: Any) -> IntArray:
    """Return the indices of the events with non-zero weight, in random order.

    The classes alternate until one is exhausted, so a prefix has as many events of a rare class as
    possible.

    Args:
        y: Class indices, 0 or 1, shaped (events,).
        weights: Event weights, shaped (events,).
        seed: An integer, a `RandomState` or None.
    """
    rows = check_random_state(seed).permutation(np.flatnonzero(weights))
    is_signal = y[rows] == 1
    rank = np.where(is_signal, 2 * is_signal.cumsum(), 2 * (~is_signal).cumsum() + 1)
    return rows[np.argsort(rank)]


def train_svm[K: Kernel](
    candidates: Iterable[KernelCandidate[K]], events: SVMTrainingSet, C: float | None
) -> tuple[K, KernelExpansion]:
    """Select the kernel and C on the tuning events, then fit all events.

    Args:
        candidates: The kernels to compare. Their Gram matrices cover a prefix of `events`.
        events: The training events.
        C: The cost of a margin violation. None selects it from `tuning.COST_GRID`.

    Returns:
        The selected kernel and its decision function.
    """
    costs: Sequence[float] = tuning.COST_GRID if C is None else [C]

    def tune_candidate(
        candidate: KernelCandidate[K],
    ) -> tuple[KernelCandidate[K], tuning.CostSearchResult, IntArray, FloatArray]:
        y = events.y[: len(candidate.gram)]
        weights = compute_balanced_weights(y, events.weights[: len(y)])
        folds = tuning.assign_folds(y, events.duplicate_keys[: len(y)])
        return candidate, tuning.select_cost(candidate.gram, y, weights, folds, costs), y, weights

    best, search, y, weights = max(map(tune_candidate, candidates), key=lambda trial: trial[1].auc)
    dual = smo.DualSolution.from_labels(2.0 * events.y - 1, search.C * events.weights)
    if len(best.gram) == len(events.y):
        smo.solve_with_gram_matrix(dual, best.gram)
    else:
        smo.solve_with_working_sets(dual, best.kernel, events.X)
    support_indices = np.flatnonzero(dual.coefficients)
    return best.kernel, KernelExpansion(
        search.C,
        len(events.y),
        tuning.fit_platt_slopes(search.scores, y, weights),
        dual.compute_bias(),
        tuple((dual.coefficients[support_indices] / best.scale).tolist()),
        tuple(map(tuple, events.X[support_indices].tolist())),
    )
