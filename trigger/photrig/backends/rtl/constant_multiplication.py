"""Multiplication by constants as sums of shifted terms, with common subexpression elimination."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import batched, compress
from operator import mul

from photrig.backends.rtl.adders import add_words
from photrig.backends.rtl.netlist import NetlistBuilder
from photrig.backends.rtl.truth_tables import LUT_INPUTS
from photrig.backends.rtl.words import Word, build_lookup_table, collect_nets, materialize_word
from photrig.backends.subexpressions import BLOCK_SIZE, eliminate_subexpressions, iterate_csd_digits

_MAX_NARROW_WIRES = 2

# The elements of a set repeat the same matrices.
_eliminate_subexpressions = lru_cache(maxsize=64)(eliminate_subexpressions)


def build_weighted_terms(
    netlist: NetlistBuilder, words: Sequence[Word], weights: Sequence[Sequence[int]]
) -> list[list[Word]]:
    """Return, for each output, terms that add up to its weighted sum of the words.

    Args:
        netlist: The netlist that receives the shared adders.
        words: The inputs.
        weights: The constants, shaped (outputs, inputs).
    """
    sums: list[list[Word]] = [[] for _ in weights]
    is_narrow = [
        _is_narrow(word) or _merges_into_adder(word, (row[k] for row in weights))
        for k, word in enumerate(words)
    ]
    readers: dict[int, set[int]] = defaultdict(set)  # By input, the outputs that add its copies.
    for output, row in enumerate(weights):
        indices = list(compress(range(len(row)), row))
        is_one_table = len(collect_nets(*(words[k] for k in indices))) <= LUT_INPUTS
        for k in indices:
            if is_narrow[k] or is_one_table:
                sums[output].append(_multiply_narrow_word(netlist, words[k], row[k]))
            else:
                readers[k].add(output)
    for block in batched(sorted(readers), BLOCK_SIZE, strict=False):
        inputs = [materialize_word(netlist, words[k]) for k in block]
        outputs = sorted({output for k in block for output in readers[k]})
        block_weights = tuple(
            tuple(weights[output][k] * (output in readers[k]) for k in block) for output in outputs
        )
        shared_sums, block_sums = _eliminate_subexpressions(block_weights)
        for pair in shared_sums:
            first, second = (_build_term(inputs[k], shift, sign) for k, shift, sign in pair)
            inputs.append(add_words(netlist, first, second))
        for output, block_terms in zip(outputs, block_sums, strict=True):
            sums[output] += [_build_term(inputs[k], shift, sign) for k, shift, sign in block_terms]
    return sums


def _is_narrow(word: Word) -> bool:
    """Return whether a table of a multiple of `word` takes fewer LUTs than shifted copies."""
    return word.is_table or len(word.nets) <= _MAX_NARROW_WIRES


def _merges_into_adder(word: Word, weights: Iterable[int]) -> bool:
    """Return whether `word` is simple logic that at most one adder reads, given its `weights`."""
    net_count = max((len(bit.nets) for bit in word.bits), default=0)
    return 1 < net_count < LUT_INPUTS - 1 and sum(abs(w).bit_count() for w in weights) <= 1


def _multiply_narrow_word(netlist: NetlistBuilder, word: Word, weight: int) -> Word:
    (shift, sign), *other_digits = iterate_csd_digits(weight)
    if other_digits:
        return build_lookup_table(netlist, partial(mul, weight), word)
    return _build_term(word, shift, sign)


def _build_term(word: Word, shift: int, sign: int) -> Word:
    return (word if sign > 0 else -word) << shift
