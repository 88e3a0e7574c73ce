"""Graphs with known camps, and the things that used to hide or fake them."""

import numpy as np
import pandas as pd

from polardash.methods.graph import sizeable_components


def block_ties(shares=(1, 1), crossing=0.1, nodes=1500, degree=8, seed=0):
    """Heavy-tailed blocks: sources, targets and each node's block. Some ties ignore the blocks."""
    random = np.random.default_rng(seed)
    block = random.choice(len(shares), nodes, p=np.divide(shares, sum(shares)))
    fame = np.minimum(random.pareto(1.5, nodes) + 0.2, nodes / 30)
    source = random.integers(nodes, size=int(nodes * degree / 2))
    target = random.choice(nodes, len(source), p=fame / fame.sum())
    loyal = random.random(len(source)) >= crossing
    for label in range(len(shares)):
        chosen, appeal = loyal & (block[source] == label), fame * (block == label)
        target[chosen] = random.choice(nodes, chosen.sum(), p=appeal / appeal.sum())
    return source, target, block


def with_star(source, target, block, fans=6000):
    """One more node, reposted by `fans` new ones and by 100 of the old."""
    star = len(block)
    senders = np.r_[star + 1 + np.arange(fans), np.arange(100)]
    block = np.r_[block, np.full(fans + 1, -1)]
    return np.r_[source, senders], np.r_[target, np.full(len(senders), star)], block


def with_ring(source, target, block, size=150):
    """New nodes that repost half of each other, and a few of the old."""
    one, other = np.nonzero(np.random.default_rng(0).random((size, size)) < 0.5)
    source = np.r_[source, len(block) + one, len(block) + np.arange(20)]
    target = np.r_[target, len(block) + other, np.arange(20)]
    return source, target, np.r_[block, np.full(size, -1)]


def as_graph(source, target, block, directed=True):
    graph = sizeable_components(source, target, np.ones(len(source)), directed)
    return graph, block[graph.accounts]


def planted(*arguments, directed=True, **options):
    return as_graph(*block_ties(*arguments, **options), directed)


def as_posts(source, target, block, kind="repost"):
    """Accounts are called after their block: c0_17."""
    names = np.array([f"c{label}_{number}" for number, label in enumerate(block)])
    return pd.DataFrame({"author": names[source], "kind": kind, "target_author": names[target]})
