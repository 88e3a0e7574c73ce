"""Planted forums and plain posts. An account called a7 is on one side, and b7 on the other."""

import numpy as np
import pandas as pd

_COMMON, _MARKED = 400, 25


def sentence(random, side, telling, length=14):
    """Everyday words, and a share `telling` of the side's own."""
    own = random.random(length) < telling
    words = np.where(
        own, random.integers(_MARKED, size=length), random.integers(_COMMON, size=length)
    )
    return " ".join(
        f"{side if mine else 'w'}x{word}" for mine, word in zip(own, words, strict=True)
    )


def forum(seed=0, across=0.8, telling=0.0, threads=40, posts=50, accounts=200, rooms=1):
    """A reply goes to the other side with the chance `across`, or to anyone if that is None.

    Each thread draws on one of `rooms` groups of accounts, which have nothing to do with sides.
    """
    random = np.random.default_rng(seed)
    names = np.array([f"{'ab'[random.random() < 0.4]}{n}" for n in range(accounts)])
    activity, rows = random.lognormal(0, 0.7, accounts), []
    for thread in range(threads):
        chance = activity * np.where(np.arange(accounts) % rooms == thread % rooms, 1, 0.02)
        authors, first = random.choice(names, posts, p=chance / chance.sum()), len(rows)
        for place, author in enumerate(authors):
            earlier = np.arange(place)
            if across is not None:
                opposed = np.array([other[0] != author[0] for other in authors[:place]])
                wanted = earlier[opposed == (random.random() < across)]
                earlier = wanted if len(wanted) else earlier
            parent = f"p{first + random.choice(earlier)}" if place else None
            text = sentence(random, author[0], telling)
            rows.append(
                (f"p{len(rows)}", author, "reply" if place else "post", parent, thread, text)
            )
    table = pd.DataFrame(rows, columns=["id", "author", "kind", "target_id", "thread", "text"])
    return table.assign(time=pd.Timestamp("2024-01-01") + pd.to_timedelta(table.index, "h"))


def help_desk(seed=0):
    """Askers (a) begin threads and thank the helpers (b) who answer. Each kind has its words."""
    random, rows = np.random.default_rng(seed), []

    def post(author, parent, thread):
        kind, text = "reply" if parent else "post", sentence(random, author[0], 0.3)
        rows.append((f"p{len(rows)}", author, kind, parent, thread, text))
        return rows[-1][0]

    for thread in range(400):
        asker = f"a{random.integers(120)}"
        question = post(asker, None, thread)
        for helper in random.integers(40, size=2):
            post(asker, post(f"b{helper}", question, thread), thread)
    return pd.DataFrame(rows, columns=["id", "author", "kind", "target_id", "thread", "text"])


def two_audiences(seed=0):
    """Each audience answers its own hosts, who answer no one."""
    random = np.random.default_rng(seed)
    audience = random.choice(["a", "b"], 3000)
    author = np.char.add(audience, random.integers(300, size=3000).astype(str))
    host = np.char.add(audience, random.integers(1000, 1020, size=3000).astype(str))
    host[:30] = random.permutation(host[:30])
    return pd.DataFrame({"author": author, "kind": "reply", "target_author": host})


def signed_edges(flipped, seed=0, trolls=False):
    random = np.random.default_rng(seed)
    ends = random.integers(200, size=(2, 1500))
    hostile = ends[1] < 30 if trolls else (ends[0] < 80) != (ends[1] < 80)
    source, target = ([f"{'ab'[int(n < 80)]}{n}" for n in end] for end in ends)
    sign = np.where(hostile ^ (random.random(1500) < flipped), -1, 1)
    return pd.DataFrame({"source": source, "target": target, "sign": sign})


def plain_posts(seed=0, telling=0.06, accounts=150, posts=12):
    """No ties. Accounts differ more strongly by a habit that has nothing to do with sides."""
    random, rows = np.random.default_rng(seed), []
    for number in range(accounts):
        side, habit = "ab"[number % 2], "yz"[number // 2 % 2]
        for _ in range(posts):
            text = f"{sentence(random, side, telling)} {sentence(random, habit, 0.3, 4)}"
            rows.append((f"{side}{number}", text))
    return pd.DataFrame(rows, columns=["author", "text"])


def share_right(names, side):
    """Of the accounts with a side, whichever way round the two are."""
    truth, side = np.array([name[0] == "b" for name in names]), np.nan_to_num(side)
    agree = np.mean((side > 0)[side != 0] == truth[side != 0])
    return max(agree, 1 - agree)
