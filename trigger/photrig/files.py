"""Atomic output: a failure leaves earlier results intact, and no foreign file is overwritten."""

import hashlib
import json
import logging
import os
import re
import shutil
import signal
import socket
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import locket

from photrig.errors import InputError

PathLike = str | os.PathLike[str]

_STAGING_PREFIX = ".photrig-partial-"

log = logging.getLogger(__name__)


def check_output_is_not_input(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """Raise InputError if the path `output` is the same file as any path in `inputs`."""
    for path in inputs:
        if Path(output).exists() and Path(path).exists() and Path(output).samefile(path):
            raise InputError(f"{output} is also an input; choose another `output_path`")


def check_replaceable(path: PathLike, kind: str, is_earlier_output: Callable[[Path], bool]) -> None:
    """Raise InputError if writing `path` would destroy a file of another kind.

    Args:
        path: The output file. It may be absent or empty.
        kind: The kind of output, for the error message, such as "design".
        is_earlier_output: Whether an existing file is an output of that kind.
    """
    file = Path(path)
    if file.is_file() and file.stat().st_size and not is_earlier_output(file):
        raise InputError(
            f"{path} exists and is not a {kind} that photrig wrote, so it is not replaced; "
            "choose another output path, or delete the file"
        )


@contextmanager
def stage_file(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` if the block ends without an error."""
    target = _to_local_path(path).resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"{path} is not a regular file; give the name of a file")
    target.parent.mkdir(parents=True, exist_ok=True)
    with _create_staging_directory(target.parent) as staging:
        temporary_path = staging / target.name
        yield temporary_path
        temporary_path.replace(target)


@contextmanager
def stage_directory(path: PathLike, manifest_name: str) -> Iterator[Path]:
    """Yield an empty directory, whose files move into `path` if the block ends without an error.

    They replace the previous outputs, which a manifest of digests identifies. Any other file is
    kept, and renamed if its name is needed.

    Args:
        path: The output directory.
        manifest_name: The kind of output, such as "run". Each kind has its own manifest.
    """
    target = _to_local_path(path).absolute()
    if target.exists() and not target.is_dir():
        raise InputError(f"{path} is a file; give the name of a directory")
    existing_parent = next(
        directory for directory in (target, *target.parents) if directory.is_dir()
    )
    with _create_staging_directory(existing_parent) as staging:
        yield staging
        with defer_signals():
            _publish_directory(staging, target, f".photrig-{manifest_name}.json")


def compute_sha256(path: Path) -> str:
    """Return the hexadecimal SHA-256 digest of the file at `path`."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _to_local_path(path: PathLike) -> Path:
    if re.match(r"[a-z][a-z0-9]+:/", str(path)):
        raise InputError(f"{path}: results are written to local paths only; copy them afterwards")
    return Path(path)


@contextmanager
def _create_staging_directory(parent: Path) -> Iterator[Path]:
    """Yield an empty hidden directory in `parent`, and remove those that killed processes left.

    A process holds a lock on its staging directory. A shared file system may not show locks to
    other hosts, so each host removes only its own directories.
    """
    prefix = f"{_STAGING_PREFIX}{socket.gethostname()}@"
    for abandoned in parent.glob(f"{prefix}*/staged"):
        with suppress(OSError, locket.LockError):
            with locket.lock_file(abandoned.with_name("lock"), timeout=0):
                pass  # Windows cannot remove the file while it is held.
            shutil.rmtree(abandoned.parent)
    with ExitStack() as stack:
        try:
            temporary = TemporaryDirectory(prefix=prefix, dir=parent, ignore_cleanup_errors=True)
        except OSError as error:
            raise OSError(f"cannot write in {parent}: {error.strerror}") from None
        staged = Path(stack.enter_context(temporary), "staged")
        with suppress(OSError):  # Without file locks, nothing is removed above either.
            stack.enter_context(locket.lock_file(staged.with_name("lock")))
        staged.mkdir()
        yield staged


def _publish_directory(staging: Path, target: Path, manifest: str) -> None:
    staged = sorted(path for path in staging.rglob("*") if path.is_file())
    digests = {
        temporary_path.relative_to(staging).as_posix(): compute_sha256(temporary_path)
        for temporary_path in staged
    }
    (staging / manifest).write_text(json.dumps(digests, indent=1))
    previous_outputs = _find_unchanged_files(target, manifest)
    for name in digests:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
    for name, digest in digests.items():
        destination = target / name
        if (
            destination.exists()
            and name not in previous_outputs
            and (destination.is_dir() or compute_sha256(destination) != digest)
        ):
            _rename_conflicting_file(destination)
        (staging / name).replace(destination)
    for name in previous_outputs - digests.keys():
        (target / name).unlink()
        with suppress(OSError):  # Also remove the directories that become empty.
            for directory in Path(name).parents[:-1]:
                (target / directory).rmdir()
    (staging / manifest).replace(target / manifest)


def _find_unchanged_files(directory: Path, manifest: str) -> set[str]:
    """Return the files in `directory` whose digests still match the manifest."""
    try:
        recorded = dict(json.loads((directory / manifest).read_bytes()))
    except FileNotFoundError, ValueError, TypeError:
        return set()
    root, unchanged = directory.resolve(), set()
    for name, digest in recorded.items():
        with suppress(OSError, ValueError, TypeError):
            path = (root / name).resolve()
            is_inside = path.relative_to(root).as_posix() == name
            if is_inside and path.is_file() and compute_sha256(path) == digest:
                unchanged.add(name)
    return unchanged


def _rename_conflicting_file(path: Path) -> None:
    names = (path.with_name(f"{path.name}.kept-{number}") for number in count(1))
    renamed = path.rename(next(name for name in names if not name.exists()))
    log.warning("%s was not written by photrig, and is kept as %s", path, renamed.name)


@contextmanager
def defer_signals() -> Iterator[None]:
    """Defer SIGINT and SIGTERM until the block ends."""
    if threading.current_thread() is not threading.main_thread():
        yield  # Signal handlers run on the main thread alone.
        return
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for pending in received:
            signal.raise_signal(pending)
