"""Protection of event files against a command's tabular output."""

from collections.abc import Callable, Sequence
from pathlib import Path

from photrig.errors import InputError
from photrig.events.formats.registry import import_format_module
from photrig.events.sources import DataSource
from photrig.files import PathLike, check_replaceable


def check_table_replaceable(
    path: PathLike, kind: str, has_output_columns: Callable[[Sequence[str]], bool]
) -> None:
    """Raise InputError if `path` holds anything but an earlier table of the same kind.

    Args:
        path: The output file.
        kind: The kind of table, for the error message, such as "table of scores".
        has_output_columns: Whether a file with these column names is such a table.
    """
    import_format_module(path)  # An unknown suffix has its own error.

    def is_earlier_output(file: Path) -> bool:
        try:
            with DataSource(str(file), str(file.absolute())).open() as table:
                return has_output_columns(list(table.column_kinds))
        except InputError:
            return False

    check_replaceable(path, kind, is_earlier_output)
