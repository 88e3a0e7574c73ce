"""Sides from text: how to start, how well it works, and whom it places."""

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from polardash.charts.drawings import Cell, Tile, Tiles
from polardash.charts.palette import POLES
from polardash.charts.wording import counted, listing, number, percent
from polardash.core.grids import Column, Paging, grid, text_column, top
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.accounts import account_column
from polardash.features.camps.side_names import sides_of
from polardash.features.camps.stages import scores
from polardash.features.camps.text_stages import text_request, text_sides
from polardash.features.stance.placing import AXIS, EXAMPLES, OTHERS, TextSides
from polardash.features.text.hashtag_stages import hashtags
from polardash.features.text.stages import terms
from polardash.features.threads.examples import example_actions, shown_examples

_FROM = {
    EXAMPLES: "from the examples given",
    AXIS: "on the chosen axis",
    OTHERS: "that the other evidence misses",
}
_ENOUGH_CHECKED = 30
_TAGS_OFFERED, _FEWEST_TAG_USES = 24, 10


def _placing(study: Study) -> TextSides | None:
    study.get(terms)
    found = study.optional(scores)
    return found.text if found else None


def _why_none(study: Study) -> str:
    if study.optional(text_request) is None:
        if study.optional(scores):
            return "The sides here come from other evidence. You can name your own instead."
        return "No sides yet: name a few accounts or hashtags for each, or pick an axis below."
    try:
        study.get(text_sides)
    except Unavailable as reason:
        return str(reason)
    return "The accounts' words do not follow the sides that the other evidence gives."


def _commonest_tags(study: Study) -> str:
    """To choose examples from."""
    tags = study.get(hashtags)
    texts = tags.used.sum(axis=0)
    commonest = [place for place in top(texts, _TAGS_OFFERED) if texts[place] >= _FEWEST_TAG_USES]
    names = study.get(terms).words.take(tags.word[commonest]).to_pylist()
    return f"the commonest hashtags: {', '.join(names)}" if names and not study.mask else ""


def _accuracy(found: TextSides) -> Tile:
    label = "Right when held out"
    right, checked = int(found.right.sum()), len(found.checked)
    if not checked:
        return Tile("Not known", label, "no account of known side to check against")
    low, high = binomtest(right, checked).proportion_ci(method="wilson")
    interval = f"95% interval: {percent(low)} to {percent(high)}"
    if checked < _ENOUGH_CHECKED:
        return Tile(f"{right} of {checked}", label, interval)
    return Tile(percent(right / checked), label, f"of {number(checked)} of known side; {interval}")


@panel(
    "Accounts placed by their words",
    "Name three or more accounts a side, or hashtags that only one side uses, and everyone who "
    "wrote enough is placed: about eight posts, or fewer where the words are clear. To check this, "
    "each account of known side is placed as if its side were not known. With few examples that "
    "check is rough, so read the placed accounts too. These sides rest on words, so it is no "
    "further finding that the two sides' words differ.",
    wide=True,
    obeys_filter=False,
)
def text_placement(study: Study) -> Answer:
    found, authors = _placing(study), study.data.authors
    actions, figures = example_actions(study), {"authors": int(authors.sum())}
    if found is None:
        table = pd.DataFrame({"figure": list(figures), "value": list(figures.values())})
        return Answer(
            table,
            Tiles([]),
            _why_none(study),
            _commonest_tags(study),
            actions=actions,
            notable=False,
        )
    side, sides = study.get(scores).side, sides_of(study)
    placed, accuracy = int(np.count_nonzero(found.placed & authors)), _accuracy(found)
    unplaced = int(np.count_nonzero(authors & (side == 0)))
    tiles = []
    for pole in POLES:
        figures[sides.name(pole)] = count = int(np.sum(found.placed & authors & (side == pole)))
        link = study.selection.link("posts", side=sides.tone(pole))
        tiles.append(
            Tile(number(count), sides.name(pole), "placed by words", link, sides.tone(pole))
        )
    if found.basis == EXAMPLES:
        figures["examples"] = examples = int(np.count_nonzero(found.given & authors))
        tiles.append(Tile(number(examples), "Examples", "keep the side given"))
    tiles += [
        Tile(number(unplaced), "No side", f"of {counted(figures['authors'], 'author')}"),
        accuracy,
    ]
    figures |= {
        "no side": unplaced,
        "held out": len(found.checked),
        "right": int(found.right.sum()),
    }
    finding = f"Words place {counted(placed, 'author')} {_FROM[found.basis]}"
    if found.doubtful:
        finding += f", but are right for only {accuracy.value} of those held out. Name more."
    elif len(found.checked):
        finding += f", and are right for {accuracy.value} of those held out."
    else:
        finding += ". It may part subjects or styles, not opinions."
    named = shown_examples(study) if found.basis == EXAMPLES else {}
    basis = " against ".join(listing(names[:6]) for names in named.values())
    table = pd.DataFrame({"figure": list(figures), "value": list(figures.values())})
    return Answer(
        table,
        Tiles(tiles),
        finding,
        basis and f"examples: {basis}",
        actions=actions,
        notable=found.basis != OTHERS,
    )


@panel(
    "Each placed account",
    "Confidence is the chance, by the method's own reckoning, that the account is on the side "
    "given. It takes for granted that every account is on one of the two.",
    wide=True,
)
def placed_by_text(study: Study) -> Answer:
    found, sides = _placing(study), sides_of(study)
    if found is None:
        raise Unavailable("No account is placed by its words.")
    accounts = np.flatnonzero(found.placed & study.scope.authors)
    if not len(accounts):
        raise Unavailable("None of the selected accounts is placed by its words.")
    posts = np.bincount(study.scope.of_posts(study.data.posts.author))[accounts]
    lean = next(one for one in study.get(scores).sources if one.name == "text").values[accounts]
    keys = {"posts": posts, "confidence": (1 + np.abs(lean)) / 2}
    paging = Paging(study, "placed", list(keys))

    def table(rows: np.ndarray) -> pd.DataFrame:
        named = {
            "account": study.data.names(accounts[rows]),
            "side": list(map(sides.name, lean[rows])),
        }
        return pd.DataFrame(named | {name: values[rows] for name, values in keys.items()})

    columns = [
        account_column(study),
        text_column("side", "Side by its words"),
        Column("posts", "Posts"),
        Column("confidence", "Confidence", lambda chance: Cell(percent(min(chance, 0.99)))),
    ]
    values = keys[paging.order[0]]
    shown = table(paging.rows(values))
    return Answer(
        shown,
        grid(shown, columns, paging, len(accounts)),
        f"{percent(np.mean(keys['confidence'] >= 0.9))} have a confidence of 90% or more.",
        counted(len(accounts), "account"),
        all_rows=lambda: table(paging.ranked(values)),
    )
