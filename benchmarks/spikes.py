"""The spike rule on data that had no part in choosing it."""

from pathlib import Path

import numpy as np
import pandas as pd

import polardash
from benchmarks.harness import REFERENCE, Bench, plant

_SEEDS, _BURSTS = range(11, 19), 20


def run(bench: Bench) -> None:
    planted(bench.folder / "spikes")
    for share in (0.25, 0.5):
        added(share)


def planted(folder: Path) -> None:
    """Each conversation has one spike, from 10 to 14 February."""
    found = others = 0
    for seed in _SEEDS:
        plant(folder / str(seed), "small", seed)
        spikes = polardash.load(folder / str(seed) / "posts.csv").table("spikes")
        right = spikes.start.str.startswith("2024-02-10") & spikes.end.str.startswith("2024-02-14")
        found, others = found + right.sum(), others + (~right).sum()
    print(f"Planted spikes: {found} of {len(_SEEDS)} found to the day, and {others} others")


def added(share: float) -> None:
    """Two hours that add this share of an average day to three months of real posts."""
    posts = polardash.load(REFERENCE / "data/parties/chile-2018/posts.csv.gz").table("posts")
    posts, random, found = posts[["author", "time"]], np.random.default_rng(0), 0
    size = round(share * len(posts) / (posts.time.max() - posts.time.min()).days)
    for start in posts.time.sample(_BURSTS, random_state=random).dt.floor("h"):
        offsets = pd.to_timedelta(random.integers(7200, size=size), "s")
        burst = posts.sample(size, random_state=random).assign(time=start + offsets)
        spikes = polardash.load(pd.concat([posts, burst])).table("spikes")
        begins, ends = (pd.to_datetime(spikes[end], utc=True) for end in ("start", "end"))
        found += ((begins < start + pd.Timedelta(hours=2)) & (ends > start)).any()
    print(f"Bursts of {share:.0%} of a day's posts: {found} of {_BURSTS} found")
