"""The quick ways of counting give what the plain ones do."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from polardash.core.dataset import NO_TIME, rows_of
from polardash.methods.counting import by_side, distinct, marked, occurrences
from polardash.methods.windows import Windows


@given(st.lists(st.tuples(st.integers(-1, 99), st.integers(-1, 1))))
def test_counts_match_a_counter_and_leave_out_minus_one(pairs):
    values, side = np.array(pairs, np.int8).reshape(-1, 2).T
    counted, sided = Counter(values.tolist()), Counter(pairs)
    assert distinct(values).tolist() == sorted(counted)
    assert occurrences(values, 100).tolist() == [counted[n] for n in range(100)]
    assert marked(values, 100).tolist() == [n in counted for n in range(100)]
    assert by_side(values, side, 100).tolist() == [
        [sided[n, pole] for pole in (-1, 0, 1)] for n in range(100)
    ]


@given(st.lists(st.booleans(), max_size=6))
def test_the_rows_of_a_mask_are_where_it_is_true(flags):
    mask = np.array(flags, bool)
    assert np.arange(len(mask))[rows_of(mask)].tolist() == np.flatnonzero(mask).tolist()


@given(st.lists(st.integers(-5, 35) | st.just(NO_TIME)))
def test_sorted_times_fall_in_the_same_windows(times):
    windows, times = Windows("day", np.array([0, 10, 20, 30])), np.array(sorted(times), np.int64)
    assert windows.of_sorted(times).tolist() == windows.of(times).tolist()
