"""The six groups: how large each is, and its hashtags."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polardash.charts import cloud, wording
from polardash.charts.drawings import Cell, Clouds, Mark, Tile, Tiles
from polardash.charts.wording import counted, percent
from polardash.core.grids import top
from polardash.core.panel import Answer, panel
from polardash.core.privacy import HIDDEN
from polardash.core.selected import selected_posts
from polardash.core.settings import DIMENSIONS
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.communities.panels.community_list import keyword_link
from polardash.features.ideology.authors import selected_authors
from polardash.features.ideology.signals import GROUP
from polardash.features.ideology.stages import ideology_groups, ideology_scores
from polardash.features.ideology.titles import group_tone
from polardash.features.text.hashtag_stages import hashtags
from polardash.features.text.stages import terms
from polardash.features.ties.degrees import tie_verb
from polardash.features.words.term_counts import contrast_of

_LISTED_TAGS, _CLOUD_TAGS = 50, 24


@panel(
    "Groups",
    "Rao et al.'s groups: pro- or anti-science, and moderate or else hardline left or right. They "
    "are predictions from what accounts post and repost, and the labels are those of the domain "
    "list's raters. A dimension that the list lacks, or that no method can predict, is left out, "
    "which gives fewer groups. Click a group to filter every page to it.",
    wide=True,
)
def group_sizes(study: Study) -> Answer:
    groups, dimensions = study.get(ideology_groups), study.get(ideology_scores)
    unplaced, *sizes = _sizes(study)
    if not sum(sizes):
        raise Unavailable("None of the selected accounts is in a group.")
    table = pd.DataFrame(
        {"group": groups.names[1:], "accounts": sizes, "share": np.divide(sizes, sum(sizes))},
        groups.slugs[1:],
    )
    table = table[~table.accounts.between(1, study.smallest_group - 1)]
    if not table.accounts.any():
        raise Unavailable(f"No group has the {study.smallest_group} accounts that anonymity needs.")
    tiles = [
        Tile(
            percent(row.share),
            row.group,
            counted(row.accounts, "account"),
            study.selection.link(group=row.Index),
            group_tone(row.group),
        )
        for row in table.itertuples()
    ]
    largest = table.loc[table.accounts.idxmax()]
    finding = (
        f"The {largest.group.lower()} group is the largest, with "
        f"{percent(largest.share)} of the accounts that posted and can be placed."
    )
    basis = f"{counted(sum(sizes), 'account')} in a group, {unplaced:,} in none"
    if silent := np.count_nonzero(study.scope.accounts & ~study.scope.authors):
        basis += f" · without {silent:,} that were only {tie_verb(study)}"
    if missing := [n for n in DIMENSIONS if n not in dimensions or not dimensions[n].used]:
        basis += f" · no {' or '.join(missing)} scores here"
    if len(table) < len(sizes):
        basis += f" · {counted(len(table), 'group')}{wording.without_small(study.smallest_group)}"
    return Answer(table.reset_index(drop=True), Tiles(tiles), finding, basis)


def _sizes(study: Study) -> np.ndarray:
    groups = study.get(ideology_groups)
    return np.bincount(groups.group[selected_authors(study)], minlength=len(groups.names))


@panel(
    "Each group's hashtags",
    "The hashtags that a group uses clearly more than the other groups do, so that those common to "
    "all drop out. Larger ones are more surely its own. A text and its copies count once, and no "
    "single account can carry a hashtag. Click a hashtag for its posts.",
    wide=True,
)
def group_hashtags(study: Study) -> Answer:
    groups, tags, posts = study.get(ideology_groups), study.get(hashtags), study.data.posts
    selected_posts(study)
    # A chosen group is still compared with the others.
    chosen = [groups.slugs[code] for code in GROUP.chosen(study)]
    author, text = map(study.without("group").scope.of_posts, (posts.author, posts.text))
    posted = np.zeros((len(groups.names), len(study.data.texts) + 1), bool)
    posted[groups.group[author], text] = True
    uses = posted[1:, :-1] @ tags.used
    used = np.flatnonzero(uses.any(axis=0))
    uses, spelling = uses[:, used].astype(np.int64), study.get(terms).usual_spelling
    shown = np.asarray(pc.not_equal(spelling.take(tags.word[used]), HIDDEN))

    clouds, tables = [], []
    found = contrast_of(study, tags.used, [np.flatnonzero(own) for own in posted[1:, :-1]])
    leads = np.where(found.holds, found.z, 0)[:, used] * shown
    for own, z, name, slug, members in zip(
        uses, leads, groups.names[1:], groups.slugs[1:], _sizes(study)[1:], strict=True
    ):
        if members < study.smallest_group:
            continue
        if (chosen and slug not in chosen) or not 0 < own.sum() < uses.sum():
            continue
        places = top(z, _LISTED_TAGS)
        if not len(places := places[z[places] > 0]):
            continue
        words, tone = spelling.take(tags.word[used[places]]).to_pylist(), group_tone(name)
        tables.append(
            pd.DataFrame({"group": name, "hashtag": words, "texts": own[places], "z": z[places]})
        )
        marks = [
            Mark(
                words[i],
                x,
                y,
                size,
                tone,
                keyword_link(study, words[i], group=slug),
                f"{words[i]}: {counted(own[places[i]], 'text')}",
                width,
            )
            for i, x, y, size, width in cloud.place(words[:_CLOUD_TAGS], z[places[:_CLOUD_TAGS]])
        ]
        clouds.append((Cell(name, tone=tone), marks))
    if not clouds:
        raise Unavailable("No hashtag in the selected posts sets one group apart from the others.")
    table = pd.concat(tables, ignore_index=True)
    best = table.loc[table.z.idxmax()]
    finding = f"{wording.quoted([best.hashtag])} marks the {best.group.lower()} group most clearly."
    basis = counted(len(used), "hashtag")
    return Answer(table, Clouds(clouds, cloud.WIDTH, cloud.HEIGHT), finding, basis)
