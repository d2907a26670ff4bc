"""The weight and identifier columns that the options do not mention. None is silently ignored."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from photrig.errors import InputError
from photrig.events import column_roles
from photrig.events.chunk import ColumnChunk
from photrig.events.file_summaries import read_unvalidated_column
from photrig.events.formats.table import ColumnKind
from photrig.events.option_resolution import parse_definitions
from photrig.events.options import DataOptions, DataRequest
from photrig.events.repeated_ids import IdRepetition, RepeatedIdDetector, hash_identifiers
from photrig.events.sources import DataSource
from photrig.events.splits import HashKeys

# The files of the Higgs ML Challenge, which the benchmarks and `public:higgsml` use unweighted.
_HIGGS_ML_COLUMNS = frozenset(("Weight", "KaggleSet", "KaggleWeight"))


@dataclass(frozen=True)
class BookkeepingColumns:
    """The columns of one file that are named like weights or identifiers and have no role yet.

    Attributes:
        weights: The formulas of the weights.
        event_id: The run and event columns.
    """

    weights: tuple[str, ...] = ()
    event_id: tuple[str, ...] = ()


@dataclass(frozen=True)
class BookkeepingSearch:
    """Selects the bookkeeping columns of each file.

    Attributes:
        options: The resolved data options.
        finds_weights: False if the user has chosen a weight, or none.
        finds_event_id: False if the user has chosen an event identifier, or none.
        dropped: The columns that the user has declared not to be weights.
        allows_higgs_ml: Whether the weights of the Higgs ML Challenge's files are left unused.
    """

    options: DataOptions
    finds_weights: bool
    finds_event_id: bool
    dropped: tuple[str, ...]
    allows_higgs_ml: bool

    @classmethod
    def from_request(
        cls, request: DataRequest, options: DataOptions, *, labelled: bool, options_are_saved: bool
    ) -> Self:
        """Return the search for the columns that the user has not decided on.

        Args:
            request: The user's own options.
            options: The resolved options.
            labelled: False for a rate sample, for which the training's decisions do not count.
            options_are_saved: Whether `options` come from a model or a design.
        """
        has_separate_rows = (
            request.has_explicit_option("event_id") or options.split.has_separate_rows
        )
        finds_event_id = not (options.event_id or has_separate_rows)
        if not labelled:
            finds_weights = not options.weight and request.options.weight is None
            return cls(options, finds_weights, finds_event_id, (), allows_higgs_ml=False)
        has_features = options_are_saved or bool(request.options.features)
        return cls(options, options.weight is None, finds_event_id, options.drop, has_features)

    def find_columns(self, stored_kinds: Mapping[str, ColumnKind]) -> BookkeepingColumns:
        """Return the bookkeeping columns of a file whose columns have `stored_kinds`."""
        options = self.options
        kinds = {
            **stored_kinds,
            **dict.fromkeys(parse_definitions(options.define), ColumnKind.NUMBER),
        }
        used = _fold_names(filter(None, (*options.features, options.label, options.target)))
        weights = {}
        if self.finds_weights and not (self.allows_higgs_ml and kinds.keys() >= _HIGGS_ML_COLUMNS):
            weights = column_roles.find_weight_columns(kinds)
        event_id = column_roles.find_event_id_columns(kinds) if self.finds_event_id else ()
        excluded = used | _fold_names(self.dropped)
        return BookkeepingColumns(
            tuple(
                text for name, text in weights.items() if not _fold_names((name, text)) & excluded
            ),
            () if _fold_names(event_id[-1:]) & used else event_id,
        )


@dataclass(frozen=True)
class BookkeepingSample:
    """What one chunk shows of its file's bookkeeping columns.

    Attributes:
        source: The file.
        weight_ranges: The lowest and highest finite value of each weight that has one.
        id_keys: The hash of each identifier that is not empty.
    """

    source: DataSource
    weight_ranges: dict[str, tuple[float, float]]
    id_keys: HashKeys

    @classmethod
    def from_chunk(
        cls, columns: Mapping[DataSource, BookkeepingColumns], chunk: ColumnChunk
    ) -> Self:
        """Summarize `chunk`, given the bookkeeping `columns` of each file."""
        names, weight_ranges = columns[chunk.source], {}
        for name in names.weights:
            values = read_unvalidated_column(chunk, name)
            if len(values := values[np.isfinite(values)]):
                weight_ranges[name] = float(values.min()), float(values.max())
        keys = hash_identifiers(chunk, names.event_id) if names.event_id else np.empty(0, np.uint64)
        return cls(chunk.source, weight_ranges, keys)


def scan_bookkeeping_columns(
    samples: Iterable[BookkeepingSample], weight_parameter: str
) -> IdRepetition:
    """Return how the identifiers repeat. Raise InputError if an unused weight is not constant.

    Args:
        samples: One for each chunk of the data set, in order.
        weight_parameter: The parameter that selects this data set's weight.
    """
    detector, first_weights = RepeatedIdDetector(), dict[str, float]()
    for sample in samples:
        if names := [
            name
            for name, (low, high) in sample.weight_ranges.items()
            if not low == high == first_weights.setdefault(name, low)
        ]:
            quoted = ", ".join(f'"{name}"' for name in names)
            subject = (
                f"{quoted} look like event weights"
                if names[1:]
                else f"{quoted} looks like an event weight"
            )
            raise InputError(
                f'{sample.source}: {subject}; pass `{weight_parameter}`="{names[0]}" to use it, '
                f'or `{weight_parameter}`="" to give every event the weight 1'
            )
        detector.add_keys(sample.source.file_index, sample.id_keys)
    return detector.find_repetition()


def _fold_names(names: Iterable[str]) -> set[str]:
    return {name.strip().casefold() for name in names}
