"""Tests of the optics against Strawberry Fields and PennyLane, at their default hbar = 2."""

import math
import sys
from itertools import pairwise

import numpy as np
import pennylane as qml
import pytest
from scipy.linalg import expm

from photrig.errors import InputError, MissingToolError
from photrig.optics.detector import Detector, compute_photon_cumulants
from photrig.optics.measurement import Measurement
from photrig.optics.simulators import to_pennylane, to_strawberryfields
from photrig.optics.substrate import Substrate, SubstrateLayer, decompose_cx

RING_SUBSTRATES = [Substrate.draw_random(modes, seed=modes) for modes in (1, 2, 3, 10, 16)]
VARIED_SUBSTRATES = [
    Substrate.draw_random(2, modes=5, depth=3, squeezing=0.4, displacement=0.7, phase=-20, seed=1),
    Substrate.draw_random(3, coupling=2, phase=0, seed=2),
]
parametrize_substrates = pytest.mark.parametrize(
    "substrate", RING_SUBSTRATES + VARIED_SUBSTRATES, ids=lambda s: f"{s.modes} modes"
)
SQRT2 = math.sqrt(2)


def draw_event(substrate):
    return np.random.default_rng(0).normal(size=substrate.features)


def compute_features(scheme, substrate, z, detector=None):
    x, p = map((detector or Detector()).apply_loss_and_noise, substrate.output())
    return Measurement(scheme, x, p, 6).compute_expectations(z[:, None])[:, 0]


def is_close(left, right):
    return np.abs(np.subtract(left, right)).max() < 1e-10


def extract_features(state):
    """Return a Strawberry Fields state's homodyne and photon-number features, for hbar = 1."""
    homodyne, photons = [], []
    for mode in range(state.num_modes):
        means, covariance = state.reduced_gaussian([mode])
        second_moments = (covariance + np.outer(means, means)) / 2
        homodyne.append(
            [*means / SQRT2, second_moments[0, 0], second_moments[1, 1], second_moments[0, 1]]
        )
        photons.append(state.mean_photon(mode))
    return np.transpose(homodyne).ravel(), np.transpose(photons).ravel()


def run_program(sf, program):
    return sf.Engine("gaussian").run(program).state


@parametrize_substrates
def test_features_match_strawberry_fields(sf, substrate):
    z = draw_event(substrate)
    homodyne, photons = extract_features(run_program(sf, to_strawberryfields(substrate, z)))
    assert is_close(compute_features("homodyne", substrate, z), homodyne)
    assert is_close(compute_features("pnr", substrate, z), photons)


@parametrize_substrates
def test_features_match_pennylane(substrate):
    z = draw_event(substrate)
    device = qml.device("default.gaussian", wires=substrate.modes)

    def measure(statistic, observable):
        @qml.qnode(device, diff_method=None)
        def run_circuit(mode):
            to_pennylane(substrate, z)
            return statistic(observable(mode))

        return np.array([run_circuit(mode) for mode in range(substrate.modes)])

    def build_diagonal_quadrature(mode):
        return qml.QuadOperator(math.pi / 4, mode)

    x, p, d = (
        measure(qml.expval, o) / SQRT2 for o in (qml.QuadX, qml.QuadP, build_diagonal_quadrature)
    )
    vx, vp, vd = (
        measure(qml.var, o) / 2 for o in (qml.QuadX, qml.QuadP, build_diagonal_quadrature)
    )
    xx, pp, dd = x * x + vx, p * p + vp, d * d + vd
    assert is_close(
        compute_features("homodyne", substrate, z), np.r_[x, p, xx, pp, dd - (xx + pp) / 2]
    )
    photons = [measure(statistic, qml.NumberOperator) for statistic in (qml.expval, qml.var)]
    assert is_close(compute_features("pnr", substrate, z), np.concatenate(photons))


def test_ring_matches_an_explicit_gate_sequence(sf):
    """List the paper's gates explicitly, since the export also relies on `iterate_gates`."""
    substrate = Substrate(3, 3, 1.0, 45.0, (SubstrateLayer((0, 0, 0), (0.3, -0.8, 0.6)),))
    z = np.array([0.5, -1.2, 2.0])
    program = sf.Program(3)
    with program.context as q:
        for mode in range(3):
            sf.ops.Dgate(z[mode], math.pi / 4) | q[mode]
        sf.ops.CXgate(0.3) | (q[0], q[1])
        sf.ops.CXgate(-0.8) | (q[1], q[2])
        sf.ops.CXgate(0.6) | (q[2], q[0])
    homodyne, _ = extract_features(run_program(sf, program))
    assert is_close(compute_features("homodyne", substrate, z), homodyne)
    perturbed = Substrate(3, 3, 1.0, 45.0, (SubstrateLayer((0, 0, 0), (0.3, -0.8, 0.6 + 1e-8)),))
    assert not is_close(compute_features("homodyne", perturbed, z), homodyne)


