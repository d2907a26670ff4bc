"""The general contraction along the chain: any depth, with or without gate and readout noise.

An event is a matrix-product state. Each layer's entangler is diagonal, so a site has one index per
layer: a bit for a pure state, or a pair of bits (ket, bra) for a density matrix. The two events
share the last layer's index s, and the other layers' indices together form the bond.
"""

from typing import NamedTuple

import numba
import numpy as np

from photrig.arrays import FloatArray
from photrig.kernels.circuit import ComplexArray, LayerAngles
from photrig.kernels.hardware import Hardware

_IDENTITY = np.array([1.0, 0, 0, 1])  # As a flattened density matrix.


class MatrixProductState(NamedTuple):
    """The states or operators of a batch of events. s has 2 values, or 4 for density matrices.

    Attributes:
        sites: The transfer matrices of the bond, shaped (events, qubits, s, bond, bond).
        couplings: The transfer matrices of s, which follow them, shaped (events, qubits, s, s).
    """

    sites: ComplexArray
    couplings: ComplexArray


def build_pure_states(angles: LayerAngles, depth: int) -> MatrixProductState:
    """Return the noise-free states after `depth` layers with `angles`."""
    rotations = angles.compute_rotation_matrices()
    return _build_mps(rotations[..., 0], rotations, _compute_entangler_phases(angles), depth)


def build_density_matrices(
    angles: LayerAngles, depth: int, hardware: Hardware
) -> MatrixProductState:
    """Return the density matrices after the first half of the noisy circuit.

    Args:
        angles: The gate angles of the row events.
        depth: The number of layers in each half.
        hardware: The error probabilities.
    """
    rotations = _build_superoperators(angles.compute_rotation_matrices())
    first_layer = _build_depolarising_channels(np.array(1 - hardware.rotation_error)) @ rotations
    layer_maps = _build_layer_noise(hardware, angles.z.shape[1]) @ rotations
    return _build_mps(
        first_layer[..., 0],
        layer_maps,
        _build_superoperators(_compute_entangler_phases(angles)),
        depth,
    )


def build_measurement_operators(
    angles: LayerAngles, depth: int, hardware: Hardware
) -> MatrixProductState:
    """Return the all-zeros outcome, propagated backwards through the noisy circuit's second half.

    Args:
        angles: The gate angles of the column events.
        depth: The number of layers in each half.
        hardware: The error probabilities.
    """
    layer_maps = _build_layer_noise(hardware, angles.z.shape[1]) @ _build_superoperators(
        angles.compute_rotation_matrices()
    )
    zero_outcome = np.array([1 - hardware.readout_error, 0, 0, hardware.readout_error])
    return _build_mps(
        layer_maps @ zero_outcome,
        layer_maps,
        _build_superoperators(_compute_entangler_phases(angles)),
        depth,
    )


def _compute_entangler_phases(angles: LayerAngles) -> ComplexArray:
    """Return the phase for each pair of a qubit's bit and the next one's; 1 for the last qubit."""
    zz = np.pad(angles.zz, ((0, 0), (0, 1)))
    return np.exp(1j * zz[..., None, None] * (1 - np.eye(2)))


def _build_superoperators(matrices: ComplexArray) -> ComplexArray:
    """Return the maps rho -> M rho M^H on flattened density matrices."""
    return _compute_kronecker_products(matrices, matrices.conj())


def _compute_kronecker_products(first: ComplexArray, second: ComplexArray) -> ComplexArray:
    size = first.shape[-1] * second.shape[-1]
    return np.einsum("...ab,...cd->...acbd", first, second).reshape(*first.shape[:2], size, size)


def _build_layer_noise(hardware: Hardware, qubit_count: int) -> FloatArray:
    """Return each qubit's noise channel for one entangler's CNOTs and the rotations after them."""
    qubits = np.arange(qubit_count)
    neighbour_counts = (qubits > 0).astype(int) + (qubits < qubit_count - 1)
    cnot_survival = (1 - hardware.gate_error) ** (2 * neighbour_counts)
    return _build_depolarising_channels(cnot_survival * (1 - hardware.rotation_error))


def _build_depolarising_channels(survival_probability: FloatArray) -> FloatArray:
    weight = survival_probability[..., None, None]
    return weight * np.eye(4) + (1 - weight) * np.outer(_IDENTITY, _IDENTITY) / 2


def _build_mps(
    initial_states: ComplexArray, layer_maps: ComplexArray, entanglers: ComplexArray, depth: int
) -> MatrixProductState:
    *batch_shape, size = initial_states.shape
    factors, bond = initial_states[..., None], np.ones((*batch_shape, 1, 1), complex)
    for layer in range(1, depth):
        factors = (layer_maps[..., None] * factors[:, :, None]).reshape(
            *batch_shape, size, size**layer
        )
        bond = _compute_kronecker_products(entanglers, bond)
    return MatrixProductState(
        np.ascontiguousarray(bond[:, :, None] * factors[..., None, :]), entanglers
    )


@numba.njit(cache=True, nogil=True, fastmath=True)
def compute_inner_products(x: MatrixProductState, y: MatrixProductState) -> ComplexArray:
    """Return <y|x> for each pair of events, shaped (events of `x`, events of `y`)."""
    _, qubit_count, size, bond, _ = x.sites.shape
    out = np.empty((len(x.sites), len(y.sites)), np.complex128)
    state, workspace = np.empty((size, bond, bond), np.complex128), np.empty(bond, np.complex128)
    next_state = np.empty_like(state)
    for i, j in np.ndindex(out.shape):
        state[:] = 1
        for k in range(qubit_count):
            for s in range(size):
                _multiply_three_matrices(
                    x.sites[i, k, s], state[s], y.sites[j, k, s], workspace, next_state[s]
                )
            state[:] = 0
            for s, previous in np.ndindex(size, size):
                coupling = x.couplings[i, k, s, previous] * np.conj(y.couplings[j, k, s, previous])
                for a in range(bond):
                    for b in range(bond):
                        state[s, a, b] += coupling * next_state[previous, a, b]
        out[i, j] = state[0, 0, 0]
    return out


@numba.njit(fastmath=True, forceinline=True)
def _multiply_three_matrices(
    left: ComplexArray,
    middle: ComplexArray,
    right: ComplexArray,
    row: ComplexArray,
    out: ComplexArray,
) -> None:
    """Set out = left middle right^H. BLAS is slower at these sizes. `row` is a scratch buffer."""
    size = len(row)
    for a in range(size):
        for b in range(size):
            total = 0j
            for c in range(size):
                total += left[a, c] * middle[c, b]
            row[b] = total
        for b in range(size):
            total = 0j
            for c in range(size):
                total += row[c] * np.conj(right[b, c])
            out[a, b] = total
