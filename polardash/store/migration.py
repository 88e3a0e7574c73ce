"""Bringing a data set of workspace format 1 up to date.

The new tables are written beside the old, and the manifest is replaced last. After a kill at any
point, the data set is therefore whole in one format or the other.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import NONE, Dataset
from polardash.store.history import step_between
from polardash.store.manifest import FORMAT, Manifest, write_manifest
from polardash.store.migration_pins import keep_pinned_sides
from polardash.store.tables import encode, open_tables

# Format 1 stored every setting. These values are what it wrote where the user chose nothing.
_OLD_DEFAULTS = {
    "relation": "repost",
    "method": "louvain",
    "resolution": 1.0,
    "seed": 0,
    "topic_model": "nmf",
    "embedding": "learnt",
}


def chosen_settings(manifest: Manifest) -> dict[str, Any]:
    if manifest.format == FORMAT:
        return manifest.settings
    return {
        n: value
        for n, value in manifest.settings.items()
        if value and value != _OLD_DEFAULTS.get(n)
    }


def migrate(folder: Path, old: Manifest) -> Manifest:
    """The old results stay behind in the old tables' folder, and go with it."""
    earlier = folder / old.fingerprint
    data = _with_new_tables(open_tables(earlier, old.facts))
    keep_pinned_sides(folder, data, earlier / "results", old.settings.get("relation", "repost"))
    encoded = encode(data)
    encoded.write(folder / encoded.fingerprint, earlier)
    imported = int((folder / "manifest.json").stat().st_mtime)
    receipt = _without_advice(old.facts.receipt)
    manifest = replace(
        old,
        facts=replace(old.facts, receipt=receipt),
        format=FORMAT,
        fingerprint=encoded.fingerprint,
        settings=chosen_settings(old),
        history=[replace(step_between({}, receipt), time=imported)],
    )
    write_manifest(folder, manifest)
    return manifest


def _without_advice(account: dict[str, Any]) -> dict[str, Any]:
    """Notes now reach the browser, where options of the command line are of no use."""
    notes = [note.partition(" To correct one, import again with")[0] for note in account["notes"]]
    changes: dict[str, Any] = {"notes": notes}
    if "companions" in account:
        changes["companions"] = {k: _without_advice(v) for k, v in account["companions"].items()}
    return account | changes


def _with_new_tables(old: Dataset) -> Dataset:
    ids = old.table("post_ids")
    parents = pc.index_in(ids["target_id"], ids["id"].combine_chunks(), skip_nulls=True)
    new = {
        "post_columns": pa.table({}),
        "parents": pa.table({"row": parents.fill_null(NONE)}),
        "mutual": pa.table({"post": pa.array([], pa.int32())}),
    }
    return Dataset(lambda name: new[name] if name in new else old.table(name), old.facts)
