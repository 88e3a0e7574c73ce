"""The pages, in the order of the reader's questions. Each leads with its first finding."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from polardash.core.panel import (
    ABOUT_WHAT,
    BETWEEN_WHOM,
    FROM_WHAT_DATA,
    HOW_POLARIZED,
    Page,
    Panel,
)
from polardash.core.stage import STAGES
from polardash.core.study import StageFailed, Study
from polardash.errors import InputError, Unavailable
from polardash.features.camps.panels import assortativity, scores
from polardash.features.communities.panels import community_list
from polardash.features.communities.stages import community_leanings
from polardash.features.controversy import feature as controversy
from polardash.features.data.panels import imported, inputs, rows_read
from polardash.features.echo import feature as echo
from polardash.features.ideology import feature as ideology
from polardash.features.influence.panels import distributions, leaders, profile
from polardash.features.network.panels import close_up, network_map
from polardash.features.overview.panels import activity, glance
from polardash.features.posts.panels import top_posts, word_posts
from polardash.features.switchers import feature as switchers
from polardash.features.timeline import feature as timeline
from polardash.features.topics import feature as topics
from polardash.features.verdict.panels import polarization
from polardash.features.words.panels import clouds, contrast

_ALL = (
    Page(
        "overview",
        HOW_POLARIZED,
        (
            polarization,
            network_map.side_map,
            glance,
            activity,
            leaders.side_leaders,
            contrast.distinctive_words,
        ),
    ),
    Page(
        "scores",
        HOW_POLARIZED,
        (
            scores.score_distribution,
            assortativity.mixing_matrix,
            assortativity.score_pairs,
            scores.loadings,
            assortativity.permutation_test,
            scores.score_sources,
        ),
    ),
    *controversy.PAGES,
    *echo.PAGES,
    Page(
        "communities",
        BETWEEN_WHOM,
        (
            community_list.community_diversity,
            community_list.communities,
            community_list.resolution_sweep,
        ),
    ),
    Page("network", BETWEEN_WHOM, (close_up.network_graph, close_up.network_nodes)),
    Page(
        "influence",
        BETWEEN_WHOM,
        (
            leaders.side_leaders,
            leaders.leaderboard,
            distributions.degree_distribution,
            distributions.hub_distribution,
            leaders.community_reach,
            leaders.crossover,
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
            clouds.word_clouds,
            word_posts,
            contrast.word_contrast,
            contrast.word_table,
            clouds.top_hashtags,
            clouds.unique_text,
        ),
    ),
    *topics.PAGES,
    Page("posts", ABOUT_WHAT, (top_posts,)),
    *timeline.PAGES,
    *switchers.PAGES,
    Page("data", FROM_WHAT_DATA, (imported, rows_read, inputs)),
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
