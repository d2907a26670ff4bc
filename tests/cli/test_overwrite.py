"""Every command replaces only an earlier output of its own kind."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cli_runner import run_cli

from photrig import InputError, load

TABLE_SUFFIXES = ["csv", "csv.gz", "parquet", "root", "h5", "npy", "npz"]


@pytest.fixture(autouse=True)
def events(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    label = rng.integers(0, 2, 400)
    frame = pd.DataFrame({"a": rng.normal(label), "b": rng.normal(size=400), "label": label})
    frame.to_parquet("train.parquet")
    assert run_cli("fit train.parquet --out m.json").exit_code == 0
    line = "quantize m.json train.parquet --bits 6 --reloadable --out d.json"
    assert run_cli(line).exit_code == 0
    return frame


def assert_refused(line, path):
    content = Path(path).read_bytes()
    result = run_cli(line)
    assert (result.exit_code, path in result.stderr) == (2, True), result.stderr
    assert Path(path).read_bytes() == content


@pytest.mark.parametrize(
    "command",
    [
        "emulate d.json",
        "fit",
        "quantize m.json",
        "rate d.json",
        "run",
        "scan m.json",
        "retrain d.json",
        "export d.json --to verilog",
    ],
)
def test_a_glob_after_out_does_not_replace_its_first_file(events, command):
    events.to_parquet("a.parquet")
    assert_refused(f"{command} --out a.parquet train.parquet", "a.parquet")


@pytest.mark.parametrize(
    ("command", "path"),
    [
        ("fit train.parquet", "d.json"),
        ("fit train.parquet", "notes.json"),
        ("quantize m.json train.parquet", "other.json"),
        ("rate d.json train.parquet --mistag 20%", "m.json"),
        ("emulate d.json train.parquet", "notes.txt"),
        ("generate jets --jets 3", "train.parquet"),
        ("generate tth --events 2", "train.parquet"),
    ],
)
def test_a_file_of_another_kind_is_not_replaced(command, path):
    Path("notes.json").write_text('{"run": 1}')
    Path("notes.txt").write_text("Thresholds for Monday\n")
    Path("other.json").write_bytes(Path("m.json").read_bytes())
    assert_refused(f"{command} --out {path}", path)


def test_events_with_joined_scores_are_not_replaced(events):
    events.assign(code=1, score=0.5, accept=1).to_parquet("joined.parquet")
    assert_refused("emulate d.json train.parquet --out joined.parquet", "joined.parquet")


def test_save_replaces_only_its_own_kind_or_an_empty_file():
    with pytest.raises(InputError, match=r"m\.json exists and is not a design"):
        load("d.json").save("m.json")
    Path("empty.json").touch()
    for _ in range(2):
        load("d.json").save("empty.json")
    assert load("empty.json") == load("d.json")


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_scores_replace_earlier_scores(suffix):
    for options in ("--keep label", "", "--cut a>9", "--keep a,b", "--keep a,b,label"):
        result = run_cli(f"emulate d.json train.parquet --out scores.{suffix} {options}")
        assert result.exit_code == 0, result.stderr


def test_a_sample_replaces_an_earlier_sample():
    for count in (2, 3):
        assert run_cli(f"generate jets --jets {count} --classes g --out j.csv").exit_code == 0
        assert len(pd.read_csv("j.csv")) == count
