"""Each group's words and hashtags."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polardash.charts import cloud, wording
from polardash.charts.drawings import Cell, Clouds, Mark, Rankings, Tile, Tiles
from polardash.charts.wording import counted, number, percent
from polardash.core.grids import top
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.text.methods.breaking import UNSPACED, as_mask
from polardash.features.text.methods.repeats import without_repeats
from polardash.features.text.origin_stages import text_origins
from polardash.features.text.stages import terms
from polardash.features.words import groups
from polardash.features.words.sentences import (
    ANY_WORD,
    contrast_finding,
    for_word,
    posts_per_group,
    word_cell,
    word_link,
)
from polardash.features.words.stages import word_counts
from polardash.features.words.term_counts import (
    CASE,
    KIND,
    SIZE,
    Tally,
    as_tien_did,
    copies_in,
    is_whole_sides,
    tally_of,
    term_table,
)

_CLOUD_WORDS, _SMALL_CLOUD_WORDS, _LISTED_HASHTAGS = 60, 30, 12
_HINT_SIZE = 0.3


@panel(
    "Who says what",
    "Larger words are more clearly one group's own. Coloured words pass a strict test against "
    "chance, in which copies of a text count once and no single account can carry a word. Grey "
    "ones only lean that way. Where no word passes, the clouds show the most widely used. "
    "Click a word for its posts.",
    wide=True,
)
def word_clouds(study: Study) -> Answer:
    tally = tally_of(study)
    weights, hints, sized_by = _weights(study, tally)
    # More than two clouds are drawn smaller.
    most, smallest = (_CLOUD_WORDS, 12) if len(tally.shown) <= 2 else (_SMALL_CLOUD_WORDS, 19)
    clouds, shown = [], [np.zeros(0, int)]
    for row, group in tally.shown:
        places = top(weights[row], most)
        if not len(places := places[weights[row, places] > 0]):
            continue
        words, uses = tally.spelled(places), tally.uses[row, places]
        link = word_link(study, ANY_WORD, group)
        is_hint = hints[row, places]
        marks = [
            Mark(
                words[i],
                x,
                y,
                size,
                "none" if is_hint[i] else group.tone,
                for_word(link, words[i]),
                f"{words[i]}: {counted(uses[i], 'use')}",
                width,
            )
            for i, x, y, size, width in cloud.place(words, weights[row, places], smallest)
        ]
        clouds.append((Cell(group.name, tone=group.tone), marks))
        shown.append(places)
    if not clouds:
        raise Unavailable("These groups' posts have no words to show.")
    if hints[:, np.concatenate(shown)].any():
        sized_by += "; grey words may be chance"
    largest = [mark.label for mark in clouds[0][1][:9]]
    finding = f"These posts say {wording.quoted(without_repeats(largest)[:3])} most."
    return Answer(
        term_table(tally, pd.unique(np.concatenate(shown))),
        Clouds(clouds, cloud.WIDTH, cloud.HEIGHT),
        contrast_finding(study) if tally.compares else finding,
        f"{posts_per_group(study, tally.groups)} · sized by {sized_by}",
        (*groups.controls(study), KIND, SIZE, CASE),
        lambda: term_table(tally, top(tally.uses.sum(axis=0), len(tally.words))),
        notable=tally.differs or not tally.compares,
    )


def _weights(study: Study, tally: Tally) -> tuple[np.ndarray, np.ndarray, str]:
    """Each group's size for each word, which are mere hints, and what the size stands for."""
    found, no_hints = tally.contrast, np.zeros(tally.uses.shape, bool)
    if SIZE.of(study) == "uses":
        return tally.uses, no_hints, "uses, reposts included"
    if any(found.strength[row].any() for row, _ in tally.shown):
        hints = (found.strength > 0) & ~found.holds
        return found.strength * np.where(hints, _HINT_SIZE, 1), hints, "how distinctive"
    # A lone Chinese or Japanese character is more often a part of a word than one.
    lone = as_mask(pc.match_substring_regex(tally.words, f"^[{UNSPACED}]$"))
    weights = found.weight * np.where(lone, _HINT_SIZE, 1)
    return weights, no_hints, "how widely used, with copies counted once"


@panel(
    "Top hashtags", "The most used hashtags, reposts included. Click one for its posts.", wide=True
)
def top_hashtags(study: Study) -> Answer:
    tagged = study.view(study.selection.change({KIND.name: "hashtags"}))
    if groups.way_of(study) == "rest":
        tagged = as_tien_did(tagged)
    tally = tally_of(tagged)
    lists, shown = [], [np.zeros(0, int)]
    largest = max(tally.uses[row].max() for row, _ in tally.shown)
    for row, group in tally.shown:
        uses = tally.uses[row]
        places = top(uses, _LISTED_HASHTAGS)
        if len(places := places[uses[places] > 0]):
            rows = [
                (
                    word_cell(tagged, tag, group),
                    Cell(number(n), bar=n / largest, bar_tone=group.tone, value=n),
                )
                for tag, n in zip(tally.spelled(places), uses[places].tolist(), strict=True)
            ]
            lists.append((Cell(group.name, tone=group.tone), rows))
            shown.append(places)
    table = term_table(tally, pd.unique(np.concatenate(shown)))
    return Answer(table, Rankings(lists), "", posts_per_group(study, tally.groups))


def _copies(study: Study, shown: list[groups.Group]) -> np.ndarray:
    return study.get(word_counts).copies if is_whole_sides(study) else copies_in(study, shown)


@panel(
    "Share of unique text",
    "Distinct texts as a share of posts. A low share means that a group mostly passes on what "
    "others wrote. Tien et al. found 38% on the Left and 24% on the Right.",
    wide=True,
)
def unique_text(study: Study) -> Answer:
    study.get(terms)
    study = as_tien_did(study)
    shown = [group for group in groups.groups_of(study) if group.shown]
    rows, tiles, shares = [], [], []
    for group, copies in zip(shown, _copies(study, shown), strict=True):
        if not (posts := int(copies.sum())):
            continue
        texts = np.flatnonzero(copies)
        families, share = len(study.get(text_origins).once_each(texts)), len(texts) / posts
        rows.append((group.name, posts, len(texts), share, families))
        note = f"{counted(len(texts), 'text')} in {counted(posts, 'post')}"
        if families < len(texts):
            note += f"; {number(families)} without near-copies"
        link = study.selection.link("posts", **group.filters)
        tiles.append(Tile(percent(share), group.name, note, link, group.tone))
        shares.append(
            f"{percent(share)} of posts" + (f" by {group.phrase}" if len(shown) > 1 else "")
        )
    if not rows:
        raise Unavailable("None of these groups' posts has any text.")
    table = pd.DataFrame(
        rows, columns=["side", "posts", "distinct_texts", "share", "without_near_copies"]
    )
    return Answer(table, Tiles(tiles), f"Distinct texts make up {wording.listing(shares)}.", "")
