"""Files, folders and DataFrames in, a Dataset out. One file per format."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pyarrow as pa

from polardash.dataset import QUOTE, REPLY, REPOST, Dataset, Facts
from polardash.errors import InputError
from polardash.readers import congress
from polardash.readers.accounts import read_accounts, read_follows
from polardash.readers.assemble import assemble
from polardash.readers.domains import read_domains
from polardash.readers.posts import EDGES_LAYOUT, POSTS_LAYOUT, read_edges, read_posts
from polardash.readers.receipt import Receipt
from polardash.readers.sources import TableSource, first_bytes, open_table

_DATA_SUFFIXES = {".csv", ".tsv", ".tab", ".json", ".parquet", ".xlsx", ".xls", ".ods"}
_COMPANIONS = {"accounts": read_accounts, "follows": read_follows, "domains": read_domains}


def read_dataset(
    sources: Sequence[TableSource],
    accounts: "TableSource | None" = None,
    follows: "TableSource | None" = None,
    domains: "TableSource | None" = None,
    undirected: bool = False,
    timezone: str | None = None,
) -> Dataset:
    """Read posts or edge lists, and the optional tables that describe their accounts and links."""
    _check_timezone(timezone)
    companions = {"accounts": accounts, "follows": follows, "domains": domains}
    conversation = _expand_folders(sources, companions)
    if timezone is None:
        timezone = congress.TIMEZONE if all(map(_is_json, conversation)) else "UTC"

    receipt, companion_receipt = Receipt(), Receipt()
    with ThreadPoolExecutor(1) as pool:
        reading = {
            role: pool.submit(_COMPANIONS[role], source, companion_receipt)
            for role, source in companions.items()
            if source is not None
        }
        raw = pa.concat_tables(_read_posts(source, receipt, timezone) for source in conversation)
        if not len(raw):
            raise InputError(_nothing_usable(receipt))
        extra = [reading[role].result() if role in reading else None for role in _COMPANIONS]
    receipt.absorb(companion_receipt)
    tables = assemble(raw, extra[0], extra[1], extra[2], receipt)
    return Dataset(tables.__getitem__, Facts(not undirected, timezone, _summary(tables, receipt)))


def _read_posts(source: TableSource, receipt: Receipt, timezone: str) -> pa.Table:
    if _is_json(source):
        return congress.read_congress(Path(source), receipt, timezone)
    table = open_table(source, [POSTS_LAYOUT, EDGES_LAYOUT], receipt)
    return (read_posts if "author" in table else read_edges)(table, timezone)


def _is_json(source: TableSource) -> bool:
    if not isinstance(source, str | Path):
        return False
    start = b"".join(first_bytes(Path(source)).removeprefix(b"\xef\xbb\xbf").split())
    return start.startswith((b"[{", b"[]", b'{"'))


def _expand_folders(
    sources: Sequence[TableSource], companions: dict[str, "TableSource | None"]
) -> list[TableSource]:
    """Each file once. A folder's own accounts, follows and domains tables fill `companions`."""
    files: dict[object, TableSource] = {}
    named = {Path(s).resolve() for s in companions.values() if isinstance(s, str | Path)}
    for source in sources:
        if not isinstance(source, str | Path):
            files[id(source)] = source
        elif not Path(source).is_dir():
            files[Path(source).resolve()] = Path(source)
        else:
            for path in sorted(Path(source).iterdir()):
                if path.suffix.lower() not in _DATA_SUFFIXES or path.name.startswith((".", "~$")):
                    continue
                if (role := path.stem.lower()) in companions:
                    companions[role] = path if companions[role] is None else companions[role]
                elif path.resolve() not in named:
                    files[path.resolve()] = path
    if not files:
        places = ", ".join(map(str, sources)) or "the input"
        raise InputError(f"There is no CSV, Excel, Parquet or JSON file of posts in {places}.")
    return list(files.values())


def _check_timezone(timezone: str | None) -> None:
    try:
        ZoneInfo(timezone or "UTC")
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"“{timezone}” is no time zone. Name one like Europe/Berlin.") from None


def _nothing_usable(receipt: Receipt) -> str:
    files = ", ".join(str(entry["file"]) for entry in receipt.files[:3])
    if not receipt.skipped:
        return f"{files} has no rows of data."
    reason = receipt.skipped.most_common(1)[0][0]
    return f"{files} has no usable rows. {receipt.examples[reason][0]}: {reason}."


def _summary(tables: dict[str, pa.Table], receipt: Receipt) -> dict[str, Any]:
    kind = tables["posts"]["kind"].to_numpy()
    return {
        "posts": len(kind),
        "authors": int(np.count_nonzero(np.bincount(tables["posts"]["author"].to_numpy()))),
        "reposts": int(np.count_nonzero(kind & REPOST)),
        "replies": int(np.count_nonzero(kind & REPLY)),
        "quotes": int(np.count_nonzero(kind & QUOTE)),
        "follows": len(tables["follows"]),
        "domains": len(tables["domains"]),
        **vars(receipt),
        "skipped": dict(receipt.skipped),
    }
