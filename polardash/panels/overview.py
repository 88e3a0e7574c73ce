"""The conversation at a glance."""

from typing import Any

import numpy as np
import pandas as pd

from polardash.analysis.mixing import mixing
from polardash.dataset import NO_TIME
from polardash.errors import Unavailable
from polardash.panels import accounts, ties
from polardash.panels.kit import wording
from polardash.panels.kit.drawings import Chart, Tile, Tiles, axis, hover
from polardash.panels.kit.palette import POLES, sides_of
from polardash.panels.kit.panel import Answer, panel
from polardash.panels.kit.wording import counted, number, percent
from polardash.pipeline import network
from polardash.pipeline.study import Study
from polardash.selection import spell

_MOST_BARS = 200


@panel(
    "At a glance",
    "Accounts are those that posted, and those that they reposted. Any network can be "
    "cut in two so "
    "that few ties cross, so a low crossing share alone does not show polarization. Assortativity "
    "is the better guide: it is 0 when ties ignore sides and 1 when none cross, and it is shown "
    "only when follows, labels or links give the sides independently of the network.",
    wide=True,
)
def glance(study: Study) -> Answer:
    rows, sides, link = accounts.selected_accounts(study), sides_of(study), study.selection.link
    noun, posts = accounts.tie_noun(study), len(study.scope.posts)
    figures = {"posts": float(posts), "accounts": len(rows)}
    sent = f"{number(ties.side_flows(study).sum())} {noun}"
    tiles = [Tile(number(posts), "Posts", f"{counted(len(rows), 'account')}", link("posts"))]
    finding = f"{counted(posts, 'post')} by and about {counted(len(rows), 'account')}."
    sizes = np.bincount(accounts.side(study)[rows] + 1, minlength=3)[::2]
    for pole, size in zip(POLES, sizes, strict=True) if sizes.any() else []:
        figures[f"accounts: {sides.name(pole)}"] = size
        note = counted(size, "account")
        tiles.append(
            Tile(
                percent(size / sizes.sum()),
                sides.name(pole),
                note,
                link("scores"),
                sides.tone(pole),
            )
        )
    if not np.isnan(crossing := ties.crossing_share(study)):
        figures["crossing share"] = crossing
        tiles.append(Tile(percent(crossing), "Cross sides", f"of {sent}", link("influence")))
        between = wording.listing([sides.phrase(pole) for pole in POLES])
        finding = f"{percent(crossing)} of {noun} cross between {between}."
    if (membership := study.optional(network.membership)) is not None:
        size = np.bincount(membership[rows], minlength=2)[1:]
        figures["communities"] = count = int(np.count_nonzero(size))
        note = f"the largest has {counted(size.max(), 'account')}"
        tiles.append(Tile(number(count), "Communities", note, link("communities")))
        if (source := ties.chosen_evidence(study)).name != "network":
            figures["assortativity"] = r = mixing(
                *ties.scored_pairs(study), source.values
            ).assortativity
            note = f"by {wording.SOURCES[source.name]}"
            tiles.append(Tile(wording.decimal(r), "Assortativity", note, link("scores")))
    table = pd.DataFrame({"figure": list(figures), "value": list(figures.values())})
    return Answer(table, Tiles(tiles), finding, "")


@panel(
    "Posts over time",
    "Each bar counts the posts and reposts of a day (or of a week or month, in long data sets), by "
    "the side of the account that posted. Click a bar to filter to it.",
    wide=True,
)
def activity(study: Study) -> Answer:
    data, sides = study.data, sides_of(study)
    posts = accounts.selected_posts(study)
    posts = posts[data.posts.time[posts] != NO_TIME]
    if not len(posts):
        raise Unavailable("These posts have no times. Import them with a time column.")
    time = data.posts.time[posts]
    first, last = (study.data.local(moment).date() for moment in (time.min(), time.max()))
    days = (last - first).days + 1
    unit, frequency = next(
        (unit, frequency)
        for unit, frequency, length in (
            ("day", "D", 1),
            ("week", "W", 7),
            ("month", "M", 31),
            ("year", "Y", days),
        )
        if days / length <= _MOST_BARS
    )
    periods = pd.period_range(first, last, freq=frequency)
    starts = periods.start_time.tz_localize(
        data.facts.timezone, ambiguous=np.ones(len(periods), bool), nonexistent="shift_forward"
    )
    period = np.searchsorted(starts.as_unit("s").asi8, time, side="right") - 1
    cell = 3 * period + accounts.side(study)[data.posts.author[posts]] + 1
    counts = np.bincount(cell, minlength=3 * len(periods)).reshape(-1, 3)
    begin, end = periods.start_time.date, periods.end_time.date
    names = {pole: sides.name(pole) or "No side" for pole in (-1, 1, 0)}
    table = pd.DataFrame(
        {unit: begin} | {name: counts[:, pole + 1] for pole, name in names.items()}
    )

    spelled = [spell(day) if unit == "day" else f"the {unit} from {spell(day)}" for day in begin]
    links = [study.selection.link(**{"from": a, "to": b}) for a, b in zip(begin, end, strict=True)]
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": [day.isoformat() for day in begin],
            "y": table[name].tolist(),
            "marker": {"color": sides.color(pole)},
            "customdata": links,
            **hover(
                [
                    f"{wording.sentence(d)}\n{name}: {counted(n, 'post')}"
                    for d, n in zip(spelled, counts[:, pole + 1], strict=True)
                ]
            ),
        }
        for pole, name in names.items()
        if table[name].any()
    ]
    ticks: dict[str, Any] = {"tickformat": "%-d %b" if unit == "day" else "%b %Y"} | (
        {"dtick": 86_400_000} if days < 10 else {}
    )
    layout = {
        "barmode": "stack",
        "bargap": 0.15,
        "showlegend": True,
        "xaxis": axis(type="date", showgrid=False, **ticks),
        "yaxis": axis(f"Posts per {unit}"),
    }
    total = counts.sum(axis=1)
    finding = (
        f"The busiest {unit} was {spelled[total.argmax()]}, with {counted(total.max(), 'post')}."
    )
    basis = f"{counted(len(posts), 'post')} · {data.facts.timezone.replace('_', ' ')} time"
    return Answer(table, Chart(traces, layout, 260), finding, basis)
