"""The SVMs' parameters and their limits.

This module does not import scikit-learn, so that study files are validated without delay.
"""

from typing import Annotated, Literal

import msgspec

from photrig.errors import InputError
from photrig.kernels.circuit import QuantumCircuit
from photrig.kernels.classical import RBF, Degree, Gamma, Polynomial
from photrig.kernels.hardware import Hardware
from photrig.learn.parameters import MissingValue, Seed
from photrig.learn.standardise import DEFAULT_MISSING_VALUE

DEFAULT_MAX_EVENTS = 50_000
DEFAULT_TUNING_EVENTS = 2_000

POLYNOMIAL_DEGREES = (2, 3)
RBF_GAMMAS = (0.125, 0.5, 2.0)  # Divided by the number of features.

Cost = Annotated[float, msgspec.Meta(ge=1e-6, le=1e6)]
TuningEventCount = Annotated[int, msgspec.Meta(ge=10, le=10_000)]


class SamplingSettings(msgspec.Struct, frozen=True):
    """The parameters that a study sets itself.

    Attributes:
        max_events, missing, random_state: See `SVM`.
        qubits: See `QSVM`.
    """

    max_events: Annotated[int, msgspec.Meta(ge=10)] = DEFAULT_MAX_EVENTS
    missing: MissingValue = DEFAULT_MISSING_VALUE
    random_state: Seed | None = 0
    qubits: Annotated[int, msgspec.Meta(ge=1)] | None = None


class SVMSettings(msgspec.Struct, frozen=True):
    """The parameters of an `SVM` that a study may vary.

    Attributes:
        kernel, degree, gamma, C, tuning_events: See `SVM`.
    """

    kernel: Literal["linear", "poly", "rbf"] | None = None
    degree: Degree | None = None
    gamma: Gamma | None = None
    C: Cost | None = None
    tuning_events: TuningEventCount = DEFAULT_TUNING_EVENTS

    def __post_init__(self) -> None:
        if self.degree is not None and self.kernel not in (None, "poly"):
            raise InputError(
                f"the {self.kernel} kernel has no degree, but `degree` is {self.degree}; use "
                '`kernel`="poly"'
            )

    def build_candidate_kernels(self, feature_count: int) -> list[Polynomial | RBF]:
        """Return the kernels of `feature_count` inputs that cross-validation is to compare.

        Parameters that are set restrict the list. A `degree` implies the polynomial kernel.
        """
        gamma = self.gamma or 1 / feature_count
        degrees = [self.degree] if self.degree else POLYNOMIAL_DEGREES
        gammas = [self.gamma] if self.gamma else [factor / feature_count for factor in RBF_GAMMAS]
        kernels_by_name: dict[str, list[Polynomial | RBF]] = {
            "linear": [Polynomial(gamma, 1)],
            "poly": [
                Polynomial(gamma, degree, offset) for degree in degrees for offset in (1.0, 0.0)
            ],
            "rbf": [RBF(value) for value in gammas],
        }
        names = ["poly"] if self.degree else [self.kernel] if self.kernel else list(kernels_by_name)
        return [kernel for name in names for kernel in kernels_by_name[name]]


class QSVMSettings(msgspec.Struct, frozen=True):
    """The parameters of a `QSVM` that a study may vary.

    Attributes:
        C, depth, exponent, shots, gate_error, rotation_error, readout_error, tuning_events: See
            `QSVM`.
    """

    C: Cost | None = None
    depth: int = 2
    exponent: int = 3
    shots: int | None = None
    gate_error: float = 0.0
    rotation_error: float = 0.0
    readout_error: float = 0.0
    tuning_events: TuningEventCount = DEFAULT_TUNING_EVENTS

    def __post_init__(self) -> None:
        self.build_hardware().check_circuit_depth(QuantumCircuit(self.depth, self.exponent))

    def build_hardware(self, seed: int = 0) -> Hardware:
        """Return the noise model, with `seed` as the seed of its shots."""
        return Hardware(self.shots, self.gate_error, self.rotation_error, self.readout_error, seed)
