"""The options that every back end takes. The CLI imports this module, so it avoids NumPy."""

from dataclasses import dataclass, field, fields
from typing import Any

from photrig.backends.identifiers import DEFAULT_NAME, check_name
from photrig.backends.target import Target
from photrig.errors import InputError, format_unknown_name

MAX_OBJECTS = 256


@dataclass(frozen=True)
class ExportOptions:
    """Base of each back end's options.

    Every field that a subclass adds becomes a keyword of `export` and an option of
    `photrig export`. It needs a default. Its `metadata` holds the "help" text and, optionally, the
    allowed "choices", a "type" or a "metavar". With "from_data", it has no command-line option.

    Attributes:
        name: The name of the top-level function, module or entity.
        target: The FPGA part and its clock.
    """

    name: str = DEFAULT_NAME
    target: Target = Target()  # noqa: RUF009 (it is frozen)

    def __post_init__(self) -> None:
        check_name(self.name)
        for option in fields(self):
            value, choices = getattr(self, option.name), option.metadata.get("choices")
            if choices and value not in choices:
                raise InputError(format_unknown_name(f"`{option.name}`", value, choices))

    @classmethod
    def get_defaults(cls) -> dict[str, Any]:
        """Return the default value of each option, by name."""
        return {option.name: option.default for option in fields(cls)}


@dataclass(frozen=True, kw_only=True)
class FirmwareOptions(ExportOptions):
    """The interface of the top level, for the back ends that write firmware.

    Attributes:
        top: "array" for one input and one output array or bus; "ports" for one exactly-sized port
            per feature, score and accept bit; "event" for `objects` objects with valid flags, and
            the decision on their event.
        objects: The number of object slots of the "event" interface.
        min_objects: The number of objects that must pass. By default, each working point's.
        elements_per_cycle: The number of a set's elements that arrive in one cycle, which are then
            pooled in accumulators. By default all arrive at once.
    """

    top: str = field(
        default="array",
        metadata={"help": "The top level's interface.", "choices": ("array", "ports", "event")},
    )
    objects: int | None = field(
        default=None,
        metadata={"help": "Object slots, for --top event.", "metavar": "N", "type": int},
    )
    min_objects: int | None = field(
        default=None,
        metadata={
            "help": "An event passes if N objects do.  [default: as rated]",
            "metavar": "N",
            "type": int,
        },
    )
    elements_per_cycle: int | None = field(
        default=None,
        metadata={
            "help": "A set's elements arrive N per cycle.  [default: all at once]",
            "metavar": "N",
            "type": int,
        },
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.elements_per_cycle and self.name.lower() == "in_last":
            raise InputError(f'`name`="{self.name}" is a port with `elements_per_cycle`')
        if self.top != "event":
            if self.objects is not None or self.min_objects is not None:
                raise InputError('`objects` and `min_objects` need `top`="event"')
        elif not 1 <= (self.objects or 0) <= MAX_OBJECTS:
            raise InputError(
                f'`top`="event" needs `objects` from 1 to {MAX_OBJECTS}, not {self.objects}'
            )
        elif self.min_objects is not None and not 1 <= self.min_objects <= (self.objects or 0):
            raise InputError(
                f"`min_objects` must be from 1 to {self.objects}, not {self.min_objects}"
            )
