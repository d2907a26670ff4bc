"""The base class of photrig's estimators: input validation, metadata and saving."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from photrig.arrays import FloatArray, IntArray
from photrig.design.feature_profile import FeatureProfile, compute_feature_profiles
from photrig.emulator.encoding import to_feature_matrix
from photrig.emulator.set_inputs import check_flat_features
from photrig.errors import InputError, format_unknown_name
from photrig.events.option_resolution import generate_feature_names
from photrig.events.options import MAX_FEATURES, DataOptions
from photrig.files import PathLike
from photrig.learn.parameters import get_scalar_parameters
from photrig.learn.protocol import ModelMetadata, NonlinearStructure
from photrig.learn.saved_model import MODEL_FORMAT_VERSION, SavedModel
from photrig.learn.standardise import Standardiser, check_feature_count
from photrig.learn.weights import (
    MAX_MAGNITUDE,
    compute_absolute_weights,
    compute_class_totals,
    encode_labels,
)
from photrig.serialization import write_document
from photrig.task import Task, build_task

_FLOAT_DTYPES = [np.float64, np.float32]


class Model(BaseEstimator, ABC):
    """A scikit-learn estimator that implements `FloatModel` and can be saved.

    A subclass implements the abstract methods. Its `fit` calls `_validate_training_data`, then sets
    `standardiser_` and `fitted_`.

    Attributes:
        FittedState: The msgspec Struct type of `fitted_`.
        max_feature_count: The most columns that `X` may have.
        missing: The value that marks a missing feature.
        standardiser_: The input stage.
        fitted_: All other learned state.
        classes_: A classifier's labels, shaped (classes,).
        data_options_: How the training events were read, or None for a model fitted to arrays.
        input_profiles_: The training distribution of each feature. Empty in format 1.
    """

    FittedState: ClassVar[type]
    max_feature_count: ClassVar[int] = MAX_FEATURES

    missing: float
    standardiser_: Standardiser
    fitted_: Any
    classes_: NDArray[Any]
    data_options_: DataOptions | None
    input_profiles_: tuple[FeatureProfile, ...]

    @abstractmethod
    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        validation: ArrayLike | None = None,
    ) -> Self:
        """Fit the model and return it.

        Args:
            X: Raw features, shaped (events, features).
            y: Labels or regression targets, shaped (events,).
            sample_weight: Event weights, shaped (events,). Their absolute values are used.
            validation: A mask of the events on which to select hyperparameters, shaped (events,).
        """

    @abstractmethod
    def compute_scores(self, X: ArrayLike) -> FloatArray:
        """Return noise-free scores (events, outputs) for raw features `X` (events, features)."""

    @abstractmethod
    def check_fitted_state(self) -> None:
        """Raise InputError unless the parameters, `fitted_` and `standardiser_` are consistent."""

    def get_nonlinear_terms(self) -> NonlinearStructure | None:
        """Return the model's own non-linear terms, or None if they must be fitted to its scores."""
        return None

    def get_metadata(self) -> ModelMetadata:
        """Return the description of the fitted model's inputs and outputs."""
        try:
            check_is_fitted(self, "fitted_")
        except NotFittedError:
            raise InputError(f"`model` must be a fitted photrig model, not {self!r}") from None
        options = self.data_options_ or DataOptions(missing=self.standardiser_.missing)
        return ModelMetadata(
            name=type(self).__name__.removesuffix("Regressor"),
            task=self._build_task(options.classes, options.target),
            feature_names=self._get_feature_names() or generate_feature_names(self.n_features_in_),
            class_labels=self.classes_ if is_classifier(self) else np.array([]),
            data_options=options,
            has_saved_data_options=self.data_options_ is not None,
            standardiser=self.standardiser_,
            input_profiles=self.input_profiles_,
        )

    def save(self, path: PathLike) -> None:
        """Write the fitted model to `path` as JSON, which `photrig.load` reads."""
        check_is_fitted(self, "fitted_")
        saved = SavedModel(
            estimator=type(self).__name__,
            parameters=get_scalar_parameters(self),
            features=self._get_feature_names() or None,
            classes=tuple(self.classes_.tolist()) if is_classifier(self) else None,
            data_options=self.data_options_,
            standardiser=self.standardiser_,
            fitted=msgspec.to_builtins(self.fitted_),
            input_profiles=self.input_profiles_,
        )
        write_document(path, "model", MODEL_FORMAT_VERSION, saved)

    @classmethod
    def from_saved(cls, saved: SavedModel) -> Self:
        """Return the fitted estimator that `saved` describes, after checking its consistency."""
        model = cls()
        parameter_names = model.get_params().keys()
        if unknown_names := saved.parameters.keys() - parameter_names:
            raise InputError(format_unknown_name("parameter", min(unknown_names), parameter_names))
        model.set_params(**saved.parameters)
        model.n_features_in_ = len(saved.standardiser.fill)
        check_feature_count(model.n_features_in_, cls.max_feature_count)
        if saved.features is not None:
            if not len(set(saved.features)) == len(saved.features) == model.n_features_in_:
                raise InputError(
                    f"`features` must have {model.n_features_in_} distinct names, not "
                    f"{list(saved.features)}"
                )
            model.feature_names_in_ = np.array(saved.features, object)
        if is_classifier(model):
            if len(set(saved.classes or ())) < 2:
                raise InputError(f"`classes` must have two or more labels, not {saved.classes}")
            model.classes_ = np.array(saved.classes)
        if len(saved.input_profiles) not in (0, model.n_features_in_):
            raise InputError(
                f"`input_profiles` must have {model.n_features_in_} entries, not "
                f"{len(saved.input_profiles)}"
            )
        model.input_profiles_ = saved.input_profiles
        model.data_options_ = saved.data_options
        model.standardiser_ = saved.standardiser
        model.fitted_ = msgspec.convert(saved.fitted, cls.FittedState)
        model.check_fitted_state()
        return model

    def _build_task(
        self, class_names: tuple[str, ...] = (), target_name: str | None = None
    ) -> Task:
        """Return the task. By default the labels name the classes, and the target is "y"."""
        if is_classifier(self):
            return build_task(class_names or tuple(map(str, self.classes_)))
        return build_task(target_name=target_name or "y")

    def _get_feature_names(self) -> tuple[str, ...]:
        # By scikit-learn's convention, the attribute is absent if the training array had no names.
        return tuple(map(str, getattr(self, "feature_names_in_", ())))

    def _validate_training_data(self, X: Any, y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return the features, and class indices or targets. Record their metadata."""
        self.data_options_ = None
        field_names = _get_field_names(X)
        with _wrap_value_errors():  # Records a data frame's column names, or deletes earlier ones.
            validate_data(self, None if field_names else X, y, skip_check_array=True)
        if field_names:
            self.feature_names_in_ = np.array(field_names, object)
        X = self._convert_features(X)
        self.n_features_in_ = X.shape[1]
        with _wrap_value_errors():
            if not X.size:
                check_array(X)  # Raises the message that scikit-learn's estimator checks expect.
            check_feature_count(X.shape[1], self.max_feature_count)
            if not (type(y) is np.ndarray and y.ndim == 1):
                y = column_or_1d(y, warn=True)
            if len(y) != len(X):
                raise InputError(f"`X` has {len(X)} events, but `y` has {len(y)}")
            y = self._encode_classes(y) if is_classifier(self) else _validate_targets(y)
        class_indices = y if is_classifier(self) else None
        self.input_profiles_ = self._compute_profiles(X, class_indices)
        return X, y

    def _compute_profiles(
        self, X: NDArray[Any], class_indices: IntArray | None
    ) -> tuple[FeatureProfile, ...]:
        return compute_feature_profiles(X, self.missing, class_indices)

    def _encode_classes(self, y: NDArray[Any]) -> IntArray:
        if y.dtype.kind == "f":
            assert_all_finite(y, input_name="y")
        try:
            classes, class_indices = encode_labels(y)
            if y.dtype.kind not in "biuU" or len(classes) >= 20:
                check_classification_targets(classes if len(classes) < 20 else y)
        except TypeError as error:
            raise InputError(
                f"the labels in `y` must be all numbers or all text: {error}"
            ) from None
        if len(classes) < 2:
            raise InputError(f"`y` has only one class, {classes[0]}; at least two are required")
        self.classes_ = classes
        return class_indices

    def _validate_weights(self, sample_weight: Any, y: NDArray[Any]) -> FloatArray:
        """Return the absolute weights, after checking that no class has a total of zero."""
        weights = compute_absolute_weights(sample_weight, len(y))
        if is_classifier(self) and not weights.all():
            compute_class_totals(self.classes_, y, weights)
        return weights

    def _validate_features(self, X: Any) -> NDArray[Any]:
        """Return the raw features that a fitted model is to score."""
        check_is_fitted(self, "fitted_")
        X = self._convert_features(X)
        if X.shape[1] != self.n_features_in_:
            raise InputError(  # scikit-learn's estimator checks require this wording.
                f"X has {X.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input"
            )
        return X

    def _convert_features(self, X: Any) -> NDArray[Any]:
        """Return finite floats shaped (events, features). Named columns are selected by name."""
        names = self._get_feature_names()
        is_data_frame = hasattr(X, "columns")  # Of any library.
        if np.ma.is_masked(X) or _get_field_names(X) or (names and is_data_frame):
            check_flat_features(X, names)
            X = to_feature_matrix(X, names or generate_feature_names(self.n_features_in_))
        if not (type(X) is np.ndarray and X.ndim == 2 and X.dtype in _FLOAT_DTYPES):
            if getattr(X, "ndim", 0) == 3:
                raise InputError(
                    f"`X` is shaped {X.shape}, but {type(self).__name__} takes (events, features); "
                    "SetQELM takes sets"
                )
            with _wrap_value_errors():
                X = check_array(
                    X, dtype=_FLOAT_DTYPES, ensure_all_finite=False, ensure_min_samples=0
                )
        if not (np.isfinite(X.min(initial=0)) and np.isfinite(X.max(initial=0))):
            row, column = np.argwhere(~np.isfinite(X))[0]
            name = (names or generate_feature_names(X.shape[1]))[column]
            raise InputError(
                f'feature "{name}" is {X[row, column]} in row {row}; replace NaN and inf with the '
                f"missing value, {self.missing:g}"
            )
        return X


def _get_field_names(X: Any) -> list[str]:
    """Return the column names of a dictionary or a record array, which scikit-learn ignores."""
    if isinstance(X, np.ndarray):
        return list(X.dtype.names or ())
    return list(X) if isinstance(X, Mapping) and not issparse(X) else []


def _validate_targets(y: NDArray[Any]) -> FloatArray:
    targets = check_array(y, dtype=np.float64, ensure_2d=False, input_name="y")
    if not (magnitude := np.abs(targets).max()) < MAX_MAGNITUDE:
        raise InputError(
            f"the targets in `y` must be smaller than {MAX_MAGNITUDE:.0e}, not {magnitude:g}"
        )
    return targets


@contextmanager
def _wrap_value_errors() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from None
