"""Each community's leaning and diversity, by the camps or by evidence apart from the network."""

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.core.memoize import per_view
from polardash.core.panel import Choice
from polardash.core.selected import selected_accounts
from polardash.core.study import Study
from polardash.features.camps.methods.sides import Source
from polardash.features.camps.stages import scores
from polardash.features.communities.account_table import account_measure
from polardash.features.communities.methods.makeup import makeup
from polardash.features.communities.stages import membership
from polardash.features.communities.summary import camp_makeup, community_table


def _independent(study: Study) -> dict[str, Source]:
    found = study.optional(scores)
    return {one.name: one for one in found.independent if one.covered.any()} if found else {}


def evidence_choice(study: Study) -> Choice:
    others = {name: wording.sentence(wording.SOURCES[name]) for name in _independent(study)}
    return Choice("evidence", "Place accounts by", {"network": "Their camp", **others})


def chosen_source(study: Study) -> Source | None:
    """None stands for the camps."""
    return _independent(study).get(evidence_choice(study).of(study))


def mean_scores(study: Study, score: np.ndarray) -> np.ndarray:
    """Per community, over its selected members that have one."""
    community, rows = study.get(membership), selected_accounts(study)
    rows, count = rows[~np.isnan(score[rows])], community.max() + 1
    scored = np.bincount(community[rows], minlength=count)
    return np.bincount(community[rows], score[rows], count) / np.where(scored, scored, np.nan)


@per_view
def diversity_table(study: Study) -> pd.DataFrame:
    """`community_table` with the figures that rest on most members. The others are missing."""
    table, found, source = community_table(study), camp_makeup(study), chosen_source(study)
    score = source.values if source else account_measure(study, "score")
    if source:
        rows = selected_accounts(study)
        side = (score[rows] < 0) + 2 * (score[rows] > 0)
        found = makeup(study.get(membership)[rows], side, len(found.size))
    numbers = table.community.to_numpy()
    return table.assign(
        scored=found.placed[numbers],
        mean_score=np.where(found.known, mean_scores(study, score), np.nan)[numbers],
        majority=found.largest_share[numbers],
        diversity=found.shannon[numbers],
    )


def evidence_note(study: Study) -> str:
    if source := chosen_source(study):
        return f"accounts placed by {wording.SOURCES[source.name]}"
    return "accounts placed by their camp, which is no independent evidence"
