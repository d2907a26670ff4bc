"""The options that turn columns into labelled events. Models and designs save them."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated

import msgspec

from photrig.errors import InputError
from photrig.set_layout import SetLayout

if TYPE_CHECKING:
    from photrig.task import Task

MAX_FEATURES = 256
MAX_SET_SIZE, MAX_SET_FEATURES = 256, 32
DEFAULT_CHUNK_SIZE = 2**16


class SplitRule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What determines a row's split if there is no `event_id`. By default, its file and entry.

    Attributes:
        id_columns: Identifiers whose rows share a split, but are not counted as one event.
        feature_count: If positive, the values of this many leading features determine the split.
        common_keys: The hashes of the values that separate events have in common, such as those
            of an empty event. Such rows are split by file and entry.
        has_separate_rows: Whether the user has declared each row a separate event.
    """

    id_columns: tuple[str, ...] = ()
    feature_count: Annotated[int, msgspec.Meta(ge=0)] = 0
    common_keys: tuple[Annotated[int, msgspec.Meta(ge=0)], ...] = ()
    has_separate_rows: bool = False

    def __post_init__(self) -> None:
        if max(self.common_keys, default=0) >= 2**64:
            raise ValueError(f"common_keys must be below 2^64, not {max(self.common_keys)}")


