"""The importer of Keras and QKeras models: .keras, .h5, JSON with weights, or in memory."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from photrig.errors import InputError
from photrig.frontends.imported_model import (
    ImportedModel,
    has_base_class,
    read_file_head,
    wrap_import_errors,
)
from photrig.frontends.keras_layers import KerasLayer
from photrig.frontends.keras_storage import (
    HDF5_SIGNATURE,
    ZIP_SIGNATURE,
    LayerEntry,
    LiveWeights,
    WeightStore,
    open_keras_file,
)
from photrig.frontends.tracer import NetworkTracer, Tensor, concatenate_tensors

_JSON_PATTERN = re.compile(rb'\s*\{\s*"(backend|class_name|config|keras_version|module)"\s*:')
_MODEL_CLASSES = ("Sequential", "Functional", "Model")
_TRUSTED_PACKAGES = ("keras", "tf_keras", "tensorflow", "qkeras", "HGQ")

type _TensorName = tuple[str, int, int]  # A layer, the index of its call, and that of its output.


class _LayerError(InputError):
    """An error whose message already names its layer."""


def import_keras_model(source: Any) -> ImportedModel | None:
    """Import `source` if it is a Keras model or the path of one, and else return None."""
    head = read_file_head(source)
    if head.startswith((HDF5_SIGNATURE, ZIP_SIGNATURE)) or _JSON_PATTERN.match(head):
        with wrap_import_errors(source, "Keras"), open_keras_file(Path(source), head) as content:
            return _convert_model(*content)
    if not (has_base_class(source, "keras") or has_base_class(source, "tf_keras")):
        return None
    with wrap_import_errors(source, "Keras"):
        name, module = type(source).__name__, type(source).__module__
        entry = {"class_name": name, "module": module}
        config = source.get_config() if _get_class_name(entry) in _MODEL_CLASSES else {}
        return _convert_model(entry | {"config": config}, LiveWeights(source))


def _convert_model(entry: LayerEntry, store: WeightStore) -> ImportedModel:
    if (class_name := _get_class_name(entry)) not in _MODEL_CLASSES:
        raise InputError(f"it is a {class_name}; expected a Sequential or a functional model")
    tracer = NetworkTracer(_find_input_shapes(entry))
    outputs = _apply_model(tracer, entry, store, tracer.inputs)
    traced = tracer.build_network(concatenate_tensors([out.reshape([-1]) for out in outputs], 1))
    is_qkeras = any(_get_class_name(layer).startswith("Q") for layer in _get_layers(entry))
    return ImportedModel.from_traced(f"{'QKeras' if is_qkeras else 'Keras'} network", traced)


def _get_class_name(entry: LayerEntry) -> str:
    """Return the class name, qualified if a user's own class may share it with a known one."""
    name, module = re.sub("^(qkeras|HGQ)>", "", entry["class_name"]), entry.get("module", "keras")
    is_trusted = (module or "").partition(".")[0] in _TRUSTED_PACKAGES
    return name if is_trusted else f"{module or 'custom'}.{name}"


def _get_layers(entry: LayerEntry) -> list[LayerEntry]:
    config = entry["config"]
    return config if isinstance(config, list) else config["layers"]  # Keras 2.1 has only a list.


def _find_input_shapes(entry: LayerEntry) -> list[list[int]]:
    layers = _get_layers(entry)
    if entry["class_name"] == "Sequential":
        configs = [layers[0]["config"]]
    else:
        by_name = {layer["name"]: layer["config"] for layer in layers}
        configs = [by_name[name] for name, _, _ in _iterate_names(entry["config"]["input_layers"])]
    shapes = [config.get("batch_shape") or config.get("batch_input_shape") for config in configs]
    if not all(shape and all(shape[1:]) for shape in shapes):
        raise InputError(f"its inputs must have fixed shapes, not {shapes}; is the model built?")
    return [list(shape[1:]) for shape in shapes]


def _iterate_names(structure: Any) -> Iterator[_TensorName]:
    """Yield the tensors in a nested structure, in the notation of Keras 2 or 3."""
    match structure:
        case {"class_name": "__keras_tensor__", "config": {"keras_history": history}}:
            yield from _iterate_names(history)
        case [str(name), int(call), int(output), *_]:
            yield name, call, output
        case dict():
            yield from _iterate_names(list(structure.values()))
        case list() | tuple():
            for item in structure:
                yield from _iterate_names(item)


def _apply_model(
    tracer: NetworkTracer, entry: LayerEntry, store: WeightStore, inputs: Sequence[Tensor]
) -> Sequence[Tensor]:
    layers = _get_layers(entry)
    if entry["class_name"] == "Sequential":
        for index, layer in enumerate(layers):
            inputs = _apply_layer(tracer, layer, store.select_layer(layers, index), inputs)
        return inputs
    indices = {layer["name"]: index for index, layer in enumerate(layers)}
    input_names = (name for name, _, _ in _iterate_names(entry["config"]["input_layers"]))
    inputs_by_name = dict(zip(input_names, inputs, strict=True))

    @cache
    def apply_call(name: str, call: int) -> Sequence[Tensor]:
        if name in inputs_by_name:
            return [inputs_by_name[name]]
        layer = layers[indices[name]]
        calls = layer["inbound_nodes"]
        if layer["class_name"] in _MODEL_CLASSES:  # Some count their own definition as a call.
            if calls[1:]:
                raise InputError(
                    f'the inner model "{name}" is called twice, which is not supported'
                )
            call = 0
        layer_store = store.select_layer(layers, indices[name])
        return _apply_layer(tracer, layer, layer_store, get_tensors(calls[call]))

    def get_tensors(structure: Any) -> list[Tensor]:
        return [apply_call(name, call)[output] for name, call, output in _iterate_names(structure)]

    return get_tensors(entry["config"]["output_layers"])


def _apply_layer(
    tracer: NetworkTracer, entry: LayerEntry, store: WeightStore, inputs: Sequence[Tensor]
) -> Sequence[Tensor]:
    class_name = _get_class_name(entry)
    try:
        if class_name == "InputLayer":
            return inputs
        if class_name in _MODEL_CLASSES:
            return _apply_model(tracer, entry, store, inputs)
        if ".ops." in str(entry.get("module")) and len(inputs) < 2:  # As in x + 1.
            raise InputError("an operation on a tensor and constants is not supported")
        return [KerasLayer(tracer, entry["config"], store).apply(class_name, inputs)]
    except _LayerError:
        raise
    except InputError as error:
        name = entry["config"].get("name")
        raise _LayerError(f'layer "{name}" ({class_name}): {error}') from None
