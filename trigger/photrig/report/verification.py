"""The report's section on the comparison of each back end with the emulator."""

from collections.abc import Mapping

from photrig.report.section import FailureText, MetricTile, PassText, Section, Table, WarningText
from photrig.verify.results import VerificationResult, VerificationStatus

_BACKEND_LABELS = {
    "qkeras": "QKeras",
    "hls": "HLS",
    "rtl": "Verilog",
    "vhdl": "VHDL",
    "qonnx": "QONNX",
}
_TEXT_TYPE_BY_STATUS = {VerificationStatus.PASSED: PassText, VerificationStatus.FAILED: FailureText}


def format_backends_with_status(
    status: VerificationStatus, results: Mapping[str, VerificationResult]
) -> str:
    """List the back ends that have `status` in `results`, as in "QKeras, HLS and VHDL"."""
    labels = [
        _get_backend_label(backend)
        for backend, result in results.items()
        if result.status is status
    ]
    return " and ".join(filter(None, [", ".join(labels[:-1]), *labels[-1:]]))


def build_verification_section(results: Mapping[str, VerificationResult]) -> Section:
    """Build the section on the verification `results`, which are keyed by back end."""
    rows = [
        [
            _get_backend_label(backend),
            _TEXT_TYPE_BY_STATUS.get(result.status, WarningText)(result.status.value),
            result.reason,
            f"{result.events:,}" if result.events else "",
            "" if result.mismatches is None else f"{result.mismatches:,}",
        ]
        for backend, result in results.items()
    ]
    header = ["Back end", "Result", "", "Vectors", "Mismatches"]
    return Section(
        "Bit-exactness",
        "Each back end is compared with the emulator on test vectors: real events, random codes, "
        "extreme values and rounding ties. Any differing bit in a score or decision is a mismatch.",
        tables=[Table(header, rows, label_column_count=3)],
        summary={_get_backend_label(backend): str(result) for backend, result in results.items()},
        data={"verify": dict(results)},
        tiles=[_build_tile(results)],
    )


def _get_backend_label(backend: str) -> str:
    return _BACKEND_LABELS.get(backend, backend)


def _build_tile(results: Mapping[str, VerificationResult]) -> MetricTile:
    label = "Against the emulator"
    if failed := format_backends_with_status(VerificationStatus.FAILED, results):
        return MetricTile(label, FailureText("Failed"), failed)
    if passed := format_backends_with_status(VerificationStatus.PASSED, results):
        vector_count = min(
            result.events
            for result in results.values()
            if result.status is VerificationStatus.PASSED
        )
        return MetricTile(label, "Bit-exact", f"{passed}: checked on {vector_count:,} vectors")
    return MetricTile(label, WarningText("Unchecked"), "no back end was run")
