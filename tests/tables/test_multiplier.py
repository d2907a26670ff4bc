import shutil

import numpy as np
import pytest

from photrig.backends.target import Target
from photrig.budget.estimate import estimate_latency_and_resources
from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint
from photrig.flow.verify import verify
from photrig.ir.formats import Format
from photrig.ir.operations import Affine
from photrig.ir.ports import INPUT_LAYER, FeaturePort
from photrig.tables.multiplier import Multiplier

FACTOR = Affine("readout", (INPUT_LAYER,), ((0, 2),), (41,), (-7,))  # From 0.32 to 2.3.


def build_design(multiplier, raw_format):
    ports = (FeaturePort("raw", raw_format, 0.0), FeaturePort("sum", Format(0, 127, 0), 0.0))
    layers = multiplier.build_layers(FACTOR, 0, raw_format, len(ports))
    return Design(ports, layers, (WorkingPoint("default", 100),))


def draw_multiplier(rng):
    bits = int(rng.integers(1, 9))
    lows = [*rng.choice([-1, -2], bits // 2), *rng.choice([0, -1], bits % 2)]
    step_exponent = int(rng.integers(-1, 1)) - bits
    dropped_bits = int(rng.integers(0, 6))
    return Multiplier(0, step_exponent, bits, tuple(map(int, lows)), dropped_bits)


@pytest.mark.parametrize("seed", range(24))
def test_layers_compute_the_modelled_product_without_a_dsp(seed):
    rng = np.random.default_rng(seed)
    multiplier, raw_format = draw_multiplier(rng), Format(-512 * (seed % 2), 511, 0)
    design = build_design(multiplier, raw_format)
    X = rng.integers([raw_format.low, 0], [512, 128], (500, 2))
    expected = multiplier.compute_products(X[:, 0], (41 + 2 * X[:, 1]) / 128)
    assert np.array_equal(design.decision_function(X), expected)
    assert estimate_latency_and_resources(design, Target())[1].dsp == 0


@pytest.mark.parametrize("raw_low", [0, -512])
@pytest.mark.skipif(not shutil.which("ghdl"), reason="needs GHDL")
def test_rtl_matches_the_emulator(raw_low):
    design = build_design(Multiplier(0, -5, 5, (-2, -1, -1), 2), Format(raw_low, 511, 0))
    result = verify(design, backends=["vhdl"])["vhdl"]
    assert (result.status, result.mismatches) == ("passed", 0)


def test_precision_follows_the_value_of_the_error():
    rng = np.random.default_rng(0)
    raw, factors = rng.integers(100, 4096, 2000), rng.uniform(0.9, 1.6, 2000)
    formats, weights = (Format(0, 4095, 0), Format(900, 1700, -10)), 1 / (2000 * raw**2)
    errors = []
    for luts_per_error in (1e3, 1e7):
        multiplier = Multiplier.from_events(
            raw, formats[0], factors, formats[1], raw * factors, weights, luts_per_error
        )
        errors.append(np.std(multiplier.compute_products(raw, factors) / (raw * factors)))
    assert errors[1] < 0.002 < 0.02 < errors[0]
