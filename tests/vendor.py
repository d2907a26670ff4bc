"""Synthetic reports in the formats of AMD's tools. Run as a script, this mocks those tools."""

import os
import sys
from pathlib import Path

CSYNTH = """<profile>
<ReportVersion><Version>{version}</Version></ReportVersion>
<UserAssignments><Part>{part}</Part><TopModelName>{top}</TopModelName>
<TargetClockPeriod>{clock}</TargetClockPeriod><ClockUncertainty>0.75</ClockUncertainty>
<TargetInitiationInterval>{requested_ii}</TargetInitiationInterval></UserAssignments>
<PerformanceEstimates>
<SummaryOfTimingAnalysis><EstimatedClockPeriod>{period}</EstimatedClockPeriod>
</SummaryOfTimingAnalysis>
<SummaryOfOverallLatency><Best-caseLatency>3</Best-caseLatency>
<Worst-caseLatency>{cycles}</Worst-caseLatency>
<Interval-min>1</Interval-min><Interval-max>{ii}</Interval-max></SummaryOfOverallLatency>
</PerformanceEstimates>
<AreaEstimates>
<Resources><BRAM_18K>3</BRAM_18K><{dsp}>40</{dsp}><FF>500</FF><LUT>{lut}</LUT></Resources>
<AvailableResources><BRAM_18K>20</BRAM_18K><{dsp}>80</{dsp}><FF>9000</FF><LUT>4500</LUT>
</AvailableResources>
</AreaEstimates>
</profile>"""

COSIM = """+   RTL    +  Status  +  min | avg | max | min | avg | max +
|      VHDL|        NA|    NA|   NA|   NA|   NA|   NA|   NA|
|   Verilog|  {status}|    11|   12|{cycles}|    1|    1|    1|
"""

HEADER = """Copyright 1986-2022 Xilinx, Inc. All Rights Reserved.
------------------------------------
| Tool Version : Vivado v.2024.1 (lin64)
| Command      : {command} -file report.rpt
| Design       : {design}
| Device       : {device}
| Speed File   : -2  PRODUCTION 1.28 03-30-2022
| Design State : {state}
------------------------------------

"""

SITE_TYPES = """Utilization Design Information

Table of Contents
-----------------
1. CLB Logic
2. SLR Utilization

1. CLB Logic
------------

+----------------+------+-------+-----------+
|    Site Type   | Used | Fixed | Available |
+----------------+------+-------+-----------+
| CLB LUTs*      | {lut:4} |     0 |     70560 |
| CLB Registers  |  321 |     0 |    141120 |
| Block RAM Tile |  0.5 |     0 |       216 |
| DSPs           |   38 |     0 |       360 |
+----------------+------+-------+-----------+


2. SLR Utilization
------------------

+-----------+------+
| Site Type | SLR0 |
+-----------+------+
| CLB LUTs  |    0 |
+-----------+------+


"""

SETUP_PATH = """Slack (MET) :             {slack:.3f}ns  (required time - arrival time)
  Destination:            sum_reg[9]/D
    (rising edge-triggered cell FDRE clocked by {name}  {{rise@0.000ns period={period:.3f}ns}})
                         net (fo=2, {net_state})           0.339     0.449    sum[6]
                         slack                                 {slack:.3f}


"""

EXPORT = """#=== Post-Implementation Resource usage ===
SLICE:            0
LUT:            431
FF:             330
DSP:             38
BRAM:             3
URAM:             0

#=== Final timing ===
CP required:                     2.777
CP achieved post-synthesis:      2.100
CP achieved post-implementation: 2.950
Timing not met
"""


def format_csynth(**overrides):
    fields = {"version": "2023.2", "part": "xcvu13p-flga2577-2-e", "top": "top", "clock": "2.78"}
    fields |= {"requested_ii": 2**32 - 1, "period": "2.013", "cycles": 18, "ii": 1, "lut": 900}
    return CSYNTH.format(**fields | {"dsp": "DSP"} | overrides)


def format_header(command, **overrides):
    fields = {"design": "top", "device": "xcvu13p-flga2577", "state": "Routed"} | overrides
    return HEADER.format(command=command, **fields)


