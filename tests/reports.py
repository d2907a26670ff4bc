"""Synthetic measurements and run results for the tests of budgets and reports."""

from dataclasses import replace

import numpy as np
from designs import build_affine, build_design, build_quadratic_design, draw_codes

from photrig.backends.target import Target
from photrig.budget.assessment import Assessment
from photrig.budget.limits import Budget
from photrig.budget.measurement_set import MeasurementSet
from photrig.budget.quantities import (
    FirmwareKind,
    Latency,
    LatencyStage,
    MeasurementSource,
    Resources,
)
from photrig.events.options import DataOptions
from photrig.ir.formats import Format
from photrig.ir.operations import Pool, Reduction, Requantize
from photrig.ir.ports import FeaturePort
from photrig.report.run_result import RunResult
from photrig.set_layout import SetLayout
from photrig.verify.results import VerificationResult, VerificationStatus


def build_measurements(cycles=9, ii=1, lut=4000, **target_options):
    """Return a `MeasurementSet` of RTL whose only source is the estimate."""
    target = Target(**target_options)
    stages = [
        LatencyStage(name, 0.4 * cycles, 0.4 * cycles * target.period_ns) for name in ("a", "b")
    ]
    latency = Latency(cycles, cycles * target.period_ns, ii, tuple(stages))
    return replace(MeasurementSet.from_target(target), firmware=FirmwareKind.RTL).merge_source(
        MeasurementSource.ESTIMATE, latency, Resources(lut, 900, 16, 0)
    )


def build_run_result(design=None, event_count=600, **overrides):
    """Return a `RunResult` whose float scores are the design's scores plus Gaussian noise."""
    design, rng = design or build_quadratic_design(), np.random.default_rng(0)
    X = draw_codes(design, event_count) * np.array([port.format.step for port in design.inputs])
    fixed_scores = design.decision_function(X)
    targets = fixed_scores + rng.normal(0, fixed_scores.std(), fixed_scores.shape)
    labels = (
        targets.argmax(axis=1) if targets.ndim > 1 else (targets > np.median(targets)).astype(int)
    )
    fields = {
        "design": design,
        "X": X,
        "y": labels if design.task.is_classification else targets,
        "weights": rng.uniform(-0.1, 1, event_count),
        "float_scores": fixed_scores + rng.normal(0, 0.02 * fixed_scores.std(), fixed_scores.shape),
        "training_event_count": 2 * event_count,
        "assessment": Assessment(build_measurements(), Budget()),
        "verification": {
            name: VerificationResult(VerificationStatus.PASSED, 10_000, 0)
            for name in ("qkeras", "hls")
        },
    }
    return RunResult(**fields | overrides)


def build_pooled_design(set_size=3):
    """Return a design of the feature "m" and a set of "pt" and "eta", which clips pt at 3."""
    layout = SetLayout(("m",), ("pt", "eta"), set_size)
    ports = [FeaturePort(name, Format.from_bits(4)) for name in layout.feature_names]
    subgraph = (
        build_affine("shifted", ["input"], [[1, 0], [0, 1]], [0, 9], 0),
        Requantize("clipped", ("shifted",), (Format(-8, 3, 0), Format(10, 31, 0))),
    )
    layers = [
        Pool("pooled", ("input",), layout.element_columns, subgraph, (Reduction.SUM,) * 2),
        build_affine("readout", ["pooled"], [[4, -1]], [0], 0),
    ]
    data = DataOptions(
        features=layout.feature_names, set_features=layout.set_features, set_size=set_size
    )
    return build_design(ports, layers).replace(data=data)
