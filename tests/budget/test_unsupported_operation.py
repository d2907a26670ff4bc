import pytest
from designs import build_quadratic_design

from photrig.backends.hls.options import HlsOptions
from photrig.backends.target import Target
from photrig.budget.estimate import estimate_latency_and_resources, estimate_lut_upper_bound
from photrig.budget.hls_estimate import estimate_hls_project
from photrig.budget.yosys import synthesise
from photrig.errors import UnsupportedOperationError
from photrig.flow.budget import assess
from photrig.ir.operations import BaseOperation


class Identity(BaseOperation, frozen=True):
    """An operation that no estimator implements."""

    def derive_formats(self, inputs):
        return tuple(inputs)


@pytest.mark.parametrize(
    ("estimator", "arguments"),
    [
        (estimate_latency_and_resources, [Target()]),
        (estimate_lut_upper_bound, [Target()]),
        (estimate_hls_project, [HlsOptions()]),
        (synthesise, [Target()]),
        (assess, []),
    ],
)
def test_every_estimator_rejects_an_unknown_operation_by_name(estimator, arguments):
    design = build_quadratic_design()
    design = design.replace(layers=(*design.layers, Identity("copy", (design.score_layer,))))
    with pytest.raises(UnsupportedOperationError, match='operation Identity of layer "copy"'):
        estimator(design, *arguments)
