"""The results that the functions for notebooks return."""

from dataclasses import dataclass

from photrig.design.design import Design
from photrig.display import Displayable
from photrig.metrics.performance import TriggerPerformance, WorkingPointResult
from photrig.verify.results import VerificationResult, compute_exit_status


class VerificationResults(Displayable, dict[str, VerificationResult]):
    """The result of comparing each back end with the emulator, by its name."""

    @property
    def passed(self) -> bool:
        """Whether at least one back end matched every bit, and none differed."""
        return compute_exit_status(self.values()) == 0


@dataclass(frozen=True, repr=False)
class RateMeasurement(Displayable):
    """A design and the measured performance of its working points.

    Attributes:
        design: The design that the figures describe, with any new thresholds.
        performance: The rates, efficiencies and curves.
    """

    design: Design
    performance: TriggerPerformance

    @property
    def working_points(self) -> tuple[WorkingPointResult, ...]:
        """The threshold, rate and efficiency of each working point."""
        return self.performance.working_points
