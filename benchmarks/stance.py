"""How often sides from text are right, with three random active accounts named a side."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd

import polardash
from benchmarks.harness import REFERENCE, Bench
from polardash.core.study import Study
from polardash.features.camps.stages import scores

_DRAWS, _NAMED, _ACTIVE_FROM = 100, 3, 10


def congress_posts() -> pd.DataFrame:
    files = sorted((REFERENCE / "data" / "congress-2020" / "tweets").glob("*.json"))
    rows = pd.DataFrame([row for file in files for row in json.loads(file.read_text("utf-8"))])
    own = rows[~rows.text.str.startswith("RT @")]
    return own.rename(columns={"screen_name": "author"})[["author", "time", "text"]]


def with_named_accounts(study: Study, is_right: pd.Series, draws: int = _DRAWS) -> np.ndarray:
    """Per draw, the share of the other active accounts that are right. No side counts as wrong."""
    data, random = study.data, np.random.default_rng(0)
    names = np.array(data.keys.to_pylist())
    truth = is_right.rename(str.lower).map({False: -1, True: 1}).reindex(names).to_numpy()
    truth = np.where(
        np.bincount(data.posts.author, minlength=len(names)) >= _ACTIVE_FROM, truth, np.nan
    )
    shares = []
    for _ in range(draws):
        left, right = (random.choice(names[truth == pole], _NAMED, False) for pole in (-1, 1))
        named = replace(study, settings=replace(study.settings, left=left, right=right))
        judged = ~np.isnan(truth) & ~np.isin(names, [*left, *right])
        shares.append(np.mean(named.get(scores).side[judged] == truth[judged]))
    return np.array(shares)


def show(what: str, posts: pd.DataFrame, is_right: pd.Series) -> None:
    shares = with_named_accounts(polardash.load(posts)._study, is_right)
    print(
        f"{what:<28} first ten draws: median {np.median(shares[:10]):.1%}, least "
        f"{shares[:10].min():.1%}; of {len(shares)}: median {np.median(shares):.1%}, "
        f"{np.sum(shares < 0.9)} under 90%"
    )


def run(bench: Bench | None = None) -> None:
    accounts = pd.read_csv(REFERENCE / "data" / "congress-2020" / "accounts.csv")
    republican = accounts.query("party in ('D', 'R')").set_index("account").party == "R"
    posts = congress_posts()
    show("Congress without reposts", posts, republican)
    show("the same, from 24 October", posts[posts.time >= "2020-10-24"], republican)
    chile = REFERENCE / "data" / "parties" / "chile-2018"
    coalition = pd.read_csv(chile / "labels.csv", index_col="account").label
    show("Chile, ChV against the rest", pd.read_csv(chile / "posts.csv.gz"), coalition == "ChV")


if __name__ == "__main__":
    run()
