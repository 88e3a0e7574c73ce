"""Drawings as HTML. The templates escape everything, so users' text stays text."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from polardash.charts.drawings import Drawing


def environment(package: str) -> Environment:
    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


_TEMPLATES = environment("polardash.charts")


def drawing_html(drawing: Drawing, name: str) -> str:
    """All of a drawing but what Plotly or Cytoscape paints. `name` keeps its ids apart."""
    macros = _TEMPLATES.get_template("drawings.html").module
    return str(getattr(macros, type(drawing).__name__)(drawing, name))
