"""Instructions before they are assembled, and the choice of their integer sizes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from photrig.emulator.bytecode import Opcode, Overflow, Rounding


class RoundingStep(NamedTuple):
    """The last fields of an instruction, which `Field` describes."""

    increment: int = 0  # Added before the shift.
    rounding: Rounding = Rounding.NONE  # The kind of shift.
    shift: int = 0  # In bits.
    overflow: Overflow = Overflow.NONE  # What happens outside the interval.
    low: int = 0  # The lowest result.
    high: int = 0  # The highest result.


NO_ROUNDING = RoundingStep()


@dataclass(slots=True, eq=False)
class Instruction:
    """One instruction, which also stands for its result.

    Attributes:
        opcode: What it computes.
        source_size: The bytes of each source value.
        work_size: The bytes of its arithmetic; 0 if it has no result.
        sources: The instructions whose results it reads.
        constants: The words that follow the sources.
        low: A lower bound of the result.
        high: An upper bound of the result.
        size: The bytes of each stored value.
        rounding: What happens to the value before it is stored.
        output_index: The output that receives the result instead of a slot, if any.
        conversions: Copies of the result, by size.
    """

    opcode: Opcode
    source_size: int = 0
    work_size: int = 0
    sources: Sequence[Instruction] = ()
    constants: Sequence[int] = ()
    low: int = 0
    high: int = 0
    size: int = 0
    rounding: RoundingStep = NO_ROUNDING
    output_index: int | None = None
    conversions: dict[int, Instruction] = field(default_factory=dict)


type Term = tuple[int, Instruction]


def select_integer_size(low: int, high: int) -> int:
    """Return the bytes of the narrowest signed type that holds `low` to `high`; at least 2."""
    magnitude = max(~low, high)
    return 2 if magnitude < 2**15 else 4 if magnitude < 2**31 else 8


def wrap_word(number: int) -> int:
    """Return the signed 64-bit integer that is congruent to `number`."""
    return (number + 2**63) % 2**64 - 2**63


class InstructionList(list[Instruction]):
    """Instructions in the order of execution. Each method appends some, and returns the result."""

    def emit(
        self,
        opcode: Opcode,
        sizes: tuple[int, int] = (0, 0),
        sources: Sequence[Instruction] = (),
        constants: Sequence[int] = (),
        bounds: tuple[int, int] = (0, 0),
    ) -> Instruction:
        """Append one instruction.

        Args:
            opcode: What it computes.
            sizes: The bytes of its sources, which are converted, and of its arithmetic and result.
            sources: The values that it reads.
            constants: The words that follow the sources.
            bounds: The lowest and highest result.
        """
        source_size, work_size = sizes
        if source_size:
            sources = [
                source if source.size == source_size else self.convert(source, source_size)
                for source in sources
            ]
        instruction = Instruction(opcode, *sizes, sources, constants, *bounds, work_size)
        self.append(instruction)
        return instruction

    def convert(self, value: Instruction, size: int) -> Instruction:
        """Return `value` as an integer of `size` bytes, which must hold it."""
        if value.size == size:
            return value
        if size not in value.conversions:
            value.conversions[size] = self.emit_copy(value)
            value.conversions[size].size = size
        return value.conversions[size]

    def emit_copy(self, value: Instruction, min_work_size: int = 0) -> Instruction:
        """Append a copy of `value`, with arithmetic of at least `min_work_size` bytes."""
        work_size = max(value.size, min_work_size)
        sizes = max(value.size, work_size // 2), work_size
        return self.emit(Opcode.COPY, sizes, [value], (), (value.low, value.high))

    def emit_sum(self, terms: Sequence[Term], bias: int, low: int, high: int) -> Instruction:
        """Return `bias` plus the weighted `terms`, which is known to lie from `low` to `high`."""
        if not terms:
            size = select_integer_size(low, high)
            return self.emit(Opcode.CONSTANT, (size, size), (), [bias], (low, high))
        if len(terms) == 1 and terms[0][0] == 1 and not bias:
            return terms[0][1]
        weights, sources = [weight for weight, _ in terms], [source for _, source in terms]
        weight_size = select_integer_size(min(weights), max(weights))
        sizes = _select_product_sizes(sources, weight_size, low, high)
        if sizes[0] < sizes[1] and len(terms) % 2:
            weights.append(0)
            sources.append(sources[-1])
        if weight_size == 8:
            weights = list(map(wrap_word, weights))
        return self._emit_narrowed(
            Opcode.SUM, sizes, sources, [*weights, wrap_word(bias)], low, high
        )

    def emit_product(
        self, left: Instruction, right: Instruction, low: int, high: int
    ) -> Instruction:
        """Return `left` times `right`, which is known to lie from `low` to `high`."""
        sizes = _select_product_sizes([left, right], 0, low, high)
        return self._emit_narrowed(Opcode.PRODUCT, sizes, [left, right], (), low, high)

    def emit_comparison(self, value: Instruction, threshold: int) -> Instruction:
        """Return 1 if `value` is at least `threshold`, and else 0."""
        if not value.low < threshold <= value.high:
            bit = int(threshold <= value.low)
            return self.emit_sum([], bit, bit, bit)
        sizes = value.size, value.size
        return self._emit_narrowed(Opcode.COMPARE, sizes, [value], [threshold - 1], 0, 1)

    def emit_rounding(self, value: Instruction, step: RoundingStep) -> Instruction:
        """Return `value` after `step`, whose `low` and `high` are those of the target."""
        low, high = ((bound + step.increment) >> step.shift for bound in (value.low, value.high))
        if step.rounding is Rounding.FLOOR_TIES_TO_EVEN:
            low = (value.low + step.increment - 1) >> step.shift
            if product := self._emit_high_product(value, step.shift, low, high):
                value, step = product, RoundingStep(0, Rounding.NONE, 0, *step[3:])
        overflow = Overflow.NONE if step.low <= low and high <= step.high else step.overflow
        if not (step.shift or overflow):
            return value
        low, high = (min(max(bound, step.low), step.high) for bound in (low, high))
        work_size = select_integer_size(
            min(value.low, low), max(value.high + step.increment, high, (1 << step.shift) - 1)
        )
        result = self.emit_copy(value, work_size)
        result.rounding = RoundingStep(*step[:3], overflow, low, high)
        result.low, result.high, result.size = low, high, select_integer_size(low, high)
        return result

    def _emit_high_product(
        self, product: Instruction, shift: int, low: int, high: int
    ) -> Instruction | None:
        """Return `product` / 2**`shift` with ties to even, if 16-bit arithmetic can compute it."""
        if (product.opcode, product.source_size, product.work_size) != (Opcode.PRODUCT, 2, 4):
            return None
        spare_bits = [15 - max(~factor.low, factor.high).bit_length() for factor in product.sources]
        if not 0 <= 15 - shift <= sum(spare_bits) or select_integer_size(low, high) > 2:
            return None
        left_shift = min(spare_bits[0], 15 - shift)
        shifts = left_shift, 15 - shift - left_shift
        return self.emit(Opcode.HIGH_PRODUCT, (2, 2), product.sources, shifts, (low, high))

    def _emit_narrowed(
        self,
        opcode: Opcode,
        sizes: tuple[int, int],
        sources: Sequence[Instruction],
        constants: Sequence[int],
        low: int,
        high: int,
    ) -> Instruction:
        """Append an instruction whose result is stored in the narrowest type that holds it."""
        result = self.emit(opcode, sizes, sources, constants, (low, high))
        result.size = select_integer_size(low, high)
        return result


def _select_product_sizes(
    sources: Sequence[Instruction], weight_size: int, low: int, high: int
) -> tuple[int, int]:
    """Return the sizes of the factors and of the arithmetic, for a result from `low` to `high`."""
    source_size = max([source.size for source in sources])
    work_size = max(select_integer_size(low, high), source_size)
    return min(max(source_size, weight_size, work_size // 2), work_size), work_size
