from designs import build_quadratic_design
from reports import build_run_result

from photrig.backends.target import Target
from photrig.budget.estimate import estimate_latency_and_resources
from photrig.report.reloadable_readout import build_reloadable_readout_section
from photrig.report.run_report import format_run_summary


def test_the_cost_of_reloading_is_the_difference_of_two_estimates():
    result = build_run_result(build_quadratic_design(features=2, reloadable=True))
    (_, registers), (_, constants) = (
        estimate_latency_and_resources(design, Target())
        for design in (result.design, build_quadratic_design(features=2))
    )
    assert (
        build_reloadable_readout_section(result).data["reloading"]["ff"]
        == registers.ff - constants.ff
        > 0
    )
    assert "Reloading" in format_run_summary(result)
