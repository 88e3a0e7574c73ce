"""Hostility on real data: the gaps that should and should not show, and the model's speed.

The model is downloaded once, and reads about 12,000 texts in all.
"""

import time

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import polardash
from benchmarks.harness import REFERENCE, Bench
from polardash.features.camps.camp_stages import account_camps
from polardash.features.hostility.hostile_counts import exchanges
from polardash.features.hostility.model_scores import hostile_log_odds
from polardash.models.toxicity import ToxicityModel

DATA = REFERENCE / "data"
_TIMED, _CHECKED = 300, 1500


def congress(**settings: str) -> polardash.Conversation:
    folder = DATA / "congress-2020"
    return polardash.load(folder / "tweets", accounts=folder / "accounts.csv", **settings)


def run(bench: Bench) -> None:
    _attacks()
    _model_on_congress(bench)


def _attacks() -> None:
    folder = DATA / "texts" / "attacks"
    truth = pd.read_csv(folder / "labels.csv").set_index("id").label
    for source in ("lexicon", "model"):
        posts = polardash.load(folder / "posts.csv.gz", hostility=source).table("posts")
        score = posts.set_index("id").hostility[truth.index]
        auc = roc_auc_score(truth, score.fillna(score.median()))
        print(f"attacks, {source}: AUC {auc:.3f}, with {score.isna().sum()} unscored at the median")


def _model_on_congress(bench: Bench) -> None:
    conversation = congress(labels="party", left="D", right="R", hostility="model")
    study, random = conversation._study, np.random.default_rng(0)
    study.get(account_camps)
    started = time.perf_counter()
    table = conversation.table("hostility_gap")
    seconds = time.perf_counter() - started
    print(conversation.finding("hostility_gap"))

    model, data = ToxicityModel(), study.data
    started = time.perf_counter()
    model.read(data.texts.take(random.choice(len(data.texts), _TIMED, False)).to_pylist())
    every = (time.perf_counter() - started) * len(data.texts) / _TIMED
    note = f"{every / seconds:.0f} times as fast as every text ({every:.0f} s, from {_TIMED})"
    bench.report("hostility by the model, Congress", seconds, note)

    pairs = exchanges(study)
    for camp, row in enumerate(table.to_dict("records"), 1):
        for key, crossing in (("to_own", False), ("to_others", True)):
            chosen = (
                pairs.between_camps & (pairs.source_camp == camp) & (pairs.crossing == crossing)
            )
            posts = random.permutation(np.unique(pairs.post[chosen]))[:_CHECKED]
            texts = data.texts.take(data.posts.text[posts]).to_pylist()
            share = np.mean(hostile_log_odds(*model.read(texts)) >= 0)
            print(
                f"{row['camp']} {key}: stated {row[key]:.3f} ({row[f'{key}_low']:.3f} to "
                f"{row[f'{key}_high']:.3f}), and {share:.3f} on {len(posts)} posts read afresh"
            )
