import json
import re

import awkward as ak
import numpy as np
import pytest
import uproot
from cli_runner import run_cli
from designs import build_affine
from event_files import write_events

from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint
from photrig.events.dataset import open_dataset
from photrig.events.option_resolution import replace_options
from photrig.events.options import DataOptions, DataRequest
from photrig.files import compute_sha256
from photrig.flow.rate import compute_object_mistag, set_working_points
from photrig.flow.rate_datasets import RateDatasets
from photrig.ir.formats import Format
from photrig.ir.ports import FeaturePort
from photrig.metrics.goals import RateOptions

CROSSING_HZ = 2760 * 11246
DATA = DataOptions(label="label", features=("pt", "width"))


def write_columns(name, **columns):
    write_events(name, columns)


def generate_jets(event_count, mean_pt, seed):
    """Return shuffled jets, any number per event. Above pt = 200, the score decreases with pt."""
    rng = np.random.default_rng(seed)
    event = rng.permutation(np.arange(event_count).repeat(rng.poisson(1.5, event_count)))
    pt = rng.exponential(mean_pt, len(event)).round()
    width = np.clip(pt - 200, 0, None) * 2 + rng.integers(0, 8, len(event))
    return {"crossing": event, "pt": pt, "width": width, "w": np.where(event % 9, 2.0, -1.0)}


@pytest.fixture(autouse=True)
def design(tmp_path, monkeypatch):
    """A saved design whose score is pt - width, with pt saturating at 255."""
    monkeypatch.chdir(tmp_path)
    inputs = tuple(
        FeaturePort(name, Format.from_bits(8, signed=False), 99) for name in DATA.features
    )
    score = build_affine("readout", ["input"], [[1, -1]], [0], 0)
    design = Design(inputs, (score,), (WorkingPoint("default", 50),), data=DATA)
    design.save("design.json")
    background, signal = generate_jets(3000, 20, 0), generate_jets(3000, 120, 1)
    signal["crossing"] += 3000
    write_columns("minbias.parquet", **background)
    label = np.repeat([0, 1], [len(background["pt"]), len(signal["pt"])])
    write_columns(
        "jets.parquet", label=label, **{k: np.append(background[k], signal[k]) for k in signal}
    )
    return design


def run_rate(arguments):
    return run_cli("rate", "design.json", *arguments.split())


