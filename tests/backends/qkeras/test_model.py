import subprocess
import sys

import numpy as np
import pytest
from designs import build_affine, build_design, build_quadratic_design, build_table_design
from edge_case_designs import EXPECTED_SCORES, build_edge_case_design

from photrig.backends.qkeras.limits import MODEL_FILE, qkeras_obstacle
from photrig.errors import InputError
from photrig.flow.export import export
from photrig.flow.verify import verify
from photrig.ir.formats import Format
from photrig.ir.operations import Requantize
from photrig.ir.ports import FeaturePort
from photrig.verify.results import VerificationStatus


def verify_qkeras(design, **options):
    return verify(design, backends=["qkeras"], **options)["qkeras"]


def build_sum_design(bits, weight, exponent=0, rounded_to=None):
    layers = [build_affine("total", ["input"], [[weight, weight]], [0], exponent)]
    layers += [Requantize("score", ("total",), (rounded_to,))] if rounded_to else []
    return build_design(
        [FeaturePort(name, Format.from_bits(bits, signed=False)) for name in "ab"], layers
    )


def test_the_saved_model_loads_and_computes_the_edge_cases(tmp_path):
    import keras
    from qkeras import QDense

    design = build_edge_case_design()
    model = keras.saving.load_model(export(design, "qkeras", tmp_path / "my dir") / MODEL_FILE)
    assert isinstance(model.get_layer(design.score_layer), QDense)
    assert {type(layer).__module__.split(".")[0] for layer in model.layers} == {"keras", "qkeras"}
    outputs = model.predict(np.array([codes for codes, _ in EXPECTED_SCORES]), verbose=0)
    for row, (_, expected) in zip(outputs, EXPECTED_SCORES, strict=True):
        assert {name: row[design.outputs.index(name)] for name in expected} == expected
    assert (outputs[:, design.outputs.index("nine")] == 9).all()


@pytest.mark.parametrize("seed", range(6))
def test_random_designs_are_exact(seed):
    design = build_quadratic_design(seed, features=1 + seed, bits=5 + seed, outputs=1 + seed % 3)
    result = verify_qkeras(design)
    assert (result.status, result.mismatches) == (VerificationStatus.PASSED, 0)
    assert result.events >= 10_000


@pytest.mark.parametrize(
    "design",
    [
        build_sum_design(23, 1),
        build_sum_design(12, -2047, -40),
        build_sum_design(23, 1, rounded_to=Format.from_bits(3, 22)),
        build_sum_design(19, 1, rounded_to=Format.from_bits(6, -4)),
        build_sum_design(8, 0),
    ],
)
def test_designs_at_the_limits_are_exact(design):
    assert verify_qkeras(design).status is VerificationStatus.PASSED


@pytest.mark.parametrize(
    ("design", "reason"),
    [
        (build_sum_design(23, 3), 'layer "total" has sums of 26 bits'),
        (build_sum_design(25, 1), 'input "a" has codes of 25 bits'),
        (
            build_sum_design(22, 1, rounded_to=Format.from_bits(6, -4)),
            'layer "score" has codes of 27 bits',
        ),
        (build_sum_design(8, 1, rounded_to=Format(-3, 3, 0)), "saturates at -3 and 3"),
        (build_sum_design(8, 1, rounded_to=Format.from_bits(1)), "saturates at -1 and 0"),
        (build_sum_design(8, 1, -200), "steps too far"),
        (build_table_design(), "rounds down"),
        (build_quadratic_design(reloadable=True), "registers"),
    ],
)
def test_an_unsupported_design_is_not_applicable_and_not_exported(design, reason, tmp_path):
    result = verify_qkeras(design)
    assert (result.status, result.events, result.mismatches) == (
        VerificationStatus.NOT_APPLICABLE,
        0,
        None,
    )
    assert reason in result.reason
    with pytest.raises(InputError, match=reason):
        export(design, "qkeras", tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_a_sum_above_the_width_limit_is_inexact(monkeypatch):
    monkeypatch.setattr("photrig.backends.qkeras.limits.FLOAT32_SIGNIFICAND_BITS", 25)
    assert qkeras_obstacle(build_sum_design(24, 1)) is None
    assert verify_qkeras(build_sum_design(24, 1)).status is VerificationStatus.FAILED


@pytest.mark.parametrize("name", ["mixed", "readout"])
def test_one_flipped_weight_bit_is_detected(name, tmp_path):
    import keras

    design = build_quadratic_design()
    path = export(design, "qkeras", tmp_path) / MODEL_FILE
    model = keras.saving.load_model(path)
    layer = next(layer for layer in design.layers if layer.name == name)
    step = 2.0 ** (layer.exponents[0] - design.get_source_formats(layer)[1].exponent)
    kernel, bias = model.get_layer(name).get_weights()
    kernel[1, 0] = (layer.weights[0][1] ^ 1) * step
    model.get_layer(name).set_weights([kernel, bias])
    model.save(path)
    result = verify_qkeras(design, hls_project=tmp_path)
    assert (result.status, result.first_layer) == (VerificationStatus.FAILED, name)
    assert f'event {result.first_event}, layer "{name}", element 0' in result.reason


def test_a_corrupt_or_unrelated_model_is_reported(tmp_path):
    export(build_quadratic_design(features=2), "qkeras", tmp_path)
    assert (
        "not those of this design"
        in verify_qkeras(build_quadratic_design(), hls_project=tmp_path).reason
    )
    (tmp_path / MODEL_FILE).write_text("not a model")
    with pytest.raises(InputError, match="is not a QKeras model"):
        verify_qkeras(build_quadratic_design(), hls_project=tmp_path)


def test_an_unsupported_design_is_exported_to_hls_without_tensorflow(tmp_path):
    build_table_design().save(tmp_path / "design.json")
    script = (
        "import sys; from photrig.design.design import Design; "
        "from photrig.flow.export import export; import photrig.flow.verify; "
        "export(Design.load('design.json'), 'hls', 'out'); sys.exit('tensorflow' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 0
