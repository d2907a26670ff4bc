"""Planning of the adders that reduce a bit heap to one bit per column, from bit counts alone.

Each column of a carry chain adds one wire at no cost, and its LUT has five more inputs. A
`Compressor` is one way to use them. Adders are chosen greedily, stage by stage, by the benefit of
the bits that they remove under a cost model. Several cost models are tried, and the best plan wins.
"""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple


class Compressor(NamedTuple):
    """A segment of a carry chain that adds the weighted count of some bits of the heap.

    Attributes:
        input_counts: The number of bits counted from each of its columns, the lowest first.
        lut_count: The number of LUTs that it uses.
        fuses_logic: Whether it takes a bit whose own logic merges into the column's LUT.
        has_cascade_input: Whether it adds the previous compressor's top bit instead of a wire.
        has_cascade_output: Whether it passes the top bit of its count to the next compressor.
    """

    input_counts: tuple[int, ...]
    lut_count: int
    fuses_logic: bool = False
    has_cascade_input: bool = False
    has_cascade_output: bool = False


COMPRESSORS = (
    Compressor((0,), 0),
    Compressor((0,), 0, fuses_logic=True),
    Compressor((1,), 1),
    Compressor((3, 2, 0), 3),
    Compressor((4, 1, 0), 3),
    Compressor((5, 0, 0), 3),
    Compressor((3,), 1, has_cascade_output=True),
    Compressor((3,), 2, has_cascade_input=True, has_cascade_output=True),
    Compressor((2,), 2, has_cascade_input=True, has_cascade_output=True),
    Compressor((1,), 1, has_cascade_input=True),
    Compressor((0,), 1, has_cascade_input=True),
)

_SHORT_COMPRESSORS = [c for c in COMPRESSORS if len(c.input_counts) == 1]
_LONG_COMPRESSORS = [c for c in COMPRESSORS if len(c.input_counts) == 3]
_MAX_BITS_PER_COLUMN = 7  # That one adder removes: a carry, a wire and five counted bits.

# A column's available bits; those of them that cannot fuse; whether any can; and its height above
# the target. The counts are limited to `_MAX_BITS_PER_COLUMN`.
_ColumnState = tuple[int, int, bool, int]
# A compressor's benefit minus its LUTs, 2 * its columns + whether it cascades, and the compressor.
_Move = tuple[float, int, Compressor]


class CompressorChain(NamedTuple):
    """One adder.

    Attributes:
        start_column: The index of its lowest column.
        has_carry_in: Whether it takes a bit of that column as its carry input.
        compressors: Its segments, from the lowest column up.
    """

    start_column: int
    has_carry_in: bool
    compressors: tuple[Compressor, ...]


class StageInputs(NamedTuple):
    """The bits that join the heap at one stage.

    Attributes:
        bit_counts: The number of bits in each column.
        fusable_counts: The number of those whose logic can merge into an adder's LUT.
    """

    bit_counts: tuple[int, ...]
    fusable_counts: tuple[int, ...]


class _CostModel(NamedTuple):
    bit_cost: float  # The LUTs that are needed to remove a bit later.
    fusion_discount: float  # The reduction of that cost if the bit can fuse.
    excess_penalty: float  # The cost of each bit above a column's target height.
    reduction_ratio: float  # The target height is this to the power of the remaining stages.


# Selected from random models as those that complement each other best. The first suits plain sums.
_COST_MODELS: tuple[_CostModel, ...] = (
    _CostModel(0.61, 0.2, 0.6, 2.0),
    _CostModel(0.79, 0.3, 0.8, 2.7),
    _CostModel(0.71, 0.3, 0.0, 2.1),
    _CostModel(0.64, 0.2, 1.3, 2.5),
    _CostModel(0.71, 0.3, 0.4, 1.8),
    _CostModel(0.70, 0.4, 0.6, 2.0),
    _CostModel(0.68, 0.3, 0.3, 2.1),
    _CostModel(0.65, 0.0, 0.1, 2.8),
    _CostModel(0.61, 0.1, 0.3, 2.5),
)
_LARGE_HEAP_BITS = 120
_LARGE_HEAP_MODELS = (1, 2, 8)  # On larger heaps, the others save under 1% of the LUTs.


