"""Who is who, and which post is which."""

import pandas as pd
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

import polardash
from polardash.readers.assembly.accounts import sorted_codes
from tests.support import EXAMPLES


def names(conversation):
    return sorted(conversation.table("accounts").account)


def test_names_that_look_like_other_things_stay_accounts(write):
    assert names(polardash.load(write("author\nNA\nnull\n007\n1e5\n7\n"))) == [
        "007",
        "1e5",
        "7",
        "NA",
        "null",
    ]


def test_case_and_at_sign_do_not_split_an_account(write):
    assert names(polardash.load(write("author\n@Ann\nann\nAnn\nANN\n[deleted]\n"))) == ["Ann"]


def test_unseen_marks_around_a_name_or_an_id_do_not_split_it(write):
    rows = "id,author\n1,ann\n2,\u200fann\n3,\u202a@\u200eann\u202c\n4,ann\x07\n\ufeff4\u200b,ann\n"
    conversation = polardash.load(write(rows))
    assert names(conversation) == ["ann"]
    assert sorted(conversation.table("posts").id) == ["1", "2", "3", "4"]


def test_an_id_in_the_accounts_table_names_the_same_account(write):
    accounts = pd.DataFrame({"account": ["ann"], "id": ["4711"]})
    conversation = polardash.load(write("source,target\nbob,4711\nbob,ann\n"), accounts=accounts)
    assert conversation.table("edges").to_numpy().tolist() == [["bob", "ann", 2]]


def test_ids_decide_duplicates_unless_a_spreadsheet_rounded_them(write):
    ids = [
        "1322004401175859200",
        "1322004401175859201",
        "1322004401175859201",
        "1.32E+18",
        "1.32E+18",
    ]
    receipt = polardash.load(write("id,author\n" + "".join(f"{i},ann\n" for i in ids))).receipt
    assert (receipt["posts"], receipt["skipped"]) == (4, {"duplicate": 1})
    assert "rounded 2 values" in receipt["notes"][0]


def test_without_a_kind_only_rt_marks_a_repost(write):
    path = write(
        "author,text\nann,RT @Bob: hello\nann,rt this @bob\ncy,RT @bob.example.social hi\n"
    )
    table = polardash.load(path).table("posts").fillna("").set_index("text")
    assert table.kind.to_dict() == {"hello": "repost", "rt this @bob": "post", "hi": "repost"}
    assert table.target_author["hi"] == "bob.example.social"


def test_the_original_gives_a_repost_its_target_and_text(write):
    path = write(
        "id,author,kind,target_id,text\n1,ann,post,,the whole text\n2,bob,repost,1,the wh…\n"
    )
    repost = polardash.load(path).table("posts").iloc[1]
    assert (repost.target_author, repost.text) == ("ann", "the whole text")


def test_relations_are_separate_and_reposted_mentions_do_not_count(write):
    path = write(
        "author,kind,target_author,text\nann,repost,bob,hi @cy\nann,reply,dan,write to a@b.org\n"
        'ann,quote,eve,"(@Fay,@gus) see https://x.example/@hal"\n'
    )
    targets = {
        relation: sorted(polardash.load(path, relation=relation).table("edges").target)
        for relation in ("repost", "reply", "quote", "mention")
    }
    assert targets == {
        "repost": ["bob"],
        "reply": ["dan"],
        "quote": ["eve"],
        "mention": ["Fay", "gus"],
    }


def test_tweets_of_congress():
    conversation = polardash.load(EXAMPLES / "congress.json")
    table = conversation.table("posts")
    assert table.kind.tolist() == ["quote", "repost"]
    assert table.target_author.tolist() == ["SenSample", "RepExample"]
    assert table.text.tolist() == ["Roads & bridges first."] * 2
    # 22:30 in Washington is the next day in UTC.
    assert conversation.filter(end="2020-10-01").table("posts").id.tolist() == ["101"]


def test_published_bias_labels_become_ratings(write):
    from polardash.readers import read_dataset

    labels = [
        "left-center",
        "far right conspiracy-pseudoscience",
        "pro-science",
        "least biased",
        "satire",
    ]
    rows = "".join(f"WWW.{n}.example/,{label}\n" for n, label in zip("abcde", labels, strict=True))
    data = read_dataset([EXAMPLES / "edges.csv"], domains=write("source,bias\n" + rows))
    assert [tuple(row.values()) for row in data.domains.to_pylist()] == [
        ("a.example", -0.5, None, 1),
        ("b.example", 1, -1, -1),
        ("c.example", None, 1, None),
        ("d.example", 0, None, 1),
        ("e.example", None, None, None),
    ]


@given(st.lists(st.text("ab\0é", max_size=3).map(lambda end: "a" * 14 + end) | st.text(max_size=9)))
def test_names_are_numbered_in_the_order_of_their_bytes(names):
    distinct, codes = sorted_codes(pa.array(names, pa.large_string()))
    assert distinct.to_pylist() == sorted(set(names), key=str.encode)
    assert distinct.take(codes).to_pylist() == names
