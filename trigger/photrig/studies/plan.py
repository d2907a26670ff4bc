"""Parsing and validation of study files. Every error is raised before the first run."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from photrig.errors import InputError, format_unknown_name
from photrig.events.options import MAX_FEATURES, DataOptions
from photrig.files import PathLike
from photrig.learn.parameters import parse_parameters
from photrig.optics.timing import Bench
from photrig.studies.figures import DistributionFigure, Figure, LineFigure, RocFigure
from photrig.studies.kernel_figures import KERNEL_FIGURE_KINDS
from photrig.studies.kernel_kinds import KERNEL_MODEL_KINDS
from photrig.studies.kinds import FitContext, Kind, MlpKind, QelmKind
from photrig.studies.results import StudyResult, StudyRun, get_metric_columns
from photrig.task import Task
from photrig.toml_files import read_toml

MODEL_KINDS: tuple[type[Kind], ...] = (QelmKind, MlpKind, *KERNEL_MODEL_KINDS)
FIGURE_KINDS: tuple[type[Figure], ...] = (
    LineFigure,
    DistributionFigure,
    RocFigure,
    *KERNEL_FIGURE_KINDS,
)

MAX_RESULT_COUNT = 100_000

EventCount = Annotated[int, msgspec.Meta(ge=10, le=10**9)]
ComponentCount = Annotated[int, msgspec.Meta(ge=1, le=MAX_FEATURES)]
FeatureShift = Annotated[float, msgspec.Meta(ge=-100, le=100)]
_NON_EMPTY = msgspec.Meta(min_length=1)


class StudyProtocol(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The top-level keys of a study file.

    Attributes:
        sizes: The numbers of training events.
        title: The title of the report.
        files: Data paths relative to the study file, URLs or names of public data sets.
        seeds: The number of runs per model and size.
        sampling: "fixed" gives all seeds the same events, "resampled" reshuffles the events for
            each seed, and "disjoint" gives no event to two seeds.
        validation: The number of additional validation events, as a fraction of the size.
        test: The number of test events, or "size" for as many as there are training events.
            By default, a fifth of the data set, which "disjoint" divides among the seeds.
        components: The numbers of principal components that replace the features.
        shifts: The offsets added to every feature of the test events, in standard deviations.
    """

    sizes: Annotated[tuple[EventCount, ...], _NON_EMPTY]
    title: str = "Study"
    files: tuple[str, ...] = ()
    seeds: Annotated[int, msgspec.Meta(ge=1, le=10_000)] = 5
    sampling: Literal["fixed", "resampled", "disjoint"] = "fixed"
    validation: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.25
    test: EventCount | Literal["size"] | None = None
    components: tuple[ComponentCount, ...] = ()
    shifts: Annotated[tuple[FeatureShift, ...], _NON_EMPTY] = (0.0,)

    def __post_init__(self) -> None:
        axes = {"sizes": self.sizes, "components": self.components, "shifts": self.shifts}
        for key, values in axes.items():
            if len(set(values)) < len(values):
                raise InputError(f"`{key}` lists a value twice: {list(values)}")

    @property
    def component_counts(self) -> tuple[int | None, ...]:
        """The grid axis of `components`, on which None means the original features."""
        return self.components or (None,)


@dataclass(frozen=True)
class StudyPlan:
    """A parsed study file.

    Attributes:
        path: The file.
        protocol: Its top-level keys.
        data_options: Its `[data]` table.
        bench: Its `[bench]` table.
        models: Each distinct combination of values in its `[[models]]` tables.
        figures: Its `[[figures]]` tables.
    """

    path: Path
    protocol: StudyProtocol
    data_options: DataOptions
    bench: Bench
    models: tuple[Kind, ...]
    figures: tuple[Figure, ...]

    def list_runs(self) -> list[StudyRun]:
        """Return a run for each combination of size, component count, model and seed."""
        protocol = self.protocol
        grid = product(
            protocol.sizes, protocol.component_counts, self.models, range(protocol.seeds)
        )
        return [StudyRun(model, size, components, seed) for size, components, model, seed in grid]

    def build_context(self, options: DataOptions, component_count: int | None = None) -> FitContext:
        """Return the settings that the models are fitted with.

        Args:
            options: The resolved options of the data set.
            component_count: The number of principal components, or None for the original features.
        """
        return FitContext(
            task=options.task,
            feature_count=component_count or len(options.features),
            has_validation=self.protocol.validation > 0,
            missing_value=options.missing,
            bench=self.bench,
        )

    def check(self, options: DataOptions) -> None:
        """Raise InputError if a model or figure is incompatible with the resolved `options`."""
        protocol = self.protocol
        with _annotate_errors(str(self.path)):
            if max(protocol.components, default=0) > min(len(options.features), *protocol.sizes):
                raise InputError(
                    f"{max(protocol.components)} components need at least as many features and "
                    f"training events, not {len(options.features)} and {min(protocol.sizes):,}"
                )
            for model, component_count in product(self.models, protocol.component_counts):
                with _annotate_errors(f"model {model.name}"):
                    context = self.build_context(options, component_count)
                    model.check(context, max(protocol.sizes), protocol.seeds)
            planned_results = [
                StudyResult(run, shift)
                for run in self.list_runs()
                if run.seed == 0
                for shift in protocol.shifts
            ]
            for figure in self.figures:
                with _annotate_errors(f'figure "{figure.name}"'):
                    _check_figure(figure, planned_results, options.task)


