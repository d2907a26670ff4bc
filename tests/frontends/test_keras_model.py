"""Keras and QKeras models give their framework's own scores, from memory and from each file."""

import json
import pathlib
import zipfile

import h5py
import keras
import numpy as np
import pytest
import qkeras
from imported_models import (
    FEATURE_COUNT,
    assert_keeps_auc,
    compute_imported_scores,
    generate_events,
    round_to_ports,
)
from keras import layers
from qkeras import QActivation, QDense

import photrig
from photrig.errors import InputError
from photrig.frontends.registry import import_model

# QKeras parses the text of a quantizer with deprecated functions.
pytestmark = pytest.mark.filterwarnings("ignore::pyparsing.PyparsingDeprecationWarning")

X, y = generate_events(class_count=3)
WEIGHTS = "quantized_bits(6, 0, alpha=1)"


def randomise_weights(model):
    rng = np.random.default_rng(0)
    for variable in model.weights:
        if variable.shape and "mask" not in variable.path:
            is_positive = variable.name in ("moving_variance", "variance")
            values = rng.uniform(0.5, 2, variable.shape) if is_positive else None
            variable.assign(rng.normal(0, 0.4, variable.shape) if values is None else values)
    return model


def build_sequential(*model_layers):
    return randomise_weights(keras.Sequential([keras.Input((FEATURE_COUNT,)), *model_layers]))


def build_dense(units, kernel=WEIGHTS, bias=WEIGHTS, **options):
    return QDense(units, kernel_quantizer=kernel, bias_quantizer=bias, **options)


def predict(model, features):
    return np.asarray(model(features.astype(np.float32)), np.float64)


def assert_bit_exact(model, source=None):
    design = photrig.quantize(source or model, X, y)
    rounded = round_to_ports(design, np.vstack([X, 3 * X[:200]]))
    expected = predict(model, rounded)
    assert len(np.unique(expected)) > 3
    assert np.array_equal(design.decision_function(rounded), expected)
    return design


@pytest.fixture(scope="module")
def branched_model():
    inputs = keras.Input((FEATURE_COUNT,))
    scaled = layers.Normalization(mean=np.arange(6.0), variance=np.arange(1.0, 7))(inputs)
    first = layers.ReLU(max_value=2)(layers.BatchNormalization()(layers.Dense(8)(scaled)))
    inner = keras.Sequential([keras.Input((8,)), layers.Dense(5, "tanh"), layers.Dense(8, "relu")])
    shared = layers.Dense(8, use_bias=False)
    residual = layers.Add()([first, inner(layers.Dropout(0.5)(first))])
    difference = layers.Subtract()([shared(residual), layers.LeakyReLU(0.25)(shared(first))])
    joined = layers.Concatenate()([layers.Rescaling(0.5, 1)(inputs), difference])
    normalised = layers.BatchNormalization(scale=False)(joined)
    return randomise_weights(keras.Model(inputs, layers.Dense(3)(normalised)))


def save_model(model, directory, kind):
    if kind == "memory":
        return model
    if kind == "json":
        model.save_weights(directory / "model.weights.h5")
        (directory / "model.json").write_text(model.to_json())
    else:
        model.save(directory / f"model.{kind}")
    return directory / f"model.{kind}"


@pytest.mark.parametrize("kind", ["memory", "keras", "h5", "json"])
def test_branched_model_matches_keras(branched_model, tmp_path, kind):
    scores = compute_imported_scores(save_model(branched_model, tmp_path, kind), X)
    np.testing.assert_allclose(scores, predict(branched_model, X), atol=1e-4)


def test_float_model_keeps_its_auc(branched_model):
    assert_keeps_auc(branched_model, lambda features: predict(branched_model, features), 3)


