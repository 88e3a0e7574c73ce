"""The core study from an empty workspace, on the command line and in Python."""

import sys

from benchmarks.harness import Bench, timed, typical

REPEATS = 5
_IN_PYTHON = (
    "import polardash, sys; c = polardash.load(sys.argv[1]); c.summary(); "
    "c.table('leaderboard'); c.table('word_table')"
)


def run(bench: Bench) -> None:
    homes = [f"core{repeat}" for repeat in range(REPEATS)]
    pairs = [(bench.imported(h), bench.polardash(h, "analyze", "planted", "--core")) for h in homes]
    runs = {
        "import": typical([first for first, _ in pairs]),
        "analyze --core": typical([second for _, second in pairs]),
        "import + analyze --core": typical([first.then(second) for first, second in pairs]),
        "analyze, after the core": bench.polardash(homes[0], "analyze", "planted"),
        "export accounts": bench.polardash(homes[0], "export", "planted", "accounts"),
        "Python: load, summary and two tables": timed(
            [sys.executable, "-c", _IN_PYTHON, bench.data]
        ),
    }
    for what, result in runs.items():
        bench.report(what, result.seconds, f"{result.megabytes:.0f} MB")
