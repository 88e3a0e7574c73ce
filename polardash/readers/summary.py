"""The receipt of a whole data set: its counts, and what a user should know before using it."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import NO_TIME, NONE, QUOTE, REPLY, REPOST, Posts
from polardash.methods.windows import main_span
from polardash.readers.assembly.texts import are_cut
from polardash.readers.collection import Collection
from polardash.readers.receipt import COMPANIONS, DUPLICATE, Receipt
from polardash.readers.table import flags

# Below this share of posts, a gap in the data changes no finding.
_WORTH_A_NOTE = 0.02
_DAY = 86_400


def summarise(tables: dict[str, pa.Table], gathered: Collection) -> dict[str, Any]:
    posts = Posts(
        **{name: tables["posts"][name].to_numpy() for name in tables["posts"].column_names}
    )
    kind = np.concatenate([posts.kind, tables["unsigned"]["kind"].to_numpy()])
    if follows := gathered.receipts.get("follows"):
        repeats = follows.rows - follows.skipped.total() - len(tables["follows"])
        follows.skip(DUPLICATE, repeats, ["a pair that is listed before"])
    companions = {
        name: gathered.receipts[name].account()
        for name in COMPANIONS
        if gathered.receipts.get(name, Receipt()).files
    }
    missing = _missing_parents(posts, tables)
    # These speak of the whole, so each addition writes them anew.
    overall = [
        *_unknown_targets(posts, missing),
        *_no_ties(gathered.without_ties, has_any=bool(kind.any())),
        *_split_accounts(posts, tables["accounts"]["handle"]),
        *_cut_reposts(posts, tables["texts"]["text"]),
        *_stray_dates(posts.time),
    ]
    gathered.receipt.notes += overall
    return {
        "posts": len(kind),
        "authors": int(np.count_nonzero(np.bincount(posts.author))),
        "reposts": int(np.count_nonzero(kind & REPOST)),
        "replies": int(np.count_nonzero(kind & REPLY)),
        "quotes": int(np.count_nonzero(kind & QUOTE)),
        "without_author": len(tables["unsigned"]),
        "missing_parents": missing,
        "mutual": len(tables["mutual"]),
        "follows": len(tables["follows"]),
        "domains": len(tables["domains"]),
        **gathered.receipt.account(),
        "overall_notes": overall,
        # Every file is listed, though `rows` and `skipped` are of the posts alone.
        "files": gathered.receipt.files + [f for one in companions.values() for f in one["files"]],
        "companions": companions,
    }


def _missing_parents(posts: Posts, tables: dict[str, pa.Table]) -> int:
    """The replies to someone unknown, because their parent is not in the data."""
    unknown = (posts.kind & REPLY != 0) & (posts.target == NONE)
    parents = tables["post_ids"]["target_id"].filter(unknown).drop_null()
    return int(np.count_nonzero(~flags(pc.is_in(parents, tables["unsigned"]["id"]))))


def _unknown_targets(posts: Posts, missing_parents: int) -> list[str]:
    notes = []
    replies, is_repost = np.count_nonzero(posts.kind & REPLY), posts.kind == REPOST
    unnamed = np.count_nonzero((posts.kind & REPLY != 0) & (posts.target == NONE))
    if replies and unnamed == replies and not missing_parents:
        notes.append("No reply names the account that it answers, so the replies tie no accounts.")
    if missing_parents > _WORTH_A_NOTE * replies:
        notes.append(
            f"The parents of {missing_parents:,} of the {replies:,} replies are missing, so it is "
            "not known whom those answer. Add the posts that they reply to, such as Reddit's "
            "submissions and the earlier comments."
        )
    if (
        unknown := np.count_nonzero(is_repost & (posts.target == NONE))
    ) > _WORTH_A_NOTE * is_repost.sum():
        notes.append(
            f"{unknown:,} of the {is_repost.sum():,} reposts do not name the account that they "
            "repost, and the original is not in the data, so they tie no accounts."
        )
    return notes


def _no_ties(files: list[str], has_any: bool) -> list[str]:
    if not files:
        return []
    which = (
        f"{min(files)} has"
        if len(files) == 1
        else f"{len(files):,} files, such as {min(files)}, have"
    )
    advice = "" if has_any else " If the posts had any, export them again with those fields."
    return [f"{which} no reposts, replies or quotes.{advice}"]


def _split_accounts(posts: Posts, handles: pa.ChunkedArray) -> list[str]:
    """Ids on one side and handles on the other make two accounts of each person."""
    targets = posts.target[posts.target != NONE]
    if not len(targets):
        return []
    is_number = flags(pc.ascii_is_decimal(handles))
    as_number = is_number[posts.author].mean(), is_number[targets].mean()
    if abs(as_number[0] - as_number[1]) < 0.9 or np.isin(targets, posts.author).mean() > 0.01:
        return []
    numbered, others = ("Authors", "targets") if as_number[0] > 0.5 else ("Targets", "authors")
    return [
        f"{numbered} are known by number and {others} by name, so one person may be two accounts. "
        "Add a table of accounts with the columns “account” and “id” to join them."
    ]


def _cut_reposts(posts: Posts, texts: pa.ChunkedArray) -> list[str]:
    is_cut = are_cut(texts)
    # Some writers end in an ellipsis of their own.
    is_cut[posts.text[posts.kind != REPOST]] = False
    reposted = posts.text[posts.kind == REPOST]
    if (cut := np.count_nonzero(is_cut[reposted])) <= _WORTH_A_NOTE * len(reposted):
        return []
    return [
        f"{cut:,} of the {len(reposted):,} reposts are cut short (…), and the whole text is not in "
        "the data. Words, hashtags and links at their end are missing."
    ]


def _stray_dates(times: np.ndarray) -> list[str]:
    times = times[np.searchsorted(times, NO_TIME, "right") :]
    if not len(times):
        return []
    first, last = main_span(times)
    strays = np.r_[
        times[: np.searchsorted(times, first)], times[np.searchsorted(times, last, "right") :]
    ]
    strays = strays[(strays < first - _DAY) | (strays > last + _DAY)]
    if not len(strays):
        return []
    farthest = strays[np.abs(strays - first).argmax()]
    day, start, end = (
        np.datetime64(int(t), "s").astype("datetime64[D]") for t in (farthest, first, last)
    )
    which = "1 post is" if len(strays) == 1 else f"{len(strays):,} posts are"
    return [
        f"{which} dated far from the rest, as far as {day}. The others run from "
        f"{start} to {end} (UTC)."
    ]
