import os

import pytest
import vendor
from designs import build_table_design

from photrig.budget.vendor_build import BuildError
from photrig.errors import InputError, MissingToolError
from photrig.flow.budget import assess_project
from photrig.flow.export import export


@pytest.fixture(params=["hls", "rtl"])
def project(request, tmp_path, monkeypatch):
    vendor.install_mock_tools(tmp_path / "bin", "vitis_hls", "vivado")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    if request.param == "hls":
        return vendor.write_sources(tmp_path / "my project")
    return export(build_table_design(), "verilog", tmp_path / "my project")


@pytest.mark.parametrize(("fault", "period_ns"), [("", 2.5), ("slow", 3.1)])
def test_a_project_is_placed_and_routed(project, monkeypatch, fault, period_ns):
    monkeypatch.setenv("MOCK_TOOL_FAULT", fault)
    assessment = assess_project(project, "1us", vendor=True)
    measurements = assessment.measurements
    assert (project / "vivado/calls.txt").read_text().endswith("-source build.tcl\n")
    assert "\nroute_design\n" in (project / "vivado/build.tcl").read_text()
    assert measurements.period_ns == (period_ns, "vivado")
    assert measurements.get_resource_usage("lut") == (456, "vivado")
    assert (measurements.vivado_stage, assessment.failed) == ("routed", bool(fault))
    assert measurements.cycles.value > 0
    assert assess_project(project, "1us").measurements == measurements


@pytest.mark.parametrize(
    ("fault", "message"),
    [("no timing report", "a report is missing"), ("vivado fails", "vivado ended with status 1")],
)
def test_an_earlier_report_does_not_mask_a_failed_run(project, monkeypatch, fault, message):
    assess_project(project, vendor=True)
    monkeypatch.setenv("MOCK_TOOL_FAULT", fault)
    with pytest.raises(BuildError, match=message):
        assess_project(project, vendor=True)


@pytest.mark.parametrize("project", ["rtl"], indirect=True)
def test_rtl_needs_vivado_and_current_reports(project, tmp_path):
    with pytest.raises(InputError, match="no Vivado reports"):
        assess_project(project)
    assess_project(project, vendor=True)
    with pytest.raises(InputError, match="outside 1 to 775 MHz"):
        assess_project(project, clock=1000)
    for path in (project / "vivado/reports").iterdir():
        os.utime(path, (0, 0))
    with pytest.raises(InputError, match="is newer than"):
        assess_project(project)
    (tmp_path / "bin/vivado").unlink()
    with pytest.raises(MissingToolError, match="vivado must be on the PATH"):
        assess_project(project, vendor=True)
