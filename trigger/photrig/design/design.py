"""The design: a graph of integer operations with its ports, working points and metadata."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import Any, Literal, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.design.cut import CompiledCut, connect_score_layers, disconnect_score_layers
from photrig.design.feature_profile import FeatureProfile
from photrig.design.working_points import ACCEPT_LAYER, WorkingPoint, build_decision_layers
from photrig.display import Displayable
from photrig.emulator import evaluation
from photrig.emulator.encoding import (
    check_finite_features,
    encode_features,
    to_input_matrix,
    validate_input_codes,
)
from photrig.emulator.set_inputs import check_flat_features, has_column_count
from photrig.errors import InputError
from photrig.events.options import DataOptions
from photrig.files import PathLike
from photrig.ir.formats import Format, FrozenStruct
from photrig.ir.graph import Graph
from photrig.ir.operations import BIT_FORMAT, Affine, Codes, Operation
from photrig.ir.ports import FeaturePort
from photrig.serialization import read_document, write_document
from photrig.task import Task, build_task

FORMAT_VERSION = 2


class Design(Displayable, FrozenStruct, frozen=True, dict=True):
    """A trigger algorithm in integer arithmetic.

    Methods take raw features `X` in the features' units: an array shaped (events, features), or
    named columns. Results have one row per event.

    Attributes:
        inputs: One port for each feature, and then one for each column that only `cut` reads.
        layers: The operations. The last one gives the scores.
        working_points: One for each accept bit.
        outputs: The name of each score.
        data: The data options of the training.
        readout: The loss with which `retrain` refits the readout.
        upstream_cut: A selection that the quoted rates assume and the firmware does not apply.
        input_profiles: The training distribution of each feature, then that of each column that
            only the cut reads. Empty in format 1.
        cut: The selection that the firmware applies to every accept bit, if any.
        stored_columns: Inputs that are columns of the files, although a name such as "m/z" could
            be a formula.
        may_overfit: Whether the scores separate the training events better than others, so that
            only validation events may set a threshold for a mistag.
    """

    inputs: tuple[FeaturePort, ...]
    layers: tuple[Operation, ...]
    working_points: tuple[WorkingPoint, ...]
    outputs: tuple[str, ...] = ("score",)
    data: DataOptions = DataOptions()
    readout: Literal["ridge", "logistic"] = "ridge"
    upstream_cut: str | None = None
    input_profiles: tuple[FeatureProfile, ...] = ()
    cut: CompiledCut | None = None
    stored_columns: tuple[str, ...] = ()
    may_overfit: bool = False

    def __post_init__(self) -> None:
        if not (self.inputs and self.layers and self.working_points):
            raise InputError("a design needs an input, a layer and a working point")
        _check_unique_names("inputs", self.features)
        _check_unique_names("outputs", self.outputs)
        _check_unique_names("working points", tuple(point.name for point in self.working_points))
        if self.cut and not (self.cut.layers and len(self.cut.feature_ports) <= len(self.inputs)):
            raise InputError("a cut needs a layer, and an input for each of its `feature_ports`")
        if self.cut and self.formats[self.cut.layers[-1].name] != (BIT_FORMAT,):
            raise InputError("the last layer of a cut must give one bit")
        if len(self.score_formats) != len(self.outputs):
            raise InputError(f"{len(self.score_formats)} scores have {len(self.outputs)} names")

    def __repr__(self) -> str:
        widths = " -> ".join(f"{name}[{len(formats)}]" for name, formats in self.formats.items())
        return f"<Design {widths}>"

    @property
    def features(self) -> tuple[str, ...]:
        """The names of the input ports."""
        return tuple(port.name for port in self.inputs)

    @property
    def input_formulas(self) -> tuple[str, ...]:
        """`features` as a data set must read them, so that every bit of a word stays exact."""
        return tuple(port.build_formula(port.name) for port in self.inputs)

    @property
    def model_features(self) -> tuple[str, ...]:
        """The leading `features`, on which the scores depend."""
        return self.features[: len(self.cut.feature_ports if self.cut else self.inputs)]

    @property
    def task(self) -> Task:
        """What the scores mean, except for that at `extra_target_index`."""
        names = self.outputs[: self.extra_target_index]
        return build_task(names if names[1:] else self.data.classes[:2], self.data.target)

    @property
    def extra_target_index(self) -> int | None:
        """The index of the last score, if it is a regression that follows class scores."""
        has_extra_target = self.outputs[1:][-1:] == (self.data.extra_target,)
        return len(self.outputs) - 1 if has_extra_target else None

    @property
    def score_layer(self) -> str:
        """The name of the layer that gives the scores."""
        return self.layers[-1].name

    @property
    def score_formats(self) -> tuple[Format, ...]:
        """The format of each score."""
        return self.formats[self.score_layer]

    @property
    def output_formats(self) -> tuple[Format, ...]:
        """The formats of the firmware's output array: the scores, then the accept bits."""
        return self.firmware_graph.output_formats

    @property
    def reloadable(self) -> bool:
        """Whether the readout's constants and the thresholds are held in registers."""
        return any(isinstance(layer, Affine) and layer.registers for layer in self.layers)

    @cached_property
    def firmware_graph(self) -> Graph:
        """The graph of the whole firmware, from input codes to scores and accept bits."""
        cut_layers = self.cut.layers if self.cut else ()
        decision = build_decision_layers(
            self.working_points,
            self.inputs,
            self.score_layer,
            cut_layers[-1].name if cut_layers else None,
            reloadable=self.reloadable,
        )
        outputs = (self.score_layer, ACCEPT_LAYER)
        return Graph(self.inputs, self.layers + cut_layers + decision, outputs, self.data.missing)

    @cached_property
    def _score_graph(self) -> Graph:
        """The graph without the accept bits, which would double the output's size."""
        graph = Graph(self.inputs, self.layers, (self.score_layer,), self.data.missing)
        # Deriving the formats again would take as long as emulating 100,000 events.
        vars(graph)["formats"] = dict(islice(self.formats.items(), len(self.layers) + 1))
        return graph

    @property
    def all_layers(self) -> tuple[Operation, ...]:
        """`layers`, followed by the layers that compute the accept bits."""
        return self.firmware_graph.layers

    @property
    def formats(self) -> dict[str, tuple[Format, ...]]:
        """The format of each element of the input and of every layer of the graph, by name."""
        return self.firmware_graph.formats

    def get_source_formats(self, layer: Operation) -> tuple[Format, ...]:
        """Return the formats of the elements that `layer` reads."""
        return self.firmware_graph.concatenate_formats(layer.sources)

    def replace(self, **changes: Any) -> Self:
        """Return a validated copy with the attributes named in `changes` replaced."""
        return type(self)(**msgspec.structs.asdict(self) | changes)

    def attach_cut(self, cut: CompiledCut, inputs: Sequence[FeaturePort]) -> Self:
        """Return a copy of this design, which has no cut, with `cut` on the ports `inputs`."""
        layers = connect_score_layers(self.layers, cut.feature_ports, inputs)
        return self.replace(inputs=tuple(inputs), layers=layers, cut=cut)

    def remove_cut(self) -> Self:
        """Return this design without `cut`, and with the ports that it had before."""
        if self.cut is None:
            return self
        ports = self.cut.feature_ports
        layers = disconnect_score_layers(self.layers, ports, self.inputs)
        profiles = self.input_profiles[: len(ports)]
        return self.replace(inputs=ports, layers=layers, cut=None, input_profiles=profiles)

    def encode(self, X: ArrayLike) -> IntArray:
        """Return the input codes (events, features) of `X`: filled, rounded and saturated."""
        self._check_flat_features(X)
        features = to_input_matrix(X, self.inputs, self.data.missing)
        check_finite_features(features, self.features)
        return np.ascontiguousarray(encode_features(features, self.inputs, self.data.missing))

    def trace(self, codes: ArrayLike, dtype: type = np.int64) -> dict[str, Codes]:
        """Return the codes of each layer by name, shaped (events, elements).

        Args:
            codes: Input codes, shaped (events, features).
            dtype: The type to compute in; `object` uses Python's integers.
        """
        return self.firmware_graph.trace_layers(
            validate_input_codes(codes, self.inputs).astype(dtype)
        )

    def run(self, codes: ArrayLike) -> IntArray:
        """Return the score codes and then the accept bits for input `codes` (events, features)."""
        return evaluation.evaluate_codes(self.firmware_graph, codes)

    def evaluate(self, X: ArrayLike) -> IntArray:
        """Return the score codes and then the accept bits for `X`: `run` after `encode`."""
        self._check_flat_features(X)
        return evaluation.evaluate_features(self.firmware_graph, X)

    def emulate(self, X: ArrayLike) -> IntArray:
        """Return the score codes for `X`, shaped (events,) or (events, outputs).

        `X` need not have the columns that only the cut reads.
        """
        self._check_flat_features(X)
        feature_count, port_count = len(self.model_features), len(self.inputs)
        if feature_count < port_count and not has_column_count(X, port_count):
            features = to_input_matrix(X, self.inputs[:feature_count], self.data.missing)
            X = np.pad(features, ((0, 0), (0, port_count - feature_count)))
        return _squeeze_columns(evaluation.evaluate_features(self._score_graph, X))

    def decision_function(self, X: ArrayLike) -> FloatArray:
        """Return the scores for `X` in the float model's units, shaped like those of `emulate`."""
        return self.emulate(X) * np.array([score.step for score in self.score_formats])

    def accept(self, X: ArrayLike) -> BoolArray:
        """Return the accept bits for `X`, shaped (events,) or (events, working points)."""
        return _squeeze_columns(self.evaluate(X)[:, len(self.outputs) :].astype(bool))

    def _check_flat_features(self, X: ArrayLike) -> None:
        if not self.data.set_features:
            check_flat_features(X, self.features)

    def save(self, path: PathLike) -> None:
        """Write the design as JSON to `path`, which must not hold a file of another kind."""
        write_document(path, "design", FORMAT_VERSION, self)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read the design saved at `path`. Loading runs no code."""
        return read_document(path, "design", FORMAT_VERSION, cls)


def _check_unique_names(kind: str, names: tuple[str, ...]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f'{count} {kind} are named "{name}"')


def _squeeze_columns(columns: Codes) -> Codes:
    return columns[:, 0] if columns.shape[1] == 1 else columns
