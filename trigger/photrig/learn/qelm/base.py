"""The base class of the QELM classifier and regressor."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, ClassVar, Self, override

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import TransformerMixin, is_classifier
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from photrig.arrays import BoolArray, FloatArray
from photrig.errors import InputError
from photrig.learn.chunks import (
    ChunkSweep,
    MemorySweep,
    TrainingChunk,
    iterate_row_blocks,
    use_single_blas_thread,
)
from photrig.learn.duplicate_rows import select_validation_events
from photrig.learn.model import Model
from photrig.learn.parameters import get_scalar_parameters, parse_parameters
from photrig.learn.protocol import (
    ModelMetadata,
    NonlinearStructure,
    QuadraticForms,
    ResponseFunctions,
)
from photrig.learn.qelm.feature_map import FeatureMap
from photrig.learn.qelm.settings import QELMSettings
from photrig.learn.qelm.training import FittedQELM, ReadoutTrainer
from photrig.learn.ramps import Ramp, check_ramp_dimensions
from photrig.learn.standardise import DEFAULT_MISSING_VALUE, Standardiser
from photrig.learn.weights import compute_absolute_weights
from photrig.optics.histogram import compute_bin_probabilities
from photrig.optics.measurement import Measurement
from photrig.optics.substrate import Substrate


class BaseQELM(TransformerMixin, Model):
    """A fixed random Gaussian circuit with a trained linear readout.

    Args:
        measurement, readout, penalty, modes, depth, coupling, squeezing: See `QELM`.
        displacement, phase, bins, shots, loss, noise, adc_bits, missing, random_state: See `QELM`.

    Attributes:
        fitted_: The substrate and the readout.
    """

    FittedState: ClassVar[type] = FittedQELM
    fitted_: FittedQELM

    def __init__(
        self,
        measurement: str = "homodyne",
        readout: str = "ridge",
        *,
        penalty: float | None = None,
        modes: int | None = None,
        depth: int = 1,
        coupling: float = 1.0,
        squeezing: float = 0.0,
        displacement: float = 1.0,
        phase: float = 45.0,
        bins: int = 8,
        shots: int | None = None,
        loss: float = 0.0,
        noise: float = 0.0,
        adc_bits: int | None = None,
        missing: float = DEFAULT_MISSING_VALUE,
        random_state: int | None = 0,
    ) -> None:
        self.measurement = measurement
        self.readout = readout
        self.penalty = penalty
        self.modes = modes
        self.depth = depth
        self.coupling = coupling
        self.squeezing = squeezing
        self.displacement = displacement
        self.phase = phase
        self.bins = bins
        self.shots = shots
        self.loss = loss
        self.noise = noise
        self.adc_bits = adc_bits
        self.missing = missing
        self.random_state = random_state

    @override
    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        validation: ArrayLike | None = None,
    ) -> Self:
        """Select the penalty on the validation events, then fit the readout to all events.

        Args:
            X: Raw features, shaped (events, features).
            y: Labels or regression targets, shaped (events,).
            sample_weight: Event weights, shaped (events,). Their absolute values are used.
            validation: A mask of the validation events, shaped (events,). By default a hash of each
                event's features selects a quarter.
        """
        events = self._build_training_chunk(X, y, sample_weight, validation)
        self._fit_models([self], events, MemorySweep(events))
        return self

    def fit_substrates(
        self,
        X: ArrayLike,
        y: ArrayLike,
        seeds: Iterable[int],
        sample_weight: ArrayLike | None = None,
        validation: ArrayLike | None = None,
    ) -> list[Self]:
        """Return one fitted copy per seed. Where it is faster, they share one pass over the events.

        Args:
            X, y, sample_weight, validation: See `fit`.
            seeds: The `random_state` of each copy.
        """
        template = copy.copy(self)
        events = template._build_training_chunk(X, y, sample_weight, validation)
        models = []
        for seed in seeds:
            models.append(copy.copy(template))
            models[-1].random_state = seed
        template._fit_models(models, events, MemorySweep(events))
        return models

    def fit_chunks(self, sample: TrainingChunk, sweep: ChunkSweep) -> Self:
        """Fit in bounded memory. The ridge readout takes one sweep, and the logistic one a few.

        Args:
            sample: A random sample of the events, with every class. It determines the Standardiser
                and the initial point of the logistic fit.
            sweep: A pass over all events.
        """
        sample = self._build_training_chunk(sample.X, sample.y, sample.weights, sample.validation)
        classes = self.classes_ if is_classifier(self) else None
        self._fit_models(
            [self],
            sample,
            lambda function: sweep(lambda chunk: function(_encode_chunk(chunk, classes))),
        )
        return self

    def transform(self, X: ArrayLike) -> FloatArray:
        """Return the measured features (events, R) for raw features `X` (events, features).

        For M modes, R is 5M for homodyne, 2M for pnr and M x bins for histogram.
        """
        feature_map, events = self._build_feature_map(), self._compute_substrate_inputs(X)
        measured = np.empty((len(events), self.coef_.shape[1] - events.shape[1]))
        with use_single_blas_thread():
            for block in iterate_row_blocks(len(events), 4 * self.substrate_.modes):
                terms = feature_map.compute_terms(events[block])
                measured[block] = feature_map.convert_terms_to_features(terms)[events.shape[1] :].T
        return measured

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[Any]:
        """Return the names of the columns of `transform`. `input_features` is ignored."""
        return np.array(self._build_feature_map().measurement.get_feature_names(), object)

    @property
    def substrate_(self) -> Substrate:
        """The Gaussian circuit that `random_state` selected."""
        return self.fitted_.substrate

    @property
    def penalty_(self) -> float:
        """The L2 penalty that the fit used."""
        return self.fitted_.penalty

    @property
    def coef_(self) -> FloatArray:
        """The weights, shaped (outputs, features + measured features), with the inputs z first."""
        return np.array(self.fitted_.weights)

    @property
    def intercept_(self) -> FloatArray:
        """The biases, shaped (outputs,)."""
        return np.array(self.fitted_.bias)

    @property
    def ramps_(self) -> tuple[Ramp, ...]:
        """The terms that the scores add in the features' tails."""
        return self.fitted_.ramps

    @property
    def n_parameters_(self) -> int:
        """The size of the readout without `ramps_`: features + measured features + 1 per output."""
        return self.coef_.size + self.intercept_.size

    def noise_free(self) -> Self:
        """Return a copy with the same readout but no shot noise or ADC, as in the firmware."""
        return copy.copy(self).set_params(shots=None, adc_bits=None)

    @override
    def get_metadata(self) -> ModelMetadata:
        metadata = super().get_metadata()
        return replace(metadata, readout=self._parse_settings().readout, ramps=self.ramps_)

    @override
    def compute_scores(self, X: ArrayLike) -> FloatArray:
        scores = self.noise_free()._compute_readout(X)
        return scores[:, None] if scores.ndim == 1 else scores

    @override
    def get_nonlinear_terms(self) -> NonlinearStructure:
        measurement = self._build_feature_map().measurement
        if measurement.scheme == "histogram":
            weights = self.coef_[:, self.n_features_in_ :].T
            return _build_response_functions(measurement, weights)
        return _build_quadratic_forms(measurement)

    @override
    def check_fitted_state(self) -> None:
        input_count = len(self._get_substrate_standardiser().fill)
        if self.substrate_.features != input_count:
            raise InputError(
                f"`substrate` must take {input_count} features, not {self.substrate_.features}"
            )
        output_count = self._build_task().output_count
        check_ramp_dimensions(self.ramps_, input_count, output_count)
        readout_width = len(self._build_feature_map().term_to_feature_matrix)
        row_lengths = [len(row) for row in self.fitted_.weights]
        if len(self.fitted_.bias) != output_count or row_lengths != [readout_width] * output_count:
            raise InputError(
                f"`weights` must be shaped ({output_count}, {readout_width}) and `bias` "
                f"({output_count},)"
            )

    def _parse_settings(self) -> QELMSettings:
        self._check_readout()
        return parse_parameters(get_scalar_parameters(self), QELMSettings)

    def _check_readout(self) -> None:
        if self.readout == "logistic" and not is_classifier(self):
            raise InputError('a regression needs the ridge readout, not `readout`="logistic"')

    def _build_training_chunk(self, X: Any, y: Any, weights: Any, validation: Any) -> TrainingChunk:
        settings = self._parse_settings()
        X, y = self._validate_training_data(X, y)
        settings.check_moment_memory(
            self._count_substrate_inputs(), self._build_task().stratum_count
        )
        if validation is None:
            validation = self._select_validation_events(X)
        validation = np.asarray(validation)
        if validation.dtype != bool or validation.shape != y.shape:
            raise InputError(
                f"`validation` must be a mask of {len(y)} booleans, not {validation.dtype} values "
                f"shaped {validation.shape}"
            )
        return TrainingChunk(X, y, self._validate_weights(weights, y), validation)

    def _fit_models(self, models: Sequence[Self], sample: TrainingChunk, sweep: ChunkSweep) -> None:
        """Fit `models`, which differ from this estimator only in `random_state`."""
        trainer = ReadoutTrainer(self._build_task(), sample, sweep, float(self.missing))
        with use_single_blas_thread():
            for model in models:
                settings = model._parse_settings()
                substrate = settings.draw_substrate(self.n_features_in_, model._draw_seed())
                model.fitted_ = trainer.fit_readout(substrate, settings, len(models))
                model.standardiser_ = trainer.standardiser

    def _draw_seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    # A SetQELM, whose substrate reads pooled values instead of `X`, overrides these four methods.

    def _select_validation_events(self, X: NDArray[Any]) -> BoolArray:
        return select_validation_events(X)

    def _count_substrate_inputs(self) -> int:
        return self.n_features_in_

    def _compute_substrate_inputs(self, X: ArrayLike) -> NDArray[Any]:
        return self._validate_features(X)

    def _get_substrate_standardiser(self) -> Standardiser:
        return self.standardiser_

    def _build_feature_map(self) -> FeatureMap:
        check_is_fitted(self, "fitted_")
        return FeatureMap(
            self._get_substrate_standardiser(), self.substrate_, self._parse_settings()
        )

    def _compute_readout(self, X: ArrayLike) -> FloatArray:
        """Return scores with the detector's noise, shaped (events,) if there is one output."""
        feature_map, events = self._build_feature_map(), self._compute_substrate_inputs(X)
        with use_single_blas_thread():
            scores = feature_map.compute_scores(events, self.coef_, self.intercept_, self.ramps_)
        return scores[:, 0] if scores.shape[1] == 1 else scores


