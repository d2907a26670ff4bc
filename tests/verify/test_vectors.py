import numpy as np
import pytest
from designs import build_affine, build_design, build_quadratic_design
from set_designs import assemble_set_design, build_set_design

from photrig.errors import InputError
from photrig.ir.formats import Format
from photrig.ir.operations import Reduction, Requantize
from photrig.ir.ports import FeaturePort
from photrig.verify.vectors import generate_test_vectors

DESIGN = build_quadratic_design()


def test_given_events_come_first_and_the_rest_is_deterministic():
    X = np.random.default_rng(0).normal(size=(5, 4))
    vectors = generate_test_vectors(DESIGN, X, codes=[[1, 2, 3, 4]])
    assert vectors[:6].tolist() == [*DESIGN.encode(X).tolist(), [1, 2, 3, 4]]
    assert len(vectors) >= 10_006
    assert (vectors == generate_test_vectors(DESIGN, X, codes=[[1, 2, 3, 4]])).all()
    with pytest.raises(InputError, match="is not a code"):
        generate_test_vectors(DESIGN, codes=[[-1, 0, 0, 0]])


def test_the_extremes_and_both_sides_of_the_threshold_are_included():
    vectors = generate_test_vectors(DESIGN)
    assert [port.format.low for port in DESIGN.inputs] in vectors.tolist()
    assert [port.format.high for port in DESIGN.inputs] in vectors.tolist()
    threshold = DESIGN.working_points[0].threshold
    assert {threshold - 1, threshold} <= set(DESIGN.run(vectors)[:, 0])


def test_rare_ties_are_included():
    inputs = [FeaturePort(f"x{i}", Format.from_bits(30)) for i in range(3)]
    layers = [
        build_affine("scaled", ["input"], np.diag([3, 5, 7]), [11, -5, 2], 0),
        Requantize("rounded", ("scaled",), (Format.from_bits(6, 22),) * 3),
    ]
    design = build_design(inputs, layers, 3)
    for steps in design.trace(generate_test_vectors(design))["scaled"].T / 2**22:
        assert {0.5, 1.5} <= set(steps[np.abs(steps) < 31] % 2)
        assert {-33, 32} <= set(np.rint(steps))


def test_sets_have_every_amount_of_padding_and_the_extremes_of_each_reduction():
    design = build_set_design(set_size=9)
    vectors = generate_test_vectors(design)
    is_present = design.data.set_layout.split_features(vectors)[1].any(axis=2)
    assert np.bincount(is_present.sum(axis=1)).min() > 5
    assert (is_present[:, -1] > is_present[:, 0]).sum() > 100
    pooled, formats = design.trace(vectors)["pooled"], design.formats["pooled"]
    for index in 1, 2, 3:  # The intervals of the others are not tight.
        assert pooled[:, index].min() == formats[index].low
        assert pooled[:, index].max() == formats[index].high


def test_rare_ties_within_a_subgraph_are_included():
    subgraph = [
        build_affine("scaled", ["input"], [[3]], [11], 0),
        Requantize("rounded", ("scaled",), (Format.from_bits(6, 22),)),
    ]
    design = assemble_set_design([], [Format.from_bits(30)], 3, subgraph, [Reduction.SUM])
    steps = (3 * generate_test_vectors(design) + 11) / 2**22
    assert {0.5, 1.5} <= set(steps[np.abs(steps) < 31] % 2)
