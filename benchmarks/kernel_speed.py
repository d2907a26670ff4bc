"""Gram entries a second: QuantumKernel against PennyLane Lightning and Qiskit, on all cores.

    python benchmarks/kernel_speed.py

Each tool computes a square matrix between two sets of events, small enough to take seconds.
State vectors cost less an entry as the matrix grows, so "BLAS limit" gives the rate at which they
would run if states were free and memory endless: a large complex product's, scaled by 2^-qubits.
"""

import numpy as np
import pennylane as qml
from qiskit import QuantumCircuit
from qiskit.circuit import ParameterVector
from qiskit_machine_learning.kernels import FidelityStatevectorKernel
from timing import measure_best_time

from photrig import QuantumKernel
from photrig.report.section import Table

# Events a side, by qubits.
SIZES = {
    10: {"photrig": 4096, "Lightning": 4096, "Qiskit": 200},
    15: {"photrig": 4096, "Lightning": 400, "Qiskit": 40},
    20: {"photrig": 4096, "Lightning": 20, "Qiskit": 2},
}


def apply_feature_map(x, h, rz, ry, rzz):
    """The feature map, with each CNOT, Rz, CNOT as the one gate that simulators do faster."""
    for _ in range(2):
        for k in range(len(x)):
            h(k)
            rz(x[k], k)
            ry(x[k] ** 3, k)
        for k in range(len(x) - 1):
            rzz(((x[k] + x[k + 1]) / 2) ** 3, k, k + 1)


def compute_fidelities(left, right):
    return np.abs(left @ right.conj().T) ** 2


def compute_with_lightning(X, Y):
    device = qml.device("lightning.qubit", wires=X.shape[1])

    def compute_state(x):
        with qml.tape.QuantumTape() as tape:
            apply_feature_map(
                x, qml.H, qml.RZ, qml.RY, lambda angle, *pair: qml.IsingZZ(angle, pair)
            )
            qml.state()
        return device.execute(tape)

    return compute_fidelities(
        *(np.array([compute_state(x) for x in events.tolist()]) for events in (X, Y))
    )


def compute_with_qiskit(X, Y):
    circuit = QuantumCircuit(X.shape[1])
    apply_feature_map(
        ParameterVector("x", X.shape[1]), circuit.h, circuit.rz, circuit.ry, circuit.rzz
    )
    return FidelityStatevectorKernel(feature_map=circuit).evaluate(X, Y)


def measure_rate(tool, X, Y, repeats=1):
    """The best rate, and the matrix."""
    seconds, gram = measure_best_time(lambda: tool(X, Y), repeats)
    return gram.size / seconds, gram


def main():
    random, kernel = np.random.default_rng(0), QuantumKernel()
    tools = {"photrig": kernel, "Lightning": compute_with_lightning, "Qiskit": compute_with_qiskit}
    for tool in tools.values():
        tool(np.zeros((1, 2)), np.ones((1, 2)))  # Compiling and importing are not timed.
    states = random.normal(size=(2, 2048, 2 * 2**10)).view(complex)
    blas_at_10_qubits, _ = measure_rate(lambda X, Y: X @ Y.T, *states, repeats=3)
    rows = []
    for qubits, sizes in SIZES.items():
        rates, difference = {}, 0
        for name, size in sizes.items():
            X, Y = random.uniform(-1, 1, (2, size, qubits))
            rates[name], gram = measure_rate(
                tools[name], X, Y, repeats=3 if name == "photrig" else 1
            )
            difference = max(difference, np.abs(gram[:99] - kernel(X[:99], Y)).max())
        limit = blas_at_10_qubits / 2 ** (qubits - 10)
        gains = [rates["photrig"] / peer for peer in (max(list(rates.values())[1:]), limit)]
        figures = [f"{value:,.1f}" for value in (*rates.values(), limit, *gains)]
        rows.append([str(qubits), *figures, f"{difference:.0e}"])
    header = ["qubits", *tools, "BLAS limit", "gain on peers", "gain on limit", "difference"]
    print(Table(header, rows))


if __name__ == "__main__":
    main()
