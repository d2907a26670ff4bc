"""The options of the HLS back end."""

from dataclasses import dataclass, field

from photrig.backends.options import FirmwareOptions


@dataclass(frozen=True)
class HlsOptions(FirmwareOptions):
    """The compiler and the interface protocols of an HLS project.

    Attributes:
        hls_tool: The HLS compiler: "vitis" or "vivado".
        handshake: The block-level protocol of the top function.
        port_protocol: The protocol of its data ports.
    """

    hls_tool: str = field(
        default="vitis",
        metadata={
            "help": "The HLS compiler that the project is for.",
            "choices": ("vitis", "vivado"),
        },
    )
    handshake: str = field(
        default="ap_ctrl_hs",
        metadata={
            "help": "The protocol that starts the HLS block.",
            "choices": ("ap_ctrl_hs", "ap_ctrl_chain", "ap_ctrl_none"),
        },
    )
    port_protocol: str = field(
        default="ap_vld",
        metadata={"help": "The protocol of the HLS data ports.", "choices": ("ap_vld", "ap_none")},
    )
