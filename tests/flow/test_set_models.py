"""Tests of the commands on events with a set."""

import numpy as np
import pytest
from cli_runner import run_cli
from set_events import generate_sets

from photrig import Design, SetQELM, SetQELMRegressor, load
from photrig.events.cluster import using
from photrig.events.dataset import open_dataset
from photrig.events.options import DataOptions, DataRequest
from photrig.flow.fit import fit_model
from photrig.lowering import calibration
from photrig.metrics.roc import auc

X, Y = generate_sets(2000)
OFFSET = np.random.default_rng(0).uniform(0, 30, len(X))
SMALL = "--element-modes 2 --pooled-moments 4 --modes 3"


@pytest.fixture(autouse=True)
def event_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    total = X[..., 0].sum(axis=1) + OFFSET
    np.savez("jets.npz", energy=X[..., 0], angle=X[..., 1], offset=OFFSET, total=total, label=Y)


@pytest.mark.parametrize(
    ("task_option", "estimator_class"),
    [("--label label", SetQELM), ("--target total", SetQELMRegressor)],
)
def test_fit_and_quantize_select_the_set_model(task_option, estimator_class):
    options = f"--set-features energy,angle --features offset {task_option} {SMALL}"
    run_cli(f"fit jets.npz {options} --out model.json", expected_status=0)
    run_cli("quantize model.json jets.npz --bits 14 --out design.json", expected_status=0)
    model, design = load("model.json"), Design.load("design.json")
    assert type(model) is estimator_class
    assert design.features[:4] == ("offset", "energy[0]", "angle[0]", "energy[1]")
    events = {"offset": OFFSET, "energy": X[..., 0], "angle": X[..., 1]}
    expected = model.compute_scores(events)[:, 0]
    assert np.std(design.decision_function(events) - expected) < 0.03 * expected.std()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--set-features energy,angle --model svm", "does not take --set-features"),
        ("--set-features energy,angle --depth 2", "--depth does not apply with --set-features"),
        ("--features offset --element-modes 2", "--element-modes needs --set-features"),
    ],
)
def test_option_of_another_model_is_refused(options, message):
    assert message in run_cli(f"fit jets.npz {options} --out model.json", expected_status=2).output


def test_dask_gives_the_chunked_fit(monkeypatch):
    monkeypatch.setattr(calibration, "MAX_CALIBRATION_VALUES", 12 * 1000)
    options = DataOptions(set_features=("energy", "angle"))
    dataset = open_dataset(DataRequest(("jets.npz",), options, chunk_size=700))
    parameters = {"element_modes": 2, "modes": 3, "readout": "ridge"}
    local = fit_model(dataset, **parameters)
    with using(workers=2):
        distributed = fit_model(dataset, **parameters)
    assert distributed.fitted_ == local.fitted_
    assert auc(Y, distributed.decision_function(X)) > 0.85
