"""The one file that says what a data set is. To replace it is to change the data set."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any

import msgspec

from polardash.core.dataset import Facts
from polardash.core.settings import Settings
from polardash.errors import InputError, PolardashError
from polardash.store.atomic import replacing
from polardash.store.history import COUNTS, Step

FORMAT = 2
FINGERPRINT = "[0-9a-f]{20}"


@dataclass(frozen=True)
class Manifest:
    """`settings` holds only what differs from the defaults, so that better defaults take effect.

    Where a setting names something that the data lacks, `stand_ins` has the value used meanwhile.
    `history` is the import, and then each addition.
    """

    format: int
    order: int
    fingerprint: Annotated[str, msgspec.Meta(pattern=f"^{FINGERPRINT}$")]
    facts: Facts
    settings: dict[str, Any]
    stand_ins: dict[str, Any] = field(default_factory=dict)
    history: list[Step] = field(default_factory=list)

    @property
    def fingerprints(self) -> set[str]:
        """Of the present tables, and of those that an undo can bring back."""
        return {self.fingerprint, *(step.before for step in self.history if step.before)}


class _Format(msgspec.Struct):
    format: int


class _Read(msgspec.Struct):
    files: list[dict[str, Any]]
    skipped: dict[str, int]
    notes: list[str]


class _Receipt(_Read):
    companions: dict[str, _Read]


class NewerFormat(PolardashError):
    """A data set that this version can neither read nor safely change."""


def read_manifest(folder: Path) -> Manifest:
    try:
        content = (folder / "manifest.json").read_bytes()
        if msgspec.json.decode(content, type=_Format).format > FORMAT:
            raise NewerFormat(
                f"“{folder.name}” was stored by a newer polardash. Upgrade to open it."
            )
        manifest = msgspec.json.decode(content, type=Manifest)
        receipt = manifest.facts.receipt
        msgspec.convert(receipt, _Receipt)
        msgspec.convert({name: receipt.get(name) for name in COUNTS}, dict[str, int])
        as_settings(manifest.settings), as_settings(manifest.settings | manifest.stand_ins)
    except (OSError, msgspec.DecodeError, InputError) as error:
        raise damaged(folder.name, error) from None
    return manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    with replacing(folder / "manifest.json") as file:
        file.write(msgspec.json.format(msgspec.json.encode(manifest), indent=1))


def as_settings(values: dict[str, Any]) -> Settings:
    return msgspec.convert(values, Settings)


def differing(settings: Settings, usual: Settings) -> dict[str, Any]:
    return {
        name: value for name, value in asdict(settings).items() if value != getattr(usual, name)
    }


def damaged(name: str, error: Exception) -> PolardashError:
    return PolardashError(
        f"The stored data set “{name}” is damaged ({error}). Import its files again in its place."
        "\nUse “polardash import” with --replace. Its story stays."
    )
