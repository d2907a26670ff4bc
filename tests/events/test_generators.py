import subprocess
import sys
from importlib.resources import files
from itertools import combinations, islice

import numpy as np
import pandas as pd
import pytest
from cli_runner import run_cli

from photrig.events.dataset import open_dataset
from photrig.events.generators import detector, jets, tth
from photrig.events.generators.substructure import CORRELATION_RATIOS, compute_correlation_ratios
from photrig.events.options import DataOptions, DataRequest

SAMPLE = files("photrig.events") / "jets.parquet"


def generate_sample(path, *arguments):
    assert run_cli("generate", *arguments, "--out", path).exit_code == 0
    return pd.read_csv(path)


def test_embedded_sample_is_physical():
    sample = pd.read_parquet(SAMPLE)
    medians = sample.groupby("class").median()
    assert len(SAMPLE.read_bytes()) < 3e6
    assert sample["class"].value_counts().to_dict() == dict.fromkeys("gqt", 12_000)
    assert np.isfinite(sample[list(jets.COLUMNS)].to_numpy()).all()
    assert medians.mass_mmdt["q"] < medians.mass_mmdt["g"] < 150 < medians.mass_mmdt["t"] < 175
    assert medians.multiplicity["g"] > 1.5 * medians.multiplicity["q"]
    assert (sample.groupby("event")["class"].nunique() == 1).all()


def test_jets_match_boson_masses_and_the_embedded_sample(tmp_path):
    generated_jets = generate_sample(
        tmp_path / "jets.csv", "jets", "--jets", 601, "--classes", "w,z,t"
    )
    sample = pd.read_parquet(SAMPLE)
    masses = generated_jets.groupby("class").mass_mmdt.median()
    assert list(generated_jets) == list(sample)
    assert generated_jets["class"].value_counts().to_dict() == {"w": 201, "z": 200, "t": 200}
    assert (masses["w"], masses["z"]) == pytest.approx((80.4, 91.2), rel=0.06)
    tops, embedded_tops = (
        table[table["class"] == "t"].iloc[:, :18] for table in (generated_jets, sample)
    )
    assert ((tops.mean() - embedded_tops.mean()).abs() < 0.35 * embedded_tops.std()).all()


@pytest.fixture(scope="module")
def simulated_rows():
    """Rows with 40 particles, simulated once because Pythia's batch takes a second."""
    return list(islice(jets.simulate_jets("q", np.random.default_rng([0, *b"q"]), 40), 30))


def test_particles_leave_the_other_columns_unchanged(simulated_rows):
    rows = np.array(simulated_rows)
    plain_rows = list(islice(jets.simulate_jets("q", np.random.default_rng([0, *b"q"])), 30))
    columns = dict(zip(jets.COLUMNS, rows.T, strict=False))
    pt, eta, phi = rows[:, len(jets.COLUMNS) :].reshape(30, 3, 40).transpose(1, 0, 2)
    assert rows[:, : len(jets.COLUMNS)].tolist() == plain_rows
    assert (np.isfinite(pt).sum(axis=1) == np.minimum(columns["multiplicity"], 40)).all()
    assert not (np.diff(pt) > 0).any()
    assert np.nansum(pt, axis=1) == pytest.approx(columns["pt"], rel=0.15)
    assert np.nanmax(np.hypot(eta, phi)) < 1.2 * jets.JET_RADIUS


@pytest.mark.parametrize(
    "name", ["a.parquet", "a.root", "a.rntuple.root", "a.h5", "a.npz", "a.npy", "a.csv"]
)
def test_particles_are_written_in_every_format(name, simulated_rows, tmp_path, monkeypatch):
    monkeypatch.setattr(jets, "simulate_jets", lambda *_, **__: iter(simulated_rows))
    for _ in range(2):  # The second run replaces the file.
        options = "--jets", 30, "--classes", "q", "--particles", 40, "--out", tmp_path / name
        assert run_cli("generate", "jets", *options).exit_code == 0
    features = ("pt", "particle_pt[0]", "particle_phi_rel[39]")
    request = DataRequest((str(tmp_path / name),), DataOptions(features=features, absent=0))
    X = open_dataset(request, labelled=False).read().X
    expected = np.nan_to_num(np.float32(simulated_rows)[:, [16, len(jets.COLUMNS), -1]])
    assert sorted(np.float32(X).tolist()) == sorted(expected.tolist())


