"""With the word list: the gaps in tone that should and should not show, and the subjects' ranks."""

from contextlib import suppress

import pandas as pd

import polardash
from benchmarks.harness import Bench
from benchmarks.hostility import DATA, congress
from polardash.errors import Unavailable

_WITHOUT_CAMPS = ("events/user-2018", "events/user-2019")
_DEBATES = (
    "4forums-abortion",
    "4forums-evolution",
    "createdebate-abortion",
    "createdebate-gay-rights",
)


def run(bench: Bench) -> None:
    parties = congress()
    _show("Congress", parties)
    _show("Congress from 24 October", parties.filter(start="2020-10-24"))
    divides = parties.table("divisive_subjects").set_index("subject").divides
    print(divides[["#SCOTUS", "#VPDebate", "#VeteransDay"]].round(2).to_dict())
    _show("House and Senate Democrats", _chambers(parties))
    for name in (*_WITHOUT_CAMPS, "events/brexit-2020", *(f"debates/{n}" for n in _DEBATES)):
        with suppress(Unavailable):
            _show(name, polardash.load(DATA / name / "posts.csv.gz"))


def _chambers(parties: polardash.Conversation) -> polardash.Conversation:
    """The Democrats' own words alone, so that the chambers are all that places them."""
    accounts = pd.read_csv(DATA / "congress-2020" / "accounts.csv")
    accounts = accounts[(accounts.party == "D") & accounts.chamber.isin(["house", "senate"])]
    posts = parties.table("posts").query("kind != 'repost'")
    posts = posts[posts.author.str.lower().isin(accounts.account.str.lower())]
    posts = posts[["id", "author", "time", "kind", "target_author", "text"]]
    return polardash.load(posts, accounts=accounts, labels="chamber", left="house", right="senate")


def _show(name: str, conversation: polardash.Conversation) -> None:
    print(f"{name}: {conversation.finding('hostility_gap')}", flush=True)
