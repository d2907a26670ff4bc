"""The layers that compute a cut from input codes. QKeras has all of their operations.

input -> cut_offsets -> cut_shifted -> cut_sums -> cut_tests -> cut_counts1 -> cut_gates1 -> ...
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from photrig.ir.formats import Format
from photrig.ir.graph import Graph
from photrig.ir.operations import Affine, Compare, Operation, Requantize, build_sparse_affine
from photrig.ir.ports import INPUT_LAYER, FeaturePort
from photrig.lowering.cut.code_tests import CodeTest, ShiftedCode


@dataclass(frozen=True)
class Gate:
    """The AND or the OR of tests and other gates.

    Attributes:
        requires_all: True for AND, and False for OR.
        operands: Its inputs.
    """

    requires_all: bool
    operands: tuple[Gate | CodeTest, ...]

    @property
    def depth(self) -> int:
        """The number of gates on its longest path."""
        return 1 + max((gate.depth for gate in self.operands if isinstance(gate, Gate)), default=0)


def build_cut_layers(logic: Gate | CodeTest, ports: Sequence[FeaturePort]) -> tuple[Operation, ...]:
    """Return layers that read `ports`. The only element of the last is 1 where `logic` holds."""
    nodes = list(dict.fromkeys(_list_nodes(logic)))
    # Negating a code costs an adder, so a gate inverts the result of the opposite test instead.
    # Only a test without a gate is computed as it is.
    tests = {
        node: _negate_test(node) if node is not logic and _has_negative_sum(node) else node
        for node in nodes
        if isinstance(node, CodeTest)
    }
    distinct_tests = list(dict.fromkeys(tests.values()))
    layers = _build_test_layers(distinct_tests, ports)
    bit_indices: dict[Gate | CodeTest, int] = {n: distinct_tests.index(t) for n, t in tests.items()}
    inverted = {node for node, test in tests.items() if test is not node}
    sources, bit_count = [layers[-1].name], len(distinct_tests)
    for depth in range(1, logic.depth + 1 if isinstance(logic, Gate) else 0):
        gates = [node for node in nodes if isinstance(node, Gate) and node.depth == depth]
        rows, thresholds = [], []
        for gate in gates:
            row = dict.fromkeys(map(bit_indices.__getitem__, gate.operands), 0)
            for operand in gate.operands:
                row[bit_indices[operand]] += -1 if operand in inverted else 1
            rows.append(row)
            required_count = len(gate.operands) if gate.requires_all else 1
            thresholds.append(required_count - sum(map(inverted.__contains__, gate.operands)))
        counts = build_sparse_affine(f"cut_counts{depth}", sources, bit_count, rows)
        results = _compare_elements(f"cut_gates{depth}", counts, thresholds, ports, layers)
        layers += [counts, results]
        bit_indices |= {gate: bit_count + offset for offset, gate in enumerate(gates)}
        sources.append(layers[-1].name)
        bit_count += len(gates)
    return tuple(layers)


def _list_nodes(node: Gate | CodeTest) -> list[Gate | CodeTest]:
    operands = node.operands if isinstance(node, Gate) else ()
    return [*(inner for operand in operands for inner in _list_nodes(operand)), node]


def _has_negative_sum(test: CodeTest) -> bool:
    return bool(test.weights) and test.weights[0][1] < 0


def _negate_test(test: CodeTest) -> CodeTest:
    return CodeTest(tuple((code, -weight) for code, weight in test.weights), 1 - test.threshold)


def _build_test_layers(tests: Sequence[CodeTest], ports: Sequence[FeaturePort]) -> list[Operation]:
    codes = dict.fromkeys(code for test in tests for code, _ in test.weights)
    shifted_codes = [code for code in codes if code[1]]
    layers = _build_shift_layers(shifted_codes, ports) if shifted_codes else []
    indices: Mapping[ShiftedCode, int] = {code: code[0] for code in codes} | {
        code: len(ports) + offset for offset, code in enumerate(shifted_codes)
    }
    rows = [{indices[code]: weight for code, weight in test.weights} for test in tests]
    sources = [INPUT_LAYER, *(layer.name for layer in layers[1:])]
    sums = build_sparse_affine("cut_sums", sources, len(ports) + len(shifted_codes), rows)
    thresholds = [test.threshold for test in tests]
    return [*layers, sums, _compare_elements("cut_tests", sums, thresholds, ports, layers)]


def _build_shift_layers(
    codes: Sequence[ShiftedCode], ports: Sequence[FeaturePort]
) -> list[Operation]:
    """code >> k is (2 * code + 1 - 2^k) / 2^(k + 1) rounded to nearest, as QKeras rounds."""
    offsets = build_sparse_affine(
        "cut_offsets",
        [INPUT_LAYER],
        len(ports),
        [{index: 2} for index, _ in codes],
        bias=[1 - (1 << shift) for _, shift in codes],
        exponents=[-1 - shift for _, shift in codes],
    )
    low = min(ports[index].format.low >> shift for index, shift in codes)
    high = max(ports[index].format.high >> shift for index, shift in codes)
    target = Format.from_bits(Format(low, max(high, 1), 0).bits, signed=low < 0)
    return [offsets, Requantize("cut_shifted", (offsets.name,), (target,) * len(codes))]


def _compare_elements(
    name: str,
    sums: Affine,
    thresholds: Sequence[int],
    ports: Sequence[FeaturePort],
    earlier_layers: Sequence[Operation],
) -> Compare:
    formats = Graph(tuple(ports), (*earlier_layers, sums), (sums.name,), 0).output_formats
    clamped = tuple(map(Format.clamp_threshold, formats, thresholds, strict=True))
    return Compare(name, (sums.name,), tuple(range(len(clamped))), clamped)
