"""The ties that stay within a community."""

import numpy as np

from polardash.core.memoize import per_post_filter
from polardash.core.study import Study
from polardash.features.communities import stages as community_stages
from polardash.features.ties.degrees import out_degree


@per_post_filter
def within_community(study: Study) -> np.ndarray:
    """Whether each of the scope's ties stays within a community."""
    ties, membership = study.scope.ties, study.get(community_stages.membership)
    return membership[ties.source] == membership[ties.target]


@per_post_filter
def received_within_community(study: Study) -> np.ndarray:
    ties = study.scope.ties
    return np.bincount(ties.target, ties.weight * within_community(study), study.data.account_count)


@per_post_filter
def _sent_within_community(study: Study) -> np.ndarray:
    ties = study.scope.ties
    return np.bincount(ties.source, ties.weight * within_community(study), study.data.account_count)


def sent_by_community(study: Study) -> tuple[np.ndarray, np.ndarray]:
    """Per community, the weight that its selected members send within it, and in all."""
    membership, members = study.get(community_stages.membership), study.scope.members
    within = np.bincount(membership, _sent_within_community(study) * members)
    return within, np.bincount(membership, out_degree(study) * members)
