"""The two periods' networks, with each community in the same colour on both."""

import numpy as np
import pandas as pd

from polardash.charts.netmap import Landmarks, network_map
from polardash.charts.wording import counted, number, percent
from polardash.core.grids import top
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.communities.account_table import as_integers
from polardash.features.switchers import periods
from polardash.features.switchers.stages import community_moves, period_networks, period_positions
from polardash.features.ties.degrees import tie_verb

_LANDMARKS = 60
_READING = (
    "This period's network, without its small separate parts. Accounts that are tied "
    "lie close, and the most tied are points that open their profile. Each map is laid out on "
    "its own: compare the colours, which are the same communities in both, and not the places."
)


@panel("The network in the first period", _READING)
def first_period_map(study: Study) -> Answer:
    return _map(study, 0)


@panel("The network in the second period", _READING)
def second_period_map(study: Study) -> Answer:
    return _map(study, 1)


def _map(study: Study, period: int) -> Answer:
    place, legend = periods.community_colors(study)
    position, found = (
        periods.in_periods(study).get(period_positions)[period],
        periods.in_periods(study).get(community_moves),
    )
    graph = periods.in_periods(study).get(period_networks)[period].graph
    label, received = found.moves.label[period, graph.accounts], graph.received
    called = periods.community_names(study)
    visible = study.scope.accounts[graph.accounts]
    if not len(shown := np.flatnonzero(visible)):
        raise Unavailable("None of the selected accounts is in this period's network.")

    def table(nodes: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "account": study.data.names(graph.accounts[nodes]),
                "community": label[nodes],
                "community_name": called[label[nodes]],
                "in_degree": as_integers(received[nodes]),
                "x": position[nodes, 0],
                "y": position[nodes, 1],
            }
        )

    leaders = table(nodes := shown[top(received[shown], _LANDMARKS)])
    notes = [
        f"{row.account}\n{tie_verb(study).capitalize()} {number(row.in_degree)} times\n"
        f"Community of {row.community_name}"
        for row in leaders.itertuples()
    ]
    names = leaders.account.tolist()
    landmarks = Landmarks(
        nodes, received[nodes], names, notes, accounts.profile_links(study, names)
    )
    short = [(name.partition(", ")[0], color) for name, color in legend]
    group = np.where(visible, place[label], -1)
    chart = network_map(position, group, short, landmarks, graph.weights, 480, 8)
    size = np.bincount(label[shown])
    leader = called[size.argmax()].partition(", ")[0]
    finding = (
        f"The largest community{f', around {leader},' if leader else ''} holds "
        f"{percent(size.max() / len(shown))} of the accounts."
    )
    basis = f"{periods.spelled(study)[period]} · {counted(len(shown), 'account')}"
    return Answer(leaders, chart, finding, basis, all_rows=lambda: table(shown))
