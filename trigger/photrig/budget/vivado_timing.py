"""A parser for the output of Vivado's report_timing_summary and report_timing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from photrig.budget.vendor_reports import build_damaged_report_error, read_report_text
from photrig.budget.vivado_header import ReportHeader, ReportKind, VivadoStage

_NUMBER = r"-?\d{1,9}\.\d+"


@dataclass(frozen=True)
class ClockTiming:
    """The timing of the paths that end in one clock domain.

    Attributes:
        name: The name of the clock.
        period_ns: Its constrained period, in ns.
        slack_ns: The worst slack, in ns. It is negative if the constraint is violated.
        endpoint_count: The number of path endpoints that the report covers.
    """

    name: str
    period_ns: float
    slack_ns: float
    endpoint_count: int = 1

    @property
    def critical_path_ns(self) -> float:
        """The shortest period that the paths would meet, in ns."""
        return round(self.period_ns - self.slack_ns, 3)


@dataclass(frozen=True)
class TimingReport:
    """The contents of a timing report.

    Attributes:
        header: The identity of the report.
        stage: The implementation stage, from the header or else from the state of the nets.
        clocks: The clocks that have constrained paths.
    """

    header: ReportHeader
    stage: VivadoStage
    clocks: tuple[ClockTiming, ...]


def read_timing(header: ReportHeader) -> TimingReport:
    """Read the timing report with the given `header`.

    Raises:
        InputError: The report is truncated or damaged.
    """
    text = read_report_text(header.path)
    try:
        _check_last_path(text)
        is_summary = header.kind is ReportKind.TIMING_SUMMARY
        clocks = _parse_summary(text, header.command) if is_summary else _parse_path_list(text)
    except KeyError as error:
        raise build_damaged_report_error(header.path, f"it has no column {error}") from None
    except ValueError as error:
        raise build_damaged_report_error(header.path, error) from None
    return TimingReport(header, header.stage or _infer_stage(text), clocks)


def iterate_setup_paths(text: str) -> Iterator[tuple[ClockTiming, str]]:
    """Yield the clock, slack and text of each constrained setup path in the report `text`."""
    for path_text in re.split(r"^(?=Slack\b)", text, flags=re.MULTILINE)[1:]:
        slack = re.match(rf"Slack.*?: +({_NUMBER})ns +\(required time", path_text)
        clock = re.search(
            rf"Destination:.*\n.*clocked by (\S+?)'? +\{{.*period=({_NUMBER})ns", path_text
        )
        if slack and clock:
            yield ClockTiming(clock[1], float(clock[2]), float(slack[1])), path_text


def _parse_path_list(text: str) -> tuple[ClockTiming, ...]:
    if not re.search(r"^(Slack|No timing paths found)", text, re.MULTILINE):
        raise ValueError("it has no paths")
    clocks: dict[str, ClockTiming] = {}
    for path, _ in iterate_setup_paths(text):
        previous = clocks.get(path.name, replace(path, endpoint_count=0))
        slack_ns = min(path.slack_ns, previous.slack_ns)
        clocks[path.name] = replace(
            path, slack_ns=slack_ns, endpoint_count=previous.endpoint_count + 1
        )
    return tuple(clocks.values())


def _parse_summary(text: str, command: str) -> tuple[ClockTiming, ...]:
    """Return each clock's setup slack, or its worst violation of any kind of period constraint."""
    periods = {row["Clock"]: row["Period(ns)"] for row in _parse_table(text, "Clock Summary")}
    intra_rows, inter_rows, other_rows = (
        _parse_table(text, f"{name} Table")
        for name in ("Intra Clock", "Inter Clock", "Other Path Groups")
    )
    rows = [row | {"From Clock": row["Clock"], "To Clock": row["Clock"]} for row in intra_rows]
    rows += inter_rows + other_rows
    if "-no_detailed_paths" not in command:
        _check_details(text, rows)
    clocks = []
    for name, period in periods.items():
        own_rows = [row for row in rows if row["To Clock"] == name]
        if setup_rows := [row for row in own_rows if row.get("WNS(ns)")]:
            slacks = (row.get(column) for row in own_rows for column in ("WNS(ns)", "WPWS(ns)"))
            violations = [_parse_time(slack) for slack in slacks if slack and slack[0] == "-"]
            slack_ns = min([_parse_time(setup_rows[0]["WNS(ns)"]), *violations])
            endpoint_count = int(setup_rows[0]["TNS Total Endpoints"])
            clocks.append(ClockTiming(name, _parse_time(period), slack_ns, endpoint_count))
    return tuple(clocks)


def _parse_table(text: str, title: str) -> list[dict[str, str]]:
    """Return the rows of a fixed-width table, each by column title."""
    pattern = rf"^\| {title}\n\| -+\n-+\n(.*?)(?:^-+\n\| |\n\n\n\Z)"
    if not (section := re.search(pattern, text, re.MULTILINE | re.DOTALL)):
        raise ValueError(f"it has no {title}")
    lines = [line for line in section[1].splitlines() if line.strip()]
    if len(lines) < 2:
        return []
    # Names are aligned left under their titles, and numbers right.
    rules = list(re.finditer("-+", lines[1]))
    titles = [lines[0][rule.start() : rule.end()] for rule in rules]
    rows = []
    for line in lines[2:]:
        row = dict.fromkeys(titles, "")
        for cell in re.finditer(r"\{.*?\}|\S+", line):
            offsets = [min(abs(r.start() - cell.start()), abs(r.end() - cell.end())) for r in rules]
            row[titles[offsets.index(min(offsets))]] = cell[0]
        rows.append(row)
    return rows


def _check_details(text: str, rows: list[dict[str, str]]) -> None:
    """Raise ValueError unless the report details every path group of the summary's `rows`."""
    _, title, details = text.partition("\n| Timing Details\n")
    group_count = len(re.findall(r"^Setup *:", details, re.MULTILINE))
    if not title or group_count < len(rows):
        raise ValueError("its timing details are incomplete")
    last_group = details.rpartition("\nSetup ")[2]
    for check, content in (("^", "Max Delay"), ("\nHold", "Min Delay"), ("\nPW", "Check Type")):
        if re.search(rf"{check} *: +\d", last_group) and content not in last_group:
            raise ValueError("its last path group is incomplete")


def _check_last_path(text: str) -> None:
    """Raise ValueError if the report ends inside a path or a table."""
    last_path = text[text.rfind("\nSlack") :]
    is_constrained = re.match(r"\nSlack \(", last_path)
    if is_constrained and not re.search(rf"^ +slack +{_NUMBER}.*\n", last_path, re.MULTILINE):
        raise ValueError("it ends inside a path")
    # Vivado ends with blank lines, which version control hooks may remove.
    last_line = text.removesuffix("\n").removesuffix("\n").rpartition("\n")[2]
    is_final_line = re.match(r" +slack |High Pulse Width|No timing paths", last_line)
    if not (text.endswith("\n\n\n") or (text.endswith("\n") and is_final_line)):
        raise ValueError("it ends inside a section")


def _infer_stage(text: str) -> VivadoStage:
    net_states = set(re.findall(r"net \(fo=\d+, (\w+)\)", text))
    if "estimated" in net_states:
        return VivadoStage.PLACED
    is_routed = "routed" in net_states and "unplaced" not in net_states
    return VivadoStage.ROUTED if is_routed else VivadoStage.SYNTHESISED


def _parse_time(text: str) -> float:
    if not re.fullmatch(_NUMBER, text):
        raise ValueError(f"{text[:20]!r} is not a time")
    return float(text)
