"""Pruning of product terms, and rounding of their couplings to few signed digits.

A substrate's features are collinear and the readout is refitted, so many products can be removed,
and the couplings of the rest can be sums of one or two powers of two, with little loss.
"""

import math
from dataclasses import replace

import numpy as np

from photrig.arrays import BoolArray, FloatArray
from photrig.lowering.readout import (
    LUTS_PER_DIGIT,
    LeastSquaresProblem,
    estimate_digit_luts,
    round_nearest_plane,
)
from photrig.lowering.terms import ProductTerms, compute_basis
from photrig.progress import track_progress

_LUTS_PER_PRODUCT = 40  # Its rounding, its readout weight and an allowance for its DSP block.
_LUTS_PER_FORM = 10  # Its rounding and saturation.
_MAX_TUNED_COUPLINGS = 1500  # The run time grows with the square of this.
_MIN_EVENTS_PER_COUPLING = 10  # With fewer, the couplings would overfit.
# Each output's curvature takes seconds, so that of more is estimated from this many combinations.
MAX_CURVATURE_OUTPUTS = 12


class ProductPruner:
    """Minimises the mean squared residual plus a penalty for each LUT.

    Args:
        z: Clipped features, from -1 to 1, shaped (events, features).
        targets: The scores to reproduce, shaped (events, outputs).
        lut_penalty: The increase of the mean squared residual that saving one LUT is worth.
        event_count: The number of independent events from which `z` derives.
    """

    def __init__(
        self, z: FloatArray, targets: FloatArray, lut_penalty: float, event_count: int
    ) -> None:
        self._z, self._targets, self._lut_penalty = z, targets, lut_penalty
        self._max_tuned_count = min(event_count // _MIN_EVENTS_PER_COUPLING, _MAX_TUNED_COUPLINGS)
        relative_penalty = lut_penalty / targets.var(axis=0).sum()
        # The code of a form's largest coupling. Finer digits would gain less than their penalty.
        self._max_code = 1 << max(math.ceil(math.log2(0.09 / math.sqrt(relative_penalty))), 4)
        # Large readout weights would amplify the products' rounding errors.
        self._ridge_penalty = min(50 * relative_penalty, 1e-3)

    def prune_products(self, terms: ProductTerms) -> ProductTerms:
        """Return the products of `terms` whose benefit exceeds their penalty.

        Each remaining form has one coupling of ±1, and others with few signed digits.
        """
        for rounding_lut_penalty in track_progress((0, 0, self._lut_penalty), "Pruning products"):
            codes = np.rint(terms.forms / np.abs(terms.forms).max(axis=0) * self._max_code)
            terms = self._remove_products(replace(terms, forms=codes / self._max_code))
            if not terms.pairs:
                return terms
            terms = self._tune_couplings(terms, rounding_lut_penalty)
        return self._remove_products(terms)

    def _remove_products(self, terms: ProductTerms) -> ProductTerms:
        """Remove the product with the least benefit per LUT, until all exceed the penalty."""
        problem = LeastSquaresProblem.from_data(compute_basis(terms, self._z), self._targets)
        products = slice(len(terms.forms), None)  # They follow the linear terms.
        inverse = np.linalg.inv(problem.compute_penalised_gram(self._ridge_penalty))
        weights = (inverse @ problem.cross_covariance)[products]
        inverse = inverse[products, products]
        incidence = np.zeros((len(terms.pairs), terms.forms.shape[1]))  # (products, forms)
        for row, pair in zip(incidence, terms.pairs, strict=True):
            row[list(pair)] = 1
        form_luts = _LUTS_PER_FORM + LUTS_PER_DIGIT * np.count_nonzero(terms.forms, axis=0)
        is_kept = np.ones(len(incidence), bool)
        while (kept := np.flatnonzero(is_kept)).size:
            luts_per_reader = form_luts / np.maximum(is_kept @ incidence, 1)
            luts = _LUTS_PER_PRODUCT + incidence[kept] @ luts_per_reader
            benefits = (weights[kept] ** 2).sum(axis=1) / inverse[kept, kept] / luts
            if benefits.min() > self._lut_penalty:
                break
            k = kept[benefits.argmin()]
            multipliers = inverse[:, k] / inverse[k, k]
            weights -= np.outer(multipliers, weights[k])
            inverse -= np.outer(multipliers, inverse[k])
            is_kept[k] = False
        return terms.select_products(is_kept)

    def _tune_couplings(self, terms: ProductTerms, lut_penalty: float) -> ProductTerms:
        """Take one Gauss-Newton step and round the couplings, with the best of four dampings."""
        is_free, max_code = self._select_tunable_couplings(terms.forms), self._max_code
        gram, negative_gradient = self._build_normal_equations(terms, is_free)
        if not np.trace(gram) > 0:
            return terms
        trials = []
        for damping in np.diag(gram).mean() * 10.0 ** np.arange(-3, 1):
            damped, forms = gram + damping * np.eye(len(gram)), terms.forms.copy()
            unrounded = (forms[is_free] + np.linalg.solve(damped, negative_gradient)) * max_code
            codes = round_nearest_plane(
                unrounded[:, None], damped / max_code**2, max_code, lut_penalty
            )
            forms[is_free] = codes[:, 0] / max_code
            trial = replace(terms, forms=forms)
            problem = LeastSquaresProblem.from_data(compute_basis(trial, self._z), self._targets)
            squared_error = problem.compute_squared_error(problem.solve(self._ridge_penalty))
            trials.append((squared_error + lut_penalty * estimate_digit_luts(codes), trial))
        return min(trials, key=lambda trial: trial[0])[1]

    def _select_tunable_couplings(self, forms: FloatArray) -> BoolArray:
        """Select the largest couplings, except the one in each form that sets its scale."""
        magnitudes = np.abs(forms)
        magnitudes[magnitudes.argmax(axis=0), np.arange(magnitudes.shape[1])] = 0
        return magnitudes > np.sort(magnitudes, axis=None)[-self._max_tuned_count - 1 :][0]

    def _build_normal_equations(
        self, terms: ProductTerms, is_free: BoolArray
    ) -> tuple[FloatArray, FloatArray]:
        """Linearise in the free couplings, with the readout eliminated (variable projection)."""
        z, basis = self._z, compute_basis(terms, self._z)
        basis -= basis.mean(axis=0)
        problem = LeastSquaresProblem.from_data(basis, self._targets)
        inverse = np.linalg.inv(problem.compute_penalised_gram(self._ridge_penalty))
        feature_indices, form_indices = np.nonzero(is_free)
        gram, negative_gradient = np.zeros((len(form_indices),) * 2), np.zeros(len(form_indices))
        readout_weights = inverse @ problem.cross_covariance
        product_weights = readout_weights[z.shape[1] :]
        residuals = self._targets - problem.target_mean - basis @ readout_weights
        for weights, residual in zip(product_weights.T, residuals.T, strict=True):
            negative_gradient += ((z.T * residual) @ terms.compute_gradients(z, weights))[is_free]
        for weights in _sketch_outputs(product_weights).T:
            form_gradients = terms.compute_gradients(z, weights)
            jacobian = z[:, feature_indices] * form_gradients[:, form_indices]
            jacobian -= jacobian.mean(axis=0)
            overlap = basis.T @ jacobian / len(z)
            gram += jacobian.T @ jacobian / len(z) - overlap.T @ inverse @ overlap
        return gram, negative_gradient / len(z)


def _sketch_outputs(weights: FloatArray) -> FloatArray:
    """Return `weights` (products, outputs), or fewer columns with the same expected Gram matrix."""
    output_count = weights.shape[1]
    if output_count <= MAX_CURVATURE_OUTPUTS:
        return weights
    draws = np.random.default_rng(0).normal(size=(output_count, MAX_CURVATURE_OUTPUTS))
    return weights @ np.linalg.qr(draws)[0] * math.sqrt(output_count / MAX_CURVATURE_OUTPUTS)
