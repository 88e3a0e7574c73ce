"""Topics and ideology against planted truth, and against what is known of Congress."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score, roc_auc_score

import polardash
from tests.support import reference

SOUTH = {
    "Texas",
    "Florida",
    "Georgia",
    "Alabama",
    "Mississippi",
    "South Carolina",
    "Tennessee",
    "Louisiana",
}


@pytest.mark.parametrize("options", [{}, {"topic_model": "lda", "topic_count": 8}], ids=str)
def test_planted_topics_and_the_two_that_bridge(planted, planted_folder, options):
    truth = (
        pd.read_csv(planted_folder / "truth/topics.csv", dtype={"id": str}).set_index("id").topic
    )
    found = planted.table("posts", **options).set_index("id").topic[truth.index].fillna(0)
    assert adjusted_mutual_info_score(truth, found) >= (0.9 if options else 0.95)
    bridging = planted.table("topics", **options).nlargest(2, "bridging").topic
    assert {truth[found == number].mode()[0] for number in bridging} == {0, 1}


def test_the_crises_are_told_apart():
    folder = reference("data/texts/crises")
    truth = pd.read_csv(folder / "labels.csv", dtype=str).drop_duplicates("id").set_index("id")
    posts = polardash.load(folder / "posts.csv.gz").table("posts")
    assert adjusted_mutual_info_score(truth.label[posts.id], posts.topic.fillna(0)) >= 0.8


def test_planted_stances_and_the_south(planted, planted_folder):
    posts = planted.table("posts").author.value_counts()
    truth = pd.read_csv(planted_folder / "truth/accounts.csv", index_col="account").loc[
        posts.index[posts >= 10]
    ]
    found = planted.table("ideology").set_index("account").loc[truth.index]
    signs = {
        "political": truth.camp == 1,
        "science": ~truth.anti_science,
        "moderacy": ~truth.hardline,
    }
    for name, positive in signs.items():
        assert (np.sign(found[name]) == 2 * positive - 1).mean() >= 0.9, name
    assert set(planted.table("state_map").nlargest(len(SOUTH), "share").region) == SOUTH


def test_congress_topics(congress):
    topics = [set(words.lower().split(", ")) for words in congress.table("topics").words]
    assert not set().union(*topics) & {"de", "el", "que"}
    for subject in ({"mask", "covid"}, {"supreme", "barrett"}, {"ballot", "mail"}):
        assert any(subject <= words for words in topics), subject
    assert congress.table("topics").name.str.contains("Amy Coney Barrett").any()
    assert "“Affordable Care Act”" in congress.finding("word_clouds")
    assert "health care" in set(congress.table("word_clouds").word)


@pytest.mark.parametrize(
    "lists", [("us-news-domains-v2.0.0", "us-news-twitter-v1.0.0"), ("mbfc_raw",)], ids=str
)
def test_congress_parties_without_being_told(lists):
    folder = reference("data/congress-2020")
    talk = polardash.load(
        folder / "tweets", domains=[reference(f"data/domains/{name}.csv") for name in lists]
    )
    score = (
        talk.table("ideology").set_index("account").political[talk.table("posts").author.unique()]
    )
    assert score.notna().mean() >= 0.95
    party = pd.read_csv(folder / "accounts.csv", index_col="account").party.rename(str.lower)
    both = pd.concat([score.rename(str.lower), party[party.isin(["D", "R"])]], axis=1).dropna()
    assert roc_auc_score(both.party == "R", both.political) >= 0.99
    outlets = talk.table("ideology_methods").query(
        "dimension == 'political' and method == 'outlets'"
    )
    assert outlets.accuracy.item() > 0.9
