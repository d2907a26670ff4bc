import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import nullcontext

import numpy as np
import pytest
import vendor
from cli_runner import run_cli
from designs import build_table_design
from event_files import generate_toy_columns, write_events

from photrig import InputError, assess, load
from photrig.backends.request import Request
from photrig.budget.limits import Budget
from photrig.events import dataset
from photrig.events.dataset import open_dataset
from photrig.events.options import DataOptions, DataRequest
from photrig.flow.run import Job, _export_and_verify, run
from photrig.lowering.goal import Goal
from photrig.metrics.roc import auc
from photrig.verify.results import VerificationResult, VerificationStatus

HIGGS_FEATURES = (
    "DER_mass_MMC,DER_mass_transverse_met_lep,DER_mass_vis,DER_pt_h,DER_deltar_tau_lep,DER_pt_tot,"
    "DER_sum_pt,DER_pt_ratio_lep_tau,DER_met_phi_centrality,PRI_tau_pt"
)
THREE_FEATURES = ("--features", "mass_mmdt,multiplicity,n2_b1_mmdt")


def skip_export(*_):
    return nullcontext(lambda: {"hls": VerificationResult(VerificationStatus.PASSED, 1, 0)})


def load_verified_report(directory):
    report = json.loads((directory / "report.json").read_text())
    for backend in ("qkeras", "hls"):
        assert report["verify"][backend]["events"] >= 10_000
        assert report["verify"][backend]["mismatches"] == 0
    assert abs(report["fixed"]["auc"] - report["float"]["auc"]) < 0.002
    return report


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("run") / "my dir"
    assert run_cli("run", "--out", directory).exit_code == 0
    return directory


def test_default_run_is_verified_and_reported(output_directory):
    report = load_verified_report(output_directory)
    assert report["float"]["auc"] > 0.92
    assert report["latency"]["estimate"]["ii"] == 1
    assert report["resources"]["estimate"]["lut"] > 0
    assert report["budget"]["firmware"] == "hls"
    assert report["latency"]["estimate"] == report["budget"]["hls_outlook"]["latency"]
    assert not (output_directory / "verilog").exists()
    assert (output_directory / "hls" / "build_prj.tcl").is_file()
    assert (
        len(load(output_directory / "design.json").features)
        == load(output_directory / "model.json").n_features_in_
    )


def test_fit_and_quantize_in_new_processes_give_the_same_bytes(output_directory, tmp_path):
    for step in ("fit --out model.json", "quantize model.json --out design.json"):
        subprocess.run([sys.executable, "-m", "photrig", *step.split()], cwd=tmp_path, check=True)
    assert (tmp_path / "design.json").read_bytes() == (
        output_directory / "design.json"
    ).read_bytes()