def _encode_chunk(chunk: TrainingChunk, classes: NDArray[Any] | None) -> TrainingChunk:
    """Return `chunk` with absolute weights, and with class indices instead of labels."""
    y = chunk.y
    if classes is not None:
        if not np.isin(y, classes).all():
            raise InputError(f"`sample` has no event of class {np.setdiff1d(y, classes)[0]}")
        y = np.searchsorted(classes, y)
    return replace(chunk, y=y, weights=compute_absolute_weights(chunk.weights, len(y)))


def _build_quadratic_forms(measurement: Measurement) -> QuadraticForms:
    """Return the modes' mean quadratures as forms, without those that are identically zero."""
    forms = np.hstack([measurement.x.gain, measurement.p.gain])
    mode_count = measurement.x.gain.shape[1]
    pairs = [(k, k) for k in range(2 * mode_count)]
    if measurement.scheme == "homodyne":
        pairs += [(mode, mode_count + mode) for mode in range(mode_count)]
    is_nonzero = forms.any(axis=0)
    new_index = (np.cumsum(is_nonzero) - 1).tolist()
    return QuadraticForms(
        forms[:, is_nonzero],
        tuple((new_index[a], new_index[b]) for a, b in pairs if is_nonzero[a] and is_nonzero[b]),
    )


def _build_response_functions(measurement: Measurement, weights: FloatArray) -> ResponseFunctions:
    """Return each mode's contribution to the scores, for `weights` (modes x bins, outputs)."""
    weights = weights.reshape(measurement.x.gain.shape[1], measurement.bin_count, -1)

    def compute_response(means: FloatArray) -> FloatArray:
        probabilities = compute_bin_probabilities(
            means, measurement.x.variance, measurement.bin_edges
        )
        return np.einsum("emb,mbo->emo", probabilities, weights)

    return ResponseFunctions(measurement.x.gain, compute_response)
