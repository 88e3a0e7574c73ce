"""One thread, or all that two accounts said to each other, with each post's side."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd

from polardash.charts.drawings import Post, PostList
from polardash.charts.wording import counted, listing, number, shortened
from polardash.core.dataset import NONE, REPLY
from polardash.core.grids import Paging
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import InputError, Unavailable
from polardash.features.camps.accounts import account_cell
from polardash.features.camps.camp_counts import camp_of
from polardash.features.camps.camp_names import camps_of
from polardash.features.debates.stages import threads
from polardash.features.posts.cards import post_card, require_texts_shown
from polardash.features.threads.counts import (
    most_fought,
    require_replies,
    thread_counts,
    thread_title,
)

OPTIONS = ("thread", "pair")
_POSTS_SHOWN, _LONGEST_SHOWN, _QUOTED_LETTERS = 8, 700, 40
_SENTENCE_END = re.compile(r"(?<=[.!?。！？])\s+|\n+")


def reading_order(posts: np.ndarray, parents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each post after the one that it answers, and its depth.

    A sole answer stays at its parent's depth, so that a long to and fro does not run off the page.
    """
    present, answers = set(posts.tolist()), defaultdict(list)
    for post, parent in zip(posts.tolist(), parents[posts].tolist(), strict=True):
        answers[parent if parent in present else NONE].append(post)
    depths: dict[int, int] = {}
    # The second list takes in posts that answer each other in a ring.
    for start in (*answers[NONE], *posts.tolist()):
        waiting = [(start, 0)]
        while waiting:
            post, depth = waiting.pop()
            if post not in depths:
                depths[post] = depth
                step = int(len(answers[post]) > 1 or depth == 0)
                waiting += [(answer, depth + step) for answer in reversed(answers[post])]
    return np.array(list(depths), int), np.array(list(depths.values()), int)


def without_quotations(text: str, answered: str) -> str:
    """Each run of sentences that repeats the post answered is cut to its first words.

    >>> without_quotations("It costs far too much. It is slow as well. Says who?",
    ...     "No tram. It costs far too much. It is slow as well.")
    '[quotes “It costs far too much. It is slow as we…”] Says who?'
    """
    answered, parts = " ".join(answered.split()), []
    for quoting, run in groupby(
        _SENTENCE_END.split(text), lambda s: " ".join(s.split()) in answered
    ):
        said = " ".join(run)
        is_long = quoting and len(said) > _QUOTED_LETTERS
        parts.append(f"[quotes “{shortened(said, _QUOTED_LETTERS)}”]" if is_long else said)
    return " ".join(parts) if any(part.startswith("[quotes") for part in parts) else text


def _asked_posts(study: Study) -> tuple[np.ndarray, str]:
    """The posts, and the start of a sentence about them."""
    data, found = study.data, study.get(threads)
    if names := study.selection.values("pair"):
        pair = [row for row in map(data.find, names) if row is not None]
        if len(set(pair)) != 2:
            raise InputError("An exchange is between two accounts of this data set.")
        ties = data.ties("reply")
        posts = np.unique(ties.post[np.isin(ties.source, pair) & np.isin(ties.target, pair)])
        if not len(posts):
            raise Unavailable("These two accounts never reply to each other.")
        return posts, f"{listing(data.names(np.array(pair)))} exchange"
    if asked := study.selection.get("thread"):
        if not (asked.isdecimal() and len(asked) < 10 and 0 < int(asked) <= len(found.starter)):
            raise InputError(f"There is no thread {asked}. There are {len(found.starter):,}.")
        thread = int(asked) - 1
    else:
        counts = thread_counts(study)
        thread = int(counts.thread[most_fought(counts).argmax()])
    return np.flatnonzero(found.thread == thread), f"“{thread_title(study, thread, 60)}” has"


def _table(study: Study, posts: np.ndarray) -> pd.DataFrame:
    data, camp, names = study.data, camp_of(study), np.array(camps_of(study).names)
    author, text = data.posts.author[posts], data.posts.text[posts]
    target = np.where(data.posts.kind[posts] & REPLY, data.posts.target[posts], NONE)
    time = pd.to_datetime(data.posts.time[posts].astype("datetime64[s]"), utc=True)
    return pd.DataFrame(
        {
            "author": data.names(author),
            "side": names[camp[author]],
            "time": time.tz_convert(data.facts.timezone),
            "answers": data.handles.take(np.ma.masked_equal(target, NONE)).to_pylist(),
            "text": data.texts.take(np.ma.masked_equal(text, NONE)).to_pylist(),
        }
    )


def _card(study: Study, post: int, depth: int) -> Post:
    data, camp, names = study.data, camp_of(study), camps_of(study).names
    author, target = data.posts.author[post], data.posts.target[post]
    notes = [names[camp[author]]]
    if data.posts.kind[post] & REPLY and target not in (NONE, author):
        notes.append(f"in reply to {data.handles[target].as_py()}")
        if camp[author] and camp[target]:
            notes.append("same side" if camp[author] == camp[target] else "across the sides")
    footer = " · ".join(filter(None, notes))
    if data.posts.text[post] == NONE:
        return Post(account_cell(study, author), "", ["(no text)"], footer, depth)
    card, parent = replace(post_card(study, post, footer), depth=depth), data.parents[post]
    if parent == NONE or data.posts.text[parent] == NONE:
        return card
    text, answered = (data.texts[data.posts.text[row]].as_py() for row in (post, parent))
    own = without_quotations(text, answered)
    return card if own == text else replace(card, parts=[shortened(own, _LONGEST_SHOWN)])


@panel(
    "The exchange",
    "The whole thread, each reply under the post that it answers, in the colour of its author's "
    "side. A side belongs to an account, from all that it did, so a single post may depart from "
    "it. Passages that repeat the post answered are cut short. Until you "
    "choose a thread, this is the one most fought over.",
    wide=True,
)
def exchange(study: Study) -> Answer:
    require_replies(study)
    require_texts_shown(study)
    posts, subject = _asked_posts(study)
    posts, depth = reading_order(posts, study.data.parents)
    paging, camps = Paging(study, "exchange", size=_POSTS_SHOWN), camps_of(study)
    shown = paging.rows(-np.arange(len(posts)))
    cards = [_card(study, posts[place], int(depth[place])) for place in shown]
    by_camp = np.bincount(camp_of(study)[study.data.posts.author[posts]])
    shares = [f"{number(n)} from {camps.names[c]}" for c, n in enumerate(by_camp) if c and n]
    finding = f"{subject} {counted(len(posts), 'post')}"
    finding += f": {listing(shares)}." if shares else "."
    return Answer(
        _table(study, posts[shown]),
        PostList(cards, paging.pager(len(posts)), threaded=True),
        finding,
        "" if study.scope.is_everything else "shown whole, whatever the filter",
        all_rows=lambda: _table(study, posts),
    )