def format_utilisation(lut=456, command="report_utilization", **header):
    return format_header(command, **header) + SITE_TYPES.format(lut=lut)


def format_timing_paths(*slacks, command="report_timing", net_state="routed", **header):
    fields = {"name": "clk", "period": 2.778, "net_state": net_state}
    paths = "".join(SETUP_PATH.format(slack=slack, **fields) for slack in slacks)
    return f"{format_header(command, **header)}Timing Report\n\n{paths}"


def format_timing_summary(*clocks, pulse_width_slack=0.5, **header):
    """Return a report of `clocks`, each a name, a period, a slack and a number of endpoints."""

    def format_section(title, columns=(), rows=()):
        lines = [columns, ["-" * len(column) for column in columns], *rows]
        table = "".join("".join(f"{cell:>22}" for cell in line) + "\n" for line in lines)
        return f"--------\n| {title}\n| ------\n--------\n\n{table}\n"

    columns = ["WNS(ns)", "TNS Total Endpoints", "WPWS(ns)"]
    periods = [(name, f"{period:.3f}") for name, period, _, _ in clocks]
    slacks = [(name, f"{slack:.3f}", count, pulse_width_slack) for name, _, slack, count in clocks]
    sections = [
        format_header("report_timing_summary", **header) + "Timing Summary Report\n\n",
        format_section("Clock Summary", ["Clock", "Period(ns)"], periods),
        format_section("Intra Clock Table", ["Clock", *columns], slacks),
        format_section("Inter Clock Table", ["From Clock", "To Clock", *columns]),
        format_section("Other Path Groups Table", ["From Clock", "To Clock", *columns]),
        format_section("Timing Details"),
    ]
    for name, period, slack, _ in clocks:
        path = SETUP_PATH.format(name=name, period=period, slack=slack, net_state="routed")
        sections.append(f"Setup :  0  Failing Endpoints\n\nMax Delay Paths\n{path}")
    return "".join(sections)


UTILISATION = format_utilisation(state="Synthesized")


def write_file(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def write_sources(directory, backend="vitis"):
    write_file(directory / "firmware/top.cpp", "")
    write_file(directory / "project.tcl", f'set project_name "top"\nset backend "{backend}"\n')
    write_file(directory / "build_prj.tcl", "")
    return directory


def write_csynth(directory, **overrides):
    write_file(
        directory / "top_prj/solution1/syn/report/top_csynth.xml", format_csynth(**overrides)
    )
    return directory


def write_cosim(directory, status="Pass", cycles=13):
    report = COSIM.format(status=status, cycles=cycles)
    write_file(directory / "top_prj/solution1/sim/report/top_cosim.rpt", report)
    return directory


def install_mock_tools(directory, *programs):
    """Write a copy of this script into `directory` under the name of each of `programs`."""
    for program in programs:
        script = f"#!{sys.executable} -IS\n{Path(__file__).read_text()}"
        write_file(directory / program, script).chmod(0o755)


if __name__ == "__main__":
    program, fault = Path(sys.argv[0]).name, os.environ.get("MOCK_TOOL_FAULT")
    with Path("calls.txt").open("a") as calls:
        calls.write(" ".join([program, *sys.argv[1:]]) + "\n")
    sys.stdout.write("".join(f"log line {line}\n" for line in range(100)))
    if program == "vivado":
        write_file(Path("reports/utilization.rpt"), format_utilisation())
        if fault != "no timing report":
            clock = ("clk", 2.778, -0.322 if fault == "slow" else 0.278, 100)
            write_file(Path("reports/timing_summary.rpt"), format_timing_summary(clock))
    elif fault not in ("killed", "no output"):
        project = write_csynth(Path(), period="3.1" if fault == "slow" else "2.013")
        write_cosim(project, "Fail" if fault == "mismatch" else "Pass")
    exit_statuses = {"killed": 137, "killed late": 137, "mismatch": 1, f"{program} fails": 1}
    sys.exit(exit_statuses.get(fault, 0))
