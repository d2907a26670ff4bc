"""The importer of fitted scikit-learn estimators and pipelines."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

import numpy as np

from photrig.arrays import FloatArray
from photrig.errors import InputError
from photrig.frontends.activations import Activation, Clip, Sigmoid
from photrig.frontends.imported_model import ImportedModel, has_base_class, wrap_import_errors
from photrig.frontends.network import Network, Stage
from photrig.frontends.scaled_estimator import ScaledEstimator
from photrig.frontends.tracer import NetworkTracer
from photrig.frontends.trees import LEAF, Tree, TreeEnsemble, convert_float32_limits
from photrig.learn.protocol import FloatModel

_ACTIVATIONS: dict[str, Activation] = {
    "identity": Clip(),
    "relu": Clip(0),
    "tanh": Sigmoid.TANH,
    "logistic": Sigmoid.LOGISTIC,
}
_SCALERS = ("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler")
_FORESTS = ("RandomForest", "ExtraTrees", "DecisionTree", "ExtraTree")
_PROBE_COUNT = 8


def import_scikit_learn_model(source: Any) -> ImportedModel | FloatModel | None:
    """Import `source` if it is a scikit-learn estimator other than photrig's, else return None."""
    if not has_base_class(source, "sklearn") or isinstance(source, FloatModel):
        return None
    if hasattr(source, "best_estimator_"):  # The result of a hyperparameter search.
        return _import_any_model(source.best_estimator_)
    if _get_class_name(source) == "Pipeline":
        return _import_pipeline(source)
    from sklearn.base import is_classifier
    from sklearn.utils.validation import check_is_fitted

    name = type(source).__name__
    with wrap_import_errors(source, "scikit-learn"):
        check_is_fitted(source)
        function, has_logits = _convert_estimator(source)
        is_classification = is_classifier(source)
        class_count = len(source.classes_) if is_classification else 0
        if function.output_count != (class_count if class_count > 2 else 1):
            raise InputError(
                f"{name} has {function.output_count} outputs; expected one target or one label"
            )
        return ImportedModel(
            name,
            function,
            is_classification,
            has_logits,
            _get_feature_names(source),
            np.asarray(source.classes_) if is_classification else None,
        )


def _import_any_model(source: object) -> ImportedModel | FloatModel:
    return resolve_name("photrig.frontends.registry:import_model")(source)


def _get_class_name(estimator: object) -> str:
    """Return the class name, or "" for a user's subclass, which may compute something else."""
    return type(estimator).__name__ if type(estimator).__module__.startswith("sklearn.") else ""


def _get_feature_names(estimator: object) -> tuple[str, ...]:
    return tuple(map(str, getattr(estimator, "feature_names_in_", ())))


def _import_pipeline(pipeline: Any) -> ImportedModel | FloatModel:
    *transformers, estimator = _flatten_steps(pipeline)
    model = _import_any_model(estimator)
    if not transformers:
        return model
    with wrap_import_errors(pipeline, "scikit-learn"):
        model = model if isinstance(model, ImportedModel) else _wrap_native_model(model)
        for transformer in reversed(transformers):
            model = _prepend_transformer(transformer, model)
    return replace(model, feature_names=_get_feature_names(transformers[0]))


def _flatten_steps(step: Any) -> list[Any]:
    if _get_class_name(step) == "Pipeline":
        return [inner for _, child in step.steps for inner in _flatten_steps(child)]
    return [] if step is None or isinstance(step, str) else [step]  # "passthrough"


def _wrap_native_model(model: FloatModel) -> ImportedModel:
    metadata = model.get_metadata()
    if metadata.data_options.set_layout:
        raise InputError(f"{metadata.name} takes a set, which a pipeline cannot scale")
    count, is_classifier = len(metadata.feature_names), metadata.task.is_classification
    function = ScaledEstimator(model, np.ones(count), np.zeros(count))
    labels = metadata.class_labels if is_classifier else None
    return ImportedModel(metadata.name, function, is_classifier, class_labels=labels)


