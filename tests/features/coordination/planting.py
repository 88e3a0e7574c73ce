"""Conversations with tastes and viral posts, and campaigns to hide in them."""

import numpy as np
import pandas as pd

import polardash

DAY = 86400


def crowd(seed=0, accounts=1500, reposts=9000, circles=30):
    """Each account reposts its own circle's posts, about half an hour after they appear."""
    rng = np.random.default_rng(seed)
    written = rng.uniform(0, 20 * DAY, (circles, 25))
    activity = rng.lognormal(0, 1, accounts)
    author = rng.choice(accounts, reposts, p=activity / activity.sum())
    circle, post = author % circles, np.minimum(rng.geometric(0.2, reposts) - 1, 24)
    shared = pd.DataFrame(
        {
            "author": [f"user{n}" for n in author],
            "time": written[circle, post] + rng.exponential(1800, reposts),
            "kind": "repost",
            "target_id": [f"p{c}-{p}" for c, p in zip(circle, post, strict=True)],
        }
    )
    own = pd.DataFrame(
        {
            "author": [f"user{n}" for n in rng.integers(accounts, size=1500)],
            "time": rng.uniform(0, 20 * DAY, 1500),
            "kind": "post",
            "text": [words(rng) for _ in range(1500)],
        }
    )
    return pd.concat([shared, own])


def words(rng, count=14):
    return " ".join(f"word{n}" for n in rng.integers(5000, size=count))


def campaign(name, kind, members=15, actions=10, delay=60, seed=1):
    """`kind` is repost, reply, link or text. Each member joins about two thirds of the actions."""
    rng, rows = np.random.default_rng(seed), []
    for action in range(actions):
        moment, line = rng.uniform(0, 19 * DAY), words(rng).split()
        for member in np.flatnonzero(rng.random(members) < 0.67 + 0.33 * (members < 4)):
            row = {"author": f"{name}{member}", "time": moment + rng.uniform(0, delay)}
            if kind in ("repost", "reply"):
                row |= {"kind": kind, "target_id": f"{name}-{kind}-{action}"}
                row |= {"text": words(rng)} if kind == "reply" else {}
            elif kind == "link":
                link = f"https://{name}.example/{action}?utm_source={member}"
                row |= {"kind": "post", "text": f"{words(rng)} {link}"}
            else:
                row |= {"kind": "post", "text": " ".join(rng.permutation(line)[1:])}
            rows.append(row)
    return pd.DataFrame(rows)


def as_posts(*parts):
    posts = pd.concat(parts, ignore_index=True)
    time = pd.to_datetime(posts.time.astype(int) + 1_700_000_000, unit="s", utc=True)
    return posts.assign(time=time, id=[f"id{n}" for n in range(len(posts))])


def load(*parts, **settings):
    return polardash.load(as_posts(*parts), **settings)


def groups_in(conversation):
    """Each group as the sorted names of its members."""
    table = conversation.table("coordinated")
    return sorted(sorted(names) for _, names in table.groupby("group").account)


def names(*parts):
    return sorted(sorted(part.author.unique()) for part in parts)
