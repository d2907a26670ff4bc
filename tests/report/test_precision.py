from dataclasses import replace

import numpy as np
from designs import build_affine, build_design
from reports import build_pooled_design, build_run_result

from photrig.ir.formats import Format
from photrig.ir.operations import Requantize
from photrig.ir.ports import FeaturePort
from photrig.report.precision import build_layers_section, build_precision_section


def test_flips_and_saturation_are_counted():
    layers = [
        build_affine("same", ["input"], [[1]], [0], 0),
        Requantize("clipped", ("same",), (Format(-4, 3, 0),)),
    ]
    design = build_design([FeaturePort("x", Format.from_bits(4))], layers)
    X = np.array([[-999], [-8.4], [0], [0], [1], [3], [4], [7.5], [1e6]])
    float_scores = np.array([0, -4, 0.4, 0.6, 0.3, 0.2, 3, 3, 3])
    result = replace(build_run_result(design, 9), X=X, float_scores=float_scores)
    decisions = build_precision_section(result).data["decisions"]
    assert decisions == {
        "default": {"threshold": 1, "score": 1, "accepted": 5, "gained": 2, "lost": 1}
    }
    assert build_precision_section(result).summary["Flips"].startswith("3 (75%) against 4 events")
    section = build_layers_section(result)
    assert section.data["clipped_features"] == {"x": 4}
    assert '"x" in 44.4%' in section.text
    layers = section.data["layers"]
    assert [layer["saturated_events"] for layer in layers.values()] == [2, 0, 4, 0]


def test_set_features_get_one_row_and_padding_does_not_saturate():
    # An element with eta <= 0 saturates in the subgraph, as padding would without the mask.
    X = np.array([[1, 5, 1, 6, 1, 0, 0], [1, 2, 1, 0, 0, 0, 0], [1, 99, 1, 1, -2, 99, 1]], float)
    result = replace(build_run_result(build_pooled_design(), 3), X=X)
    section = build_layers_section(result)
    assert section.data["clipped_features"] == {"pt[*]": 2, "eta[*]": 1}
    clipped = section.data["layers"]["pooled/clipped"]
    assert (clipped["saturated_values"], clipped["saturated_events"]) == (5, 2)
    ports = {row[0]: row[5] for row in section.tables[1].rows}
    assert ports == {"m": "0", "pt[*]": "1 (33.3%)", "eta[*]": "0"}


def test_the_segments_of_a_compander_are_not_counted_as_clipping():
    layers = [
        Requantize("feature_segments", ("input",), (Format(0, 1, 0),)),
        build_affine("readout", ["feature_segments"], [[1]], [0], 0),
    ]
    design = build_design([FeaturePort("x", Format.from_bits(4))], layers)
    assert build_layers_section(build_run_result(design)).data["clipped_features"] == {}
