import json

import numpy as np
from cli_runner import run_cli
from designs import build_quadratic_design


def test_export_then_verify_with_the_users_events(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    design = build_quadratic_design()
    design.save("design.json")
    X = np.random.default_rng(0).normal(size=(30, 4)) * [50 * port.step for port in design.inputs]
    np.savetxt("events.csv", X[:, ::-1], delimiter=",", header="x3,x2,x1,x0", comments="")
    assert (
        run_cli("export", "design.json", "events.csv", "--to", "hls", "--out", "a b").exit_code == 0
    )
    assert (np.loadtxt("a b/tb_data/tb_input_features.dat")[:30] == design.encode(X)).all()

    options = ("--hls-project", "a b", "--json", "--backends")
    result = run_cli("verify", "design.json", "events.csv", *options, "qkeras,hls")
    assert result.exit_code == 0
    report = json.loads(result.stdout)["verify"]
    counts = {name: (entry["events"], entry["mismatches"]) for name, entry in report.items()}
    assert counts == {"qkeras": (10_030, 0), "hls": (10_030, 0)}

    build_quadratic_design(1).save("other.json")
    assert run_cli("verify", "other.json", *options, "qkeras").exit_code == 1
    result = run_cli("verify", "design.json", "events.csv", "--codes")
    assert (result.exit_code, "is not a code of input" in result.stderr) == (2, True)


def test_an_option_of_another_back_end_is_rejected_by_its_flag(tmp_path):
    build_quadratic_design().save(path := tmp_path / "design.json")
    options = ("--to", "emp", "--handshake", "ap_ctrl_none", "--out", tmp_path / "out")
    result = run_cli("export", path, *options, expected_status=2)
    assert "--handshake is for --to hls, not --to emp" in result.stderr


def test_events_outside_the_input_ranges_are_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    build_quadratic_design().save("design.json")
    X = np.random.default_rng(0).uniform(1e9, 2e9, size=(30, 4))
    np.savetxt("events.csv", X, delimiter=",", header="x0,x1,x2,x3", comments="")
    command = "export design.json events.csv --to emp --out out"
    assert "another unit" in run_cli(command, expected_status=2).stderr
    run_cli(f"{command} --skip-range-check x0,x1,x2,x3", expected_status=0)


def test_a_project_that_could_not_be_compiled_gives_status_2(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    build_quadratic_design().save("design.json")
    run_cli("export design.json --to hls --top event --objects 3 --out hls", expected_status=0)
    monkeypatch.setenv("PATH", str(tmp_path))
    result = run_cli("verify design.json --hls-project hls", expected_status=2)
    assert "passed" in result.stdout
    assert "install g++" in result.stdout
    run_cli("verify design.json", expected_status=0)
    result = run_cli("verify design.json --hls-project hls --objects 4", expected_status=2)
    assert "exported with --objects 3, not --objects 4" in result.stderr
    result = run_cli("verify design.json --hls-project hls --backends rtl", expected_status=2)
    assert "--hls-project is read only by" in result.stderr
