"""Writing sections as one self-contained HTML page, with their data as JSON and plots as PDF."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import jinja2

from photrig.files import PathLike, stage_directory
from photrig.report.section import Section, Verdict, format_sections_json
from photrig.report.style import Plot


def write_page(
    output_directory: PathLike,
    title: str,
    sections: Sequence[Section],
    verdict: Verdict | None = None,
) -> None:
    """Write report.html, report.json and plots/*.pdf: all of them, or none if an error occurs.

    They replace the files of the previous call for this directory, unless those were edited since.
    Any other file with one of these names is kept as NAME.kept-1, with a warning.

    Args:
        output_directory: The directory to write to. It is created if necessary.
        title: The title of the page.
        sections: The sections, in page order.
        verdict: The result to show as the heading. By default the heading is `title`.
    """
    with stage_directory(output_directory, "page") as staging_directory:
        write_page_files(staging_directory, title, sections, verdict)


def write_page_files(
    staging_directory: Path, title: str, sections: Sequence[Section], verdict: Verdict | None = None
) -> None:
    """Write the files of `write_page` as part of a larger output, without its overwrite protection.

    Args:
        staging_directory: A directory that `photrig.files.stage_directory` has yielded.
        title: The title of the page.
        sections: The sections, in page order.
        verdict: The result to show as the heading. By default the heading is `title`.
    """
    plots = [plot for section in sections for plot in section.plots]
    images = {plot.name: _render_plot(plot, staging_directory / "plots") for plot in plots}
    html = render_template(
        "page.html", title=title, verdict=verdict, sections=sections, images=images
    )
    for name, text in (("report.html", html), ("report.json", format_sections_json(sections))):
        (staging_directory / name).write_text(text + "\n", "utf-8")


def render_template(name: str, **values: object) -> str:
    """Return the template file `name` as HTML, in which all text of `values` is escaped."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("photrig.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name).render(**values)


def _render_plot(plot: Plot, plot_directory: Path) -> dict[str, str]:
    """Save the PDF in `plot_directory`, and return the SVG and the PDF in Base64, by suffix."""
    with TemporaryDirectory() as temporary_directory:
        paths = {
            "svg": Path(temporary_directory, "plot.svg"),
            "pdf": plot_directory / f"{plot.name}.pdf",
        }
        plot.save(*paths.values())
        return {suffix: b64encode(path.read_bytes()).decode() for suffix, path in paths.items()}
