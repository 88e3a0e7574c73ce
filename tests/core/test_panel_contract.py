"""Every panel, on ordinary and on odd data, gives a sound answer or a reason."""

import gc
import re
import weakref
from contextlib import suppress
from dataclasses import replace

import pandas as pd
import plotly.graph_objects as go
import pytest

import polardash
from polardash.catalog import PAGES, PANELS
from polardash.charts.markup import drawing_html
from polardash.core.result_cache import Memory
from polardash.core.selection import Selection
from polardash.core.settings import SHARED_SETTINGS
from polardash.errors import InputError, Unavailable
from polardash.report.table_files import write_table
from tests.support import EXAMPLES, two_camps, written

HOSTILE = "<b>x</b></script>"


def hostile():
    edges = two_camps(sizes=(30, 20)).map(lambda name: name + HOSTILE)
    posts = edges.set_axis(["author", "target_author"], axis=1).assign(kind="repost")
    return posts.assign(text=posts.target_author + " says so", time="2024-01-01")


ODD = {
    "one edge": lambda: polardash.load(pd.DataFrame({"source": ["a"], "target": ["b"]})),
    "star": lambda: polardash.load(pd.DataFrame({"source": list("bcdef"), "target": "a"})),
    "undirected": lambda: polardash.load(EXAMPLES / "edges.csv", undirected=True),
    "bare edge list": lambda: polardash.load(two_camps()),
    "authors only": lambda: polardash.load(pd.DataFrame({"author": ["a", "b"]})),
    "replies only": lambda: polardash.load(
        pd.DataFrame(
            {"author": ["a", "b"], "kind": "reply", "target_author": ["b", "a"], "text": "🙂 the"}
        )
    ),
    "markup in names": lambda: polardash.load(hostile()),
}
# It is no debate, and no post of it is labelled.
SILENT_ON_THE_DEMO = {"debate_words", *(panel.name for panel in PAGES["labels"].every_panel)}
FILTERS = [{}, {"side": "right"}, {"community": 2}, {"keyword": "zzzz"}, {"start": "2030-01-01"}]


def check_every_panel(conversation, account):
    """Gives the names of the panels that had no answer."""
    study, silent = conversation.using(account=account, word="grid")._study, set()
    for name, panel in PANELS.items():
        try:
            answer = panel.answer(study)
        except (Unavailable, InputError) as reason:
            assert str(reason).endswith("."), name
            silent.add(name)
            continue
        assert not re.search(r"\b(nan|inf|None)\b(?! of)", f"{answer.finding} {answer.basis}"), name
        assert written(write_table, answer.whole_table(), ".csv"), name
        figure = go.Figure(answer.drawing.figure()).to_json(engine="json")
        assert "<b>x" not in drawing_html(answer.drawing, name), name
        assert "\\u003cb\\u003ex" not in figure and "<b>x" not in figure, name
    return silent


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("case", ODD)
def test_odd_data(case):
    conversation = ODD[case]()
    account = conversation.table("accounts").account[0]
    for filters in FILTERS:
        assert "imported" not in check_every_panel(conversation.filter(**filters), account)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("filters", FILTERS, ids=str)
def test_the_demo(demo, filters):
    silent = check_every_panel(demo.filter(**filters), demo.table("side_leaders").account[0])
    if not filters:
        assert silent == SILENT_ON_THE_DEMO
    elif "keyword" in filters or "start" in filters:
        assert {"glance", "leaderboard", "word_clouds", "communities"} <= silent


def tables_of(study):
    found = {}
    for name, panel in PANELS.items():
        with suppress(Unavailable, InputError):
            found[name] = panel.answer(study).table.to_csv()
    return found


def test_a_view_owes_nothing_to_the_views_before_it(demo):
    for earlier in ("", "side=left", "from=2025-02-01"):
        tables_of(demo._study.view(Selection.parse(earlier)))
    view = demo._study.view(Selection.parse("side=right"))
    assert tables_of(view) == tables_of(replace(view, memory=Memory()))


def test_a_view_is_freed_as_soon_as_it_is_dropped(demo):
    """Its masks and counts take hundreds of megabytes on large data."""
    view = demo._study.view(Selection.parse("from=2025-02-01"))
    gc.disable()
    try:
        assert tables_of(view)
        alive = [weakref.ref(one) for one in (view, view.without("from", "to"))]
        del view
        assert [one() for one in alive] == [None, None]
    finally:
        gc.enable()


def test_every_option_that_a_panel_reads_is_accepted(demo, monkeypatch):
    read, values = set(), Selection.values
    monkeypatch.setattr(
        Selection, "values", lambda self, name: read.add(name) or values(self, name)
    )
    tables_of(demo.using(account="BrightGridNow")._study)
    monkeypatch.undo()
    assert len(read) > 40
    demo.using(**dict.fromkeys(read - {*SHARED_SETTINGS, "leave_out"}, "1"))
    with pytest.raises(InputError, match="Do you mean “method”"):
        demo.using(metod="leiden")


def test_a_number_of_topics_overrules_earlier_keywords(demo):
    listed = demo.using(topic_keywords="Weather: storm")
    assert [len(one.table("topics")) for one in (listed, listed.using(topic_count=3))] == [1, 3]


def test_the_api_gives_titled_plotly_figures(demo):
    figure = demo.filter(side="left").figure("community_diversity")
    assert figure.layout.title.text == "How mixed each community is"
    assert "<br>Left · " in figure.layout.title.subtitle.text
