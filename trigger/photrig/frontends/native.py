"""The importer of photrig's own estimators and their saved files."""

import os

from photrig.learn.persistence import load_model
from photrig.learn.protocol import FloatModel


def import_native_model(source: object) -> FloatModel | None:
    """Load `source` if it is a path, return it if it is a `FloatModel`, and else return None."""
    if isinstance(source, str | os.PathLike):
        return load_model(source)
    return source if isinstance(source, FloatModel) else None
