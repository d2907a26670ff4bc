"""The Vivado script and the constraints, run by tclsh with mocks of Vivado's commands."""

import subprocess

import pytest
from designs import build_table_design
from rtl_designs import skip_without_tools

from photrig.flow.export import export

# Each mock prints its arguments. Any other command is an error, as is a file that does not exist.
MOCK_COMMANDS = """
proc define_mock {name body} {
    proc $name args "puts \\[concat $name \\$args\\]; $body"
}
foreach name {
    create_project synth_design opt_design place_design phys_opt_design route_design
    write_checkpoint create_clock set_input_delay set_output_delay set_max_delay
} { define_mock $name {} }
foreach name {read_verilog read_vhdl} { define_mock $name {close [open [lindex $args end]]} }
foreach name {report_utilization report_timing_summary} {
    define_mock $name {close [open [lindex $args end] w]}
}
foreach name {get_ports get_clocks all_outputs} { proc $name args "return $name" }
define_mock read_xdc {source [lindex $args end]}
source [lindex $argv 0]
"""


@skip_without_tools("tclsh")
@pytest.mark.parametrize(("language", "source"), [("verilog", "top.v"), ("vhdl", "top.vhd")])
def test_the_script_routes_out_of_context_and_writes_both_reports(tmp_path, language, source):
    options = {"name": "top", "part": "xcku115", "clock": 400}
    directory = export(build_table_design(), language, tmp_path / "my [dir] $1", **options)
    (tmp_path / "mocks.tcl").write_text(MOCK_COMMANDS)
    command = ["tclsh", tmp_path / "mocks.tcl", directory / "vivado/build.tcl"]
    calls = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert f"read_{language} ../rtl/{source}" in calls
    assert "create_clock -name clk -period 2.500 get_ports" in calls
    assert "set_max_delay -datapath_only -from get_ports 2.500" in calls
    start = calls.index("synth_design -top top -part xcku115-flvb2104-2-i -mode out_of_context")
    steps = [call.split()[0] for call in calls[start:]]
    assert steps.index("place_design") < steps.index("route_design")
    assert steps.index("route_design") < steps.index("report_utilization")
    assert steps.index("route_design") < steps.index("report_timing_summary")
    reports = {path.name for path in (directory / "vivado/reports").iterdir()}
    assert reports == {"utilization.rpt", "timing_summary.rpt"}
