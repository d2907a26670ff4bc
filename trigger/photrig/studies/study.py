"""Parallel, resumable execution of a study: every model at every size and seed."""

import hashlib
import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import asdict

from photrig import progress
from photrig.design.file_units import check_units_across_files
from photrig.errors import InputError
from photrig.events import cluster, public_datasets
from photrig.events.dataset import Dataset, open_dataset
from photrig.events.events import Events
from photrig.events.options import DataOptions, DataRequest
from photrig.files import PathLike, stage_directory
from photrig.learn.chunks import subsample_by_group
from photrig.learn.leakage import check_feature_leakage
from photrig.serialization import read_document, write_document
from photrig.studies.plan import StudyPlan, read_plan
from photrig.studies.results import StudyResult, StudyRun, StudyScore
from photrig.studies.sampling import EventSampler
from photrig.studies.tables import build_summary_table, format_skip_messages, write_results
from photrig.studies.trial import Trial, run_trial

TrialMapper = Callable[
    [Callable[[Trial], list[StudyScore]], Iterable[Trial]], Iterable[list[StudyScore]]
]
# The events that have been read, by data paths and resolved options.
_EventCache = dict[tuple[tuple[str, ...], DataOptions], Events]

RUN_CACHE_DIRECTORY = ".runs"
MAX_LOCAL_WORKERS = 8  # The machine may be shared, so more workers need an explicit request.
RUN_FORMAT_VERSION = 1

_LEAKAGE_CHECK_EVENT_COUNT = 2**16

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Study:
    """A validated study file with its data, as returned by `open_study`.

    Attributes:
        plan: The parsed study file.
        dataset: The data set's files and resolved options.
        events: All events of the data set.
    """

    plan: StudyPlan
    dataset: Dataset
    events: Events

    def run(
        self, output_directory: PathLike, mapper: TrialMapper = cluster.map_items
    ) -> list[StudyResult]:
        """Execute the runs that are not cached yet, and write the tables and plots.

        Args:
            output_directory: The directory of the results and of the run cache.
            mapper: Applies a function to each trial, and returns the results in order.

        Returns:
            A result for each run and shift, including the skipped runs.
        """
        if Path(output_directory).is_file():
            raise InputError(f'`output_directory` "{output_directory}" is a file, not a directory')
        sampler = EventSampler(self.events, self.plan.protocol, self.dataset.options.task)
        runs = self.plan.list_runs()
        # Sorted by seed, because the sampler caches only one permutation.
        skip_reasons = {
            (size, seed): sampler.get_skip_reason(size, seed)
            for seed, size in sorted({(run.seed, run.size) for run in runs})
        }
        cache_directory = Path(output_directory, RUN_CACHE_DIRECTORY)
        shared_key = self._build_shared_cache_key()
        cache_paths = {
            run: cache_directory / f"{_compute_digest(shared_key, run)}.json"
            for run in runs
            if not skip_reasons[run.size, run.seed]
        }
        self._execute_pending_runs(cache_paths, sampler, mapper)
        results = [
            StudyResult(run, shift, score, skip_reasons[run.size, run.seed])
            for run in runs
            for shift, score in zip(
                self.plan.protocol.shifts, self._read_scores(cache_paths.get(run)), strict=True
            )
        ]
        with stage_directory(output_directory, "study") as staging_directory:
            write_results(staging_directory, self.plan, self.dataset, len(self.events), results)
        return results

    def _execute_pending_runs(
        self, cache_paths: dict[StudyRun, Path], sampler: EventSampler, mapper: TrialMapper
    ) -> None:
        pending_runs = [run for run, path in cache_paths.items() if not path.exists()]
        pending_runs.sort(key=lambda run: run.seed)
        if cached_count := len(cache_paths) - len(pending_runs):
            log.info("Reusing the saved results of %d of %d runs.", cached_count, len(cache_paths))
        trials = (
            Trial(
                run,
                self.plan.build_context(self.dataset.options, run.components),
                sampler.build_split(run.size, run.seed),
                self.plan.protocol.shifts,
            )
            for run in pending_runs
        )
        scores_by_run = progress.track_progress(
            mapper(run_trial, trials), self.plan.path.name, len(pending_runs)
        )
        for run, scores in zip(pending_runs, scores_by_run, strict=True):
            write_document(cache_paths[run], "study run", RUN_FORMAT_VERSION, scores)

    def _read_scores(self, cache_path: Path | None) -> list[StudyScore]:
        """Return a run's score for each shift. A skipped run has no path, and empty scores."""
        if cache_path is None:
            return [StudyScore({})] * len(self.plan.protocol.shifts)
        return read_document(cache_path, "study run", RUN_FORMAT_VERSION, list[StudyScore])

    def _build_shared_cache_key(self) -> list[object]:
        """Return everything that a run's scores depend on, apart from the `StudyRun` itself."""
        protocol, events = self.plan.protocol, self.events
        arrays = events.X, events.y, events.weights, events.group_keys
        test_size_depends_on_seeds = protocol.test is None and protocol.sampling == "disjoint"
        return [
            version("photrig"),
            [hashlib.sha256(np.ascontiguousarray(array).data).hexdigest() for array in arrays],
            self.plan.build_context(self.dataset.options),
            protocol.sampling,
            protocol.validation,
            protocol.test,
            protocol.seeds if test_size_depends_on_seeds else None,
            protocol.shifts,
        ]


