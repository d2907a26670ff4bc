"""Optimisation of a list of instructions, allocation of their slots, and their encoding."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, filterfalse

from photrig.emulator.bytecode import (
    BLOCK_EVENT_COUNT,
    INTEGER_SIZES,
    LOAD_COLUMN_COUNT,
    OUTPUT_STORE,
    VARIANTS,
    Field,
    Opcode,
)
from photrig.emulator.instructions import NO_ROUNDING, Instruction, wrap_word

_VARIANT_INDICES = {variant: index for index, variant in enumerate(VARIANTS)}
_STORES = {size: index for index, size in enumerate(INTEGER_SIZES)}
_LOOP_OPCODES = {Opcode.BEGIN_LOOP, Opcode.END_LOOP}  # They do not read their sources.
_IN_PLACE_OPCODES = {Opcode.MASKED_SUM, Opcode.MASKED_MAX}  # They overwrite their first source.
# These have side effects, or depend on them. Encoding also detects features that are not finite.
_ORDERED_OPCODES = {
    Opcode.LOAD,
    Opcode.READ_CODES,
    Opcode.ENCODE_SINGLE,
    Opcode.ENCODE_DOUBLE,
    *_LOOP_OPCODES,
    *_IN_PLACE_OPCODES,
}
_INSTRUCTION_COST = 4  # In the unit of `Program.cost`.


@dataclass(frozen=True)
class Program:
    """A graph as bytecode.

    Attributes:
        words: The instructions.
        tables: The entries of the lookup tables.
        workspace_size: The bytes of memory that one thread needs.
        instruction_count: The instructions that a block of events executes.
        cost: The work for one event, in terms of a 16-bit sum.
    """

    words: array[int]
    tables: array[int]
    workspace_size: int
    instruction_count: int
    cost: int


def assemble_program(instructions: Sequence[Instruction], tables: bytearray) -> Program:
    """Return the program of `instructions`, which it modifies, and their `tables`."""
    instructions = [*_fuse_copies(_schedule(instructions)), Instruction(Opcode.END)]
    offsets, workspace_size = _allocate_slots(instructions)
    words = array("q")
    for instruction in instructions:
        sources = () if instruction.opcode in _LOOP_OPCODES else instruction.sources
        if instruction.output_index is not None:
            destination = OUTPUT_STORE, instruction.output_index
        else:
            destination = _STORES.get(instruction.size, 0), offsets.get(instruction, 0)
        words.fromlist(
            [
                _VARIANT_INDICES[
                    instruction.opcode, instruction.source_size, instruction.work_size
                ],
                len(Field) + len(sources) + len(instruction.constants),
                len(sources),
                *destination,
                *instruction.rounding,
                *map(offsets.__getitem__, sources),
                *instruction.constants,
            ]
        )
    return Program(words, array("B", tables), workspace_size, *_count_work(instructions))


def _schedule(instructions: Sequence[Instruction]) -> list[Instruction]:
    """Drop unused instructions, and delay each until it is needed, so that few slots are live."""
    scheduled: dict[Instruction, None] = {}
    for root in instructions:
        if root.opcode in _ORDERED_OPCODES or root.output_index is not None:
            stack = [(root, iter(root.sources))]
            while stack:
                source = next(filterfalse(scheduled.__contains__, stack[-1][1]), None)
                if source:
                    stack.append((source, iter(source.sources)))
                else:
                    scheduled[stack.pop()[0]] = None
    return list(scheduled)


def _fuse_copies(instructions: Sequence[Instruction]) -> list[Instruction]:
    """Merge each copy that rounds or converts into the instruction that only it reads."""
    use_counts = Counter(chain.from_iterable(instruction.sources for instruction in instructions))
    fused: list[Instruction] = []
    indices: dict[Instruction, int] = {}
    for instruction in instructions:
        source = instruction.sources[0] if instruction.opcode is Opcode.COPY else None
        if source and use_counts[source] == 1 and _can_fuse(source, instruction):
            instruction.opcode, instruction.constants = source.opcode, source.constants
            instruction.source_size, instruction.work_size = source.source_size, source.work_size
            instruction.sources = source.sources
            if instruction.rounding is NO_ROUNDING:
                instruction.rounding = source.rounding
            elif source.opcode in (Opcode.SUM, Opcode.LOOKUP) and instruction.rounding.increment:
                bias = wrap_word(source.constants[-1] + instruction.rounding.increment)
                instruction.constants = [*source.constants[:-1], bias]
                instruction.rounding = instruction.rounding._replace(increment=0)
            indices[instruction] = indices[source]  # It may read memory that later ones overwrite.
            fused[indices[source]] = instruction
        else:
            indices[instruction] = len(fused)
            fused.append(instruction)
    return fused


def _can_fuse(source: Instruction, copy: Instruction) -> bool:
    return source.opcode is not Opcode.GATHER and (
        copy.rounding is NO_ROUNDING
        or (source.rounding is NO_ROUNDING and copy.work_size <= source.work_size)
    )


def _allocate_slots(instructions: Sequence[Instruction]) -> tuple[dict[Instruction, int], int]:
    """Return the workspace offset of each result, and the size of the workspace.

    A result may take the slot of one of its sources, because a slot holds values of only one size.
    """
    last_readers = {
        source: instruction for instruction in instructions for source in instruction.sources
    }
    free_offsets: dict[int, list[int]] = {size: [] for size in INTEGER_SIZES}
    offsets: dict[Instruction, int] = {}
    workspace_size = LOAD_COLUMN_COUNT * BLOCK_EVENT_COUNT * max(INTEGER_SIZES)
    for instruction in instructions:
        for source in instruction.sources:
            if last_readers.get(source) is instruction:
                del last_readers[source]
                free_offsets[source.size].append(offsets[source])
        if instruction.opcode in _IN_PLACE_OPCODES:
            offsets[instruction] = offsets[instruction.sources[0]]
        elif instruction.size and instruction.output_index is None:
            free = free_offsets[instruction.size]
            if not free:
                free.append(workspace_size)
                workspace_size += instruction.size * BLOCK_EVENT_COUNT
            offsets[instruction] = free.pop() if instruction in last_readers else free[-1]
    return offsets, workspace_size


def _count_work(instructions: Sequence[Instruction]) -> tuple[int, int]:
    """Return the `instruction_count` and the `cost` of a program."""
    count = cost = 0
    repeat_count = 1
    for instruction in reversed(instructions):
        if instruction.opcode is Opcode.END_LOOP:
            repeat_count = instruction.constants[0]
        elif instruction.opcode is Opcode.BEGIN_LOOP:
            repeat_count = 1
        count += repeat_count
        weight = repeat_count * instruction.work_size // 2
        cost += weight * (_INSTRUCTION_COST + len(instruction.constants))
    return count, cost
