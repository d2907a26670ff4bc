"""The FPGA and the clock that firmware is built for."""

from dataclasses import dataclass

from photrig.backends.devices import DEVICES, Device, find_device, load_device
from photrig.backends.families import CLOCK_LIMITS, ClockLimits, find_family, find_speed_grade
from photrig.errors import InputError, format_unknown_name
from photrig.files import PathLike

BUNCH_CLOCK_MHZ = 40.08
MIN_CLOCK_MHZ = 1
DEFAULT_PART, DEFAULT_CLOCK_MHZ = "xcvu13p-flga2577-2-e", 360.0

PartLike = PathLike | Device


@dataclass(frozen=True, init=False)
class Target:
    """An FPGA part and its clock.

    Args:
        part: A part name, a `Device`, or the path of a TOML file that describes one. A bare die
            such as "vu9p" is expanded to a name that the tools accept.
        clock_mhz: The clock frequency, in MHz.
        device: The die, if `part` names it. It takes precedence over the built-in dies.

    Attributes:
        part: The full part name.
        clock_mhz: The clock frequency, in MHz.
        device: The die of the part.

    Raises:
        InputError: The part is unknown, or its clock buffers cannot run at `clock_mhz`.
    """

    part: str = DEFAULT_PART
    clock_mhz: float = DEFAULT_CLOCK_MHZ
    device: Device = DEVICES["xcvu13p"]

    def __init__(
        self,
        part: PartLike = DEFAULT_PART,
        clock_mhz: float = DEFAULT_CLOCK_MHZ,
        device: Device | None = None,
    ) -> None:
        part, device = _resolve_part(part, device)
        vars(self).update(part=part, clock_mhz=clock_mhz, device=device)
        _check_clock_range(part, clock_mhz, self.clock_limits)

    def apply_overrides(self, part: PartLike | None, clock_mhz: float | None) -> Target:
        """Return a copy in which `part` and `clock_mhz` are replaced, unless they are None."""
        clock_mhz = self.clock_mhz if clock_mhz is None else clock_mhz
        return Target(part or self.part, clock_mhz, self.device)

    @property
    def speed_grade(self) -> str:
        """The speed grade, such as "-2", without suffixes that do not change the delays."""
        family = self.device.family
        if grade := find_speed_grade(self.part, family):
            return grade
        raise InputError(
            f'`part`="{self.part}" has no speed grade of the {family} family; expected one of '
            f"{', '.join(CLOCK_LIMITS[family])}"
        )

    @property
    def clock_limits(self) -> ClockLimits:
        """The maximum frequencies of the part."""
        return CLOCK_LIMITS[self.device.family][self.speed_grade]

    @property
    def period_ns(self) -> float:
        """The clock period, in ns."""
        return 1000 / self.clock_mhz


def check_clock(part: str, clock_mhz: float) -> None:
    """Raise InputError if the clock buffers of `part` cannot run at `clock_mhz`.

    A part whose family or speed grade is unknown passes.
    """
    if (family := find_family(part)) and (grade := find_speed_grade(part, family)):
        _check_clock_range(part, clock_mhz, CLOCK_LIMITS[family][grade])


def _check_clock_range(part: str, clock_mhz: float, limits: ClockLimits) -> None:
    if not MIN_CLOCK_MHZ <= clock_mhz <= limits.buffer_mhz:
        raise InputError(
            f"`clock_mhz`={clock_mhz:g} is outside {MIN_CLOCK_MHZ} to {limits.buffer_mhz} MHz, the "
            f"range of the clock buffers of {part}"
        )


def _resolve_part(part: PartLike, device: Device | None) -> tuple[str, Device]:
    """Return the full name and the die of `part`."""
    if not isinstance(part, Device) and str(part).lower().endswith(".toml"):
        part = load_device(part)
    if isinstance(part, Device):
        return part.name + part.package, part
    for candidate in (device, find_device(str(part))):
        if candidate and (full_name := candidate.expand_part(str(part))):
            return full_name, candidate
    raise InputError(
        f"{format_unknown_name('part', str(part), DEVICES)} (alone, or with package and speed as "
        f"in {DEFAULT_PART}); describe any other part in a TOML file, and pass its path"
    )
