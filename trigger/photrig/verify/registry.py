"""The verifiers of the back ends by name. A verifier is imported only when it is used."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from photrig.backends.registry import BACKENDS
from photrig.errors import InputError, format_unknown_name

# A verifier has the name of its back end, except in this released option value and report key.
_VERIFIER_NAME_BY_BACKEND = {"verilog": "rtl"}


def list_verifiers() -> list[str]:
    """Return the names of all verifiers, in the order of the back ends."""
    return list(_get_verifier_paths())


def load_verifier(name: str) -> Callable[..., Any]:
    """Import and return the verifier `name`. `Backend.verifier` describes its signature."""
    paths = _get_verifier_paths()
    if name not in paths:
        raise InputError(format_unknown_name("back end to verify", name, paths))
    return resolve_name(f"photrig.verify.{paths[name]}")


def _get_verifier_paths() -> dict[str, str]:
    return {
        _VERIFIER_NAME_BY_BACKEND.get(name, name): backend.verifier
        for name, backend in BACKENDS.items()
        if backend.verifier
    }
