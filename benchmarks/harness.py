"""Planted data, and timing of whole processes."""

import os
import subprocess
import sys
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from statistics import median

REFERENCE = Path(os.environ.get("POLARDASH_REFERENCE", Path(__file__).parents[2] / "shared"))
POLARDASH = [sys.executable, "-m", "polardash"]
# Linux counts a process's peak memory from its parent's, so a small parent stands in between.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float

    def then(self, other: "Run") -> "Run":
        return Run(self.seconds + other.seconds, max(self.megabytes, other.megabytes))


@dataclass(frozen=True)
class Bench:
    """A conversation to measure on, and what the baseline script takes at `event` size."""

    folder: Path
    baseline: Run
    size: str = "event"
    seconds: dict[str, float] = field(default_factory=dict)

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @property
    def repeats(self) -> int:
        return 1 if self.size in ("national", "huge") else 5

    @property
    def files(self) -> dict[str, Path]:
        """The posts, then the tables that go with them."""
        if self.size != "congress":
            return {n: self.data / f"{n}.csv" for n in ("posts", "accounts", "follows", "domains")}
        folder = REFERENCE / "data" / "congress-2020"
        tables = {name: folder / f"{name}.csv" for name in ("accounts", "follows")}
        domains = REFERENCE / "data" / "domains" / "us-news-domains-v2.0.0.csv"
        return {"posts": folder / "tweets", **tables, "domains": domains}

    def polardash(self, home: str, *arguments: str | Path) -> Run:
        return timed([*POLARDASH, *arguments], POLARDASH_HOME=str(self.folder / home))

    def imported(self, home: str) -> Run:
        tables = [f"--{name}={path}" for name, path in self.files.items() if name != "posts"]
        return self.polardash(home, "import", "planted", self.files["posts"], *tables)

    def analysed(self) -> Path:
        """A workspace in which every page is ready."""
        if not (self.folder / "analysed").exists():
            self.imported("analysed")
            self.polardash("analysed", "analyze", "planted")
        return self.folder / "analysed"

    def run(self, module: str) -> dict[str, float]:
        import_module(f"benchmarks.{module}").run(self)
        return self.seconds

    def report(self, what: str, seconds: float, more: str = "") -> None:
        self.seconds[what] = seconds
        ratio = self.baseline.seconds / max(seconds, 1e-6)
        print(f"{what:<48} {seconds:8.3f} s  1/{ratio:<8.1f} {more}", flush=True)


def timed(command: list[str | Path], **environment: str) -> Run:
    launch = [sys.executable, "-c", _LAUNCHER, *command]
    done = subprocess.run(launch, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    return Run(*map(float, done.stdout.split()))


def typical(runs: list[Run]) -> Run:
    return Run(median(run.seconds for run in runs), max(run.megabytes for run in runs))


def plant(folder: Path, size: str, seed: int) -> None:
    command = [REFERENCE / "tools" / "plant.py", folder, f"--size={size}", f"--seed={seed}"]
    timed([sys.executable, *command])
    # Real posts have line breaks, quotes and a long vocabulary, which made-up words do not.
    if not os.environ.get("POLARDASH_PLANTED_WORDS"):
        timed([sys.executable, REFERENCE / "tools" / "retext.py", folder])


def run_baseline(folder: Path) -> Run:
    baseline = timed([sys.executable, REFERENCE / "tools" / "baseline.py", folder])
    print(f"baseline.py at event size: {baseline.seconds:.1f} s, {baseline.megabytes:.0f} MB")
    return baseline
