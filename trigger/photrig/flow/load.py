"""Loading of a saved model or design."""

from typing import Any

from photrig.design.design import Design
from photrig.files import PathLike
from photrig.serialization import read_document_kind


def load(path: PathLike) -> Any:
    """Return the `Design` or the fitted estimator saved at `path`. No code in the file is run."""
    if read_document_kind(path) == "design":
        return Design.load(path)
    from photrig.learn.persistence import load_model  # Loading a design avoids this import.

    return load_model(path)
