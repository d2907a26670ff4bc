import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photrig.metrics import sparse_histogram
from photrig.metrics.sparse_histogram import (
    ALWAYS_ACCEPTED_KEY,
    ALWAYS_REJECTED_KEY,
    SparseHistogram,
    convert_floats_to_keys,
    convert_keys_to_floats,
)


@given(st.floats(allow_nan=False), st.floats(allow_nan=False))
def test_keys_keep_the_order_of_floats(a, b):
    first, second = keys = convert_floats_to_keys([a, b])
    assert (first < second, first == second) == (a < b, a == b)
    assert convert_keys_to_floats(keys).tolist() == [a, b]
    assert ALWAYS_REJECTED_KEY < first < ALWAYS_ACCEPTED_KEY


@pytest.mark.parametrize("seed", range(5))
def test_histogram_is_bounded_exact_and_independent_of_chunking(seed, monkeypatch):
    monkeypatch.setattr(sparse_histogram, "MAX_EXACT_LEVELS", 64)
    monkeypatch.setattr(sparse_histogram, "MAX_COARSE_LEVELS", 16)
    rng = np.random.default_rng(seed)
    keys = np.append(
        rng.integers(-(10**6), 10**6, 3000), [ALWAYS_REJECTED_KEY, ALWAYS_ACCEPTED_KEY]
    )
    weights, exact_thresholds = rng.integers(-1, 4, (len(keys), 1)), [-777, 12345]
    results = []
    for chunk_count in (1, 7, 300):
        histogram = SparseHistogram(1, exact_thresholds)
        for rows in np.array_split(rng.permutation(len(keys)), chunk_count):
            histogram.add_entries(keys[rows], weights[rows])
        results.append(histogram.to_cumulative())
    first = results[0]
    assert len(first.levels) <= 64 + 16 + 4
    for other in results[1:]:
        assert other.levels.tolist() == first.levels.tolist()
        assert other.sums.tolist() == first.sums.tolist()
    counts = range(1, len(first.levels))
    thresholds = [first.find_threshold_for_level_count(count) for count in counts]
    assert first.get_sums_at_or_above(thresholds).tolist() == first.sums[counts].tolist()
    for threshold in thresholds + exact_thresholds:
        assert first.get_sums_at_or_above(threshold) == weights[keys >= threshold].sum()
