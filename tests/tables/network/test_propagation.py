from dataclasses import replace

import numpy as np
import pytest

from photrig.tables.network.encodings import compute_cell_edges, count_codes, encode_magnitudes
from photrig.tables.network.model import Scope, TableNetwork
from photrig.tables.sets.elements import PackedSets
from photrig.tables.sets.propagation import SetEvents

EVENT, ELEMENT, SUM, MAX = Scope
OUTPUT_COUNT, MEAN_COUNT = 3, 2.5


def draw_case(seed):
    """Return a sparse network with every scope and encoding, and events with 0 to 5 elements."""
    rng = np.random.default_rng(seed)
    layers = [[ELEMENT] * 2, [ELEMENT] * 3, [SUM, MAX, SUM, SUM, SUM], [EVENT] * 4]
    network = TableNetwork.draw_random(np.zeros(4), [EVENT, *[ELEMENT] * 3], layers, 3, rng)
    network = replace(network, set_size=5, mean_element_count=MEAN_COUNT)
    network = network.keep_connections(
        network.connections & (rng.random(network.connections.shape) < 0.8)
    )
    network.mantissa_bits[:] = rng.integers(3, 6, len(network.depths))
    offsets = np.r_[0, np.cumsum(rng.integers(1, 7, 20))]
    plain, rows = (rng.integers(64, size=s, dtype=np.uint8) for s in ((20, 1), (offsets[-1], 3)))
    return network, PackedSets(plain, rows, offsets)


def compute_reference_outputs(network, tables, plain, rows):
    """Return the outputs of one event, by the definition. `rows` starts with padding."""

    def add_tables(scope_test, window_cells, sums):
        for source in [
            *range(network.window_count),
            *range(len(tables[0]))[: network.window_count - 1 : -1],
        ]:
            if not scope_test(network.scopes[source]):
                continue
            if source < network.window_count:
                cell = window_cells[network.window_indices[source]]
            else:
                index = source - network.window_count
                edges = compute_cell_edges(network.mantissa_bits[index])
                cell = np.clip(np.sum(edges <= sums[OUTPUT_COUNT + index]) - 1, 0, 63)
            sums = sums + tables[cell, source]
        return sums

    scopes = network.column_scopes
    element_bias = network.bias * (scopes == ELEMENT)
    terms = np.array(
        [add_tables(lambda scope: scope == ELEMENT, [0, *row], element_bias) for row in rows]
    )
    pooled = terms[1:].sum(axis=0) + (MEAN_COUNT + 1 - len(rows)) * terms[0]
    pooled = np.select([scopes == SUM, scopes == MAX], [pooled, terms.max(axis=0)])
    return add_tables(lambda scope: scope != ELEMENT, plain, network.bias + pooled)[:OUTPUT_COUNT]


@pytest.mark.parametrize("seed", range(5))
def test_outputs_follow_the_definition(seed):
    network, cells = draw_case(seed)
    tables = network.compute_tables()
    outputs = SetEvents(cells).build_propagator(network).compute_outputs(slice(None), tables)
    for event, plain in enumerate(cells.plain):
        rows = cells.rows[cells.offsets[event] : cells.offsets[event + 1]]
        expected = compute_reference_outputs(network, tables, plain, rows)
        assert outputs[:, event] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("mantissa_bits", [3, 4, 5])
def test_encoding_is_monotonic_and_fills_its_cells(mantissa_bits):
    codes = np.arange(count_codes(mantissa_bits))
    cells, edges = encode_magnitudes(codes, mantissa_bits), compute_cell_edges(mantissa_bits)
    assert set(np.diff(cells)) <= {0, 1}
    assert (cells[0], cells[-1]) == (0, 63)
    assert (np.diff(edges) <= np.maximum(edges[:-1] / 2**mantissa_bits, 1)).all()
