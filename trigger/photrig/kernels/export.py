"""Export of the circuit's gates to OpenQASM and PennyLane."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from photrig.errors import InputError
from photrig.extras import import_optional
from photrig.kernels.circuit import QubitGate

_PENNYLANE_NAMES = {"h": "Hadamard", "rz": "RZ", "ry": "RY", "cx": "CNOT"}


def to_openqasm(gates: Sequence[QubitGate], measure: bool) -> str:
    """Return `gates` as OpenQASM 2.0 with exact angles. `measure` appends a full measurement."""
    qubit_count = _count_qubits(gates)
    lines = ["OPENQASM 2.0", 'include "qelib1.inc"', f"qreg q[{qubit_count}]"]
    for name, qubits, angles in gates:
        # OpenQASM 2 requires a decimal point in every real, which repr omits in 1e-05.
        argument = "".join(f"({np.format_float_scientific(a, trim='0')})" for a in angles)
        lines.append(f"{name}{argument} {','.join(f'q[{k}]' for k in qubits)}")
    if measure:
        lines += [f"creg c[{qubit_count}]", "measure q -> c"]
    return ";\n".join([*lines, ""])


def to_pennylane(gates: Sequence[QubitGate], wires: Sequence[Any] | None = None) -> list[Any]:
    """Convert gates to PennyLane operations. Inside a QNode, this also queues them.

    Args:
        gates: The circuit.
        wires: The wire label of each qubit. By default, its index.
    """
    qml = import_optional("pennylane", "quantum")
    labels = range(_count_qubits(gates)) if wires is None else wires
    return [
        getattr(qml, _PENNYLANE_NAMES[name])(*angles, wires=[labels[k] for k in qubits])
        for name, qubits, angles in gates
    ]


def measure_all_zeros_probabilities(
    circuits: Sequence[Sequence[QubitGate]], device: Any, shots: int | None
) -> list[float]:
    """Execute circuits as one batch, and return each one's probability of measuring all zeros.

    Args:
        circuits: Circuits with equal numbers of qubits.
        device: A PennyLane device, whose first wires are used.
        shots: The number of shots per circuit, or None for exact probabilities.
    """
    qml = import_optional("pennylane", "quantum")
    qubit_count = _count_qubits(circuits[0])
    wires = list(device.wires or range(qubit_count))[:qubit_count]
    if len(wires) < qubit_count:
        raise InputError(f"the circuit needs {qubit_count} wires, but `device` has {len(wires)}")
    tapes = [
        qml.tape.QuantumScript(to_pennylane(gates, wires), [qml.probs(wires=wires)], shots=shots)
        for gates in circuits
    ]
    return [float(probabilities[0]) for probabilities in qml.execute(tapes, device)]


def _count_qubits(gates: Sequence[QubitGate]) -> int:
    return 1 + max(max(gate.qubits) for gate in gates)
