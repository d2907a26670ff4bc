"""Rendering of the Jinja templates, which are stored next to their writers."""

from jinja2 import Environment, PackageLoader, StrictUndefined

_ENVIRONMENT = Environment(
    loader=PackageLoader("photrig", "backends"),
    trim_blocks=True,
    keep_trailing_newline=True,
    undefined=StrictUndefined,
)


def render_template(template_path: str, /, **variables: object) -> str:
    """Render the template at `template_path`, relative to this package, with `variables`."""
    return _ENVIRONMENT.get_template(template_path).render(variables)
