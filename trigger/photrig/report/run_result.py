"""The results of a run, from which the report's sections are computed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.budget.assessment import Assessment
from photrig.design.design import Design
from photrig.report.provenance import Provenance
from photrig.report.section import Section
from photrig.report.size_curve import SizeCurve
from photrig.verify.results import VerificationResult


class ModelScores(NamedTuple):
    """The test scores of one model in a comparison.

    Attributes:
        name: The model's label in the report.
        training_event_count: The number of events on which it was trained, or None if unknown.
        scores: Its scores, shaped (events, outputs), or (events,) for one output.
    """

    name: str
    training_event_count: int | None
    scores: FloatArray


@dataclass(frozen=True, kw_only=True)
class RunResult:
    """A design, its test events, and the results of assessing and verifying it.

    Attributes:
        design: The exported design.
        X: The raw inputs of the test events, shaped (events, ports).
        y: Their class indices or targets, shaped (events,).
        weights: Their signed weights, shaped (events,).
        float_scores: The float model's scores, shaped (events, outputs), or (events,) for one
            output. None if there is only the design.
        training_event_count: The number of events on which the float model was trained, if known.
        assessment: The design's latency and resources, compared with the budget.
        model_name: The float model's label in the report.
        verification: The result of comparing each back end with the emulator, by back end.
        references: Other models to compare with.
        size_curve: The designs of the compact search, if it was run.
        leading_sections: Sections that precede the others, such as a comparison of designs.
        extra_sections: Further sections, such as the rates. They follow the accuracy section.
        provenance: The command, seeds and file digests of the run.
        rows_are_objects: Whether an event has several rows, such as one for each jet.
    """

    design: Design
    X: FloatArray
    y: FloatArray | IntArray
    weights: FloatArray
    float_scores: FloatArray | None
    training_event_count: int | None
    assessment: Assessment
    model_name: str = "QELM"
    verification: Mapping[str, VerificationResult] = field(default_factory=dict)
    references: Sequence[ModelScores] = ()
    size_curve: SizeCurve | None = None
    leading_sections: Sequence[Section] = ()
    extra_sections: Sequence[Section] = ()
    provenance: Provenance = field(default_factory=Provenance)
    rows_are_objects: bool = False

    @cached_property
    def _output_codes(self) -> IntArray:
        return self.design.evaluate(self.X)

    @cached_property
    def fixed_score_matrix(self) -> FloatArray:
        """The firmware's scores in the float model's units, shaped (events, outputs)."""
        steps = [score_format.step for score_format in self.design.score_formats]
        return self._output_codes[:, : len(steps)] * np.array(steps)

    @property
    def float_score_matrix(self) -> FloatArray:
        """The scores of the float model, which must be present, shaped (events, outputs)."""
        assert self.float_scores is not None
        return np.reshape(self.float_scores, self.fixed_score_matrix.shape)

    @property
    def accept_bits(self) -> BoolArray:
        """The firmware's accept bits, shaped (events, working points)."""
        return self._output_codes[:, len(self.design.outputs) :].astype(bool)

    @property
    def threshold_decisions(self) -> BoolArray:
        """The decisions of the thresholds alone, shaped (events, working points)."""
        return apply_thresholds(self.design, self.fixed_score_matrix)

    @property
    def row_noun(self) -> str:
        """What the rows of `X` are, in the plural."""
        return "objects" if self.rows_are_objects else "events"

    @property
    def model_scores(self) -> list[ModelScores]:
        """The firmware, any float model and the references, each shaped (events, outputs)."""
        event_count = self.training_event_count
        models = [ModelScores("Fixed point", event_count, self.fixed_score_matrix)]
        if self.float_scores is not None:
            models.append(ModelScores(f"Float ({self.model_name})", event_count, self.float_scores))
        models += self.references
        select_scores = self.design.task.select_scores
        return [model._replace(scores=select_scores(model.scores)) for model in models]


def apply_thresholds(design: Design, scores: FloatArray) -> BoolArray:
    """Return whether each score, rounded to the firmware's step, reaches each threshold.

    Args:
        design: The design whose working points are applied.
        scores: Scores in the float model's units, shaped (events, outputs).

    Returns:
        The decisions, shaped (events, working points).
    """
    points, formats = design.working_points, design.score_formats
    boundaries = [(point.threshold - 0.5) * formats[point.output].step for point in points]
    return scores[:, [point.output for point in points]] > np.array(boundaries)