def test_keras_2_architecture_with_a_weight_file(tmp_path):
    kernel, bias = np.linspace(-1, 1, FEATURE_COUNT, dtype=np.float32)[:, None], np.float32([0.5])
    config = {"name": "fc", "units": 1, "activation": "sigmoid", "batch_input_shape": [None, 6]}
    architecture = {
        "class_name": "Sequential",
        "config": [{"class_name": "Dense", "config": config}],
    }
    (tmp_path / "old.json").write_text(json.dumps(architecture))
    with pytest.raises(InputError, match=r"expected its weights beside it, in old_weights\.h5"):
        import_model(tmp_path / "old.json")
    with h5py.File(tmp_path / "old_weights.h5", "w") as file:
        file.attrs["layer_names"] = [b"fc"]
        file["fc/fc/kernel:0"], file["fc/fc/bias:0"] = kernel, bias
        file["fc"].attrs["weight_names"] = [b"fc/kernel:0", b"fc/bias:0"]
    for name in ("old.json", "old_weights.h5"):
        scores = compute_imported_scores(tmp_path / name, X)
        np.testing.assert_allclose(scores, X @ kernel[:, 0] + bias)


@pytest.mark.parametrize("kind", ["memory", "keras", "h5"])
def test_qkeras_tagger_is_bit_exact_on_12_bit_ports(tmp_path, kind):
    hidden = build_dense(12), QActivation("quantized_relu(6)")
    second = build_dense(8, "quantized_bits(4, 1)", activation=qkeras.quantized_relu(5, 2))
    logits = build_sequential(*hidden, second, build_dense(3))
    model = keras.Sequential([keras.Input((FEATURE_COUNT,)), *logits.layers, layers.Softmax()])
    design = assert_bit_exact(logits, save_model(model, tmp_path, kind))
    assert {port.format.bits for port in design.inputs} == {12}
    np.testing.assert_allclose(round_to_ports(design, X), X, atol=2**-9)


@pytest.mark.parametrize(
    "activation",
    [
        "quantized_bits(5, 1)",
        "quantized_bits(4, 1, symmetric=1, alpha=0.5)",
        "quantized_bits(4, 2, keep_negative=False)",
        "quantized_bits(1, 0)",
        "quantized_linear(5, 1)",
        "quantized_linear(4, 0, alpha=2.0)",
        "quantized_relu(5, 1, negative_slope=0.25)",
        "quantized_tanh(4)",
        "quantized_sigmoid(4, symmetric=True)",
        "ternary(alpha=1, threshold=0.5)",
        "ternary(alpha=1)",
        "binary(alpha=1, use_01=True)",
        "relu",
    ],
)
def test_activation_is_bit_exact(activation):
    assert_bit_exact(build_sequential(build_dense(10), QActivation(activation), build_dense(3)))


@pytest.mark.parametrize(
    "kernel", ["quantized_bits(5)", "quantized_po2(4)", "ternary()", "quantized_linear(4)"]
)
def test_weight_quantizer_from_a_file_is_bit_exact(tmp_path, kernel):
    activation = QActivation("quantized_relu(6, 2)")
    model = build_sequential(build_dense(8, kernel, None), activation, build_dense(3))
    assert_bit_exact(model, save_model(model, tmp_path, "keras"))


@pytest.mark.parametrize("kind", ["memory", "keras"])
@pytest.mark.parametrize(
    "build_layers",
    [
        lambda: [build_dense(8), layers.BatchNormalization()],
        lambda: [build_dense(8), qkeras.QBatchNormalization()],
        lambda: [qkeras.QDenseBatchnorm(8, kernel_quantizer=WEIGHTS, bias_quantizer=WEIGHTS)],
    ],
)
def test_batch_normalization_before_a_quantizer_is_bit_exact(tmp_path, build_layers, kind):
    inputs = QActivation("quantized_bits(6, 2)")
    model = build_sequential(
        inputs, *build_layers(), QActivation("quantized_relu(4, 1)"), build_dense(3)
    )
    design = assert_bit_exact(model, save_model(model, tmp_path, kind))
    assert {port.format for port in design.inputs} == {photrig.Format.parse("s6:2^-3")}


