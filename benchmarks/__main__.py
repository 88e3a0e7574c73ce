"""Run the benchmarks. Each is a module here with a function `run(bench)`."""

import argparse
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import prepare

if __name__ == "__main__":
    modules = sorted(p.stem for p in Path(__file__).parent.glob("[a-z]*.py") if p.stem != "harness")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of {', '.join(modules)} (default: all)")
    parser.add_argument("--size", default="event", choices=["small", "event"])
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        bench = prepare(Path(folder), arguments.size, arguments.seed)
        for name in arguments.only or modules:
            import_module(f"benchmarks.{name}").run(bench)
