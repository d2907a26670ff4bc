"""Named data sets: the embedded sample, and public ones that are downloaded and cached."""

import logging
import os
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from photrig.errors import InputError, format_unknown_name
from photrig.events.option_resolution import replace_options
from photrig.events.options import DataOptions

PUBLIC_DATASET_PREFIX = "public:"

EMBEDDED_JETS_PATH = str(Path(__file__).with_name("jets.parquet"))
EMBEDDED_JETS_OPTIONS = DataOptions(
    label="class", signal=("t",), drop=("pt", "eta"), event_id=("event",)
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PublicDataset:
    """A downloadable data set.

    Attributes:
        url: The address of its file.
        size_bytes: The size of the file.
        adler32: The published checksum, if there is one.
        options: Its default data options.
        attribution: Its authors and DOI.
    """

    url: str
    size_bytes: int
    adler32: int | None
    options: DataOptions
    attribution: str


PUBLIC_DATASETS = {
    "jets": PublicDataset(
        "https://data.openml.org/datasets/0004/42468/dataset_42468.pq",
        79_579_784,
        None,
        DataOptions(label="class", signal=("t",), background=("g", "q")),
        "Pierini, Duarte, Tran and Freytsis, doi:10.5281/zenodo.3602260",
    ),
    "higgsml": PublicDataset(
        "https://opendata.cern.ch/record/328/files/atlas-higgs-challenge-2014-v2.csv.gz",
        65_630_848,
        0xE4717BBE,
        DataOptions(label="Label", signal=("s",), drop=("Weight", "KaggleWeight")),
        "ATLAS collaboration, doi:10.7483/OPENDATA.ATLAS.ZBP2.M5T8",
    ),
}


def resolve_dataset_path(path: str) -> str:
    """Return the cached file for public:NAME, FILE for public:NAME=FILE, or else `path`."""
    if not path.startswith(PUBLIC_DATASET_PREFIX):
        return path
    return path.partition("=")[2] or _fetch_dataset(_parse_dataset_name(path))


def check_trained_on_jets(saved_options: DataOptions) -> None:
    """Raise InputError if `saved_options` come from other files than the embedded jets.

    If they do not show where they come from, log a warning instead.
    """
    if {*EMBEDDED_JETS_OPTIONS.drop} <= {*saved_options.drop}:
        return
    if saved_options.label or saved_options.target or saved_options.files:
        raise InputError(
            "the model or design was not trained on the embedded jets; pass your files as `paths`, "
            "or as `signal_files` and `background_files`"
        )
    log.warning("Reading the embedded jets, because no `paths` argument was given.")


def apply_presets(options: DataOptions, first_path: str | None) -> DataOptions:
    """Fill unset `options` from the data set that `first_path` names (None: the embedded one)."""
    if first_path is not None and not first_path.startswith(PUBLIC_DATASET_PREFIX):
        return options
    presets = (
        PUBLIC_DATASETS[_parse_dataset_name(first_path)].options
        if first_path
        else EMBEDDED_JETS_OPTIONS
    )
    if not (options.signal or options.classes or options.target):
        background = options.background or presets.background
        options = replace_options(options, signal=presets.signal, background=background)
    return replace_options(
        options,
        label=options.label or presets.label,
        drop=tuple(dict.fromkeys(options.drop + presets.drop)),
        event_id=options.event_id or presets.event_id,
    )


def _parse_dataset_name(path: str) -> str:
    name = path.removeprefix(PUBLIC_DATASET_PREFIX).partition("=")[0]
    if name not in PUBLIC_DATASETS:
        raise InputError(format_unknown_name("public data set", name, PUBLIC_DATASETS))
    return name


def _fetch_dataset(name: str) -> str:
    import pooch

    dataset = PUBLIC_DATASETS[name]
    file_name = dataset.url.rpartition("/")[2]
    mirror = os.environ.get("PHOTRIG_MIRROR")
    url = f"{mirror.rstrip('/')}/{file_name}" if mirror else dataset.url

    def download_file(url: str, temporary_path: str, cache: Any) -> None:
        log.info(
            "Fetching %s (%d MB), by %s.", url, dataset.size_bytes // 10**6, dataset.attribution
        )
        pooch.HTTPDownloader(chunk_size=2**20)(url, temporary_path, cache)
        _verify_download(Path(temporary_path).read_bytes(), dataset)

    cache = pooch.create(
        pooch.os_cache("photrig"),
        "",
        env="PHOTRIG_DATA",
        registry={file_name: None},
        urls={file_name: url},
    )
    try:
        return cache.fetch(file_name, downloader=download_file)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot fetch {url}: {error}\n"
            f"To use a local copy, pass {PUBLIC_DATASET_PREFIX}{name}=FILE"
        ) from None


def _verify_download(content: bytes, dataset: PublicDataset) -> None:
    """Check the size and the Adler-32 checksum, which CERN publishes and pooch does not support."""
    if len(content) != dataset.size_bytes:
        raise InputError(
            f"the download has {len(content):,} bytes instead of {dataset.size_bytes:,}"
        )
    if dataset.adler32 not in (None, zlib.adler32(content)):
        raise InputError("the download's checksum differs from the published one")
