"""False refusals and misses of the unit check, over seeded families of distributions.

Each scenario returns a training column and a sample column in the same unit.
"""

from dataclasses import replace

import numpy as np
import pytest

from photrig.design.feature_profile import compute_feature_profiles
from photrig.design.input_ranges import InputRanges, check_input_ranges
from photrig.errors import InputError

TRIAL_COUNT = 100
MISSING = -999.0
MAX_PT = 7000


def draw_log_uniform(rng, low, high):
    return np.exp(rng.uniform(np.log(low), np.log(high)))


def draw_row_count(rng):
    return int(draw_log_uniform(rng, 100, 5000))


def draw_power_law(rng, threshold, index, row_count):
    return (threshold * (1 + rng.pareto(index, row_count))).clip(0, MAX_PT)


def draw_training_pt(rng, threshold):
    background = draw_power_law(rng, threshold, rng.uniform(2.5, 5), 1500)
    signal = draw_power_law(rng, threshold * rng.uniform(1.5, 5), rng.uniform(1.2, 3), 1500)
    return np.r_[background, signal]


def draw_shape(rng):
    """Return a function from a row count to values of one random distribution, at any scale."""
    scale, width = draw_log_uniform(rng, 1e-3, 1e3), rng.uniform(0.3, 2.5)
    shapes = [
        lambda count: rng.normal(0, scale, count),
        lambda count: rng.normal(5 * scale, scale, count),
        lambda count: rng.exponential(scale, count),
        lambda count: scale * rng.lognormal(0, width, count),
        lambda count: scale * (1 + rng.pareto(0.7 + width, count)),
        lambda count: scale * rng.standard_t(1 + width, count),
        lambda count: rng.uniform(-scale, scale, count),
        lambda count: rng.poisson(10 * width, count).astype(float),
    ]
    return shapes[rng.integers(len(shapes))]


def draw_same_distribution(rng):
    draw = draw_shape(rng)
    return draw(3000), draw(draw_row_count(rng))


def draw_shifted_scale(rng):
    draw = draw_shape(rng)
    return draw(3000), draw(draw_row_count(rng)) * draw_log_uniform(rng, 1 / 3, 3)


def draw_few_events(rng):
    draw = draw_shape(rng)
    return draw(3000), draw(rng.integers(5, 30))


def draw_minimum_bias(rng):
    threshold = draw_log_uniform(rng, 10, 50)
    sample_threshold = draw_log_uniform(rng, 5, threshold)
    sample = draw_power_law(rng, sample_threshold, rng.uniform(2.5, 4), draw_row_count(rng))
    return draw_training_pt(rng, threshold), sample


def draw_minimum_bias_for_hard_training(rng):
    sample_threshold = draw_log_uniform(rng, 3, 30)
    sample = draw_power_law(rng, sample_threshold, rng.uniform(2.5, 5), draw_row_count(rng))
    return draw_training_pt(rng, draw_log_uniform(rng, 100, 1000)), sample


def draw_very_hard_signal(rng):
    threshold = draw_log_uniform(rng, 10, 50)
    training = (
        draw_training_pt(rng, threshold)
        if rng.random() < 0.5
        else rng.exponential(2 * threshold, 3000)
    )
    return training, draw_power_law(rng, draw_log_uniform(rng, 500, 4000), 3, draw_row_count(rng))


def draw_padded_column(rng):
    def draw_column():
        is_present = rng.random(20_000) < draw_log_uniform(rng, 0.002, 1)
        return np.where(is_present, 15 + rng.exponential(20, 20_000), padding)

    padding = rng.choice([0, MISSING])
    return draw_column(), draw_column()


def draw_azimuth(rng):
    low = rng.choice([-np.pi, 0])
    return (rng.uniform(low, low + 2 * np.pi, count) for count in (3000, draw_row_count(rng)))


def draw_vertex_position(rng):
    width = rng.uniform(3, 6)
    return rng.normal(0, width, 3000), rng.normal(
        0, width * rng.uniform(0.9, 1.1), draw_row_count(rng)
    )


