"""The fixed Gaussian circuit: displacements, then layers of squeezers and a ring of CX gates.

With hbar = 1 the vacuum's quadratures have variance 1/2, and D(a) sets x = sqrt2 Re a and
p = sqrt2 Im a. S(r) scales x by exp(-r) and p by exp(r). CX(s) from mode m to mode n does
x_n += s x_m and p_m -= s p_n. No gate mixes x with p, so the two stay uncorrelated.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, Self

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.special import cosdg, sindg

from photrig.arrays import FloatArray
from photrig.errors import InputError

MAX_MODES = 512
MAX_GAIN = 1e12

ModeCount = Annotated[int, msgspec.Meta(ge=1, le=MAX_MODES)]
Depth = Annotated[int, msgspec.Meta(ge=0, le=64)]
Coupling = Annotated[float, msgspec.Meta(ge=0, le=10)]
Squeezing = Annotated[float, msgspec.Meta(ge=0, le=3)]
Displacement = Annotated[float, msgspec.Meta(ge=1e-6, le=1e6)]
Phase = Annotated[float, msgspec.Meta(ge=-360, le=360)]
_InputWeight = Annotated[float, msgspec.Meta(ge=-1e12, le=1e12)]


class GaussianGate(NamedTuple):
    """A gate of the substrate.

    Attributes:
        name: "S" for a squeezer, or "CX" for a controlled addition.
        strength: The parameter r of S(r), or s of CX(s).
        modes: The mode of a squeezer, or the (control, target) of a CX gate.
    """

    name: Literal["S", "CX"]
    strength: float
    modes: tuple[int, ...]


@dataclass(frozen=True)
class Quadrature:
    """One quadrature of all modes.

    Attributes:
        gain: The map from standardised inputs z to the means z @ gain, shaped (features, modes).
        covariance: The covariance, which does not depend on z, shaped (modes, modes).
        mean_variance: The variance of each mean over the events, shaped (modes,). By default, that
            for uncorrelated standardised inputs.
    """

    gain: FloatArray
    covariance: FloatArray
    mean_variance: FloatArray | None = None

    @property
    def variance(self) -> FloatArray:
        """The variance of each mode, shaped (modes,)."""
        return np.diagonal(self.covariance)

    @property
    def outcome_std(self) -> FloatArray:
        """The standard deviation of each mode's outcomes over the events, shaped (modes,)."""
        if self.mean_variance is None:
            return np.sqrt(np.square(self.gain).sum(axis=0) + self.variance)
        return np.sqrt(self.mean_variance + self.variance)


