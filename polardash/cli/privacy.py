"""The options that keep people's names out of what is shared."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from polardash.cli.terminal import say
from polardash.errors import InputError

if TYPE_CHECKING:
    from polardash.presenting.own_text import OwnText


def privacy_options(command: Callable[..., None]) -> Callable[..., None]:
    public = click.option(
        "--public",
        default="",
        help="What to keep: accounts, words of names, attr.NAME=VALUE, text.ID.",
    )
    hide = click.option(
        "--pseudonymize", is_flag=True, help="Replace accounts by pseudonyms, and leave out posts."
    )
    return hide(public(command))


def public_accounts(pseudonymize: bool, public: str) -> tuple[str, ...] | None:
    """Who keeps their name. None means everyone."""
    if public and not pseudonymize:
        raise InputError("--public lists exceptions to --pseudonymize, so give that too.")
    return tuple(filter(None, map(str.strip, public.split(",")))) if pseudonymize else None


def say_withheld(own_texts: list[tuple[str, "OwnText"]]) -> None:
    for place, own in own_texts:
        if own.is_withheld:
            doubts = "; ".join(f"“{own.written[m.start : m.stop]}” {m.reason}" for m in own.doubts)
            say(
                f"{place} is withheld: {doubts}. Send it as written with --public text.{own.id}, "
                f"or without those words with --public redacted.{own.id}."
            )
