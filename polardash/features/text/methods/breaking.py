"""From a run of characters without a space to its words, hashtags, mentions, emoji and links.

Words are broken by ICU, after Unicode Standard Annex 29, with its dictionaries for the scripts
that write no spaces. Most runs are one word with punctuation around it, and are trimmed in bulk.

>>> broken("(pre-existing)").tokens, broken("我们要投票").tokens
(['pre', 'existing'], ['我们', '要', '投票'])
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from icu4py.breakers import WordBreaker
from scipy import sparse

from polardash.methods.counting import marked

# What stands between a token and the next. Anything else sets them APART, and ends a phrase.
JOINTS = (" ", "-", "", "'s ")
SPACE, HYPHEN, NOTHING, POSSESSIVE, APART = range(5)

# These are character classes that both Python and Arrow read.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
PICTURES = "\u203c\u2049\u231a-\u23ff\u25b6\u25c0\u2600-\u27bf\u2b05-\u2b55\U0001f000-\U0001faff"
_STYLED = "\uff01-\uff9f\U0001d400-\U0001d7ff"

# Platforms write their own emoji as [笑哭R], :smile: or emoticon_smile.
_EMOJI_CODE = r"\[[一-鿿]{1,5}R?\]|(?<![A-Za-z0-9]):[a-z][a-z0-9_]+:(?!//)|emoticon_[a-z]+"
EMOJI_START = rf"^(?:[{PICTURES}:\[]|emoticon_)"
_OPENING, _CLOSING = "\"'(*$.¡¿«“‘„–—", "\"')*%»”’–—.,;:!?…"
_AFTER_PLAIN_LINK = ".,;:!?)]'"
_AFTER_LINK = f"{_AFTER_PLAIN_LINK}”’…"
_PLAIN_LINK = r"^https?://[!#-:=?-~]*$"
# A hashtag, a mention, a number, or words of the older alphabets with hyphens between them.
_ALPHABETIC = r"(?:[A-Za-z0-9]|[^\PL\x{0800}-\x{10ffff}])+"
_PLAIN_WORDS = (
    rf"^[{_OPENING}]*(?:[#@][A-Za-z0-9_]+|[0-9]+(?:[.,][0-9]+)+|{_ALPHABETIC}(?:-{_ALPHABETIC})*)"
    rf"(?:['’]s)?[{_CLOSING}]*$"
)
# Python's \w leaves out the combining marks, without which Hindi or Thai falls apart.
_TAG_LETTER = r"[\w\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u109f\u200c]"
_HOST = r"(?:[A-Za-z0-9][A-Za-z0-9-]*\.)+"
_ENDING = r"(?:[a-z]{2}|com|org|net|gov|edu|mil|info|app|news|social)(?![A-Za-z0-9])"
_IN_LINK = r"[^\s<>\"\u3000-\u303f\uff00-\uffef]*"
_SPECIAL = re.compile(
    rf"""(?P<link>(?i:https?://|\bwww\.){_IN_LINK}
        |(?<![A-Za-z0-9.-]){_HOST}(?:[a-z]{{2,}}/{_IN_LINK}|{_ENDING}))
    |(?P<code>{_EMOJI_CODE})
    |(?P<markup></?[A-Za-z][!-;=?-~]*>?|^[a-z-]+=["'].*|\[/?[a-z]+(?:=[^\]]{{0,200}})?\]
        |(?<![A-Za-z0-9.+_-])[A-Za-z0-9][A-Za-z0-9.+_-]*@{_HOST}[a-z]{{2,}})
    |(?P<mention>(?<![A-Za-z0-9])@(?:{_HOST}[a-z]{{2,}}\b|[A-Za-z0-9_À-ɏ]+|\w+)
        (?:@{_HOST}[a-z]{{2,}})?)
    |(?P<hashtag>\#{_TAG_LETTER}+)(?:\[话题\]\#)?""",
    re.VERBOSE,
)
_MAY_BE_SPECIAL = re.compile(r"[#@<=\[_]|[.:].")
# Weibo closes a hashtag with a second #, and goes on without a space.
_CLOSED_TAG = re.compile(r"(#[^#\s\[]{0,40}[一-鿿][^#\s\[]{0,40})#")
_STYLED_RUN = re.compile(f"[{_STYLED}]+")
_UNSEEN = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufeff]")
_PICTURE = re.compile(f"[{PICTURES}]")
_LETTER = re.compile(r"[^\W_]")
_ABBREVIATION = re.compile(r"(?:[^\W\d]\.)+[^\W\d]")
_STOP_WITHOUT_SPACE = re.compile(r"((?<!\d)[.:]|[.:](?!\d))")
_ELIDED_ARTICLE = re.compile(r"(?i)(?:[cdjlmnst]|qu|dell|all|nell|dall|sull|un)'(?=..)")


@dataclass
class Broken:
    """`joints` tells what follows each token. The run is `open` if a token starts it."""

    tokens: list[str] = field(default_factory=list)
    joints: list[int] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    open: bool = False


@dataclass(frozen=True)
class Runs:
    """Many runs, broken. `joints` is runs × `tokens`: a row lists its tokens in order, each with
    what follows it. `link_counts` is runs × `links`. Tokens and links may repeat."""

    tokens: pa.Array
    joints: sparse.csr_array
    open: np.ndarray
    links: pa.Array
    link_counts: sparse.csr_array


def break_runs(runs: pa.Array) -> Runs:
    """As `broken` would break each."""
    is_link = as_mask(pc.match_substring_regex(runs, _PLAIN_LINK))
    linking, others = np.flatnonzero(is_link), np.flatnonzero(~is_link)
    is_plain = as_mask(pc.match_substring_regex(runs.take(others), _PLAIN_WORDS))
    plain, hard = others[is_plain], others[~is_plain]

    words, joints, sizes, is_open = _trimmed(runs.take(plain))
    parts = [broken(run) for run in runs.take(hard).to_pylist()]
    tokens = pa.array([token for part in parts for token in part.tokens], runs.type)
    joints = np.r_[joints, np.array([joint for part in parts for joint in part.joints], np.int8)]
    token_run = np.r_[np.repeat(plain, sizes), np.repeat(hard, _sizes(p.tokens for p in parts))]
    links = pa.array([link for part in parts for link in part.links], runs.type)
    link_run = np.r_[linking, np.repeat(hard, _sizes(part.links for part in parts))]
    return Runs(
        pa.concat_arrays([words, tokens]),
        _by_run(joints, token_run, len(runs)),
        marked(np.r_[plain[is_open], hard[np.array([p.open for p in parts], bool)]], len(runs)),
        pa.concat_arrays([pc.ascii_rtrim(runs.take(linking), _AFTER_PLAIN_LINK), links]),
        _by_run(np.ones(len(link_run), np.int32), link_run, len(runs)),
    )


def _sizes(lists: Iterator[list[str]]) -> np.ndarray:
    return np.fromiter(map(len, lists), int)


def _by_run(values: np.ndarray, run: np.ndarray, count: int) -> sparse.csr_array:
    """A column per value, which stands in the row of its run."""
    columns = np.arange(len(run) + 1, dtype=np.int32)
    return sparse.csc_array((values, run.astype(np.int32), columns), (count, len(run))).tocsr()


def _trimmed(runs: pa.Array) -> tuple[pa.Array, np.ndarray, np.ndarray, np.ndarray]:
    """The tokens and joints of plain runs, and each run's size and openness."""
    opened = pc.utf8_ltrim(runs, _OPENING)
    core = pc.utf8_rtrim(opened, _CLOSING)
    whole, without_opening, bare = (pc.binary_length(r).to_numpy() for r in (runs, opened, core))
    owns = pc.or_(pc.ends_with(core, "'s"), pc.ends_with(core, "’s"))
    core = pc.replace_with_mask(core, owns, pc.utf8_slice_codeunits(core.filter(owns), 0, -2))
    words = pc.split_pattern(core, "-")
    starts = words.offsets.to_numpy()
    joints = np.full(starts[-1], HYPHEN, np.int8)
    joints[starts[1:] - 1] = np.select(
        [bare < without_opening, as_mask(owns)], [APART, POSSESSIVE], SPACE
    )
    return words.flatten(), joints, np.diff(starts), whole == without_opening


def broken(run: str) -> Broken:
    found, gaps = Broken(), [""]
    for kind, part in _parts(_as_meant(run)):
        if kind == "token":
            found.tokens.append(part)
            gaps.append("")
        else:
            gaps[-1] += part
            if kind == "link":
                found.links.append(part.rstrip(_AFTER_LINK))
    found.open = bool(found.tokens) and not gaps[0]
    gaps[-1] += " "
    found.joints = [JOINTS.index(gap) if gap in JOINTS else APART for gap in gaps[1:]]
    return found


def as_mask(test: pa.Array) -> np.ndarray:
    return test.to_numpy(zero_copy_only=False)


def _as_meant(run: str) -> str:
    """Without escapes, which Reddit applies twice, and without styled or unseen characters."""
    if ";" in run and "&" in run:
        run = re.sub(r"&(?:amp;)*(#?\w+;)", lambda match: html.unescape(f"&{match[1]}"), run)
    if run.isascii():
        return run
    run = _STYLED_RUN.sub(lambda match: unicodedata.normalize("NFKC", match[0]), run)
    run = _UNSEEN.sub(lambda match: " " if match[0] == "\u200b" else "", run)
    if run.count("#") % 2 == 0:
        run = _CLOSED_TAG.sub(r"\1 ", run)
    return run.replace("’", "'").replace("\xa0", " ")


def _parts(run: str) -> Iterator[tuple[str, str]]:
    """The run from start to end, as tokens, links and gaps."""
    done = 0
    for match in _SPECIAL.finditer(run) if _MAY_BE_SPECIAL.search(run) else ():
        yield from _words(run[done : match.start()])
        kind, done = match.lastgroup or "", match.end()
        yield {"link": "link", "markup": "gap"}.get(kind, "token"), match[kind]
        if run.startswith("'s", done) and not run[done + 2 : done + 3].isalnum():
            yield "gap", "'s"
            done += 2
    yield from _words(run[done:])


def _words(text: str) -> Iterator[tuple[str, str]]:
    for segment in WordBreaker(text, "") if text else ():
        if segment.isalnum():
            yield "token", segment
        elif not _LETTER.search(segment):
            yield "token" if _PICTURE.match(segment) else "gap", segment
        elif _ABBREVIATION.fullmatch(segment):
            yield "token", f"{segment}."
        else:
            for part in _STOP_WITHOUT_SPACE.split(segment):
                yield from _without_clitics(part.replace("\ufe0f", "").replace("\u20e3", ""))


def _without_clitics(word: str) -> Iterator[tuple[str, str]]:
    """English possessives, and the elided articles of French and Italian."""
    if article := _ELIDED_ARTICLE.match(word):
        yield "gap", article[0]
        word = word[article.end() :]
    owns = word[-2:] in ("'s", "'S")
    word = (word[:-2] if owns else word).strip("_")
    yield "token" if _LETTER.search(word) else "gap", word
    if owns:
        yield "gap", "'s"
