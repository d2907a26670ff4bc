"""The verdict on a budget assessment, and the formatting of its checks."""

from collections.abc import Iterator
from functools import partial

from photrig.budget.assessment import Assessment, BudgetCheck, FitStatus
from photrig.budget.quantities import RESOURCE_KINDS, FirmwareKind
from photrig.report.section import FailureText, PassText, Verdict, WarningText, format_quantity

_TIMING_CHECK_LABELS = {
    "latency": "Latency",
    "interval": "Cycles per event",
    "ii": "Initiation interval",
    "period": "Clock period",
}


def build_budget_verdict(assessment: Assessment) -> Verdict:
    """Summarize `assessment`: its most severe result as the headline, and the rest as details."""
    measurements, headline, details = assessment.measurements, _build_headline(assessment), []
    failures = [
        _format_usage_and_limit(assessment, check)
        for status in (FitStatus.EXCEEDED, FitStatus.UNKNOWN)
        for check in _select_checks(assessment, status)
    ]
    if measurements.firmware:
        headline = type(headline)(f"{headline} ({format_firmware_name(assessment)})")
    estimate = measurements.hls_estimate if measurements.firmware is FirmwareKind.HLS else None
    if estimate and estimate.unknown_reason:
        details.append(
            f"The HLS figures are unknown: {estimate.unknown_reason}. Judge the RTL with "
            "--firmware rtl, or build the HLS project with --vendor."
        )
    else:
        if other_failures := [text for text in failures if text not in headline]:
            details.append(f"Also: {'; '.join(other_failures)}.")
        if estimate:
            details += _iterate_hls_details(assessment)
    details += measurements.external_logic
    if assessment.check("latency").is_optional:
        details.append("Vivado's reports do not give the latency in cycles, so it is not checked.")
    elif assessment.budget.latency is None:
        details.append(f"With no --budget, {assessment.limit_ns:g} ns is only a reference.")
    if not assessment.timing_verified:
        details.append("Timing is unverified: no vendor tool has timed this design.")
    kinds_exceeding_slr = [
        kind.upper() for kind in RESOURCE_KINDS if (assessment.compute_slr_fraction(kind) or 0) > 1
    ]
    if kinds_exceeding_slr and measurements.device.slr_count > 1:
        details.append(
            f"An SLR has too few {kinds_exceeding_slr[0]}s, and crossing SLRs adds latency."
        )
    return Verdict(headline, (*details, *measurements.notes))


def format_check_name(check: BudgetCheck) -> str:
    """Return the label of `check`, such as "Clock period" or "LUT"."""
    return _TIMING_CHECK_LABELS.get(check.name, check.name.upper())


def format_check_value(check: BudgetCheck, value: float | None) -> str:
    """Format `value` with the unit and precision of `check`."""
    text = format_quantity(value, 3 if check.name == "period" else 1)
    return f"{text} {check.unit}" if check.unit and value is not None else text


def format_check_usage(check: BudgetCheck) -> str:
    """Format the used value of `check` with its unit."""
    return format_check_value(check, check.used)


def format_firmware_name(assessment: Assessment) -> str:
    """Name the firmware of `assessment`, as in "HLS firmware" or "RTL firmware for 12 objects"."""
    kind, slots = assessment.measurements.firmware, assessment.measurements.object_slots
    name = f"{kind.name} firmware" if kind else "firmware"
    return f"{name} for {slots} objects in parallel" if slots else name


def format_bounded_usage(assessment: Assessment, check: BudgetCheck) -> str:
    """Format the used value of `check`, after "up to" if it is an upper bound in `assessment`."""
    is_bound = check.name not in ("interval", "ii") and assessment.measurements.is_upper_bound(
        check.source
    )
    return f"{'up to ' * bool(is_bound and check.used)}{format_check_usage(check)}"


def _iterate_hls_details(assessment: Assessment) -> Iterator[str]:
    if expected := assessment.expected_hls_assessment:
        latency, lut = (format_check_usage(expected.check(name)) for name in ("latency", "lut"))
        yield (
            "HLS figures are upper bounds from a fit to public reports; "
            f"{latency} and {lut} LUTs are expected."
        )
    if assessment.fit is FitStatus.EXCEEDED:
        yield "--firmware rtl judges the RTL, which is usually faster and smaller."


def _build_headline(assessment: Assessment) -> PassText | WarningText | FailureText:
    measurements, exceeded = assessment.measurements, _select_checks(assessment, FitStatus.EXCEEDED)
    describe = partial(_format_usage_and_limit, assessment)

    def describe_excess(label: str, checks: list[BudgetCheck]) -> str:
        """Describe the first check whose expected value is too large, or else the first."""
        if (
            expected := measurements.firmware is FirmwareKind.HLS
            and assessment.expected_hls_assessment
        ):
            likely = [
                check for check in checks if expected.check(check.name).fit is not FitStatus.FITS
            ]
            label, checks = (label, likely) if likely else (f"May be {label.lower()}", checks)
        return f"{label}: {describe(checks[0])}"

    if measurements.build_failed:
        return FailureText("No verdict: the vendor tools failed")
    if measurements.cosimulation_passed is False:
        return FailureText("The synthesised RTL failed co-simulation")
    if checks := [check for check in exceeded if check.name in ("period", "ii")]:
        return FailureText(f"Timing not met: {describe(checks[0])}")
    if checks := [check for check in exceeded if check.is_enforced]:
        return FailureText(describe_excess("Over budget", checks))
    if checks := [check for check in exceeded if check.name in RESOURCE_KINDS]:
        return FailureText(describe_excess("Too large for the device", checks))
    if checks := _select_checks(assessment, FitStatus.UNKNOWN):
        return FailureText(f"No verdict: {describe(checks[0])}")
    if exceeded:
        return WarningText(describe_excess("Over the reference", exceeded))
    if assessment.fit is FitStatus.FITS:
        return PassText(f"Fits: {describe(assessment.check('latency'))}")
    known = _select_checks(assessment, FitStatus.FITS) or [assessment.check("lut")]
    return WarningText(f"Partly checked: {describe(known[0])}")


def _select_checks(assessment: Assessment, status: FitStatus) -> list[BudgetCheck]:
    """Return the checks with `status`, except those that are allowed to be unknown and are."""
    return [
        check
        for check in assessment.checks
        if check.fit is status and not (status is FitStatus.UNKNOWN and check.is_optional)
    ]


def _format_usage_and_limit(assessment: Assessment, check: BudgetCheck) -> str:
    """Format `check` as "latency 25 ns of 50 ns" or "LUT unknown"."""
    name = format_check_name(check)
    if check.name in _TIMING_CHECK_LABELS:
        name = name.lower()
    if check.used is None:
        return f"{name} unknown"
    usage = format_bounded_usage(assessment, check)
    return f"{name} {usage} of {format_check_value(check, check.limit)}"
