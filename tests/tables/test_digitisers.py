from itertools import combinations_with_replacement

import numpy as np
import pytest

from photrig.tables.digitisers import find_optimal_monotone_levels


@pytest.mark.parametrize("seed", range(5))
def test_monotone_levels_match_exhaustive_search(seed):
    losses, cells = np.random.default_rng(seed).normal(size=(4, 7)), np.arange(7)
    candidates = combinations_with_replacement(range(4), 7)
    expected = min(candidates, key=lambda levels: losses[levels, cells].sum())
    assert tuple(find_optimal_monotone_levels(losses)) == expected
