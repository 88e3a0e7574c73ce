"""Names and the story: stored safely, and shown everywhere."""

import io
import json
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import pytest

import polardash
from polardash.core.selection import Selection
from polardash.errors import PolardashError
from polardash.features.communities.stages import community_names, membership
from polardash.presenting.presentation import Presentation
from polardash.report.downloads import export_file
from polardash.store import story as storage
from polardash.store.story import Slide, editing_story, read_story
from polardash.store.studies import open_study
from tests.core.test_panel_contract import HOSTILE, SILENT_ON_THE_DEMO, check_every_panel
from tests.support import page_text, written


def shown(workspace):
    entry = workspace.entry("demo")
    return Presentation.of(entry, open_study(entry))


def rename(client, kind, number, text, was=""):
    return client.post(
        "/story/name", data={"kind": kind, "number": number, "text": text, "was": was}
    )


def test_a_name_and_a_pin_follow_the_members_to_another_number(dashboard, workspace):
    client = dashboard()
    leader = shown(workspace).study.get(community_names)[6].partition(",")[0]
    rename(client, "community", 6, "Town halls")
    client.post("/story/pin?community=6", data={"panel": "glance"})
    assert "6. Town halls" in page_text(client, "communities")

    # The same community under another number, as after another run.
    with editing_story(workspace.entry("demo").folder) as story:
        story.slides[0].query = "community=2"
    assert shown(workspace).slide_view(story.slides[0]).selection.values("community") == ["6"]
    study = shown(workspace).study.view(Selection.parse("method=infomap"))
    number = study.get(membership)[study.data.find(leader)]
    assert study.get(community_names)[number] == "Town halls"
    merged = study.view(Selection.parse("resolution=0.01&method=louvain"))
    assert "Town halls" not in merged.get(community_names)


def test_a_name_shows_whole_on_the_network_and_in_python(dashboard, workspace, monkeypatch):
    rename(dashboard(), "community", 1, "Town halls, and friends")
    monkeypatch.setenv("POLARDASH_HOME", str(workspace.root))
    conversation = polardash.load("demo")
    assert conversation.table("communities").name[0] == "Town halls, and friends"
    labels = [trace.text for trace in conversation.figure("network_graph").data if trace.text]
    assert labels[0][0] == "1. Town halls, and friends"


def test_names_stay_text_in_every_panel(dashboard, workspace):
    client = dashboard()
    for kind in ("side", "community", "topic"):
        assert rename(client, kind, 1, f"{HOSTILE} {kind}").status_code == 200
    conversation = polardash.Conversation(shown(workspace).study)
    assert f"{HOSTILE} side" in conversation.finding("score_distribution")
    assert (
        check_every_panel(conversation, conversation.table("side_leaders").account[0])
        == SILENT_ON_THE_DEMO
    )
    report = client.get("/share/html?names=real&scope=all").text
    assert HOSTILE not in report and "&lt;b&gt;x&lt;/b&gt;&lt;/script&gt; topic" in report


def test_two_tabs_lose_nothing(dashboard, workspace):
    client = dashboard()
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda day: client.post(f"/story/pin?from=2025-01-{day}", data={"panel": "glance"}),
                range(10, 22),
            )
        )
    slides = read_story(workspace.entry("demo").folder).slides
    assert len(slides) == 12
    first = client.post("/story/note", data={"slide": slides[0].id, "text": "mine", "was": ""})
    second = client.post("/story/note", data={"slide": slides[0].id, "text": "yours", "was": ""})
    assert (first.status_code, second.status_code, second.json["now"]) == (200, 409, "mine")


def test_a_crash_or_a_damaged_file_overwrites_nothing(tmp_path, monkeypatch):
    (tmp_path / "manifest.json").touch()
    with editing_story(tmp_path) as story:
        story.slides.append(Slide("glance", note="keep"))
    with (
        monkeypatch.context() as patch,
        pytest.raises(ZeroDivisionError),
        editing_story(tmp_path) as story,
    ):
        patch.setattr(storage.json, "dumps", lambda *_, **__: 1 / 0)
        story.slides.clear()
    assert read_story(tmp_path).slides[0].note == "keep"
    (tmp_path / "story.json").write_text("{broken")
    with pytest.raises(PolardashError, match="damaged"), editing_story(tmp_path):
        pass
    assert (tmp_path / "story.json").read_text() == "{broken"


@pytest.mark.parametrize(
    ("ending", "read"), [(".gexf", nx.read_gexf), (".graphml", nx.read_graphml)]
)
def test_the_network_goes_to_gephi(workspace, ending, read):
    study = shown(workspace).study
    graph = read(io.BytesIO(written(export_file, study, "network", ending)))
    summary = json.loads(written(export_file, study, "summary", ".json"))
    assert (len(graph), graph.number_of_edges()) == (summary["nodes"], summary["edges"])
    node = graph.nodes["BrightGridNow"]
    assert (node["side"], node["community"]) == ("Left", 1)
    assert (node["viz"]["position"] if ending == ".gexf" else node)["x"] < 0