class DataOptions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The data options of every command, named as on the command line. They contain no file paths.

    Wherever a column is expected, a formula may be given.

    Attributes:
        label: The column of labels. By default, the only one with a conventional name.
        signal: The labels of the signal. If only `background` is given, all other labels.
        background: The labels of the background. If only `signal` is given, all other labels.
        classes: The labels of two or more classes, in the order of their indices.
        target: The column to predict in a regression.
        features: The input columns. By default, all numeric scalar columns with no other role, or
            none if there is a set.
        drop: Columns to exclude from the default features.
        weight: The column of signed event weights. "" ignores the columns named like weights.
        event_id: The columns that identify an event. They determine its split. By default, those
            with conventional names if their values repeat; "" ignores these.
        define: Further columns, each as NAME=FORMULA.
        cut: A formula that is true for the rows to keep.
        missing: The finite value that marks a missing value.
        nan_is_missing: Whether NaN and empty cells are missing values instead of errors.
        absent: The value of a list element that does not exist. By default it is missing.
        seed: The seed of the splits and the model, from 0 to 2^32 - 1.
        set_features: The list columns that give each element of a set, such as a jet's particles,
            its features, or a three-axis array. `open_dataset` appends their elements to
            `features`, as in `SetLayout`.
        set_size: The number of elements. Longer sets keep their leading ones. By default, the
            longest set among the first rows.
        set_sort: A formula by whose falling value the elements are ordered. By default they keep
            their stored order.
        set_index: A list with each element's index into the objects of its entry, such as jets.
            Each object is then a row with its own set. A negative index belongs to no object.
        set_link: If `set_index` is a column of a link table, the column of that table which has
            the index into the lists of `set_features`.
        set_parent: Any list with one value for each object of `set_index`. By default it is
            inferred from the other options and the columns' names.
        extra_target: The column that a classifier's compact design also predicts. `target` becomes
            this when it is given with `signal`, `background` or `classes`.
        files: Set by `open_dataset`: the fingerprint of each training file.
        split: Set by `open_dataset`: how rows are split without `event_id`.
    """

    label: str | None = None
    signal: tuple[str, ...] = ()
    background: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    target: str | None = None
    features: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    weight: str | None = None
    event_id: tuple[str, ...] = ()
    define: tuple[str, ...] = ()
    cut: str | None = None
    missing: float = -999.0
    nan_is_missing: bool = False
    absent: float | None = None
    seed: int = 0
    files: tuple[str, ...] = ()
    split: SplitRule = SplitRule()
    set_features: tuple[str, ...] = ()
    set_size: int | None = None
    set_sort: str | None = None
    set_index: str | None = None
    set_link: str | None = None
    set_parent: str | None = None
    extra_target: str | None = None

    def __post_init__(self) -> None:
        if self.target and (self.signal or self.background or self.classes):
            msgspec.structs.force_setattr(self, "extra_target", self.target)
            msgspec.structs.force_setattr(self, "target", None)
        binary_option = "`signal`" if self.signal else "`background`"
        task_options = {
            binary_option: self.signal + self.background,
            "`classes`": self.classes,
        }
        if len(given := [option for option, value in task_options.items() if value]) > 1:
            raise InputError(f"{' and '.join(given)} define different tasks; pass only one")
        if len(self.classes) == 1:
            raise InputError(
                f'`classes` needs at least two labels, not only "{self.classes[0]}"; '
                "for one, pass `signal`"
            )
        if self.set_size is not None and not 1 <= self.set_size <= MAX_SET_SIZE:
            raise InputError(f"`set_size` must be from 1 to {MAX_SET_SIZE}, not {self.set_size}")
        if len(self.set_features) > MAX_SET_FEATURES:
            raise InputError(
                f"`set_features` has {len(self.set_features)} entries; the limit is "
                f"{MAX_SET_FEATURES}"
            )
        if self.set_features and self.missing == 0:
            raise InputError("`missing` cannot be 0 with `set_features`, since zeros are padding")
        layout = self.set_layout
        plain_count = len(layout.plain_features if layout else self.features)
        if plain_count > MAX_FEATURES:
            raise InputError(
                f"{plain_count} features are over the limit of {MAX_FEATURES}; "
                "select fewer with `features`"
            )
        labels = self.signal + self.background + self.classes
        for kind, names in (
            ("label", labels),
            ("set feature", self.set_features),
            ("feature", self.features),
        ):
            for name, count in Counter(names).items():
                if count > 1:
                    raise InputError(f'the {kind} "{name}" is listed twice')
        for option, value in (("`missing`", self.missing), ("`absent`", self.absent or 0)):
            if not math.isfinite(value):
                raise InputError(f"{option} must be a finite number, not {value}")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"`seed` must be from 0 to 2^32 - 1, not {self.seed}")

    @property
    def set_layout(self) -> SetLayout | None:
        """The arrangement of the resolved `features`, or None if they include no set."""
        return self.find_set_layout(self.features)

    def find_set_layout(self, names: Sequence[str]) -> SetLayout | None:
        """Return the layout of a model's features or a design's ports `names`, or None if flat.

        The columns that only a cut reads may follow the set, and are no part of the layout.
        """
        if not (self.set_features and self.set_size):
            return None
        first = f"{self.set_features[0]}[0]"
        plain_count = names.index(first) if first in names else len(names)
        return SetLayout(tuple(names[:plain_count]), self.set_features, self.set_size)

    @property
    def task(self) -> Task:
        """The task that `target`, `classes` or the signal labels define."""
        from photrig.task import build_task  # The command line starts without importing NumPy.

        return build_task(self.classes, self.target)


@dataclass(frozen=True)
class DataRequest:
    """The files to read, and how. With no file, the embedded sample of jets is read.

    Attributes:
        paths: Paths, globs, URLs, @LIST files or public:NAME data sets.
        options: The data options. One at its default is overridden by a model's saved option,
            unless it is in `explicit_options`.
        signal_files: Files or globs whose events are all signal.
        background_files: Files or globs whose events are all background.
        explicit_options: The names of the fields of `options` that the user set.
        chunk_size: The maximum number of entries to process at once.
        skip_range_check: Features whose units are correct, however much they differ from the
            training's or between files. Unlike `options`, this is never saved.
        has_saved_split: False if the saved options are those of a model that was made in Python.
    """

    paths: tuple[str, ...] = ()
    options: DataOptions = field(default_factory=DataOptions)
    signal_files: tuple[str, ...] = ()
    background_files: tuple[str, ...] = ()
    explicit_options: tuple[str, ...] = ()
    chunk_size: int = DEFAULT_CHUNK_SIZE
    skip_range_check: tuple[str, ...] = ()
    has_saved_split: bool = True

    @property
    def files(self) -> tuple[str, ...]:
        """`paths`, `signal_files` and `background_files`, in that order."""
        return self.paths + self.signal_files + self.background_files

    def has_explicit_option(self, option: str) -> bool:
        """Return whether the user set the DataOptions field named `option`."""
        is_default = getattr(self.options, option) == getattr(DataOptions(), option)
        return option in self.explicit_options or not is_default
