import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cli_runner import run_cli
from distributed import LocalCluster
from hypothesis import given, settings
from hypothesis import strategies as st

from photrig.errors import InputError
from photrig.events import cluster
from photrig.events.dataset import Dataset
from photrig.events.options import DataOptions, DataRequest
from photrig.studies.kinds import Kind, TrainedModel
from photrig.studies.plan import StudyProtocol, read_plan
from photrig.studies.sampling import EventSampler
from photrig.studies.study import open_study
from photrig.studies.tables import build_summary_rows, format_skip_messages
from photrig.task import BinaryClassification

STUDY = """
title = "<script>"
files = ["events.csv"]
sizes = [100, 300, 5000]
seeds = 2
shifts = [0, -1.5]

[data]
label = "label"
features = ["a", "b", "c"]
event_id = ["event"]

[[models]]
kind = "qelm"
measurement = ["homodyne", "pnr"]

[[models]]
kind = "qelm"
shots = 10
"""
FIGURES = """
[[figures]]
kind = "line"
name = "shots"
x = "shots"
where = { size = "largest", shift = 0 }

[[figures]]
kind = "distribution"
name = "spread"
where = { shots = "unset", size = 100 }

[[figures]]
kind = "roc"
name = "roc"
where = { size = 300 }

[[figures]]
kind = "line"
name = "absent"
where = { size = 5000 }
"""


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("my dir")
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(1200, 3)), columns=list("abc"))
    table["energy"] = table.a**2 + table.b
    table["label"] = (table.energy > 0.7).astype(int)
    table["kind"] = np.array(list("xyz"))[np.digitize(table.energy, [0, 1.5])]
    table["event"] = np.arange(len(table)) // 3
    table.to_csv(directory / "events.csv", index=False)
    return directory


def write_study(directory, text=STUDY, name="study.toml"):
    (directory / name).write_text(text)
    return directory / name


@pytest.fixture
def without_report_page(monkeypatch):
    monkeypatch.setattr("photrig.studies.tables.write_page_files", lambda *_: None)


def test_command_writes_tables_and_plots(directory, tmp_path):
    path = write_study(directory, STUDY + FIGURES)
    output = run_cli("study", path, "--out", tmp_path, "--workers=1", expected_status=0).output
    assert re.search(r"qelm pnr +300 +0 +2 +0\.9\d+ ± 0\.\d+ .* 10 ", output)
    assert "Size 5,000 was not run: it needs 6,490 events, but the data set has 1,200." in output
    runs = pd.read_csv(tmp_path / "runs.csv")
    assert len(runs) == 3 * 3 * 2 * 2
    assert (runs.auc.isna() == (runs["size"] == 5000)).all()
    by_shift = runs.groupby("shift").accuracy.mean()
    assert by_shift[0] > by_shift[-1.5] + 0.1
    summary = json.loads((tmp_path / "report.json").read_text())["summary"]
    assert summary[0]["auc"] == pytest.approx(runs.auc[[0, 2]].mean())
    assert {plot.stem for plot in (tmp_path / "plots").iterdir()} == {"shots", "spread", "roc"}
    page = (tmp_path / "report.html").read_text()
    assert "too few events for absent" in page
    assert "&lt;script&gt;" in page


@pytest.mark.usefixtures("without_report_page")
def test_interrupted_study_resumes_and_changed_data_invalidates_the_cache(directory, tmp_path):
    executed_runs = []

    def build_recording_mapper(interrupt_after=None):
        def map_trials(function, trials):
            for trial in trials:
                if len(executed_runs) == interrupt_after:
                    raise KeyboardInterrupt
                executed_runs.append(trial.run)
                yield function(trial)

        return map_trials

    study = open_study(write_study(directory))
    with pytest.raises(KeyboardInterrupt):
        study.run(tmp_path / "resumed", build_recording_mapper(interrupt_after=5))
    assert not (tmp_path / "resumed/summary.csv").exists()
    resumed = study.run(tmp_path / "resumed", build_recording_mapper())
    assert len(executed_runs) == len(set(executed_runs)) == 12
    assert [r.get("auc") for r in resumed] == [r.get("auc") for r in study.run(tmp_path / "whole")]
    open_study(write_study(directory, STUDY.replace(', "c"', ""))).run(
        tmp_path / "resumed", build_recording_mapper()
    )
    assert len(executed_runs) == 24


@pytest.mark.usefixtures("without_report_page")
@pytest.mark.parametrize(
    ("task", "metric", "low", "high"),
    [
        ('label = "kind"\nclasses = ["x", "y", "z"]', "auc", 0.8, 1),
        ('target = "energy"', "rms", 0, 0.5),
    ],
)
def test_models_learn_multiclass_and_regression_tasks(directory, tmp_path, task, metric, low, high):
    text = STUDY.replace('label = "label"', task).replace("[100, 300, 5000]", "[300]")
    text = "components = [3]\n" + text.replace("seeds = 2", "seeds = 1")
    text += '[[models]]\nkind = "mlp"\nhidden = 10\ndecay = 0\nlearning_rate = 0.1'
    rows = build_summary_rows(open_study(write_study(directory, text)).run(tmp_path))
    assert low < rows[0][metric] < high
    assert low < rows[-2][metric] < high


