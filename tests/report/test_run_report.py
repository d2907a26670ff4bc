import html
import json
import os
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from designs import build_quadratic_design, build_table_design
from reports import build_measurements, build_run_result

from photrig.backends.hls.path import select_hls_path
from photrig.backends.qkeras.limits import qkeras_obstacle
from photrig.budget.assessment import Assessment
from photrig.budget.clock import Duration
from photrig.budget.limits import Budget, Overhead
from photrig.design.working_points import WorkingPoint
from photrig.events.options import DataOptions
from photrig.ir.ports import FeaturePort
from photrig.report.provenance import Provenance
from photrig.report.run_report import format_report_title, format_run_summary, write_report
from photrig.report.run_result import ModelScores
from photrig.verify.results import VerificationResult, VerificationStatus

SPECIAL_CHARACTERS = "<script>a*/b $\\frac$ =1+1"


@pytest.fixture(scope="module")
def result():
    design = build_quadratic_design()
    inputs = (FeaturePort(SPECIAL_CHARACTERS, design.inputs[0].format), *design.inputs[1:])
    base_result = build_run_result(
        design.replace(inputs=inputs, working_points=(WorkingPoint(SPECIAL_CHARACTERS, 1),))
    )
    budget = Budget(
        Duration(100), SPECIAL_CHARACTERS, (Overhead(SPECIAL_CHARACTERS, Duration(20)),), objects=4
    )
    return replace(
        base_result,
        model_name=SPECIAL_CHARACTERS,
        assessment=Assessment(build_measurements(), budget),
        references=[ModelScores("reversed", 50, -base_result.float_scores)],
        provenance=Provenance(SPECIAL_CHARACTERS, {"split": 7}, {SPECIAL_CHARACTERS: "ab" * 32}),
    )


@pytest.fixture(scope="module")
def report_directory(result, tmp_path_factory):
    report_directory = tmp_path_factory.mktemp("my report")
    write_report(result, report_directory)
    return report_directory


def test_the_json_has_the_documented_keys(result, report_directory):
    report = json.loads((report_directory / "report.json").read_text())
    fixed = result.design.decision_function(result.X)
    concordance = np.sign(fixed[result.y == 1, None] - fixed[result.y == 0]) / 2 + 0.5
    pair_weights = np.outer(result.weights[result.y == 1], result.weights[result.y == 0])
    assert report["fixed"]["auc"] == pytest.approx(np.average(concordance, weights=pair_weights))
    assert report["references"][0]["auc"] == pytest.approx(1 - report["float"]["auc"])
    assert report["references"][0]["trained_on"] == 50
    assert report["verify"]["hls"].items() >= {"events": 10_000, "mismatches": 0}.items()
    assert report["latency"]["estimate"].items() >= {"cycles": 9, "ns": 25, "ii": 1}.items()
    assert report["resources"] == {"estimate": {"lut": 4000, "ff": 900, "dsp": 16, "bram": 0}}
    assert report["provenance"]["seeds"] == {"split": 7}
    assert report["provenance"]["versions"]["numpy"] == np.__version__


def test_the_page_and_the_json_state_the_hls_path(result, report_directory):
    description = select_hls_path(result.design).description
    report = json.loads((report_directory / "report.json").read_text())
    assert report["hls_path"] == {"key": "qkeras", "description": description}
    assert description in html.unescape((report_directory / "report.html").read_text())


def test_the_summary_states_why_the_integer_hls_path_is_taken():
    summary = format_run_summary(build_run_result(build_table_design()))
    (line,) = (line for line in summary.splitlines() if line.startswith("HLS path"))
    assert "integer" in line
    assert qkeras_obstacle(build_table_design()) in line


def test_names_are_escaped_and_plots_are_saved(report_directory):
    page = (report_directory / "report.html").read_text()
    assert "<script" not in page
    assert "&lt;script&gt;a*/b" in page
    plots = list((report_directory / "plots").iterdir())
    assert len(plots) == page.count("<img") == 8
    assert all(plot.read_bytes().startswith(b"%PDF") for plot in plots)