def test_quantized_layers_before_a_float_layer_stay_exact():
    model = build_sequential(build_dense(8), QActivation("quantized_relu(4, 1)"), layers.Dense(3))
    design = photrig.quantize(model, X, y)
    hidden = keras.Sequential(model.layers[:2])
    expected = predict(hidden, round_to_ports(design, X)) * 8
    assert np.array_equal(design.trace(design.encode(X))["relu1"], expected)


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (layers.LayerNormalization(name="norm"), r'layer "norm" \(LayerNormalization\)'),
        (layers.Dense(3, "gelu"), 'activation "gelu" is not supported'),
        (QActivation(qkeras.quantized_bits(4, alpha="auto")), "other events of a batch"),
        (layers.Softmax(), "only as the last layer"),
    ],
)
def test_unsupported_layer_is_refused_by_name(layer, message):
    with pytest.raises(InputError, match=message):
        import_model(build_sequential(layer, layers.Dense(3)))


def test_subclass_with_a_known_name_is_refused(tmp_path):
    class Dense(layers.Dense):
        def call(self, inputs):
            return -super().call(inputs)

    model = build_sequential(Dense(3))
    for kind in ("memory", "keras"):
        with pytest.raises(InputError, match=r"\.Dense\): this type is not supported"):
            import_model(save_model(model, tmp_path, kind))


@pytest.mark.parametrize("kind", ["keras", "h5"])
def test_lambda_layer_is_refused_without_running(tmp_path, kind):
    marker = tmp_path / "marker"
    layer = layers.Lambda(
        lambda x, path: pathlib.Path(path).touch() or x, (6,), arguments={"path": str(marker)}
    )
    path = save_model(build_sequential(layer, layers.Dense(3)), tmp_path, kind)
    marker.unlink(missing_ok=True)
    with pytest.raises(InputError, match=r"\(Lambda\)"):
        import_model(path)
    assert not marker.exists()


def test_weights_in_another_file_are_refused(tmp_path):
    path = save_model(build_sequential(layers.Dense(3, name="fc")), tmp_path, "h5")
    path.rename(tmp_path / "other.h5")
    path.write_bytes((tmp_path / "other.h5").read_bytes())
    with h5py.File(path, "r+") as file:
        del file["model_weights/fc"]
        file["model_weights/fc"] = h5py.ExternalLink("other.h5", "model_weights/fc")
    with pytest.raises(InputError, match='"fc" is a link'):
        import_model(path)


@pytest.mark.parametrize("kind", ["keras", "h5", "json"])
def test_truncated_file_is_refused(tmp_path, kind):
    path = save_model(build_sequential(layers.Dense(3)), tmp_path, kind)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=f"model.{kind}: it is truncated or damaged"):
        import_model(path)


def test_other_archive_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "model.zip", "w") as archive:
        archive.writestr("data.pkl", "")
    with pytest.raises(InputError, match=r"has no config\.json"):
        import_model(tmp_path / "model.zip")


def test_hgq_proxy_quantizer_truncates_and_wraps(tmp_path):
    config = {"name": "q", "RND": "TRN", "SAT": "WRAP", "batch_input_shape": [None, 3]}
    model = {
        "class_name": "Sequential",
        "config": [{"class_name": "FixedPointQuantizer", "config": config}],
    }
    with h5py.File(tmp_path / "proxy.h5", "w") as file:
        file.attrs.update(model_config=json.dumps(model), layer_names=["q"])
        constants = {"keep_negative": [1, 0, 0], "bits": [4, 3, 0], "integers": [2, 1, 0]}
        for name, values in constants.items():
            file[f"q/{name}"] = np.int8([values])
        file["q"].attrs["weight_names"] = list(constants)
    design = photrig.quantize(tmp_path / "proxy.h5", X[:, :3], y)
    scores = design.decision_function([[-0.125, -0.125, 1], [2.125, 2.375, -1]])
    assert scores.tolist() == [[-0.25, 1.75, 0], [-2, 0.25, 0]]
