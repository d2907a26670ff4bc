"""Reading of the plain data in a pickle, without importing or calling anything that it names.

Every global in the pickle becomes an inert record of its name and arguments. The records of NumPy's
arrays and scalars are then decoded here.
"""

import io
import pickle
import re
from typing import Any, ClassVar, Self, override

import numpy as np


class OpaqueObject:
    """An object that the pickle would have constructed.

    Attributes:
        name: The name of the class or function, without its module.
        arguments: The arguments of the call.
        state: The argument of `__setstate__`, if any.
    """

    name: ClassVar[str] = ""
    arguments: tuple[Any, ...]
    state: Any = None

    def __new__(cls, *arguments: Any) -> Self:
        instance = super().__new__(cls)
        instance.arguments = arguments
        return instance

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _InertUnpickler(pickle.Unpickler):
    @override
    def find_class(self, module_name: str, global_name: str, /) -> type[OpaqueObject]:
        return type("OpaqueObject", (OpaqueObject,), {"name": global_name})


def load_pickled_data(content: bytes) -> Any:
    """Return the built-in and NumPy values in `content`, with an OpaqueObject for any other."""
    return _decode_value(_InertUnpickler(io.BytesIO(content), encoding="latin1").load())


def _decode_value(value: Any) -> Any:
    match value:
        case str() | int() | float():
            return value
        case list() | tuple():
            return type(value)(map(_decode_value, value))
        case dict():
            return {key: _decode_value(item) for key, item in value.items()}
        case OpaqueObject(name="encode", arguments=(str() as text, "latin1")):
            return text.encode("latin1")
        case type() if getattr(value, "name", None) == "NA":
            return None
        case OpaqueObject(name="scalar", arguments=(dtype, buffer)) if _decode_dtype(dtype):
            return _decode_buffer(buffer, dtype)[0].item()
        case OpaqueObject(name="_reconstruct", state=(_, shape, _, _, list() as items)):
            return np.fromiter(map(_decode_value, items), object).reshape(shape)
        case OpaqueObject(name="_reconstruct", state=(_, shape, dtype, is_fortran, buffer)) if (
            _decode_dtype(dtype)
        ):
            return _decode_buffer(buffer, dtype).reshape(shape, order="F" if is_fortran else "C")
        case OpaqueObject(name="_frombuffer", arguments=(buffer, dtype, shape, order)) if (
            _decode_dtype(dtype)
        ):
            return _decode_buffer(buffer, dtype).reshape(shape, order=order)
    return value


def _decode_dtype(record: Any) -> str | None:
    """Return the type string of a pickled dtype of numbers or text, or None for any other."""
    match record:
        case OpaqueObject(name="dtype", arguments=(str() as code, *_), state=(_, byte_order, *_)):
            if re.fullmatch(r"[<>|=][biufU]\d+", type_string := f"{byte_order}{code}"):
                return type_string
    return None


def _decode_buffer(buffer: Any, dtype_record: Any) -> np.ndarray:
    content = _decode_value(buffer)
    content = content.encode("latin1") if isinstance(content, str) else content  # From Python 2.
    return np.frombuffer(content, _decode_dtype(dtype_record))
