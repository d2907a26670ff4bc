"""Import of the optional libraries that photrig's extras install."""

from importlib import import_module
from types import ModuleType

from photrig.errors import MissingToolError


def import_optional(module_name: str, extra: str) -> ModuleType:
    """Import a module that an extra provides.

    Args:
        module_name: The absolute name of the module.
        extra: The name of the extra that installs it, such as "quantum".

    Raises:
        MissingToolError: The import fails. The message gives the installation command.
    """
    try:
        return import_module(module_name)
    except ImportError as error:
        raise MissingToolError(
            f"{module_name} cannot be imported ({error}); in the photrig checkout, run: "
            f'pip install ".[{extra}]"'
        ) from None
