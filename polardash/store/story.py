"""The user's own work on a data set: names, and the story's slides with their notes.

Every change reads, edits and replaces the file under a lock, so tabs never undo each other.
"""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from polardash.errors import PolardashError
from polardash.store.atomic import replacing
from polardash.store.locks import lock_in

FORMAT = 1


@dataclass
class Group:
    """A side, community or topic, known by its leading members: its number may change."""

    kind: str
    members: list[str]
    share: float = 0
    name: str = ""


@dataclass
class Slide:
    """A panel under a query. `groups` are the communities and topics that the query numbers."""

    panel: str
    query: str = ""
    note: str = ""
    groups: list[Group] = field(default_factory=list)
    id: str = field(default_factory=lambda: secrets.token_hex(6))


@dataclass
class Story:
    title: str = ""
    names: list[Group] = field(default_factory=list)
    slides: list[Slide] = field(default_factory=list)


def read_story(folder: Path) -> Story:
    path = folder / "story.json"
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise PolardashError("This story was saved by a newer polardash. Upgrade to open it.")
        slides = [
            Slide(**s | {"groups": [Group(**g) for g in s["groups"]]}) for s in stored["slides"]
        ]
        return Story(stored["title"], [Group(**group) for group in stored["names"]], slides)
    except FileNotFoundError:
        return Story()
    except (ValueError, KeyError, TypeError) as error:
        raise PolardashError(f"{path} is damaged ({error}). Mend it, or move it away.") from None


@contextmanager
def editing_story(folder: Path) -> Iterator[Story]:
    """The story as it is now. It is saved when the block ends without an error."""
    with lock_in(folder, "story.lock"):
        story = read_story(folder)
        yield story
        with replacing(folder / "story.json") as file:
            file.write(json.dumps({"format": FORMAT, **asdict(story)}, indent=1).encode())