class SubstrateLayer(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A squeezer on every mode, followed by a ring of CX gates.

    Attributes:
        squeezing: The parameter r of S(r) on each mode.
        couplings: The parameter s of CX(s) from each mode m to mode (m + 1) mod modes.
    """

    squeezing: tuple[Annotated[float, msgspec.Meta(ge=-3, le=3)], ...]
    couplings: tuple[Annotated[float, msgspec.Meta(ge=-10, le=10)], ...]


class Substrate(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The circuit. Mode m is displaced by `displacement` exp(i `phase`) z[m mod `features`].

    Attributes:
        features: The number of standardised inputs z.
        modes: The number of modes, at least `features` unless there are `input_weights`.
        displacement: The amplitude per standard deviation of an input.
        phase: The phase of the displacements, in degrees.
        layers: The layers that follow the displacements.
        input_weights: If given, mode m is displaced in proportion to (z @ input_weights)[m], which
            should have unit variance. Shaped (features, modes).
    """

    features: ModeCount
    modes: ModeCount
    displacement: Displacement
    phase: Phase
    layers: Annotated[tuple[SubstrateLayer, ...], msgspec.Meta(max_length=64)]
    input_weights: tuple[tuple[_InputWeight, ...], ...] = ()

    def __post_init__(self) -> None:
        if self.input_weights:
            if list(map(len, self.input_weights)) != [self.modes] * self.features:
                raise InputError(f"`input_weights` must be shaped ({self.features}, {self.modes})")
        elif self.modes < self.features:
            raise InputError(
                f"`modes` must be at least the number of features, {self.features}, "
                f"not {self.modes}"
            )
        for layer in self.layers:
            if not len(layer.squeezing) == len(layer.couplings) == self.modes:
                raise InputError(
                    f"each layer needs {self.modes} squeezers and couplings, "
                    f"not {len(layer.squeezing)} and {len(layer.couplings)}"
                )

    @classmethod
    def draw_random(
        cls,
        features: int,
        *,
        modes: int | None = None,
        depth: int = 1,
        coupling: float = 1.0,
        squeezing: float = 0.0,
        displacement: float = 1.0,
        phase: float = 45.0,
        seed: int = 0,
    ) -> Self:
        """Return a substrate with uniformly distributed gate parameters.

        Args:
            features: The number of inputs.
            modes: The number of modes. By default, `features`.
            depth: The number of layers.
            coupling: The CX parameters are drawn from (-coupling, coupling).
            squeezing: The squeezers' parameters are drawn from (-squeezing, squeezing).
            displacement: The amplitude per standard deviation of an input.
            phase: The phase of the displacements, in degrees.
            seed: The seed of the gate parameters.
        """
        modes = modes or features
        draws = np.random.default_rng(seed).uniform(-1, 1, (depth, 2, modes))
        layers = tuple(
            SubstrateLayer(
                tuple((squeezing * r + 0.0).tolist()), tuple((coupling * s + 0.0).tolist())
            )
            for s, r in draws
        )
        return cls(features, modes, float(displacement), float(phase), layers)

    def iterate_gates(self) -> Iterator[GaussianGate]:
        """Yield the gates that follow the displacements, in order. A single mode has no CX gate."""
        for layer in self.layers:
            yield from (GaussianGate("S", r, (m,)) for m, r in enumerate(layer.squeezing) if r)
            if self.modes > 1:
                for m, s in enumerate(layer.couplings):
                    yield GaussianGate("CX", s, (m, (m + 1) % self.modes))

    def compute_amplitudes(self, z: FloatArray) -> NDArray[np.complexfloating]:
        """Return complex displacements (..., modes) for standardised inputs `z` (..., features)."""
        if self.input_weights:
            return self._unit_amplitude * (z @ np.array(self.input_weights))
        return self._unit_amplitude * z[..., np.arange(self.modes) % self.features]

    @property
    def _unit_amplitude(self) -> complex:
        return self.displacement * complex(cosdg(self.phase), sindg(self.phase))

    def output(self) -> tuple[Quadrature, Quadrature]:
        """Return the x and p quadratures at the output of the circuit.

        Raises:
            InputError: The circuit's gain reaches MAX_GAIN.
        """
        x, p = np.eye(self.modes), np.eye(self.modes)
        with np.errstate(over="ignore", invalid="ignore"):
            for name, strength, modes in self.iterate_gates():
                if name == "S":
                    x[modes] *= math.exp(-strength)
                    p[modes] *= math.exp(strength)
                else:
                    control, target = modes
                    x[target] += strength * x[control]
                    p[control] -= strength * p[target]
        if not np.abs([x, p]).max() < MAX_GAIN:
            raise InputError(
                f"the substrate amplifies by more than {MAX_GAIN:.0e}; "
                "reduce `depth`, `coupling` or `squeezing`"
            )
        input_gain = math.sqrt(2) * self.compute_amplitudes(np.eye(self.features))

        def build_quadrature(gain: FloatArray, transfer: FloatArray, unit: float) -> Quadrature:
            covariance = transfer @ transfer.T / 2
            mean_variance = 4 * unit**2 * np.diagonal(covariance) if self.input_weights else None
            return Quadrature(gain @ transfer.T, covariance, mean_variance)

        return (
            build_quadrature(input_gain.real, x, self._unit_amplitude.real),
            build_quadrature(input_gain.imag, p, self._unit_amplitude.imag),
        )

    def squeezing_db(self) -> float:
        """Return the largest squeezing that any gate requires, in dB."""
        squeezing_parameters = [
            gate.strength if gate.name == "S" else decompose_cx(gate.strength)[0]
            for gate in self.iterate_gates()
        ]
        return 20 * math.log10(math.e) * max(map(abs, squeezing_parameters), default=0.0)


def decompose_cx(s: float) -> tuple[float, float]:
    """Return (r, theta) such that CX(`s`) = B(pi/2 + theta) [S(r) x S(-r)] B(theta).

    sinh r = -s/2 and cos 2 theta = -tanh r. These have two solutions for theta, in radians, and
    only the one with sin 2 theta = -1 / cosh r gives CX.
    """
    r = math.asinh(-s / 2)
    return r, math.atan2(-1 / math.cosh(r), -math.tanh(r)) / 2
