"""The configuration and the weights of a Keras model, from a file or from memory.

Files are read with json, zipfile and h5py. Keras's own loader would build the objects that a file
names, which can run code, and it cannot read many files of Keras 2.
"""

import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, override

import numpy as np
from numpy.typing import NDArray

from photrig.errors import InputError
from photrig.frontends.imported_model import check_byte_count

HDF5_SIGNATURE, ZIP_SIGNATURE = b"\x89HDF", b"PK\x03\x04"

type LayerEntry = dict[str, Any]  # A layer's "class_name" and "config", as Keras serializes them.

_WEIGHT_FILE_SUFFIXES = ("_weights.h5", ".weights.h5", ".h5")
_LAYER_GROUPS = ("layers", "_layer_checkpoint_dependencies")  # The second is Keras 2.13's.


class WeightStore(Protocol):
    """The weights of one layer or model."""

    def select_layer(self, entries: Sequence[LayerEntry], index: int) -> WeightStore:
        """Return the store of layer `index` of this model, whose layers are `entries`."""

    def read_weights(self) -> list[NDArray[Any]]:
        """Return the weights of this layer, followed by those of any layers inside it."""

    def get_live_layer(self) -> Any:
        """Return the Keras layer if the model is in memory, and else None."""


@dataclass(frozen=True)
class LiveWeights(WeightStore):
    """The `WeightStore` of `layer`, a Keras layer or model."""

    layer: Any

    @override
    def select_layer(self, entries: Sequence[LayerEntry], index: int) -> WeightStore:
        name = entries[index]["config"]["name"]
        return LiveWeights(next((layer for layer in self.layer.layers if layer.name == name), None))

    @override
    def read_weights(self) -> list[NDArray[Any]]:
        return list(map(np.asarray, self.layer.get_weights()))

    @override
    def get_live_layer(self) -> Any:
        return self.layer


@dataclass(frozen=True)
class _ArchiveWeights(WeightStore):
    """Keras 3's layout: a group for each layer, named by its class and its rank in that class."""

    group: Any

    @override
    def select_layer(self, entries: Sequence[LayerEntry], index: int) -> WeightStore:
        names = [_to_snake_case(entry["class_name"]) for entry in entries[: index + 1]]
        rank = Counter(names)[names[-1]] - 1
        for parent in _LAYER_GROUPS:
            path = f"{parent}/{names[-1]}{f'_{rank}' if rank else ''}"
            for spelling in (path, path.replace("/", "\\")):  # Keras 2 wrote the latter on Windows.
                if (group := _get_member(self.group, spelling)) is not None:
                    return _ArchiveWeights(group)
        return _ArchiveWeights(None)

    @override
    def read_weights(self) -> list[NDArray[Any]]:
        if self.group is None:
            return []
        variables = _get_member(self.group, "vars") or {}
        indices = sorted(filter(str.isdigit, variables), key=int)
        weights = [_read_array(variables, index) for index in indices]
        for name in sorted({*self.group} - {"vars"}):
            weights += _ArchiveWeights(_get_member(self.group, name)).read_weights()
        return weights

    @override
    def get_live_layer(self) -> Any:
        return None


@dataclass(frozen=True)
class _LegacyWeights(WeightStore):
    """The .h5 layout: a group for each top-level layer, which names all of its weights."""

    root: Any
    path: tuple[str, ...] = ()

    @override
    def select_layer(self, entries: Sequence[LayerEntry], index: int) -> WeightStore:
        return _LegacyWeights(self.root, (*self.path, entries[index]["config"]["name"]))

    @override
    def read_weights(self) -> list[NDArray[Any]]:
        if (group := _get_member(self.root, self.path[0])) is None:
            return []
        names = list(map(_decode_text, group.attrs["weight_names"]))
        if self.path[1:]:
            names = [name for name in names if self.path[-1] in name.split("/")[:-1]]
        return [_read_array(group, name) for name in names]

    @override
    def get_live_layer(self) -> Any:
        return None


@contextmanager
def open_keras_file(path: Path, head: bytes) -> Iterator[tuple[LayerEntry, WeightStore]]:
    """Give the configuration and the weights of a saved model.

    Args:
        path: A .keras archive, an .h5 model, or either file of a JSON architecture with weights.
        head: The first bytes of that file.
    """
    import h5py

    weight_file: Path | io.BytesIO = path
    text = None
    if head.startswith(ZIP_SIGNATURE):
        with zipfile.ZipFile(path) as archive:
            text = _read_archive_member(archive, "config.json")
            weight_file = io.BytesIO(_read_archive_member(archive, "model.weights.h5"))
    elif not head.startswith(HDF5_SIGNATURE):
        json.loads(text := path.read_bytes())
        weight_file = _find_weight_file(path)
    with h5py.File(weight_file, "r") as file:
        root = _get_member(file, "model_weights") or file
        is_legacy = "layer_names" in root.attrs or "layer_names0" in root.attrs
        if not (is_legacy or any(name.startswith(_LAYER_GROUPS) for name in root)):
            raise InputError("the HDF5 file holds no Keras layers; is it a file of events?")
        text = text or file.attrs.get("model_config") or _find_architecture(path).read_bytes()
        yield json.loads(text), _LegacyWeights(root) if is_legacy else _ArchiveWeights(root)


def _read_archive_member(archive: zipfile.ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        raise InputError(f"the archive has no {name}, so it is not a .keras file")
    check_byte_count(archive.getinfo(name).file_size, name)
    return archive.read(name)


def _find_weight_file(path: Path) -> Path:
    candidates = [path.with_name(path.stem + suffix) for suffix in _WEIGHT_FILE_SUFFIXES]
    for candidate in filter(Path.is_file, candidates):
        return candidate
    raise InputError(
        "it has only the architecture; expected its weights beside it, in "
        + " or ".join(candidate.name for candidate in candidates)
    )


def _find_architecture(path: Path) -> Path:
    candidate = path.with_name(re.sub(r"[._]weights$", "", path.stem) + ".json")
    if not candidate.is_file():
        raise InputError(f"it has only weights; expected the architecture in {candidate}")
    check_byte_count(candidate.stat().st_size, str(candidate))
    return candidate


def _get_member(group: Any, path: str) -> Any:
    """Return the group or array at `path`, or None. A link could lead to another file."""
    import h5py

    for name in filter(None, path.split("/")):
        if group is None or (link := group.get(name, getlink=True)) is None:
            return None
        if not isinstance(link, h5py.HardLink):
            raise InputError(f'"{path}" is a link; all weights must be in the file itself')
        group = group[name]
    return group


def _read_array(group: Any, path: str) -> NDArray[Any]:
    dataset = _get_member(group, path)
    if dataset.external or dataset.is_virtual:
        raise InputError(f'"{path}" is stored in another file; all weights must be in this one')
    check_byte_count(dataset.size * dataset.dtype.itemsize, f'"{path}"')
    return np.asarray(dataset[()])


def _decode_text(text: bytes | str) -> str:
    return text.decode() if isinstance(text, bytes) else text


def _to_snake_case(class_name: str) -> str:
    """Convert as Keras does: "QDense" to "q_dense", and "PReLU" to "p_re_lu"."""
    return re.sub(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", "_", class_name).lower()
