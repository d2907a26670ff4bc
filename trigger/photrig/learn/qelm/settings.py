"""The QELM's parameters and their limits.

This module does not import scikit-learn, so that study files are validated without delay.
"""

from typing import Annotated, Literal

import msgspec

from photrig.errors import InputError
from photrig.events.options import MAX_FEATURES, MAX_SET_SIZE
from photrig.learn.element_stage import MAX_ELEMENT_MODES
from photrig.learn.parameters import MissingValue, Seed
from photrig.learn.standardise import DEFAULT_MISSING_VALUE
from photrig.optics.detector import AdcBits, ElectronicNoise, OpticalLoss, ShotCount
from photrig.optics.measurement import BinCount, MeasurementScheme
from photrig.optics.substrate import (
    Coupling,
    Depth,
    Displacement,
    ModeCount,
    Phase,
    Squeezing,
    Substrate,
)

MAX_MOMENT_BYTES = 2**30

Penalty = Annotated[float, msgspec.Meta(ge=1e-12, le=1e12)]


class QELMArchitecture(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The parameters that a study may vary.

    Attributes:
        measurement, readout, penalty, modes, depth, coupling, squeezing, displacement, phase, bins,
            shots, loss, noise, adc_bits: See `QELM`.
    """

    measurement: MeasurementScheme = "homodyne"
    readout: Literal["ridge", "logistic"] = "ridge"
    penalty: Penalty | None = None
    modes: ModeCount | None = None
    depth: Depth = 1
    coupling: Coupling = 1.0
    squeezing: Squeezing = 0.0
    displacement: Displacement = 1.0
    phase: Phase = 45.0
    bins: BinCount = 8
    shots: ShotCount | None = None
    loss: OpticalLoss = 0.0
    noise: ElectronicNoise = 0.0
    adc_bits: AdcBits | None = None

    def check_moment_memory(self, feature_count: int, stratum_count: int) -> None:
        """Raise InputError if the moments, two matrices per stratum, exceed `MAX_MOMENT_BYTES`.

        Args:
            feature_count: The number of input features.
            stratum_count: The number of classes, or 1 for a regression.
        """
        features_per_mode = {"homodyne": 5, "pnr": 2, "histogram": self.bins}[self.measurement]
        readout_width = feature_count + features_per_mode * (self.modes or feature_count)
        if (byte_count := 16 * stratum_count * readout_width**2) > MAX_MOMENT_BYTES:
            raise InputError(
                f"fitting {readout_width:,} readout features to {stratum_count:,} class(es) takes "
                f"{byte_count / 2**30:,.1f} GiB, over the limit of {MAX_MOMENT_BYTES >> 30} GiB; "
                "reduce `modes`, `bins` or the number of classes"
            )

    def draw_substrate(self, feature_count: int, seed: int) -> Substrate:
        """Return the random substrate that `seed` gives for `feature_count` inputs."""
        return Substrate.draw_random(
            feature_count,
            modes=self.modes,
            depth=self.depth,
            coupling=self.coupling,
            squeezing=self.squeezing,
            displacement=self.displacement,
            phase=self.phase,
            seed=seed,
        )


class QELMSettings(QELMArchitecture, frozen=True):
    """All parameters of a QELM.

    Attributes:
        missing, random_state: See `QELM`.
    """

    missing: MissingValue = DEFAULT_MISSING_VALUE
    random_state: Seed | None = 0


class SetQELMSettings(QELMSettings, frozen=True):
    """All parameters of a SetQELM.

    Attributes:
        element_modes, pooled_moments, modes, set_size, plain_feature_count: See `SetQELM`.
    """

    modes: Annotated[int, msgspec.Meta(ge=1, le=64)] = 12
    depth: Depth = 0
    phase: Phase = 0.0
    element_modes: Annotated[int, msgspec.Meta(ge=1, le=MAX_ELEMENT_MODES)] = 4
    pooled_moments: Annotated[int, msgspec.Meta(ge=1, le=64)] = 10
    set_size: Annotated[int, msgspec.Meta(ge=1, le=MAX_SET_SIZE)] | None = None
    plain_feature_count: Annotated[int, msgspec.Meta(ge=0, le=MAX_FEATURES)] = 0

    def __post_init__(self) -> None:
        if self.missing == 0:
            raise InputError("`missing` cannot be 0 with a set, whose padding is zero")
