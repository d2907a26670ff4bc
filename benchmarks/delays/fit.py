"""Fit the scheduler's delay model to routed timing reports, and print its held-out error.

    python benchmarks/delays/fit.py REPORTS [--write]

For each row of reports.csv, REPORTS/<name>/ must hold the timing report at that row's repository,
commit and path, and the utilization report beside it. --write replaces the packaged coefficients.
"""

import argparse
import csv
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace
from routed_paths import RoutedDesign, RoutedPath, read_design
from scipy.optimize import brentq, least_squares, nnls

from photrig.backends.families import CLOCK_LIMITS, Family
from photrig.backends.rtl.delays import (
    COEFFICIENTS_PATH,
    LARGE_DESIGN_LUT_COUNT,
    CellDelays,
    DelayCoefficients,
    RoutingDelays,
)

# The router stops improving a path once it meets the constraint, so a path with much slack gives
# only an upper bound on its delay.
MIN_PERIOD_FRACTION = 0.9
MIN_CELL_SAMPLE_COUNT = 3
OPTIMISM_LIMIT = 0.1
TRAINING_OPTIMISTIC_FRACTION = 0.05  # Half of the goal, since held-out errors are larger.
LARGE_OPTIMISTIC_FRACTION = 0.25

Grade = tuple[Family, str]


class Sample(NamedTuple):
    """A design and its critical path."""

    design: RoutedDesign
    path: RoutedPath

    @property
    def population(self) -> str:
        """The class of paths: "constrained" or "large" if it has little slack, else "relaxed"."""
        if self.path.delay_ns < MIN_PERIOD_FRACTION * self.path.period_ns:
            return "relaxed"
        return "large" if self.design.lut_count > LARGE_DESIGN_LUT_COUNT else "constrained"

    def estimate_delay_ns(self, coefficients: DelayCoefficients) -> float:
        """Return the delay that `coefficients` predict."""
        design = self.design
        model = coefficients.build_model(design.family, design.speed_grade, design.lut_count)
        return self.path.estimate_delay_ns(model)

    def compute_ratio(self, coefficients: DelayCoefficients) -> float:
        """Return the estimated delay divided by the routed delay."""
        return self.estimate_delay_ns(coefficients) / self.path.delay_ns


def list_samples(designs: Iterable[RoutedDesign]) -> list[Sample]:
    return [Sample(design, path) for design in designs if (path := design.find_critical_path())]


def measure_cell_delays(designs: list[RoutedDesign]) -> dict[Grade, dict[str, float]]:
    """Return the mean of each cell delay that has enough samples, by family and speed grade."""
    paths_by_grade = defaultdict(list)
    for design in designs:
        paths_by_grade[design.family, design.speed_grade] += design.paths
    measured = defaultdict(dict)
    for grade, paths in paths_by_grade.items():
        for name in ("register", "lut", "dsp"):
            delays = [delay for path in paths for delay in getattr(path, f"{name}_delays")]
            if len(delays) >= MIN_CELL_SAMPLE_COUNT:
                measured[grade][name] = fmean(delays)
        chains = [chain for path in paths for chain in path.chains]
        if len(chains) >= MIN_CELL_SAMPLE_COUNT:
            matrix = np.array([(1.0, cell_count - 1) for cell_count, _ in chains])
            (chain_ns, carry_ns), _ = nnls(matrix, np.array([delay for _, delay in chains]))
            measured[grade] |= {"chain": chain_ns} | ({"carry": carry_ns} if carry_ns else {})
    return measured


def fit_cell_delays(designs: list[RoutedDesign]) -> dict[Family, dict[str, CellDelays]]:
    """Return the delays of every grade.

    A delay that was not measured is scaled, by the ratio of the maximum DSP frequencies, from each
    grade of the most similar family that has it. The slowest result is used.
    """
    measured, families = measure_cell_delays(designs), list(Family)

    def estimate_delay(family: Family, grade: str, name: str) -> float:
        candidates = [
            (
                source.is_7_series == family.is_7_series,
                -abs(families.index(source) - families.index(family)),
                (source, source_grade) == (family, grade),
                delays[name] * CLOCK_LIMITS[source][source_grade].dsp_mhz,
            )
            for (source, source_grade), delays in measured.items()
            if name in delays
        ]
        return round(float(max(candidates)[-1] / CLOCK_LIMITS[family][grade].dsp_mhz), 3)

    names = CellDelays.__struct_fields__
    return {
        family: {
            grade: CellDelays(*(estimate_delay(family, grade, name) for name in names))
            for grade in grades
        }
        for family, grades in CLOCK_LIMITS.items()
    }


def compute_weights(samples: list[Sample]) -> np.ndarray:
    """Return weights whose sum over a repository is the square root of its number of samples."""
    counts = Counter(sample.design.repository for sample in samples)
    return np.array([counts[sample.design.repository] ** -0.5 for sample in samples])


