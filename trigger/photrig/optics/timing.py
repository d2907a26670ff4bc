"""The latency of a substrate and of its shots on an optical bench."""

from typing import Annotated

import msgspec
from scipy.constants import speed_of_light

from photrig.optics.substrate import Substrate

PositiveFloat = Annotated[float, msgspec.Meta(ge=1e-6, le=1e9)]


class Bench(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The assumed properties of a photonic chip. The defaults are round numbers, not measurements.

    Attributes:
        gate_mm: The length of one gate, in mm.
        group_index: The group index of the waveguides.
        homodyne_mhz: The shot rate of homodyne detection, in MHz.
        counting_mhz: The shot rate of photon counting, in MHz.
    """

    gate_mm: PositiveFloat = 10.0
    group_index: PositiveFloat = 2.0
    homodyne_mhz: PositiveFloat = 1000.0
    counting_mhz: PositiveFloat = 100.0

    def path_mm(self, substrate: Substrate) -> float:
        """Return the length of the critical path of `substrate`, in mm.

        The CX gates of a ring are in series, because each shares a mode with the previous one.
        """
        gate_counts = [1] * substrate.modes  # The displacements.
        for gate in substrate.iterate_gates():
            gate_count = 1 + max(gate_counts[mode] for mode in gate.modes)
            for mode in gate.modes:
                gate_counts[mode] = gate_count
        return max(gate_counts) * self.gate_mm

    def transit_ns(self, substrate: Substrate) -> float:
        """Return the time that light takes along the critical path of `substrate`, in ns."""
        return self.path_mm(substrate) * self.group_index / speed_of_light * 1e6

    def acquisition_ns(self, measurement: str, shots: int) -> float:
        """Return the time to acquire the shots of one event, in ns.

        Args:
            measurement: The scheme. "homodyne" needs three local-oscillator settings, others one.
            shots: The number of shots per setting.
        """
        setting_count = 3 if measurement == "homodyne" else 1
        rate_mhz = self.counting_mhz if measurement == "pnr" else self.homodyne_mhz
        return setting_count * shots / rate_mhz * 1e3
