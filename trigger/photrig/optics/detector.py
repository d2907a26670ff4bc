"""The detector model: optical loss, electronic noise, a finite number of shots and an ADC.

Shot noise is drawn from Gaussians with the exact means and covariances of the sample statistics,
so its cost does not grow with the number of shots. Homodyne noise keeps its correlations between
modes. Photon-number and histogram noise is exact mode by mode, and independent between modes.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np
from scipy.special import ndtri

from photrig.arrays import FloatArray
from photrig.events.splits import HashKeys
from photrig.optics.event_rng import draw_uniform_samples
from photrig.optics.measurement import Measurement
from photrig.optics.substrate import Quadrature

ShotCount = Annotated[int, msgspec.Meta(ge=1, le=10**12)]
OpticalLoss = Annotated[float, msgspec.Meta(ge=0, le=1)]
ElectronicNoise = Annotated[float, msgspec.Meta(ge=0, le=1e6)]
AdcBits = Annotated[int, msgspec.Meta(ge=1, le=32)]


@dataclass(frozen=True)
class Detector:
    """The imperfections of a detector. By default there are none.

    Attributes:
        shots: The number of shots per local-oscillator setting, or None for expectation values.
        loss: The fraction of the light that is lost.
        noise: The electronic noise, in units of the vacuum's variance.
        adc_bits: The resolution of an ADC that digitises each feature after the average over
            shots, or None for no ADC.
        seed: The seed that, together with an event's key, determines its shot noise.
    """

    shots: int | None = None
    loss: float = 0.0
    noise: float = 0.0
    adc_bits: int | None = None
    seed: int = 0

    @property
    def is_exact(self) -> bool:
        """Whether the features are the expectation values, without shot noise or digitisation."""
        return self.shots is None and self.adc_bits is None

    def apply_loss_and_noise(self, quadrature: Quadrature) -> Quadrature:
        """Return `quadrature` as the detector receives it.

        Loss mixes in the vacuum. Noise adds variance, equivalent to noise / 2 thermal photons.
        """
        transmission = 1 - self.loss
        added_covariance = (self.loss + self.noise) / 2 * np.eye(len(quadrature.covariance))
        return Quadrature(
            math.sqrt(transmission) * quadrature.gain,
            transmission * quadrature.covariance + added_covariance,
            None if quadrature.mean_variance is None else transmission * quadrature.mean_variance,
        )

    def build_feature_reader(
        self, measurement: Measurement
    ) -> Callable[[FloatArray, HashKeys], FloatArray]:
        """Return a function that simulates `measurement` with shot noise and the ADC.

        The function maps standardised inputs (features, events) and event keys (events,) to an
        array shaped (measured features, events).
        """
        feature_count = len(measurement.get_feature_names())
        low, high = measurement.compute_full_scale_range()
        sampler = _SAMPLER_BUILDERS[measurement.scheme](measurement, self.shots or 1)
        draw_count = feature_count + measurement.mode_count

        def read_features(z: FloatArray, keys: HashKeys) -> FloatArray:
            if self.shots is None:
                features = measurement.compute_expectations(z)
            else:
                features = sampler(z, ndtri(draw_uniform_samples(keys, draw_count, self.seed)))
            return (
                digitise_values(features, low, high, self.adc_bits) if self.adc_bits else features
            )

        return read_features


def digitise_values(values: FloatArray, low: FloatArray, high: FloatArray, bits: int) -> FloatArray:
    """Round each value to the centre of its ADC step. Values out of range saturate.

    Args:
        values: The analogue values.
        low: The lower end of the ADC's range, broadcast against `values`.
        high: The upper end, likewise.
        bits: The resolution. The range has 2^bits equal steps.
    """
    step = (high - low) / 2**bits
    codes = np.floor((values - low) / np.where(step > 0, step, 1))
    return low + (np.clip(codes, 0, 2**bits - 1) + 0.5) * step


def compute_photon_cumulants(
    measurement: Measurement, z: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the third and fourth cumulants of the photon number, each shaped (modes, events).

    A quadrature with mean u and variance a + 1/2 adds (k - 1)! a^(k-1) (a + k u^2) / 2 to the k-th
    factorial cumulant.

    Args:
        measurement: The quadratures that are measured.
        z: Standardised inputs, shaped (features, events).
    """
    means = np.array([q.gain.T @ z for q in (measurement.x, measurement.p)])
    a = np.array([measurement.x.variance, measurement.p.variance])[..., None] - 0.5
    f1, f2, f3, f4 = (
        (math.factorial(k - 1) / 2 * a ** (k - 1) * (a + k * means**2)).sum(axis=0)
        for k in (1, 2, 3, 4)
    )
    return f3 + 3 * f2 + f1, f4 + 6 * f3 + 7 * f2 + f1