def measure_working_points(arguments):
    result = run_rate(f"{arguments} --json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["rates"]["working_points"]


TEN_EVENTS = [[90, 80, 70], [], [1], [2, 3], [], [], [4], [5], [], [6]]


@pytest.mark.parametrize(("min_objects", "passed"), [(1, 1), (3, 1), (4, 0)])
@pytest.mark.parametrize("empty_events", ["declared", "missing", "cut", "jagged"])
def test_ten_events_of_which_one_has_three_passing_jets_and_four_have_none(
    empty_events, min_objects, passed
):
    placeholder, options = {
        "declared": ([], "ten.parquet --event-id crossing --rate-events 10"),
        "missing": ([-999], "ten.parquet --event-id crossing"),
        "cut": ([200], "ten.parquet --event-id crossing --cut pt<100"),
        "jagged": ([], "ten.root"),
    }[empty_events]
    events = [objects or placeholder for objects in TEN_EVENTS]
    pt = ak.Array(events)
    ids = np.arange(10).repeat(ak.num(pt))
    flat = np.array(ak.flatten(pt))
    write_columns("ten.parquet", crossing=ids, pt=flat, width=np.minimum(flat, 0))
    with uproot.recreate("ten.root") as file:
        file["events"] = {"pt": pt, "width": 0 * pt}
    (point,) = measure_working_points(
        f"--rate-sample {options} --min-objects {min_objects} --chunk-size 2"
    )
    assert (point["events"], point["rate"]["passed"]) == (10, passed)
    assert point["rate"]["value"] == pytest.approx(CROSSING_HZ * passed / 10)


@pytest.mark.parametrize("min_objects", [1, 2])
def test_the_saved_threshold_and_its_rate_equal_a_count_at_any_chunk_size(design, min_objects):
    arguments = "--rate-sample minbias.parquet --rate-weight w --event-id crossing --rate 2MHz"
    arguments += f" --min-objects {min_objects} --out new.json"
    (point,) = measure_working_points(arguments)
    assert measure_working_points(f"{arguments} --chunk-size 97") == [point]

    options = DataOptions(weight="w", event_id=("crossing",))
    rows = open_dataset(DataRequest(("minbias.parquet",), options), DATA, labelled=False).read()
    _, first, event = np.unique(rows.event_keys, return_index=True, return_inverse=True)
    weights, is_measurement = rows.weights[first], rows.sampling_priorities[first] < 0.5

    def compute_rate(accepted, subset):
        passed = np.bincount(event, accepted) >= min_objects
        return CROSSING_HZ * weights[subset & passed].sum() / weights[subset].sum()

    accepted, codes = Design.load("new.json").accept(rows.X), design.emulate(rows.X)
    assert (
        compute_rate(accepted, ~is_measurement)
        <= 2e6
        < compute_rate(codes >= point["threshold"] - 1, ~is_measurement)
    )
    assert point["rate"]["value"] == pytest.approx(compute_rate(accepted, is_measurement))


@pytest.mark.parametrize("by_event", ["", "--event-id crossing"])
def test_rows_that_fail_a_cut_stay_in_the_efficiency_denominator(by_event):
    rows = np.arange(3000)
    # Filled with 99, a missing pt passes, unless its row stands for an event without objects.
    pt = np.choose(rows % 3, [60, 120, -999])
    write_columns("signal.parquet", crossing=rows, pt=pt, width=np.minimum(pt, 0), label=rows >= 0)
    options = DataOptions(event_id=("crossing",) * bool(by_event))
    test = open_dataset(DataRequest(("signal.parquet",), options), DATA, labelled=False).read().test
    arguments = f"--signal-file signal.parquet --rate-sample minbias.parquet {by_event}"
    for cut, lowest in (("", 60 if by_event else -999), ("--cut pt>100", 120)):
        (point,) = measure_working_points(f"{arguments} --threshold 0 {cut}")
        assert point["efficiency"]["value"] == pytest.approx(np.mean(test.X[:, 0] >= lowest))


def test_text_output_shows_the_counting_convention_and_the_turn_on():
    text = run_rate("jets.parquet --rate-sample minbias.parquet --turn-on pt:50,60,200").stdout
    assert "corresponds to 31.04 MHz. Each row is counted as an event" in " ".join(text.split())
    (point,) = measure_working_points("jets.parquet --turn-on pt:50,60,200")
    events = point["turn_ons"][0]["bins"][1]["events"]
    assert re.search(rf"^60 to 200 +{events} +100\.0+ ", text, re.MULTILINE)


def test_different_counting_of_efficiency_and_rate_is_reported(design):
    design.replace(data=replace_options(DATA, event_id=("crossing",))).save("design.json")
    write_columns("rows.parquet", pt=[90, 1], width=[0, 0])
    assert "Unlike" in run_rate("jets.parquet --rate-sample rows.parquet").stdout
    assert "Unlike" not in run_rate("jets.parquet --rate-sample minbias.parquet").stdout


def test_saved_event_id_acts_like_an_explicit_one(design):
    explicit = measure_working_points("jets.parquet --event-id crossing --mistag 20%")
    assert explicit != measure_working_points("jets.parquet --mistag 20%")
    design.replace(data=replace_options(DATA, event_id=("crossing",))).save("design.json")
    assert explicit == measure_working_points("jets.parquet --mistag 20%")


def test_goal_that_accepts_the_whole_sample_is_reported():
    write_columns("hz.parquet", pt=np.arange(4000) % 200, width=[0] * 4000, hz=[1] * 4000)
    arguments = "--rate-sample hz.parquet --rate-weight hz --weights-in-hz --rate"
    assert "everything" in run_rate(f"{arguments} 10kHz").stdout
    assert "everything" not in run_rate(f"{arguments} 1kHz").stdout


def test_report_records_the_digest_of_every_input_file(tmp_path):
    assert run_rate("jets.parquet --rate-sample minbias.parquet --report out").exit_code == 0
    files = json.loads((tmp_path / "out/report.json").read_text())["provenance"]["files"]
    names = ("design.json", "jets.parquet", "minbias.parquet")
    assert files == {name: compute_sha256(tmp_path / name) for name in names}


def test_multiclass_working_point_shows_its_output_name(design):
    score = build_affine("readout", ["input"], [[1, -1], [-1, 1], [0, 1]], [0] * 3, 0)
    design.replace(layers=(score,), outputs=("a", "b", "c")).save("design.json")
    assert (
        "b >= 5" in run_rate("--rate-sample minbias.parquet --threshold 5 --accept-output b").stdout
    )


def test_two_workers_give_the_same_figures():
    arguments = "jets.parquet --rate-sample minbias.parquet --event-id crossing --rate 2MHz"
    arguments += " --compare pt --turn-on pt"
    assert measure_working_points(
        f"{arguments} --workers 2 --chunk-size 999"
    ) == measure_working_points(arguments)


def test_weights_in_hertz_add_up():
    write_columns("hz.parquet", pt=[90, 90, 90, 1], width=[0] * 4, hz=[700, 400, -100, 1e6])
    (point,) = measure_working_points("--rate-sample hz.parquet --rate-weight hz --weights-in-hz")
    assert point["rate"]["value"] == 1000


def test_a_mistag_is_set_on_development_events_and_measured_on_test_events(design):
    dataset = open_dataset(DataRequest(("jets.parquet",), DataOptions(weight="w")), DATA)
    new_design, performance = set_working_points(design, dataset, RateOptions(mistag=("5%",)))
    (point,), events = performance.working_points, dataset.read()

    def compute_pass_fraction(subset, label, threshold):
        subset = subset[subset.y == label]
        return np.average(design.emulate(subset.X) >= threshold, weights=subset.weights)

    threshold = new_design.working_points[0].threshold
    assert (
        compute_pass_fraction(events.development, 0, threshold)
        <= 0.05
        < compute_pass_fraction(events.development, 0, threshold - 1)
    )
    assert point.rate.value == pytest.approx(compute_pass_fraction(events.test, 0, threshold))
    assert point.efficiency.value == pytest.approx(compute_pass_fraction(events.test, 1, threshold))


def test_without_a_rate_sample_nothing_is_in_hertz(tmp_path):
    result = run_rate("jets.parquet --mistag 1% --report out")
    assert result.exit_code == 0
    assert "Hz" not in result.output + (tmp_path / "out/report.json").read_text()


def test_a_sample_with_no_object_has_no_rate_and_still_a_report(tmp_path):
    write_columns("none.parquet", pt=[-999] * 50, width=[-999] * 50)
    (point,) = measure_working_points("jets.parquet --rate-sample none.parquet --report out")
    assert point["rate"]["value"] == 0 < point["rate"]["high"]
    assert (tmp_path / "out/plots/efficiency.pdf").exists()


def test_named_points_change_nothing_but_the_accept_bits(design):
    measure_working_points(
        "jets.parquet --mistag loose=10% --threshold raw=7 --keep --out new.json"
    )
    new_design = Design.load("new.json")
    assert [point.name for point in new_design.working_points] == ["default", "loose", "raw"]
    assert new_design.working_points[2].threshold == 7
    assert new_design.replace(working_points=design.working_points) == design


def test_accept_saturated_removes_the_efficiency_drop_above_the_input_range():
    text = " ".join(run_rate("jets.parquet --turn-on pt").output.split())
    assert "falls from pt = " in text
    assert "use --accept-saturated to accept those events" in text
    (point,) = measure_working_points(
        "jets.parquet --turn-on pt:0,255,9999 --accept-saturated pt --out new.json"
    )
    (curve,) = point["turn_ons"]
    assert (curve["saturation"], curve["falls_from"]) == (255, None)
    assert curve["bins"][-1]["efficiency"]["value"] == 1
    assert Design.load("new.json").accept([[5000, 5000]]).all()


@pytest.mark.parametrize(
    ("option", "expected_features"), [("", ("pt",)), ("--accept-saturated=", ())]
)
def test_new_threshold_inherits_accept_saturated_unless_overridden(
    design, option, expected_features
):
    design.replace(working_points=(WorkingPoint("default", 0, 0, ("pt",)),)).save("design.json")
    measure_working_points(f"jets.parquet --mistag 5% {option} --out new.json")
    assert Design.load("new.json").working_points[0].accept_saturated == expected_features


def test_a_regression_takes_a_threshold_but_has_no_mistag(design):
    design.replace(data=DataOptions(target="w", features=DATA.features)).save("design.json")
    assert run_rate("jets.parquet --threshold 9 --out new.json").exit_code == 0
    assert Design.load("new.json").working_points[0].threshold == 9
    assert "no background" in run_rate("jets.parquet --mistag 1% --out new.json").output


def test_a_column_that_equals_the_score_ties_with_the_design():
    (point,) = measure_working_points("jets.parquet --mistag 5% --compare pt-width --cut pt<200")
    (comparison,) = point["comparisons"]
    assert comparison["efficiency"] == comparison["reference_efficiency"] == point["efficiency"]
    assert comparison["threshold"] == point["threshold"] - 1
    assert (comparison["error"], comparison["signal_flips"]) == (0, 0)


def test_object_mistag_is_the_background_fraction_at_the_rate_threshold(design):
    class Model:
        def compute_scores(self, X):
            return design.decision_function(X)[:, None]

    request = DataRequest(("jets.parquet",), DataOptions(event_id=("crossing",)))
    dataset = open_dataset(request, DATA)
    options = RateOptions(rate=("2MHz", "9MHz"), rate_sample=("minbias.parquet",), min_objects=2)
    new_design, _ = set_working_points(design, dataset, options)
    events = dataset.read().development
    expected = new_design.accept(events.X[events.y == 0])[:, 0].mean()
    datasets = RateDatasets.from_dataset(dataset, options)
    assert compute_object_mistag(Model(), datasets) == pytest.approx(expected)
    assert compute_object_mistag(Model(), RateDatasets.from_dataset(dataset, RateOptions())) is None


@pytest.mark.parametrize(
    "arguments",
    ["mev.parquet", "--rate-sample mev.parquet", "mev.parquet --rate-sample mev.parquet"],
)
def test_feature_in_another_unit_is_refused(caplog, arguments):
    measure_working_points("jets.parquet --rate-sample minbias.parquet")
    assert not caplog.messages
    rows = np.arange(600)
    write_columns("mev.parquet", pt=1000 * (rows + 1), width=rows % 8, label=rows % 2)
    with pytest.raises(AssertionError, match=r'"pt" is 1000 to .* but its input range is'):
        measure_working_points(f"{arguments} --chunk-size 100")


def test_user_supplied_names_are_escaped_in_the_report(tmp_path):
    result = run_rate(
        "jets.parquet --mistag <script>$\\x$=5% --turn-on pt --compare pt --report out"
    )
    assert result.exit_code == 0
    assert "<script>$" not in (tmp_path / "out/report.html").read_text()
    assert {plot.stem for plot in tmp_path.glob("out/plots/*")} >= {
        "efficiency",
        "turn-on-1",
        "feature_1",
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("jets.parquet --rate 10kHz", "needs --rate-sample"),
        ("--rate-sample minbias.parquet --rate 40MHz", "above the bunch-crossing rate"),
        ("--rate-sample minbias.parquet --rate 10kHz", "requires 310,390 events"),
        ("--rate-sample minbias.parquet --rate-events 5", "but the sample holds"),
        ("--rate-sample minbias.parquet --weights-in-hz", "name it with --rate-weight"),
        ("--rate-sample minbias.parquet --min-objects 2", "needs --event-id"),
        ("--rate-sample minbias.parquet --event-id crosing", 'closest is "crossing"'),
        ("--rate-sample minbias.parquet --turn-on pt", "need DATA"),
        ("jets.parquet --turn-on pt:5,1", "ascending bin edges"),
        ("jets.parquet --accept-saturated pT2", 'closest is "pt"'),
        ("jets.parquet --accept-output top", 'no output "top"'),
        ("jets.parquet --threshold 999", "--threshold must be from -255 to 256, not 999"),
        ("jets.parquet --out jets.parquet", "also an input"),
    ],
)
def test_bad_input_exits_2_with_its_cause(arguments, message):
    result = run_rate(arguments)
    assert result.exit_code == 2
    assert message in result.output
