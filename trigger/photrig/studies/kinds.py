"""The model kinds that a study file can name. Their fields are the keys of `[[models]]`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, override

import msgspec
from numpy.typing import NDArray

from photrig.arrays import FloatArray
from photrig.errors import InputError
from photrig.learn.chunks import TrainingChunk
from photrig.learn.qelm.settings import QELMArchitecture
from photrig.optics.timing import Bench
from photrig.task import Task

WEIGHT_DECAY_GRID = (1e-5, 1e-4, 1e-3)


@dataclass(frozen=True)
class FitContext:
    """The settings that a study supplies to all of its models.

    Attributes:
        task: What the models must learn.
        feature_count: The number of principal components if the run sets one, else of features.
        has_validation: Whether some of the events are reserved for validation.
        missing_value: The feature value that marks a missing entry.
        bench: The optical bench that timing estimates assume.
    """

    task: Task
    feature_count: int
    has_validation: bool
    missing_value: float
    bench: Bench


@dataclass(frozen=True)
class TrainedModel:
    """The result of `Kind.fit`.

    Attributes:
        score_function: Maps features shaped (events, features) to scores. They are shaped
            (events, classes) for three or more classes, and (events,) otherwise. With two classes,
            a positive score means signal.
        statistics: Additional columns of the result tables, by name.
    """

    score_function: Callable[[NDArray[Any]], FloatArray]
    statistics: dict[str, float] = field(default_factory=dict)


class Kind(msgspec.Struct, frozen=True, tag_field="kind", forbid_unknown_fields=True):
    """Base class of the model kinds.

    A subclass passes its name as `tag`, implements `fit`, imports slow-loading libraries only
    inside `fit`, and is listed in `photrig.studies.plan.MODEL_KINDS`.

    Attributes:
        STATISTIC_NAMES: The keys of `TrainedModel.statistics` that figures may plot.
        IMPLEMENTATION_MODULE: The module that `fit` imports, if any. It is imported beforehand, so
            that the measured CPU time excludes the import.
        HAS_INTERNAL_PCA: Whether the model receives the raw features and projects them onto
            `FitContext.feature_count` principal components itself.
    """

    STATISTIC_NAMES: ClassVar[tuple[str, ...]] = ()
    IMPLEMENTATION_MODULE: ClassVar[str | None] = None
    HAS_INTERNAL_PCA: ClassVar[bool] = False

    @property
    def name(self) -> str:
        """The value of `kind` in a study file."""
        return str(self.__struct_config__.tag)

    def check(self, context: FitContext, max_size: int, seed_count: int) -> None:
        """Raise InputError if this model cannot be fitted. Called before the first run.

        Args:
            context: The task and the study's settings.
            max_size: The largest number of training events in the study.
            seed_count: The number of seeds, which start at 0.
        """

    def fit(self, events: TrainingChunk, context: FitContext, seed: int) -> TrainedModel:
        """Train a model.

        Args:
            events: Training and validation events. Use the latter only to select hyperparameters.
            context: The task and the study's settings.
            seed: The seed of all random numbers in the fit.
        """
        raise NotImplementedError


class QelmKind(Kind, QELMArchitecture, frozen=True, tag="qelm"):
    """A photonic QELM, with the fields of `QELMArchitecture`."""

    STATISTIC_NAMES = ("parameters", "squeezing_db", "path_mm", "transit_ns", "acquisition_ns")
    IMPLEMENTATION_MODULE = "photrig.learn.qelm.estimators"

    @override
    def check(self, context: FitContext, max_size: int, seed_count: int) -> None:
        if not context.task.is_classification and self.readout == "logistic":
            raise InputError('a regression needs `readout` = "ridge", not "logistic"')
        self.check_moment_memory(context.feature_count, context.task.stratum_count)
        for seed in range(seed_count):
            self.draw_substrate(context.feature_count, seed).output()  # Checks the gain limit.

    @override
    def fit(self, events: TrainingChunk, context: FitContext, seed: int) -> TrainedModel:
        from photrig.learn.qelm.estimators import QELM, QELMRegressor

        is_classification = context.task.is_classification
        model = (QELM if is_classification else QELMRegressor)(
            **msgspec.structs.asdict(self), missing=context.missing_value, random_state=seed
        )
        if self.penalty is None:
            model.fit(events.X, events.y, events.weights, events.validation)
            model.penalty = model.penalty_
        # That fit ends by training on the validation events too. The baselines cannot, so for a
        # fair comparison the final fit uses the training events only.
        training = events.training_subset
        model.fit(training.X, training.y, training.weights)
        statistics = {
            "parameters": model.n_parameters_,
            "squeezing_db": model.substrate_.squeezing_db(),
            "path_mm": context.bench.path_mm(model.substrate_),
            "transit_ns": context.bench.transit_ns(model.substrate_),
        }
        if self.shots:
            statistics["acquisition_ns"] = context.bench.acquisition_ns(
                self.measurement, self.shots
            )
        return TrainedModel(
            model.decision_function if is_classification else model.predict, statistics
        )


class MlpKind(Kind, frozen=True, tag="mlp"):
    """A multilayer perceptron with one hidden layer.

    Attributes:
        hidden: The number of hidden units.
        decay: The L2 weight decay. By default, validation selects one from WEIGHT_DECAY_GRID.
        learning_rate: Adam's step size.
    """

    STATISTIC_NAMES = ("parameters",)
    IMPLEMENTATION_MODULE = "photrig.learn.mlp"

    hidden: Annotated[int, msgspec.Meta(ge=1, le=4096)]
    decay: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    learning_rate: Annotated[float, msgspec.Meta(ge=1e-6, le=1)] = 0.01

    @override
    def check(self, context: FitContext, max_size: int, seed_count: int) -> None:
        if not context.has_validation:
            raise InputError("early stopping needs validation events; set `validation` above 0")

    @override
    def fit(self, events: TrainingChunk, context: FitContext, seed: int) -> TrainedModel:
        from photrig.learn.mlp import MultilayerPerceptron

        model = MultilayerPerceptron.fit(
            events,
            context.task,
            hidden_unit_count=self.hidden,
            weight_decays=WEIGHT_DECAY_GRID if self.decay is None else (self.decay,),
            learning_rate=self.learning_rate,
            missing=context.missing_value,
            seed=seed,
        )
        return TrainedModel(model.decision_function, {"parameters": model.parameter_count})
