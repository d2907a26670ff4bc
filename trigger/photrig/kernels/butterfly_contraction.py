"""The two-layer kernel as a contraction along the chain of qubits, in time linear in their number.

Let V be a qubit's gates in one layer, and w the phase that the entangler gives two neighbours that
differ. The amplitude of the bit string s is a sum over the strings a between the layers:

    psi(s) = sum_a  prod_k V_k[s_k, a_k] V_k[a_k, 0]  w_k^(a_k xor a_k+1)  w_k^(s_k xor s_k+1)

So the overlap of two events sums over three strings, s, a (first event) and b (second), that only
couple neighbours, and eight partial sums E[s, a, b] pass from site to site. Divided by V[0, 0]^2, a
site's factor is t_s^s t_a^a r^(s a) with r real. Each t merges with the next bond into a butterfly
(p, q) -> (p + u q, p + z q), where u = t w and z = t / w.
"""

import numba
import numpy as np

from photrig.arrays import FloatArray
from photrig.kernels.circuit import LayerAngles

# The number of events in the inner loop. It is a constant so that the compiler vectorises the loop.
LANE_COUNT = 64

# Row indices of a site's coefficients. A complex number occupies two rows.
_U_A, _Z_A, _U_S, _Z_S, _R, _NORM = 0, 2, 4, 6, 8, 9
COEFFICIENT_ROW_COUNT = 10

# Dividing by a small entry of V only rescales E, which loses no floating-point accuracy. With this
# lower bound, E grows by at most 1e60 per site, so rescaling it every four sites prevents overflow.
_MIN_ENTRY_MAGNITUDE = 1e-15
_RESCALE_INTERVAL = 4

# For functions that only compiled code calls. It omits the Python wrappers, which compile slowly.
_compile_inline = numba.njit(  # type: ignore[call-overload]
    fastmath=True, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True
)

_State = tuple[complex, ...]  # E[s, a, b] at index 4 s + 2 a + b.
_Site = tuple[complex, complex, complex, complex, float, float]  # One event's coefficient rows.


def compute_site_coefficients(angles: LayerAngles) -> FloatArray:
    """Return the coefficients of `angles`, shaped (events, qubits, COEFFICIENT_ROW_COUNT)."""
    if angles.z.shape[1] == 1:  # The contraction needs two sites; an idle qubit has no effect.
        angles = LayerAngles(*(np.pad(part, ((0, 0), (0, 1))) for part in angles))
    top_row = angles.compute_rotation_matrices()[..., 0, :].transpose(2, 0, 1)
    v00, v01 = np.where(np.abs(top_row) < _MIN_ENTRY_MAGNITUDE, _MIN_ENTRY_MAGNITUDE, top_row)
    v10 = v01.conj()  # And V11 = -conj(V00).
    bonds = np.exp(1j * np.pad(angles.zz, ((0, 0), (1, 1))))
    left_bonds, right_bonds = bonds[:, :-1], bonds[:, 1:]
    t_s = left_bonds * v10 / v00
    t_a = t_s * v01 / v00
    butterflies = np.stack(
        [t_a * right_bonds, t_a / right_bonds, t_s * right_bonds, t_s / right_bonds], axis=-1
    )
    norms = np.abs(v00) ** 2
    for start in range(0, norms.shape[1], _RESCALE_INTERVAL):
        group = norms[:, start : start + _RESCALE_INTERVAL]
        np.cumprod(group, axis=1, out=group)
    return np.dstack([butterflies.view(np.float64), -(np.abs(v00 / v01) ** 2), norms])


def pack_lanes(coefficients: FloatArray) -> FloatArray:
    """Regroup the result of `compute_site_coefficients` so that events are the innermost axis.

    Args:
        coefficients: Coefficients shaped (events, qubits, COEFFICIENT_ROW_COUNT).

    Returns:
        An array shaped (groups, qubits, COEFFICIENT_ROW_COUNT * LANE_COUNT), in which the last
        group is padded with zeros.
    """
    padded = np.pad(coefficients, ((0, -len(coefficients) % LANE_COUNT), (0, 0), (0, 0)))
    groups = padded.reshape(-1, LANE_COUNT, *coefficients.shape[1:]).transpose(0, 2, 3, 1)
    return np.ascontiguousarray(groups).reshape(
        -1, coefficients.shape[1], COEFFICIENT_ROW_COUNT * LANE_COUNT
    )


