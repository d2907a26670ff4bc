import sys

import numpy as np
import onnx
import pytest
from cli_runner import run_cli
from cuts import build_uncut_design, compile_cut_on_file, write_objects
from designs import build_affine, build_design, build_quadratic_design, draw_codes, draw_ports
from edge_case_designs import EXPECTED_SCORES, build_edge_case_design, build_wide_design
from qonnx.core.modelwrapper import ModelWrapper
from qonnx.core.onnx_exec import execute_onnx
from qonnx.util.cleanup import cleanup_model
from rtl_designs import build_random_design
from set_designs import build_random_set_design, build_set_design, draw_set_codes, shuffle_elements

from photrig.backends.qonnx.model import build_qonnx_model
from photrig.errors import InputError
from photrig.flow.export import export
from photrig.flow.verify import verify
from photrig.frontends.registry import import_model
from photrig.ir.formats import Format
from photrig.ir.operations import Lookup, Product, Requantize, RoundingMode, Table
from photrig.ir.ports import FeaturePort
from photrig.verify.qonnx import compare_model


def assert_matches_emulator(design, codes):
    result = compare_model(design, codes, build_qonnx_model(design, "top"))
    assert (result.status, result.mismatches) == ("passed", 0), result


def run_event(model, codes):
    return execute_onnx(model, {"global_in": np.array([codes], np.float32)})["global_out"][0]


def test_the_exported_file_survives_the_cleanup_of_qonnx(tmp_path):
    design = build_edge_case_design(qkeras_compatible=False)
    design.save(tmp_path / "design.json")
    arguments = "--to", "qonnx", "--name", "top", "--out", tmp_path / "my dir"
    assert run_cli("export", tmp_path / "design.json", *arguments).exit_code == 0
    model = ModelWrapper(str(tmp_path / "my dir/top.onnx"))
    onnx.checker.check_model(model.model)
    assert model.get_tensor_datatype("global_in").name == "INT9"
    assert {node.op_type for node in model.graph.node if node.domain} == {"Quant"}
    with np.load(tmp_path / "my dir/test_vectors.npz") as vectors:
        assert (run_event(model, vectors["global_in"][-1]) == vectors["global_out"][-1]).all()
    cleaned = cleanup_model(model)
    for codes, expected in EXPECTED_SCORES[:6:2]:
        scores = dict(zip(design.outputs, run_event(cleaned, codes).tolist(), strict=False))
        assert {name: scores[name] for name in expected} == expected
    assert "| 1 | &lt;script&gt; | 8 |" in (tmp_path / "my dir/README.md").read_text()


def test_verify_runs_it_on_all_test_vectors():
    result = verify(build_quadratic_design(outputs=2, reloadable=True), backends=["qonnx"])
    assert str(result["qonnx"]) == "passed: 0 mismatches in 10,000 events"


@pytest.mark.parametrize("seed", range(12))
def test_random_designs_are_exact(seed):
    assert_matches_emulator(design := build_random_design(seed), draw_codes(design, 300))


@pytest.mark.parametrize("seed", [None, *range(8)])
def test_sets_are_exact_in_any_order_and_with_any_padding(seed):
    design = build_set_design() if seed is None else build_random_set_design(seed)
    codes = draw_set_codes(design, 150)
    assert_matches_emulator(design, np.vstack([codes, shuffle_elements(design, codes)]))


def test_a_cut_is_part_of_the_accept_bits(tmp_path):
    write_objects(path := tmp_path / "objects.parquet")
    design = compile_cut_on_file(build_uncut_design(), path, "(quality & 48) > 0 and pt > 30")
    assert_matches_emulator(design, draw_codes(design, 1000))


def test_large_selections_are_gathered(monkeypatch):
    monkeypatch.setattr("photrig.backends.qonnx.layers._MAX_SELECTION_WEIGHTS", 0)
    assert_matches_emulator(design := build_quadratic_design(), draw_codes(design, 300))


@pytest.mark.parametrize("rounding", RoundingMode)
def test_integers_beyond_float32_are_exact_in_float64(rounding, tmp_path, caplog):
    ports = [FeaturePort("a", Format.from_bits(30)), FeaturePort("b", Format.from_bits(14))]
    targets = Format(-(2**33), 2**32 + 1, 1), Format(-5, 2**27, 2)
    layers = [
        build_affine("sums", ["input"], [[12345, 2**30 + 1], [1, 1]], [3, 0], 0),
        Requantize("wide", ("sums",), targets, rounding),
        Requantize("narrow", ("sums",), (Format(0, 3, 42), Format(-(2**24), 2**24 - 1, 1))),
        Table("table", ("narrow",), (Lookup((0,), (2**40 + 1, 5, -(2**41) - 1, 0), 0),)),
        Product("square", ("input",), ((1, 1),)),
        build_affine(
            "scores", ["wide", "narrow", "table", "square"], np.eye(6, dtype=int), [0] * 6, -300
        ),
    ]
    design = build_design(ports, layers, 6)
    codes = draw_codes(design, 1000) >> np.random.default_rng(0).integers(0, 20, (1000, 2))
    assert_matches_emulator(design, codes)
    export(design, "qonnx", tmp_path)
    assert "float64 tensors" in caplog.text


def test_integers_beyond_float64_are_out_of_range(tmp_path):
    result = verify(design := build_wide_design(), backends=["qonnx"])["qonnx"]
    assert result.status == "not applicable"
    assert result.reason.startswith('layer "sums" has integers of 6')
    with pytest.raises(InputError, match="float64 is exact to 53; export it to hls"):
        export(design, "qonnx", tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_the_importer_reads_an_exported_network_with_the_same_outputs():
    rng = np.random.default_rng(0)
    targets = [Format(-(k % 3), 9 + 7 * k, 2 + k % 2) for k in range(6)]
    layers = [
        build_affine("hidden", ["input"], rng.integers(-32, 32, (6, 4)), range(6), -5),
        Requantize("clipped", ("hidden",), tuple(targets), RoundingMode.FLOOR),
        build_affine("readout", ["clipped"], rng.integers(-32, 32, (3, 6)), [1, 2, 3], -4),
    ]
    design = build_design(draw_ports(rng, 4, 8), layers, 3)
    codes = draw_codes(design, 500)
    network = import_model(build_qonnx_model(design, "top").proto).function
    expected = design.run(codes) * [output.step for output in design.output_formats]
    assert (network.compute_scores(codes.astype(float)) == expected).all()


def test_a_wrong_rounding_mode_fails_at_its_layer():
    model = build_qonnx_model(design := build_quadratic_design(), "top")
    (node,) = (k for k in model.proto.graph.node if k.output[0] == model.layer_tensors["moments"])
    next(a for a in node.attribute if a.name == "rounding_mode").s = b"FLOOR"
    result = compare_model(design, draw_codes(design, 100), model)
    assert (result.status, result.first_layer) == ("failed", "moments")


def test_a_data_type_that_is_too_narrow_fails():
    model = build_qonnx_model(design := build_quadratic_design(), "top")
    model.proto.graph.quantization_annotation[0].quant_parameter_tensor_names[0].value = "INT3"
    result = compare_model(design, draw_codes(design, 100), model)
    assert str(result) == 'failed: tensor "global_in" has values outside its data type, INT3'


def test_a_missing_extra_is_reported(monkeypatch):
    monkeypatch.setitem(sys.modules, "qonnx.core.onnx_exec", None)
    result = verify(build_quadratic_design(), backends=["qonnx"])["qonnx"]
    assert result.status == "tool missing"
    assert '".[onnx]"' in result.reason
