"""Tests of the detector's shot noise against a simulation of the individual shots."""

import numpy as np
import pytest

from photrig.optics.detector import Detector, digitise_values
from photrig.optics.event_rng import compute_event_keys
from photrig.optics.measurement import Measurement
from photrig.optics.substrate import Substrate

EVENT_COUNT, SHOTS = 60_000, 5
Z = np.array([0.8, -0.5])


def sample_detector(measurement, shots=SHOTS):
    keys = compute_event_keys(np.arange(EVENT_COUNT, dtype=float)[:, None])
    z = np.repeat(Z[: len(measurement.x.gain), None], EVENT_COUNT, axis=1)
    return Detector(shots).build_feature_reader(measurement)(z, keys)


def has_equal_moments(actual, expected):
    """Return whether two samples' means and covariances agree, in units of standard deviations."""
    std = expected.std(axis=1)
    means = (actual.mean(axis=1) - expected.mean(axis=1)) / std
    covariances = (np.cov(actual) - np.cov(expected)) / np.outer(std, std)
    return np.abs(means).max() < 0.03 and np.abs(covariances).max() < 0.05


def test_homodyne_noise_matches_simulated_shots():
    x, p = Substrate.draw_random(2, seed=3).output()
    rng = np.random.default_rng(0)

    def draw_outcomes(q):
        return rng.multivariate_normal(Z @ q.gain, q.covariance, (EVENT_COUNT, SHOTS))

    xs, ps, ds = draw_outcomes(x), draw_outcomes(p), (draw_outcomes(x) + draw_outcomes(p)) / 2**0.5
    shots = np.concatenate([xs, ps, xs**2, ps**2, ds**2 - (xs**2 + ps**2) / 2], axis=2)
    measurement = Measurement("homodyne", x, p, 2)
    assert has_equal_moments(sample_detector(measurement), shots.mean(axis=1).T)
    assert not has_equal_moments(sample_detector(measurement, SHOTS + 1), shots.mean(axis=1).T)


def test_photon_number_noise_of_a_coherent_state_is_poissonian():
    measurement = Measurement("pnr", *Substrate.draw_random(1, displacement=2).output(), 2)
    counts = np.random.default_rng(0).poisson((2 * Z[0]) ** 2, (EVENT_COUNT, SHOTS))
    assert has_equal_moments(
        sample_detector(measurement), np.array([counts.mean(1), counts.var(1, ddof=1)])
    )
    assert not sample_detector(measurement, 1)[1].any()


def test_histogram_noise_matches_simulated_shots():
    measurement = Measurement("histogram", *Substrate.draw_random(1).output(), 3)
    samples = np.random.default_rng(0).normal(Z[0], 0.5**0.5, (EVENT_COUNT, SHOTS))
    bins = np.searchsorted(measurement.bin_edges[0], samples)
    actual = sample_detector(measurement)
    assert has_equal_moments(actual[1:], np.array([(bins == k).mean(axis=1) for k in (1, 2)]))
    np.testing.assert_allclose(actual.sum(axis=0), 1)


@pytest.mark.parametrize(
    ("value", "expected"), [(-9, -0.75), (-0.01, -0.25), (0.3, 0.25), (1, 0.75)]
)
def test_adc_returns_step_centres_and_saturates(value, expected):
    assert digitise_values(np.array(value), np.array(-1.0), np.array(1.0), 2) == expected
