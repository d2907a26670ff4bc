"""Boolean functions of any number of nets, as decomposed LUTs or as trees of multiplexers."""

from collections.abc import Sequence
from functools import lru_cache

from photrig.backends.rtl.decomposition import DecompositionStep, find_decomposition
from photrig.backends.rtl.netlist import (
    Bit,
    InputPort,
    Net,
    NetlistBuilder,
    build_function,
    build_wire,
)
from photrig.backends.rtl.truth_tables import (
    LUT_INPUTS,
    TruthTable,
    count_inputs,
    remove_unused_inputs,
)


def build_rom(netlist: NetlistBuilder, nets: Sequence[Net], truth_table: TruthTable) -> Bit:
    """Build `truth_table` over any number of `nets` in `netlist`."""
    return _build_rom(netlist, nets, truth_table, can_decompose=True)


def count_rom_luts(truth_table: TruthTable) -> int:
    """Return an upper bound on the LUTs that `build_rom` needs for `truth_table`."""
    return _plan_rom(remove_unused_inputs(truth_table)[1])[0]


def _build_rom(
    netlist: NetlistBuilder, nets: Sequence[Net], truth_table: TruthTable, *, can_decompose: bool
) -> Bit:
    used_inputs, truth_table = remove_unused_inputs(truth_table)
    nets = [nets[k] for k in used_inputs]
    if len(nets) <= LUT_INPUTS:
        return build_function(nets, truth_table)
    if can_decompose and (step := _plan_rom(truth_table)[1]):
        bound_nets = [nets[k] for k in step.bound_inputs]
        for encoder in step.encoders:
            nets += netlist.materialize_wire(build_rom(netlist, bound_nets, encoder)).nets
        return build_rom(netlist, [nets[k] for k in step.remainder_inputs], step.remainder)
    select_bits = 2 - len(nets) % 2
    low_nets, size = nets[:-select_bits], len(truth_table) >> select_bits
    cofactors = [
        _build_rom(netlist, low_nets, truth_table[row : row + size], can_decompose=can_decompose)
        for row in range(0, len(truth_table), size)
    ]
    select = _select_of_two if select_bits == 1 else _select_of_four
    return netlist.build_gate(select, *map(build_wire, nets[-select_bits:]), *cofactors)


@lru_cache(maxsize=4096)
def _plan_rom(truth_table: TruthTable) -> tuple[int, DecompositionStep | None]:
    """Return the result of `find_decomposition`, unless a multiplexer tree is as small."""
    lut_count, step = find_decomposition(truth_table)
    if step:  # The tree shares equal cofactors, and merges small ones.
        scratch = NetlistBuilder()
        nets = [bit.nets[0] for bit in scratch.add_cell(InputPort(0, count_inputs(truth_table)))]
        scratch.materialize_bit(_build_rom(scratch, nets, truth_table, can_decompose=False))
        if len(scratch.cells) - 1 <= lut_count:
            return len(scratch.cells) - 1, None
    return lut_count, step


def _select_of_two(select: int, *data: int) -> int:
    return data[select]


def _select_of_four(low_select: int, high_select: int, *data: int) -> int:
    return data[low_select + 2 * high_select]