@pytest.mark.parametrize(
    ("overrides", "expected_prefix"),
    [
        ({}, "Fits: latency 25 ns of 50 ns (RTL firmware).\nBit-exact in QKeras and HLS."),
        (
            {"verification": {}},
            "Fits: latency 25 ns of 50 ns (RTL firmware).\nNo back end was checked.",
        ),
        (
            {
                "verification": {
                    "qkeras": VerificationResult(
                        VerificationStatus.NOT_APPLICABLE, reason="too wide"
                    )
                }
            },
            "Fits: latency 25 ns of 50 ns (RTL firmware).\nNo back end was checked.",
        ),
        (
            {"verification": {"hls": VerificationResult(VerificationStatus.FAILED, 10, 1)}},
            "The emulator's bits are not reproduced by HLS.",
        ),
        (
            {"assessment": Assessment(build_measurements(27), Budget())},
            "Over the reference: latency 75 ns",
        ),
        (
            {"assessment": Assessment(build_measurements(), Budget(Duration(9)))},
            "Over budget: latency 25 ns",
        ),
    ],
)
def test_the_summary_starts_with_the_verdict(overrides, expected_prefix):
    text = format_run_summary(build_run_result(**overrides))
    assert text.startswith(expected_prefix)
    assert "Timing is unverified" in text


@pytest.mark.parametrize(
    ("data", "expected_task"),
    [
        (DataOptions(target="energy"), "regression of energy"),
        (DataOptions(classes=("q", "g")), "g against q"),
        (DataOptions(signal=("t",)), "t against the rest"),
        (DataOptions(background=("q", "g")), "the rest against q, g"),
        (DataOptions(), "signal against background"),
    ],
)
def test_the_title_names_the_task(data, expected_task):
    result = build_run_result(build_quadratic_design().replace(data=data))
    assert format_report_title(result).endswith(f": {expected_task}")


LAYOUT_SCRIPT = """<body><script>
onload = () => {
  const layouts = [...document.querySelectorAll("iframe")].map(({contentDocument: page}) => ({
    heading: page.querySelector("h1, h2").textContent,
    imageCount: [...page.images].filter(image => image.naturalWidth > 0).length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    headingColour: page.defaultView.getComputedStyle(page.querySelector("h1")).color,
    externalCount: page.querySelectorAll("script, [src]:not([src^='data:']), " +
                                   "[href]:not([href^='data:'], [href^='#'])").length,
  }));
  document.body.textContent = JSON.stringify(layouts);
};
</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_renders_without_overflow_at_narrow_and_wide_widths(report_directory, tmp_path):
    page = html.escape((report_directory / "report.html").read_text())
    frames = "".join(f'<iframe width="{width}" srcdoc="{page}"></iframe>' for width in (375, 1400))
    (tmp_path / "frames.html").write_text(f'<meta charset="utf-8">{LAYOUT_SCRIPT}{frames}')
    command = [
        *("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-heading-run"),
        *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
        *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
        f"--user-data-dir={tmp_path / 'profile'}",
        *("--dump-dom", (tmp_path / "frames.html").as_uri()),
    ]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    expected = {
        "heading": "Fits: latency 53.3 ns of 100 ns (RTL firmware)",
        "imageCount": 8,
        "overflow": 0,
    }
    expected |= {"headingColour": "rgb(255, 255, 255)", "externalCount": 0}
    assert json.loads(dom.partition("<body>")[2].partition("</body>")[0]) == [expected] * 2


def test_the_latency_line_lists_the_parts_that_add_up_to_the_total():
    budget = Budget(objects=12, time_multiplexing=2, overheads=(Overhead("link", Duration(20)),))
    summary = format_run_summary(
        build_run_result(assessment=Assessment(build_measurements(10), budget))
    )
    assert "78.3 ns; 10 cycles + 11 for the queue of 12 objects + 20 ns of other stages" in summary


def test_a_back_end_without_its_tool_is_reported_as_not_simulated():
    verification = {
        "hls": VerificationResult(VerificationStatus.PASSED, 10, 0),
        "rtl": VerificationResult(VerificationStatus.TOOL_MISSING, reason="no verilator"),
    }
    summary = format_run_summary(build_run_result(verification=verification))
    assert "Bit-exact in HLS. Not simulated, because a tool is missing: Verilog." in summary
