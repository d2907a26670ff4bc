import pytest
import vendor

from photrig.budget import vivado_directory
from photrig.budget.project_reader import read_project
from photrig.budget.quantities import Resources
from photrig.errors import InputError
from photrig.flow.budget import assess_project

HIERARCHY = """Utilization Design Information

Table of Contents
-----------------
1. Utilization by Hierarchy

1. Utilization by Hierarchy
---------------------------

+----------+--------+------------+-----+--------+--------+------------+
| Instance | Module | Total LUTs | FFs | RAMB36 | RAMB18 | DSP Blocks |
+----------+--------+------------+-----+--------+--------+------------+
| top      |  (top) | 700(0.01%) |  80 |      2 |      1 |          6 |
|   adder  |  adder |  20(0.01%) |   8 |      0 |      0 |          0 |
+----------+--------+------------+-----+--------+--------+------------+
"""


def format_timing(slack, period=2.5, **header):
    return vendor.format_timing_summary(("clk", period, slack, 100), **header)


def read_files(directory, files):
    for name, text in files.items():
        vendor.write_file(directory / name, text)
    return read_project(directory)


def test_reports_are_identified_by_their_content(tmp_path):
    files = {"a/notes.txt": format_timing(0.05, 1.2), "b/1": vendor.format_utilisation()}
    files |= {"clocks.rpt": vendor.format_header("report_clock_utilization") + "Clocks\n"}
    measurements = read_files(tmp_path, files | {"timing.txt": "not a report", "empty": ""})
    assert measurements.resources["vivado"] == Resources(456, 321, 38, 0.5)
    assert (measurements.period_ns.value, measurements.clock.period_ns) == (1.15, 1.2)
    assert (measurements.part, measurements.device.name) == ("xcvu13p-flga2577-2", "xcvu13p")


@pytest.mark.parametrize(
    ("earlier", "later", "stage"),
    [
        ("Synthesized", "Routed", "routed"),
        ("Routed", "Physopt postRoute", "routed"),
        ("Optimized", "Fully Placed", "placed"),
        ("Synthesized", "Optimized", "synthesised"),
    ],
)
def test_the_latest_stage_is_read_and_named(tmp_path, earlier, later, stage):
    files = {"1": format_timing(0.5, state=earlier), "2": format_timing(0.25, state=later)}
    files |= {"3": vendor.format_utilisation(7, state=later)}
    measurements = read_files(tmp_path, files | {"4": vendor.format_utilisation(state=earlier)})
    assert (measurements.period_ns.value, measurements.resources["vivado"].lut) == (2.25, 7)
    assert measurements.vivado_stage == stage
    assert all(f"{stage} design" in note for note in measurements.notes)


@pytest.mark.parametrize(
    ("net_state", "stage"),
    [("routed", "routed"), ("estimated", "placed"), ("unplaced", "synthesised")],
)
def test_the_nets_give_the_stage_if_the_header_does_not(tmp_path, net_state, stage):
    report = vendor.format_timing_paths(0.3, -0.1, net_state=net_state, state="")
    measurements = read_files(tmp_path, {"paths": report})
    assert (measurements.vivado_stage, measurements.period_ns.value) == (stage, 2.878)


@pytest.mark.parametrize(
    "files",
    [
        {"a/t": format_timing(0.1), "b/t": format_timing(0.2, state="Physopt postRoute")},
        {"1": format_timing(0.1), "2": format_timing(0.1, design="other")},
        {"1": vendor.format_utilisation(1), "2": vendor.format_utilisation(2)},
    ],
)
def test_several_implementations_are_ambiguous(tmp_path, files):
    with pytest.raises(InputError, match=r"2 \w+ reports of the same stage differ"):
        read_files(tmp_path, files)


def test_copies_of_one_report_are_not_ambiguous(tmp_path):
    files = {"a/t": format_timing(0.1), "b/t": format_timing(0.1)}
    assert read_files(tmp_path, files).period_ns.value == 2.4


@pytest.mark.parametrize("header", [{"design": "other"}, {"device": "xcvu9p-flga2104"}])
def test_the_utilisation_of_another_design_is_ignored(tmp_path, header):
    files = {"t": format_timing(0.1), "u": vendor.format_utilisation(**header)}
    measurements = read_files(tmp_path, files)
    assert not measurements.resources
    assert "is ignored" in measurements.notes[0]


@pytest.mark.parametrize(("slack", "period_ns"), [(1.0, 2.4), (-0.5, 10.5)])
def test_a_failing_clock_is_judged_before_the_largest_one(tmp_path, slack, period_ns):
    report = vendor.format_timing_summary(("bus", 10, slack, 5), ("clk", 2.5, 0.1, 900))
    assert read_files(tmp_path, {"t": report}).period_ns.value == period_ns
    assert assess_project(tmp_path).failed == (slack < 0)


def test_a_pulse_width_violation_fails(tmp_path):
    assert read_files(tmp_path, {"t": format_timing(1, pulse_width_slack=-0.2)}).period_ns[0] == 2.7


@pytest.mark.parametrize(("slack", "period_ns"), [(0.5, None), (-0.5, 3.278)])
def test_selected_paths_can_only_fail_the_clock(tmp_path, slack, period_ns):
    report = vendor.format_timing_paths(slack, command="report_timing -to [get_pins a]")
    assert read_files(tmp_path, {"t": report}).period_ns.value == period_ns


def test_an_unknown_part_has_the_capacity_of_its_report(tmp_path):
    device = read_files(tmp_path, {"u": vendor.format_utilisation(device="xczu3eg-sfvc784")}).device
    assert (device.lut, device.ff, device.dsp, device.bram) == (70560, 141120, 360, 216)


def test_a_hierarchical_report_gives_the_top_level(tmp_path):
    header = vendor.format_header("report_utilization -hierarchical", device="7a35t-cpg236")
    measurements = read_files(tmp_path, {"u": header + HIERARCHY})
    assert measurements.resources["vivado"] == Resources(700, 80, 6, 2.5)
    assert not assess_project(tmp_path).failed


@pytest.mark.parametrize("report", [format_timing(0.1), vendor.format_utilisation()])
def test_a_report_truncated_at_any_line_is_an_error(tmp_path, report):
    lines = report.rstrip().splitlines(keepends=True)
    vendor.write_file(tmp_path / "complete.rpt", report)
    for line_count in range(len(lines)):
        with pytest.raises(InputError, match="truncated"):
            read_files(tmp_path, {"cut.rpt": "".join(lines[:line_count])})


def test_a_directory_with_too_many_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(vivado_directory, "MAX_FILE_COUNT", 2)
    with pytest.raises(InputError, match="over 2 files"):
        read_files(tmp_path, dict.fromkeys("abc", ""))
