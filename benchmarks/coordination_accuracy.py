"""How much of planted campaigns is found, and how much is found where nothing was planted.

python -m benchmarks.coordination_accuracy [campaigns] [event] [nothing] [rings] [--seed N]
"""

import argparse
import itertools
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import polardash
from benchmarks.harness import REFERENCE, plant

BASES = ("groko-2018", "brexit-2020", "user-2019", "user-2018", "us-debate-2020")
MEMBERS, DELAYS = (20, 40, 80), (10, 60, 300, 600)


def one_campaign(base: pd.DataFrame, seed: int, members: int, delay: int) -> dict[str, float]:
    """The least share of a campaign in its own group, and the share of others that are flagged."""
    posts, truth = import_module("campaign").plant(
        base, np.random.default_rng(seed), members, delay
    )
    town = polardash.load(posts.assign(time=posts.time.dt.floor("s")))
    found = town.table("coordinated").merge(truth, how="left")
    overlap = pd.crosstab(found.campaign, found.group)
    separate = overlap.idxmax(axis=1).nunique() == 3
    return {
        "least found": overlap.max(axis=1).min() / members if separate else 0,
        "mean found": overlap.max(axis=1).sum() / len(truth),
        "others flagged": found.campaign.isna().sum() / (town.receipt["authors"] - len(truth)),
    }


def campaigns(name: str, path: Path, seed: int, cases: list[tuple[int, int]]) -> None:
    base = pd.read_csv(path, dtype=str)
    runs = pd.DataFrame([one_campaign(base, seed + n, *case) for n, case in enumerate(cases)])
    print(
        f"{name}: all three at 90% or more in {(runs['least found'] >= 0.9).sum()} of {len(runs)} "
        f"runs (least {runs['least found'].min():.0%}, mean {runs['mean found'].mean():.1%}); "
        f"at most {runs['others flagged'].max():.2%} of the other authors flagged",
        flush=True,
    )


def nothing(folder: Path, seed: int, size: str) -> None:
    clean = 0
    for n in range(20):
        plant(folder, size, seed + n)
        clean += polardash.load(folder / "posts.csv").table("coordinated").empty
    print(f"plant.py {size} without a campaign: no group in {clean} of 20 seeds", flush=True)


def rings(seed: int) -> None:
    for scale in (0.3, 1.0, 2.0):
        right = 0
        every = import_module("shapes").Shapes(seed, scale).all().values()
        shapes = [posts for posts, _, _ in every if (posts.kind == "repost").any()]
        for posts in shapes:
            found = polardash.load(posts).table("coordinated")
            ring = set(posts.author[posts.author.str.startswith("ring")])
            right += set(found.account) == ring and found.group.nunique() <= 1
        print(f"shapes.py at scale {scale}: just the ring in {right} of {len(shapes)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["campaigns", "event", "nothing", "rings"])
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--size", default="small", help="of the data without a campaign")
    given = parser.parse_args()
    sys.path.insert(0, str(REFERENCE / "tools"))
    with TemporaryDirectory() as scratch:
        if "campaigns" in given.parts:
            for place, name in enumerate(BASES):
                path = REFERENCE / "data" / "events" / name / "posts.csv.gz"
                cases = list(itertools.product(MEMBERS, DELAYS))
                campaigns(name, path, given.seed + 100 * place, cases)
        if "event" in given.parts:
            plant(Path(scratch), "event", given.seed)
            cases = [(40, 10), (40, 600), (20, 600), (80, 300)]
            campaigns("plant.py event", Path(scratch, "posts.csv"), given.seed, cases)
        if "nothing" in given.parts:
            nothing(Path(scratch), given.seed, given.size)
        if "rings" in given.parts:
            rings(given.seed)
