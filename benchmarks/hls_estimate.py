"""Fits the HLS model to public hls4ml reports, and measures its error on held-out repositories.

    python benchmarks/hls_estimate.py DIRECTORY

hls_reports.csv lists the projects. DIRECTORY has a copy of each `path` at its `commit`, under the
name in the column `directory`. A project with an `exclusion` is predicted, but never fitted.
"""

import csv
import sys
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from hls_projects import Project, read_project
from scipy.optimize import least_squares
from scipy.stats import qmc

from photrig.backends.families import find_family, find_speed_grade
from photrig.budget.hls_estimate import COEFFICIENTS, find_speed_class
from photrig.budget.hls_model import (
    HlsCoefficients,
    HlsCounts,
    HlsDelays,
    SpeedClass,
    compute_upper_bounds,
    count_cost_terms,
    predict_counts,
    schedule_logic,
)
from photrig.report.section import Table

# Cycles are a step function of the delays, so the fit averages the best of many candidates.
# Cycle counts barely constrain a single adder's delay. Its range is from the estimated periods of
# layers without multipliers on UltraScale+, which are near multiples of 0.75 ns.
MIN_DELAYS = HlsDelays(0.75, 0.7, 0.005, 1.3, 1.5, 0.5, 1.0, 1.4, 2.2)
MAX_DELAYS = HlsDelays(0.9, 1.4, 0.02, 2.5, 3.0, 1.3, 2.2, 3.2, 4.8)
CANDIDATE_COUNT, AVERAGED_CANDIDATE_COUNT = 8192, 20
# The fork violatingcp/hls4ml has a variant of a project of its parent.
PARENT_REPOSITORIES = {"violatingcp/hls4ml": "fastmachinelearning/hls4ml"}


@dataclass(frozen=True)
class Report:
    name: str
    owner: str  # Repositories of one owner share models, so they are held out together.
    exclusion: str
    project: Project


def load_reports(directory: Path) -> list[Report]:
    with Path(__file__).with_name("hls_reports.csv").open(newline="") as file:
        return [
            Report(
                row["directory"],
                PARENT_REPOSITORIES.get(row["repository"], row["repository"]).partition("/")[0],
                row["exclusion"],
                read_project(directory / row["directory"], row["top"]),
            )
            for row in csv.DictReader(file)
        ]


@cache
def find_part_speed_class(part: str) -> SpeedClass:
    """The excluded Versal project is predicted as if it were for UltraScale+."""
    family = find_family(part)
    return find_speed_class(family, find_speed_grade(part, family)) or "ultrascale_plus"


def schedule_project(project: Project, delays: HlsDelays):
    speed_class = find_part_speed_class(project.part)
    usable_period_ns = project.period_ns - project.uncertainty_ns
    return schedule_logic(project.logic, delays, speed_class, usable_period_ns)


def predict_project(project: Project, coefficients: HlsCoefficients) -> HlsCounts:
    schedule = schedule_project(project, coefficients.delays)
    return predict_counts(project.logic, schedule, coefficients)


def compute_stage_errors(reports: list[Report], candidates: np.ndarray) -> np.ndarray:
    """Return the log ratio of predicted to reported stages, shaped (candidates, reports)."""
    cycles = [
        [schedule_project(report.project, delays).cycles for report in reports]
        for delays in map(HlsDelays._make, candidates.tolist())
    ]
    return np.log1p(cycles) - np.log1p([report.project.reported.cycles for report in reports])


def fit_coefficients(reports: list[Report], candidates, stage_errors) -> HlsCoefficients:
    """Minimise the relative errors, with equal weight for each owner."""
    counts = Counter(report.owner for report in reports)
    weights = np.array([1 / counts[report.owner] for report in reports])
    best = np.argsort(stage_errors**2 @ weights)[:AVERAGED_CANDIDATE_COUNT]
    delays = HlsDelays(*candidates[best].mean(axis=0).round(3).tolist())

    projects = [report.project for report in reports]
    reported = np.array([project.reported for project in projects], float)
    terms = [
        count_cost_terms(project.logic, schedule_project(project, delays)) for project in projects
    ]
    costs = [
        fit_costs(np.array(kind_terms), counts, weights)
        for kind_terms, counts in zip(zip(*terms, strict=True), reported.T[1:], strict=True)
    ]
    coefficients = HlsCoefficients(delays, *costs, bound_ratios=HlsCounts(1, 1, 1, 1))
    predicted = np.array([predict_project(project, coefficients) for project in projects])
    stage_offset = np.array([1, 0, 0, 0])
    ratios = np.ma.divide(reported + stage_offset, predicted + stage_offset)
    max_ratios = np.ceil(100 * ratios.max(axis=0)) / 100
    return coefficients._replace(bound_ratios=HlsCounts(*max_ratios.tolist()))


