import os
import shutil

import pytest
import vendor

from photrig.backends.devices import DEVICES
from photrig.backends.hls.manifest import write_manifest
from photrig.backends.options import FirmwareOptions
from photrig.budget.project_reader import read_project
from photrig.budget.quantities import Latency, MeasurementSource, Resources
from photrig.errors import InputError
from photrig.flow.budget import assess_project


def set_mtime_back(path, seconds):
    os.utime(path, (0, path.stat().st_mtime - seconds))


@pytest.mark.parametrize("in_project", [False, True])
def test_real_reports_are_read_exactly(shared, tmp_path, in_project):
    def read_reports(name):
        directory = shared / "vendor-reports" / name
        if not in_project:
            return read_project(directory)
        reports = tmp_path / name / "myproject_prj/solution1/syn/report"
        reports.mkdir(parents=True)
        for path in directory.iterdir():
            shutil.copy(path, tmp_path / name if path.name == "vivado_synth.rpt" else reports)
        return read_project(tmp_path / name)

    vivado, vitis = read_reports("vivado-hls-2020.1"), read_reports("vitis-hls-2022.2")
    assert vivado.latency == {"csynth": Latency(10, 50, 8, period_ns=4.049)}
    assert vivado.resources["csynth"] == Resources(2532, 7969, 73, 0)
    assert vivado.resources["vivado"] == Resources(1526, 2428, 66, 0)
    assert vitis.latency == {"csynth": Latency(15, 75, 1, period_ns=3.636)}
    assert vitis.resources == {"csynth": Resources(116694, 24233, 2557, 4)}
    assert (vivado.device, vitis.device) == (DEVICES["xc7z020"], DEVICES["xcu250"])


@pytest.mark.parametrize("dsp", ["DSP", "DSP48E"])
def test_the_worst_case_is_read_from_either_tool(tmp_path, dsp):
    measurements = read_project(vendor.write_csynth(tmp_path, dsp=dsp, ii=4))
    assert measurements.latency["csynth"] == Latency(18, 50, 4, period_ns=2.013)
    assert measurements.resources["csynth"] == Resources(900, 500, 40, 1.5)


def test_a_part_outside_the_table_has_the_reports_capacity(tmp_path):
    assessment = assess_project(vendor.write_csynth(tmp_path, part="xcnew-1"))
    assert assessment.check("lut").used_fraction == 0.2


@pytest.mark.parametrize("marker", ["?", "undef"])
@pytest.mark.parametrize("field", ["cycles", "ii", "period", "lut"])
def test_an_unknown_value_is_none_and_fails_the_assessment(tmp_path, field, marker):
    assessment = assess_project(vendor.write_csynth(tmp_path, **{field: marker}))
    assert [check.used for check in assessment.checks].count(None) == 1
    assert assessment.failed


@pytest.mark.parametrize(
    "overrides", [{"lut": ""}, {"lut": -5}, {"cycles": "nan"}, {"clock": "0.00"}]
)
def test_a_missing_or_invalid_value_is_an_error(tmp_path, overrides):
    with pytest.raises(InputError, match="truncated or damaged"):
        read_project(vendor.write_csynth(tmp_path, **overrides))


def test_a_layer_report_is_not_used_as_the_top_report(tmp_path):
    vendor.write_file(
        tmp_path / "top_prj/solution1/syn/report/dense_csynth.xml", vendor.format_csynth()
    )
    with pytest.raises(InputError, match=r"no top_csynth\.xml"):
        read_project(tmp_path)


def test_a_project_with_several_solutions_is_ambiguous(tmp_path):
    second_solution = vendor.write_csynth(tmp_path) / "top_prj/faster"
    vendor.write_file(second_solution / "syn/report/top_csynth.xml", vendor.format_csynth(cycles=7))
    with pytest.raises(InputError, match="several solutions"):
        read_project(tmp_path)
    assert read_project(second_solution).cycles.value == 7


@pytest.mark.parametrize("subdirectory", [".", "top_prj", "top_prj/solution1"])
def test_a_report_older_than_the_sources_is_refused(tmp_path, subdirectory):
    vendor.write_csynth(vendor.write_sources(tmp_path))
    assert read_project(tmp_path / subdirectory).cycles.value == 18
    set_mtime_back(tmp_path / "top_prj/solution1/syn/report/top_csynth.xml", 1)
    with pytest.raises(InputError, match=r"top\.cpp is newer than top_csynth\.xml"):
        read_project(tmp_path / subdirectory)