def test_the_default_report_gives_compact_designs_that_their_options_reproduce(
    output_directory, tmp_path
):
    report = json.loads((output_directory / "report.json").read_text())
    curve, exported = report["curve"], report["curve_exported"]
    assert len(curve) > 5
    assert not any(point["chosen"] for point in curve)
    assert exported["fixed_auc"] == report["fixed"]["auc"]
    point = curve[len(curve) // 2]
    assert point["lut"] < exported["lut"] / 5
    assert point["option"] in (output_directory / "report.html").read_text()
    model_path, design_path = output_directory / "model.json", tmp_path / "design.json"
    run_cli("quantize", model_path, *point["option"].split(), "--out", design_path)
    design, test = load(design_path), open_dataset(DataRequest()).read().test
    assessment = assess(design)
    assert (assessment.check("lut").used, assessment.total_ns) == pytest.approx(
        (point["lut"], point["latency_ns"])
    )
    assert auc(test.y, design.emulate(test.X), test.weights) == point["fixed_auc"]


def test_a_run_from_its_own_model_trains_nothing_and_keeps_the_file(tmp_path, monkeypatch):
    write_events(tmp_path / "train.parquet", generate_toy_columns(1500))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("photrig.flow.run._export_and_verify", skip_export)
    command = "run train.parquet --bits 6 --no-references --no-curve --out out"
    run_cli(command, expected_status=0)
    expected = {
        name: (tmp_path / "out" / name).read_bytes() for name in ("model.json", "design.json")
    }
    monkeypatch.setattr("photrig.flow.run.fit_model", None)
    run_cli(f"{command} --from-model out/model.json", expected_status=0)
    assert {name: (tmp_path / "out" / name).read_bytes() for name in expected} == expected
    assert "not used for training" not in (tmp_path / "out/report.html").read_text()
    result = run_cli(f"{command} --from-model out/model.json --flatten mass", expected_status=2)
    assert "--from-model trains nothing; omit --flatten" in result.stderr


def test_higgs_over_budget_is_reported_and_exits_1(shared, tmp_path):
    data = (shared / "data/higgsml.csv", "--label", "Label", "--signal", "s")
    result = run_cli(
        "run",
        *data,
        "--features",
        HIGGS_FEATURES,
        "--no-references",
        "--no-curve",
        "--budget",
        "5ns",
        "--out",
        tmp_path,
    )
    assert result.exit_code == 1
    assert load_verified_report(tmp_path)["float"]["auc"] == pytest.approx(0.867, abs=0.025)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.csv"], "nowhere.csv"),
        (["--features", "mass"], '"mass_mmdt"'),
        (["--name", "my-model"], "my-model"),
        (["--clock", "0"], "clock"),
        (["--bits", "99"], "99"),
        ([*THREE_FEATURES, "--bits", "2", "--max-auc-loss", "0.0001"], "--bits|loses"),
    ],
    ids=str,
)
def test_bad_input_exits_2_and_preserves_earlier_results(output_directory, arguments, message):
    def get_modification_times():
        return {path: path.stat().st_mtime_ns for path in output_directory.rglob("*")}

    before = get_modification_times()
    result = run_cli("run", *arguments, "--out", output_directory)
    assert result.exit_code == 2
    assert any(part in result.stderr for part in message.split("|"))
    assert get_modification_times() == before


def test_help_imports_no_large_library():
    script = (
        "import sys, photrig.cli.main as cli; cli.photrig(['--help'], standalone_mode=False);"
        "print({'numpy', 'tensorflow', 'sklearn', 'numba'} & set(sys.modules))"
    )
    process = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert process.stdout.endswith("set()\n")


