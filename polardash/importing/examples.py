"""Real examples, downloaded only when asked for. data/published.toml pins their files."""

import os
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from polardash.core.dataset import Dataset
from polardash.errors import InputError, PolardashError
from polardash.importing.files import add_files, store
from polardash.readers import Source, read_dataset
from polardash.readers.mapping.congress_accounts import party_on
from polardash.resources import DATA
from polardash.store.names import check_name, free_name
from polardash.store.workspace import Entry, Workspace

_SOURCES = tomllib.loads((DATA / "published.toml").read_text("utf-8"))
_ELECTION_DAY = "2020-11-03"
_TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class Example:
    title: str
    sources: tuple[str, ...]

    @property
    def credit(self) -> str:
        return " ".join(_SOURCES[source]["credit"] for source in self.sources)

    @property
    def has_posts(self) -> bool:
        return any(not _SOURCES[source]["kind"] for source in self.sources)


EXAMPLES = {
    "congress-2020": Example("Tweets of Congress, 2020", ("tweets", "members", "us-news")),
    "us-news-domains": Example("US news domains, scored by audience", ("us-news",)),
    "mbfc": Example("Media Bias/Fact Check ratings", ("mbfc",)),
}


def find_example(key: str) -> Example:
    if key not in EXAMPLES:
        raise InputError(f"There is no example “{key}”. There are: {', '.join(EXAMPLES)}.")
    return EXAMPLES[key]


def name_for(workspace: Workspace, key: str) -> str:
    """The data set that holds this example already, or else a name that is free."""
    names = workspace.names()
    for name in names:
        with suppress(PolardashError):
            if workspace.entry(name).facts.title == find_example(key).title:
                return name
    return free_name(key, names)


def fetch_example(
    workspace: Workspace,
    key: str,
    name: str | None = None,
    progress: Callable[[str], None] = lambda file: None,
    step_id: str = "",
) -> Entry:
    """Posts become a data set. A domain list joins the one named, or else the newest."""
    example = find_example(key)
    name = name or (key if example.has_posts else next(iter(workspace.names()), key))
    if example.has_posts:
        check_name(name)
        if name in workspace.names() and workspace.entry(name).facts.title == example.title:
            return workspace.entry(name)
    else:
        workspace.entry(name)
    sources = [
        Source(_download(workspace, source, file, progress), _SOURCES[source]["kind"])
        for source in example.sources
        for file in _SOURCES[source]["files"]
    ]
    if not example.has_posts:
        return add_files(workspace, name, sources, step_id)
    read = read_dataset(sources)

    def table(part: str) -> pa.Table:
        return (
            party_on(_ELECTION_DAY, read.table(part)) if part == "attributes" else read.table(part)
        )

    facts = replace(read.facts, title=example.title, about=example.credit)
    return store(workspace, name, Dataset(table, facts), step_id=step_id)


def _download(workspace: Workspace, key: str, file: str, progress: Callable[[str], None]) -> Path:
    import pooch
    import requests

    source, mirror = _SOURCES[key], os.environ.get("POLARDASH_MIRROR", "").rstrip("/")
    url = (f"{mirror}/{source['mirrored']}" if mirror else source["url"]) + file
    progress(file)
    pooch.get_logger().setLevel("ERROR")
    folder, downloader = (
        workspace.private_folder("downloads"),
        pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS),
    )
    try:
        return Path(
            pooch.retrieve(
                url, f"sha256:{source['files'][file]}", file, folder, downloader=downloader
            )
        )
    except requests.RequestException as error:
        if error.response is not None:
            cause = f"The server answered {error.response.status_code}. Try again later."
        elif isinstance(error, requests.ReadTimeout):
            cause = "The server does not answer. Try again later."
        else:
            cause = "Are you offline? Check your connection and try again."
        raise PolardashError(f"Cannot download {url}. {cause}") from None
    except ValueError:
        raise PolardashError(
            f"{url} is not the published file: its SHA-256 differs. Nothing was imported."
        ) from None
