"""A parser for Vivado's utilization reports: by site type, by hierarchy and by kernel."""

import re
from dataclasses import dataclass

from photrig.budget.quantities import Resources
from photrig.budget.vendor_reports import build_damaged_report_error, read_report_text
from photrig.budget.vivado_header import ReportHeader

_SITE_TYPE_PATTERNS = {  # For 7-series, UltraScale and Versal parts.
    "LUT": r"(?:Slice|CLB) LUTs\*?",
    "register": r"(?:Slice |CLB )?Registers",
    "DSP": r"DSPs|DSP Slices",
    "block RAM": r"Block RAM Tile",
}
_KERNEL_COLUMNS = ("LUT", "REG", "DSP", "BRAM")

_Row = dict[str, str]


@dataclass(frozen=True)
class UtilisationReport:
    """The contents of a utilization report.

    Attributes:
        header: The identity of the report.
        resources: The cells in use.
        capacity: The cells of the part, if the report lists them.
        is_by_site_type: Whether it has the default format.
    """

    header: ReportHeader
    resources: Resources
    capacity: Resources | None = None
    is_by_site_type: bool = False


def read_utilisation(header: ReportHeader) -> UtilisationReport:
    """Read the utilization report with the given `header`.

    Raises:
        InputError: The report is truncated or damaged.
    """
    text = read_report_text(header.path)
    try:
        _check_complete(text)
        rows = _parse_tables(text)
        if any("Site Type" in row for row in rows):
            used, available = (_read_site_types(rows, name) for name in ("Used", "Available"))
            return UtilisationReport(header, used, available, is_by_site_type=True)
        if kernel_rows := {row["Name"]: row for row in rows if "LUTAsMem" in row}:
            used, available = (
                _sum_kernel_rows(kernel_rows["Platform"], kernel_rows[name])
                for name in ("Used Resources", "User Budget")
            )
            return UtilisationReport(header, used, available)
        if top := next((row for row in rows if "Total LUTs" in row), None):
            return UtilisationReport(header, _parse_hierarchy_row(top))
        raise ValueError("it has no LUT count")
    except KeyError as error:
        raise build_damaged_report_error(header.path, f"it has no {error} count") from None
    except ValueError as error:
        raise build_damaged_report_error(header.path, error) from None


def _check_complete(text: str) -> None:
    """Raise ValueError unless the last section of the table of contents ends with a full table."""
    contents = re.search(r"^Table of Contents\n-+\n(?:\d.*\n)*(\d.*\n)\n", text, re.MULTILINE)
    last_section = text[contents.end() :].partition(contents[1])[2] if contents else ""
    if not last_section:
        raise ValueError("its last section is missing")
    border_count = len(re.findall(r"^\+-[-+]+\+$", last_section, re.MULTILINE))
    # A table of netlists may have no rows, and then has only two borders.
    is_closed = border_count >= (2 if "| Ref Name | Used |\n" in last_section else 3)
    if not (is_closed and re.search(r"^[+*].*\n\s*\Z", last_section, re.MULTILINE)):
        raise ValueError("it ends inside a table")


def _parse_tables(text: str) -> list[_Row]:
    """Return the rows of all tables, each by column title."""
    rows = []
    for table in re.findall(r"^\+-.*\n(?:[+|].*\n)+", text, re.MULTILINE):
        lines = [line for line in table.splitlines() if line.startswith("|")]
        cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
        rows += [dict(zip(cells[0], values, strict=False)) for values in cells[1:]]
    return rows


def _read_site_types(rows: list[_Row], column: str) -> Resources:
    """Read `column` of each site type's first row. Later tables repeat the rows for each SLR."""
    counts = []
    for name, pattern in _SITE_TYPE_PATTERNS.items():
        matches = (row for row in rows if re.fullmatch(pattern, row.get("Site Type", "")))
        if not (row := next(matches, None)):
            raise KeyError(name)
        counts.append(_parse_cell(row[column]))
    return _build_resources(*counts)


def _sum_kernel_rows(*rows: _Row) -> Resources:
    counts = (sum(_parse_cell(row[column]) for row in rows) for column in _KERNEL_COLUMNS)
    return _build_resources(*counts)


def _parse_hierarchy_row(row: _Row) -> Resources:
    dsp_column = "DSP48 Blocks" if "DSP48 Blocks" in row else "DSP Blocks"
    lut, ff, dsp, bram_36k, bram_18k = (
        _parse_cell(row[column]) for column in ("Total LUTs", "FFs", dsp_column, "RAMB36", "RAMB18")
    )
    return _build_resources(lut, ff, dsp, bram_36k + bram_18k / 2)


def _parse_cell(text: str) -> float:
    """Return the count in a cell such as "0.5", "120(0.01%)" or "120 [ 0.01%]"."""
    if not (match := re.fullmatch(r"(\d{1,9}(?:\.\d+)?) *([(\[].*)?", text)):
        raise ValueError(f"{text[:20]!r} is not a count")
    return float(match[1])


def _build_resources(lut: float, ff: float, dsp: float, bram: float) -> Resources:
    return Resources(int(lut), int(ff), int(dsp), bram)
