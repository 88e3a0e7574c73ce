"""Rated news domains: polardash's own table, and the published lists as they come."""

import re
from collections.abc import Sequence
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.settings import DIMENSIONS, OUTLET_ACCOUNTS
from polardash.errors import InputError
from polardash.readers import cells
from polardash.readers.table import STRAY_SHARE, AmbiguousCell, Table, flags

_ACCOUNT_COLUMNS = (OUTLET_ACCOUNTS, "account", "twitter_handle", "handle")
# Row numbers and ids.
_NO_RATING = r"(.*_)?id|index|row|unnamed_\d+"
# The first match counts, so "left-center" stands before "left".
_MBFC_POLITICAL = (
    (r"left[ -]center", -0.5),
    (r"right[ -]center", 0.5),
    (r"\bleast\b", 0.0),
    (r"\bleft\b", -1.0),
    (r"\bright\b", 1.0),
)
_MBFC_SCIENCE = ((r"pro[ -]+science", 1.0), (r"conspiracy|ps[eu]+s?doscience", -1.0))


def read_domains(lists: Sequence[Table]) -> pa.Table:
    """`domain`, its ratings and its outlet's accounts, sorted, from one list or several.

    A domain that is rated twice gets the mean. One that only a list of accounts names is left out.
    """
    tables = list(map(_read_list, lists))
    rated = [t.drop_columns(OUTLET_ACCOUNTS) for t in tables if t.num_columns > 2]
    if not rated:
        raise InputError(
            "A list of outlets' accounts rates nothing. Give it together with a domain list that "
            "has a column “political”, “science” or “moderacy”."
        )
    ratings = pa.concat_tables(rated, promote_options="default")
    names = [n for n in DIMENSIONS if n in ratings.column_names]
    names += sorted(set(ratings.column_names) - {"domain", *names})
    ratings = ratings.sort_by([(name, "ascending") for name in ("domain", *names)])
    means = ratings.group_by("domain", use_threads=False).aggregate([(n, "mean") for n in names])
    means = means.rename_columns(["domain", *names]).sort_by("domain")

    accounts: dict[str, set[str]] = {}
    for table in tables:
        for row in table.select(["domain", OUTLET_ACCOUNTS]).drop_null().to_pylist():
            accounts.setdefault(row["domain"], set()).update(
                re.findall(r"[^\s,;]+", row[OUTLET_ACCOUNTS])
            )
    if not accounts:
        return means
    listed = [" ".join(sorted(accounts.get(domain, ()))) for domain in means["domain"].to_pylist()]
    return means.append_column(OUTLET_ACCOUNTS, pa.array(listed, cells.TEXT))


def _read_list(table: Table) -> pa.Table:
    if "domain" not in table:
        _rate_from_bias(table)
    address = pc.utf8_lower(cells.text(table["domain"]))
    table.columns["domain"] = pc.replace_substring_regex(address, r"^(\w+://)?(www\.)?|/+$", "")
    table.skip(~flags(pc.match_substring(table["domain"], ".")), "no domain")
    known = [name for name in DIMENSIONS if name in table]
    for name in known:
        cells.parse_numbers(table, name, -1, 1, "a rating from −1 to +1")
    ratings = {name: table[name] for name in known} | _further_ratings(table)
    handles = next((name for name in _ACCOUNT_COLUMNS if name in table), OUTLET_ACCOUNTS)
    if not ratings and handles not in table:
        raise InputError(f"{table.file} needs a column “political”, “science” or “moderacy”.")
    accounts = cells.text(cells.without_placeholders(table[handles]))
    return pa.table({"domain": table["domain"], OUTLET_ACCOUNTS: accounts, **ratings})


def _further_ratings(table: Table) -> dict[str, pa.Array]:
    """Every other column of numbers, on the user's own scale."""
    ratings = {}
    for name in table.columns:
        if name in (*DIMENSIONS, *_ACCOUNT_COLUMNS, "domain") or re.fullmatch(_NO_RATING, name):
            continue
        written = cells.text(cells.without_placeholders(table[name]))
        with suppress(AmbiguousCell):
            values = cells.numbers(written)
            finite = flags(pc.is_finite(values))
            if finite.sum() >= max(1, (1 - STRAY_SHARE) * (len(written) - written.null_count)):
                ratings[name] = pc.if_else(finite, values, None)
    return ratings


def _rate_from_bias(table: Table) -> None:
    """Media Bias/Fact Check gives its ratings in free text."""
    labels = [(label or "").lower() for label in cells.text(table["bias"]).to_pylist()]

    def rate(rules: tuple[tuple[str, float], ...]) -> list[float | None]:
        return [next((v for words, v in rules if re.search(words, text)), None) for text in labels]

    political = rate(_MBFC_POLITICAL)
    moderacy = [None if value is None else -1.0 if abs(value) == 1 else 1.0 for value in political]
    ratings = {"political": political, "science": rate(_MBFC_SCIENCE), "moderacy": moderacy}
    table.columns = {
        "domain": table["source"],
        **{name: pa.array(values, pa.float64()) for name, values in ratings.items()},
    }


def corrected_domains(earlier: pa.Table, later: pa.Table) -> pa.Table:
    """Both lists as one. Where both rate a domain on a dimension, the later rating stands."""
    both = pa.concat_tables([later, earlier], promote_options="default")
    rated = [name for name in both.column_names if name != "domain"]
    known = pc.ScalarAggregateOptions(skip_nulls=True)
    merged = both.group_by("domain", use_threads=False).aggregate(
        [(n, "first", known) for n in rated]
    )
    return merged.rename_columns(["domain", *rated]).sort_by("domain")
