"""Other tools' layouts. Those in layouts/ have invented content, and model-labelled answers."""

import json
from datetime import datetime
from pathlib import Path

import pytest

from polardash import PolardashError
from polardash.readers import read_dataset
from tests.support import REFERENCE, reference

LAYOUTS = Path(__file__).with_name("layouts")
ANSWERS = json.loads((LAYOUTS / "answers.json").read_text())
ARCHIVE = "x-personal-archive.zip"
EXPORTS = REFERENCE / "data/formats/answers.json"


def all_ties(data):
    return sorted(
        [source, target, relation]
        for relation in ("repost", "reply", "quote")
        for ties in [data.ties(relation)]
        for source, target in zip(data.names(ties.source), data.names(ties.target), strict=True)
    )


def assert_counts(receipt, counts):
    assert {name: receipt[name] for name in counts} == counts
    assert receipt["rows"] == receipt["posts"] + sum(receipt["skipped"].values())


@pytest.mark.parametrize("name", sorted(ANSWERS.keys() - {ARCHIVE}))
def test_a_layout_gives_its_answers(name):
    answer = ANSWERS[name]
    data = read_dataset([LAYOUTS / name], timezone="Asia/Shanghai" if "weibo" in name else None)
    assert_counts(data.facts.receipt, answer["counts"])
    assert all_ties(data) == answer["ties"]
    first = answer["first_time"] and datetime.fromisoformat(answer["first_time"]).timestamp()
    assert (data.time_span and data.time_span[0]) == first
    texts = " ".join(data.texts.to_pylist())
    assert answer.get("text_contains", "") in texts
    assert answer.get("text_lacks", "\0") not in texts


@pytest.mark.parametrize(
    ("name", "clean", "untidy"),
    [("twint.csv", ",", ", "), ("x-v2-post-fields.jsonl", '"retweeted"', '"Retweeted "')],
)
def test_untidy_spelling_loses_no_tie(name, clean, untidy, write):
    path = write((LAYOUTS / name).read_text().replace(clean, untidy))
    assert all_ties(read_dataset([path])) == ANSWERS[name]["ties"]


def test_a_personal_archive_is_refused_by_name():
    with pytest.raises(PolardashError, match="X personal archive"):
        read_dataset([LAYOUTS / ARCHIVE])


@pytest.mark.parametrize("name", json.loads(EXPORTS.read_text()) if EXPORTS.exists() else [""])
def test_a_real_export_gives_its_counts(name):
    answer = json.loads(reference("data/formats/answers.json").read_text())[name]
    assert_counts(read_dataset([EXPORTS.parent / name]).facts.receipt, answer["counts"])


def test_the_command_reads_written_dates_though_it_starts_without_pandas(command):
    receipt = json.loads(command("import", "town", LAYOUTS / "twint.csv", "--json").stdout)
    assert_counts(receipt, ANSWERS["twint.csv"]["counts"])
