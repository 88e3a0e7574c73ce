"""What keeps features apart, and what makes forgetting fail loudly."""

import inspect
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from polardash.catalog import FEATURES
from polardash.core.provenance import imported_files
from polardash.core.stage import STAGES, stage
from tests.support import ROOT

FOLDER = ROOT / "polardash" / "features"
TOY = """
import numpy as np
import pyarrow.compute as pc

from polardash.core.feature import Feature
from polardash.core.signal import Category
from polardash.core.stage import stage


@stage("Listening for questions")
def questions(data):
    return np.where(pc.ends_with(data.texts, "?").to_numpy(zero_copy_only=False), 1, 2)


MOOD = Category(
    name="mood",
    title="Mood",
    level="text",
    stage=questions,
    identifying=IDENTIFYING,
    keys=lambda found: ["", "asking", "telling"],
    labels=lambda study: ["", "Asking", "Telling"],
    export_as="key",
)
FEATURE = Feature(signals=(MOOD,))
"""
USING_THE_TOY = """
import json
import pandas as pd
import polardash
from polardash.presenting.mask import Mask
from polardash.web.filterbar import filter_bar

posts = pd.DataFrame({"author": [f"a{n}" for n in range(40)], "text": ["Why?"] * 12 + ["So."] * 28})
town = polardash.load(posts)
masked = polardash.Conversation(Mask(town._study, b"key").over(town._study))
try:
    private = len(masked.filter(mood="asking").table("posts"))
except polardash.PolardashError as reason:
    private = str(reason)
print(json.dumps({
    "keyword": len(town.filter(mood="asking").table("posts")),
    "link": town.using(mood="telling", rank="hub")._study.selection.link("words"),
    "column": town.table("posts").mood.value_counts().to_dict(),
    "control": 'name="mood" value="asking"' in filter_bar(town._study),
    "private filter": private,
    "private column": int(masked.table("posts").mood.count()),
}))
"""


@pytest.fixture
def copy(tmp_path):
    """Gives a copy of the source to edit, and a way to run a program on it."""
    for folder in ("polardash", "assets", "data"):
        shutil.copytree(ROOT / folder, tmp_path / folder)

    def run(program):
        done = subprocess.run(
            [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return tmp_path / "polardash", run


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


@pytest.mark.parametrize("identifying", [False, True])
def test_a_feature_takes_one_folder_and_one_line(copy, identifying):
    package, run = copy
    (package / "features/toy").mkdir()
    (package / "features/toy/feature.py").write_text(TOY.replace("IDENTIFYING", str(identifying)))
    edit(package / "catalog.py", '    "text",\n', '    "text",\n    "toy",\n')
    refusal = "Accounts are pseudonymous, so “mood” is left out."
    assert json.loads(run(USING_THE_TOY)) == {
        "keyword": 12,
        "link": "words?mood=telling",
        "column": {"asking": 12, "telling": 28},
        "control": True,
        "private filter": refusal if identifying else 12,
        "private column": 0 if identifying else 40,
    }


def test_a_result_is_keyed_by_the_code_and_libraries_behind_it(copy):
    package, run = copy
    program = """
import polardash.catalog
from polardash.core.stage import STAGES
from polardash.core.settings import Settings
from polardash.core.study import Study
study = Study(None, Settings(relation="repost"))
print(*(study.key(STAGES[name]) for name in ("terms", "centralities")))
"""
    before = run(program).split()
    with (package / "methods/centrality.py").open("a") as method:
        method.write("THRESHOLD = 0.5\n")
    after = run(program).split()
    assert (before[0] == after[0], before[1] == after[1]) == (True, False)
    upgrade = "import importlib.metadata as m; m.version = lambda name: '99'"
    assert not set(after) & set(run(upgrade + program).split())


def test_a_misspelt_parameter_or_a_repeated_name_is_an_error():
    def shuffled(graph, sed): ...
    def graph(data): ...

    with pytest.raises(ValueError, match="needs “sed”"):
        stage("Shuffling")(shuffled)
    with pytest.raises(ValueError, match="named “graph” already"):
        stage("Building")(graph)


def test_each_stage_imports_those_that_it_needs():
    """Or else it could be imported only after the catalog."""
    file = {name: Path(inspect.getfile(one.run)) for name, one in STAGES.items()}
    lacking = [
        (name, needed)
        for name, one in STAGES.items()
        for needed in one.inputs
        if needed in STAGES and file[needed] not in imported_files(file[name])
    ]
    assert lacking == []


def test_a_feature_imports_only_those_before_it():
    assert {path.parent.name for path in FOLDER.glob("*/feature.py")} == set(FEATURES)
    for place, name in enumerate(FEATURES):
        source = " ".join(path.read_text("utf-8") for path in (FOLDER / name).rglob("*.py"))
        assert set(re.findall(r"polardash\.features\.(\w+)", source)) <= {*FEATURES[: place + 1]}


def test_no_panel_reaches_past_the_mask():
    for path in FOLDER.rglob("*.py"):
        source = path.read_text("utf-8")
        if "@panel(" in source:
            assert not re.search(r"study\.(original|stored|work|mask\.real)\b", source), path
