"""Which column of a posts table plays which part. Names make the candidates, and the data picks.

Targets should be found among the authors, parents among the ids, and ids should be distinct.
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import POST
from polardash.readers import cells, columns
from polardash.readers.columns import PARTS, named, relation_of
from polardash.readers.mapping.evidence import CLOCK, COUNTED_TIME, DATE, NUMBER, Evidence
from polardash.readers.mapping.post_text import split_repost
from polardash.readers.table import plain

_PARTS = PARTS["posts"]
_NOT_A_NAME = (
    r".*(id|title|thread|url|link|lang(uage)?|type|label|stance|topic|category|tags?|mentions?|"
    r"source|client|location|place|country|state|party|subreddit|sentiment|query|keyword)"
)
_NOT_A_POST = r".*(description|bio|about|title|name|location|summary)"
_NAME = r"@?[^\W\d][\w.@-]*$"
_HAS_CLOCK = rf".*\d:\d\d|{COUNTED_TIME}|\d{{5}}\.\d"
_IS_ABSOLUTE = rf"{COUNTED_TIME}|.*\d:\d\d.*(Z|UTC|GMT|[+-]\d\d:?\d\d)"
# Among the ways to name an account, the order of trust.
_ACCOUNT_FORMS = ("handle", "", "account_id", "name")
_MOSTLY = 0.9


class Chooser:
    """`parts` starts as the user's choices, in which an empty name bars a part."""

    def __init__(self, evidence: Evidence, parts: dict[str, str]) -> None:
        self.evidence, self.table, self.parts = evidence, evidence.table, parts

    def free(self, *patterns: str) -> list[str]:
        """The filled columns with such a name, or with any, that play no part yet."""
        names = [name for name in self.table.columns if name not in self.parts.values()]
        fitting = named(names, *patterns) if patterns else sorted(names)
        return [name for name in fitting if self.evidence.sample(name)]

    def take(self, part: str, names: list[str]) -> None:
        if names:
            self.parts.setdefault(part, names[0])

    def take_own(self, *parts: str) -> None:
        """A column that has a part's very name plays it, whatever it holds."""
        for part in parts:
            self.take(
                part, [part] if part in self.table and part not in self.parts.values() else []
            )

    def choose_kind(self, patterns: tuple[str, ...]) -> None:
        def tells_kinds(name: str) -> bool:
            kinds = [columns.kind_of(value) for value in self.evidence.sample(name)]
            return len(kinds) <= 20 and bool({*kinds} - {None, *plain_kinds})

        # In an edge list, a mention is worth knowing of: it is no tie.
        plain_kinds = () if "source" in self.parts else (POST,)
        self.take_own("kind")
        self.take("kind", [name for name in self.free(*patterns) if tells_kinds(name)])

    def choose_time(self) -> None:
        """The likeliest column, unless another gives the same moments more exactly."""
        share = self.evidence.share
        own = self.parts.get("time", "time" if "time" in self.table else None)
        others = [name for name in self.free(*_PARTS["time"]) if name != own]
        if own == "" or (own and not others):
            self.take("time", [own] if own else [])
            return
        pattern = rf"{DATE}|\d{{5}}(\.\d+)?$|\d{{8,}}|{COUNTED_TIME}"
        dated = [name for name in others if share(name, pattern) > _MOSTLY]
        if not (own or dated):
            dated = [name for name in self.free() if self._may_be_time(name)]
        clocks = [name for name in self.free() if share(name, CLOCK) > _MOSTLY]
        clocks = named(clocks, ".*(time|clock|hour|zeit|hora|heure|uhr)")
        if own and share(own, CLOCK) > _MOSTLY and dated:
            clocks.insert(0, own)
            self.parts.pop("time", None)
        elif own:
            dated.insert(0, own)
        if not dated:
            return
        if "time" not in self.parts:
            alike = [dated[0], *(name for name in dated[1:] if self._same_days(dated[0], name))]
            marks = _HAS_CLOCK, _IS_ABSOLUTE
            self.parts["time"] = max(alike, key=lambda n: [share(n, m) > 0.5 for m in marks])
        if clocks and share(self.parts["time"], _HAS_CLOCK) < 0.5:
            self.take("clock", clocks)
            zones = self.free("timezone|tz|utcoffset")
            self.take("zone", [n for n in zones if share(n, r"([+-]\d\d:?\d\d|[A-Z]{3,4})$") == 1])
        self.take("seen", self.free("indexedat(utc)?"))

    def _may_be_time(self, name: str) -> bool:
        of_something_else = named([name], ".*(user|author|account|join|birth|collect|harvest).*")
        pattern = rf"({DATE}).{{0,30}}$"
        if not self.table.has_header:
            pattern += r"|1\d{9}(\d{3})?(\.\d+)?$"
        return not (of_something_else or relation_of(name)) and (
            self.evidence.share(name, pattern) > _MOSTLY
        )

    def _same_days(self, one: str, other: str) -> bool:
        from polardash.readers.mapping.times import roughly

        step = 1 + len(self.table) // 200
        first, second = (roughly(self.table.columns[name][::step]) for name in (one, other))
        if np.isnan(first).all():
            return True
        return bool(
            np.mean(np.abs(first - second) < 2 * 86_400) > _MOSTLY * np.mean(first == first)
        )


