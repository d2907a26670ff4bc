"""The report's section on how the HLS C++ was generated."""

from photrig.backends.hls.path import select_hls_path
from photrig.design.design import Design
from photrig.report.section import Section


def build_hls_path_section(design: Design) -> Section:
    """Build the section that states which HLS path `design` takes, and why."""
    path = select_hls_path(design)
    return Section(
        "HLS path",
        path.description,
        summary={"HLS path": path.description},
        data={"hls_path": {"key": path.key, "description": path.description}},
    )
