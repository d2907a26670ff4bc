"""The photonic quantum extreme learning machine, as scikit-learn estimators."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, log_expit, softmax
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if

from photrig.arrays import FloatArray
from photrig.learn.qelm.base import BaseQELM


class QELM(ClassifierMixin, BaseQELM):
    """A fixed Gaussian circuit and a trained linear readout, for two or more classes.

    Args:
        measurement: "homodyne", "pnr" (photon numbers) or "histogram".
        readout: "ridge" or "logistic".
        penalty: The L2 penalty on standardised features. None selects it on validation events.
        modes: The number of optical modes: at least one per feature, which is the default.
            Additional modes repeat the features.
        depth: The number of layers of squeezers and CX rings after the displacements.
        coupling: CX strengths are drawn from (-coupling, coupling).
        squeezing: Squeezing parameters are drawn from (-squeezing, squeezing).
        displacement: The amplitude that one standard deviation of a feature gives.
        phase: The displacements' angle in degrees.
        bins: Bins per mode, for the histogram measurement.
        shots: Shots per event and local-oscillator setting. None gives expectation values.
        loss: The fraction of the light that is lost before the detector.
        noise: Electronic noise, in units of the vacuum's variance.
        adc_bits: The resolution of each measured feature, in bits. None is unlimited.
        missing: The value that marks a missing feature.
        random_state: The seed of the substrate.
    """

    def decision_function(self, X: ArrayLike) -> FloatArray:
        """Return the scores for raw features `X` (events, features).

        They are shaped (events,) for two classes and (events, classes) for more.
        """
        return self._compute_readout(X)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the labels (events,) for raw features `X` (events, features)."""
        scores = self._compute_readout(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)]

    @available_if(lambda self: self.readout != "ridge")
    def predict_proba(self, X: ArrayLike) -> FloatArray:
        """Return probabilities (events, classes) for `X` (events, features), with equal priors."""
        scores = self._compute_readout(X)
        if scores.ndim == 1:
            return expit(np.column_stack([-scores, scores]))
        return softmax(log_expit(scores), axis=1)


class QELMRegressor(RegressorMixin, BaseQELM):
    """The QELM with a ridge readout fitted to a real target. The parameters are those of `QELM`."""

    def predict(self, X: ArrayLike) -> FloatArray:
        """Return the predicted targets (events,) for raw features `X` (events, features)."""
        return self._compute_readout(X)
