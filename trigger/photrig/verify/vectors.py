"""Input codes that exercise a design: real events, random codes, extremes and rounding ties."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from photrig.arrays import FloatArray, IntArray
from photrig.design.design import Design
from photrig.emulator.encoding import get_code_limits, validate_input_codes
from photrig.ir.graph import Graph
from photrig.ir.operations import (
    Affine,
    Compare,
    Pool,
    Product,
    Requantize,
    Table,
    reject_operation,
)
from photrig.ir.ports import INPUT_LAYER
from photrig.verify.set_vectors import build_sets, find_element_graphs

SYNTHETIC_EVENT_COUNT = 10_000

_MAX_SEARCH_ITERATIONS = 40
_CANDIDATE_COUNT = 1000  # Per iteration.
_MAX_CANDIDATE_CODES = 256_000


def generate_test_vectors(
    design: Design, X: ArrayLike | None = None, *, codes: ArrayLike | None = None
) -> IntArray:
    """Return the given events and then at least 10,000 synthetic ones, shaped (events, inputs).

    The result is deterministic.

    Args:
        design: The design whose boundary cases the synthetic events cover.
        X: Raw events, shaped (events, features). They are encoded and come first.
        codes: Events as input codes, shaped (events, features). They come second.
    """
    rng = np.random.default_rng(0)
    empty = np.empty((0, len(design.inputs)), np.int64)
    given_codes = validate_input_codes(empty if codes is None else codes, design.inputs)
    real = np.vstack([empty if X is None else design.encode(X), given_codes])
    graph = design.firmware_graph
    low, high = get_code_limits(design.inputs)
    uniform = rng.integers(low, high + 1, (SYNTHETIC_EVENT_COUNT // 4, len(low)))
    corners = np.where(rng.random((SYNTHETIC_EVENT_COUNT // 20, len(low))) < 0.5, low, high)
    (typical,) = design.encode([[port.fill for port in design.inputs]])
    sets = np.vstack([empty, *_generate_set_events(design, real, uniform, rng)])
    candidate_count = _count_candidates(graph)
    initial_events = np.vstack(
        [typical, real[:candidate_count], uniform[: candidate_count // 10], sets[:candidate_count]]
    )
    threshold_count = 2 * len(design.working_points)
    boundary_events = _search_boundary_events(graph, initial_events, threshold_count, rng)
    extremes, ties = _build_extreme_events(graph, typical), _solve_input_ties(graph, typical)
    synthetic = np.vstack([extremes, *ties, boundary_events, sets, corners, uniform])
    remaining_count = max(SYNTHETIC_EVENT_COUNT - len(synthetic), 0)
    base_events = rng.choice(np.vstack([initial_events, boundary_events]), remaining_count)
    return np.vstack([real, synthetic, _perturb_events(graph, base_events, rng)])


def _generate_set_events(
    design: Design, real: IntArray, uniform: IntArray, rng: np.random.Generator
) -> Iterator[IntArray]:
    """Yield events for each `Pool`, with elements at the boundary cases of its subgraph."""
    element_graphs = find_element_graphs(design)
    for graph, columns in element_graphs:
        random_elements = uniform[:_CANDIDATE_COUNT, columns[0]]
        padding = np.zeros(len(graph.inputs), np.int64)
        real_elements = real[:_CANDIDATE_COUNT, columns].reshape(-1, len(padding))
        elements = np.vstack(
            [
                _build_extreme_events(graph, padding),
                *_solve_input_ties(graph, padding),
                random_elements,
                random_elements >> rng.integers(8, size=random_elements.shape),
                rng.permutation(real_elements)[:_CANDIDATE_COUNT],
            ]
        )
        if any(isinstance(layer, Requantize | Compare) for layer in graph.layers):
            elements = np.vstack([elements, _search_boundary_events(graph, elements, 0, rng)])
        set_count = SYNTHETIC_EVENT_COUNT // 4 // len(element_graphs)
        sets = build_sets(graph, elements, len(columns), set_count, rng)
        events = rng.choice(uniform, len(sets))
        events[:, columns] = sets
        yield events


def _count_candidates(graph: Graph) -> int:
    """Return the number of events per iteration of the search."""
    return max(min(_CANDIDATE_COUNT, _MAX_CANDIDATE_CODES // len(graph.inputs)), 10)


def _find_input_sums(graph: Graph) -> dict[str, Affine]:
    """Return the affine layers that read only the inputs, whose extremes and ties are solvable."""
    return {
        layer.name: layer
        for layer in graph.layers
        if isinstance(layer, Affine) and layer.sources == (INPUT_LAYER,)
    }


def _build_extreme_events(graph: Graph, typical: IntArray) -> IntArray:
    """Return all inputs at a bound, each one at a bound, and the extremes of each input sum."""
    low, high = get_code_limits(graph.inputs)
    diagonal = np.eye(len(low), dtype=bool)
    rows = [low, high, 0 * low, np.where(diagonal, low, typical), np.where(diagonal, high, typical)]
    for layer in _find_input_sums(graph).values():
        is_positive = np.array(layer.weights) > 0
        rows += [np.where(is_positive, high, low), np.where(is_positive, low, high)]
    return np.vstack(rows)


def _solve_input_ties(graph: Graph, typical: IntArray) -> Iterator[IntArray]:
    """Yield ties in the rounding of input sums, each solved for the input of smallest weight.

    With a weight of w, only one tie in w is reachable, so a search would miss most of them.
    """
    input_sums = _find_input_sums(graph)
    for layer in graph.layers:
        sums = input_sums.get(layer.sources[0]) if len(layer.sources) == 1 else None
        if not (sums and isinstance(layer, Requantize)):
            continue
        for j, shift in enumerate(layer.compute_shifts(graph.concatenate_formats(layer.sources))):
            row, target = np.array(sums.weights[j], object), layer.targets[j]
            if shift > 0 and row.any():
                i = np.where(row, abs(row), np.inf).argmin()
                target_codes = (target.low + target.high) // 2 + np.arange(-16, 16).astype(object)
                typical_sum = sums.bias[j] + row @ typical.astype(object)
                offsets = ((2 * target_codes + 1) << shift - 1) - typical_sum
                port = graph.inputs[i].format
                solutions = [int(typical[i]) + d // row[i] for d in offsets if d % row[i] == 0]
                for code in [code for code in solutions if port.low <= code <= port.high][:4]:
                    yield np.where(np.arange(len(row)) == i, code, typical)


def _perturb_events(graph: Graph, codes: IntArray, rng: np.random.Generator) -> IntArray:
    """Change some inputs of each event, on a log-uniform scale from one step to the full range."""
    low, high = get_code_limits(graph.inputs)
    max_change = (high - low + 1.0) ** rng.random((len(codes), 1))
    is_changed = rng.random(codes.shape) < rng.random((len(codes), 1)) + 1 / len(low)
    changes = np.rint(rng.uniform(-1, 1, codes.shape) * max_change * is_changed).astype(np.int64)
    return np.clip(codes + changes, low, high)


def _search_boundary_events(
    graph: Graph, initial_events: IntArray, threshold_count: int, rng: np.random.Generator
) -> IntArray:
    """Return the event closest to each boundary that a random local search finds.

    Random sampling would miss most: an element that drops 16 bits ties in one event of 65,536.
    The last `threshold_count` boundaries are those of the thresholds, and the hardest to reach.
    """
    distances = _compute_boundary_distances(graph, initial_events)
    best_events, best_distances = initial_events[distances.argmin(axis=1)], distances.min(axis=1)
    failure_counts = np.zeros(len(best_distances))
    for _ in range(_MAX_SEARCH_ITERATIONS):
        if not best_distances.any():
            break
        # Some boundaries are unreachable, so those that stopped improving get fewer candidates.
        priorities = (best_distances > 0) / (1 + failure_counts)
        if threshold_count:
            priorities[-threshold_count:] *= len(best_distances) / threshold_count / 4
        base_events = rng.choice(
            best_events, _count_candidates(graph), p=priorities / priorities.sum()
        )
        candidates = _perturb_events(graph, base_events, rng)
        distances = _compute_boundary_distances(graph, candidates)
        is_closer = distances.min(axis=1) < best_distances
        best_events[is_closer] = candidates[distances[is_closer].argmin(axis=1)]
        best_distances = np.minimum(best_distances, distances.min(axis=1))
        failure_counts = np.where(is_closer, 0, failure_counts + 1)
    return np.unique(best_events, axis=0)


def _compute_boundary_distances(graph: Graph, codes: IntArray) -> FloatArray:
    """Return the distances to each tie, saturation and threshold, shaped (boundaries, events)."""
    layer_codes = graph.trace_layers(codes)
    distances: list[FloatArray] = []
    for layer in graph.layers:
        inputs = np.hstack([layer_codes[source] for source in layer.sources]).astype(np.float64)
        match layer:
            case Requantize():
                shifts = np.array(layer.compute_shifts(graph.concatenate_formats(layer.sources)))
                distances += _compute_rounding_distances(layer, inputs * 0.5**shifts)
            case Compare():
                margin = inputs[:, layer.elements] - layer.thresholds
                distances += [margin, margin + 1]
            case Affine() | Product() | Table():
                pass  # They neither round nor saturate.
            case Pool():
                pass  # `_generate_set_events` searches the subgraph on single elements.
            case _:
                reject_operation(layer, "the generator of test vectors")
    return np.abs(np.hstack(distances)).T


def _compute_rounding_distances(layer: Requantize, values: FloatArray) -> Iterator[FloatArray]:
    """Yield the distances to a tie above an even code, one above an odd code, and each overflow.

    `values` are unrounded, in steps of the targets. An overflow is one step past a bound.
    """
    low, high = np.array([(target.low, target.high) for target in layer.targets]).T
    range_distance = np.abs(values - np.clip(values, low, high))
    yield np.abs(values % 2 - 0.5) + range_distance
    yield np.abs(values % 2 - 1.5) + range_distance
    yield np.maximum(np.abs(values - (high + 1)) - 0.25, 0)
    yield np.maximum(np.abs(values - (low - 1)) - 0.25, 0)
