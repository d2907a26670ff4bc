import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photrig.learn.standardise import Standardiser


def test_missing_values_become_the_median():
    standardiser = Standardiser.fit([[1.0], [-999], [2], [10], [-999]])
    assert standardiser.fill == (2,)
    assert standardiser.transform([[-999]]) == standardiser.transform([[2]])


@given(st.floats(1e-12, 1e12))
def test_the_clip_is_a_power_of_two_over_a_small_integer(sigma):
    standardiser = Standardiser.fit([[-sigma], [sigma]])
    (half_width,) = standardiser.half_width
    assert 3.2 <= half_width / sigma <= 4 * (1 + 1e-12)
    exponents = [math.log2(half_width * m) for m in (4, 5, 6, 7)]
    assert min(abs(k - round(k)) for k in exponents) < 1e-9
    assert standardiser.transform([[1e30]]).item() == pytest.approx(half_width / sigma)


def test_constant_and_always_missing_features_become_zero():
    X = np.tile([0.1, -999], (7, 1))
    assert not Standardiser.fit(X).transform(X).any()


def test_rare_signal_is_not_clipped():
    y = np.arange(1000) < 3
    X = np.random.default_rng(0).normal(50 * y)[:, None]
    assert len(np.unique(Standardiser.fit(X, y).transform(X[y]))) == 3


@pytest.mark.parametrize("outliers", [[1e4], [-1e30, 1e9, 1e5], [9999] * 10])
def test_outliers_do_not_set_the_scale(outliers):
    inliers = np.random.default_rng(0).normal(5, 2, 1000)
    standardiser = Standardiser.fit(np.r_[inliers, outliers][:, None])
    assert (*standardiser.center, *standardiser.scale) == pytest.approx(
        (inliers.mean(), inliers.std())
    )


def test_long_tail_and_rare_flag_are_not_trimmed():
    X = np.column_stack([np.random.default_rng(0).lognormal(size=5000), np.arange(5000) < 3])
    assert (X.max(axis=0) > X.mean(axis=0) + 8 * X.std(axis=0)).all()
    assert Standardiser.fit(X).scale == pytest.approx([X[:, 0].std(), 0.5**0.5])


@pytest.mark.parametrize("padding", [0, -999])
def test_the_values_of_a_sparse_feature_set_its_range(padding):
    values = np.random.default_rng(0).uniform(20, 100, 50)
    X = np.r_[np.full(5000, padding), values][:, None]
    assert len(np.unique(Standardiser.fit(X).transform(values[:, None]))) == len(values)


def test_the_missing_value_is_found_in_single_precision():
    X = np.float32([[1], [-99.9], [2], [3]])
    standardiser = Standardiser.fit(X, missing=-99.9)
    assert standardiser.center == standardiser.fill == (2,)
    assert standardiser.transform(X)[1] == 0


def test_the_median_is_weighted():
    assert Standardiser.fit([[1], [2], [3], [4]], weights=[1, 1, 1, -5]).fill == (4,)
