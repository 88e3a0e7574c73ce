"""From an address to the page at it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from dash import html

from polardash.catalog import PAGES
from polardash.charts.wording import counted
from polardash.core.captions import describe
from polardash.core.panel import Page
from polardash.core.relation import usual_relation
from polardash.core.selection import Selection
from polardash.core.settings import RELATIONS
from polardash.core.study import Pending
from polardash.errors import InputError, PolardashError, for_the_browser
from polardash.features.camps.evidence_notes import evidence_sentence, rests_on_reposts
from polardash.web import labelling, manage, present
from polardash.web.cache import PageCache
from polardash.web.filterbar import filter_bar
from polardash.web.jobs import Job
from polardash.web.library import Library, View
from polardash.web.markup import Markup, render
from polardash.web.sections import Body, Outcome, heading, outcome_of, section

_FEW_TIES = 20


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


def render_page(
    library: Library, cache: PageCache, name: str, selection: Selection, narrow: bool = False
) -> Rendered:
    names, entry = library.workspace.names(), None
    try:
        view = replace(library.view(selection), narrow=narrow)
        entry = view.entry
        rendered = _cached_page(view, cache, name or "overview", names)
        if name == "labels" and library.editable:
            rendered.content.insert(1, Markup(id="labelling", html=labelling.controls(view.study)))
    except PolardashError as error:
        known_dataset = selection.get("dataset") if selection.get("dataset") in names else None
        start = Selection().change({"dataset": known_dataset})
        link = start.link("overview" if names else "data") if name != "data" or entry else ""
        notice = Markup(html=render("notice", message=for_the_browser(error), link=link))
        rendered = Rendered(_navigation(library, start, name, names, ""), content=[notice])
    if name == "data" and library.editable:
        controls = manage.controls(library, entry, selection.get("dataset"))
        rendered.content.insert(1, Markup(id="manage", html=controls))
    return rendered


def _cached_page(view: View, cache: PageCache, name: str, names: list[str]) -> Rendered:
    if name in present.PAGES:
        page, draw = present.PAGES[name]
        return _framed(view, page, draw(view), names)
    if name not in PAGES:
        raise InputError(f"There is no page “{name}”.")
    shown = view.entry.version, view.study.view_key, view.library.read_only, view.narrow
    key = repr([*shown, name, names])
    if known := cache.get(key):
        return Rendered(**known)
    body = _panels(view, PAGES[name])
    rendered = _framed(view, PAGES[name], body, names)
    if not rendered.waiting and not any(outcome.failed for outcome in body.outcomes):
        cache.set(key, vars(rendered))
    return rendered


def _panels(view: View, page: Page) -> Body:
    selection = view.study.selection
    opened = [panel for panel in page.more if panel.name in selection.values("open")]
    # On large data a panel's time goes into numpy, which lets the next one use another core.
    with ThreadPoolExecutor(1 if view.is_small else 3) as pool:
        outcomes = list(pool.map(partial(outcome_of, view), [*page.panels, *opened]))
    lead = outcomes[0].answer.finding if outcomes[0].answer else ""
    sections: list[Any] = _evidence(view, page)
    for one in (one for one in outcomes[: len(page.panels)] if not one.silent):
        # A reason that stops several panels is said once, in place of the first.
        stopped = [other for other in outcomes if one.problem and other.problem == one.problem]
        if len(stopped) < min(2, len(outcomes)):
            sections.append(section(one, leads=one is outcomes[0]))
        elif one is stopped[0]:
            sections.append(Markup(html=_notice(view, page, stopped), className="wide"))
    if page.more and any(one.answer or one.pending for one in outcomes):
        names = [panel.name for panel in opened]
        further = render("further", page=page, opened=names, selection=selection)
        sections.append(Markup(html=further, className="further"))
        sections += map(section, outcomes[len(page.panels) :])
    described = ""
    with suppress(Pending, PolardashError):
        described = describe(view.study.whole if page.panels[0].keeps_everyone else view.study)
    return Body(
        [heading(view, page, lead, described), html.Div(sections, className="panels")], outcomes
    )


def _notice(view: View, page: Page, stopped: list[Outcome]) -> str:
    selection, problem = view.study.selection, stopped[0].problem
    if stopped[0].panel is not page.panels[0]:
        return render("notice", message=problem, about=[one.panel.title for one in stopped])
    start = selection.shared().unfiltered().link(page.name if page.listed else "overview")
    return render(
        "notice", message=problem, link=start * bool(selection.filters().pairs or not page.listed)
    )


def _evidence(view: View, page: Page) -> list[Markup]:
    """What the sides rest on: on the Overview, and on every page unless that is reposts."""
    study, others = view.study, {}
    relation = study.settings.relation
    try:
        if page.name == "data" or (page.name != "overview" and rests_on_reposts(study)):
            return []
        message = evidence_sentence(study)
    except (Pending, PolardashError):
        return []
    if not message and page.name == "overview" and len(study.data.texts):
        others["Find sides from text"] = study.selection.link("sides-from-text")
    own = len(study.data.ties(relation).post)
    if own < _FEW_TIES and (usual := usual_relation(study.data)) != relation:
        few = f"only {counted(own, relation, RELATIONS[relation])}"
        message = f"This data set has {few if own else f'no {RELATIONS[relation]}'}. {message}"
        others[f"Use {RELATIONS[usual]}"] = study.selection.link(relation=usual)
    note = render("evidence", message=message, others=others)
    return [Markup(html=note, className="wide")] if message or others else []


def _framed(view: View, page: Page, body: Body, names: list[str]) -> Rendered:
    pending = [*body.waiting, *(one.pending for one in body.outcomes if one.pending)]
    filters = ""
    try:
        filters = view.ask(filter_bar) if body.filtered else ""
    except (Pending, PolardashError) as reason:
        filters = filter_bar(view.study, analysed=False)
        pending += [reason] if isinstance(reason, Pending) else []
    return Rendered(
        _navigation(view.library, view.study.selection, page.name, names, view.entry.name),
        filters,
        body.content,
        f"{page.title} · {view.shown.source} · polardash",
        view.entry.name,
        [waiting.key for waiting in pending],
        _progress(view.jobs.request(view.entry, pending[0])) if pending else "",
    )


def _navigation(
    library: Library, selection: Selection, page: str, names: list[str], current: str
) -> str:
    pages = [*PAGES.values(), *(one for one, _ in present.PAGES.values())]
    listed = [one for one in pages if one.listed and (library.editable or one.name != "names")]
    modes = ["Read-only"] if library.read_only else []
    if library.public is not None:
        modes.append("Pseudonymous")
    return render(
        "navigation",
        selection=selection,
        pages=listed,
        page=page,
        names=names,
        current=current,
        modes=modes,
    )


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
