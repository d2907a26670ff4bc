"""The kernel SVMs with which the report compares a design."""

import numpy as np

from photrig import progress
from photrig.events.events import Events
from photrig.learn.standardise import DEFAULT_MISSING_VALUE
from photrig.learn.svm.base import draw_stratified_order
from photrig.learn.svm.classical import SVM
from photrig.learn.svm.quantum import QSVM
from photrig.report.run_result import ModelScores

# Scoring computes up to (training events x test events) kernel entries, which sets the run time.
_TARGET_KERNEL_ENTRIES = 40_000_000
_TRAINING_EVENT_RANGE = (1_000, 5_000)
_TUNING_EVENTS = 1_000


def fit_reference_models(
    development: Events, test: Events, seed: int, missing: float = DEFAULT_MISSING_VALUE
) -> list[ModelScores]:
    """Fit the quantum-kernel and RBF SVMs to the same sample, and return their test scores.

    Args:
        development: Events of two classes, from which 1,000 to 5,000 are drawn for training.
        test: The events to score.
        seed: The seed of the sample and of the models.
        missing: The value that marks a missing feature.
    """
    event_count = int(np.clip(_TARGET_KERNEL_ENTRIES // max(len(test), 1), *_TRAINING_EVENT_RANGE))
    order = draw_stratified_order(development.y, development.weights, seed)
    training = development[order[:event_count]]
    references = []
    for name, model in (("Quantum-kernel SVM", QSVM()), ("RBF SVM", SVM("rbf"))):
        progress.report_step(f"Fitting a reference: {name}")
        model.set_params(tuning_events=_TUNING_EVENTS, missing=missing, random_state=seed)
        model.fit(training.X, training.y, training.weights)
        references.append(ModelScores(name, model.n_events_, model.decision_function(test.X)))
    return references
