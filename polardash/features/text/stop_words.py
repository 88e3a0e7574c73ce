"""Each language's name, and its words that say nothing by themselves."""

import tomllib
from functools import cache

import stopwordsiso

from polardash.errors import InputError
from polardash.resources import DATA


def parse_languages(codes: str) -> list[str]:
    languages = [code.strip() for code in codes.split(",") if code.strip()]
    for code in languages:
        if not stopwordsiso.has_lang(code):
            known = ", ".join(sorted(stopwordsiso.langs()))
            raise InputError(f"There are no stop words for “{code}”. The languages are: {known}.")
    return languages


def stop_words_of(language: str) -> set[str]:
    """A language's function words. There is no list for some."""
    # The ISO list for English also drops "bill", "act", "state" and "free", which debates turn on.
    listed = set() if language == "en" else stopwordsiso.stopwords(language)
    return (listed | _own("stop", language)) - _own("kept", language)


def filler_of(language: str) -> set[str]:
    """Everyday words that any subject is discussed in."""
    return _own("filler", language)


def name_of(language: str) -> str:
    return _lists()["name"].get(language, language)


def _own(kind: str, language: str) -> set[str]:
    return set(_lists()[kind].get(language, "").split())


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads((DATA / "word-lists.toml").read_text("utf-8"))
