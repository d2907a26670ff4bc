"""Shot noise and errors of a quantum computer, and the repair of a measured Gram matrix."""

from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from photrig.arrays import FloatArray
from photrig.errors import InputError
from photrig.kernels.circuit import QuantumCircuit

MAX_SHOTS = 10**12
MAX_NOISY_DEPTH = 3


@dataclass(frozen=True)
class Hardware:
    """A device that estimates an entry as the fraction of shots in which every qubit reads 0.

    It runs one event's circuit and the inverse of the other's, with the two adjacent entanglers in
    the middle merged into one. Depolarising a qubit replaces its state with I / 2.

    Attributes:
        shots: The number of measurements per entry. None gives the expectation value.
        gate_error: The probability that a CNOT depolarises a qubit that it acts on. The errors of
            an entangler's CNOTs are applied at its end.
        rotation_error: The probability that a qubit's H, Rz and Ry, as one gate, depolarise it.
        readout_error: The probability that a measured bit is flipped.
        seed: The seed that, together with an event's angles, determines its shot noise.
    """

    shots: int | None = None
    gate_error: float = 0.0
    rotation_error: float = 0.0
    readout_error: float = 0.0
    seed: int = 0

    def __post_init__(self) -> None:
        shots = 1 if self.shots is None else self.shots
        if not (isinstance(shots, Integral) and 1 <= shots <= MAX_SHOTS):
            raise InputError(f"`shots` must be an integer from 1 to 10^12, not {shots!r}")
        if not (isinstance(self.seed, Integral) and self.seed >= 0):
            raise InputError(f"`seed` must be a non-negative integer, not {self.seed!r}")
        for name in ("gate_error", "rotation_error", "readout_error"):
            probability = getattr(self, name)
            if not (isinstance(probability, Real) and 0 <= probability <= 1):
                raise InputError(f"`{name}` must be a probability from 0 to 1, not {probability!r}")

    @property
    def is_noisy(self) -> bool:
        """Whether any error probability is above 0. Shot noise does not count."""
        return bool(self.gate_error or self.rotation_error or self.readout_error)

    @property
    def is_ideal(self) -> bool:
        """Whether there is neither shot noise nor any error."""
        return self.shots is None and not self.is_noisy

    def check_circuit_depth(self, circuit: QuantumCircuit) -> None:
        """Raise InputError if `circuit` is too deep to simulate with these errors."""
        if self.is_noisy and circuit.depth > MAX_NOISY_DEPTH:
            raise InputError(
                f"with hardware errors, `depth` must be at most {MAX_NOISY_DEPTH}, "
                f"not {circuit.depth}"
            )

    def apply_shot_noise(self, entries: FloatArray, X: FloatArray, Y: FloatArray) -> None:
        """Replace exact kernel entries with their binomial estimates, in place.

        Each row has its own random stream, so it does not depend on the other rows in the batch.

        Args:
            entries: The exact entries, shaped (rows, columns).
            X: The angles of the row events, shaped (rows, qubits).
            Y: The angles of the column events, shaped (columns, qubits).
        """
        if self.shots is None:
            return
        for row, probabilities in enumerate(entries.clip(0, 1)):
            # Rounded, since a projection's last bits vary with the number of events.
            seed_words = np.concatenate([X[row], *Y[:1]]).round(6).view(np.uint32)
            rng = np.random.default_rng([*seed_words.tolist(), self.seed])
            entries[row] = rng.binomial(self.shots, probabilities) / self.shots


def repair(gram: ArrayLike) -> FloatArray:
    """Return the real, symmetric, positive semi-definite matrix nearest in the Frobenius norm.

    Args:
        gram: A measured Gram matrix, shaped (events, events).
    """
    matrix = np.real(gram).astype(np.float64)
    if matrix.ndim != 2 or matrix.shape != matrix.T.shape:
        raise InputError(f"`gram` must be a square matrix, not shaped {matrix.shape}")
    if not np.isfinite(matrix).all():
        raise InputError(f"`gram` must be finite, but contains {matrix[~np.isfinite(matrix)][0]}")
    eigenvalues, eigenvectors = np.linalg.eigh((matrix + matrix.T) / 2)
    factor = eigenvectors * np.sqrt(eigenvalues.clip(0))
    return factor @ factor.T
