"""The filter and the panels' numbers, worked by hand on data/examples."""

import io

import networkx as nx
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polardash
from polardash import PolardashError
from polardash.core.selection import Selection
from polardash.report.table_files import write_table
from tests.support import written


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        ({"side": "left"}, [1, 2, 3, 7, 8, 11, 12]),
        ({"keyword": "#bikelanes"}, [1, 2, 3, 7, 8]),
        ({"keyword": "parking", "side": "left"}, [11]),
        ({"start": "2025-03-02", "end": "2025-03-13"}, [4, 5, 6, 7, 8]),
        ({"district": ["north", "South"], "role": "resident"}, [2, 6, 7, 10]),
        ({"community": 2}, [4, 5, 6, 9, 10, 13]),
        ({"keyword": "trams"}, []),
        ({"keyword": ["parking", "#bikelanes"], "side": "left"}, [1, 2, 3, 7, 8, 11]),
        ({"start": pd.Timestamp("2025-03-02"), "end": "2025-03-13"}, [4, 5, 6, 7, 8]),
    ],
)
def test_a_filter_selects_posts(example, filters, ids):
    assert example.filter(**filters).table("posts").id.astype(int).tolist() == ids


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"side": "up"}, "no side “up”. There are: left, right"),
        ({"community": 99}, "no community 99"),
        ({"post.stance": "for"}, "no column “stance”"),
        ({"start": "March"}, "Write dates as"),
        ({"start": "2025-03-02", "end": "2025-03-01"}, "before they start"),
        ({"community": "x"}, "by its number"),
        ({"colour": "red"}, "no attribute “colour”"),
    ],
)
def test_a_bad_filter_is_explained(example, filters, message):
    with pytest.raises(PolardashError, match=message):
        example.filter(**filters).table("posts")


@given(st.dictionaries(st.text(min_size=1), st.lists(st.text())))
def test_a_selection_survives_its_own_url(values):
    selection = Selection().change(values)
    assert Selection.parse(selection.query) == selection


def test_degrees_follow_the_dates_but_count_every_reposter(example):
    def received(**filters):
        return (
            example.filter(**filters).table("leaderboard").set_index("account").in_degree.to_dict()
        )

    assert received(side="right") == {"dev": 2, "eli": 2, "fay": 0}
    assert received(side="right", start="2025-03-14") == {"dev": 0, "eli": 2, "fay": 0}


def test_crossing_ties(example):
    assert example.finding("glance") == "14% of reposts cross between the Left and the Right."
    assert example.table("mixing_matrix").ties.tolist() == [3, 1, 0, 3]
    assert example.table("crossover")[
        ["account", "from_other_side", "share"]
    ].to_numpy().tolist() == [["eli", 1, 0.5]]
    assert example.table("community_reach").set_index("account").ratio.to_dict() == {
        "ana": 0,
        "dev": 0,
        "eli": 1,
        "ben": 0,
    }


def test_communities(example):
    table = example.table("communities")
    assert table.name.tolist() == ["ana, ben", "dev, eli"]
    assert table.top_hashtag.tolist() == ["#BikeLanes", "#KeepParking"]
    assert table.diversity.tolist() == [0, 0]


def test_words_by_side(example):
    words = example.table("word_table").set_index("word")
    assert words.loc["parking", ["Left", "Right"]].tolist() == [1, 5]
    assert words.rename(str.lower).loc["shops", ["Left", "Right"]].tolist() == [1, 3]
    assert "to" not in words.index
    assert example.table("word_table", case="match").set_index("word").Left["shops"] == 1
    assert example.table("unique_text").share.tolist() == [4 / 7, 3 / 6]


def test_chained_filters_narrow_and_never_replace(example):
    parking = example.filter(keyword="parking")
    assert parking.filter(side="left").table("posts").id.tolist() == ["11"]
    with pytest.raises(PolardashError, match="filtered by q=parking already"):
        parking.filter(keyword="#bikelanes")


def test_no_one_leads_among_equals():
    ring = pd.DataFrame({"source": list("abccdef"), "target": list("bcadefd")})
    assert polardash.load(ring, left="a").finding("side_leaders") == (
        "Most reposted: 3 tied accounts on the Left and d on the Right."
    )


def test_stop_words_are_those_of_the_datas_language():
    text = "Die Mieten sind zu hoch und das ist nicht gerecht"
    posts = pd.DataFrame({"author": list("abc"), "text": [f"RT @{name}: {text}" for name in "bca"]})
    assert set(polardash.load(posts).table("word_clouds").word) == {"Mieten", "gerecht"}
    assert set(polardash.load(posts, stop_words="MIETEN").table("word_clouds").word) == {"gerecht"}


@pytest.mark.parametrize("spanish_posts", [0, 5, 200])
def test_another_languages_stop_words_go_only_where_it_uses_them_most(spanish_posts):
    # The German list has “war”, and the Spanish one “general” and “usa”.
    texts = [f"The general is at war with all of the USA, {n}" for n in range(500)]
    texts += [f"Las familias de los barrios, por lo general, {n}" for n in range(spanish_posts)]
    posts = pd.DataFrame({"author": "ann", "text": [f"RT @bob: {text}" for text in texts]})
    posts.loc[len(posts)] = "bob", "RT @cy: the USA"
    spanish = {"familias", "barrios"} if spanish_posts else set()
    words = set(polardash.load(posts).table("word_clouds").word)
    assert words == {"general", "war", "USA"} | spanish
    only_english = set(polardash.load(posts, language="en").table("word_clouds").word)
    assert ("los" in only_english) == bool(spanish_posts)


def test_a_networkx_graph_goes_in_and_comes_out():
    karate = nx.karate_club_graph()
    graph = polardash.load(karate, labels="club").graph()
    assert not graph.is_directed() and graph.number_of_edges() == 78
    assert graph.nodes["0"]["pagerank"] == pytest.approx(
        nx.pagerank(karate, tol=1e-12, max_iter=500)[0]
    )
    expected = nx.attribute_assortativity_coefficient(karate, "club")
    assert polardash.load(karate, labels="club").summary()["assortativity"] == pytest.approx(
        expected
    )


def test_text_stays_text_in_a_spreadsheet():
    table = pd.DataFrame({"text": ["=1+1", "@ann", "plain"], "score": [-1.5, 2, 3]})
    assert written(write_table, table, ".csv").decode().splitlines()[1:] == [
        "'=1+1,-1.5",
        "'@ann,2",
        "plain,3",
    ]
    cell = openpyxl.load_workbook(io.BytesIO(written(write_table, table, ".xlsx"))).active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