def fit_costs(terms: np.ndarray, counts: np.ndarray, weights: np.ndarray) -> tuple[float, ...]:
    """Return the costs of `terms`, shaped (reports, terms), by least squares on log counts."""

    def compute_residuals(costs: np.ndarray) -> np.ndarray:
        return np.sqrt(weights) * (np.log1p(terms @ costs) - np.log1p(counts))

    solution = least_squares(compute_residuals, np.ones(terms.shape[1]), bounds=(0, np.inf))
    return tuple(solution.x.round(3).tolist())


def format_report_row(report: Report, coefficients: HlsCoefficients) -> list[str]:
    expected = predict_project(report.project, coefficients)
    bounds = compute_upper_bounds(expected, coefficients.bound_ratios)
    cells = zip(expected, bounds, report.project.reported, strict=True)
    return [
        report.name[:20] + "..." + report.name[-16:],
        f"{1000 / report.project.period_ns:.0f}",
        *(f"{a:,.0f} / {b:,} / {c:,}{'!' if c > b else ' '}" for a, b, c in cells),
    ]


def build_error_table(reports: list[Report], coefficients_by_owner) -> Table:
    expected, bounds = [], []
    for report in reports:
        coefficients = coefficients_by_owner[report.owner]
        expected.append(predict_project(report.project, coefficients))
        bounds.append(compute_upper_bounds(expected[-1], coefficients.bound_ratios))
    reported = np.array([report.project.reported for report in reports])
    errors = np.abs(np.ma.divide(expected, reported) - 1)
    margins = np.ma.divide(bounds, reported)
    rows = [
        [
            name,
            f"{np.ma.median(errors[:, index]):.0%}",
            f"{errors[:, index].max():.0%}",
            f"{(np.array(bounds) >= reported)[:, index].sum()} of {len(reports)}",
            f"{np.ma.median(margins[:, index]):.2f}",
            f"{margins[:, index].min():.2f}",
        ]
        for index, name in enumerate(HlsCounts._fields)
    ]
    header = ["Held out", "Median error", "Largest", "Within bound", "Bound / report", "Lowest"]
    return Table(header, rows)


def main(directory: Path) -> None:
    all_reports = load_reports(directory)
    reports = [report for report in all_reports if not report.exclusion]
    samples = qmc.Sobol(len(MIN_DELAYS), rng=0).random(CANDIDATE_COUNT)
    candidates = qmc.scale(samples, MIN_DELAYS, MAX_DELAYS)
    stage_errors = compute_stage_errors(reports, candidates)
    held_out = {}
    for owner in {report.owner for report in reports}:
        indices = [index for index, report in enumerate(reports) if report.owner != owner]
        training_reports = [reports[index] for index in indices]
        held_out[owner] = fit_coefficients(training_reports, candidates, stage_errors[:, indices])
    coefficients = fit_coefficients(reports, candidates, stage_errors)

    header = ["MHz", *(f"{name}: expected / bound / report" for name in HlsCounts._fields)]
    rows = [format_report_row(report, held_out[report.owner]) for report in reports]
    excluded_rows = [
        format_report_row(report, coefficients) for report in all_reports if report.exclusion
    ]
    print(
        Table(["Held out", *header], rows), Table(["Excluded", *header], excluded_rows), sep="\n\n"
    )
    print(f"\n{build_error_table(reports, held_out)}")
    print(f"\n{len(reports)} reports of {len(held_out)} owners give {coefficients}")
    if coefficients != COEFFICIENTS:
        print("These differ from COEFFICIENTS in photrig/budget/hls_estimate.py.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
