"""The page on which sides, camps, communities and topics are named."""

from dataclasses import dataclass, replace
from functools import partial

from polardash.charts.wording import counted
from polardash.core.panel import Page
from polardash.core.study import Pending, Study
from polardash.errors import InputError, Unavailable
from polardash.presenting.naming import NAMEABLE, Names
from polardash.web.library import View
from polardash.web.markup import Markup, render
from polardash.web.present.story import FOR_AN_AUDIENCE
from polardash.web.sections import Body, heading

PAGE = Page("names", FOR_AN_AUDIENCE, ())
_LISTED = 40


@dataclass(frozen=True)
class _Row:
    number: int
    usual: str
    given: str
    note: str
    link: str
    tone: str = ""


def names_page(view: View) -> Body:
    if not view.library.editable:
        raise InputError("Names cannot be changed in this dashboard.")
    lists, waiting = {}, []
    for kind, (_, naming) in NAMEABLE.items():
        try:
            if rows := view.ask(partial(_rows, view, kind)):
                lists[kind, naming.plural] = rows
        except Pending as pending:
            waiting.append(pending)
        except Unavailable:
            pass
    query = view.study.selection.shared().unfiltered().query
    content = [
        heading(view, PAGE, "Name the groups that were found."),
        Markup(html=render("names", lists=lists, query=query)),
    ]
    return Body(content, [], filtered=False, waiting=waiting)


def _rows(view: View, kind: str, named: Study) -> list[_Row]:
    signal, naming = NAMEABLE[kind]
    study = replace(named, names=None)
    if not signal.offered(study):
        return []
    given = Names(tuple(view.shown.story.names)).given(study, kind)
    labels, sizes = signal.labels(study), signal.sizes(study)
    tones = signal.tones(study) if signal.tones else [""] * len(labels)
    words = naming.words(signal.source(study)) if naming.words else []
    listed = {*range(1, min(len(sizes), _LISTED + 1)), *given, *signal.chosen(study)} - {0}
    return [
        _Row(
            code,
            signal.titled(code, labels[code]),
            given.get(code, ""),
            ", ".join(words[code][3:8]) if words else counted(sizes[code], "account"),
            study.selection.unfiltered().link("posts", **{kind: signal.key(study, code)}),
            tones[code],
        )
        for code in sorted(listed)
    ]
