"""Construction of a `Network` by applying a framework's layers to symbolic tensors."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from photrig.arrays import FloatArray
from photrig.errors import InputError
from photrig.events.options import MAX_FEATURES
from photrig.frontends.activations import Activation, Clip, Quantizer, Rounding, Sigmoid, Softmax
from photrig.frontends.network import Network, Stage

MAX_LAYER_WIDTH = 4096


@dataclass(frozen=True)
class Tensor:
    """An affine function of the features and of the outputs of earlier activations.

    Each array has the tensor's shape after a leading axis, which stands in for the batch axis. A
    linear function of a batch can therefore be applied to each array unchanged.

    Attributes:
        terms: By source tensor, as in `Stage`, the coefficients shaped (source elements, *shape).
        bias: The constant part, shaped (1, *shape).
    """

    terms: Mapping[int, FloatArray]
    bias: FloatArray

    def __post_init__(self) -> None:
        if not 1 <= self.bias.size <= MAX_LAYER_WIDTH:
            raise InputError(
                f"a layer has {self.bias.size:,} values; expected 1 to {MAX_LAYER_WIDTH:,}"
            )

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one event's values."""
        return self.bias.shape[1:]

    def apply_linear(self, function: Callable[[FloatArray], FloatArray]) -> Tensor:
        """Return the result of `function`, which is linear and maps a batch to a batch."""
        bias = function(self.bias)
        terms = {source: function(term) for source, term in self.terms.items()}
        shapes = [(len(term), *bias.shape[1:]) for term in (self.bias, *self.terms.values())]
        if shapes != [term.shape for term in (bias, *terms.values())]:
            raise InputError("a layer mixes the events of a batch")
        return Tensor(terms, bias)

    def reshape(self, shape: Sequence[int]) -> Tensor:
        """Return it with each event's values in `shape`, in which one length may be -1."""
        return self.apply_linear(lambda batch: batch.reshape(len(batch), *shape))

    def __mul__(self, factors: ArrayLike) -> Tensor:
        return self.apply_linear(lambda batch: batch * np.asarray(factors, np.float64))

    def __truediv__(self, divisors: ArrayLike) -> Tensor:
        return self.apply_linear(lambda batch: batch / np.asarray(divisors, np.float64))

    def __matmul__(self, weights: ArrayLike) -> Tensor:
        return self.apply_linear(lambda batch: batch @ np.asarray(weights, np.float64))

    def __add__(self, other: Tensor | ArrayLike) -> Tensor:
        if not isinstance(other, Tensor):
            other = Tensor({}, np.asarray(other, np.float64))
        zeros = np.zeros_like(self.bias + other.bias)
        if len(zeros) != 1:
            raise InputError("a layer adds different constants to the events of a batch")
        sources = sorted({*self.terms, *other.terms})
        terms = {k: self.terms.get(k, 0) + other.terms.get(k, 0) + zeros for k in sources}
        return Tensor(terms, self.bias + other.bias)

    def __sub__(self, other: Tensor | ArrayLike) -> Tensor:
        return self + (other * -1 if isinstance(other, Tensor) else np.multiply(other, -1.0))


def concatenate_tensors(tensors: Sequence[Tensor], axis: int) -> Tensor:
    """Join `tensors` along `axis`, where axis 0 is the batch axis."""
    if axis % tensors[0].bias.ndim == 0:
        raise InputError("a layer concatenates along the batch axis")
    sizes = {source: len(term) for tensor in tensors for source, term in tensor.terms.items()}
    terms = {
        source: np.concatenate(
            [tensor.terms.get(source, np.zeros((size, *tensor.shape))) for tensor in tensors], axis
        )
        for source, size in sizes.items()
    }
    return Tensor(terms, np.concatenate([tensor.bias for tensor in tensors], axis))


def normalise_batch(
    tensor: Tensor, gamma: ArrayLike, beta: ArrayLike, mean: ArrayLike, variance: ArrayLike
) -> Tensor:
    """Return (`tensor` - `mean`) / sqrt(`variance`) * `gamma` + `beta`; the constants broadcast."""
    return (tensor - mean) * (np.asarray(gamma) / np.sqrt(np.asarray(variance, np.float64))) + beta


class TracedNetwork(NamedTuple):
    """The result of tracing.

    Attributes:
        network: The network without its final softmax or sigmoid. Two outputs are replaced by the
            second minus the first.
        has_logits: Whether a softmax or a sigmoid was removed.
        is_classifier: Whether the network had that function or several outputs.
    """

    network: Network
    has_logits: bool
    is_classifier: bool


