"""Rated news domains: polardash's own table, and the published lists as they come."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from polardash.errors import InputError
from polardash.readers import cells
from polardash.readers.receipt import Receipt
from polardash.readers.sources import TableSource, open_table
from polardash.readers.table import Table, flags

DIMENSIONS = ("political", "science", "moderacy")
_MBFC_LAYOUT = ("source", "bias")
# The first match counts, so "left-center" stands before "left".
_MBFC_POLITICAL = (
    (r"left[ -]center", -0.5),
    (r"right[ -]center", 0.5),
    (r"\bleast\b", 0.0),
    (r"\bleft\b", -1.0),
    (r"\bright\b", 1.0),
)
_MBFC_SCIENCE = ((r"pro[ -]+science", 1.0), (r"conspiracy|ps[eu]+s?doscience", -1.0))


def read_domains(source: TableSource, receipt: Receipt) -> pa.Table:
    """`domain` and its ratings, sorted. A domain that is listed twice gets the mean."""
    table = open_table(source, [("domain",), _MBFC_LAYOUT], receipt)
    table.register("domains")
    if "domain" not in table:
        _rate_from_bias(table)
    if "political" not in table and "ideology" in table:
        table.columns["political"] = table.columns.pop("ideology")
    rated = [name for name in DIMENSIONS if name in table]
    if not rated:
        raise InputError(f"{table.file} needs a column “political”, “science” or “moderacy”.")
    address = pc.utf8_lower(cells.text(table["domain"]))
    table.columns["domain"] = pc.replace_substring_regex(address, r"^(\w+://)?(www\.)?|/+$", "")
    table.skip(~flags(pc.match_substring(table["domain"], ".")), "no domain")
    for name in rated:
        cells.parse_numbers(table, name, -1, 1, "a rating from −1 to +1")
    ratings = pa.table({name: table[name] for name in ("domain", *rated)})
    ratings = ratings.sort_by([(name, "ascending") for name in ratings.column_names])
    means = ratings.group_by("domain", use_threads=False).aggregate([(n, "mean") for n in rated])
    return means.rename_columns(["domain", *rated]).sort_by("domain")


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
