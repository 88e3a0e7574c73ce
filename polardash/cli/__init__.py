"""The `polardash` command. Each command loads what it needs, so that `--help` is instant."""

import atexit
import gc
import io
import os
import sys

from polardash.cli.commands import polardash
from polardash.errors import PolardashError


def main() -> None:
    _allow_any_character()
    arguments = sys.argv[1:]
    first = next(iter(arguments), "-")
    if first.startswith("-") and first not in ("-h", "--help", "--version"):
        arguments = ["serve", *arguments]
    _trim_start_up()
    try:
        polardash(arguments, prog_name="polardash")
    except PolardashError as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit("Error: This needs more memory than there is.")
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        sys.exit(f"Error: {error.strerror or error}{where}")


def _allow_any_character() -> None:
    """Names, files and messages are not all ASCII, whatever the locale says."""
    if sys.getfilesystemencoding() == "ascii":
        # Python settles how it spells file names and arguments as it starts.
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _trim_start_up() -> None:
    """Loading libraries is a third of the core study's time, even on half a million posts."""
    # Stages run on threads of their own, so these need not even start.
    for pool in ("OPENBLAS", "OMP"):
        os.environ.setdefault(f"{pool}_NUM_THREADS", "1")
    # Each import sets off searches for garbage, and so does the exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
