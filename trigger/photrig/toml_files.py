"""The TOML files that users write: budgets, link maps and studies."""

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from photrig.errors import InputError
from photrig.files import PathLike

MAX_TOML_BYTES = 2**20


def read_toml[T](path: PathLike, kind: str, interpret: Callable[[dict[str, Any]], T]) -> T:
    """Read a TOML file and convert it.

    Args:
        path: The file.
        kind: The kind of file, for error messages, such as "budget".
        interpret: Converts the parsed table. Its ValueErrors are reported with the file's name.
    """
    file = Path(path)
    if not file.is_file():
        raise InputError(f"{path}: no such file")
    if file.stat().st_size > MAX_TOML_BYTES:
        raise InputError(f"{path} is over {MAX_TOML_BYTES >> 20} MiB, the limit for a {kind}")
    try:
        return interpret(tomllib.loads(file.read_text("utf-8-sig")))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a valid {kind}: {error}") from None