def test_results_of_an_earlier_synthesis_are_ignored(tmp_path):
    utilisation = vendor.write_file(
        vendor.write_csynth(tmp_path) / "vivado_synth.rpt", vendor.UTILISATION
    )
    assert read_project(tmp_path).resources["vivado"] == Resources(456, 321, 38, 0.5)
    set_mtime_back(utilisation, 60)
    measurements = read_project(tmp_path)
    assert measurements.get_resource_usage("lut") == (900, MeasurementSource.CSYNTH)
    assert "vivado_synth.rpt is older than top_csynth.xml, and is ignored." in measurements.notes


def test_routed_timing_takes_precedence_over_the_hls_estimate(tmp_path):
    assert not assess_project(vendor.write_csynth(tmp_path)).failed
    vendor.write_file(
        tmp_path / "top_prj/solution1/impl/report/verilog/top_export.rpt", vendor.EXPORT
    )
    assessment = assess_project(tmp_path)
    assert assessment.measurements.period_ns == (2.95, MeasurementSource.VIVADO)
    assert assessment.measurements.resources["vivado"] == Resources(431, 330, 38, 1.5)
    assert assessment.failed


@pytest.mark.parametrize(("period", "has_note"), [("2.028", False), ("2.6", True), ("2.9", False)])
def test_slack_below_the_clock_uncertainty_adds_a_note(tmp_path, period, has_note):
    notes = read_project(vendor.write_csynth(tmp_path, period=period)).notes
    note = "It leaves 0.18 ns for routing, less than the tool's clock uncertainty of 0.75 ns."
    assert (note in notes) == has_note
    assert len(notes) == 2 + has_note


def test_cosimulation_supplies_a_latency_that_is_unknown_in_synthesis(tmp_path):
    vendor.write_cosim(vendor.write_csynth(tmp_path, cycles="undef"))
    assert read_project(tmp_path).cycles == (13, MeasurementSource.COSIM)
    assert assess_project(vendor.write_cosim(tmp_path, "Fail")).failed


@pytest.mark.parametrize("rtl_output", ["1 0", "1 1"])
def test_cosimulation_passes_only_if_the_output_logs_are_equal(tmp_path, rtl_output):
    vendor.write_file(tmp_path / "tb_data/csim_results.log", "1 0")
    vendor.write_file(tmp_path / "tb_data/rtl_cosim_results.log", rtl_output)
    assert read_project(vendor.write_cosim(vendor.write_csynth(tmp_path))).cosimulation_passed == (
        rtl_output == "1 0"
    )


def test_the_error_for_a_run_directory_names_its_design_file(tmp_path):
    (tmp_path / "design.json").touch()
    with pytest.raises(InputError, match=r"or \S+design\.json$"):
        read_project(tmp_path)


def test_a_routed_report_of_the_top_function_replaces_the_synthesised_one(tmp_path):
    vendor.write_file(vendor.write_csynth(tmp_path) / "vivado_synth.rpt", vendor.UTILISATION)
    run_directory = tmp_path / "top_prj/solution1/impl/impl_1"
    vendor.write_file(run_directory / "a.rpt", vendor.format_utilisation(400))
    vendor.write_file(tmp_path / "top_prj/solution2/a.rpt", vendor.format_utilisation(1))
    vendor.write_file(tmp_path / "board/a.rpt", vendor.format_utilisation(9000, design="system"))
    assert read_project(tmp_path).get_resource_usage("lut") == (400, MeasurementSource.VIVADO)


@pytest.mark.parametrize(
    ("paths", "tool"),
    [
        (["src/exception_handler.hpp"], "Intel oneAPI"),
        (["firmware/ac_types/ac_int.h"], "Intel Quartus"),
        (["firmware/ac_types/a.h", "firmware/ac_simutils/a.h", "build_prj.tcl"], "Catapult"),
    ],
)
@pytest.mark.parametrize("is_built_first", [False, True])
def test_a_project_for_other_tools_is_not_offered_a_build(tmp_path, paths, tool, is_built_first):
    for path in paths:
        vendor.write_file(tmp_path / path, "")
    with pytest.raises(InputError, match=tool) as error:
        assess_project(tmp_path, vendor=is_built_first)
    assert "`vendor`" not in str(error.value)


def test_an_event_project_gives_its_number_of_object_slots(tmp_path):
    write_manifest(FirmwareOptions(top="event", objects=6), vendor.write_csynth(tmp_path))
    assert read_project(tmp_path).object_slots == 6
