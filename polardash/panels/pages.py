"""The pages, in the order of the reader's questions. Each leads with its first finding."""

from contextlib import suppress
from dataclasses import dataclass

from polardash.errors import InputError, Unavailable
from polardash.panels import (
    communities,
    contrast,
    distributions,
    influence,
    mixing,
    network,
    overview,
    posts,
    profile,
    receipt,
    scores,
    words,
)
from polardash.panels.panel import Panel
from polardash.pipeline.scores import community_leanings
from polardash.pipeline.study import Study


@dataclass(frozen=True)
class Page:
    name: str
    question: str
    panels: tuple[Panel, ...]
    listed: bool = True

    @property
    def title(self) -> str:
        return self.name.replace("-", " ").capitalize()


_HOW, _WHO, _WHAT, _DATA = "How polarized?", "Between whom?", "About what?", "From what data?"
_ALL = (
    Page(
        "overview",
        _HOW,
        (overview.glance, overview.activity, influence.side_leaders, contrast.distinctive_words),
    ),
    Page(
        "scores",
        _HOW,
        (
            scores.score_distribution,
            mixing.mixing_matrix,
            mixing.score_pairs,
            scores.loadings,
            mixing.permutation_test,
            scores.score_sources,
        ),
    ),
    Page(
        "communities",
        _WHO,
        (communities.community_diversity, communities.communities, communities.resolution_sweep),
    ),
    Page("network", _WHO, (network.network_graph, network.network_nodes)),
    Page(
        "influence",
        _WHO,
        (
            influence.side_leaders,
            influence.leaderboard,
            distributions.degree_distribution,
            distributions.hub_distribution,
            influence.community_reach,
            influence.crossover,
        ),
    ),
    Page(
        "account",
        _WHO,
        (profile.profile, profile.profile_scores, profile.profile_ties, profile.profile_posts),
        listed=False,
    ),
    Page(
        "words",
        _WHAT,
        (
            words.word_clouds,
            posts.word_posts,
            contrast.word_contrast,
            contrast.word_table,
            words.top_hashtags,
            words.unique_text,
        ),
    ),
    Page("posts", _WHAT, (posts.top_posts,)),
    Page("data", _DATA, (receipt.imported, receipt.rows_read, receipt.inputs)),
)
PAGES = {page.name: page for page in _ALL}
PANELS = {panel.name: panel for page in _ALL for panel in page.panels}


def find_panel(name: str) -> Panel:
    if name not in PANELS:
        raise InputError(f"There is no panel “{name}”. There are: {', '.join(PANELS)}.")
    return PANELS[name]


def prepare_pages(study: Study) -> None:
    """Compute all that the pages' default views need."""
    study.run()
    study.optional(community_leanings)
    for panel in (panel for page in _ALL if page.listed for panel in page.panels):
        with suppress(Unavailable):
            panel.answer(study)
