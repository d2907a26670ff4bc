import re

import pytest
from designs import build_quadratic_design, build_table_design, draw_codes
from edge_case_designs import build_wide_design
from msgspec.structs import replace
from rtl_designs import build_compact_design, build_random_design, skip_without_tools

from photrig.backends import external_tools
from photrig.backends.request import Request
from photrig.backends.rtl.interface import RtlInterface
from photrig.backends.rtl.languages import VERILOG, VHDL
from photrig.backends.rtl.project import RtlProject
from photrig.backends.target import Target
from photrig.budget.estimate import estimate_latency_and_resources
from photrig.budget.yosys import SYNTHESIS_SCRIPT
from photrig.ir.operations import RoundingMode
from photrig.verify.register_vectors import randomize_registers
from photrig.verify.results import VerificationStatus
from photrig.verify.rtl import check, parse_simulation_log, run_simulation

LANGUAGES = [
    pytest.param(VERILOG, marks=skip_without_tools("verilator"), id="verilog"),
    pytest.param(VHDL, marks=skip_without_tools("ghdl"), id="vhdl"),
]


def simulate_modified_source(directory, design, language, edit, reload=None, **interface):
    """Run the design's test bench after calling `edit` with the path of its source."""
    options = Request(name="top", **interface)
    project, codes = RtlProject(design, options, language), draw_codes(design, 200)
    stimulus = project.write_testbench(directory, codes, reload)
    edit(project.write_source(directory))
    return parse_simulation_log(
        run_simulation(directory, "top", language), design, codes, stimulus, reload, options
    )


def make_substitution(pattern, replacement):
    def apply_substitution(source):
        text, count = re.subn(pattern, replacement, source.read_text())
        assert count
        source.write_text(text)

    return apply_substitution


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "design",
    [
        build_quadratic_design(outputs=2),
        build_quadratic_design(features=2, bits=18, reloadable=True),
        build_compact_design(tables=12, outputs=3),
        build_wide_design(),
    ],
    ids=["substrate", "reloadable", "compact", "wide"],
)
def test_every_form_matches_with_the_estimated_latency(language, design):
    result = check(design, draw_codes(design, 300), Request(), language)
    assert (result.status, result.events, result.mismatches) == (
        VerificationStatus.PASSED,
        300,
        0,
    )
    assert result.cycles == estimate_latency_and_resources(design, Target())[0].cycles
    assert ("reload" in result.reason) == design.reloadable


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_reloadable_event_interface_matches_with_the_estimated_latency(language):
    design = build_quadratic_design(features=4, outputs=3, reloadable=True)
    (point, *_) = design.working_points
    points = point, replace(point, name="two objects", min_objects=2)
    design, request = design.replace(working_points=points), Request(top="event", objects=3)
    assert RtlInterface.from_design(design).config_word_count > 32  # The decoder has two pages.
    result = check(design, draw_codes(design, 90), request, language)
    assert (result.status, result.mismatches) == (VerificationStatus.PASSED, 0), result.reason
    assert "reload" in result.reason
    assert result.cycles == estimate_latency_and_resources(design, Target(), request)[0].cycles


@skip_without_tools("ghdl")
def test_ports_that_are_named_like_internal_signals_compile():
    design = build_quadratic_design(features=2, reloadable=True)
    points = tuple(replace(design.working_points[0], name=str(k)) for k in range(40, 100))
    design = design.replace(working_points=points)
    result = check(design, draw_codes(design, 20), Request(top="ports"), VHDL)
    assert result.status is VerificationStatus.PASSED, result.reason


@skip_without_tools("ghdl")
def test_an_ignored_valid_flag_is_detected(tmp_path):
    force_valid = make_substitution(r"unsigned\(object_valid\)", r'\g<0> or "0100"')
    result = simulate_modified_source(
        tmp_path, build_compact_design(), VHDL, force_valid, top="event", objects=4
    )
    assert result.status is VerificationStatus.FAILED
    assert "accept bits are 0x1, but the emulator has 0x0" in result.reason


