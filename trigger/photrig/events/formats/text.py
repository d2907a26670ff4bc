"""CSV and other delimited text, as programs and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, override
from zipfile import ZipFile

import fsspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
from numpy.typing import NDArray

from photrig.errors import InputError
from photrig.events.formats import table
from photrig.events.formats.arrow import to_arrow_table, to_numpy
from photrig.events.formats.catalog import ColumnCatalog
from photrig.events.formats.table import ColumnBlock, EntryRange, StoredColumns, open_binary_file
from photrig.events.formats.text_layout import (
    DECIMAL_COMMA_PATTERN,
    collapse_whitespace,
    detect_layout,
)
from photrig.events.integers import MAX_EXACT_FLOAT_INTEGER

_LAYOUT_LINE_COUNT = 100
_MAX_LINE_LENGTH = 2**20
_BLOCK_CHARACTERS = 2**24
_NULL_PATTERN = f"^({'|'.join(map(re.escape, arrow_csv.ConvertOptions().null_values))})$"


class FormatReader(table.TableReader):
    """Reads a UTF-8 text table, which may be compressed."""

    @override
    def __init__(self, url: str, member: str | None, exit_stack: ExitStack) -> None:
        self._url = url
        if (
            _infer_compression(url) == "zip"
        ):  # fsspec would read the first file and ignore the rest.
            names = ZipFile(open_binary_file(url, exit_stack)).namelist()
            if sum(not name.startswith("__MACOSX") for name in names) > 1:
                raise InputError("the archive contains several files; unpack it")
        file = open_binary_file(url, exit_stack, compression=_infer_compression(url))
        self._stream = io.TextIOWrapper(file, "utf-8-sig")
        self._layout = detect_layout(self._read_head())
        self.column_kinds = ColumnCatalog()
        self.column_kinds.update(
            zip(self._layout.column_names, self._layout.column_kinds, strict=True)
        )

    @override
    def compute_entry_ranges(self, names: Sequence[str]) -> list[EntryRange]:
        return [EntryRange()]

    @override
    def read(self, names: Sequence[str], entry_range: EntryRange) -> Iterator[StoredColumns]:
        text = "".join(self._read_head()[self._layout.skipped_line_count :])
        blank_line = re.compile(f'^[ \t"{self._layout.delimiter}]*\n', re.MULTILINE)
        while text := text + self._stream.read(_BLOCK_CHARACTERS) + self._read_line():
            if not text.endswith("\n"):
                self.warnings = (f"{self._url} ends without a line break; it may be truncated.",)
            cells = self._parse_block(text, names)
            if cells is None or cells[0].null_count:  # The slow path, for irregular lines.
                text = collapse_whitespace(text) if self._layout.delimiter == " " else text
                cells = self._parse_block(blank_line.sub("", text + "\n"), names, strict=True)
            yield {name: self._convert_cells(name, cells[name].combine_chunks()) for name in names}
            text = ""

    def _read_head(self) -> list[str]:
        """Rewind the file and return the lines that determine the layout."""
        self._stream.seek(0)
        first_line = self._read_line()
        line_count = min(_LAYOUT_LINE_COUNT, 2 + _MAX_LINE_LENGTH // (len(first_line) + 1))
        return [first_line, *islice(iter(self._read_line, ""), line_count - 1)]

    def _read_line(self) -> str:
        line = self._stream.readline(_MAX_LINE_LENGTH)
        if len(line) == _MAX_LINE_LENGTH:
            raise InputError(f"a line exceeds the limit of {_MAX_LINE_LENGTH:,} characters")
        return line

    def _parse_block(self, text: str, names: Sequence[str], *, strict: bool = False) -> pa.Table:
        """Return text columns. A line of the wrong width gives None, or raises if `strict`."""
        try:
            return arrow_csv.read_csv(
                pa.py_buffer(text.encode() + b"\n"),
                arrow_csv.ReadOptions(column_names=self._layout.column_names, block_size=2**22),
                arrow_csv.ParseOptions(
                    delimiter=self._layout.delimiter, newlines_in_values='"' in text
                ),
                arrow_csv.ConvertOptions(
                    include_columns=names,
                    column_types=dict.fromkeys(names, pa.string()),
                    strings_can_be_null=True,
                ),
            )
        except pa.ArrowInvalid:
            if strict:
                raise
            return None

    def _convert_cells(self, name: str, cells: pa.Array) -> NDArray[Any]:
        """Return numbers if every cell is a number, and otherwise text."""
        cells = pc.utf8_trim_whitespace(cells)
        if self._layout.has_decimal_comma:
            for cell in cells.filter(pc.match_substring_regex(cells, r"^[-+]?\d+\.\d{3}$"))[:1]:
                raise InputError(
                    f'column "{name}" has "{cell}" among decimal commas, so its point may mark '
                    "thousands; save the file with one decimal mark and no thousands separator"
                )
            cells = pc.replace_substring_regex(cells, DECIMAL_COMMA_PATTERN, r"\1.\2")
        numbers = _parse_numbers(cells)
        if numbers is None or _may_be_rounded(numbers):
            # Arrow accepts neither padding around an empty cell nor an integer such as +7 or 7.0.
            normalized = pc.replace_substring_regex(cells, r"^(?:\+|(-))?(\d+)(?:\.0*)?$", r"\1\2")
            cleaned = pc.if_else(
                pc.match_substring_regex(cells, _NULL_PATTERN),
                pa.nulls(len(cells), pa.string()),
                normalized,
            )
            numbers = _parse_numbers(cleaned)
            if numbers is not None and _may_be_rounded(numbers):
                is_integer = pc.all(pc.match_substring_regex(cleaned, r"^-?\d+$")).as_py()
                numbers = None if is_integer else numbers  # No 64-bit type holds these integers.
        return to_numpy(cells) if numbers is None else numbers


def _parse_numbers(cells: pa.Array) -> NDArray[Any] | None:
    """Return `cells` in the first type that holds them all, or None if one is not a number."""
    for datatype in (pa.int64(), pa.uint64(), pa.float64(), pa.bool_()):
        with suppress(pa.ArrowInvalid):
            cells[:16].cast(datatype)  # A failing cast of a whole column is slow.
            return to_numpy(cells.cast(datatype))
    return None


def _may_be_rounded(numbers: NDArray[Any]) -> bool:
    return numbers.dtype.kind == "f" and bool((abs(numbers) >= MAX_EXACT_FLOAT_INTEGER).any())


def write_blocks(path: Path, blocks: Iterable[ColumnBlock]) -> None:
    """Write `blocks` to `path` with a header, delimited by tabs in a .tsv and else by commas."""
    delimiter = "\t" if ".tsv" in path.suffixes else ","
    options = arrow_csv.WriteOptions(include_header=False, delimiter=delimiter)
    remaining_blocks = iter(blocks)
    first_block = next(remaining_blocks)
    header = io.StringIO()
    csv.writer(header, delimiter=delimiter, lineterminator="\n").writerow(
        _escape_formulas(np.array([*first_block]))
    )
    with fsspec.filesystem("file").open(path, "wb", compression=_infer_compression(path)) as file:
        file.write(header.getvalue().encode())
        for block in chain([first_block], remaining_blocks):
            cells = {name: _escape_formulas(values) for name, values in block.items()}
            arrow_csv.write_csv(to_arrow_table(cells), file, options)


def _infer_compression(path: str | Path) -> str | None:
    return fsspec.utils.infer_compression(str(path))


def _escape_formulas(values: NDArray[Any]) -> NDArray[Any]:
    """Prefix an apostrophe to any text that a spreadsheet would evaluate as a formula."""
    if values.dtype.kind != "U":
        return values
    is_formula = np.isin(values.astype("U1"), list("=+-@\t\r"))
    is_formula &= ~(
        np.strings.startswith(values, "-") & np.strings.isdecimal(np.strings.slice(values, 1, None))
    )
    return np.where(is_formula, "'" + values, values)
