"""The QELM for sets of elements, as scikit-learn estimators."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self, override

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import is_classifier
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.design.feature_profile import FeatureProfile, compute_feature_profiles
from photrig.emulator.encoding import check_finite_features, to_feature_matrix
from photrig.emulator.set_inputs import get_column_names, infer_set_layout
from photrig.errors import InputError
from photrig.events.option_resolution import generate_feature_names
from photrig.events.options import MAX_FEATURES, MAX_SET_FEATURES, MAX_SET_SIZE
from photrig.learn.chunks import ChunkSweep, TrainingChunk, use_single_blas_thread
from photrig.learn.duplicate_rows import select_validation_events
from photrig.learn.element_stage import ElementStage
from photrig.learn.parameters import get_scalar_parameters, parse_parameters
from photrig.learn.protocol import ModelMetadata, PooledTerms
from photrig.learn.qelm.base import BaseQELM
from photrig.learn.qelm.estimators import QELM, QELMRegressor
from photrig.learn.qelm.sets.training import (
    SECOND_STAGE_MISSING_VALUE,
    FittedSetQELM,
    fit_set_model,
)
from photrig.learn.qelm.settings import QELMSettings, SetQELMSettings
from photrig.learn.standardise import DEFAULT_MISSING_VALUE, MAX_FEATURES_WITH_SET, Standardiser
from photrig.learn.weights import MAX_MAGNITUDE
from photrig.set_layout import SetLayout


class BaseSetQELM(BaseQELM):
    """An element stage, and then a QELM on its outputs and the plain features.

    The inherited attributes, such as `substrate_` and `coef_`, describe that second stage.

    Args:
        measurement, readout, element_modes, pooled_moments, modes, penalty: See `SetQELM`.
        displacement, bins, shots, loss, noise, adc_bits: See `SetQELM`.
        set_size, plain_feature_count, missing, random_state: See `SetQELM`.

    Attributes:
        fitted_: Both stages and the readout.
    """

    FittedState = FittedSetQELM
    SecondStage: ClassVar[type[BaseQELM]]
    max_feature_count = MAX_FEATURES_WITH_SET

    fitted_: FittedSetQELM
    _training_layout: SetLayout

    def __init__(
        self,
        measurement: str = "histogram",
        readout: str = "auto",
        *,
        element_modes: int = 4,
        pooled_moments: int = 10,
        modes: int = 12,
        penalty: float | None = None,
        displacement: float = 3.0,
        bins: int = 16,
        shots: int | None = None,
        loss: float = 0.0,
        noise: float = 0.0,
        adc_bits: int | None = None,
        set_size: int | None = None,
        plain_feature_count: int = 0,
        missing: float = DEFAULT_MISSING_VALUE,
        random_state: int | None = 0,
    ) -> None:
        self.measurement = measurement
        self.readout = readout
        self.element_modes = element_modes
        self.pooled_moments = pooled_moments
        self.modes = modes
        self.penalty = penalty
        self.displacement = displacement
        self.bins = bins
        self.shots = shots
        self.loss = loss
        self.noise = noise
        self.adc_bits = adc_bits
        self.set_size = set_size
        self.plain_feature_count = plain_feature_count
        self.missing = missing
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags

    @property
    def element_stage_(self) -> ElementStage:
        """The modulators' transfer curves and the pooled moments."""
        return self.fitted_.element_stage

    @property
    def set_layout_(self) -> SetLayout:
        """The arrangement of the columns of a flat `X`."""
        check_is_fitted(self, "fitted_")
        names, width = self._get_feature_names(), len(self.element_stage_.knots)
        plain_count = len(names) - width * self.fitted_.set_size
        set_features = (name.removesuffix("[0]") for name in names[plain_count:][:width])
        return SetLayout(names[:plain_count], tuple(set_features), self.fitted_.set_size)

    def pool_elements(self, X: ArrayLike) -> FloatArray:
        """Return the second stage's inputs for the events `X`, shaped (events, inputs).

        They are the plain features, a regression's raw sums, and the moments' logarithms.
        """
        X, standardiser = self._validate_features(X), self.standardiser_
        return self.element_stage_.pool_events(
            X, self.set_layout_, standardiser.missing, np.array(standardiser.fill)
        )

    @override
    def get_metadata(self) -> ModelMetadata:
        metadata, layout = super().get_metadata(), self.set_layout_
        options = self.data_options_ or msgspec.structs.replace(
            metadata.data_options,
            features=layout.feature_names,
            set_features=layout.set_features,
            set_size=layout.set_size,
        )
        return replace(metadata, data_options=options, ramps=())

    @override
    def get_nonlinear_terms(self) -> PooledTerms:
        settings = self._parse_settings()
        head = self.SecondStage(
            **{name: getattr(settings, name) for name in QELMSettings.__struct_fields__}
        ).set_params(missing=SECOND_STAGE_MISSING_VALUE)
        head.fitted_, head.standardiser_ = self.fitted_, self.fitted_.pooled_standardiser
        head.n_features_in_ = self.substrate_.features
        head.data_options_, head.input_profiles_ = None, ()
        if is_classifier(self):
            head.classes_ = self.classes_
        return PooledTerms(self.element_stage_, head)

    @override
    def check_fitted_state(self) -> None:
        stage, size = self.element_stage_, self.fitted_.set_size
        is_valid = 1 <= size <= MAX_SET_SIZE and 0 < size * len(stage.knots) <= self.n_features_in_
        if not (is_valid and self.set_layout_.feature_names == self._get_feature_names() != ()):
            raise InputError(
                f"`features` must end with {size} elements of {len(stage.knots)} set features"
            )
        layout = self.set_layout_
        if self.data_options_ and self.data_options_.set_layout != layout:
            raise InputError("`data_options` must describe the set in `features`")
        input_count = len(layout.plain_features) + len(stage.summed_features) + len(stage.moments)
        if len(self.fitted_.pooled_standardiser.fill) != input_count:
            raise InputError(f"`pooled_standardiser` must have {input_count} features")
        super().check_fitted_state()

    @override
    def _parse_settings(self) -> SetQELMSettings:
        parameters = get_scalar_parameters(self)
        if self.readout == "auto":
            parameters["readout"] = "logistic" if is_classifier(self) else "ridge"
        self._check_readout()
        return parse_parameters(parameters, SetQELMSettings)

    @override
    def _validate_training_data(self, X: Any, y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        self._training_layout = layout = self._infer_layout(X)
        for count, limit, kind in (
            (layout.set_size, MAX_SET_SIZE, "elements; pass a smaller `set_size`"),
            (len(layout.set_features), MAX_SET_FEATURES, "set features"),
            (len(layout.plain_features), MAX_FEATURES, "plain features"),
        ):
            if count > limit:
                raise InputError(f"`X` is over the limit of {limit} with {count} {kind}")
        X = to_feature_matrix(X, layout.feature_names)
        check_finite_features(X, layout.feature_names)
        if (
            not (magnitude := max(-float(X.min(initial=0)), float(X.max(initial=0))))
            < MAX_MAGNITUDE
        ):
            raise InputError(
                f"the features in `X` must be smaller than {MAX_MAGNITUDE:.0e}, not {magnitude:g}"
            )
        X, y = super()._validate_training_data(X, y)
        self.feature_names_in_ = np.array(layout.feature_names, object)
        return X, y

    def _infer_layout(self, X: Any) -> SetLayout:
        names = list(map(str, get_column_names(X)))
        if layout := infer_set_layout(X, self.set_size) or SetLayout.from_feature_names(names):
            return layout
        shape, plain_count = np.shape(X), self.plain_feature_count
        if self.set_size and len(shape) == 2 and shape[1] > plain_count:
            width, remainder = divmod(shape[1] - plain_count, self.set_size)
            if not remainder:
                plain_features = names[:plain_count] or [f"plain{k}" for k in range(plain_count)]
                return SetLayout(
                    tuple(plain_features), generate_feature_names(width), self.set_size
                )
        raise InputError(
            f"`X` must be shaped (events, set size, set features), or have list columns, but it is "
            f"shaped {shape}; a flat matrix needs `plain_feature_count` ({plain_count}) columns, "
            f"and then equally many for each of `set_size` ({self.set_size}) elements"
        )

    @override
    def _convert_features(self, X: Any) -> NDArray[Any]:
        names = self._get_feature_names()
        return super()._convert_features(to_feature_matrix(X, names) if names else X)

    @override
    def _compute_profiles(
        self, X: NDArray[Any], class_indices: IntArray | None
    ) -> tuple[FeatureProfile, ...]:
        return compute_feature_profiles(X, self.missing, class_indices, self._training_layout)

    @override
    def _select_validation_events(self, X: NDArray[Any]) -> BoolArray:
        return select_validation_events(X, self._training_layout)

    @override
    def _count_substrate_inputs(self) -> int:
        layout = self._training_layout
        return len(layout.plain_features) + len(layout.set_features) + self.pooled_moments

    @override
    def _compute_substrate_inputs(self, X: ArrayLike) -> NDArray[Any]:
        return self.pool_elements(X)

    @override
    def _get_substrate_standardiser(self) -> Standardiser:
        return self.fitted_.pooled_standardiser

    @override
    def _fit_models(self, models: Sequence[Self], sample: TrainingChunk, sweep: ChunkSweep) -> None:
        with use_single_blas_thread():
            for model in models:
                model.fitted_, model.standardiser_ = fit_set_model(
                    self._build_task(),
                    self._training_layout,
                    sample,
                    sweep,
                    model._parse_settings(),
                    model._draw_seed(),
                )


class SetQELM(BaseSetQELM, QELM):
    """A classifier of sets, whose scores depend on neither the order nor the padding.

    Each element passes one substrate, whose measured moments the detector sums or takes the
    maximum of. Their logarithms and the plain features drive a second substrate with a linear
    readout. The modulators and the second substrate's input weights are tuned on a sample.

    `X` is an array (events, set size, set features) in which rows of zeros are padding, or named
    columns with a list for each set feature, or a flat matrix in the order of `SetLayout`.

    Args:
        measurement: Of the second substrate: "histogram", "homodyne" or "pnr".
        readout: "logistic" or "ridge". "auto" is logistic for classes, and ridge for a regression.
        element_modes: The number of modes that each element displaces, from 1 to 8.
        pooled_moments: The most sums and maxima to keep.
        modes: The number of modes of the second substrate.
        penalty: The L2 penalty on standardised features. None selects it on validation events.
        displacement: The amplitude in the second substrate for one standard deviation.
        bins: Bins per mode, for the histogram measurement.
        shots, loss, noise, adc_bits: The second substrate's detector, as for `QELM`.
        set_size: The number of elements. Longer sets keep their leading ones. By default, the size
            of the longest set. A flat matrix without column names needs it.
        plain_feature_count: The number of columns of such a matrix that precede the set.
        missing: The value that marks a missing feature.
        random_state: The seed of the tuning.
    """

    SecondStage = QELM


class SetQELMRegressor(BaseSetQELM, QELMRegressor):
    """The SetQELM with a ridge readout fitted to a real target. It has the same parameters."""

    SecondStage = QELMRegressor
