import json

import pytest

from photrig.report.page import write_page
from photrig.report.section import Section
from photrig.report.style import Plot

PLOT = Plot("line", "A line.", lambda axes: axes.plot([0, 1]))


def read_files(directory):
    return {
        path.relative_to(directory).as_posix(): path.read_bytes()
        for path in directory.rglob("[!.]*")
        if path.is_file()
    }


def test_a_page_replaces_the_previous_page_and_removes_its_plots(tmp_path):
    write_page(tmp_path, "First", [Section("Sample", plots=[PLOT], data={"version": 1})])
    assert set(read_files(tmp_path)) == {"report.html", "report.json", "plots/line.pdf"}
    write_page(tmp_path, "Second", [Section("Sample", data={"version": 2})])
    files = read_files(tmp_path)
    assert set(files) == {"report.html", "report.json"}
    assert json.loads(files["report.json"]) == {"version": 2}
    assert b"Second" in files["report.html"]


@pytest.mark.parametrize("name", ["report.html", "report.json", "plots/line.pdf"])
def test_a_file_that_photrig_did_not_write_is_kept(tmp_path, caplog, name):
    (tmp_path / "plots").mkdir()
    (tmp_path / name).write_text('{"owner": "user"}')
    write_page(tmp_path, "Title", [Section("Sample", plots=[PLOT])])
    assert (tmp_path / f"{name}.kept-1").read_text() == '{"owner": "user"}'
    assert ".kept-1" in caplog.text


def test_an_edited_page_is_kept(tmp_path):
    write_page(tmp_path, "First", [])
    edited = (tmp_path / "report.html").read_bytes() + b"<p>A comment.</p>"
    (tmp_path / "report.html").write_bytes(edited)
    write_page(tmp_path, "Second", [])
    assert (tmp_path / "report.html.kept-1").read_bytes() == edited


def test_an_error_while_drawing_leaves_the_previous_page_unchanged(tmp_path):
    write_page(tmp_path, "First", [])
    expected = read_files(tmp_path)
    failing_plot = Plot("failing", "", lambda axes: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        write_page(tmp_path, "Second", [Section("Sample", plots=[PLOT, failing_plot])])
    assert read_files(tmp_path) == expected
