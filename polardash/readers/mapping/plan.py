"""What a table is, and which of its columns plays which part: as named, chosen or suggested."""

import re
from dataclasses import dataclass

import pyarrow as pa

from polardash.core.dataset import POST
from polardash.errors import InputError
from polardash.readers import columns
from polardash.readers.collection import FURTHER
from polardash.readers.columns import PARTS, REQUIRED, named, relation_of
from polardash.readers.files import Unrecognised
from polardash.readers.mapping.chooser import Chooser, choose_kind, choose_time
from polardash.readers.mapping.evidence import NUMBER, Evidence, holds_records, open_cells
from polardash.readers.mapping.post_parts import choose_post_parts
from polardash.readers.receipt import SUGGESTED
from polardash.readers.table import Table

# The parts of a posts table that a list of accounts may have as well.
_OF_AN_ACCOUNT = {"author", "author_id", "id", "likes", "time"}
_RELATION_WORDS = {
    "reposted": "retweet|repost|forward",
    "replied": "repl[yi]|parent",
    "quoted": "quot",
}


class MissingColumns(Unrecognised):
    """`parts` are those that could be found."""

    parts: dict[str, str]


@dataclass(frozen=True)
class Plan:
    """`parts` gives the column that plays each part."""

    kind: str
    parts: dict[str, str]

    def apply(self, table: Table) -> Table:
        """The table with its columns named for their parts, and the further ones beside them."""
        found = {part: table[column] for part, column in self.parts.items()}
        if self.kind in ("accounts", "domains"):
            taken = {*self.parts.values(), *PARTS[self.kind]}
            found |= {name: table[name] for name in table.columns if name not in taken}
        elif self.kind != "follows":
            found |= {FURTHER + name: cells for name, cells in self._further(table).items()}
        return table.with_columns(found)

    def notes(self, table: Table, chosen: dict[str, str]) -> list[str]:
        """What a user should check."""
        notes = []
        suggested = [
            f"“{name}” as {part.replace('_', ' ')}"
            for part, name in self.parts.items()
            if name not in (part, chosen.get(part)) and part in PARTS[self.kind]
        ]
        if suggested and self.kind != "domains":
            notes.append(
                f"{SUGGESTED}: {', '.join(suggested)}. If one is wrong, import "
                "again and choose the column."
            )
        if self.kind == "posts" and (unused := self._telling(table, chosen)):
            notes.append(
                f"{table.file}: {', '.join(f'“{name}”' for name in unused)} may say when a post "
                "was made or what it refers to, but could not be read so. If it does, import "
                "again and choose the column."
            )
        return notes

    def _unused(self, table: Table) -> list[str]:
        return [name for name in table.columns if name not in self.parts.values()]

    def _telling(self, table: Table, chosen: dict[str, str]) -> list[str]:
        """The unused columns that are named like a time or a relation that the plan lacks."""
        evidence, unused = Evidence(table), self._unused(table)
        if not unused:
            return []
        has = {part.partition("_")[0] for part in (*self.parts, *chosen) if relation_of(part)}
        lacking = [
            pattern for word, pattern in _RELATION_WORDS.items() if not has & {word, "target"}
        ]
        lacking += [] if has else ["referenc|target"]
        refer = [n for n in unused if lacking and re.search("|".join(lacking), n)]
        refer = [n for n in refer if not re.search("count|settings|date|time|_at|level|depth", n)]
        refer = [
            n
            for n in refer
            if not evidence.is_flag(n) and evidence.share(n, r"[\d.,]{1,7}$|\[\]") < 0.9
        ]
        times = [] if "time" in self.parts | chosen else named(unused, *PARTS["posts"]["time"])
        return [name for name in refer + times if evidence.sample(name)][:5]

    def _further(self, table: Table) -> dict[str, pa.Array]:
        unused = [name for name in self._unused(table) if not re.fullmatch(r"unnamed_\d+", name)]
        if self.kind == "post_columns":
            unused = [name for name in unused if name not in PARTS["posts"]]
        further = {
            f"given_{name}" if name in PARTS[self.kind] else name: table.columns[name]
            for name in unused
            if name not in table.inner
        }
        for name, patterns in columns.WELL_KNOWN.items():
            for found in named(unused, *patterns)[:1]:
                further.setdefault(name, table.columns[found])
        return further


