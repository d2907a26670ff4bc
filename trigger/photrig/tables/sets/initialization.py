"""The initial table network of a set search: selected moments, and a random head."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from photrig.arrays import FloatArray
from photrig.tables.distillation import Float32Array
from photrig.tables.network.encodings import LINEAR_MANTISSA_BITS, count_codes
from photrig.tables.network.kernels import CELL_COUNT
from photrig.tables.network.model import BASIS, Scope, TableNetwork
from photrig.tables.network.propagation import CellArray, Propagator
from photrig.tables.sets.coordinates import NORM_MANTISSA_BITS, ElementCoordinates
from photrig.tables.sets.moments import Moment
from photrig.tables.sets.propagation import SetEvents
from photrig.tables.windows import Window

_SAMPLE_EVENT_COUNT = 2000
_MIN_WHITENED_VARIANCE = 0.03  # Directions that vary less are not amplified further.
_INITIAL_CELL_RANGE = 6, 58  # The cells of the central 98% of a linear hidden sum.
_LOGARITHMIC_MANTISSA_BITS = 3
_MIN_LOGARITHMIC_RATIO = 5  # Between a pooled sum's 99th and 10th percentiles.


def build_initial_network(
    coordinates: ElementCoordinates,
    moments: Sequence[Moment],
    windows: Sequence[Window],
    events: SetEvents,
    *,
    set_size: int,
    head_sum_count: int,
    output_count: int,
    rng: np.random.Generator,
) -> TableNetwork:
    """Return the network that pools `moments`, and whose hidden sums each fill their cells.

    Args:
        coordinates: Those that `moments` refer to.
        moments: The pooled values.
        windows: The candidates of `events`.
        events: The training events.
        set_size: The number of elements in the firmware.
        head_sum_count: The number of hidden sums between the pooled values and the outputs.
        output_count: The number of outputs.
        rng: Draws the head's tables.
    """
    products = list(dict.fromkeys(moment.terms for moment in moments if moment.terms[1:]))
    layers = [
        [Scope.ELEMENT] * len(coordinates.norms),
        [Scope.ELEMENT] * len(products),
        [Scope.POOLED_MAX if moment.is_max else Scope.POOLED_SUM for moment in moments],
        [Scope.EVENT] * head_sum_count,
    ]
    plain_count = events.cells.plain.shape[1]
    scopes = [Scope.EVENT] * plain_count + [Scope.ELEMENT] * (len(windows) - plain_count)
    window_luts = np.array([window.lut_count for window in windows])
    network = replace(
        TableNetwork.draw_random(window_luts, scopes, layers, output_count, rng),
        set_size=set_size,
        mean_element_count=events.cells.mean_element_count,
    )
    is_element = network.scopes == Scope.ELEMENT
    network.coefficients[:, is_element], network.bias[network.column_scopes != Scope.EVENT] = 0, 0
    norms, sums, pooled, head = (np.flatnonzero(network.depths == k).tolist() for k in range(4))
    sources = [*range(plain_count, len(windows)), *(len(windows) + index for index in norms)]

    def set_table(source: int, index: int, entries: FloatArray, weights: FloatArray) -> None:
        network.fit_tables(source, [output_count + index], entries[:, None], weights)

    for index, squares in zip(norms, coordinates.norms, strict=True):
        network.mantissa_bits[index] = NORM_MANTISSA_BITS
        for window_index, entries in squares.items():
            set_table(sources[window_index], index, entries, (entries + 8) ** -2.0)
    # For the terms of each moment: their source, and the value and the weight of each of its cells.
    arguments: dict[object, tuple[int, FloatArray, FloatArray]] = {
        ((k, 1),): (sources[k], coordinate.values, _count_rows(coordinate.cells))
        for k, coordinate in enumerate(coordinates.candidates)
    }
    for index, terms in zip(sums, products, strict=True):
        parts = [(coordinates.candidates[k], weight) for k, weight in terms]
        values = sum(weight * part.values[part.cells] for part, weight in parts)
        powers = [moment.power for moment in moments if moment.terms == terms]
        # An exponential needs its large values, but hardly its small ones.
        fractions = 0.0005 if min(powers) < 0 else 0.05, 0.9995 if max(powers) > 0 else 0.95
        low, high = np.quantile(values, fractions)
        gain = CELL_COUNT / max(high - low, 1e-3)
        for (k, _), (part, weight) in zip(terms, parts, strict=True):
            set_table(sources[k], index, gain * weight * part.values, _count_rows(part.cells))
        network.bias[output_count + index] -= gain * low
        cells = ((values - low) * gain).clip(0, CELL_COUNT - 1).astype(np.uint8)
        centres = low + (np.arange(CELL_COUNT) + 0.5) / gain
        arguments[terms] = len(windows) + index, centres, _count_rows(cells)
    for index, moment in zip(pooled, moments, strict=True):
        source, values, weights = arguments[moment.terms]
        set_table(source, index, moment.compute_values(values), weights)

    propagator = events.build_propagator(network)
    propagator.compute_outputs(slice(_SAMPLE_EVENT_COUNT), network.compute_tables())
    for index, moment in zip(pooled, moments, strict=True):
        is_power = bool(moment.power) and not moment.is_max
        _fill_cells(
            network, index, propagator.get_hidden_sum(index)[0], may_be_logarithmic=is_power
        )
    _whiten_head(propagator, head)
    propagator.compute_outputs(slice(_SAMPLE_EVENT_COUNT), network.compute_tables())
    for index in head:
        _fill_cells(network, index, propagator.get_hidden_sum(index)[0], may_be_logarithmic=False)
    return network.keep_connections(network.connections & network.coefficients.any(axis=0))


def _whiten_head(propagator: Propagator, head_indices: list[int]) -> None:
    """Make the hidden sums `head_indices` see the small differences of correlated pooled sums."""
    network = propagator.network
    propagator.compute_outputs(slice(_SAMPLE_EVENT_COUNT), network.compute_tables())
    is_pooled = network.scopes[propagator.head.sources] != Scope.EVENT
    values = BASIS[propagator.head.cells[is_pooled], 0].astype(np.float64)
    values -= values.mean(axis=1, keepdims=True)
    norms = np.linalg.norm(values, axis=1, keepdims=True) + 1
    variances, axes = np.linalg.eigh(values / norms @ (values / norms).T)
    mixing = axes / np.sqrt(variances + _MIN_WHITENED_VARIANCE) @ axes.T * norms.mean() / norms
    block = np.ix_(propagator.head.sources[is_pooled], network.hidden_columns[head_indices])
    network.coefficients[0][block] = mixing @ network.coefficients[0][block]


def _count_rows(cells: CellArray) -> FloatArray:
    """Return a positive weight for each cell, which grows with its number of rows in `cells`."""
    counts = np.sqrt(np.bincount(cells, minlength=CELL_COUNT))
    return counts + 0.02 * counts.mean()


def _fill_cells(
    network: TableNetwork, index: int, values: Float32Array, *, may_be_logarithmic: bool
) -> None:
    """Scale the hidden sum `index`, with these `values` in a sample, and choose its encoding."""
    low, lower, high = np.quantile(values, [0.01, 0.1, 0.99])
    if may_be_logarithmic and high > _MIN_LOGARITHMIC_RATIO * lower > 0:
        bits, low, first = _LOGARITHMIC_MANTISSA_BITS, 0, 0
        gain = 0.8 * count_codes(bits) / high
    else:
        bits, first = LINEAR_MANTISSA_BITS, _INITIAL_CELL_RANGE[0]
        gain = np.ptp(_INITIAL_CELL_RANGE) / max(high - low, 1e-3 * abs(high), 1e-9)
    column = network.output_count + index
    network.coefficients[:, :, column] *= gain
    network.bias[column] = (network.bias[column] - low) * gain + first
    network.mantissa_bits[index] = bits
