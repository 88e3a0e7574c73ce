"""Sides from replies at `event` size, and how often they are right on labelled debates."""

import time

import numpy as np
import pandas as pd

import polardash
from benchmarks.harness import REFERENCE, Bench
from polardash.core.study import Study
from polardash.features.debates.stages import debate
from polardash.features.text.stages import terms
from polardash.readers import read_dataset

_THREAD, _ACROSS, _TRIES = 50, 0.8, 6
_SEEDS = range(5)


def as_debate(posts: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """The same authors and texts as threads of replies, mostly to the other side; and the sides.

    Some posts gain a word of their side, so that words have their full part in the work.
    """
    random, rows = np.random.default_rng(0), np.arange(len(posts))
    author, names = pd.factorize(posts.author)
    sides = random.random(len(names)) < 0.45
    side, place = sides[author], rows % _THREAD
    earlier = (rows - place)[:, None] + (random.random((len(rows), _TRIES)) * place[:, None]) // 1
    wanted = side ^ (random.random(len(rows)) < _ACROSS)
    parent = earlier[rows, (side[earlier.astype(int)] == wanted[:, None]).argmax(axis=1)]
    word = np.where(random.random(len(rows)) < 0.4, np.where(side, " #yes", " #no"), "")
    replies = posts[["author", "time"]].assign(
        id=rows,
        kind=np.where(place, "reply", "post"),
        target_id=pd.array(np.where(place, parent, np.nan), "Int64"),
        text=random.permutation(posts.text.fillna("").to_numpy()) + word,
    )
    return replies, pd.Series(sides, names)


def share_right(side: pd.Series, truth: pd.Series) -> float:
    """Whichever way round the sides are. An account without a side counts as wrong."""
    side, pole = side.reindex(truth.index), np.where(truth, 1, -1)
    return max(float(np.mean(side * turn * pole > 0)) for turn in (-1, 1))


def time_reply_sides(bench: Bench) -> None:
    replies, truth = as_debate(pd.read_csv(bench.files["posts"], dtype=str))
    replies.to_parquet(file := bench.folder / "replies.parquet")
    study = Study(read_dataset([file]))
    started = time.perf_counter()
    study.get(terms)
    indexed = time.perf_counter()
    found = study.get(debate)
    done = time.perf_counter()
    assert found.sides is not None
    lean = pd.Series(found.sides.lean, study.data.handles.to_pylist())
    right = share_right(lean, truth)
    note = f"{right:.1%} of all accounts right, words {'used' if found.sides.uses_words else 'not'}"
    bench.report("reply sides, with the test on hidden ties", done - indexed, note)
    bench.report("the same, with indexing the words", done - started)


def accuracy_on_debates() -> None:
    means = []
    for folder in sorted((REFERENCE / "data" / "debates").iterdir()):
        truth = pd.read_csv(folder / "labels.csv", index_col="account").label == "for"
        posts = pd.read_csv(folder / "posts.csv.gz", dtype=str)
        target = posts.target_id.map(posts.set_index("id").author)
        replies = target.notna() & (target != posts.author)
        ties = pd.concat([posts.author[replies], target[replies]]).value_counts()
        active, shares, verdicts = truth[ties.reindex(truth.index) >= 5], [], []
        for seed in _SEEDS:
            talk = polardash.load(folder / "posts.csv.gz", seed=seed)
            score = talk.table("accounts").set_index("account").score
            shares.append([share_right(score, some) for some in (active, truth)])
            verdicts.append(talk.table("verdict").reason[0])
        means.append(np.array(shares)[:, 0])
        print(
            f"{folder.name:<26} five or more replies: {shares[0][0]:.1%} "
            f"({means[-1].min():.1%} to {means[-1].max():.1%} by seed), all: {shares[0][1]:.1%}, "
            f"a debate with {verdicts.count('debate')} of {len(_SEEDS)} seeds"
        )
    print("mean of the four, by seed:", *(f"{mean:.1%}" for mean in np.mean(means, axis=0)))


def run(bench: Bench) -> None:
    time_reply_sides(bench)
    accuracy_on_debates()


if __name__ == "__main__":
    accuracy_on_debates()
