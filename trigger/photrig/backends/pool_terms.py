"""What each element of a set contributes to the outputs of a `Pool`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from photrig.ir.formats import Format
from photrig.ir.operations import Pool, Reduction


@dataclass(frozen=True)
class PoolTerm:
    """One output of the subgraph, after the mask.

    Attributes:
        reduction: How the elements' terms are combined.
        format: The format of one term, including `identity`.
        identity: The code that padding contributes.
        padding_code: The code that the subgraph gives for padding.
    """

    reduction: Reduction
    format: Format
    identity: int
    padding_code: int

    @property
    def needs_mask(self) -> bool:
        """Whether the subgraph gives a code other than `identity` for padding."""
        return self.padding_code != self.identity


def describe_pool_terms(layer: Pool, input_formats: Sequence[Format]) -> list[PoolTerm]:
    """Return the term of each output of `layer`, whose inputs have the `input_formats`."""
    element = [input_formats[index] for index in layer.elements[0]]
    outputs = layer.derive_subgraph_formats(input_formats)[layer.layers[-1].name]
    identities = [
        0 if reduction is Reduction.SUM else output.low
        for reduction, output in zip(layer.reductions, outputs, strict=True)
    ]
    padding_codes = identities
    if all(feature.low <= 0 <= feature.high for feature in element):  # Else there is no padding.
        padding = np.zeros((1, len(element)), np.int64)
        padding_codes = layer.evaluate_subgraph(padding, input_formats)[0].tolist()
    return [
        PoolTerm(
            reduction,
            Format(min(output.low, identity), max(output.high, identity), output.exponent),
            identity,
            padding_code,
        )
        for reduction, output, identity, padding_code in zip(
            layer.reductions, outputs, identities, padding_codes, strict=True
        )
    ]
