"""Posts keep what they came with."""

import json

import pandas as pd
import pytest

from polardash.core.dataset import NONE
from polardash.readers import read_dataset
from tests.readers.test_platforms import lines, tweet
from tests.support import EXAMPLES, reference

POSTS = "id,author,text,Stance,toxicity,zip\n1,ann,a,for,0.5,01067\n2,bob,b, ,NA,80331\n"


def by_id(data, values):
    values = data.post_columns[values] if isinstance(values, str) else values
    return dict(zip(data.post_ids.to_pylist(), values.to_pylist(), strict=True))


def test_further_columns_are_text_or_numbers(write):
    data = read_dataset([write(POSTS)])
    assert by_id(data, "stance") == {"1": "for", "2": None}
    assert by_id(data, "toxicity") == {"1": 0.5, "2": None}
    assert by_id(data, "zip") == {"1": "01067", "2": "80331"}
    assert read_dataset([EXAMPLES / "posts.csv"]).post_columns == {}


def test_typed_columns_keep_every_digit():
    frame = pd.DataFrame({"id": [1, 2], "author": "ann", "text": "a", "score": [1 / 3, None]})
    data = read_dataset([frame.assign(thread=[7, 8], checked=[True, False])])
    assert by_id(data, "score") == {"1": 1 / 3, "2": None}
    assert by_id(data, "thread") == {"1": "7", "2": "8"}
    assert by_id(data, "checked") == {"1": "true", "2": "false"}


@pytest.mark.parametrize("header", ["id,label", "tweet_id,label", "id,author,label"])
def test_a_table_keyed_by_id_adds_a_column_that_outlasts_later_adds(header, write):
    scores = "2,bob,rude" if "author" in header else "2,rude"
    data = read_dataset([write(POSTS)])
    data = read_dataset([write(f"{header}\n{scores}\n", "scores.csv")], earlier=data)
    data = read_dataset([write("id,author,text\n0,cy,c\n2,bob,b\n")], earlier=data)
    assert by_id(data, "label") == {"0": None, "1": None, "2": "rude"}
    assert by_id(data, "toxicity") == {"0": None, "1": 0.5, "2": None}


def test_later_scores_replace_earlier_ones_and_unknown_ids_are_counted(write):
    scores = write("id;toxicity\n1;0,25\n9;1\n", "scores.csv")
    data = read_dataset([scores], earlier=read_dataset([write(POSTS)]))
    assert by_id(data, "toxicity") == {"1": 0.25, "2": None}
    assert data.facts.receipt["companions"]["post_columns"]["skipped"] == {"no post has this id": 1}


def test_a_reply_chain_has_its_root_as_its_thread_once_that_arrives(write):
    def reply(id, parent):
        return tweet(id, "bob", text=id, in_reply_to_status_id_str=parent, lang="de")

    app = '<a href="https://app.example">Tern &amp; Co</a>'
    data = read_dataset([write(lines(reply("4", "3"), reply("3", "2")))])
    assert by_id(data, "thread") == {"3": "2", "4": "2"}
    assert data.facts.receipt["missing_parents"] == 1
    later = lines(reply("2", "1"), tweet("1", "ann", text="root", source=app))
    data = read_dataset([write(later)], earlier=data)
    assert by_id(data, "thread") == dict.fromkeys("1234", "1")
    assert by_id(data, data.target_ids) == {"1": None, "2": "1", "3": "2", "4": "3"}
    assert data.parents.tolist() == [NONE, 0, 1, 2]
    assert (by_id(data, "client")["1"], by_id(data, "language")["4"]) == ("Tern & Co", "de")


def test_mastodon_replies_find_their_parents_by_the_servers_own_ids():
    path = reference("data/formats/mastodon/thread.json")
    data, thread = read_dataset([path]), json.loads(path.read_text())
    statuses = thread if isinstance(thread, list) else [s for part in thread.values() for s in part]
    uri = {status["id"]: status["uri"] for status in statuses}
    expected = {s["uri"]: uri[s["in_reply_to_id"]] for s in statuses if s["in_reply_to_id"] in uri}
    ids = data.post_ids.to_pylist()
    assert expected == {ids[n]: ids[row] for n, row in enumerate(data.parents) if row != NONE} != {}


@pytest.mark.parametrize(
    "content",
    [
        "source,target,weight\na,b,2\na,c,-3\n",
        "source,target,weight,sign\na,b,2,+\na,c,3,negative\n",
    ],
)
def test_signed_edge_lists_keep_weights_positive(content, write):
    data = read_dataset([write(content)])
    assert data.posts.weight.tolist() == [2, 3]
    assert data.post_columns["sign"].to_pylist() == [1, -1]


def test_reposts_that_name_only_their_original(write):
    data = read_dataset([write("id,author,kind,target_id\n1,ann,repost,x\n2,bob,repost,x\n")])
    assert (data.target_ids.to_pylist(), data.parents.tolist()) == (["x", "x"], [NONE, NONE])
