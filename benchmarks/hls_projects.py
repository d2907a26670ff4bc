"""Reads a built hls4ml project: its operators from the C++, and its figures from the reports."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from photrig.backends.subexpressions import iterate_csd_digits
from photrig.budget.hls_model import HlsCounts
from photrig.budget.hls_operators import OperatorGraph, OperatorKind, PipelineLogic, Signal

DENSE_FUNCTIONS = ("dense", "compute_layer", "conv_1d_latency_cl", "pointwise_conv_1d_latency_cl")
TABLE_FUNCTIONS = ("softmax", "sigmoid")  # Their own reports are subtracted from the project's.


@dataclass(frozen=True)
class Project:
    """The operators of a project, and its HLS synthesis report without a softmax or sigmoid."""

    logic: PipelineLogic
    reported: HlsCounts
    part: str
    period_ns: float
    uncertainty_ns: float


class FixedType(NamedTuple):
    """An ap_fixed or ap_int type, with codes from `low` to `high` and the step 2 ** exponent."""

    low: int
    high: int
    exponent: int
    rounds: bool
    saturates: bool


class Element(NamedTuple):
    """One element of a layer's output, whose code has the step 2 ** exponent."""

    signal: Signal
    exponent: int


def read_project(directory: Path, top: str) -> Project:
    """Read the project in `directory`, whose top function is called `top`."""
    (report_path,) = directory.rglob(f"{top}_csynth.rpt")
    text = report_path.read_text()
    reported = np.array(parse_counts(text))
    for name in TABLE_FUNCTIONS:
        for path in sorted(report_path.parent.glob(f"{name}*_csynth.rpt"))[:1]:
            reported -= parse_counts(path.read_text())
    clock_row = re.search(r"\|(?:ap_clk|default) *\|([^|]+)\|[^|]+\|([^|]+)\|", text)
    period_ns, uncertainty_ns = (float(cell.replace("ns", "")) for cell in clock_row.groups())
    part = re.search(r"Target device: *(\S+)", text)[1]
    if (directory / "mlp.json").is_file():
        logic = read_json_network(directory / "mlp.json")
    else:
        logic = SourceReader(directory / "firmware").read_network(top)
    return Project(logic, HlsCounts(*reported.tolist()), part, period_ns, uncertainty_ns)


def parse_counts(report: str) -> HlsCounts:
    cycles = re.search(r"\+ Latency.*?\| *\d+\| *(\d+)\|", report, re.DOTALL)[1]
    dsp, ff, lut = re.search(r"\|Total *\| *\d+\| *(\d+)\| *(\d+)\| *(\d+)\|", report).groups()
    return HlsCounts(*map(int, (cycles, lut, ff, dsp)))


def parse_type(text: str) -> FixedType:
    unsigned, bits, integer_bits = re.match(r"ap_(u?)\w+<(\d+)(?:, *(-?\d+))?", text).groups()
    exponent = int(integer_bits or bits) - int(bits)
    low = 0 if unsigned else -(1 << int(bits) - 1)
    return FixedType(low, low + (1 << int(bits)) - 1, exponent, "AP_RND" in text, "AP_SAT" in text)


def add_conversion(graph: OperatorGraph, element: Element, target: FixedType) -> Element:
    """Convert to `target`. The result has its whole range, as the next function sees it."""
    signal, shift = element.signal, target.exponent - element.exponent
    signal = graph.add_rounding(signal, shift) if target.rounds else signal.scale(1, shift)
    if target.saturates:
        signal = graph.add_saturation(signal, target.low, target.high)
    if signal.driver is not None:
        signal = Signal(signal.driver, target.low, target.high)
    return Element(signal, target.exponent)


def add_relu(graph: OperatorGraph, element: Element, target: FixedType) -> Element:
    signal = graph.add_saturation(element.signal, 0, max(element.signal.high, 0))
    return add_conversion(graph, Element(signal, element.exponent), target._replace(low=0))


def add_constant_product(graph: OperatorGraph, signal: Signal, magnitude: int) -> Signal:
    """Multiply as HLS tools do: with one adder for two signed digits, and else a multiplier."""
    digits = list(iterate_csd_digits(magnitude))
    shift = digits[0][0]
    product = signal.scale(magnitude >> shift)
    if len(digits) == 2:
        product = graph.add_operator(OperatorKind.ADDER, [signal], product.low, product.high)
    elif len(digits) > 2:
        product = graph.add_product(signal, Signal(None, 0, magnitude))
    return product.scale(1 << shift) if len(digits) < 3 else product


def add_dense(graph, inputs, weights, weight_exponent, bias, accumulator, result):
    """Add hls4ml's dense layer. `weights` are codes shaped (inputs, outputs); `bias` are values."""
    exponent = accumulator.exponent
    sums = [
        [Signal(None, code, code)] for code in np.floor(bias / 2.0**exponent).astype(int).tolist()
    ]
    for element, row in zip(inputs, weights.tolist(), strict=True):
        products = {
            magnitude: add_constant_product(graph, element.signal, magnitude)
            for magnitude in set(map(abs, row)) - {0}
        }
        shift = exponent - element.exponent - weight_exponent
        for terms, weight in zip(sums, row, strict=True):
            if weight:
                terms.append(products[abs(weight)].scale(1 if weight > 0 else -1, shift))
    totals = (
        graph.add_sum(terms, (accumulator.high - accumulator.low).bit_length()) for terms in sums
    )
    return [add_conversion(graph, Element(total, exponent), result) for total in totals]


def add_inputs(graph: OperatorGraph, source: FixedType, count: int) -> list[Element]:
    return [
        Element(graph.add_input(source.low, source.high), source.exponent) for _ in range(count)
    ]


