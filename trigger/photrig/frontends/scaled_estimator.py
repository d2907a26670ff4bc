"""A photrig estimator behind a scaler, as in Pipeline(StandardScaler(), QELM())."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from photrig.arrays import FloatArray
from photrig.learn.protocol import FloatModel, ModelMetadata
from photrig.learn.ramps import Ramp
from photrig.learn.standardise import Standardiser


@dataclass(frozen=True)
class ScaledEstimator:
    """An estimator applied to X * gains + offsets.

    Attributes:
        estimator: The fitted estimator.
        gains: Positive factors, shaped (features,).
        offsets: Shaped (features,).
    """

    estimator: FloatModel
    gains: FloatArray
    offsets: FloatArray

    @property
    def input_count(self) -> int:
        """The number of features."""
        return len(self.gains)

    @property
    def output_count(self) -> int:
        """The number of scores."""
        return self.estimator.get_metadata().task.output_count

    def compute_scores(self, X: FloatArray) -> FloatArray:
        """Return the scores (events, outputs) for raw features `X` (events, features)."""
        return self.estimator.compute_scores(X * self.gains + self.offsets)

    def scale_inputs(self, gains: FloatArray, offsets: FloatArray) -> Self:
        """Return this function applied to X * `gains` + `offsets`, both shaped (features,)."""
        return replace(self, gains=self.gains * gains, offsets=self.offsets + self.gains * offsets)

    def update_metadata(self, metadata: ModelMetadata) -> ModelMetadata:
        """Return `metadata` with the estimator's own clip and ramps, in the raw features' units."""
        own = self.estimator.get_metadata()
        center = (own.standardiser.center - self.offsets) / self.gains
        widths = np.divide([own.standardiser.scale, own.standardiser.half_width], self.gains)
        scale, half_width = map(tuple, widths.tolist())
        fill, missing = metadata.standardiser.fill, metadata.standardiser.missing
        return replace(
            metadata,
            standardiser=Standardiser(fill, tuple(center.tolist()), scale, half_width, missing),
            ramps=tuple(map(self._convert_ramp, own.ramps)),
            readout=own.readout,
        )

    def _convert_ramp(self, ramp: Ramp) -> Ramp:
        gain, offset = float(self.gains[ramp.feature]), float(self.offsets[ramp.feature])
        return Ramp(
            ramp.feature,
            (ramp.start - offset) / gain,
            ramp.direction,
            ramp.length and ramp.length / gain,
            tuple(slope * gain for slope in ramp.slopes),
        )
