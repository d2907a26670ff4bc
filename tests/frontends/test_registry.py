"""An importer is one function plus one entry in the registry."""

import sys
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from cli_runner import run_cli
from event_files import generate_toy_columns, write_events

import photrig
from photrig.errors import InputError
from photrig.events.options import DataOptions
from photrig.frontends import registry
from photrig.learn.protocol import ModelMetadata
from photrig.learn.standardise import Standardiser
from photrig.task import BinaryClassification

COLUMNS = generate_toy_columns(2000)
FEATURE_NAMES = ("mass", "width")
X, y = np.column_stack([COLUMNS[name] for name in FEATURE_NAMES]), COLUMNS["label"]
STANDARDISER = Standardiser.fit(X)


@dataclass(frozen=True)
class DiagonalQuadratic:
    """A model that implements `FloatModel` and nothing else."""

    coefficients: np.ndarray

    def get_metadata(self):
        return ModelMetadata(
            name="Diagonal quadratic",
            task=BinaryClassification(),
            feature_names=FEATURE_NAMES,
            class_labels=np.arange(2),
            data_options=DataOptions(),
            has_saved_data_options=False,
            standardiser=STANDARDISER,
        )

    def compute_scores(self, X):
        z = STANDARDISER.transform(X)
        return np.hstack([z, z**2]) @ self.coefficients[:, None]

    def get_nonlinear_terms(self):
        return None


def import_coefficients(source):
    if isinstance(source, str | Path) and Path(source).suffix == ".coefficients":
        source = np.loadtxt(source)
    return DiagonalQuadratic(source) if isinstance(source, np.ndarray) else None


@pytest.fixture(autouse=True)
def registered_importer(monkeypatch):
    monkeypatch.setitem(
        sys.modules, "dummy_frontend", SimpleNamespace(import_coefficients=import_coefficients)
    )
    monkeypatch.setattr(
        registry, "IMPORTERS", ["dummy_frontend:import_coefficients", *registry.IMPORTERS]
    )


def assert_matches_model(design, source):
    expected = import_coefficients(source).compute_scores(X)[:, 0]
    assert np.corrcoef(design.decision_function(X), expected)[0, 1] > 0.99


def test_object_is_quantized_through_a_registered_importer():
    coefficients = np.array([1.0, 0, 0, 0.5])
    assert_matches_model(photrig.quantize(coefficients, X, y), coefficients)


def test_file_is_quantized_through_a_registered_importer(tmp_path):
    model_path, design_path = tmp_path / "model.coefficients", tmp_path / "design.json"
    model_path.write_text("1 0 0 0.5")
    events_path = write_events(tmp_path / "events.csv", COLUMNS)
    run_cli("quantize", model_path, events_path, "--out", design_path, expected_status=0)
    assert_matches_model(photrig.load(design_path), model_path)


def test_native_models_and_files_fall_through_to_the_native_importer(tmp_path):
    model = photrig.QELM().fit(X, y)
    model.save(tmp_path / "model.json")
    assert registry.import_model(model) is model
    assert registry.import_model(tmp_path / "model.json").fitted_ == model.fitted_


def test_source_that_no_importer_accepts_is_rejected():
    with pytest.raises(
        InputError, match=r"`model` must be a fitted photrig, Keras, .* model, not 3"
    ):
        registry.import_model(3)
