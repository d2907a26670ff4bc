"""Resolution of paths, globs, file lists and URLs to input files."""

import glob
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import fsspec

from photrig.errors import InputError, MissingToolError
from photrig.events.formats.registry import detect_format_name, import_format_module
from photrig.events.formats.table import JOIN_SEPARATOR, TableReader


@dataclass(frozen=True)
class DataSource:
    """One file, or one tree or group in it.

    Attributes:
        path: The path or URL, as the user gave it or a glob matched it.
        url: An absolute path or URL, valid for a worker with another working directory.
        member: The HDF5 group, or the ROOT trees separated by +, if given.
        file_index: The file's index in the split hash.
        label: The class of all its events, for a signal or background file.
    """

    path: str
    url: str
    member: str | None = None
    file_index: int = 0
    label: int | None = None

    def __str__(self) -> str:
        return self.path if self.member is None else f"{self.path}:{self.member}"

    @contextmanager
    def open(self) -> Iterator[TableReader]:
        """Yield a reader. Any exception in the block becomes an InputError that names the file."""
        reader_class = import_format_module(self.path).FormatReader
        with _wrap_read_errors(str(self)), ExitStack() as exit_stack:
            yield reader_class(_make_seekable(self.url), self.member, exit_stack)


def find_sources(patterns: Iterable[tuple[str, int | None]]) -> list[DataSource]:
    """Return the files for the (pattern, label) pairs `patterns`, in order. Globs are sorted."""
    sources: list[DataSource] = []
    for pattern, label in patterns:
        for line in _read_file_list(pattern[1:]) if pattern.startswith("@") else [pattern]:
            name, member = _split_member(line)
            for path in _expand_glob(name):
                url = path if _is_url(path) else str(Path(path).expanduser().absolute())
                sources.append(DataSource(path, url, member, len(sources), label))
    _check_no_duplicates(sources)
    return sources


def _check_no_duplicates(sources: Sequence[DataSource]) -> None:
    """Reject a file that occurs twice under any paths, unless the trees or groups differ."""
    files = [
        source.url if _is_url(source.url) else os.path.realpath(source.url) for source in sources
    ]
    counts = Counter(files)
    first_sources: dict[tuple[str, str], DataSource] = {}
    for file, source in zip(files, sources, strict=True):
        if counts[file] > 1:
            with source.open() as reader:
                members = reader.member.split(JOIN_SEPARATOR)
            for member in members:
                if (first := first_sources.setdefault((file, member), source)) is source:
                    continue
                alias_note = f", also as {first}" * (str(first) != str(source))
                raise InputError(
                    f"{source} is given twice{alias_note}, so its events would count twice"
                )


def _read_file_list(path: str) -> list[str]:
    """Return the non-comment lines. Relative paths are resolved against the list's directory."""
    with _wrap_read_errors(path):
        lines = map(str.strip, Path(path).read_text("utf-8-sig").splitlines())
        names = [line for line in lines if line and not line.startswith("#")]
        if not names:
            raise InputError("the file list is empty")
    return [name if _is_url(name) else str(Path(path).parent / name) for name in names]


def _split_member(name: str) -> tuple[str, str | None]:
    for colon in re.finditer(":(?!//)", name):
        if (
            detect_format_name(name[: colon.start()]) in ("root", "hdf5")
            and not Path(name).exists()
        ):
            return name[: colon.start()], name[colon.end() :] or None
    return name, None


def _expand_glob(name: str) -> list[str]:
    if Path(name).is_dir():
        suffix = next(
            (file.suffix for file in Path(name).iterdir() if detect_format_name(file)), ".root"
        )
        raise InputError(
            f"{name} is a directory; name its files, as in '{Path(name, '*')}{suffix}'"
        )
    if Path(name).exists() or not re.search(r"\*" if _is_url(name) else r"[*?[]", name):
        return [name]
    with _wrap_read_errors(name):
        if _is_url(name):
            filesystem, pattern = fsspec.url_to_fs(name)
            paths = [filesystem.unstrip_protocol(path) for path in filesystem.glob(pattern)]
        else:
            paths = glob.glob(str(Path(name).expanduser()), recursive=True)  # noqa: PTH207
        if not paths:
            raise InputError("no file matches")
    return sorted(paths)


def _make_seekable(url: str) -> str:
    """Return a URL that supports seeks. Without range requests, it is cached for this process."""
    if not url.startswith(("http://", "https://")):
        return url
    try:
        with fsspec.filesystem("http").open(url, cache_type="none") as file:
            file.seek(1)
            file.read(1)
    except ValueError:
        return f"simplecache::{url}"
    return url


def _is_url(name: str) -> bool:
    return "://" in name


@contextmanager
def _wrap_read_errors(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{name}: no such file") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except UnicodeError:
        raise InputError(f"{name} is corrupt or is not UTF-8 text; save it as UTF-8") from None
    except ImportError as error:
        raise MissingToolError(f"{name} needs a package that is not installed: {error}") from None
    except Exception as error:  # Each library raises its own types for a corrupt file.
        reason = " ".join(str(error).split())[:300] or type(error).__name__
        raise InputError(f"{name} cannot be read: {reason}") from error
