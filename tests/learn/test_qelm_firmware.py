"""Firmware matches the emulator bit for bit for non-default substrates and tasks."""

import numpy as np
import pytest

from photrig.flow.lowering import quantize
from photrig.flow.verify import verify
from photrig.learn.qelm.estimators import QELM, QELMRegressor

X = np.random.default_rng(0).normal(size=(1500, 3))
LATENT = X[:, 0] ** 2 + X[:, 1] * X[:, 2] + X[:, 2]


@pytest.mark.parametrize(
    ("model", "y"),
    [
        (QELM(modes=4, depth=2, squeezing=0.5, loss=0.2), np.digitize(LATENT, [-0.5, 0.3, 1, 2])),
        (QELMRegressor("pnr", coupling=2, displacement=0.3, phase=20), 170 + 20 * LATENT),
    ],
    ids=["five classes", "regression"],
)
def test_qkeras_and_hls_match_the_emulator(model, y):
    results = verify(quantize(model.fit(X, y), X, y), X, backends=("qkeras", "hls"))
    assert [(result.status, result.mismatches) for result in results.values()] == [
        ("passed", 0)
    ] * 2