def open_study(path: PathLike, data: DataRequest | None = None) -> Study:
    """Parse and validate a study file, and read its data set into memory.

    Args:
        path: The study's TOML file.
        data: Files and data options that override those of the study file.
    """
    return _load_study(path, data or DataRequest(), {})


def run_studies(
    paths: Sequence[PathLike],
    data: DataRequest,
    output_directory: PathLike,
    *,
    use_all_cores: bool = False,
) -> Iterator[str]:
    """Validate all study files, then run each one and yield its summary as text.

    Args:
        paths: The studies' TOML files.
        data: Files and data options that override those of every study file.
        output_directory: The directory of the results. Several studies get a subdirectory each.
        use_all_cores: Whether to start a local cluster of up to MAX_LOCAL_WORKERS processes.
            Otherwise the enclosing `cluster.using` applies.
    """
    names = [Path(path).stem for path in paths]
    if duplicate := next((name for name in names if names.count(name) > 1), None):
        raise InputError(
            f'two study files have the same name, "{duplicate}", and would share a directory'
        )
    pending_studies = _load_studies(paths, data)
    worker_count = min(os.process_cpu_count() or 1, MAX_LOCAL_WORKERS)
    with cluster.using(workers=worker_count) if use_all_cores else nullcontext():
        while pending_studies:
            study = pending_studies.popleft()  # Releases the previous study's events.
            directory = Path(output_directory, study.plan.path.stem if len(paths) > 1 else "")
            results = study.run(directory)
            lines = (
                study.plan.protocol.title,
                str(build_summary_table(results)),
                *format_skip_messages(results),
            )
            yield "\n".join([*filter(None, lines), f"Report: {directory / 'report.html'}"])


def _load_studies(paths: Sequence[PathLike], data: DataRequest) -> deque[Study]:
    """Load several studies. Those with equal files and data options share their events."""
    event_cache: _EventCache = {}
    return deque(_load_study(path, data, event_cache) for path in paths)


def _load_study(path: PathLike, data: DataRequest, event_cache: _EventCache) -> Study:
    plan = read_plan(path)
    # Files that override the study's own may lack its weight and event ID columns. Passed as saved
    # options, these are dropped with a log message instead of an error.
    file_options = asdict(plan.data_options)
    optional = {key: file_options[key] for key in ("weight", "event_id") if data.files}
    options = _merge_data_options(plan.data_options, data, excluded_keys=optional)
    own_paths = tuple(_resolve_data_path(plan.path, name) for name in plan.protocol.files)
    request = replace(data, paths=data.paths if data.files else own_paths, options=options)
    dataset = open_dataset(request, DataOptions(**optional))
    plan.check(dataset.options)
    cache_key = tuple(map(str, request.paths)), dataset.options
    if cache_key not in event_cache:
        event_cache[cache_key] = dataset.read()
    events = event_cache[cache_key]
    check_units_across_files(
        dataset.summaries.files or (), dataset.features, request.skip_range_check
    )
    if not options.features:
        strata = dataset.options.task.get_strata(events.y)
        rows, _ = subsample_by_group(strata, _LEAKAGE_CHECK_EVENT_COUNT)
        check_feature_leakage(events[rows], dataset)
    return Study(plan, dataset, events)


def _merge_data_options(
    file_options: DataOptions, data: DataRequest, excluded_keys: Iterable[str]
) -> DataOptions:
    """Override a study file's options with the explicit options of `data`.

    If `data` defines a different task, all of the file's task options are discarded.
    """
    explicit = {
        key: value for key, value in asdict(data.options).items() if data.has_explicit_option(key)
    }
    discarded_keys = set(excluded_keys)
    if data.signal_files or explicit.keys() & {"classes", "target"}:
        discarded_keys |= {"signal", "background", "classes", "target"}
    if explicit.keys() & {"signal", "background"}:
        discarded_keys |= {"classes", "target"}
    if data.signal_files:
        discarded_keys.add("label")
    inherited = {k: v for k, v in asdict(file_options).items() if k not in discarded_keys}
    non_features = (*data.options.drop, data.options.target)
    inherited["features"] = tuple(n for n in file_options.features if n not in non_features)
    inherited["drop"] = tuple(n for n in file_options.drop if n not in data.options.features)
    concatenated = {key: inherited[key] + explicit.get(key, ()) for key in ("define", "drop")}
    return DataOptions(**inherited | explicit | concatenated)


def _resolve_data_path(study_path: Path, name: str) -> str:
    """Resolve a path relative to the study file. URLs and data set names are unchanged."""
    if "://" in name or name.startswith(public_datasets.PUBLIC_DATASET_PREFIX):
        return name
    return str(study_path.parent / name)


def _compute_digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:32]
