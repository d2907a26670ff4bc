"""Verification of the back ends against the emulator."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from numpy.typing import ArrayLike

from photrig import progress
from photrig.backends.element_stream import plan_element_stream
from photrig.backends.event_vectors import resolve_min_objects
from photrig.backends.hls.manifest import read_manifest
from photrig.backends.options import FirmwareOptions
from photrig.backends.registry import build_options, load_writer
from photrig.backends.target import Target
from photrig.design.design import Design
from photrig.errors import InputError
from photrig.files import PathLike
from photrig.flow.export import build_checked_vectors
from photrig.verify.hls import find_project_name
from photrig.verify.options import VerificationOptions
from photrig.verify.registry import list_verifiers, load_verifier
from photrig.verify.results import VerificationResult


def verify(
    design: Design,
    X: ArrayLike | None = None,
    *,
    codes: ArrayLike | None = None,
    backends: Sequence[str] | None = None,
    hls_project: PathLike | None = None,
    target: Target | None = None,
    top: str | None = None,
    objects: int | None = None,
    min_objects: int | None = None,
    elements_per_cycle: int | None = None,
    skip_range_check: Collection[str] = (),
) -> dict[str, VerificationResult]:
    """Compare every output bit of the back ends with the emulator, and return each one's result.

    The test vectors are `X`, then `codes`, then at least 10,000 synthetic events.

    Args:
        design: The design to verify.
        X: Raw events, shaped (events, features).
        codes: Events as input codes, shaped (events, features).
        backends: Any of "qkeras", "hls", "rtl", "vhdl" and "qonnx". By default, all.
        hls_project: The exported project whose C++ and QKeras model are checked. By default, the
            design is exported to a temporary directory.
        target: The part and clock, which determine the RTL's pipeline.
        top: The interface of the top level, as in `FirmwareOptions`. By default, that of
            `hls_project`, or "array".
        objects: The number of object slots, for `top`="event".
        min_objects: The number of objects that must pass, for `top`="event".
        elements_per_cycle: The number of a set's elements that arrive in one cycle. By default,
            that of `hls_project`, or all.
        skip_range_check: The features of `X` whose units are not checked.
    """
    if hls_project is not None and backends is not None and not {"hls", "qkeras"} & {*backends}:
        names = ", ".join(backends)
        raise InputError(
            f'`hls_project` is read only by "hls" and "qkeras", but `backends` is {names}'
        )
    with start_verification(
        design,
        X,
        codes=codes,
        backends=backends,
        hls_project=hls_project,
        target=target,
        top=top,
        objects=objects,
        min_objects=min_objects,
        elements_per_cycle=elements_per_cycle,
        skip_range_check=skip_range_check,
    ) as wait_for_results:
        return wait_for_results()


@contextmanager
def start_verification(
    design: Design,
    X: ArrayLike | None = None,
    *,
    codes: ArrayLike | None = None,
    backends: Sequence[str] | None = None,
    hls_project: PathLike | None = None,
    target: Target | None = None,
    top: str | None = None,
    objects: int | None = None,
    min_objects: int | None = None,
    elements_per_cycle: int | None = None,
    skip_range_check: Collection[str] = (),
) -> Iterator[Callable[[], dict[str, VerificationResult]]]:
    """Start `verify`, so that the block can do other work while compilers and simulators run.

    `design`, `X`, `codes`, `backends`, `hls_project`, `target`, `top`, `objects`, `min_objects`,
    `elements_per_cycle` and `skip_range_check` are as in `verify`.

    Yields:
        A function that waits for the verifiers and returns their results by name.
    """
    names = list_verifiers() if backends is None else backends
    verifiers = {name: load_verifier(name) for name in names}
    project = None if hls_project is None else Path(hls_project)
    if project and "hls" in verifiers:
        find_project_name(project)  # Fails early on a directory that is not a project.
    interface = _resolve_interface(
        project,
        top=top,
        objects=objects,
        min_objects=min_objects,
        elements_per_cycle=elements_per_cycle,
    )
    options = FirmwareOptions(target=target or Target(), **interface)
    if options.top == "event":
        resolve_min_objects(design, options)  # Fails early on too few slots.
    plan_element_stream(design, options.elements_per_cycle)  # Fails early if it cannot stream.
    vectors = build_checked_vectors(design, X, codes, skip_range_check)
    progress.report_step(f"Verifying {', '.join(verifiers)} on {len(vectors):,} vectors")
    with ExitStack() as stack:
        if project is None and "hls" in verifiers:  # The QKeras verifier reads this project too.
            project = Path(stack.enter_context(TemporaryDirectory(prefix="photrig-")))
            load_writer("hls")(design, vectors, project, build_options("hls", **vars(options)))
        arguments = design, vectors, VerificationOptions(**vars(options), hls_project=project)
        # The pool's threads wait for subprocesses, while TensorFlow computes in this thread.
        pool = stack.enter_context(ThreadPoolExecutor(2))
        stack.callback(pool.shutdown, cancel_futures=True)
        futures = {
            name: pool.submit(check, *arguments)
            for name, check in verifiers.items()
            if name != "qkeras"
        }
        results = {
            name: check(*arguments) for name, check in verifiers.items() if name not in futures
        }
        yield lambda: {name: results.get(name) or futures[name].result() for name in verifiers}


def _resolve_interface(project: Path | None, **requested: object) -> dict[str, Any]:
    """Return the interface options: those of `project`, which `requested` may only repeat."""
    given = {name: value for name, value in requested.items() if value is not None}
    if project is None:
        return given
    manifest = read_manifest(project)
    recorded = {name: getattr(manifest, name) for name in requested}
    for name, value in given.items():
        if value != recorded[name]:
            actual = f"`{name}`={json.dumps(recorded[name])}" if recorded[name] else f"no `{name}`"
            raise InputError(
                f'`hls_project`="{project}" was exported with {actual}, '
                f"not `{name}`={json.dumps(value)}"
            )
    return recorded
