import re
import shutil
import subprocess

import pytest
from designs import build_quadratic_design, build_table_design

from photrig.backends.hls.testbench import TESTBENCH_FILES
from photrig.errors import InputError
from photrig.flow.export import export
from photrig.flow.verify import verify
from photrig.verify.results import VerificationStatus

DESIGN = build_quadratic_design(features=3)


@pytest.fixture(scope="module")
def exported_project(tmp_path_factory):
    return export(DESIGN, "hls", tmp_path_factory.mktemp("project"), name="top")


@pytest.fixture
def project(exported_project, tmp_path):
    return shutil.copytree(exported_project, tmp_path / "copy")


def verify_project(project, design=DESIGN):
    return verify(design, backends=["hls"], hls_project=project)["hls"]


def substitute_in_file(path, pattern, replacement):
    text, match_count = re.subn(pattern, replacement, path.read_text(), count=1)
    assert match_count
    path.write_text(text)


def test_a_wrong_sum_is_detected_and_its_layer_named(project):
    pattern = r"(?s)(compute_mixed.*? y0 = [^;]+)"
    substitute_in_file(project / "firmware/top_layers.h", pattern, r"\1 ^ x0")
    result = verify_project(project)
    assert (result.status, result.first_layer) == (VerificationStatus.FAILED, "mixed"), (
        result.reason
    )
    assert 0 < result.mismatches < result.events
    assert f'event {result.first_event}, layer "mixed", element 0' in result.reason


def test_one_flipped_table_bit_is_detected_and_its_layer_named(tmp_path):
    design = build_table_design()
    export(design, "hls", tmp_path)
    header = tmp_path / "firmware/photrig_top_tables.h"
    substitute_in_file(
        header, r"(tables_rom0_\w+\[\d+\] = \{\s+)(-?\d+)", lambda m: f"{m[1]}{int(m[2]) ^ 1}"
    )
    result = verify_project(tmp_path, design)
    assert (result.status, result.first_layer) == (VerificationStatus.FAILED, "tables")


def test_the_test_bench_fails_unless_it_compared_every_vector(project):
    command = re.search(r"g\+\+ .* -o bench", (project / "top_test.cpp").read_text())[0]
    subprocess.run([*command.split(), "-std=c++0x", "-O0"], cwd=project, check=True)
    inputs, outputs = (
        (project / name).read_text().splitlines()[:50] for name in TESTBENCH_FILES[:2]
    )

    def run_testbench(inputs, outputs):
        for name, lines in zip(TESTBENCH_FILES, (inputs, outputs), strict=False):
            (project / name).write_text("".join(f"{line}\n" for line in lines))
        process = subprocess.run(["./bench"], cwd=project, capture_output=True, text=True)
        return process.returncode, process.stdout.splitlines()[-1].partition(": ")[2]

    score, accept = map(int, outputs[-1].split())
    assert run_testbench(inputs, outputs) == (0, "0 mismatches in 50 events")
    for wrong in (f"{score ^ 1} {accept}", f"{score} {accept ^ 1}", f"{score + 2**40} {accept}"):
        assert run_testbench(inputs, [*outputs[:-1], wrong]) == (1, "1 mismatches in 50 events")
    for malformed in (outputs[:-1], [*outputs[:-1], f"{score}"], [*outputs[:-1], "0.5 1"], []):
        assert run_testbench(inputs, malformed)[0] == 1
    assert "fails on the vectors in tb_data" in verify_project(project).reason


def test_a_project_that_does_not_compile_fails_with_the_compiler_output(project):
    (project / "firmware/top.cpp").write_text('#include "absent.h"')
    result = verify_project(project)
    assert (result.status, result.mismatches) == (VerificationStatus.FAILED, None)
    assert "absent.h" in result.reason


def test_a_missing_compiler_is_not_a_pass(project, monkeypatch):
    monkeypatch.setenv("PATH", str(project))
    result = verify_project(project)
    assert (result.status, result.mismatches) == (VerificationStatus.TOOL_MISSING, None)
    assert "install g++" in result.reason


def test_a_directory_without_a_project_is_rejected(tmp_path):
    with pytest.raises(InputError, match="is not an HLS project"):
        verify_project(tmp_path)
