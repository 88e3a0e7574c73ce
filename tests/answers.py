"""What a reader sees of a panel, and where its links lead."""

from urllib.parse import urlsplit

from polardash import Conversation
from polardash.catalog import PANELS
from polardash.core.selection import Selection


def answer(conversation, panel, **options):
    return PANELS[panel].answer(conversation.using(**options)._study)


def following(conversation, link):
    return Conversation(conversation._study.view(Selection.parse(urlsplit(link).query)))
