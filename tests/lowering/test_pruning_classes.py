import numpy as np

from photrig import QELM, quantize
from photrig.backends.target import Target
from photrig.budget.estimate import estimate_lut_upper_bound
from photrig.lowering import pruning


def test_sketched_curvature_prunes_many_classes_as_well_as_the_exact_one(monkeypatch):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 18, 2000)
    X = rng.normal(size=(18, 4))[y] + rng.normal(size=(len(y), 4))
    model = QELM().fit(X, y)
    sketched = estimate_lut_upper_bound(quantize(model, X, y), Target())
    monkeypatch.setattr(pruning, "MAX_CURVATURE_OUTPUTS", 18)
    assert sketched < 1.15 * estimate_lut_upper_bound(quantize(model, X, y), Target())
