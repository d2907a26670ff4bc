"""The kernel paper's model kinds. Each is tuned by cross-validation on the training events."""

from typing import TYPE_CHECKING, Annotated, Any, override

import msgspec

from photrig.errors import InputError
from photrig.extras import import_optional
from photrig.learn.chunks import TrainingChunk
from photrig.learn.svm.settings import (
    DEFAULT_TUNING_EVENTS,
    QSVMSettings,
    SVMSettings,
    TuningEventCount,
)
from photrig.studies.kinds import FitContext, Kind, TrainedModel
from photrig.task import BinaryClassification

if TYPE_CHECKING:
    from photrig.learn.svm.classical import SVM
    from photrig.learn.svm.quantum import QSVM

_SVM_STATISTIC_NAMES = ("events", "support_vectors", "chosen_C")


class _BinaryClassifierKind(Kind, frozen=True):
    @override
    def check(self, context: FitContext, max_size: int, seed_count: int) -> None:
        if not isinstance(context.task, BinaryClassification):
            raise InputError(
                f"it needs two classes, but the task is {context.task.description}; "
                "set `signal` and `background`"
            )

    def _get_parameters(self, context: FitContext) -> dict[str, Any]:
        return {**msgspec.structs.asdict(self), "missing": context.missing_value}


class QsvmKind(_BinaryClassifierKind, QSVMSettings, frozen=True, tag="qsvm"):
    """A quantum-kernel SVM with one qubit per principal component."""

    STATISTIC_NAMES = _SVM_STATISTIC_NAMES
    IMPLEMENTATION_MODULE = "photrig.learn.svm.quantum"
    HAS_INTERNAL_PCA = True

    @override
    def check(self, context: FitContext, max_size: int, seed_count: int) -> None:
        super().check(context, max_size, seed_count)
        if not self.build_hardware().is_ideal and max_size > self.tuning_events:
            raise InputError(
                "with shot noise or hardware errors it trains on at most "
                f"`tuning_events` = {self.tuning_events} events, not {max_size}; "
                "increase `tuning_events` or reduce `sizes`"
            )

    @override
    def fit(self, events: TrainingChunk, context: FitContext, seed: int) -> TrainedModel:
        from photrig.learn.svm.quantum import QSVM

        return _fit_svm(QSVM(context.feature_count, **self._get_parameters(context)), events, seed)


class SvmKind(_BinaryClassifierKind, SVMSettings, frozen=True, tag="svm"):
    """An SVM with a classical kernel."""

    STATISTIC_NAMES = _SVM_STATISTIC_NAMES
    IMPLEMENTATION_MODULE = "photrig.learn.svm.classical"

    @override
    def fit(self, events: TrainingChunk, context: FitContext, seed: int) -> TrainedModel:
        from photrig.learn.svm.classical import SVM

        return _fit_svm(SVM(**self._get_parameters(context)), events, seed)


class BdtKind(_BinaryClassifierKind, frozen=True, tag="bdt"):
    """Boosted decision trees from XGBoost.

    Attributes:
        depth: The maximum tree depth. By default it is tuned.
        learning_rate: The shrinkage of each tree. By default it is tuned.
        tuning_events: The maximum number of events in the cross-validation.
    """

    STATISTIC_NAMES = ("chosen_depth", "chosen_learning_rate")
    IMPLEMENTATION_MODULE = "photrig.learn.trees"

    depth: Annotated[int, msgspec.Meta(ge=1, le=16)] | None = None
    learning_rate: Annotated[float, msgspec.Meta(ge=1e-3, le=1)] | None = None
    tuning_events: TuningEventCount = DEFAULT_TUNING_EVENTS

    @override
    def check(self, context: FitContext, max_size: int, seed_count: int) -> None:
        super().check(context, max_size, seed_count)
        import_optional("xgboost", "bdt")

    @override
    def fit(self, events: TrainingChunk, context: FitContext, seed: int) -> TrainedModel:
        from photrig.learn.trees import BoostedTrees

        training = events.training_subset
        model = BoostedTrees.fit(
            training.X, training.y, training.weights, **self._get_parameters(context), seed=seed
        )
        values = model.depth, model.learning_rate
        return TrainedModel(
            model.decision_function, dict(zip(self.STATISTIC_NAMES, values, strict=True))
        )


KERNEL_MODEL_KINDS = (QsvmKind, SvmKind, BdtKind)


def _fit_svm(model: QSVM | SVM, events: TrainingChunk, seed: int) -> TrainedModel:
    training = events.training_subset
    model.set_params(max_events=len(training.y), random_state=seed)
    model.fit(training.X, training.y, training.weights)
    values = model.n_events_, len(model.dual_coef_), model.C_
    return TrainedModel(
        model.decision_function, dict(zip(_SVM_STATISTIC_NAMES, values, strict=True))
    )