class NetworkTracer:
    """Records each activation as a stage.

    Args:
        input_shapes: The shape of one event in each input. The features are their values, in order.

    Attributes:
        inputs: The tensor of each input.
    """

    def __init__(self, input_shapes: Sequence[Sequence[int]]) -> None:
        sizes = [math.prod(shape) for shape in input_shapes]
        self._input_count = count = sum(sizes)
        if not 1 <= count <= MAX_LAYER_WIDTH:  # Below that, an unsupported layer is named first.
            self._refuse_input_count()
        self._activations: list[tuple[Tensor, Activation | Softmax]] = []
        selections = np.split(np.eye(count), np.cumsum(sizes)[:-1], axis=1)
        self.inputs = [
            Tensor({0: selection}, np.zeros((1, selection.shape[1]))).reshape(shape)
            for selection, shape in zip(selections, input_shapes, strict=True)
        ]

    def apply_activation(self, tensor: Tensor, activation: Activation | Softmax) -> Tensor:
        """Return `activation` of `tensor`."""
        if isinstance(activation, Softmax) and max(tensor.shape) != tensor.bias.size:
            raise InputError(f"a softmax of values shaped {tensor.shape} is not supported")
        self._activations.append((tensor.reshape([-1]), activation))
        size = tensor.bias.size
        output = Tensor({len(self._activations): np.eye(size)}, np.zeros((1, size)))
        return output.reshape(tensor.shape)

    def apply_leaky_relu(self, tensor: Tensor, slopes: ArrayLike) -> Tensor:
        """Return `tensor` with its negative values multiplied by `slopes`, which broadcast."""
        positive = self.apply_activation(tensor, Clip(0))
        if not np.any(slopes):
            return positive
        # The stage without limits lets the next layer read one value for each element.
        return self.apply_activation(
            positive - self.apply_activation(tensor * -1, Clip(0)) * slopes, Clip()
        )

    def quantize(
        self,
        tensor: Tensor,
        step: ArrayLike,
        limits: tuple[ArrayLike, ArrayLike],
        rounding: Rounding = Rounding.HALF_TO_EVEN,
        *,
        wraps: bool = False,
    ) -> Tensor:
        """Return `tensor` rounded to a multiple of `step`, and saturated or wrapped.

        Args:
            tensor: The values.
            step: The positive value of one code. It broadcasts to the tensor, as do `limits`.
            limits: The lowest and the highest code.
            rounding: The rounding mode.
            wraps: Whether a code out of range wraps around.
        """
        low, high = (np.broadcast_to(limit, tensor.bias.shape).ravel() * 1.0 for limit in limits)
        if not (np.all(np.greater(step, 0)) and np.all(low <= high)):
            raise InputError("a quantizer has a step that is not positive, or no code")
        sums = (tensor / step).reshape([-1])
        # Rounding is monotonic, so a preceding clip only narrows the interval of the codes.
        match None if wraps else self._find_scaled_activation(sums):
            case (unclipped, Clip() as clip, gains):
                clip_limits = np.outer([clip.low, clip.high], gains) + sums.bias
                low, high = rounding.round_values(clip_limits).clip(low, high)
                sums = unclipped * gains + sums.bias
        codes = self.apply_activation(sums, Quantizer(low, high, rounding, wraps))
        return codes.reshape(tensor.shape) * step

    def apply_sign(self, tensor: Tensor) -> Tensor:
        """Return -1 where `tensor` is negative, and else 1."""
        return self.quantize(tensor, 1, (-1, 0), Rounding.FLOOR) * 2 + 1

    def build_network(self, output: Tensor) -> TracedNetwork:
        """Return the network that computes `output`, without the stages that it does not need."""
        if self._input_count > MAX_FEATURES:
            self._refuse_input_count()
        output, has_logits = output.reshape([-1]), False
        match self._find_scaled_activation(output):
            case (logits, Softmax() | Sigmoid.LOGISTIC, gains) if np.all(gains == 1):
                if not output.bias.any():
                    output, has_logits = logits, True
        is_classifier = has_logits or output.bias.size > 1
        if output.bias.size == 2:
            output = output @ [[-1], [1]]
        activations = [*self._activations, (output, Clip())]
        used = {0, len(activations)}
        for index in range(len(activations), 0, -1):
            if index in used:
                used |= activations[index - 1][0].terms.keys()
        positions = {index: position for position, index in enumerate(sorted(used))}
        stages = tuple(_build_stage(*activations[k - 1], positions) for k in sorted(used - {0}))
        return TracedNetwork(Network(self._input_count, stages), has_logits, is_classifier)

    def _refuse_input_count(self) -> NoReturn:
        raise InputError(f"it has {self._input_count:,} inputs; expected 1 to {MAX_FEATURES}")

    def _find_scaled_activation(
        self, tensor: Tensor
    ) -> tuple[Tensor, Activation | Softmax, FloatArray] | None:
        """If a flat tensor is an activation times positive gains, return its input, it and them."""
        (source, term), *others = tensor.terms.items()
        if others or not source or term.shape[0] != term.shape[1]:
            return None
        gains = np.diagonal(term)
        if np.all(gains > 0) and np.count_nonzero(term) == len(gains):
            return *self._activations[source - 1], gains
        return None


def _build_stage(
    sums: Tensor, activation: Activation | Softmax, positions: Mapping[int, int]
) -> Stage:
    if isinstance(activation, Softmax):
        raise InputError("a softmax is supported only as the last layer")
    sources = sorted(sums.terms)
    weights = np.vstack([sums.terms[source] for source in sources])
    if not (np.isfinite(weights).all() and np.isfinite(sums.bias).all()):
        raise InputError("it has weights that are NaN or infinite")
    return Stage(tuple(positions[source] for source in sources), weights, sums.bias[0], activation)
