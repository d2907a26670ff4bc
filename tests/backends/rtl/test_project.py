import json
import re
import subprocess

import numpy as np
import pytest
from designs import build_quadratic_design, build_table_design, draw_codes
from edge_case_designs import FEATURE_NAMES, build_edge_case_design
from msgspec.structs import replace
from rtl_designs import skip_without_tools

from photrig.backends.register_image import write_register_image
from photrig.backends.request import Request
from photrig.backends.rtl.languages import VERILOG, VHDL
from photrig.backends.rtl.project import RtlProject
from photrig.backends.rtl.stimulus import build_stimulus
from photrig.design.port_table import describe_input_ports, list_external_logic
from photrig.errors import InputError
from photrig.flow.export import export
from photrig.ir.registers import build_register_map
from photrig.verify.register_vectors import randomize_registers


def run_shell(command, directory):
    return subprocess.run(["sh", "-ec", command], cwd=directory, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("language", "lint"),
    [
        pytest.param(
            "verilog",
            "verilator --lint-only -Wall rtl/top.v",
            marks=skip_without_tools("verilator"),
        ),
        pytest.param(
            "vhdl", "ghdl --synth --std=93 rtl/top.vhd -e top", marks=skip_without_tools("ghdl")
        ),
    ],
)
def test_an_export_passes_the_commands_of_its_readme_and_lint(tmp_path, language, lint):
    design = build_edge_case_design()
    directory = export(design, language, tmp_path / "my dir", name="top", top="ports")
    commands = re.search(r"```sh\n(.*?)```", (directory / "README.md").read_text(), re.S)[1]
    assert "PASS" in run_shell(commands, directory).stdout
    assert run_shell(lint, directory).returncode == 0
    (source,) = (directory / "rtl").iterdir()
    code = re.sub(r"(?m)^(//|--).*", "", source.read_text())
    assert not any(feature in code for feature in FEATURE_NAMES)
    assert "*/" not in source.read_text()


def test_the_interface_gives_the_bit_map_with_unescaped_names(tmp_path):
    design = build_edge_case_design()
    RtlProject(design, Request(), VERILOG).write(tmp_path, draw_codes(design, 1))
    interface = json.loads((tmp_path / "interface.json").read_text())
    assert [tuple(field.values())[:5] for field in interface["in_data"]] == [
        (FEATURE_NAMES[0], 0, 7, True, -5),
        (FEATURE_NAMES[1], 8, 15, False, 0),
        (FEATURE_NAMES[2], 16, 23, True, -1),
    ]
    assert [field["name"] for field in interface["out_data"][-2:]] == [
        "accept loose",
        "accept tight",
    ]


def test_the_event_interface_has_one_code_per_slot_and_only_accept_bits(tmp_path):
    design, options = build_edge_case_design(), Request(top="event", objects=3, min_objects=2)
    RtlProject(design, options, VHDL).write(tmp_path, draw_codes(design, 6))
    interface = json.loads((tmp_path / "interface.json").read_text())
    assert interface["input_ports"][:2] == ["in_a_b", "in_script"]
    assert interface["input_ports"][-1] == "object_valid"
    assert interface["output_ports"] == ["accept_loose", "accept_tight"]
    assert (interface["objects"], interface["min_objects"]) == (3, [2, 2])
    assert interface["accept_tight"][0]["note"].startswith("1 if 2 or more (rated for 1) valid")
    assert "in_a_b : in std_logic_vector(23 downto 0);" in next(tmp_path.glob("rtl/*")).read_text()


def test_every_description_gives_the_step_the_note_and_the_upstream_cut(tmp_path):
    design = build_quadratic_design(features=2)
    inputs = (replace(design.inputs[0], name="a|b", scale=1.25), design.inputs[1])
    design = design.replace(inputs=inputs, upstream_cut="pt > 20")
    RtlProject(design, Request(name="top"), VERILOG).write(tmp_path, draw_codes(design, 1))
    interface = json.loads((tmp_path / "interface.json").read_text())
    field, (row, _) = interface["in_data"][0], describe_input_ports(design)
    assert row.step != row.format.step
    assert (field["step"], field["exponent"], field["note"]) == (row.step, None, row.note)
    assert interface["external_logic"] == list_external_logic(design) != []
    readme, source = ((tmp_path / name).read_text() for name in ("README.md", "rtl/top.v"))
    assert rf"| a\|b | {row.format.bits} | unsigned | {row.step:g} |" in readme
    assert "pt &gt; 20" in readme
    assert f"step {row.step:g} " in source
    assert "pt > 20" in source


@pytest.mark.parametrize(
    ("language", "no_shift_registers", "dsp_product"),
    [
        (
            VERILOG,
            '(* shreg_extract = "no", use_dsp = "no" *)\nmodule top ',
            r'\(\* use_dsp = "yes" \*\) wire \S+ {} =',
        ),
        (
            VHDL,
            'attribute shreg_extract of top : entity is "no";',
            r'attribute use_dsp of [^;]*\b{}\b[^;]*:\s+variable\s+is\s+"yes";',
        ),
    ],
    ids=["verilog", "vhdl"],
)
def test_attributes_force_dsp_blocks_and_flip_flops(
    tmp_path, language, no_shift_registers, dsp_product
):
    project = RtlProject(build_quadratic_design(reloadable=True), Request(name="top"), language)
    source = project.write_source(tmp_path).read_text()
    products = re.findall(r"(\w+) :?= (?:\$|unsigned\()signed\(", source)
    assert no_shift_registers in source
    assert products
    assert all(re.search(dsp_product.format(name), source) for name in products)


def test_the_stimulus_has_gaps_and_a_reset_and_checks_every_event():
    cycles = build_stimulus(np.ones(200, int), latency=5)
    reset = max(k for k, cycle in enumerate(cycles) if cycle.reset)
    assert all(cycle.valid for cycle in cycles[reset - 5 :])
    assert not all(cycle.valid for cycle in cycles[1:reset])
    checked = cycles[: reset - 5] + cycles[reset + 1 :]
    assert {cycle.event_index for cycle in checked if cycle.valid} == set(range(200))


def test_new_constants_change_only_the_power_up_values(tmp_path):
    design = build_quadratic_design(reloadable=True)
    old, new = (
        RtlProject(variant, Request(), VERILOG).write_source(tmp_path).read_text().splitlines()
        for variant in (design, randomize_registers(design))
    )
    changed = [line for line, other in zip(old, new, strict=True) if line != other]
    assert changed
    assert all(re.match(r"//|  reg .*_next = ", line) for line in changed)


def test_the_image_holds_each_constant_in_twos_complement(tmp_path):
    design = build_quadratic_design(features=2, bits=18, reloadable=True)
    write_register_image(design, tmp_path / "registers.hex")
    words = [bytes.fromhex(line) for line in (tmp_path / "registers.hex").read_text().split()]
    values = [
        int.from_bytes(b"".join(reversed(words[r.address : r.address + r.word_count])), signed=True)
        for r in build_register_map(design.firmware_graph)
    ]
    readout = design.layers[-1]
    assert values == [*readout.weights[0], *readout.bias, design.working_points[0].threshold]
    assert len(words) == len(values) + 2


def test_a_design_without_registers_has_no_image(tmp_path):
    with pytest.raises(InputError, match="`reloadable`=True"):
        write_register_image(build_table_design(), tmp_path / "registers.hex")
