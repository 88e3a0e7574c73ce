"""A piece of the user's own text, such as a note, on its way out under pseudonyms."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

from polardash.core.privacy import HIDDEN
from polardash.presenting.marks import Mark
from polardash.presenting.public import AS_WRITTEN, REDACTED


@dataclass(frozen=True)
class OwnText:
    """An account's handle always becomes its pseudonym. Any other mark withholds the whole text,
    until the user decides: a guess would either leak a name or garble what is harmless."""

    written: str
    marks: list[Mark]
    decisions: frozenset[str]
    pseudonym: Callable[[int], str]

    @property
    def id(self) -> str:
        """It changes with the text, so a decision never covers words that were added since."""
        return hashlib.sha256(self.written.encode(errors="replace")).hexdigest()[:8]

    @property
    def doubts(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.account is None]

    @property
    def decision(self) -> str:
        """AS_WRITTEN, REDACTED, or "" for none."""
        return next((one for one in (REDACTED, AS_WRITTEN) if one + self.id in self.decisions), "")

    @property
    def is_withheld(self) -> bool:
        return bool(self.doubts) and not self.decision

    @property
    def sent(self) -> str:
        return HIDDEN if self.is_withheld else self.without(marked=self.decision == REDACTED)

    def parts(self) -> list[tuple[str, Mark | None]]:
        """The text in stretches, each with its mark if it has one."""
        parts: list[tuple[str, Mark | None]] = []
        done = 0
        for mark in self.marks:
            parts += [(self.written[done : mark.start], None)]
            parts += [(self.written[mark.start : mark.stop], mark)]
            done = mark.stop
        return [*parts, (self.written[done:], None)]

    def without(self, marked: bool) -> str:
        """Without handles, and if asked without the other marked words too."""

        def shown(text: str, mark: Mark | None) -> str:
            if mark and mark.account is not None:
                return self.pseudonym(mark.account)
            return HIDDEN if mark and marked else text

        return "".join(shown(*part) for part in self.parts())
