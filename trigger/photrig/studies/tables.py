"""Output of a study's results as tables, plots and a report page."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from photrig.events.dataset import Dataset
from photrig.report.page import write_page_files
from photrig.report.section import Section, Table, format_quantity
from photrig.studies.figures import Figure, LineFigure
from photrig.studies.plan import StudyPlan
from photrig.studies.results import (
    GRID_AXES,
    StudyResult,
    compute_mean_and_std,
    format_setting_value,
    get_metric_columns,
    group_results,
)

_SUMMARY_METRIC_FORMATS = {"accuracy": ".4f", "auc": ".4f", "rms": ".4g"}


def build_summary_rows(results: Sequence[StudyResult]) -> list[dict[str, Any]]:
    """Aggregate `results` over seeds: one row per model and grid point.

    A row has the mean of each measured column, and its standard deviation under "COLUMN_std".
    """
    axes = _list_used_axes(results)
    results_by_row: dict[tuple[Any, ...], list[StudyResult]] = {}
    for label, group in group_results(results, GRID_AXES).items():
        for result in group:
            results_by_row.setdefault((label, *map(result.get, axes)), []).append(result)
    rows = []
    for key, row_results in results_by_row.items():
        completed = [result for result in row_results if not result.skip_reason]
        row = {**dict(zip(("model", *axes), key, strict=True)), "seeds": len(completed)}
        for column in completed[0].score.measured if completed else ():
            values = (result.get(column) for result in completed)
            row[column], row[f"{column}_std"] = compute_mean_and_std(values)
        rows.append(row | {"note": " ".join(format_skip_messages(row_results))})
    return rows


def build_summary_table(results: Sequence[StudyResult]) -> Table:
    """Format the main columns of the summary of `results`, without the skipped runs."""
    rows = [row for row in build_summary_rows(results) if row["seeds"]]
    columns = ["model", *_list_used_axes(results), "seeds", *_SUMMARY_METRIC_FORMATS, "parameters"]
    path_lengths = {row["path_mm"] for row in rows if "path_mm" in row}
    if len(path_lengths) > 1 or any("acquisition_ns" in row for row in rows):
        columns += ["squeezing_db", "path_mm", "transit_ns", "acquisition_ns"]
    header = [column for column in columns if any(column in row for row in rows)]
    caption = "Mean ± standard deviation over the seeds, on test events."
    return Table(
        header, [[_format_cell(row, column) for column in header] for row in rows], caption
    )


def format_skip_messages(results: Sequence[StudyResult]) -> list[str]:
    """Return a sentence for each size at which `results` has a skipped run."""
    reasons_by_size: dict[int, dict[int, str]] = {}
    for result in results:
        if result.skip_reason:
            reasons_by_size.setdefault(result.run.size, {})[result.run.seed] = result.skip_reason
    seed_count, messages = len({result.run.seed for result in results}), []
    for size, reason_by_seed in reasons_by_size.items():
        seed, skipped_count = min(reason_by_seed), len(reason_by_seed)
        subject = ": it"
        if skipped_count < seed_count:
            subject = f" for {skipped_count} of {seed_count} seeds: seed {seed}"
        messages.append(f"Size {size:,} was not run{subject} {reason_by_seed[seed]}.")
    return messages


def write_results(
    staging_directory: Path,
    plan: StudyPlan,
    dataset: Dataset,
    event_count: int,
    results: Sequence[StudyResult],
) -> None:
    """Write runs.csv, summary.csv, report.html, report.json and plots/.

    Args:
        staging_directory: A directory from `photrig.files.stage_directory`.
        plan: The study file, which defines the title and the figures.
        dataset: The data set, whose files and features the report describes.
        event_count: The number of events in the data set.
        results: A result for each run and shift.
    """
    run_rows = [
        {**r.settings, "seed": r.run.seed, **r.score.measured, "note": r.skip_reason}
        for r in results
    ]
    summary_rows = build_summary_rows(results)
    _write_csv(staging_directory / "runs.csv", run_rows)
    _write_csv(staging_directory / "summary.csv", summary_rows)
    metric = get_metric_columns(dataset.options.task)[0]
    figures: Sequence[Figure] = plan.figures or [LineFigure(name=metric, y=metric)]
    plot_by_name = {figure.name: figure.build_plot(results) for figure in figures}
    file_names = ", ".join(Path(path).name for path in dataset.paths)
    sentences = [
        f"{event_count:,} events with {len(dataset.features)} features, from {file_names}.",
        *format_skip_messages(results),
    ]
    if omitted_names := [name for name, plot in plot_by_name.items() if plot is None]:
        sentences.append(f"There are too few events for {', '.join(omitted_names)}.")
    data = {"events": event_count, "protocol": plan.protocol, "summary": summary_rows}
    plots = [plot for plot in plot_by_name.values() if plot]
    tables = [build_summary_table(results)]
    section = Section("Results", " ".join(sentences), plots, tables, data=data)
    write_page_files(staging_directory, plan.protocol.title, [section])


def _list_used_axes(results: Sequence[StudyResult]) -> list[str]:
    return [axis for axis in GRID_AXES if any(result.get(axis) for result in results)]


def _format_cell(row: dict[str, Any], column: str) -> str:
    value, std = row.get(column, ""), row.get(f"{column}_std")
    if isinstance(value, str):
        return value
    if format_spec := _SUMMARY_METRIC_FORMATS.get(column):
        return format(value, format_spec) + ("" if std is None else f" ± {std:{format_spec}}")
    return format_setting_value(value) if column == "shift" else format_quantity(value)


def _write_csv(path: Path, rows: Sequence[dict[str, Any]]) -> None:
    """Write `rows`, with an empty cell for each missing key and "note" as the last column.

    No cell contains user-supplied text, so none needs escaping against spreadsheet formulas.
    """
    columns = sorted(dict.fromkeys(key for row in rows for key in row), key=lambda k: k == "note")
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
