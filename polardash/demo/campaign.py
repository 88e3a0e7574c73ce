"""A small coordinated campaign, hidden in the conversation."""

from random import Random

from .accounts import Account
from .posts import Post
from .prose import Writer
from .timeline import DAY, DAYS, HOUR
from .vocabulary import Vocabulary

BOOSTED_POSTS = 16
TURNOUT = 0.75
# The members repost within this many seconds of each other, and paste a line within hours.
BOOST_WINDOW, PASTE_WINDOW = 90, 5 * HOUR
QUIET = 0.5


def campaigners(accounts: list[Account], vocabulary: Vocabulary) -> list[Account]:
    plan = vocabulary.campaign
    community = next(one.community for one in accounts if one.handle == plan.promotes)
    residents = [one for one in accounts if one.community is community and one.type == "resident"]
    return [one for one in residents if one.activity < QUIET][: plan.members]


def make_campaign(
    accounts: list[Account], posts: list[Post], vocabulary: Vocabulary, random: Random
) -> list[Post]:
    """The campaign's posts, numbered on from the others'."""
    plan, members = vocabulary.campaign, campaigners(accounts, vocabulary)
    writer = Writer(accounts, vocabulary, random)
    topic = next(one for one in vocabulary.topics if one.name == plan.topic)
    promoted = [
        post
        for post in posts
        if post.author.handle == plan.promotes and post.kind == "post" and not post.topic.bridging
    ]
    seen = {(post.author, post.target) for post in posts}
    made = []

    def turnout() -> list[Account]:
        return [one for one in members if random.random() < TURNOUT]

    for target in random.sample(promoted, min(BOOSTED_POSTS, len(promoted))):
        signal = target.time + random.randint(120, 900)
        for member in (one for one in turnout() if (one, target) not in seen):
            time = signal + random.randrange(BOOST_WINDOW)
            made.append(Post(member, time, "repost", target.topic, target.text, target))
    for line in plan.lines:
        signal = random.randrange(DAYS - 1) * DAY + 9 * HOUR
        for member in turnout():
            time = signal + random.randrange(PASTE_WINDOW)
            made.append(Post(member, time, "post", topic, writer.say([line])))
    for number, post in enumerate(made, len(posts) + 1):
        post.id, post.client = f"p{number}", plan.client
    return made
