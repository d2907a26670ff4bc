"""The common form of imported linear models and neural networks."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from photrig.arrays import FloatArray
from photrig.frontends.activations import Activation, Quantizer, apply_activation

_BLOCK_VALUE_COUNT = 2**18  # Of one stage's sums, so that they stay in the cache.


@dataclass(frozen=True)
class Stage:
    """activation(inputs @ weights + bias), with all adjacent linear layers folded into it.

    Attributes:
        sources: The tensors that are concatenated into its inputs. Tensor 0 is the features, and
            tensor k is the output of stage k - 1.
        weights: Shaped (inputs, outputs).
        bias: Shaped (outputs,).
        activation: The element-wise function. The last stage has a `Clip` without limits.
    """

    sources: tuple[int, ...]
    weights: FloatArray
    bias: FloatArray
    activation: Activation


@dataclass(frozen=True)
class Network:
    """A graph of stages in topological order. The last one gives the scores.

    Attributes:
        input_count: The number of features.
        stages: The stages.
    """

    input_count: int
    stages: tuple[Stage, ...]

    @property
    def output_count(self) -> int:
        """The number of scores."""
        return len(self.stages[-1].bias)

    @property
    def weight_count(self) -> int:
        """The number of weights that are not zero."""
        return sum(int(np.count_nonzero(stage.weights)) for stage in self.stages)

    @property
    def has_quantizer(self) -> bool:
        """Whether any activation is quantized."""
        return any(isinstance(stage.activation, Quantizer) for stage in self.stages)

    def trace_sums(self, X: FloatArray) -> list[FloatArray]:
        """Return each stage's values before its activation, shaped (events, outputs).

        Args:
            X: Raw features, shaped (events, features).
        """
        tensors, sums = [X], []
        for stage in self.stages:
            first, *others = (tensors[source] for source in stage.sources)
            sums.append((np.hstack([first, *others]) if others else first) @ stage.weights)
            sums[-1] += stage.bias
            tensors.append(apply_activation(stage.activation, sums[-1]))
        return sums

    def compute_scores(self, X: FloatArray) -> FloatArray:
        """Return the scores (events, outputs) for raw features `X` (events, features)."""
        block_size = _BLOCK_VALUE_COUNT // max(len(stage.bias) for stage in self.stages)
        scores = np.empty((len(X), self.output_count))
        for start in range(0, len(X), block_size):
            scores[start : start + block_size] = self.trace_sums(X[start : start + block_size])[-1]
        return scores

    def scale_inputs(self, gains: FloatArray, offsets: FloatArray) -> Self:
        """Return this network applied to X * `gains` + `offsets`, both shaped (features,)."""

        def scale_stage(stage: Stage) -> Stage:
            if stage.sources[0] != 0:  # The sources are sorted.
                return stage
            weights, count = stage.weights.copy(), self.input_count
            weights[:count] *= gains[:, None]
            return replace(
                stage, weights=weights, bias=stage.bias + offsets @ stage.weights[:count]
            )

        return replace(self, stages=tuple(map(scale_stage, self.stages)))
