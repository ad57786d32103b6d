from collections.abc import Sequence
from typing import NamedTuple

import pytest

from lnnkb.records.expression.evaluate import Unknown, evaluate
from lnnkb.records.expression.syntax import ExpressionError, operands
from lnnkb.records.expression.typecheck import check_expression, plan_fields
from lnnkb.records.kernels import PLANS
from lnnkb.records.kernels.registry import plan

NAMES = {"n": "number", "open": "any", "sizes": "list", "cut": "plan", "cut.count": "number"}


class Tiles(NamedTuple):
    count: int
    even: bool


def tiles(*, shape: Sequence[int], side: int, spare: int = 0) -> Tiles:
    return Tiles(shape[1] // side + spare, shape[1] % side == 0)


def half(*, total: int) -> int:
    return total // 2


class Facts:
    def get(self, name):
        if name == "open":
            raise Unknown("the open value")
        return {"n": 2, "sizes": (3, 6), "cut": Tiles(4, True)}[name]


@pytest.fixture(autouse=True)
def plans(monkeypatch):
    for function in (tiles, half):
        monkeypatch.setitem(PLANS, function.__name__, function)


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("tiles(shape=sizes, side=n)", "plan", (3, True)),
        ("tiles(side=n, shape=sizes, spare=half(total=10)).count + 1", "number", 9),
        ("tiles(shape=sizes, side=4).even", "bool", False),
        ("cut.count", "number", 4),
        ("[half(total=size) for size in sizes]", "list", (1, 3)),
        ("tiles(shape=sizes, side=0).even or n == 2", "bool", True),
        ("tiles(shape=open, side=n).even and n == 3", "bool", False),
    ],
)
def test_values(text, kind, value):
    assert (check_expression(text, NAMES), evaluate(text, Facts())) == (kind, value)


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("tiles(shape=open, side=n).count", "the open value"),
        ("tiles(shape=sizes, side=0).count", "a value for"),
        ("tiles(shape=[], side=n).count", "a value for"),
        ("half(total=None)", "a value for"),
    ],
)
def test_an_open_argument_or_impossible_arithmetic_is_unknown(text, missing):
    with pytest.raises(Unknown, match=missing):
        evaluate(text, Facts())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tile(shape=sizes, side=n)", "did you mean 'tiles'"),
        ("tiles(sizes, n)", "takes its arguments by name: shape, side, spare"),
        ("tiles(shape=sizes)", "needs side"),
        ("tiles(shape=sizes, sides=n)", "did you mean 'side'"),
        ("tiles(shape=sizes, side=n, side=n)", "twice|repeated"),
        ("tiles(shape=n, side=n)", "where a list is needed"),
        ("tiles(**sizes)", "written out"),
        ("tiles(shape=sizes, side=n).counts", "did you mean 'count'"),
        ("cut.index", "this plan has no 'index'"),
        ("cut + 1", "is a plan, where a number"),
        ("half(total=n).count", "where a tensor is needed"),
        ("max(sizes, default=0)", "takes no named arguments"),
    ],
)
def test_refused_at_load(text, cause):
    with pytest.raises(ExpressionError, match=cause):
        check_expression(text, NAMES)


def test_fields_of_a_plan():
    assert plan_fields("tiles(shape=sizes, side=n)") == {"count": "number", "even": "bool"}
    with pytest.raises(ExpressionError, match="gives named values"):
        plan_fields("half(total=n)")


def test_operands_include_named_arguments():
    assert operands("tiles(shape=x.shape, side=limits.side).count") == ("x.shape", "limits.side")


def test_a_name_belongs_to_one_function():
    def half(*, total: int) -> int:
        return total

    with pytest.raises(ValueError, match="two plan functions"):
        plan(half)
