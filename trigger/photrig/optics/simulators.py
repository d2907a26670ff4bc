"""Export of a substrate as a circuit for Strawberry Fields or PennyLane.

Gate parameters are independent of hbar, but both libraries default to hbar = 2, where the
quadratures are sqrt2 times photrig's. Set `sf.hbar = 1`, but keep PennyLane's default:
the displacements of its `default.gaussian` ignore any other value.
"""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from photrig.errors import InputError
from photrig.extras import import_optional
from photrig.optics.substrate import Substrate


def import_strawberryfields() -> Any:
    """Import and return Strawberry Fields, whose last release needs a name that SciPy removed."""
    import scipy.integrate

    vars(scipy.integrate).setdefault("simps", scipy.integrate.simpson)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It also imports the deprecated pkg_resources.
        return import_optional("strawberryfields", "quantum")


def to_strawberryfields(substrate: Substrate, z: ArrayLike) -> Any:
    """Return the Strawberry Fields `Program` that prepares one event's state.

    Args:
        substrate: The circuit.
        z: The event's standardised inputs, shaped (features,).
    """
    sf = import_strawberryfields()
    gates = {"S": sf.ops.Sgate, "CX": sf.ops.CXgate}
    program = sf.Program(substrate.modes)
    with program.context as modes:
        for mode, (magnitude, angle) in zip(
            modes, _compute_polar_displacements(substrate, z), strict=True
        ):
            sf.ops.Dgate(magnitude, angle) | mode
        for gate in substrate.iterate_gates():
            gates[gate.name](gate.strength) | tuple(modes[m] for m in gate.modes)
    return program


def to_pennylane(substrate: Substrate, z: ArrayLike) -> list[Any]:
    """Return the PennyLane operations that prepare one event's state. In a QNode, also queue them.

    Args:
        substrate: The circuit.
        z: The event's standardised inputs, shaped (features,).
    """
    qml = import_optional("pennylane", "quantum")
    displacements = enumerate(_compute_polar_displacements(substrate, z))
    return [
        qml.Displacement(magnitude, angle, wires=m) for m, (magnitude, angle) in displacements
    ] + [
        qml.Squeezing(gate.strength, 0.0, wires=gate.modes)
        if gate.name == "S"
        else qml.ControlledAddition(gate.strength, wires=gate.modes)
        for gate in substrate.iterate_gates()
    ]


def _compute_polar_displacements(substrate: Substrate, z: ArrayLike) -> list[tuple[float, float]]:
    event = np.asarray(z, np.float64)
    if event.shape != (substrate.features,):
        raise InputError(f"`z` must be shaped ({substrate.features},), not {event.shape}")
    return [(abs(a), float(np.angle(a))) for a in substrate.compute_amplitudes(event).tolist()]
