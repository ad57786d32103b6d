from hypothesis import given
from hypothesis import strategies as st

from lnnkb.engine.allocation import STRATEGIES, Request, by_order, by_size

STEPS = 12
lives = st.tuples(st.sampled_from([16, 32, 48, 160]), st.integers(0, STEPS - 1), st.integers(0, 4))


def requests_from(drawn):
    return [Request("", "", size, first, min(first + length, STEPS - 1)) for size, first, length in drawn]


def total(blocks):
    return sum(block.bytes for block in blocks)


def test_a_block_is_reused_whole_and_never_in_parts():
    requests = requests_from([(64, 0, 1), (32, 2, 1), (32, 2, 1)])
    assert total(by_size(requests, STEPS)) == total(by_order(requests, STEPS)) == 96


def test_only_the_plan_by_size_pays_for_an_alias():
    requests = requests_from([(64, 0, 2), (64, 0, 2)])
    requests[1].is_alias = True
    assert [total(strategy(requests, STEPS)) for strategy in STRATEGIES] == [128, 64, 64]


@given(st.lists(lives, max_size=25))
def test_no_plan_is_below_the_live_peak(drawn):
    requests = requests_from(drawn)
    peak = max(total(it for it in requests if it.first <= step <= it.last) for step in range(STEPS))
    assert all(peak <= total(strategy(requests, STEPS)) <= total(requests) for strategy in STRATEGIES)


@given(st.lists(lives, max_size=25))
def test_the_tree_search_equals_a_plain_one(drawn):
    blocks = []
    for request in sorted(requests_from(drawn), key=lambda it: -it.bytes):
        free = [block for block in blocks if all(it.last < request.first or request.last < it.first for it in block)]
        if free:
            min(free, key=lambda block: block[0].bytes).append(request)
        else:
            blocks.append([request])
    assert total(by_size(requests_from(drawn), STEPS)) == total(block[0] for block in blocks)
