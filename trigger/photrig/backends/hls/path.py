"""The choice of the front end that hands a design to hls4ml. No TensorFlow is imported here."""

from dataclasses import dataclass
from typing import Literal

from photrig.backends.hls.arrays import MAX_PARTITIONED_ELEMENTS
from photrig.backends.qkeras.limits import qkeras_obstacle
from photrig.design.design import Design


@dataclass(frozen=True)
class HlsPath:
    """How the HLS C++ of a design is generated.

    Attributes:
        key: "qkeras" if hls4ml converts the design's QKeras model, or "integer" if each layer is
            written as C++ on integer codes.
        description: One sentence that states the path and the reason for it.
    """

    key: Literal["qkeras", "integer"]
    description: str


def select_hls_path(design: Design) -> HlsPath:
    """Return the QKeras path if QKeras computes `design` within the limits; else "integer"."""
    if obstacle := qkeras_obstacle(design):
        return HlsPath(
            "integer",
            "The HLS C++ is generated from integer code, because QKeras cannot compute this "
            f"design exactly: {obstacle}.",
        )
    if (element_count := _count_largest_tensor(design)) > MAX_PARTITIONED_ELEMENTS:
        return HlsPath(
            "integer",
            "The HLS C++ is generated from integer code, because the QKeras model has a tensor of "
            f"{element_count:,} elements, and an HLS array is limited to "
            f"{MAX_PARTITIONED_ELEMENTS:,}.",
        )
    return HlsPath(
        "qkeras",
        "The HLS C++ is converted by hls4ml from the QKeras model, which computes this design "
        "exactly.",
    )


def _count_largest_tensor(design: Design) -> int:
    return max(
        max(len(design.formats[layer.name]), len(design.get_source_formats(layer)))
        for layer in design.all_layers
    )
