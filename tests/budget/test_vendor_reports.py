from contextlib import suppress

import pytest
import vendor
from hypothesis import given
from hypothesis import strategies as st

from photrig.budget.clock import Clock
from photrig.budget.project_reader import read_project
from photrig.budget.vendor_reports import (
    read_cosim,
    read_csynth,
    read_export_report,
)
from photrig.errors import InputError


def read_vivado_report(path):
    return read_project(path.parent)


READERS = {
    "csynth": (read_csynth, vendor.format_csynth()),
    "cosim": (
        lambda path: read_cosim(path, Clock(360)),
        vendor.COSIM.format(status="Pass", cycles=13),
    ),
    "utilisation": (read_vivado_report, vendor.UTILISATION),
    "timing summary": (read_vivado_report, vendor.format_timing_summary(("clk", 2.5, 0.1, 9))),
    "timing paths": (read_vivado_report, vendor.format_timing_paths(0.1)),
    "export": (read_export_report, vendor.EXPORT),
}


@pytest.mark.parametrize("kind", READERS)
def test_a_truncated_report_is_rejected_or_read_correctly(tmp_path, kind):
    reader, text = READERS[kind]
    expected, error_count = reader(vendor.write_file(tmp_path / "report", text)), 0
    for length in range(0, len(text), 1 + len(text) // 300):
        try:
            assert reader(vendor.write_file(tmp_path / "report", text[:length])) == expected
        except InputError:
            error_count += 1
    assert error_count > 50


@pytest.mark.parametrize("kind", READERS)
@given(start=st.integers(0, 900), length=st.integers(0, 9), replacement=st.binary(max_size=6))
def test_a_corrupted_report_raises_only_input_errors(
    tmp_path_factory, kind, start, length, replacement
):
    reader, text = READERS[kind]
    path = vendor.write_file(tmp_path_factory.getbasetemp() / "corrupted/report", "")
    start %= len(text)
    path.write_bytes(text.encode()[:start] + replacement + text.encode()[start + length :])
    with suppress(InputError):
        assert "nan" not in repr(reader(path))
