import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import vendor
from cli_runner import run_cli
from designs import build_quadratic_design, build_table_design

from photrig import InputError, assess


@pytest.fixture
def design_path(tmp_path):
    build_table_design().save(tmp_path / "design.json")
    return tmp_path / "design.json"


@pytest.fixture
def project(tmp_path):
    return vendor.write_sources(tmp_path / "my project")


@pytest.fixture
def tool_directory(tmp_path, monkeypatch):
    """The only directory on the PATH."""
    monkeypatch.setenv("PATH", os.fspath(tmp_path / "bin"))
    return tmp_path / "bin"


def test_json_output_has_only_the_budget_keys(design_path):
    result = run_cli(
        "budget", design_path, "--json", "--clock", 480, "--part", "xcvu9p-flga2104-2L-e-es1"
    )
    report = json.loads(result.stdout)
    assert (result.exit_code, set(report)) == (0, {"latency", "resources", "budget"})
    estimate = report["latency"]["estimate"]
    assert estimate["ns"] == pytest.approx(estimate["cycles"] / 0.48)
    assert report["budget"]["checks"]["lut"]["limit"] == 1_182_240
    assert not report["budget"]["timing_verified"]


def test_assess_accepts_part_clock_and_budget():
    assessment = assess(build_table_design(), part="vu9p", clock=400, budget="1ns")
    assert (assessment.measurements.device.name, assessment.measurements.clock.mhz) == (
        "xcvu9p",
        400,
    )
    assert assessment.failed
    assert not assess(build_table_design(), budget="cms-phase2").failed


@pytest.mark.parametrize(
    ("options", "status", "verdict"),
    [
        ("--budget cms-phase2", 0, "Fits"),
        ("--clock 400MHz --budget 1us", 0, "Fits"),
        ("--budget 1ns", 1, "Over budget: latency"),
        ("--clock 1", 0, "Over the reference"),
        ("--allow lut=3,dsp=0", 1, "Over budget: LUT"),
        ("--objects 10", 1, "Over budget: cycles per event 10 of 9"),
        ("--objects 10 --instances 2", 0, "Fits"),
        ("--objects 10 --time-multiplexing 2", 0, "Fits"),
    ],
)
def test_the_verdict_sets_the_exit_status(design_path, options, status, verdict):
    result = run_cli("budget", design_path, *options.split())
    assert (result.exit_code, result.stdout[: len(verdict)]) == (status, verdict)
    assert "Timing is unverified" in result.stdout


@pytest.fixture
def substrate_path(tmp_path):
    build_quadratic_design().save(tmp_path / "substrate.json")
    return tmp_path / "substrate.json"


def run_budget_json(path, *options):
    result = run_cli("budget", path, "--json", *options)
    return result.exit_code, json.loads(result.stdout)


def test_a_budget_that_hls_may_miss_passes_only_as_rtl(substrate_path):
    _, report = run_budget_json(substrate_path)
    outlook = report["budget"]["hls_outlook"]
    expected, bound = (outlook[key]["cycles"] for key in ("expected_latency", "latency"))
    assert report["latency"]["estimate"]["cycles"] <= expected < bound
    cases = [
        ("", expected, 0, "Fits: latency", "(RTL firmware)."),
        ("--firmware hls", bound, 0, "Fits: latency up to", "(HLS firmware)."),
        ("--firmware hls", bound - 1, 1, "May be over budget: latency up to", "(HLS firmware)."),
        ("--firmware hls", expected - 1, 1, "Over budget: latency up to", "(HLS firmware)."),
    ]
    for option, cycles, status, prefix, suffix in cases:
        options = (*option.split(), "--budget", f"{cycles}cycles")
        headline = run_cli("budget", substrate_path, *options).stdout.splitlines()[0]
        assert headline.startswith(prefix)
        assert headline.endswith(suffix)
        exit_code, report = run_budget_json(substrate_path, *options)
        assert (exit_code, report["budget"]["failed"]) == (status, bool(status))
        assert report["budget"]["result"] == ("exceeded" if status else "fits")


def test_the_json_keys_describe_the_judged_firmware(substrate_path):
    _, report = run_budget_json(substrate_path, "--firmware", "hls")
    budget = report["budget"]
    assert budget["firmware"] == "hls"
    assert report["latency"]["estimate"] == budget["hls_outlook"]["latency"]
    assert report["resources"]["estimate"] == budget["hls_outlook"]["resources"]
    assert budget["checks"]["lut"]["used"] == report["resources"]["estimate"]["lut"]
    total_ns = sum(step["ns"] for step in budget["timeline"])
    assert total_ns == pytest.approx(report["latency"]["estimate"]["ns"])


