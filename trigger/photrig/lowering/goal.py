"""The requirements that a design must meet."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, Self

from photrig.backends.target import Target
from photrig.budget.limits import Budget
from photrig.errors import InputError, format_unknown_name
from photrig.ir.formats import Format
from photrig.ir.ports import FeaturePort
from photrig.lowering.widths import Widths

FORMS = ("substrate", "compact")
REGRESSION_LOSSES = ("auto", "relative", "absolute")


@dataclass(frozen=True)
class AssessmentOptions:
    """The firmware that must meet a budget. The fields are arguments of `photrig.assess`.

    Attributes:
        firmware: "rtl" or "hls".
        top: The interface of the top level.
        hls_tool: The HLS compiler, or None for the default.
        elements_per_cycle: The elements of a set that arrive in one cycle. By default, all.
    """

    firmware: str = "rtl"
    top: str = "array"
    hls_tool: str | None = None
    elements_per_cycle: int | None = None

    @classmethod
    def from_arguments(cls, **arguments: Any) -> Self:
        """Return the options with the defaults in place of the `arguments` that are None."""
        return cls(**{name: value for name, value in arguments.items() if value is not None})

    def get_arguments(self) -> dict[str, Any]:
        """Return the keyword arguments of `photrig.assess`."""
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Goal:
    """The options of lowering. `photrig.quantize` describes them in full.

    Attributes:
        form: "substrate" or "compact".
        bits: One width for every layer of the substrate form, or a `Widths`.
        max_auc_loss: The largest decrease of the AUC relative to the float model.
        max_luts: The largest number of LUTs.
        max_latency_ns: The largest estimated latency of a compact design's RTL, in ns.
        mistag: The fraction of the background that the default working point accepts.
        accept_output: The name of the score that sets the accept bit.
        reloadable: Whether the readout's constants and the thresholds are in registers.
        input_formats: Required input formats, by feature name.
        score_format: The format to which the scores are rounded and saturated.
        target: The FPGA and clock for which LUTs are counted.
        budget: The limits on latency and resources that a compact design's firmware must meet.
        assessment_options: That firmware.
        curve_point: Selects a design of the quick compact search, which has no cascades and no
            limits, by its rank in size, from 1. The report of a run lists those designs.
        regression_loss: The error that a compact regression minimises, one of `REGRESSION_LOSSES`.
    """

    form: str = "substrate"
    bits: int | Widths | None = None
    max_auc_loss: float | None = None
    max_luts: int | None = None
    mistag: float | None = None
    accept_output: str | None = None
    reloadable: bool = False
    input_formats: Mapping[str, Format | str] = field(default_factory=dict)
    score_format: Format | str | None = None
    target: Target = field(default_factory=Target)
    max_latency_ns: float | None = None
    budget: Budget | None = None
    assessment_options: AssessmentOptions = AssessmentOptions()
    curve_point: int | None = None
    regression_loss: str = "auto"

    def __post_init__(self) -> None:
        if self.form not in FORMS:
            raise InputError(format_unknown_name("form", self.form, FORMS))
        if self.regression_loss not in REGRESSION_LOSSES:
            raise InputError(
                format_unknown_name("`regression_loss`", self.regression_loss, REGRESSION_LOSSES)
            )
        if self.regression_loss == "relative" and self.form != "compact":
            raise InputError('`regression_loss`="relative" needs `form`="compact"')
        if self.widths and self.form == "compact":
            raise InputError("the compact form chooses its own widths; omit `bits`")
        if self.max_auc_loss is not None and not 0 < self.max_auc_loss <= 0.5:
            raise InputError(
                f"`max_auc_loss` must be above 0 and at most 0.5, not {self.max_auc_loss}"
            )
        if self.max_luts is not None and not self.max_luts >= 1:
            raise InputError(f"`max_luts` must be at least 1, not {self.max_luts}")
        if self.mistag is not None and (isinstance(self.mistag, str) or not 0 < self.mistag < 1):
            raise InputError(f"`mistag` must be between 0 and 1, not {self.mistag!r}")
        if self.max_latency_ns is not None and not self.max_latency_ns > 0:
            raise InputError(f"`max_latency_ns` must be above 0, not {self.max_latency_ns}")
        if self.has_budget_limits and self.form != "compact":
            raise InputError(
                'only the compact form searches within a `budget`; pass `form`="compact", or '
                "assess the design afterwards"
            )
        if self.curve_point is not None:
            self._check_curve_point()
        self.parse_input_ports()
        self.parse_score_format()

    def _check_curve_point(self) -> None:
        if not (isinstance(self.curve_point, Integral) and self.curve_point >= 1):
            raise InputError(f"`curve_point` must be an integer from 1, not {self.curve_point!r}")
        if self.form != "compact":
            raise InputError(f'`curve_point`={self.curve_point} needs `form`="compact"')
        limits = {
            name: getattr(self, name) for name in ("max_luts", "max_auc_loss", "max_latency_ns")
        }
        for name, is_given in (limits | {"budget": self.has_budget_limits}).items():
            if is_given:
                raise InputError(
                    f"`curve_point`={self.curve_point} selects the design; omit `{name}`"
                )

    @property
    def has_budget_limits(self) -> bool:
        """Whether `budget` limits the latency or a resource, rather than only counting objects."""
        return bool(self.budget and (self.budget.latency or self.budget.allowances))

    @property
    def widths(self) -> Widths | None:
        """`bits` for each layer, or None if the search chooses the widths."""
        if self.bits is None or isinstance(self.bits, Widths):
            return self.bits
        return Widths.from_uniform_bits(
            int(self.bits) if isinstance(self.bits, Integral) else self.bits
        )

    def parse_input_ports(self) -> dict[str, FeaturePort]:
        """Return the port that each of `input_formats` requires, with a `fill` of zero."""
        formats = self.input_formats.items()
        return {name: FeaturePort.from_user_format(name, format) for name, format in formats}

    def parse_score_format(self) -> Format | None:
        """Return `score_format`, parsed if it is a string."""
        format = self.score_format
        return Format.parse(format) if isinstance(format, str) else format
