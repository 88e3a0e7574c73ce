"""How often the camps and the verdict are right: `python -m benchmarks.camps [PART ...]`."""

import runpy
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score, roc_auc_score

from benchmarks.harness import REFERENCE
from polardash.features.camps.methods.model import divide
from polardash.features.verdict.methods.judgement import POLARIZED, judge
from polardash.methods.graph import Graph, sizeable_components

DATA, TOOLS = REFERENCE / "data", REFERENCE / "tools"
# None of these seeds was used while the method was chosen.
FIRST_SEED = 100
_LABELLED = {
    "graphs/conover": 2,
    "graphs/polblogs": 2,
    "parties/us-2019": 2,
    "parties/uk-2012": 3,
    "parties/ontario": 3,
}


def graph_of(ties: pd.DataFrame, directed: bool = True) -> tuple[Graph, pd.Index]:
    """From a table whose first two columns are the ends."""
    codes, names = pd.factorize(pd.concat([ties.iloc[:, 0], ties.iloc[:, 1]]), sort=True)
    weight = ties.weight.to_numpy(float) if "weight" in ties else np.ones(len(ties))
    source, target = codes.reshape(2, -1)
    graph = sizeable_components(source, target, weight, directed)
    return graph, names[graph.accounts]


def shapes() -> None:
    right: Counter[str] = Counter()
    runs = list(enumerate((0.1, 0.1, 0.3, 0.3, 0.3, 1, 1, 3), FIRST_SEED))
    for seed, scale in runs:
        made = runpy.run_path(str(TOOLS / "shapes.py"))["Shapes"](seed, scale).all()
        del made["opponents-reply"]
        for name, (posts, verdict, camps) in made.items():
            found = judge(graph_of(posts[["author", "target_author"]])[0])
            right[name] += (found.verdict, found.camps) == (verdict, camps or 0)
    for name, count in right.items():
        print(f"{name:<28} verdict and number of camps right in {count} of {len(runs)}")


def _planted(seed: int, camps: int, communities: int, crossing: float) -> pd.DataFrame:
    with TemporaryDirectory() as folder:
        plant = runpy.run_path(str(TOOLS / "plant.py"))["plant"]
        plant(Path(folder), 6000, 40_000, seed, camps, communities, crossing, "parquet")
        posts = pd.read_parquet(Path(folder, "posts.parquet"))
    return posts[posts.kind == "repost"]


def _without_camps() -> Iterator[pd.DataFrame]:
    for seed in range(FIRST_SEED, FIRST_SEED + 30):
        made = runpy.run_path(str(TOOLS / "shapes.py"))["Shapes"](seed, (0.02, 0.1, 0.3)[seed % 3])
        yield from (
            made.camps((1,)),
            made.with_star(made.camps((1,))),
            made.with_ring(made.camps((1,))),
        )
    for seed in range(FIRST_SEED, FIRST_SEED + 10):
        yield _planted(seed, 2, (2, 40)[seed % 2], 0.5)


def nulls() -> None:
    graphs = (graph_of(posts[["author", "target_author"]])[0] for posts in _without_camps())
    print("Without camps:", dict(Counter(judge(graph).reason for graph in graphs)))


def planted() -> None:
    for camps in (2, 3, 5):
        made = (_planted(seed, camps, 40, 0.05) for seed in range(FIRST_SEED, FIRST_SEED + 6))
        found = (judge(graph_of(posts[["author", "target_author"]])[0]) for posts in made)
        print(f"{camps} planted camps:", dict(Counter((one.reason, one.camps) for one in found)))


def finland() -> None:
    """Sorted by label and name, every second hashtag is held out."""
    table = pd.read_csv(DATA / "graphs/finland.labels.csv")
    tag = table.file.str.split("_").str[0].str.lower()
    held_out = [name for _, name in sorted(set(zip(table.controversial, tag, strict=True)))[1::2]]
    files = (pd.read_csv(DATA / "graphs/finland" / name, dtype=str) for name in table.file)
    found = [judge(graph_of(ties, directed=False)[0]) for ties in files]
    table["separation"] = np.nan_to_num([one.polarization for one in found])
    table["polarized"] = [one.verdict == POLARIZED for one in found]
    for held, part in table.groupby(tag.isin(held_out)):
        hits = part.groupby("controversial").polarized.agg(["sum", "size"]).to_numpy()
        print(
            f"Finland, {'held out' if held else 'development'}: AUC "
            f"{roc_auc_score(part.controversial, part.separation):.3f}; polarized on "
            f"{hits[1, 0]} of {hits[1, 1]} controversial and {hits[0, 0]} of {hits[0, 1]} others"
        )


def parties() -> None:
    sets = [(f"{name}/edges.csv", f"{name}/labels.csv", count) for name, count in _LABELLED.items()]
    for ties, labels, count in [
        *sets,
        ("bundestag-2019/follows.csv", "bundestag-2019/accounts.csv", 6),
    ]:
        graph, names = graph_of(pd.read_csv(DATA / ties, dtype=str))
        label = pd.read_csv(DATA / labels, dtype=str).set_index("account").iloc[:, 0].reindex(names)
        known = label.notna().to_numpy()
        camp = divide(graph, count).camp[known]
        counts = pd.crosstab(camp, label[known].to_numpy()).drop(-1, errors="ignore")
        print(
            f"{Path(ties).parent.name:<16} {judge(graph).camps} camps found; with {count} given, "
            f"AMI {adjusted_mutual_info_score(label[known], camp):.3f}, and "
            f"{counts.max(axis=1).sum() / known.sum():.2%} in their party's camp"
        )


PARTS = {part.__name__: part for part in (shapes, nulls, planted, finland, parties)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
