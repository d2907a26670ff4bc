"""Events and small models for the tests of the importers."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

import photrig
from photrig.frontends.registry import import_model
from photrig.metrics.roc import auc

FEATURE_COUNT = 6
QONNX_DOMAIN = "qonnx.custom_op.general"


def generate_events(event_count=2000, class_count=2, seed=0):
    """Return features of order 1 whose means and widths depend on the class, and class indices."""
    rng = np.random.default_rng(seed)
    y = rng.integers(0, class_count, event_count)
    means = np.random.default_rng(1).normal(0, 0.6, (class_count, FEATURE_COUNT))
    X = rng.normal(means[y], 0.7 + 0.2 * (y[:, None] == np.arange(FEATURE_COUNT)))
    return X, y


def round_to_ports(design, X):
    """Return `X` as the ports of `design` represent it."""
    return design.encode(X) * np.array([port.step for port in design.inputs])


def compute_imported_scores(source, X):
    """Return the float scores of the imported `source`, without the axis of a single output."""
    return import_model(source).function.compute_scores(X).squeeze()


def assert_keeps_auc(model, compute_scores, class_count=2, transform=np.asarray, **options):
    """Quantize `model`, and compare the design with `compute_scores` on other events."""
    X, y = generate_events(class_count=class_count)
    design = photrig.quantize(model, transform(X), y, **options)
    X, y = generate_events(4000, class_count, seed=5)
    expected, actual = compute_scores(transform(X)), design.decision_function(transform(X))
    assert auc(y, actual) > auc(y, expected) - 0.001
    assert np.std(actual - expected) < 0.04 * np.std(expected)
    return design


class OnnxGraph:
    """Builds an ONNX model node by node. Its input is "x"."""

    def __init__(self, input_shape=("batch", FEATURE_COUNT), opset=17):
        self._input_shape, self._opset, self._nodes, self._constants = input_shape, opset, [], []

    def add(self, operator, *inputs, output_count=1, **attributes):
        """Append a node, whose inputs are names or constants, and return its output's name."""
        names = [item if isinstance(item, str) else self._add_constant(item) for item in inputs]
        outputs = [f"t{len(self._nodes)}_{k}" for k in range(output_count)]
        self._nodes.append(helper.make_node(operator, names, outputs, **attributes))
        return outputs if output_count > 1 else outputs[0]

    def add_quantizer(self, source, scale, bits, zero=0.0, signed=1, narrow=0, mode="ROUND"):
        """Append QONNX's Quant."""
        attributes = {"signed": signed, "narrow": narrow, "rounding_mode": mode}
        constants = scale, float(zero), float(bits)
        return self.add("Quant", source, *constants, domain=QONNX_DOMAIN, **attributes)

    def build_model(self, output):
        """Return the ModelProto with the tensor `output` as its result."""
        graph = helper.make_graph(
            self._nodes,
            "graph",
            [helper.make_tensor_value_info("x", TensorProto.FLOAT, self._input_shape)],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            self._constants,
        )
        opsets = [helper.make_opsetid("", self._opset), helper.make_opsetid(QONNX_DOMAIN, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)

    def _add_constant(self, value):
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype.kind == "f" else array
        self._constants.append(numpy_helper.from_array(array, f"c{len(self._constants)}"))
        return self._constants[-1].name


def save_linear_classifier(path, X, y, final_operator="Softmax"):
    """Save a nearest-mean classifier as ONNX, with output k for the k-th of the sorted labels."""
    means = np.array([X[y == label].mean(axis=0) for label in np.unique(y)])
    graph = OnnxGraph(("batch", X.shape[1]))
    logits = graph.add("Gemm", "x", 2 * means, -(means**2).sum(axis=1), transB=1)
    onnx.save(graph.build_model(graph.add(final_operator, logits)), path)
    return path
