"""Functional decomposition of a Boolean function that has more inputs than a LUT.

A step selects six inputs, the bound set. Two of their 64 states are in the same class if they
leave the same function of the other inputs. If there are few classes, a few LUTs encode the class,
and replace the bound set. Some bound inputs may also be kept, so that only the classes within each
of their states need distinct codes. This is Ashenhurst-Curtis decomposition with a shared set.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from photrig.backends.rtl.truth_tables import (
    LUT_INPUTS,
    TruthTable,
    count_inputs,
    remove_unused_inputs,
    split_bit_planes,
)

MAX_DECOMPOSED_INPUTS = 15

_STATE_COUNT = 1 << LUT_INPUTS
_MAX_EXHAUSTIVE_INPUTS = 8  # With more, only bound sets of adjacent inputs are tried.
_MAX_ENCODERS = 3
_BRANCH_COUNT = 3


class DecompositionStep(NamedTuple):
    """A function as `remainder` of some of its inputs and of the outputs of `encoders`.

    Attributes:
        bound_inputs: The indices of the inputs of the encoders.
        encoders: One LUT for each bit of the class code.
        remainder_inputs: The indices of the inputs of `remainder`, among the function's inputs
            followed by the encoders.
        remainder: The rest of the function.
    """

    bound_inputs: tuple[int, ...]
    encoders: tuple[TruthTable, ...]
    remainder_inputs: tuple[int, ...]
    remainder: TruthTable


def count_generic_luts(input_count: int) -> int:
    """Return the LUTs of a multiplexer tree for any function of `input_count` inputs."""
    return ((4 << max(input_count - LUT_INPUTS, 0)) + 1) // 3 if input_count > 1 else 0


@lru_cache(maxsize=4096)
def find_decomposition(truth_table: TruthTable) -> tuple[int, DecompositionStep | None]:
    """Return the fewest LUTs found for `truth_table`, and the first step, if any saves LUTs."""
    input_count = count_inputs(truth_table)
    best: tuple[int, DecompositionStep | None] = count_generic_luts(input_count), None
    if not LUT_INPUTS < input_count <= MAX_DECOMPOSED_INPUTS:
        return best
    for encoder_count, remaining_count, bound, shared in _list_candidates(truth_table)[
        :_BRANCH_COUNT
    ]:
        # Each LUT reduces the number of signals by at most five.
        if encoder_count + (remaining_count + 3) // (LUT_INPUTS - 1) < best[0]:
            step = _build_step(truth_table, bound, shared)
            lut_count = len(step.encoders) + find_decomposition(step.remainder)[0]
            if lut_count < best[0]:
                best = lut_count, step
    return best


def _list_candidates(truth_table: TruthTable) -> list[tuple[int, int, tuple[int, ...], int]]:
    """Return the steps that remove an input, with the fewest LUTs per removed input first.

    Each is the number of encoders, the number of remaining inputs, the bound set, and the mask of
    the shared inputs within it.
    """
    input_count = count_inputs(truth_table)
    bound_sets, rows = _list_bound_sets(input_count)
    class_counts = _count_classes(np.frombuffer(truth_table, np.uint8)[rows])
    shared_counts = np.bitwise_count(np.arange(_STATE_COUNT))
    candidates = []
    for encoder_count in range(1, _MAX_ENCODERS + 1):
        is_sufficient = class_counts <= 1 << encoder_count
        kept_counts = np.where(is_sufficient, shared_counts + encoder_count, LUT_INPUTS)
        for index in np.flatnonzero(kept_counts.min(axis=1) < LUT_INPUTS).tolist():
            shared_mask = int(kept_counts[index].argmin())
            remaining_count = input_count - LUT_INPUTS + int(kept_counts[index, shared_mask])
            candidates.append((encoder_count, remaining_count, bound_sets[index], shared_mask))
    return sorted(candidates, key=lambda c: (c[0] / (input_count - max(c[1], LUT_INPUTS)), c[:2]))


def _count_classes(cofactors: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Return the most classes in any state of each shared set, shaped (bound sets, 64 masks).

    Args:
        cofactors: The function, shaped (bound sets, 64 states, states of the other inputs).
    """
    packed = np.packbits(cofactors, axis=2)
    keys = packed.view(f"u{min(packed.shape[2], 8)}")
    is_equal = (keys[:, :, None] == keys[:, None]).all(axis=3)
    # Each class is a bit, at the index of its first state. A union of classes is then an OR.
    classes = np.uint64(1) << is_equal.argmax(axis=2).T.astype(np.uint64)
    for k in range(LUT_INPUTS):  # Give each input a third state: either value.
        pairs = classes.reshape(3**k, 2, -1)
        classes = np.concatenate([pairs, pairs[:, :1] | pairs[:, 1:]], axis=1)
    counts = np.bitwise_count(classes)
    for k in range(LUT_INPUTS):  # Each input is now either not shared, or shared.
        triples = counts.reshape(2**k, 3, -1)
        counts = np.concatenate([triples[:, 2:], np.maximum(triples[:, :1], triples[:, 1:2])], 1)
    return counts.reshape(_STATE_COUNT, -1).T


