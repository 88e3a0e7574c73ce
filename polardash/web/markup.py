"""Server-made HTML as one Dash component: a table of 200 cells is not 200 components."""

from typing import Any

from dash.development.base_component import Component

from polardash.charts.markup import environment

_TEMPLATES = environment("polardash.web")


class Markup(Component):
    """Drawn by assets/markup.js. Its HTML must come from a template, which escapes users' text."""

    _namespace = "polardash"
    _type = "Markup"

    def __init__(self, **props: str) -> None:
        self._prop_names = self.available_properties = ["id", "html", "className"]
        self._valid_wildcard_attributes = self.available_wildcard_properties = []  # type: list[str]
        super().__init__(**props)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(**values)
