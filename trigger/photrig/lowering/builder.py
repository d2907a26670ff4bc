"""The interface between the width search and whatever builds a model's design at given widths."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields
from typing import ClassVar, Protocol, Self, runtime_checkable

from photrig.arrays import FloatArray
from photrig.design.design import Design
from photrig.ir.operations import Affine
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.lowering.widths import NARROWING_ORDER, Widths

# Whether a design meets the goal's limits on loss, when these are multiplied by the factor.
type ToleranceCheck = Callable[[Design, float], bool]


class DesignBuilder(ABC):
    """Builds the designs of one model at any widths.

    Attributes:
        calibration: The model's training and validation events.
        ideal_scores: The scores of `calibration` at unlimited widths, shaped (events, outputs).
        width_names: The fields of `Widths` that `build_design` uses, by decreasing cost of a bit.
        is_prunable: Whether `prune_terms` has any effect.
        error_fractions: If given, the fraction of the allowed squared error that each width gets.
            The search then sets each width separately, which takes far fewer designs.
    """

    calibration: CalibrationSet
    ideal_scores: FloatArray
    width_names: tuple[str, ...] = NARROWING_ORDER
    is_prunable: bool = False
    error_fractions: ClassVar[Mapping[str, float]] = {}

    @abstractmethod
    def build_design(self, widths: Widths) -> Design:
        """Return the design with these `widths`. Its last layer gives the scores."""

    def search_designs(self, is_within_tolerance: ToleranceCheck) -> Iterator[Design] | None:
        """Return designs in order of preference, or None to leave that to the search over widths.

        Args:
            is_within_tolerance: The check that the first design must pass.
        """
        return None

    def prune_terms(self, relative_lut_penalty: float) -> Self:
        """Return a copy without the terms and digits whose benefit is below their penalty.

        Args:
            relative_lut_penalty: The mean squared residual that saving one LUT is worth, as a
                fraction of the scores' variance.
        """
        return self

    def get_tail_probes(self) -> tuple[FloatArray, FloatArray]:
        """Return synthetic events at which a regression must stay accurate; by default none.

        Returns:
            Their raw features (probes, features), and their ideal scores (probes, outputs).
        """
        return self.calibration.X[:0], self.ideal_scores[:0]

    def list_width_names(self) -> list[str]:
        """Return `width_names` in the order of the fields of `Widths`."""
        return [field.name for field in fields(Widths) if field.name in self.width_names]


@runtime_checkable
class SelfLoweringModel(Protocol):
    """A `FloatModel` that builds its own layers, under the common width search."""

    def create_design_builder(self, calibration: CalibrationSet, goal: Goal) -> DesignBuilder:
        """Return the builder of this model's designs.

        Args:
            calibration: The training and validation events.
            goal: The builder must honour or refuse its `input_formats` and `reloadable`.
        """


def has_nonzero_readout(design: Design) -> bool:
    """Return whether the last layer of `design` is anything but an `Affine` without weights."""
    readout = design.layers[-1]
    return not isinstance(readout, Affine) or any(map(any, readout.weights))
