"""Planted graphs with known answers, and the shared real data where it is present."""

import networkx as nx
import numpy as np
import pytest

from polardash.methods.graph import largest_component
from tests.features.camps.graphs import block_ties
from tests.support import reference


def _planted(*arguments, directed=True, **options):
    source, target, block = block_ties(*arguments, **options)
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
