from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import polardash
from polardash.features.subjects.methods.wording_gap import wording_gap

SAYINGS = {
    "#court": ("this sham nominee threatens our rights", "a brilliant judge deserves confirmation"),
    "#storm": ("the awful storm destroyed many homes",) * 2,
    "#games": ("so proud of our wonderful swimmers", "congratulations to these great runners"),
    "#bridge": ("the awful bridge is a disaster", "die neue Brücke ist leider eine Katastrophe"),
    "#ours": ("this is a terrible law", None),
}


@pytest.fixture(scope="module")
def town():
    """Each camp reposts only its own, on every subject alike."""
    random, rows = np.random.default_rng(0), []
    for n in range(80):
        for tag, sayings in SAYINGS.items():
            if saying := sayings[n // 40]:
                text = f"{saying} {tag} {n} n{n}x z{n}"
                rows.append((f"u{n}", "post", None, text))
                for _ in range(2):
                    fan = (n // 40 ^ (random.random() < 0.02)) * 40 + random.integers(40)
                    rows.append((f"u{fan}", "repost", f"u{n}", text))
    posts = pd.DataFrame(rows, columns=["author", "kind", "target", "text"])
    return polardash.load(posts, left="u0", right="u40")


def test_only_a_dispute_divides(town):
    """Not shared grief, different praise, different languages, or one camp's own hashtag."""
    divides = town.table("divisive_subjects").set_index("subject").divides
    assert divides.pop("#court") > 0.8
    assert {"#storm", "#games"} <= set(divides.index) and divides.max() < 0.1
    assert "#ours" not in divides
    assert town.finding("divisive_subjects") == "The sides differ most on “#court”."


def test_each_camp_speaks_in_its_own_words(town):
    voices = town.table("subject_voices").query("subject == '#court'").set_index("camp").text
    assert voices["Left"].startswith("this sham") and voices["Right"].startswith("a brilliant")


def authors(random, size, own_share):
    """Two groups draw eight words each from a common stock, or from their own."""
    group = np.arange(2 * size) // size
    is_own = random.random((2 * size, 8)) < own_share
    words = random.integers(30, size=is_own.shape) + 30 * is_own * (1 + group[:, None])
    rows = np.eye(90)[words].sum(axis=1)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True), group


def test_the_gap_and_its_jackknife_match_a_count_of_all_pairs():
    rows, group = authors(np.random.default_rng(0), 30, 0.5)

    def by_pairs(kept):
        likeness = {0: [], 1: [], 2: []}
        for a, b in combinations(kept, 2):
            likeness[group[a] + group[b]].append(rows[a] @ rows[b])
        return 1 - np.mean(likeness[1]) / np.sqrt(np.mean(likeness[0]) * np.mean(likeness[2]))

    gap, low, _ = wording_gap(sparse.csr_array(rows), group)
    assert gap == pytest.approx(by_pairs(range(60)))
    without = [by_pairs(np.delete(np.arange(60), n)) for n in range(60)]
    assert gap - low == pytest.approx(2.0452 * np.sqrt(59 * np.var(without)), rel=1e-3)


@pytest.mark.parametrize(("own_share", "truth"), [(0, 0), (0.5, 0.5)])
@pytest.mark.parametrize("size", [12, 200])
def test_the_gap_does_not_depend_on_the_number_of_authors(own_share, truth, size):
    random = np.random.default_rng(1)
    drawn = (authors(random, size, own_share) for _ in range(60))
    gap, low, high = np.transpose([wording_gap(sparse.csr_array(x), g) for x, g in drawn])
    assert abs(np.median(gap) - truth) < 0.05
    assert np.mean((low <= truth) & (truth <= high)) >= 0.88


def test_the_demos_bridging_subjects_do_not_divide(demo):
    assert demo.table("divisive_subjects").set_index("subject").divides["#CleanGridAct"] > 0.2
    topics = demo.table("divisive_subjects", subjects="topics").set_index("subject").divides
    assert topics.filter(regex="Lineworker|Permitting").max() < 0.2 < topics.max()
