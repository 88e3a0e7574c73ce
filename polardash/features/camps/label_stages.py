"""The stage that reads sides and camps from a column of the accounts table."""

from dataclasses import dataclass, replace

import numpy as np

from polardash.core.dataset import NONE, Dataset
from polardash.core.privacy import Veil
from polardash.core.stage import stage
from polardash.errors import InputError, Unavailable
from polardash.features.camps.methods.search import SMALLEST_CAMP
from polardash.features.camps.network_stages import NetworkSides

LABEL_COLUMNS = ("side", "label", "leaning")
# The commonest values are camps. Accounts with a rarer one are placed like those without a label.
MOST_LABELS = 20
_POLE_WORDS = {"left": -1, "liberal": -1, "progressive": -1, "right": 1, "conservative": 1}


@dataclass(frozen=True)
class GivenLabels:
    """Per account, its side (±1 or NaN) and its `group`: a place in `names`, or −1 for none."""

    column: str
    values: np.ndarray
    anchored: bool
    group: np.ndarray
    names: list[str]


def veiled_labels(veil: Veil, found: GivenLabels) -> GivenLabels:
    return replace(found, names=[veil.text(name) for name in found.names])


@stage("Reading given labels", text=veiled_labels)
def given_labels(
    data: Dataset,
    labels: str,
    left: tuple[str, ...],
    right: tuple[str, ...],
    network_sides: NetworkSides | None = None,
) -> GivenLabels:
    column = _label_column(data, labels)
    group, names = _groups(data, column)
    named = {name.lower(): pole for pole, some in ((-1, left), (1, right)) for name in some}
    poles = np.array([(_POLE_WORDS | named).get(name.lower(), np.nan) for name in names])
    anchored = bool(-1 in poles and 1 in poles)
    if len(names) < 2 or not (labels or anchored or len(names) == 2):
        problem = InputError if labels else Unavailable
        has = f"only the value “{names[0]}”" if len(names) == 1 else f"{len(names)} values"
        raise problem(f"“{column}” has {has}, so it gives no sides.")
    if not anchored:
        poles = _poles_by_network(group, names, network_sides)
    values = np.append(poles, np.nan)[group]
    kept = np.arange(len(names)) < MOST_LABELS
    # A few independents beside two named parties are no third camp.
    if np.mean(np.isnan(values[group >= 0])) < SMALLEST_CAMP:
        kept &= ~np.isnan(poles)
    group = np.append(np.where(kept, np.cumsum(kept) - 1, NONE), NONE)[group]
    return GivenLabels(column, values, anchored, group, [names[n] for n in np.flatnonzero(kept)])


def _label_column(data: Dataset, labels: str) -> str:
    names = data.table("attributes").column_names
    column = labels.lower() or next((name for name in LABEL_COLUMNS if name in names), "")
    if not column:
        raise Unavailable("No column of the accounts table gives sides.")
    if column not in names:
        known = f"It has: {', '.join(names)}." if names else "Add a table of accounts."
        raise InputError(f"The accounts table has no column “{labels}”. {known}")
    return column


def _groups(data: Dataset, column: str) -> tuple[np.ndarray, list[str]]:
    """Each account's value as a number, the commonest first. Letter case does not count."""
    attribute = data.attributes[column]
    written, rows = attribute.dictionary.to_pylist(), attribute.indices.fill_null(NONE).to_numpy()
    _, first, value = np.unique([name.lower() for name in written], True, True)
    value = np.append(value, NONE)[rows]
    order = np.argsort(-np.bincount(value[value >= 0], minlength=len(first)), kind="stable")
    return np.append(np.argsort(order), NONE)[value], [written[n] for n in first[order]]


def _poles_by_network(
    group: np.ndarray, names: list[str], network: NetworkSides | None
) -> np.ndarray:
    """Two values are the sides, in alphabetical order. More take their members' side in the
    network, or else the commonest stands against the rest.
    """
    if len(names) == 2:
        return np.array([-1.0, 1.0] if names[0].lower() < names[1].lower() else [1.0, -1.0])
    if network:
        votes = np.sign(np.nan_to_num(network.lean[group >= 0]))
        poles = np.where(np.bincount(group[group >= 0], votes) > 0, 1.0, -1.0)
        if np.ptp(poles):
            return poles
    return np.where(np.arange(len(names)) == 0, -1.0, 1.0)
