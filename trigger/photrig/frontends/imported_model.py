"""What an importer returns, and the errors of reading another framework's model."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray
from photrig.errors import InputError, MissingToolError
from photrig.frontends.network import Network
from photrig.frontends.scaled_estimator import ScaledEstimator
from photrig.frontends.tracer import TracedNetwork
from photrig.frontends.trees import TreeEnsemble
from photrig.serialization import MAX_DOCUMENT_BYTES

_HEAD_BYTES = 4096


@dataclass(frozen=True)
class ImportedModel:
    """Another framework's model. `photrig.frontends.binding` makes it a `FloatModel`.

    Attributes:
        name: The model's name in reports, such as "QKeras network".
        function: Its scores: one for two classes or a regression, and else one for each class.
        is_classifier: Whether it is a classifier, or None if the model does not say.
        has_logits: Whether a sigmoid or a softmax of the scores gives probabilities.
        feature_names: The name of each input, if the model stores them.
        class_labels: The label of each class, if the model stores them.
        missing: The value that the model takes as missing. None if that is NaN, or if it has none.
        fill_values: Its replacement for each missing feature, shaped (features,), if it has one.
        missing_features: The indices of the features that evidently had missing values in training.
    """

    name: str
    function: Network | TreeEnsemble | ScaledEstimator
    is_classifier: bool | None
    has_logits: bool = False
    feature_names: tuple[str, ...] = ()
    class_labels: NDArray[Any] | None = None
    missing: float | None = None
    fill_values: FloatArray | None = None
    missing_features: tuple[int, ...] = ()

    @classmethod
    def from_traced(cls, name: str, traced: TracedNetwork) -> Self:
        """Return the model called `name` for the network `traced`."""
        return cls(name, traced.network, traced.is_classifier or None, traced.has_logits)

    @property
    def class_count(self) -> int:
        """The number of classes that it separates if it is a classifier."""
        return max(self.function.output_count, 2)


def has_base_class(source: object, package: str) -> bool:
    """Return whether a class of `source` comes from `package`, without importing that package."""
    return any(base.__module__.partition(".")[0] == package for base in type(source).__mro__)


def read_file_head(source: object) -> bytes:
    """Return the first bytes of the file `source`, or none if it is not the path of a file."""
    if not (isinstance(source, str | Path) and Path(source).is_file()):
        return b""
    with Path(source).open("rb") as file:
        return file.read(_HEAD_BYTES).removeprefix(codecs.BOM_UTF8)


def check_byte_count(byte_count: int, description: str) -> None:
    """Raise InputError if `byte_count`, the size of the thing in `description`, is too large."""
    if byte_count > MAX_DOCUMENT_BYTES:
        raise InputError(f"{description} is over the limit of {MAX_DOCUMENT_BYTES >> 20} MiB")


@contextmanager
def wrap_import_errors(source: object, framework: str) -> Iterator[None]:
    """Convert each error to an InputError that names the model.

    Args:
        source: The model's path, or the model.
        framework: Its kind, such as "Keras".
    """
    is_file = isinstance(source, str | Path)
    subject = f"the {framework} model{f' {source}' if is_file else ''}"
    try:
        if isinstance(source, str | Path):
            check_byte_count(Path(source).stat().st_size, "the file")
        with np.errstate(all="ignore"):  # Weights that are not finite are refused afterwards.
            yield
    except MissingToolError:
        raise
    except InputError as error:
        raise InputError(f"cannot import {subject}: {error}") from None
    except Exception as error:  # The parsers raise many types, and so does unexpected content.
        lines = str(error).replace("`", "").strip().splitlines()
        state = "truncated or damaged" if is_file else "not fitted, or not supported"
        reason = f"{type(error).__name__}: {lines[0][:200] if lines else ''}"
        raise InputError(f"cannot import {subject}: it is {state} ({reason})") from error
