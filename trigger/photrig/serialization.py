"""Versioned JSON documents, such as models and designs. Reading one runs no code."""

import re
from pathlib import Path
from typing import Any

import msgspec

from photrig.errors import InputError
from photrig.files import PathLike, check_replaceable, stage_file

MAX_DOCUMENT_BYTES = 256 * 2**20

_EXPECTED_CONTENT = "expected the UTF-8 JSON file that photrig saves, such as model.json"
_BINARY_SIGNATURES = {
    b"\x89HDF": "an HDF5 file, such as a Keras model or a file of events",
    b"PK\x03\x04": "a ZIP archive, such as a Keras or PyTorch model",
    b"root\x00": "a ROOT file",
    b"PAR1": "a Parquet file",
    b"\x93NUMPY": "a NumPy file",
    b"\x1f\x8b": "a gzip file",
    b"\x80": "a pickle",
}


class _Envelope(msgspec.Struct):
    photrig: str
    version: int
    content: msgspec.Raw


def write_document(path: PathLike, kind: str, version: int, content: object) -> None:
    """Write indented JSON atomically, with each innermost list of numbers on one line.

    Args:
        path: The output file. It must not hold a file of another kind.
        kind: The kind of document, such as "model" or "design".
        version: The version of its format.
        content: A value that msgspec can encode.
    """
    check_document_replaceable(path, kind)
    document = {"photrig": kind, "version": version, "content": content}
    text = msgspec.json.format(msgspec.json.encode(document), indent=1)
    # A JSON string holds no raw newline, so this cannot match inside one.
    text = re.sub(rb"\[\n[-+.,e\d\s]+\]", lambda numbers: b"".join(numbers[0].split()), text)
    with stage_file(path) as temporary_path:
        temporary_path.write_bytes(text + b"\n")


def check_document_replaceable(path: PathLike, kind: str) -> None:
    """Raise InputError if `path` holds anything but a document of this `kind`, such as "model"."""

    def is_earlier_output(file: Path) -> bool:
        try:
            return read_document_kind(file) == kind
        except InputError:
            return False

    check_replaceable(path, kind, is_earlier_output)


def read_document_kind(path: PathLike) -> str:
    """Return the kind of the document at `path`, such as "model" or "design"."""
    return _read_envelope(path).photrig


def read_document[T](path: PathLike, kind: str, version: int, schema: type[T] | Any) -> T:
    """Read and validate a document.

    Args:
        path: The file.
        kind: The expected kind of document.
        version: The newest version of its format. Each older one is a subset of `schema`, in which
            the fields that were added later have defaults that preserve the old behaviour.
        schema: The msgspec type of its content.
    """
    envelope = _read_envelope(path)
    if envelope.photrig != kind:
        raise InputError(f"{path} holds a {envelope.photrig}, but a {kind} is needed here")
    if not 1 <= envelope.version <= version:
        raise InputError(
            f"{path} has {kind} format {envelope.version}, but this photrig reads up to format "
            f"{version}; upgrade photrig"
        )
    try:
        return msgspec.json.decode(envelope.content, type=schema)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"{path} is not a valid {kind}: {error}") from None


def _read_envelope(path: PathLike) -> _Envelope:
    if Path(path).is_dir():
        raise InputError(f"{path} is a directory; give the model.json or design.json in it")
    if not Path(path).is_file():
        raise InputError(f"{path}: no such file")
    _check_signature(path)
    if Path(path).stat().st_size > MAX_DOCUMENT_BYTES:
        raise InputError(
            f"{path} is over {MAX_DOCUMENT_BYTES >> 20} MiB, the limit for a model or a design"
        )
    try:
        return msgspec.json.decode(Path(path).read_text("utf-8-sig"), type=_Envelope)
    except UnicodeError:
        raise InputError(f"{path} is not a photrig model or design: {_EXPECTED_CONTENT}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path} is not a photrig model or design: {error}") from None


def _check_signature(path: PathLike) -> None:
    """Raise InputError if the file at `path` has the signature of a common binary format."""
    with Path(path).open("rb") as file:
        head = file.read(8)
    for signature, description in _BINARY_SIGNATURES.items():
        if head.startswith(signature):
            raise InputError(
                f"{path} is {description}, not a photrig model or design; {_EXPECTED_CONTENT}"
            )
