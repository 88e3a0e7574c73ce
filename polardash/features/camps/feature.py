"""The Scores page, and the signals `side` and `camp`."""

from polardash.core.feature import Feature
from polardash.core.panel import HOW_POLARIZED, Page
from polardash.features.camps.panels import assortativity, scores
from polardash.features.camps.panels.camp_mixing import camp_mixing
from polardash.features.camps.signals import CAMP, SIDE
from polardash.features.camps.source_stages import check_names

FEATURE = Feature(
    pages=(
        Page(
            "scores",
            HOW_POLARIZED,
            (scores.score_distribution, camp_mixing, scores.score_sources),
            more=(
                assortativity.mixing_matrix,
                assortativity.score_pairs,
                assortativity.permutation_test,
                scores.loadings,
            ),
        ),
    ),
    signals=(SIDE, CAMP),
    options=("evidence",),
    check=check_names,
)
