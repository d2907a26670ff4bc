import numpy as np
import pennylane as qml
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from qiskit import qasm2
from qiskit.quantum_info import Statevector

from photrig.errors import InputError
from photrig.kernels import mps_contraction
from photrig.kernels.circuit import LayerAngles
from photrig.kernels.hardware import Hardware, repair
from photrig.kernels.quantum import QuantumKernel

KERNEL = QuantumKernel()


def draw_angles(event_count, qubit_count, max_angle=1.0, seed=0):
    shape = event_count, qubit_count
    return np.random.default_rng([seed, *shape]).uniform(-max_angle, max_angle, shape)


def apply_rotations(x, exponent=3):
    for k, angle in enumerate(x):
        qml.Hadamard(k)
        qml.RZ(angle, k)
        qml.RY(angle**exponent, k)


def apply_entangler(x, exponent=3):
    for k in [*range(0, len(x) - 1, 2), *range(1, len(x) - 1, 2)]:
        qml.CNOT([k, k + 1])
        qml.RZ(((x[k] + x[k + 1]) / 2) ** exponent, k + 1)
        qml.CNOT([k, k + 1])


def compute_pennylane_gram(X, Y, depth=2, exponent=3):
    @qml.qnode(qml.device("lightning.qubit", wires=X.shape[1]))
    def prepare_state(x):
        for _ in range(depth):
            apply_rotations(x, exponent)
            apply_entangler(x, exponent)
        return qml.state()

    left, right = (np.array([prepare_state(x) for x in events]) for events in (X, Y))
    return np.abs(left @ right.conj().T) ** 2


def compute_mps_gram(X, Y):
    states = (
        mps_contraction.build_pure_states(KERNEL.compute_layer_angles(events), 2)
        for events in (X, Y)
    )
    return np.abs(mps_contraction.compute_inner_products(*states)) ** 2


