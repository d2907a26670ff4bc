"""The feature map of the kernel paper, as a list of gates."""

from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from photrig.arrays import FloatArray
from photrig.errors import InputError

MAX_DEPTH = 6
MAX_EXPONENT = 64

ComplexArray = NDArray[np.complex128]


class QubitGate(NamedTuple):
    """A gate on qubits.

    Attributes:
        name: Its OpenQASM name.
        qubits: The indices of the qubits that it acts on.
        angles: Its rotation angles, in radians.
    """

    name: str
    qubits: tuple[int, ...]
    angles: tuple[float, ...] = ()

    def get_inverse(self) -> QubitGate:
        """Return the inverse gate. The gates without an angle, H and CNOT, are self-inverse."""
        return self._replace(angles=tuple(-angle for angle in self.angles))


class LayerAngles(NamedTuple):
    """The rotation angles of one layer, in radians.

    Attributes:
        z: The Rz angles, shaped (events, qubits).
        y: The Ry angles, shaped (events, qubits).
        zz: The entangler's angles for each pair of neighbours, shaped (events, qubits - 1).
    """

    z: FloatArray
    y: FloatArray
    zz: FloatArray

    def compute_rotation_matrices(self) -> ComplexArray:
        """Return V = Ry Rz H, shaped (events, qubits, 2, 2)."""
        phase, cos, sin = np.exp(0.5j * self.z), np.cos(self.y / 2), np.sin(self.y / 2)
        v00, v01 = (cos * phase.conj() + sign * sin * phase for sign in (-1, 1))
        entries = np.stack([v00, v01, v01.conj(), -v00.conj()], axis=-1) / np.sqrt(2)
        return entries.reshape(*v00.shape, 2, 2)


@dataclass(frozen=True)
class QuantumCircuit:
    """Identical layers on an open chain of qubits.

    A layer is H, Rz(x_k) and Ry(x_k^d) on each qubit, then CNOT, Rz(((x_k + x_k+1) / 2)^d) and CNOT
    on the pairs (0, 1), (2, 3), ... and then (1, 2), (3, 4), ... Rz(t) is exp(-i t Z / 2).

    Attributes:
        depth: The number of layers, up to MAX_DEPTH.
        exponent: The power d, up to MAX_EXPONENT.
    """

    depth: int = 2
    exponent: int = 3

    def __post_init__(self) -> None:
        for name, maximum in (("depth", MAX_DEPTH), ("exponent", MAX_EXPONENT)):
            value = getattr(self, name)
            if not (isinstance(value, Integral) and 1 <= int(value) <= maximum):
                raise InputError(f"`{name}` must be an integer from 1 to {maximum}, not {value!r}")

    def compute_layer_angles(self, X: FloatArray) -> LayerAngles:
        """Return the gate angles for the input angles `X`, shaped (events, qubits)."""
        X = np.ascontiguousarray(X)
        with np.errstate(over="ignore", invalid="ignore"):
            angles = LayerAngles(X, X**self.exponent, ((X[:, :-1] + X[:, 1:]) / 2) ** self.exponent)
        if not all(np.isfinite(part).all() for part in angles):
            raise InputError(
                f"every angle, and its power {self.exponent}, must be finite; "
                "scale the angles to [-1, 1]"
            )
        return angles

    def build_gates(self, x: ArrayLike, y: ArrayLike | None = None) -> list[QubitGate]:
        """Return the gates that prepare the state of one event.

        Args:
            x: The event's angles in radians, shaped (qubits,).
            y: A second event, whose inverse circuit is appended. The probability of measuring
                all zeros is then the kernel entry.
        """
        if y is not None:
            to_angle_matrix([x], like=to_angle_matrix([y]))
            return self.build_gates(x) + [
                gate.get_inverse() for gate in reversed(self.build_gates(y))
            ]
        z_angles, y_angles, zz = (
            part[0].tolist() for part in self.compute_layer_angles(to_angle_matrix([x]))
        )
        layer = []
        for k, (z_angle, y_angle) in enumerate(zip(z_angles, y_angles, strict=True)):
            layer += [
                QubitGate("h", (k,)),
                QubitGate("rz", (k,), (z_angle,)),
                QubitGate("ry", (k,), (y_angle,)),
            ]
        for k in [*range(0, len(zz), 2), *range(1, len(zz), 2)]:
            cnot = QubitGate("cx", (k, k + 1))
            layer += [cnot, QubitGate("rz", (k + 1,), (zz[k],)), cnot]
        return layer * self.depth


def to_angle_matrix(X: object, like: FloatArray | None = None) -> FloatArray:
    """Validate angles and convert them to a float matrix.

    Args:
        X: Angles shaped (events, qubits).
        like: A matrix whose number of qubits `X` must match.
    """
    try:
        events = np.asarray(X, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"angles must be a matrix of numbers: {error}") from None
    if events.ndim != 2 or not events.shape[1]:
        raise InputError(f"angles must be shaped (events, qubits), not {events.shape}")
    if like is not None and events.shape[1] != like.shape[1]:
        raise InputError(
            "both sets of events must have the same number of angles, "
            f"not {like.shape[1]} and {events.shape[1]}"
        )
    return events
