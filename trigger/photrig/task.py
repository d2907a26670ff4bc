"""The learning task of a data set, model or design, with its targets, metric and fidelity."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, override

import numpy as np
from numpy.typing import ArrayLike, NDArray

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.metrics.roc import auc, compute_rms_error

DEFAULT_CLASS_NAMES = ("background", "signal")


@dataclass(frozen=True)
class Task(ABC):
    """What the scores of a model mean and how they are judged.

    In every method, `y` holds one class index or regression target per event, shaped (events,).

    Attributes:
        class_names: The name of each class, by index. Empty for a regression.
    """

    class_names: tuple[str, ...]

    is_classification: ClassVar[bool]
    metric_name: ClassVar[str]
    metric_key: ClassVar[str]  # In report.json.

    @property
    def class_count(self) -> int:
        """The number of classes: 0 for a regression."""
        return len(self.class_names)

    @property
    def output_names(self) -> tuple[str, ...]:
        """The name of each column of scores."""
        return ("score",)

    @property
    def output_count(self) -> int:
        """The number of scores per event."""
        return len(self.output_names)

    @property
    def stratum_count(self) -> int:
        """The number of groups that stratified sampling keeps apart."""
        return max(self.class_count, 1)

    @property
    @abstractmethod
    def description(self) -> str:
        """A noun phrase for messages, such as "a binary classifier"."""

    @property
    @abstractmethod
    def class_targets(self) -> FloatArray:
        """The readout's target for each stratum, shaped (strata, outputs).

        A classifier's targets are +1 and -1. A regression's is 1, which multiplies `y`.
        """

    def select_scores(self, scores: ArrayLike) -> FloatArray:
        """Return the task's columns (events, outputs) of `scores`, which may have more."""
        matrix = np.asarray(scores)
        return (matrix[:, None] if matrix.ndim == 1 else matrix)[:, : self.output_count]

    @abstractmethod
    def get_strata(self, y: NDArray[Any]) -> IntArray:
        """Return the stratum index of each event of `y`, shaped (events,)."""

    @abstractmethod
    def select_signal(self, y: NDArray[Any], output_index: int) -> BoolArray:
        """Return which events of `y` the score `output_index` should accept, shaped (events,)."""

    @abstractmethod
    def compute_metric(
        self, y: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None
    ) -> float:
        """Return the metric that `metric_name` names.

        Args:
            y: Class indices or targets, shaped (events,).
            scores: Scores shaped (events, outputs), or (events,) for one output.
            weights: Signed event weights, shaped (events,). By default all are 1.
        """

    @abstractmethod
    def compute_fidelity(
        self, y: NDArray[Any], scores: FloatArray, weights: FloatArray, validation: BoolArray
    ) -> FloatArray:
        """Return the figures that quantization must preserve; higher is better.

        The loss of a design is the largest decrease of any of them, which `max_auc_loss` limits.

        Args:
            y: Class indices or targets, shaped (events,).
            scores: Scores shaped (events, outputs).
            weights: Signed event weights, shaped (events,).
            validation: Which events are validation events, shaped (events,).
        """

    @abstractmethod
    def format_fidelity_loss(self, loss: float) -> str:
        """Describe a decrease of `compute_fidelity` by `loss`, as a verb phrase."""


@dataclass(frozen=True)
class Classification(Task):
    """Base of the tasks that separate classes. They are judged by the area under the ROC curve."""

    is_classification = True
    metric_name = "AUC"
    metric_key = "auc"

    @property
    def class_targets(self) -> FloatArray:
        return (2 * np.eye(self.class_count) - 1)[:, -self.output_count :]

    @override
    def get_strata(self, y: NDArray[Any]) -> IntArray:
        return y

    @override
    def select_signal(self, y: NDArray[Any], output_index: int) -> BoolArray:
        # A regression that follows the class scores should accept the last class too.
        return y == min(self.class_count - self.output_count + output_index, self.class_count - 1)

    @override
    def compute_metric(
        self, y: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None
    ) -> float:
        scores = self.select_scores(scores)
        return auc(y, scores if self.output_count > 1 else scores[:, 0], weights)

    @override
    def compute_fidelity(
        self, y: NDArray[Any], scores: FloatArray, weights: FloatArray, validation: BoolArray
    ) -> FloatArray:
        subsets = [np.ones_like(validation)]
        if np.all(np.bincount(y[validation], weights[validation], self.class_count) > 0):
            subsets.append(validation)
        return np.array([self.compute_metric(y[k], scores[k], weights[k]) for k in subsets])

    @override
    def format_fidelity_loss(self, loss: float) -> str:
        return f"loses {loss:.4f} AUC"


@dataclass(frozen=True)
class BinaryClassification(Classification):
    """Signal (class 1) against background (class 0), with one score."""

    class_names: tuple[str, ...] = DEFAULT_CLASS_NAMES  # The background, then the signal.

    @property
    def description(self) -> str:
        return "a binary classifier"


@dataclass(frozen=True)
class MulticlassClassification(Classification):
    """Three or more classes, with one score for each."""

    @property
    def output_names(self) -> tuple[str, ...]:
        return self.class_names

    @property
    def description(self) -> str:
        return f"a classifier of {self.class_count} classes ({', '.join(self.class_names)})"


@dataclass(frozen=True)
class Regression(Task):
    """The prediction of one real value, judged by the RMS error. Every event counts as signal.

    Attributes:
        target_name: The column that is predicted.
    """

    class_names: tuple[str, ...] = ()  # Always empty.
    target_name: str = "y"

    is_classification = False
    metric_name = "RMS error"
    metric_key = "rms_error"

    @property
    def description(self) -> str:
        return f'a regression of "{self.target_name}"'

    @property
    def class_targets(self) -> FloatArray:
        return np.ones((1, 1))

    @override
    def get_strata(self, y: NDArray[Any]) -> IntArray:
        return np.zeros(len(y), np.int64)

    @override
    def select_signal(self, y: NDArray[Any], output_index: int) -> BoolArray:
        return np.ones(len(y), bool)

    @override
    def compute_metric(
        self, y: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None
    ) -> float:
        return compute_rms_error(y, scores, weights)

    @override
    def compute_fidelity(
        self, y: NDArray[Any], scores: FloatArray, weights: FloatArray, validation: BoolArray
    ) -> FloatArray:
        return np.array([-self.compute_metric(y, scores, np.abs(weights)) / y.std()])

    @override
    def format_fidelity_loss(self, loss: float) -> str:
        return f"adds {loss:.4f} of the target's standard deviation to the RMS error"


@dataclass(frozen=True)
class RelativeRegression(Regression):
    """The prediction of a positive value, judged by the RMS of prediction / target - 1."""

    metric_name = "RMS relative error"
    metric_key = "rms_relative_error"

    @override
    def compute_metric(
        self, y: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None
    ) -> float:
        responses = np.ravel(scores) / np.asarray(y)
        return compute_rms_error(np.ones_like(responses), responses, weights)


def build_task(class_names: Sequence[str] = (), target_name: str | None = None) -> Task:
    """Return the task that these names define.

    Args:
        class_names: The names of the classes. Fewer than two mean signal against background.
        target_name: The column to predict. If given, the task is a regression.
    """
    if target_name:
        return Regression(target_name=target_name)
    if len(class_names) > 2:
        return MulticlassClassification(tuple(class_names))
    return BinaryClassification(tuple(class_names) if class_names[1:] else DEFAULT_CLASS_NAMES)
