"""Random register contents for the simulation of a reloadable design."""

import numpy as np
from msgspec.structs import replace

from photrig.design.design import Design
from photrig.ir.operations import (
    Affine,
    Compare,
    Operation,
    Pool,
    Product,
    Requantize,
    Table,
    reject_operation,
)


def randomize_registers(design: Design) -> Design:
    """Return a design with the same firmware as `design` and seeded random register values."""
    rng = np.random.default_rng(0)
    layers = tuple(_randomize_layer(layer, rng) for layer in design.layers)
    # The thresholds are scores of random events, so that both decisions occur.
    point_count = len(design.working_points)
    formats = [port.format for port in design.inputs]
    events = np.array([_draw_integers(rng, f.low, f.high, point_count) for f in formats]).T
    scores = design.replace(layers=layers).run(events).tolist()
    working_points = tuple(
        replace(point, threshold=row[point.output])
        for point, row in zip(design.working_points, scores, strict=True)
    )
    return design.replace(layers=layers, working_points=working_points)


def _randomize_layer(layer: Operation, rng: np.random.Generator) -> Operation:
    match layer:
        case Affine() if bounds := layer.registers:
            weights = tuple(_draw_integers(rng, *bounds.weights, len(row)) for row in layer.weights)
            bias = _draw_integers(rng, *bounds.bias, len(layer.bias))
            return replace(layer, weights=weights, bias=bias)
        case Affine() | Compare() | Product() | Requantize() | Table() | Pool():
            return layer
        case _:
            reject_operation(layer, "the generator of register values")


def _draw_integers(rng: np.random.Generator, low: int, high: int, count: int) -> tuple[int, ...]:
    return tuple(rng.integers(low, high, count, endpoint=True).tolist())
