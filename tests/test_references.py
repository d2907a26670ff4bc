"""The reference designs and firmware are what the code makes today, and saved files still open."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest

from photrig import load

ROOT = Path(__file__).parents[1]
STALE = "run firmware/regenerate.py"


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(ROOT / "firmware" / "regenerate.py"))


def test_the_firmware_is_that_of_the_designs(script, tmp_path):
    def read_files(directory):
        found = (path for path in directory.glob("top_*/**/*") if path.is_file())
        return {path.relative_to(directory): path.read_bytes() for path in found}

    script["write_firmware"](ROOT / "models", tmp_path)
    regenerated, committed = read_files(tmp_path), read_files(ROOT / "firmware")
    assert regenerated
    assert [
        name for name in regenerated | committed if regenerated.get(name) != committed.get(name)
    ] == [], STALE


def test_retraining_reproduces_the_designs(script, tmp_path):
    script["write_designs"](tmp_path)
    regenerated, committed = (
        load(directory / "top_qelm.json") for directory in (tmp_path, ROOT / "models")
    )
    np.testing.assert_allclose(regenerated.coef_, committed.coef_, atol=1e-8, err_msg=STALE)
    for name in script["GOALS"]:
        regenerated = script["report"](load(tmp_path / f"{name}.json"))
        committed = json.loads((ROOT / "firmware" / name / "report.json").read_text())
        assert regenerated["fixed"]["auc"] == pytest.approx(committed["fixed"]["auc"], abs=0.002), (
            STALE
        )
        luts = [report["resources"]["estimate"]["lut"] for report in (regenerated, committed)]
        assert luts[0] == pytest.approx(luts[1], rel=0.2), STALE


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/saved/*/*.json")), ids=lambda p: p.stem)
def test_files_of_released_formats_give_their_recorded_scores(path):
    saved = load(path)
    score = getattr(saved, "decision_function", None) or saved.predict
    X = np.loadtxt(path.with_name("events.txt"))
    np.testing.assert_allclose(
        score(X), np.loadtxt(path.with_suffix(".txt")), rtol=1e-9, atol=1e-12
    )
