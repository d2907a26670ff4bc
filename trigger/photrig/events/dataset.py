"""A data set: files and options, read whole, as a subsample or chunk by chunk."""

import hashlib
import logging
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import batched, chain
from typing import NamedTuple

import fsspec
import numpy as np

from photrig import progress
from photrig.arrays import FloatArray
from photrig.events import cluster, file_order, option_resolution, public_datasets
from photrig.events.bookkeeping import (
    BookkeepingColumns,
    BookkeepingSample,
    BookkeepingSearch,
    scan_bookkeeping_columns,
)
from photrig.events.cache import CacheRecorder, EventCache
from photrig.events.chunk import ColumnChunk
from photrig.events.column_resolution import resolve_columns
from photrig.events.event_builder import EventBuilder, RowStatistics
from photrig.events.events import Events
from photrig.events.file_summaries import (
    FileSummaryRecorder,
    FileSummaryStore,
    read_unvalidated_column,
)
from photrig.events.formats.set_columns import add_set_columns
from photrig.events.option_resolution import replace_options
from photrig.events.options import DEFAULT_CHUNK_SIZE, DataOptions, DataRequest, SplitRule
from photrig.events.read_plan import ReadPlan
from photrig.events.reader_pool import ReaderPool
from photrig.events.set_resolution import complete_set_size
from photrig.events.sources import DataSource, find_sources
from photrig.events.split_inference import SplitInference
from photrig.events.subsample import StratifiedSubsampler
from photrig.events.value_summary import sample_values

_MAX_IDLE_READERS = 8  # Each holds a file descriptor and the file's metadata.
# The search for copies reads a data set of up to this size in full, and some rows of a larger one.
_MAX_PREFETCHED_VALUES = 2**23
_INSPECTED_ROW_COUNT = 2**16

log = logging.getLogger(__name__)


