from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from polardash.features.controversy.methods.band import compare
from polardash.features.controversy.methods.estimate import Estimate
from polardash.features.controversy.methods.nulls import against_null
from polardash.features.controversy.methods.rewiring import distinct_ties, rewired_ties
from polardash.features.controversy.methods.splits import SPLITS, split
from polardash.methods.graph import adjacency


@pytest.mark.parametrize("directed", [True, False])
def test_rewiring_keeps_degrees_and_weights_and_little_else(planted, directed):
    graph, block = planted(nodes=200, directed=directed)
    before, after = distinct_ties(graph), rewired_ties(graph, 1)
    if directed:
        assert all(sorted(old) == sorted(new) for old, new in zip(before, after, strict=True))
    else:
        assert sorted(np.concatenate(before[:2])) == sorted(np.concatenate(after[:2]))
    source, target, _ = after
    pairs = set(map(tuple if directed else frozenset, zip(source, target, strict=True)))
    assert len(pairs) == len(source) and (source != target).all()
    assert np.mean(block[source] != block[target]) > 0.4


def test_camps_stand_above_the_band_and_chance_does_not(planted):
    assert all(one.observed > one.null_high for one in against_null(planted()[0], draws=8))
    assert all(abs(one.excess) < 0.1 for one in against_null(planted(crossing=1)[0], draws=8))


def test_threads_give_the_same_draws(planted):
    graph, _ = planted(nodes=300)
    with ThreadPoolExecutor(2) as pool:
        threaded = against_null(graph, ["rwc"], draws=4, mapper=pool.map)
    assert np.array_equal(threaded[0].draws, against_null(graph, ["rwc"], draws=4)[0].draws)


def test_band_is_a_prediction_interval_over_the_defined_draws():
    compared = compare("x", Estimate(5), np.array([1, 2, np.nan, 3]))
    assert (compared.null_mean, compared.excess) == (2, 3)
    assert compared.null_high == pytest.approx(2 + 4.3027 * np.sqrt(4 / 3), abs=1e-3)


@pytest.mark.parametrize("method", SPLITS)
def test_splits_recover_planted_sides(planted, method):
    graph, block = planted(crossing=0.05)
    agreement = np.mean(split(adjacency(graph.weights), method) == (block == 1))
    assert max(agreement, 1 - agreement) > 0.9
