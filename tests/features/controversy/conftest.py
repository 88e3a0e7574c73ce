"""Planted graphs with known answers, and the shared real data where it is present."""

import networkx as nx
import numpy as np
import pytest

from polardash.methods.graph import largest_component
from tests.support import reference


def _planted(shares=(1, 1), crossing=0.1, nodes=1500, degree=8, seed=0, directed=True):
    """Heavy-tailed blocks. A `crossing` share of the ties ignores them."""
    random = np.random.default_rng(seed)
    block = random.choice(len(shares), nodes, p=np.divide(shares, sum(shares)))
    fame = np.minimum(random.pareto(1.5, nodes) + 0.2, nodes / 30)
    source = random.integers(nodes, size=int(nodes * degree / 2))
    target = random.choice(nodes, len(source), p=fame / fame.sum())
    loyal = random.random(len(source)) >= crossing
    for label in range(len(shares)):
        chosen, appeal = loyal & (block[source] == label), fame * (block == label)
        target[chosen] = random.choice(nodes, chosen.sum(), p=appeal / appeal.sum())
    graph = largest_component(source, target, np.ones(len(source)), directed)
    return graph, block[graph.accounts]


def _from_networkx(network):
    source, target = np.array(list(network.edges), int).reshape(-1, 2).T
    return largest_component(source, target, np.ones(len(source)), network.is_directed())


@pytest.fixture(scope="session")
def planted():
    return _planted


@pytest.fixture(scope="session")
def from_networkx():
    return _from_networkx


@pytest.fixture(scope="session")
def karate():
    """The club's ties and its two factions."""
    network = nx.karate_club_graph()
    side = np.array([network.nodes[node]["club"] == "Officer" for node in range(34)])
    return _from_networkx(network).weights, side


@pytest.fixture(scope="session")
def shared():
    return reference("data").parent
