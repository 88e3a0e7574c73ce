"""Nothing pseudonymous holds an id, a handle or a display name."""

import html
import io
import json
import re
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from plotly.offline import get_plotlyjs

import polardash
from polardash import catalog
from polardash.catalog import PAGES, PANELS
from polardash.core import stage as stages
from polardash.core.privacy import HIDDEN
from polardash.core.selection import Selection
from polardash.core.settings import Settings
from polardash.errors import InputError, PolardashError, Unavailable
from polardash.presenting.mask import Mask
from polardash.presenting.presentation import Presentation, mask_for
from polardash.report.document import html_report
from polardash.report.downloads import export_file
from polardash.store.story import Slide, editing_story
from polardash.store.studies import open_study
from polardash.store.workspace import Workspace
from tests.support import ROOT, page_text, written


def masked(entry, public=()):
    study = open_study(entry)
    return Presentation.of(entry, study, mask_for(entry, study, public))


def identifiers_in(text, data, ordinary=()):
    text = re.sub(r"data:\w+/\w+;base64,[\w+/=]+", "", html.unescape(text)).lower()
    ids = [
        value
        for name in ("id",)
        if name in data.attributes
        for value in data.attributes[name].dictionary.to_pylist()
    ]
    words = {*data.keys.to_pylist(), *ids, *(i for i in data.post_ids.to_pylist() if len(i) > 9)}
    names = [name.lower() for name in data.attributes["name"].dictionary.to_pylist()]
    tokens = set(re.findall(r"\w+", re.sub(r"\d[.,]\d+", "", text)))
    return (words & tokens) - set(ordinary) | {
        name for name in names if name.split()[-1] in tokens and " " in name and name in text
    }


def quotations_in(text, data):
    """Runs of six words that a post has too, though polardash's own wording does not."""

    def runs(text):
        words = re.findall(r"[^\W\d]+", text.lower())
        return set(zip(*(words[start:] for start in range(6)), strict=False))

    shown = {run for run in runs(html.unescape(text)) if len(set(run)) > 3}
    found = set().union(*(runs(post) & shown for post in data.texts.to_pylist()))
    return found - runs(" ".join(p.read_text() for p in (ROOT / "polardash").rglob("*.py")))


@pytest.fixture(scope="module")
def stored_congress(congress, tmp_path_factory):
    entry = Workspace(tmp_path_factory.mktemp("congress")).add(
        "autumn", congress._study.data, Settings(left="AOC")
    )
    with editing_story(entry.folder) as story:
        story.title = "What Nancy Pelosi's colleagues said"
        story.slides = [
            Slide("profile", "account=AOC", "See @aoc and JoeBiden."),
            Slide("word_clouds", "terms=mentions"),
            Slide("top_posts"),
            Slide("glance", "q=pelosi"),
        ]
    return entry


@pytest.fixture(scope="module")
def congress_mask(stored_congress):
    return masked(stored_congress).mask


def test_congress_report_and_exports_name_no_one(stored_congress):
    shown = masked(stored_congress)
    texts = [
        html_report(shown, everything).decode().replace(get_plotlyjs(), "")
        for everything in (False, True)
    ]
    for name in (*catalog.RECORDS, *catalog.TABLES, *PANELS):
        for options in ("", "terms=hashtags", "terms=mentions") if name == "word_table" else ("",):
            try:
                texts.append(
                    written(
                        export_file, shown.study.view(Selection.parse(options)), name, ".json"
                    ).decode()
                )
            except (Unavailable, InputError) as reason:
                texts.append(str(reason))
    texts.append(written(export_file, shown.study, "network", ".gexf").decode())
    # Ordinary words are those that the posts, or the program itself, write in lower case.
    posts = " ".join(stored_congress.open().texts.to_pylist())
    source = " ".join(
        path.read_text()
        for ending in ("py", "html", "css", "js")
        for folder in ("polardash", "assets")
        for path in (ROOT / folder).rglob(f"*.{ending}")
    )
    ordinary = {*re.findall(r"(?<![\w@#/.])[a-z]+\b", posts), *re.findall(r"\w+", source.lower())}
    assert (
        identifiers_in("\n".join(texts).replace("\\/", "/"), stored_congress.open(), ordinary)
        == set()
    )
    assert "pelosi" not in "".join(texts).lower()
    assert quotations_in(" ".join(texts), stored_congress.open()) == set()


