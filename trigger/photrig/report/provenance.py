"""The report's section on reproducing a run: its command, seeds, data and software versions."""

import platform
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import PackageNotFoundError, version

from photrig.report.section import Section, Table

_RECORDED_PACKAGES = (
    *("photrig", "numpy", "scipy", "scikit-learn", "numba"),
    *("keras", "qkeras-v3", "tensorflow", "hls4ml"),
)


@dataclass(frozen=True)
class Provenance:
    """The inputs that determine the results of a run.

    Attributes:
        command: The command line.
        seeds: The random seeds, by purpose, such as "split".
        file_digests: The SHA-256 of each input file, by name.
    """

    command: str = ""
    seeds: Mapping[str, int] = field(default_factory=dict)
    file_digests: Mapping[str, str] = field(default_factory=dict)


def build_provenance_section(provenance: Provenance) -> Section:
    """Build the section that lists `provenance` and the installed software versions."""
    versions = {"python": platform.python_version(), **_get_package_versions()}
    rows = [
        ("Command", provenance.command),
        ("Seeds", ", ".join(f"{name} {seed}" for name, seed in provenance.seeds.items())),
        *((f"SHA-256 of {name}", digest) for name, digest in provenance.file_digests.items()),
        ("Versions", ", ".join(f"{name} {number}" for name, number in versions.items())),
    ]
    record = {
        "command": provenance.command,
        "seeds": dict(provenance.seeds),
        "files": dict(provenance.file_digests),
        "versions": versions,
    }
    table = Table((), [(label, value) for label, value in rows if value], label_column_count=2)
    return Section("Provenance", tables=[table], data={"provenance": record})


def _get_package_versions() -> dict[str, str]:
    versions = {}
    for package in _RECORDED_PACKAGES:
        # TensorFlow's distribution has other names on some platforms.
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    return versions