# Maps standardised inputs and standard normal samples to sample statistics.
_Sampler = Callable[[FloatArray, FloatArray], FloatArray]


def _build_homodyne_sampler(measurement: Measurement, shots: int) -> _Sampler:
    """Sample x, p and d = (x + p) / sqrt2, and use <{x, p}>/2 = <d^2> - (<x^2> + <p^2>)/2.

    A mean square is the squared sample mean plus the sample variance, and the two are independent.
    """
    x, p = measurement.x, measurement.p
    gains = np.array([x.gain.T, p.gain.T, (x.gain + p.gain).T / math.sqrt(2)])
    covariances = np.array([x.covariance, p.covariance, (x.covariance + p.covariance) / 2])
    variances = np.diagonal(covariances, axis1=1, axis2=2)[..., None]
    mean_error = _compute_matrix_sqrt(covariances / shots)
    variance_error = _compute_matrix_sqrt(2 * covariances**2 * (shots - 1) / shots**2)

    def sample_features(z: FloatArray, normal_samples: FloatArray) -> FloatArray:
        mean_noise, variance_noise = normal_samples.reshape(2, 3, len(x.variance), z.shape[1])
        means = gains @ z + mean_error @ mean_noise
        xx, pp, dd = means**2 + variances * (1 - 1 / shots) + variance_error @ variance_noise
        return np.concatenate([means[0], means[1], xx, pp, dd - (xx + pp) / 2])

    return sample_features


def _build_photon_number_sampler(measurement: Measurement, shots: int) -> _Sampler:
    """Sample the mean and the unbiased variance of the counts. With one shot, the variance is 0."""

    def sample_features(z: FloatArray, normal_samples: FloatArray) -> FloatArray:
        mean, k2 = np.split(measurement.compute_expectations(z), 2)
        k3, k4 = compute_photon_cumulants(measurement, z)
        mean_noise, variance_noise, _ = np.split(normal_samples / math.sqrt(shots), 3)
        std = np.sqrt(np.maximum(k2, 1e-30))
        if shots == 1:
            return np.concatenate([mean + std * mean_noise, np.zeros_like(mean)])
        residual_variance = np.maximum(k4 + 2 * k2**2 * shots / (shots - 1) - (k3 / std) ** 2, 0)
        variance = k2 + k3 / std * mean_noise + np.sqrt(residual_variance) * variance_noise
        return np.concatenate([mean + std * mean_noise, variance])

    return sample_features


def _build_histogram_sampler(measurement: Measurement, shots: int) -> _Sampler:
    """Sample multinomial fractions, whose covariance is (diag(p) - p p') / shots."""

    def sample_features(z: FloatArray, normal_samples: FloatArray) -> FloatArray:
        expectations = measurement.compute_expectations(z)
        shape = measurement.mode_count, measurement.bin_count, z.shape[1]
        p = expectations.reshape(shape)
        error = np.sqrt(np.abs(p) / shots) * normal_samples[: len(expectations)].reshape(shape)
        return (p + error - p * error.sum(axis=1, keepdims=True)).reshape(expectations.shape)

    return sample_features


_SAMPLER_BUILDERS = {
    "homodyne": _build_homodyne_sampler,
    "pnr": _build_photon_number_sampler,
    "histogram": _build_histogram_sampler,
}


def _compute_matrix_sqrt(covariances: FloatArray) -> FloatArray:
    """Return symmetric square roots. Unlike Cholesky factors, they exist for singular matrices."""
    eigenvalues, eigenvectors = np.linalg.eigh(covariances)
    return (eigenvectors * np.sqrt(np.maximum(eigenvalues, 0))[..., None, :]) @ eigenvectors.mT
