"""The text of a post, composed from sentence parts to suit its author and topic."""

import re
from functools import cache
from math import exp
from random import Random

from .accounts import Account
from .urn import Urn, pick
from .vocabulary import LEFT, Site, Stance, Topic, Vocabulary

LINK_RATE = 0.6
RESPONSE_LINK_RATE = 0.25
STANCE_RATE = 0.3
MENTION_RATE = 0.08
# How strongly each trait steers the choice of a site to link to.
POLITICAL_PULL, SCIENCE_PULL, MODERACY_PULL = 2.6, 1.7, 1.4


@cache
def _parts(sentence: str) -> list[list[str]]:
    return [part.split("|") for part in re.split("[{}]", sentence)]


class Writer:
    """Writes posts. `late` says that the time is past half-way, when switchers have switched."""

    def __init__(self, accounts: list[Account], vocabulary: Vocabulary, random: Random) -> None:
        self._vocabulary = vocabulary
        self._random = random
        self._public = [one for one in accounts if one.type != "resident"]
        self._sites: dict[tuple[int, int, int], Urn[Site]] = {}

    def post(self, author: Account, topic: Topic, late: bool) -> str:
        voice = topic.voices[author.camp_in(late)]
        if author.neutral or (author.site and self._chance(0.3)):
            parts = [self.say(topic.news)]
        elif author.site:
            parts = [self.say(voice.claims)]
        else:
            parts = [self.say(voice.claims), self.say(voice.closers)]
            if _debated(topic) and self._chance(STANCE_RATE):
                parts.append(self.say(self._stance(author, late).lines))
            if self._chance(MENTION_RATE):
                parts += self._mention(author)
        parts += self._tags(author, topic, late)
        if author.site or author.neutral or self._chance(LINK_RATE):
            parts.append(self._link(author, topic, late))
        return " ".join(parts)

    def response(self, author: Account, to: Account, topic: Topic, late: bool) -> str:
        """The words of a reply or a quote."""
        camp = author.camp_in(late)
        agrees = topic.bridging or camp == to.camp_in(late)
        mood = "react" if to.neutral or to.site else "agree" if agrees else "disagree"
        parts = []
        if not topic.surge and self._chance(0.7):
            parts.append(self.say(self._vocabulary.openers[mood]))
        parts.append(self.say(topic.voices[camp].claims))
        if self._chance(0.5):
            parts.append(self.say(topic.voices[camp].closers))
        elif _debated(topic) and self._chance(STANCE_RATE):
            parts.append(self.say(self._stance(author, late).lines))
        if self._chance(0.3):
            parts += self._tags(author, topic, late)
        if self._chance(RESPONSE_LINK_RATE):
            parts.append(self._link(author, topic, late))
        return " ".join(parts)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def say(self, sentences: list[str]) -> str:
        random = self._random
        parts = _parts(pick(sentences, random))
        return "".join([pick(part, random) if len(part) > 1 else part[0] for part in parts])

    def _stance(self, author: Account, late: bool) -> Stance:
        if self._chance(0.5):
            name = "pro_science" if author.science > 0 else "anti_science"
        elif author.moderacy > 0:
            name = "moderate"
        else:
            name = "hard_left" if author.camp_in(late) == LEFT else "hard_right"
        return self._vocabulary.stances[name]

    def _mention(self, author: Account) -> list[str]:
        other = pick(self._public, self._random)
        # Redrawing once tilts mentions towards allies without ruling out opponents.
        if other.camp != author.camp:
            other = pick(self._public, self._random)
        phrase = pick(self._vocabulary.openers["mention"], self._random)
        return [] if other is author else [phrase.format(other.handle)]

    def _tags(self, author: Account, topic: Topic, late: bool) -> list[str]:
        topical = topic.voices[author.camp_in(late)].tags
        if topic.bridging:
            # A camp's own hashtags would keep the other camp from passing the post on.
            return [f"#{topical[0]}"] if self._chance(0.85) else []
        tags = []
        if not author.neutral and self._chance(0.7 if topic.surge else 0.4):
            tags.append(pick(topical, self._random))
        if self._chance(0.35):
            tags.append(pick(author.community_in(late).tags, self._random))
        if not author.neutral and self._chance(0.25):
            tags.append(pick(self._stance(author, late).tags, self._random))
        if self._chance(0.2):
            tags.append(self._vocabulary.debate_tag)
        return [f"#{tag}" for tag in tags]

    def _link(self, author: Account, topic: Topic, late: bool) -> str:
        site = author.site or self._favourite_sites(author, late).draw(self._random)
        return f"https://{site.domain}/{topic.name}/{1000 + int(9000 * self._random.random())}"

    def _favourite_sites(self, author: Account, late: bool) -> Urn[Site]:
        camp = 0 if author.bipartisan else author.camp_in(late)
        traits = (camp, author.science, author.moderacy)
        if traits not in self._sites:
            sites = self._vocabulary.sites
            self._sites[traits] = Urn(sites, (_appeal(site, *traits) for site in sites))
        return self._sites[traits]


def _debated(topic: Topic) -> bool:
    """Lines on evidence or compromise would read oddly after thanks or breaking news."""
    return not (topic.bridging or topic.surge)


def _appeal(site: Site, camp: int, science: int, moderacy: int) -> float:
    return exp(
        POLITICAL_PULL * camp * site.political
        + SCIENCE_PULL * science * site.science
        + MODERACY_PULL * moderacy * site.moderacy
    )