def is_refused(training, sample, name="x", *, has_profile=True):
    """Without a profile, the range is the clip of a format 1 model."""
    values = training[training != MISSING]
    low, high = values.mean() + np.array([[-4], [4]]) * values.std()
    ranges = InputRanges((name,), low, high, missing=MISSING)
    if has_profile:
        ranges = replace(ranges, profiles=compute_feature_profiles(training[:, None], MISSING))
    try:
        check_input_ranges(ranges, sample[:, None])
    except InputError:
        return True
    return False


def measure_refusal_rate(scenario, factor=1, training_factor=1, *, has_profile=True):
    rng, refusals = np.random.default_rng(0), []
    for _ in range(TRIAL_COUNT):
        training, sample = (
            np.where(values == MISSING, MISSING, values * scale)
            for values, scale in zip(scenario(rng), (training_factor, factor), strict=True)
        )
        refusals.append(is_refused(training, sample, has_profile=has_profile))
    return np.mean(refusals)


SCENARIOS = [
    draw_same_distribution,
    draw_shifted_scale,
    draw_few_events,
    draw_minimum_bias,
    draw_minimum_bias_for_hard_training,
    draw_very_hard_signal,
    draw_padded_column,
    draw_azimuth,
    draw_vertex_position,
]


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("unit", [1, 1000])
def test_other_spectrum_in_the_same_unit_passes(scenario, unit):
    assert measure_refusal_rate(scenario, unit, unit) == 0
    assert measure_refusal_rate(scenario, unit, unit, has_profile=False) <= 0.02


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("factor", [1e3, 1e-3])
def test_factor_of_1000_is_refused(scenario, factor):
    # A few TeV could be a very hard signal, and a few GeV a soft spectrum.
    min_rates = {
        (draw_minimum_bias_for_hard_training, 1e3): 0.5,
        (draw_very_hard_signal, 1e-3): 0,
        (draw_same_distribution, factor): 1,
    }
    assert measure_refusal_rate(scenario, factor) >= min_rates.get((scenario, factor), 0.95)


@pytest.mark.parametrize("factor", [1e3, 1e-3, 1e6])
def test_factor_of_1000_is_refused_without_a_profile(factor):
    assert measure_refusal_rate(draw_same_distribution, factor, has_profile=False) >= 0.95


@pytest.mark.parametrize(
    ("scenario", "factor"),
    [(draw_azimuth, 180 / np.pi), (draw_vertex_position, 10), (draw_vertex_position, 100)],
)
def test_degrees_and_millimetres_are_refused_in_both_directions(scenario, factor):
    assert measure_refusal_rate(scenario, factor) >= 0.99
    assert measure_refusal_rate(scenario, training_factor=factor) >= 0.99


def test_factor_of_10_passes_where_it_could_be_a_harder_spectrum():
    rng = np.random.default_rng(0)
    signed, positive = rng.normal(0, 20, 3000), rng.uniform(10, 100, 3000)
    assert not is_refused(positive, 10 * positive)
    assert is_refused(signed, 10 * signed, "dxy")
    for name in ("px", "jet_py", "MET_x", "jetPz"):
        assert not is_refused(signed, 10 * signed, name)


@pytest.mark.parametrize("padding", [-1, -99, 9999])
def test_padding_with_another_value_is_ignored(padding):
    values = 15 + np.random.default_rng(0).exponential(20, 3000)
    padded = np.where(np.arange(3000) % 20, padding, values)
    assert not is_refused(padded, values)
    assert not is_refused(values, padded)
    assert is_refused(padded, np.where(padded == padding, padding, 1000 * values))


def test_profile_covers_a_rare_class():
    is_signal = np.arange(50_000) % 500 == 7
    X = np.random.default_rng(0).exponential(np.where(is_signal, 1, 1e-3))[:, None]
    (profile,) = compute_feature_profiles(X, MISSING, is_signal.astype(int))
    assert profile.values.get_magnitude(0.99) > 1
