import numpy as np
import pytest

from photrig.optics import monomials


@pytest.mark.parametrize("feature_count", [1, 2, 3, 7, 16])
def test_core_rows_determine_the_whole_moment_matrix(feature_count):
    values = monomials.evaluate_monomials(np.random.default_rng(0).normal(size=(feature_count, 5)))
    moments = values @ values.T
    moments[monomials.count_core_monomials(feature_count) :] = np.nan
    np.testing.assert_allclose(
        monomials.complete_moment_matrix(moments, feature_count), values @ values.T
    )
