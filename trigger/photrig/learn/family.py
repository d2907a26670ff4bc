"""The declaration of a model family: its model names, estimator classes and CLI options.

`photrig --help` imports every declaration, so neither this module nor a family's `__init__` may
import NumPy or scikit-learn. Classes are therefore referred to by name.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from photrig.task import Task


@dataclass(frozen=True)
class ModelOption:
    """A parameter of an estimator that `photrig fit` and `photrig run` accept as an option.

    Attributes:
        name: The parameter's name. The option for `adc_bits` is --adc-bits.
        value_type: int, float or str, or the tuple of allowed strings.
        help: The option's help text, including its default. The estimator supplies the value.
    """

    name: str
    value_type: type | tuple[str, ...]
    help: str


@dataclass(frozen=True)
class ModelSpec:
    """One value of `model`, such as "qelm".

    Attributes:
        name: That value.
        estimators: The estimator class as "module:Class", keyed by the name of the class in
            `photrig.task` that it fits, such as "Classification". The first matching key applies.
            An estimator derives from `photrig.learn.model.Model` and has the parameters `missing`
            and `random_state`. Its class name identifies it in saved files.
        supports_chunked_fit: Whether the estimators implement `ChunkedEstimator`. If not, they are
            fitted to a sample of a data set that exceeds the memory limit.
        set_estimators: As `estimators`, for events with a set. They also have the parameters
            `set_size` and `plain_feature_count`.
    """

    name: str
    estimators: Mapping[str, str]
    supports_chunked_fit: bool = False
    set_estimators: Mapping[str, str] = field(default_factory=dict)

    def find_estimator(self, task: Task, *, has_set: bool = False) -> str | None:
        """Return the "module:Class" for `task`, with a set if `has_set`, or else None."""
        estimators = self.set_estimators if has_set else self.estimators
        for task_class_name, estimator in estimators.items():
            if isinstance(task, resolve_name(f"photrig.task:{task_class_name}")):
                return estimator
        return None


@dataclass(frozen=True)
class ModelFamily:
    """Everything that the rest of photrig knows about a subpackage of `learn`.

    Attributes:
        models: The family's models.
        options: The options of those models, in the order of the help text.
    """

    models: tuple[ModelSpec, ...]
    options: tuple[ModelOption, ...] = ()


# Options that several families accept.
DEPTH_OPTION = ModelOption(
    "depth", int, "Layers of the substrate, or of the QSVM's circuit.  [default: 1, or 2]"
)
SHOTS_OPTION = ModelOption(
    "shots", int, "Shots of each measurement.  [default: exact expectations]"
)
