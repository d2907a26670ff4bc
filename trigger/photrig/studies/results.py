"""The runs of a study, their results, and the grouping and labelling of results."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
import numpy as np

from photrig.studies.kinds import Kind
from photrig.task import BinaryClassification, Task

GRID_AXES = ("size", "components", "shift")
# The signal efficiencies at which each run's ROC curve is stored.
ROC_EFFICIENCY_GRID = np.linspace(0, 1, 101)


class StudyRun(msgspec.Struct, frozen=True):
    """The settings of one fit.

    Attributes:
        model: The model kind and its parameters.
        size: The number of training events.
        components: The number of principal components, or None for the original features.
        seed: The seed of the model and, unless the sampling is "fixed", of the split.
    """

    model: Kind
    size: int
    components: int | None
    seed: int


class StudyScore(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The measurements of one run on test events. The field names are keys in the run cache.

    Attributes:
        measured: Metrics and model statistics, by column name.
        mistag: The mistag at each efficiency of ROC_EFFICIENCY_GRID. Only for two classes.
    """

    measured: dict[str, float]
    mistag: tuple[float, ...] = ()


@dataclass(frozen=True)
class StudyResult:
    """The outcome of one run for one shift of the test events.

    Attributes:
        run: The settings of the fit.
        shift: The offset added to every test feature, in standard deviations.
        score: The measurements. Empty if the run was skipped.
        skip_reason: Why the run was skipped, as a verb phrase. Empty if it was not.
    """

    run: StudyRun
    shift: float
    score: StudyScore = field(default_factory=lambda: StudyScore({}))
    skip_reason: str = ""

    @property
    def settings(self) -> dict[str, Any]:
        """The model's kind and parameters, and the grid axes. The seed is not included."""
        run = self.run
        axes = {"size": run.size, "components": run.components, "shift": self.shift}
        return {"kind": run.model.name, **msgspec.structs.asdict(run.model), **axes}

    def get(self, column: str) -> Any:
        """Return the measurement or setting named `column`, or None if the model has neither."""
        return self.score.measured.get(column, self.settings.get(column))


def get_metric_columns(task: Task) -> tuple[str, ...]:
    """Return the names of the metrics of `task`. The first is plotted by default."""
    if isinstance(task, BinaryClassification):
        return "accuracy", "auc", "significance"
    return ("accuracy", "auc") if task.is_classification else ("rms",)


def group_results(
    results: Sequence[StudyResult], ignored_settings: Collection[str] = ()
) -> dict[str, list[StudyResult]]:
    """Group results by their settings, in order, under labels such as "mlp hidden=2".

    A label contains the grid axes that vary and the parameters that any model of the same kind
    overrides. It omits a default value that disables an effect, such as a loss of 0.

    Args:
        results: The results to group.
        ignored_settings: The settings that may differ within a group.
    """
    overridden_by_any_model = {
        (result.run.model.name, key)
        for result in results
        for key in _list_overridden_fields(result.run.model)
    }
    varying_axes = [axis for axis in GRID_AXES if len({r.get(axis) for r in results}) > 1]
    groups = defaultdict(list)
    for result in results:
        kind, overridden = result.run.model.name, _list_overridden_fields(result.run.model)
        label_parts = [
            value if isinstance(value, str) else f"{key}={format_setting_value(value)}"
            for key, value in result.settings.items()
            if key not in ignored_settings
            and value is not None
            and (
                key in varying_axes
                or key in overridden
                or (value and (kind, key) in overridden_by_any_model)
            )
        ]
        groups[" ".join([kind, *label_parts])].append(result)
    return dict(groups)


def compute_mean_and_std(values: Iterable[float]) -> tuple[float, float | None]:
    """Return the mean and sample standard deviation of `values`; the latter is None for one."""
    array = np.fromiter(values, float)
    return float(array.mean()), float(array.std(ddof=1)) if len(array) > 1 else None


def format_setting_value(value: float) -> str:
    """Format `value` with all of its digits, and without a trailing ".0"."""
    return str(value).removesuffix(".0")


def _list_overridden_fields(model: Kind) -> list[str]:
    fields = msgspec.structs.fields(model)
    return [item.name for item in fields if getattr(model, item.name) != item.default]
