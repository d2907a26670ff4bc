"""The classical kernels of the kernel paper."""

from functools import reduce
from typing import Annotated

import msgspec
import numpy as np

from photrig.arrays import FloatArray
from photrig.kernels.gram import TileFiller

Gamma = Annotated[float, msgspec.Meta(ge=1e-12, le=1e3)]
Degree = Annotated[int, msgspec.Meta(ge=1, le=5)]


class Polynomial(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag="poly"):
    """The kernel (`gamma` x.y + `offset`)^`degree`. Degree 1 is the linear kernel."""

    gamma: Gamma
    degree: Degree
    offset: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0

    def build_tile_filler(self, Y: FloatArray) -> TileFiller:
        """Return the tile filler for the column events `Y`, shaped (columns, features)."""

        def fill_tile(X: FloatArray, out: FloatArray) -> None:
            base = (self.gamma * X) @ Y.T + self.offset
            out[:] = reduce(np.multiply, [base] * self.degree)  # np.power is far slower.

        return fill_tile


class RBF(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag="rbf"):
    """The kernel exp(-`gamma` |x - y|^2)."""

    gamma: Gamma

    def build_tile_filler(self, Y: FloatArray) -> TileFiller:
        """Return the tile filler for the column events `Y`, shaped (columns, features)."""
        # With these extra columns, one matrix product gives the whole exponent.
        augmented_columns = self.gamma * np.column_stack(
            [2 * Y, -(Y**2).sum(axis=1), -np.ones(len(Y))]
        )

        def fill_tile(X: FloatArray, out: FloatArray) -> None:
            np.matmul(
                np.column_stack([X, np.ones(len(X)), (X**2).sum(axis=1)]),
                augmented_columns.T,
                out=out,
            )
            np.exp(out, out=out)

        return fill_tile
