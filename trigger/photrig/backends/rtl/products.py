"""Products of two signals: in DSP blocks, or in small tables if the operands are too narrow."""

from collections.abc import Iterator
from itertools import product
from operator import mul

from photrig.backends.families import Family
from photrig.backends.rtl.constant_multiplication import build_weighted_terms
from photrig.backends.rtl.elements import LazyElement, build_code_bits
from photrig.backends.rtl.netlist import ONE, ZERO, Bits, Multiplier, NetlistBuilder, build_wire
from photrig.backends.rtl.truth_tables import LUT_INPUTS
from photrig.backends.rtl.words import Word, build_lookup_table, collect_nets
from photrig.ir.formats import Format
from photrig.ir.operations import Product

MIN_DSP_PRODUCT_BITS = 9  # Yosys maps no narrower product to a DSP block.

_DIGIT_BITS = 2
_TABLE_PORT_BITS = (2, 3)  # Five nets in total, so that each table merges into an adder's LUTs.

Factor = tuple[Bits, Format]


def build_partial_products(
    netlist: NetlistBuilder, a: LazyElement, b: LazyElement, family: Family
) -> list[Word]:
    """Build terms in `netlist` that add up to `a` * `b`, for the DSP blocks of `family`."""
    x, y = ((build_code_bits(netlist, element), element.format) for element in (a, b))
    return _multiply_factors(netlist, x, y, family)


def _multiply_factors(netlist: NetlistBuilder, a: Factor, b: Factor, family: Family) -> list[Word]:
    for constant, other in ((a, b), (b, a)):
        if not (word := Word.from_code(*constant)).nets:
            weights = [word.enumerate_values(())]
            return build_weighted_terms(netlist, [Word.from_code(*other)], weights)[0]
    (a_shift, a), (b_shift, b) = _trim_factor(a), _trim_factor(b)
    shift = a_shift + b_shift
    narrow, wide = sorted((a, b), key=_count_signed_bits)
    if len(collect_nets(Word.from_code(*narrow), Word.from_code(*wide))) <= LUT_INPUTS:
        return [_build_table_product(netlist, narrow, wide) << shift]
    if narrow[1].bits <= _DIGIT_BITS and wide[0][0] == ONE and _is_digit(narrow[1]):
        return [_build_selected_row(netlist, narrow, wide) << shift]
    if _derive_product_format(narrow, wide).bits < MIN_DSP_PRODUCT_BITS or narrow[1].bits == 1:
        slices = map(_split_factor, (narrow, wide), _TABLE_PORT_BITS, strict=True)
        return [
            _build_table_product(netlist, x, y) << shift + i + j
            for (i, x), (j, y) in product(*slices)
        ]
    slices = map(_split_for_dsp, (narrow, wide), sorted(family.dsp_port_widths), strict=True)
    if len(slice_pairs := list(product(*slices))) == 1:
        return [_build_dsp_product(netlist, narrow, wide) << shift]
    return [
        term << shift + i + j
        for (i, x), (j, y) in slice_pairs
        for term in _multiply_factors(netlist, x, y, family)
    ]


def _build_table_product(netlist: NetlistBuilder, a: Factor, b: Factor) -> Word:
    return build_lookup_table(netlist, mul, Word.from_code(*a), Word.from_code(*b))


def _is_digit(code_format: Format) -> bool:
    return max(-code_format.low, code_format.high) <= 2


def _build_selected_row(netlist: NetlistBuilder, digit: Factor, odd: Factor) -> Word:
    """Return `digit` * `odd` as a selection of copies of `odd`, for a `digit` from -2 to 2.

    Inverting all but the lowest bit negates an odd number. So each bit of the product depends on
    four nets, and merges into the LUT of the adder that reads it.
    """
    result, (bits, odd_format) = _derive_product_format(digit, odd), odd
    positive = (*bits, *[bits[-1] if odd_format.signed else ZERO] * result.bits)
    negative = (ONE, *(~bit for bit in positive[1:]))
    copies = {1: positive, 2: (ZERO, *positive), -1: negative, -2: (ZERO, *negative)}
    selector = Word.from_code(tuple(map(netlist.materialize_bit, digit[0])), digit[1])
    rows = [copies.get(d, (ZERO,) * result.bits) for d in selector.enumerate_values(selector.nets)]
    select_bits, count = list(map(build_wire, selector.nets)), len(selector.nets)

    def select_bit(*values: int) -> int:
        return values[count + sum(bit << k for k, bit in enumerate(values[:count]))]

    columns = ([row[index] for row in rows] for index in range(result.bits))
    code = tuple(netlist.build_gate(select_bit, *select_bits, *column) for column in columns)
    return Word.from_code(code, result)


def _build_dsp_product(netlist: NetlistBuilder, a: Factor, b: Factor) -> Word:
    ports = (
        tuple(map(netlist.materialize_bit, bits if code_format.signed else (*bits, ZERO)))
        for bits, code_format in (a, b)
    )
    result = _derive_product_format(a, b)
    return Word.from_code(netlist.add_cell(Multiplier(*ports))[: result.bits], result)


def _trim_factor(factor: Factor) -> tuple[int, Factor]:
    """Return the number of low zeros, and the factor without them and its sign extension.

    Synthesis drops these bits too, so they must not decide whether a product takes a DSP block.
    """
    bits, signed = factor[0], factor[1].signed
    shift = next(k for k, bit in enumerate(bits) if bit != ZERO)
    bits = bits[shift:]
    while bits[-1] == ZERO or (signed and len(bits) > 1 and bits[-1] == bits[-2]):
        bits, signed = bits[:-1], signed and bits[-1] != ZERO
    if bits == factor[0]:
        return 0, factor
    return shift, (bits, Format.from_bits(len(bits), signed=signed))


def _split_for_dsp(factor: Factor, port_bits: int) -> Iterator[tuple[int, Factor]]:
    """Yield slices that fit a signed port of `port_bits`, each with its shift."""
    (bits, code_format), shift = factor, 0
    while _count_signed_bits(factor) > port_bits:
        yield shift, (bits[: port_bits - 1], Format.from_bits(port_bits - 1, signed=False))
        bits, shift = bits[port_bits - 1 :], shift + port_bits - 1
        factor = bits, Format.from_bits(len(bits), signed=code_format.signed)
    yield shift, factor


def _split_factor(factor: Factor, width: int) -> Iterator[tuple[int, Factor]]:
    """Yield slices of `width` bits, each with its shift. Only the last can be signed."""
    bits, code_format = factor
    for shift in range(0, len(bits), width):
        slice_bits = bits[shift : shift + width]
        signed = code_format.signed and shift + width >= len(bits)
        yield shift, (slice_bits, Format.from_bits(len(slice_bits), signed=signed))


def _derive_product_format(a: Factor, b: Factor) -> Format:
    return Product("", (), ((0, int(a != b)),)).derive_formats((a[1], b[1]))[0]


def _count_signed_bits(factor: Factor) -> int:
    return factor[1].bits + (not factor[1].signed)