@skip_without_tools("ghdl")
@pytest.mark.parametrize("seed", range(45))
def test_random_graphs_match_at_any_clock(seed):
    design, top = build_random_design(seed), ["array", "ports", "event"][seed // 3 % 3]
    target = Target(clock_mhz=[1, 360, 560][seed % 3])
    request = Request(target=target, top=top, objects=1 + seed % 4 if top == "event" else None)
    events = 1 if seed == 0 else 40
    assert (
        check(design, draw_codes(design, events), request, VHDL).status is VerificationStatus.PASSED
    )


@skip_without_tools("verilator", "yosys")
def test_the_synthesised_netlist_matches_the_emulator(tmp_path):
    def synthesise_source(source):
        models = "techmap -wb -autoproc -map +/xilinx/cells_sim.v"
        script = f"{SYNTHESIS_SCRIPT} -top top; {models}; opt_clean; write_verilog -noattr top.v"
        external_tools.run_tool(
            ["yosys", "-q", "-p", script, "top.v"], source.parent
        ).check_returncode()
        waived = ("WIDTH", "UNOPTFLAT", "INITIALDLY")
        waivers = "".join(f"// verilator lint_off {warning}\n" for warning in waived)
        source.write_text(waivers + source.read_text())

    result = simulate_modified_source(tmp_path, build_compact_design(), VERILOG, synthesise_source)
    assert result.status is VerificationStatus.PASSED, result.reason


@pytest.mark.parametrize("language", LANGUAGES)
def test_one_flipped_weight_bit_is_detected(tmp_path, language):
    design = build_quadratic_design(features=2, reloadable=True)
    *hidden_layers, readout = design.layers
    first, *others = readout.weights[0]
    flipped = design.replace(
        layers=(*hidden_layers, replace(readout, weights=((first ^ 1, *others),)))
    )
    wrong = RtlProject(flipped, Request(name="top"), language)
    result = simulate_modified_source(
        tmp_path, design, language, lambda _: wrong.write_source(tmp_path)
    )
    assert (result.status, result.first_event, result.first_layer) == ("failed", 0, "readout")


@skip_without_tools("ghdl")
def test_a_fault_of_the_generator_is_traced_to_its_layer(monkeypatch):
    design, write_source = build_quadratic_design(features=2), RtlProject.write_source
    first, second, *_ = design.layers
    floored = replace(second, rounding=RoundingMode.FLOOR)

    def write_faulty_source(project, directory):
        layers = tuple(floored if layer == second else layer for layer in project._design.layers)
        return write_source(
            RtlProject(project._design.replace(layers=layers), Request(), VHDL), directory
        )

    monkeypatch.setattr(RtlProject, "write_source", write_faulty_source)
    codes = draw_codes(design, 50)
    exact = design.trace(codes)[second.name]
    wrong = design.replace(layers=(first, floored, *design.layers[2:])).trace(codes)[second.name]
    codes = codes[(exact != wrong).any(axis=1).argsort(kind="stable")]
    result = check(design, codes, Request(), VHDL)
    assert result.first_layer == second.name
    assert f'event {result.first_event}, layer "{second.name}"' in result.reason


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_disconnected_reset_is_detected(tmp_path, language):
    disconnect_reset = make_substitution(
        r"rst( \?| = '1')", r"1'b0 ?" if language is VERILOG else "false"
    )
    assert (
        "unexpected"
        in simulate_modified_source(
            tmp_path, build_table_design(), language, disconnect_reset
        ).reason
    )


@skip_without_tools("ghdl")
def test_an_early_result_is_detected(tmp_path):
    advance_valid = make_substitution(r"out_valid <= in_flight\(\d+\)", "out_valid <= in_flight(1)")
    result = simulate_modified_source(tmp_path, build_quadratic_design(), VHDL, advance_valid)
    assert (result.status, result.cycles) == (VerificationStatus.FAILED, 1)


@skip_without_tools("ghdl")
@pytest.mark.parametrize(("cycle_offset", "is_after_reload"), [(-1, False), (1, True)])
def test_a_swap_that_is_off_by_one_cycle_is_detected(tmp_path, cycle_offset, is_after_reload):
    design = build_quadratic_design(features=2, reloadable=True)
    shift_swap = make_substitution(
        r"if swap\((\d+)\)", lambda stage: f"if swap({max(int(stage[1]) + cycle_offset, 0)})"
    )
    result = simulate_modified_source(
        tmp_path, design, VHDL, shift_swap, randomize_registers(design)
    )
    assert (result.status, result.mismatches) == (VerificationStatus.FAILED, 1)
    assert ("after the registers were reloaded" in result.reason) == is_after_reload


@skip_without_tools("ghdl")
def test_a_source_that_does_not_compile_shows_the_log(tmp_path):
    result = simulate_modified_source(
        tmp_path, build_table_design(), VHDL, make_substitution("end process", "end")
    )
    assert result.status is VerificationStatus.FAILED
    assert "ghdl ended with status 1" in result.reason


@pytest.mark.parametrize(("language", "program"), [(VERILOG, "verilator"), (VHDL, "ghdl")])
def test_a_missing_simulator_reports_the_install_command(monkeypatch, language, program):
    monkeypatch.setenv("PATH", "")
    result = check(build_table_design(), draw_codes(build_table_design(), 1), Request(), language)
    assert result.status is VerificationStatus.TOOL_MISSING
    assert f"apt install {program}" in result.reason
