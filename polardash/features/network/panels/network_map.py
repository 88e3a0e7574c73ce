"""The whole network at a glance."""

import numpy as np
import pandas as pd

from polardash.charts.netmap import Landmarks, network_map
from polardash.charts.palette import CATEGORIES, NEUTRAL
from polardash.charts.wording import counted, number, short_name
from polardash.core.grids import top
from polardash.core.panel import Answer, Choice, panel
from polardash.core.selected import selected_accounts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.camps.camp_counts import (
    SHARED,
    camp_of,
    camps_by_number,
    is_shared,
    shown_camps,
)
from polardash.features.camps.side_names import sides_of
from polardash.features.communities.account_table import account_table
from polardash.features.communities.coverage import coverage_note, require_network
from polardash.features.communities.stages import community_names, membership
from polardash.features.network.stages import network_layout
from polardash.features.ties import stages as tie_stages
from polardash.features.ties.degrees import in_degree, tie_noun, tie_verb

_LANDMARKS_PER_LABEL, _MOST_CAMPS = 3, 13
_READING = (
    "Every account is a dot, placed so that tied accounts lie close together. The colours play no "
    "part in that: they are the camps, or where there are none the largest communities. The larger "
    "circles are the accounts with most ties; click one for its profile. A filter hides accounts "
    "and moves none."
)

Legend = list[tuple[str, str]]


@panel("The network", _READING)
def side_map(study: Study) -> Answer:
    return _map(study, next(iter(_colour_choice(study).options)), height=380, labels=6)


@panel("Map of the whole network", _READING, wide=True)
def whole_map(study: Study) -> Answer:
    choice = _colour_choice(study)
    return _map(study, choice.of(study), 620, 16, (choice,) if len(choice.options) > 1 else ())


def _colour_choice(study: Study) -> Choice:
    count = len(shown_camps(study))
    offered = {"camp": count > 2, "side": count > 0, "community": True}
    options = {name: name.capitalize() for name in offered if offered[name]}
    return Choice("colour", "Colour by", options, strict=count > 0)


def _by_camp(study: Study) -> tuple[np.ndarray, Legend]:
    """Each account's place in the legend."""
    camps = [*shown_camps(study)[:_MOST_CAMPS], SHARED, camps_by_number(study)[0]]
    place = np.full(len(camps_by_number(study)), len(camps) - 1)
    place[[camp.number for camp in camps[:-2]]] = range(len(camps) - 2)
    group = np.where(is_shared(study), len(camps) - 2, place[camp_of(study)])
    return group, [(camp.name, camp.color) for camp in camps]


def _by_side(study: Study) -> tuple[np.ndarray, Legend]:
    if len(shown_camps(study)) == 2:
        return _by_camp(study)
    sides = sides_of(study)
    legend = [(sides.name(pole) or "No side", sides.color(pole)) for pole in (-1, 1, 0)]
    return np.array([0, 2, 1])[accounts.side(study) + 1], legend


def _by_community(study: Study) -> tuple[np.ndarray, Legend]:
    names = study.get(community_names)
    legend = [
        (f"{number}. {short_name(names[number])}", color)
        for number, color in enumerate(CATEGORIES[: len(names) - 1], 1)
    ]
    group = np.minimum(study.get(membership) - 1, len(CATEGORIES))
    return group, [*legend, ("Smaller communities", NEUTRAL)]


def _map(
    study: Study, colour: str, height: int, labels: int, controls: tuple[Choice, ...] = ()
) -> Answer:
    require_network(study)
    graph, position = study.get(tie_stages.graph), study.get(network_layout)
    selected_accounts(study)
    visible = study.scope.accounts[graph.accounts]
    if not visible.any():
        raise Unavailable("None of the selected accounts is in the network.")
    group, legend = {"camp": _by_camp, "side": _by_side, "community": _by_community}[colour](study)
    group = group[graph.accounts]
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
    basis += coverage_note(study)
    return Answer(table(leading), drawing, "", basis, controls, lambda: table(nodes))
