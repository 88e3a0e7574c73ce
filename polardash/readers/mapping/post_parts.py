"""A posts table's text, author and id. Targets should be found among the authors."""

import re

import pyarrow.compute as pc

from polardash.readers import cells
from polardash.readers.columns import ACCOUNT_ID, PARTS, named, relation_of
from polardash.readers.mapping.chooser import Chooser, choose_kind, choose_time
from polardash.readers.mapping.evidence import DATE, MOSTLY, NUMBER
from polardash.readers.mapping.post_text import split_repost
from polardash.readers.mapping.relation_parts import choose_relations, find_unnamed_relations
from polardash.readers.table import plain

_PARTS = PARTS["posts"]
_NOT_AN_AUTHOR = (
    r".*(id|title|thread|url|link|lang(uage)?|type|label|stance|topic|category|tags?|mentions?|"
    r"source|client|location|place|country|state|party|subreddit|sentiment|query|keyword)"
)
_NOT_A_POST = r".*(description|bio|about|title|name|location|summary)"
_MARKS = r"(?s)(.*\s)?([@#]\w|https?://)"
_SENTENCE = rf"{_MARKS}.*\s|(\S+\s+){{3}}|\S+\s+([@#]\w|https?://)|.*[\u3040-\u9fff]{{6}}"
_ONE_WORD = r"\S+$"
_FEWEST_AUTHORS = 12


def choose_post_parts(chooser: Chooser) -> None:
    """Besides those of PARTS, it finds helpers such as `clock` and `is_reposted`."""
    chooser.take_own("target_author", "target_id", "likes")
    if "text" not in chooser.parts:
        _choose_text(chooser)
    choose_time(chooser)
    choose_kind(chooser, *_PARTS["kind"])
    if "author" not in chooser.parts:
        _choose_author(chooser)
    if chooser.parts.get("author"):
        chooser.take_own("author_id")
        chooser.take("author_id", chooser.free(*_PARTS["author_id"]))
    _choose_id(chooser)
    choose_relations(chooser)
    find_unnamed_relations(chooser)
    chooser.take("likes", chooser.holding(NUMBER, chooser.free(*_PARTS["likes"]), 1))


def _choose_text(chooser: Chooser) -> None:
    share = chooser.evidence.share
    texts = [n for n in chooser.free(*_PARTS["text"]) if n == "text" or share(n, NUMBER) < 1]
    whole = chooser.free("extendedtweetfulltext|notetweettext", "fulltext|rawcontent")
    if len(texts) > 1:
        # A comment's row may repeat the text of the post that it is under.
        variety = {name: len(pc.unique(plain(chooser.table.columns[name]))) for name in texts}
        texts = [name for name in texts if variety[name] >= max(variety.values()) * 0.75]
    chooser.take("text", texts)
    chooser.take_own("text")
    if "selftext" in chooser.table:
        chooser.take("title", chooser.free("title"))
    if not chooser.parts.keys() & {"text", "title"}:
        prose = [name for name in chooser.free() if not named([name], _NOT_A_POST)]
        prose = chooser.holding(_SENTENCE, prose, 0.4)
        prose = [n for n in prose if share(n, rf"[\[{{]['\"{{]|({DATE}).{{0,30}}$") < 0.5]
        prose.sort(key=lambda n: (share(n, _MARKS) < 0.05, -len(chooser.evidence.sample(n))))
        chooser.take("text", prose or chooser.free("(post)?title"))
    chooser.take("whole_text", [name for name in whole if name != chooser.parts.get("text")])


def _choose_author(chooser: Chooser) -> None:
    """The likeliest by name, unless far more of the accounts that posts name are in another."""
    evidence = chooser.evidence
    candidates = [n for n in chooser.free(*_PARTS["author"]) if not evidence.is_flag(n)]
    handles = chooser.holding(_ONE_WORD, candidates)
    if candidates == handles == ["author"]:
        chooser.take("author", candidates)
        return
    ids = {*named(candidates, ACCOUNT_ID), *chooser.holding(NUMBER, candidates)}
    # A comment's row may also name the author of the post that it is under.
    varied = max(map(evidence.variety, candidates), default=0)
    candidates.sort(
        key=lambda name: (name in ids, evidence.variety(name) < varied / 2, name not in handles)
    )
    unnamed = [n for n in chooser.free() if n not in candidates and _may_be_author(chooser, n)]
    targets = _named_accounts(chooser)
    found = {name: evidence.found(targets, name) for name in (*candidates, *unnamed)}
    least = 1.5 * found[candidates[0]] if candidates else 0
    better = sorted((name for name in found if found[name] > least), key=lambda n: -found[n])
    chooser.take("author", [name for name in better if not _repeats_target(chooser, name)])
    chooser.take("author", candidates)
    chooser.take_own("author")
    if chooser.parts.get("text"):
        # With no such sign, it must at least vary as authors do, and not as ids do.
        enough = min(_FEWEST_AUTHORS, len(chooser.table) / 2)
        others = [name for name in unnamed if evidence.variety(name) >= enough]
        others = [name for name in others if evidence.share(name, r".*\d+\D+\d|\w?\d+$") < 0.5]
        others.sort(key=lambda name: (-evidence.share(name, "@"), evidence.variety(name)))
        chooser.take("author", others)


def _may_be_author(chooser: Chooser, name: str) -> bool:
    evidence = chooser.evidence
    return (
        not (named([name], _NOT_AN_AUTHOR) or relation_of(name) or evidence.is_flag(name))
        and evidence.share(name, r"@?[^\W\d][\w.@-]*$") > 0.8
        and evidence.filled(name) > MOSTLY
    )


def _named_accounts(chooser: Chooser) -> list[str]:
    """Some of the handles that the table's posts repost, answer or mention."""
    sample, text = chooser.evidence.sample, chooser.parts.get("text")
    names = re.findall(r"(?<!\w)@(\w+(?:[.-]\w+)*)", " ".join(sample(text))) if text else []
    for name in chooser.table.columns:
        if (said := relation_of(name)) and said[1] in ("handle", "name", ""):
            names += [value for value in sample(name) if not re.match(NUMBER, value)]
    return list({name.lower() for name in names})


def _repeats_target(chooser: Chooser, name: str) -> bool:
    """A column of the accounts that are reposted has them all, too."""
    reposted = split_repost(cells.text(chooser.table[chooser.parts.get("text", "")]))[0]
    return chooser.evidence.share_equal(pc.utf8_lower(reposted), chooser.evidence.names(name)) > 0.5


def _choose_id(chooser: Chooser) -> None:
    """Ids should be distinct, and parents found among them."""
    evidence, ids = chooser.evidence, chooser.free(*_PARTS["id"])
    if len(ids) > 1:
        most = max(map(evidence.variety, ids))
        ids = [name for name in ids if evidence.variety(name) >= most * MOSTLY]
        wanted = [v for n in chooser.table.columns if relation_of(n) for v in evidence.sample(n)]
        # A platform's id says more than a row's number.
        ids.sort(
            key=lambda name: (-evidence.found(wanted, name), evidence.share(name, r"\d{1,7}$"))
        )
    chooser.take("id", ids)
