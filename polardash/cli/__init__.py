"""The `polardash` command. Each command loads what it needs, so that `--help` is instant."""

import os
import sys

from polardash.cli.commands import app
from polardash.errors import PolardashError


def main() -> None:
    # Stages run side by side on their own threads, which BLAS's spinning ones would only slow.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:]
    if not arguments or (
        arguments[0].startswith("-") and arguments[0] not in ("--help", "--version")
    ):
        arguments = ["serve", *arguments]
    try:
        app(arguments, prog_name="polardash")
    except PolardashError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(
            f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}"
        )
