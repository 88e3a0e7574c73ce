"""Run the benchmarks: each module here that has a `run(bench)`, at each size asked for."""

import argparse
from compileall import compile_dir
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Bench, plant, run_baseline

POSTS = {"small": 4e4, "event": 4.87e5, "national": 1.2e7, "huge": 2.7e7}
# The other modules measure one target each, which is stated at `event` size.
AT_ANY_SIZE = ("coordination", "core", "everything", "filters", "verdict")


def show_growth(benches: list[Bench]) -> None:
    planted = [bench for bench in benches if bench.size in POSTS]
    for small, large in pairwise(sorted(planted, key=lambda bench: POSTS[bench.size])):
        print(
            f"\nFrom {small.size} to {large.size}, {POSTS[large.size] / POSTS[small.size]:.0f} "
            "times the posts:"
        )
        for what, seconds in large.seconds.items():
            if small.seconds.get(what, 0) > 0.01:
                print(f"{what:<48} {seconds / small.seconds[what]:8.1f} times as long")


if __name__ == "__main__":
    modules = sorted(
        p.stem for p in Path(__file__).parent.glob("[a-z]*.py") if "\ndef run(" in p.read_text()
    )
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of {', '.join(modules)} (default: all)")
    parser.add_argument("--size", nargs="+", default=["event"], choices=[*POSTS, "congress"])
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    # As an install does. A checkout may otherwise be compiled anew by every command.
    compile_dir(Path(__file__).parents[1] / "polardash", quiet=1)
    with TemporaryDirectory() as scratch:
        plant(Path(scratch, "event", "data"), "event", arguments.seed)
        baseline = run_baseline(Path(scratch, "event", "data"))
        benches = [Bench(Path(scratch, size), baseline, size) for size in arguments.size]
        for bench in benches:
            print(f"\n{bench.size}", flush=True)
            if bench.size in POSTS and not bench.data.exists():
                plant(bench.data, bench.size, arguments.seed)
            for name in arguments.only or modules:
                if bench.size == "event" or name in AT_ANY_SIZE:
                    # Each in a process of its own, so that none inherits another's memory.
                    with ProcessPoolExecutor(1, get_context("spawn")) as process:
                        bench.seconds.update(process.submit(bench.run, name).result())
        show_growth(benches)