def fit_routing(samples: list[Sample], cells: dict[Family, dict[str, CellDelays]]) -> RoutingDelays:
    """Fit the nets to each path's measured routing delay, and the endpoint to its remainder.

    A fit to whole paths cannot separate the two, since most paths nearly fill their period.
    """
    weights = compute_weights(samples)
    registers = np.array([cells[s.design.family][s.design.speed_grade].register for s in samples])
    without_cells = {
        family: {grade: CellDelays(c.register, 0, 0, 0, 0) for grade, c in grades.items()}
        for family, grades in cells.items()
    }

    def compute_residuals(parameters: np.ndarray) -> np.ndarray:
        routing = RoutingDelays(*parameters[:4], endpoint=0, distance=0, exponent=parameters[4])
        coefficients = DelayCoefficients(without_cells, routing, dict.fromkeys(Family, 1))
        estimates = [sample.estimate_delay_ns(coefficients) for sample in samples] - registers
        return np.sqrt(weights) * np.log(estimates / [s.path.routing_ns for s in samples])

    initial = [0.2, 0.05, 0.05, 0.05, 0.5]
    *nets, exponent = least_squares(
        compute_residuals, initial, bounds=(0, np.inf), loss="soft_l1", f_scale=0.15
    ).x
    endpoints = [sample.path.endpoint_ns for sample in samples] / (registers / 0.1) ** exponent
    # The weights of a least-squares fit of relative errors.
    weights *= ((registers / 0.1) ** exponent / [s.path.delay_ns for s in samples]) ** 2
    values = (*nets, np.average(endpoints, weights=weights), 0, exponent)
    return RoutingDelays(*(round(float(value), 3) for value in values))


def calibrate(
    samples: list[Sample], build: Callable[[float], DelayCoefficients], optimistic_fraction: float
) -> DelayCoefficients:
    """Return `build(x)` for the least x >= 0 at which `optimistic_fraction` of `samples` are
    underestimated by more than `OPTIMISM_LIMIT`."""

    def compute_excess(value: float) -> float:
        ratios = [sample.compute_ratio(build(value)) for sample in samples]
        return np.quantile(ratios, optimistic_fraction) - (1 - OPTIMISM_LIMIT)

    return build(0.0 if compute_excess(0) >= 0 else round(brentq(compute_excess, 0, 20), 3))


def fit_coefficients(designs: list[RoutedDesign]) -> DelayCoefficients:
    """Fit the cell delays, then the routing, the margin, and the term for large designs."""
    cells, samples = fit_cell_delays(designs), list_samples(designs)
    constrained = [sample for sample in samples if sample.population == "constrained"]
    routing = fit_routing(constrained, cells)
    margins = {}
    for is_7_series in (True, False):
        families = [family for family in Family if family.is_7_series == is_7_series]
        margins |= calibrate(
            [sample for sample in constrained if sample.design.family in families],
            lambda margin, keys=families: DelayCoefficients(
                cells, routing, dict.fromkeys(keys, margin)
            ),
            TRAINING_OPTIMISTIC_FRACTION,
        ).margins
    return calibrate(
        [sample for sample in samples if sample.population == "large"],
        lambda distance: DelayCoefficients(cells, replace(routing, distance=distance), margins),
        LARGE_OPTIMISTIC_FRACTION,
    )


def compute_held_out_errors(designs: list[RoutedDesign]) -> list[tuple[Sample, float]]:
    """Return the relative error on each of `designs`, of a fit without its whole repository."""
    samples, errors = list_samples(designs), []
    for repository in sorted({sample.design.repository for sample in samples}):
        coefficients = fit_coefficients([d for d in designs if d.repository != repository])
        held_out = (sample for sample in samples if sample.design.repository == repository)
        errors += [(sample, sample.compute_ratio(coefficients) - 1) for sample in held_out]
    return errors


def print_errors(errors: list[tuple[Sample, float]]) -> None:
    groups = defaultdict(list)
    for sample, error in errors:
        for family in ("all", sample.design.family):
            groups[sample.population, family].append((sample.design.repository, error))
    print("| Paths | Family | Count | Repositories | Median error | Optimistic by over 10% |")
    for (population, family), rows in sorted(groups.items()):
        repositories, values = zip(*rows, strict=True)
        print(
            f"| {population} | {family} | {len(rows)} | {len(set(repositories))} "
            f"| {np.median(np.abs(values)):.1%} | {sum(v < -OPTIMISM_LIMIT for v in values)} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    with Path(__file__).with_name("reports.csv").open() as file:
        rows = list(csv.DictReader(file))
    designs = [read_design(arguments.reports / row["name"], row["repository"]) for row in rows]
    print_errors(compute_held_out_errors(designs))
    for (family, grade), delays in sorted(measure_cell_delays(designs).items()):
        print(f"Measured on {family} {grade}: {', '.join(delays)}")
    if arguments.write:
        document = msgspec.json.format(msgspec.json.encode(fit_coefficients(designs)), indent=1)
        COEFFICIENTS_PATH.write_bytes(document + b"\n")


if __name__ == "__main__":
    main()