def test_an_unknown_hls_estimate_never_passes(design_path, tmp_path):
    options = ("--firmware", "hls", "--budget", "cms-phase2", "--part", "vp1802")
    result = run_cli("budget", design_path, *options, "--out", tmp_path / "page")
    assert result.stdout.startswith("No verdict: latency unknown (HLS firmware).")
    assert "versal" in result.stdout
    status, report = run_budget_json(design_path, *options)
    assert (status, report["budget"]["result"]) == (1, "unknown")
    assert report["latency"]["estimate"]["cycles"] is report["resources"]["estimate"]["lut"] is None


@pytest.mark.parametrize("firmware", ["hls", "rtl"])
def test_the_event_interface_has_parallel_copies_and_no_queue(substrate_path, firmware):
    options = ("--firmware", firmware, "--objects", 4)
    sequential, parallel = (
        run_budget_json(substrate_path, *options, "--top", top)[1] for top in ("array", "event")
    )
    assert sequential["budget"]["timeline"][0]["name"] == "queue of 4 objects"
    assert not any("queue" in step["name"] for step in parallel["budget"]["timeline"])
    checks, sequential_checks = parallel["budget"]["checks"], sequential["budget"]["checks"]
    assert (checks["interval"]["used"], sequential_checks["interval"]["used"]) == (1, 4)
    assert 3 < checks["lut"]["used"] / sequential_checks["lut"]["used"] < 4.5


def test_the_verdict_names_the_upstream_cut(tmp_path):
    build_table_design().replace(upstream_cut="iso < 0.1").save(tmp_path / "cut.json")
    assert '"iso < 0.1"' in run_cli("budget", tmp_path / "cut.json").stdout.partition("\n\n")[0]
    (sentence,) = run_budget_json(tmp_path / "cut.json")[1]["budget"]["external_logic"]
    assert "iso < 0.1" in sentence


def test_a_project_cannot_be_judged_as_other_firmware(project):
    assert "(HLS firmware)" in run_cli("budget", vendor.write_csynth(project)).stdout
    result = run_cli("budget", project, "--firmware", "rtl")
    assert (result.exit_code, "--firmware rtl does not match" in result.stderr) == (2, True)
    with pytest.raises(InputError, match='`firmware` "vhdl"'):
        assess(build_table_design(), firmware="vhdl")


@pytest.mark.parametrize(
    ("lut_count", "message"),
    [(2_000_000, "Too large for the device: LUT"), (500_000, "An SLR has too few LUTs")],
)
def test_the_verdict_names_the_resource_that_exceeds_the_device_or_an_slr(
    project, lut_count, message
):
    assert message not in run_cli("budget", vendor.write_csynth(project)).stdout
    assert message in run_cli("budget", vendor.write_csynth(project, lut=lut_count)).stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--part vu14p", 'no part "vu14p"; the closest is "xcvu13p"'),
        ("--clock 0", "--clock 0 is outside"),
        ("--budget 0", "above zero"),
        ("--budget absent.toml", "absent.toml: no such file"),
        ("--allow lut", "is not a number of cells"),
        ("--instances 0", "--instances must be from 1"),
        ("--top event", "--top event needs --objects of at least 2"),
        ("--top event --objects 4 --instances 2", "omit --instances 2"),
        ("--vendor", "install AMD Vitis"),
        ("--yosys", "yosys is not on the PATH"),
    ],
)
def test_invalid_options_exit_with_status_2(design_path, tool_directory, options, message):
    result = run_cli("budget", design_path, *options.split())
    assert result.exit_code == 2
    assert message in result.stderr


def test_assessing_a_design_imports_no_slow_library(design_path):
    command = [sys.executable, "-X", "importtime", "-m", "photrig", "budget", design_path]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "numpy" in imported
    assert not imported & {"matplotlib", "scipy", "sklearn", "numba", "pyarrow", "hls4ml"}


@pytest.mark.skipif(not shutil.which("yosys"), reason="needs Yosys")
def test_yosys_takes_precedence_over_the_estimate(design_path):
    report = json.loads(run_cli("budget", design_path, "--yosys", "--json").stdout)
    lut = report["budget"]["checks"]["lut"]
    assert (lut["source"], lut["used"]) == ("yosys", report["resources"]["yosys"]["lut"])


