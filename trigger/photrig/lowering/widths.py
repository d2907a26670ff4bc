"""The bit widths of the substrate form, and the greedy search for the narrowest."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Self

from photrig.errors import InputError

MIN_BITS = 2
MAX_BITS = 24


@dataclass(frozen=True)
class Widths:
    """The number of bits of each layer, including the sign.

    Attributes:
        inputs: Of the standardised, clipped features.
        couplings: Of the substrate's constants.
        quadratures: Of the substrate's outputs.
        moments: Of the quadratures' products, or of their tables' entries.
        readout: Of the readout's weights.
        element_inputs: With a set, of the compressed features of an element. By default `inputs`.
        element_quadratures: Of an element's quadratures. By default `quadratures`.
        element_moments: Of their products, below the mean of their sum. By default `moments`.
    """

    inputs: int
    couplings: int
    quadratures: int
    moments: int
    readout: int
    element_inputs: int | None = None
    element_quadratures: int | None = None
    element_moments: int | None = None

    def __post_init__(self) -> None:
        for bits in self.to_dict().values():
            if not (isinstance(bits, int) and MIN_BITS <= bits <= MAX_BITS):
                raise InputError(
                    f"a width in `bits` must be from {MIN_BITS} to {MAX_BITS} bits, not {bits!r}"
                )

    def __str__(self) -> str:
        return ", ".join(f"{layer} {bits}" for layer, bits in self.to_dict().items())

    def to_dict(self) -> dict[str, int]:
        """Return the widths by name, without the optional ones that are None."""
        items = asdict(self).items()
        return {name: bits for name, bits in items if bits is not None or name in WIDTH_FIELD_NAMES}

    @classmethod
    def from_uniform_bits(cls, bits: int, names: Iterable[str] = ()) -> Self:
        """Return a width of `bits` for every layer. The optional fields in `names` are set too."""
        return cls(**dict.fromkeys((*WIDTH_FIELD_NAMES, *names), bits))


WIDTH_FIELD_NAMES = tuple(field.name for field in fields(Widths) if field.default is not None)

# By decreasing cost of a bit. A signal's bit takes one LUT in every sum that reads it, whereas the
# cost of a constant depends only on its signed digits.
NARROWING_ORDER = ("inputs", "moments", "quadratures", "readout", "couplings")


def find_narrowest_widths(
    is_sufficient: Callable[[Widths], bool], names: Sequence[str] = NARROWING_ORDER
) -> Widths | None:
    """Return locally minimal widths for which `is_sufficient` holds, or None if there are none.

    The search starts at the narrowest sufficient uniform width, and narrows the fields `names` in
    turn.
    """
    uniform = (Widths.from_uniform_bits(bits, names) for bits in range(4, MAX_BITS + 1))
    widths = next(filter(is_sufficient, uniform), None)
    if widths is None:
        return None
    queue = list(names)
    while queue:
        layer = queue.pop(0)
        bits = getattr(widths, layer)
        if bits > MIN_BITS and is_sufficient(narrower := replace(widths, **{layer: bits - 1})):
            widths = narrower
            queue.append(layer)
    return widths
