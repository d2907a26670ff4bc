"""One run of a study: fit a model, then evaluate it on the test events for each shift."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib import import_module

import numpy as np

from photrig.arrays import FloatArray
from photrig.learn.chunks import TrainingChunk
from photrig.learn.standardise import Standardiser
from photrig.metrics.roc import roc_curve
from photrig.studies.kinds import FitContext
from photrig.studies.results import ROC_EFFICIENCY_GRID, StudyRun, StudyScore
from photrig.studies.sampling import StudySplit
from photrig.task import BinaryClassification, Task

SIGNIFICANCE_EFFICIENCY = 0.7  # The signal efficiency of the "significance" column.


@dataclass(frozen=True)
class Trial:
    """The inputs that a worker needs for one run.

    Attributes:
        run: The model, size, component count and seed.
        context: The task and the study's settings.
        split: The training, validation and test events.
        shifts: The offsets added to every test feature, in standard deviations.
    """

    run: StudyRun
    context: FitContext
    split: StudySplit
    shifts: Sequence[float]


def run_trial(trial: Trial) -> list[StudyScore]:
    """Fit the model of `trial`, and return its score for each shift."""
    run, context, events, test = trial.run, trial.context, trial.split.development, trial.split.test
    training = events.training_subset
    standardiser = Standardiser.fit(training.X, missing=context.missing_value)
    transform: Callable[[FloatArray], FloatArray] = np.asarray
    if run.components and not run.model.HAS_INTERNAL_PCA:
        transform = _fit_pca(standardiser, training.X, run.components)
    if run.model.IMPLEMENTATION_MODULE:
        import_module(run.model.IMPLEMENTATION_MODULE)
    start_time = time.process_time()
    model = run.model.fit(replace(events, X=transform(events.X)), context, run.seed)
    statistics = {**model.statistics, "seconds": time.process_time() - start_time}
    unit_shift = np.where(context.missing_value == test.X, 0, standardiser.scale)
    scores_by_shift = (
        model.score_function(transform(test.X + shift * unit_shift)) for shift in trial.shifts
    )
    return [_evaluate_scores(scores, test, context.task, statistics) for scores in scores_by_shift]


def _fit_pca(
    standardiser: Standardiser, X: FloatArray, component_count: int
) -> Callable[[FloatArray], FloatArray]:
    """Return the map from raw features to the principal components of the standardised `X`."""
    from sklearn.decomposition import PCA

    pca = PCA(component_count, svd_solver="full").fit(standardiser.transform(X))
    return lambda X: pca.transform(standardiser.transform(X))


def _evaluate_scores(
    scores: FloatArray, test: TrainingChunk, task: Task, statistics: dict[str, float]
) -> StudyScore:
    metric = task.compute_metric(test.y, scores, test.weights)
    if not task.is_classification:
        return StudyScore({"rms": metric, **statistics})
    is_correct = test.y == (scores > 0 if scores.ndim == 1 else scores.argmax(axis=1))
    # Balanced accuracy: the classes have equal weights, as in training.
    recalls = np.bincount(test.y, is_correct * test.weights) / np.bincount(test.y, test.weights)
    measured = {"accuracy": float(recalls.mean()), "auc": metric, **statistics}
    if not isinstance(task, BinaryClassification):
        return StudyScore(measured)
    curve = roc_curve(test.y, scores, test.weights)
    # Evaluating just below each efficiency selects the tightest threshold that reaches it.
    mistag = np.interp(
        ROC_EFFICIENCY_GRID - 1e-12, np.maximum.accumulate(curve.efficiency), curve.mistag
    )
    # The gain in S / sqrt(B), assuming that at least one background event passes.
    working_point_mistag = max(
        np.interp(SIGNIFICANCE_EFFICIENCY, ROC_EFFICIENCY_GRID, mistag), 1 / np.sum(test.y == 0)
    )
    measured["significance"] = SIGNIFICANCE_EFFICIENCY / math.sqrt(working_point_mistag)
    return StudyScore(measured, tuple(mistag.tolist()))
