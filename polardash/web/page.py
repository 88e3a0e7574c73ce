"""From an address to the page at it."""

import logging
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from dash import html
from flask_caching import Cache

from polardash.errors import InputError, PolardashError, Unavailable
from polardash.panels.kit.markup import drawing_html
from polardash.panels.kit.palette import sides_of
from polardash.panels.kit.panel import Answer, Choice, Page, Panel
from polardash.panels.pages import PAGES
from polardash.pipeline.study import Pending
from polardash.selection import Selection
from polardash.web import manage
from polardash.web.canvases import canvas
from polardash.web.filterbar import filter_bar
from polardash.web.jobs import Job
from polardash.web.library import Library, View
from polardash.web.markup import Markup, render

_log = logging.getLogger(__name__)


@dataclass
class Rendered:
    """`waiting` lists the stages that some panel still lacks."""

    navigation: str
    filters: str = ""
    content: list[Any] = field(default_factory=list)
    title: str = "polardash"
    dataset: str = ""
    waiting: list[str] = field(default_factory=list)
    progress: str = ""


@dataclass(frozen=True)
class _Outcome:
    """An answer, or in its place a reason or the work under way."""

    panel: Panel
    answer: Answer | None = None
    problem: str = ""
    pending: Pending | None = None
    failed: bool = False


def render_page(library: Library, cache: Cache, name: str, selection: Selection) -> Rendered:
    names, entry = library.workspace.names(), None
    try:
        view = library.view(selection)
        entry = view.entry
        rendered = _cached_page(view, cache, name or "overview", names)
    except PolardashError as error:
        known_dataset = selection.get("dataset") if selection.get("dataset") in names else None
        start = Selection().change({"dataset": known_dataset})
        link = start.link("overview" if names else "data") if name != "data" or entry else ""
        notice = Markup(html=render("notice", message=str(error), link=link))
        rendered = Rendered(_navigation(start, PAGES.get(name), names, ""), content=[notice])
    if name == "data":
        rendered.content.insert(1, Markup(id="manage", html=manage.controls(library, entry)))
    return rendered


def _cached_page(view: View, cache: Cache, name: str, names: list[str]) -> Rendered:
    if name not in PAGES:
        raise InputError(f"There is no page “{name}”.")
    key = "|".join([view.entry.version, name, view.study.selection.query, *names])
    if (known := cache.get(key)) is not None:
        return Rendered(**known)
    outcomes = [_outcome(view, panel) for panel in PAGES[name].panels]
    rendered = _assemble(view, PAGES[name], outcomes, names)
    if not rendered.waiting and not any(outcome.failed for outcome in outcomes):
        cache.set(key, vars(rendered))
    return rendered


def _outcome(view: View, panel: Panel) -> _Outcome:
    try:
        return _Outcome(panel, view.ask(panel.answer))
    except Pending as pending:
        return _Outcome(panel, pending=pending)
    except (Unavailable, InputError) as reason:
        return _Outcome(panel, problem=str(reason))
    except Exception as error:
        _log.exception("The panel “%s” failed", panel.title)
        return _Outcome(panel, problem=f"This panel failed. {error}", failed=True)


def _assemble(view: View, page: Page, outcomes: list[_Outcome], names: list[str]) -> Rendered:
    selection, facts = view.study.selection, view.entry.facts
    pending = [outcome.pending for outcome in outcomes if outcome.pending]
    try:
        filters = view.ask(filter_bar)
    except Pending as waiting:
        filters = filter_bar(view.study, analysed=False)
        pending.append(waiting)
    lead = outcomes[0].answer.finding if outcomes[0].answer else ""
    described = _described(view)
    heading = render(
        "heading",
        page=page,
        lead=lead,
        name=facts.title or view.entry.name,
        about=facts.about,
        described=described,
    )
    # Where one reason stops every panel, it is said once.
    if len({outcome.problem for outcome in outcomes}) == 1 and outcomes[0].problem:
        link = selection.shared().unfiltered().link(page.name if page.listed else "overview")
        link = link if selection.filters().pairs or not page.listed else ""
        sections = [
            Markup(html=render("notice", message=outcomes[0].problem, link=link), className="wide")
        ]
    else:
        sections = [
            _section(view, outcome, described, outcome is outcomes[0]) for outcome in outcomes
        ]
    return Rendered(
        _navigation(selection, page, names, view.entry.name),
        filters,
        [Markup(html=heading), html.Div(sections, className="panels")],
        f"{page.title} · {facts.title or view.entry.name} · polardash",
        view.entry.name,
        [waiting.key for waiting in pending],
        _progress(view.jobs.request(view.entry, pending[0])) if pending else "",
    )


def _described(view: View) -> str:
    try:
        return view.study.selection.describe(sides_of(view.study).names)
    except (Pending, InputError):
        return ""


def _navigation(selection: Selection, page: Page | None, names: list[str], current: str) -> str:
    listed = [one for one in PAGES.values() if one.listed]
    return render(
        "navigation", selection=selection, pages=listed, page=page, names=names, current=current
    )


def _section(view: View, outcome: _Outcome, described: str, leads: bool) -> Any:
    panel, answer, study = outcome.panel, outcome.answer, view.study
    filtered = bool(study.selection.filters().pairs)
    scope = described if panel.obeys_filter else "whole data set, not filtered" * filtered
    controls = [
        (
            control,
            control.of(study) if isinstance(control, Choice) else study.selection.get(control.name),
        )
        for control in (answer.controls if answer else ())
    ]
    top = render(
        "panel",
        **vars(outcome),
        leads=leads,
        basis=" · ".join(filter(None, [scope, answer.basis if answer else ""])),
        controls=controls,
        selection=study.selection,
        drawing=drawing_html(answer.drawing, panel.name) if answer else "",
    )
    parts: list[Any] = [Markup(html=top)]
    if answer:
        if (painted := canvas(answer.drawing, panel.name)) is not None:
            parts.append(painted)
        parts.append(Markup(html=render("panel_footer", panel=panel, selection=study.selection)))
    return html.Section(parts, id=panel.name, className="panel wide" if panel.wide else "panel")


def progress_of(library: Library, selection: Selection, keys: list[str]) -> str:
    """The progress bar, if all these jobs are still running."""
    with suppress(PolardashError):
        if keys:
            entry = library.view(selection).entry
            jobs = [library.jobs.running(entry, key) for key in keys]
            return _progress(jobs[0]) if jobs[0] and all(jobs) else ""
    return ""


def _progress(job: Job) -> str:
    study, stage = job.pending.study, job.pending.stage
    steps = study.steps(stage)
    missing = [step for step in steps if not study.has(step)] or [stage]
    done = len(steps) - len(missing)
    return render("progress", step=missing[0], done=done, steps=len(steps), seconds=job.seconds)
