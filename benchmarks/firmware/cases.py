"""The data sets, and their splits into training, validation and test events."""

import json
from pathlib import Path

import numpy as np
import pyarrow.csv
import pyarrow.parquet
from exchange import TEST, VALIDATION, BenchmarkCase

from photrig.emulator.encoding import encode_features
from photrig.events.options import DataOptions
from photrig.events.sample import load_jets
from photrig.ir.formats import Format
from photrig.ir.ports import FeaturePort
from photrig.lowering.calibration import CalibrationSet
from photrig.task import build_task

SMALL_DATA_SETS = ("top", "higgs-10", "five-jets", "embedded")
LARGE_DATA_SETS = {"jets-120k": "accuracy", "pt-calibration": "resolution"}  # With their metrics.
LARGE_EVENT_COUNT = 120_000
# The port formats are fixed, so that the baselines' published results stay comparable.
PORT_FORMATS = json.loads(Path(__file__).with_name("ports.json").read_text())
SPLIT_FRACTIONS = (0.55, 0.15, 0.30)
MISSING = -999.0
HIGGS_10 = (
    "DER_mass_MMC",
    "DER_mass_transverse_met_lep",
    "DER_mass_vis",
    "DER_pt_h",
    "DER_deltar_tau_lep",
    "DER_pt_tot",
    "DER_sum_pt",
    "DER_pt_ratio_lep_tau",
    "DER_met_phi_centrality",
    "PRI_tau_pt",
)


def generate_calibration_jets() -> tuple[np.ndarray, np.ndarray]:
    """Return the features (jets, 5) that a toy calorimeter measures, and the true pT in GeV.

    The features are the raw pT in GeV, eta, the electromagnetic fraction, the number of pileup
    vertices and the jet's width. The true spectrum falls as pT^-2.2 from 30 to 900 GeV.
    """
    # With the seed of a split, the same random numbers would decide the pT and the split.
    rng, count = np.random.default_rng(1000), LARGE_EVENT_COUNT
    true_pt = 30 * (1 - rng.random(count) * (1 - (30 / 900) ** 1.2)) ** (-1 / 1.2)
    eta = rng.normal(0, 2, count).clip(-4.9, 4.9)
    em_fraction, width = rng.beta(2.5, 2.5, count), rng.beta(2, 5, count) / 2
    pileup = rng.poisson(rng.uniform(20, 200, count))
    # Hadrons deposit less than photons, above all at low pT and in the forward calorimeter.
    hadronic_response = 0.95 - 0.45 * (true_pt / 30) ** -0.4 - 0.15 * (np.abs(eta) > 3)
    response = em_fraction + (1 - em_fraction) * hadronic_response
    response *= 1 - 0.8 * width**2  # Energy outside the cone.
    response *= 1 - 0.2 * np.exp(-(((np.abs(eta) - 1.5) / 0.25) ** 2))  # The barrel-endcap gap.
    smearing = rng.normal(1, np.hypot(0.4 / np.sqrt(true_pt), 0.03))
    pileup_pt = rng.poisson(pileup * 0.16 * (1 + np.abs(eta) / 4)) / 4  # Deposits of 0.25 GeV.
    raw_pt = true_pt * response * smearing + pileup_pt
    return np.column_stack([raw_pt, eta, em_fraction, pileup, width]), true_pt


def load_events(name: str, data: Path, work: Path) -> tuple[np.ndarray, np.ndarray]:
    """Return raw features, and class indices or targets. Generated jets are cached in `work`."""
    if name == "pt-calibration":
        return generate_calibration_jets()
    if name == "jets-120k":
        if not (path := work / "jets-120k.parquet").exists():
            from photrig.events.generators.samples import generate_jets

            generate_jets(path, LARGE_EVENT_COUNT, list("gqwzt"), 1)
        table = pyarrow.parquet.read_table(path)
        labels = np.array(table["class"]).astype(str)
        X = np.column_stack(table.columns[:16]).astype(float)
        return X, np.unique(labels, return_inverse=True)[1]
    if name == "embedded":
        X, y = load_jets()
        return np.asarray(X, float), np.asarray(y, int)
    if name == "higgs-10":
        table = pyarrow.csv.read_csv(data / "higgsml.csv")
        y = np.array(table["Label"]) == "s"
        return np.column_stack([table[column] for column in HIGGS_10]), y.astype(int)
    table = pyarrow.csv.read_csv(data / "jets.csv")
    labels = np.array(table["class"]).astype(str)
    X = np.column_stack(table.drop_columns("class").columns)
    if name == "five-jets":
        return X, np.unique(labels, return_inverse=True)[1]
    kept = np.isin(labels, ["t", "g", "q"])
    return X[kept], (labels[kept] == "t").astype(int)


def split_case(
    name: str, X: np.ndarray, y: np.ndarray, seed: int
) -> tuple[CalibrationSet, dict[str, Format], BenchmarkCase]:
    """Return photrig's events, the port formats, and the same events as codes for the peers."""
    split = np.random.default_rng(seed).choice(len(SPLIT_FRACTIONS), len(y), p=SPLIT_FRACTIONS)
    rows, metric = split != TEST, LARGE_DATA_SETS.get(name, "auc")
    fill = np.nanmedian(np.where(X == MISSING, np.nan, X)[rows], axis=0)
    if metric == "resolution":
        task, scores = build_task(target_name="true_pt"), y[rows, None]
    else:
        task = build_task([f"class_{index}" for index in range(y.max() + 1)])
        scores = task.class_targets[y[rows]]
    texts = PORT_FORMATS[f"{name}/{seed}"].split()
    formats = {f"x{index}": Format.parse(text) for index, text in enumerate(texts)}
    calibration = CalibrationSet(
        X=np.where(X == MISSING, fill, X)[rows],
        y=y[rows],
        weights=np.ones(rows.sum()),
        validation=split[rows] == VALIDATION,
        scores=scores,  # Only `max_auc_loss` reads these.
        task=task,
        feature_names=tuple(formats),
        fill_values=fill,
        data_options=DataOptions(target="true_pt" if metric == "resolution" else None),
    )
    ports = list(map(FeaturePort, formats, formats.values(), fill.tolist(), strict=True))
    low, high = np.array([(port.format.low, port.format.high) for port in ports]).T
    codes = encode_features(X, ports, MISSING)
    return calibration, formats, BenchmarkCase(codes, low, high, y, split, metric)
