"""The description of a design's ports that every back end and report prints."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint
from photrig.emulator.encoding import encode_features
from photrig.errors import InputError
from photrig.events.formulas import parse_syntax_tree
from photrig.events.option_resolution import find_column, parse_definitions
from photrig.ir.formats import Format
from photrig.ir.ports import FeaturePort


@dataclass(frozen=True)
class PortDescription:
    """One row of a port table. `name` and `note` contain the user's text, which needs escaping.

    Attributes:
        name: The feature, score or working point.
        format: The format of its codes.
        step: The value of one code, in the feature's or the score's unit.
        note: What else the firmware's integrator must know about the port.
    """

    name: str
    format: Format
    step: float
    note: str = ""

    @property
    def value_range(self) -> tuple[float, float]:
        """The lowest and the highest value, in the unit of `step`."""
        return self.format.low * self.step, self.format.high * self.step


def describe_input_ports(design: Design) -> list[PortDescription]:
    """Return one row for each input of `design`, in order."""
    formulas = _find_formulas(design)
    return [
        PortDescription(
            port.name, port.format, port.step, "; ".join(_iterate_notes(design, port, formulas))
        )
        for port in design.inputs
    ]


def describe_output_ports(design: Design) -> list[PortDescription]:
    """Return one row for each score of `design`, and then one for each accept bit."""
    labels = [(name, "") for name in design.outputs]
    labels += [(f"accept {p.name}", _describe_accept_bit(design, p)) for p in design.working_points]
    return [
        PortDescription(name, format, format.step, note)
        for (name, note), format in zip(labels, design.output_formats, strict=True)
    ]


def list_external_logic(design: Design) -> list[str]:
    """Return one sentence for each computation that `design` assumes but its firmware lacks."""
    sentences = []
    if cut := design.upstream_cut:
        sentences.append(f'The cut "{cut}" must be applied upstream of this firmware.')
    elif cut := design.data.cut:
        sentences.append(
            f'Its figures cover only rows that pass "{cut}"; this firmware does not apply that cut.'
        )
    for name, formula in _find_formulas(design).items():
        value = "a formula" if formula == name else f'"{formula}"'
        sentences.append(f'Input "{name}" is {value}, which is computed outside this firmware.')
    return sentences


def _iterate_notes(design: Design, port: FeaturePort, formulas: Mapping[str, str]) -> Iterator[str]:
    if port.name not in design.model_features:
        yield "only for the cut"
    if formula := formulas.get(port.name):
        yield "computed upstream" + (f" as {formula}" if formula != port.name else "")
    if port.is_bit_field:
        lowest, highest = port.format.exponent, port.mask.bit_length() - 1
        bits = f"bit {lowest}" if lowest == highest else f"bits {highest} to {lowest}"
        yield f"{bits} of the word"
    fill_code = encode_features(np.array([[port.fill]]), [port], np.nan).item()
    yield f"code {fill_code} {'only ' * port.has_missing_code}if missing"


def _describe_accept_bit(design: Design, point: WorkingPoint) -> str:
    note = f"code of {design.outputs[point.output]} >= {point.threshold}"
    if point.accept_saturated:
        note += f", or {' or '.join(point.accept_saturated)} at its highest code"
    if design.cut:
        note += f"; requires {design.cut.text}"
    if design.upstream_cut:
        note += f"; assumes {design.upstream_cut} upstream"
    if point.min_objects > 1:
        note += f"; an event needs {point.min_objects} such objects"
    return note


def _find_formulas(design: Design) -> dict[str, str]:
    """Return the formula of each input that needs arithmetic, by the input's name."""
    # A model that was fitted to an array or a data frame has no formulas among its features.
    columns = design.stored_columns + (() if design.data.features else design.model_features)
    definitions = parse_definitions(design.data.define)
    return {
        name: definitions.get(find_column(name, definitions) or "", name).strip()
        for name in design.features
        if name not in columns and _needs_arithmetic(name, definitions)
    }


def _needs_arithmetic(text: str, definitions: Mapping[str, str]) -> bool:
    """Return whether `text` is more than a column or a list element, after all `definitions`."""
    if name := find_column(text, definitions):
        earlier_definitions = dict(list(definitions.items())[: list(definitions).index(name)])
        return _needs_arithmetic(definitions[name].strip(), earlier_definitions)
    try:
        node = parse_syntax_tree(text)
    except InputError:  # It can only be a column, such as "jet pt".
        return False
    while isinstance(node, ast.Subscript):
        node = node.value
    if isinstance(node, ast.Name) and node.id != text:
        return bool(find_column(node.id, definitions)) and _needs_arithmetic(node.id, definitions)
    return not isinstance(node, ast.Name | ast.Attribute)
