"""Designs that pool a set: all elements at once, and several per cycle."""

import json
import re
import subprocess

import numpy as np
import pytest
from designs import build_affine
from hypothesis import given, settings
from hypothesis import strategies as st
from set_designs import (
    assemble_set_design,
    build_random_set_design,
    build_set_design,
    draw_set_codes,
    shuffle_elements,
)

from photrig.backends.hls.options import HlsOptions
from photrig.backends.hls.project import write_firmware, write_hls_project
from photrig.backends.hls.testbench import TESTBENCH_FILES
from photrig.errors import InputError
from photrig.flow.verify import verify
from photrig.ir.formats import Format
from photrig.ir.operations import Reduction
from photrig.verify.hls import check_hls
from photrig.verify.options import VerificationOptions


def check_project(design, directory, **options):
    codes = draw_set_codes(design, 200)
    return check_hls(design, codes, VerificationOptions(hls_project=directory, **options))


def write_project(design, directory, **options):
    write_hls_project(design, draw_set_codes(design, 200), directory, HlsOptions("top", **options))


@pytest.fixture(scope="module", params=[None, 3], ids=["parallel", "streamed"])
def run_project(request, tmp_path_factory):
    """Compile a design of 8 elements; return it, and a function from input to output codes."""
    design, directory = build_set_design(set_size=8), tmp_path_factory.mktemp("project")
    write_project(design, directory, elements_per_cycle=request.param)
    command = ["g++", "-Ifirmware/ap_types", "-include", "firmware/top.cpp", "top_test.cpp"]
    subprocess.run([*command, "-o", "bench"], cwd=directory, check=True)

    def run_codes(codes):
        np.savetxt(directory / TESTBENCH_FILES.inputs, codes, "%d")
        np.savetxt(directory / TESTBENCH_FILES.outputs, np.zeros((len(codes), 3)), "%d")
        subprocess.run(["./bench"], cwd=directory, capture_output=True)
        return np.loadtxt(directory / TESTBENCH_FILES.results, np.int64, ndmin=2)

    return design, run_codes


@settings(max_examples=10, deadline=None)
@given(seed=st.integers(0, 2**32 - 1), set_size=st.integers(1, 8))
def test_order_and_padding_change_no_bit(run_project, seed, set_size):
    design, run_codes = run_project
    smaller = build_set_design(set_size=set_size)
    codes = draw_set_codes(smaller, 30, seed)
    padded = np.pad(codes, ((0, 0), (0, len(design.inputs) - codes.shape[1])))
    outputs = run_codes(np.vstack([padded, shuffle_elements(design, padded, seed)]))
    assert (outputs[:30] == outputs[30:]).all()
    assert (outputs[:30, :2] == smaller.trace(codes, object)["readout"]).all()


def test_empty_and_full_sets_cannot_overflow(run_project):
    design, run_codes = run_project
    elements = np.mgrid[0:128, -16:16].reshape(2, -1).T  # Every code, so every extreme term.
    codes = np.pad(np.tile(elements, 8), ((0, 0), (2, 0)))
    assert (run_codes(codes)[:, :2] == design.trace(codes, object)["readout"]).all()


@pytest.mark.parametrize(
    ("seed", "options"),
    [
        (None, {"top": "ports", "elements_per_cycle": 2}),
        (None, {"top": "event", "objects": 2}),
        (None, {"top": "event", "objects": 3, "min_objects": 2, "elements_per_cycle": 1}),
        (3, {"top": "ports"}),
    ],
)
def test_each_interface_is_exact(seed, options, tmp_path):
    design = build_set_design() if seed is None else build_random_set_design(seed)
    write_project(design, tmp_path, **options)
    result = check_project(design, tmp_path, **options)
    assert (result.status, result.mismatches) == ("passed", 0), result


def test_128_elements_of_16_features_compile_within_the_array_limit(tmp_path):
    weights = np.random.default_rng(0).integers(-1, 2, (3, 16))
    subgraph = [build_affine("mixed", ["input"], weights, [5, 0, -3], 0)]
    reductions = [Reduction.SUM, Reduction.SUM, Reduction.MAX]
    design = assemble_set_design([], [Format.from_bits(32)] * 16, 128, subgraph, reductions)
    write_project(design, tmp_path, top="ports")
    assert check_project(design, tmp_path, top="ports").status == "passed"
    sources = "".join(path.read_text() for path in tmp_path.glob("firmware/top*"))
    assert max(map(int, re.findall(r"(?:_t|>) \w+\[(\d+)\]", sources))) == 2048


def test_accumulators_that_are_not_restarted_fail(tmp_path):
    write_project(design := build_set_design(), tmp_path, elements_per_cycle=2)
    source = tmp_path / "firmware/top_layers.h"
    source.write_text(source.read_text().replace("if (!first[0]) y2", "y2"))
    result = check_project(design, tmp_path, elements_per_cycle=2)
    assert result.status == "failed"
    assert json.loads((tmp_path / "top_function.json").read_text())["calls_per_event"] == 3
    with pytest.raises(InputError, match="with `elements_per_cycle`=2, not `elements_per_cycle`=1"):
        verify(design, hls_project=tmp_path, elements_per_cycle=1)


def test_the_subgraph_is_one_module_that_binds_its_own_roms(tmp_path):
    write_project(build_set_design(set_size=128), tmp_path, top="ports")
    layers = (tmp_path / "firmware/top_layers.h").read_text()
    (function,) = re.findall(r"(?s)static void compute_pooled_Element\(.*?\n\}", layers)
    assert "INLINE off\n    #pragma HLS PIPELINE II=1\n    #pragma HLS BIND_STORAGE" in function
    assert layers.count("    compute_pooled_Element(") == 128
    assert "BIND_STORAGE" not in (tmp_path / "firmware/top_array.cpp").read_text()
    assert "in_x1_t in_x1[128]," in (tmp_path / "firmware/top.h").read_text()
    assert "| 3 | x1 | `in_x1[128]` |" in (tmp_path / "README.md").read_text()
    assert "x1[5]" not in (tmp_path / "README.md").read_text()


def test_a_subgraph_that_gives_the_identity_for_padding_has_no_mask(tmp_path):
    write_firmware(build_set_design(needs_mask=False), tmp_path, HlsOptions("top"))
    assert "is_padding" not in (tmp_path / "firmware/top_layers.h").read_text()


def test_a_set_feature_of_all_slots_must_fit_in_one_array(tmp_path):
    with pytest.raises(InputError, match="`objects`=33 gives each set feature 4,224 codes"):
        write_firmware(
            build_set_design(set_size=128), tmp_path, HlsOptions(top="event", objects=33)
        )


def test_qkeras_is_not_applicable():
    result = verify(build_set_design(), backends=["qkeras"])["qkeras"]
    assert result.status == "not applicable"
    assert '"pooled" pools a masked set' in result.reason
