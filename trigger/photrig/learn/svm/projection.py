"""The projection of standardised features onto the circuit's angles."""

import logging
from typing import Annotated, Self

import msgspec
import numpy as np

from photrig.arrays import FloatArray
from photrig.errors import InputError

DEFAULT_MAX_QUBITS = 20

_NEGLIGIBLE_VARIANCE = 1e-10  # A non-constant standardised feature has a variance of about 1.

ProjectionCoefficient = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]

log = logging.getLogger(__name__)


class Projection(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Principal components, scaled to [-1, 1] in training: angle k is offsets[k] + axes[k] . z.

    Attributes:
        axes: Shaped (qubits, features).
        offsets: Shaped (qubits,).
    """

    axes: tuple[tuple[ProjectionCoefficient, ...], ...]
    offsets: tuple[ProjectionCoefficient, ...]

    @classmethod
    def fit(cls, z: FloatArray, qubits: int | None) -> Self:
        """Compute the principal components.

        Args:
            z: Standardised features, shaped (events, features).
            qubits: The number of angles. None keeps every component with non-zero variance, up to
                `DEFAULT_MAX_QUBITS`.
        """
        if qubits is not None and qubits > z.shape[1]:
            raise InputError(
                f"`qubits` must be at most the {z.shape[1]} feature(s) of the events, not {qubits}"
            )
        # scikit-learn's PCA does the same, but importing sklearn.decomposition makes a whole
        # `photrig fit` of 1,000 events 22% slower (3.28 s of CPU time instead of 2.69 s).
        centred = z - z.mean(axis=0)
        variances, vectors = np.linalg.eigh(centred.T @ centred / len(z))
        rank = int((variances > _NEGLIGIBLE_VARIANCE).sum())
        qubits = qubits or max(1, min(rank, DEFAULT_MAX_QUBITS))
        if rank < qubits:
            log.info(
                "The features have rank %d, so %d qubits get the angle 0.", rank, qubits - rank
            )
        axes = vectors.T[::-1][: min(rank, qubits)]
        # The kernel depends on an axis's sign, which LAPACK does not define.
        axes = axes * np.sign(np.take_along_axis(axes, np.abs(axes).argmax(1)[:, None], axis=1))
        components = z @ axes.T
        scale = 2 / np.ptp(components, axis=0)
        offsets = -1 - scale * components.min(axis=0)
        padding = (0, qubits - len(axes))
        axes = np.pad(axes * scale[:, None], (padding, (0, 0)))
        return cls(tuple(map(tuple, axes.tolist())), tuple(np.pad(offsets, padding).tolist()))

    def transform(self, z: FloatArray) -> FloatArray:
        """Return the angles (events, qubits) for standardised features `z` (events, features)."""
        return z @ np.transpose(self.axes) + self.offsets
