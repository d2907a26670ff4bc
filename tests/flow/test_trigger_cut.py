import json

import numpy as np
import pandas as pd
import pytest
from cli_runner import run_cli
from cuts import build_uncut_design, generate_columns, write_objects
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from photrig import load
from photrig.design.port_table import list_external_logic
from photrig.events.dataset import open_dataset
from photrig.events.option_resolution import replace_options
from photrig.events.options import DataOptions, DataRequest
from photrig.flow.rate import set_working_points
from photrig.metrics.goals import RateOptions

CROSSING_HZ = 2760 * 11246
RATE_SAMPLE = "--rate-sample minbias.parquet"


@pytest.fixture(autouse=True)
def minbias(tmp_path, monkeypatch):
    """Write a design, labelled objects and a rate sample, and return the rate sample."""
    monkeypatch.chdir(tmp_path)
    build_uncut_design().save("design.json")
    write_objects("objects.parquet")
    frame = pd.DataFrame(generate_columns(12_000, seed=1)).query("label == 0")
    frame.to_parquet("minbias.parquet", index=False)
    return frame


def measure_rate(design_path, arguments=""):
    """Return the report of `photrig rate` on the rate sample."""
    result = run_cli(f"rate {design_path} {RATE_SAMPLE} {arguments} --json", expected_status=0)
    return json.loads(result.stdout)["rates"]


def assert_fires_at_quoted_rate(design_path, minbias):
    """Check `design.accept` and `emulate` against the rate on the whole sample."""
    (point,) = measure_rate(design_path)["working_points"]
    design = load(design_path)
    seen = minbias.query(design.upstream_cut) if design.upstream_cut else minbias
    accepted = design.accept(seen)
    assert accepted.any()
    assert point["rate"]["value"] == pytest.approx(CROSSING_HZ * accepted.sum() / len(minbias))
    run_cli(f"emulate {design_path} minbias.parquet --out scores.parquet", expected_status=0)
    assert pd.read_parquet("scores.parquet")["accept"].tolist() == accepted.tolist()


