import shutil

import pytest
from cli_runner import run_cli
from designs import draw_codes

from photrig import load
from photrig.backends.request import Request
from photrig.backends.rtl.languages import VERILOG
from photrig.ir.registers import build_register_image
from photrig.verify.rtl import check


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("retrain")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory)
        run_cli("fit --features mass_mmdt,multiplicity --out model.json")
        run_cli("quantize model.json --reloadable --out design.json")
        assert "after" in run_cli("retrain design.json --signal g").stdout
        yield directory


def test_register_image_matches_the_retrained_design(directory):
    new = load(directory / "retrained/design.json")
    words = [int(word, 16) for word in (directory / "retrained/registers.hex").read_text().split()]
    assert words == build_register_image(new.firmware_graph)
    assert words != build_register_image(load(directory / "design.json").firmware_graph)


@pytest.mark.skipif(not shutil.which("verilator"), reason="needs Verilator")
def test_old_firmware_loads_the_new_image_while_running(directory):
    old, new = load(directory / "design.json"), load(directory / "retrained/design.json")
    assert check(old, draw_codes(old, 500), Request(), VERILOG, reload=new).mismatches == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out .", "also an input"),
        ("--mistag 1% --mistag 5%", "cannot add or rewire an accept bit"),
        ("--accept-saturated mass_mmdt", "cannot add or rewire an accept bit"),
    ],
)
def test_overwriting_the_design_or_changing_the_firmware_is_refused(directory, options, message):
    result = run_cli(f"retrain design.json {options}")
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_named_working_points_stay_on_their_accept_bits(directory):
    run_cli("quantize model.json --reloadable --mistag a=1% --mistag b=20% --out two.json")
    run_cli("retrain two.json --mistag b=30% --mistag a=2% --out both")
    run_cli("retrain two.json --mistag b=30% --out one")
    (a, b), (unchanged, updated) = (
        load(f"{out}/design.json").working_points for out in ("both", "one")
    )
    assert (a.name, b.name, unchanged.name) == ("a", "b", "a")
    assert unchanged.threshold > a.threshold > b.threshold == updated.threshold
    assert run_cli("retrain two.json --mistag b=30% --mistag c=2%").exit_code == 2


def test_outputs_take_the_names_of_their_new_classes(directory):
    rows = "".join(f"{k % 4 + k / 200},{'abcd'[k % 4]}\n" for k in range(800))
    (directory / "four.csv").write_text(f"x,kind\n{rows}")
    run_cli("fit four.csv --features x --label kind --classes a,b,d --out three.json")
    assert "fixed" in run_cli("quantize three.json four.csv --reloadable --out d.json").stdout
    run_cli("retrain d.json four.csv --classes a,c,d --out renamed")
    assert load("renamed/design.json").outputs == ("a", "c", "d")
