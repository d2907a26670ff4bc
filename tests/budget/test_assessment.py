from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reports import build_measurements

from photrig.budget.assessment import Assessment, FitStatus
from photrig.budget.clock import Duration
from photrig.budget.limits import Allowance, Budget, Overhead
from photrig.budget.quantities import FirmwareKind, Latency, MeasurementSource, Resources

LOOSE_BUDGET = Budget(Duration(1000))


@pytest.mark.parametrize("limit", ["50ns", "2bx", "18cycles"])
def test_a_budget_is_met_exactly_and_missed_by_one_cycle(limit):
    budget = Budget(Duration.parse(limit))
    assert not Assessment(build_measurements(18), budget).failed
    assert Assessment(build_measurements(19), budget).failed


def test_only_a_specified_budget_can_fail():
    oversized = build_measurements(cycles=100, ii=20, lut=10**7)
    assert Assessment(oversized, Budget()).fit is FitStatus.EXCEEDED
    assert not Assessment(oversized, Budget()).failed
    assert not Assessment(build_measurements(100), Budget(objects=2)).failed
    assert Assessment(oversized, LOOSE_BUDGET).failed


@given(*[st.integers(1, maximum) for maximum in (60, 5, 4, 6)])
def test_queueing_latency_matches_a_cycle_level_simulation(objects, instances, ii, crossings):
    busy_until, last_start = [0] * instances, 0
    for _ in range(objects):
        last_start = min(busy_until)
        busy_until[busy_until.index(last_start)] += ii
    budget = replace(
        LOOSE_BUDGET, objects=objects, instances=instances, time_multiplexing=crossings
    )
    assessment = Assessment(build_measurements(7, ii), budget)
    assert assessment.total_ns == pytest.approx((last_start + 7) * 1000 / 360)
    assert assessment.failed == (max(busy_until) > 9 * crossings)


def test_overheads_precede_and_follow_the_algorithm_and_add_latency():
    overheads = (Overhead("out", Duration(2, "bx"), after=True), Overhead("in", Duration(100)))
    assessment = Assessment(build_measurements(9), Budget(Duration(170), overheads=overheads))
    assert [step.name for step in assessment.timeline] == ["in", "a", "b", "registers", "out"]
    assert assessment.total_ns == pytest.approx(175)
    assert assessment.failed


@pytest.mark.parametrize(("allowance", "fails"), [("20000", 0), ("19999", 1), ("1%", 1), ("0", 1)])
def test_all_instances_count_against_the_allowance(allowance, fails):
    budget = Budget(allowances={"lut": Allowance.parse(allowance)}, instances=5)
    assessment = Assessment(build_measurements(lut=4000), budget)
    assert assessment.failed == fails
    assert assessment.compute_slr_fraction("lut") == pytest.approx(2 * 4000 / 432_000)


def test_the_most_reliable_source_takes_precedence():
    measurements = build_measurements(9).merge_source(
        MeasurementSource.YOSYS, resources=Resources(1, 1, 1, 1)
    )
    assert measurements.get_resource_usage("lut") == (1, MeasurementSource.YOSYS)
    assert not Assessment(measurements, LOOSE_BUDGET).timing_verified
    measurements = measurements.merge_source(
        MeasurementSource.VIVADO, resources=Resources(2, 2, 2, 2)
    )
    measurements = measurements.merge_source(
        MeasurementSource.CSYNTH, Latency(30, 83, 1, (), 2.0), Resources(3, 3, 3, 3)
    )
    assert measurements.get_resource_usage("lut") == (2, MeasurementSource.VIVADO)
    assert measurements.cycles == (30, MeasurementSource.CSYNTH)
    assert measurements.merge_source(MeasurementSource.COSIM, Latency(33, 92, None)).cycles == (
        33,
        MeasurementSource.COSIM,
    )
    assert measurements.merge_source(MeasurementSource.COSIM, Latency(20, 56, None)).cycles == (
        30,
        MeasurementSource.CSYNTH,
    )
    assert Assessment(measurements, LOOSE_BUDGET).timing_verified


@pytest.mark.parametrize(
    ("latency", "check", "fit"),
    [
        (Latency(9, 25, 1, period_ns=2.8), "period", FitStatus.EXCEEDED),
        (Latency(9, 25, 2, period_ns=2.0), "ii", FitStatus.EXCEEDED),
        (Latency(None, None, 1, period_ns=2.0), "latency", FitStatus.UNKNOWN),
        (Latency(9, 25, None, period_ns=2.0), "interval", FitStatus.UNKNOWN),
        (Latency(9, 25, 1), "period", FitStatus.UNKNOWN),
    ],
)
def test_an_exceeded_or_unknown_vendor_value_fails_regardless_of_the_estimate(latency, check, fit):
    assessment = Assessment(
        replace(build_measurements(), requested_ii=1).merge_source(
            MeasurementSource.CSYNTH, latency
        ),
        Budget(),
    )
    assert assessment.check(check).fit is fit
    assert assessment.failed
    assert not assessment.should_fail_run
    assert replace(assessment, budget=LOOSE_BUDGET).should_fail_run


def test_a_failed_cosimulation_fails_a_run_without_a_budget():
    assert Assessment(
        replace(build_measurements(), cosimulation_passed=False), Budget()
    ).should_fail_run


def test_measurements_of_the_rtl_do_not_replace_the_hls_estimate():
    measurements = (
        build_measurements(20)
        .merge_source(MeasurementSource.RTL, Latency(9, 25, 1))
        .merge_source(MeasurementSource.YOSYS, resources=Resources(1, 1, 1, 1))
    )
    hls_measurements = replace(measurements, firmware=FirmwareKind.HLS)
    assert (measurements.cycles.value, measurements.get_resource_usage("lut").value) == (9, 1)
    assert hls_measurements.cycles == (20, MeasurementSource.ESTIMATE)
    assert hls_measurements.get_resource_usage("lut") == (4000, MeasurementSource.ESTIMATE)


def test_an_estimated_period_is_checked_but_does_not_verify_timing():
    latency = Latency(9, 25, 1, period_ns=3.0)
    measurements = build_measurements().merge_source(MeasurementSource.ESTIMATE, latency)
    assessment = Assessment(measurements, LOOSE_BUDGET)
    assert (assessment.failed, assessment.timing_verified) == (True, False)
    routed = measurements.merge_source(MeasurementSource.VIVADO, Latency(None, None, None, (), 2.5))
    assessment = Assessment(routed, LOOSE_BUDGET)
    assert (assessment.failed, assessment.timing_verified, routed.cycles.value) == (False, True, 9)


@pytest.mark.parametrize(
    ("period_ns", "budget", "fails"),
    [
        (2.5, Budget(), False),
        (3.0, Budget(), True),
        (2.5, LOOSE_BUDGET, True),
        (2.5, Budget(allowances={"lut": Allowance()}), True),
    ],
)
def test_a_timing_report_alone_fails_only_limits_that_were_specified(period_ns, budget, fails):
    measurements = replace(build_measurements(), latency={}, resources={}).merge_source(
        MeasurementSource.VIVADO, Latency(None, None, None, period_ns=period_ns)
    )
    assessment = Assessment(measurements, budget)
    assert assessment.failed == fails
    assert assessment.fit is not FitStatus.FITS
