"""Partisans, bipartisans, consumers and gatekeepers."""

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell, Tile, Tiles
from polardash.charts.wording import counted, decimal, number, percent
from polardash.core.grids import Column, Paging, grid, text_column
from polardash.core.panel import Answer, Choice, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.communities.account_table import account_table
from polardash.features.echo.methods import chambers
from polardash.features.echo.methods.role_prediction import FEATURE_SETS, FEWEST_PER_CLASS, FOLDS
from polardash.features.echo.panels.diets import delta_choice, selected
from polardash.features.echo.stages import account_traits, role_accuracy
from polardash.features.ties.degrees import in_degree, tie_verb
from polardash.methods.significance import Z_95

_ROLES = {
    "partisan": "post one side",
    "bipartisan": "post both sides, or the middle",
    "consumer": "receive one side",
    "gatekeeper": "post one side, receive both",
}
_TRAITS = {
    "pagerank": "centrality (PageRank)",
    "degree": "number of contacts",
    "clustering": "closeness of their circle",
    "polarity_follows": "one-sidedness in follows",
    "polarity_network": "one-sidedness in the network",
    "repost_rate": "share of posts reposted",
    "repost_volume": "reposts per post",
    "like_rate": "share of posts liked",
    "like_volume": "likes per post",
}
_RULE = (
    "The means are at the chosen threshold. A difference counts only if Welch's test gives "
    "p < 0.001, in one direction, at four or more of the six thresholds from 0.2 to 0.45."
)


def _roles(study: Study, delta: float | None = None) -> dict[str, np.ndarray]:
    here = selected(study)
    return chambers.roles(
        here.production.mean, here.consumption.mean, delta or float(delta_choice(study).of(study))
    )


def _basis(study: Study) -> str:
    here = selected(study)
    return (
        f"threshold {delta_choice(study).of(study)} · {counted(len(here.rows), 'account')} "
        f"· {here.note}"
    )


@panel(
    "Roles",
    "An account is one-sided if its mean leaning is within the threshold of 0 or of 1, so a "
    "smaller one is stricter. Shares are of the accounts whose role can be told. The default is "
    "the paper's 0.3, or higher if that leaves under a fifth of the accounts as consumers.",
    wide=True,
)
def echo_roles(study: Study) -> Answer:
    groups = _roles(study)
    groups["consumer"] &= groups["gatekeeper"] | groups["other"]
    posting, receiving = len(groups["partisan"]), (groups["gatekeeper"] | groups["other"]).sum()
    table = pd.DataFrame(
        {"role": list(_ROLES), "accounts": [groups[role].sum() for role in _ROLES]}
    )
    table["among"] = [posting, posting, receiving, receiving]
    table["share"] = table.accounts / table.among
    tiles = [
        Tile(
            percent(row.share),
            f"{row.role.capitalize()}s",
            f"{number(row.accounts)} of {number(row.among)} {_ROLES[row.role]}",
            study.selection.link(role=row.role) + "#role_members",
        )
        for row in table.itertuples()
    ]
    finding = (
        f"{percent(table.share[0])} of these accounts post news from one side, and "
        f"{percent(table.share[3])} do so although both sides reach them."
    )
    return Answer(table, Tiles(tiles), finding, _basis(study), (delta_choice(study),))


@panel(
    "The price of bipartisanship",
    f"Garimella et al. found partisans to be more central and more endorsed. {_RULE}",
    wide=True,
)
def price_of_bipartisanship(study: Study) -> Answer:
    return _comparison(study, "partisan", "Bipartisans")


@panel(
    "Gatekeepers against the rest",
    f"Garimella et al. found gatekeepers more central, and less embedded in one circle. {_RULE}",
    wide=True,
)
def gatekeeper_traits(study: Study) -> Answer:
    return _comparison(study, "gatekeeper", "The rest")


