"""The options that keep people's names out of what is shared."""

from collections.abc import Callable

import click

from polardash.errors import InputError


def privacy_options(command: Callable[..., None]) -> Callable[..., None]:
    public = click.option("--public", default="", help="Accounts, or words of names, to keep: a,b.")
    hide = click.option(
        "--pseudonymize", is_flag=True, help="Replace accounts by pseudonyms, and leave out posts."
    )
    return hide(public(command))


def public_accounts(pseudonymize: bool, public: str) -> tuple[str, ...] | None:
    """Who keeps their name. None means everyone."""
    if public and not pseudonymize:
        raise InputError("--public lists exceptions to --pseudonymize, so give that too.")
    return tuple(filter(None, map(str.strip, public.split(",")))) if pseudonymize else None
