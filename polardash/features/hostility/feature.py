"""The Hostility page, and each post's hostility as a signal."""

from polardash.core.dataset import Dataset
from polardash.core.feature import Feature
from polardash.core.panel import HOW_POLARIZED, Page
from polardash.core.settings import Settings
from polardash.features.hostility.given_column import given_scores
from polardash.features.hostility.hostile_counts import WAY
from polardash.features.hostility.panels import by_camp, examples, splits, targets
from polardash.features.hostility.signals import HOSTILITY
from polardash.features.hostility.stages import LEXICON, MODEL
from polardash.models.files import require_models


def _check(data: Dataset, settings: Settings) -> None:
    if settings.hostility == MODEL:
        require_models()
    elif settings.hostility != LEXICON:
        given_scores(data, settings.hostility)


FEATURE = Feature(
    pages=(
        Page(
            "hostility",
            HOW_POLARIZED,
            (
                by_camp.hostility_gap,
                splits.hostility_over_time,
                splits.hostility_by_topic,
                targets.hostility_targets,
            ),
            more=(by_camp.hostility_matrix, examples.hostile_posts),
            order=6,
        ),
        Page("hostility-posts", HOW_POLARIZED, (examples.hostile_posts,), listed=False),
    ),
    signals=(HOSTILITY,),
    options=(WAY.name, "addressed", examples.RECIPIENT.name, examples.ORDER.name),
    check=_check,
)