@pytest.mark.parametrize("panel", ["state_map", "region_ranking"])
def test_small_regions_are_left_out(stored_congress, panel):
    real = catalog.table(open_study(stored_congress), panel)
    shown = catalog.table(masked(stored_congress).study, panel)
    assert real.accounts.min() < 10
    assert set(shown.region) == set(real.region[real.accounts >= 10])


def test_small_groups_are_left_out(workspace):
    entry, shown = workspace.entry("demo"), masked(workspace.entry("demo")).study
    community = (Selection.parse(f"community={n}") for n in range(1, 9))
    left_out = 0
    for selection in community:
        real = catalog.table(open_study(entry).view(selection), "group_sizes")
        small = real.accounts.between(1, 9)
        assert set(catalog.table(shown.view(selection), "group_sizes").group) == set(
            real.group[~small]
        )
        left_out += small.sum()
    assert left_out


@pytest.mark.parametrize("panel", ["group_hashtags", "related_hashtags"])
def test_hidden_hashtags_are_not_listed(stored_congress, panel):
    assert HIDDEN not in set(catalog.table(masked(stored_congress).study, panel).hashtag)


@pytest.mark.parametrize(
    ("written", "marked"),
    [
        ("Rep. Waters chairs the committee", "Waters"),
        ("Biden campaign", "Biden"),
        ("what pelosi said", "pelosi"),
        ("Both Mike Lee and the others. We agree", "Mike Lee"),
        ("Ask Zebulon Quarrender", "Zebulon Quarrender"),
        ("See https://example.org/a for more", "https://example.org/a"),
        ("Democrats", ""),
        ("The debate on health care in 2020", ""),
    ],
)
def test_own_text_is_sent_whole_or_withheld_whole(congress_mask, written, marked):
    own = congress_mask.own_text(written)
    assert marked in "".join(text for text, mark in own.parts() if mark)
    assert own.sent == (HIDDEN if marked else written)


def test_a_quoted_post_is_withheld(congress_mask):
    posts = (text for text in congress_mask.real.texts.to_pylist()[::997] if len(text) > 200)
    for post in posts:
        quoted = " ".join(post.lower().split()[3:17])
        assert congress_mask.own_text(f"one of them wrote {quoted}").is_withheld


def test_the_user_decides(stored_congress, congress_mask):
    note = "Rep. Waters answered @aoc and JoeBiden"
    aoc, biden = map(congress_mask.account, ("AOC", "JoeBiden"))
    key = congress_mask.own_text(note).id
    sent = [masked(stored_congress, [f"{how}.{key}"]).text(note) for how in ("text", "redacted")]
    assert sent[0] == f"Rep. Waters answered @{aoc} and {biden}"
    assert sent[1].endswith(f"{HIDDEN} answered @{aoc} and {biden}") and "Waters" not in sent[1]
    assert masked(stored_congress, [f"text.{key}"]).text(f"{note} too") == ""
    public = masked(stored_congress, ["attr.party=d"])
    assert public.text("Rep. Waters and @AOC") == "Rep. Waters and @AOC"
    assert public.mask.account("Jim_Jordan").startswith("anon-")
    with pytest.raises(InputError, match="in no account's name"):
        masked(stored_congress, ["Kongress"])


def test_names_in_a_script_without_spaces_are_marked():
    posts = pd.DataFrame({"author": ["张伟", "李娜"], "text": ["今天的天气真的非常好啊", "你好"]})
    mask = Mask(polardash.load(posts)._study, b"key")
    withheld = [
        mask.own_text(t).is_withheld for t in ("关于张伟的话", "今天的天气真的非常好", "两个阵营")
    ]
    assert withheld == [True, True, False]


