"""Paths and helpers that tests share."""

import io
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from polardash.methods.graph import largest_component

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "data" / "examples"
REFERENCE = Path(os.environ.get("POLARDASH_REFERENCE", ROOT.parent / "shared"))


def require(present, what):
    """Skip without it, except in CI, where nothing may go untested."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not here")


def reference(path):
    require((REFERENCE / path).exists(), "The reference data")
    return REFERENCE / path


def plant(folder, *options):
    """Write a synthetic conversation with known answers."""
    command = [sys.executable, reference("tools/plant.py"), folder, *map(str, options)]
    subprocess.run(command, check=True, capture_output=True)
    return folder


def written(write, *arguments):
    """What a function writes to the file that is its last argument."""
    write(*arguments, file := io.BytesIO())
    return file.getvalue()


def graph_of(*edges, directed=True):
    """A Graph from (source, target) or (source, target, weight)."""
    source, target, weight = np.array([(*edge, 1)[:3] for edge in edges], float).T
    return largest_component(source.astype(int), target.astype(int), weight, directed)


def two_camps(seed=0, sizes=(120, 80), ties_each=8, crossing=0.03):
    """An edge list between accounts l0, l1, … and r0, r1, …"""
    random = np.random.default_rng(seed)
    camps = [
        [f"{letter}{n}" for n in range(size)] for letter, size in zip("lr", sizes, strict=True)
    ]
    rows = [
        (name, random.choice(camps[camp ^ (random.random() < crossing)]))
        for camp, names in enumerate(camps)
        for name in names * ties_each
    ]
    return pd.DataFrame(rows, columns=["source", "target"])


def page_request(page, query):
    """The body with which Dash asks for a page."""
    outputs = ["navigation.html", "filters.html", "content.children", "progress.html", "shown.data"]
    return {
        "output": f"..{'...'.join(outputs)}..",
        "outputs": [
            dict(zip(("id", "property"), part.split("."), strict=True)) for part in outputs
        ],
        "inputs": [{"id": "address", "property": "data", "value": {"page": page, "query": query}}],
    }


def page_text(client, page, query="dataset=demo"):
    """All that the server sends for a page, once it waits for nothing."""
    while True:
        reply = client.post("/_dash-update-component", json=page_request(page, query)).json[
            "response"
        ]
        if not reply["shown"]["data"]["waiting"]:
            return json.dumps(reply, ensure_ascii=False)
        time.sleep(0.2)
