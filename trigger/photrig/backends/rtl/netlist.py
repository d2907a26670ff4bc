"""The cells of a netlist, and the Boolean functions that connect them.

A `Bit` becomes a `Lut` only when a net is required, so its logic can merge into the LUT or the
adder that reads it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import xor
from typing import NamedTuple, assert_never

from photrig.backends.rtl.truth_tables import (
    IDENTITY,
    LUT_INPUTS,
    TruthTable,
    compose_truth_tables,
    invert_output,
    remove_unused_inputs,
    rewire_inputs,
)

ADDER_LEVELS = 2  # A LUT, then the carry chain.


class Net(NamedTuple):
    """Output number `bit` of the cell at index `cell`."""

    cell: int
    bit: int


class Bit(NamedTuple):
    """A Boolean function of at most `LUT_INPUTS` nets for which no `Lut` cell is allocated.

    Attributes:
        nets: Its inputs, sorted. The function depends on each of them.
        truth_table: Its value at the index sum_k nets[k] << k.
    """

    nets: tuple[Net, ...]
    truth_table: TruthTable

    @property
    def is_wire(self) -> bool:
        """Whether it is a constant or a net, and so needs no LUT."""
        return not self.nets or self.truth_table == IDENTITY

    @property
    def has_spare_input(self) -> bool:
        """Whether it needs a LUT, and that LUT can read one more net."""
        return 1 < len(self.nets) < LUT_INPUTS

    def __invert__(self) -> Bit:
        return Bit(self.nets, invert_output(self.truth_table))

    def expand_truth_table(self, nets: Sequence[Net]) -> TruthTable:
        """Return its truth table over `nets`, a superset of its own."""
        if nets == self.nets:
            return self.truth_table
        return rewire_inputs(self.truth_table, tuple(map(nets.index, self.nets)), len(nets))


ZERO, ONE = Bit((), b"\0"), Bit((), b"\1")

Bits = tuple[Bit, ...]


def build_wire(net: Net) -> Bit:
    """Return the bit that equals `net`."""
    return Bit((net,), IDENTITY)


def encode_constant(value: int, width: int) -> Bits:
    """Return the low `width` bits of `value`, the lowest first."""
    return tuple(ONE if value >> k & 1 else ZERO for k in range(width))


def compute_support(bits: Iterable[Bit]) -> tuple[Net, ...]:
    """Return the sorted nets that `bits` depend on."""
    return tuple(sorted({net for bit in bits for net in bit.nets}))


def combine_bits(function: Callable[..., int], *bits: Bit) -> Bit:
    """Return `function` of `bits`, which together depend on at most `LUT_INPUTS` nets."""
    nets = compute_support(bits)
    used_inputs, truth_table = compose_truth_tables(
        function, *(bit.expand_truth_table(nets) for bit in bits)
    )
    return Bit(tuple(nets[k] for k in used_inputs), truth_table)


def substitute_nets(bit: Bit, replacements: Mapping[Net, Bit]) -> Bit:
    """Return `bit` with each net replaced by its entry in `replacements`, a function of one net."""
    nets, truth_table = bit
    if len(nets) < 2:
        return (
            (~replacements[nets[0]] if truth_table[0] else replacements[nets[0]]) if nets else bit
        )
    inputs, inversions = [], 0
    for k, net in enumerate(nets):
        (source,), source_table = replacements[net]
        inputs.append(source)
        inversions |= source_table[0] << k
    return build_function(inputs, truth_table, inversions)


def build_function(inputs: Sequence[Net], truth_table: TruthTable, inversions: int = 0) -> Bit:
    """Return a function of up to six nets, which may be unsorted or repeated.

    Args:
        inputs: The nets.
        truth_table: The function, which depends on each of its inputs.
        inversions: Bit k is set if input k is the complement of its net.
    """
    nets = sorted(set(inputs))
    if inversions or nets != inputs:
        positions = tuple(map(nets.index, inputs))
        truth_table = rewire_inputs(truth_table, positions, len(nets), inversions)
    if len(nets) == len(inputs):
        return Bit(tuple(nets), truth_table)
    used_inputs, truth_table = remove_unused_inputs(truth_table)
    return Bit(tuple(nets[k] for k in used_inputs), truth_table)


@dataclass(frozen=True)
class InputPort:
    """The field at `index` of the input bus, of `width` bits."""

    index: int
    width: int


@dataclass(frozen=True)
class ConfigRegister:
    """A reloadable constant of `width` bits: the entry at `index` in the register map."""

    index: int
    width: int


@dataclass(frozen=True)
class Accumulator:
    """A register of `width` bits that is zero in the first cycle of each event.

    In each later cycle, it holds the previous cycle's value of `NetlistBuilder.feedback[index]`.
    """

    index: int
    width: int


@dataclass(frozen=True)
class Lut:
    """A LUT that computes `function`."""

    function: Bit
    width = 1


@dataclass(frozen=True)
class Adder:
    """A carry chain that computes a + b + carry, with one LUT per column for a ^ b.

    Attributes:
        a: The operand that the chain reads directly. A bit that is not a wire needs a second LUT.
        b: The operand whose logic merges into the columns' LUTs.
        carry: The carry input, which is never a constant.
    """

    a: Bits
    b: Bits
    carry: Bit

    @property
    def width(self) -> int:
        """The number of output bits."""
        return len(self.a)


@dataclass(frozen=True)
class Multiplier:
    """The product of the wires `a` and `b`, in two's complement."""

    a: Bits
    b: Bits

    @property
    def width(self) -> int:
        """The number of output bits."""
        return len(self.a) + len(self.b)