@lru_cache(maxsize=1024)
def plan_compressor_tree(
    stage_inputs: tuple[StageInputs, ...], *, try_all_cost_models: bool
) -> list[list[CompressorChain]]:
    """Return the adders of each stage, minimizing stages, then LUTs, then adders.

    Args:
        stage_inputs: The bits that arrive at each stage. The plan has more stages than this only
            if no cost model finishes in time.
        try_all_cost_models: Whether to try several cost models, or only the first.
    """
    cost_models = _COST_MODELS if try_all_cost_models else _COST_MODELS[:1]
    if try_all_cost_models and sum(sum(s.bit_counts) for s in stage_inputs) > _LARGE_HEAP_BITS:
        cost_models = tuple(_COST_MODELS[k] for k in _LARGE_HEAP_MODELS)
    plans = (_TreePlanner(stage_inputs, cost_model).plan_stages() for cost_model in cost_models)
    return min(plans, key=lambda stages: (len(stages), _count_luts(stages), sum(map(len, stages))))


def _count_luts(stages: list[list[CompressorChain]]) -> int:
    return sum(c.lut_count for stage in stages for chain in stage for c in chain.compressors)


def _add_counts(first: Sequence[int], second: Sequence[int]) -> list[int]:
    return [a + b for a, b in zip(first, second, strict=True)]


class _TreePlanner:
    def __init__(self, stage_inputs: Sequence[StageInputs], cost_model: _CostModel) -> None:
        self._stage_inputs, self._cost_model = stage_inputs, cost_model
        # Per column: all bits, including future ones; those that this stage can read; and those
        # of the latter that can fuse.
        self._heights = [
            sum(column) for column in zip(*(s.bit_counts for s in stage_inputs), strict=True)
        ]
        self._width = len(self._heights)
        self._available, self._fusable = [0] * self._width, [0] * self._width

    def plan_stages(self) -> list[list[CompressorChain]]:
        stages: list[list[CompressorChain]] = []
        output_counts = [0] * self._width
        while max(self._heights) > 1 or len(stages) < len(self._stage_inputs):
            self._available = _add_counts(self._available, output_counts)
            if len(stages) < len(self._stage_inputs):
                inputs = self._stage_inputs[len(stages)]
                self._available = _add_counts(self._available, inputs.bit_counts)
                self._fusable = _add_counts(self._fusable, inputs.fusable_counts)
            stages.append([])
            output_counts = [0] * self._width
            while chain := self._find_best_chain(len(self._stage_inputs) - len(stages)):
                stages[-1].append(chain)
                carry_column = self._remove_inputs(chain)
                for column in range(chain.start_column, min(carry_column + 1, self._width)):
                    output_counts[column] += 1
                    self._heights[column] += 1
        return stages

    def _remove_inputs(self, chain: CompressorChain) -> int:
        """Remove an adder's inputs from the heap, and return the column of its carry output."""
        column, carry = chain.start_column, int(chain.has_carry_in)
        for compressor in chain.compressors:
            for input_count in compressor.input_counts:
                has_wire = not compressor.has_cascade_input
                capacity = carry + input_count + compressor.fuses_logic + has_wire
                removed_count = min(capacity, self._available[column])
                self._available[column] -= removed_count
                self._heights[column] -= removed_count
                self._fusable[column] = min(
                    self._fusable[column] - compressor.fuses_logic, self._available[column]
                )
                column, carry = column + 1, 0
        return column

    def _find_best_chain(self, remaining_stages: int) -> CompressorChain | None:
        model = self._cost_model
        if remaining_stages > 0:
            target = int(model.reduction_ratio**remaining_stages + 0.3)
        else:
            target, model = 1, model._replace(excess_penalty=99)
        # One adder cannot tell larger counts apart, so tall heaps repeat the same states.
        limit = _MAX_BITS_PER_COLUMN
        columns = tuple(
            (
                available if available < limit else limit,
                available - fusable if available - fusable < limit else limit,
                fusable > 0,
                limit if height - target > limit else height - target if height >= target else -1,
            )
            for height, available, fusable in zip(
                self._heights, self._available, self._fusable, strict=True
            )
        )
        return _search_chain(columns, model)


