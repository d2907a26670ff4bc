import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from photrig.errors import InputError
from photrig.events.options import DataOptions
from photrig.learn.persistence import load_model
from photrig.learn.qelm.estimators import QELM, QELMRegressor

X = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)), columns=["a*/b", "<script>"])
LABELS = np.array(["g", "q", "t"])[np.digitize(X.prod(axis=1), [-0.2, 0.2])]


@pytest.mark.parametrize(
    ("model", "y"),
    [
        (QELM(), LABELS == "t"),
        (QELM("histogram", "logistic", modes=np.int64(3), shots=9), LABELS),
        (QELM(shots=5, random_state=np.random.RandomState(0)), LABELS),
        (QELMRegressor("pnr", random_state=None), X.sum(axis=1)),
    ],
)
def test_loaded_model_equals_saved_model(model, y, tmp_path):
    model.fit(X, y).data_options_ = DataOptions(label="class", seed=3)
    model.save(tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    assert (loaded.predict(X) == model.predict(X)).all()
    assert (loaded.transform(X) == model.transform(X)).all()
    assert list(loaded.feature_names_in_) == list(X)
    assert loaded.data_options_ == model.data_options_


@pytest.mark.parametrize("readout", ["ridge", "logistic"])
def test_file_is_independent_of_thread_count_and_memory_order(readout, tmp_path):
    def fit_and_serialize(seed, X):
        QELM(readout=readout, random_state=seed).fit(X, LABELS).save(tmp_path / "model.json")
        return (tmp_path / "model.json").read_bytes()

    rows = np.tile(X, 12) + np.random.default_rng(0).normal(size=(len(X), 24))
    with threadpool_limits(2):
        first = fit_and_serialize(1, np.ascontiguousarray(rows))
    with threadpool_limits(1):
        assert first == fit_and_serialize(1, np.asfortranarray(rows)) != fit_and_serialize(2, rows)


@pytest.fixture(scope="module")
def model_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("saving") / "model.json"
    QELM(shots=3).fit(X, LABELS).save(path)
    return path


def iterate_entries(node):
    """Yield every (container, key) of a JSON value."""
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key
        yield from iterate_entries(node[key])


REPLACEMENT_VALUES = [
    None,
    True,
    0,
    -1,
    3,
    10**30,
    1e308,
    1e-320,
    "",
    "pnr",
    "QELMRegressor",
    [],
    [[]],
    {},
    ...,
]


@settings(max_examples=400)
@given(st.integers(0, 10**6), st.sampled_from(REPLACEMENT_VALUES))
def test_corrupt_file_is_rejected_or_gives_finite_scores(model_path, entry_index, replacement):
    document = json.loads(model_path.read_text())
    entries = list(iterate_entries(document))
    node, key = entries[entry_index % len(entries)]
    if replacement is ...:  # The ellipsis deletes the entry.
        del node[key]
    else:
        node[key] = replacement
    corrupt_path = model_path.with_name("corrupt.json")
    corrupt_path.write_text(json.dumps(document))
    try:
        model = load_model(corrupt_path)
    except InputError as error:
        assert "corrupt.json" in str(error)  # noqa: PT017
    else:
        assert np.isfinite(model.decision_function(X.to_numpy())).all()
