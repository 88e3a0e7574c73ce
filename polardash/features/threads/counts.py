"""Threads and pairs of opponents under the current filter."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from polardash.charts.wording import shortened
from polardash.core.dataset import NONE, Ties
from polardash.core.memoize import per_view
from polardash.core.selected import selected_posts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.camp_counts import camp_of
from polardash.features.debates.stages import threads

# A thread is fought over from this many replies between camps, if they are this share of its own.
FEWEST_CROSSING, CROSSING_SHARE = 3, 0.25
_LINK = re.compile(r"https?://\S+")


@dataclass(frozen=True)
class ThreadCounts:
    """An entry per thread with a selected post. `posts` has a column per camp, from no camp.

    `replies` counts those with a camp at both ends, and `crossing` those between two camps.
    """

    thread: np.ndarray
    posts: np.ndarray
    accounts: np.ndarray
    replies: np.ndarray
    crossing: np.ndarray

    @property
    def fought_over(self) -> np.ndarray:
        return self.crossing >= np.maximum(FEWEST_CROSSING, CROSSING_SHARE * self.replies)


def require_replies(study: Study) -> None:
    if not study.data.facts.receipt.get("replies"):
        raise Unavailable("This data set has no replies, so it has no threads.")


@per_view
def selected_replies(study: Study) -> Ties:
    require_replies(study)
    ties, scope = study.data.ties("reply"), study.scope
    return ties.where(scope.matching[ties.post] & scope.members[ties.source])


def crossing_replies(study: Study) -> Ties:
    ties, camp = selected_replies(study), camp_of(study)
    source, target = camp[ties.source], camp[ties.target]
    return ties.where((source > 0) & (target > 0) & (source != target))


@per_view
def thread_counts(study: Study) -> ThreadCounts:
    ties, found, camp = selected_replies(study), study.get(threads), camp_of(study)
    count, camps, accounts = len(found.starter), int(camp.max(initial=0)) + 1, len(camp)
    if not count:
        raise Unavailable(
            "The replies do not say which post or thread they answer, so there are no threads. "
            "They need a column with the thread, or with the id of the post answered."
        )
    posts = selected_posts(study)
    posts = posts[found.thread[posts] != NONE]
    if not len(posts):
        raise Unavailable("None of the selected posts is in a thread.")
    thread, author = found.thread[posts].astype(np.int64), study.data.posts.author[posts]
    by_camp = np.bincount(thread * camps + camp[author], minlength=count * camps).reshape(-1, camps)
    present = np.bincount(pd.unique(thread * accounts + author) // accounts, minlength=count)
    sided = ties.post[(camp[ties.source] > 0) & (camp[ties.target] > 0)]
    replies, crossing = (
        np.bincount(found.thread[rows] + 1, minlength=count + 1)[1:]
        for rows in (sided, crossing_replies(study).post)
    )
    # Under pseudonyms a small thread could be looked up by its shape.
    kept = np.flatnonzero(present >= study.smallest_group)
    if not len(kept):
        raise Unavailable("Every thread here has too few accounts for them to stay anonymous.")
    return ThreadCounts(kept, by_camp[kept], present[kept], replies[kept], crossing[kept])


def most_fought(counts: ThreadCounts) -> np.ndarray:
    """A rank per thread: by replies between camps, and then by posts."""
    posts = counts.posts.sum(axis=1)
    return counts.crossing + posts / (posts.max() + 1)


def thread_title(study: Study, thread: int, letters: int = 70) -> str:
    """The file's name for it, unless that is a mere id, and else its first words."""
    data, first = study.data, int(study.get(threads).first_post[thread])
    name = data.post_columns["thread"][first].as_py() if "thread" in data.post_columns else None
    if not name or (name.isascii() and " " not in name):
        text = data.posts.text[first]
        name = _LINK.sub("", data.texts[text].as_py()) if text != NONE else ""
    return shortened(" ".join(name.split()), letters) or f"Thread {thread + 1}"


def exchange_link(study: Study, thread: int | None = None, pair: tuple[str, ...] = ()) -> str:
    number = None if thread is None else int(thread) + 1
    return study.selection.link("exchange", thread=number, pair=list(pair))
