import json

import numpy as np
import pandas as pd
import pytest
from cli_runner import run_cli
from designs import build_quadratic_design, draw_codes
from event_files import generate_toy_columns, write_events
from matplotlib.figure import Figure
from reports import build_pooled_design

from photrig import (
    QELM,
    InputError,
    QELMRegressor,
    assess,
    measure_rates,
    quantize,
    scan_widths,
    verify_design,
    write_report,
)
from photrig.report.study_results import VerificationResults
from photrig.verify.results import VerificationResult, VerificationStatus

FEATURES = ["mass", "width"]
MARKUP = "<script>$\\x$"


@pytest.fixture(scope="module")
def frame():
    return pd.DataFrame(generate_toy_columns(4000, seed=1))


@pytest.fixture(scope="module")
def model():
    training = pd.DataFrame(generate_toy_columns(2000))
    return QELM().fit(training[FEATURES], training["label"])


@pytest.fixture(scope="module")
def design(model, frame):
    return quantize(model, frame, frame["label"], bits=8)


def test_the_designs_own_working_point_is_measured_on_every_row(design, frame):
    weights = np.random.default_rng(0).uniform(-0.2, 1, len(frame))
    labels = np.where(frame["label"], "top", "qcd")
    rates = measure_rates(design, frame, labels, sample_weight=weights)
    (point,), accepted, is_signal = rates.working_points, design.accept(frame), labels == "top"
    assert rates.design.working_points == design.working_points
    for estimate, rows in ((point.efficiency, is_signal), (point.rate, ~is_signal)):
        assert estimate.value == pytest.approx(np.average(accepted[rows], weights=weights[rows]))


def test_new_thresholds_are_measured_on_other_background_and_all_signal(design, frame):
    goals = {"loose": 0.2, "tight": "5%"}
    rates = measure_rates(
        design, frame, frame["label"], mistag=goals, turn_on={"tracks": [0, 9, 30]}
    )
    accepted, is_signal = rates.design.accept(frame), frame["label"] == 1
    assert [point.name for point in rates.design.working_points] == list(goals)
    for point, bits, goal in zip(rates.working_points, accepted.T, (0.2, 0.05), strict=True):
        assert point.efficiency.value == pytest.approx(bits[is_signal].mean())
        assert point.events == pytest.approx((~is_signal).sum() / 2, rel=0.1)
        assert bits[~is_signal].mean() == pytest.approx(goal, rel=0.25)
        assert sum(row.events for row in point.turn_ons[0].bins) == is_signal.sum()


def test_rates_in_hertz_equal_those_of_the_command(design, frame, tmp_path):
    design.save(tmp_path / "design.json")
    event_id = np.arange(len(frame)) // 4
    sample = write_events(tmp_path / "minbias.csv", dict(frame[FEATURES]) | {"event": event_id})
    options = "--event-id", "event", "--min-objects", 2, "--json"
    output = run_cli("rate", tmp_path / "design.json", "--rate-sample", sample, *options).stdout
    (expected,) = json.loads(output)["rates"]["working_points"]
    rates = measure_rates(design, rate_sample=frame, rate_event_id=event_id, min_objects=2)
    assert rates.working_points[0].rate.value == expected["rate"]["value"] > 0
    (point,) = measure_rates(
        design, frame, frame["label"], rate=3e6, rate_sample=frame
    ).working_points
    assert (point.goal, point.rate.value) == ("3000 kHz", pytest.approx(3e6, rel=0.2))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mistags": 0.1}, '"mistag"'),
        ({"rate": "10kHz"}, "`rate` needs `rate_sample`"),
        ({"rate_sample": "minbias.root"}, "not the path"),
        ({"turn_on": "trakcs"}, '"tracks"'),
        ({"min_objects": 2}, "needs `event_id`"),
        ({"event_id": [1, 2]}, "`event_id` must be shaped"),
        ({"sample_weight": [1, 2]}, "`sample_weight` must hold one value"),
    ],
    ids=str,
)
def test_invalid_arguments_are_refused(design, frame, options, message):
    with pytest.raises(InputError, match=message):
        measure_rates(design, frame, frame["label"], **options)


