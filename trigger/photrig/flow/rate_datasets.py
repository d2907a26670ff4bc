"""The data sets of a rate study, and the rules by which their events are counted."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from photrig.arrays import FloatArray
from photrig.errors import InputError
from photrig.events.cut_formulas import join_cuts
from photrig.events.dataset import Dataset, open_dataset
from photrig.events.option_resolution import replace_options
from photrig.events.options import DataOptions, DataRequest
from photrig.events.splits import DataSplit
from photrig.files import PathLike, compute_sha256
from photrig.flow.fit import compute_max_sample_size
from photrig.flow.scored_stream import DatasetRole, ScoredEventStream
from photrig.flow.taggers import Tagger
from photrig.metrics.goals import RateOptions
from photrig.metrics.performance import CountingConvention
from photrig.metrics.rate_curve import RateNormalization
from photrig.metrics.turn_on import TurnOnAxis
from photrig.report.provenance import Provenance

NO_BACKGROUND_MESSAGE = "a regression has no background to measure on; give `rate_sample`"

_MAX_SAMPLE_ROWS = 400_000

type _InputSelection = tuple[tuple[str, ...], str | None]


def list_study_columns(options: RateOptions) -> tuple[str, ...]:
    """Return the extra columns that the labelled events need for the rate study `options`."""
    return (*options.compare, *(TurnOnAxis.parse(text).column for text in options.turn_on))


@dataclass(frozen=True)
class RateDatasets:
    """The open data sets of one command. At least one of the two is present.

    Attributes:
        labelled_dataset: The events that give efficiencies and, without a rate sample, mistags.
        rate_dataset: The rate sample.
        options: The working points to set, and how to count events.
    """

    labelled_dataset: Dataset | None
    rate_dataset: Dataset | None
    options: RateOptions
    _copies: dict[_InputSelection, RateDatasets] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def __post_init__(self) -> None:
        for dataset in self._datasets:
            if (self.options.min_objects or 1) > 1 and not dataset.has_grouped_rows:
                source = next(
                    iter(dataset.paths),
                    "`X`" if dataset is self.labelled_dataset else "`rate_sample`",
                )
                raise InputError(
                    f"`min_objects`={self.options.min_objects} needs `event_id`, "
                    f"as each row of {source} is an event"
                )

    @classmethod
    def from_dataset(
        cls, dataset: Dataset, options: RateOptions, saved_options: DataOptions | None = None
    ) -> Self:
        """Combine open labelled events with the rate sample, if any, which this method opens.

        Args:
            dataset: The labelled events. Any of `list_study_columns` that it lacks are added.
            options: The rate options.
            saved_options: The data options of the model or design. The rate sample is read with
                the options of `dataset`, and with any saved weight or event ID that it lacks.
        """
        dataset = dataset.select_extra_columns(list_study_columns(options))
        if not options.rate_sample:
            return cls(dataset, None, options)
        resolved, saved = dataset.options, saved_options or dataset.options
        data_options = replace_options(
            resolved,
            weight=saved.weight if resolved.weight is None else resolved.weight,
            event_id=resolved.event_id or saved.event_id,
        )
        return cls(dataset, open_rate_sample(dataset.request, data_options, options), options)

    def select_inputs(self, features: tuple[str, ...], cut: str | None) -> RateDatasets:
        """Return the same data sets with other `features`, and with `cut` as their only cut."""
        options = self.background_dataset.options
        if (features, cut or None) == (options.features, options.cut or None):
            return self
        if (features, cut) not in self._copies:
            labelled, rate = (
                dataset and dataset.select_inputs(features, cut)
                for dataset in (self.labelled_dataset, self.rate_dataset)
            )
            self._copies[features, cut] = RateDatasets(labelled, rate, self.options)
        return self._copies[features, cut]

    def replace_rate_options(self, options: RateOptions) -> RateDatasets:
        """Return the same data sets with other `options`. Events that were read stay cached."""
        datasets = replace(self, options=options)
        datasets._copies.update(
            {key: replace(copy, options=options) for key, copy in self._copies.items()}
        )
        return datasets

    def apply_upstream_cut(self) -> RateDatasets:
        """Return the data sets with `upstream_cut` added to their cut."""
        options = self.background_dataset.options
        cut = join_cuts(options.cut, self.options.upstream_cut)
        return self.select_inputs(options.features, cut)

    @cached_property
    def calibration_features(self) -> list[FloatArray]:
        """For each data set, a sample of the rows that may set thresholds, (rows, features)."""
        samples = []
        for dataset in self._datasets:
            events = dataset.read(min(compute_max_sample_size(dataset), _MAX_SAMPLE_ROWS))
            is_calibration = events.split != DataSplit.TEST
            if dataset is self.rate_dataset:
                is_calibration = events.sampling_priorities >= 0.5
            samples.append(events.X[events.selected & is_calibration])
        return samples

    @property
    def paths(self) -> list[str]:
        """The files of both data sets."""
        return [path for dataset in self._datasets for path in dataset.paths]

    @property
    def background_dataset(self) -> Dataset:
        """The data set that thresholds are set on: the rate sample, if there is one."""
        return self._datasets[-1]

    @property
    def has_background(self) -> bool:
        """Whether there are events to set a threshold on."""
        return bool(self.rate_dataset) or self.background_dataset.options.task.is_classification

    @property
    def normalization(self) -> RateNormalization:
        """How the weights of `background_dataset` convert to rates."""
        if self.rate_dataset is None:
            return RateNormalization("the background")
        if self.options.weights_in_hz:
            return RateNormalization("the rate sample", weights_in_hz=True)
        return RateNormalization(
            "the rate sample",
            crossing_hz=self.options.crossing_hz,
            generated_event_count=self.options.rate_events,
        )

    def build_provenance(self, command: str, *paths: PathLike) -> Provenance:
        """Return the seed and the file digests that reproduce a study.

        Args:
            command: The command line.
            paths: Input files besides the data sets', such as the model or design.
        """
        digests = {str(path): compute_sha256(Path(path)) for path in paths}
        for dataset in self._datasets:
            digests |= dataset.compute_file_digests()
        return Provenance(command, {"seed": self.background_dataset.options.seed}, digests)

    def build_counting_convention(self) -> CountingConvention:
        """Return the description of how rates and efficiencies are counted."""
        dataset, normalization = self.background_dataset, self.normalization
        is_grouped_by_id = dataset.has_grouped_rows and not dataset.has_objects
        counts_observed_events = (
            bool(normalization.crossing_hz) and not normalization.generated_event_count
        )
        return CountingConvention(
            in_hz=normalization.in_hz,
            crossing_hz=normalization.crossing_hz,
            min_objects=self.get_min_objects(dataset),
            signal_min_objects=self.get_min_objects(self.labelled_dataset or dataset),
            weight=dataset.options.weight,
            cut=dataset.options.cut,
            may_omit_events=is_grouped_by_id and counts_observed_events,
            upstream_cut=self.options.upstream_cut or None,
            from_arrays=not dataset.read_plans,
        )

    def get_min_objects(self, dataset: Dataset) -> int | None:
        """Return how many passing objects an event of `dataset` needs, or None to count rows.

        A mistag counts single objects unless `min_objects` or an event ID is set. A saved event ID
        counts as set, but not that of the embedded jets, which only keeps events in one split.
        """
        if not dataset.has_grouped_rows:
            return None
        data_options = dataset.options if dataset.request.files else dataset.request.options
        counts_events = self.rate_dataset or data_options.event_id
        return self.options.min_objects or (1 if counts_events else None)

    def build_background_stream(
        self, taggers: Sequence[Tagger], output_index: int, *, skips_training: bool = False
    ) -> ScoredEventStream:
        """Return the rate sample, or else the labelled background.

        Args:
            taggers: The functions that score it.
            output_index: The score whose class is the signal.
            skips_training: Whether to omit the training events from the labelled background.
        """
        if not self.has_background:
            raise InputError(NO_BACKGROUND_MESSAGE)
        role: DatasetRole = "rate sample" if self.rate_dataset else "background"
        dataset = self.background_dataset
        min_objects = self.get_min_objects(dataset)
        return ScoredEventStream(dataset, role, taggers, output_index, min_objects, skips_training)

    def build_signal_stream(
        self, taggers: Sequence[Tagger], output_index: int
    ) -> ScoredEventStream | None:
        """Return the test events of the class of `output_index`, scored by `taggers`.

        In a regression every event is signal. The result is None without labelled events.
        """
        if (dataset := self._signal_dataset) is None:
            return None
        min_objects = self.get_min_objects(dataset)
        return ScoredEventStream(dataset, "signal", taggers, output_index, min_objects)

    @property
    def _datasets(self) -> list[Dataset]:
        return list(filter(None, (self.labelled_dataset, self.rate_dataset)))

    @cached_property
    def _signal_dataset(self) -> Dataset | None:
        """A cut that lowers a rate must lower the efficiency too: rejected rows stay counted."""
        if self.labelled_dataset and self.rate_dataset:
            return self.labelled_dataset.include_rejected_rows()
        return self.labelled_dataset


def open_rate_sample(
    request: DataRequest, saved_options: DataOptions, options: RateOptions
) -> Dataset:
    """Open a rate sample with the labelled events' options. It need not have their weight column.

    Args:
        request: The request for the labelled events.
        saved_options: The defaults for the options that `request` leaves unset.
        options: Names the files, their weight column and the columns to compare with.
    """
    rate_request = replace(
        request,
        paths=options.rate_sample,
        signal_files=(),
        background_files=(),
        options=replace_options(request.options, weight=options.rate_weight),
        explicit_options=tuple(name for name in request.explicit_options if name != "weight"),
    )
    defaults = replace_options(saved_options, weight=request.options.weight or saved_options.weight)
    dataset = open_dataset(
        rate_request, defaults, labelled=False, extra_columns=options.compare, keep_rejected=True
    )
    if options.weights_in_hz and not dataset.options.weight:
        raise InputError("`weights_in_hz` needs a weight column; name it with `rate_weight`")
    return dataset
