"""The interface through which lowering, reports and commands use a trained float model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

from numpy.typing import ArrayLike, NDArray

from photrig.arrays import FloatArray
from photrig.design.feature_profile import FeatureProfile
from photrig.events.options import DataOptions
from photrig.learn.element_stage import ElementStage
from photrig.learn.ramps import Ramp
from photrig.learn.standardise import Standardiser
from photrig.task import Task


@dataclass(frozen=True, kw_only=True)
class ModelMetadata:
    """What a trained model knows about its inputs and outputs.

    Attributes:
        name: The model's name in reports, such as "QELM".
        task: What the scores mean.
        feature_names: The name of each column of `X`.
        class_labels: The label of each class as it appears in `y`. Empty for a regression.
        data_options: How the training events were read, or defaults for a model fitted to arrays.
        has_saved_data_options: Whether `data_options` come from the training.
        standardiser: The input stage, from raw features to the standardised inputs z.
        ramps: The terms of the scores that read raw features rather than z.
        readout: The loss with which `retrain` refits the readout.
        training_event_count: The number of events used, if the model subsampled those given.
        input_profiles: The training distribution of each feature. Empty in format 1.
    """

    name: str
    task: Task
    feature_names: tuple[str, ...]
    class_labels: NDArray[Any]
    data_options: DataOptions
    has_saved_data_options: bool
    standardiser: Standardiser
    ramps: tuple[Ramp, ...] = ()
    readout: Literal["ridge", "logistic"] = "ridge"
    training_event_count: int | None = None
    input_profiles: tuple[FeatureProfile, ...] = ()


class QuadraticForms(NamedTuple):
    """With u = z @ forms, the scores are affine in z and in u[a] * u[b] for each pair (a, b)."""

    forms: FloatArray  # (features, forms)
    pairs: tuple[tuple[int, int], ...]  # Indices of the forms.


class ResponseFunctions(NamedTuple):
    """The scores are affine in z, plus response(z @ forms) summed over the forms."""

    forms: FloatArray  # (features, forms)
    response: Callable[[FloatArray], FloatArray]  # (events, forms) -> (events, forms, outputs)


class PooledTerms(NamedTuple):
    """The scores are those of `head` for the plain features and the outputs of `element_stage`."""

    element_stage: ElementStage
    head: FloatModel


type NonlinearStructure = QuadraticForms | ResponseFunctions | PooledTerms


class ScoreFunction(Protocol):
    """Anything that scores events in floating point."""

    def compute_scores(self, X: ArrayLike) -> FloatArray:
        """Return scores shaped (events, outputs), without the shot noise that firmware lacks.

        Args:
            X: Raw features, shaped (events, features).
        """


@runtime_checkable
class FloatModel(ScoreFunction, Protocol):
    """A trained model that can be lowered to a design."""

    def get_metadata(self) -> ModelMetadata:
        """Return the description of the inputs and outputs."""

    def get_nonlinear_terms(self) -> NonlinearStructure | None:
        """Return the model's own non-linear terms, or None if they must be fitted to its scores."""
