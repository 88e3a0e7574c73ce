"""The story: its slides to edit, and one at a time to present."""

from dash import html

from polardash.catalog import PAGES, find_panel
from polardash.charts.wording import counted
from polardash.core.panel import Page
from polardash.errors import InputError
from polardash.report.findings import draft, is_worth_a_slide
from polardash.store.story import Slide
from polardash.web.library import View
from polardash.web.markup import Markup, render
from polardash.web.sections import Body, Outcome, heading, outcome_of, section

FOR_AN_AUDIENCE = "For an audience"
STORY, PRESENT = (
    Page("story", FOR_AN_AUDIENCE, ()),
    Page("present", FOR_AN_AUDIENCE, (), listed=False),
)


def answered(view: View, slide: Slide) -> Outcome:
    return outcome_of(view, find_panel(slide.panel), slide)


def drafted(view: View) -> list[tuple[Slide, Outcome]]:
    """The draft's slides that have a finding in this data, or may soon have."""
    found = [(slide, answered(view, slide)) for slide in draft()]
    return [
        (slide, one)
        for slide, one in found
        if one.pending or (one.answer and is_worth_a_slide(one.answer))
    ]


def story_page(view: View) -> Body:
    own = view.shown.story.slides
    slides = [(slide, answered(view, slide)) for slide in own] or drafted(view)
    shared = {"dataset": view.entry.name, "library": view.library, "count": len(slides)}
    cards = []
    for number, (slide, outcome) in enumerate(slides, 1):
        page = next(page for page in PAGES.values() if outcome.panel in page.every_panel)
        opened = slide.panel if outcome.panel in page.more else None
        link = f"{page.name}{outcome.view.study.selection.link(open=opened)}#{slide.panel}"
        tools = render("slide_tools", slide=slide, number=number, link=link, **shared)
        cards.append(
            html.Div(
                [section(outcome, still=f"slide{number}"), Markup(html=tools)],
                className="story-slide",
            )
        )
    lead = view.shown.story.title or (
        f"Your story: {counted(len(slides), 'finding')}."
        if own
        else f"A draft story: {counted(len(slides), 'finding')} from this data."
    )
    tools = render("story_tools", title=view.shown.story.title, is_draft=not own, **shared)
    return Body(
        [heading(view, STORY, lead), Markup(html=tools), *cards],
        [outcome for _, outcome in slides],
        filtered=False,
    )


def present_page(view: View) -> Body:
    slides = view.shown.story.slides or [slide for slide, _ in drafted(view)]
    if not slides:
        raise InputError("There is nothing to present yet. Pin a panel first.")
    asked = view.study.selection.get("slide", "1")
    number = min(max(int(asked), 1), len(slides)) if asked.isdecimal() and len(asked) < 9 else 1
    slide = slides[number - 1]
    outcome = answered(view, slide)
    frame = render(
        "slide_frame",
        slide=slide,
        number=number,
        count=len(slides),
        dataset=view.entry.name,
        source=view.shown.source,
    )
    stage = html.Div(
        [
            section(outcome, still=f"slide{number}", projected=True, footer=False),
            Markup(html=frame),
        ],
        className="stage",
    )
    return Body([stage], [outcome], filtered=False)
