"""Two selections, or two data sets, side by side. The second's URL names start with `b.`."""

from dataclasses import replace

from dash import html

from polardash.catalog import PAGES, find_panel
from polardash.charts.drawings import Rankings
from polardash.core.panel import Page
from polardash.core.selection import Selection
from polardash.web.library import View
from polardash.web.markup import Markup, render
from polardash.web.present.story import FOR_AN_AUDIENCE
from polardash.web.sections import Body, Outcome, heading, outcome_of, section

PAGE = Page("compare", FOR_AN_AUDIENCE, ())
_PREFIX = "b."
_USUAL_PANELS = ("polarization", "glance", "activity", "side_leaders", "word_clouds")


def compare_page(view: View) -> Body:
    selection = view.study.selection
    first = selection.shared()
    second = Selection(
        tuple(
            (name.removeprefix(_PREFIX), value)
            for name, value in selection.pairs
            if name.startswith(_PREFIX)
        )
    )
    if second.get("dataset", view.entry.name) == view.entry.name:
        second = first.unfiltered().change({name: second.values(name) for name, _ in second.pairs})
    views = [replace(view, study=view.study.view(first)), view.library.view(second)]
    chosen = selection.get("panel")
    outcomes, cells = [], []
    for panel in map(find_panel, [chosen] if chosen else _USUAL_PANELS):
        pair = _on_one_scale([outcome_of(side, panel) for side in views])
        outcomes += pair
        cells.append(
            html.Div(
                [
                    section(one, still=f"{letter}-{panel.name}")
                    for letter, one in zip("ab", pair, strict=True)
                ],
                className="pair",
            )
        )
    swapped = second.change(
        {"panel": chosen} | {_PREFIX + name: first.values(name) for name, _ in first.pairs}
    )
    tools = render(
        "compare",
        views=views,
        names=view.library.workspace.names(),
        pages=[page for page in PAGES.values() if page.listed],
        chosen=chosen,
        swap=swapped.link(),
        carried=[
            _PREFIX + name for name, _ in second.pairs if name not in ("dataset", "q", "from", "to")
        ],
    )
    return Body(
        [heading(view, PAGE, "Two views on the same scales."), Markup(html=tools), *cells], outcomes
    )


def _on_one_scale(pair: list[Outcome]) -> list[Outcome]:
    """Rankings' bars. The browser matches charts' axes, once Plotly has found their ranges."""
    rankings = [
        one.answer.drawing
        for one in pair
        if one.answer and isinstance(one.answer.drawing, Rankings)
    ]
    values = [bar.value for drawing in rankings for _, rows in drawing.lists for _, bar in rows]
    if len(rankings) < 2 or not any(values):
        return pair
    rescaled = [
        Rankings(
            [
                (title, [(name, replace(bar, bar=bar.value / max(values))) for name, bar in rows])
                for title, rows in drawing.lists
            ]
        )
        for drawing in rankings
    ]
    return [
        replace(one, answer=one.answer and replace(one.answer, drawing=drawing))
        for one, drawing in zip(pair, rescaled, strict=True)
    ]
