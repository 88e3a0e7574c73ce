"""The conversation at a glance."""

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Tile, Tiles
from polardash.charts.palette import POLES
from polardash.charts.wording import counted, number, percent
from polardash.core.dataset import NO_TIME
from polardash.core.panel import Answer, panel
from polardash.core.selected import selected_accounts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts, tie_counts
from polardash.features.camps.side_names import sides_of
from polardash.features.communities import stages as community_stages
from polardash.features.ties.degrees import tie_noun, tie_verb
from polardash.features.timeline.calendar import Calendar, side_bars, side_counts, side_names
from polardash.features.timeline.stages import NO_TIMES, USUAL_WINDOWS
from polardash.methods.mixing import mixing
from polardash.methods.windows import calendar_windows, suitable_unit


@panel(
    "At a glance",
    "Accounts are those that posted, and those that they reposted. Any network can be cut in two "
    "so that few ties cross, so a low crossing share alone does not show polarization. "
    "Assortativity is the better guide: it is 0 when ties ignore sides and 1 when none cross, and "
    "it is shown only when follows, labels or links give the sides independently of the network.",
    wide=True,
)
def glance(study: Study) -> Answer:
    rows, sides, link = selected_accounts(study), sides_of(study), study.selection.link
    noun, posts = tie_noun(study), len(study.scope.posts)
    figures = {"posts": float(posts), "accounts": len(rows)}
    sent = counted(tie_counts.side_flows(study).sum(), study.settings.relation, noun)
    figures["authors"] = authors = int(np.count_nonzero(study.scope.authors))
    others = f"; {len(rows) - authors:,} more only {tie_verb(study)}" * (len(rows) > authors)
    tiles = [
        Tile(number(posts), "Posts", f"by {counted(authors, 'account')}{others}", link("posts"))
    ]
    finding = f"{counted(posts, 'post')} by {counted(authors, 'account')}."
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
    if not np.isnan(crossing := tie_counts.crossing_share(study)):
        figures["crossing share"] = crossing
        tiles.append(Tile(percent(crossing), "Cross sides", f"of {sent}", link("influence")))
        between = wording.listing([sides.phrase(pole) for pole in POLES])
        finding = f"{percent(crossing)} of {noun} cross between {between}."
    if (membership := study.optional(community_stages.membership)) is not None:
        size = np.bincount(membership[rows], minlength=2)[1:]
        figures["communities"] = count = int(np.count_nonzero(size))
        note = f"the largest has {counted(size.max(), 'account')}"
        tiles.append(Tile(number(count), "Communities", note, link("communities")))
        if (source := tie_counts.chosen_evidence(study)).name != "network":
            figures["assortativity"] = r = mixing(
                *tie_counts.scored_pairs(study), source.values
            ).assortativity
            note = f"by {wording.SOURCES[source.name]}"
            tiles += [Tile(wording.decimal(r), "Assortativity", note, link("scores"))] * (
                not np.isnan(r)
            )
    table = pd.DataFrame({"figure": list(figures), "value": list(figures.values())})
    return Answer(table, Tiles(tiles), finding, "")


@panel(
    "Posts over time",
    "Each bar counts the posts and reposts of a day (or of a week or month, in long data sets), by "
    "the side of the account that posted. Click a bar to filter to it.",
    wide=True,
)
def activity(study: Study) -> Answer:
    data = study.data
    side, time = accounts.selected_sides(study), study.scope.of_posts(data.posts.time)
    timed = slice(time.searchsorted(NO_TIME, "right"), None)
    side, time = side[timed], time[timed]
    if not len(time):
        raise Unavailable(NO_TIMES)
    span = int(time[0]), int(time[-1])
    unit = suitable_unit(*span, USUAL_WINDOWS, finest="day")
    calendar = Calendar(study, calendar_windows(*span, unit, data.facts.timezone))
    counts = side_counts(calendar.windows.of_sorted(time), side, len(calendar.windows))
    table = calendar.table({name: counts[pole] for pole, name in side_names(study).items()})
    total = sum(counts.values())
    busiest = int(np.argmax(total))
    finding = (
        f"The busiest {unit} was {calendar.spelled[busiest]}, with "
        f"{counted(np.max(total), 'post')}."
    )
    basis = f"{counted(len(time), 'post')} · {calendar.zone}"
    return Answer(table, side_bars(calendar, counts, "post", 260), finding, basis)
