"""The default teacher of table networks: the ensemble, with larger and longer-trained networks."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any, override

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier, MLPRegressor

from photrig.arrays import FloatArray, IntArray
from photrig.tables.ensemble import EnsembleMember, EnsembleTeacher

MAX_FEATURES = 64
NETWORK_COUNT = 2
# The learning rate and the number of steps of each phase of training.
TRAINING_PHASES = ((4e-3, 4000), (1e-3, 1500), (2e-4, 1000))
_BATCH_SIZE = 256
_MIN_WHITENED_VARIANCE = 0.02  # Directions that vary less are not amplified further.


class ThoroughTeacher(EnsembleTeacher):
    """An `EnsembleTeacher` for tens of thousands of events."""

    @override
    def _fit_network(self, feature_indices: IntArray) -> EnsembleMember:
        indices = self._feature_ranking[:MAX_FEATURES]
        network_class = MLPClassifier if self._task.is_classification else MLPRegressor
        return self._fit_member(_AveragedNetworks(network_class, self._seed), indices, np.float32)


class _AveragedNetworks:
    """Networks on whitened features, which learn the small differences of correlated ones."""

    def __init__(self, network_class: type, seed: int) -> None:
        self._network_class, self._seed = network_class, seed

    def fit(self, X: NDArray[np.float32], y: NDArray[Any], weights: FloatArray) -> None:
        variances, axes = np.linalg.eigh(X.T @ X / len(X))
        self._whitening = axes / np.sqrt(variances + _MIN_WHITENED_VARIANCE) @ axes.T
        whitened = X @ self._whitening

        def fit_network(index: int) -> Any:
            network = self._network_class(
                hidden_layer_sizes=(96, 48),
                alpha=0.01,
                batch_size=_BATCH_SIZE,
                random_state=(self._seed + index) % 2**32,
                warm_start=True,
                n_iter_no_change=2**31,
            )
            for learning_rate, step_count in TRAINING_PHASES:
                epoch_count = math.ceil(step_count * _BATCH_SIZE / len(X))
                network.set_params(learning_rate_init=learning_rate, max_iter=epoch_count)
                network.fit(whitened, y, weights)
            return network

        with ThreadPoolExecutor(NETWORK_COUNT) as pool:
            self._networks = list(pool.map(fit_network, range(NETWORK_COUNT)))

    def predict(self, X: NDArray[np.float32]) -> FloatArray:
        whitened = X @ self._whitening
        return np.mean([network.predict(whitened) for network in self._networks], axis=0)

    def predict_proba(self, X: NDArray[np.float32]) -> FloatArray:
        whitened = X @ self._whitening
        return np.mean([network.predict_proba(whitened) for network in self._networks], axis=0)
