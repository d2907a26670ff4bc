"""A model's non-linear terms: functions of linear forms of the standardised features z.

Each kind computes its terms in floating point, and builds the layers that compute them from the
layer named "quadratures", whose element k is form k divided by `scales[k]`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import Self, assert_never

import numpy as np

from photrig.arrays import BoolArray, FloatArray
from photrig.errors import InputError
from photrig.ir.formats import Format
from photrig.ir.operations import Lookup, Operation, Product, Requantize, Table
from photrig.learn.protocol import FloatModel, PooledTerms, QuadraticForms, ResponseFunctions
from photrig.lowering.readout import LeastSquaresProblem

MAX_TABLE_BITS = 10
MAX_FITTED_FEATURES = 64  # A full quadratic in these has 2,144 terms.

MIN_RIDGE_PENALTY = 1e-12  # Just enough to make a collinear problem solvable.


def build_unit_format(bits: int) -> Format:
    """Return the signed format of `bits` bits that covers [-1, 1)."""
    return Format.from_bits(bits, 1 - bits)


@dataclass(frozen=True)
class ProductTerms:
    """Products of pairs of linear forms.

    Attributes:
        forms: The couplings, shaped (features, forms).
        pairs: The indices of the two forms of each product.
        may_saturate: Whether a form may saturate just beyond the range of the calibration events.
    """

    forms: FloatArray
    pairs: tuple[tuple[int, int], ...]
    may_saturate: bool = True

    max_bits = 64  # Of a quadrature.

    @classmethod
    def from_scores(cls, z: FloatArray, scores: FloatArray) -> Self:
        """Fit a quadratic to each output, and return the squares that diagonalise it.

        Args:
            z: Standardised features, shaped (events, features).
            scores: The model's scores, shaped (events, outputs).
        """
        feature_count = z.shape[1]
        if feature_count > MAX_FITTED_FEATURES:
            raise InputError(
                f"the substrate form of this model takes at most {MAX_FITTED_FEATURES} features, "
                f'not {feature_count}; use fewer, or `form`="compact"'
            )
        left, right = np.array(list(combinations_with_replacement(range(feature_count), 2))).T
        problem = LeastSquaresProblem.from_data(np.hstack([z, z[:, left] * z[:, right]]), scores)
        weights, principal_axes = problem.solve(MIN_RIDGE_PENALTY), []
        for coefficients, score_std in zip(weights.T, scores.std(axis=0), strict=True):
            upper = np.zeros((feature_count, feature_count))
            upper[left, right] = coefficients[feature_count:]
            eigenvalues, eigenvectors = np.linalg.eigh(upper + upper.T)
            contributions = np.abs(eigenvalues) * ((z @ eigenvectors) ** 2).std(axis=0)
            principal_axes.append(eigenvectors[:, contributions > 1e-4 * score_std])
        forms = np.hstack(principal_axes)
        return cls(forms, tuple((k, k) for k in range(forms.shape[1])), may_saturate=False)

    def compute_values(self, z: FloatArray) -> FloatArray:
        """Return the products, shaped (events, products), for `z` shaped (events, features)."""
        means = z @ self.forms
        left, right = np.array(self.pairs, int).reshape(-1, 2).T
        return means[:, left] * means[:, right]

    def compute_gradients(self, z: FloatArray, weights: FloatArray) -> FloatArray:
        """Differentiate compute_values(z) @ weights by each form's value: (events, forms).

        Args:
            z: Standardised features, shaped (events, features).
            weights: The weight of each product, shaped (products,).
        """
        quadratic = np.zeros((self.forms.shape[1],) * 2)
        quadratic[tuple(np.transpose(self.pairs))] = weights
        return z @ (self.forms @ (quadratic + quadratic.T))

    def select_products(self, mask: BoolArray) -> Self:
        """Return the products selected by `mask`, shaped (products,), and only their forms."""
        form_indices, pairs = np.unique(np.array(self.pairs, int)[mask], return_inverse=True)
        return replace(
            self, forms=self.forms[:, form_indices], pairs=_to_pairs(pairs.reshape(-1, 2))
        )

    def build_layers(self, source: Format, scales: FloatArray, bits: int) -> tuple[Operation, ...]:
        """Return the layers "products" and "moments".

        Args:
            source: The format of the quadratures.
            scales: Unused, because the readout absorbs the scale of a product.
            bits: The resolution of the moments.
        """
        bits = min(bits, 2 * source.bits - 1)  # The width of the exact product.
        # One more bit holds (-1) x (-1). Saturating that one value would take a LUT for each bit.
        moment_format = Format.from_bits(bits + 1, 1 - bits)
        return (
            Product("products", ("quadratures",), self.pairs),
            Requantize("moments", ("products",), (moment_format,) * len(self.pairs)),
        )


@dataclass(frozen=True)
class TableTerms:
    """One tabulated function of each linear form for each output.

    Attributes:
        forms: The couplings, shaped (features, forms).
        response: From the forms' values (events, forms) to the terms (events, forms, outputs).
    """

    forms: FloatArray
    response: Callable[[FloatArray], FloatArray]

    may_saturate = True
    max_bits = MAX_TABLE_BITS  # Of a quadrature.

    def compute_values(self, z: FloatArray) -> FloatArray:
        """Return the terms, shaped (events, forms * outputs), for `z` shaped (events, features)."""
        return self.response(z @ self.forms).reshape(len(z), -1)

    def build_layers(self, source: Format, scales: FloatArray, bits: int) -> tuple[Operation, ...]:
        """Return the layer "moments".

        Args:
            source: The format of the quadratures.
            scales: The value of each form at a quadrature of 1, shaped (forms,).
            bits: The width of the tables' entries.
        """
        grid = np.arange(source.low, source.high + 1) * source.step
        curves = self.response(grid[:, None] * scales)
        curves = curves - curves.min(axis=0)
        exponent = int(np.frexp(curves.max() / ((1 << bits) - 1))[1])
        entries = np.rint(np.ldexp(curves, -exponent)).astype(np.int64)
        lookups = tuple(
            Lookup((form_index,), tuple(entries[:, form_index, output_index].tolist()), exponent)
            for form_index, output_index in np.ndindex(entries.shape[1:])
        )
        return (Table("moments", ("quadratures",), lookups),)


NonlinearTerms = ProductTerms | TableTerms


def extract_terms(model: FloatModel, z: FloatArray, scores: FloatArray) -> NonlinearTerms:
    """Return the model's own non-linear terms, or else squares fitted to its scores.

    Args:
        model: The trained model.
        z: Standardised features, shaped (events, features).
        scores: The model's scores, shaped (events, outputs).
    """
    match terms := model.get_nonlinear_terms():
        case QuadraticForms():
            return ProductTerms(terms.forms, _to_pairs(terms.pairs))
        case ResponseFunctions():
            return TableTerms(terms.forms, terms.response)
        case None | PooledTerms():
            return ProductTerms.from_scores(z, scores)
        case _:
            assert_never(terms)


def compute_basis(terms: NonlinearTerms, z: FloatArray) -> FloatArray:
    """Return the readout's inputs: the columns of `z` (events, features), then those of `terms`."""
    return np.hstack([z, terms.compute_values(z)])


def _to_pairs(pairs: Iterable[Iterable[int]]) -> tuple[tuple[int, int], ...]:
    return tuple((int(a), int(b)) for a, b in pairs)
