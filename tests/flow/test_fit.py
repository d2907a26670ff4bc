import numpy as np
import pytest
from cli_runner import run_cli
from event_files import generate_toy_columns, open_event_files, write_events

from photrig.errors import InputError
from photrig.events.splits import DataSplit
from photrig.flow import fit
from photrig.flow.fit import fit_model
from photrig.learn.persistence import load_model
from photrig.metrics.roc import auc


def test_saved_model_stores_its_data_options(tmp_path):
    path = write_events(tmp_path / "a.csv", generate_toy_columns())
    result = run_cli("fit", path, "--drop", "tracks", "--seed", 3, "--out", tmp_path / "m.json")
    assert result.exit_code == 0
    options = load_model(tmp_path / "m.json").data_options_
    assert (options.label, options.features, options.seed) == ("label", ("mass", "width"), 3)


def test_fit_is_independent_of_the_test_events(tmp_path):
    columns = generate_toy_columns()
    first = open_event_files(write_events(tmp_path / "a.csv", columns))
    columns["mass"][first.read().split == DataSplit.TEST] = 1e6
    second = open_event_files(write_events(tmp_path / "b.csv", columns))
    assert fit_model(first).fitted_ == fit_model(second).fitted_


def test_leaking_column_is_rejected_unless_listed(shared):
    path = shared / "data/higgsml.csv"
    with pytest.raises(InputError, match='"Weight", "KaggleWeight" look like event weights'):
        fit_model(open_event_files(path))
    assert fit_model(open_event_files(path, features=("Weight", "DER_pt_h"))).n_features_in_ == 2
    assert open_event_files(path, features=("DER_pt_h",)).options.weight is None


def test_leak_of_one_class_among_several_is_rejected(tmp_path):
    label = np.arange(600) % 3
    path = write_events(
        tmp_path / "a.csv", generate_toy_columns() | {"label": label, "flag": label == 1}
    )
    with pytest.raises(InputError, match='leak: "flag"'):
        fit_model(open_event_files(path, classes=("0", "1", "2")))


def test_fit_handles_large_and_negative_background_weights(tmp_path):
    columns = generate_toy_columns(2000)
    columns["w"] = np.where(columns["label"], 1, 300) * np.where(np.arange(2000) % 10, 1, -1)
    data = open_event_files(write_events(tmp_path / "a.csv", columns), weight="w")
    test = data.read().test
    assert auc(test.y, fit_model(data).decision_function(test.X)) > 0.78


def test_missing_values_are_filled_with_the_median_and_logged(tmp_path, caplog):
    columns = generate_toy_columns()
    columns["mass"][::3] = -999
    with caplog.at_level("INFO"):
        model = fit_model(open_event_files(write_events(tmp_path / "a.csv", columns)))
    assert model.standardiser_.fill[0] == pytest.approx(110, abs=5)
    assert "Replaced -999 with the training median in mass" in caplog.text


@pytest.mark.parametrize("readout", ["ridge", "logistic"])
def test_streamed_fit_is_independent_of_the_chunk_size(tmp_path, monkeypatch, readout):
    path = write_events(tmp_path / "a.parquet", generate_toy_columns(6000))
    events, options = open_event_files(path).read(), {"readout": readout, "penalty": 1e-3}
    X = events.X
    in_memory = fit_model(open_event_files(path), **options).decision_function(X)
    monkeypatch.setattr(fit, "_SAMPLE_VALUES", 16 * 1000)
    small, large = (
        fit_model(open_event_files(path, chunk_size=size), **options).decision_function(X)
        for size in (333, 5000)
    )
    assert small == pytest.approx(large, abs=1e-7)
    # The ranges and ramps come from the sample of 1,000 events, so the tails' scores differ.
    assert auc(events.y, small) == pytest.approx(auc(events.y, in_memory), abs=0.005)


def test_target_column_selects_a_regression(tmp_path):
    columns = generate_toy_columns()
    data = open_event_files(
        write_events(tmp_path / "a.csv", columns | {"pt": 2 * columns["mass"]}), target="pt"
    )
    test = data.read().test
    assert np.std(fit_model(data).predict(test.X) - test.y) < 1


def test_invalid_input_exits_with_status_2_and_writes_nothing(tmp_path):
    path = write_events(tmp_path / "a.csv", generate_toy_columns() | {"label": np.ones(600)})
    before = (tmp_path / "a.csv").read_bytes()
    for output_path, message in (
        (tmp_path / "m.json", 'class "background"'),
        (path, "also an input"),
    ):
        result = run_cli("fit", path, "--out", output_path)
        assert (result.exit_code, message in result.stderr) == (2, True)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_flatten_removes_the_dependence_on_the_column(tmp_path):
    data = open_event_files(
        write_events(tmp_path / "a.csv", generate_toy_columns(6000)), features=("mass", "width")
    )
    X = np.array([[80.0, 0], [140, 0]])
    unweighted, flattened = (
        fit_model(data, flatten=column).decision_function(X) for column in (None, "mass")
    )
    assert abs(flattened[1] - flattened[0]) < 0.2 * (unweighted[1] - unweighted[0])


def test_flatten_reuses_a_dataset_that_has_the_column(tmp_path, monkeypatch):
    without_column = open_event_files(write_events(tmp_path / "a.csv", generate_toy_columns(6000)))
    with_column = without_column.select_extra_columns(["mass"])
    expected = fit_model(without_column, flatten="mass")
    monkeypatch.delattr(type(with_column), "select_extra_columns")
    assert fit_model(with_column, flatten="mass").fitted_ == expected.fitted_


def test_option_of_another_model_is_rejected(tmp_path):
    result = run_cli("fit", "--qubits", 4, "--out", tmp_path / "m.json")
    assert "--qubits is not an option of --model qelm" in result.stderr


@pytest.mark.parametrize("name", ["weight", "genWeight", "EventWeight", "weight_mc", "mc_wgt"])
def test_weight_column_is_rejected_as_a_feature_unless_listed(tmp_path, name):
    path = write_events(tmp_path / "a.csv", generate_toy_columns() | {name: np.arange(600) % 7})
    with pytest.raises(InputError, match=f'"{name}" looks like an event weight'):
        fit_model(open_event_files(path))
    assert fit_model(open_event_files(path, weight=name)).n_features_in_ == 3
    assert fit_model(open_event_files(path, features=("mass", name))).n_features_in_ == 2


def test_event_id_with_too_few_values_is_rejected(tmp_path):
    path = write_events(tmp_path / "a.csv", generate_toy_columns() | {"run": np.arange(600) % 2})
    with pytest.raises(InputError, match="`event_id`=run has too few values"):
        fit_model(open_event_files(path, event_id=("run",)))
