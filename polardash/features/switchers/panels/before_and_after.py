"""One account's ties in the two periods, for its profile."""

from dataclasses import replace

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, PostList, Rankings
from polardash.charts.palette import POLES
from polardash.charts.wording import counted, number
from polardash.core.dataset import Ties
from polardash.core.memoize import per_view
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import NothingToSay, Unavailable
from polardash.features.camps import accounts
from polardash.features.camps.side_names import sides_of
from polardash.features.communities.account_table import ranked_accounts
from polardash.features.influence.finding_accounts import chosen_account
from polardash.features.posts.text_list import post_list
from polardash.features.switchers import periods
from polardash.features.switchers.methods.switching import can_judge, clear_side, switches
from polardash.features.ties.degrees import tie_noun
from polardash.features.timeline.span import NO_TIMES

_CARDS = 4
_READING = "What the account passed on in this period, each text once under its author."


@per_view
def _sent(study: Study) -> list[Ties]:
    """The account's ties in each period."""
    row, ties = chosen_account(study), study.data.ties(study.settings.relation)
    ties = ties if study.data.facts.directed else ties.both_ways()
    ties = ties.where(ties.source == row)
    if study.data.time_span is None:
        raise NothingToSay(NO_TIMES)
    period = periods.periods_of(study).of(study.data.posts.time[ties.post])
    if not (period >= 0).any():
        raise NothingToSay(f"This account made no {tie_noun(study)} in either period.")
    return [ties.where(period == place) for place in (0, 1)]


@panel(
    "Before and after",
    "The accounts that it turned to most in each of the Switchers page's two periods. Of the "
    "filter, only the dates apply.",
    wide=True,
)
def profile_periods(study: Study) -> Answer:
    lists, tables = [], []
    for ties, when in zip(_sent(study), periods.spelled(study), strict=True):
        ranked, table = ranked_accounts(study, ties.target, ties.weight)
        lists.append((Cell(when), ranked))
        tables.append(table.assign(period=when))
    return Answer(pd.concat(tables, ignore_index=True), Rankings(lists), _finding(study), "")


def _finding(study: Study) -> str:
    sides, side, noun = sides_of(study), accounts.side(study), tie_noun(study)
    sent = _sent(study)
    counts = np.array([[t.weight[side[t.target] == pole].sum() for pole in POLES] for t in sent])
    if not sides.exist or not can_judge(counts[None])[0]:
        before, after = (number(ties.weight.sum()) for ties in sent)
        return f"Its {noun}: {before} in the first period and {after} in the second."
    before, after = clear_side(counts)
    if switches(counts[None])[0]:
        first, second = (f"{number(row.max())} of {number(row.sum())}" for row in counts)
        return (
            f"It changed side: {first} {noun} went to {sides.phrase(before)} at first, and "
            f"{second} to {sides.phrase(after)} later."
        )
    if before and before == after:
        return f"Most of its {noun} went to {sides.phrase(before)} in both periods."
    return f"Its {noun} show no clear change of side."


@panel("What it passed on before", _READING)
def reposts_before(study: Study) -> Answer:
    return _cards(study, 0)


@panel("What it passed on after", _READING)
def reposts_after(study: Study) -> Answer:
    return _cards(study, 1)


def _cards(study: Study, period: int) -> Answer:
    posts, when = np.unique(_sent(study)[period].post), periods.spelled(study)[period]
    if not len(posts):
        raise Unavailable(f"This account made no {tie_noun(study)} in this period: {when}.")
    listed = post_list(study, posts, ("before", "after")[period], "", _CARDS)
    assert isinstance(listed.drawing, PostList)
    cards = [replace(card, reach="") for card in listed.drawing.posts]
    basis = f"{when} · {counted(len(posts), study.settings.relation, tie_noun(study))}"
    return replace(listed, drawing=replace(listed.drawing, posts=cards), finding="", basis=basis)
