"""The arithmetic operators that an HLS tool schedules, grouped into logic levels.

Designs and the public hls4ml projects of the fit are both described in these terms.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

# HLS tools multiply in LUTs unless an operand is wider than this.
MAX_LUT_MULTIPLIER_BITS = 10
_DSP_OPERAND_BITS = (25, 18)  # Those of the DSP48E1, the smallest DSP block.
_LUT_ENTRY_COUNT = 64


class OperatorKind(IntEnum):
    """The kinds of operator, each with its own delay and cost."""

    ADDER = auto()
    TREE_ADDER = auto()  # Part of a sum of many terms, where two adders can fuse into one.
    LUT_MULTIPLIER = auto()
    DSP_MULTIPLIER = auto()
    CLAMP = auto()  # A comparison and a multiplexer.
    ROM = auto()  # In LUTs. Its address is given in one cycle, and its entry is read in the next.


class Signal(NamedTuple):
    """An integer value in an `OperatorGraph`.

    Attributes:
        driver: The index of the operator or input that computes it, or None for a constant.
        low: Its lowest value.
        high: Its highest value.
    """

    driver: int | None
    low: int
    high: int

    @property
    def bits(self) -> int:
        """The width, including a sign bit if the value can be negative."""
        return max(self.high, ~self.low, 0).bit_length() + (self.low < 0)

    def scale(self, factor: int, right_shift: int = 0) -> Signal:
        """Return the value times `factor`, shifted by `right_shift` bits, without an operator."""
        low, high = sorted((self.low * factor, self.high * factor))
        if right_shift < 0:
            return Signal(self.driver, low << -right_shift, high << -right_shift)
        return Signal(self.driver, low >> right_shift, high >> right_shift)


@dataclass(frozen=True)
class LogicLevel:
    """The operators of one function that are at the same depth.

    Attributes:
        widths: The width in bits of each operator, by kind.
        dsp_count: The number of DSP blocks of the multipliers.
        live_bits: The bits that later levels read, which a register after this level stores.
        rom_lut_count: The number of LUTs that hold the ROMs' entries.
    """

    widths: dict[OperatorKind, tuple[int, ...]]
    dsp_count: int
    live_bits: int
    rom_lut_count: int = 0

    @cached_property
    def max_widths(self) -> dict[OperatorKind, int]:
        """The largest width in bits of each kind of operator that is present."""
        return {kind: max(widths) for kind, widths in self.widths.items()}


class PipelineLogic(NamedTuple):
    """All operators of a top function.

    Attributes:
        functions: The logic levels of each function that it calls, in order.
        input_bits: The total width of its inputs.
    """

    functions: list[tuple[LogicLevel, ...]]
    input_bits: int


class _Node(NamedTuple):
    kind: OperatorKind | None  # None for an input.
    width: int
    output_bits: int
    operands: tuple[int, ...]
    function_index: int
    depth: int
    dsp_count: int = 0
    rom_lut_count: int = 0
    copy_count: int = 1


class OperatorGraph:
    """A sequence of C++ functions, each a graph of operators.

    Attributes:
        function_names: The name of each function, in order.
        module_ends: The index of the last function of each module that is not inlined.
    """

    def __init__(self) -> None:
        self.module_ends: list[int] = []
        self.function_names: list[str] = []
        self._nodes: list[_Node] = []
        self._copy_count = 1
        self._other_drivers: dict[int | None, list[int]] = {}

    @contextmanager
    def replicate_operators(self, inputs_by_copy: Sequence[Sequence[Signal]]) -> Iterator[None]:
        """Count the block's operators once for each copy, without building the copies.

        Args:
            inputs_by_copy: The input signals of each copy. The block reads those of the first.
        """
        self._copy_count = len(inputs_by_copy)
        self._other_drivers = {
            first.driver: [other.driver for other in others if other.driver is not None]
            for first, *others in zip(*inputs_by_copy, strict=True)
        }
        yield
        self._copy_count = 1

    def start_function(self, name: str) -> None:
        """Assign the following operators to a new function called `name`."""
        self.function_names.append(name)

    def end_module(self, name: str, first_index: int) -> None:
        """Make the functions from `first_index` on a module, whose `name` prefixes theirs."""
        names = self.function_names
        names[first_index:] = [f"{name}.{function}" for function in names[first_index:]]
        self.module_ends.append(len(names) - 1)

    def add_input(self, low: int, high: int) -> Signal:
        """Return a new input port with values from `low` to `high`."""
        signal = Signal(len(self._nodes), low, high)
        self._nodes.append(_Node(None, 0, signal.bits, (), -1, 0))
        return signal

    def add_operator(
        self, kind: OperatorKind, operands: Sequence[Signal], low: int, high: int
    ) -> Signal:
        """Return the result, from `low` to `high`, of an adder or clamp `kind` on `operands`."""
        width = max(signal.bits for signal in (*operands, Signal(None, low, high)))
        return self._append(kind, width, operands, low, high)

    def add_product(self, a: Signal, b: Signal) -> Signal:
        """Return `a` times `b`, computed by a multiplier."""
        corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
        widths = sorted((a.bits, b.bits), reverse=True)
        if widths[0] <= MAX_LUT_MULTIPLIER_BITS:
            kind, dsp_count = OperatorKind.LUT_MULTIPLIER, 0
        else:
            rows, columns = (-(-w // n) for w, n in zip(widths, _DSP_OPERAND_BITS, strict=True))
            kind, dsp_count = OperatorKind.DSP_MULTIPLIER, rows * columns
        return self._append(kind, widths[0], (a, b), min(corners), max(corners), dsp_count)

    def add_rom(self, address: Sequence[Signal], entry_count: int, low: int, high: int) -> Signal:
        """Return the entry, from `low` to `high`, at `address` of a ROM of `entry_count` words."""
        bits = Signal(None, low, high).bits
        lut_count = bits * -(-entry_count // _LUT_ENTRY_COUNT)
        return self._append(OperatorKind.ROM, bits, address, low, high, rom_lut_count=lut_count)

    def add_maximum(self, terms: Sequence[Signal]) -> Signal:
        """Return the largest of `terms`, from a balanced tree of comparators and multiplexers."""
        if len(terms) == 1:
            return terms[0]
        middle = len(terms) // 2
        a, b = self.add_maximum(terms[:middle]), self.add_maximum(terms[middle:])
        return self.add_operator(OperatorKind.CLAMP, [a, b], max(a.low, b.low), max(a.high, b.high))

    def add_sum(self, terms: Iterable[Signal], max_bits: int | None = None) -> Signal:
        """Return the sum of `terms` from a balanced tree whose adders wrap at `max_bits`."""
        queue = [
            (self._get_depth(term), term.bits, index, term)
            for index, term in enumerate(terms)
            if term.low or term.high
        ]
        heapq.heapify(queue)
        while len(queue) > 1:
            (*_, a), (*_, index, b) = heapq.heappop(queue), heapq.heappop(queue)
            total = Signal(None, a.low + b.low, a.high + b.high)
            if max_bits and total.bits > max_bits:
                total = Signal(None, -1 << max_bits - 1, (1 << max_bits - 1) - 1)
            total = self._append(OperatorKind.TREE_ADDER, total.bits, (a, b), *total[1:])
            heapq.heappush(queue, (self._get_depth(total), total.bits, index, total))
        return queue[0][-1] if queue else Signal(None, 0, 0)

    def add_rounding(self, signal: Signal, right_shift: int) -> Signal:
        """Return `signal` rounded to the nearest multiple of 2 ** `right_shift`, and shifted."""
        truncated = signal.scale(1, right_shift)
        if right_shift <= 0:
            return truncated
        return self.add_operator(OperatorKind.ADDER, [truncated], truncated.low, truncated.high + 1)

    def add_saturation(self, signal: Signal, low: int, high: int) -> Signal:
        """Return `signal` limited to `low` and `high`, with a clamp for each that it can exceed."""
        if signal.low < low:
            signal = self.add_operator(OperatorKind.CLAMP, [signal], low, max(signal.high, low))
        if signal.high > high:
            signal = self.add_operator(OperatorKind.CLAMP, [signal], min(signal.low, high), high)
        return signal

    def compute_levels(self, outputs: Iterable[Signal]) -> PipelineLogic:
        """Return the logic levels of each function, without operators that `outputs` do not use."""
        end = (len(self.function_names), 0)
        last_reads = {signal.driver: end for signal in outputs if signal.driver is not None}
        nodes_by_level: dict[tuple[int, int], list[_Node]] = defaultdict(list)
        for index, node in reversed(list(enumerate(self._nodes))):
            if index in last_reads and node.kind:
                level = node.function_index, node.depth
                nodes_by_level[level] += [node] * node.copy_count
                for operand in node.operands:
                    last_reads[operand] = max(last_reads.get(operand, level), level)
        levels = sorted(nodes_by_level)
        bit_changes = dict.fromkeys([(-1, 0), *levels, end], 0)
        for index, last_read in last_reads.items():
            node = self._nodes[index]
            bit_changes[node.function_index, node.depth] += node.output_bits
            bit_changes[last_read] -= node.output_bits
        live_bits = dict(zip(bit_changes, accumulate(bit_changes.values()), strict=True))
        functions: list[list[LogicLevel]] = [[] for _ in self.function_names]
        for level in levels:
            functions[level[0]].append(_build_level(nodes_by_level[level], live_bits[level]))
        input_bits = sum(node.output_bits for node in self._nodes if node.kind is None)
        return PipelineLogic(list(map(tuple, functions)), input_bits)

    def _append(
        self,
        kind: OperatorKind,
        width: int,
        operands: Sequence[Signal],
        low: int,
        high: int,
        dsp_count: int = 0,
        rom_lut_count: int = 0,
    ) -> Signal:
        drivers = tuple(signal.driver for signal in operands if signal.driver is not None)
        if not drivers or low == high:
            return Signal(None, low, high)
        result = Signal(len(self._nodes), low, high)
        depth, function_index = (
            1 + max(map(self._get_depth, operands)),
            len(self.function_names) - 1,
        )
        drivers += tuple(other for d in drivers for other in self._other_drivers.get(d, ()))
        counts = dsp_count, rom_lut_count, self._copy_count
        output_bits = result.bits * self._copy_count
        self._nodes.append(_Node(kind, width, output_bits, drivers, function_index, depth, *counts))
        return result

    def _get_depth(self, signal: Signal) -> int:
        """Return the number of operators before `signal` within the current function."""
        if signal.driver is None:
            return 0
        node = self._nodes[signal.driver]
        return node.depth if node.function_index == len(self.function_names) - 1 else 0


def _build_level(nodes: Sequence[_Node], live_bits: int) -> LogicLevel:
    widths = {
        kind: kind_widths
        for kind in OperatorKind
        if (kind_widths := tuple(node.width for node in nodes if node.kind is kind))
    }
    dsp_count = sum(node.dsp_count for node in nodes)
    return LogicLevel(widths, dsp_count, live_bits, sum(node.rom_lut_count for node in nodes))