def test_a_stage_without_a_rule_shows_no_text(workspace, monkeypatch):
    monkeypatch.setattr(stages, "STAGES", {})
    study = masked(workspace.entry("demo")).study
    for number, leak in enumerate(
        [
            lambda data: data.names([0]),
            lambda data: {"posts": data.texts},
            lambda data: {data.texts[0].as_py(): 1},
            lambda data: np.array(data.names([0])),
        ]
    ):
        leak.__name__ = f"leak{number}"
        with pytest.raises(Unavailable, match="pseudonymous"):
            replace(study, results=None).get(stages.stage("Leaking")(leak))
    with pytest.raises(Unavailable, match="pseudonymous"):
        study.data.table("unsigned")


def test_the_command_line_withholds_and_lists(command, copy_demo, home, tmp_path):
    with editing_story(copy_demo(home).entry("demo").folder) as story:
        story.slides = [Slide("glance", note="Ohmsworthy leads"), Slide("top_posts")]
    said = command("report", "demo", "-o", tmp_path / "out.html", "--pseudonymize").stderr
    assert "The note on slide 1 is withheld: “Ohmsworthy”" in said and "Slide 2, “Most" in said
    assert "Ohmsworthy" not in (tmp_path / "out.html").read_text()


def test_the_numbers_stay_and_public_accounts_keep_their_names(workspace):
    entry = workspace.entry("demo")
    real, hidden = open_study(entry), masked(entry, ("@brightgridnow",)).study
    assert written(export_file, hidden, "summary", ".json") == written(
        export_file, real, "summary", ".json"
    )
    before, after = (
        catalog.table(study, "word_table").set_index("word").z for study in (real, hidden)
    )
    assert HIDDEN not in after and len(after) > 500 and (after == before[after.index]).all()
    accounts = pd.read_csv(io.BytesIO(written(export_file, hidden, "accounts", ".csv")))
    assert accounts.account[~accounts.account.str.startswith("anon-")].tolist() == ["BrightGridNow"]
    assert accounts.account.is_monotonic_increasing and accounts.account.is_unique
    assert not {"name", "location", "state"} & set(accounts)
    assert not {"id", "text"} & set(json.loads(written(export_file, hidden, "posts", ".json"))[0])


def test_pseudonyms_are_keyed(workspace, tmp_path):
    entry = workspace.entry("demo")
    elsewhere = Workspace(tmp_path).add("demo", entry.open(), Settings())
    first, again, other = (masked(one).study.data.names([0]) for one in (entry, entry, elsewhere))
    assert first == again != other


@pytest.mark.parametrize(
    "query",
    [
        "q=@BrightGridNow",
        "q=bright*",
        "attr.name=x",
        "attr.state=VT&attr.type=media",
        "leaders=BrightGridNow",
    ],
)
def test_a_filter_cannot_single_anyone_out(workspace, query):
    with pytest.raises(PolardashError, match=r"pseudonymous|anonymous"):
        written(
            export_file,
            masked(workspace.entry("demo")).study.view(Selection.parse(query)),
            "leaderboard",
            ".csv",
        )


def test_a_pseudonymous_dashboard_and_its_slides_name_no_one(dashboard, workspace):
    client = dashboard(public=())
    texts = [page_text(client, page) for page in (*PAGES, "story", "compare", "names", "review")]
    with zipfile.ZipFile(io.BytesIO(client.get("/share/pptx?names=real").data)) as deck:
        texts += [deck.read(name).decode() for name in deck.namelist() if name.endswith(".xml")]
    assert "anon-" in texts[0]
    assert (
        identifiers_in(" ".join(texts).replace("\\n", " "), workspace.entry("demo").open()) == set()
    )
    assert quotations_in(" ".join(texts), workspace.entry("demo").open()) == set()
    assert client.post("/story/pin", data={"panel": "glance"}).status_code == 403


def test_a_pinned_verdict_keeps_its_own_search_and_a_table_loses_its_typed_name(workspace):
    shown = masked(workspace.entry("demo"))
    slides = Slide("polarization", "find=own"), Slide("leaderboard", "find=Bright")
    assert [shown.slide_view(slide).selection.get("find") for slide in slides] == ["own", ""]