def read_json_network(path: Path) -> PipelineLogic:
    """Read a project that has integer weights but no C++. The types are those of its script."""
    model, graph = json.loads(path.read_text()), OperatorGraph()
    elements = add_inputs(
        graph, parse_type(f"ap_fixed<10,{10 - model['fin'][0]}>"), model["sizes"][0]
    )
    for index, weights in enumerate(model["W"]):
        exponent = -model["fw"][index] - model["fin"][index]
        accumulator = parse_type(f"ap_fixed<26,{26 + exponent}>")
        bias = np.array(model["b"][index]) * 2.0**exponent
        graph.start_function("dense")
        elements = add_dense(
            graph,
            elements,
            np.array(weights).T,
            -model["fw"][index],
            bias,
            accumulator,
            accumulator,
        )
        if index < len(model["fa"]):
            graph.start_function("relu")
            output = parse_type(f"ap_ufixed<8,{8 - model['fa'][index]},AP_TRN,AP_SAT>")
            elements = [add_relu(graph, element, output) for element in elements]
    return graph.compute_levels(element.signal for element in elements)


class SourceReader:
    """Builds the operators of the layers that an hls4ml top function calls."""

    def __init__(self, firmware: Path) -> None:
        self.firmware, self.graph = firmware, OperatorGraph()
        paths = [*firmware.glob("*.h"), *firmware.glob("nnet_utils/nnet_code_gen.h")]
        self.headers = "\n".join(path.read_text() for path in paths)

    def read_network(self, top: str) -> PipelineLogic:
        source = (self.firmware / f"{top}.cpp").read_text()
        calls = re.findall(r"^\s*nnet::(\w+)<([^>]*)>\(([^)]*)\)", source, re.MULTILINE)
        arrays, unread = {}, set()
        for function, template, arguments in calls:
            if function.startswith(("load_", "save_")):
                continue
            types = re.split(r", *", template)
            input_name, output_name, *constants = re.split(r", *", arguments)
            if input_name not in arrays:  # The port, or a reshaped alias of the last output.
                arrays[input_name] = [*arrays.values()][-1] if arrays else None
                unread.clear()
            if function in TABLE_FUNCTIONS:
                continue
            self.graph.start_function(function)
            arrays[output_name] = self.add_layer(function, types, arrays[input_name], constants)
            unread = unread - {input_name} | {output_name}
        outputs = [element.signal for name in unread for element in arrays[name]]
        return self.graph.compute_levels(outputs)

    def add_layer(self, function, types, inputs, constants) -> list[Element]:
        source, result = self.find_type(types[0]), self.find_type(types[1])
        if function in DENSE_FUNCTIONS:
            return self.add_dense_layer(types[2], inputs, source, result, *constants)
        if function.startswith("h_"):
            elements = self.add_element_quantizers(function, inputs, source)
            return [add_conversion(self.graph, element, result) for element in elements]
        if function == "relu":
            return [add_relu(self.graph, element, result) for element in inputs]
        if function == "linear":
            return [add_conversion(self.graph, element, result) for element in inputs]
        if function == "normalize":
            (scales, exponent), bias = self.read_codes(constants[0]), self.read_values(constants[1])
            weights = np.diag(scales)
            return add_dense(self.graph, inputs, weights, exponent, bias[0], result, result)
        raise ValueError(f"{self.firmware} calls nnet::{function}, which has no operator model")

    def add_dense_layer(self, config, inputs, source, result, weight_name, bias_name):
        (codes, exponent), (bias, _) = self.read_codes(weight_name), self.read_values(bias_name)
        weights = codes.reshape(-1, len(bias))
        body = re.search(rf"struct {config} :.*?\}};", self.headers, re.DOTALL)[0]
        accumulator = self.find_type(re.search(r"typedef (.+) accum_t;", body)[1])
        sizes = {name: int(size) for name, size in re.findall(r"(\w+) = (\d+);", body)}
        stride = sizes.get("stride_width", 1) * sizes.get("n_chan", 1)
        starts = range(0, sizes.get("out_width", 1) * stride, stride)
        inputs = inputs or add_inputs(self.graph, source, starts[-1] + len(weights))
        return [
            element
            for start in starts
            for element in add_dense(
                self.graph,
                inputs[start : start + len(weights)],
                weights,
                exponent,
                bias,
                accumulator,
                result,
            )
        ]

    def add_element_quantizers(self, function, inputs, source) -> list[Element]:
        """Add an HGQ layer, which converts each element to its own type or replaces it by zero."""
        body = re.search(rf"void {function}\(.*?\}}", self.headers, re.DOTALL)[0]
        expressions = re.findall(r"out\[\d+\] = (.*);", body)
        inputs = inputs or add_inputs(self.graph, source, len(expressions))
        return [
            Element(Signal(None, 0, 0), 0)
            if expression == "0"
            else add_conversion(self.graph, element, parse_type(expression))
            for element, expression in zip(inputs, expressions, strict=True)
        ]

    def find_type(self, name: str) -> FixedType:
        if name.startswith("ap_"):
            return parse_type(name)
        return self.find_type(re.search(rf"typedef (.+) {name};", self.headers)[1])

    def read_values(self, name: str) -> tuple[np.ndarray, int]:
        header = (self.firmware / "weights" / f"{name}.h").read_text()
        type_name, values = re.search(r"(\w+) \w+(?:\[\d+\])+ = \{([^}]*)\}", header).groups()
        return np.array(values.split(","), float), self.find_type(type_name).exponent

    def read_codes(self, name: str) -> tuple[np.ndarray, int]:
        values, exponent = self.read_values(name)
        return np.floor(values / 2.0**exponent + 1e-3).astype(int), exponent
