"""The schema of a saved model, which is versioned JSON."""

from typing import Any

import msgspec

from photrig.design.feature_profile import FeatureProfile
from photrig.events.options import DataOptions
from photrig.learn.standardise import Standardiser

MODEL_FORMAT_VERSION = 2

Scalar = bool | int | float | str


class SavedModel(msgspec.Struct, forbid_unknown_fields=True):
    """The content of a model file. The field names are its keys.

    Attributes:
        estimator: The name of a registered estimator class.
        parameters: The arguments of its constructor.
        features: The feature names, or None if the training array had none.
        classes: The class labels, or None for a regression.
        data_options: How the training events were read, or None for a model fitted to arrays.
        standardiser: The input stage.
        fitted: The estimator's `FittedState`, as built-in types.
        input_profiles: The training distribution of each feature. Empty in format 1.
    """

    estimator: str
    parameters: dict[str, Scalar | None]
    features: tuple[str, ...] | None
    classes: tuple[Scalar, ...] | None
    data_options: DataOptions | None
    standardiser: Standardiser
    fitted: dict[str, Any]
    input_profiles: tuple[FeatureProfile, ...] = ()
