"""The posts behind each figure of hostility."""

import numpy as np
import pandas as pd

from polardash.charts.drawings import PostList
from polardash.charts.wording import counted, decimal, listing, number
from polardash.core.grids import Paging
from polardash.core.panel import Answer, Choice, Search, panel
from polardash.core.study import Study
from polardash.errors import InputError, Unavailable
from polardash.features.camps.camp_names import camps_of
from polardash.features.hostility.hostile_counts import (
    WAY,
    Exchanges,
    adjective,
    basis,
    exchanges,
    written_posts,
)
from polardash.features.hostility.stages import HOSTILE, post_hostility
from polardash.features.posts.cards import post_card, post_table, require_texts_shown
from polardash.methods.counting import distinct

RECIPIENT = Search("account", "Addressed to this account")
ORDER = Choice("hostile_order", "Show", {"typical": "A fair sample", "worst": "Highest first"})
_NAMED_TARGETS = 3


@panel(
    "The posts behind the figures",
    "Read them before quoting a figure. The fair sample is in random order, so its first page "
    "shows what is usually counted; the highest scores are the extremes.",
    wide=True,
)
def hostile_posts(study: Study) -> Answer:
    require_texts_shown(study)
    found, pairs, word = study.get(post_hostility), exchanges(study), adjective(study)
    addressed = _addressed_choice(study)
    posts, which = _chosen(study, pairs, addressed)
    controls = (addressed, RECIPIENT, ORDER) if camps_of(study).count else (RECIPIENT, ORDER)
    checks = found.checks(study.data, posts)
    # An estimated score is a poor guide to a single post.
    is_read = checks.chance > 0
    hostile = posts[is_read & (found.score[posts] >= HOSTILE)]
    # A post that had little chance to be read stands for many, and so tends to come earlier.
    luck = np.random.default_rng(study.settings.seed).random(len(hostile))
    order = luck ** found.checks(study.data, hostile).chance
    rank = found.score[hostile] if ORDER.of(study) == "worst" else order
    paging = Paging(study, "hostile", size=6)
    shown = hostile[paging.rows(rank)]
    cards = []
    for post in shown:
        names = study.data.names(pairs.target[pairs.post == post])
        to = f"To {listing(names[:_NAMED_TARGETS])} · " if names else ""
        cards.append(post_card(study, post, f"{to}Score {decimal(found.score[post])}"))

    def table(rows: np.ndarray) -> pd.DataFrame:
        return post_table(study, rows).assign(hostility=found.score[rows])

    read = "" if is_read.all() else " that the model read"
    finding = (
        f"Of {counted(int(is_read.sum()), 'post')}{which}{read}, {number(len(hostile))} "
        f"{'is' if len(hostile) == 1 else 'are'} {word}."
    )
    return Answer(
        table(shown),
        PostList(cards, paging.pager(len(hostile))),
        finding,
        basis(study, posts),
        controls,
        lambda: table(hostile[paging.ranked(rank)]),
    )


def _addressed_choice(study: Study) -> Choice:
    camps, options = camps_of(study), {"anyone": "All posts"}
    if camps.count:
        options |= {"own": "To their own camp", "others": "To another camp"}
        options |= {str(n): f"To {name}" for n, name in enumerate(camps.names[1:], 1)}
    return Choice("addressed", "Addressed", options, strict=False)


def _chosen(study: Study, pairs: Exchanges, addressed: Choice) -> tuple[np.ndarray, str]:
    """The posts that the options ask for, and those in words."""
    to, name = addressed.of(study), study.selection.get(RECIPIENT.name)
    if to == "anyone" and not name and WAY.of(study) == "any":
        return written_posts(study), ""
    keep, which = np.ones(len(pairs.post), bool), ""
    if to != "anyone":
        among = {"own": ~pairs.crossing, "others": pairs.crossing}
        keep = pairs.between_camps & (among[to] if to in among else pairs.target_camp == int(to))
        which = f" to{addressed.options[to].removeprefix('To')}"
    if name:
        if (row := study.data.find(name)) is None:
            raise InputError(f"There is no account “{name}”.")
        keep, which = keep & (pairs.target == row), f"{which} that address {name}"
    if not keep.any():
        raise Unavailable(f"There are no posts{which} here.")
    return distinct(pairs.post[keep]), which
