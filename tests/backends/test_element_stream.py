import numpy as np
import pytest
from designs import build_affine, build_table_design
from set_designs import build_set_design

from photrig.backends.element_stream import plan_element_stream
from photrig.design.cut import CompiledCut
from photrig.design.working_points import WorkingPoint
from photrig.errors import InputError
from photrig.flow.export import export
from photrig.flow.verify import verify
from photrig.ir.formats import Format
from photrig.ir.operations import Compare
from photrig.ir.ports import FeaturePort


def test_each_cycle_has_the_plain_features_and_the_next_elements():
    stream = plan_element_stream(build_set_design(set_size=5, plain_features=1), 2)
    assert stream.cycle_count == 3
    assert stream.split_codes(np.arange(1, 12)[None]).tolist() == [
        [[1, 2, 3, 4, 5], [1, 6, 7, 8, 9], [1, 10, 11, 0, 0]]
    ]


@pytest.mark.parametrize("elements_per_cycle", [None, 5, 6])
def test_a_whole_set_per_cycle_is_not_a_stream(elements_per_cycle):
    assert plan_element_stream(build_set_design(set_size=5), elements_per_cycle) is None


def test_a_design_with_a_cut_on_another_column_is_streamed_exactly():
    design = build_set_design()
    layers = (Compare("cut_passed", ("input",), (len(design.inputs),), (3,)),)
    ports = [*design.inputs, FeaturePort("quality", Format.from_bits(3, signed=False))]
    design = design.attach_cut(CompiledCut("quality >= 3", design.inputs, layers), ports)
    assert plan_element_stream(design, 2).port_indices == (0, 1, 2, 3, 4, 5, 12)
    result = verify(design, backends=["hls"], top="ports", elements_per_cycle=2)["hls"]
    assert (result.status, result.mismatches) == ("passed", 0), result


def build_design_that_copies_an_element():
    design = build_set_design(outputs=1)
    copy = build_affine("copy", ["input"], np.eye(12, dtype=int)[[4]], [0], 0)
    return design.replace(layers=(*design.layers, copy), working_points=(WorkingPoint("a", 1),))


def build_design_that_accepts_a_saturated_element():
    return build_set_design().replace(working_points=(WorkingPoint("a", 0, 0, ("x0[0]",)),))


@pytest.mark.parametrize("backend", ["hls", "cmssw", "emp"])
@pytest.mark.parametrize(
    ("build", "count", "message"),
    [
        (build_set_design, 0, "`elements_per_cycle`.* at least 1"),
        (build_table_design, 2, "needs a design that pools a set"),
        (build_design_that_copies_an_element, 2, r'layer "copy" reads input "x0\[1\]"'),
        (build_design_that_accepts_a_saturated_element, 2, r'"saturated" reads input "x0\[0\]"'),
    ],
)
def test_a_design_that_cannot_stream_is_refused(backend, build, count, message, tmp_path):
    with pytest.raises(InputError, match=message):
        export(build(), backend, tmp_path / "out", elements_per_cycle=count)
    assert not list(tmp_path.iterdir())
