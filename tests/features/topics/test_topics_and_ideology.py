from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

import polardash
from polardash.errors import InputError, Unavailable
from tests.support import require

TEXTS = ["wear a mask", "vaccines and a mask for the judge", "the supreme court", "nice weather"]
LISTS = {"Courts": ["judge", "supreme court"], "Health": ["mask", "vaccin*"]}
RATED = pd.DataFrame(
    {"domain": ["leftly.com", "rightly.com"], "political": [-1, 1], "trust": [10, 90]}
)


@pytest.fixture
def listed():
    posts = pd.DataFrame({"id": list("12345"), "author": list("abcde"), "text": [*TEXTS, None]})
    last = [None] * 4
    posts = posts.assign(
        kind=["post"] * 4 + ["repost"], target_author=[*last, "c"], target_id=[*last, "3"]
    )
    return polardash.load(posts).using(topic_keywords=LISTS)


def test_keyword_topics_and_their_filter(listed):
    assert listed.table("posts").set_index("id").topic.fillna(0).to_dict() == {
        "1": 2,
        "2": 2,
        "3": 1,
        "4": 0,
        "5": 1,
    }
    assert listed.table("topics").name.tolist() == list(LISTS)
    assert sorted(listed.filter(topic=[0, 1]).table("posts").id) == ["3", "4", "5"]


@pytest.mark.parametrize(
    "options",
    [
        {"topic": 3},
        {"topic": "x"},
        {"topic_count": 1},
        {"topic_model": "x"},
        {"topic_keywords": "Empty:"},
    ],
    ids=str,
)
def test_bad_options_are_refused(listed, options):
    with pytest.raises(InputError):
        listed.using(**options).table("posts")


def test_the_group_filter_selects_the_exports_accounts(demo):
    table = demo.table("ideology")
    chosen = demo.filter(group="Anti-science right").table("ideology")
    assert set(chosen.account) == set(table.account[table.group == "Anti-science right"]) != set()
    with pytest.raises(InputError, match="pro-science-left"):
        demo.filter(group="other").table("posts")


def test_chosen_leaders(demo):
    names = demo.table("engagement_graph").account[1:3].tolist()
    assert demo.table("engagement_graph", leaders=names).account.tolist() == names
    assert "cannot be a leader" in demo.finding("engagement_graph", leaders="no-one")


def reposting(telling):
    """Accounts repost one half of 80 linking texts. Only if `telling` do their own words differ."""
    random, rows = np.random.default_rng(0), []
    for account in range(300):
        camp = account % 2
        for text in 2 * random.choice(40, 4, replace=False) + camp if account < 240 else []:
            link = f"https://{RATED.domain[camp]}/{text}"
            rows.append((f"u{account}", "repost", f"w{text}", f"story{text} #tag{text} {link}"))
        for _ in range(4):
            words = random.integers(20, size=4) + 20 * camp * telling
            rows.append((f"u{account}", "post", None, " ".join(f"word{n}" for n in words)))
    return pd.DataFrame(rows, columns=["author", "kind", "target_author", "text"])


def test_reposted_link_texts_do_not_leak_into_the_test():
    talk = polardash.load(reposting(telling=False), domains=RATED)
    assert talk.table("ideology_methods").accuracy.max() < 0.6
    assert talk.table("ideology").political.isna().all()
    with pytest.raises(Unavailable, match="baseline"):
        talk.table("group_sizes")


def test_accounts_without_links_are_scored_on_every_column_in_any_row_order():
    posts = reposting(telling=True)
    table = polardash.load(posts, domains=RATED).table("ideology")
    linkless = table.set_index("account").loc[[f"u{n}" for n in range(240, 300)]]
    assert linkless.political_links.isna().all() and linkless.science.isna().all()
    assert np.sign(linkless.political).tolist() == np.sign(linkless.trust).tolist() == [-1, 1] * 30
    assert table.equals(polardash.load(posts[::-1], domains=RATED).table("ideology"))


def test_states_come_from_locations_when_the_column_is_not_american():
    accounts = pd.DataFrame(
        {"account": [f"u{n}" for n in range(300)], "state": ["WA", "NSW", "VIC"] * 100}
    )
    accounts["location"] = ["Austin, TX", "Portland"] * 140 + ["Boise, ID"] * 20
    table = polardash.load(reposting(telling=True), accounts=accounts, domains=RATED).table(
        "state_map"
    )
    assert table[["region", "accounts", "share", "few_accounts"]].to_numpy().tolist() == [
        ["Idaho", 20, 0.5, True],
        ["Texas", 140, 0, False],
    ]


def test_the_pretrained_model_tells_meanings_apart():
    require(find_spec("onnxruntime"), "The extra “embeddings”")
    seen = (
        ["the doctor gave a vaccine", "nurses at the hospital"],
        ["the striker scored a goal", "a football match"],
    )
    unseen = ("surgeons treat patients", "goalkeeper saves penalty")
    rows = [(f"u{n}", seen[n % 2][n // 2 % 2]) for n in range(60)]
    rows = rows * 3 + [
        (f"u{n}", f"https://{RATED.domain[n % 2]}/{k}") for n in range(60) for k in range(3)
    ]
    posts = pd.DataFrame([*rows, *zip("ab", unseen, strict=True)], columns=["author", "text"])
    table = polardash.load(posts, domains=RATED, embedding="pretrained").table("ideology")
    assert np.sign(table.set_index("account").political[["a", "b"]]).tolist() == [-1, 1]
