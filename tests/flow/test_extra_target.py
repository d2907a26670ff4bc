"""Class scores and a regression from one design, and the report's calibration section."""

import json

import numpy as np
import pytest
from cli_runner import run_cli
from trigger_data import generate_tagged_jets

from photrig import QELM, InputError, QELMRegressor, load, quantize
from photrig.backends.target import Target
from photrig.budget.estimate import estimate_lut_upper_bound
from photrig.metrics.roc import auc
from photrig.tables import ensemble, importance_sampling, substrate_search


@pytest.fixture(autouse=True, scope="module")
def shortened_search():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(importance_sampling, "POOL_EVENT_COUNT", 4000)
        patch.setattr(importance_sampling, "DISTILLATION_EVENT_COUNT", 2500)
        patch.setattr(ensemble, "NETWORK_STEP_COUNT", 200)
        patch.setattr(substrate_search, "PRUNING_STEP_COUNT", 3)
        yield


@pytest.fixture(scope="module")
def jets():
    return generate_tagged_jets(6000)


@pytest.fixture(scope="module")
def path(tmp_path_factory, jets):
    """The jets of class 0 have no true pT."""
    (X, classes, true_pt), path = jets, tmp_path_factory.mktemp("jets") / "jets.npz"
    columns = dict(zip(("raw_pt", "eta", "width"), X.T, strict=True))
    np.savez(path, label=classes, true_pt=np.where(classes, true_pt, -999), **columns)
    return path


@pytest.mark.parametrize("class_count", [2, 3])
def test_one_design_classifies_and_calibrates_within_the_limit(jets, class_count, tmp_path):
    X, classes, true_pt = jets
    y, target = np.minimum(classes, class_count - 1), np.where(classes, true_pt, np.nan)
    design = quantize(
        QELM().fit(X, y), X, y, form="compact", target=target, max_luts=110, mistag=0.1
    )
    design.save(tmp_path / "design.json")
    design, (X, classes, true_pt) = load(tmp_path / "design.json"), generate_tagged_jets(5000, 1)
    scores, y = design.decision_function(X), np.minimum(classes, class_count - 1)
    assert (design.outputs[-1], design.task.class_count) == ("target", class_count)
    assert estimate_lut_upper_bound(design, Target()) <= 110
    assert auc(y == class_count - 1, scores[:, -2]) > 0.94
    assert np.sqrt(np.mean((scores[:, -1] / true_pt - 1) ** 2)) < 0.065
    assert 0.04 < design.accept(X)[y < class_count - 1].mean() < 0.12


def test_commands_use_both_parts_of_the_design(path, tmp_path):
    output = tmp_path / "run"
    options = ["--classes", "0,1,2", "--target", "true_pt", "--form", "compact", "--mistag", "10%"]
    run_cli("run", path, *options, "--out", output, expected_status=0)
    design, report = load(output / "design.json"), json.loads((output / "report.json").read_text())
    assert (design.features, design.outputs[-1]) == (("raw_pt", "eta", "width"), "true_pt")
    assert report["fixed"]["accuracy"] > 0.75
    calibration = report["calibration"]
    assert (calibration["raw_feature"], calibration["feature"]) == ("raw_pt", "eta")
    assert calibration["events"] == pytest.approx(report["events"] * 2 / 3, rel=0.1)
    assert calibration["fixed"]["resolution"] < 0.06 < 0.12 < calibration["raw"]["resolution"]
    assert [b["fixed"]["mean"] for b in calibration["by_target"]] == pytest.approx(
        [1] * len(calibration["by_target"]), abs=0.035
    )

    options = ["--accept-output", "true_pt", "--mistag", "20%", "--out", tmp_path / "pt.json"]
    run_cli("rate", output / "design.json", path, *options, expected_status=0)
    design, (X, *_) = load(tmp_path / "pt.json"), generate_tagged_jets(5000, 1)
    assert design.working_points[-1].output == design.extra_target_index == 3
    assert design.accept(X).reshape(len(X), -1)[:, -1].mean() == pytest.approx(0.2, abs=0.04)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"form": "substrate"}, 'needs .form.="compact"'),
        ({"reloadable": True}, "cannot have .reloadable"),
        ({"score_format": "s8:0.125"}, "cannot have .score_format"),
        ({"target": np.ones(7)}, "must be shaped"),
        ({"target": np.full(6000, np.nan)}, "is missing or the same"),
        ({"target": ["high"] * 6000}, "must hold a number"),
    ],
)
def test_an_impossible_target_is_refused(jets, options, message):
    X, classes, true_pt = jets
    with pytest.raises(InputError, match=message):
        quantize(
            QELM().fit(X, classes), X, classes, **{"form": "compact", "target": true_pt} | options
        )


def test_a_regression_takes_no_second_target(jets):
    X, _, true_pt = jets
    with pytest.raises(InputError, match="needs a classifier"):
        quantize(QELMRegressor().fit(X, true_pt), X, true_pt, form="compact", target=true_pt)
