import numpy as np
import pytest
from designs import build_affine, build_design

from photrig.design.working_points import WorkingPoint
from photrig.events.options import DataOptions
from photrig.ir.formats import Format
from photrig.ir.operations import Product
from photrig.ir.ports import FeaturePort
from photrig.report.feature_response import build_feature_response_section, iterate_quantile_bins

PORTS = [FeaturePort(name, Format.from_bits(10, signed=False)) for name in ("unused", "$pt")]
PT = np.rint(20 * (1 + np.random.default_rng(0).pareto(1.5, 4000))).clip(0, 1023)
X = np.column_stack([PT[::-1], PT])


def build_falling_design(**point_options):
    """Return a design that accepts 20 to 380 GeV: its score is 400 pT - pT^2."""
    layers = [
        Product("square", ("input",), ((1, 1),)),
        build_affine("readout", ["input", "square"], [[0, 400, -1]], [0], 0),
    ]
    point = WorkingPoint("default", 7600, **point_options)
    return build_design(PORTS, layers).replace(working_points=(point,))


def test_a_fall_in_the_last_half_percent_is_shown(tmp_path):
    section = build_feature_response_section(
        build_falling_design(), X, np.ones(4000, int), np.ones(4000), 1e6 * np.ones((4000, 1))
    )
    (name, bins), *other_curves = section.data["feature_response"].items()
    assert (name, other_curves) == ("$pt", [])
    assert sum(record["events"] for record in bins) == 4000
    assert [bins[0]["fixed"], bins[-1]["fixed"], bins[-1]["float"]] == [1, 0, 1]
    assert bins[-1]["high"] == PT.max()
    assert section.tables[0].rows[-1][-2:] == ["0.0%", "100.0%"]
    section.plots[0].save(tmp_path / "plot.svg")


def test_only_the_signal_counts_with_its_weights():
    y, weights = np.arange(4000) % 2, np.where(PT > 380, 3.0, 1.0)
    section = build_feature_response_section(build_falling_design(), X, y, weights)
    bins = section.data["feature_response"]["$pt"]
    for record in bins:
        rows = (y == 1) & (record["low"] <= PT) & (record["high"] >= PT)
        assert record["fixed"] == pytest.approx(np.average(PT[rows] <= 380, weights=weights[rows]))
        assert "float" not in record


def test_both_curves_accept_saturated_inputs():
    design = build_falling_design(accept_saturated=("$pt",))
    X_saturated = np.vstack([X, np.tile([0, 5000], (50, 1))])
    scores = design.decision_function(X_saturated)[:, None]
    section = build_feature_response_section(
        design, X_saturated, np.ones(4050, int), np.ones(4050), scores
    )
    last_bin = section.data["feature_response"]["$pt"][-1]
    assert last_bin["fixed"] == last_bin["float"] == 1


def test_a_regression_shows_its_response(tmp_path):
    design = build_design(PORTS, [build_affine("readout", ["input"], [[0, 1]], [0], 0)])
    design = design.replace(data=DataOptions(target="true_pt"))
    section = build_feature_response_section(design, X, 2 * PT, np.ones(4000), 3 * PT[:, None])
    for record in section.data["feature_response"]["$pt"]:
        actual = [record[key] for key in ("fixed", "target", "float")]
        assert actual == pytest.approx(record["mean"] * np.array([1, 2, 3]))
    section.plots[0].save(tmp_path / "plot.svg")


def test_padding_has_its_own_bin_and_missing_values_have_none():
    values = np.r_[np.zeros(5000), np.arange(1, 101), -np.arange(1, 101), np.full(30, -999)]
    bins = [values[rows] for rows in iterate_quantile_bins(values, -999)]
    assert sum(map(len, bins)) == 5200
    assert [len(part) for part in bins if 0 in part] == [5000]
    assert (len(bins[0]), len(bins[-1])) == (10, 10)
