"""What each group did: its shared actions, what it pushed, and who acted with whom."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from polardash.charts.wording import shortened
from polardash.core.dataset import NO_TIME, NONE
from polardash.core.memoize import per_dataset
from polardash.core.study import Study
from polardash.features.coordination.items import plain_addresses
from polardash.features.coordination.methods.actions import LINKS, REPLIES, REPOSTS, RING
from polardash.features.coordination.stages import coordination
from polardash.features.text.stages import terms

CLIENT = "client"
# In a larger crowd, each member is tied only to so many of those who followed it.
_NEIGHBOURS = 30
_SNIPPET = 70


@dataclass(frozen=True)
class App:
    """The app that a group used most: its share of the group's actions, and of others' posts."""

    name: str
    share: float
    elsewhere: float


@per_dataset
def shared_posts(study: Study) -> pd.DataFrame:
    """A row for each post that is evidence, in order of group and time.

    A group's actions are numbered from 1, in order of time.
    """
    groups, posts = study.get(coordination).groups, study.data.posts
    account = posts.author[groups.post]
    table = pd.DataFrame(
        {
            "group": groups.group[account],
            "post": groups.post,
            "account": account,
            "kind": groups.kind,
            "action": pd.factorize(groups.action)[0],
        }
    )
    first = table.groupby("group").action.transform("min")
    return table.assign(action=table.action - first + 1)


def posts_of(study: Study, number: int) -> pd.DataFrame:
    table = shared_posts(study)
    return table.iloc[slice(*np.searchsorted(table.group, [number, number + 1]))]


def moments(study: Study, posts: np.ndarray) -> pd.DatetimeIndex:
    """When these were posted, in the data set's own zone. Under pseudonyms, only the day."""
    times = pd.to_datetime(study.data.posts.time[posts].astype("datetime64[s]"), utc=True)
    local = times.tz_convert(study.data.facts.timezone)
    return local.tz_localize(None).normalize() if study.mask else local


def actions_of(study: Study, shared: pd.DataFrame) -> pd.DataFrame:
    """A row per action, the best attended first. `seconds` is how long it took."""
    time = study.data.posts.time[shared.post]
    by_action = shared.assign(time=np.where(time == NO_TIME, np.nan, time)).groupby("action")
    table = by_action.agg(
        kind=("kind", "first"), post=("post", "first"), members=("account", "nunique")
    )
    table["seconds"] = by_action.time.max() - by_action.time.min()
    return table.reset_index().sort_values("members", ascending=False, kind="stable")


def action_label(study: Study, kind: int, post: int) -> str:
    """What was shared, in a few words. Under pseudonyms there are no texts or links."""
    data = study.data
    target, text = data.posts.target[post], data.posts.text[post]
    whom = data.names(np.array([target]))[0] if target != NONE else ""
    words = " ".join(data.texts[text].as_py().split()) if text != NONE else ""
    quoted = f"“{shortened(words, _SNIPPET)}”" if words else ""
    if kind == RING:
        return f"Reposts of {whom}"
    if kind == REPLIES:
        return f"Replies to {whom or 'one post'}"
    if kind == REPOSTS:
        original = data.target_ids[post].as_py()
        about = ": ".join(filter(None, [whom, quoted])) or f"post {original or ''}".strip()
        return f"Reposts of {about}"
    if kind == LINKS:
        return f"A link to {link}" if (link := _address(study, text)) else "One link"
    return quoted or "One text"


def pushed(study: Study, shared: pd.DataFrame) -> str:
    """What a group's actions were mostly about."""
    kind = int(np.bincount(shared.kind).argmax())
    actions = actions_of(study, shared[shared.kind == kind])
    if kind == RING:
        return "Each other"
    if kind in (REPOSTS, REPLIES):
        target = study.data.posts.target[shared.post[shared.kind == kind]]
        counts = pd.Series(target[target != NONE]).value_counts()
        if len(counts):
            name, others = study.data.names(counts.index[:1].to_numpy())[0], len(counts) - 1
            more = f" and {others:,} more" if others else ""
            return f"{'Posts by' if kind == REPOSTS else 'Replies to'} {name}{more}"
    more = f" and {len(actions) - 1:,} more" if len(actions) > 1 else ""
    return action_label(study, kind, int(actions.post.iloc[0])) + more


def main_app(study: Study, number: int) -> App | None:
    if CLIENT not in study.data.post_columns:
        return None
    column = study.data.post_columns[CLIENT]
    used = column.indices.take(posts_of(study, number).post.to_numpy())
    if used.null_count == len(used):
        return None
    counts = np.bincount(used.drop_null())
    best = int(counts.argmax())
    others = _app_counts(study)
    share, elsewhere = counts[best] / len(used), others[best] / max(others.sum(), 1)
    return App(column.dictionary[best].as_py(), float(share), float(elsewhere))


def ties_within(study: Study, shared: pd.DataFrame) -> pd.DataFrame:
    """How often (`weight`) a `source` and a `target` acted together, or reposted each other."""
    ring = shared[shared.kind == RING]
    target = study.data.posts.target[ring.post]
    inside = study.get(coordination).groups.group[target] == ring.group
    pairs = [np.c_[ring.account, target][inside]]
    rest = shared[shared.kind != RING].sort_values(["group", "action"], kind="stable")
    account, action = rest.account.to_numpy(), rest[["group", "action"]].to_numpy()
    for step in range(1, _NEIGHBOURS + 1):
        together = (action[step:] == action[:-step]).all(axis=1) & (
            account[step:] != account[:-step]
        )
        pairs.append(np.c_[account[:-step], account[step:]][together])
    ends = pd.DataFrame(np.sort(np.concatenate(pairs), axis=1), columns=["source", "target"])
    return ends.groupby(["source", "target"]).size().reset_index(name="weight")


@per_dataset
def _app_counts(study: Study) -> np.ndarray:
    """The posts per app of the accounts in no group."""
    column = study.data.post_columns[CLIENT]
    outside = study.get(coordination).groups.group[study.data.posts.author] == 0
    return np.bincount(column.indices.filter(outside).drop_null(), minlength=len(column.dictionary))


def _address(study: Study, text: int) -> str:
    if study.mask:
        return ""
    found = study.get(terms)
    link = found.links[int(found.link_counts[[text]].indices[0])].as_py()
    return shortened(plain_addresses(pa.array([link]))[0].as_py(), _SNIPPET)
