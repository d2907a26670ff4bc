"""A slow reference simulator of the RTL's netlist, which needs no external tool."""

import numpy as np

from photrig.backends.families import Family
from photrig.backends.rtl.elaboration import build_netlist
from photrig.backends.rtl.interface import RtlInterface
from photrig.backends.rtl.netlist import (
    Accumulator,
    Adder,
    ConfigRegister,
    InputPort,
    Lut,
    Multiplier,
)
from photrig.ir.registers import build_register_map


def simulate_netlist(design, codes, options=None, family=Family.ULTRASCALE_PLUS):
    """Return the netlist's outputs, with each cell evaluated in Python's integers.

    With `elements_per_cycle`, `codes` are shaped (events, cycles, ports).
    """
    netlist, values = build_netlist(design, family, options), []

    def evaluate_bits(bits, signed=False):
        total = np.zeros(len(codes), object)
        for k, bit in enumerate(bits):
            row = sum((values[net.cell] >> net.bit & 1) << i for i, net in enumerate(bit.nets))
            total += np.array(list(bit.truth_table), object)[np.asarray(row, int)] << k
        return total - (signed * (total >> len(bits) - 1) << len(bits))

    def evaluate_cell(cell, inputs, states):
        match cell:
            case InputPort():
                return inputs[:, cell.index].astype(object)
            case ConfigRegister():
                return build_register_map(design.firmware_graph)[cell.index].value
            case Accumulator():
                return states[cell.index]
            case Lut():
                return evaluate_bits([cell.function])
            case Adder():
                return evaluate_bits(cell.a) + evaluate_bits(cell.b) + evaluate_bits([cell.carry])
            case Multiplier():
                return evaluate_bits(cell.a, True) * evaluate_bits(cell.b, True)

    states = [0] * len(netlist.builder.feedback)
    for inputs in codes.reshape(len(codes), netlist.cycles_per_event, -1).swapaxes(0, 1):
        values.clear()
        for cell in netlist.builder.cells:
            values.append(evaluate_cell(cell, inputs, states))
        states = list(map(evaluate_bits, netlist.builder.feedback))
    words = evaluate_bits([bit for output in netlist.outputs for bit in output])
    return np.array(list(map(RtlInterface.from_design(design, options).outputs.unpack, words)))
