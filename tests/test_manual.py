"""The manual's examples run, and its links lead somewhere."""

import re

from tests.support import ROOT


def test_the_python_example_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    exec((ROOT / "docs" / "python.md").read_text().split("```")[1].removeprefix("python"), names)
    assert names["town"].summary()["sides"] == ["Left", "Right"]


def test_every_relative_link_has_its_file():
    links = [
        path.parent / target
        for path in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md"))
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", path.read_text())
    ]
    assert len(links) > 20 and [link for link in links if not link.exists()] == []
