"""What is left without the coordinated accounts?"""

import math
from collections.abc import Callable

import pandas as pd

from polardash.charts.drawings import Cell, Grid, Heading, Tile, Tiles
from polardash.charts.wording import DASH, counted, decimal, number, sentence
from polardash.core.panel import Answer, Choice, panel
from polardash.core.selection import LEAVE_OUT
from polardash.core.study import Study
from polardash.errors import NothingToSay
from polardash.features.camps.accounts import account_cell
from polardash.features.camps.camp_names import camps_of
from polardash.features.coordination.changes import (
    Changes,
    caveat,
    changes,
    changing_camp,
    place_words,
    verdict_words,
    what_changed,
)
from polardash.features.coordination.signals import EVERY_GROUP
from polardash.features.ties.degrees import tie_noun
from polardash.features.verdict.panels import separation

HEADINGS = [Heading("Finding"), Heading("With everyone"), Heading("Without them")]
_MOST_MOVES = 5


@panel(
    "With and without",
    "The second column is computed from the start on the data less these accounts' posts. Others' "
    "reposts of them stay. The switch has every other page do the same: verdict, camps, "
    "leaderboards, words and topics. Groups that you marked as explained stay in.",
    wide=True,
    obeys_filter=False,
    keeps_everyone=True,
)
def with_and_without(study: Study) -> Answer:
    found = changes(study)
    whole, rest = found.views

    def row(label: str, page: str, text: Callable[[int, Study], str]) -> list[Cell]:
        cells = [
            Cell(text(n, view), view.selection.link(page)) for n, view in enumerate(found.views)
        ]
        return [Cell(label), *cells]

    rows = [
        row("Posts", "posts", lambda _, view: number(len(view.data.posts))),
        row("Verdict", "overview", lambda n, _: sentence(verdict_words(found.verdicts[n]))),
        row("Camp separation", "overview", lambda n, _: _separation(found, n)),
        row("Camps", "overview", lambda _, view: str(camps_of(view).count or "No camps")),
    ]
    if (changing := changing_camp(whole, rest)) is not None:
        rows.append([Cell("Other accounts that change camp"), Cell(DASH), Cell(number(changing))])
    for move in found.moves[:_MOST_MOVES]:
        cells = [
            Cell(
                f"{sentence(place_words(place))}{found.among}, with {number(count)} "
                f"{tie_noun(study)}",
                link,
            )
            for place, count, link in zip(
                move.places,
                move.received,
                (view.selection.link("influence") for view in found.views),
                strict=True,
            )
        ]
        rows.append([account_cell(whole, move.account), *cells])
    basis = f"{counted(found.left_out, 'account')} left out"
    if len(found.moves) > _MOST_MOVES:
        basis += f"; {_MOST_MOVES} of {len(found.moves)} changes in the top ten are shown"
    return Answer(
        as_table(rows), Grid(HEADINGS, rows), what_changed(study), basis, (_switch(study),)
    )


def as_table(rows: list[list[Cell]]) -> pd.DataFrame:
    texts = [[cell.text for cell in row] for row in rows]
    return pd.DataFrame(texts, columns=["finding", "with_everyone", "without"])


def _separation(found: Changes, which: int) -> str:
    verdict = found.verdicts[which]
    if verdict is None or math.isnan(verdict.polarization):
        return DASH
    return f"{separation(verdict.polarization)} ({decimal(verdict.low)} to {decimal(verdict.high)})"


def _switch(study: Study) -> Choice:
    options = {"": "Keep everyone", EVERY_GROUP: "Leave out the coordinated"}
    if asked := study.selection.get(LEAVE_OUT):
        options.setdefault(asked, "Leave out the chosen")
    return Choice(LEAVE_OUT, "On every page", options)


@panel(
    "Coordination matters here",
    "Some accounts act together more than chance explains, and a finding rests on them. "
    "Coordinated does not mean fake: the Coordination page has the evidence.",
    wide=True,
    obeys_filter=False,
    keeps_everyone=True,
)
def coordination_effect(study: Study) -> Answer:
    if not (finding := caveat(study)):
        raise NothingToSay("No coordination was found that moves the verdict or the top ten.")
    found = changes(study)
    whole, rest = found.views
    gone = len(whole.data.posts) - len(rest.data.posts)
    link = study.selection.link("coordination")
    tiles = [
        Tile(number(found.left_out), "Accounts", "See the evidence", link),
        Tile(number(gone), "Their posts", "See what else changes", link),
    ]
    table = pd.DataFrame({"accounts": [found.left_out], "posts": [gone]})
    return Answer(table, Tiles(tiles), finding, "", (_switch(study),))
