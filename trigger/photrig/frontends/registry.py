"""The importers, in the order in which they are tried. Each is imported on first use."""

import os
from pathlib import Path
from pkgutil import resolve_name

from photrig.errors import InputError
from photrig.frontends.imported_model import ImportedModel, has_base_class
from photrig.learn.protocol import FloatModel

# An importer takes a path or an object. It returns None for a source of another kind, and raises
# InputError for an invalid source of its own kind. The native importer accepts every path, so it
# must stay last.
IMPORTERS = [
    "photrig.frontends.keras_model:import_keras_model",
    "photrig.frontends.onnx_model:import_onnx_model",
    "photrig.frontends.xgboost_model:import_xgboost_model",
    "photrig.frontends.scikit_learn:import_scikit_learn_model",
    "photrig.frontends.native:import_native_model",
]

_PICKLE_SUFFIXES = (".pt", ".pth", ".ckpt", ".pkl", ".pickle", ".joblib")


def import_model(source: object) -> FloatModel | ImportedModel:
    """Return the model that the first matching importer builds from `source`.

    Args:
        source: The path of a saved model, a fitted model, or an earlier result of this function.
    """
    if isinstance(source, ImportedModel):
        return source
    if isinstance(source, os.PathLike):
        source = Path(source)
    if isinstance(source, str | Path) and Path(source).suffix.lower() in _PICKLE_SUFFIXES:
        raise InputError(
            f"{source} is a pickle, which runs code when it is loaded; export a PyTorch model to "
            "ONNX, or load a scikit-learn model in Python and pass it to photrig.quantize"
        )
    for importer in IMPORTERS:
        if (model := resolve_name(importer)(source)) is not None:
            return model
    advice = "; export a PyTorch model to ONNX" if has_base_class(source, "torch") else ""
    raise InputError(
        "`model` must be a fitted photrig, Keras, QKeras, ONNX, XGBoost or scikit-learn model, "
        f"not {repr(source)[:200]}{advice}"
    )
