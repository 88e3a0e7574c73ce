"""Structural measures beside their degree-preserving null, split afresh at each draw.

Salloum, Chen and Kivelä (arXiv 2101.07009) showed that the measures are high on random graphs too.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from polardash.features.controversy.methods.band import Comparison, compare
from polardash.features.controversy.methods.estimate import Estimate
from polardash.features.controversy.methods.measures import CHEAP_MEASURES, evaluate
from polardash.features.controversy.methods.rewiring import rewire
from polardash.methods.graph import Graph

# Large graphs' draws cost more and differ less, so they get fewer.
MOST_DRAWS, FEWEST_DRAWS = 20, 3
TIES_ACROSS_DRAWS = 600_000


def default_draws(graph: Graph) -> int:
    return int(np.clip(TIES_ACROSS_DRAWS // max(graph.edges, 1), FEWEST_DRAWS, MOST_DRAWS))


def null_draw(graph: Graph, names: Sequence[str], method: str, draw_seed: int) -> list[Estimate]:
    """Rewire, split and score once. The result depends on the arguments alone."""
    return evaluate(rewire(graph, draw_seed), names, method, draw_seed)


def _run(
    graph: Graph, names: Sequence[str], method: str, work: Callable[..., list[Estimate]]
) -> list[Estimate]:
    return work(graph, names, method)


def against_null(
    graph: Graph,
    names: Sequence[str] = CHEAP_MEASURES,
    method: str = "default",
    seed: int = 0,
    draws: int | None = None,
    mapper: Callable[..., Iterable] = map,
) -> list[Comparison]:
    """Each named measure with its null's mean and band. `mapper` may be a pool's `map`."""
    draws = default_draws(graph) if draws is None else draws
    draw_seeds = np.random.default_rng(seed).integers(2**31, size=draws).tolist()
    draws_to_make = [partial(null_draw, draw_seed=draw_seed) for draw_seed in draw_seeds]
    work = [partial(evaluate, seed=seed), *draws_to_make]
    observed, *nulls = mapper(partial(_run, graph, names, method), work)
    return [
        compare(name, observed[column], np.array([null[column].value for null in nulls]))
        for column, name in enumerate(names)
    ]
