"""The quantum kernel K(x, y) = |<psi(y)|psi(x)>|^2."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import numba
import numpy as np
from numpy.typing import ArrayLike

from photrig.arrays import FloatArray
from photrig.kernels import butterfly_contraction, export, gram, mps_contraction
from photrig.kernels.circuit import QuantumCircuit, to_angle_matrix
from photrig.kernels.hardware import Hardware
from photrig.progress import track_progress

# The number of events per thread-pool task, small enough for their coefficients to stay in cache.
_BLOCK_EVENT_COUNT = 128


@dataclass(frozen=True)
class QuantumKernel(QuantumCircuit):
    """The exact kernel of the paper's feature map, in time linear in the number of qubits.

    An event has one angle per qubit, in radians, usually scaled to [-1, 1]. Depth 2 without
    hardware errors uses a faster contraction. The environment variable NUMBA_NUM_THREADS limits
    the number of threads.

    Attributes:
        depth: The number of layers of `QuantumCircuit`.
        exponent: The power of the angles in its Ry gates and entanglers.
        hardware: The simulated shot noise and errors. By default there are none.
    """

    hardware: Hardware = field(default_factory=Hardware)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.hardware.check_circuit_depth(self)

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> FloatArray:
        """Return the Gram matrix, shaped (rows, columns).

        Args:
            X: The angles of the row events, shaped (rows, qubits).
            Y: The angles of the column events, shaped (columns, qubits). By default, `X`.
        """
        X = to_angle_matrix(X)
        return gram.compute_gram_matrix(self, X, None if Y is None else to_angle_matrix(Y, like=X))

    def tiles(self, X: ArrayLike, Y: ArrayLike) -> Iterator[tuple[slice, FloatArray]]:
        """Yield a Gram matrix that may not fit in memory, as (row slice, entries).

        Args:
            X: The angles of the row events, shaped (rows, qubits).
            Y: The angles of the column events, shaped (columns, qubits).
        """
        X = to_angle_matrix(X)
        return gram.iterate_tiles(self, X, to_angle_matrix(Y, like=X))

    def build_tile_filler(self, Y: FloatArray) -> gram.TileFiller:
        """Return the multithreaded tile filler for the angles `Y`, shaped (columns, qubits)."""
        use_butterfly = self.depth == 2 and not self.hardware.is_noisy
        fill_exact = self._build_butterfly_filler(Y) if use_butterfly else self._build_mps_filler(Y)

        def fill_block(X: FloatArray, out: FloatArray) -> None:
            fill_exact(X, out)
            self.hardware.apply_shot_noise(out, X, Y)

        def fill_tile(X: FloatArray, out: FloatArray) -> None:
            if use_butterfly and not butterfly_contraction.compute_overlaps.signatures:
                # numba fails if two threads make the first call concurrently.
                fill_exact(X[:2], out[:2])
            thread_count = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
            block_count = thread_count * (1 + len(X) // (thread_count * _BLOCK_EVENT_COUNT))
            with ThreadPoolExecutor(thread_count) as pool:
                list(
                    pool.map(
                        fill_block, np.array_split(X, block_count), np.array_split(out, block_count)
                    )
                )

        return fill_tile

    def to_openqasm(self, x: ArrayLike, y: ArrayLike | None = None) -> str:
        """Return the circuit of one event as OpenQASM 2.0.

        Args:
            x: The event's angles, shaped (qubits,).
            y: A second event. Its inverse circuit and a measurement of every qubit are appended.
        """
        return export.to_openqasm(self.build_gates(x, y), measure=y is not None)

    def to_pennylane(self, x: ArrayLike, y: ArrayLike | None = None) -> list[Any]:
        """Return the circuit of one event as PennyLane operations. Inside a QNode, also queue them.

        Args:
            x: The event's angles, shaped (qubits,).
            y: A second event, whose inverse circuit is appended.
        """
        return export.to_pennylane(self.build_gates(x, y))

    def on_device(
        self, device: Any, X: ArrayLike, Y: ArrayLike | None = None, shots: int | None = None
    ) -> FloatArray:
        """Measure the Gram matrix (rows, columns) with one circuit per entry.

        Args:
            device: A PennyLane device. It replaces `hardware`.
            X: The angles of the row events, shaped (rows, qubits).
            Y: The column events. By default `X`; then one triangle is measured and mirrored.
            shots: The number of shots per entry, or None for exact probabilities.
        """
        X = to_angle_matrix(X)
        columns = X if Y is None else to_angle_matrix(Y, like=X)
        matrix = gram.allocate_gram_matrix(len(X), len(columns))
        for row in track_progress(range(len(X) if matrix.size else 0), "Circuits"):
            first_column = row if Y is None else 0
            circuits = [self.build_gates(X[row], y) for y in columns[first_column:]]
            matrix[row, first_column:] = export.measure_all_zeros_probabilities(
                circuits, device, shots
            )
            if Y is None:
                matrix[first_column:, row] = matrix[row, first_column:]
        return matrix

    def _build_butterfly_filler(self, Y: FloatArray) -> gram.TileFiller:
        def compute_coefficients(X: FloatArray) -> FloatArray:
            return butterfly_contraction.compute_site_coefficients(self.compute_layer_angles(X))

        groups = butterfly_contraction.pack_lanes(compute_coefficients(Y))
        return lambda X, out: butterfly_contraction.compute_overlaps(
            compute_coefficients(X), groups, out
        )

    def _build_mps_filler(self, Y: FloatArray) -> gram.TileFiller:
        def compute_entries(X: FloatArray, Y: FloatArray) -> FloatArray:
            x, y = self.compute_layer_angles(X), self.compute_layer_angles(Y)
            if not self.hardware.is_noisy:
                states = (
                    mps_contraction.build_pure_states(x, self.depth),
                    mps_contraction.build_pure_states(y, self.depth),
                )
                return np.abs(mps_contraction.compute_inner_products(*states)) ** 2
            return mps_contraction.compute_inner_products(
                mps_contraction.build_density_matrices(x, self.depth, self.hardware),
                mps_contraction.build_measurement_operators(y, self.depth, self.hardware),
            ).real

        def fill_tile(X: FloatArray, out: FloatArray) -> None:
            # A deep circuit's state takes up to 32 KiB per site, so states are built in blocks.
            for start in range(0, len(Y), _BLOCK_EVENT_COUNT):
                block = slice(start, start + _BLOCK_EVENT_COUNT)
                out[:, block] = compute_entries(X, Y[block])

        return fill_tile
