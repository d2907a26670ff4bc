"""Export of a design through one back end."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from photrig import progress
from photrig.arrays import IntArray
from photrig.backends.registry import build_options, load_writer
from photrig.backends.target import Target
from photrig.design.design import Design
from photrig.design.input_ranges import InputRanges, check_input_ranges
from photrig.emulator.encoding import to_input_matrix
from photrig.files import PathLike, stage_directory
from photrig.verify.vectors import generate_test_vectors


def export(
    design: Design,
    to: str,
    out: PathLike,
    *,
    X: ArrayLike | None = None,
    codes: ArrayLike | None = None,
    part: str | None = None,
    clock: float | None = None,
    skip_range_check: Collection[str] = (),
    **options: Any,
) -> Path:
    """Write a design for one back end, and return the output directory.

    The test vectors are `X`, then `codes`, then at least 10,000 synthetic events.

    Args:
        design: The design to export.
        to: The name of the back end, such as "hls" or "verilog".
        out: The output directory. It is left unchanged if the export fails.
        X: Raw events, shaped (events, features).
        codes: Events as input codes, shaped (events, features).
        part: The FPGA part. It overrides that of the option `target`.
        clock: The clock frequency in MHz. It overrides that of the option `target`.
        skip_range_check: The features of `X` whose units are not checked.
        options: `name`, `target` and the back end's own options, such as those of `HlsOptions`.
    """
    target = options.pop("target", Target()).apply_overrides(part, clock)
    backend_options = build_options(to, target=target, **options)
    write = load_writer(to)
    vectors = build_checked_vectors(design, X, codes, skip_range_check)
    with stage_directory(out, f"export-{to}") as staging_directory:
        progress.report_step(f"Exporting to {to}")
        write(design, vectors, staging_directory, backend_options)
    return Path(out)


def build_checked_vectors(
    design: Design, X: ArrayLike | None, codes: ArrayLike | None, skip_range_check: Collection[str]
) -> IntArray:
    """Return the test vectors, shaped (events, inputs), after a check of the units of `X`.

    `design`, `X`, `codes` and `skip_range_check` are as in `export`.
    """
    if X is not None:
        values = to_input_matrix(X, design.inputs, design.data.missing)
        check_input_ranges(InputRanges.from_design(design), values, skip_range_check)
    return generate_test_vectors(design, X, codes=codes)
