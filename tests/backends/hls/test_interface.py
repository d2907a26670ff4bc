"""The named ports, and the top functions "ports" and "event"."""

import pytest
from designs import build_affine, build_design, build_quadratic_design, build_table_design
from edge_case_designs import build_edge_case_design

from photrig.design.working_points import WorkingPoint
from photrig.errors import InputError
from photrig.flow.export import export
from photrig.flow.verify import verify
from photrig.ir.formats import Format
from photrig.ir.ports import FeaturePort


def verify_project(design, project):
    return verify(design, backends=["hls"], hls_project=project)["hls"]


def test_the_header_and_the_readme_give_each_port_its_own_type(tmp_path):
    formats = {"Jet.PT": "u14:0.25", "eta": "s10:2^-6", "n": "u5"}
    ports = [FeaturePort(name, Format.parse(text)) for name, text in formats.items()]
    design = build_design(ports, [build_affine("readout", ["input"], [[2**12, 3, 0]], [0], 0)])
    export(design.replace(upstream_cut="iso<0.1"), "hls", tmp_path, name="top")
    header, readme, source = (
        (tmp_path / name).read_text()
        for name in ("firmware/top_ports.h", "README.md", "firmware/top.cpp")
    )
    assert "const int IN_JET_PT = 0;\ntypedef ap_uint<14> in_jet_pt_t;" in header
    assert "const int IN_ETA = 1;\ntypedef ap_int<10> in_eta_t;" in header
    assert "const int IN_N = 2;\ntypedef ap_uint<5> in_n_t;" in header
    assert "| 0 | Jet.PT | `in_jet_pt` | `ap_uint<14>` | 14 | 0.25 | 0 to 4095.75 |" in readme
    assert '"iso&lt;0.1" must be applied upstream' in readme
    assert "void top(\n    input_t features[3],\n    result_t outputs[2]\n)" in source
    assert "compute_readout(features, readout_out);" in source


def test_named_ports_are_exact_and_the_build_script_selects_them(tmp_path):
    design = build_edge_case_design()
    export(design, "hls", tmp_path, name="top", top="ports", port_protocol="ap_none")
    assert str(verify_project(design, tmp_path)) == "passed: 0 mismatches in 10,000 events"
    assert 'set project_name "top"\n' in (tmp_path / "project.tcl").read_text()
    assert "INTERFACE ap_none port=accept_tight\n" in (tmp_path / "firmware/top.cpp").read_text()
    assert "INTERFACE" not in (tmp_path / "firmware/top_array.cpp").read_text()


def test_a_reloadable_design_is_exact_behind_named_ports():
    design = build_quadratic_design(features=2, outputs=2, reloadable=True)
    assert verify(design, backends=["hls"], top="ports")["hls"].mismatches == 0


def test_the_event_decision_counts_valid_objects_for_each_working_point(tmp_path):
    points = (WorkingPoint("single", 100), WorkingPoint("triple", 0, min_objects=3))
    design = build_quadratic_design(features=2, reloadable=True).replace(working_points=points)
    export(design, "hls", tmp_path, name="top", top="event", objects=4)
    result = verify_project(design, tmp_path)
    assert (result.status, result.mismatches) == ("passed", 0), result
    assert "events of several objects" in result.reason
    assert "accept_triple = passed1 >= 3;" in (tmp_path / "firmware/top.cpp").read_text()


def test_a_top_function_that_ignores_the_valid_flags_fails(tmp_path):
    design = build_table_design()
    export(design, "hls", tmp_path, name="top", top="event", objects=5, min_objects=2)
    source = tmp_path / "firmware/top.cpp"
    source.write_text(source.read_text().replace("object_valid[slot] & ", ""))
    result = verify_project(design, tmp_path)
    assert result.status == "failed"
    assert f"decision on event {result.first_event}: accept bits [1], but" in result.reason


def test_a_damaged_manifest_is_an_error(tmp_path):
    export(build_table_design(), "hls", tmp_path)
    (tmp_path / "top_function.json").write_text('{"top": 3}')
    with pytest.raises(InputError, match=r"top_function\.json is not valid"):
        verify_project(build_table_design(), tmp_path)
