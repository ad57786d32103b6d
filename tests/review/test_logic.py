from itertools import product
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lnnkb.records.expression.evaluate import evaluate
from lnnkb.review.definitions import Definitions
from lnnkb.review.logic import Statement, impossible


@pytest.fixture(scope="module")
def conv(matrix):
    return Definitions(matrix.operators["Conv2dInt"], matrix.platforms["arcs"], "3.0.4")


@pytest.mark.parametrize(
    "expression",
    [
        "group > 1 and group < 2",
        "depthwise and grouped",
        "dilations == [1, 1] and dilations != [1, 1]",
        "x.dtype in ['int8'] and x.dtype == 'int16'",
        "x.size < y.size and y.size <= x.size",
        "'split' in marks and 'split' not in marks",
        "x.size > limits.band_bytes and x.size < 100",
        "all(it.rank < 3 for it in inputs) and not all(it.rank < 4 for it in inputs)",
        "all(a < b for a, b in zip(pads, strides)) and not all(a <= b for a, b in zip(pads, strides))",
        "x.size > band_limit and x.size < 100",
        "all(it <= 3 for it in pads) and not all(pad <= 5 for pad in pads)",
    ],
)
def test_proves(conv, expression):
    assert impossible(Statement(expression, conv))


@pytest.mark.parametrize(
    "expression",
    [
        "scale_x > 1 and scale_x < 2",
        "x.dtype != 'int8' and x.dtype != 'int16'",
        "all(it in [] for it in y.consumers)",
        "all(a < b for a, b in zip(pads, strides)) and not all(a <= b for b, a in zip(pads, strides))",
        "bias is None and group == 1",
        "not all(it <= 3 for it in pads) and not all(it > 3 for it in pads)",
        "all(it <= 3 for it in pads) and all(it > 3 for it in strides)",
    ],
)
def test_does_not_prove_what_is_false(conv, expression):
    assert not impossible(Statement(expression, conv))


def _tests(*terms):
    operators = st.sampled_from(["<", "<=", "==", "!=", ">", ">="])
    return st.builds("{} {} {}".format, st.sampled_from(terms), operators, st.sampled_from([*terms, "1", "2"]))


EXPRESSIONS = st.recursive(
    _tests("group", "o_bits", "group + o_bits") | st.builds("all({} for it in pads)".format, _tests("it", "group")),
    lambda inner: (
        st.builds("not ({})".format, inner)
        | st.builds("({}) {} ({})".format, inner, st.sampled_from(["and", "or"]), inner)
        | st.builds("({}) if ({}) else ({})".format, inner, inner, inner)
    ),
    max_leaves=4,
)


@given(st.lists(EXPRESSIONS, min_size=2, max_size=4))
def test_no_proof_has_a_counterexample(conv, expressions):
    values = range(4)
    nodes = (
        SimpleNamespace(get={"group": group, "o_bits": bits, "pads": tuple(pads)}.get)
        for group, bits, *pads in product(values, repeat=4)
    )
    proved = impossible(*(Statement(it, conv) for it in expressions))
    assert not (proved and any(all(evaluate(it, node) for it in expressions) for node in nodes))
