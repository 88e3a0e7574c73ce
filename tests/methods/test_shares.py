import numpy as np
import pytest
from scipy import stats

from polardash.methods.shares import Checks, shares


def test_a_hand_worked_correction():
    """All are predicted at 0.2, and half of the 20 checked are true."""
    drawn = np.arange(100) < 20
    checks = Checks(np.full(100, 0.2), np.arange(100) % 2, 0.2 * drawn, np.arange(100))
    found = shares(checks, np.zeros(100, int), 1)
    assert found.share[0] == pytest.approx(0.5)
    assert found.variance[0] == pytest.approx(0.8 * (20 * 0.25 + 1) / 20**2)


def test_with_an_account_a_post_the_interval_is_wilsons():
    answer = np.arange(2000) < 300
    found = shares(Checks.complete(answer), np.zeros(2000, int), 1, np.arange(2000))
    wilson = stats.binomtest(300, 2000).proportion_ci(method="wilson")
    assert (found.low[0], found.high[0]) == pytest.approx(wilson, abs=1e-4)


def test_an_accounts_repeated_posts_are_no_further_evidence():
    answer, group = np.arange(40) < 10, np.zeros(40, int)
    once = shares(Checks.complete(answer), group, 1, np.arange(40))
    rows = np.repeat(np.arange(40), 50)
    often = shares(Checks.complete(answer[rows]), group[rows], 1, rows)
    assert [*often.low, *often.high] == pytest.approx([*once.low, *once.high])


def test_a_group_with_few_accounts_or_checks_or_none_has_no_estimate():
    group = np.repeat([0, 1], 100)
    account = np.r_[np.arange(100), np.arange(100) % 3]
    found = shares(Checks.complete(np.zeros(200, bool)), group, 3, account)
    assert found.share[0] == 0 and 0.02 < found.high[0] < 0.05
    assert np.isnan(found.share[1:]).all()
    few = Checks(np.full(200, 0.5), np.ones(200), 0.05 * (np.arange(200) < 5), np.arange(200))
    assert np.isnan(shares(few, group, 2).share).all()


@pytest.mark.parametrize(("rate", "skill"), [(0.5, 0.8), (0.04, 0.5), (0.3, -0.5)])
def test_intervals_hold_whether_the_classifier_is_good_or_misleading(rate, skill):
    """Texts have copies and unequal chances to be drawn."""
    random = np.random.default_rng(0)
    truth = random.random(3000) < rate
    predicted = np.clip(0.4 + skill * (truth - 0.5) + random.normal(0, 0.2, 3000), 0, 1)
    unit = np.repeat(np.arange(3000), random.geometric(0.6, 3000))
    chance, held = np.where(np.arange(3000) % 2, 0.15, 0.05), 0
    for _ in range(300):
        drawn = chance * (random.random(3000) < chance)
        checks = Checks(predicted, truth, drawn, np.arange(3000)).take(unit)
        found = shares(checks, np.zeros(len(unit), int), 1)
        held += found.low[0] <= truth[unit].mean() <= found.high[0]
    assert held >= 0.92 * 300


def test_where_there_is_no_gap_one_is_seldom_found():
    """Accounts differ widely in temper and activity, and one group has the busy ones."""
    random, found_gaps = np.random.default_rng(1), 0
    for _ in range(300):
        account = np.repeat(np.arange(120), random.zipf(1.8, 120).clip(max=60))
        group = (random.random(len(account)) < random.beta(1, 2, 120)[account]).astype(int)
        answer = random.random(len(account)) < random.beta(1, 3, 120)[account]
        _, low, high = shares(Checks.complete(answer), group, 2, account).gap(1, 0)
        found_gaps += low > 0 or high < 0
    assert found_gaps <= 0.09 * 300


def test_a_clear_pair_leaves_the_next_one_a_test_of_its_own():
    """Of 400 each, 100 against 126 has p = 0.04, and 100 against 200 is beyond doubt."""
    answer = np.concatenate([np.arange(400) < true for true in (100, 126, 100, 200, 100)])
    found = shares(Checks.complete(answer), np.arange(2000) // 400, 6, np.arange(2000))
    assert found.differ([(1, 0), (3, 2), (5, 0)]) == [True, True, False]
    assert found.differ([(1, 0), (4, 2)]) == [False, False]
