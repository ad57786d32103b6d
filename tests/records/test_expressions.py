import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lnnkb.records.expression.evaluate import Unknown, evaluate
from lnnkb.records.expression.syntax import ExpressionError, operands
from lnnkb.records.expression.typecheck import check_expression

NAMES = {"n": "number", "open": "any", "sizes": "list", "mode": "text", "x": "tensor", "limits.band": "number"}


class Facts:
    def get(self, name):
        known = {"n": 6, "sizes": (3, 5), "mode": "Floor", "limits.band": 16, "x": "x"}
        if name not in known:
            raise Unknown(name)
        return known[name]

    def member(self, tensor, fact):
        raise Unknown(fact)

    def has(self, attribute):
        return attribute == "n"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("align(n, 4) + ceil_div(n, 4) + align_down(n, 4)", 14),
        ("1 <= n <= 5", False),
        ("sizes == [3, 5] and sizes[-1] == 5 and sizes[:1] + [2] == [3, 2]", True),
        ("all(a < b for a, b in zip(sizes, [4, 6]))", True),
        ("[size * 2 for size in sizes if size > 3]", (10,)),
        ("lower(mode) in ['floor'] if has('n') else False", True),
        ("is_power_of_two(0.25) and not is_power_of_two(n)", True),
        ("band_rows(10, 8, 1, 3, 4, limits.band)", 4),
        ("open > 1 and n > 9", False),
        ("open > 1 or n > 1", True),
        ("any(size == 5 or open for size in sizes)", True),
        ("all(size == 5 and open for size in sizes)", False),
    ],
)
def test_values(text, value):
    check_expression(text, NAMES)
    assert evaluate(text, Facts()) == value


@pytest.mark.parametrize(
    "text",
    [
        "open > 1",
        "not open",
        "open and n > 1",
        "n > 9 or open",
        "all(open for size in sizes)",
        "sizes[2] > 0",
        "n // 0 > 1",
    ],
)
def test_unknown_never_becomes_a_value(text):
    with pytest.raises(Unknown):
        evaluate(text, Facts())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("size > 1", "did you mean 'sizes'"),
        ("x.shap[0] > 1", "did you mean 'shape'"),
        ("x.__class__", "a tensor has no"),
        ("__import__('os')", "unknown function"),
        ("mode.lower()", "only the listed functions"),
        ("(lambda: 1)", "Lambda is not part"),
        ("mode > 1", "where a number is needed"),
        ("x.dtype == 8", "where a text is needed"),
        ("n and True", "where a bool is needed"),
        ("align(n)", "does not take 1"),
        ("n +", "not a valid expression"),
        ("n + " * 600 + "n", "longer than 2000"),
        ("-" * 50 + "n", "nested more than 40"),
        ("[[[1 for a in sizes] for b in sizes] for c in sizes]", "two deep"),
    ],
)
def test_refused_at_load(text, cause):
    with pytest.raises(ExpressionError, match=cause):
        check_expression(text, NAMES)


@pytest.mark.parametrize(
    "text", ["9 ** 9 ** 9", "range(10 ** 9)", "(10 ** 99) ** 99", "sizes[0:1] * 10 ** 9", "mode % n"]
)
def test_nothing_grows_without_bound(text):
    with pytest.raises(Unknown):
        evaluate(text, Facts())


def test_operands_leave_out_functions_and_loop_names():
    assert operands("all(align(size, 8) <= limits.band for size in x.shape) and n > 1") == (
        "limits.band",
        "x.shape",
        "n",
    )


TOKENS = [
    *NAMES,
    *"()[],.:+-*/%<>",
    "**",
    "//",
    "==",
    " and ",
    " or ",
    "not ",
    " if ",
    " else ",
    " for ",
    " in ",
    " is ",
]
TOKENS += ["all(", "max(", "zip(", "range(", "has(", "with_dim(", "None", "0", "1", "99", "0.5", "'n'", ".shape"]


@given(st.lists(st.sampled_from(TOKENS), max_size=9).map("".join) | st.text(max_size=20))
def test_any_text_is_refused_or_evaluates(text):
    try:
        kind = check_expression(text, NAMES)
    except ExpressionError:
        return
    with contextlib.suppress(Unknown):
        value = evaluate(text, Facts())
        assert kind != "bool" or isinstance(value, bool)