@pytest.mark.parametrize("qubit_count", range(1, 21))
def test_kernel_matches_pennylane(qubit_count):
    X = draw_angles(3 if qubit_count < 15 else 1, qubit_count)
    Y = X + draw_angles(
        len(X), qubit_count, 0.3, seed=1
    )  # Near X, so that the entries are not all tiny.
    expected = compute_pennylane_gram(X, Y)
    assert expected.max() > 0.1
    np.testing.assert_allclose(KERNEL(X, Y), expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize(("depth", "exponent"), [(1, 3), (2, 1), (3, 2), (6, 3)])
def test_other_depths_and_exponents_match_pennylane(depth, exponent):
    X, Y = draw_angles(2, 5, 2), draw_angles(3, 5, 2)
    expected = compute_pennylane_gram(X, Y, depth, exponent)
    np.testing.assert_allclose(QuantumKernel(depth, exponent)(X, Y), expected, rtol=0, atol=1e-12)
    assert np.abs(KERNEL(X, Y) - expected).max() > 1e-3


@given(st.integers(1, 11).flatmap(lambda n: arrays(float, (4, n), elements=st.floats(-1e30, 1e30))))
def test_butterfly_matches_mps_contraction_for_any_angle(X):
    np.testing.assert_allclose(KERNEL(X, X), compute_mps_gram(X, X), rtol=0, atol=1e-12)


@pytest.mark.parametrize("sign", [1, -1])
def test_butterfly_is_exact_for_zero_matrix_entries(sign):
    class SingularKernel(QuantumKernel):
        def compute_layer_angles(self, X):
            return LayerAngles(X, np.full_like(X, sign * np.pi / 2), X[:, 1:] + 0.7)

    X = np.vstack([np.zeros(13), draw_angles(1, 13, 1e-9), draw_angles(1, 13)])
    top_rows = SingularKernel().compute_layer_angles(X).compute_rotation_matrices()[0, :, 0]
    assert np.abs(top_rows).min(axis=1).max() < 1e-15
    states = mps_contraction.build_pure_states(SingularKernel().compute_layer_angles(X), 2)
    expected = np.abs(mps_contraction.compute_inner_products(states, states)) ** 2
    np.testing.assert_allclose(SingularKernel()(X, X), expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("qubit_count", [100, 2000])
def test_long_chains_do_not_overflow(qubit_count):
    X = draw_angles(1, qubit_count) + draw_angles(4, qubit_count, 0.02)
    gram = KERNEL(X)
    np.testing.assert_allclose(gram.diagonal(), 1, rtol=1e-10)
    np.testing.assert_allclose(gram, compute_mps_gram(X, X), rtol=1e-10)


def test_tiles_and_the_mirrored_triangle_give_the_same_matrix():
    X = np.asfortranarray(draw_angles(700, 3))
    gram = KERNEL(X)
    assert (gram == gram.T).all()
    np.testing.assert_allclose(gram, KERNEL(X, X), atol=1e-13)
    blocks, tiles = zip(*KERNEL.tiles(X, X[:65]), strict=True)
    assert blocks == (slice(0, 512), slice(512, 700))
    np.testing.assert_allclose(np.vstack(tiles), gram[:, :65], atol=1e-13)


@pytest.mark.parametrize("kernel", [KERNEL, QuantumKernel(3), QuantumKernel(hardware=Hardware(5))])
def test_empty_inputs_give_empty_matrices(kernel):
    no_events, events = np.empty((0, 2)), draw_angles(3, 2)
    shapes = [
        kernel(no_events).shape,
        kernel(no_events, events).shape,
        kernel(events, no_events).shape,
    ]
    assert shapes == [(0, 0), (0, 3), (3, 0)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: KERNEL(np.zeros((100_000, 2))), "100,000 x 100,000 takes 74.5 GiB"),
        (lambda: KERNEL([1.0, 2.0]), r"shaped \(events, qubits\)"),
        (lambda: KERNEL([[1.0]], [[1.0, 2.0]]), "same number of angles, not 1 and 2"),
        (lambda: KERNEL([["a"]]), "matrix of numbers"),
        (lambda: KERNEL([[np.nan]]), "must be finite"),
        (lambda: KERNEL([[1e200]]), "power 3, must be finite"),
        (lambda: QuantumKernel(0), "`depth` must be an integer from 1 to 6, not 0"),
        (lambda: QuantumKernel(2, 0.5), "`exponent` must be"),
        (
            lambda: QuantumKernel(4, hardware=Hardware(gate_error=0.1)),
            "`depth` must be at most 3, not 4",
        ),
        (lambda: Hardware(0), "`shots` must be"),
        (lambda: Hardware(readout_error=2), "`readout_error` must be a probability"),
        (lambda: repair(np.ones((2, 3))), "square"),
        (lambda: repair([[np.inf]]), "`gram` must be finite, but contains inf"),
        (lambda: KERNEL.on_device(qml.device("default.qubit", 1), [[0, 0]]), "needs 2 wires"),
    ],
)
def test_invalid_input_is_rejected(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_openqasm_gives_the_kernel_in_qiskit():
    x, y = draw_angles(2, 5)
    x[0] = 1e-5
    entry = KERNEL([x], [y])[0, 0]
    first, second = (Statevector(qasm2.loads(KERNEL.to_openqasm(v), strict=True)) for v in (x, y))
    assert abs(first.inner(second)) ** 2 == pytest.approx(entry, abs=1e-12)
    measured = qasm2.loads(KERNEL.to_openqasm(x, y), strict=True)
    assert measured.count_ops()["measure"] == 5
    measured.remove_final_measurements()
    assert Statevector(measured).probabilities()[0] == pytest.approx(entry, abs=1e-12)


def test_pennylane_operations_apply_inside_a_qnode():
    x, y = draw_angles(2, 3)

    @qml.qnode(qml.device("default.qubit"))
    def measure_probabilities():
        KERNEL.to_pennylane(x, y)
        return qml.probs()

    assert measure_probabilities()[0] == pytest.approx(KERNEL([x], [y])[0, 0], abs=1e-12)


@pytest.mark.parametrize(
    ("name", "wires"),
    [("default.qubit", None), ("lightning.qubit", 4), ("default.mixed", ["a", "b", "c"])],
)
def test_on_device_matches_the_exact_kernel(name, wires):
    X, device = draw_angles(3, 3), qml.device(name, wires=wires)
    np.testing.assert_allclose(KERNEL.on_device(device, X), KERNEL(X), atol=1e-12)
    np.testing.assert_allclose(KERNEL.on_device(device, X[:1], X), KERNEL(X)[:1], atol=1e-12)


def test_on_device_with_shots_returns_count_fractions():
    X = draw_angles(2, 3)
    counts = 400 * KERNEL.on_device(qml.device("default.qubit", seed=0), X, shots=400)
    np.testing.assert_allclose(counts, counts.round())
    np.testing.assert_allclose(counts, 400 * KERNEL(X), atol=40)


@pytest.mark.parametrize(("qubit_count", "depth"), [(1, 2), (2, 1), (4, 2), (3, 3)])
def test_noise_equals_pennylane_density_matrices(qubit_count, depth):
    hardware = Hardware(gate_error=0.03, rotation_error=0.02, readout_error=0.05)
    x, y = draw_angles(2, qubit_count)

    def apply_depolarising(probability, wires):
        for wire in wires:
            qml.DepolarizingChannel(
                0.75 * probability, wire
            )  # PennyLane's p counts X, Y and Z alone.

    def apply_cnot_errors():
        apply_depolarising(0.03, [wire for k in range(qubit_count - 1) for wire in (k, k + 1)] * 2)

    @qml.qnode(qml.device("default.mixed", wires=qubit_count))
    def measure_probabilities():
        for layer in range(depth):
            apply_rotations(x)
            apply_depolarising(0.02, range(qubit_count))
            apply_entangler(x)
            if layer < depth - 1:
                apply_cnot_errors()
        for _ in range(depth):
            qml.adjoint(apply_entangler)(y)
            apply_cnot_errors()
            qml.adjoint(apply_rotations)(y)
            apply_depolarising(0.02, range(qubit_count))
        for wire in range(qubit_count):
            qml.BitFlip(0.05, wire)
        return qml.probs()

    entry = QuantumKernel(depth, hardware=hardware)([x], [y])[0, 0]
    assert entry == pytest.approx(measure_probabilities()[0], abs=1e-12)
    assert abs(entry - QuantumKernel(depth)([x], [y])[0, 0]) > 1e-3


def test_shots_are_binomial_and_do_not_depend_on_the_batch():
    X, Y, kernel = draw_angles(60, 4), draw_angles(70, 4), QuantumKernel(hardware=Hardware(8192))
    exact, estimate = KERNEL(X, Y), kernel(X, Y)
    pulls = (estimate - exact) / np.sqrt(exact * (1 - exact) / 8192)
    assert (pulls.mean(), pulls.std()) == pytest.approx((0, 1), abs=0.06)
    assert (kernel(X[7:9], Y) == estimate[7:9]).all()
    assert (QuantumKernel(hardware=Hardware(8192, seed=1))(X, Y) != estimate).mean() > 0.8


def test_repair_makes_a_measured_matrix_positive_semidefinite():
    X = np.tile(draw_angles(20, 4), (2, 1))
    measured = QuantumKernel(hardware=Hardware(100))(X)
    repaired = repair(measured)
    assert np.linalg.eigvalsh(measured).min() < -0.05
    assert np.linalg.eigvalsh(repaired).min() > -1e-12
    assert repaired.dtype == float
    assert (repaired == repaired.T).all()
    assert np.linalg.norm(repaired - KERNEL(X)) < np.linalg.norm(measured - KERNEL(X))
