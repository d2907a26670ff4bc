"""From table networks to scored designs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from photrig.arrays import FloatArray, IntArray
from photrig.design.design import Design
from photrig.emulator.encoding import encode_features, to_feature_matrix
from photrig.ir.operations import Operation
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.tables.encoded_teacher import EncodedTeacher
from photrig.tables.network.model import TableNetwork
from photrig.tables.network.propagation import WindowedEvents
from photrig.tables.output_stage import RestoredModel
from photrig.tables.pareto_front import ParetoPoint
from photrig.tables.validation import TargetWorkingPoint, ValidationScorer

_BLOCK_VALUE_COUNT = 2**20

type WindowReader = Callable[[IntArray], WindowedEvents]


@dataclass(frozen=True)
class FloatCascade:
    """A table network before its entries are rounded.

    Attributes:
        network: The tables.
        read_windows: From port codes (events, ports) to the cells of the candidate windows.
        design: A design with the same ports.
    """

    network: TableNetwork
    read_windows: WindowReader
    design: Design

    def compute_scores(self, X: ArrayLike) -> FloatArray:
        """Return the network's outputs (events, outputs) for raw features `X`."""
        design, tables = self.design, self.network.compute_tables()
        features = to_feature_matrix(X, design.features)
        outputs = np.empty((len(features), self.network.output_count))
        block_size = _BLOCK_VALUE_COUNT // features.shape[1]
        for start in range(0, len(features), block_size):
            rows = slice(start, start + block_size)
            events = self.read_windows(
                encode_features(features[rows], design.inputs, design.data.missing)
            )
            outputs[rows] = (
                events.build_propagator(self.network).compute_outputs(slice(None), tables).T
            )
        return outputs


class PointFactory:
    """Builds, sizes and scores the designs of one search.

    Args:
        calibration: The training and validation events.
        teacher: Their teacher, with the output stage of the designs.
        goal: The target device and the working point.
        name: The name of the float models in reports.

    Attributes:
        working_point: The threshold near which events get extra weight, if any.
        scorer: Ranks designs on the validation events.
    """

    def __init__(
        self, calibration: CalibrationSet, teacher: EncodedTeacher, goal: Goal, name: str
    ) -> None:
        self._calibration, self._teacher, self._goal, self._name = calibration, teacher, goal, name
        self.working_point = TargetWorkingPoint.from_goal(calibration.task, goal)
        scores = teacher.compute_scores(teacher.validation_codes).T
        self.scorer = ValidationScorer(
            calibration, scores, self.working_point, includes_accuracy=True
        )

    def build_point(
        self, layers: Sequence[Operation], network: TableNetwork, read_windows: WindowReader
    ) -> ParetoPoint:
        """Return the design of `layers`.

        Args:
            layers: The rounded network.
            network, read_windows: Its float model, as in `FloatCascade`.
        """
        stage, ports = self._teacher.stage, tuple(self._teacher.ports)
        design = self._calibration.build_design(ports, stage.convert_layers(layers, ports)).replace(
            readout="logistic" if self._teacher.task.is_classification else "ridge",
            may_overfit=True,
        )
        model = RestoredModel(FloatCascade(network, read_windows, design), stage, design)
        score = self.scorer.score_design(design)
        return ParetoPoint.from_design(design, self._goal.target, score, model, self._name)
