"""The core study against twitter-explorer 0.7.3's load, graph, Louvain and HTML export.

Set TWITTER_EXPLORER to the Python of an environment that has it; it is no dependency of polardash.
"""

import os

import pandas as pd

from benchmarks.core import core_study
from benchmarks.harness import Bench, timed, typical

_STUDY = """
import sys
from twitterexplorer.helpers import load_data
from twitterexplorer.networks import InteractionNetwork
network = InteractionNetwork()
network.build_network(load_data(sys.argv[1]), "retweet")
network.reduce_network(giant_component=True)
network.community_detection(louvain=True, leiden=False)
network.build_d3dict()
network.write_html(sys.argv[2])
"""
_UNUSED = (
    "to_username to_userid to_tweetid quoted_id quoted_user quoted_user_id hashtags "
    "mentioned_names mentioned_ids"
)


def run(bench: Bench) -> None:
    if not (python := os.environ.get("TWITTER_EXPLORER")):
        return
    posts = pd.read_csv(bench.files["posts"], dtype=str)
    reposts = posts.where(posts.kind == "repost")
    twitwi = {
        "id": posts.id,
        "timestamp_utc": pd.to_datetime(posts.time).dt.as_unit("s").astype(int),
        "text": posts.text,
        **dict.fromkeys(("user_id", "user_screen_name", "user_name"), posts.author),
        **dict.fromkeys(("retweeted_user", "retweeted_user_id"), reposts.target_author),
        "retweeted_id": reposts.target_id,
        "lang": "en",
        "user_followers": 0,
        "user_friends": 0,
        "collected_via": "api",
        **dict.fromkeys(_UNUSED.split()),
    }
    pd.DataFrame(twitwi).to_csv(path := bench.folder / "twitwi.csv", index=False)
    theirs = timed([python, "-c", _STUDY, path, path.with_suffix(".html")])
    ours = typical([first.then(second) for first, second in core_study(bench)])
    more = f"{theirs.megabytes:.0f} MB; {theirs.seconds / ours.seconds:.1f} times the core study"
    bench.report("twitter-explorer", theirs.seconds, more)
