"""Polarity assignment: which nets carry their complement, so that few inverters remain.

A LUT reads either polarity of its inputs at no cost, but a carry chain, a multiplier and an output
port do not. Three transformations move inversions into LUTs: a LUT can compute its complement; so
can the top column of an adder; and an adder of inverted operands gives the inverted sum.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from operator import xor
from typing import NamedTuple, assert_never

from photrig.backends.rtl.netlist import (
    ZERO,
    Accumulator,
    Adder,
    Bit,
    Bits,
    Cell,
    ConfigRegister,
    InputPort,
    Lut,
    Multiplier,
    Net,
    NetlistBuilder,
    combine_bits,
    compute_support,
    find_live_cells,
    prune_feedback,
    substitute_nets,
)

_MAX_SWEEPS = 4

_Literal = tuple[Net, int]  # A net, and 1 if its complement is meant.


class _Constraint(NamedTuple):
    """A pin that needs one of `literals`, complemented if the adder at index `adder` is."""

    adder: int | None
    literals: tuple[_Literal, ...]


def assign_polarities(
    source: NetlistBuilder, outputs: Sequence[Bits]
) -> tuple[NetlistBuilder, tuple[Bits, ...]]:
    """Return an equivalent netlist without dead cells and with few inverters, and its outputs.

    Args:
        source: A netlist whose multipliers and carry inputs may read inverted nets.
        outputs: Its output bits, each a function of at most one net. The results are wires.
    """
    output_bits = [bit for output in outputs for bit in output]
    feedback = prune_feedback(source, output_bits)
    output_bits += (bit for bits in feedback for bit in bits)
    cells = find_live_cells(source.cells, compute_support(output_bits))
    search = _PolaritySearch(cells, output_bits)
    search.minimize_inverters()
    netlist = NetlistBuilder()
    replacements: dict[Net, Bit] = {}
    for index, cell in cells.items():
        netlist.current_layer = source.cell_layers[index]
        is_top_inverted = search.should_invert(Net(index, cell.width - 1))
        bits = _add_cell(
            netlist, cell, replacements, index in search.inverted_adders, is_top_inverted
        )
        replacements.update((Net(index, k), bit) for k, bit in enumerate(bits))
    netlist.feedback = [_build_wires(netlist, bits, replacements) for bits in feedback]
    return netlist, tuple(_build_wires(netlist, output, replacements) for output in outputs)


def _add_cell(
    netlist: NetlistBuilder,
    cell: Cell,
    replacements: Mapping[Net, Bit],
    is_inverted: bool,
    is_top_inverted: bool,
) -> Bits:
    """Add `cell` in the given polarity, and return the bits that equal its original outputs."""
    match cell:
        case Lut():
            function = substitute_nets(cell.function, replacements)
            (wire,) = netlist.add_cell(Lut(_invert_if(function, is_top_inverted)))
            return (_invert_if(wire, is_top_inverted),)
        case Adder():
            a, b, (carry,) = (
                [_invert_if(substitute_nets(bit, replacements), is_inverted) for bit in bits]
                for bits in (cell.a, cell.b, [cell.carry])
            )
            # The top column has no carry output, so only its a ^ b matters.
            top = combine_bits(xor, a.pop(), b.pop())
            inverts_top = not top.is_wire if len(top.nets) == 1 else is_top_inverted != is_inverted
            columns = [*map(_order_column, a, b, strict=True), (ZERO, _invert_if(top, inverts_top))]
            first, second = zip(*columns, strict=True)
            *low_bits, top_bit = netlist.add_cell(
                Adder(first, second, netlist.materialize_wire(carry))
            )
            sum_bits = (*low_bits, _invert_if(top_bit, inverts_top))
            return tuple(_invert_if(bit, is_inverted) for bit in sum_bits)
        case Multiplier():
            ports = (_build_wires(netlist, bits, replacements) for bits in (cell.a, cell.b))
            return netlist.add_cell(Multiplier(*ports))
        case InputPort() | ConfigRegister() | Accumulator():
            return netlist.add_cell(cell)
        case _:
            assert_never(cell)


def _build_wires(netlist: NetlistBuilder, bits: Bits, replacements: Mapping[Net, Bit]) -> Bits:
    return tuple(netlist.materialize_wire(substitute_nets(bit, replacements)) for bit in bits)


def _invert_if(bit: Bit, condition: bool) -> Bit:
    return ~bit if condition else bit


def _order_column(a: Bit, b: Bit) -> tuple[Bit, Bit]:
    return (b, a) if b.is_wire and not a.is_wire else (a, b)


def _list_literals(*bits: Bit) -> tuple[_Literal, ...]:
    return tuple([(bit.nets[0], bit.truth_table[0]) for bit in bits if len(bit.nets) == 1])


def _iterate_constraints(index: int, cell: Cell) -> Iterator[_Constraint]:
    if isinstance(cell, Multiplier):
        yield from (_Constraint(None, (literal,)) for literal in _list_literals(*cell.a, *cell.b))
    elif isinstance(cell, Adder):
        yield _Constraint(index, _list_literals(cell.carry))
        for a, b in zip(cell.a[:-1], cell.b[:-1], strict=True):
            if a.nets:  # The chain reads either operand.
                yield _Constraint(index, _list_literals(a, b))
            elif len(b.nets) == 1:  # It reads a ^ b, which inverting the adder does not change.
                yield _Constraint(None, _list_literals(_invert_if(b, a != ZERO)))


class _PolaritySearch:
    """A local search for the adders to invert. The polarities of all other nets follow from it."""

    def __init__(self, cells: Mapping[int, Cell], output_bits: Sequence[Bit]) -> None:
        self.inverted_adders: set[int] = set()
        self._free_nets = {
            Net(index, cell.width - 1)
            for index, cell in cells.items()
            if isinstance(cell, Lut | Adder)
        }
        constraints = [_Constraint(None, (literal,)) for literal in _list_literals(*output_bits)]
        for index, cell in cells.items():
            constraints += (c for c in _iterate_constraints(index, cell) if c.literals)
        self._constraints_by_adder: dict[int, list[_Constraint]] = defaultdict(list)
        for constraint in constraints:
            drivers = {net.cell for net, _ in constraint.literals if net not in self._free_nets}
            for adder in drivers | {constraint.adder}:
                if adder is not None and isinstance(cells[adder], Adder):
                    self._constraints_by_adder[adder].append(constraint)
        # For a free net, the number of pins that need each polarity. For any other net, 1 stands
        # for the complement of what its driver outputs.
        self._demand = Counter(map(self._select_literal, constraints))

    def minimize_inverters(self) -> None:
        """Invert single adders while that saves inverters."""
        for _ in range(_MAX_SWEEPS):
            if not sum(map(self._try_inverting, sorted(self._constraints_by_adder))):
                break

    def should_invert(self, net: Net) -> bool:
        """Return whether more pins need the complement of the free `net` than the net itself."""
        return net in self._free_nets and self._demand[net, 1] > self._demand[net, 0]

    def _try_inverting(self, adder: int) -> bool:
        constraints = self._constraints_by_adder[adder]
        old_literals = list(map(self._select_literal, constraints))
        if not self._count_inverters({net for net, _ in old_literals}):
            return False
        self.inverted_adders ^= {adder}
        new_literals = list(map(self._select_literal, constraints))
        nets = {net for net, _ in old_literals + new_literals}
        old_count = self._count_inverters(nets)
        self._move_demand(old_literals, new_literals)
        if self._count_inverters(nets) < old_count:
            return True
        self.inverted_adders ^= {adder}
        self._move_demand(new_literals, old_literals)
        return False

    def _move_demand(self, old_literals: list[_Literal], new_literals: list[_Literal]) -> None:
        self._demand.subtract(old_literals)
        self._demand.update(new_literals)

    def _select_literal(self, constraint: _Constraint) -> _Literal:
        """Return the literal that needs no inverter, or else that of a free net if there is one."""
        selected = None
        for net, is_complement in constraint.literals:
            is_complement ^= constraint.adder in self.inverted_adders
            if net in self._free_nets:
                selected = net, is_complement
            elif is_complement == (net.cell in self.inverted_adders):
                return net, 0
        return selected or (constraint.literals[0][0], 1)

    def _count_inverters(self, nets: set[Net]) -> int:
        demand, free_nets = self._demand, self._free_nets
        return sum(1 for net in nets if demand[net, 1] and (net not in free_nets or demand[net, 0]))
