"""The definition of `Pool`, and the errors for a damaged one."""

import json

import numpy as np
import pytest
from designs import build_affine
from hypothesis import given
from hypothesis import strategies as st
from set_designs import (
    assemble_set_design,
    build_random_set_design,
    build_set_design,
    draw_set_codes,
    shuffle_elements,
)

from photrig.design.design import Design
from photrig.errors import InputError
from photrig.ir.formats import Format
from photrig.ir.operations import Reduction


def build_shifted_design(bits, bias, set_size):
    """Build the sum and the maximum of x + `bias`."""
    subgraph = [build_affine("values", ["input"], [[1], [1]], [bias] * 2, 0)]
    return assemble_set_design([], [Format.from_bits(bits)], set_size, subgraph, list(Reduction))


@given(st.lists(st.integers(-8, 7), max_size=6), st.integers(1, 4), st.integers(-20, 20))
def test_padding_contributes_nothing(codes, padding_count, bias):
    design = build_shifted_design(4, bias, len(codes) + padding_count)
    values = [code + bias for code in codes if code]
    expected = [sum(values), max(values, default=bias - 8)]
    assert design.trace([codes + [0] * padding_count], object)["pooled"].tolist() == [expected]


@given(st.integers(0, 10**6))
def test_any_order_gives_the_same_codes_within_the_formats(seed):
    design = build_random_set_design(seed)
    codes = draw_set_codes(design, 12, seed)
    pooled = design.trace(codes, object)["pooled"]
    assert (design.trace(shuffle_elements(design, codes, seed))["pooled"] == pooled).all()
    for column, code_format in zip(pooled.T, design.formats["pooled"], strict=True):
        assert code_format.low <= column.min() <= column.max() <= code_format.high


@pytest.mark.parametrize("bias", [0, 2**53, -(2**53)])
def test_empty_and_full_sets_reach_the_bounds_of_a_wide_sum_exactly(bias):
    design = build_shifted_design(52, bias, 128)
    sums = design.trace(draw_set_codes(design, 3))["pooled"][:, 0].tolist()
    assert sums == [0, 128 * (bias - 2**51), 128 * (bias + 2**51 - 1)]
    assert design.score_formats[0] == Format(min(sums), max(sums), 0)


def test_a_sum_that_a_full_set_could_overflow_is_refused():
    with pytest.raises(InputError, match='layer "pooled": a value needs 63 bits'):
        build_shifted_design(52, 2**55, 128)


def test_a_saved_design_is_unchanged(tmp_path):
    design = build_set_design()
    design.save(tmp_path / "design.json")
    assert Design.load(tmp_path / "design.json") == design


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"elements": []}, "needs a set element"),
        ({"layers": []}, "needs a set element and a layer"),
        ({"elements": [[]]}, "needs an input"),
        ({"elements": [[2, 3], [4]]}, "same formats"),
        ({"elements": [[2, 3], [5, 4]]}, "same formats"),
        ({"elements": [[2, 3], [4, 99]]}, "only 12 inputs"),
        ({"elements": [[2, -1]]}, "only 12 inputs"),
        ({"elements": [[2], [4]]}, 'layer "pooled": layer "mixed": each output needs'),
        ({"reductions": ["sum"]}, "needs 6 reductions"),
        ({"reductions": ["mean"] * 6}, "mean"),
    ],
)
def test_a_damaged_pool_is_refused_with_the_cause(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        load_modified_design(tmp_path, lambda pool: pool.update(changes))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sources": ["pooled"]}, 'earlier layer "pooled"'),
        ({"name": "input"}, "must be unique"),
        ({"operation": "pool"}, "pool"),
        ({"registers": {"weights": [-9, 9], "bias": [-99, 99]}}, "cannot be reloadable"),
    ],
)
def test_a_damaged_subgraph_is_refused_with_the_cause(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        load_modified_design(tmp_path, lambda pool: pool["layers"][0].update(changes))


def load_modified_design(directory, edit_pool):
    path = directory / "design.json"
    build_set_design().save(path)
    document = json.loads(path.read_text())
    edit_pool(document["content"]["layers"][0])
    path.write_text(json.dumps(document))
    return Design.load(path)


def test_no_events_give_no_rows():
    design = build_set_design()
    assert design.trace(np.empty((0, len(design.inputs)), int))["pooled"].shape == (0, 6)
