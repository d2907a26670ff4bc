"""The map from raw features to the inputs of a QELM's readout. Results have a column per event."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray
from photrig.learn.chunks import iterate_row_blocks
from photrig.learn.qelm.settings import QELMSettings
from photrig.learn.ramps import Ramp, compute_ramp_scores
from photrig.learn.standardise import Standardiser
from photrig.optics.detector import Detector
from photrig.optics.event_rng import compute_event_keys
from photrig.optics.measurement import Measurement
from photrig.optics.substrate import Substrate


class FeatureMap:
    """The readout's features: the standardised inputs z, then the measured features.

    They equal `term_to_feature_matrix @ compute_terms(X)`. The terms start with 1 and z. For a
    quadratic measurement the rest are the products of the modes' means, which are fewer and faster
    to compute than the measured features. Otherwise the rest are the measured features.

    Args:
        standardiser: The input stage.
        substrate: The Gaussian circuit.
        settings: The measurement and the detector's parameters.
    """

    def __init__(
        self, standardiser: Standardiser, substrate: Substrate, settings: QELMSettings
    ) -> None:
        detector = Detector(
            settings.shots,
            settings.loss,
            settings.noise,
            settings.adc_bits,
            settings.random_state or 0,
        )
        x, p = map(detector.apply_loss_and_noise, substrate.output())
        self.standardiser = standardiser
        self.measurement = Measurement(settings.measurement, x, p, settings.bins)
        self.is_quadratic = detector.is_exact and settings.measurement != "histogram"
        self._read_features = (
            None if detector.is_exact else detector.build_feature_reader(self.measurement)
        )
        self.term_count = len(self.compute_terms(np.empty((0, substrate.features))))

    @property
    def term_to_feature_matrix(self) -> FloatArray:
        """The linear map from terms to the readout's features, shaped (features, terms)."""
        return self.convert_terms_to_features(np.eye(self.term_count))

    def compute_terms(self, X: NDArray[Any]) -> FloatArray:
        """Return the terms (terms, events) for raw features `X` (events, features)."""
        z = self.standardiser.transform(X).T
        if self.is_quadratic:
            return self.measurement.compute_terms(z)
        measured = (
            self._read_features(z, compute_event_keys(X))
            if self._read_features
            else self.measurement.compute_expectations(z)
        )
        return np.concatenate([np.ones((1, len(X))), z, measured])

    def compute_noise_free_features(self, X: FloatArray) -> FloatArray:
        """Return the expected features (features, events) for raw features `X` (events, inputs)."""
        z = self.standardiser.transform(X).T
        return np.concatenate([z, self.measurement.compute_expectations(z)])

    def compute_scores(
        self, X: NDArray[Any], weights: FloatArray, bias: FloatArray, ramps: tuple[Ramp, ...] = ()
    ) -> FloatArray:
        """Return the scores of a readout, with the detector's noise, shaped (events, outputs).

        Args:
            X: Raw features, shaped (events, inputs).
            weights: Shaped (outputs, features).
            bias: Shaped (outputs,).
            ramps: Fitted ramps to add.
        """
        term_weights = weights @ self.term_to_feature_matrix
        term_weights[:, 0] += bias
        scores = np.empty((len(X), len(bias)))
        for block in iterate_row_blocks(len(X), 4 * self.measurement.mode_count):
            scores[block] = (term_weights @ self.compute_terms(X[block])).T
            if ramps:
                filled = self.standardiser.fill_missing_values(X[block])
                scores[block] += compute_ramp_scores(ramps, filled)
        return scores

    def convert_terms_to_features(self, terms: FloatArray) -> FloatArray:
        """Return the readout's features (features, n) for `terms` (terms, n).

        The columns are either the values of n events or the coefficients of n basis functions.
        """
        if not self.is_quadratic:
            return terms[1:]
        inputs = terms[1 : 1 + len(self.standardiser.fill)]
        return np.concatenate([inputs, self.measurement.convert_terms_to_features(terms)])
