"""The accounts that the Ideology page speaks of."""

import numpy as np

from polardash.core.memoize import per_view
from polardash.core.selected import selected_accounts
from polardash.core.study import Study
from polardash.errors import Unavailable


@per_view
def selected_authors(study: Study) -> np.ndarray:
    """An account that was only reposted would be placed by other people's choices alone."""
    selected_accounts(study)
    if not len(rows := np.flatnonzero(study.scope.authors)):
        raise Unavailable("None of the selected accounts posted here, so none can be placed.")
    return rows
