"""The errors that pass between polardash's parts. Users read each PolardashError."""


class PolardashError(Exception):
    """A problem that the user can fix. The message says what it is and how."""


class InputError(PolardashError):
    """A file, setting or filter that cannot be read."""


class Unavailable(PolardashError):
    """A result that this data cannot give. The message names what is missing."""


class NothingToSay(Unavailable):
    """A panel that only matters sometimes, and not now. A page leaves it out."""


class MissingResult(Exception):
    """No readable result is stored under this key. It is computed, so no user reads of it."""


def for_the_browser(error: Exception) -> str:
    """A message's first line suits any user. Further lines are advice for the command line."""
    return getattr(error, "strerror", None) or str(error).partition("\n")[0]