def _comparison(study: Study, role: str, rest_title: str) -> Answer:
    rest, rows, now = chambers.CONTRASTS[role], selected(study).rows, _roles(study)
    pairs = [
        (groups[role], groups[rest]) for groups in (_roles(study, d) for d in chambers.THRESHOLDS)
    ]
    records = []
    for name, everyone in study.get(account_traits).items():
        trait = everyone[rows]
        found = chambers.difference(trait, pairs)
        means = [pd.Series(trait[now[group]]).mean() for group in (role, rest)]
        result = ("no clear gap", "higher", "lower")[found.direction]
        result = result if found.tested >= chambers.AGREEING_THRESHOLDS else "too few"
        records.append((_TRAITS[name], *means, result, found.significant, found.tested))
    table = pd.DataFrame(records, columns=["trait", role, rest, "result", "significant", "tested"])
    shown = table.assign(
        thresholds=[f"{row.significant} of {row.tested}" for row in table.itertuples()]
    )
    columns = [
        text_column("trait", "Mean", wording.sentence),
        Column(role, f"{role.capitalize()}s", _mean, minor=True),
        Column(rest, rest_title, _mean, minor=True),
        text_column("result", "Result", lambda r: {"higher": "▲ ", "lower": "▼ "}.get(r, "") + r),
        Column(
            "thresholds",
            "Tests",
            str,
            help="Thresholds at which p < 0.001, of those with enough accounts",
            minor=True,
        ),
    ]
    parts = [
        f"{way} {wording.listing(table.trait[table.result == way].tolist())}"
        for way in ("higher", "lower")
        if (table.result == way).any()
    ]
    finding = f"{role.capitalize()}s have {', and '.join(parts)}."
    if not parts:
        finding = f"{role.capitalize()}s do not clearly differ from {rest_title.lower()}."
    if (table.result == "too few").all():
        finding = f"There are too few {role}s, or too few others, to compare."
    basis = (
        f"threshold {delta_choice(study).of(study)} · {now[role].sum():,} against "
        f"{counted(now[rest].sum(), 'account')}"
    )
    return Answer(table, grid(shown, columns), finding, basis)


def _mean(value: float) -> str:
    return wording.small(value) if value < 0.01 else decimal(value, 2 if value < 10 else 1)


@panel("Who they are", "The accounts in a role, the most endorsed first.", wide=True)
def role_members(study: Study) -> Answer:
    choice = Choice("role", "Role", {role: f"{role.capitalize()}s" for role in reversed(_ROLES)})
    here, paging = selected(study), Paging(study, "role", size=8)
    places = np.flatnonzero(_roles(study)[choice.of(study)])
    received = in_degree(study)[here.rows[places]]

    def table(chosen: np.ndarray) -> pd.DataFrame:
        rows = account_table(study, here.rows[chosen], ("in_degree",))
        return rows.assign(
            production=here.production.mean[chosen], consumption=here.consumption.mean[chosen]
        )

    page = table(places[paging.rows(received)])
    columns = [
        accounts.account_column(study),
        Column("production", "Leaning posted", decimal),
        Column("consumption", "Leaning received", decimal),
        Column("in_degree", f"Times {tie_verb(study)}", minor=True),
    ]
    basis = f"threshold {delta_choice(study).of(study)} · {counted(len(places), choice.of(study))}"
    drawing = grid(page, columns, paging, len(places))
    return Answer(
        page, drawing, "", basis, (choice,), lambda: table(places[paging.ranked(received)])
    )


@panel(
    "Can roles be predicted?",
    f"Random forests, in {FOLDS}-fold cross-validation on equally many accounts with "
    "and without the role, so guessing is right half the time. Network features are PageRank, "
    "degree and clustering. Text features are the words of an account's own posts, without links "
    "or outlets' names.",
    wide=True,
    obeys_filter=False,
)
def role_prediction(study: Study) -> Answer:
    found = study.get(role_accuracy)
    records = [
        (role, features, mean, Z_95 * error, accuracy.per_class)
        for role, accuracy in found.items()
        for features, mean, error in zip(FEATURE_SETS, accuracy.mean, accuracy.error, strict=True)
    ]
    table = pd.DataFrame(
        records, columns=["role", "features", "accuracy", "margin", "per_class"]
    ).dropna()
    if table.empty:
        raise Unavailable(
            f"This needs {FEWEST_PER_CLASS} accounts with a role and as many without. "
            "Try another threshold."
        )
    columns = [
        text_column("role", "Role", lambda role: f"{role.capitalize()}s"),
        text_column("features", "From"),
        Column("accuracy", "Accuracy", lambda value: Cell(percent(value), bar=value)),
        Column("margin", "95% margin", lambda value: f"± {100 * value:.0f}", minor=True),
        Column("per_class", "Accounts of each kind", minor=True),
    ]
    # "both" is fixed beforehand: the best of three would flatter.
    parts = [
        f"{row.role}s can be told {percent(row.accuracy)} of the time"
        if row.accuracy - row.margin > 0.5
        else f"{row.role}s cannot be told better than by guessing"
        for row in table[table.features == "both"].itertuples()
    ]
    finding = f"From network and text together, {wording.listing(parts)}."
    return Answer(
        table,
        grid(table, columns),
        finding,
        f"threshold {delta_choice(study).of(study)} · guessing gives 50%",
    )
