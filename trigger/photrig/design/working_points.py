"""The working points of a design, and the layers that compute their accept bits."""

from collections.abc import Sequence

from photrig.errors import InputError, format_unknown_name
from photrig.ir.formats import FrozenStruct
from photrig.ir.operations import Affine, Compare, Operation
from photrig.ir.ports import INPUT_LAYER, FeaturePort

ACCEPT_LAYER = "accept"


class WorkingPoint(FrozenStruct, frozen=True):
    """The condition of one accept bit.

    Attributes:
        name: The name of the accept bit.
        threshold: The lowest score code that is accepted.
        output: The index of that score.
        accept_saturated: Inputs that also set the bit when they are at their highest code.
        min_objects: The number of objects that must set the bit for an event to pass.
    """

    name: str
    threshold: int
    output: int = 0
    accept_saturated: tuple[str, ...] = ()
    min_objects: int = 1


def find_output_index(outputs: Sequence[str], name: str | None) -> int:
    """Return the index of `name` in `outputs`, or the last index if `name` is None."""
    if name is not None and name not in outputs:
        raise InputError(format_unknown_name("output", name, outputs))
    return len(outputs) - 1 if name is None else outputs.index(name)


def format_column_names(kind: str, names: Sequence[str]) -> list[str]:
    """Return the file column for each of `names`: `kind` if there is one, else "KIND_NAME"."""
    return [kind] if len(names) == 1 else [f"{kind}_{name}" for name in names]


def build_decision_layers(
    points: Sequence[WorkingPoint],
    inputs: Sequence[FeaturePort],
    score: str,
    cut: str | None = None,
    *,
    reloadable: bool,
) -> tuple[Operation, ...]:
    """Return the layers that compute one accept bit for each working point.

    Args:
        points: The working points.
        inputs: The design's ports.
        score: The name of the layer that gives the scores.
        cut: The name of a layer of one bit, which every accept bit requires.
        reloadable: Whether the thresholds are held in registers.
    """
    names = [port.name for port in inputs]
    saturating_inputs = sorted({name for point in points for name in point.accept_saturated})
    outputs = tuple(point.output for point in points)
    thresholds = tuple(point.threshold for point in points)
    if not (saturating_inputs or cut):
        return (Compare(ACCEPT_LAYER, (score,), outputs, thresholds, reloadable),)
    for name in saturating_inputs:
        if name not in names:
            raise InputError(format_unknown_name("input", name, names))
    conditions = [Compare("passed", (score,), outputs, thresholds, reloadable)]
    if ports := tuple(names.index(name) for name in saturating_inputs):
        highest_codes = tuple(inputs[index].format.high for index in ports)
        conditions.append(Compare("saturated", (INPUT_LAYER,), ports, highest_codes))
    # The cut outweighs all of a point's other reasons, so the threshold needs it and one of them.
    cut_weights = [1 + len({*point.accept_saturated}) if cut else 0 for point in points]
    reasons = tuple(
        tuple(int(other is point) for other in points)
        + tuple(int(name in point.accept_saturated) for name in saturating_inputs)
        + (cut_weight,) * bool(cut)
        for point, cut_weight in zip(points, cut_weights, strict=True)
    )
    sources = (*(layer.name for layer in conditions), *filter(None, [cut]))
    zeros, min_sums = (0,) * len(points), tuple(weight + 1 for weight in cut_weights)
    return (
        *conditions,
        Affine("reasons", sources, reasons, zeros, zeros),
        Compare(ACCEPT_LAYER, ("reasons",), tuple(range(len(points))), min_sums),
    )
