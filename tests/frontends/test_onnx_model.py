"""ONNX and QONNX models give the scores of onnxruntime and of qonnx."""

import numpy as np
import onnx
import onnxruntime
import pytest
from imported_models import (
    QONNX_DOMAIN,
    OnnxGraph,
    assert_keeps_auc,
    compute_imported_scores,
    generate_events,
    round_to_ports,
    save_linear_classifier,
)
from qonnx.core.modelwrapper import ModelWrapper
from qonnx.core.onnx_exec import execute_onnx
from qonnx.transformation.infer_shapes import InferShapes

import photrig
from photrig.errors import InputError
from photrig.frontends.registry import import_model

X, y = generate_events(500, class_count=3)


def draw_weights(*shape):
    return np.random.default_rng(shape).normal(0, 0.5, shape)


def run_onnx(model, features):
    session = onnxruntime.InferenceSession(model.SerializeToString())
    return session.run(None, {"x": features.astype(np.float32)})[0]


def run_qonnx(model, features):
    wrapper = ModelWrapper(model).transform(InferShapes())
    (scores,) = execute_onnx(wrapper, {"x": features.astype(np.float32)}).values()
    return scores


@pytest.fixture(scope="module")
def float_model():
    """The operators of a PyTorch export, including the shape arithmetic of x.view(len(x), -1)."""
    graph = OnnxGraph()
    add = graph.add
    batch_size = add("Unsqueeze", add("Gather", add("Shape", "x"), 0), [0])
    grid = add("Reshape", "x", add("Concat", batch_size, [2], [-1], axis=0))
    x = add("Flatten", add("Div", add("Sub", grid, draw_weights(3)), 1.5))
    hidden = add("Gemm", x, draw_weights(8, 6), draw_weights(8), transB=1, alpha=2.0, beta=0.5)
    constants = draw_weights(8) + 1, draw_weights(8), -draw_weights(8), np.linspace(1, 2, 8)
    hidden = add("Relu", add("BatchNormalization", hidden, *constants))
    left, right = add("Split", hidden, axis=1, output_count=2)
    mixed = add("LeakyRelu", add("Sub", left, add("Mul", 0.5, right)), alpha=0.1)
    clipped = add("Clip", add("Slice", x, [1], [4], [1]), -1.0, 1.0)
    joined = add("Concat", mixed, add("Tanh", clipped), axis=1)
    weights = add("Transpose", draw_weights(3, 7))
    return graph.build_model(add("Add", draw_weights(3), add("MatMul", joined, weights)))


def test_float_model_matches_onnxruntime(float_model):
    scores = compute_imported_scores(float_model, X)
    np.testing.assert_allclose(scores, run_onnx(float_model, X), atol=1e-5)
    assert_keeps_auc(float_model, lambda features: run_onnx(float_model, features), 3)


def build_quantized_model(scales, mode="ROUND", zero=0):
    """The graph of a Brevitas export, with the `scales` of the inputs, weights and activations."""
    graph = OnnxGraph(X.shape)
    input_scale, weight_scale, activation_scale = scales
    x = graph.add_quantizer("x", input_scale, 7)
    weights = graph.add_quantizer(draw_weights(8, 6), weight_scale, 4, narrow=1, mode=mode)
    bias = graph.add_quantizer(draw_weights(8), input_scale * np.min(weight_scale), 12)
    hidden = graph.add("Gemm", x, weights, bias, transB=1)
    if mode == "ROUND":
        hidden = graph.add("Relu", hidden)
    hidden = graph.add_quantizer(hidden, activation_scale, 4, zero, int(mode != "ROUND"), mode=mode)
    weights = graph.add_quantizer(draw_weights(8, 3), np.min(weight_scale), 5)
    return graph.build_model(graph.add("MatMul", hidden, weights))