def test_tth_passes_its_selection_and_is_reproducible(tmp_path):
    events = generate_sample(tmp_path / "tth.csv", "tth", "--events", 60, "--seed", 3)
    pt = events.filter(regex="jet._pt").to_numpy()
    signal = events["class"] == "tth"
    assert events.shape == (60, 24)
    assert (np.diff(pt) <= 0).all()
    assert pt[:, 2].min() > 25
    assert events.photon1_pt_over_mass.min() > 0.35
    assert events.filter(like="btag").any(axis=1).mean() > 0.9
    assert (pt[signal] > 0).sum() > (pt[~signal] > 0).sum() + 30
    first = next(tth.simulate_events("tth", np.random.default_rng([3, *b"tth"])))
    assert np.isclose(events.iloc[:, :23], first, rtol=1e-5).all(axis=1).sum() == 1


def test_early_veto_keeps_events_that_pass_the_selection(monkeypatch):
    vetoes = []

    class RecordingVeto(tth._LowActivityVeto):
        def doVetoPT(self, step, event):
            vetoes.append(super().doVetoPT(step, event))
            return False

    monkeypatch.setattr(tth, "_LowActivityVeto", RecordingVeto)
    vetoes_of_selected = [
        vetoes[-1] for _ in islice(tth.simulate_events("yy", np.random.default_rng(0)), 25)
    ]
    assert np.mean(vetoes) > 0.7
    assert sum(vetoes_of_selected) <= 1


def test_correlation_ratios_match_their_definitions():
    rng = np.random.default_rng(0)
    pt, rapidity, phi = rng.uniform(1, 9, 6), rng.normal(0, 0.3, 6), rng.normal(0, 0.3, 6)

    def compute_ecf(side_count, particle_count, beta):
        total = 0
        for group in map(list, combinations(range(6), particle_count)):
            pairs = combinations(rapidity[group] + 1j * phi[group], 2)
            sides = sorted(abs(a - b) ** beta for a, b in pairs)
            total += np.prod(pt[group] / pt.sum()) * np.prod(sides[:side_count])
        return total

    expected = {
        "c1_b0": compute_ecf(1, 2, 0),
        "d2_a1_b1": compute_ecf(3, 3, 1) / compute_ecf(1, 2, 1) ** 3,
    }
    expected["d2_a1_b2"] = compute_ecf(3, 3, 1) / compute_ecf(1, 2, 2) ** 1.5
    for beta in 1, 2:
        e2 = compute_ecf(1, 2, beta)
        expected |= {
            f"c1_b{beta}": e2,
            f"c2_b{beta}": compute_ecf(3, 3, beta) / e2**2,
            f"m2_b{beta}": compute_ecf(1, 3, beta) / e2,
        }
        expected |= {
            f"d2_b{beta}": compute_ecf(3, 3, beta) / e2**3,
            f"n2_b{beta}": compute_ecf(2, 3, beta) / e2**2,
        }
    wrapped_phi = (phi + 2 * np.pi) % (2 * np.pi) - np.pi
    actual = compute_correlation_ratios(pt, rapidity, wrapped_phi)
    assert dict(zip(CORRELATION_RATIOS, actual, strict=True)) == pytest.approx(expected)
    assert compute_correlation_ratios(pt[:1], rapidity[:1], phi[:1]) == [0] * 13


def test_detector_resolution_and_tag_rates():
    rng = np.random.default_rng(0)
    measured = detector.smear_pt(np.full(20_000, 100.0), detector.JET_RESOLUTION, rng)
    assert measured.std() == pytest.approx(np.hypot(10, 5), rel=0.03)
    flavours, eta = np.array([5, 0, 5]), np.array([0.0, 1.0, 3.0])
    tags = np.array([detector.sample_b_tags(flavours, eta, rng) for _ in range(2000)])
    assert tags.any(axis=1).all()
    assert tags.mean(axis=0) == pytest.approx([0.997, 0.013, 0], abs=0.01)


@pytest.mark.parametrize(
    ("arguments", "name", "message"),
    [
        (("jets", "--classes", "t,h"), "a.csv", 'no jet class "h"'),
        (("jets", "--jets", 2), "a.csv", "--jets must be at least 1 per class"),
        (("jets", "--particles", 257), "a.csv", "--particles must be from 0 to 256"),
        (("tth", "--events", 10**9), "a.csv", "at most 10,000,000"),
        (("tth", "--events", 10**7), "a.doc", "must end in"),
    ],
)
def test_invalid_arguments_are_rejected_before_simulation(arguments, name, message, tmp_path):
    result = run_cli("generate", *arguments, "--out", tmp_path / name)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in result.output


def test_missing_extra_is_named(tmp_path):
    code = "import sys; sys.modules['fastjet'] = None; from photrig.cli.main import main; main()"
    command = [sys.executable, "-c", code, "generate", "jets", "--out", tmp_path / "a.csv"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2
    assert 'pip install ".[generate]"' in result.stderr
