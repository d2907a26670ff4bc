"""Validation of estimator parameters against a msgspec schema."""

import re
from collections.abc import Mapping
from functools import cache
from inspect import signature
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
import numpy as np

from photrig.errors import InputError

MissingValue = Annotated[float, msgspec.Meta(ge=-1e300, le=1e300)]
Seed = Annotated[int, msgspec.Meta(ge=0, lt=2**32)]


def get_scalar_parameters(estimator: Any) -> dict[str, Any]:
    """Return the parameters of `estimator` as Python scalars. A `RandomState` becomes None."""
    parameters = {
        name: getattr(estimator, name) for name in _get_parameter_names(estimator.__class__)
    }
    if isinstance(parameters.get("random_state"), np.random.RandomState):
        parameters["random_state"] = None
    return {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in parameters.items()
    }


def parse_parameters[T: msgspec.Struct](parameters: Mapping[str, Any], schema: type[T]) -> T:
    """Convert parameters to a Struct, or raise an InputError that names the invalid one.

    Args:
        parameters: The value of each parameter, by name.
        schema: The Struct type, whose annotations give the allowed values.
    """
    try:
        return msgspec.convert(parameters, schema)
    except msgspec.ValidationError as error:
        reason, _, field_path = str(error).partition(" - at `$.")
        name = re.split(r"\W", field_path)[0]
        if name not in parameters:
            raise InputError(str(error)) from None
        (field,) = (field for field in msgspec.structs.fields(schema) if field.name == name)
        if get_origin(field.type) is Literal:
            reason = "expected one of " + ", ".join(map(str, get_args(field.type)))
        raise InputError(f"`{name}` cannot be {parameters[name]!r}: {reason}") from None


@cache
def _get_parameter_names(estimator_class: type) -> list[str]:
    # scikit-learn's get_params inspects the signature on each call, which is slower than a solve.
    return sorted(signature(estimator_class).parameters)
