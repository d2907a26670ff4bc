"""The budget of a set whose elements take several cycles."""

import json

import pytest
import vendor
from cli_runner import run_cli
from designs import build_table_design
from set_designs import build_set_design

from photrig.backends.element_stream import plan_element_stream
from photrig.backends.hls.manifest import write_manifest
from photrig.backends.options import FirmwareOptions
from photrig.budget.element_rates import list_element_rates
from photrig.budget.limits import Budget
from photrig.budget.project_reader import read_project
from photrig.design.working_points import WorkingPoint
from photrig.errors import InputError
from photrig.flow.budget import assess
from photrig.report.budget import budget_text


@pytest.fixture(scope="module")
def design():
    return build_set_design(set_size=12)


@pytest.mark.parametrize("firmware", ["hls", "rtl"])
def test_the_interval_limits_the_objects_per_event(design, firmware):
    def assess_workload(**workload):
        return assess(design, budget=Budget(**workload), firmware=firmware, elements_per_cycle=3)

    single, busy = assess_workload(), assess_workload(objects=5)
    assert (single.check("interval").used, single.check("interval").fit) == (4, "fits")
    assert (busy.check("interval").used, busy.check("interval").fit) == (20, "exceeded")
    assert busy.total_ns - single.total_ns == pytest.approx(4 * 4 * 1000 / 360, rel=0.01)
    shared = assess_workload(objects=5, instances=2, time_multiplexing=2)
    assert (shared.check("interval").used, shared.check("interval").limit) == (12, 18)
    assert shared.max_interval == 6
    assert shared.check("lut").used == 2 * single.check("lut").used


@pytest.mark.parametrize("firmware", ["hls", "rtl"])
def test_each_row_of_the_trade_is_the_assessment_of_that_option(design, firmware):
    budget = Budget(objects=3)
    rates = assess(design, budget=budget, firmware=firmware, elements_per_cycle=5).element_rates
    assert list(rates) == [12, 6, 5, 4, 3, 2, 1]
    assert [row.measurements.ii.value for row in rates.values()] == [1, 2, 3, 3, 4, 6, 12]
    assert rates[12].check("lut").used > rates[4].check("lut").used > rates[1].check("lut").used
    direct = assess(design, budget=budget, firmware=firmware, elements_per_cycle=2)
    assert rates[2].checks == direct.checks


def test_large_netlists_are_extrapolated_and_labelled(design, monkeypatch):
    built = assess(design, elements_per_cycle=3).element_rates
    monkeypatch.setattr("photrig.budget.element_rates.MAX_BUILT_LUTS", 0)
    assessment = assess(design, elements_per_cycle=3)
    rows = assessment.element_rates
    assert [rate for rate, row in rows.items() if row.measurements.is_extrapolated] == [12, 6, 2]
    assert rows[12].check("lut").used == pytest.approx(built[12].check("lut").used, rel=0.15)
    assert (rows[6].total_ns, rows[6].measurements.ii.value, rows[6].fit) == (None, 2, "unknown")
    assert "extrapolated" in budget_text(assessment)


def test_there_is_no_trade_without_a_set_that_can_stream(design):
    assert not assess(build_table_design()).element_rates
    saturating = design.replace(working_points=(WorkingPoint("a", 0, 0, ("x0[0]",)),))
    assert list_element_rates(saturating, None, 9) == []


def test_the_command_shows_the_trade_as_text_json_and_html(design, tmp_path):
    design.save(path := tmp_path / "design.json")
    text = run_cli("budget", path, "--elements-per-cycle", 3, "--out", tmp_path / "page").stdout
    rows = [line.split() for line in text[text.index("Elements per cycle  ") :].splitlines()[1:]]
    assert rows[2][:5] == ["3", "(selected)", "RTL", "estimate", "4"]
    assert "interval" in " ".join(rows[-1])
    assert "3 (selected)" in (tmp_path / "page/report.html").read_text()
    budget = json.loads(run_cli("budget", path, "--json").stdout)["budget"]
    assert budget["elements_per_cycle"] == budget["element_rates"][0]["elements_per_cycle"] == 12
    assert budget["element_rates"][0]["lut"] == budget["checks"]["lut"]["used"]
    assert budget["element_rates"][-1]["result"] == "exceeded"


def test_the_report_of_one_call_is_converted_to_an_event(design, tmp_path):
    vendor.write_sources(tmp_path)
    write_manifest(FirmwareOptions(elements_per_cycle=3), tmp_path, plan_element_stream(design, 3))
    measurements = read_project(vendor.write_csynth(tmp_path, cycles=10, ii=2, requested_ii=1))
    assert (measurements.cycles.value, measurements.ii.value) == (10 + 3 * 2, 4 * 2)
    assert measurements.requested_ii == 4
    assert run_cli("budget", tmp_path, "--elements-per-cycle", 3).exit_code == 2
    with pytest.raises(InputError, match=r"takes an event in 4 cycles, but .*=None gives 1"):
        assess(design, vendor=tmp_path)
