"""The errors that users are meant to read."""


class PolardashError(Exception):
    """A problem that the user can fix. The message says what it is and how."""


class InputError(PolardashError):
    """A file, setting or filter that cannot be read."""


class Unavailable(PolardashError):
    """A result that this data cannot give. The message names what is missing."""