@pytest.mark.parametrize(
    "substrate", [RING_SUBSTRATES[0], RING_SUBSTRATES[2], VARIED_SUBSTRATES[0]]
)
def test_histogram_bins_are_integrals_of_the_wigner_function(sf, substrate):
    z = draw_event(substrate)
    state = run_program(sf, to_strawberryfields(substrate, z))
    edges = Measurement("histogram", *substrate.output(), 6).bin_edges * SQRT2
    nodes, weights = np.polynomial.legendre.leggauss(60)
    expected = []
    for mode, inner_edges in enumerate(edges):
        (x, p), covariance = state.reduced_gaussian([mode])
        half_width = 9 * np.sqrt(np.diag(covariance))
        ps = np.linspace(p - half_width[1], p + half_width[1], 61)
        bounds = np.clip([-np.inf, *inner_edges, np.inf], x - half_width[0], x + half_width[0])
        for low, high in pairwise(bounds):
            wigner = state.wigner(mode, low + (nodes + 1) * (high - low) / 2, ps)
            expected.append(np.trapezoid(wigner, ps, axis=0) @ weights * (high - low) / 2)
    assert is_close(compute_features("histogram", substrate, z), expected)


def test_loss_and_noise_are_a_beam_splitter_with_thermal_light(sf):
    substrate, loss, noise = VARIED_SUBSTRATES[0], 0.3, 0.4
    z, modes = draw_event(substrate), substrate.modes
    pure = run_program(sf, to_strawberryfields(substrate, z))
    program = sf.Program(2 * modes)
    with program.context as q:
        sf.ops.Gaussian(pure.cov(), pure.means(), decomp=False) | q[:modes]
        for mode in range(modes):
            sf.ops.Thermal(noise / 2 / loss) | q[modes + mode]
            sf.ops.BSgate(math.asin(math.sqrt(loss)), 0) | (q[mode], q[modes + mode])
    all_features = extract_features(run_program(sf, program))
    homodyne, photons = (features.reshape(-1, 2, modes)[:, 0].ravel() for features in all_features)
    assert is_close(
        compute_features("homodyne", substrate, z, Detector(loss=loss, noise=noise)), homodyne
    )
    assert is_close(
        compute_features("pnr", substrate, z, Detector(loss=loss, noise=noise)), photons
    )


def test_photon_cumulants_are_those_of_the_state_in_the_number_basis():
    substrate = Substrate(1, 1, 1.0, 30.0, (SubstrateLayer((0.3,), (0.0,)),))
    z, n = np.array([0.9]), np.arange(80)
    a, alpha = np.diag(np.sqrt(n[1:]), 1), substrate.compute_amplitudes(z).item()
    state = expm(0.3 / 2 * (a @ a - a.T @ a.T)) @ expm(alpha * a.T - np.conj(alpha) * a)[:, 0]
    p = np.abs(state) ** 2
    m2, m3, m4 = (p @ (n - p @ n) ** k for k in (2, 3, 4))
    k3, k4 = compute_photon_cumulants(Measurement("pnr", *substrate.output(), 2), z[:, None])
    assert (k3.item(), k4.item()) == pytest.approx((m3, m4 - 3 * m2**2), rel=1e-8)


def build_decomposed_cx(s, theta_sign=1):
    """Return the paper's Eq. 12 as a matrix on (x1, x2, p1, p2), built from PennyLane's gates."""
    r, theta = decompose_cx(s)
    theta *= theta_sign
    assert (math.sinh(r), math.cos(2 * theta)) == pytest.approx((-s / 2, -math.tanh(r)))
    gaussian = qml.devices.default_gaussian
    squeezers = np.diag(np.exp([-r, r, r, -r]))
    splitters = gaussian.beamsplitter(math.pi / 2 + theta, 0), gaussian.beamsplitter(theta, 0)
    return splitters[0] @ squeezers @ splitters[1]


@pytest.mark.parametrize("s", [-3, -1, -0.2, 0.5, 1])
def test_cx_is_two_beam_splitters_around_two_squeezers(s):
    cx = qml.devices.default_gaussian.controlled_addition(s)
    assert is_close(build_decomposed_cx(s), cx)
    assert not is_close(build_decomposed_cx(s, theta_sign=-1), cx), (
        "the paper's conditions allow this angle too"
    )


def test_export_rejects_a_wrong_shape_and_names_a_missing_library(monkeypatch):
    with pytest.raises(InputError, match=r"shaped \(3,\), not \(1, 3\)"):
        to_pennylane(RING_SUBSTRATES[2], np.zeros((1, 3)))
    monkeypatch.setitem(sys.modules, "strawberryfields", None)
    with pytest.raises(MissingToolError, match="strawberryfields cannot be imported"):
        to_strawberryfields(RING_SUBSTRATES[2], np.zeros(3))
