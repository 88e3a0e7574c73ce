"""Planted data, and timing of whole processes."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

REFERENCE = Path(os.environ.get("POLARDASH_REFERENCE", Path(__file__).parents[2] / "shared"))
POLARDASH = [sys.executable, "-m", "polardash"]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float

    def then(self, other: "Run") -> "Run":
        return Run(self.seconds + other.seconds, max(self.megabytes, other.megabytes))


@dataclass(frozen=True)
class Bench:
    """A planted conversation, and what the baseline script takes on it."""

    folder: Path
    baseline: Run

    @property
    def data(self) -> Path:
        return self.folder / "data"

    def polardash(self, home: str, *arguments: str | Path) -> Run:
        return timed([*POLARDASH, *arguments], POLARDASH_HOME=str(self.folder / home))

    def imported(self, home: str) -> Run:
        tables = [f"--{name}={self.data / name}.csv" for name in ("accounts", "follows", "domains")]
        return self.polardash(home, "import", "planted", self.data / "posts.csv", *tables)

    def report(self, what: str, seconds: float, more: str = "") -> None:
        ratio = self.baseline.seconds / seconds
        print(f"{what:<42} {seconds:8.3f} s  1/{ratio:<7.1f} {more}", flush=True)


def timed(command: list[str | Path], **environment: str) -> Run:
    started = time.perf_counter()
    process = subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    errors = process.stderr.read() if process.stderr else b""
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed:\n{errors.decode()}")
    return Run(time.perf_counter() - started, usage.ru_maxrss / 1024)


def typical(runs: list[Run]) -> Run:
    return Run(median(run.seconds for run in runs), max(run.megabytes for run in runs))


def prepare(folder: Path, size: str, seed: int) -> Bench:
    tools = REFERENCE / "tools"
    timed([sys.executable, tools / "plant.py", folder / "data", f"--size={size}", f"--seed={seed}"])
    baseline = timed([sys.executable, tools / "baseline.py", folder / "data"])
    print(f"baseline.py at {size} size: {baseline.seconds:.1f} s, {baseline.megabytes:.0f} MB")
    return Bench(folder, baseline)
