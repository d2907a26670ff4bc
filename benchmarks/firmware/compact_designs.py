"""photrig's compact search, as one of the methods."""

import resource
import sys
import time
from pathlib import Path

import numpy as np
from exchange import TEST, VALIDATION, BenchmarkCase, DesignResult, write_results

from photrig.backends.request import Request
from photrig.backends.rtl.languages import VERILOG
from photrig.backends.rtl.project import RtlProject
from photrig.ir.formats import Format
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.tables.ensemble import EnsembleTeacher
from photrig.tables.network.teacher import ThoroughTeacher
from photrig.tables.pareto_search import search_pareto_front


def search_compact_designs(
    calibration: CalibrationSet,
    formats: dict[str, Format | str],
    case: BenchmarkCase,
    X: np.ndarray,
    directory: Path,
    max_luts: int | None = None,
) -> None:
    start, wall_start = time.process_time(), time.perf_counter()
    curve = search_pareto_front(
        calibration,
        Goal("compact", max_luts=max_luts, input_formats=formats),
        EnsembleTeacher,
        ThoroughTeacher,
    )
    seconds = time.process_time() - start
    peak_gib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{time.perf_counter() - wall_start:.0f} s, {peak_gib:.1f} GiB so far", file=sys.stderr)
    entries = []
    for point in curve.points:
        name, design = f"design_{point.lut_count}", point.design
        if not np.array_equal(design.encode(X), case.codes):
            raise SystemExit(f"the peers had other port codes; delete {directory.parent}")
        RtlProject(design, Request(name=name), VERILOG).write_source(directory).rename(
            directory / f"{name}.v"
        )
        metrics = [
            case.compute_metric(design.decision_function(X[case.split == p]), p)
            for p in (VALIDATION, TEST)
        ]
        float_score = case.compute_metric(
            point.float_model.compute_scores(X[case.split == TEST]), TEST
        )
        size = point.lut_count, point.latency_ns
        entries.append(DesignResult(name, *metrics, float_score, *size, point.validation_score))
    write_results(directory, entries, seconds)
