"""Repeated identifiers and weights are used or refused, and copies never cross splits."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cli_runner import run_cli
from event_files import open_event_files, read_events

from photrig import load
from photrig.errors import InputError
from photrig.events import dataset, repeated_ids
from photrig.events.column_roles import has_bookkeeping_name
from photrig.events.dataset import open_dataset
from photrig.events.options import DataRequest, SplitRule
from photrig.events.repeated_ids import IdRepetition, RepeatedIdDetector
from photrig.events.splits import assign_splits, hash_columns
from photrig.learn.duplicate_rows import find_first_copies
from photrig.studies.plan import StudyProtocol
from photrig.studies.sampling import EventSampler


def generate_frame(row_count=400, seed=0, feature_count=4, separation=1.0):
    rng = np.random.default_rng(seed)
    label = rng.integers(0, 2, row_count)
    X = rng.normal(separation * label[:, None], size=(row_count, feature_count))
    return pd.DataFrame(X).add_prefix("f").assign(label=label)


def write_frame(name, frame):
    if name.endswith(".csv"):
        frame.to_csv(name, index=False)
    else:
        frame.to_parquet(name, index=False)
    return name


def assert_groups_share_splits(groups, split):
    assert (pd.Series(split).groupby(np.asarray(groups)).nunique() == 1).all()
    assert np.bincount(split) / len(split) == pytest.approx([0.6, 0.2, 0.2], abs=0.09)


def measure_rate(design_path, arguments):
    result = run_cli(f"rate {design_path} --rate-sample {arguments} --json", expected_status=0)
    return json.loads(result.stdout)["rates"]["working_points"][0]["rate"]["value"]


@pytest.fixture(autouse=True)
def enter_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def design_path(tmp_path_factory):
    directory = tmp_path_factory.mktemp("design")
    path = write_frame(f"{directory}/train.parquet", generate_frame(1000))
    run_cli(f"fit {path} --out {directory}/m.json", expected_status=0)
    command = f"quantize {directory}/m.json {path} --bits 8 --reloadable --out {directory}/d.json"
    run_cli(command, expected_status=0)
    return directory / "d.json"


@pytest.fixture
def minbias():
    return generate_frame(5000, seed=1, separation=0).drop(columns="label")


@pytest.mark.parametrize(
    "name",
    [
        "EVENT",
        "eventNumber",
        "evt",
        "EventInfo.eventNumber",
        "runNumber",
        "luminosityBlock",
        "Weight",
        "genWeight",
        "MCWEIGHT",
        "mcEventWeight",
        "Generator_weight",
        "weight_mc",
        "evtWgt",
    ],
)
def test_bookkeeping_column_is_no_default_feature(name):
    frame = generate_frame(50).assign(**{name: 1})
    assert open_event_files(write_frame("a.parquet", frame)).features == ("f0", "f1", "f2", "f3")


@pytest.mark.parametrize("name", ["pt_weighted", "event_ht", "w", "puppiWeight", "pruned_mass"])
def test_physical_quantity_is_no_bookkeeping_column(name):
    assert not has_bookkeeping_name(name)


@pytest.mark.parametrize("name", ["event", "EventNumber"])
def test_consecutive_objects_of_a_rate_sample_are_one_event(design_path, minbias, name):
    write_frame("jets.parquet", minbias.assign(**{name: np.arange(5000) // 5}))
    by_event = measure_rate(design_path, "jets.parquet")
    assert by_event == measure_rate(design_path, f"jets.parquet --event-id {name}")
    by_row = measure_rate(design_path, write_frame("rows.parquet", minbias))
    assert by_row == measure_rate(design_path, "jets.parquet --event-id ''")
    assert by_event > 3 * by_row


def test_event_numbers_that_repeat_only_in_other_runs_or_files_are_unique(design_path, minbias):
    rows = np.arange(5000)
    write_frame("runs.parquet", minbias.assign(run=rows // 1000, lumi=1, event=rows % 1000))
    expected = measure_rate(design_path, write_frame("rows.parquet", minbias))
    assert measure_rate(design_path, "runs.parquet") == expected
    for index in range(2):
        write_frame(f"part{index}.parquet", minbias[index::2].assign(event=rows[:2500]))
    assert measure_rate(design_path, "part*.parquet") == pytest.approx(expected, rel=0.2)


@pytest.mark.parametrize(
    ("event", "problem"), [(np.arange(5000) % 1000, "not adjacent"), (7, "too few values")]
)
def test_ambiguous_identifier_of_a_rate_sample_is_refused(design_path, minbias, event, problem):
    write_frame("a.parquet", minbias.assign(event=event))
    message = run_cli(f"rate {design_path} --rate-sample a.parquet", expected_status=2).stderr
    assert all(text in message for text in (problem, '--event-id "event"', '--event-id ""'))
    measure_rate(design_path, "a.parquet --event-id ''")


def test_weight_of_a_rate_sample_must_be_chosen(design_path, minbias):
    weights = np.exp(-minbias.sum(axis=1))
    write_frame("a.parquet", minbias)
    write_frame("b.parquet", minbias.assign(genWeight=weights))
    command = f"rate {design_path} --rate-sample [ab].parquet --drop genWeight"
    message = run_cli(command, expected_status=2).stderr
    assert 'b.parquet: "genWeight" looks like an event weight; pass --rate-weight' in message
    unweighted = measure_rate(design_path, "a.parquet")
    assert measure_rate(design_path, "b.parquet --rate-weight ''") == unweighted
    assert measure_rate(design_path, "b.parquet --rate-weight genWeight") < unweighted / 5
    assert (
        measure_rate(design_path, write_frame("c.parquet", minbias.assign(weight=2))) == unweighted
    )


def test_weights_that_are_constant_within_each_file_are_refused():
    paths = [write_frame(f"{k}.csv", generate_frame(seed=k).assign(weight=k + 1)) for k in range(2)]
    with pytest.raises(InputError, match='"weight" looks like an event weight'):
        open_event_files(*paths)


def test_first_element_of_a_list_of_weights_is_offered():
    frame = generate_frame().assign(mcEventWeights=[[k % 3, 1.0] for k in range(400)])
    with pytest.raises(InputError, match=r'`weight`="mcEventWeights\[0\]"'):
        open_event_files(write_frame("a.parquet", frame))


@pytest.mark.parametrize("choice", ["--weight mcWeight", "--weight ''", "--drop mcWeight"])
def test_choice_of_a_labelled_weight_is_required_once(choice):
    write_frame("a.csv", generate_frame().assign(mcWeight=np.arange(400) % 3))
    assert (
        "--weight" in run_cli("fit a.csv --features f0,f1 --out m.json", expected_status=2).stderr
    )
    run_cli(f"fit a.csv {choice} --out m.json", expected_status=0)
    run_cli("quantize m.json a.csv --bits 8 --out d.json", expected_status=0)
    assert load("d.json").features == ("f0", "f1", "f2", "f3")


@pytest.mark.parametrize("has_identifier", [True, False])
def test_copies_with_random_labels_give_no_separation(has_identifier):
    frame = generate_frame(feature_count=16, separation=0)
    frame = frame.assign(event=frame.index) if has_identifier else frame
    write_frame("a.csv", pd.concat([frame] * 10))
    run_cli("fit a.csv --out m.json", expected_status=0)
    output = run_cli("quantize m.json a.csv --bits 10 --out d.json", expected_status=0).stdout
    auc = float(re.findall(r"([\d.]+) fixed", output)[-1])
    assert auc == pytest.approx(0.5, abs=0.13)  # 0.73 if copies cross splits.


@pytest.mark.parametrize("file_count", [1, 3])
def test_rows_with_one_identifier_share_a_split_but_are_separate_events(file_count):
    frames = [generate_frame(seed=k).assign(evt=np.arange(400)) for k in range(3)]
    frames = frames if file_count > 1 else [pd.concat(frames)]
    events = read_events(*(write_frame(f"{k}.parquet", frame) for k, frame in enumerate(frames)))
    assert_groups_share_splits(np.arange(1200) % 400, events.split)
    assert len(set(events.event_keys)) == 1200


@pytest.mark.parametrize("is_large", [False, True])
def test_identical_rows_share_a_split_in_any_format_and_later_subset(monkeypatch, is_large):
    if is_large:  # Only the first rows are searched, and they have no copies.
        monkeypatch.setattr(dataset, "_MAX_PREFETCHED_VALUES", 16 * 100)
    frame = generate_frame()
    paths = write_frame("a.csv", frame), write_frame("b.parquet", frame[::-1].astype("float32"))
    training = open_event_files(*paths, chunk_size=70)
    split = training.read().split
    assert_groups_share_splits(np.r_[:400, 399:-1:-1], split)
    later = open_dataset(DataRequest(paths[1:]), training.options).read()
    assert np.array_equal(later.split, split[400:])


def test_objects_of_copied_entries_share_a_split_whatever_the_cut():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"pt": [rng.random(3) for _ in range(400)], "label": np.arange(400) % 2})
    path = write_frame("a.parquet", pd.concat([frame] * 2))
    events = read_events(path, features=("pt",))
    assert_groups_share_splits(np.arange(2400) // 3 % 400, events.split)
    selected = read_events(path, features=("pt",), cut="pt > 0.5")
    assert np.array_equal(selected.split, events.split[events.X[:, 0] > 0.5])


def test_oversampled_class_shares_splits_but_empty_events_do_not():
    frame = generate_frame(2000)
    empty = pd.DataFrame(0, range(3000), frame.columns)
    frame = pd.concat([frame, *[frame[:40]] * 50, empty])
    events = read_events(write_frame("a.parquet", frame))
    groups = np.r_[frame.index[:4000], 2000:5000]
    assert_groups_share_splits(groups, events.split)
    assert np.array_equal(find_first_copies(events.X), np.r_[frame.index[:4000], 4000:7000])


@pytest.mark.parametrize("levels", [(2,), (200,), (30, 10), None])
def test_discrete_features_and_distinct_rows_are_split_by_position(levels):
    frame = generate_frame(5000)
    if levels:
        codes = np.random.default_rng(1).integers(1, np.add(levels, 1), (5000, len(levels)))
        frame = pd.DataFrame(codes / 4).add_prefix("f").assign(label=frame.label)
    events = read_events(write_frame("a.parquet", frame))
    assert np.array_equal(
        events.split, assign_splits(hash_columns(0, [np.array([0]), np.arange(5000)]))
    )


def test_copied_file_of_hardware_codes_shares_splits():
    codes = np.random.default_rng(0).integers(0, [256, 100, 144], (5000, 3))
    frame = pd.DataFrame(codes).add_prefix("f").assign(label=np.arange(5000) % 2)
    events = read_events(write_frame("a.parquet", frame), write_frame("b.parquet", frame))
    assert_groups_share_splits(np.arange(10_000) % 5000, events.split)


@pytest.mark.parametrize("has_identifier", [True, False])
def test_study_keeps_copies_in_other_files_out_of_its_test_events(has_identifier):
    frame = generate_frame().assign(**{"event": np.arange(400)} if has_identifier else {})
    data = open_event_files(write_frame("a.parquet", frame), write_frame("b.parquet", frame))
    run = EventSampler(data.read(), StudyProtocol(sizes=(300,)), data.options.task).build_split(
        300, 0
    )
    assert not {*run.test.X[:, 0]} & {*run.development.X[:, 0]}


@pytest.mark.parametrize("has_identifier", [True, False])
def test_format_1_model_keeps_its_split_or_stops(has_identifier):
    frame = generate_frame().assign(**{"event": np.arange(400)} if has_identifier else {})
    write_frame("a.csv", pd.concat([frame] * 3))
    run_cli("fit a.csv --event-id '' --out m.json", expected_status=0)
    document = json.loads(Path("m.json").read_text()) | {"version": 1}
    del document["content"]["input_profiles"], document["content"]["data_options"]["split"]
    document["content"]["data_options"]["files"] = []
    Path("m.json").write_text(json.dumps(document))
    command = "quantize m.json a.csv --bits 8 --out d.json"
    assert "fit again" in run_cli(command, expected_status=2).stderr
    run_cli(f"{command} --event-id ''", expected_status=0)
    events = open_dataset(DataRequest(("a.csv",)), load("d.json").data).read()
    assert np.array_equal(
        events.split, assign_splits(hash_columns(0, [np.array([0]), np.arange(1200)]))
    )


def test_retraining_on_new_files_with_copies_saves_their_split(design_path):
    write_frame("new.parquet", pd.concat([generate_frame(seed=5)] * 3))
    run_cli(f"retrain {design_path} new.parquet", expected_status=0)
    assert load("retrained/design.json").data.split == SplitRule(feature_count=4)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([np.arange(5000)], IdRepetition.NONE),
        ([np.arange(5000)] * 2, IdRepetition.ACROSS_FILES),
        ([np.arange(5000) // 7], IdRepetition.CONSECUTIVE),
        ([np.arange(5000) % 2500], IdRepetition.SCATTERED),
        ([np.arange(5000) % 2], IdRepetition.TOO_FEW_VALUES),
    ],
)
def test_repetition_is_found_in_bounded_memory(monkeypatch, files, expected):
    monkeypatch.setattr(repeated_ids, "_MAX_KEY_COUNT", 100)
    detector = RepeatedIdDetector()
    for file_index, identifiers in enumerate(files):
        for chunk in np.split(identifiers, 100):
            detector.add_keys(file_index, hash_columns(0, [chunk]))
    assert detector.find_repetition() is expected


def test_large_identifiers_with_an_empty_cell_are_not_rounded_together():
    identifiers = [str(2**60 + row) if row != 250 else "" for row in range(400)]
    data = open_event_files(write_frame("a.csv", generate_frame().assign(event=identifiers)))
    assert (data.options.event_id, data.options.split) == ((), SplitRule())
