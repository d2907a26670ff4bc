"""Which class each output of an imported classifier scores, judged on labelled events."""

import logging
from collections.abc import Sequence

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.metrics.roc import auc, auc_error

_MIN_SIGNIFICANCE = 3  # Standard errors by which another order must be better.
_MIN_REORDERED_AUC = 0.65  # Of every output. A model that hardly works says nothing of its order.

log = logging.getLogger(__name__)


def match_class_order(
    scores: FloatArray, y: IntArray, weights: FloatArray, names: Sequence[str], *, is_stated: bool
) -> IntArray:
    """Return the index in `names` of the class that each output scores, shaped (classes,).

    It is the order of `names`, unless another has a significantly higher AUC.

    Args:
        scores: The model's scores, shaped (events, classes), or (events, 1) for two classes.
        y: Each event's index in `names`, shaped (events,).
        weights: Non-negative event weights, shaped (events,).
        names: The names of the classes.
        is_stated: Whether the user or numeric labels gave that order, rather than the alphabet.
    """
    from scipy.optimize import linear_sum_assignment

    identity = np.arange(len(names))
    if not np.all(np.bincount(y, weights, len(names)) > 0):
        return identity
    scores = np.hstack([-scores, scores]) if scores.shape[1] == 1 else scores
    aucs = np.array([[auc(y == k, column, weights) for k in identity] for column in scores.T])
    order = linear_sum_assignment(aucs, maximize=True)[1].astype(np.int64)
    gain = np.mean(aucs[identity, order] - np.diagonal(aucs))
    if not gain > 0 or aucs[identity, order].min() < _MIN_REORDERED_AUC:
        return identity
    error = auc_error(y, scores[:, np.argsort(order)], weights, minus=scores)
    if not gain > _MIN_SIGNIFICANCE * error:
        return identity
    log.log(
        logging.WARNING if is_stated else logging.INFO,
        "The model's classes are %s, in that order (AUC %.3f), not %s (AUC %.3f); the design's "
        "outputs are named accordingly.",
        ", ".join(names[k] for k in order),
        aucs[identity, order].mean(),
        ", ".join(names),
        np.diagonal(aucs).mean(),
    )
    return order
