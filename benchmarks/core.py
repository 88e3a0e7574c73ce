"""The core study from an empty workspace, as whole processes, on real prose.

POLARDASH_PLANTED_WORDS=1 measures it on the generator's made-up words instead.
"""

from benchmarks.harness import Bench, Run, typical


def core_study(bench: Bench) -> list[tuple[Run, Run]]:
    homes = [f"core{len(list(bench.folder.glob('core*'))) + n}" for n in range(bench.repeats)]
    return [(bench.imported(h), bench.polardash(h, "analyze", "planted", "--core")) for h in homes]


def run(bench: Bench) -> None:
    pairs = core_study(bench)
    runs = {
        "import": typical([first for first, _ in pairs]),
        "analyze --core": typical([second for _, second in pairs]),
        "import + analyze --core": typical([first.then(second) for first, second in pairs]),
    }
    for what, result in runs.items():
        bench.report(what, result.seconds, f"{result.megabytes:.0f} MB")