def test_the_report_shows_unknown_values_and_cannot_contain_its_input(project, tmp_path):
    vendor.write_csynth(project, cycles="?", lut="?")
    assert "use a separate directory" in run_cli("budget", project, "--out", tmp_path).stderr
    assert run_cli("budget", project, "--out", tmp_path / "page").exit_code == 1
    page_text = re.sub(r"<[^>]*>", "", (tmp_path / "page/report.html").read_text())
    assert "No verdict: latency unknown" in page_text
    assert (tmp_path / "page/plots/latency.pdf").is_file()


def test_a_project_defines_its_part_and_clock(project):
    vendor.write_csynth(project, period="2.4")
    assert run_cli("budget", project, "--budget", "50ns", "--part", "vu13p").exit_code == 0
    assert (
        "Timing not met: clock period 2.4 ns of 2.083 ns"
        in run_cli("budget", project, "--clock", 480).stdout
    )
    assert "pass its directory" in run_cli("budget", next(project.rglob("*.xml"))).stderr
    assert (
        "was built for xcvu13p-flga2577-2-e, not xcvu9p-flga2104-2-e; omit --part"
        in run_cli("budget", project, "--part", "vu9p").stderr
    )


@pytest.mark.parametrize(
    ("backend", "command_line"),
    [
        ("vitis", "vitis-run --mode hls --tcl build_prj.tcl"),
        ("vitis", "vitis_hls -f build_prj.tcl"),
        ("vivado", "vivado_hls -f build_prj.tcl"),
    ],
)
def test_vendor_tools_are_run_and_their_reports_are_read(
    project, tool_directory, backend, command_line
):
    vendor.install_mock_tools(tool_directory, command_line.split()[0], "vivado")
    result = run_cli("budget", vendor.write_sources(project, backend), "--vendor", "--json")
    report = json.loads(result.stdout)
    assert (project / "calls.txt").read_text().splitlines() == [command_line]
    assert (result.exit_code, report["budget"]["cosimulation_passed"]) == (0, True)
    assert (set(report["latency"]), set(report["resources"])) == (
        {"csynth", "cosim", "vivado"},
        {"csynth", "vivado"},
    )


def test_a_design_is_exported_for_the_tool_that_is_installed(design_path, tool_directory, tmp_path):
    vendor.install_mock_tools(tool_directory, "vivado_hls")
    assert "--vendor needs --out" in run_cli("budget", design_path, "--vendor").stderr
    report = json.loads(
        run_cli("budget", design_path, "--vendor", "--out", tmp_path / "out", "--json").stdout
    )
    assert set(report["resources"]) == {"estimate", "csynth"}
    assert report["budget"]["checks"]["latency"]["source"] == "csynth"
    assert 'set backend "vivado"' in (tmp_path / "out/hls/project.tcl").read_text()


@pytest.mark.parametrize(
    ("fault", "status", "message"),
    [
        ("killed", 2, "vitis_hls ended with status 137"),
        ("killed late", 2, "vitis_hls ended with status 137"),
        ("no output", 2, "wrote no report"),
        ("vivado fails", 2, "vivado ended with status 1"),
        ("mismatch", 1, "failed co-simulation"),
    ],
)
def test_a_stale_passing_report_does_not_mask_a_tool_failure(
    project, tool_directory, monkeypatch, fault, status, message
):
    vendor.write_cosim(vendor.write_csynth(project))
    vendor.install_mock_tools(tool_directory, "vitis_hls", "vivado")
    monkeypatch.setenv("MOCK_TOOL_FAULT", fault)
    result = run_cli("budget", project, "--vendor")
    assert result.exit_code == status
    assert message in result.output
    assert status == 1 or result.stderr.endswith("log line 99\n")


def test_a_design_is_routed_as_rtl(design_path, tool_directory, tmp_path):
    arguments = ["budget", design_path, "--vendor", "--firmware", "rtl", "--out", tmp_path / "out"]
    assert "vivado must be on the PATH" in run_cli(*arguments).stderr
    assert not (tmp_path / "out").exists()
    vendor.install_mock_tools(tool_directory, "vivado")
    report = json.loads(run_cli(*arguments, "--json").stdout)
    assert report["latency"]["vivado"]["period_ns"] == 2.5
    assert report["resources"]["vivado"]["lut"] == 456
    assert (report["budget"]["firmware"], report["budget"]["vivado_stage"]) == ("rtl", "routed")
