"""The elements of a report, and their formatting for the terminal and JSON."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from photrig.report.style import Plot


class PassText(str):
    """Text that the HTML page styles as a pass."""

    css_class = "pass"


class WarningText(str):
    """Text that the HTML page styles as a warning."""

    css_class = "warning"


class FailureText(str):
    """Text that the HTML page styles as a failure."""

    css_class = "failure"


@dataclass(frozen=True)
class Verdict:
    """The overall result at the top of a report.

    Attributes:
        headline: One sentence, without its full stop.
        details: Further complete sentences.
    """

    headline: PassText | WarningText | FailureText
    details: Sequence[str] = ()

    def __str__(self) -> str:
        return "\n".join([f"{self.headline}.", *self.details])


@dataclass(frozen=True)
class MetricTile:
    """A key metric at the top of the HTML page.

    Attributes:
        label: The name of the metric.
        value: Its formatted value.
        note: A line of text below the value.
        limit_fraction: The value as a fraction of its limit. If given, it is drawn as a gauge.
    """

    label: str
    value: str
    note: str
    limit_fraction: float | None = None


@dataclass(frozen=True)
class Table:
    """A table of plain text. `str` formats it for the terminal.

    Attributes:
        header: The column titles. If empty, the table has no header row.
        rows: The cells of each row.
        caption: A description of the table.
        label_column_count: The number of leading columns that are left-aligned labels. The
            remaining columns are right-aligned numbers.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    label_column_count: int = 1

    def __str__(self) -> str:
        rows = [self.header, *self.rows] if self.header else self.rows
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = (
            "  ".join(
                cell.ljust(width) if index < self.label_column_count else cell.rjust(width)
                for index, (cell, width) in enumerate(zip(row, widths, strict=True))
            )
            for row in rows
        )
        return "\n".join(line.rstrip() for line in lines)


@dataclass(frozen=True)
class Section:
    """One topic of a report. All text is plain text, and is escaped when it is rendered.

    Attributes:
        title: The heading on the HTML page.
        text: The paragraph below the heading.
        plots: The plots on the HTML page.
        tables: The tables on the HTML page.
        summary: The lines of the terminal summary, by label.
        data: The top-level entries that the section adds to report.json.
        tiles: The key metrics that the section adds to the top of the HTML page.
    """

    title: str
    text: str = ""
    plots: Sequence[Plot] = ()
    tables: Sequence[Table] = ()
    summary: dict[str, str] = field(default_factory=dict)
    data: dict[str, Any] = field(default_factory=dict)
    tiles: Sequence[MetricTile] = ()


def format_sections_json(sections: Iterable[Section]) -> str:
    """Format the data of all `sections` as one JSON object."""
    data = {key: value for section in sections for key, value in section.data.items()}
    encoded = msgspec.json.encode(data, enc_hook=lambda numpy_value: numpy_value.tolist())
    return msgspec.json.format(encoded.decode(), indent=1)


def format_section_summaries(sections: Iterable[Section]) -> str:
    """Format the summary lines of all `sections`, with their labels aligned."""
    lines = [line for section in sections for line in section.summary.items()]
    label_width = max((len(label) for label, _ in lines), default=0)
    return "\n".join(f"{label:{label_width}}  {text}" for label, text in lines)


def format_quantity(value: float | None, decimals: int = 1) -> str:
    """Format `value` with at most `decimals` decimals: "1,728,000", "2.5", or "unknown" if None."""
    if value is None:
        return "unknown"
    integer_part, _, fractional_part = f"{value:,.{decimals}f}".partition(".")
    return f"{integer_part}.{fractional_part.rstrip('0')}".removesuffix(".")


def format_percentage(fraction: float | None) -> str:
    """Format `fraction` as a percentage with two or three significant digits."""
    if fraction is None:
        return "unknown"
    if 0 < fraction < 1e-4:
        return "<0.01%"
    return format_quantity(100 * fraction, 2 if fraction < 0.01 else 1) + "%"
