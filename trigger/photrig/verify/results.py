"""The result of comparing one back end with the emulator."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import IntArray
from photrig.design.design import Design
from photrig.design.working_points import ACCEPT_LAYER


class VerificationStatus(StrEnum):
    """Whether a back end matched the emulator, or why it was not compared."""

    PASSED = "passed"
    FAILED = "failed"
    NOT_APPLICABLE = "not applicable"
    TOOL_MISSING = "tool missing"


@dataclass(frozen=True)
class VerificationResult:
    """The result of one verifier. The field names are keys of report.json.

    Attributes:
        status: The overall result.
        events: The number of test vectors that were compared.
        mismatches: The number of vectors with any wrong output, or None if none was compared.
        first_event: The index of the first such vector.
        first_layer: The earliest layer that is known to differ for that vector.
        reason: An explanation of the status.
        cycles: The latency in clock cycles, if a simulation measured it.
    """

    status: VerificationStatus
    events: int = 0
    mismatches: int | None = None
    first_event: int | None = None
    first_layer: str | None = None
    reason: str = ""
    cycles: int | None = None

    def __str__(self) -> str:
        counts = f"{self.mismatches:,} mismatches in {self.events:,} events" if self.events else ""
        return f"{self.status}: " + "; ".join(filter(None, [counts, self.reason]))


def compute_exit_status(
    results: Iterable[VerificationResult],
    *,
    require_all_tools: bool = False,
    requested: Iterable[VerificationResult] = (),
) -> int:
    """Return 1 if a verifier failed, 2 if none passed or a required one did not run, and else 0.

    Args:
        results: The result of each verifier.
        require_all_tools: Whether a missing tool is an error even if another verifier passed.
        requested: Those of `results` that the user asked for explicitly, which must all pass.
    """
    statuses = {result.status for result in results}
    if VerificationStatus.FAILED in statuses:
        return 1
    lacks_tool = require_all_tools and VerificationStatus.TOOL_MISSING in statuses
    is_incomplete = any(result.status is not VerificationStatus.PASSED for result in requested)
    return 2 if lacks_tool or is_incomplete or VerificationStatus.PASSED not in statuses else 0


def compare_outputs(design: Design, codes: IntArray, outputs: NDArray[Any]) -> VerificationResult:
    """Compare the outputs of a back end with those of the emulator.

    Args:
        design: The design that gives the expected outputs.
        codes: The test vectors, shaped (events, inputs).
        outputs: The back end's score codes and then accept bits, shaped (events, outputs).
    """
    expected = design.run(codes)
    if outputs.shape != expected.shape or not len(codes):
        reason = f"its outputs have the shape {outputs.shape}; expected {expected.shape}"
        return VerificationResult(VerificationStatus.FAILED, reason=reason)
    mismatch_indices = np.flatnonzero((outputs != expected).any(axis=1))
    if not len(mismatch_indices):
        return VerificationResult(VerificationStatus.PASSED, len(codes), 0)
    first_event = int(mismatch_indices[0])
    failure = VerificationResult(
        VerificationStatus.FAILED, len(codes), len(mismatch_indices), first_event
    )
    scores, accept_bits = np.split(outputs[first_event], [len(design.outputs)])
    layer_codes = {design.score_layer: scores, ACCEPT_LAYER: accept_bits}
    return locate_first_mismatch(failure, design, codes, layer_codes)


def locate_first_mismatch(
    failure: VerificationResult,
    design: Design,
    codes: IntArray,
    layer_codes: Mapping[str, Iterable[Any]],
) -> VerificationResult:
    """Return a copy of a failure that names the earliest layer and element that differ.

    Args:
        failure: A result whose `first_event` is set.
        design: The design that gives the expected codes.
        codes: The test vectors, shaped (events, inputs).
        layer_codes: The back end's codes for that event, for each layer that can be observed.
    """
    event_index = failure.first_event
    for layer_name, (expected_codes,) in design.trace(codes[event_index][None]).items():
        actual_codes = layer_codes.get(layer_name, expected_codes)
        for element, (actual, expected) in enumerate(
            zip(actual_codes, expected_codes, strict=False)
        ):
            if actual != expected:
                reason = (
                    f'first in event {event_index}, layer "{layer_name}", element {element}: '
                    f"code {str(actual).removesuffix('.0')}, but the emulator has {expected}"
                )
                return replace(failure, first_layer=layer_name, reason=reason)
    return failure