@dataclass
class Dataset:
    """Event files that `open_dataset` has found and checked for the required columns.

    Once `read(limit)` has returned every row, `read` and `map` use a copy in memory. So do those of
    `include_rejected_rows()`, unless the chunks with rejected rows have more than `limit` rows.

    Attributes:
        request: The files and options as the user gave them.
        event_builder: The conversion from columns to events, with the resolved options.
        read_plans: One plan for each file, in reading order.
        column_names: The columns of the first file, and the defined ones.
        row_count: The number of rows of events. It is 0 until they have been read.
        summaries: The distribution of each file's features, which the first pass records.
    """

    request: DataRequest
    event_builder: EventBuilder
    read_plans: Sequence[ReadPlan]
    column_names: tuple[str, ...]
    row_count: int = field(default=0, init=False)
    _prefetched_chunks: list[ColumnChunk] | None = field(
        default=None, init=False, repr=False, compare=False
    )
    # These three are shared with every copy that `replace` makes.
    summaries: FileSummaryStore = field(default_factory=FileSummaryStore, repr=False, compare=False)
    _cache: EventCache = field(default_factory=EventCache, repr=False, compare=False)
    _logged_keys: set[str] = field(default_factory=set, repr=False, compare=False)

    @property
    def options(self) -> DataOptions:
        """The resolved options."""
        return self.event_builder.options

    @property
    def features(self) -> tuple[str, ...]:
        """The name or formula of each column of `Events.X`."""
        return self.options.features

    @property
    def paths(self) -> tuple[str, ...]:
        """The event files and file lists that are read, which no output may overwrite."""
        file_lists = [name[1:] for name in map(str, self.request.files) if name.startswith("@")]
        return (*(plan.source.url.removeprefix("file://") for plan in self.read_plans), *file_lists)

    @property
    def has_objects(self) -> bool:
        """Whether the rows are the objects in each entry's lists."""
        return any(plan.object_list_columns for plan in self.read_plans)

    @property
    def has_grouped_rows(self) -> bool:
        """Whether several rows may belong to one event."""
        return self.has_objects or bool(self.options.event_id)

    @property
    def chunk_count(self) -> int | None:
        """The approximate number of chunks, or None if a file does not store its length."""
        counts = [plan.chunk_count for plan in self.read_plans]
        return None if None in counts else sum(filter(None, counts))

    def include_rejected_rows(self) -> Dataset:
        """Return a copy that also yields the rejected rows, with `Events.selected` false."""
        return replace(self, event_builder=replace(self.event_builder, keep_rejected=True))

    def select_extra_columns(self, names: Sequence[str]) -> Dataset:
        """Return a data set with the columns or formulas `names` in `Events.columns`.

        It is this data set if that has them all. Otherwise it is a copy that reads the files again.
        """
        present = self.event_builder.extra_columns
        if {*names} <= {*present}:
            return self
        builder = replace(self.event_builder, extra_columns=(*present, *names))
        return replace(self, event_builder=builder, read_plans=self._plan_columns(builder))

    def select_inputs(self, features: tuple[str, ...], cut: str | None) -> Dataset:
        """Return a copy that reads other `features` with another `cut`, and keeps every split.

        `features` must start with this data set's, or be the first of them.
        """
        options = replace_options(self.options, features=features, cut=cut)
        builder = replace(self.event_builder, options=options)
        plans = self._plan_columns(builder)
        return Dataset(
            self.request, builder, plans, self.column_names, _logged_keys=self._logged_keys
        )

    def map_column_chunks[T](
        self, function: Callable[[ColumnChunk], T], description: str = "Reading"
    ) -> Iterator[T]:
        """Read the files and yield `function`'s result for each chunk of columns, in order.

        `description` labels the progress bar.
        """
        if self.summaries.files is not None:
            yield from self._map_chunks(function, description)
            return
        features, missing, layout = self.features, self.options.missing, self.options.set_layout

        def process_chunk(chunk: ColumnChunk) -> tuple[T, DataSource, FloatArray]:
            columns = [read_unvalidated_column(chunk, name) for name in features]
            return function(chunk), chunk.source, sample_values(columns, missing, layout)

        recorder = FileSummaryRecorder(self.summaries, layout)
        for result, source, sample in self._map_chunks(process_chunk, description):
            recorder.add_sample(source, sample)
            yield result
        recorder.finish_pass()

    def map[T](self, function: Callable[[Events], T], description: str = "Reading") -> Iterator[T]:
        """Yield a function's result for each chunk of events, in order.

        Args:
            function: Must not modify its argument, which may be cached. A chunk may be empty, and
                its `X` may be float32 and in C or Fortran order.
            description: The label of the progress bar.
        """
        chunks = self._get_cached_chunks()
        if chunks is None:
            for result, _, _ in self._stream_events(function, description):
                yield result
            return
        results: Iterator[T] = map(function, chunks)
        if cluster.is_cluster_enabled():
            batch_size = max(DEFAULT_CHUNK_SIZE // self.request.chunk_size, 1)
            batches = batched(chunks, batch_size, strict=False)
            results = chain.from_iterable(
                cluster.map_items(lambda batch: list(map(function, batch)), batches)
            )
        yield from progress.track_progress(results, description, len(chunks))

    def read(self, limit: int | None = None) -> Events:
        """Return all events, or a seeded subsample of at most `limit` rows, with `X` in float64.

        The subsample reduces the largest classes first and scales their weights up.
        """
        if limit is not None:
            events = self._read_subsample(limit)
        else:
            events = Events.concatenate(
                self._get_cached_chunks() or list(self.map(lambda events: events))
            )
        return replace(events, X=np.ascontiguousarray(events.X, np.float64))

    def compute_file_digests(self) -> dict[str, str]:
        """Return the hexadecimal SHA-256 digest of each file, by path."""
        urls = {plan.source.path: plan.source.url for plan in self.read_plans}
        names = [
            "embedded jets" if path == public_datasets.EMBEDDED_JETS_PATH else path for path in urls
        ]
        return dict(zip(names, cluster.map_items(_compute_digest, urls.values()), strict=True))

    def _plan_columns(self, builder: EventBuilder) -> list[ReadPlan]:
        sources = [plan.source for plan in self.read_plans]
        files = _plan_reads(sources, builder, self.request.chunk_size, _create_reader_pool())
        return [file.plan for file in files]

    def _prefetch_chunks(self) -> tuple[list[ColumnChunk], bool]:
        """Return the first chunks and whether they are all. If so, the next pass uses them."""
        max_row_count = _MAX_PREFETCHED_VALUES // max(len(self.features), 16)
        ranges = (bounds for plan in self.read_plans for bounds in plan.entry_ranges)
        if sum(stop - start for start, stop in ranges if stop) > max_row_count:
            max_row_count = min(max_row_count, _INSPECTED_ROW_COUNT)
        chunks, row_count = [], 0
        with closing(self._map_plans(self.read_plans, lambda chunk: chunk, "Reading")) as stream:
            for chunk in stream:
                chunks.append(chunk.select_rows(np.arange(len(chunk)) < max_row_count - row_count))
                if (row_count := row_count + len(chunk)) > max_row_count:
                    return chunks, False
        self._prefetched_chunks = None if cluster.is_cluster_enabled() else chunks
        return chunks, True

    def _map_chunks[T](self, function: Callable[[ColumnChunk], T], description: str) -> Iterator[T]:
        chunks, self._prefetched_chunks = self._prefetched_chunks, None
        if chunks is None or cluster.is_cluster_enabled():
            return self._map_plans(self.read_plans, function, description)
        return map(function, chunks)

    def _map_plans[T](
        self, plans: Sequence[ReadPlan], function: Callable[[ColumnChunk], T], description: str
    ) -> Generator[T]:
        results: Iterator[tuple[T, tuple[str, ...]]]
        if cluster.is_cluster_enabled():
            tasks = (task for plan in plans for task in plan.split_into_tasks())
            results = chain.from_iterable(
                cluster.map_items(lambda task: list(_map_plan(function, task)), tasks)
            )
        else:
            results = chain.from_iterable(_map_plan(function, plan) for plan in plans)
        for result, warnings in progress.track_progress(results, description, self.chunk_count):
            self._log_once(logging.WARNING, {message: message for message in warnings})
            yield result

    def _read_subsample(self, limit: int) -> Events:
        stratum_count = self.options.task.stratum_count if self.event_builder.labelled else 1
        subsampler = StratifiedSubsampler(limit, stratum_count)
        if chunks := self._get_cached_chunks():
            for chunk in chunks:
                subsampler.add_events(*subsampler.prefilter(chunk))
            return subsampler.collect_events()
        # The prefilter passes every row until there are more than `limit`, when recording ends.
        recorder = CacheRecorder(limit)
        results = self._stream_events(subsampler.prefilter, "Reading", max_retained_entries=limit)
        for (events, stratum_counts), columns, is_filtered in results:
            recorder.add_chunk(events, columns, is_filtered=is_filtered)
            subsampler.add_events(events, stratum_counts)
        self._cache.store_chunks(self.event_builder, recorder)
        return subsampler.collect_events()

    def _get_cached_chunks(self) -> list[Events] | None:
        chunks = self._cache.get_chunks(self.event_builder)
        if chunks is not None:
            self.row_count = sum(map(len, chunks))
        return chunks

    def _stream_events[T](
        self, function: Callable[[Events], T], description: str, max_retained_entries: int = 0
    ) -> Iterator[tuple[T, ColumnChunk | None, bool]]:
        """Yield each chunk's result, its columns if retained, and whether rows were filtered out.

        Columns are retained for filtered chunks within the first `max_retained_entries` of a file.
        """
        builder = self.event_builder

        def process_chunk(chunk: ColumnChunk) -> tuple[T, ColumnChunk | None, bool, RowStatistics]:
            events, statistics = builder.build_events(chunk)
            is_filtered = not builder.keep_rejected and bool(
                statistics.rejected_count or statistics.missing_target_count
            )
            is_retained = is_filtered and chunk.entry_indices[-1] < max_retained_entries
            return function(events), chunk.copy() if is_retained else None, is_filtered, statistics

        total = RowStatistics()
        chunk_results = self.map_column_chunks(process_chunk, description)
        for result, columns, is_filtered, statistics in chunk_results:
            total += statistics
            yield result, columns, is_filtered
        total.check_counts(self.options)
        self._log_once(logging.INFO, total.describe_excluded_rows(self.options))
        self.row_count = total.kept_count

    def _log_once(self, level: int, messages: Mapping[str, str]) -> None:
        for key, message in messages.items():
            if key not in self._logged_keys:
                self._logged_keys.add(key)
                log.log(level, message)


def open_dataset(
    request: DataRequest,
    saved_options: DataOptions | None = None,
    *,
    labelled: bool = True,
    extra_columns: Sequence[str] = (),
    keep_rejected: bool = False,
) -> Dataset:
    """Find the files of a request, resolve its options and check every file's columns.

    In labelled events and in a rate sample, which is unlabelled and has `keep_rejected`, repeated
    event identifiers are used or refused, unused weights are refused, and copies share a split.

    Args:
        request: The files and options.
        saved_options: The options of a model or design. They apply where `request` gives none.
        labelled: Whether to read labels or targets. Otherwise `Events.y` is 0.
        extra_columns: Numeric columns or formulas to return in `Events.columns`.
        keep_rejected: Keep the rows that fail the cut and the events with no object, with
            `Events.selected` false, so that they can be counted.
    """
    sources = _find_request_sources(request)
    options = option_resolution.merge_saved_options(request, saved_options or DataOptions())
    options_are_saved = bool(saved_options and saved_options.features)
    if saved_options and options_are_saved and not request.files:
        public_datasets.check_trained_on_jets(saved_options)
    options = public_datasets.apply_presets(options, next(map(str, request.files), None))
    reader_pool = _create_reader_pool()
    has_saved_split = bool(labelled and options_are_saved and request.has_saved_split)
    first_source = _find_first_nonempty(sources, reader_pool)
    with reader_pool.open(first_source, keep_open=True) as reader:
        resolved, column_names = resolve_columns(
            options, request, add_set_columns(reader, options), labelled=labelled
        )
    resolved = complete_set_size(resolved, first_source, reader_pool)
    if (options.event_id, options.split) != (resolved.event_id, resolved.split):
        has_saved_split = False  # These files lack the columns that determined it.
    options = resolved if labelled else replace_options(resolved, split=SplitRule())
    search = None
    if labelled or keep_rejected:
        search = BookkeepingSearch.from_request(
            request, options, labelled=labelled, options_are_saved=options_are_saved
        )
    builder = EventBuilder(options, labelled, tuple(extra_columns), keep_rejected)
    is_order_saved = labelled and not options.event_id
    is_order_saved &= bool(options.files or sources[1:] or not options_are_saved)
    files = _plan_reads(
        sources,
        builder,
        request.chunk_size,
        reader_pool,
        with_fingerprints=is_order_saved,
        search=search,
    )
    plans, fingerprints = [file.plan for file in files], tuple(file.fingerprint for file in files)
    if is_order_saved:
        plans = file_order.assign_file_indices(plans, fingerprints, options.files)
        has_saved_split &= not options.files or not {*fingerprints}.isdisjoint(options.files)
        options = replace_options(options, files=options.files or fingerprints)
    dataset = Dataset(request, replace(builder, options=options), plans, column_names)
    if search:
        _infer_split(dataset, files, search, SplitInference(options, not labelled, has_saved_split))
    return dataset


def _infer_split(
    dataset: Dataset,
    files: Sequence[_PlannedFile],
    search: BookkeepingSearch,
    inference: SplitInference,
) -> None:
    """Update a new `dataset` for its repeated identifiers and rows, and refuse unused weights."""
    plans = [file.bookkeeping_plan for file in files if file.bookkeeping_plan]
    summarize_chunk = partial(
        BookkeepingSample.from_chunk,
        {
            plan.source: file.bookkeeping_columns
            for file in files
            if (plan := file.bookkeeping_plan)
        },
    )
    repetition = scan_bookkeeping_columns(
        dataset._map_plans(plans, summarize_chunk, "Checking identifiers and weights"),
        "rate_weight" if inference.is_rate_sample else "weight",
    )
    options = dataset.options
    if search.finds_event_id:
        ids_by_file = [
            file.bookkeeping_columns.event_id for file in files if file.plan.entry_ranges
        ]
        options = inference.apply_repeated_ids(repetition, ids_by_file or [()])
        if not options.event_id and options.split == SplitRule():
            chunks, is_complete = dataset._prefetch_chunks()
            options = inference.apply_row_copies(chunks, is_complete=is_complete)
    elif not options.event_id and options.split == SplitRule():
        options = replace_options(options, split=SplitRule(has_separate_rows=True))
    builder = replace(dataset.event_builder, options=options)
    if (
        options.event_id + options.split.id_columns
        != dataset.options.event_id + dataset.options.split.id_columns
    ):
        dataset.read_plans = dataset._plan_columns(builder)
    dataset.event_builder = builder


def _find_first_nonempty(sources: Sequence[DataSource], reader_pool: ReaderPool) -> DataSource:
    for source in sources if sources[1:] else ():
        with reader_pool.open(source, keep_open=True) as reader:
            if not reader.is_empty:
                return source
    return sources[0]


def _create_reader_pool() -> ReaderPool:
    return ReaderPool(0 if cluster.is_cluster_enabled() else _MAX_IDLE_READERS)


def _find_request_sources(request: DataRequest) -> list[DataSource]:
    groups = ((request.paths, None), (request.signal_files, 1), (request.background_files, 0))
    patterns = [
        (public_datasets.resolve_dataset_path(str(path)), label)
        for paths, label in groups
        for path in paths
    ]
    return find_sources(patterns or [(public_datasets.EMBEDDED_JETS_PATH, None)])


class _PlannedFile(NamedTuple):
    plan: ReadPlan
    fingerprint: str
    bookkeeping_columns: BookkeepingColumns
    bookkeeping_plan: ReadPlan | None


def _plan_reads(
    sources: Sequence[DataSource],
    builder: EventBuilder,
    chunk_size: int,
    reader_pool: ReaderPool,
    *,
    with_fingerprints: bool = False,
    search: BookkeepingSearch | None = None,
) -> list[_PlannedFile]:
    """Return each file's plan and, if requested, its fingerprint and its bookkeeping columns."""

    def plan_read(source: DataSource) -> _PlannedFile:
        names = builder.get_required_columns(label_from_file=source.label is not None)
        with reader_pool.open(source, keep_open=True) as file_reader:
            reader = add_set_columns(file_reader, builder.options)
            create_plan = partial(
                ReadPlan.from_reader, reader, source, chunk_size=chunk_size, reader_pool=reader_pool
            )
            plan = create_plan(names, builder.options)
            fingerprint = file_order.compute_fingerprint(plan, reader) if with_fingerprints else ""
            columns = (
                search.find_columns(file_reader.column_kinds) if search else BookkeepingColumns()
            )
            if not (names := (*columns.weights, *columns.event_id)):
                return _PlannedFile(plan, fingerprint, columns, None)
            options = replace_options(builder.options, features=(), set_features=(), cut=None)
            return _PlannedFile(plan, fingerprint, columns, create_plan(names, options))

    results = cluster.map_items(plan_read, sources)
    return list(progress.track_progress(results, "Opening files", len(sources)))


def _map_plan[T](
    function: Callable[[ColumnChunk], T], plan: ReadPlan
) -> Iterator[tuple[T, tuple[str, ...]]]:
    return ((function(chunk), warnings) for chunk, warnings in plan.iterate_chunks())


def _compute_digest(url: str) -> str:
    filesystem, path = fsspec.url_to_fs(url)
    with filesystem.open(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
