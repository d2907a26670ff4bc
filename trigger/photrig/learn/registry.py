"""The model families. The CLI, `fit_model` and `load_model` know them only through this module.

A new family is a subpackage of `learn` whose `__init__` defines `FAMILY`, a `ModelFamily`, plus one
line in `FAMILY_PACKAGES`. An estimator's module is imported only when that estimator is used.
"""

from dataclasses import replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from photrig.errors import InputError, format_unknown_name
from photrig.learn.family import ModelFamily, ModelOption, ModelSpec

if TYPE_CHECKING:
    from photrig.learn.model import Model
    from photrig.task import Task

FAMILY_PACKAGES = [
    "photrig.learn.qelm",
    "photrig.learn.svm",
]
DEFAULT_MODEL = "qelm"


def list_models() -> list[ModelSpec]:
    """Return the models of all families, in the order of registration."""
    return [model for family in _import_families() for model in family.models]


def list_model_options() -> list[ModelOption]:
    """Return the options of all families, with one entry per name.

    If families describe an option differently, their help texts are joined.

    Raises:
        TypeError: Two families declare an option with different types.
    """
    options: dict[str, ModelOption] = {}
    for option in (option for family in _import_families() for option in family.options):
        existing = options.setdefault(option.name, option)
        if existing.value_type != option.value_type:
            raise TypeError(
                f'the option "{option.name}" is declared with the types {existing.value_type} and '
                f"{option.value_type}"
            )
        if option.help not in existing.help:
            options[option.name] = replace(existing, help=f"{existing.help}  {option.help}")
    return list(options.values())


def get_model_spec(name: str) -> ModelSpec:
    """Return the model called `name`, ignoring case."""
    models = {model.name.lower(): model for model in list_models()}
    if name.lower() not in models:
        raise InputError(format_unknown_name("model", name, models))
    return models[name.lower()]


def import_estimator_for_task(
    model: ModelSpec, task: Task, *, has_set: bool = False
) -> type[Model]:
    """Return the estimator class with which `model` fits `task`, with a set if `has_set`."""
    if estimator := model.find_estimator(task, has_set=has_set):
        return resolve_name(estimator)
    alternatives = " or ".join(
        f'`model`="{other.name}"'
        for other in list_models()
        if other.find_estimator(task, has_set=has_set)
    )
    advice = f"; use {alternatives}" if alternatives else ""
    if has_set and not model.set_estimators:
        raise InputError(
            f'`model`="{model.name}" does not take `set_features`{advice}, or list single '
            'elements such as "pt[0]" in `features`'
        )
    raise InputError(f'`model`="{model.name}" cannot fit {task.description}{advice}')


def import_estimator_by_name(class_name: str) -> type[Model]:
    """Return the registered estimator class called `class_name`. No other class can be loaded."""
    estimators = {
        estimator.partition(":")[2]: estimator
        for model in list_models()
        for estimator in (*model.estimators.values(), *model.set_estimators.values())
    }
    if class_name not in estimators:
        raise InputError(format_unknown_name("estimator", class_name, estimators))
    return resolve_name(estimators[class_name])


def _import_families() -> list[ModelFamily]:
    return [resolve_name(f"{package}:FAMILY") for package in FAMILY_PACKAGES]
