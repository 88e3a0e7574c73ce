"""A panel on a page: its answer, or in its place a reason or the work under way."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from dash import html

from polardash.charts.figures import without_links
from polardash.charts.markup import drawing_html
from polardash.core.captions import subtitle
from polardash.core.panel import Answer, Choice, Page, Panel
from polardash.core.study import Pending, Study
from polardash.errors import InputError, NothingToSay, Unavailable, for_the_browser
from polardash.store.story import Slide
from polardash.web.canvases import canvas
from polardash.web.library import View
from polardash.web.markup import Markup, render

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    view: View
    panel: Panel
    answer: Answer | None = None
    basis: str = ""
    problem: str = ""
    pending: Pending | None = None
    failed: bool = False
    silent: bool = False


@dataclass(frozen=True)
class Body:
    """A page's content, the panels in it, and whether the filter bar applies."""

    content: list[Any]
    outcomes: list[Outcome]
    filtered: bool = True
    waiting: Sequence[Pending] = ()


def outcome_of(view: View, panel: Panel, slide: Slide | None = None) -> Outcome:
    """The panel under the view's selection, or under the one that a slide was pinned with."""

    def answered(study: Study) -> Outcome:
        study = view.shown.slide_view(slide) if slide else study
        answer = panel.answer(study)
        return Outcome(replace(view, study=study), panel, answer, subtitle(study, panel, answer))

    try:
        return view.ask(answered)
    except Pending as pending:
        return Outcome(view, panel, pending=pending)
    except (Unavailable, InputError) as reason:
        problem = for_the_browser(reason)
        return Outcome(view, panel, problem=problem, silent=isinstance(reason, NothingToSay))
    except Exception as error:
        _log.exception("The panel “%s” failed", panel.title)
        return Outcome(view, panel, problem=f"This panel failed. {error}", failed=True)


def heading(view: View, page: Page, lead: str, described: str = "") -> Markup:
    about, name = view.entry.facts.about, view.shown.source
    return Markup(
        html=render("heading", page=page, lead=lead, name=name, about=about, described=described)
    )


def section(
    outcome: Outcome,
    leads: bool = False,
    still: str = "",
    projected: bool = False,
    footer: bool = True,
) -> html.Section:
    """A `still` panel has no controls or links, and takes that as its id."""
    panel, answer, selection = outcome.panel, outcome.answer, outcome.view.study.selection
    name = still or panel.name
    drawing = answer and (without_links(answer.drawing) if still else answer.drawing)
    controls = [
        (
            control,
            control.of(outcome.view.study)
            if isinstance(control, Choice)
            else selection.get(control.name),
        )
        for control in (answer.controls if answer and not still else ())
    ]
    top = render(
        "panel",
        **vars(outcome) | {"panel": replace(panel, name=name)},
        leads=leads,
        controls=controls,
        selection=selection,
        drawing=f'<div class="drawing">{drawing_html(drawing, name)}</div>' if drawing else "",
    )
    parts: list[Any] = [Markup(html=top)]
    if drawing and (painted := canvas(drawing, name, projected, outcome.view.narrow)) is not None:
        parts.append(painted)
    library = outcome.view.library
    if answer and answer.actions and library.editable and not still:
        actions = render("actions", actions=answer.actions, selection=selection)
        parts.append(Markup(html=actions, className="actions no-export"))
    if answer and footer:
        links = render(
            "panel_footer",
            panel=panel,
            name=name,
            selection=selection,
            library=library,
            source=outcome.view.shown.source,
            file=outcome.view.shown.file_name,
            pinnable=library.editable and not name.startswith("slide"),
        )
        parts.append(Markup(html=links))
    return html.Section(
        parts, id=name, className="panel wide" if panel.wide and not still else "panel"
    )
