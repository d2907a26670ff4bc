import ctypes
import subprocess

import numpy as np
import pytest
from designs import (
    build_affine,
    build_design,
    build_quadratic_design,
    draw_codes,
)
from edge_case_designs import (
    EXPECTED_SCORES,
    FEATURE_NAMES,
    build_edge_case_design,
    build_wide_design,
)

from photrig.backends.hls.path import select_hls_path
from photrig.backends.target import Target
from photrig.flow.export import export
from photrig.flow.verify import verify
from photrig.ir.formats import Format
from photrig.ir.operations import Lookup, Requantize, Table
from photrig.ir.ports import FeaturePort
from photrig.verify.results import VerificationStatus


def read_text_files(directory):
    files = (path for path in directory.rglob("*") if path.is_file() and path.suffix != ".keras")
    return {path.relative_to(directory).as_posix(): path.read_text() for path in files}


def assert_exact(design, project=None, **options):
    result = verify(design, backends=["hls"], hls_project=project, **options)["hls"]
    assert (result.status, result.mismatches) == (VerificationStatus.PASSED, 0), result
    assert result.events >= 10_000


@pytest.mark.parametrize(("qkeras_compatible", "tool"), [(True, "vivado"), (False, "vitis")])
def test_edge_cases_are_exact_on_both_paths(qkeras_compatible, tool, tmp_path):
    design = build_edge_case_design(qkeras_compatible)
    assert select_hls_path(design).key == ("qkeras" if qkeras_compatible else "integer")
    codes = [codes for codes, _ in EXPECTED_SCORES]
    steps = [output.step for output in design.output_formats]
    for row, (_, expected) in zip(design.run(codes) * steps, EXPECTED_SCORES, strict=True):
        assert {name: row[design.outputs.index(name)] for name in expected} == expected
    project = export(design, "hls", tmp_path / "my dir", name="top", hls_tool=tool)
    assert (project / "keras_model.keras").is_file() == qkeras_compatible
    before = read_text_files(project)
    assert_exact(design, project, codes=codes)
    assert read_text_files(project) == before
    assert f'set backend "{tool}"' in before["project.tcl"]
    assert not [name for name, text in before.items() if FEATURE_NAMES[0] in text]
    assert (
        "| &lt;script&gt; | `in_script` | `ap_uint<8>` | 8 | 1.0 | 0 to 255 |"
        in before["README.md"]
    )


def test_qkeras_quantizers_convert_exactly_at_any_shift():
    inputs = [
        FeaturePort("a", Format.from_bits(10)),
        FeaturePort("b", Format.from_bits(10, signed=False)),
    ]
    shapes = [(3, 9), (2, 10), (4, 11), (2, 14), (1, 0), (6, -3), (16, -2), (8, 1)]
    targets = [Format.from_bits(*shape, signed=False) for shape in shapes]
    targets += [Format.from_bits(*shape) for shape in shapes if shape[0] > 1]
    layers = [Requantize(f"q{k}", ("input",), (target, target)) for k, target in enumerate(targets)]
    output_count = 2 * len(layers)
    layers.append(
        build_affine(
            "scores",
            [q.name for q in layers],
            np.eye(output_count, dtype=int),
            [0] * output_count,
            0,
        )
    )
    design = build_design(inputs, layers, output_count)
    results = verify(design, backends=["qkeras", "hls"])
    assert [result.mismatches for result in results.values()] == [0, 0], results


def test_sums_of_62_bits_and_every_rounding_are_exact():
    assert_exact(build_wide_design())


def test_a_dense_matrix_of_wide_sums_is_exact():
    assert_exact(build_quadratic_design(features=9, bits=14))


def test_tables_of_irregular_intervals_are_exact():
    intervals = (Format(-3, 1, 0), Format(5, 7, 0), Format(2, 2, 0))
    lookups = (
        Lookup((0, 2, 1), tuple(range(-7, 8)), 0),
        Lookup((1, 1), tuple(k * 2**33 for k in range(9)), 0),
        Lookup((1,), (4, 4, 4), 0),
        Lookup((1,), (0, 128, 255), 0),
    )
    layers = [Requantize("coarse", ("input",), intervals), Table("tables", ("coarse",), lookups)]
    ports = [FeaturePort(name, Format.from_bits(4)) for name in "abc"]
    assert_exact(build_design(ports, layers, len(lookups)))


def test_one_feature_and_a_readout_of_zeros_make_a_valid_project():
    readout = build_affine("readout", ["input"], [[0]], [0], -3)
    assert_exact(build_design([FeaturePort("x", Format.from_bits(1, signed=False))], [readout]))


def test_a_reloadable_project_loads_other_constants_through_its_registers(tmp_path):
    design, other = (build_quadratic_design(seed, outputs=2, reloadable=True) for seed in (0, 1))
    retrained = design.replace(layers=(*design.layers[:-1], other.layers[-1]))
    assert_exact(retrained, export(design, "hls", tmp_path))


def test_the_project_records_its_target_and_handshake_but_not_its_path(tmp_path):
    options = {"handshake": "ap_ctrl_none", "port_protocol": "ap_none", "name": "top"}
    first, second = (
        read_text_files(
            export(
                build_quadratic_design(), "hls", tmp_path / k, target=Target("vu9p", 400), **options
            )
        )
        for k in "ab"
    )
    assert 'set part "xcvu9p-flga2104-2-e"' in first["project.tcl"]
    assert "set clock_period 2.5\n" in first["project.tcl"]
    top = first["firmware/top.cpp"]
    assert "INTERFACE ap_ctrl_none port=return" in top
    assert "INTERFACE ap_none port=features," in top
    assert "PIPELINE II=1" in top
    assert "ap_fixed<16,6>" not in first["firmware/defines.h"]
    assert not [name for name, text in first.items() if tmp_path.name in text]
    assert not [name for name in first if first[name] != second[name] and name[0] != "."]


def test_two_projects_build_without_photrig_and_share_no_symbol(tmp_path):
    """Use hls4ml's script and bridge, with the symbols of each library visible to the other."""
    designs = {"first": build_quadratic_design(0, 2), "second": build_quadratic_design(1, 2)}
    libraries = {}
    for name, design in designs.items():
        project = export(design, "hls", tmp_path / name, name=name)
        script = (
            (project / "build_lib.sh").read_text().replace("-O3", "-O0").replace("++23", "++11")
        )
        subprocess.run(["bash", "-c", script], cwd=project, check=True)
        (library,) = project.glob("firmware/*.so")
        libraries[name] = ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)
    for name, design in designs.items():
        for event in draw_codes(design, 20):
            inputs, outputs = event.astype(np.float64), np.zeros(2)
            libraries[name][f"{name}_double"](inputs.ctypes, outputs.ctypes)
            steps = [output.step for output in design.output_formats]
            assert (outputs == design.run([event])[0] * steps).all()
