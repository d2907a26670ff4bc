"""Detection of features that leak the label."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from photrig.arrays import BoolArray, FloatArray
from photrig.errors import InputError
from photrig.events.dataset import Dataset
from photrig.events.events import Events
from photrig.metrics.roc import auc

LEAKAGE_AUC_THRESHOLD = 0.99

_MAX_CHECKED_EVENTS = 2**16
_MIN_ONE_HOT_CLASS_SIZE = 20  # A smaller class could have no legitimate flag set by chance.


def check_feature_leakage(events: Events, dataset: Dataset) -> None:
    """Raise InputError if features separate a class almost perfectly.

    Args:
        events: The training and validation events.
        dataset: Their data set, which gives the task and the feature names.
    """
    if dataset.options.task.is_classification:
        _check_label_leakage(events, dataset)


def _check_label_leakage(events: Events, dataset: Dataset) -> None:
    events = events[:: 1 + len(events) // _MAX_CHECKED_EVENTS]
    classes = np.unique(events.y)
    class_masks = [events.y == class_index for class_index in classes[len(classes) <= 2 :]]
    leaks = {}
    for name, column in zip(dataset.features, events.X.T, strict=True):
        for class_mask in class_masks:
            feature_auc = auc(class_mask, column)
            if not 1 - LEAKAGE_AUC_THRESHOLD <= feature_auc <= LEAKAGE_AUC_THRESHOLD:
                leaks[name] = feature_auc
    if leaks:
        description = " and ".join(
            f'"{name}" (AUC {feature_auc:.3f})' for name, feature_auc in leaks.items()
        )
        raise InputError(
            f"suspected label leak: {description} alone can determine the label; "
            + _format_advice(leaks)
        )
    for class_mask in (events.y == class_index for class_index in classes if len(classes) > 1):
        if names := _find_one_hot_columns(events.X, class_mask, dataset.features):
            raise InputError(
                f"suspected label leak: the flags {', '.join(names)} together determine the label; "
                + _format_advice(names)
            )


def _find_one_hot_columns(
    X: FloatArray, class_mask: BoolArray, features: tuple[str, ...]
) -> list[str]:
    """Return the remaining columns of a one-hot label.

    They hold only 0 and 1, are 0 throughout the class, and one is 1 for nearly every other event.
    """
    is_flag = ((X == 0) | (X == 1)).all(axis=0) & X.any(axis=0) & ~X[class_mask].any(axis=0)
    if (
        class_mask.sum() < _MIN_ONE_HOT_CLASS_SIZE
        or auc(~class_mask, X[:, is_flag].any(axis=1) * 1.0) <= LEAKAGE_AUC_THRESHOLD
    ):
        return []
    return list(compress(features, is_flag))


def _format_advice(names: Iterable[str]) -> str:
    return f"exclude with `drop`={','.join(names)}, or keep by listing the inputs in `features`"
