"""A stored data set as the rows that it came from, so that more files can join them."""

import numpy as np
import pyarrow as pa

from polardash.core.dataset import NO_TIME, NONE, Dataset
from polardash.readers.collection import RAW_POSTS, Collection, raw_posts
from polardash.readers.receipt import of_posts
from polardash.readers.table import UTC_SECONDS, as_dictionary


def restore(data: Dataset) -> Collection:
    def names(accounts: np.ndarray) -> pa.Array:
        return data.handles.take(pa.array(accounts, mask=accounts == NONE))

    gathered, posts, receipt = Collection(), data.posts, data.facts.receipt
    for kind, account in receipt["companions"].items():
        gathered.receipts[kind].absorb(account)
    gathered.originals.append(data.table("originals"))
    gathered.aliases.append(data.table("aliases"))
    follower, followed = data.follows
    gathered.follows.append(pa.table({"follower": names(follower), "followed": names(followed)}))
    if data.attributes:
        gathered.accounts.append(data.table("attributes").append_column("account", data.handles))
    gathered.domains = data.domains
    if receipt["follows_are_the_network"]:
        return gathered

    notes = [note for note in receipt["notes"] if note not in receipt.get("overall_notes", ())]
    gathered.receipt.absorb(of_posts(receipt) | {"notes": notes})
    ids, unsigned = data.table("post_ids"), data.table("unsigned")
    signed = raw_posts(
        len(posts),
        data.post_columns,
        **{name: ids[name] for name in ids.column_names},
        **{name: names(getattr(posts, name)) for name in ("author", "target", "quoted")},
        time=pa.array(posts.time, mask=posts.time == NO_TIME).cast(UTC_SECONDS),
        kind=pa.array(posts.kind),
        text=pa.DictionaryArray.from_arrays(
            pa.array(posts.text, mask=posts.text == NONE), data.texts
        ),
        likes=pa.array(posts.likes.astype(float), from_pandas=True),
        weight=pa.array(posts.weight),
    )
    signed = signed.append_column("parent", pa.array(data.parents, mask=data.parents == NONE))
    if receipt.get("mutual"):
        mutual = np.zeros(len(posts), bool)
        mutual[data.table("mutual")["post"].to_numpy()] = True
        signed = signed.append_column("mutual", pa.array(mutual))
    columns = {name: unsigned[name] for name in RAW_POSTS.names}
    columns |= {"text": as_dictionary(unsigned["text"]), "time": unsigned["time"].cast(UTC_SECONDS)}
    gathered.posts += [signed, raw_posts(len(unsigned), **columns)]
    gathered.file_rows, gathered.stored_files = [len(posts) + len(unsigned)], 1
    return gathered
