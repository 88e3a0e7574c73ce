"""From 300 labelled posts, how often the 95% interval holds the true share."""

import numpy as np
import pandas as pd

import polardash
from benchmarks.harness import REFERENCE, Bench

LABELLED, DRAWS = 300, 100


def run(bench: Bench) -> None:
    coverage("attacks", DRAWS)
    coverage("crises", DRAWS // 20)


def coverage(name: str, draws: int) -> None:
    folder = REFERENCE / "data" / "texts" / name
    posts = pd.read_csv(folder / "posts.csv.gz", dtype=str)
    truth = posts.id.map(pd.read_csv(folder / "labels.csv", dtype=str).set_index("id").label)
    held, widths, accuracy = [], [], []
    for draw in range(draws):
        given = posts.assign(given=truth.sample(LABELLED, random_state=draw))
        conversation = polardash.load(given, post_labels="given")
        table = (
            conversation.table("label_shares").query("group == 'All posts'").set_index("category")
        )
        share = truth.value_counts(normalize=True)
        held.append(
            np.mean(
                [n in table.index and table.low[n] <= s <= table.high[n] for n, s in share.items()]
            )
        )
        widths.append((table.high - table.low).mean())
        accuracy.append(conversation.table("label_accuracy").accuracy.iloc[-1])
    print(
        f"{name}: {np.mean(held):.1%} of intervals hold in {draws} draws, "
        f"{np.nanmean(widths):.3f} wide; held-out accuracy {np.mean(accuracy):.1%}"
    )