@cache
def _list_bound_sets(input_count: int) -> tuple[list[tuple[int, ...]], NDArray[np.uint16]]:
    """Return the bound sets to try, and their rows, shaped like the input of `_count_classes`."""
    bound_sets = list(dict.fromkeys(_iterate_bound_sets(input_count)))
    return bound_sets, np.array([_arrange_rows(input_count, bound) for bound in bound_sets])


def _iterate_bound_sets(input_count: int) -> Iterator[tuple[int, ...]]:
    if input_count <= _MAX_EXHAUSTIVE_INPUTS:
        yield from combinations(range(input_count), LUT_INPUTS)
        return
    for top_count in range(3):  # A sign or an overflow flag affects all other bits.
        for start in range(input_count - LUT_INPUTS + 1):
            window = range(start, start + LUT_INPUTS - top_count)
            yield *window, *range(input_count - top_count, input_count)


@lru_cache(maxsize=256)
def _arrange_rows(input_count: int, bound_inputs: tuple[int, ...]) -> NDArray[np.uint16]:
    """Return the row indices, shaped (states of `bound_inputs`, states of the other inputs)."""
    order = [k for k in range(input_count) if k not in bound_inputs] + list(bound_inputs)
    rows = np.arange(1 << input_count, dtype=np.uint16).reshape((2,) * input_count)
    return np.ascontiguousarray(rows.T.transpose(order).T).reshape(_STATE_COUNT, -1)


def _build_step(
    truth_table: TruthTable, bound_inputs: tuple[int, ...], shared_mask: int
) -> DecompositionStep:
    input_count = count_inputs(truth_table)
    cofactors = np.frombuffer(truth_table, np.uint8)[_arrange_rows(input_count, bound_inputs)]
    classes_by_state: dict[int, dict[bytes, int]] = {}
    codes = []
    for state, cofactor in enumerate(cofactors):
        classes = classes_by_state.setdefault(state & shared_mask, {})
        codes.append(classes.setdefault(cofactor.tobytes(), len(classes)))
    encoders = split_bit_planes(codes, 0)
    remainder = b"".join(
        list(classes)[code % len(classes)]
        for classes in classes_by_state.values()
        for code in range(1 << len(encoders))
    )
    shared_inputs = [index for k, index in enumerate(bound_inputs) if shared_mask >> k & 1]
    free_inputs = [index for index in range(input_count) if index not in bound_inputs]
    inputs = [*free_inputs, *range(input_count, input_count + len(encoders)), *shared_inputs]
    # The encoders take the position of the lowest input that they replace.
    position = min(set(bound_inputs) - set(shared_inputs))
    order = np.argsort(
        [index if index < input_count else position for index in inputs], stable=True
    )
    table = np.frombuffer(remainder, np.uint8).reshape((2,) * len(inputs))
    used_inputs, remainder = remove_unused_inputs(table.T.transpose(order).T.tobytes())
    remainder_inputs = tuple(inputs[order[k]] for k in used_inputs)
    return DecompositionStep(bound_inputs, tuple(encoders), remainder_inputs, remainder)
