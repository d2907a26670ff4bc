"""The SVM with the quantum kernel."""

from dataclasses import replace
from typing import override

import msgspec
from numpy.typing import ArrayLike

from photrig.arrays import FloatArray
from photrig.errors import InputError
from photrig.kernels.hardware import repair
from photrig.kernels.quantum import QuantumKernel
from photrig.learn.parameters import get_scalar_parameters, parse_parameters
from photrig.learn.standardise import DEFAULT_MISSING_VALUE
from photrig.learn.svm.base import (
    KernelCandidate,
    KernelExpansion,
    SupportVectorMachine,
    SVMTrainingSet,
    train_svm,
)
from photrig.learn.svm.projection import Projection
from photrig.learn.svm.settings import (
    DEFAULT_MAX_EVENTS,
    DEFAULT_TUNING_EVENTS,
    QSVMSettings,
    SamplingSettings,
)


class FittedQSVM(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The learned state of a `QSVM`.

    Attributes:
        projection: The map from standardised features to angles.
        expansion: The decision function of the angles.
    """

    projection: Projection
    expansion: KernelExpansion


class QSVM(SupportVectorMachine):
    """A binary SVM whose quantum kernel takes the features' principal components as angles.

    With shots or errors, the Gram matrix is repaired before the fit. That requires the whole
    matrix, so the training events are then limited to `tuning_events`.

    Args:
        qubits: One per principal component. None uses all with non-zero variance, up to 20.
        C: The cost of a margin violation. None selects it by cross-validation.
        depth, exponent: See `QuantumKernel`.
        shots, gate_error, rotation_error, readout_error: See `photrig.kernels.hardware.Hardware`.
        max_events, tuning_events, missing, random_state: See `SVM`.

    Attributes:
        fitted_: The projection and the decision function.
    """

    FittedState = FittedQSVM
    fitted_: FittedQSVM

    def __init__(
        self,
        qubits: int | None = None,
        *,
        C: float | None = None,
        depth: int = 2,
        exponent: int = 3,
        shots: int | None = None,
        gate_error: float = 0.0,
        rotation_error: float = 0.0,
        readout_error: float = 0.0,
        max_events: int = DEFAULT_MAX_EVENTS,
        tuning_events: int = DEFAULT_TUNING_EVENTS,
        missing: float = DEFAULT_MISSING_VALUE,
        random_state: int | None = 0,
    ) -> None:
        self.qubits = qubits
        self.C = C
        self.depth = depth
        self.exponent = exponent
        self.shots = shots
        self.gate_error = gate_error
        self.rotation_error = rotation_error
        self.readout_error = readout_error
        self.max_events = max_events
        self.tuning_events = tuning_events
        self.missing = missing
        self.random_state = random_state

    def angles(self, X: ArrayLike) -> FloatArray:
        """Return the circuit's inputs (events, qubits) for raw features `X` (events, features).

        They span [-1, 1] for the training events. Other events can exceed that range.
        """
        features = self._validate_features(X)
        return self._compute_kernel_inputs(self.standardiser_.transform(features))

    @property
    @override
    def kernel_(self) -> QuantumKernel:
        seed = self._parse_sampling_settings().random_state or 0
        return QuantumKernel(self.depth, self.exponent, self._parse_settings().build_hardware(seed))

    @override
    def check_fitted_state(self) -> None:
        self._parse_sampling_settings()
        axes, qubit_count = self.fitted_.projection.axes, len(self.fitted_.projection.offsets)
        if not qubit_count or [len(axis) for axis in axes] != [self.n_features_in_] * qubit_count:
            raise InputError(
                f"`offsets` must have one entry per qubit, and `axes` must be shaped (qubits, "
                f"{self.n_features_in_}), but there are {qubit_count} offsets and {len(axes)} axes"
            )
        self.fitted_.expansion.check_dimensions(qubit_count, self.n_features_in_)

    @override
    def _parse_settings(self) -> QSVMSettings:
        return parse_parameters(get_scalar_parameters(self), QSVMSettings)

    @override
    def _parse_sampling_settings(self) -> SamplingSettings:
        sampling = super()._parse_sampling_settings()
        if (
            self._parse_settings().build_hardware().is_ideal
            or sampling.max_events <= self.tuning_events
        ):
            return sampling
        return msgspec.structs.replace(sampling, max_events=self.tuning_events)

    @override
    def _fit_standardised(self, events: SVMTrainingSet) -> FittedQSVM:
        settings, kernel = self._parse_settings(), self.kernel_
        projection = Projection.fit(events.X, self.qubits)
        events = replace(events, X=projection.transform(events.X))
        gram, scale = kernel(events.X[: settings.tuning_events]), 1.0
        if not kernel.hardware.is_ideal:
            # Noise shrinks every entry. Rescaling the diagonal to 1 preserves the meaning of C.
            scale = max(float(gram.diagonal().mean()), 1e-12)
            gram = repair(gram / scale)
        _, expansion = train_svm([KernelCandidate(kernel, gram, scale)], events, settings.C)
        return FittedQSVM(projection, expansion)

    @override
    def _compute_kernel_inputs(self, z: FloatArray) -> FloatArray:
        return self.fitted_.projection.transform(z)