Cell = InputPort | ConfigRegister | Accumulator | Lut | Adder | Multiplier


def get_operands(cell: Cell) -> Bits:
    """Return the input bits of `cell`."""
    match cell:
        case Lut():
            return (cell.function,)
        case Adder():
            return (*cell.a, *cell.b, cell.carry)
        case Multiplier():
            return cell.a + cell.b
        case InputPort() | ConfigRegister() | Accumulator():
            return ()
        case _:
            assert_never(cell)


def count_cell_luts(cell: Cell) -> int:
    """Return the number of LUTs in `cell`, without its inverters, which cells can share."""
    match cell:
        case Lut():
            return len(cell.function.nets) > 1
        case Adder():
            return sum(
                (len({*a.nets, *b.nets}) > 1) + (len(a.nets) > 1 and b != ZERO)
                for a, b in zip(cell.a, cell.b, strict=True)
            )
        case InputPort() | ConfigRegister() | Accumulator() | Multiplier():
            return 0
        case _:
            assert_never(cell)


def collect_inverted_nets(cell: Cell) -> set[Net]:
    """Return the nets that `cell` reads through an inverter, which takes a LUT of one input."""
    if isinstance(cell, Adder):
        columns = zip(cell.a, cell.b, strict=True)
        # The XOR of two different nets takes a LUT, which absorbs any inversion.
        pins = [
            *cell.a,
            *(
                b if a == ZERO else combine_bits(xor, a, b)
                for a, b in columns
                if len(b.nets) == 1 and (len(a.nets) != 1 or a.nets == b.nets)
            ),
        ]
    else:
        pins = list(get_operands(cell))
    return {bit.nets[0] for bit in pins if len(bit.nets) == 1 and not bit.is_wire}


def find_live_cells(cells: Sequence[Cell], output_nets: Sequence[Net]) -> dict[int, Cell]:
    """Return the `cells` that `output_nets` depend on, by index, without unread adder columns."""
    read_widths = [0] * len(cells)
    for net in sorted(output_nets):
        read_widths[net.cell] = net.bit + 1
    live_cells = {}
    for index in reversed(range(len(cells))):
        if width := read_widths[index]:
            cell = cells[index]
            if isinstance(cell, Adder) and width < cell.width:
                cell = Adder(cell.a[:width], cell.b[:width], cell.carry)
            live_cells[index] = cell
            for bit in get_operands(cell):
                for driver, position in bit.nets:
                    if position >= read_widths[driver]:
                        read_widths[driver] = position + 1
    return dict(reversed(live_cells.items()))


