"""The ties that stay within a community."""

import numpy as np

from polardash.core.memoize import per_post_filter
from polardash.core.study import Study
from polardash.features.communities import stages as community_stages


@per_post_filter
def within_community(study: Study) -> np.ndarray:
    """Whether each of the scope's ties stays within a community."""
    ties, membership = study.scope.ties, study.get(community_stages.membership)
    return membership[ties.source] == membership[ties.target]


@per_post_filter
def received_within_community(study: Study) -> np.ndarray:
    ties = study.scope.ties
    return np.bincount(ties.target, ties.weight * within_community(study), study.data.account_count)
