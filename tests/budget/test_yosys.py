import pytest
from designs import build_table_design
from rtl_designs import skip_without_tools

from photrig.backends.families import Family
from photrig.backends.target import Target
from photrig.budget.yosys import LUT_CELL_TYPES, map_verilog, synthesise
from photrig.errors import InputError, MissingToolError


@skip_without_tools("yosys")
def test_external_verilog_maps_to_counted_cells_and_depth_crosses_registers(tmp_path):
    (source := tmp_path / "third party.v").write_text(
        """module external(input clk, input [5:0] a, b, c, output [11:0] product, output y);
             reg [4:0] delayed;
             always @(posedge clk) delayed <= {delayed, ^c};
             assign y = delayed[4] & c[0], product = a * b;
           endmodule"""
    )
    cells = map_verilog([source], "external")
    assert set(cells.cell_types) <= {*LUT_CELL_TYPES, "FDRE", "CARRY4"}
    assert cells.to_resources().ff == 5
    assert cells.compute_depth(["FDRE"]) == 5
    assert 2 <= cells.compute_depth(LUT_CELL_TYPES) < cells.compute_depth()


@skip_without_tools("yosys")
def test_inverters_are_luts_and_chains_take_the_familys_carry_cells(tmp_path):
    (source := tmp_path / "external.v").write_text(
        """module external(input [11:0] a, b, c, d, output [11:0] x, y, output [4:0] z);
             assign x = a + b, y = c + d, z = ~a[4:0];
           endmodule"""
    )
    cells = map_verilog([source], "external")
    assert cells.to_resources().lut == 12 + 12 + 5
    assert (cells.to_resources().carry, cells.to_resources(Family.KINTEX_7).carry) == (4, 6)


@skip_without_tools("yosys")
def test_a_yosys_error_includes_the_end_of_its_log(tmp_path):
    (source := tmp_path / "external.v").write_text("module external(")
    with pytest.raises(InputError, match=r"(?s)status 1.*syntax error"):
        map_verilog([source], "external")


def test_the_error_for_missing_yosys_gives_the_install_command(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(MissingToolError, match="conda-forge yosys"):
        synthesise(build_table_design(), Target())
