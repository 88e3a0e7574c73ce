"""Accounts as a table, with their side, community and ranks."""

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell
from polardash.charts.wording import number
from polardash.core.grids import top
from polardash.core.memoize import per_dataset
from polardash.core.study import Study
from polardash.features.camps.accounts import account_cell, side
from polardash.features.camps.camp_counts import camp_of, shown_camps
from polardash.features.camps.side_names import sides_of
from polardash.features.camps.stages import scores
from polardash.features.camps.walk_stages import account_controversy
from polardash.features.communities import stages as community_stages
from polardash.features.ties import stages as tie_stages
from polardash.features.ties.degrees import in_degree, out_degree
from polardash.features.ties.stages import centralities

CENTRALITIES = ("pagerank", "hub", "authority")
CONTROVERSY = ("rwc", "hitting_time")
MEASURES = ("in_degree", "out_degree", *CENTRALITIES, "score", *CONTROVERSY)


def account_measure(study: Study, name: str) -> np.ndarray:
    """One of MEASURES per account. Degrees count the matching posts; the others are fixed."""
    if name in ("in_degree", "out_degree"):
        return (in_degree if name == "in_degree" else out_degree)(study)
    count = study.data.account_count
    if name == "score":
        found = study.optional(scores)
        return found.score if found else np.full(count, np.nan)
    if name in CONTROVERSY:
        walks = study.optional(account_controversy)
        return getattr(walks, name) if walks else np.full(count, np.nan)
    return _centralities(study)[name]


@per_dataset
def _centralities(study: Study) -> dict[str, np.ndarray]:
    ranks, count = study.optional(centralities), study.data.account_count
    if ranks is None:
        return dict.fromkeys(CENTRALITIES, np.full(count, np.nan))
    graph = study.get(tie_stages.graph)
    return {name: graph.per_account(getattr(ranks, name), count) for name in CENTRALITIES}


def account_table(
    study: Study, rows: np.ndarray, measures: tuple[str, ...] = MEASURES
) -> pd.DataFrame:
    names = sides_of(study).names
    membership = study.optional(community_stages.membership)
    community = membership[rows] if membership is not None else np.zeros(len(rows), int)
    columns = {
        "account": pd.Series(study.data.handles.take(rows), dtype="str"),
        "side": pd.Series(np.array([names[0], None, names[1]])[side(study)[rows] + 1], dtype="str"),
        "community": pd.arrays.IntegerArray(community.astype(np.int64), community == 0),
    }
    if len(shown_camps(study)) > 2:
        camp = camp_of(study)[rows].astype(np.int64)
        columns["camp"] = pd.arrays.IntegerArray(camp, camp == 0)
    return pd.DataFrame(
        columns | {name: as_integers(account_measure(study, name)[rows]) for name in measures}
    )


def as_integers(values: np.ndarray) -> np.ndarray:
    """Sums of weights as integers, when that is what they are."""
    return values.astype(np.int64) if (values == np.rint(values)).all() else values


def ranked_accounts(
    study: Study, accounts: np.ndarray, weight: np.ndarray | None, most: int = 8
) -> tuple[list[tuple[Cell, Cell]], pd.DataFrame]:
    """Those that occur most among these accounts, as a ranking and as a table."""
    total = np.bincount(accounts, weight)
    rows, ranked = top(total, min(most, int(np.count_nonzero(total)))), []
    for row in rows:
        name, count = account_cell(study, row), float(total[row])
        tone = name.tone or "measure"
        bar = Cell(number(count), bar=count / total[rows[0]], bar_tone=tone, value=count)
        ranked.append((name, bar))
    return ranked, account_table(study, rows, ()).assign(count=as_integers(total[rows]))
