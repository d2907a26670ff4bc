"""How results display in notebooks.

The classes of lower layers only declare that they can be displayed. The views are plug-ins in
`photrig.report.notebook`, which is loaded on first use, like the modules that a registry names.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_VIEW_MODULE = "photrig.report.notebook"


class Displayable:
    """Base of the results that display as tables, have a short `repr`, and can be plotted.

    A dataclass must be declared with `repr=False` to inherit the `repr`.
    """

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._call_view('format_description')}>"

    def _repr_html_(self) -> str:
        return str(self._call_view("format_html"))

    def plot(self, axes: Axes | None = None, kind: str | None = None) -> Axes:
        """Draw this result, and return the axes.

        Args:
            axes: The matplotlib axes to draw on. By default, those of a new pyplot figure.
            kind: The name of the plot, if there are several. By default, the first.
        """
        drawn_axes: Axes = self._call_view("draw_plot", axes, kind)
        return drawn_axes

    def _call_view(self, function_name: str, *arguments: object) -> Any:
        return resolve_name(f"{_VIEW_MODULE}:{function_name}")(self, *arguments)
