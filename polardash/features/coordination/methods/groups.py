"""One list of groups from all the tests' findings."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from polardash.features.coordination.methods.actions import RING
from polardash.features.coordination.methods.finding import Finding


@dataclass(frozen=True)
class Reason:
    """A Finding's figures, kept for the sentence on why chance does not explain its group."""

    test: int
    observed: float
    trials: float
    expected: float
    false_rate: float
    window: int


@dataclass(frozen=True)
class Groups:
    """`group` is each account's, from 1 by falling size, and 0 for none.

    `post`, `action` and `kind` list the members' posts that are evidence. Posts with the same
    `action` share an item. `reasons[g - 1]` has each test's finding on group g, the fullest first.
    """

    group: np.ndarray
    post: np.ndarray
    action: np.ndarray
    kind: np.ndarray
    reasons: list[list[Reason]]

    @property
    def count(self) -> int:
        return len(self.reasons)

    def members(self, number: int) -> np.ndarray:
        return np.flatnonzero(self.group == number)


def combined(findings: list[Finding], author: np.ndarray, account_count: int) -> Groups:
    """Findings that share half of the smaller's members are one group, with both's evidence.

    Otherwise an account stays in the first that has it.
    """
    group = np.full(account_count, -1, np.int32)
    parts: list[list[Finding]] = []
    sizes: list[int] = []
    for found in findings:
        before = group[found.members]
        known, overlap = np.unique(before[before >= 0], return_counts=True)
        new = found.members[before < 0]
        best = int(known[overlap.argmax()]) if len(known) else -1
        if best < 0 or 2 * overlap.max() < min(len(before), sizes[best]):
            if len(new) < 2:
                continue
            best = len(parts)
            parts.append([])
            sizes.append(0)
        group[new] = best
        parts[best].append(found)
        sizes[best] += len(new)
    order = np.argsort(-np.array(sizes, int), kind="stable")
    number = np.r_[np.argsort(order) + 1, 0].astype(np.int32)[group]
    evidence = [_evidence(parts[old], author, group, old) for old in order]
    offsets = np.cumsum([0, *(len(post) for post, _, _ in evidence)])
    empty = np.zeros(0, np.int32)
    return Groups(
        number,
        np.concatenate([empty, *(post for post, _, _ in evidence)]),
        np.concatenate([empty, *(part[1] + offsets[n] for n, part in enumerate(evidence))]),
        np.concatenate([empty, *(kind for _, _, kind in evidence)]).astype(np.int8),
        [_reasons(parts[old]) for old in order],
    )


def _evidence(
    findings: list[Finding], author: np.ndarray, group: np.ndarray, own: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each post once. Items that two findings have, and so share a post, become one action."""
    post = np.concatenate([found.post for found in findings])
    kind = np.concatenate([found.kind for found in findings])
    item = np.concatenate([f.item.astype(np.int64) + (n << 32) for n, f in enumerate(findings)])
    kept = np.flatnonzero(group[author[post]] == own)
    posts, first, post_node = np.unique(post[kept], return_index=True, return_inverse=True)
    # A ring's items are accounts, which would join all the posts of one.
    joining = np.union1d(first, np.flatnonzero(kind[kept] != RING))
    item_node = len(posts) + np.unique(item[kept], return_inverse=True)[1]
    nodes = len(posts) + len(kept)
    ends = post_node[joining], item_node[joining]
    links = sparse.coo_array((np.ones(len(joining), bool), ends), shape=(nodes, nodes))
    action = connected_components(links, directed=False)[1][: len(posts)]
    return posts, np.unique(action, return_inverse=True)[1], kind[kept][first]


def _reasons(findings: list[Finding]) -> list[Reason]:
    largest: dict[int, Finding] = {}
    for found in sorted(findings, key=lambda found: -len(found.members)):
        largest.setdefault(found.test, found)
    return [
        Reason(f.test, f.observed, f.trials, f.expected, f.false_rate, f.window)
        for f in sorted(largest.values(), key=lambda found: -len(found.post))
    ]
