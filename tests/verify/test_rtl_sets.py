"""Set designs in Verilator and GHDL, with the elements in parallel and streamed."""

import json
import re

import numpy as np
import pytest
from designs import build_affine, build_table_design
from msgspec.structs import replace
from rtl_designs import skip_without_tools
from set_designs import (
    build_compact_set_design,
    build_random_set_design,
    build_set_design,
    draw_set_codes,
    shuffle_elements,
)

from photrig.backends.options import FirmwareOptions
from photrig.backends.rtl.languages import VERILOG, VHDL
from photrig.backends.rtl.project import RtlProject
from photrig.backends.target import Target
from photrig.budget.estimate import estimate_latency_and_resources
from photrig.errors import InputError
from photrig.ir.operations import RegisterBounds
from photrig.verify.results import VerificationStatus
from photrig.verify.rtl import check, parse_simulation_log, run_simulation

LANGUAGES = [
    pytest.param(VERILOG, marks=skip_without_tools("verilator"), id="verilog"),
    pytest.param(VHDL, marks=skip_without_tools("ghdl"), id="vhdl"),
]


def assert_simulation_passes(design, codes, options, language=VHDL):
    result = check(design, codes, options, language)
    assert result.status is VerificationStatus.PASSED, result.reason
    latency, _ = estimate_latency_and_resources(design, options.target, options)
    assert result.cycles == latency.cycles


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("set_size", "elements_per_cycle"), [(7, None), (8, 3)])
def test_any_order_and_any_padding_give_the_same_bits(language, set_size, elements_per_cycle):
    small, design = build_set_design(set_size=4), build_set_design(set_size=set_size)
    design = design.replace(working_points=small.working_points)
    small_codes = draw_set_codes(small, 40)
    padded = np.pad(small_codes, ((0, 0), (0, len(design.inputs) - len(small.inputs))))
    variants = np.vstack([padded, *(shuffle_elements(design, padded, seed) for seed in range(3))])
    assert (design.run(variants) == np.tile(small.run(small_codes), (4, 1))).all()
    codes = np.vstack([variants, draw_set_codes(design, 40)])  # With empty and full sets.
    options = FirmwareOptions(elements_per_cycle=elements_per_cycle)
    assert_simulation_passes(design, codes, options, language)


@skip_without_tools("ghdl")
@pytest.mark.parametrize("seed", range(18))
def test_random_set_designs_match_with_every_interface(seed):
    design, top = build_random_set_design(seed), ["array", "ports", "event"][seed // 3 % 3]
    options = FirmwareOptions(
        target=Target(clock_mhz=[1, 360, 440][seed % 3]),
        top=top,
        objects=2 if top == "event" else None,
        elements_per_cycle=1 + seed % 4,
    )
    assert_simulation_passes(design, draw_set_codes(design, 30), options)


@skip_without_tools("ghdl")
def test_a_streamed_design_is_reloaded_between_events():
    design = build_set_design(plain_features=0)
    registers = RegisterBounds((-8, 7), (-99, 99))
    readout = build_affine("readout", ["pooled"], [[1, -2, 3, 4, -5, 6]], [9], 0, registers)
    design = design.replace(layers=(design.layers[0], readout), outputs=("score",))
    options = FirmwareOptions(elements_per_cycle=2)
    assert_simulation_passes(design, draw_set_codes(design, 30), options)


@skip_without_tools("ghdl")
@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r"if rst = '1' or valid", "if valid"),
        (r"elsif has_elements\(\d+\) = '1'", "elsif true"),
        (r"\(in_valid and in_last\)", "in_last"),
        (r"arriving <= \(others => '0'\);", "null;"),
    ],
    ids=["no reset", "no idle cycles", "last without valid", "elements after reset"],
)
def test_a_fault_in_the_protocol_is_detected(tmp_path, pattern, replacement):
    design, options = build_set_design(), FirmwareOptions(name="top", elements_per_cycle=2)
    project, codes = RtlProject(design, options, VHDL), draw_set_codes(design, 60)
    stimulus, source = project.write_testbench(tmp_path, codes), project.write_source(tmp_path)
    text, count = re.subn(pattern, replacement, source.read_text())
    source.write_text(text)
    process = run_simulation(tmp_path, "top", VHDL)
    result = parse_simulation_log(process, design, codes, stimulus, None, options)
    assert count
    assert (result.status, result.events) == (VerificationStatus.FAILED, 60)


@pytest.mark.parametrize(
    ("top", "expected_row"),
    [("array", "`in_data[19:13] + 12k` | x0\\[k\\]"), ("ports", "`in_x0_k[6:0]` | x0\\[k\\]")],
)
def test_the_export_describes_the_lanes_and_both_latencies(tmp_path, top, expected_row):
    design, options = build_set_design(set_size=8), FirmwareOptions(top=top, elements_per_cycle=3)
    RtlProject(design, options, VERILOG).write(tmp_path, draw_set_codes(design, 5))
    interface = json.loads((tmp_path / "interface.json").read_text())
    names = [field["name"] for port in interface["input_ports"] for field in interface[port]]
    assert names == [*design.features[: 2 + 3 * 2], "last flag"]
    assert (interface["ii"], interface["elements_per_cycle"], interface["set_size"]) == (3, 3, 8)
    assert interface["latency"] == interface["latency_from_last_cycle"] + 2
    readme = (tmp_path / "README.md").read_text()
    assert expected_row in readme
    assert "k = 0 to 2" in readme
    assert "x0\\[1\\]" not in readme


def test_fewer_elements_per_cycle_trade_the_interval_for_luts():
    design = build_compact_set_design(set_size=12, sums=4, head_tables=5)
    estimates = [
        estimate_latency_and_resources(design, Target(), FirmwareOptions(elements_per_cycle=count))
        for count in (1, 5, 12, None)
    ]
    assert [latency.ii for latency, _ in estimates] == [12, 3, 1, 1]
    one, five, twelve, parallel = (resources.lut for _, resources in estimates)
    assert 2 * one < five < 0.6 * twelve
    assert twelve == parallel
    for latency, _ in estimates:
        assert latency.cycles - 1 <= sum(stage.cycles for stage in latency.stages) <= latency.cycles


def test_streaming_is_refused_without_a_set_or_beside_a_reader_of_an_element():
    options, design = FirmwareOptions(elements_per_cycle=2), build_set_design(outputs=1)
    with pytest.raises(InputError, match="needs a design that pools a set"):
        RtlProject(build_table_design(), options, VERILOG)
    pool, readout = design.layers
    readout = replace(readout, weights=((*readout.weights[0][:-1], 1),))
    with pytest.raises(InputError, match=r'"readout" reads input "x1\[4\]"'):
        RtlProject(design.replace(layers=(pool, readout)), options, VERILOG)
