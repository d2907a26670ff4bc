"""The options of the CMSSW back end."""

from dataclasses import dataclass, field

from photrig.backends.options import FirmwareOptions
from photrig.errors import InputError

_MAX_MODEL_VERSION = 10**9 - 1


@dataclass(frozen=True)
class CmsswOptions(FirmwareOptions):
    """The name of a CMSSW model and the C++ types that its caller uses.

    Attributes:
        model_version: The N of the model's name, NAME_vN.
        input_type: The C++ type of each input. By default, the narrowest `ap_int` or `ap_uint`
            that holds every input code, or `double` for values.
        result_type: The C++ type of the result. By default, an array of all outputs in one
            `ap_fixed` type.
        caller_passes: "codes" for input codes, or "values" for values in the features' units.
    """

    model_version: int = field(
        default=1, metadata={"help": "The CMSSW model is NAME_vN.", "metavar": "N"}
    )
    input_type: str | None = field(
        default=None,
        metadata={"help": "The type of each input that CMSSW passes.", "metavar": "C++"},
    )
    result_type: str | None = field(
        default=None,
        metadata={"help": "The type of the result that CMSSW reads.", "metavar": "C++"},
    )
    caller_passes: str = field(
        default="codes",
        metadata={
            "help": "Whether CMSSW passes input codes, or values in the features' units.",
            "choices": ("codes", "values"),
        },
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        has_caller_types = self.input_type or self.result_type or self.caller_passes != "codes"
        if self.top != "array" and has_caller_types:
            raise InputError(
                f'`top`="{self.top}" has its own exactly-sized types; omit `input_type`, '
                "`result_type` and `caller_passes`"
            )
        version = self.model_version
        if not (isinstance(version, int) and 0 <= version <= _MAX_MODEL_VERSION):
            raise InputError(
                f"`model_version` must be an integer from 0 to {_MAX_MODEL_VERSION}, not {version}"
            )
