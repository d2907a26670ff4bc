"""A model family is one package plus one entry in the registry."""

import subprocess
import sys

import numpy as np
import pytest
from cli_runner import run_cli
from event_files import generate_toy_columns, write_events

import photrig
from photrig.errors import InputError
from photrig.learn import registry
from photrig.learn.family import ModelFamily, ModelOption
from photrig.metrics.roc import auc
from photrig.task import BinaryClassification, build_task

FAMILY_SOURCE = """
from photrig.learn.family import ModelFamily, ModelOption, ModelSpec

FAMILY = ModelFamily(
    models=(ModelSpec("centroid", {"BinaryClassification": f"{__name__}.estimator:Centroid"}),),
    options=(ModelOption("score_gain", float, "Centroid: the scale of the scores."),),
)
"""
ESTIMATOR_SOURCE = """
import msgspec
from sklearn.base import ClassifierMixin

from photrig.learn.model import Model
from photrig.learn.standardise import Standardiser


class FittedCentroid(msgspec.Struct):
    direction: list[float]


class Centroid(ClassifierMixin, Model):
    FittedState = FittedCentroid

    def __init__(self, score_gain=1.0, missing=-999.0, random_state=0):
        self.score_gain, self.missing, self.random_state = score_gain, missing, random_state

    def fit(self, X, y, sample_weight=None, validation=None):
        X, y = self._validate_training_data(X, y)
        self.standardiser_ = Standardiser.fit(X, y, sample_weight, self.missing)
        z = self.standardiser_.transform(X)
        self.fitted_ = FittedCentroid((z[y == 1].mean(axis=0) - z[y == 0].mean(axis=0)).tolist())
        return self

    def compute_scores(self, X):
        z = self.standardiser_.transform(self._validate_features(X))
        return self.score_gain * (z @ self.fitted_.direction)[:, None]

    def check_fitted_state(self):
        assert len(self.fitted_.direction) == self.n_features_in_
"""


@pytest.fixture
def registered_family(tmp_path, monkeypatch):
    package = tmp_path / "centroid_family"
    package.mkdir()
    (package / "__init__.py").write_text(FAMILY_SOURCE)
    (package / "estimator.py").write_text(ESTIMATOR_SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    # A command's options are built when its module is imported. Import all commands as they are,
    # then make the CLI import `fit` again for the duration of the test.
    run_cli("fit", "--help")
    run_cli("run", "--help")
    monkeypatch.delattr(photrig.cli, "fit")
    monkeypatch.delitem(sys.modules, "photrig.cli.fit")
    monkeypatch.setattr(registry, "FAMILY_PACKAGES", [*registry.FAMILY_PACKAGES, package.name])
    yield
    for module_name in (package.name, f"{package.name}.estimator"):
        sys.modules.pop(module_name, None)


@pytest.mark.usefixtures("registered_family")
@pytest.mark.parametrize("form", ["substrate", "compact"])
def test_registered_family_is_fitted_saved_loaded_and_quantized(form, tmp_path):
    columns = generate_toy_columns(2000)
    events_path = write_events(tmp_path / "events.csv", columns)
    model_path, design_path = tmp_path / "model.json", tmp_path / "design.json"
    help_text = run_cli("fit --help").output
    assert "--model [qelm|qsvm|svm|centroid]" in help_text
    assert "--score-gain FLOAT" in help_text

    model_options = "--model", "centroid", "--score-gain", 2
    run_cli("fit", events_path, *model_options, "--out", model_path, expected_status=0)
    model = photrig.load(model_path)
    assert (type(model).__name__, model.score_gain) == ("Centroid", 2)

    run_cli(
        "quantize", model_path, events_path, "--form", form, "--out", design_path, expected_status=0
    )
    X = np.column_stack([columns[name] for name in model.get_metadata().feature_names])
    float_auc = auc(columns["label"], model.compute_scores(X)[:, 0])
    assert float_auc > 0.7
    assert auc(columns["label"], photrig.load(design_path).decision_function(X)) > float_auc - 0.01


@pytest.mark.usefixtures("registered_family")
def test_family_without_chunked_fit_is_fitted_to_a_sample(tmp_path, monkeypatch):
    monkeypatch.setattr("photrig.flow.fit.compute_max_sample_size", lambda dataset: 200)
    events_path = write_events(tmp_path / "events.csv", generate_toy_columns())
    run_cli(
        "fit", events_path, "--model", "centroid", "--out", tmp_path / "m.json", expected_status=0
    )


def test_unregistered_estimator_is_not_loaded():
    with pytest.raises(InputError, match='no estimator "BaseQELM"'):
        registry.import_estimator_by_name("BaseQELM")


def test_unknown_model_is_rejected():
    with pytest.raises(InputError, match='no model "qlem"; the closest is "qelm"'):
        registry.get_model_spec("qlem")


@pytest.mark.parametrize("task", [build_task(target_name="pt"), build_task(("g", "q", "t"))])
def test_unsupported_task_error_lists_the_models_that_support_it(task):
    with pytest.raises(InputError) as error:
        registry.import_estimator_for_task(registry.get_model_spec("svm"), task)
    assert str(error.value) == f'`model`="svm" cannot fit {task.description}; use `model`="qelm"'


def test_declarations_match_the_estimators():
    parameter_names = set()
    for model in registry.list_models():
        for has_set in {False, bool(model.set_estimators)}:
            task = BinaryClassification()
            estimator_class = registry.import_estimator_for_task(model, task, has_set=has_set)
            assert model.supports_chunked_fit == ("fit_chunks" in dir(estimator_class))
            parameter_names |= estimator_class().get_params().keys()
    assert {option.name for option in registry.list_model_options()} <= parameter_names


def test_options_with_one_name_are_merged_unless_their_types_differ(monkeypatch):
    def declare_option(option):
        monkeypatch.setattr("photrig.learn.svm.FAMILY", ModelFamily((), (option,)))

    declare_option(ModelOption("bins", int, "SVM: bins."))
    (merged,) = (option for option in registry.list_model_options() if option.name == "bins")
    assert merged.help.endswith("with a set, 16]  SVM: bins.")
    declare_option(ModelOption("bins", float, "SVM: bins."))
    with pytest.raises(TypeError, match='"bins" is declared with the types'):
        registry.list_model_options()


def test_model_options_are_built_without_numpy_or_scikit_learn():
    script = "import sys, photrig.cli.fit; print({'numpy', 'sklearn'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
