"""The report of a run: report.html, report.json and the terminal summary."""

from pathlib import Path

from photrig.design.design import Design
from photrig.report.accuracy import build_accuracy_section
from photrig.report.budget import budget_section
from photrig.report.feature_groups import format_input_count
from photrig.report.feature_response import build_feature_response_section
from photrig.report.hls_path import build_hls_path_section
from photrig.report.page import write_page_files
from photrig.report.precision import build_layers_section, build_precision_section
from photrig.report.provenance import build_provenance_section
from photrig.report.reloadable_readout import build_reloadable_readout_section
from photrig.report.run_result import RunResult
from photrig.report.section import FailureText, Section, Verdict, format_section_summaries
from photrig.report.size_curve import build_size_curve_section
from photrig.report.verdict import build_budget_verdict
from photrig.report.verification import build_verification_section, format_backends_with_status
from photrig.task import BinaryClassification, MulticlassClassification, Regression
from photrig.verify.results import VerificationStatus


def write_report(result: RunResult, staging_directory: Path) -> None:
    """Write report.html, report.json and plots/*.pdf.

    Args:
        result: The results of the run.
        staging_directory: A directory that `photrig.files.stage_directory` has yielded.
    """
    accuracy_section, *other_sections = _build_result_sections(result)
    float_scores = None if result.float_scores is None else result.float_score_matrix
    sections = [
        *result.leading_sections,
        accuracy_section,
        build_feature_response_section(
            result.design, result.X, result.y, result.weights, float_scores
        ),
        *other_sections,
        build_layers_section(result),
        build_provenance_section(result.provenance),
    ]
    title, verdict = format_report_title(result), _build_run_verdict(result)
    write_page_files(staging_directory, title, sections, verdict)


def format_run_summary(result: RunResult) -> str:
    """Format the verdict and the section summaries of `result` for the terminal."""
    summaries = format_section_summaries(_build_result_sections(result))
    tables = (table for section in result.leading_sections for table in section.tables)
    return "\n\n".join(map(str, [*tables, _build_run_verdict(result), summaries]))


def format_report_title(result: RunResult) -> str:
    """Format a title that names the model, the number of features and the task of `result`."""
    return (
        f"{result.model_name} on {format_input_count(result.design)}: {_format_task(result.design)}"
    )


def _build_result_sections(result: RunResult) -> list[Section]:
    curve = result.size_curve
    return [
        build_accuracy_section(result),
        *result.extra_sections,
        budget_section(result.assessment),
        *([build_size_curve_section(curve, result.design.task)] if curve else []),
        *([build_reloadable_readout_section(result)] if result.design.reloadable else []),
        *([] if result.float_scores is None else [build_precision_section(result)]),
        *([build_verification_section(result.verification)] if result.verification else []),
        build_hls_path_section(result.design),
    ]


def _build_run_verdict(result: RunResult) -> Verdict:
    """Return the budget's verdict, unless a back end differs from the emulator."""
    budget_verdict = build_budget_verdict(result.assessment)
    if failed := format_backends_with_status(VerificationStatus.FAILED, result.verification):
        headline = FailureText(f"The emulator's bits are not reproduced by {failed}")
        return Verdict(headline, (f"{budget_verdict.headline}.", *budget_verdict.details))
    passed = format_backends_with_status(VerificationStatus.PASSED, result.verification)
    verification_detail = f"Bit-exact in {passed}." if passed else "No back end was checked."
    if skipped := format_backends_with_status(VerificationStatus.TOOL_MISSING, result.verification):
        verification_detail += f" Not simulated, because a tool is missing: {skipped}."
    return Verdict(budget_verdict.headline, (verification_detail, *budget_verdict.details))


def _format_task(design: Design) -> str:
    match task := design.task:
        case Regression():
            return f"regression of {task.target_name}"
        case MulticlassClassification():
            return f"classes {', '.join(task.class_names)}"
        case BinaryClassification():
            signal = design.data.signal or design.data.classes[1:]
            background = design.data.background or design.data.classes[:1]
            if not (signal or background):
                return "signal against background"
            sides = (", ".join(labels) or "the rest" for labels in (signal, background))
            return " against ".join(sides)
        case _:
            return task.description
