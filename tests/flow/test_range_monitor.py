"""Every command, and its counterpart in the API, refuses a feature in another unit."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cli_runner import run_cli

from photrig import export, load
from photrig.errors import InputError
from photrig.events.dataset import open_dataset
from photrig.events.options import DataRequest
from photrig.flow.quantize import quantize_events
from photrig.flow.rate import set_working_points
from photrig.flow.verify import verify
from photrig.lowering.goal import Goal
from photrig.metrics.goals import RateOptions


def generate_objects(row_count, signal_fraction, seed):
    rng = np.random.default_rng(seed)
    label = (rng.random(row_count) < signal_fraction).astype(int)
    pt = np.where(label, 25 * (1 + rng.pareto(1.2, row_count)), 10 * (1 + rng.pareto(3, row_count)))
    iso = rng.exponential(np.where(label, 0.15, 0.4))
    return pd.DataFrame({"pt": pt.clip(0, 7000), "iso": iso, "label": label})


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("units")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory)
        training, other = generate_objects(4000, 0.5, 0), generate_objects(400, 0.5, 1)
        minbias = generate_objects(6000, 0, 2).drop(columns="label")
        for name, frame in {"train": training, "other": other, "minbias": minbias}.items():
            frame = frame.assign(dz=np.random.default_rng(len(frame)).normal(0, 4, len(frame)))
            frame.to_parquet(f"{name}.parquet")
            frame.assign(pt=frame.pt / 1000).to_parquet(f"{name}-tev.parquet")
            frame.assign(dz=frame.dz * 10).to_parquet(f"{name}-mm.parquet")
        other.assign(pt=np.linspace(2000, 6000, 400), label=1).to_parquet("hard.parquet")
        run_cli("fit train.parquet --drop dz --out m.json", expected_status=0)
        run_cli(
            "quantize m.json train.parquet --bits 8 --reloadable --out d.json", expected_status=0
        )
    return directory


@pytest.fixture(autouse=True)
def enter_directory(directory, monkeypatch):
    monkeypatch.chdir(directory)


@pytest.mark.parametrize(
    "command",
    [
        "fit train.parquet other-tev.parquet other.parquet --drop dz",
        "run train.parquet other-tev.parquet other.parquet --drop dz",
        "run train.parquet --drop dz --rate-sample minbias-tev.parquet --rate 1MHz",
        "quantize m.json train.parquet other-tev.parquet",
        "quantize m.json train.parquet --rate-sample minbias-tev.parquet --rate 1MHz",
        "scan m.json other-tev.parquet --bits 6",
        "scan m.json train.parquet --bits 6 --rate-sample minbias-tev.parquet --rate 1MHz",
        "rate d.json train.parquet other-tev.parquet --mistag 10%",
        "rate d.json --rate-sample minbias.parquet --rate-sample other-tev.parquet --rate 1MHz",
        "rate d.json --rate-sample minbias.parquet --rate-sample other-tev.parquet --cut pt>20",
        "retrain d.json other-tev.parquet",
        "retrain d.json train.parquet --rate-sample minbias-tev.parquet --rate 1MHz",
        "emulate d.json train.parquet other-tev.parquet minbias.parquet --chunk-size 100",
        "export d.json train.parquet other-tev.parquet --to verilog",
    ],
)
def test_one_file_in_another_unit_stops_the_command(command, tmp_path):
    output_path = tmp_path / ("out.csv" if command.startswith("emulate") else "out")
    message = run_cli(f"{command} --out {output_path}", expected_status=2).stderr
    assert '-tev.parquet: "pt" is 0.01' in message
    assert " 10" in message.partition(", but in ")[2]
    assert '--skip-range-check "pt"' in message
    assert not list(tmp_path.iterdir())


def test_verify_refuses_a_file_in_another_unit():
    assert "another unit" in run_cli("verify d.json other-tev.parquet", expected_status=2).stderr


def test_api_refuses_another_unit_but_scoring_does_not_check(tmp_path):
    model, design, frame = load("m.json"), load("d.json"), pd.read_parquet("other-tev.parquet")
    dataset = open_dataset(DataRequest(("other-tev.parquet",)), design.data)
    events = dataset.read(1000)
    for call in (
        lambda: set_working_points(design, dataset, RateOptions()),
        lambda: quantize_events(model, dataset, events, Goal(), RateOptions()),
        lambda: export(design, "verilog", tmp_path / "v", X=frame),
        lambda: verify(design, frame),
    ):
        with pytest.raises(InputError, match=r'"pt" is 0\.01'):
            call()
    export(design, "verilog", tmp_path / "v", X=frame, skip_range_check=["pt"])
    assert len(design.emulate(frame)) == len(model.predict(frame)) == 400


def test_softer_and_harder_spectra_pass(tmp_path):
    run_cli(
        f"emulate d.json minbias.parquet hard.parquet --out {tmp_path}/a.csv", expected_status=0
    )


def test_converted_sample_gives_the_rate_of_the_right_one():
    expected = run_cli("rate d.json --rate-sample minbias.parquet", expected_status=0).stdout
    command = "rate d.json --rate-sample minbias-tev.parquet"
    assert run_cli(f"{command} --define pt=pt*1000").stdout == expected
    assert run_cli(f"{command} --skip-range-check pt", expected_status=0).stdout != expected


def test_skipped_check_is_not_saved(tmp_path):
    command = f"quantize m.json other-tev.parquet --bits 8 --out {tmp_path}/d.json"
    run_cli(f"{command} --skip-range-check pt", expected_status=0)
    run_cli(f"rate {tmp_path}/d.json other-tev.parquet", expected_status=2)


def test_column_that_only_the_cut_reads_is_checked(tmp_path):
    path = tmp_path / "cut.json"
    command = "rate d.json train.parquet --cut abs(dz)<0.5 --rate-sample"
    assert '"dz" is' in run_cli(f"{command} minbias-mm.parquet", expected_status=2).stderr
    run_cli(f"{command} minbias.parquet --out {path}", expected_status=0)
    run_cli(f"rate {path} --rate-sample minbias.parquet", expected_status=0)
    run_cli(f"rate {path} --rate-sample minbias-mm.parquet", expected_status=2)


def test_cut_that_selects_a_far_tail_does_not_look_like_another_unit(tmp_path):
    frame = pd.read_parquet("train.parquet")
    frame.assign(iso=frame.iso * np.where(frame.index % 4, 1e-3, 1)).to_parquet(
        tmp_path / "a.parquet"
    )
    run_cli(f"fit {tmp_path}/a.parquet --cut iso>0.01 --out {tmp_path}/m.json", expected_status=0)
    command = f"quantize {tmp_path}/m.json {tmp_path}/a.parquet --bits 8 --out {tmp_path}/d.json"
    run_cli(command, expected_status=0)


@pytest.mark.parametrize("command", ["rate", "scan --bits 6"])
def test_files_without_profiles_fall_back_on_their_ranges(command, tmp_path):
    document = json.loads(Path("d.json" if command == "rate" else "m.json").read_text())
    del document["content"]["input_profiles"]
    (path := tmp_path / "old.json").write_text(json.dumps(document))
    run_cli(f"{command} {path} other.parquet", expected_status=0)
    in_mev = f"{command} {path} other.parquet --define pt=pt*1000"
    message = run_cli(in_mev, expected_status=2).stderr
    assert "but its input range is" in message