def _prepend_transformer(transformer: Any, model: ImportedModel) -> ImportedModel:
    name, count = _get_class_name(transformer), model.function.input_count
    if name == "SimpleImputer" and not transformer.add_indicator:
        fill_values = transformer.statistics_.astype(np.float64)
        if len(fill_values) != count:
            raise InputError("its SimpleImputer drops a feature that is always missing")
        missing = transformer.missing_values
        missing = None if missing is None or np.isnan(missing) else float(missing)
        return replace(model, missing=missing, fill_values=fill_values)
    if name not in _SCALERS or getattr(transformer, "clip", False):
        raise InputError(
            f"the pipeline step {type(transformer).__name__} is not supported; expected "
            f"{', '.join(_SCALERS)} or SimpleImputer, without clipping or indicators"
        )
    if model.missing is not None:
        raise InputError(f"its {name} changes the missing value, {model.missing:g}")
    gains, offsets = _get_scaling(transformer, count)
    fill_values = None if model.fill_values is None else (model.fill_values - offsets) / gains
    function = model.function.scale_inputs(gains, offsets)
    return replace(model, function=function, fill_values=fill_values)


def _get_scaling(scaler: Any, count: int) -> tuple[FloatArray, FloatArray]:
    """Return the gains and the offsets of a scaler of `count` features."""
    scale = np.ones(count) if scaler.scale_ is None else scaler.scale_.astype(np.float64)
    center: Any = 0
    match _get_class_name(scaler):
        case "MinMaxScaler":
            return scale, scaler.min_.astype(np.float64)
        case "StandardScaler" if scaler.with_mean:
            center = scaler.mean_
        case "RobustScaler" if scaler.with_centering:
            center = scaler.center_
    return 1 / scale, -center / scale


def _convert_estimator(estimator: Any) -> tuple[Network | TreeEnsemble, bool]:
    """Return the function of an estimator, and whether its scores are logits."""
    name = _get_class_name(estimator)
    family = name.removesuffix("Classifier").removesuffix("Regressor")
    if family == "MLP":
        return _convert_perceptron(estimator), name == "MLPClassifier"
    if family in _FORESTS:
        return _convert_forest(estimator), False
    if family == "GradientBoosting":
        if estimator.init not in (None, "zero"):
            raise InputError(f"{name} with an initial estimator is not supported")
        trees = [
            _convert_tree(tree.tree_, output, estimator.learning_rate * tree.tree_.value[:, 0, 0])
            for stage in estimator.estimators_
            for output, tree in enumerate(stage)
        ]
        return _add_baseline(trees, estimator), estimator.loss == "log_loss"
    if family == "HistGradientBoosting":
        return _convert_histogram_trees(estimator), estimator.loss == "log_loss"
    if hasattr(estimator, "coef_"):
        return _convert_linear_model(estimator), name.startswith("LogisticRegression")
    raise InputError(
        f"{type(estimator).__name__} is not supported; expected a linear model, an MLP, boosted "
        "trees or a forest"
    )


def _compute_own_scores(estimator: Any, X: FloatArray) -> FloatArray:
    """Return scikit-learn's scores (events, outputs) for `X` (events, features)."""
    method = getattr(estimator, "decision_function", None) or estimator.predict
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # X has no column names.
        return np.reshape(method(X), (len(X), -1))


def _generate_probes(feature_count: int) -> FloatArray:
    probes = np.random.default_rng(0).normal(size=(_PROBE_COUNT, feature_count))
    return probes.astype(np.float32).astype(np.float64)


