"""Accounts are found by what a reader would type."""

import pandas as pd
import pytest

import polardash
from polardash import PolardashError
from tests.answers import answer


@pytest.fixture(scope="module")
def named():
    targets = ["JoeBiden"] * 3 + ["DrBiden", "repbenraylujan", "x17", "Müller_AfD"]
    edges = pd.DataFrame({"source": [f"fan{n}" for n in (0, 1, 2, 0, 0, 0, 0)], "target": targets})
    accounts = pd.DataFrame({"account": ["x17"], "name": ["José O'Neil"]})
    return polardash.load(edges, accounts=accounts)


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("Joe Biden", ["JoeBiden"]),
        ("@biden", ["JoeBiden", "DrBiden"]),
        ("Luján", ["repbenraylujan"]),
        ("oneil, jose", ["x17"]),
        ("muller", ["Müller_AfD"]),
        ("?", []),
    ],
)
def test_the_leaderboard_finds_words_of_a_handle_or_name(named, typed, found):
    assert named.table("leaderboard", find=typed).account.tolist() == found


def test_a_partial_name_centres_the_best_match_and_offers_the_others(named):
    found = answer(named, "network_graph", around="biden")
    assert found.finding.startswith("JoeBiden is tied to 3 accounts")
    assert found.drawing.trail[-1].text == "Or DrBiden"


def test_a_name_that_matches_nothing_keeps_the_box(named):
    found = answer(named, "network_graph", around="nobody")
    assert found.finding.startswith("No account matches") and found.controls[0].name == "around"


def test_a_profile_is_never_another_accounts(named):
    with pytest.raises(PolardashError, match="The nearest are JoeBiden and DrBiden"):
        named.table("profile", account="biden")
