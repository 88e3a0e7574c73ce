"""The posts behind a number."""

from dataclasses import replace

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, PostList, Rankings
from polardash.charts.wording import counted, listing, percent
from polardash.core.panel import Answer, Search, panel
from polardash.core.selected import selected_accounts, selected_posts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.camp_counts import camps_by_number, post_camps, shown_camps
from polardash.features.communities.account_table import ranked_accounts
from polardash.features.posts.text_list import post_list
from polardash.features.text.keyword_filter import KEYWORDS
from polardash.features.text.methods.keywords import matching_texts
from polardash.features.text.stages import terms
from polardash.features.ties.degrees import tie_noun, tie_verb
from polardash.methods.counting import occurrences

_LISTED_ACCOUNTS = 12


@panel(
    "Most shared posts",
    "The texts that the selected accounts posted or reposted most, each shown once under its "
    "author. Where several accounts typed the same text, the card says so.",
    wide=True,
)
def top_posts(study: Study) -> Answer:
    selected_accounts(study)
    if not len(study.scope.posts):
        return _accounts_instead(study, "These accounts have no posts of their own here")
    if not len(study.data.texts):
        return _accounts_instead(study, "This data set has no text")
    return post_list(study, study.scope.posts, "posts", KEYWORDS.of(study))


def _accounts_instead(study: Study, reason: str) -> Answer:
    ties, selected, lists, tables = study.scope.ties, study.scope.accounts, [], []
    for title, end in (
        (f"Most {tie_verb(study)}", ties.target),
        (f"Most {tie_noun(study)} made", ties.source),
    ):
        ranked, table = ranked_accounts(study, end, ties.weight * selected[end], _LISTED_ACCOUNTS)
        if ranked:
            lists.append((Cell(title), ranked))
            tables.append(table.assign(list=title))
    if not lists:
        raise Unavailable(f"{reason}.")
    finding = f"{reason}, so here are the leading accounts instead."
    basis = counted(len(selected_accounts(study)), "account")
    return Answer(pd.concat(tables, ignore_index=True), Rankings(lists), finding, basis)


@panel(
    "The posts behind a word",
    "The most shared posts that contain the word, within the current filter.",
    wide=True,
)
def word_posts(study: Study) -> Answer:
    study.get(terms)
    search = Search("word", "Type a word")
    word, everyone = study.selection.get(search.name), selected_posts(study)
    posts = _containing(study, word, everyone) if word else everyone[:0]
    if not len(posts):
        finding = (
            f"No selected post contains “{word}”." if word else "Click any word to read its posts."
        )
        return Answer(pd.DataFrame(columns=["text"]), PostList([]), finding, "", (search,))
    answer, count = post_list(study, posts, "word", word, 6), len(camps_by_number(study))
    total, using = (occurrences(post_camps(study)[rows], count) for rows in (everyone, posts))
    rates = [
        f"{percent(using[camp.number] / total[camp.number])} of posts by {camp.phrase}"
        for camp in shown_camps(study)
        if total[camp.number]
    ]
    finding = f"“{word}” is in {listing(rates) or counted(len(posts), 'post')}."
    return replace(answer, finding=finding, controls=(search,))


def _containing(study: Study, word: str, posts: np.ndarray) -> np.ndarray:
    if study.selection.get("case") != "match" or study.mask:
        return posts.compress(KEYWORDS.mask(study, [word])[posts])
    texts = matching_texts(study.get(terms), study.data.texts, word, match_case=True)
    return posts.compress(np.append(texts, False)[study.data.posts.text[posts]])
