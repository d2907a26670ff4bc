"""An imported model without names meets its events in the right order, or is refused."""

import numpy as np
import pandas as pd
import pytest
from cli_runner import run_cli
from event_files import write_events
from imported_models import OnnxGraph, generate_events, save_linear_classifier
from onnx import save
from sklearn.linear_model import LogisticRegression

import photrig
from photrig.errors import InputError
from photrig.events.options import DataOptions, DataRequest
from photrig.flow.model_binding import bind_model_to_dataset, open_model_dataset

X, y = generate_events(class_count=3)
COLUMNS = dict(zip("abcdef", X.T, strict=True))
LABELS = np.array(["w", "g", "t"])[y]  # The model's order is not the alphabet's.


@pytest.fixture
def model_path(tmp_path):
    return save_linear_classifier(tmp_path / "model.onnx", X, y)


@pytest.fixture
def events_path(tmp_path):
    return write_events(tmp_path / "events.csv", COLUMNS | {"label": LABELS})


@pytest.mark.parametrize("options", [[], ["--classes", "g,t,w"], ["--classes", "w,g,t"]])
def test_outputs_are_named_by_the_classes_that_they_score(model_path, events_path, options):
    design_path = model_path.with_name("design.json")
    run_cli("quantize", model_path, events_path, *options, "--out", design_path, expected_status=0)
    design = photrig.load(design_path)
    assert (design.features, design.outputs) == (tuple("abcdef"), ("w", "g", "t"))


def test_arrays_name_the_outputs_and_the_inputs(model_path, caplog):
    design = photrig.quantize(model_path, pd.DataFrame(COLUMNS), LABELS)
    assert (design.features, design.outputs) == (tuple("abcdef"), ("w", "g", "t"))
    assert photrig.quantize(model_path, X, np.eye(3)[y]).outputs == ("0", "1", "2")
    assert not caplog.text
    assert photrig.quantize(model_path, X, 2 - y).outputs == ("2", "1", "0")
    assert "classes are 2, 1, 0, in that order" in caplog.text


def test_features_in_another_order_cause_a_warning(model_path, caplog):
    photrig.quantize(model_path, X[:, [1, 0, 3, 2, 5, 4]] * [1, -1, 1, -1, 1, -1], y)
    assert "Check that the features have the order" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--drop", "c"], "the model has 6 inputs, but the events have 5 features (a, b, d, e, f)"),
        (["--signal", "t"], "the model separates 3 classes, but the options give 2"),
        (["--target", "a"], "but the model is a classifier of 3 classes"),
    ],
)
def test_mismatch_exits_with_its_cause(model_path, events_path, options, message):
    design_path = model_path.with_name("design.json")
    arguments = model_path, events_path, *options, "--out", design_path
    assert message in " ".join(run_cli("quantize", *arguments, expected_status=2).output.split())
    assert not design_path.exists()


def test_mismatch_of_arrays_is_refused(model_path):
    with pytest.raises(InputError, match="the model has 6 inputs, but `X` has 5 features"):
        photrig.quantize(model_path, X[:, :5], y)
    with pytest.raises(InputError, match="separates 3 classes, but `y` has 2 values"):
        photrig.quantize(model_path, X, y % 2)
    with pytest.raises(InputError, match="replace it with the missing value, -999"):
        photrig.quantize(model_path, np.where(X > 2, np.nan, X), y)


def test_open_data_set_in_another_order_is_refused(model_path, events_path):
    _, dataset, events, _ = open_model_dataset(
        LogisticRegression().fit(X, LABELS), DataRequest((events_path,))
    )
    assert dataset.options.classes == ("g", "t", "w")
    with pytest.raises(InputError, match="order of the model's outputs: w,g,t"):
        bind_model_to_dataset(model_path, dataset, events)


def test_signal_that_the_model_scores_low_is_refused(events_path):
    model = LogisticRegression().fit(X[y > 0], LABELS[y > 0])
    request = DataRequest((events_path,), DataOptions(signal=("g",), background=("t",)))
    with pytest.raises(InputError, match='high for "t", so that must be the `signal`'):
        open_model_dataset(model, request)


def test_one_linear_output_is_a_regression_or_a_logit(tmp_path):
    graph, weights = OnnxGraph(), np.linspace(-1, 1, 6)[:, None] / 3
    save(graph.build_model(graph.add("MatMul", "x", weights)), path := tmp_path / "model.onnx")
    targets = X @ weights[:, 0]
    assert not photrig.quantize(path, X, targets).task.is_classification
    assert photrig.quantize(path, X, targets > 0).task.is_classification
    events_path = write_events(tmp_path / "events.csv", COLUMNS | {"energy": targets})
    arguments = path, events_path, "--target", "energy", "--out", tmp_path / "design.json"
    assert "RMS error" in run_cli("quantize", *arguments, expected_status=0).output
