"""The accounts that changed side or community, each with its evidence before and after."""

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, Tiles
from polardash.charts.palette import POLES
from polardash.core.grids import Column, Paging, grid, text_column
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.features.camps.side_names import sides_of
from polardash.features.communities.account_table import as_integers
from polardash.features.switchers import periods
from polardash.features.switchers.methods.moves import CHANGED
from polardash.features.switchers.methods.switching import clear_side
from polardash.features.switchers.panels.rates import community_rate, side_rate, verdict
from polardash.features.switchers.stages import PERIOD_OPTIONS, community_moves, period_networks
from polardash.features.ties.degrees import tie_noun

_ROWS = 10
_WHEN = ("before", "after")


def switcher_rows(study: Study) -> pd.DataFrame:
    """Those with the most evidence first: the smaller of their two leads."""
    (found, chosen), names = periods.judged(study), np.array(sides_of(study).names)
    rows = np.flatnonzero(chosen & found.switched)
    lead = np.abs(found.ties[rows, :, 1] - found.ties[rows, :, 0])
    rows = rows[np.lexsort((-lead.sum(axis=1), -lead.min(axis=1)))]
    ties = found.ties[rows]
    start = (clear_side(ties[:, 0]) > 0).astype(int)
    table = pd.DataFrame(
        {
            "account": study.data.names(found.accounts[rows]),
            "from": names[start],
            "to": names[1 - start],
        },
        dtype="str",
    )
    for period, when in enumerate(_WHEN):
        for which, side in (("old", start), ("new", 1 - start)):
            table[f"{when}_{which}_side"] = as_integers(ties[np.arange(len(rows)), period, side])
    return table


def changer_rows(study: Study) -> pd.DataFrame:
    rows, names = periods.firmly_placed(study), periods.community_names(study)
    found = periods.in_periods(study).get(community_moves)
    rows = rows[found.moves.fate[rows] == CHANGED]
    placed = [network.placed for network in periods.in_periods(study).get(period_networks)]
    inside = np.array([one.inside[rows] for one in placed])
    rows = rows[np.lexsort((-inside.sum(axis=0), -inside.min(axis=0)))]
    before, after = found.moves.label[:, rows]
    columns = {"account": study.data.names(rows), "from": before, "to": after}
    columns |= {
        "from_name": names[before],
        "to_name": names[after],
    }
    for when, one in zip(_WHEN, placed, strict=True):
        columns[f"{when}_ties"] = as_integers(one.ties[rows])
        columns[f"{when}_inside"] = as_integers(one.inside[rows])
    return pd.DataFrame(columns)


@panel(
    "The accounts that changed side",
    "Each account's reposts of its old and its new side, in the first period and the second, with "
    "the strongest evidence first. Those at the end of the list are the likeliest to be chance. "
    "Click an account for what it reposted before and after.",
    wide=True,
)
def side_switchers(study: Study) -> Answer:
    rate, table, sides = side_rate(study), switcher_rows(study), sides_of(study)
    tones, noun = {sides.name(pole): sides.tone(pole) for pole in POLES}, tie_noun(study)
    columns = [
        text_column(end, end.capitalize(), lambda name: Cell(name, tone=tones[name]))
        for end in ("from", "to")
    ]
    columns += [
        Column(
            f"{when}_{which}_side",
            f"{when.capitalize()}: {which} side",
            help=f"Its {noun} of that side",
            minor=True,
        )
        for when in _WHEN
        for which in ("old", "new")
    ]
    finding = "No account changed side."
    if len(table):
        first, by_noise = table.iloc[0], round(rate.noise * rate.judged)
        finding = (
            f"The clearest case is {first.account}, from {first['from']} to "
            f"{first.to}; chance could "
            f"account for about {min(by_noise, len(table)):,} of these {len(table):,}."
            if rate.is_real
            else "These accounts seem to change side, but chance alone could give as many."
        )
        if rate.is_real and rate.is_rare:
            finding = f"These few accounts' {noun} changed side. Their posts may show why."
    return _listed(study, "switchers", table, columns, finding, f"counts of {noun}")


@panel(
    "The accounts that changed community",
    "Accounts that left a community that lasted for another that lasted, with the strongest "
    "evidence first: how many of their ties, sent or received, were inside their community in each "
    "period. The communities are those of the two periods, not those of the filter bar.",
    wide=True,
)
def community_switchers(study: Study) -> Answer:
    rate, table = community_rate(study), changer_rows(study)
    columns = [text_column("from_name", "From"), text_column("to_name", "To")]
    columns += [
        Column(f"{when}_{part}", f"{when.capitalize()}: {part}", minor=True)
        for when in _WHEN
        for part in ("ties", "inside")
    ]
    return _listed(study, "changers", table, columns, verdict(rate, "community"), "")


def _profile_link(study: Study, name: str) -> str:
    chosen = dict(zip(PERIOD_OPTIONS, periods.given(study), strict=True))
    cards = ["reposts_before", "reposts_after"] if len(study.data.texts) and not study.mask else []
    return study.selection.link("account", account=name, open=cards, **chosen) + "#profile_periods"


def _listed(
    study: Study, name: str, table: pd.DataFrame, columns: list[Column], finding: str, basis: str
) -> Answer:
    if table.empty:
        return Answer(table, Tiles([]), finding, "")
    paging = Paging(study, name, size=_ROWS)
    page = table.iloc[paging.rows(-np.arange(len(table)))]
    # The dot would give its side over the whole span, which is what is in question.
    account = text_column("account", "Account", lambda n: Cell(n, _profile_link(study, n)))
    drawing = grid(page, [account, *columns], paging, len(table))
    return Answer(page, drawing, finding, basis, all_rows=lambda: table)
