import pytest
from cli_runner import run_cli
from event_files import generate_toy_columns, write_events

from photrig import load


@pytest.fixture(autouse=True)
def _event_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    columns = generate_toy_columns()
    write_events("a.csv", columns | {"kind": columns["tracks"] % 4})


def fit_and_load(options):
    assert run_cli("fit", "a.csv", "--out", "m.json", *options.split()).exit_code == 0
    return load("m.json")


def test_repeated_list_option_extends_the_list():
    task = "--label kind --signal 0"
    once = fit_and_load(f"{task} --background 1,2 --drop tracks,label").data_options_
    twice = fit_and_load(
        f"{task} --background 1 --background 2 --drop tracks --drop label"
    ).data_options_
    assert once == twice
    assert (twice.background, twice.features) == (("1", "2"), ("mass", "width"))


def test_repeated_cuts_are_all_applied():
    expected = fit_and_load("--cut (mass>90||kind==1)&&tracks<20").standardiser_
    assert expected == fit_and_load("--cut mass>90||kind==1 --cut tracks<20").standardiser_
    assert expected != fit_and_load("--cut tracks<20").standardiser_


def test_glob_expanded_into_data_is_explained():
    write_events("b.csv", {"mass": [1, 2]})
    files = "--signal-file a.csv b.csv --background-file c.csv"
    result = run_cli("fit", "--out", "m.json", *files.split())
    assert result.exit_code == 2
    assert "b.csv: this file is in DATA, so it needs --label" in result.output


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--signal 1 --classes 0,1", "--signal and --classes define different tasks"),
        ("--seed -1", "--seed must be from 0 to 2^32 - 1, not -1"),
        ("--cut energy>1", 'pass --cut "" to disable it'),
        ("--features log(-mass)", "to treat that as missing, pass --missing nan"),
    ],
)
def test_errors_name_the_option(options, message):
    result = run_cli("fit", "a.csv", "--out", "m.json", *options.split(), expected_status=2)
    assert message in result.output
