import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cli_runner import run_cli
from event_files import generate_toy_columns, write_events

from photrig.events.options import DataOptions
from photrig.studies.plan import read_plan

STUDY_DIRECTORY = Path(__file__).parents[2] / "models"


def run_study(tmp_path, name, *options, **settings):
    """Run a bundled study file on synthetic events, with some of its settings replaced."""
    text = (STUDY_DIRECTORY / f"kernel-{name}.toml").read_text()
    for key, value in settings.items():
        text = re.sub(rf"(?m)^{key} = .*", f"{key} = {value}", text)
    (tmp_path / "study.toml").write_text(text)
    columns = generate_toy_columns()
    columns["class"] = np.array(["yy", "tth"])[columns.pop("label")]
    data_path = write_events(tmp_path / "events.csv", columns)
    return run_cli("study", tmp_path / "study.toml", data_path, *options, "--out", tmp_path / "out")


@pytest.mark.parametrize(
    ("name", "components", "run_count", "plot_count"),
    [("size", [3], 3, 4), ("noise", [3], 4, 2)],
)
def test_bundled_kernel_studies_write_tables_and_plots(
    name, components, run_count, plot_count, tmp_path
):
    assert run_study(tmp_path, name, sizes=[120], seeds=1, components=components).exit_code == 0
    table = pd.read_csv(tmp_path / "out" / "runs.csv")
    assert len(table) == run_count
    assert table.auc.min() > 0.6
    assert len(list((tmp_path / "out" / "plots").iterdir())) == plot_count


def test_bundled_qubit_study_is_valid():
    plan = read_plan(STUDY_DIRECTORY / "kernel-qubits.toml")
    plan.check(DataOptions(features=tuple(map(str, range(23)))))
    assert {run.components for run in plan.list_runs()} == {10, 15, 20}


def test_noisy_qsvm_rejects_sizes_above_tuning_events(tmp_path):
    result = run_study(tmp_path, "noise", sizes=[5000], components=[3])
    assert result.exit_code == 2
    assert "at most tuning_events = 2000" in result.output


def test_kernel_kinds_reject_a_regression(tmp_path):
    result = run_study(tmp_path, "size", "--target", "mass", components=[2], signal=[])
    assert result.exit_code == 2
    assert "needs two classes" in result.output