def prune_feedback(netlist: NetlistBuilder, output_bits: Sequence[Bit]) -> list[Bits]:
    """Return the feedback of `netlist`, with ZERO for the bits that `output_bits` do not need."""
    feedback = [[ZERO] * len(bits) for bits in netlist.feedback]
    live_nets: set[Net] = set()
    while feedback:
        roots = [*output_bits, *chain(*feedback)]
        cells = find_live_cells(netlist.cells, compute_support(roots))
        nets = compute_support(chain(roots, *map(get_operands, cells.values())))
        if live_nets.issuperset(nets):
            break
        live_nets.update(nets)
        for net in nets:
            if isinstance(cell := cells[net.cell], Accumulator):
                feedback[cell.index][net.bit] = netlist.feedback[cell.index][net.bit]
    return list(map(tuple, feedback))


class NetlistBuilder:
    """A netlist under construction, in which equal cells are shared.

    Attributes:
        cells: The cells, in topological order.
        cell_layers: The name of the layer of each cell.
        current_layer: The name of the layer that new cells belong to.
        feedback: The next value of each `Accumulator`, as functions of at most one net.
    """

    def __init__(self) -> None:
        self.cells: list[Cell] = []
        self.cell_layers: list[str] = []
        self.current_layer = ""
        self.feedback: list[Bits] = []
        self._depths: list[int] = []
        self._outputs: dict[Cell, Bits] = {}

    def add_cell(self, cell: Cell) -> Bits:
        """Add `cell` unless an equal one exists, and return its output bits."""
        if (outputs := self._outputs.get(cell)) is None:
            outputs = tuple(build_wire(Net(len(self.cells), k)) for k in range(cell.width))
            self._outputs[cell] = outputs
            self.cells.append(cell)
            self.cell_layers.append(self.current_layer)
        return outputs

    def add_accumulator(self, width: int, update: Callable[[Bits], Bits]) -> Bits:
        """Add an `Accumulator` of `width` bits, and return its next value: `update` of its bits."""
        state = self.add_cell(Accumulator(len(self.feedback), width))
        self.feedback.append(tuple(map(self.materialize_bit, update(state))))
        return self.feedback[-1]

    def get_logic_depth(self, bits: Iterable[Bit]) -> int:
        """Return the number of logic levels on the longest path to the nets that `bits` read."""
        depths = self._depths
        for cell in self.cells[len(depths) :]:
            levels = count_cell_luts(cell) if isinstance(cell, Lut) else ADDER_LEVELS
            inputs = [depths[net.cell] for bit in get_operands(cell) for net in bit.nets]
            depths.append(max(inputs) + levels if inputs else 0)
        return max([depths[net.cell] for bit in bits for net in bit.nets], default=0)

    def materialize_bit(self, bit: Bit) -> Bit:
        """Return `bit` as a function of at most one net. It shares a `Lut` with its complement."""
        if len(bit.nets) < 2:
            return bit
        return ~self.materialize_wire(~bit) if bit.truth_table[0] else self.materialize_wire(bit)

    def materialize_wire(self, bit: Bit) -> Bit:
        """Return `bit` as a wire, adding a `Lut` cell if necessary, even for an inversion."""
        return bit if bit.is_wire else self.add_cell(Lut(bit))[0]

    def get_fixed_polarity(self, bit: Bit) -> int:
        """Return 1 if `bit` is a net, -1 if its complement, and 0 if a LUT can provide either."""
        if len(bit.nets) != 1 or isinstance(self.cells[bit.nets[0].cell], Lut):
            return 0
        return 1 if bit.is_wire else -1

    def build_gate(self, function: Callable[..., int], *bits: Bit) -> Bit:
        """Return `function` of up to six `bits`, merging as much of their logic as fits a LUT."""
        inputs = list(bits)
        while len(compute_support(inputs)) > LUT_INPUTS:
            widest = max(inputs, key=lambda bit: len(bit.nets))
            inputs[inputs.index(widest)] = self.materialize_bit(widest)
        return combine_bits(function, *inputs)
