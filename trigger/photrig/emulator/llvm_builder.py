"""Control flow and vector instructions on top of llvmlite's builder."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from llvmlite import ir

from photrig.emulator.bytecode import SHUFFLE_ENTRY_COUNT

type LlvmValue = Any
type LlvmType = Any

BYTE, INDEX, POINTER = ir.IntType(8), ir.IntType(64), ir.PointerType()
FLOAT_TYPES = {4: ir.FloatType(), 8: ir.DoubleType()}

_INT32 = ir.IntType(32)


def get_integer_type(size: int, count: int | None = None) -> LlvmType:
    """Return the integer type of `size` bytes, or a vector of `count` of them."""
    return ir.VectorType(ir.IntType(8 * size), count) if count else ir.IntType(8 * size)


class VectorBuilder(ir.IRBuilder):
    """Appends to `block`. All vector code is generic, unless `has_avx2`."""

    def __init__(self, block: Any, *, has_avx2: bool) -> None:
        super().__init__(block)
        self.has_avx2 = has_avx2
        self.register_size = 32 if has_avx2 else 16

    def create_variable(self, initial: LlvmValue) -> LlvmValue:
        """Return the address of a local variable, which now holds `initial`."""
        with self.goto_entry_block():
            variable = self.alloca(initial.type)
        self.store(initial, variable)
        return variable

    def add_to_variable(self, variable: LlvmValue, increment: LlvmValue) -> LlvmValue:
        """Add `increment` to the integer or vector `variable`, and return its new value."""
        total = self.add(self.load(variable), increment)
        self.store(total, variable)
        return total

    @contextmanager
    def repeat(self, stop: LlvmValue, step: int = 1) -> Iterator[LlvmValue]:
        """Repeat the block for each index from 0 below `stop` by `step`; at least once."""
        variable = self.create_variable(INDEX(0))
        body, end = self.append_basic_block(), self.append_basic_block()
        self.branch(body)
        self.position_at_end(body)
        yield self.load(variable)
        index = self.add_to_variable(variable, INDEX(step))
        self.cbranch(self.icmp_signed("<", index, stop), body, end)
        self.position_at_end(end)

    def iterate_cases[Case](self, selector: LlvmValue, cases: Iterable[Case]) -> Iterator[Case]:
        """Yield each of the `cases` in the branch that runs if `selector` is its index."""
        default, end = self.append_basic_block(), self.append_basic_block()
        switch = self.switch(selector, default)
        for index, case in enumerate(cases):
            self.position_at_end(self.append_basic_block())
            switch.add_case(INDEX(index), self.block)
            yield case
            if not self.block.is_terminated:
                self.branch(end)
        self.position_at_end(default)
        self.unreachable()
        self.position_at_end(end)

    def offset_pointer(self, pointer: LlvmValue, index: Any, stride: Any = 1) -> LlvmValue:
        """Return `pointer` plus `index` times `stride` bytes; each is a number or a value."""
        factors = (
            INDEX(factor) if isinstance(factor, int) else factor for factor in (index, stride)
        )
        return self.gep(pointer, [self.mul(*factors)], source_etype=BYTE)

    def read(self, pointer: LlvmValue, value_type: LlvmType) -> LlvmValue:
        """Return the `value_type` at `pointer`, which need not be aligned."""
        return self.load(pointer, typ=value_type, align=1)

    def write(self, pointer: LlvmValue, value: LlvmValue) -> None:
        """Store `value` at `pointer`, which need not be aligned."""
        self.store(value, pointer, align=1)

    def prefetch(self, pointer: LlvmValue) -> None:
        """Start to load the cache line at `pointer`, which may be invalid, into the L2 cache."""
        self._call("llvm.prefetch.p0", ir.VoidType(), pointer, _INT32(0), _INT32(2), _INT32(1))

    def resize(self, value: LlvmValue, size: int) -> LlvmValue:
        """Return the integer or vector `value`, sign-extended or truncated to `size` bytes."""
        count = getattr(value.type, "count", None)
        width = (value.type.element if count else value.type).width
        return (self.trunc if width > 8 * size else self.sext)(value, get_integer_type(size, count))

    def resize_exactly(self, value: LlvmValue, size: int) -> LlvmValue:
        """Like `resize`, for a `value` that fits `size` bytes, so that it may be saturated."""
        result = self.resize(value, size)
        if result is not value and result.opname == "trunc":
            result.opname = "trunc nsw"  # llvmlite has no parameter for this flag.
        return result

    def multiply_add(self, *operands: LlvmValue) -> LlvmValue:
        """Return a * b + c for three floating-point vectors `operands`, which may be fused."""
        vector_type = operands[0].type
        name = f"llvm.fmuladd.v{vector_type.count}{vector_type.element.intrinsic_name}"
        return self._call(name, vector_type, *operands)

    def broadcast(self, scalar: LlvmValue, count: int) -> LlvmValue:
        """Return a vector that holds `scalar` `count` times."""
        vector = ir.VectorType(scalar.type, count)(ir.Undefined)
        return self.permute([self.insert_element(vector, scalar, _INT32(0))], [0] * count)

    def permute(self, vectors: Sequence[LlvmValue], lanes: Iterable[int]) -> LlvmValue:
        """Return the `lanes` of the concatenation of one or two `vectors`."""
        indices = list(lanes)
        mask = ir.VectorType(_INT32, len(indices))(indices)
        return self.shuffle_vector(vectors[0], vectors[-1], mask)

    def concatenate(self, vectors: Sequence[LlvmValue]) -> LlvmValue:
        """Return one vector with the lanes of all `vectors`, whose number is a power of two."""
        while len(vectors) > 1:
            lanes = range(2 * vectors[0].type.count)
            vectors = [self.permute(vectors[k : k + 2], lanes) for k in range(0, len(vectors), 2)]
        return vectors[0]

    def finish_register(self, register: LlvmValue) -> LlvmValue:
        """Return `register`, after a barrier that no later instruction is scheduled before.

        LLVM would otherwise start the work on all registers at once, and spill many of them.
        """
        if not self.has_avx2:
            return register
        signature = ir.FunctionType(register.type, [register.type])
        return self.asm(signature, "", "=x,0", [register], side_effect=True)

    def select_extreme(self, predicate: str, left: LlvmValue, right: LlvmValue) -> LlvmValue:
        """Return `left` in the lanes where `predicate` holds against `right`, else `right`."""
        is_integer = isinstance(left.type.element, ir.IntType)
        compare = self.icmp_signed if is_integer else self.fcmp_ordered
        return self.select(compare(predicate, left, right), left, right)

    def clip(self, vector: LlvmValue, low: LlvmValue, high: LlvmValue) -> LlvmValue:
        """Return `vector` limited to the vectors `low` and `high`. NaN becomes `low`."""
        return self.select_extreme("<", self.select_extreme(">", vector, low), high)

    def read_shuffle_entries(self, pointer: LlvmValue) -> LlvmValue:
        """Return a register filled with copies of the SHUFFLE_ENTRY_COUNT bytes at `pointer`."""
        entries = self.read(pointer, get_integer_type(1, SHUFFLE_ENTRY_COUNT))
        return self.concatenate([entries] * (self.register_size // SHUFFLE_ENTRY_COUNT))

    def shuffle_bytes(self, table: LlvmValue, indices: LlvmValue) -> LlvmValue:
        """Return `table`[index % 16] for a register of byte `indices`; 0 for a negative one."""
        if self.has_avx2:
            return self._call("llvm.x86.avx2.pshuf.b", indices.type, table, indices)
        # With SSSE3, LLVM compiles this pattern to one instruction.
        zero = entries = indices.type(None)
        masked = self.and_(indices, indices.type(SHUFFLE_ENTRY_COUNT - 1))
        for lane in map(_INT32, range(indices.type.count)):
            entry = self.extract_element(table, self.extract_element(masked, lane))
            entries = self.insert_element(entries, entry, lane)
        return self.select(self.icmp_signed("<", indices, zero), zero, entries)

    def multiply_fractions(self, left: LlvmValue, right: LlvmValue) -> LlvmValue:
        """Return `left` * `right` / 2**15 for 16-bit registers, with ties rounded up."""
        if self.has_avx2:
            return self._call("llvm.x86.avx2.pmul.hr.sw", left.type, left, right)
        product = self.mul(self.resize(left, 4), self.resize(right, 4))
        return self.resize(self.lshr(self.add(product, product.type(1 << 14)), product.type(15)), 2)

    def multiply_pairs(self, pairs: LlvmValue, weights: LlvmValue) -> LlvmValue:
        """Return the dot product of each two 16-bit lanes of `pairs` and `weights`, with AVX2."""
        return self._call("llvm.x86.avx2.pmadd.wd", get_integer_type(4, 8), pairs, weights)

    def _call(self, name: str, result_type: LlvmType, *arguments: LlvmValue) -> LlvmValue:
        signature = ir.FunctionType(result_type, [argument.type for argument in arguments])
        return self.call(self.module.declare_intrinsic(name, fnty=signature), arguments)
