from dataclasses import replace

import pytest
from designs import build_table_design

from photrig.ir.formats import Format
from photrig.ir.operations import Requantize
from photrig.lowering.result import SizedDesign
from photrig.report.size_curve import (
    SizeCurve,
    SizeCurvePoint,
    build_size_curve_section,
    find_chosen_index,
)
from photrig.task import BinaryClassification, MulticlassClassification


def build_point(name, lut_count, latency_ns, **metrics):
    return SizeCurvePoint(name, lut_count, latency_ns, metrics, metrics)


def test_a_compact_run_shows_both_kinds_its_final_size_and_the_limits(tmp_path):
    points = [
        build_point("Compact QELM", 20, 5.6, auc=0.8, accuracy=0.5),
        build_point("Table cascade", 900, 22.2, auc=0.9, accuracy=0.6),
    ]
    exported = replace(points[1], lut_count=930)
    curve = SizeCurve(
        points=points, exported=exported, chosen_index=1, max_luts=1000, max_latency_ns=12_500
    )
    section = build_size_curve_section(curve, MulticlassClassification(("a", "b", "c")))
    records = section.data["curve"]
    assert [(r["lut"], r["chosen"], r["option"]) for r in records] == [
        (20, False, None),
        (930, True, None),
    ]
    assert not section.summary
    names = ["curve", "curve_latency", "curve_accuracy", "curve_accuracy_latency"]
    assert [plot.name for plot in section.plots] == names
    for plot, limit in zip(section.plots[2:], ["1,000 LUT", "12,500 ns"], strict=True):
        plot.save(tmp_path / "curve.svg")
        for label in ("Compact QELM", "Table cascade", "Exported", f"Limit: {limit}"):
            assert label in (tmp_path / "curve.svg").read_text()


@pytest.mark.parametrize("point_count", [1, 40])
def test_the_quick_curve_gives_the_option_of_each_point(point_count):
    points = [build_point("Compact QELM", 9 + k, 5.6, auc=0.8) for k in range(point_count)]
    exported = build_point("QELM", 3000, 25, auc=0.9)
    curve = SizeCurve(points=points, exported=exported, is_selectable=True)
    section = build_size_curve_section(curve, BinaryClassification())
    option = f"--form compact --curve-point {point_count}"
    assert section.data["curve"][-1]["option"] == option
    assert section.summary[f"  point {point_count}"].endswith(option)
    *_, last_point, last_row = section.tables[0].rows
    assert (last_point[1], last_row[:3]) == (option, ["QELM", "exported", "3,000"])
    assert len(section.tables[0].rows) < 20


def test_the_chosen_design_is_found_if_a_score_format_is_specified():
    curve = [SizedDesign(build_table_design(seed), 90, 5.6, None) for seed in (1, 0)]
    searched = curve[1].design
    rounding = Requantize("rounded", (searched.score_layer,), (Format.from_bits(16, -8),))
    assert find_chosen_index(curve, searched.replace(layers=(*searched.layers, rounding))) == 1
    assert find_chosen_index(curve, build_table_design(2)) is None
