import json
from contextlib import chdir

import numpy as np
import pytest
from cli_runner import run_cli
from event_files import generate_toy_columns, write_events

from photrig import load


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    """Holds train.csv, and a design for each of several sets of options."""
    directory, columns = tmp_path_factory.mktemp("designs"), generate_toy_columns(6000)
    columns["label"] = np.where(columns["label"], "t", np.where(columns["tracks"] > 14, "g", "q"))
    options_by_name = {
        "binary": "--signal t --features mass --event-id ''",
        "classes": "--classes t,g,q",
        "seeded": "--signal t --seed 1",
        "gluon": "--signal g",
    }
    with chdir(directory):
        write_events("train.csv", columns)
        for name, options in options_by_name.items():
            run_cli(f"fit train.csv {options} --out model.json", expected_status=0)
            run_cli(f"quantize model.json train.csv --bits 7 --out {name}.json", expected_status=0)
    return directory


@pytest.fixture(autouse=True)
def _enter_directory(directory, monkeypatch):
    monkeypatch.chdir(directory)


def load_report(directory):
    return json.loads((directory / "report.json").read_text())


def test_one_design_is_reported_as_it_is_saved(tmp_path):
    result = run_cli(f"report binary.json train.csv --mistag 10% --budget 5ns --out {tmp_path}")
    assert result.exit_code == 1
    assert "Over budget" in result.stdout
    report = load_report(tmp_path)
    expected = json.loads(run_cli("rate binary.json train.csv --json").stdout)
    assert report["rates"] == expected["rates"]
    assert (
        report["rates"]["working_points"][0]["threshold"]
        == load("binary.json").working_points[0].threshold
    )
    assert report["designs"][0]["working_points"][0]["goal"] == "mistag 10%"
    assert not {"float", "verify"} & report.keys()


def test_a_binary_and_a_multiclass_design_are_compared_at_equal_mistag(tmp_path):
    options = "train.csv --mistag 10% --accept-output t"
    result = run_cli(
        f"report binary.json classes.json {options} --out {tmp_path}", expected_status=0
    )
    assert "classes.json" in result.stdout
    binary, classes = load_report(tmp_path)["designs"]
    expected = json.loads(run_cli(f"rate classes.json {options} --json").stdout)
    assert classes["working_points"] == expected["rates"]["working_points"]
    assert binary["working_points"][0]["events"] == classes["working_points"][0]["events"]
    assert classes["auc"] > binary["auc"] + 3 * classes["auc_difference_error"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("binary.json seeded.json train.csv", "different test events; train both with one --seed"),
        ("binary.json gluon.json train.csv", "different signal"),
        ("binary.json classes.json train.csv --rate-sample train.csv", "give the --rate"),
        ("binary.json train.csv --rate-sample train.csv --cut mass>90", "change its accept bits"),
        ("model.json train.csv", "model.json"),
    ],
)
def test_unfair_or_invalid_reports_are_refused(arguments, message, tmp_path):
    result = run_cli(f"report {arguments} --out {tmp_path / 'out'}", expected_status=2)
    assert message in result.stderr
    assert not list(tmp_path.iterdir())
