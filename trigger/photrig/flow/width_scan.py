"""The accuracy, per-layer sensitivity and resources of one model at several widths."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from photrig import progress
from photrig.arrays import FloatArray
from photrig.backends.target import Target
from photrig.budget.estimate import estimate_latency_and_resources
from photrig.budget.quantities import MeasurementSource
from photrig.design.design import Design
from photrig.events.events import Events
from photrig.lowering.builder import DesignBuilder
from photrig.lowering.widths import MAX_BITS, Widths
from photrig.metrics.roc import auc_error, compute_rms_error
from photrig.report.scan_result import LayerSensitivity, WidthScanResult, WidthScanRow

# Sensitivities are measured against a baseline design that is wider than every scanned one.
_MIN_BASELINE_BITS = 16
_EXTRA_BASELINE_BITS = 4
# A smaller relative residual against the float model is the baseline's own rounding error.
_MIN_APPROXIMATION_RESIDUAL = 0.01


def scan_designs(
    builder: DesignBuilder,
    designs: Mapping[int, Design],
    test: Events,
    float_scores: FloatArray,
    target: Target,
) -> WidthScanResult:
    """Evaluate each design, and the effect of narrowing one layer at a time to its width.

    Args:
        builder: The builder of `designs`.
        designs: The designs, by their uniform width in bits.
        test: The test events.
        float_scores: The float model's scores for them, shaped (events, outputs).
        target: The FPGA and clock for the estimates of resources and latency.
    """
    task = builder.calibration.task

    def compute_metric(scores: FloatArray) -> float:
        return task.compute_metric(test.y, scores, test.weights)

    baseline_bits = min(max(max(designs) + _EXTRA_BASELINE_BITS, _MIN_BASELINE_BITS), MAX_BITS)
    baseline_widths = Widths.from_uniform_bits(baseline_bits, builder.width_names)
    baseline_scores = builder.build_design(baseline_widths).decision_function(test.X)
    baseline_metric, float_metric = compute_metric(baseline_scores), compute_metric(float_scores)
    score_std = np.sqrt(baseline_scores.var(axis=0).mean())

    def compute_residual(scores: FloatArray) -> float:
        return float(compute_rms_error(baseline_scores, scores) / score_std)

    def measure_sensitivity(layer: str, bits: int) -> LayerSensitivity:
        design = builder.build_design(replace(baseline_widths, **{layer: bits}))
        scores = design.decision_function(test.X)
        return LayerSensitivity(compute_residual(scores), compute_metric(scores) - baseline_metric)

    # The substrate form only approximates a kernel machine, whatever the widths.
    approximation = LayerSensitivity(compute_residual(float_scores), baseline_metric - float_metric)

    rows = []
    for bits, design in progress.track_progress(designs.items(), "Scanning widths", len(designs)):
        scores, error = design.decision_function(test.X), None
        if task.is_classification:
            error = auc_error(test.y, scores, test.weights, minus=float_scores)
        layers = {layer: measure_sensitivity(layer, bits) for layer in builder.list_width_names()}
        if approximation.residual > _MIN_APPROXIMATION_RESIDUAL:
            layers["approximation"] = approximation
        most_sensitive = max(layers.items(), key=lambda item: item[1].residual)[0]
        latency, resources = estimate_latency_and_resources(design, target)
        metric = compute_metric(scores)
        rows.append(WidthScanRow(bits, metric, error, layers, most_sensitive, resources, latency))
    return WidthScanResult(
        metric=task.metric_name,
        float_value=float_metric,
        part=target.part,
        clock_mhz=target.clock_mhz,
        source=MeasurementSource.ESTIMATE,
        rows=tuple(rows),
    )