def read_plan(path: PathLike) -> StudyPlan:
    """Parse the study file at `path`, with all checks that do not depend on the data set."""
    with _annotate_errors():
        return read_toml(path, "study", partial(_parse_plan, Path(path)))


def _parse_plan(path: Path, document: dict[str, Any]) -> StudyPlan:
    tables = {key: document.pop(key, None) for key in ("data", "bench", "models", "figures")}
    protocol = _parse_struct(document, StudyProtocol, extra_keys=tuple(tables))
    with _annotate_errors("[data]"):
        data_options = _parse_struct(tables["data"] or {}, DataOptions)
    with _annotate_errors("[bench]"):
        bench = _parse_struct(tables["bench"] or {}, Bench)
    axes = protocol.sizes, protocol.component_counts, protocol.shifts, range(protocol.seeds)
    max_model_count = MAX_RESULT_COUNT // math.prod(map(len, axes))
    models: dict[Kind, None] = {}
    for number, table in enumerate(_parse_table_array(tables["models"], "models"), 1):
        with _annotate_errors(f"[[models]] number {number}"):
            for combination in _expand_grid(table, max_model_count - len(models)):
                models[_parse_tagged_struct(combination, MODEL_KINDS)] = None
    if not models:
        raise InputError('there is no model; add a [[models]] table, such as kind = "qelm"')
    figures: dict[str, Figure] = {}
    for number, table in enumerate(_parse_table_array(tables["figures"], "figures"), 1):
        with _annotate_errors(f"[[figures]] number {number}"):
            figure = _parse_tagged_struct(table, FIGURE_KINDS)
            if figures.setdefault(figure.name.lower(), figure) is not figure:
                raise InputError(f'another figure is already named "{figure.name}"')
    return StudyPlan(path, protocol, data_options, bench, tuple(models), tuple(figures.values()))


def _parse_table_array(value: Any, key: str) -> list[dict[str, Any]]:
    if value is None or (isinstance(value, list) and all(isinstance(t, dict) for t in value)):
        return value or []
    raise InputError(f"`{key}` must be an array of tables; start each with the line [[{key}]]")


def _expand_grid(table: dict[str, Any], max_count: int) -> Iterator[dict[str, Any]]:
    """Return every combination of the values that `table` gives as lists."""
    axes = {key: value if isinstance(value, list) else [value] for key, value in table.items()}
    for key, values in axes.items():
        if not values:
            raise InputError(f"`{key}` is an empty list")
    if math.prod(map(len, axes.values())) > max_count:
        raise InputError(f"the study would have over {MAX_RESULT_COUNT:,} results; split it")
    return (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))


def _parse_tagged_struct[T: msgspec.Struct](table: dict[str, Any], kinds: Sequence[type[T]]) -> T:
    kind_by_name = {str(kind.__struct_config__.tag): kind for kind in kinds}
    if "kind" not in table:
        raise InputError(f"`kind` is missing; expected one of {', '.join(kind_by_name)}")
    if str(table["kind"]) not in kind_by_name:
        raise InputError(format_unknown_name("kind", str(table["kind"]), kind_by_name))
    return _parse_struct(table, kind_by_name[table["kind"]], extra_keys=("kind",))


def _parse_struct[T: msgspec.Struct](
    table: Any, struct_type: type[T], extra_keys: tuple[str, ...] = ()
) -> T:
    if not isinstance(table, dict):
        raise InputError(f"expected a table, not {table!r}")
    known_keys = (*struct_type.__struct_fields__, *extra_keys)
    for key in table:
        if key not in known_keys:
            raise InputError(format_unknown_name("key", key, known_keys))
    return parse_parameters(table, struct_type)


def _check_figure(figure: Figure, planned_results: list[StudyResult], task: Task) -> None:
    all_settings = [result.settings for result in planned_results]
    for key, filter_values in figure.parse_filters().items():
        planned_values = [settings[key] for settings in all_settings if key in settings]
        if not planned_values:
            known_keys = dict.fromkeys(name for settings in all_settings for name in settings)
            raise InputError(format_unknown_name("key", key, known_keys))
        for value in filter_values:
            if value not in planned_values and (key, value) != ("size", "largest"):
                raise InputError(f"no run has {key} = {value!r}")
    selected = figure.select_results(planned_results)
    if not selected:
        raise InputError(f"no run matches all of `where` = {figure.where}")
    statistic_names = dict.fromkeys(
        name for result in selected for name in result.run.model.STATISTIC_NAMES
    )
    setting_keys = dict.fromkeys(key for result in selected for key in result.settings)
    figure.check([*get_metric_columns(task), "seconds", *statistic_names], list(setting_keys))


@contextmanager
def _annotate_errors(location: str = "") -> Iterator[None]:
    """Prefix each InputError with `location`, and remove the backticks around parameter names.

    Here the parameters are TOML keys, which the command line must not translate into options.
    """
    try:
        yield
    except InputError as error:
        message = re.sub(r'("[^"\n]*")|`(\w+)`', r"\1\2", str(error))
        raise InputError(f"{location}: {message}" if location else message) from None