@pytest.mark.usefixtures("without_report_page")
@pytest.mark.parametrize(("second_features", "expected_count"), [('"b", "c"', 1), ('"b"', 2)])
def test_each_distinct_data_set_is_read_once(
    directory, tmp_path, monkeypatch, second_features, expected_count
):
    read_datasets, map_column_chunks = [], Dataset.map_column_chunks

    def record_read(dataset, *arguments):
        read_datasets.append(dataset)
        return map_column_chunks(dataset, *arguments)

    monkeypatch.setattr(Dataset, "map_column_chunks", record_read)
    second_text = STUDY.replace('"b", "c"', second_features)
    paths = write_study(directory), write_study(directory, second_text, "second.toml")
    run_cli("study", *paths, "--out", tmp_path, "--workers=1", expected_status=0)
    assert len(read_datasets) == expected_count
    assert {path.parent.name for path in tmp_path.glob("*/runs.csv")} == {"study", "second"}


@pytest.mark.usefixtures("without_report_page")
def test_user_defined_kind_needs_only_a_tag_and_a_fit_method(directory, tmp_path, monkeypatch):
    class ColumnKind(Kind, frozen=True, tag="column"):
        index: int

        def fit(self, events, context, seed):
            assert (context.task, context.feature_count) == (BinaryClassification(), 3)
            return TrainedModel(lambda X: X[:, self.index])

    monkeypatch.setattr("photrig.studies.plan.MODEL_KINDS", (ColumnKind,))
    text = STUDY.partition("[[models]]")[0] + '[[models]]\nkind = "column"\nindex = [1, 2]'
    results = open_study(write_study(directory, text)).run(tmp_path)
    aucs = {r.get("index"): r.get("auc") for r in results if not r.skip_reason}
    assert aucs[1] > 0.7 > aucs[2]


def test_output_conflicts_are_rejected(directory, tmp_path):
    path = write_study(directory)
    result = run_cli("study", path, "--out", path, "--workers=1", expected_status=2)
    assert f'--out "{path}" is a file' in result.output
    result = run_cli("study", path, path, "--out", tmp_path, expected_status=2)
    assert 'same name, "study"' in result.output


@pytest.mark.usefixtures("without_report_page")
def test_dask_gives_the_same_results(directory, tmp_path):
    study = open_study(write_study(directory))
    local_cluster = LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address="127.0.0.1:0",
    )
    with local_cluster, cluster.using(local_cluster):
        remote = study.run(tmp_path / "remote")
        assert local_cluster.workers[0].state.executed_count >= 12
    assert [r.get("auc") for r in remote] == [r.get("auc") for r in study.run(tmp_path / "local")]


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({"features": ("b",)}, {"features": ("b",), "signal": ("1",)}),
        ({"drop": ("b",)}, {"features": ("a", "c")}),
        ({"label": "kind", "classes": ("x", "y")}, {"classes": ("x", "y"), "signal": ()}),
        ({"target": "c"}, {"features": ("a", "b"), "signal": ()}),
    ],
)
def test_requested_data_options_override_the_study_file(directory, overrides, expected):
    path = write_study(directory, STUDY.replace("[data]", '[data]\nsignal = ["1"]'))
    options = open_study(path, DataRequest(options=DataOptions(**overrides))).dataset.options
    assert {key: getattr(options, key) for key in expected} == expected


@pytest.mark.usefixtures("without_report_page")
def test_only_runs_that_lack_a_class_are_skipped(directory, tmp_path):
    text = STUDY.replace('label = "label"', 'define = ["rare = energy > 4"]\nlabel = "rare"')
    text = 'sampling = "resampled"' + text.replace("[100, 300, 5000]", "[10, 600]")
    results = open_study(write_study(directory, text.replace("seeds = 2", "seeds = 6"))).run(
        tmp_path
    )
    assert all(result.get("auc") > 0.5 for result in results[-12::2])
    (message,) = format_skip_messages(results)
    assert re.match(r"Size 10 was not run for \d of 6 seeds: seed \d has a class with", message)


