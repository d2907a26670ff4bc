"""The latency limit, resource limits and workload that a trigger assigns to an algorithm."""

from dataclasses import dataclass, field
from typing import Self

from photrig.budget.clock import Duration
from photrig.errors import InputError

REFERENCE_LATENCY = Duration(50)  # That of AXOL1TL, a neural network in the CMS global trigger.
MAX_MULTIPLICITY = 100_000
MULTIPLICITY_FIELD_NAMES = ("objects", "instances", "time_multiplexing")


@dataclass(frozen=True)
class Overhead:
    """A stage outside the algorithm, such as a link, that counts towards the latency limit.

    Attributes:
        name: The stage's label in the timeline.
        latency: The stage's duration.
        after: Whether the stage follows the algorithm. Otherwise it precedes it.
    """

    name: str
    latency: Duration
    after: bool = False


@dataclass(frozen=True)
class Allowance:
    """The limit on one kind of resource.

    Attributes:
        amount: A number of cells, or a percentage of the device's capacity.
        percent: Whether `amount` is a percentage.
    """

    amount: float = 100
    percent: bool = True

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse `text` such as "20000" or "5%"."""
        digits, is_percentage = text.removesuffix("%").strip(), text.endswith("%")
        max_amount = 100 if is_percentage else 1e9
        if not digits.replace(".", "", 1).isdecimal() or float(digits) > max_amount:
            raise InputError(f'"{text}" is not a number of cells, or a percentage such as 5%')
        return cls(float(digits), is_percentage)

    def compute_limit(self, capacity: int | None) -> float | None:
        """Return the number of cells allowed on a device with `capacity` cells; None if unknown."""
        if capacity is None:
            return None if self.percent and self.amount else self.amount
        return min(capacity * self.amount / 100 if self.percent else self.amount, capacity)


@dataclass(frozen=True)
class Budget:
    """The limits and the workload of an algorithm.

    `Budget()` means that no budget was specified. A design is then compared with reference values,
    which cannot fail a run.

    Attributes:
        latency: The limit on the total latency, overheads included.
        name: The budget's label in reports.
        overheads: The stages before and after the algorithm.
        allowances: The limit on each of "lut", "ff", "dsp" and "bram", for all instances together.
            The default is the device's capacity.
        objects: The number of objects to score in each event.
        instances: The number of copies of the firmware among which the objects are divided.
        time_multiplexing: The number of bunch crossings between two events on one board.
    """

    latency: Duration | None = None
    name: str = ""
    overheads: tuple[Overhead, ...] = ()
    allowances: dict[str, Allowance] = field(default_factory=dict)
    objects: int = 1
    instances: int = 1
    time_multiplexing: int = 1

    def __post_init__(self) -> None:
        if self.latency and not self.latency.value > 0:
            raise InputError(
                "the budget's latency must be above zero, "
                f"not {self.latency.value:g} {self.latency.unit}"
            )
        for name in MULTIPLICITY_FIELD_NAMES:
            if not 1 <= (count := getattr(self, name)) <= MAX_MULTIPLICITY:
                raise InputError(f"`{name}` must be from 1 to {MAX_MULTIPLICITY:,}, not {count}")

    @property
    def is_specified(self) -> bool:
        """Whether any field differs from its default."""
        return self != Budget()