def plan(table: Table, kind: str, chosen: dict[str, str]) -> Plan:
    """`kind` is what the user says that it is, if anything, and `chosen` are their columns."""
    said = kind or columns.chosen_kind(chosen)
    kind = said or ("edges" if table.is_edge_list else columns.named_kind(list(table.columns)))
    if kind and not chosen and _is_own(table, kind):
        return Plan(kind, {part: part for part in PARTS[kind] if part in table})
    if kind in ("", "posts", "post_columns"):
        open_cells(table)
    evidence = Evidence(table)
    if not said and kind in ("", "post_columns", "accounts"):
        # A header in other words may still stand over posts.
        parts = _parts(evidence, "posts", chosen)
        if not kind or ("author" in parts and "text" in parts):
            kind = "posts"
    parts = _parts(evidence, kind, chosen)
    if kind == "posts" and not said and "author" in parts and _lists_accounts(evidence, parts):
        return Plan("accounts", {"account": parts["author"]})
    if kind == "domains" and {"source", "bias"} <= table.columns.keys():
        return Plan(kind, parts)
    if lacking := [part for part in REQUIRED[kind] if part not in parts]:
        raise _missing(table, lacking, parts)
    return Plan(kind, parts)


def _is_own(table: Table, kind: str) -> bool:
    """A table that has only our own columns leaves nothing to choose."""
    unmistakable = {*PARTS[kind]} - {"reposted", "replied_to", "quoted", "sign"}
    is_named_so = {*REQUIRED[kind]} <= table.columns.keys() <= unmistakable
    return is_named_so and not holds_records(table["author"])


def _parts(evidence: Evidence, kind: str, chosen: dict[str, str]) -> dict[str, str]:
    table = evidence.table
    parts = {part: column for part, column in chosen.items() if part in PARTS[kind]}
    if absent := [column for column in parts.values() if column and column not in table]:
        known = ", ".join(table.columns)
        raise Unrecognised(f"{table.file} has no column “{absent[0]}”. It has: {known}.")
    if kind == "posts":
        choose_post_parts(Chooser(evidence, parts))
    elif kind == "edges":
        _choose_edge_parts(Chooser(evidence, parts))
    else:
        Chooser(evidence, parts).take_own(*PARTS[kind])
        for part in [part for part in PARTS[kind] if part not in parts]:
            free = [name for name in table.columns if name not in parts.values()]
            parts[part] = next(iter(named(free, *PARTS[kind][part])), "")
    order = [*PARTS[kind], *sorted(parts)]
    return {part: parts[part] for part in order if parts.get(part)}


def _choose_edge_parts(chooser: Chooser) -> None:
    evidence, patterns = chooser.evidence, PARTS["edges"]

    def candidates(part: str, place: str = r"\d") -> list[str]:
        return chooser.free(*(patterns[part] if chooser.table.has_header else [place]))

    chooser.take_own("source", "target", "weight", "text")
    for end, place in (("source", "1"), ("target", "2")):
        chooser.take(end, candidates(end, place))
    choose_time(chooser)
    choose_kind(chooser, *patterns["kind"], r"\d")
    # Some tools count each kind of tie in a column of its own.
    counts = {
        name: kind
        for name in chooser.free()
        if (kind := columns.kind_of(re.sub("^n_|_?count$", "", name))) is not None
        and evidence.share(name, NUMBER) == 1
    }
    if "kind" not in chooser.parts and len({*counts.values()}) > 1:
        chooser.parts |= {f"count:{kind}": name for name, kind in counts.items() if kind != POST}
    chooser.take("weight", chooser.holding(NUMBER, candidates("weight")))
    signs = chooser.free(*patterns["sign"]) + chooser.holding(
        r"[-+]?1$|\D+$", chooser.free(r"\d"), 1
    )
    chooser.take("sign", [n for n in signs if None not in map(columns.sign_of, evidence.sample(n))])


def _lists_accounts(evidence: Evidence, parts: dict[str, str]) -> bool:
    """Rows that say and answer nothing, each about another account, are no posts."""
    table = evidence.table
    if parts.keys() - _OF_AN_ACCOUNT:
        return False
    if parts["author"] != "author" and "time" not in parts:
        return bool(named([parts["author"]], *PARTS["accounts"]["account"], columns.DISPLAY_NAME))
    is_described = any(name not in parts.values() for name in table.columns)
    is_dated = parts.get("time") == "time"
    return is_described and not is_dated and evidence.variety(parts["author"]) > 0.9 * len(table)


def _missing(table: Table, lacking: list[str], parts: dict[str, str]) -> InputError:
    wanted = " and ".join(f"“{part}”" for part in lacking)
    start = ", ".join(table.columns)[:120]
    seen = f"It has: {start}." if table.has_header else "It has no header."
    refusal = MissingColumns(
        f"{table.file} needs a header row with the column {wanted}, or a choice of the column "
        f"that stands for it. {seen}\nTo choose it, add --column {lacking[0]}=NAME."
    )
    refusal.parts = parts
    return refusal
