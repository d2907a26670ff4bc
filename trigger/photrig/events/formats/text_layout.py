"""Detection of the delimiter, header and decimal mark in the first lines of a text table.

`csv.Sniffer` finds the delimiter. It has no notion of comments, titles, column types or decimal
commas, and its `has_header` takes a header for data if a row of units follows it or if pandas has
numbered the columns, so those are detected here.
"""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from photrig.errors import InputError
from photrig.events.formats.table import ColumnKind

DECIMAL_COMMA_PATTERN = r"^([-+]?\d*),(\d+([eE][-+]?\d+)?)$"

_DELIMITERS = "\t;,| "  # In order of precedence: a comma may also be a decimal mark.
_SNIFFED_ROW_COUNT = 9  # With the header, the ten lines that csv.Sniffer compares at a time.
_MAX_SNIFFED_CHARACTERS = 2**14  # The sniffer's search for quotes takes quadratic time.
_TOKEN = re.compile(r'[^\s;,|"]+')
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?|[-+]?inf(inity)?|true|false", re.I)
_AMBIGUOUS_COMMA = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_NULL_VALUES = {"", "na", "n/a", "#n/a", "nan", "-nan", "null"}


@dataclass(frozen=True)
class TextLayout:
    """How to parse a text table.

    Attributes:
        delimiter: The character between cells. A space stands for any run of whitespace.
        skipped_line_count: The number of lines before the first row of data.
        column_names: The names in the header, or x0, x1, ... if there is none.
        column_kinds: The kind of each column: NUMBER or TEXT.
        has_decimal_comma: Whether a comma is the decimal mark.
    """

    delimiter: str
    skipped_line_count: int
    column_names: tuple[str, ...]
    column_kinds: tuple[ColumnKind, ...]
    has_decimal_comma: bool


def detect_layout(lines: Sequence[str]) -> TextLayout:
    """Return the layout of a table that starts with `lines`."""
    if not any(line.strip() for line in lines):
        raise InputError("the file is empty")
    lines = _remove_comments(lines)
    delimiter = _sniff_delimiter(lines)
    rows = [_split_line(line, delimiter) for line in lines]
    if not (widths := Counter(len(row) for row in reversed(rows) if any(row))):
        raise InputError("the file is empty")
    ((width, _),) = widths.most_common(1)
    table_indices = [index for index, row in enumerate(rows) if len(row) == width and any(row)]
    # A spreadsheet pads a title to the table's width, whereas a header has few empty cells.
    max_cell_count = max(_count_nonempty(rows[index]) for index in table_indices)
    table_start = next(
        index
        for index in table_indices
        if _count_nonempty(rows[index]) > max_cell_count / 2 or _is_numeric(rows[index])
    )
    has_header = _is_header(rows[table_start])
    _check_preamble(rows[:table_start], width, has_header=has_header)
    names = rows[table_start] if has_header else [f"x{index}" for index in range(width)]
    data_start = table_start + has_header
    data_rows = [rows[index] for index in table_indices if index >= data_start]
    kinds = tuple(_infer_column_kind([row[index] for row in data_rows]) for index in range(width))
    return TextLayout(
        delimiter, data_start, _normalize_names(names), kinds, _has_decimal_comma(data_rows)
    )


def collapse_whitespace(text: str) -> str:
    """Strip each line of `text` and replace every run of whitespace in it by one space."""
    return "\n".join(" ".join(line.split()) for line in text.splitlines())


def _remove_comments(lines: Sequence[str]) -> list[str]:
    """Blank the leading comments. If no header follows, the last is one, as NumPy writes it."""
    count = sum(1 for _ in takewhile(lambda line: line.startswith("# "), lines))
    next_line = "".join(lines[count : count + 1])
    has_header = next_line.strip() and not any(
        map(_NUMBER.fullmatch, re.split(r"[\s;,|]+", next_line))
    )
    blank_count = count if has_header else max(count - 1, 0)
    return [""] * blank_count + list(lines[blank_count:])


def _sniff_delimiter(lines: Sequence[str]) -> str:
    """Return the delimiter, or a tab for a table of one column.

    The sniffer fails unless nearly all lines agree, so it is given only the header and the last
    rows. If those disagree, the columns are aligned with whitespace or a row is malformed.
    """
    numeric_lines: list[str] = []
    text_lines: list[str] = []
    for line in (line.removeprefix("# ").rstrip("\n") for line in lines):
        if tokens := _TOKEN.findall(line):
            (numeric_lines if _is_numeric(tokens) else text_lines).append(line)
    rows = (numeric_lines or text_lines)[-_SNIFFED_ROW_COUNT:]
    table = "\n".join(text_lines[-1:] + rows)
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    for sample in (table, collapse_whitespace(table), *reversed(rows)):
        with suppress(csv.Error):
            return sniffer.sniff(sample[:_MAX_SNIFFED_CHARACTERS], _DELIMITERS).delimiter
    return "\t"


def _split_line(line: str, delimiter: str) -> list[str]:
    line = collapse_whitespace(line) if delimiter == " " else line
    line = line.removeprefix("# ")
    cells = next(csv.reader([line], delimiter=delimiter)) if '"' in line else line.split(delimiter)
    return [cell.strip() for cell in cells]


def _check_preamble(rows: Sequence[Sequence[str]], width: int, *, has_header: bool) -> None:
    """Reject lines above the table that are data or a header of the wrong width, not titles."""
    for line_number, row in enumerate(rows, 1):
        if _is_numeric(row) and len(row) > 1:
            raise InputError(
                f"line {line_number} has {len(row)} cells, but most lines have {width}"
            )
    if rows and not has_header and _count_nonempty(rows[-1]) > width / 2:
        raise InputError(f"the header has {len(rows[-1])} cells, but the rows have {width}")


def _count_nonempty(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _is_numeric(cells: Sequence[str]) -> bool:
    """Return whether at least half of the non-empty cells are numbers."""
    return 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) >= _count_nonempty(cells) > 0


def _is_header(row: Sequence[str]) -> bool:
    """Return whether the cells are names, which for an array saved by pandas are 0, 1, 2, ..."""
    numbers = [cell for cell in row if _NUMBER.fullmatch(cell)]
    is_enumeration = len(numbers) > 2 and numbers == list(map(str, range(len(numbers))))
    return is_enumeration or not _is_numeric(row)


def _normalize_names(names: Sequence[str]) -> tuple[str, ...]:
    """Reject duplicate names, and name the unnamed columns as pandas does."""
    for name, count in Counter(names).items():
        if name and count > 1:
            raise InputError(f'{count} columns are named "{name}"; rename all but one')
    return tuple(name or f"Unnamed: {index}" for index, name in enumerate(names))


def _infer_column_kind(cells: Sequence[str]) -> ColumnKind:
    """Decide by the majority of distinct values, so that a typo is an error, not a lost feature."""
    # Only the first word is tested, so that "20 GeV" counts as a number.
    values = list({cell.split()[0] for cell in cells if cell.lower() not in _NULL_VALUES})
    return ColumnKind.NUMBER if _is_numeric(values) or not values else ColumnKind.TEXT


def _has_decimal_comma(rows: Sequence[Sequence[str]]) -> bool:
    cells = [
        cell
        for row in rows
        for cell in row
        if "," in cell and re.match(DECIMAL_COMMA_PATTERN, cell)
    ]
    if cells and all(map(_AMBIGUOUS_COMMA.fullmatch, cells)):
        raise InputError(
            f'the comma in "{cells[0]}" may mark decimals or thousands; save the file with '
            "decimal points and no thousands separator"
        )
    return bool(cells)
