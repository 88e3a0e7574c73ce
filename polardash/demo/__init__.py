"""The built-in demo: an invented debate on an invented bill, with known structure planted in it."""

import csv
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from .accounts import make_accounts
from .campaign import make_campaign
from .follows import make_follows
from .posts import Post, make_posts
from .vocabulary import load_vocabulary

__all__ = ["ABOUT", "TITLE", "write_demo"]

TITLE = "The Clean Grid Act (fictional)"
ABOUT = (
    "A generated debate in which the bill and every account, outlet, post and figure are invented."
)

# A Monday, at midnight on the US east coast, in UTC.
_START = datetime(2025, 1, 6, 5)
_CLIENTS = ("Phone app", "Phone app", "Website", "Tablet app")


def write_demo(folder: Path, seed: int = 0) -> None:
    """Write posts.csv, accounts.csv, follows.csv and domains.csv. One seed gives one debate."""
    random = Random(seed)
    vocabulary = load_vocabulary()
    accounts = make_accounts(vocabulary, random)
    posts = make_posts(accounts, vocabulary, random)
    follows = make_follows(accounts, random)
    usual_client = {one: random.choice(_CLIENTS) for one in accounts}
    for post in posts:
        post.client = usual_client[post.author]
    posts += make_campaign(accounts, posts, vocabulary, random)
    posts.sort(key=lambda post: post.time)

    folder.mkdir(parents=True, exist_ok=True)
    _write(
        folder / "posts.csv",
        ["id", "author", "time", "kind", "target_author", "target_id", "text", "likes", "client"],
        map(_post_row, posts),
    )
    _write(
        folder / "accounts.csv",
        ["account", "name", "state", "type", "location"],
        ((one.handle, one.name, one.state, one.type, one.location) for one in accounts),
    )
    _write(
        folder / "follows.csv",
        ["follower", "followed"],
        ((follower.handle, followed.handle) for follower, followed in follows),
    )
    _write(
        folder / "domains.csv",
        ["domain", "political", "science", "moderacy"],
        ((site.domain, site.political, site.science, site.moderacy) for site in vocabulary.sites),
    )


def _post_row(post: Post) -> Sequence[object]:
    time = (_START + timedelta(seconds=post.time)).isoformat() + "Z"
    target = (post.target.author.handle, post.target.id) if post.target else ("", "")
    return (
        post.id,
        post.author.handle,
        time,
        post.kind,
        *target,
        post.text,
        post.likes,
        post.client,
    )


def _write(path: Path, header: list[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
