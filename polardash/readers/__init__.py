"""Files, folders and DataFrames in, a Dataset out.

Data flows one way: `files` and `archives` open a file, `records` reads what it holds, `mapping`
turns that into posts, and `assembly` numbers and sorts them all. `inputs` takes each file through.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from polardash.core.dataset import REPOST, Dataset, Facts
from polardash.errors import InputError
from polardash.parallel import has_cluster
from polardash.readers.assembly import assemble
from polardash.readers.assembly.stored import restore
from polardash.readers.collection import Collection, raw_posts
from polardash.readers.columns import parse_choices
from polardash.readers.inputs import Inputs, Source
from polardash.readers.mapping.companions import read_companions
from polardash.readers.mapping.edges import NO_TIE
from polardash.readers.mapping.times import DATE_ORDERS, Clock
from polardash.readers.summary import summarise

__all__ = ["DATE_ORDERS", "Source", "read_dataset"]


def read_dataset(
    sources: Sequence[Any],
    accounts: Any = None,
    follows: Any = None,
    domains: Any = None,
    undirected: bool = False,
    timezone: str | None = None,
    columns: Mapping[str, str] | None = None,
    earlier: Dataset | None = None,
    progress: Callable[[str], None] = lambda file: None,
    dates: str | None = None,
) -> Dataset:
    """Read posts or graphs, and the optional tables that describe their accounts and links.

    Each of those is a path or a DataFrame, or a list of them. What is read joins `earlier`.
    """
    timezone = timezone or (earlier.facts.timezone if earlier else None)
    # A stored UTC is only the default, and explains no zone's abbreviation.
    zone = None if earlier and timezone == earlier.facts.timezone == "UTC" else timezone
    stored = restore(earlier) if earlier else Collection()
    reading = Inputs(Clock(zone, dates), progress, stored, undirected)
    chosen = parse_choices(columns or {})
    if has_cluster():
        reading.read_on_cluster(
            s if isinstance(s, Source) else Source(s, "", chosen) for s in sources
        )
    elif len(sources):
        reading.read_ahead(Source(sources[0], "", chosen))
    for kind, given in {
        "accounts": accounts,
        "follows": follows,
        "domains": domains,
        "": sources,
    }.items():
        for one in given if isinstance(given, list | tuple) else [given]:
            if one is not None:
                reading.read(one if isinstance(one, Source) else Source(one, kind, chosen))

    gathered = reading.gathered
    if earlier and reading.left_out and not (reading.directions or reading.companions):
        raise reading.left_out[0]
    read_companions(reading.companions, gathered)
    from_follows = not gathered.receipt.files and any(map(len, gathered.follows))
    if from_follows:
        _use_follows_as_edges(gathered)
    if not any(map(len, gathered.posts)):
        raise _nothing_usable(reading)
    reading.note_left_out()
    directed = _direction(reading, earlier)
    # Only now is a core free for it.
    hashes = reading.start_hashing()
    tables = assemble(gathered)
    reading.note_hashes(hashes)
    facts = replace(
        earlier.facts if earlier else Facts(),
        directed=directed,
        timezone=timezone or (reading.timezones.pop() if len(reading.timezones) == 1 else "UTC"),
        receipt=summarise(tables, gathered) | {"follows_are_the_network": from_follows},
    )
    return Dataset(tables.__getitem__, facts)


def _direction(reading: Inputs, earlier: Dataset | None) -> bool:
    """Whether the data set is directed. An addition never changes that."""
    gathered, said = reading.gathered, reading.directions
    directed = earlier.facts.directed if earlier else not reading.undirected and said != {False}
    if not directed:
        gathered.posts = [p.drop_columns({"mutual"} & {*p.column_names}) for p in gathered.posts]
    if directed and False in said:
        gathered.receipt.notes.append(
            "The ties of undirected files count both ways. All others keep their direction."
        )
    elif not directed and said - {False}:
        gathered.receipt.notes.append("This data set is undirected, so the added ties are too.")
    return directed


def _use_follows_as_edges(gathered: Collection) -> None:
    follows = pa.concat_tables(gathered.follows).group_by(["follower", "followed"]).aggregate([])
    kind = pa.array(np.full(len(follows), REPOST, np.int8))
    ends = {"author": follows["follower"], "target": follows["followed"]}
    gathered.posts.append(raw_posts(len(follows), kind=kind, **ends))
    gathered.receipt.read(gathered.receipts["follows"].files[0]["file"], "edge list", len(follows))
    gathered.receipt.notes.append("There are no posts, so each follow counts as one repost.")


def _nothing_usable(reading: Inputs) -> InputError:
    receipt = reading.gathered.receipt
    files = ", ".join(entry["file"] for entry in receipt.files[:3])
    if receipt.skipped:
        reason = receipt.skipped.most_common(1)[0][0]
        problem = f"{files} has no usable rows. {receipt.examples[reason][0]}: {reason}."
        if reason == NO_TIE:
            problem += " To count every row as a repost, choose no column as the kind."
            problem += "\nAdd --column kind= for that."
        return InputError(problem)
    if files:
        return InputError(f"{files} has no rows of data.")
    if reading.left_out:
        return InputError(f"There is no file of posts here. {reading.left_out[0]}")
    tables = [(kind, table.file) for kind, some in reading.companions.items() for table in some]
    if not tables:
        return InputError("There is no file to read.")
    return InputError(
        f"{tables[0][1]} is a table of {tables[0][0].replace('_', ' ')}, which needs posts "
        "or an edge list to go with. If it does hold posts, choose the column of their authors.\n"
        "To choose it, add --column author=NAME."
    )
