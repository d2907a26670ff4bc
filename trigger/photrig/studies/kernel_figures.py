"""The figure kinds of the kernel paper."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from typing import TYPE_CHECKING, override

import numpy as np

from photrig.report.style import COLOURS
from photrig.studies.figures import (
    LineFigure,
    RocFigure,
    add_labels_and_legend,
    iterate_styled_groups,
)
from photrig.studies.results import GRID_AXES, ROC_EFFICIENCY_GRID, StudyResult, StudyScore

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class DifferenceFigure(LineFigure, frozen=True, tag="difference"):
    """The first model's `y` minus each other model's on the same events, against `x`."""

    @override
    def draw(self, results: Sequence[StudyResult], axes: Axes) -> None:
        reference_label, reference_group, _ = next(
            iterate_styled_groups(results, ignored_setting=self.along or self.x)
        )
        reference_model = reference_group[0].run.model
        reference_values = {
            _get_split_key(result): result.get(self.y)
            for result in results
            if result.run.model == reference_model
        }
        differences = []
        for result in results:
            reference, value = reference_values.get(_get_split_key(result)), result.get(self.y)
            if result.run.model != reference_model and reference is not None and value is not None:
                score = StudyScore(result.score.measured | {self.y: reference - value})
                differences.append(replace(result, score=score))
        super().draw(differences, axes)
        axes.axhline(0, color="grey", lw=0.8)
        axes.set_ylabel(f"{axes.get_ylabel()}: {reference_label} minus the other")


class SignificanceFigure(RocFigure, frozen=True, tag="significance"):
    """The gain in S / sqrt(B) over no selection, from the mean ROC curve."""

    @override
    def draw(self, results: Sequence[StudyResult], axes: Axes) -> None:
        for label, group, style in iterate_styled_groups(results):
            mistags = np.array([result.score.mistag for result in group])
            # B cannot be estimated at an efficiency at which a run passes no background event.
            has_background = (mistags > 0).all(axis=0)
            efficiencies = ROC_EFFICIENCY_GRID[has_background]
            gains = efficiencies / np.sqrt(mistags[:, has_background].mean(axis=0))
            axes.plot(efficiencies, gains, label=label, **style)
        add_labels_and_legend(axes, "Signal efficiency", "Gain in S/√B")


class RocBySeedFigure(RocFigure, frozen=True, tag="roc_by_seed"):
    """The ROC curve of every run, with a colour per seed and a line style per model."""

    @override
    def draw(self, results: Sequence[StudyResult], axes: Axes) -> None:
        line_styles = cycle(("-", "--", ":", "-."))
        for label, group, _ in iterate_styled_groups(results):
            line_style = next(line_styles)
            axes.plot([], [], color="black", ls=line_style, label=label)
            for result in group:
                colour = COLOURS[result.run.seed % len(COLOURS)]
                rejection = 1 - np.array(result.score.mistag)
                axes.plot(ROC_EFFICIENCY_GRID, rejection, color=colour, ls=line_style)
        add_labels_and_legend(axes, "Signal efficiency", "Background rejection")


KERNEL_FIGURE_KINDS = (DifferenceFigure, SignificanceFigure, RocBySeedFigure)


def _get_split_key(result: StudyResult) -> tuple[object, ...]:
    """Return a key that is equal for results with the same training and test inputs."""
    return result.run.seed, *map(result.get, GRID_AXES)
