"""How many ties each account sends and receives under the filter, and what they are called."""

import numpy as np

from polardash.charts import wording
from polardash.core.memoize import per_post_filter
from polardash.core.settings import RELATIONS
from polardash.core.study import Study


def tie_noun(study: Study) -> str:
    return RELATIONS[study.settings.relation]


def tie_verb(study: Study) -> str:
    return wording.PARTICIPLES[study.settings.relation]


@per_post_filter
def in_degree(study: Study) -> np.ndarray:
    ties = study.scope.ties
    return np.bincount(ties.target, ties.weight, study.data.account_count)


@per_post_filter
def out_degree(study: Study) -> np.ndarray:
    ties = study.scope.ties
    return np.bincount(ties.source, ties.weight, study.data.account_count)
