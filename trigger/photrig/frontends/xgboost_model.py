"""The importer of XGBoost's boosters, estimators, and JSON and UBJSON files."""

import codecs
import json
import math
import re
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from photrig.errors import InputError
from photrig.extras import import_optional
from photrig.frontends.imported_model import (
    ImportedModel,
    has_base_class,
    read_file_head,
    wrap_import_errors,
)
from photrig.frontends.trees import LEAF, Tree, TreeEnsemble, convert_float32_limits

_JSON_PATTERN = re.compile(rb'\s*\{\s*"(learner|version)"\s*:\s*[{\[]')
_UBJSON_PATTERN = re.compile(rb"\{[iUIlL]\0*\x07learner")
_LOGIT_OBJECTIVES = ("binary:logistic", "binary:logitraw", "multi:softprob", "multi:softmax")
_CLASSIFIER_OBJECTIVES = (*_LOGIT_OBJECTIVES, "binary:hinge", "reg:logistic")
# Those whose prediction is the sum of the leaves, without a link function.
_REGRESSION_OBJECTIVES = tuple(
    f"reg:{loss}error" for loss in ("squared", "squaredlog", "absolute", "pseudohuber", "quantile")
)


def import_xgboost_model(source: Any) -> ImportedModel | None:
    """Import `source` if it is an XGBoost model or the path of one, and else return None."""
    head = read_file_head(source)
    is_file = bool(_JSON_PATTERN.match(head) or _UBJSON_PATTERN.match(head))
    if not (is_file or has_base_class(source, "xgboost")):
        return None
    xgboost = import_optional("xgboost", "bdt")
    with wrap_import_errors(source, "XGBoost"), warnings.catch_warnings(action="ignore"):
        if isinstance(source, xgboost.Booster):  # Its `predict` uses every tree.
            return _convert_booster(source)
        booster = _load_booster(xgboost, Path(source)) if is_file else source.get_booster()
        if (best_iteration := booster.attr("best_iteration")) is not None:
            booster = booster[: int(best_iteration) + 1]
        model = _convert_booster(booster)
        if is_file or source.missing is None or math.isnan(source.missing):
            return model
        return replace(model, missing=float(source.missing))


def _load_booster(xgboost: Any, path: Path) -> Any:
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    if _JSON_PATTERN.match(content):
        json.loads(content)  # Its message on a truncated file is clearer than XGBoost's.
    else:
        _check_ubjson_end(content)
    try:
        return xgboost.Booster(model_file=bytearray(content.strip()))
    except xgboost.core.XGBoostError as error:
        raise ValueError(re.sub(r"^\[[\d:]+\] \S+:\d+: ", "", str(error))) from None


def _check_ubjson_end(content: bytes) -> None:
    """XGBoost reads beyond the end of a truncated file, whose last key would be "version"."""
    if not re.search(rb"\x07version\[.{3,40}\}\Z", content[-64:], re.DOTALL):
        raise ValueError(f"the UBJSON ends early, after {len(content):,} bytes")


def _convert_booster(booster: Any) -> ImportedModel:
    learner = json.loads(booster.save_raw("json"))["learner"]
    objective, parameters = learner["objective"]["name"], learner["learner_model_param"]
    if objective not in (supported := _CLASSIFIER_OBJECTIVES + _REGRESSION_OBJECTIVES):
        raise InputError(
            f'the objective "{objective}" is not supported; expected one of {", ".join(supported)}'
        )
    if int(parameters.get("num_target", 1)) > 1:
        raise InputError(f"it has {parameters['num_target']} targets; expected one")
    content = learner["gradient_booster"]
    if content["name"] == "gblinear":
        raise InputError('the booster "gblinear" is not supported; expected trees')
    forest = content.get("gbtree", content)["model"]
    # DART gives each tree a weight.
    scales = content.get("weight_drop") or forest.get("weight_drop") or [1] * len(forest["trees"])
    trees = list(map(_convert_tree, forest["trees"], forest["tree_info"], scales, strict=True))

    # The stored base score is in the objective's own unit, so it is measured instead.
    origin = np.zeros((1, int(parameters["num_feature"])))
    margins = booster.inplace_predict(origin, predict_type="margin", validate_features=False)
    ensemble = TreeEnsemble.from_trees(trees, origin.size, np.zeros(margins.size))
    ensemble = replace(ensemble, bias=margins.ravel() - ensemble.compute_sums(origin)[0])
    if ensemble.output_count == 2:
        signs = np.repeat(2 * ensemble.outputs - 1, [len(tree.values) for tree in trees])
        values, outputs = ensemble.values * signs, np.zeros_like(ensemble.outputs)
        ensemble = replace(ensemble, values=values, outputs=outputs, bias=np.diff(ensemble.bias))
    return ImportedModel(
        "XGBoost trees",
        ensemble,
        objective in _CLASSIFIER_OBJECTIVES,
        objective in _LOGIT_OBJECTIVES,
        tuple(booster.feature_names or ()),
        missing_features=_find_missing_features(ensemble),
    )


def _find_missing_features(trees: TreeEnsemble) -> tuple[int, ...]:
    """Return the features whose splits have both default directions.

    XGBoost gives all splits of a feature the same direction unless the training had missing values.
    """
    left, right = (trees.features[trees.missing_goes_left == is_left] for is_left in (True, False))
    return tuple(k for k in np.intersect1d(left, right).tolist() if k != LEAF)


def _convert_tree(tree: dict[str, Any], output: int, scale: float) -> Tree:
    if any(tree.get("split_type", ())):
        raise InputError("trees with categorical features are not supported")
    if int(tree["tree_param"].get("size_leaf_vector", 1)) > 1:
        raise InputError('trees with vectors as leaves ("multi_output_tree") are not supported')
    left, right = np.array(tree["left_children"]), np.array(tree["right_children"])
    # A leaf holds its value in place of a threshold. A value below the threshold goes left.
    conditions = np.array(tree["split_conditions"], np.float32)
    return Tree(
        output,
        np.where(left < 0, LEAF, tree["split_indices"]),
        convert_float32_limits(np.nextafter(conditions, -np.float32(np.inf))),
        np.array(tree["default_left"]),
        left,
        right,
        conditions.astype(np.float64) * scale,
    )
