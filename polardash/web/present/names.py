"""The page on which sides, communities and topics are named."""

from dataclasses import dataclass, replace

from polardash.charts.palette import POLES
from polardash.charts.wording import counted
from polardash.core.panel import Page
from polardash.core.study import Pending, Study
from polardash.errors import InputError, Unavailable
from polardash.features.camps.side_names import sides_of
from polardash.features.camps.stages import scores
from polardash.features.communities.stages import community_leanings, community_names
from polardash.features.topics.stages import text_topics
from polardash.presenting.naming import recognise
from polardash.web.library import View
from polardash.web.markup import Markup, render
from polardash.web.present.story import FOR_AN_AUDIENCE
from polardash.web.sections import Body, heading

PAGE = Page("names", FOR_AN_AUDIENCE, ())
_LISTED_COMMUNITIES = 40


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
    for kind in ("side", "community", "topic"):
        try:
            lists[kind] = view.ask(lambda study: _rows(study, view, kind))  # noqa: B023
        except Pending as pending:
            waiting.append(pending)
        except Unavailable:
            pass
    query = view.study.selection.shared().unfiltered().query
    content = [
        heading(view, PAGE, "Name the sides, communities and topics."),
        Markup(html=render("names", lists=lists, query=query)),
    ]
    return Body(content, [], filtered=False, waiting=waiting)


def _rows(named: Study, view: View, kind: str) -> list[_Row]:
    study, link = replace(named, lenses=()), named.selection.unfiltered().link
    groups = [group for group in view.shown.story.names if group.kind == kind]
    given = dict(zip(recognise(study, groups), (group.name for group in groups), strict=True))
    sides = sides_of(study)
    if kind == "side":
        side = study.get(scores).side
        rows = [
            (
                sides.name(p),
                counted(int((side == p).sum()), "account"),
                link("influence", side=sides.tone(p)),
                sides.tone(p),
            )
            for p in POLES
        ]
    elif kind == "community":
        leanings = study.get(community_leanings)
        rows = [
            (
                name,
                counted(leanings.size[n], "account"),
                link("posts", community=n),
                sides.tone(leanings.side[n]),
            )
            for n, name in enumerate(study.get(community_names)[1:], 1)
        ]
    else:
        topics = study.get(text_topics)
        rows = [
            (name, ", ".join(topics.words[n][3:8]), link("posts", topic=n), "")
            for n, name in enumerate(topics.names[1:], 1)
        ]
    asked = named.selection.communities if kind == "community" else []
    return [
        _Row(number, usual, given.get(number, ""), *rest)
        for number, (usual, *rest) in enumerate(rows, 1)
        if kind != "community" or number <= _LISTED_COMMUNITIES or number in (*given, *asked)
    ]
