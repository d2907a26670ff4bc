import json

import numpy as np
import pandas as pd
import pytest
from cli_runner import run_cli
from event_files import write_events

from photrig.events.dataset import open_dataset
from photrig.events.options import DataRequest
from photrig.flow.lowering import quantize
from photrig.learn.persistence import load_model
from photrig.learn.qelm.estimators import QELM
from photrig.metrics.roc import auc


def run_scan(arguments):
    output = run_cli(f"scan model.json events.parquet {arguments} --json", expected_status=0).stdout
    return json.loads(output)["scan"]


@pytest.fixture(autouse=True)
def events(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    a, b, noise = rng.normal(size=(3, 4000))
    energy = a + 0.5 * b**2 + 0.5 * noise
    kind = np.array(["low", "mid", "top"])[np.digitize(energy, [0.2, 1.2])]
    write_events("events.parquet", {"a": a, "b": b, "energy": energy, "kind": kind})


def fit_model(task):
    run_cli(f"fit events.parquet --features a,b {task} --out model.json", expected_status=0)
    return load_model("model.json")


def test_rows_match_the_designs_from_quantize(tmp_path):
    model = fit_model("--label kind --signal top")
    result = run_scan("--bits 3,12 --mistag 5% --out out")
    narrow, wide = result["rows"]
    events = open_dataset(DataRequest(("events.parquet",)), model.data_options_).read()
    development, test = events.development, events.test
    for row in result["rows"]:
        design = quantize(model, development.X, development.y, bits=row["bits"])
        assert row["value"] == auc(test.y, design.emulate(test.X))
    assert wide["value"] == pytest.approx(result["float_value"], abs=5e-4)
    assert "approximation" not in wide["layers"]
    assert narrow["error"] > 10 * wide["error"]
    assert narrow["working_point"]["signal_flips"] > 0.05 > wide["working_point"]["signal_flips"]
    assert narrow["resources"]["lut"] < wide["resources"]["lut"]
    assert {plot.stem for plot in tmp_path.glob("out/plots/*")} == {
        "widths",
        "layers",
        "feature_1",
        "feature_2",
    }
    bins = json.loads((tmp_path / "out/report.json").read_text())["feature_response"]["a"]
    efficiency = np.average([b["fixed"] for b in bins], weights=[b["events"] for b in bins])
    assert efficiency == pytest.approx(wide["working_point"]["efficiency"]["value"])


def test_loss_from_coarse_inputs_is_attributed_to_the_inputs():
    # The score is the small difference of two wide inputs, so their steps matter most.
    rng = np.random.default_rng(0)
    common, gap = rng.normal(size=(2, 4000))
    table = {"a": common + gap / 8, "b": common, "label": gap + rng.normal(size=4000) / 2 > 0}
    write_events("events.parquet", table)
    fit_model("--label label")
    assert run_scan("--bits 6")["rows"][0]["costliest"] == "inputs"


def test_loss_at_large_widths_is_attributed_to_the_approximation():
    fit_model("--label kind --signal mid --model svm --cut abs(a)<0.3")
    assert run_scan("--bits 12 --mistag 20%")["rows"][0]["costliest"] == "approximation"


@pytest.mark.parametrize(
    ("task", "options", "metric", "unit"),
    [
        ("--target energy", "", "RMS error", None),
        ("--target energy", "--rate-sample events.parquet --rate 2MHz", "RMS error", "kHz"),
        ("--label kind --classes low,mid,top", "--accept-output low", "AUC", "Mistag"),
    ],
)
def test_other_tasks_are_scanned(task, options, metric, unit):
    fit_model(task)
    table = run_cli(f"scan model.json events.parquet --bits 8 {options}", expected_status=0).stdout
    assert metric in table
    assert [word for word in ("kHz", "Mistag") if word in table] == ([unit] if unit else [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--bits 9-4", "not a list of widths"),
        ("--bits 4-99", "from 2 to 24 bits"),
        ("--mistag 1% --mistag 2%", "one working point"),
    ],
)
def test_bad_input_exits_2_with_its_cause(arguments, message):
    assert (
        message in run_cli(f"scan model.json events.parquet {arguments}", expected_status=2).output
    )


def test_a_model_of_a_data_frame_reads_its_own_columns():
    frame = pd.read_parquet("events.parquet")
    QELM().fit(frame[["b", "a"]], (frame["kind"] == "top").astype(int)).save("model.json")
    result = run_scan("--label kind --signal top --drop energy --bits 10 --mistag 5%")
    assert result["float_value"] > 0.9
