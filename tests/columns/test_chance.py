from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from setterkit.columns.chance import Source
from setterkit.generate.families.special import related_number, special_number

RANGES = st.tuples(
    *[st.integers(-(2**70), 2**70) | st.integers(-5, 5) | st.integers(-(2**63), 2**63)] * 2
).map(sorted)


def test_the_stream_is_pinned():
    rng = Source(1, "name")
    assert [rng.integer(0, 999) for _ in range(3)] == [673, 63, 66]
    assert rng.integers(-5, 10**18, 2).tolist() == [606688646162053569, 641588637165275948]
    assert rng.permutation(6).tolist() == [0, 2, 3, 1, 5, 4]


def test_first_draws_of_consecutive_seeds_are_spread_out():
    firsts = [Source(seed).integer(0, 999) for seed in range(1, 201)]
    assert len(set(firsts)) > 160
    assert set(Counter(first // 250 for first in firsts).values()) <= set(range(30, 71))


def test_names_make_independent_streams():
    used = Source(7, "a")
    used.integers(0, 9, 100)
    assert used.child("b").integer(0, 2**64) == Source(7, "a", "b").integer(0, 2**64)
    assert len({Source(7, *names).integer(0, 2**64) for names in (("ab",), ("a", "b"), ("b", "a"), ())}) == 4


@given(RANGES, st.integers(0, 99))
def test_draws_stay_in_their_range(bounds, seed):
    (low, high), rng = bounds, Source(seed)
    values = [rng.integer(low, high), rng.spread(low, high), special_number(rng, low, high)]
    values += [*rng.integers(low, high, 5).tolist(), *(low + v for v in rng.spreads(high - low, 5).tolist())]
    values += [v for v in [related_number(rng, low, high, [low, 3])] if v is not None]
    assert all(low <= value <= high for value in values)


def test_a_wide_range_is_not_biased_to_low_values():
    high = 2**64 * 2 // 9  # a plain remainder would give its lower half 5 parts in 9
    share = np.mean(Source(1).integers(0, high, 20_000) < high // 2)
    assert 0.485 < share < 0.515


def test_special_numbers_reach_the_edges_of_machine_words():
    rng = Source(3)
    found = {special_number(rng, -(2**64), 2**64) for _ in range(3000)}
    assert {0, 2**31 - 1, 2**31, 2**32, 2**53 + 1, 2**63 - 1, -(2**63), 10**18} <= found


def test_an_empty_range_is_refused():
    with pytest.raises(ValueError, match="empty"):
        Source(1).integer(3, 2)
