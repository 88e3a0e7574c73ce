"""Two selections, or two data sets, side by side. The second's URL names start with `b.`."""

from dataclasses import replace

from dash import html

from polardash.catalog import PAGES, find_panel
from polardash.charts.common_scale import on_one_scale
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
    views = [
        replace(view, study=view.study.view(first)),
        replace(view.library.view(second), narrow=view.narrow),
    ]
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
        [
            heading(view, PAGE, "Two views, with axes, bars and bubbles on the same scales."),
            Markup(html=tools),
            *cells,
        ],
        outcomes,
    )


def _on_one_scale(pair: list[Outcome]) -> list[Outcome]:
    answers = [one.answer for one in pair if one.answer]
    if len(answers) < len(pair):
        return pair
    drawings = on_one_scale([answer.drawing for answer in answers])
    return [
        replace(one, answer=replace(answer, drawing=drawing))
        for one, answer, drawing in zip(pair, answers, drawings, strict=True)
    ]
