"""The whole network at a glance."""

import numpy as np
import pandas as pd

from polardash.charts.netmap import Landmarks, network_map
from polardash.charts.palette import CATEGORIES, NEUTRAL
from polardash.charts.wording import counted, number
from polardash.core.grids import top
from polardash.core.panel import Answer, Choice, panel
from polardash.core.selected import NOTHING_SELECTED
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.camps.side_names import sides_of
from polardash.features.communities.account_table import account_table
from polardash.features.communities.stages import communities, community_names
from polardash.features.network.stages import network_layout
from polardash.features.ties import stages as tie_stages
from polardash.features.ties.degrees import in_degree, tie_noun, tie_verb

_COLOUR = Choice("colour", "Colour by", {"side": "Side", "community": "Community"})
_LANDMARKS_PER_LABEL = 3
_READING = (
    "Every account is a dot, placed so that tied accounts lie close together. The colours play no "
    "part in that: two separate continents mean two camps, and one blob means none. The larger "
    "circles are the most endorsed accounts; click one for its profile. A filter hides accounts "
    "and moves none."
)


@panel("The network", _READING)
def side_map(study: Study) -> Answer:
    return _map(study, by_side=True, height=380, labels=6)


@panel("Map of the whole network", _READING, wide=True)
def whole_map(study: Study) -> Answer:
    return _map(study, _COLOUR.of(study) == "side", 620, 16, (_COLOUR,))


def _map(
    study: Study, by_side: bool, height: int, labels: int, controls: tuple[Choice, ...] = ()
) -> Answer:
    graph, position = study.get(tie_stages.graph), study.get(network_layout)
    visible = study.scope.accounts[graph.accounts]
    if not visible.any():
        raise Unavailable(NOTHING_SELECTED)
    if by_side:
        sides = sides_of(study)
        group = np.array([0, 2, 1])[accounts.side(study)[graph.accounts] + 1]
        legend = [(sides.name(pole) or "No side", sides.color(pole)) for pole in (-1, 1, 0)]
    else:
        names = study.get(community_names)
        group = np.minimum(study.get(communities).label - 1, len(CATEGORIES))
        legend = [
            (f"{n}. {names[n].partition(', ')[0]}", color)
            for n, color in enumerate(CATEGORIES[: len(names) - 1], 1)
        ]
        legend.append(("Smaller communities", NEUTRAL))
    nodes = np.flatnonzero(visible)
    received = in_degree(study)[graph.accounts]
    leading = nodes[top(received[nodes], _LANDMARKS_PER_LABEL * labels)]
    handles = study.data.names(graph.accounts[leading])
    landmarks = Landmarks(
        leading,
        received[leading],
        handles,
        [
            f"{name}\nTimes {tie_verb(study)}: {number(n)}"
            for name, n in zip(handles, received[leading], strict=True)
        ],
        accounts.profile_links(study, handles),
    )
    drawing = network_map(
        position,
        np.where(visible, group, -1),
        legend,
        landmarks,
        graph.weights,
        height,
        labels,
    )

    def table(chosen: np.ndarray) -> pd.DataFrame:
        rows = account_table(study, graph.accounts[chosen], ("in_degree",))
        return rows.assign(x=position[chosen, 0], y=position[chosen, 1])

    basis = f"{counted(len(nodes), 'account')}, placed by their {tie_noun(study)}"
    return Answer(table(leading), drawing, "", basis, controls, lambda: table(nodes))
