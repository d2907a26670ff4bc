import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from photrig.errors import InputError, format_unknown_name
from photrig.files import check_output_is_not_input, stage_directory, stage_file

MANIFEST = ".photrig-run.json"


def publish_files(output_directory, manifest_name="run", **files):
    with stage_directory(output_directory, manifest_name) as directory:
        for name, text in files.items():
            (directory / name).write_text(text)


def read_files(directory):
    return {path.name: path.read_text() for path in directory.iterdir() if path.suffix != ".json"}


def test_a_second_run_replaces_the_first_and_leaves_other_files(tmp_path):
    publish_files(tmp_path, a="1", stale="1")
    (tmp_path / "notes").write_text("mine")
    publish_files(tmp_path, a="2")
    assert read_files(tmp_path) == {"a": "2", "notes": "mine"}


def test_a_directory_is_removed_with_its_last_stale_file(tmp_path):
    with stage_directory(tmp_path, "run") as directory:
        for language in ("verilog", "vhdl"):
            (directory / language / "rtl").mkdir(parents=True)
            (directory / language / "rtl/top").write_text("1")
    (tmp_path / "vhdl/notes").write_text("mine")
    publish_files(tmp_path, a="2")
    assert {path.name for path in tmp_path.rglob("*")} == {MANIFEST, "a", "vhdl", "notes"}


def test_another_manifest_removes_nothing(tmp_path):
    publish_files(tmp_path, design="1", report="1")
    publish_files(tmp_path, "export", report="2")
    assert read_files(tmp_path) == {"design": "1", "report": "2", "report.kept-1": "1"}


def test_files_that_the_user_wrote_or_edited_are_kept(tmp_path):
    (tmp_path / "a").write_text("mine")
    publish_files(tmp_path, a="1", b="1", c="1")
    (tmp_path / "b").write_text("edited")
    (tmp_path / "c").write_text("edited")
    publish_files(tmp_path, a="2", b="2")
    kept = {"a.kept-1": "mine", "b.kept-1": "edited", "c": "edited"}
    assert read_files(tmp_path) == {"a": "2", "b": "2", **kept}


def test_a_manifest_cannot_name_a_file_outside_its_directory(tmp_path):
    publish_files(tmp_path / "out", a="1")
    (tmp_path / "a").write_text("1")
    manifest = tmp_path / "out" / MANIFEST
    manifest.write_text(json.dumps({"../a": json.loads(manifest.read_text())["a"]}))
    publish_files(tmp_path / "out", b="2")
    assert (tmp_path / "a").exists()


@pytest.mark.parametrize("error_type", [KeyboardInterrupt, OSError])
def test_a_failure_leaves_earlier_results_intact(tmp_path, error_type):
    def write_then_fail(path):
        path.write_text("half")
        raise error_type

    publish_files(tmp_path, a="1")
    with pytest.raises(error_type), stage_directory(tmp_path, "run") as directory:
        write_then_fail(directory / "a")
    with pytest.raises(error_type), stage_directory(tmp_path / "new", "run") as directory:
        write_then_fail(directory / "a")
    with pytest.raises(error_type), stage_file(tmp_path / "a") as temporary_path:
        write_then_fail(temporary_path)
    assert read_files(tmp_path) == {"a": "1"}


def test_an_interruption_waits_until_all_files_have_moved(tmp_path, monkeypatch, request):
    publish_files(tmp_path, a="1", b="1")
    move = Path.replace

    def interrupt_then_move(source, target):
        os.kill(os.getpid(), signal.SIGINT)
        return move(source, target)

    monkeypatch.setattr(Path, "replace", interrupt_then_move)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # Background jobs ignore it.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    with pytest.raises(KeyboardInterrupt):
        publish_files(tmp_path, a="2", b="2")
    assert read_files(tmp_path) == {"a": "2", "b": "2"}


def test_outputs_of_the_wrong_kind_are_refused(tmp_path):
    (tmp_path / "data").write_text("1")
    (tmp_path / "link").symlink_to("data")
    with pytest.raises(InputError, match="is a file"):
        publish_files(tmp_path / "data")
    with pytest.raises(InputError, match="not a regular file"), stage_file(tmp_path):
        pass
    with pytest.raises(InputError, match="also an input"):
        check_output_is_not_input(tmp_path / "link", [tmp_path / "data"])


def test_a_mistyped_name_gets_the_closest():
    message = format_unknown_name("column", "mass", ["pt", "class", "mass_mmdt"])
    assert message == 'no column "mass"; the closest is "mass_mmdt"'
    assert format_unknown_name("form", "x", ["a", "b"]) == 'no form "x"; there are "a", "b"'


def test_only_the_staging_directories_of_killed_processes_are_removed(tmp_path):
    killed = (
        "import os, sys, photrig.files\n"
        "with photrig.files.stage_file(sys.argv[1]) as path:\n"
        "    path.write_text('half'); os.kill(os.getpid(), 9)"
    )
    with stage_file(tmp_path / "live") as live:
        live.write_text("1")
        subprocess.run([sys.executable, "-c", killed, tmp_path / "lost"], check=False)
        assert len(list(tmp_path.iterdir())) == 2
        with stage_file(tmp_path / "next") as temporary_path:
            temporary_path.write_text("2")
    assert read_files(tmp_path) == {"live": "1", "next": "2"}


def test_a_url_does_not_become_a_local_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="local paths only"), stage_file("root://eos//a.root"):
        pass
    assert not read_files(tmp_path)
