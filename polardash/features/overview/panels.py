"""The conversation at a glance."""

import numpy as np
import pandas as pd

from polardash.charts.drawings import Tile, Tiles
from polardash.charts.wording import counted, listing, number, percent
from polardash.core.panel import Answer, panel
from polardash.core.selected import selected_accounts
from polardash.core.study import Study
from polardash.features.camps import tie_counts
from polardash.features.camps.camp_counts import (
    camp_filter,
    camp_noun,
    camp_of,
    camps_by_number,
    shown_camps,
)
from polardash.features.camps.camp_names import in_words
from polardash.features.communities.coverage import has_network
from polardash.features.communities.stages import membership
from polardash.features.ties.degrees import tie_noun, tie_verb
from polardash.features.timeline import volume
from polardash.features.timeline.calendar import camp_bars, camp_columns
from polardash.methods.counting import occurrences


@panel(
    "At a glance",
    "Accounts are those that posted, and those that they addressed. A camp's share is of the "
    "accounts that have one. Any network can be cut so that few ties cross, so a low crossing "
    "share alone does not show polarization: the verdict tests that.",
    wide=True,
)
def glance(study: Study) -> Answer:
    rows, link = selected_accounts(study), study.selection.link
    posts, authors = len(study.scope.posts), int(np.count_nonzero(study.scope.authors))
    figures = {"posts": float(posts), "accounts": len(rows), "authors": authors}
    note = f"by {counted(authors, 'account')}"
    finding = f"{counted(posts, 'post')} {note}."
    if len(rows) > authors:
        note += f"; {len(rows) - authors:,} more only {tie_verb(study)}"
    tiles = [Tile(number(posts), "Posts", note, link("posts"))]

    sizes = occurrences(camp_of(study)[rows], len(camps_by_number(study)))
    for camp in shown_camps(study) if sizes[1:].any() else []:
        figures[f"accounts: {camp.name}"] = size = int(sizes[camp.number])
        members = link("influence", **camp_filter(study, camp)) + "#leaderboard"
        share = percent(size / sizes[1:].sum())
        tiles.append(Tile(share, camp.name, counted(size, "account"), members, camp.tone))
    if not np.isnan(crossing := tie_counts.crossing(study).share):
        figures["crossing share"] = crossing
        noun, camps = tie_noun(study), f"{camp_noun(study)}s"
        across = link("influence") + "#crossover"
        tiles.append(Tile(percent(crossing), f"Cross {camps}", f"of {noun}", across))
        if len(shown_camps(study)) == 2:
            between = listing([camp.phrase for camp in shown_camps(study)])
        else:
            between = f"the {in_words(len(shown_camps(study)))} camps"
        finding = f"{percent(crossing)} of {noun} cross between {between}."
    if has_network(study):
        members_each = np.bincount(study.get(membership)[rows], minlength=2)[1:]
        if count := int(np.count_nonzero(members_each)):
            figures["communities"] = count
            note = f"the largest has {counted(members_each.max(), 'account')}"
            tiles.append(Tile(number(count), "Communities", note, link("communities")))
    table = pd.DataFrame({"figure": list(figures), "value": list(figures.values())})
    return Answer(table, Tiles(tiles), finding, "")


@panel(
    "Posts over time",
    "Each bar counts the posts and reposts of a day, or of a shorter or longer stretch where that "
    "suits the data, by the camp of the account that posted. Click a bar, or drag across several, "
    "to filter to that time.",
    wide=True,
)
def activity(study: Study) -> Answer:
    calendar, counts = volume.shown_calendar(study), volume.posts_by_camp(study)
    total = counts.sum(axis=1)
    finding = (
        f"The busiest {calendar.unit} was {calendar.spelled[total.argmax()]}, with "
        f"{counted(total.max(), 'post')}."
    )
    table, bars = (
        calendar.table(camp_columns(study, counts)),
        camp_bars(calendar, counts, "post", 260),
    )
    return Answer(table, bars, finding, volume.volume_note(study))
