import numpy as np
import pytest

from photrig.errors import InputError
from photrig.metrics.goals import RateOptions, WorkingPointGoal
from photrig.metrics.grouping import allocate_scored_records
from photrig.metrics.rate_curve import RateNormalization
from photrig.metrics.rate_study import RateStudy
from photrig.metrics.sparse_histogram import (
    ALWAYS_ACCEPTED_KEY,
    ALWAYS_REJECTED_KEY,
    convert_floats_to_keys,
)
from photrig.metrics.turn_on import TurnOnAxis

LOW_PRECISION = RateOptions(rate_precision=1)


def build_sample(*keys, weights=1, is_measurement=None):
    rows = allocate_scored_records(len(keys[0]), len(keys))
    rows["keys"], rows["weight"] = np.transpose(keys), weights
    rows["is_measurement"] = np.arange(len(rows)) % 2 if is_measurement is None else is_measurement
    return [rows]


def run_study(goal, background, signal=None, normalization=None, taggers=("design",), **options):
    study = RateStudy(
        taggers,
        background,
        normalization or RateNormalization("the sample"),
        signal,
        LOW_PRECISION,
        **options,
    )
    (point,), curves = study.run([goal])
    return point, curves


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("kind", ["fraction", "minimum bias", "hertz"])
def test_thresholds_and_rates_equal_a_count_with_ties_and_negative_weights(seed, kind):
    rng = np.random.default_rng(seed)
    codes = np.where(rng.random(400) < 0.2, ALWAYS_REJECTED_KEY, 3 * rng.integers(-30, 30, 400))
    weights, is_measurement = rng.choice([-2, -1, 1, 2, 3, 4], 400), rng.random(400) < 0.5
    normalization, total_rate = {
        "fraction": (RateNormalization("the sample"), 1),
        "minimum bias": (
            RateNormalization("the sample", 1000, generated_event_count=2 * weights.sum()),
            500,
        ),
        "hertz": (RateNormalization("the sample", weights_in_hz=True), weights.sum()),
    }[kind]

    def compute_rate(threshold, partition):
        passed = weights[partition & (codes >= threshold)].sum()
        return (
            passed / partition.mean()
            if kind == "hertz"
            else total_rate * passed / weights[partition].sum()
        )

    limit, threshold = total_rate * rng.uniform(0.05, 0.4), 100
    while compute_rate(threshold - 1, ~is_measurement) <= limit:
        threshold -= 1
    background = build_sample(codes, weights=weights, is_measurement=is_measurement)
    point, _ = run_study(
        WorkingPointGoal("a", "rate", limit), background, normalization=normalization
    )
    assert point.threshold == threshold
    assert point.rate.value == pytest.approx(compute_rate(threshold, is_measurement))
    assert point.rate.passed == (is_measurement & (codes >= threshold)).sum()


@pytest.mark.parametrize("weight", [1, 0.01])
def test_too_small_sample_error_gives_the_required_event_count(weight):
    minimum_bias = RateNormalization("the sample", RateOptions().crossing_hz)
    background = build_sample(np.arange(5000), weights=weight)
    study = RateStudy(["design"], background, minimum_bias, None, RateOptions())
    with pytest.raises(InputError, match="requires 310,390 events, but the sample has 5,000"):
        study.run([WorkingPointGoal("a", "rate", 1e4)])


def test_low_weight_tail_events_reduce_the_required_event_count():
    codes = np.arange(2000)
    background = build_sample(codes, weights=np.where(codes < 1000, 1, 1e-3))
    point, _ = run_study(WorkingPointGoal("a", "mistag", 3e-4), background)
    assert point.threshold == pytest.approx(1700, abs=2)


def test_saturated_events_that_alone_exceed_the_rate_are_an_error():
    with pytest.raises(InputError, match="saturated input alone give 2 times"):
        run_study(
            WorkingPointGoal("a", "mistag", 0.1),
            build_sample([ALWAYS_ACCEPTED_KEY] * 20 + [0] * 80),
        )


def test_boolean_cut_is_compared_at_its_achieved_rate():
    codes = np.arange(1000)
    background, signal = build_sample(codes, codes < 200), build_sample(codes + 500, codes < 400)
    point, _ = run_study(
        WorkingPointGoal("a", "mistag", 0.05),
        background,
        signal,
        taggers="ab",
        match_achieved_rates=True,
    )
    (comparison,) = point.comparisons
    assert (comparison.threshold, comparison.rate.value, comparison.efficiency.value) == (
        1,
        0.2,
        0.4,
    )
    assert comparison.reference_rate.value == pytest.approx(0.2, abs=0.003)
    assert comparison.efficiency_gain == pytest.approx(-0.3, abs=0.003)
    assert comparison.signal_flips == pytest.approx(0.9 / 0.7, abs=0.01)


def test_a_cut_that_no_background_passes_keeps_its_signal():
    codes = np.arange(1000)
    background, signal = build_sample(codes, codes < 0), build_sample(codes + 500, codes < 400)
    point, _ = run_study(
        WorkingPointGoal("a", "mistag", 0.05),
        background,
        signal,
        taggers="ab",
        match_achieved_rates=True,
    )
    (comparison,) = point.comparisons
    assert (comparison.rate.value, comparison.efficiency.value) == (0, 0.4)


@pytest.mark.parametrize("noise", [0.1, 1.0])
def test_paired_error_matches_the_std_of_repeated_studies(noise):
    rng = np.random.default_rng(0)

    def generate_events(mean):
        scores = rng.normal(mean, 1, 3000)
        keys = convert_floats_to_keys([scores, rng.normal(scores, noise)])
        return build_sample(*keys, weights=rng.uniform(0.5, 1.5, 3000))

    goal = WorkingPointGoal("a", "mistag", 0.05)
    comparisons = [
        run_study(goal, generate_events(0), generate_events(2), taggers="ab")[0].comparisons[0]
        for _ in range(100)
    ]
    observed_std = np.std([comparison.efficiency_gain for comparison in comparisons])
    assert np.mean([comparison.error for comparison in comparisons]) == pytest.approx(
        observed_std, rel=0.2
    )


@pytest.mark.parametrize("edges", [(), (0.0, 100.0, 400.0, 9000.0)])
@pytest.mark.parametrize("max_accepted_pt", [400, np.inf])
def test_turn_on_bins_equal_a_direct_count_and_detect_a_drop(edges, max_accepted_pt):
    rng = np.random.default_rng(0)
    pt, weights = rng.exponential(150, 4000), rng.choice([-1, 2, 2], 4000)
    passed = (pt > 100) & (pt < max_accepted_pt)
    signal = build_sample(passed, convert_floats_to_keys(pt), weights=weights, is_measurement=True)
    point, _ = run_study(
        WorkingPointGoal("a", "threshold", 1),
        build_sample([0, 1]),
        signal,
        axes=[TurnOnAxis("pt", edges)],
    )
    (curve,) = point.turn_ons
    assert sum(turn_on_bin.events for turn_on_bin in curve.bins) == 4000
    for turn_on_bin in curve.bins:
        inside = (turn_on_bin.low <= pt) & (pt < turn_on_bin.high)
        fraction = weights[inside & passed].sum() / weights[inside].sum()
        assert turn_on_bin.efficiency.value == pytest.approx(fraction)
    assert curve.falls_from == (400 if max_accepted_pt == 400 else None)
