"""Loading of the files that `Model.save` writes."""

from typing import TYPE_CHECKING

import msgspec

from photrig.errors import InputError
from photrig.files import PathLike
from photrig.learn.registry import import_estimator_by_name
from photrig.learn.saved_model import MODEL_FORMAT_VERSION, SavedModel
from photrig.serialization import read_document

if TYPE_CHECKING:  # scikit-learn takes a second to import.
    from photrig.learn.model import Model


def load_model(path: PathLike) -> Model:
    """Return the fitted estimator saved at `path`. Only that estimator's module is imported."""
    saved: SavedModel = read_document(path, "model", MODEL_FORMAT_VERSION, SavedModel)
    try:
        return import_estimator_by_name(saved.estimator).from_saved(saved)
    except (InputError, msgspec.ValidationError) as error:
        # The names in the message are keys of the file, so the CLI must not show them as options.
        reason = str(error).replace("`", "")
        raise InputError(f"{path} is not a valid model: {reason}") from None
