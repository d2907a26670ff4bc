"""The features that are measured at a substrate's output, in the limit of infinitely many shots.

Arrays in this module have one row per feature and one column per event.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import msgspec
import numpy as np

from photrig.arrays import FloatArray
from photrig.optics import monomials
from photrig.optics.histogram import compute_bin_edges, compute_bin_probabilities
from photrig.optics.substrate import Quadrature

MeasurementScheme = Literal["homodyne", "pnr", "histogram"]
BinCount = Annotated[int, msgspec.Meta(ge=2, le=64)]


@dataclass(frozen=True)
class Measurement:
    """A measurement of M modes.

    Attributes:
        scheme: The measured features, in order.
            "homodyne": <x>, <p>, <x^2>, <p^2>, <{x, p}>/2, each for all modes (5M features).
            "pnr": the mean photon numbers, then their variances (2M).
            "histogram": for each mode, the probability that x falls in each bin (M x bins).
        x: The x quadrature of the modes.
        p: Their p quadrature.
        bin_count: The number of bins per mode. Only "histogram" uses it.
    """

    scheme: MeasurementScheme
    x: Quadrature
    p: Quadrature
    bin_count: int

    @property
    def mode_count(self) -> int:
        return self.x.gain.shape[1]

    @cached_property
    def bin_edges(self) -> FloatArray:
        """The histogram's inner bin edges, shaped (modes, bins - 1)."""
        return compute_bin_edges(self.x, self.bin_count)

    def get_feature_names(self) -> list[str]:
        """Return the name of each measured feature."""
        modes = range(self.mode_count)
        if self.scheme == "histogram":
            return [f"bin{k}_{m}" for m in modes for k in range(self.bin_count)]
        prefixes = ("n", "var_n") if self.scheme == "pnr" else ("x", "p", "xx", "pp", "xp")
        return [f"{prefix}_{m}" for prefix in prefixes for m in modes]

    def compute_expectations(self, z: FloatArray) -> FloatArray:
        """Return (measured features, events) for standardised inputs `z` (features, events)."""
        if self.scheme != "histogram":
            return self.convert_terms_to_features(self.compute_terms(z))
        probabilities = compute_bin_probabilities(
            z.T @ self.x.gain, self.x.variance, self.bin_edges
        )
        return probabilities.reshape(z.shape[1], self.mode_count * self.bin_count).T

    def compute_terms(self, z: FloatArray) -> FloatArray:
        """Return the terms (terms, events) for standardised inputs `z` (features, events).

        The terms are 1, z, and the products of each mode's means: x x, p p and, for homodyne, x p.
        """
        factors = self._list_factor_pairs(self.x.gain.T @ z, self.p.gain.T @ z)
        terms = np.empty((1 + len(z) + len(factors) * self.mode_count, z.shape[1]))
        terms[0], terms[1 : 1 + len(z)] = 1, z
        products = terms[1 + len(z) :].reshape(len(factors), *factors[0][0].shape)
        for (left, right), rows in zip(factors, products, strict=True):
            np.multiply(left, right, out=rows)
        return terms

    def compute_monomial_coefficients(self) -> FloatArray:
        """Return each term's expansion in monomials, shaped (terms, monomials)."""
        u = np.eye(1 + len(self.x.gain))
        factors = [
            (u[:1], u),
            *self._list_factor_pairs(self.x.gain.T @ u[1:], self.p.gain.T @ u[1:]),
        ]
        return np.concatenate([monomials.compute_product_coefficients(*pair) for pair in factors])

    def convert_terms_to_features(self, terms: FloatArray) -> FloatArray:
        """Map `terms` (terms, events) linearly to the homodyne or photon-number features."""
        product_start = 1 + len(self.x.gain)
        one, z = terms[:1], terms[1:product_start]
        xx, pp, *xp = (
            terms[k : k + self.mode_count]
            for k in range(product_start, len(terms), self.mode_count)
        )
        return self._compute_moments(one, self.x.gain.T @ z, self.p.gain.T @ z, xx, pp, *xp)

    def compute_full_scale_range(self) -> tuple[FloatArray, FloatArray]:
        """Return the features' minima and maxima, as columns, for means within 4 outcome_std."""
        if self.scheme == "histogram":
            return np.zeros((1, 1)), np.ones((1, 1))
        x, p = (
            np.outer(self.x.outcome_std, [0, 4, 4, -4]),
            np.outer(self.p.outcome_std, [0, 4, -4, 4]),
        )
        corners = self._compute_moments(np.ones(1), x, p, x * x, p * p, x * p)
        return corners.min(axis=1, keepdims=True), corners.max(axis=1, keepdims=True)

    def _list_factor_pairs(
        self, x: FloatArray, p: FloatArray
    ) -> list[tuple[FloatArray, FloatArray]]:
        return [(x, x), (p, p), (x, p)] if self.scheme == "homodyne" else [(x, x), (p, p)]

    def _compute_moments(
        self,
        one: FloatArray,
        x: FloatArray,
        p: FloatArray,
        xx: FloatArray,
        pp: FloatArray,
        *xp: FloatArray,
    ) -> FloatArray:
        """Return the features, given the means and their products.

        With a mode's mean u and covariance v, the photon number has the mean (tr v + u.u - 1)/2
        and the variance (tr v^2 - 1/2)/2 + u.v.u.
        """
        vx, vp = self.x.variance[:, None], self.p.variance[:, None]
        if self.scheme == "homodyne":
            return np.concatenate([x, p, xx + vx * one, pp + vp * one, *xp])
        mean = (xx + pp + (vx + vp - 1) * one) / 2
        variance = vx * xx + vp * pp + (vx**2 + vp**2 - 0.5) / 2 * one
        return np.concatenate([mean, variance])
