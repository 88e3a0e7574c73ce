"""The pages, in the order of the reader's questions. Each leads with its first finding."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from polardash.errors import InputError, Unavailable
from polardash.panels import (
    communities,
    contrast,
    controversy,
    distributions,
    echo,
    ideology,
    influence,
    mixing,
    network,
    overview,
    posts,
    profile,
    receipt,
    scores,
    switchers,
    timeline,
    topics,
    words,
)
from polardash.panels.controversy import network_map, verdict
from polardash.panels.kit.panel import (
    ABOUT_WHAT,
    BETWEEN_WHOM,
    FROM_WHAT_DATA,
    HOW_POLARIZED,
    Page,
    Panel,
)
from polardash.pipeline.scores import community_leanings
from polardash.pipeline.stage import STAGES
from polardash.pipeline.study import StageFailed, Study

_ALL = (
    Page(
        "overview",
        HOW_POLARIZED,
        (
            verdict.polarization,
            network_map.side_map,
            overview.glance,
            overview.activity,
            influence.side_leaders,
            contrast.distinctive_words,
        ),
    ),
    Page(
        "scores",
        HOW_POLARIZED,
        (
            scores.score_distribution,
            mixing.mixing_matrix,
            mixing.score_pairs,
            scores.loadings,
            mixing.permutation_test,
            scores.score_sources,
        ),
    ),
    *controversy.PAGES,
    *echo.PAGES,
    Page(
        "communities",
        BETWEEN_WHOM,
        (communities.community_diversity, communities.communities, communities.resolution_sweep),
    ),
    Page("network", BETWEEN_WHOM, (network.network_graph, network.network_nodes)),
    Page(
        "influence",
        BETWEEN_WHOM,
        (
            influence.side_leaders,
            influence.leaderboard,
            distributions.degree_distribution,
            distributions.hub_distribution,
            influence.community_reach,
            influence.crossover,
        ),
    ),
    *ideology.PAGES,
    Page(
        "account",
        BETWEEN_WHOM,
        (profile.profile, profile.profile_scores, profile.profile_ties, profile.profile_posts),
        listed=False,
    ),
    Page(
        "words",
        ABOUT_WHAT,
        (
            words.word_clouds,
            posts.word_posts,
            contrast.word_contrast,
            contrast.word_table,
            words.top_hashtags,
            words.unique_text,
        ),
    ),
    *topics.PAGES,
    Page("posts", ABOUT_WHAT, (posts.top_posts,)),
    *timeline.PAGES,
    *switchers.PAGES,
    Page("data", FROM_WHAT_DATA, (receipt.imported, receipt.rows_read, receipt.inputs)),
)
PAGES = {page.name: page for page in _ALL}
PANELS = {panel.name: panel for page in _ALL for panel in page.panels}


def find_panel(name: str) -> Panel:
    if name not in PANELS:
        raise InputError(f"There is no panel “{name}”. There are: {', '.join(PANELS)}.")
    return PANELS[name]


def prepare_pages(study: Study) -> None:
    """Compute all that the pages' default views need. A stage that fails stops only its panels."""
    failures: dict[str, None] = {}

    def prepare(question: Callable[[Study], object]) -> None:
        try:
            question(study)
        except StageFailed as failure:
            failures[str(failure)] = None
        except Unavailable:
            pass

    def prepare_page(page: Page) -> None:
        for panel in page.panels:
            prepare(panel.answer)

    prepare(Study.run)
    prepare(lambda study: study.get(community_leanings))
    # By page, because a page's panels wait for the same stages. Most of the work releases the GIL.
    with ThreadPoolExecutor(1 if study.data.is_large else 3) as pool:
        list(pool.map(prepare_page, [page for page in _ALL if page.listed]))
    if failures:
        raise StageFailed(" ".join(failures))
    if study.results:
        study.results.save(_prepared_key(study), True)


def were_prepared(study: Study) -> bool:
    """Finding that out page by page would load every result. One lost since is made on request."""
    return study.results is not None and study.results.has(_prepared_key(study))


def _prepared_key(study: Study) -> str:
    keys = " ".join(sorted(map(study.key, STAGES.values())))
    return f"prepared-{hashlib.sha256(keys.encode()).hexdigest()[:20]}"
