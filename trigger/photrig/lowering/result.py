"""The result of lowering a model, in either form."""

from collections.abc import Sequence
from dataclasses import dataclass

from photrig.design.design import Design
from photrig.learn.protocol import ScoreFunction


@dataclass(frozen=True)
class SizedDesign:
    """One design on a curve of accuracy against size.

    Attributes:
        design: The integer design.
        lut_count: Its estimated number of LUTs.
        latency_ns: The estimated latency of its RTL.
        float_model: The float model that it implements.
        float_model_name: The name of `float_model` in reports.
    """

    design: Design
    lut_count: int
    latency_ns: float
    float_model: ScoreFunction
    float_model_name = "Compact QELM"  # A subclass for several kinds of model makes it a field.


@dataclass(frozen=True)
class LoweringResult:
    """A design and the float model that it implements.

    Attributes:
        design: The integer design.
        float_model: The model that was lowered, or for the compact form its sparse substrate.
        float_model_name: The name of `float_model` in reports.
        size_curve: The designs that the search found, by increasing size. Empty for the substrate
            form.
    """

    design: Design
    float_model: ScoreFunction
    float_model_name: str
    size_curve: Sequence[SizedDesign] = ()
