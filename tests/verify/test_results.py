import pytest
from designs import build_quadratic_design

from photrig.verify.results import (
    VerificationResult,
    VerificationStatus,
    compare_outputs,
    compute_exit_status,
)
from photrig.verify.vectors import generate_test_vectors

DESIGN = build_quadratic_design()


def test_compare_outputs_counts_mismatches_and_fails_on_missing_events():
    codes = generate_test_vectors(DESIGN)[:100]
    outputs = DESIGN.run(codes)
    assert compare_outputs(DESIGN, codes, outputs) == VerificationResult(
        VerificationStatus.PASSED, 100, 0
    )
    assert compare_outputs(DESIGN, codes, outputs[:-1]).status is VerificationStatus.FAILED
    assert compare_outputs(DESIGN, codes[:0], outputs[:0]).status is VerificationStatus.FAILED
    outputs[[7, 40], 1] ^= 1
    result = compare_outputs(DESIGN, codes, outputs)
    assert (result.mismatches, result.first_event, result.first_layer) == (2, 7, "accept")


@pytest.mark.parametrize(
    ("statuses", "require_all_tools", "expected"),
    [
        (["passed", "not applicable", "tool missing"], False, 0),
        (["passed", "tool missing"], True, 2),
        (["not applicable", "tool missing"], False, 2),
        (["passed", "failed", "tool missing"], True, 1),
    ],
)
def test_the_exit_status_reflects_failures_and_missing_tools(statuses, require_all_tools, expected):
    results = [VerificationResult(VerificationStatus(text)) for text in statuses]
    assert compute_exit_status(results, require_all_tools=require_all_tools) == expected


@pytest.mark.parametrize("status", ["tool missing", "not applicable"])
def test_a_requested_back_end_that_did_not_run_gives_status_2(status):
    passed, skipped = (VerificationResult(VerificationStatus(text)) for text in ("passed", status))
    assert compute_exit_status([passed, skipped], requested=[passed]) == 0
    assert compute_exit_status([passed, skipped], requested=[skipped]) == 2
