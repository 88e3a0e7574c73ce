"""What a broken row costs a CSV, JSON against merely loading it, and an upload's memory."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import requests

from benchmarks.harness import POLARDASH, REFERENCE, Bench, timed, typical

POSTS = 200_000
UPLOAD_BYTES, SLICE_BYTES = 2 << 30, 16 << 20
SAMPLES = {
    "Twitter v1.1": "twitter_v1/public_api_sample.json",
    "Twitter v2": "twitter_v2/flat.jsonl",
    "Bluesky": "bluesky/expected_v1.jsonl",
}
_PANDAS = "import pandas, sys; pandas.read_json(sys.argv[1], lines=True)"
_POST_ID = re.compile(
    r'("(?:id_str|id|rkey)": ?"[^"]*|/app\.bsky\.feed\.post/\w*|"text": ?"(?!RT @))'
)
_BULK = re.compile(r'"context_annotations": \[.*?\}\}\], |, "__twarc": \{[^}]*\}')
_ACCOUNT = re.compile(r'("(?:screen_name|username|author_id)": ?"\w*|did:plc:)')


def run(bench: Bench) -> None:
    broken_row(bench)
    for name in SAMPLES:
        compare(name, bench.folder)
    upload(bench.folder)


def broken_row(bench: Bench) -> None:
    whole, broken = bench.files["posts"], bench.folder / "broken.csv"
    header, _, rows = whole.read_bytes().partition(b"\n")
    broken.write_bytes(header + b'\n1,ann,2024-01-01,post,,,"never closed\n' + rows)
    sound, spoiled = (
        typical([bench.polardash("reading", "import", "csv", path, "--replace") for _ in range(3)])
        for path in (whole, broken)
    )
    broken.unlink()
    ratio = spoiled.seconds / sound.seconds
    bench.report("import with an unclosed quote", spoiled.seconds, f"{ratio:.2f} of the sound file")


def compare(name: str, folder: Path) -> None:
    path = folder / "posts.jsonl"
    with path.open("w", encoding="utf-8") as file:
        file.writelines(_posts(REFERENCE / "data/formats" / SAMPLES[name]))
    command = [*POLARDASH, "import", "read", path, "--replace"]
    ours = timed(command, POLARDASH_HOME=str(folder / "reading"))
    theirs = timed([sys.executable, "-c", _PANDAS, path])
    path.unlink()
    print(
        f"{name}: {ours.seconds:.1f} s and {ours.megabytes:.0f} MB, "
        f"{theirs.seconds / ours.seconds:.1f} times as fast as pandas, in "
        f"{ours.megabytes / theirs.megabytes:.0%} of its memory",
        flush=True,
    )


def _posts(sample: Path) -> Iterator[str]:
    """Real posts over and over, each round with ids, texts and accounts of its own."""
    lines = sample.read_text("utf-8").strip().split("\n")
    if "commit" in json.loads(lines[0]):
        lines = [line for line in lines if re.search(r'"create","collection":"[\w.]*post"', line)]
    # With these two, pandas would need more memory than most machines have.
    lines = [_BULK.sub("", line) for line in lines]
    marked = [_ACCOUNT.sub("\\1\0", _POST_ID.sub("\\1\0", line)) + "\n" for line in lines]
    for number in range(POSTS):
        yield marked[number % len(marked)].replace("\0", f"{number // len(marked):05}")


def upload(folder: Path) -> None:
    command = [*POLARDASH, "serve", "--port=0", "--no-browser"]
    environment = os.environ | {"POLARDASH_HOME": str(folder / "reading")}
    server = subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)
    try:
        address = next(
            m[0] for line in server.stderr or () if (m := re.search(r"http://\S+", line))
        )
        file = {"name": "large", "size": UPLOAD_BYTES, "modified": 0}
        key = requests.post(f"{address}manage/announce", file).json()["key"]
        peaks, block = [], os.urandom(SLICE_BYTES)
        for offset in range(0, UPLOAD_BYTES, SLICE_BYTES):
            requests.put(f"{address}manage/upload/{key}?offset={offset}", block).raise_for_status()
            status = Path(f"/proc/{server.pid}/status").read_text()
            peaks.append(int(status.partition("VmHWM:")[2].split()[0]) / 1024)
        requests.post(f"{address}manage/discard", {"keys": key}).raise_for_status()
        print(
            f"Upload: the server's peak is {peaks[0]:.0f} MB at 16 MB, {peaks[-1]:.0f} MB at 2 GB"
        )
    finally:
        server.terminate()
        server.wait()