def _check_scores(estimator: Any, function: Network | TreeEnsemble) -> None:
    """Refuse an estimator that computes something else, such as a GLM with a logarithmic link."""
    probes = _generate_probes(function.input_count)
    expected, actual = _compute_own_scores(estimator, probes), function.compute_scores(probes)
    if expected.shape != actual.shape or not np.abs(expected - actual).max() <= 1e-5 * np.abs(
        actual
    ).max(initial=1e-30):
        raise InputError(
            f"this {type(estimator).__name__} is not supported: its scores are not the sums of its "
            "terms, as with a logarithmic link or one-against-one votes"
        )


def _convert_linear_model(estimator: Any) -> Network:
    from scipy.sparse import issparse

    coefficients = estimator.coef_.toarray() if issparse(estimator.coef_) else estimator.coef_
    weights = np.atleast_2d(coefficients).T.astype(np.float64)
    bias = np.zeros(weights.shape[1]) + estimator.intercept_
    network = Network(len(weights), (Stage((0,), weights, bias, Clip()),))
    _check_scores(estimator, network)
    return network


def _convert_perceptron(estimator: Any) -> Network:
    output_count = estimator.n_outputs_
    if estimator.out_activation_ == "exp" or (
        output_count > 1 and estimator.out_activation_ != "softmax"
    ):
        raise InputError("an MLP with several targets or a Poisson loss is not supported")
    tracer = NetworkTracer([[estimator.n_features_in_]])
    (tensor,) = tracer.inputs
    for index, (weights, bias) in enumerate(
        zip(estimator.coefs_, estimator.intercepts_, strict=True)
    ):
        if index:
            tensor = tracer.apply_activation(tensor, _ACTIVATIONS[estimator.activation])
        tensor = tensor @ weights + bias
    return tracer.build_network(tensor).network


def _convert_tree(tree: Any, output: int, values: FloatArray) -> Tree:
    return Tree(
        output,
        np.where(tree.children_left < 0, LEAF, tree.feature),
        convert_float32_limits(tree.threshold),
        tree.missing_go_to_left,
        tree.children_left,
        tree.children_right,
        values,
    )


def _convert_forest(estimator: Any) -> TreeEnsemble:
    if estimator.n_outputs_ > 1:
        raise InputError("a forest with several targets is not supported")
    members = [member.tree_ for member in getattr(estimator, "estimators_", [estimator])]
    column_count = members[0].value.shape[2]
    columns = [1] if column_count == 2 else range(column_count)
    trees = [
        _convert_tree(member, output, member.value[:, 0, column] / len(members))
        for member in members
        for output, column in enumerate(columns)
    ]
    forest = TreeEnsemble.from_trees(trees, estimator.n_features_in_, np.zeros(len(columns)))
    return replace(forest, sums_probabilities=column_count > 1)


def _convert_histogram_trees(estimator: Any) -> TreeEnsemble:
    if estimator.is_categorical_ is not None and estimator.is_categorical_.any():
        raise InputError("trees with categorical features are not supported")
    trees = [
        Tree(
            output,
            np.where(nodes["is_leaf"], LEAF, nodes["feature_idx"].astype(np.int64)),
            nodes["num_threshold"],
            nodes["missing_go_to_left"],
            nodes["left"],
            nodes["right"],
            nodes["value"],
        )
        # scikit-learn has no public access to these trees. `_check_scores` guards against changes.
        for stage in estimator._predictors
        for output, nodes in enumerate(predictor.nodes for predictor in stage)
    ]
    return _add_baseline(trees, estimator)


def _add_baseline(trees: Sequence[Tree], estimator: Any) -> TreeEnsemble:
    """Return the ensemble with the constant that the estimator adds to its trees."""
    origin = np.zeros((1, estimator.n_features_in_))
    scores = _compute_own_scores(estimator, origin)[0]
    ensemble = TreeEnsemble.from_trees(trees, origin.size, np.zeros_like(scores))
    ensemble = replace(ensemble, bias=scores - ensemble.compute_sums(origin)[0])
    _check_scores(estimator, ensemble)
    return ensemble