@numba.njit(cache=True, nogil=True, fastmath=True)
def compute_overlaps(events: FloatArray, groups: FloatArray, out: FloatArray) -> None:
    """Compute the kernel between two sets of events.

    Args:
        events: The row events, from `compute_site_coefficients`.
        groups: The column events, from `pack_lanes`.
        out: Receives the kernel entries, shaped (rows, columns).
    """
    state = np.empty(16 * LANE_COUNT)
    last_site, one = events.shape[1] - 1, 1 + 0j
    for group in range(len(groups)):
        for event in range(len(events)):
            # The end sites have separate loops, in which the compiler eliminates half the work.
            x, y = _load_site(events[event, 0]), groups[group, 0]
            for lane in range(LANE_COUNT):
                _store_state(
                    state,
                    lane,
                    _advance_state((one, one, one, one, one, one, one, one), x, y, lane),
                )
            for site in range(1, last_site):
                x, y = _load_site(events[event, site]), groups[group, site]
                for lane in range(LANE_COUNT):
                    _store_state(state, lane, _advance_state(_load_state(state, lane), x, y, lane))
                if site % _RESCALE_INTERVAL == _RESCALE_INTERVAL - 1:
                    for row in range(16):
                        for lane in range(LANE_COUNT):
                            state[row * LANE_COUNT + lane] *= x[-1] * y[_NORM * LANE_COUNT + lane]
            x, y = _load_site(events[event, last_site]), groups[group, last_site]
            for lane in range(LANE_COUNT):
                overlap = _advance_state(_load_state(state, lane), x, y, lane)[0]
                overlap = _scale_complex(overlap, x[-1] * y[_NORM * LANE_COUNT + lane])
                state[lane] = overlap.real**2 + overlap.imag**2
            for lane in range(min(LANE_COUNT, out.shape[1] - group * LANE_COUNT)):
                out[event, group * LANE_COUNT + lane] = state[lane]


@_compile_inline
def _advance_state(e: _State, x: _Site, y: FloatArray, lane: int) -> _State:
    """Advance E by one site, for the event `x` and one lane of `y`."""
    u, z, u_s, z_s, r, _ = x
    e0, e2 = _apply_butterfly(e[0], e[2], u, z)
    e1, e3 = _apply_butterfly(e[1], e[3], u, z)
    e4, e6 = _apply_butterfly(e[4], e[6], _scale_complex(u, r), _scale_complex(z, r))
    e5, e7 = _apply_butterfly(e[5], e[7], _scale_complex(u, r), _scale_complex(z, r))
    u, z, r = (
        _load_complex(y, _U_A, lane).conjugate(),
        _load_complex(y, _Z_A, lane).conjugate(),
        y[_R * LANE_COUNT + lane],
    )
    e0, e1 = _apply_butterfly(e0, e1, u, z)
    e2, e3 = _apply_butterfly(e2, e3, u, z)
    e4, e5 = _apply_butterfly(e4, _scale_complex(e5, r), u, z)
    e6, e7 = _apply_butterfly(e6, _scale_complex(e7, r), u, z)
    u, z = (
        u_s * _load_complex(y, _U_S, lane).conjugate(),
        z_s * _load_complex(y, _Z_S, lane).conjugate(),
    )
    e0, e4 = _apply_butterfly(e0, e4, u, z)
    e1, e5 = _apply_butterfly(e1, e5, u, z)
    e2, e6 = _apply_butterfly(e2, e6, u, z)
    e3, e7 = _apply_butterfly(e3, e7, u, z)
    return e0, e1, e2, e3, e4, e5, e6, e7


@_compile_inline
def _apply_butterfly(p: complex, q: complex, u: complex, z: complex) -> tuple[complex, complex]:
    return _multiply_add(p, u, q), _multiply_add(p, z, q)


@_compile_inline
def _multiply_add(p: complex, u: complex, q: complex) -> complex:
    """Return p + u q, evaluated in the order that compiles to four fused multiply-adds."""
    return complex(
        p.real + u.real * q.real - u.imag * q.imag, p.imag + u.real * q.imag + u.imag * q.real
    )


@_compile_inline
def _scale_complex(value: complex, factor: float) -> complex:
    return complex(value.real * factor, value.imag * factor)


@_compile_inline
def _load_site(x: FloatArray) -> _Site:
    return (
        complex(x[0], x[1]),
        complex(x[2], x[3]),
        complex(x[4], x[5]),
        complex(x[6], x[7]),
        x[_R],
        x[_NORM],
    )


@_compile_inline
def _load_complex(rows: FloatArray, row: int, lane: int) -> complex:
    return complex(rows[row * LANE_COUNT + lane], rows[(row + 1) * LANE_COUNT + lane])


@_compile_inline
def _load_state(state: FloatArray, lane: int) -> _State:
    return (
        _load_complex(state, 0, lane),
        _load_complex(state, 2, lane),
        _load_complex(state, 4, lane),
        _load_complex(state, 6, lane),
        _load_complex(state, 8, lane),
        _load_complex(state, 10, lane),
        _load_complex(state, 12, lane),
        _load_complex(state, 14, lane),
    )


@_compile_inline
def _store_state(state: FloatArray, lane: int, e: _State) -> None:
    for index in range(8):
        state[2 * index * LANE_COUNT + lane] = e[index].real
        state[(2 * index + 1) * LANE_COUNT + lane] = e[index].imag
