"""The columns that say what a post reposts, replies to or quotes."""

import re
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import QUOTE, REPOST
from polardash.readers import cells
from polardash.readers.columns import RELATIONS, WELL_KNOWN, kind_of, named, relation_of
from polardash.readers.mapping.chooser import Chooser
from polardash.readers.mapping.evidence import MOSTLY
from polardash.readers.mapping.post_text import split_repost
from polardash.readers.mapping.times import roughly
from polardash.readers.table import flags

# Among the ways to name an account, the order of trust.
_ACCOUNT_FORMS = ("handle", "", "account_id", "name")
_SMALL_NUMBER = r"-?\d{1,9}(\.0)?$"
_NO_RELATION = r"thread|.*(count|likes|score|mentions?|followers|replies|retweets|depth|level)"


def choose_relations(chooser: Chooser) -> None:
    evidence, parts = chooser.evidence, chooser.parts
    offered: dict[tuple[str, str], list[str]] = defaultdict(list)
    # Among reposts and quotes, a parent need not be one that is replied to.
    kinds = map(kind_of, evidence.sample(parts["kind"])) if parts.get("kind") else ()
    has_other_kinds = bool({*kinds} & {REPOST, QUOTE})
    for name in chooser.free():
        if said := relation_of(name):
            relation = "target" if has_other_kinds and name.startswith("parent") else said[0]
            offered[relation, _form(chooser, name, said[1])].append(name)
    authors = parts.get("author"), parts.get("author_id")
    for relation in RELATIONS:
        accounts = [name for form in _ACCOUNT_FORMS for name in offered[relation, form]]
        if len(accounts) > 1:
            accounts.sort(key=lambda name: evidence.share_found(name, *authors) == 0)
        part = "target_author" if relation == "target" else relation
        if parts.get(part) == "":
            continue
        chooser.take(part, accounts)
        spare = [name for name in offered[relation, "account_id"] if name != parts.get(part)]
        chooser.take(f"{relation}_author_id", spare)
        ids = [name for name in offered[relation, "post"] if not _names_later_posts(chooser, name)]
        ids.sort(key=lambda name: (evidence.share(name, r"\d\.\d+[eE]\+"), "to" not in name))
        chooser.take(f"{relation}_id", ids)
        chooser.take(f"is_{relation}", offered[relation, "flag"])
    whole_first = ".*extended.*", ".*full.*", ".*"
    chooser.take("reposted_text", named(offered["reposted", "text"], *whole_first))


def _form(chooser: Chooser, name: str, said: str) -> str:
    """How a column refers to a post, where its name leaves room for doubt."""
    evidence, parts = chooser.evidence, chooser.parts
    if said not in ("", "post"):
        return said
    # `reply` may be a flag or a count, but `reply_to` and `parent` point at something.
    points = bool(said or re.fullmatch(".*(parent|to|of|from|target|original)", name))
    is_number = evidence.share(name, _SMALL_NUMBER) > MOSTLY
    if evidence.is_flag(name) and not (points and is_number):
        # Twitter's `retweeted` says what the collector did.
        return "other" if name == "retweeted" or points else "flag"
    if is_number and not points and evidence.filled(name) > MOSTLY:
        return "count"
    posts = evidence.share_found(name, parts.get("id"))
    accounts = evidence.share_found(name, parts.get("author"), parts.get("author_id"))
    if accounts > posts and not (said and posts):
        return "account_id" if said else ""
    if posts or said or evidence.share(name, r"t[13]_|at://|\d{15}") > 0.5:
        return "post"
    return "" if evidence.share(name, r"(\S+\s+){3}|https?:") < 0.2 else "other"


def find_unnamed_relations(chooser: Chooser) -> None:
    """Where no name says so, a column of other posts' ids or authors is a relation too."""
    evidence, parts = chooser.evidence, chooser.parts
    if any(relation_of(part) for part in parts) or not parts.get("author"):
        return
    known = [_NO_RELATION, *(pattern for patterns in WELL_KNOWN.values() for pattern in patterns)]
    for name in chooser.holding(r"\S+$", chooser.free(), 0.5):
        if name in chooser.table.inner or named([name], *known) or evidence.is_flag(name):
            continue
        rows = evidence.filled(name) * len(chooser.table)
        is_number = evidence.share(name, _SMALL_NUMBER) > 0.5
        # Any count is found among small ids. Unlike parents, counts fill a column, and repeat.
        may_count = is_number and (rows == len(chooser.table) or evidence.variety(name) < rows / 5)
        is_id = parts.get("id") and not may_count and _names_others(chooser, name, parts["id"], 0)
        if is_id and not _names_later_posts(chooser, name):
            part = "reposted_id" if _copies_parent(chooser, name) else "replied_to_id"
            chooser.take("target_id" if parts.get("kind") else part, [name])
        elif not is_number and _names_others(chooser, name, parts["author"], 0.2):
            chooser.take("replied_to" if _opens_with(chooser, name) else "target_author", [name])


def _names_later_posts(chooser: Chooser, name: str) -> bool:
    """Some tables list a post's answers. A parent is never younger than its child."""
    parts, names = chooser.parts, chooser.evidence.names
    if not (parts.get("id") and parts.get("time")):
        return False
    others = pc.index_in(names(name), names(parts["id"]), skip_nulls=True)
    rows = np.flatnonzero(flags(pc.is_valid(others)))
    rows, times = rows[:: 1 + len(rows) // 200], chooser.table.columns[parts["time"]]
    gaps = roughly(times.take(others.take(rows))) - roughly(times.take(rows))
    return bool((gaps > 0).sum() > (gaps <= 0).sum())


def _names_others(chooser: Chooser, name: str, own: str, most_own: float) -> bool:
    evidence = chooser.evidence
    return (
        evidence.share_found(name, own) >= 0.5
        and evidence.share_equal(evidence.names(name), evidence.names(own)) <= most_own
    )


def _texts(chooser: Chooser) -> pa.Array:
    return cells.text(chooser.table[chooser.parts.get("text", "")])


def _copies_parent(chooser: Chooser, name: str) -> bool:
    names = chooser.evidence.names
    starts = pc.utf8_slice_codeunits(split_repost(_texts(chooser))[1], 0, 60)
    parent = pc.index_in(names(name), names(chooser.parts["id"]), skip_nulls=True)
    theirs = starts.take(parent)
    return chooser.evidence.share_equal(theirs, pc.coalesce(starts, theirs)) > 0.5


def _opens_with(chooser: Chooser, name: str) -> bool:
    first = pc.extract_regex(pc.utf8_lower(_texts(chooser)), r"^@(?P<name>[\w.-]*\w)")
    addressed = pc.struct_field(first, "name").fill_null("")
    return chooser.evidence.share_equal(addressed, chooser.evidence.names(name)) > 0.5
