import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photrig.errors import InputError
from photrig.optics import monomials
from photrig.optics.measurement import Measurement
from photrig.optics.substrate import Substrate, SubstrateLayer
from photrig.optics.timing import Bench

substrates = st.builds(
    Substrate.draw_random,
    st.integers(1, 4),
    modes=st.integers(4, 7),
    depth=st.integers(0, 3),
    squeezing=st.floats(0, 1),
    phase=st.floats(-180, 180),
    seed=st.integers(0, 99),
)


@given(substrates)
def test_output_state_is_pure(substrate):
    x, p = substrate.output()
    np.testing.assert_allclose(x.covariance @ p.covariance, np.eye(substrate.modes) / 4, atol=1e-9)


@given(substrates, st.sampled_from(["homodyne", "pnr"]))
def test_features_are_linear_in_the_monomials(substrate, scheme):
    measurement = Measurement(scheme, *substrate.output(), 2)
    z = np.random.default_rng(0).normal(size=(substrate.features, 9))
    coefficients = measurement.convert_terms_to_features(
        measurement.compute_monomial_coefficients()
    )
    np.testing.assert_allclose(
        coefficients @ monomials.evaluate_monomials(z),
        measurement.compute_expectations(z),
        atol=1e-9,
    )


def test_unit_coupling_requires_squeezing_by_the_golden_ratio():
    substrate = Substrate(2, 2, 1.0, 45.0, (SubstrateLayer((0.1, 0), (1.0, -0.5)),))
    assert substrate.squeezing_db() == pytest.approx(20 * np.log10((1 + 5**0.5) / 2))
    assert Substrate.draw_random(2, depth=0).squeezing_db() == 0


def test_invalid_substrates_are_rejected():
    with pytest.raises(InputError, match=r"`modes` must be at least .* features, 4, not 3"):
        Substrate.draw_random(4, modes=3)
    with pytest.raises(InputError, match="reduce `depth`"):
        Substrate.draw_random(64, depth=64, coupling=10).output()


def test_bench_timing_counts_ring_gates_in_series():
    bench, substrate = Bench(gate_mm=3, group_index=2), Substrate.draw_random(4, depth=2)
    assert bench.path_mm(substrate) == 3 * (1 + 2 * 4)
    assert bench.transit_ns(substrate) == pytest.approx(0.18, rel=1e-3)
    times = [bench.acquisition_ns(scheme, 10) for scheme in ("homodyne", "pnr", "histogram")]
    assert times == pytest.approx([30, 100, 10])
