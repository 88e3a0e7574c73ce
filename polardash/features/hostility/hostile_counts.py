"""What the Hostility panels count under the current filter, and what they call it."""

from dataclasses import dataclass

import numpy as np

from polardash.charts.wording import counted, number, percent
from polardash.core.dataset import REPOST
from polardash.core.memoize import per_view
from polardash.core.panel import Choice
from polardash.core.selected import selected_posts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.camp_stages import account_camps
from polardash.features.hostility.address_stages import WAYS, addresses
from polardash.features.hostility.stages import LEXICON, MODEL, post_hostility
from polardash.methods.counting import distinct
from polardash.methods.shares import Shares, shares

WAY = Choice(
    "addressed_in",
    "Addressed in",
    {"any": "Replies, quotes and mentions", "reply": "Replies", "quote": "Quotes"}
    | {"mention": "Mentions"},
)


@dataclass(frozen=True)
class Exchanges:
    """Pairs of a scored post and an account that it addresses, with the camp of each, or 0."""

    post: np.ndarray
    target: np.ndarray
    source_camp: np.ndarray
    target_camp: np.ndarray

    @property
    def between_camps(self) -> np.ndarray:
        return (self.source_camp > 0) & (self.target_camp > 0)

    @property
    def crossing(self) -> np.ndarray:
        return self.source_camp != self.target_camp


def adjective(study: Study) -> str:
    """A word list hears tone, which is not always hostility."""
    return "negative" if study.settings.hostility == LEXICON else "hostile"


def measured(study: Study) -> Study:
    """The view in which shares are counted. Under a filter by hostility they would say nothing."""
    return study.without("hostility")


@per_view
def written_posts(study: Study) -> np.ndarray:
    """The selected posts that have a score. Reposts are someone else's words."""
    score, posts = study.get(post_hostility).score, selected_posts(study)
    posts = posts[(study.data.posts.kind[posts] != REPOST) & ~np.isnan(score[posts])]
    if not len(posts):
        raise Unavailable("None of these posts can be scored in its author's own words.")
    return posts


@per_view
def exchanges(study: Study) -> Exchanges:
    data, found, camps = study.data, study.get(addresses), study.optional(account_camps)
    is_counted = np.zeros(len(data.posts), bool)
    is_counted[written_posts(study)] = True
    keep = is_counted[found.post]
    if (way := WAY.of(study)) in WAYS:
        keep &= found.way == WAYS[way]
    post, target = found.post[keep], found.target[keep]
    camp = camps.camp if camps else np.zeros(data.account_count, int)
    return Exchanges(
        post, target, *(camp[end].astype(int) for end in (data.posts.author[post], target))
    )


def hostile_shares(study: Study, posts: np.ndarray, group: np.ndarray, groups: int) -> Shares:
    """A post counts once in each group that it is listed with. Groups below 0 are left out."""
    pairs = distinct((posts.astype(np.int64) * groups + group)[group >= 0])
    posts, group = np.divmod(pairs, groups)
    checks = study.get(post_hostility).checks(study.data, posts)
    return shares(checks, group, groups, study.data.posts.author[posts])


def basis(study: Study, posts: np.ndarray, which: str = "") -> str:
    """What was counted, and by what it was scored."""
    found, data, posts = study.get(post_hostility), study.data, distinct(posts)
    source = f"hostile from {number(found.cut)} in the column “{found.source}”"
    if found.source == LEXICON:
        source = "tone by an English word list"
    elif found.source == MODEL:
        read = int(np.count_nonzero(found.chance[data.posts.text[posts]]))
        source = "scored by a toxicity model"
        if read < len(posts):
            source = f"a toxicity model read {number(read)}, and the rest are estimated"
    parts = [f"{counted(len(posts), 'post')} {which}".strip(), source]
    if (unscored := 1 - scored_share(study)) >= 0.05:
        lack = "are not in English" if found.source in (LEXICON, MODEL) else "have no score"
        parts.append(f"{percent(unscored)} of posts {lack} and are left out")
    return " · ".join(parts)


@per_view
def scored_share(study: Study) -> float:
    own = np.count_nonzero(study.scope.of_posts(study.data.posts.kind) != REPOST)
    return len(written_posts(study)) / own


def posts_link(study: Study, **changes: str | int) -> str:
    """To the posts behind a number."""
    return study.selection.link(
        "hostility-posts", **{WAY.name: study.selection.get(WAY.name)} | changes
    )
