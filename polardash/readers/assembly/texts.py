"""The distinct texts: their numbers, the names that they mention, and reposts cut short."""

import re
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import NONE, REPOST
from polardash.readers.cells import TEXT, normalised, raw_bytes
from polardash.readers.table import flags, release_memory

_JOINING_BYTES = np.array([chr(byte).isalnum() or chr(byte) in "_/@" for byte in range(256)])
# Where a text is cut in the middle of a name, what is left names no one.
_MENTION = r"^@(?P<name>\w+(?:[.@-]\w+)*)(?P<cut>…$|)"
_PART = 50_000
_LINK = re.compile(r"https?://\S*")
_CUT_END = re.compile(r"\S*\s*(…|\.\.\.)$")
# Fewer characters than this do not tell one post of an account from another.
_TELLING_START = 20


def number_texts(chunks: list[pa.DictionaryArray]) -> tuple[pa.Array, np.ndarray]:
    """A column as its sorted distinct texts, and each row's number (or NONE).

    It empties `chunks`, so that the texts are never in memory more than twice.
    """
    texts, place = _in_one_array(chunks)
    texts = normalised(texts, "NFC")
    release_memory(len(place))
    # They are nearly all distinct, so sorting finds the repeats without a hash table's copy.
    order = pc.sort_indices(texts).to_numpy()[: len(texts) - texts.null_count]
    code = np.full(len(texts) + 1, NONE, np.int32)
    texts = texts.take(order)
    release_memory(len(place))
    first = np.r_[True, flags(pc.not_equal(texts[1:], texts[:-1]))][: len(texts)]
    code[order] = np.cumsum(first) - 1
    return texts if first.all() else texts.filter(first), code[place]


def _in_one_array(chunks: list[pa.DictionaryArray]) -> tuple[pa.Array, np.ndarray]:
    used, places, offset = [], [], 0
    for chunk in chunks:
        codes = chunk.indices.fill_null(NONE).to_numpy()
        dictionary, renumbered = in_use(chunk.dictionary, codes)
        places.append(np.where(renumbered == NONE, renumbered, renumbered + offset)[codes])
        used.append(dictionary)
        offset += len(dictionary)
    chunks.clear()
    used = [dictionary for dictionary in used if len(dictionary)] or [pa.array([], TEXT)]
    return used[0] if len(used) == 1 else pa.concat_arrays(used), np.concatenate(places)


def in_use(texts: pa.Array, codes: np.ndarray) -> tuple[pa.Array, np.ndarray]:
    """The texts that have a row, and each old number's new one. NONE stays NONE."""
    used = np.zeros(len(texts) + 1, bool)
    used[codes] = True
    used[NONE] = False
    renumbered = np.where(used, np.cumsum(used) - 1, NONE).astype(np.int32)
    return texts if used[:-1].all() else texts.filter(used[:-1]), renumbered


def mentions(texts: pa.Array) -> tuple[np.ndarray, pa.Array]:
    """Each mention's text, and the name."""
    rows, names = [np.array([], np.int32)], [pa.array([], TEXT)]
    for start in range(0, len(texts), _PART):
        offsets, content = raw_bytes(texts[start : start + _PART])
        content, offsets = content[offsets[0] : offsets[-1]], offsets - offsets[0]
        signs = np.flatnonzero(content == ord("@"))
        signs = signs[~_are_joined(content, signs) | np.isin(signs, offsets, kind="sort")]
        # The same bytes, cut up anew so that a piece begins at each @.
        cuts = np.sort(np.r_[offsets, signs], kind="stable")
        buffers = [None, pa.py_buffer(cuts), pa.py_buffer(content)]
        found = pc.extract_regex(pa.Array.from_buffers(TEXT, len(cuts) - 1, buffers), _MENTION)
        is_name = flags(pc.equal(pc.struct_field(found, "cut"), ""))
        text = np.searchsorted(offsets, cuts[:-1][is_name], "right") - 1
        rows.append((start + text).astype(np.int32))
        names.append(pc.struct_field(found, "name").filter(is_name))
    return np.concatenate(rows), pa.concat_arrays(names)


def _are_joined(content: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """After a letter or a slash, an @ is part of an e-mail address or a link."""
    before = content[signs - 1]
    joined = _JOINING_BYTES[before]
    for place in np.flatnonzero(before > 127):
        last = content[max(signs[place] - 4, 0) : signs[place]].tobytes().decode(errors="ignore")
        joined[place] = last[-1:].isalnum()
    return joined


def are_cut(texts: pa.Array) -> np.ndarray:
    """Whether each text ends in an ellipsis. The last entry answers for NONE."""
    return np.append(flags(pc.or_(pc.ends_with(texts, "…"), pc.ends_with(texts, "..."))), False)


def wording(text: str) -> str:
    """What stays of a text whether or not a tool cut it short, or expanded its links."""
    return " ".join(_CUT_END.sub("", _LINK.sub("", text).rstrip()).split())


def complete_cut_reposts(posts: dict[str, np.ndarray], texts: pa.Array) -> None:
    """A repost that is cut short gets the one longer text of its target that begins with it."""
    is_repost, text = posts["kind"] == REPOST, posts["text"]
    cut = np.flatnonzero(are_cut(texts)[text] & is_repost & (posts["target"] != NONE))
    if not len(cut):
        return
    writer = np.where(is_repost, posts["target"], posts["author"])
    of_those = np.isin(writer, writer[cut]) & (text != NONE)
    pairs = np.unique(writer[of_those].astype(np.int64) << 32 | text[of_those])
    numbers = pairs.astype(np.int32)
    # Texts are sorted, so only neighbours can begin alike.
    starts = pc.utf8_slice_codeunits(texts.take(numbers), 0, _TELLING_START)
    as_before = flags(pc.equal(starts[1:], starts[:-1])) & (np.diff(pairs >> 32) == 0)
    group = np.cumsum(np.r_[True, ~as_before])
    cut_pair = np.searchsorted(pairs, writer[cut].astype(np.int64) << 32 | text[cut])
    compared = np.flatnonzero(np.isin(group, group[cut_pair]) & (np.bincount(group)[group] > 1))
    groups = defaultdict(list)
    for pair, written in zip(
        compared.tolist(), texts.take(numbers[compared]).to_pylist(), strict=True
    ):
        groups[group[pair]].append((wording(written), not written.endswith(("…", "...")), pair))
    whole = numbers.copy()
    for members in groups.values():
        for pair, longest in _longest_versions(members):
            whole[pair] = numbers[longest]
    posts["text"] = text.copy()
    posts["text"][cut] = whole[cut_pair]


def _longest_versions(members: list[tuple[str, bool, int]]) -> list[tuple[int, int]]:
    """Each member is (wording, is whole, name). Where two continue a text, neither is taken."""
    members.sort()
    found = []
    for place, (start, is_whole, name) in enumerate(members):
        if is_whole or len(start) < _TELLING_START:
            continue
        last = place
        while last + 1 < len(members) and members[last + 1][0].startswith(members[last][0]):
            last += 1
        forks = last + 1 < len(members) and members[last + 1][0].startswith(start)
        if not forks:
            found.append((name, members[last][2]))
    return found
