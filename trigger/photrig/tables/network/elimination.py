"""Removal of the sources that others can replace.

The penalty removes a source whose tables are small. It would take very long to merge sources that
are large but strongly correlated, as pooled sums are.
"""

from typing import NamedTuple

import numpy as np

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.tables.distillation import Float32Array
from photrig.tables.network.model import BASIS, Scope, TableNetwork, remove_unread_sums
from photrig.tables.network.propagation import Subnetwork
from photrig.tables.network.training import NetworkTrainer

_REPLACEMENT_BASIS_SIZE = 6
_RIDGE = 1e-3
_EVENT_TABLE_LUTS, _ELEMENT_TABLE_LUTS = 4, 8
# Training recovers most of what the linear replacement loses.
_RECOVERY_FACTOR = 4


class _Replacement(NamedTuple):
    """The tables from `inputs` to `columns` that replace those of the `removed` sources."""

    loss_per_lut: float
    removed: BoolArray  # (sources,)
    inputs: IntArray
    columns: IntArray
    coefficients: Float32Array  # (inputs * _REPLACEMENT_BASIS_SIZE, columns)
    offsets: FloatArray  # (columns,)


def propose_removal(
    trainer: NetworkTrainer, lut_penalty: float
) -> tuple[TableNetwork, float] | None:
    """Return the network without the sources that are worth least, and the LUTs that this saves.

    The candidates are each pooled sum, all pooled sums that depend on one source of an element, and
    each hidden sum of the last layer. A regression on other sources' cells replaces their tables.

    Args:
        trainer: The network and its events.
        lut_penalty: The loss that one LUT is worth. If each candidate is worth much more, the
            result is None.
    """
    network, tables = trainer.network, trainer.network.compute_tables()
    head = trainer.propagate_curvature_sample(tables).head
    is_window = np.arange(len(network.scopes)) < network.window_count
    is_pooled = np.isin(network.scopes, (Scope.POOLED_SUM, Scope.POOLED_MAX))
    is_event = network.scopes == Scope.EVENT
    is_last = is_event & ~is_window & ~network.connections[:, network.output_count :].any(axis=1)
    replacements = _list_replacements(
        network, tables, head, _list_pooled_groups(network, is_pooled), is_pooled | is_window
    )
    replacements += _list_replacements(network, tables, head, np.diag(is_last)[is_last], is_last)
    best = min(replacements, key=lambda replacement: replacement.loss_per_lut, default=None)
    if best is None or best.loss_per_lut >= _RECOVERY_FACTOR * lut_penalty:
        return None
    network, block = network.copy(), np.ix_(best.inputs, best.columns)
    changes = best.coefficients.reshape(len(best.inputs), _REPLACEMENT_BASIS_SIZE, -1)
    network.coefficients[:_REPLACEMENT_BASIS_SIZE, *block] += changes.swapaxes(0, 1)
    network.bias[best.columns] += best.offsets
    connections = network.connections.copy()
    connections[block] |= connections[best.removed][:, best.columns].any(axis=0)
    connections[best.removed] = False
    return network.keep_connections(connections), _count_saved_luts(network, best.removed)


def _list_replacements(
    network: TableNetwork,
    tables: Float32Array,
    head: Subnetwork,
    groups: BoolArray,
    is_input: BoolArray,
) -> list[_Replacement]:
    """Regress the tables of each of `groups` (groups, sources) on the other sources `is_input`."""
    is_input = is_input[head.sources]
    inputs, cells = head.sources[is_input], head.cells[is_input]
    if not len(groups) or len(inputs) < 2:
        return []
    columns = np.flatnonzero(network.connections[inputs].any(axis=0))
    gradients = head.gradients[:, columns]
    # All columns share one weight per event, which is moderated by the root.
    weights = np.sqrt(np.mean(gradients**2 / (np.mean(gradients**2, axis=0) + 1e-30), axis=1))
    weights /= weights.sum() + 1e-30
    features = BASIS[:, :_REPLACEMENT_BASIS_SIZE].take(cells.T, axis=0).reshape(len(weights), -1)
    means = weights @ features
    features -= means
    weighted = features.T * weights
    gram = weighted @ features + _RIDGE * np.eye(len(means))
    replacements = []
    for removed in groups:
        indices = np.flatnonzero(removed[inputs])
        if len(indices) == len(inputs):
            continue
        lost = sum(tables[:, inputs[k], columns].take(cells[k], axis=0) for k in indices)
        is_kept = np.repeat(~removed[inputs], _REPLACEMENT_BASIS_SIZE)
        solution = np.zeros((len(means), len(columns)), np.float32)
        solution[is_kept] = np.linalg.solve(gram[is_kept][:, is_kept], (weighted @ lost)[is_kept])
        mean = weights @ lost
        errors = np.einsum("ek,ek->e", lost - mean - features @ solution, gradients)
        loss_per_lut = float(errors @ errors) / 2 / _count_saved_luts(network, removed)
        offsets = mean - means @ solution
        replacements.append(_Replacement(loss_per_lut, removed, inputs, columns, solution, offsets))
    return replacements


def _list_pooled_groups(network: TableNetwork, is_pooled: BoolArray) -> BoolArray:
    """Return the distinct sets of pooled sums that depend on one source, shaped (sets, sources)."""
    reaches = np.diag(is_pooled)
    hidden_sources = np.arange(network.window_count, len(is_pooled))
    for source in [*hidden_sources, *range(network.window_count)]:  # Readers come first.
        if network.scopes[source] == Scope.ELEMENT:
            readers = hidden_sources[network.connections[source, network.hidden_columns]]
            reaches[source] = reaches[readers].any(axis=0)
    return np.unique(reaches[reaches.any(axis=1)], axis=0)


def _count_saved_luts(network: TableNetwork, removed: BoolArray) -> float:
    """Estimate the LUTs of the `removed` sources, and of all that only they read."""
    kept = remove_unread_sums(
        network.connections & ~removed[:, None], network.output_count, len(network.depths)
    )
    table_luts = np.where(network.scopes == Scope.ELEMENT, _ELEMENT_TABLE_LUTS, _EVENT_TABLE_LUTS)
    table_counts = (network.connections & ~kept).sum(axis=1) * network.copy_counts
    return float(table_luts @ table_counts + network.source_luts @ ~kept.any(axis=1))
