"""Import and coordination, against QUT's coordination-network-toolkit 1.5.2, and on viral posts.

Set COORDINATION_TOOLKIT to the toolkit's `compute_networks`; it is no dependency of polardash.
"""

import os
from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Bench, Run, timed, typical

_NETWORKS = ("co_retweet", "co_link", "co_similar_tweet")


def ours(bench: Bench, posts: Path, name: str) -> Run:
    """From an empty workspace, as whole processes."""
    runs = [
        bench.polardash(home, "import", "planted", posts).then(
            bench.polardash(home, "export", "planted", "coordinated")
        )
        for home in (f"{name}{n}" for n in range(bench.repeats))
    ]
    return typical(runs)


def theirs(bench: Bench, toolkit: str) -> Run:
    """Writing the file in its layout is not counted."""
    posts = pd.read_csv(bench.files["posts"], dtype=str)
    layout = {
        "message_id": posts.id,
        "user_id": posts.author,
        "username": posts.author,
        "repost_id": posts.target_id.where(posts.kind == "repost"),
        "reply_id": posts.target_id.where(posts.kind == "reply"),
        "message": posts.text,
        "timestamp": pd.to_datetime(posts.time).dt.as_unit("s").astype(int),
        "urls": posts.text.str.findall(r"https?://\S+").str.join(" "),
    }
    pd.DataFrame(layout).to_csv(path := bench.folder / "toolkit.csv", index=False)
    start = [toolkit, path.with_suffix(".db")]
    rule = ["--time_window=60", "--min_edge_weight=2"]
    steps = [["preprocess", path], *(["compute", network, *rule] for network in _NETWORKS)]
    return reduce(Run.then, (timed([*start, *step]) for step in steps))


def write_viral(path: Path, reposts: int) -> Path:
    """Three posts, each reposted within an hour by the same accounts, so that all could pair up."""
    days = 86400 * np.arange(3)[:, None]
    seconds = days + np.random.default_rng(0).integers(3600, size=(3, reposts))
    rows = {
        "id": np.arange(3 * reposts),
        "author": np.tile([f"fan{n}" for n in range(reposts)], 3),
        "time": pd.to_datetime(1_700_000_000 + seconds.ravel(), unit="s"),
        "kind": "repost",
        "target_id": np.repeat(["first", "second", "third"], reposts),
    }
    pd.DataFrame(rows).to_csv(path, index=False)
    return path


def run(bench: Bench) -> None:
    own = ours(bench, bench.files["posts"], "coordination")
    bench.report("import + coordination", own.seconds, f"{own.megabytes:.0f} MB")
    if bench.size != "event":
        return
    if toolkit := os.environ.get("COORDINATION_TOOLKIT"):
        other = theirs(bench, toolkit)
        more = f"{other.megabytes:.0f} MB; polardash takes {own.seconds / other.seconds:.2f} of it"
        bench.report("coordination-network-toolkit", other.seconds, more)
    for reposts in (100_000, 400_000):
        viral = ours(bench, write_viral(bench.folder / "viral.csv", reposts), f"viral{reposts}-")
        what = f"three posts of {reposts:,} reposts in an hour"
        bench.report(what, viral.seconds, f"{viral.megabytes:.0f} MB")
