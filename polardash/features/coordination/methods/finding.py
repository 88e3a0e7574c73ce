"""What a test found: some accounts, the posts in which they acted together, and the odds."""

from dataclasses import dataclass

import numpy as np

from polardash.features.coordination.methods.actions import Actions

# The tests.
IN_STEP, SAME_WORDS, CLOSED_RING, FIXED_WINDOW = range(4)


@dataclass(frozen=True)
class Finding:
    """`observed` of `trials` coincided, where chance gives `expected`.

    `false_rate` is the lowest rate of false discoveries at which it is found. `post`, `item` and
    `kind` list the members' shared actions; items are numbered within the finding.
    """

    test: int
    members: np.ndarray
    post: np.ndarray
    item: np.ndarray
    kind: np.ndarray
    observed: float
    trials: float
    expected: float
    false_rate: float
    window: int = -1


def evidence(
    actions: Actions, rows: np.ndarray, members: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The post, item and kind of the members' actions among these rows."""
    rows = rows[np.isin(actions.account[rows], members)]
    return actions.post[rows], actions.item[rows], actions.kind[rows]