def choose_post_parts(evidence: Evidence, parts: dict[str, str]) -> dict[str, str]:
    """Besides those of PARTS, it finds helpers such as `clock` and `is_reposted`."""
    chooser = _PostChooser(evidence, parts)
    chooser.take_own("target_author", "target_id", "likes", "author_id")
    chooser.choose_text()
    chooser.choose_time()
    chooser.choose_kind(tuple(_PARTS["kind"]))
    chooser.choose_author()
    if parts.get("author"):
        chooser.take("author_id", chooser.free(*_PARTS["author_id"]))
        chooser.choose_id()
        chooser.choose_relations()
        chooser.find_unnamed_relations()
        counts = chooser.free(*_PARTS["likes"])
        chooser.take("likes", [name for name in counts if evidence.share(name, NUMBER) == 1])
    return parts


class _PostChooser(Chooser):
    def choose_text(self) -> None:
        if "text" in self.parts:
            return
        evidence = self.evidence
        texts = [
            n for n in self.free(*_PARTS["text"]) if evidence.share(n, NUMBER) < 1 or n == "text"
        ]
        whole = named(texts, "(extendedtweet)?(fulltext|rawcontent)")
        whole += self.free("extendedtweetfulltext|notetweettext")
        if len(texts) > 1:
            # A comment's row may repeat the text of the post that it is under.
            variety = {name: len(pc.unique(plain(self.table.columns[name]))) for name in texts}
            texts = [name for name in texts if variety[name] > max(variety.values()) / 2]
        self.take("text", texts or [n for n in ("text",) if n in self.table] or self._prose())
        self.take("whole_text", [name for name in whole if name != self.parts.get("text")])
        if "selftext" in self.table or not self.parts.get("text"):
            self.take("title", self.free("title") if "selftext" in self.table else [])

    def _prose(self) -> list[str]:
        """Columns of sentences, those with the marks of posts first."""
        share = self.evidence.share
        sentences = r"(?s)(\S+\s+){3}|.*[\u3040-\u9fff]{6}|\S+\s+(.*\s)?([@#]\w|https?://)"
        prose = [
            n for n in self.free() if share(n, sentences) > 0.4 and share(n, r"[\[{]['\"{]") < 0.5
        ]
        prose = [n for n in prose if not named([n], _NOT_A_POST) and share(n, DATE) < _MOSTLY]
        marks = r"(?s)(.*\s)?([@#]\w|https?://)"
        return sorted(prose, key=lambda n: (share(n, marks) < 0.05, -len(self.evidence.sample(n))))

    def choose_author(self) -> None:
        """The column in which most of the accounts that posts name are found."""
        if "author" in self.parts:
            return
        evidence = self.evidence
        candidates = [n for n in self.free(*_PARTS["author"]) if not evidence.is_flag(n)]
        if candidates == ["author"] and evidence.share("author", r"\S+$") > _MOSTLY:
            self.parts["author"] = "author"
            return
        is_id = set(named(candidates, columns.ACCOUNT_ID))
        is_id |= {name for name in candidates if evidence.share(name, NUMBER) > _MOSTLY}
        spaced = {name for name in candidates if evidence.share(name, r"\S+$") < _MOSTLY}
        # Two people may share a name, but never an id.
        candidates.sort(key=lambda name: (name in is_id, name in spaced))
        unnamed = [
            name for name in self.free() if name not in candidates and self._may_be_author(name)
        ]
        targets = self._named_accounts()
        found = {name: evidence.found(targets, name) for name in (*candidates, *unnamed)}
        best = max(found, key=found.__getitem__, default="")
        least = 1.5 * found[candidates[0]] if candidates else 0
        if best and found[best] > least and not self._repeats_target(best):
            self.parts["author"] = best
        elif not candidates and self.parts.get("text"):
            # With no such sign, only a column that varies as authors do can be theirs.
            enough = min(12, len(self.table) / 2)
            varied = [name for name in unnamed if evidence.variety(name) >= enough]
            marked = sorted(
                varied,
                key=lambda n: (
                    -evidence.share(n, "@"),
                    evidence.share(n, r".*\d.*\D.*\d"),
                    evidence.variety(n) == len(self.table),
                ),
            )
            self.take("author", marked)
        self.take("author", candidates or [n for n in ("author",) if n in self.table])

    def _may_be_author(self, name: str) -> bool:
        evidence = self.evidence
        return (
            not (named([name], _NOT_A_NAME) or relation_of(name) or evidence.is_flag(name))
            and evidence.share(name, _NAME) > 0.8
            and evidence.filled(name) > _MOSTLY
        )

    def _named_accounts(self) -> list[str]:
        """Some of the handles that the table's posts repost, answer or mention."""
        text = self.parts.get("text")
        names = (
            re.findall(r"(?<!\w)@(\w+(?:[.-]\w+)*)", " ".join(self.evidence.sample(text)))
            if text
            else []
        )
        for name in self.table.columns:
            if (relation_of(name) or ("", "post"))[1] in ("handle", "name", ""):
                names += [v for v in self.evidence.sample(name) if not re.match(NUMBER, v)]
        return list({name.lower() for name in names})

    def _repeats_target(self, name: str) -> bool:
        """A column of the accounts that are reposted has them all, too."""
        if not self.parts.get("text"):
            return False
        reposted = split_repost(cells.text(self.table.columns[self.parts["text"]]))[0]
        return self.evidence.share_equal(pc.utf8_lower(reposted), self.evidence.names(name)) > 0.5

    def choose_id(self) -> None:
        ids = self.free(*_PARTS["id"])
        if len(ids) > 1:
            most = max(map(self.evidence.variety, ids))
            ids = [name for name in ids if self.evidence.variety(name) >= most * _MOSTLY]
            parents = [n for n in self.table.columns if (relation_of(n) or "  ")[1] in ("post", "")]
            wanted = [value for name in parents for value in self.evidence.sample(name)]
            # A platform's id says more than a row's number.
            ids.sort(
                key=lambda n: (-self.evidence.found(wanted, n), self.evidence.share(n, r"\d{1,7}$"))
            )
        self.take("id", ids)

    def choose_relations(self) -> None:
        offered: dict[str, list[tuple[str, str]]] = {}
        for name in self.free():
            if said := relation_of(name):
                offered.setdefault(said[0], []).append((name, self._form(name, said[1])))
        authors = self.parts["author"], self.parts.get("author_id")
        for relation, forms in offered.items():
            accounts = [n for form in _ACCOUNT_FORMS for n, its in forms if its == form]
            if len(accounts) > 1:
                accounts.sort(key=lambda name: self.evidence.share_found(name, *authors) == 0)
            ids = [name for name, form in forms if form == "post"]
            ids.sort(key=lambda name: self.evidence.share(name, r"\d\.\d+[eE]\+"))
            part = "target_author" if relation == "target" else relation
            self.take(part, accounts)
            self.take(f"{relation}_id", ids)
            spare = [n for n, form in forms if form == "account_id" and n != self.parts.get(part)]
            self.take(f"{relation}_author_id", spare if self.parts.get(part) else [])
            self.take(f"is_{relation}", [name for name, form in forms if form == "flag"])
            self.take(
                f"{relation}_text",
                named(
                    [n for n, f in forms if f == "text" and relation == "reposted"],
                    ".*extended.*",
                    ".*full.*",
                    ".*",
                ),
            )

    def _form(self, name: str, said: str) -> str:
        """How a column refers to a post, where its name leaves room for doubt."""
        evidence, parts = self.evidence, self.parts
        if said not in ("", "post"):
            return said
        is_bare_parent = not said and re.fullmatch(".*(parent|to|of)", name)
        if (
            evidence.is_flag(name)
            and not said
            and not (is_bare_parent and evidence.share(name, NUMBER))
        ):
            # Twitter's `retweeted` says what the collector did.
            return "flag" if name not in ("retweeted", "to", "target", "original") else "other"
        if (
            not said
            and evidence.share(name, r"\d{1,9}(\.0)?$") > _MOSTLY
            and not re.fullmatch("(re(tweet|post|plie)|quot)e?d", name.removesuffix("_to"))
            and not is_bare_parent
        ):
            return "count"
        posts = evidence.share_found(name, parts.get("id"))
        accounts = evidence.share_found(name, parts["author"], parts.get("author_id"))
        if posts != accounts:
            return "post" if posts > accounts or (said and posts) else "account_id" if said else ""
        if said or evidence.share(name, r"t[13]_|at://|\d{15}") > 0.5:
            return "post"
        return "" if evidence.share(name, r"(\S+\s+){3}|https?:") < 0.2 else "other"

    def find_unnamed_relations(self) -> None:
        """Where no name says so, a column of other posts' ids or authors is a relation too."""
        if any(relation_of(part.removeprefix("is_")) for part in self.parts):
            return
        evidence, parts = self.evidence, self.parts
        well_known = [pattern for patterns in columns.WELL_KNOWN.values() for pattern in patterns]
        other = r"thread|.*(count|likes|score|mentions?|name|id|followers|replies|retweets)"
        for name in self.free():
            if name in self.table.inner or named([name], *well_known) or evidence.is_flag(name):
                continue
            is_number = evidence.share(name, r"\d{1,6}(\.0)?$") > 0.5
            if parts.get("id") and self._refers_to(name, parts["id"]):
                filled = evidence.filled(name) * len(self.table)
                is_sparse = filled < len(self.table) and evidence.variety(name) > filled / 5
                if not is_number or (is_sparse and not named([name], other.replace("|id", ""))):
                    self.take(
                        "reposted_id" if self._copies_parent(name) else "replied_to_id", [name]
                    )
            elif (
                not is_number
                and not named([name], other)
                and self._refers_to(name, parts["author"])
            ):
                self.take("replied_to" if self._opens_with(name) else "target_author", [name])

    def _refers_to(self, name: str, own: str) -> bool:
        evidence = self.evidence
        return (
            evidence.share(name, r"\S+$") > 0.5
            and evidence.share_found(name, own) >= 0.5
            and (
                evidence.share_equal(evidence.names(name), evidence.names(own))
                < (0.2 if own == self.parts["author"] else 1e-9)
            )
        )

    def _texts(self) -> pa.Array:
        return cells.text(self.table[self.parts.get("text", "")])

    def _copies_parent(self, name: str) -> bool:
        names, words = self.evidence.names, split_repost(self._texts())[1]
        starts = pc.utf8_slice_codeunits(words, 0, 20)
        parent = pc.index_in(names(name), names(self.parts["id"]), skip_nulls=True)
        return self.evidence.share_equal(starts.take(parent), starts) > 0.5

    def _opens_with(self, name: str) -> bool:
        first = pc.extract_regex(pc.utf8_lower(self._texts()), r"^@(?P<name>[\w.-]*\w)")
        targets = self.evidence.names(name)
        return (
            self.evidence.share_equal(pc.struct_field(first, "name").fill_null(""), targets) > 0.5
        )