@pytest.mark.parametrize("mode", ["ROUND", "HALF_UP", "HALF_DOWN", "CEIL", "FLOOR", "UP", "DOWN"])
@pytest.mark.parametrize("zero", [0, 3])
@pytest.mark.filterwarnings("ignore:numpy.fix is deprecated")  # qonnx uses it.
def test_power_of_two_scales_are_bit_exact(mode, zero):
    model = build_quantized_model((2.0**-3, 0.25, 0.25), mode, zero)
    design = photrig.quantize(model, X, y)
    assert np.array_equal(design.decision_function(X), run_qonnx(model, X))


@pytest.mark.parametrize("reloadable", [False, True])
def test_floating_point_scales_are_exact_to_single_precision(reloadable):
    model = build_quantized_model((0.0473, np.linspace(0.11, 0.19, 8)[:, None], 0.2377))
    design = photrig.quantize(ModelWrapper(model), X, y, reloadable=reloadable)
    assert design.inputs[0].step == pytest.approx(0.0473)
    assert design.reloadable == reloadable
    np.testing.assert_allclose(design.decision_function(X), run_qonnx(model, X), atol=3e-6)


def test_binary_network_is_bit_exact():
    graph = OnnxGraph(X.shape)
    x = "x"
    for weights in (draw_weights(6, 9), draw_weights(9, 3)):
        signs = (graph.add("BipolarQuant", item, 0.5, domain=QONNX_DOMAIN) for item in (x, weights))
        x = graph.add("MatMul", *signs)
    model = graph.build_model(x)
    design = photrig.quantize(model, X, y)
    rounded = round_to_ports(design, X)
    assert np.array_equal(design.decision_function(rounded), run_qonnx(model, rounded))


def test_quantize_clip_dequantize_is_bit_exact():
    graph = OnnxGraph()

    def add_quantizer(source, scale, zero, limit):
        codes = graph.add("QuantizeLinear", source, scale, np.int8(zero))
        codes = graph.add("Clip", codes, np.int8(-limit), np.int8(limit))
        return graph.add("DequantizeLinear", codes, scale, np.int8(zero))

    weights = add_quantizer(draw_weights(6, 3), 0.125, 0, 7)
    sums = graph.add("MatMul", add_quantizer("x", 0.0625, 2, 31), weights)
    model = graph.build_model(add_quantizer(sums, 0.25, -1, 15))
    assert np.array_equal(photrig.quantize(model, X, y).decision_function(X), run_onnx(model, X))


def test_two_softmax_outputs_give_their_difference(tmp_path):
    features, labels = generate_events(500)
    path = save_linear_classifier(tmp_path / "model.onnx", features, labels)
    probabilities = run_onnx(onnx.load(path), features)
    expected = np.log(probabilities[:, 1] / probabilities[:, 0])
    np.testing.assert_allclose(compute_imported_scores(path, features), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("operator", "inputs"), [("Erf", ["x"]), ("Mul", ["x", "x"]), ("Gather", ["x", [0]])]
)
def test_unsupported_operator_is_refused_by_name(operator, inputs):
    graph = OnnxGraph()
    with pytest.raises(InputError, match=rf'node "t0_0" \({operator}\)'):
        import_model(graph.build_model(graph.add(operator, *inputs)))


def test_only_the_data_file_beside_a_model_is_read(float_model, tmp_path):
    def save_with_data_file(location):
        model = onnx.load_from_string(float_model.SerializeToString())
        options = {"save_as_external_data": True, "location": location, "size_threshold": 0}
        onnx.save(model, tmp_path / "model.onnx", **options)
        return tmp_path / "model.onnx"

    scores = compute_imported_scores(save_with_data_file("model.onnx.data"), X)
    assert np.array_equal(scores, compute_imported_scores(float_model, X))
    with pytest.raises(InputError, match=r'is stored in "other\.bin"'):
        import_model(save_with_data_file("other.bin"))


def test_every_truncation_is_refused(tmp_path):
    content = save_linear_classifier(path := tmp_path / "model.onnx", X, y).read_bytes()
    for length in range(len(content) - 30):  # The rest declares an unused operator set.
        path.write_bytes(content[:length])
        with pytest.raises(InputError, match="truncated or damaged"):
            import_model(path)