@lru_cache(maxsize=16384)
def _search_chain(columns: tuple[_ColumnState, ...], model: _CostModel) -> CompressorChain | None:
    """Return the adder of greatest net benefit, by dynamic programming over the columns."""
    width = len(columns)
    # The best partial chain and its score, at index 2 * end column + whether it has a cascade
    # output. A chain is a linked list: (previous links, compressor), or (start column, has carry).
    scores = [-math.inf] * (2 * width + 2)
    links: list[Any] = [None] * (2 * width + 2)
    best_score, best_link = 1e-9, None
    for column in range(width):
        index = 2 * column
        if columns[column][0] < 2 and not any(links[index : index + 3]):
            continue
        continued, cascaded, started = _list_moves(columns[column : column + 3], model)
        for prefix_score, prefix, moves in (
            (scores[index], links[index], continued),
            (scores[index + 1], links[index + 1], cascaded),
            (0.0, (column, False), started[0]),
            (0.0, (column, True), started[1]),
        ):
            for gain, step, compressor in moves:
                if prefix_score + gain > scores[index + step]:
                    scores[index + step], links[index + step] = (
                        prefix_score + gain,
                        (prefix, compressor),
                    )
        end = index + 2
        if column + 1 < width:  # The carry output adds a bit to the next column.
            score = scores[end] + _list_benefits(columns[column + 1], model)[0]
        else:
            end += scores[end + 1] > scores[end]
            score = scores[end]
        if score > best_score:
            best_score, best_link = score, links[end]
    if best_link is None:
        return None
    compressors = []
    while isinstance(best_link[1], Compressor):
        best_link, compressor = best_link
        compressors.append(compressor)
    return CompressorChain(best_link[0], best_link[1], tuple(reversed(compressors)))


@lru_cache(maxsize=16384)
def _list_moves(
    columns: tuple[_ColumnState, ...], model: _CostModel
) -> tuple[list[_Move], list[_Move], tuple[list[_Move], list[_Move]]]:
    """Return the best compressors that start in the first of up to three `columns`.

    They are grouped by what precedes them: a compressor without and with a cascade output, and
    the start of the chain without and with a carry input.
    """
    plain, cascaded, carried = (list(moves) for moves in _list_short_moves(columns[0], model))
    if len(columns) == 3:
        first, second, third = (_list_gains(column, model) for column in columns)
        for carry, moves in enumerate((plain, carried)):
            best = None
            for compressor in _LONG_COMPRESSORS:
                a, b, c = compressor.input_counts
                gain = first[a + carry] + second[b] + third[c] - compressor.lut_count
                if gain > (best[0] if best else -math.inf):
                    best = gain, 6, compressor
            if best:
                moves.append(best)
    available = columns[0][0]
    return plain, cascaded, (plain if available > 1 else [], carried if available > 2 else [])


@cache
def _list_short_moves(column: _ColumnState, model: _CostModel) -> list[list[_Move]]:
    """Return the best compressors of one column: plain, after a cascade, and with a carry input."""
    _, unfusable, has_fusable, _ = column
    benefits, groups = _list_benefits(column, model), []
    for has_cascade_input, carry in (False, 0), (True, 0), (False, 1):
        best: dict[int, _Move] = {}
        for compressor in _SHORT_COMPRESSORS:
            required = carry + compressor.input_counts[0] + compressor.fuses_logic
            if (
                compressor.has_cascade_input != has_cascade_input
                or required >= len(benefits)
                or compressor.fuses_logic > has_fusable
            ):
                continue
            gain = benefits[min(required + (not has_cascade_input), len(benefits) - 1)]
            gain -= compressor.lut_count
            if compressor.fuses_logic and unfusable > carry + 1:
                gain -= model.fusion_discount
            step = 2 + compressor.has_cascade_output
            if step not in best or gain > best[step][0]:
                best[step] = gain, step, compressor
        groups.append(list(best.values()))
    return groups


@cache
def _list_gains(column: _ColumnState, model: _CostModel) -> list[float]:
    """Return the benefit of counting 0, 1, 2, ... bits and adding a wire; -inf if too many."""
    benefits = _list_benefits(column, model)
    return [*benefits[1:], benefits[-1], *[-math.inf] * _MAX_BITS_PER_COLUMN]


@cache
def _list_benefits(column: _ColumnState, model: _CostModel) -> list[float]:
    """Return the benefit of removing 0, 1, 2, ... bits from `column` and adding one."""
    available, unfusable, _, excess = column
    return [
        model.bit_cost * (removed - 1)
        + model.excess_penalty * (max(excess, 0) - max(excess - removed + 1, 0))
        - model.fusion_discount * max(removed - unfusable, 0)
        for removed in range(available + 1)
    ]