def test_interrupted_run_exits_130_and_preserves_earlier_results(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("photrig.flow.run._export_and_verify", interrupt)
    (tmp_path / "design.json").write_text("earlier")
    assert run_cli("run", *THREE_FEATURES, "--bits", 6, "--out", tmp_path).exit_code == 130
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


@pytest.fixture
def run_with_vendor(tmp_path, monkeypatch):
    """A function that runs into out/ with mocks of AMD's tools that have the given fault."""

    def write_mock_project(job, design, events, directory):
        vendor.write_sources(directory / "hls", job.firmware.hls_tool)
        return nullcontext(lambda: {"hls": VerificationResult(VerificationStatus.PASSED, 1, 0)})

    def run_with_fault(fault, *options):
        monkeypatch.setenv("MOCK_TOOL_FAULT", fault)
        fast_options = (*THREE_FEATURES, "--bits", 6, "--no-references", "--no-curve", "--vendor")
        return run_cli("run", *fast_options, *options, "--out", tmp_path / "out")

    vendor.install_mock_tools(tmp_path / "bin", "vitis_hls", "vivado_hls", "g++")
    monkeypatch.setenv("PATH", os.fspath(tmp_path / "bin"))
    monkeypatch.setattr("photrig.flow.run._export_and_verify", write_mock_project)
    return run_with_fault


def test_killed_vendor_tool_leaves_the_other_results(run_with_vendor, tmp_path):
    result = run_with_vendor("killed", "--hls-tool", "vivado")
    assert result.exit_code == 2
    assert "vivado_hls ended with status 137" in result.stderr
    assert load(tmp_path / "out/design.json").features == tuple(THREE_FEATURES[1].split(","))
    assert (tmp_path / "out/hls/calls.txt").is_file()
    page = (tmp_path / "out/report.html").read_text()
    assert 'No verdict:<span class="reason"> the vendor' in page
    assert json.loads((tmp_path / "out/report.json").read_text())["budget"]["failed"]


@pytest.mark.parametrize(("options", "status"), [((), 0), (("--budget", "1us"), 1)])
def test_a_missed_clock_fails_a_run_only_against_a_budget(run_with_vendor, options, status):
    result = run_with_vendor("slow", *options)
    assert result.exit_code == status
    assert "Timing not met: clock period 3.1 ns" in result.stdout


def test_the_hls_options_do_not_reach_the_rtl_exports(tmp_path, monkeypatch):
    monkeypatch.setattr("photrig.flow.run.start_verification", lambda *_, **__: None)
    design = build_table_design()
    features = open_dataset(DataRequest()).features[: len(design.inputs)]
    events = open_dataset(DataRequest(options=DataOptions(features=features))).read(50)
    job = Job(firmware=Request("tagger", handshake="ap_ctrl_none"), rtl=True)
    _export_and_verify(job, design, events, tmp_path)
    assert "ap_ctrl_none" in (tmp_path / "hls/firmware/tagger.cpp").read_text()
    assert (tmp_path / "verilog/rtl/tagger.v").is_file()
    assert (tmp_path / "vhdl/rtl/tagger.vhd").is_file()


def test_run_opens_each_data_set_once_and_repeats_no_note(tmp_path, monkeypatch, caplog):
    opened_files = []
    find_sources = dataset.find_sources

    def record_sources(patterns):
        opened_files.extend(path for path, _ in patterns)
        return find_sources(patterns)

    monkeypatch.setattr(dataset, "find_sources", record_sources)
    monkeypatch.setattr("photrig.flow.run._export_and_verify", skip_export)
    monkeypatch.chdir(tmp_path)
    caplog.set_level("INFO", "photrig")
    write_events("train.parquet", generate_toy_columns(3000) | {"event": np.arange(3000)})
    write_events("minbias.parquet", generate_toy_columns(2000, seed=1))
    run_cli(
        "run train.parquet --cut tracks>2 --flatten tracks --bits 6 --no-references --out out "
        "--rate-sample minbias.parquet --rate 5MHz --rate 9MHz --turn-on mass --compare width "
        "--no-curve",
        expected_status=0,
    )
    assert opened_files == ["train.parquet", "minbias.parquet"]
    assert sum("fail the cut" in message for message in caplog.messages) == 2
    assert len(set(caplog.messages)) == len(caplog.messages) > 2


@pytest.mark.parametrize(
    ("options", "kind", "writes_rtl"),
    [
        ({}, "hls", False),
        ({"rtl": True}, "hls", True),
        ({"firmware": "rtl"}, "rtl", True),
        ({"goal": Goal(form="compact")}, "rtl", True),
        ({"goal": Goal(form="compact"), "firmware_kind": "hls"}, "hls", False),
    ],
)
def test_a_job_writes_the_firmware_that_it_judges(options, kind, writes_rtl):
    job = Job(**options)
    assert (job.judged_firmware, job.writes_rtl) == (kind, writes_rtl)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"firmware": "hls", "firmware_kind": "rtl"}, "contradicts"),
        ({"firmware_kind": "vhdl"}, '`firmware` "vhdl"'),
        ({"firmware": Request(top="event", objects=4), "budget": Budget(objects=6)}, "4 object"),
        ({"firmware": Request(top="event", objects=4, min_objects=2)}, "rates are for 1"),
    ],
)
def test_contradictory_firmware_options_are_refused_before_training(
    options, message, tmp_path, monkeypatch
):
    monkeypatch.setattr("photrig.flow.run.fit_model", lambda *_, **__: pytest.fail("it trained"))
    with pytest.raises(InputError, match=message):
        run(Job(**options), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_compact_run_without_simulators_is_judged_as_rtl(tmp_path, monkeypatch):
    find_program = shutil.which
    monkeypatch.setattr(
        shutil, "which", lambda name: None if name in ("verilator", "ghdl") else find_program(name)
    )
    write_events(tmp_path / "train.parquet", generate_toy_columns(1500))
    options = ["--form", "compact", "--max-luts", "40", "--no-references", "--budget", "25ns"]
    result = run_cli("run", tmp_path / "train.parquet", *options, "--out", tmp_path / "out")
    assert result.exit_code == 0
    assert "(RTL firmware)" in result.stdout
    assert "Not simulated, because a tool is missing: Verilog and VHDL." in result.stdout
    report = json.loads((tmp_path / "out/report.json").read_text())
    interface = json.loads((tmp_path / "out/verilog/interface.json").read_text())
    assert report["latency"]["estimate"]["cycles"] == interface["latency"]
    assert report["verify"]["rtl"]["status"] == report["verify"]["vhdl"]["status"] == "tool missing"
    assert report["verify"]["hls"]["mismatches"] == 0
    (chosen,) = (point for point in report["curve"] if point["chosen"])
    assert chosen["lut"] == report["resources"]["estimate"]["lut"]
    assert report["curve_limits"] == {"lut": 40, "latency_ns": 25}


def test_an_event_run_exports_verifies_and_judges_that_interface(tmp_path):
    columns = generate_toy_columns(3000) | {"event": np.arange(3000) // 3}
    write_events(tmp_path / "train.parquet", columns)
    result = run_cli(
        "run",
        tmp_path / "train.parquet",
        *shlex.split("--features mass,width,mass*width --event-id event --bits 6 --no-references"),
        *shlex.split("--no-curve --top event --objects 3 --min-objects 2 --budget 25ns --out"),
        tmp_path / "out",
    )
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert result.exit_code == 1
    assert "over budget: latency up to" in result.stdout.lower()
    assert "(HLS firmware for 3 objects in parallel)" in result.stdout
    assert '"mass*width" is a formula' in result.stdout
    assert "test objects" in result.stdout
    assert (report["budget"]["object_slots"], report["verify"]["hls"]["mismatches"]) == (3, 0)
    assert load(tmp_path / "out/design.json").working_points[0].min_objects == 2
    assert "object_valid[3]" in (tmp_path / "out/hls/firmware/photrig_top.h").read_text()


def test_an_imported_model_goes_through_every_command(tmp_path, monkeypatch):
    xgboost = pytest.importorskip("xgboost")
    columns = generate_toy_columns(3000)
    X = np.column_stack([columns[name] for name in ("mass", "width", "tracks")])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("photrig.flow.run._export_and_verify", skip_export)
    write_events("train.csv", columns)
    classifier = xgboost.XGBClassifier(n_estimators=4, max_depth=2, n_jobs=1)
    classifier.fit(X, columns["label"]).save_model("trees.ubj")
    for command in (
        "run train.csv --from-model trees.ubj --firmware rtl --no-references --no-curve --out out",
        "quantize trees.ubj train.csv --out design.json",
        "scan trees.ubj train.csv --bits 4,8",
        "emulate design.json train.csv --out scores.csv",
        "rate design.json train.csv --mistag 10%",
        "budget design.json",
        "export design.json --to verilog --out verilog",
    ):
        run_cli(command, expected_status=0)
    assert load("out/design.json") == load("design.json")
    assert (tmp_path / "out/model.ubj").read_bytes() == (tmp_path / "trees.ubj").read_bytes()
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert report["fixed"]["auc"] == pytest.approx(report["float"]["auc"], abs=0.003)
    assert report["float"]["trained_on"] is None
