"""The selected accounts and posts, for panels that need some."""

import numpy as np

from polardash.core.memoize import per_view
from polardash.core.study import Study
from polardash.errors import Unavailable

NOTHING_SELECTED = "Nothing matches this filter. Widen or clear it."


@per_view
def selected_accounts(study: Study) -> np.ndarray:
    rows = np.flatnonzero(study.scope.accounts)
    if not len(rows):
        raise Unavailable(NOTHING_SELECTED)
    return rows


def selected_posts(study: Study) -> np.ndarray:
    if not len(study.scope.posts):
        raise Unavailable(NOTHING_SELECTED)
    return study.scope.posts
