"""The subgraph that every element of a set shares.

input -> feature_addresses -> curves -> means -> mean_products -> terms -> element_moments
"""

import math
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from photrig.arrays import FloatArray
from photrig.emulator.encoding import encode_features
from photrig.ir.dataflow import derive_layer_formats
from photrig.ir.formats import Format
from photrig.ir.operations import (
    ElementOperation,
    Lookup,
    Product,
    Requantize,
    RoundingMode,
    Table,
    build_sparse_affine,
)
from photrig.ir.ports import INPUT_LAYER, FeaturePort
from photrig.learn.element_stage import ElementStage
from photrig.lowering.sets.tabulation import Compander, build_address_layers, select_compander

# A curve's error is judged relative to the square root of its mode's mean, plus this fraction of
# the average. Small means then get a finer resolution, as the logarithm of their sum needs.
_MEAN_FLOOR_FRACTION = 0.05


def select_feature_compander(
    stage: ElementStage, feature: int, port: FeaturePort, elements: FloatArray, bits: int
) -> Compander:
    """Return the compander that addresses the curves of one set feature.

    Args:
        stage: The element stage.
        feature: The index of the set feature.
        port: Its port.
        elements: A sample without padding, shaped (elements, set features).
        bits: The width of the address.
    """
    curves = [curve for curve in stage.curves if curve.feature == feature]
    knots, column = stage.knots[feature], elements[:, feature]
    means = stage.compute_means(elements)[[curve.mode for curve in curves]]
    averages = means.mean(axis=1, keepdims=True)
    weights = 1 / (means + _MEAN_FLOOR_FRACTION * averages) / averages

    def evaluate_curves(values: FloatArray) -> FloatArray:
        return np.array([np.interp(values, knots, curve.values) for curve in curves])

    expected, encode = (
        evaluate_curves(column),
        partial(encode_features, inputs=[port], missing=np.nan),
    )
    low, high = encode(np.array([[knots[0]], [knots[-1]]]))[:, 0].tolist()
    return select_compander(
        encode(column[:, None])[:, 0],
        (low, high),
        bits,
        lambda codes: float(np.sum(weights * (evaluate_curves(codes * port.step) - expected) ** 2)),
    )


def build_element_layers(
    stage: ElementStage,
    ports: Sequence[FeaturePort],
    companders: Mapping[int, Compander],
    quadrature_bits: int,
    product_steps: FloatArray,
) -> tuple[ElementOperation, ...]:
    """Return the layers whose last gives the summed features and then the terms of the moments.

    Args:
        stage: The element stage.
        ports: The port of each set feature.
        companders: The compander of each set feature that has a curve, by its index.
        quadrature_bits: The width of the modes' means.
        product_steps: The largest step of each moment's term if it is a product, shaped (moments,).
    """
    layers: list[ElementOperation] = []
    if stage.curves:
        layers += build_address_layers("feature", INPUT_LAYER, len(ports), [*companders.items()])
        layers += _build_mean_layers(stage, ports, companders, quadrature_bits)
    if pairs := [(m.modes[0], m.modes[1]) for m in stage.moments if len(m.modes) == 2]:
        layers.append(Product("mean_products", ("means",), tuple(pairs)))
    input_formats = [port.format for port in ports]
    formats = derive_layer_formats(layers, input_formats)
    sources = [name for name in (INPUT_LAYER, "means", "mean_products") if name in formats]
    source_formats = [format for name in sources for format in formats[name]]

    rows = [{feature: 1} for feature in stage.summed_features]
    targets = [input_formats[feature] for feature in stage.summed_features]
    exponents = [target.exponent for target in targets]
    product_indices = iter(range(len(ports) + stage.mode_count, len(source_formats)))
    for moment, max_step in zip(stage.moments, product_steps, strict=True):
        source, shift = Format(0, 1, 0), 0
        if not moment.modes:
            rows.append({})
        elif len(moment.modes) == 1:
            rows.append({(index := len(ports) + moment.modes[0]): 1})
            source = source_formats[index]
        else:
            rows.append({(index := next(product_indices)): 1})
            source = source_formats[index]
            shift = min(max(math.floor(math.log2(max_step)) - source.exponent, 0), source.bits - 1)
        exponents.append(source.exponent)
        # The lowest code is zero, since it is the maximum of an empty set.
        targets.append(Format(0, max(source.high >> shift, 1), source.exponent + shift))
    bias = [int(not row) for row in rows]
    terms = build_sparse_affine("terms", sources, len(source_formats), rows, bias, exponents)
    moments = Requantize("element_moments", (terms.name,), tuple(targets), RoundingMode.FLOOR)
    return (*layers, terms, moments)


def _build_mean_layers(
    stage: ElementStage,
    ports: Sequence[FeaturePort],
    companders: Mapping[int, Compander],
    bits: int,
) -> list[ElementOperation]:
    rows: list[dict[int, int]] = [{} for _ in range(stage.mode_count)]
    max_means = np.zeros(stage.mode_count)
    for index, curve in enumerate(stage.curves):
        rows[curve.mode][index] = 1
        max_means[curve.mode] += max(curve.values)
    exponents = np.frexp(max_means / ((1 << bits) - 1))[1].tolist()
    lookups = []
    for curve in stage.curves:
        centers = companders[curve.feature].compute_cell_centers() * ports[curve.feature].step
        values = np.interp(centers, stage.knots[curve.feature], curve.values)
        entries = np.rint(np.ldexp(values, -exponents[curve.mode])).astype(np.int64).tolist()
        address = [*companders].index(curve.feature)
        lookups.append(Lookup((address,), tuple(entries), exponents[curve.mode]))
    return [
        Table("curves", ("feature_addresses",), tuple(lookups)),
        build_sparse_affine("means", ("curves",), len(lookups), rows, exponents=exponents),
    ]
