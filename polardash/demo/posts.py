"""The conversation: who posts on what, and who reposts, answers or quotes whom."""

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass
from random import Random

from .accounts import Account
from .prose import Writer
from .timeline import DAY, Phase, make_phases
from .urn import Urn
from .vocabulary import Community, Topic, Vocabulary

COUNTS = {"post": 7000, "repost": 22000, "reply": 2000, "quote": 1000}
# Of responses outside bridging topics, the share aimed at the other camp on purpose.
CROSSING = {"repost": 0.005, "reply": 0.42, "quote": 0.3}
# The share of responses that go to a bridging topic, whoever wrote the post.
BRIDGING = 0.04
# Of the rest, the share that stays in the community rather than the wider camp.
LOYALTY = 0.8
FAVOURITE_TOPIC_BOOST = 4.0
PUBLIC_POSTING_BOOST = 6.0
# Events draw in people who seldom post: activity counts for less while they last.
EVENT_ACTIVITY_POWER = 0.5
# Readers arrive at their own pace and see recent posts, so one viral post makes no false spike.
SHELF_LIFE = 2 * DAY


@dataclass(slots=True, eq=False)
class Post:
    author: Account
    time: int
    kind: str
    topic: Topic
    text: str
    target: "Post | None" = None
    id: str = ""
    likes: int = 0
    client: str = ""


class _Feed:
    """A phase's original posts, sorted into the pools from which a reader responds."""

    def __init__(self, posts: list[Post], late: bool, random: Random) -> None:
        self._late = late
        self._random = random
        pools: dict[Community | int | None, list[Post]] = defaultdict(list)
        for post in sorted(posts, key=lambda post: post.time):
            if post.topic.bridging:
                pools[None].append(post)
                continue
            pools[post.author.community_in(late)].append(post)
            if not post.author.neutral:
                pools[post.author.camp_in(late)].append(post)
        appeal = {post: post.author.fame * random.lognormvariate(0, 0.8) for post in posts}
        self._pools = {key: Urn(pool, map(appeal.__getitem__, pool)) for key, pool in pools.items()}
        self._times = {key: [post.time for post in pool] for key, pool in pools.items()}

    def choose(self, reader: Account, kind: str, time: int) -> Post | None:
        """The post that a reader responds to at `time`, if any is recent enough."""
        roll = self._random.random
        camp, community = reader.camp_in(self._late), reader.community_in(self._late)
        pool: Community | int | None
        if None in self._pools and roll() < BRIDGING:
            pool = None
        elif roll() < CROSSING[kind]:
            pool = -camp
        elif roll() < LOYALTY and community in self._pools:
            pool = community
        else:
            pool = camp
        times = self._times[pool]
        start, stop = bisect_left(times, time - SHELF_LIFE), bisect_left(times, time)
        return self._pools[pool].draw_between(start, stop, self._random) if start < stop else None


def make_posts(accounts: list[Account], vocabulary: Vocabulary, random: Random) -> list[Post]:
    """All posts, in order of time."""
    writer = Writer(accounts, vocabulary, random)
    interests = {one: _interests(one, vocabulary.topics) for one in vocabulary.communities}
    posts: list[Post] = []
    for phase in make_phases(vocabulary.events, random):
        originals = _originals(accounts, phase, interests, writer, random)
        posts += originals + _responses(accounts, originals, phase, writer, random)
    posts.sort(key=lambda post: post.time)
    reposts = Counter(post.target for post in posts if post.kind == "repost")
    for number, post in enumerate(posts, 1):
        post.id = f"p{number}"
        if post.kind != "repost":
            post.likes = int((3 * reposts[post] + 1) * random.lognormvariate(0, 0.6))
    return posts


def _interests(community: Community, topics: list[Topic]) -> Urn[Topic]:
    boost = dict.fromkeys(community.topics, FAVOURITE_TOPIC_BOOST)
    return Urn(topics, (boost.get(topic.name, 1) for topic in topics))


def _originals(
    accounts: list[Account],
    phase: Phase,
    interests: dict[Community, Urn[Topic]],
    writer: Writer,
    random: Random,
) -> list[Post]:
    authors = Urn(
        accounts,
        (
            one.activity * (1 if one.type == "resident" else PUBLIC_POSTING_BOOST)
            for one in accounts
        ),
    )
    posts = []
    for _ in range(round(COUNTS["post"] * phase.share)):
        author = authors.draw(random)
        topic = phase.event or interests[author.community_in(phase.late)].draw(random)
        text = writer.post(author, topic, phase.late)
        posts.append(Post(author, phase.moment(random), "post", topic, text))
    return posts


def _responses(
    accounts: list[Account], originals: list[Post], phase: Phase, writer: Writer, random: Random
) -> list[Post]:
    feed = _Feed(originals, phase.late, random)
    power = EVENT_ACTIVITY_POWER if phase.event else 1
    readers = [one for one in accounts if not (one.site or one.neutral)]
    crowd = Urn(readers, (one.activity**power for one in readers))
    posts = []
    seen: set[tuple[Account, Post]] = set()
    for kind in CROSSING:
        for _ in range(round(COUNTS[kind] * phase.share)):
            reader, time = crowd.draw(random), phase.moment(random)
            target = feed.choose(reader, kind, time)
            if not target or target.author is reader or (reader, target) in seen:
                continue
            seen.add((reader, target))
            if kind == "repost":
                text = target.text
            else:
                text = writer.response(reader, target.author, target.topic, phase.late)
            if kind == "reply":
                text = f"@{target.author.handle} {text}"
            posts.append(Post(reader, time, kind, target.topic, text, target))
    return posts
