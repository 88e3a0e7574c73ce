import numpy as np
import pytest
from scipy import sparse

from polardash.features.ideology.methods.classifiers import propagation
from polardash.features.ideology.methods.grouping import groups
from polardash.features.ideology.methods.training_labels import cut_offs, labels, on_unit_scale
from polardash.features.ideology.methods.validation import Trial, ranked
from polardash.features.ideology.region_stages import gazetteer


def test_labels_are_the_clearest_of_each_sign():
    score = np.array([-1, -0.8, -0.6, -0.2, -0.1, 0, np.nan, 0.1, 0.2, 0.5, 0.9, 1])
    assert labels(score, cut_offs(score)).tolist() == [-1, -1, -1, 0, 0, 0, 0, 0, 0, 1, 1, 1]
    assert labels(score[7:], cut_offs(score[7:])).min() == 0


def test_a_users_own_scale():
    assert on_unit_scale(np.array([0, 25, 100.0])).tolist() == [-1, -0.5, 1]
    assert on_unit_scale(np.array([-2, 0, 4.0])).tolist() == [-0.5, 0, 1]


def test_propagation_along_a_path_leaves_the_unreached_unscored():
    path = sparse.csr_array((np.ones(4), ([0, 1, 2, 3], [1, 2, 3, 4])), (6, 6))
    odds = propagation(path + path.T)(np.array([-1, 0, 0, 0, 1, 0]), np.array([1, 2, 3, 5]))
    near = np.log(0.8 / 0.3)
    assert odds == pytest.approx([-near, 0, near, np.nan], abs=0.01, nan_ok=True)


def test_only_methods_clearly_above_the_baseline_are_used():
    trials = {"lucky": Trial(1000, 610, 600), "best": Trial(1000, 950, 600), "none": Trial(0, 0, 0)}
    assert ranked(trials | {"combined": Trial(1000, 900, 600)}) == ["best", "combined"]
    assert ranked(trials | {"combined": Trial(1000, 948, 600)}) == ["combined", "best"]


def test_left_and_right_are_for_hardliners():
    scores = {
        "political": [-1, 1, 1, 1],
        "science": [1, -1, -1, np.nan],
        "moderacy": [-1, 1, -1, 1],
    }
    group, names = groups({name: np.array(values) for name, values in scores.items()}, 4)
    assert [names[n] for n in group] == [
        "Pro-science left",
        "Anti-science moderate",
        "Anti-science right",
        "",
    ]


PLACED = {
    "TX": ["Austin, TX", "austin, texas, USA", "Austin TX 78701", "Texas 🤠", "TX", "Paris, TX"],
    "DC": ["Washington, D.C.", "Washington DC"],
    "GA": ["Atlanta, Georgia", "Georgia, USA"],
    "WA": ["Washington State", "Vancouver, WA"],
    "NY": ["New York, NY", "NYC"],
    "WV": ["West Virginia"],
    None: [
        "Portland",
        "Georgia",
        "Washington",
        "LA",
        "Tbilisi, Georgia",
        "Perth, WA",
        "Berlin, DE",
        "NYC / LA",
        "Texas, Ohio",
        "me",
        "USA",
        "",
        "Paris, France",
    ],
}


@pytest.mark.parametrize("code", PLACED)
def test_locations(code):
    codes = [*(state.code for state in gazetteer().states), None]
    assert {t: codes[gazetteer().location(t)] for t in PLACED[code]} == dict.fromkeys(
        PLACED[code], code
    )


def test_every_state_has_its_own_tile():
    assert len({(state.row, state.column) for state in gazetteer().states}) == 51
