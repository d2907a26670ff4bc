"""The `Plot` type and its style: mplhep's CMS style, scaled to one column of a page."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from photrig.files import stage_file

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Petroff's sequence, arXiv:2107.02270, which colour-blind readers can distinguish.
COLOURS = ("#5790fc", "#f89c20", "#e42536", "#964a8b", "#9c9ca1", "#7a21dd")
BLUE, ORANGE, RED, PURPLE, GREY = COLOURS[:5]
FOREGROUND_COLOUR = "#1c2330"

_SINGLE_COLUMN_STYLE: dict[str, Any] = {
    "font.size": 12,
    "axes.linewidth": 1,
    "axes.unicode_minus": True,
    "lines.linewidth": 1.8,
    "xtick.major.size": 7,
    "ytick.major.size": 7,
    "xtick.minor.size": 3.5,
    "ytick.minor.size": 3.5,
    "savefig.dpi": 150,
    "pdf.fonttype": 42,  # Journals reject Type 3 fonts.
    "svg.hashsalt": "photrig",  # With `_UNDATED_METADATA`, this makes the files reproducible.
}
_UNDATED_METADATA = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Plot:
    """A plot that is drawn only when it is saved.

    Attributes:
        name: The stem of its file names in a report.
        caption: The text below it on the HTML page.
        draw: A function that draws the plot on the given axes.
        size: The width and height in inches.
    """

    name: str
    caption: str
    draw: Callable[[Axes], None]
    size: tuple[float, float] = (5.4, 4.2)

    def save(self, *paths: Path) -> None:
        """Write the plot to each of `paths`, as SVG, PDF or PNG according to the suffix."""
        import matplotlib.style
        import mplhep
        from matplotlib.figure import Figure

        # fontTools warns about the timestamps in matplotlib's math fonts when a PDF embeds one.
        logging.getLogger("fontTools.ttLib.tables._h_e_a_d").setLevel(logging.ERROR)
        with matplotlib.style.context(["default", mplhep.style.CMS, _SINGLE_COLUMN_STYLE]):
            figure = Figure(self.size)
            self.draw(figure.subplots())
            figure.tight_layout(pad=0.4)
            figure.set_layout_engine(None)  # Otherwise each savefig would recompute the layout.
            for path in paths:
                with stage_file(path) as temporary_path:
                    figure.savefig(temporary_path, metadata=_UNDATED_METADATA.get(path.suffix))


def escape_label(text: str) -> str:
    """Escape `text` so that matplotlib displays it literally.

    matplotlib parses text between dollar signs as a formula, and omits labels that start with an
    underscore from legends.
    """
    return (" " if text.startswith("_") else "") + text.replace("$", r"\$")
