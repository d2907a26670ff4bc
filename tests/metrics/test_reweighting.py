import numpy as np
import pytest

from photrig.errors import InputError
from photrig.metrics.reweighting import FlatSpectrumReweighter
from photrig.metrics.roc import auc


def test_classes_get_the_same_flat_spectrum_and_keep_their_totals():
    rng = np.random.default_rng(0)
    y = np.arange(40_000) % 2
    pt = 200 + 400 * rng.beta(np.where(y, 1.5, 1), np.where(y, 1, 2))
    weights = rng.choice([-1, 2, 2, 2], len(y))
    flat_weights = FlatSpectrumReweighter.from_sample(pt, y, weights).compute_weights(
        pt, y, weights
    )
    assert auc(y, pt, weights) > 0.7
    assert auc(y, pt, np.abs(flat_weights)) == pytest.approx(0.5, abs=0.002)
    assert (np.sign(flat_weights) == np.sign(weights)).all()
    assert np.bincount(y, np.abs(flat_weights)) == pytest.approx(np.bincount(y, np.abs(weights)))
    counts, _ = np.histogram(pt, 5, (250, 550), weights=np.abs(flat_weights))
    assert counts == pytest.approx(counts.mean(), rel=0.05)


def test_isolated_tail_event_gets_a_bounded_weight():
    pt = np.append(np.random.default_rng(0).exponential(50, 2000), [5000, -999])
    flat_weights = FlatSpectrumReweighter.from_sample(pt, None, np.ones(2002)).compute_weights(
        pt, None, np.ones(2002)
    )
    assert flat_weights.max() < 0.01 * flat_weights.sum()


@pytest.mark.parametrize("values", [np.ones(200), np.arange(200), np.full(200, -999)])
def test_classes_that_cannot_be_matched_are_refused(values):
    with pytest.raises(InputError, match="`flatten` needs"):
        FlatSpectrumReweighter.from_sample(values, np.arange(200) // 100, np.ones(200))
