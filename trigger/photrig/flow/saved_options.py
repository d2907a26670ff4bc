"""The data options with which events are read for a saved model or design.

One that was made in Python has no saved label column or split, so the request supplies them.
"""

import logging
from dataclasses import replace

from photrig.design.design import Design
from photrig.errors import InputError
from photrig.events.labels import get_class_index
from photrig.events.option_resolution import replace_options
from photrig.events.options import DataOptions, DataRequest
from photrig.learn.protocol import FloatModel
from photrig.task import BinaryClassification, Classification, Regression, Task

_SPLIT_CAVEAT = "so figures for test events may include events that it was trained on"

log = logging.getLogger(__name__)


def resolve_model_data_options(
    model: FloatModel, request: DataRequest
) -> tuple[DataRequest, DataOptions]:
    """Check `request` against `model`, and return the first two arguments of `open_dataset`."""
    metadata = model.get_metadata()
    saved_options = replace_options(metadata.data_options, features=metadata.feature_names)
    if not metadata.has_saved_data_options:
        labels = tuple(map(str, metadata.class_labels))
        saved_options = _add_class_labels(saved_options, labels, request.options)
    _check_task(metadata.task, request.options, saved_options)
    return _preserve_training_split(request, metadata.data_options), saved_options


def resolve_design_data_options(
    design: Design, request: DataRequest
) -> tuple[DataRequest, DataOptions]:
    """Check `request` against `design`, and return the first two arguments of `open_dataset`."""
    saved_options = replace_options(design.data, features=design.features)
    if design.task.output_count > 1 and not (saved_options.classes or saved_options.target):
        saved_options = replace_options(saved_options, classes=design.task.output_names)
    _check_task(design.task, request.options, saved_options)
    return _preserve_training_split(request, design.data), saved_options


def build_scoring_options(design: Design, *, codes: bool) -> DataOptions:
    """Return the saved options that read only the inputs of `design`, without weights or splits.

    With `codes`, the files hold input codes, so formulas in physical units are dropped.
    """
    features = design.features if codes else design.input_formulas
    options = replace_options(design.data, features=features, weight=None, event_id=())
    if not codes:
        return options
    set_options = dict.fromkeys(("set_sort", "set_index", "set_link", "set_parent"))
    return replace_options(options, cut=None, define=(), **set_options)


def _add_class_labels(
    options: DataOptions, labels: tuple[str, ...], requested: DataOptions
) -> DataOptions:
    """Select the classes in the files by the labels that the model was fitted to in Python."""
    if len(labels) > 2:
        return replace_options(options, classes=labels)
    has_default_labels = [get_class_index(label, options) for label in labels] == [0, 1]
    has_requested_task = (
        requested.signal or requested.background or requested.classes or requested.target
    )
    if has_default_labels or has_requested_task or not labels:
        return options
    return replace_options(options, background=labels[:1], signal=labels[1:])


def _check_task(task: Task, requested: DataOptions, saved_options: DataOptions) -> None:
    match task:
        case Regression() if not (requested.target or saved_options.target):
            raise InputError(
                "the saved model is a regression; name the column that it predicts with `target`"
            )
        case Classification() if requested.target:
            raise InputError(
                f'`target` is "{requested.target}", but the saved model is {task.description}; '
                "expected labels and no `target`"
            )
        case BinaryClassification() if len(requested.classes) > 2:
            raise InputError(
                f"`classes` has {len(requested.classes)} entries ({', '.join(requested.classes)}), "
                f"but the saved model is {task.description}; expected at most 2"
            )


def _preserve_training_split(request: DataRequest, training: DataOptions) -> DataRequest:
    """Return `request` with the training's seed, and warn of other changes to the split."""
    requested = request.options
    if request.has_explicit_option("missing") and requested.missing != training.missing:
        raise InputError(
            f"`missing` is {requested.missing:g}, but the training used {training.missing:g}; "
            "omit it, or fit again"
        )
    if not training.features:  # Only a fit to a data set saves its features and split.
        if request.files:
            log.info("The model was made in Python and has no saved split, %s.", _SPLIT_CAVEAT)
        return replace(request, has_saved_split=False)
    requested_ids, split_ids = tuple(requested.event_id), training.split.id_columns
    if request.has_explicit_option("event_id") and (requested_ids or split_ids) != (
        training.event_id or split_ids
    ):
        log.warning("The model's events were split without this `event_id`, %s.", _SPLIT_CAVEAT)
    elif len(request.files) > 1 and not (training.files or training.event_id):
        log.info("The training used one file. If it is among these files, it must come first.")
    if request.has_explicit_option("seed") and requested.seed != training.seed:
        log.warning(
            "The split keeps the training's seed, %d, and ignores `seed`=%d.",
            training.seed,
            requested.seed,
        )
        return replace(request, options=replace_options(requested, seed=training.seed))
    return request