@given(
    cut=st.sampled_from([None, "iso < 0.4", "pt > 150 or abs(eta) < 1.1 and n != 3", "word & 5"]),
    upstream_cut=st.sampled_from([None, "sqrt(met) < 7"]),
    min_objects=st.sampled_from([None, 1, 2]),
    weighting=st.sampled_from([None, "signed", "hertz"]),
    accept_saturated=st.sampled_from([(), ("iso",)]),
    goal=st.sampled_from([{"rate": ("2MHz",)}, {"threshold": ("12",)}]),
    chunk_size=st.sampled_from([1500, 2**16]),
)
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_accept_bits_grouped_and_weighted_give_the_quoted_rate(
    minbias, cut, upstream_cut, min_objects, weighting, accept_saturated, goal, chunk_size
):
    rng = np.random.default_rng(0)
    row_count = len(minbias)
    ids = rng.integers(0, row_count // 2, row_count) if min_objects else np.arange(row_count)
    weights = rng.choice([-1.0, 2.0, 3.0] if weighting else [1.0], row_count)[ids] * 4000
    frame = minbias.assign(crossing=ids, w=weights, pt=minbias.pt.mask(minbias.n == 0, -999))
    frame.drop(columns=[] if weighting else ["w"]).to_parquet("sample.parquet")
    data = DataOptions(cut=cut, event_id=("crossing",) * bool(min_objects))
    write_objects("objects.parquet", crossing=np.arange(6000) // 2)
    options = RateOptions(
        **goal,
        rate_sample=("sample.parquet",),
        rate_weight="w" if weighting else None,
        weights_in_hz=weighting == "hertz",
        rate_precision=1,
        min_objects=min_objects,
        accept_saturated=accept_saturated,
        upstream_cut=upstream_cut,
    )
    design = build_uncut_design()
    dataset = open_dataset(
        DataRequest(("objects.parquet",), data, chunk_size=chunk_size), design.data
    )
    design, performance = set_working_points(design, dataset, options)

    request = DataRequest(("sample.parquet",), replace_options(data, weight=options.rate_weight))
    halves = open_dataset(request, dataset.options, labelled=False, keep_rejected=True).read()
    frame["is_measured"] = (halves.sampling_priorities < 0.5) | ("threshold" in goal)
    frame["accept"] = design.accept(frame) & frame.eval(design.upstream_cut or "w == w")
    events = frame.groupby("crossing").agg({"accept": "sum", "w": "first", "is_measured": "first"})
    measured = events[events.is_measured]
    passing_weight = measured.w[measured.accept >= design.working_points[0].min_objects].sum()
    hz_per_weight = CROSSING_HZ / measured.w.sum()
    if weighting == "hertz":
        hz_per_weight = len(events) / len(measured)
    assert passing_weight > 0
    assert performance.working_points[0].rate.value == pytest.approx(passing_weight * hz_per_weight)


def test_rate_saves_the_cut_and_a_second_run_keeps_replaces_or_removes_it(minbias, caplog):
    first = measure_rate("design.json", "--cut 'iso<0.1' --cut 'n>1' --rate 2MHz --out cut.json")
    assert first["counting"]["compiled_cut"] == "(iso<0.1) and (n>1)"
    assert not load("cut.json").accept(minbias.query("iso >= 0.1 or n <= 1")).any()
    assert_fires_at_quoted_rate("cut.json", minbias)
    for arguments in ("", "--cut 'n > 1 && iso < 0.1'"):
        assert measure_rate("cut.json", f"{arguments} --rate 2MHz --out same.json") == first
        assert load("same.json") == load("cut.json")
    measure_rate("cut.json", "--cut tight --out other.json")
    assert load("other.json").features == ("pt", "iso", "tight")
    assert_fires_at_quoted_rate("other.json", minbias)
    measure_rate("cut.json", "--cut '' --threshold 30 --out none.json")
    assert load("none.json") == load("design.json")
    assert "not those of" not in caplog.text
    measure_rate("design.json", "--cut tight")
    assert "not those of design.json, whose accept bits have no cut" in caplog.text


def test_mistag_and_efficiency_of_a_design_with_a_cut_are_those_of_its_accept_bits():
    measure_rate("design.json", "--cut 'abs(eta) < 1' --out cut.json")
    result = run_cli("rate cut.json objects.parquet --json", expected_status=0)
    (point,) = json.loads(result.stdout)["rates"]["working_points"]
    design = load("cut.json")
    options = replace_options(design.data, features=design.features)
    test = open_dataset(DataRequest(("objects.parquet",)), options).read().test
    for label, key in enumerate(["rate", "efficiency"]):
        assert point[key]["value"] == pytest.approx(design.accept(test.X[test.y == label]).mean())


def test_cut_that_cannot_be_compiled_needs_to_be_declared_upstream(minbias, tmp_path):
    build_uncut_design(cut="sqrt(met) < 7 and n > 1").save("design.json")
    result = run_cli(f"rate design.json {RATE_SAMPLE} --out cut.json", expected_status=2)
    assert 'contains "sqrt(met)"' in result.output
    assert "--upstream-cut" in result.output
    assert not (tmp_path / "cut.json").exists()
    measure_rate("design.json", "--upstream-cut 'sqrt(met)<7' --out cut.json")
    assert (load("cut.json").cut.text, load("cut.json").upstream_cut) == ("n > 1", "sqrt(met)<7")
    assert_fires_at_quoted_rate("cut.json", minbias)
    assert '"sqrt(met)<7" must be applied upstream' in run_cli("budget cut.json").output


def test_definition_is_compiled_if_possible_and_else_gets_a_port(minbias):
    definitions = "--define 'central_eta=abs(eta)<2' --define 'root=sqrt(met)'"
    measure_rate("design.json", f"{definitions} --cut 'central_eta && root<7' --out cut.json")
    assert load("cut.json").features == ("pt", "iso", "eta", "root")
    assert_fires_at_quoted_rate("cut.json", minbias.assign(root=np.sqrt(minbias.met)))
    assert 'Input "root" is "sqrt(met)"' in run_cli("budget cut.json").output


def test_working_point_keeps_its_min_objects(minbias):
    minbias.assign(crossing=np.arange(len(minbias)) // 4).to_parquet("minbias.parquet")
    pairs = measure_rate("design.json", "--event-id crossing --min-objects 2 --out pairs.json")
    assert load("pairs.json").working_points[0].min_objects == 2
    assert measure_rate("pairs.json", "--event-id crossing") == pairs
    arguments = "--event-id crossing --keep --threshold single=30 --min-objects 1 --out both.json"
    double, single = measure_rate("pairs.json", arguments)["working_points"]
    assert double["rate"] == pairs["working_points"][0]["rate"] != single["rate"]
    assert [point.min_objects for point in load("both.json").working_points] == [2, 1]


def test_quantize_compiles_the_saved_cut_and_retrain_keeps_it(minbias):
    run_cli("fit objects.parquet --features pt,iso --cut 'abs(eta)<2 && word&2' --out model.json")
    quantize = "quantize model.json objects.parquet --bits 10 --reloadable"
    formats = "--input-format eta=s8:0.0435 --input-format iso=u10:0.003"
    run_cli(f"{quantize} {formats} {RATE_SAMPLE} --rate 2MHz --out cut.json", expected_status=0)
    design = load("cut.json")
    assert [port.step for port in design.inputs[1:]] == [0.003, 0.0435, 2]
    assert_fires_at_quoted_rate("cut.json", minbias)
    retrain = f"objects.parquet {RATE_SAMPLE} --rate 3MHz --out new"
    run_cli(f"retrain cut.json {retrain}", expected_status=0)
    retrained = load("new/design.json")
    assert (retrained.inputs, retrained.cut) == (design.inputs, design.cut)
    assert_fires_at_quoted_rate("new/design.json", minbias)
    run_cli(f"{quantize} --out uncut.json", expected_status=0)
    result = run_cli(f"retrain uncut.json {retrain}", expected_status=2)
    assert "retraining keeps the firmware, whose accept bits have no cut" in result.output


def test_cut_on_objects_and_on_their_event_reads_lists(tmp_path):
    pt = [[90.0, 10.0], [], [80.0], [70.0, 60.0], [5.0]]
    frame = pd.DataFrame({"pt": pt, "iso": [[0.0] * len(row) for row in pt], "n": [1, 1, 0, 1, 1]})
    frame.to_parquet("minbias.parquet")
    (point,) = measure_rate("design.json", "--cut 'n > 0 && pt[1] < 50'")["working_points"]
    assert (point["rate"]["passed"], point["events"]) == (1, 5)


def test_column_whose_name_looks_like_a_formula_is_not_external_logic(minbias):
    minbias.rename(columns={"n": "n/2"}).to_parquet("minbias.parquet")
    measure_rate("design.json", "--cut '`n/2` > 1' --out cut.json")
    assert load("cut.json").features[-1] == "n/2"
    assert list_external_logic(load("cut.json")) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (f"{RATE_SAMPLE} --cut 'n > 50' --rate 2MHz", 'no event passes the cut "n > 50"'),
        (f"{RATE_SAMPLE} --cut 'n > 1' --input-format m=u4", 'no input "m"'),
        (f"{RATE_SAMPLE} --cut 'pt > 1' --input-format pt=u4", "needs a new quantization"),
        (f"{RATE_SAMPLE} --upstream-cut 'pt >'", "nor a well-formed formula"),
        (f"objects.parquet {RATE_SAMPLE} --cut 'label == 1'", "column to predict"),
        ("objects.parquet --upstream-cut 'n > 1'", "--upstream-cut needs --rate-sample"),
    ],
)
def test_bad_input_exits_2_with_its_cause(arguments, message):
    assert message in run_cli(f"rate design.json {arguments}", expected_status=2).output
