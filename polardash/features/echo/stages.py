"""Stages for echo chambers: diets, the traits that roles are compared on, and their prediction."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.core.dataset import NONE, REPOST, Dataset
from polardash.core.privacy import fixed_terms
from polardash.core.stage import stage
from polardash.errors import InputError, Unavailable
from polardash.features.camps.source_stages import SharedLinks
from polardash.features.camps.stages import Scores
from polardash.features.echo.methods import chambers
from polardash.features.echo.methods.role_prediction import Accuracy, cross_validate
from polardash.features.text.methods.tokens import Terms
from polardash.features.text.stages import WordKinds
from polardash.features.text.word_kinds import HASHTAG, WORD
from polardash.features.ties.stages import Graph
from polardash.methods.centrality import Centrality
from polardash.methods.clustering import local_clustering
from polardash.methods.graph import adjacency

PAPER_DELTA = 0.3
# Follows that place fewer accounts than this give way to reposts, if those place more.
_ENOUGH_ACCOUNTS = 30
_NETWORK_TRAITS = ("pagerank", "degree", "clustering")


@dataclass(frozen=True)
class Diets:
    """`consumption` is by "follows", "reposts" or both, the default first."""

    production: chambers.Diet
    consumption: dict[str, chambers.Diet]

    def consumed(self, source: str) -> chambers.Diet:
        if source and source not in self.consumption:
            raise InputError(f"Consumption comes from {' or '.join(self.consumption)} here.")
        return self.consumption[source or next(iter(self.consumption))]

    def deltas(self, source: str) -> dict[str, float]:
        """The thresholds by name, the default first.

        That is the paper's 0.3, or the next at which a fifth are consumers: a list that rates few
        sites as extreme would otherwise make every partisan a gatekeeper.
        """
        leaning = self.consumed(source).mean[~np.isnan(self.production.mean)]
        fifth = np.nanquantile(np.minimum(leaning, 1 - leaning), 0.2)
        default = next(
            (d for d in chambers.THRESHOLDS if d >= max(fifth, PAPER_DELTA)),
            chambers.THRESHOLDS[-1],
        )
        return {f"{delta:g}": delta for delta in (default, *chambers.THRESHOLDS)}


@stage("Comparing what accounts post and receive", text=fixed_terms)
def diets(data: Dataset, shared_links: SharedLinks) -> Diets:
    production, reposts = chambers.diet(shared_links.own), data.ties("repost")
    consumption, placed = {}, {}
    for name, (reader, source) in {
        "follows": data.follows,
        "reposts": (reposts.source, reposts.target),
    }.items():
        shape = (data.account_count,) * 2
        sources = sparse.csr_array(
            ((reader != source).astype(float), (reader, source)), shape
        ).sign()
        consumption[name] = chambers.diet(chambers.received(sources, shared_links.own))
        placed[name] = int(np.count_nonzero(~np.isnan(production.mean + consumption[name].mean)))
    order = sorted(consumption, key=lambda name: -min(placed[name], _ENOUGH_ACCOUNTS))
    if not placed[order[0]]:
        raise Unavailable(
            "No account both wrote three rated links and follows or reposts accounts that did. "
            "A longer list of rated domains, or more posts would help."
        )
    return Diets(production, {name: consumption[name] for name in order if placed[name]})


@stage("Describing accounts", text=fixed_terms)
def account_traits(
    data: Dataset, graph: Graph, centralities: Centrality, scores: Scores | None = None
) -> dict[str, np.ndarray]:
    """The traits that the data has, each with a value per account."""
    count, posts, ties = data.account_count, data.posts, adjacency(graph.weights)
    in_graph = centralities.pagerank, np.diff(ties.indptr).astype(float), local_clustering(ties)
    traits = {
        n: graph.per_account(v, count) for n, v in zip(_NETWORK_TRAITS, in_graph, strict=True)
    }
    # Not the combined score: links go into that, and they define the roles.
    if scores and (polarity := scores.source("follows") or scores.source("network")):
        traits[f"polarity_{polarity.name}"] = np.abs(polarity.values)

    own = np.flatnonzero((posts.kind != REPOST) & (posts.text != NONE))
    reposts = data.ties("repost")
    reposts = reposts.where(posts.text[reposts.post] != NONE)
    copies = sparse.csr_array(
        (reposts.weight, (reposts.target, posts.text[reposts.post])),
        (count, max(len(data.texts), 1)),
    )
    reactions = {
        "repost": copies[posts.author[own], posts.text[own]] if len(own) else own,
        "like": posts.likes[own],
    }
    for name, per_post in reactions.items():
        known = ~np.isnan(per_post)
        if per_post[known].any():
            author = posts.author[own][known]
            written = np.bincount(author, minlength=count)
            for measure, values in (("rate", per_post[known] > 0), ("volume", per_post[known])):
                traits[f"{name}_{measure}"] = np.bincount(author, values, count) / np.where(
                    written, written, np.nan
                )
    return traits


@stage("Predicting partisans and gatekeepers", text=fixed_terms)
def role_accuracy(
    data: Dataset,
    diets: Diets,
    account_traits: dict[str, np.ndarray],
    terms: Terms,
    word_kinds: WordKinds,
    option_delta: str,
    option_consumption: str,
    seed: int,
) -> dict[str, Accuracy]:
    consumption = diets.consumed(option_consumption).mean
    deltas = diets.deltas(option_consumption)
    if option_delta and option_delta not in deltas:
        raise InputError(f"“delta” must be one of {', '.join(deltas)}.")
    groups = chambers.roles(
        diets.production.mean, consumption, deltas[option_delta or next(iter(deltas))]
    )
    posts = data.posts
    own = (
        (posts.kind != REPOST)
        & (posts.text != NONE)
        & ~np.isnan(diets.production.mean[posts.author])
    )
    written = sparse.csr_array(
        (np.ones(own.sum()), (posts.author[own], posts.text[own])),
        (data.account_count, len(data.texts)),
    )
    # Links define the roles, so neither they nor the outlets' names may be features.
    outlets = {domain.partition(".")[0] for domain in data.domains["domain"].to_pylist()}
    is_outlet = pc.is_in(pc.utf8_ltrim(terms.words, "#"), pa.array(outlets, terms.words.type))
    usable = np.isin(word_kinds.kind, (WORD, HASHTAG)) & ~is_outlet.to_numpy(zero_copy_only=False)
    words = (
        written @ terms.by_word[:, usable]
        if usable.any()
        else sparse.csr_array((data.account_count, 1))
    )
    network = np.column_stack([account_traits[name] for name in _NETWORK_TRAITS])
    return {
        role: cross_validate(network, words, groups[role], groups[rest], seed)
        for role, rest in chambers.CONTRASTS.items()
    }
