"""The bytecode that the emulator's kernel runs. The kernel is the same for every graph.

An instruction computes one value for a block of BLOCK_EVENT_COUNT events, rounds and saturates it,
and stores it in a slot of the workspace. It consists of 64-bit words: the `Field`s, then the
workspace offset of each source, then its constants. All sizes and offsets are in bytes. Arithmetic
wraps, which is exact because the complete result always fits.
"""

from enum import IntEnum, auto

BLOCK_EVENT_COUNT = 128
INTEGER_SIZES = (2, 4, 8)
OUTPUT_STORE = len(INTEGER_SIZES)

SHUFFLE_ENTRY_COUNT = 16  # The entries that one byte shuffle selects from.
SEGMENT_ENTRY_COUNT = 2 * SHUFFLE_ENTRY_COUNT  # A table of bytes is divided into such segments.
MAX_BYTE_TABLE_LENGTH = 128  # A shuffle gives 0 for an index that is negative as a byte.

LOAD_COLUMN_COUNT = 16  # The start of the workspace holds this many transposed input columns.
MIN_TRANSPOSED_COLUMN_COUNT = 4


class Field(IntEnum):
    """The words at the start of every instruction."""

    VARIANT = 0  # An index into VARIANTS.
    WORD_COUNT = auto()
    SOURCE_COUNT = auto()
    STORE = auto()  # An index into INTEGER_SIZES, or OUTPUT_STORE.
    DESTINATION = auto()  # A workspace offset, or the index of an output.
    INCREMENT = auto()  # Added to the value before it is rounded.
    ROUNDING = auto()
    SHIFT = auto()
    OVERFLOW = auto()
    LOW = auto()
    HIGH = auto()


class Rounding(IntEnum):
    """How the value x is shifted."""

    NONE = 0
    FLOOR = auto()  # x >> SHIFT
    FLOOR_TIES_TO_EVEN = auto()  # The same, but 1 less if that is odd and no set bit was dropped.


class Overflow(IntEnum):
    """How the rounded value is brought into the interval from LOW to HIGH."""

    NONE = 0
    SATURATE = auto()


class Opcode(IntEnum):
    """The instructions, with their sources s and constants c."""

    CONSTANT = auto()  # c[0]
    COPY = auto()  # s[0]
    SUM = auto()  # sum(c[k] * s[k]) + c[-1]. If it widens, the number of sources is even.
    PRODUCT = auto()  # s[0] * s[1]
    # (s[0] << c[0]) * (s[1] << c[1]) / 2**15, rounded to the nearest integer with ties to even.
    # The shifted factors and the result fit 16 bits.
    HIGH_PRODUCT = auto()
    COMPARE = auto()  # s[0] > c[0]
    # The shuffle indices of s[0] in a segment that starts at entry c[0], in a layout for LOOKUP.
    ADDRESS = auto()
    # Term k adds the entry at the ADDRESS s[k] of the segment at offset c[2 * k] to a sum of bytes.
    # Unless c[2 * k + 1] is 0, that sum then moves into the result with this weight. The result
    # starts at c[-1]. Each entry is stored minus the one SHUFFLE_ENTRY_COUNT before it, because
    # all shuffles up to the addressed one contribute.
    LOOKUP = auto()
    # table[s[0]], where c[0] is the table's offset. It neither rounds nor converts.
    GATHER = auto()

    # The next input instructions read the c[1] columns from c[0] on.
    LOAD = auto()
    READ_CODES = auto()  # Column c[0].
    # The code of column c[0]. c[1:] holds the doubles missing, divisor, fill, low, high and magic.
    # Unless the divisor is 1, it divides the raw value first. Adding `magic` rounds the value and
    # leaves the code in the mantissa. The suffix gives the precision of the arithmetic.
    ENCODE_SINGLE = auto()
    ENCODE_DOUBLE = auto()

    BEGIN_LOOP = auto()
    READ_ELEMENT = auto()  # s[iteration]
    ANY = auto()  # -1 if any source is not zero, else 0.
    MASKED_SUM = auto()  # s[0] + s[1] if s[2] else s[0]
    MASKED_MAX = auto()  # max(s[0], s[1]) if s[2] else s[0]
    END_LOOP = auto()  # Returns to BEGIN_LOOP until c[0] iterations are complete.
    END = auto()


# An opcode, the size of its sources' values and the size of its arithmetic; 0 where it has none.
type Variant = tuple[Opcode, int, int]

VARIANTS: tuple[Variant, ...] = (
    *(
        (opcode, source_size, size)
        for opcode in (Opcode.COPY, Opcode.SUM, Opcode.PRODUCT)
        for source_size, size in ((2, 2), (2, 4), (4, 4), (4, 8), (8, 8))
    ),
    *(
        (opcode, size, size)
        for opcode in (
            Opcode.CONSTANT,
            Opcode.COMPARE,
            Opcode.READ_ELEMENT,
            Opcode.ANY,
            Opcode.MASKED_SUM,
            Opcode.MASKED_MAX,
        )
        for size in INTEGER_SIZES
    ),
    *((opcode, 2, 2) for opcode in (Opcode.HIGH_PRODUCT, Opcode.ADDRESS, Opcode.LOOKUP)),
    *((Opcode.GATHER, source_size, size) for source_size in (2, 4) for size in INTEGER_SIZES),
    *((Opcode.LOAD, source_size, 0) for source_size in (4, 8)),
    *((Opcode.READ_CODES, 8, size) for size in INTEGER_SIZES),
    *((Opcode.ENCODE_SINGLE, 4, size) for size in (2, 4)),
    *((Opcode.ENCODE_DOUBLE, source, size) for source in (4, 8) for size in INTEGER_SIZES),
    *((opcode, 0, 0) for opcode in (Opcode.BEGIN_LOOP, Opcode.END_LOOP, Opcode.END)),
)
