"""Models and designs pass between Python and the command line, and keep their data splits."""

import numpy as np
import pandas as pd
import pytest
from cli_runner import run_cli
from event_files import generate_toy_columns, open_event_files, write_events

from photrig import QELM, QELMRegressor, export, load, quantize
from photrig.errors import InputError
from photrig.events.dataset import open_dataset
from photrig.events.options import DataRequest
from photrig.metrics.roc import auc

FEATURES = ["width", "mass"]  # Not the file's order.


def run_command(line, expected_status=0):
    return run_cli(line, expected_status=expected_status).output


@pytest.fixture(autouse=True)
def frame(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level("INFO")
    frame = pd.DataFrame(generate_toy_columns(900)).drop(columns="tracks")
    frame["kind"] = np.where(frame.label, "t", np.where(frame.width > 0, "q", "g"))
    frame["word"] = np.where(frame.label, "top", "qcd")
    frame.to_csv("a.csv", index=False)
    return frame


def test_model_fitted_on_a_frame_with_string_labels_finds_its_columns(frame):
    QELM().fit(frame[FEATURES], frame.word).save("m.json")
    run_command("quantize m.json a.csv --label word --out d.json")
    assert auc(frame.label, load("d.json").decision_function(frame)) > 0.78
    run_command("scan m.json a.csv --label word --bits 6")


def test_rate_and_retrain_use_the_columns_of_a_design_from_python(frame):
    model = QELM().fit(frame[FEATURES], frame.label)
    quantize(model, frame, frame.label, bits=8, reloadable=True).save("d.json")
    assert run_command("rate d.json a.csv") == run_command(
        "rate d.json a.csv --features width,mass"
    )
    run_command("retrain d.json a.csv")
    assert auc(frame.label, load("retrained/design.json").decision_function(frame)) > 0.78


def test_inputs_without_names_take_the_columns_in_order(frame):
    X = frame[["mass", "width"]]
    design = quantize(QELM().fit(X.to_numpy(), frame.label), X.to_numpy(), frame.label, bits=6)
    design.save("d.json")
    run_command("emulate d.json a.csv --out s.csv")
    assert pd.read_csv("s.csv").code.tolist() == design.emulate(X).tolist()
    assert "--features" in run_command("emulate d.json a.csv --drop mass --out s.csv", 2)


def test_a_model_from_python_keeps_its_missing_value(frame):
    QELM(missing=-1).fit(frame[FEATURES], frame.label).save("m.json")
    run_command("quantize m.json a.csv --bits 6 --out d.json")
    assert load("d.json").data.missing == -1
    assert "--missing is 0, but the training used -1" in run_command(
        "rate d.json a.csv --missing 0", 2
    )


def test_model_from_the_cli_accepts_its_string_labels_in_python(frame):
    run_command("fit a.csv --label kind --signal t --background g,q --drop label --out m.json")
    model = load("m.json")
    assert quantize(model, frame, frame.kind, bits=6) == quantize(model, frame, frame.label, bits=6)
    with pytest.raises(InputError, match="label w is not"):
        quantize(model, frame, frame.kind.replace("g", "w"))


@pytest.mark.parametrize("classes", ["", "--classes t,g,q"])
def test_classes_keep_the_order_of_the_model(frame, classes):
    model = QELM().fit(frame[FEATURES], frame.kind)
    model.save("m.json")
    run_command(f"quantize m.json a.csv --label kind {classes} --bits 8 --out d.json")
    assert load("d.json").outputs == load("d.json").data.classes == ("g", "q", "t")
    assert "one for each of g, q, t" in run_command("rate d.json a.csv --classes t,g", 2)


def test_another_task_is_refused(frame):
    QELMRegressor().fit(frame[["width"]], frame.mass).save("r.json")
    QELM().fit(frame[["width"]], frame.label).save("c.json")
    assert "with --target" in run_command("quantize r.json a.csv --out d.json", 2)
    assert "no --target" in run_command("quantize c.json a.csv --target mass --out d.json", 2)
    assert "--classes has 3 entries (g, q, t)" in run_command(
        "quantize c.json a.csv --classes g,q,t --out d.json", 2
    )
    run_command("quantize r.json a.csv --target mass --bits 6 --out d.json")


def test_later_seed_does_not_change_the_split(caplog):
    run_command("fit a.csv --seed 4 --out m.json")
    run_command("quantize m.json a.csv --bits 6 --seed 5 --out d.json")
    assert load("d.json").data.seed == 4
    assert run_command("rate d.json a.csv --seed 0") == run_command("rate d.json a.csv")
    assert "keeps the training's seed, 4" in caplog.text
    run_command("rate d.json a.csv --event-id mass")
    assert "may include events that it was trained on" in caplog.text


def test_files_keep_their_splits_in_any_later_list():
    first, second, third = (
        write_events(f"{k}.parquet", generate_toy_columns(seed=k)) for k in range(3)
    )
    trained = open_event_files(first, second)
    copy = write_events("copy.csv", generate_toy_columns(seed=1))

    def read_splits(*paths):
        return open_dataset(DataRequest(paths), trained.options).read().split.reshape(-1, 600)

    before = trained.read().split.reshape(-1, 600)
    assert (read_splits(third, second, first)[:0:-1] == before).all()
    assert (read_splits(copy) == before[1]).all()


def test_retrained_design_saves_its_new_task():
    run_command("fit a.csv --label kind --signal t --drop label --out m.json")
    run_command("quantize m.json a.csv --bits 8 --reloadable --out d.json")
    run_command("retrain d.json a.csv --signal q")
    assert load("retrained/design.json").data.signal == ("q",)


def test_swapped_classes_log_a_warning(caplog):
    run_command("fit a.csv --out m.json")
    run_command("quantize m.json a.csv --bits 8 --out d.json")
    assert "swapped" not in caplog.text
    run_command("quantize m.json a.csv --signal 0 --bits 8 --out d.json")
    assert "swapped" in caplog.text


def test_a_file_of_the_rate_sample_is_not_overwritten(frame):
    frame.to_csv("minbias1.csv", index=False)
    run_command("fit a.csv --out m.json")
    line = "quantize m.json a.csv --rate-sample minbias*.csv --out minbias1.csv"
    assert "also an input" in run_command(line, 2)


def test_too_few_test_events_give_a_design_but_no_report(frame):
    frame[:5].to_csv("few.csv", index=False)
    run_command("fit few.csv --features mass,width --out m.json")
    run_command("quantize m.json few.csv --out d.json")
    assert "5 events are too few" in run_command("run few.csv --features mass,width --out r", 2)


def test_names_with_commas_go_in_backticks(frame):
    frame.rename(columns={"mass": "m(j,j"}).to_csv("odd.csv", index=False)
    run_command("fit odd.csv --features '`m(j,j`,width' --out m.json")
    assert load("m.json").data_options_.features == ("m(j,j", "width")
    assert "in both" in run_command("fit a.csv --features mass,width --drop mass --out m.json", 2)


def test_signal_file_requires_background_file():
    assert "give both" in run_command("fit --signal-file a.csv --features mass --out m.json", 2)


def test_python_api_accepts_numpy_types_and_option_names(frame, tmp_path):
    model = QELM().fit(frame[FEATURES], frame.label)
    design = quantize(model, frame, frame.label, bits=np.int64(6), part="vu9p", clock=400)
    for columns in (frame.to_dict("list"), frame.to_records()):
        assert (design.emulate(columns) == design.emulate(frame)).all()
    with pytest.raises(InputError, match="masked"):
        design.emulate(np.ma.masked_less(frame[FEATURES].to_numpy(), 0))
    with pytest.raises(InputError, match="=0 is outside 1 to 775 MHz"):
        export(design, "verilog", tmp_path / "v", clock=0)
    with pytest.raises(InputError, match='no part "vu99p"'):
        export(design, "verilog", tmp_path / "v", part="vu99p")


def test_regression_loss_is_reported_as_rms_error(frame, caplog):
    quantize(QELMRegressor().fit(frame[FEATURES], frame.mass), frame, frame.mass, bits=3)
    assert "of the target's standard deviation to the RMS error" in caplog.text


def test_a_design_from_python_reads_the_embedded_jets_with_a_warning(frame, caplog):
    X = frame[["mass"]].rename(columns={"mass": "mass_mmdt"})
    quantize(QELM().fit(X, frame.label), X, frame.label, bits=6).save("d.json")
    run_command("emulate d.json --out s.csv")
    assert "Reading the embedded jets, because no DATA" in caplog.text


def test_embedded_jets_are_refused_for_a_model_trained_on_other_files():
    write_events(
        "own.csv",
        {"zlogz": generate_toy_columns()["mass"], "class": generate_toy_columns()["label"]},
    )
    run_command("fit own.csv --out m.json")
    run_command("quantize m.json own.csv --bits 8 --out d.json")
    for line in ("quantize m.json --out e.json", "emulate d.json --out s.csv", "rate d.json"):
        assert "not trained on the embedded jets" in run_command(line, expected_status=2)
