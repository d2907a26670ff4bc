"""The options of the EMP back end."""

from dataclasses import dataclass, field

from photrig.backends.options import FirmwareOptions
from photrig.files import PathLike


@dataclass(frozen=True)
class EmpOptions(FirmwareOptions):
    """The layout of EMP pattern files.

    Attributes:
        links: The TOML file of the link map. By default, all ports are packed in order, from
            channel 0 up.
        object_counts: The number of objects in each event, whose rows are consecutive in the
            exported events. The command line takes them from DATA.
    """

    links: PathLike | None = field(
        default=None,
        metadata={"help": "The link map of the EMP pattern files.", "metavar": "links.toml"},
    )
    object_counts: tuple[int, ...] | None = field(
        default=None, kw_only=True, metadata={"from_data": True}
    )
