"""The options of all built-in back ends in one value."""

from dataclasses import dataclass

from photrig.backends.cmssw.options import CmsswOptions
from photrig.backends.emp.options import EmpOptions
from photrig.backends.hls.options import HlsOptions


@dataclass(frozen=True)
class Request(EmpOptions, CmsswOptions, HlsOptions):
    """Options that any built-in writer accepts. A new back end need not be added here.

    The fields are those of `ExportOptions`, `HlsOptions`, `CmsswOptions` and `EmpOptions`, in
    that order.
    """
