"""A design with a set, read from files: cuts, `emulate` and the range check."""

import awkward as ak
import numpy as np
import pandas as pd
import pytest
from cli_runner import run_cli
from cuts import compile_cut_on_file

from photrig.design.design import Design
from photrig.design.feature_profile import compute_feature_profiles
from photrig.design.working_points import WorkingPoint
from photrig.emulator.encoding import to_feature_matrix
from photrig.events.options import DataOptions
from photrig.ir.formats import Format
from photrig.ir.operations import Affine, Pool, Reduction, build_sparse_affine
from photrig.ir.ports import FeaturePort
from photrig.set_layout import SetLayout

LAYOUT = SetLayout(("mass",), ("pt", "eta"), 4)
ROW_COUNT = 300
_rng = np.random.default_rng(0)
_counts = _rng.integers(0, 7, ROW_COUNT)
COLUMNS = {
    "mass": _rng.uniform(0, 60, ROW_COUNT),
    "met": _rng.uniform(0, 60, ROW_COUNT),
    "label": _rng.integers(0, 2, ROW_COUNT),
    "pt": ak.unflatten(_rng.integers(1, 60, _counts.sum()) * 1.0, _counts),
    "eta": ak.unflatten(_rng.uniform(1, 9, _counts.sum()), _counts),
}
X = to_feature_matrix(COLUMNS, LAYOUT.feature_names)


@pytest.fixture(scope="module")
def design():
    port_count = len(LAYOUT.feature_names)
    term = Affine("term", ("input",), ((1, 3),), (1,), (0,))
    layers = (
        Pool("pool", ("input",), LAYOUT.element_columns, (term,), (Reduction.SUM,)),
        build_sparse_affine("score", ("pool", "input"), 1 + port_count, [{0: 1, 1: 2}]),
    )
    return Design(
        tuple(FeaturePort(name, Format(0, 63, 0)) for name in LAYOUT.feature_names),
        layers,
        (WorkingPoint("default", 0),),
        data=DataOptions(features=LAYOUT.feature_names, set_features=("pt", "eta"), set_size=4),
        input_profiles=compute_feature_profiles(X, -999, set_layout=LAYOUT),
    )


@pytest.fixture(scope="module")
def directory(design, tmp_path_factory):
    directory = tmp_path_factory.mktemp("set_files")
    design.save(directory / "design.json")
    ak.to_parquet(ak.Array(COLUMNS), directory / "gev.parquet")
    ak.to_parquet(ak.Array(COLUMNS | {"pt": COLUMNS["pt"] * 1000}), directory / "mev.parquet")
    return directory


def emulate_file(directory, name, *options, output_name="scores.csv"):
    paths = directory / "design.json", directory / name
    return run_cli("emulate", *paths, *options, "--out", directory / output_name)


def test_cut_keeps_the_set_ports_and_the_scores(design, directory):
    cut = "pt[1] > 20 && mass > 10.3 && met < 50"
    compiled = compile_cut_on_file(design, str(directory / "gev.parquet"), cut)
    expected = (X[:, 3] > 20) & (COLUMNS["mass"] > 10.3) & (COLUMNS["met"] < 50)
    assert compiled.features == (*LAYOUT.feature_names, "met")
    assert compiled.inputs[1:-1] == design.inputs[1:]
    assert compiled.inputs[0] != design.inputs[0]
    assert "cut_features" not in compiled.formats
    assert compiled.accept(COLUMNS).tolist() == expected.tolist()
    assert np.mean(compiled.emulate(COLUMNS) == design.emulate(X)) > 0.8  # mass is rounded twice.
    assert compiled.remove_cut().layers == design.layers


def test_emulate_checks_the_unit_of_each_set_feature(design, directory):
    result = emulate_file(directory, "mev.parquet")
    assert result.exit_code == 2
    assert '"pt" is 1000 to' in result.output
    assert emulate_file(directory, "mev.parquet", "--skip-range-check", "pt").exit_code == 0
    assert emulate_file(directory, "mev.parquet", "--define", "pt=pt/1000").exit_code == 0
    assert pd.read_csv(directory / "scores.csv").code.tolist() == design.emulate(X).tolist()


def test_fit_compares_the_units_of_a_set_feature_between_files(directory):
    files = directory / "gev.parquet", directory / "mev.parquet"
    result = run_cli("fit", *files, "--set-features", "pt,eta", "--out", directory / "model.json")
    assert result.exit_code == 2
    assert '--skip-range-check "pt"' in result.output


def test_emulate_reads_codes(design, directory):
    pd.DataFrame(design.encode(X), columns=design.features).to_csv(directory / "codes.csv")
    assert emulate_file(directory, "codes.csv", "--codes").exit_code == 0
    assert pd.read_csv(directory / "scores.csv").code.tolist() == design.emulate(X).tolist()


def test_emulate_keeps_events_that_were_joined_with_scores(directory):
    scores = dict.fromkeys(("code", "score", "accept"), COLUMNS["label"])
    ak.to_parquet(ak.Array(COLUMNS | scores), directory / "joined.parquet")
    assert emulate_file(directory, "gev.parquet", output_name="joined.parquet").exit_code == 2