def test_other_units_and_models_are_refused(design, model, frame):
    with pytest.raises(InputError, match="another unit"):
        measure_rates(design, frame.assign(mass=1000 * frame["mass"]), frame["label"])
    with pytest.raises(InputError, match="not QELM; call quantize"):
        measure_rates(model, frame, frame["label"])


def test_a_scan_converges_to_the_float_model(model, frame):
    scan = scan_widths(model, frame, frame["label"], bits=[3, 12], mistag=0.1)
    narrow, wide = scan.rows
    assert narrow.resources.lut < wide.resources.lut
    assert wide.value == pytest.approx(scan.float_value, abs=1e-3)
    assert wide.working_point.signal_flips < narrow.working_point.signal_flips


def test_a_regression_has_a_scan_and_a_report_but_no_mistag(frame, tmp_path):
    X, y = frame[FEATURES].to_numpy(), frame["mass"] + frame["tracks"]
    model = QELMRegressor().fit(X, y)
    assert scan_widths(model, X, y, bits=8).metric == "RMS error"
    designs = [quantize(model, X, y, bits=bits) for bits in (10, 3)]
    with pytest.raises(InputError, match="no background"):
        measure_rates(designs[0], X, y)
    write_report(designs, X, y, tmp_path)
    wide, narrow = json.loads((tmp_path / "report.json").read_text())["designs"]
    assert wide["rms_error"] < narrow["rms_error"]


def test_a_report_compares_designs_of_other_features(design, frame, tmp_path):
    model = QELM().fit(frame[["width"]], frame["label"])
    designs = {MARKUP: quantize(model, frame, frame["label"], bits=6), "both": design}
    page = write_report(designs, frame, frame["label"], tmp_path, mistag=0.1, budget="1us")
    report = json.loads((tmp_path / "report.json").read_text())
    weak, strong = report["designs"]
    assert (weak["auc"], weak["lut"]) == (
        report["fixed"]["auc"],
        report["resources"]["estimate"]["lut"],
    )
    assert strong["lut"] == assess(design).check("lut").used
    efficiencies = [record["working_points"][0]["efficiency"]["value"] for record in (weak, strong)]
    assert efficiencies[0] < efficiencies[1]
    assert report["rates"]["working_points"][0]["threshold"] == 0
    assert "<script>" not in page.read_text()


def test_a_set_design_is_reported_by_set_feature(tmp_path):
    design = build_pooled_design(set_size=128)
    X = draw_codes(design, 400).astype(float)
    X[:, 41:] = 0
    write_report(design, X, design.emulate(X) > np.median(design.emulate(X)), tmp_path)
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["feature_response"].keys() == {"max(pt[*])", "max(eta[*])"}
    assert "pt[1]" not in (tmp_path / "report.html").read_text()


def test_verify_design_runs_a_back_end_and_reports_a_failure():
    results = verify_design(build_quadratic_design(), backends="qkeras")
    assert (results.passed, repr(results)) == (True, "<VerificationResults qkeras passed>")
    failure = VerificationResult(VerificationStatus.FAILED, 10, 1)
    assert not VerificationResults(results | {"hls": failure}).passed


def test_results_display_as_escaped_tables_and_plot_on_given_axes(frame):
    X, y = frame.rename(columns={"mass": MARKUP})[[MARKUP, "width"]], frame["label"]
    model = QELM().fit(X, y)
    design = quantize(model, X, y, bits=6)
    failure = VerificationResult(VerificationStatus.FAILED, 10, 1, reason=MARKUP)
    results = [
        (design, MARKUP),
        (assess(design), "Latency"),
        (measure_rates(design, X, y, turn_on=MARKUP), MARKUP),
        (scan_widths(model, X, y, bits=6), "Most sensitive"),
        (VerificationResults(hls=failure), MARKUP),
    ]
    for result, text in results:
        html = result._repr_html_()
        assert "<table>" in html
        assert text.replace("<", "&lt;").replace(">", "&gt;") in html
        assert "<script>" not in html
        assert len(repr(result)) < 200
        figure = Figure()
        other_axes, axes = figure.subplots(2)
        assert result.plot(axes) is axes
        assert (axes.has_data(), other_axes.has_data()) == (True, False)
        assert figure.axes == [other_axes, axes]
        with pytest.raises(InputError, match='`kind` "other"'):
            result.plot(axes, "other")