@pytest.mark.parametrize("sampling", ["fixed", "resampled", "disjoint"])
def test_no_event_is_repeated_or_shared_between_training_and_test(directory, sampling):
    events = open_study(write_study(directory)).events
    key_by_feature = dict(zip(events.X[:, 0], events.event_keys, strict=True))
    protocol = StudyProtocol((100,), seeds=2, sampling=sampling, test="size")
    sampler = EventSampler(events, protocol, BinaryClassification())
    keys_by_seed = []
    for seed in range(2):
        split = sampler.build_split(100, seed)
        features, is_validation = split.development.X[:, 0], split.development.validation
        partitions = [features[~is_validation], features[is_validation], split.test.X[:, 0]]
        assert [len(set(partition)) for partition in partitions] == [100, 25, 100]
        keys = [{key_by_feature[value] for value in partition} for partition in partitions]
        assert len(set.union(*keys)) == sum(map(len, keys))
        keys_by_seed.append(set.union(*keys))
    assert (keys_by_seed[0] == keys_by_seed[1]) == (sampling == "fixed")
    assert keys_by_seed[0].isdisjoint(keys_by_seed[1]) == (sampling == "disjoint")
    assert bool(sampler.get_skip_reason(100, 5)) == (sampling == "disjoint")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seeds =", "seed =", 'no key "seed"; the closest is "seeds"'),
        ("shots = 10", "shot = 10", r'number 2: no key "shot"; the closest is "shots"'),
        ("shots = 10", "shots = [10, 0]", "shots cannot be 0"),
        ("shots = 10", "shots = 10\nloss = nan", "loss cannot be nan"),
        ("shots = 10", "shots = 10\nmodes = 2", "qelm: modes must be at least .* 3, not 2"),
        ("shots = 10", "shots = []", "shots is an empty list"),
        ("shots = 10", f"shots = {list(range(1, 999))}\nbins = {list(range(2, 60))}", "100,000"),
        ('"qelm"', '"qlem"', 'no kind "qlem"; the closest is "qelm"'),
        ('"pnr"', '"PNR"', "expected one of homodyne, pnr, histogram"),
        ("[100,", "[-100,", r"sizes cannot be \[-100"),
        ("[100,", "[300,", "sizes lists a value twice"),
        ("seeds = 2", "components = [4]", "4 components need"),
        ('label = "label"', 'lable = "label"', r'\[data\]: no key "lable"'),
        ('"c"]', '"d"]', 'no column "d"'),
        ('x = "shots"', 'x = "shoots"', 'figure "shots": no column "shoots"'),
        ('x = "shots"', 'y = "rms"', 'no measured column "rms"'),
        ('x = "shots"', 'y = "measurement"', 'no measured column "measurement"'),
        ('x = "shots"', 'along = "auc"', 'no key "auc"'),
        ('label = "label"', 'target = "energy"', 'no measured column "accuracy"'),
        ('label = "label"', 'label = "kind"\nclasses = ["x", "y", "z"]', "needs two classes"),
        ('label = "label"', 'label = "kind"\nsignal = ["t"]', '"t"'),
        ('label = "label"', 'label = "label"\nweight = "wieght"', '"wieght"'),
        ('["event"]', '["evnt"]', 'no column "evnt"'),
        ('features = ["a", "b", "c"]', "", 'label leak: "energy"'),
        ("shots = 10", 'measurement = "histogram"\nmodes = 512\nbins = 64', "over the limit"),
        ("size = 300", "size = 30", "no run has size = 30"),
        ("size = 300", "sise = 300", 'no key "sise"'),
        ('name = "roc"', 'name = "../roc"', "name cannot be"),
        ('name = "roc"', 'name = "spread"', "already named"),
        ("[data]", "[data", "not a valid study"),
    ],
)
def test_invalid_study_is_rejected_before_any_run(directory, tmp_path, old, new, message):
    valid_path, invalid_path = (
        write_study(directory),
        write_study(directory, (STUDY + FIGURES).replace(old, new), "bad.toml"),
    )
    result = run_cli("study", valid_path, invalid_path, "--out", tmp_path, expected_status=2)
    assert re.search(message, result.output)
    assert not list(tmp_path.iterdir())


INVALID_VALUES = [
    "0",
    "-1",
    "1e999",
    "9" * 30,
    '""',
    '"qelm"',
    "[]",
    "[[1]]",
    "{}",
    "{a=1}",
    "true",
    "12:00:00",
]


@settings(max_examples=300)
@given(st.data())
def test_mutated_study_file_is_valid_or_raises_input_error(directory, data):
    lines = (STUDY + FIGURES).splitlines()
    line_index = data.draw(st.integers(0, len(lines) - 1))
    key = re.sub(r"\W|=.*", "", lines[line_index]) or data.draw(
        st.sampled_from(["test", "bench", "kind"])
    )
    lines[line_index] = f"{key} = {data.draw(st.sampled_from(INVALID_VALUES))}"
    try:
        plan = read_plan(write_study(directory, "\n".join(lines), "fuzzed.toml"))
        plan.check(plan.data_options)
    except InputError as error:
        assert "fuzzed.toml" in str(error)  # noqa: PT017
    else:
        assert plan.list_runs()


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[2].glob("models/photonic-*.toml")), ids=lambda p: p.stem
)
def test_bundled_photonic_studies_are_valid(path, request, caplog):
    own_files = read_plan(path).protocol.files
    files = (str(request.getfixturevalue("shared") / "data/higgsml.csv"),) if own_files else ()
    assert open_study(path, DataRequest(files)).plan.figures
    assert not caplog.text
