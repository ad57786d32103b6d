"""Proving that no node can meet some expressions together.

Whatever is compared with a constant becomes a variable that takes the values around those constants; every other test
is an independent true-or-false variable. That admits more nodes than exist, so "impossible" is a proof (taking no
attribute for an empty list), and "possible" only means that no proof was found.
"""

from __future__ import annotations

import ast
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from lnnkb.records.expression.evaluate import Unknown, evaluate
from lnnkb.records.expression.syntax import ExpressionError, dotted_name, loop_names, operands, parse
from lnnkb.review.definitions import Definitions

_MOST_STEPS = 20_000
_DEEPEST = 60
_WHOLE_FACTS = ("rank", "size", "bytes", "item_bytes", "uses", "shape", "true_shape")
_COMPARISONS: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.eq,
    ast.IsNot: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_text = cache(ast.unparse)
_VARIES, _ANYTHING_ELSE = object(), object()


class Statement(NamedTuple):
    expression: str
    """Empty means true, as for a guard."""
    definitions: Definitions
    is_true: bool = True


@dataclass
class _Test:
    variable: str
    passes: Callable[[Any], bool]


@dataclass
class _Junction:
    deciding: bool
    """The value of one part that settles the whole: True for `or`, False for `and`."""
    parts: list[_Formula]


_Formula = bool | _Test | _Junction


def impossible(*statements: Statement) -> bool:
    problem = _Problem()
    try:
        parts = [_Translator(problem, it.definitions).text(it.expression or "True", it.is_true) for it in statements]
        return not problem.solvable(_Junction(False, parts))
    except (_TooLarge, RecursionError):
        return False


class _TooLarge(Exception):
    pass


class _Problem:
    def __init__(self) -> None:
        self.constants: dict[str, set[Any]] = defaultdict(set)
        self.whole: set[str] = set()
        self.witnessed: dict[str, str] = {}
        """For each list, the one `all` whose failing item the list's variable stands for."""
        self._steps = 0

    def step(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise _TooLarge

    def solvable(self, formula: _Formula) -> bool:
        first = formula = self._given(formula, "", None)
        while isinstance(first, _Junction):
            first = first.parts[0]
        if isinstance(first, bool):
            return first
        return any(self.solvable(self._given(formula, first.variable, it)) for it in self._values(first.variable))

    def _values(self, variable: str) -> Iterable[Any]:
        constants = self.constants[variable]
        numbers = sorted(it for it in constants if isinstance(it, int | float))
        if not numbers:
            return [*constants, _ANYTHING_ELSE]
        if variable in self.whole:
            between: list[float] = [number // 1 + offset for number in numbers for offset in (-1, 1)]
        else:
            between = [numbers[0] - 1, *((low + high) / 2 for low, high in pairwise(numbers)), numbers[-1] + 1]
        return {*constants, *between}

    def _given(self, formula: _Formula, variable: str, value: Any) -> _Formula:
        self.step()
        if isinstance(formula, _Test) and formula.variable == variable:
            return formula.passes(value)
        if not isinstance(formula, _Junction):
            return formula
        parts = [self._given(part, variable, value) for part in formula.parts]
        if any(part is formula.deciding for part in parts):
            return formula.deciding
        parts = [part for part in parts if not isinstance(part, bool)]
        return _Junction(formula.deciding, parts) if parts else not formula.deciding


class _Translator:
    """From an expression to a formula. `wanted` is the truth value asked of it, so negations end at the tests."""

    def __init__(self, problem: _Problem, definitions: Definitions) -> None:
        self.problem, self.definitions = problem, definitions
        self.items: dict[str, ast.expr] = {}
        """The loop names in force, each with the list that it runs over."""

    def text(self, expression: str, wanted: bool) -> _Formula:
        return self._formula(parse(expression), wanted)

    def _formula(self, node: ast.expr, wanted: bool) -> _Formula:
        self.problem.step()
        node = self._defined(node)
        if (value := self._constant(node)) is not _VARIES:
            return bool(value) is wanted
        match node:
            case ast.BoolOp(op=op, values=parts):
                return _Junction(isinstance(op, ast.Or) is wanted, [self._formula(part, wanted) for part in parts])
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self._formula(operand, not wanted)
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                return self._choice(test, self._formula(body, wanted), self._formula(otherwise, wanted))
            case ast.Compare(left=left, ops=ops, comparators=rest):
                pairs = zip(ops, pairwise([left, *rest]), strict=True)
                return _Junction(not wanted, [self._comparison(op, *sides, wanted) for op, sides in pairs])
            case ast.Call(func=ast.Name(id="all"), args=[ast.GeneratorExp(elt=test, generators=[loop])]):
                return _Junction(False, [self._flag(self._key(node), wanted), self._every(node, test, loop, wanted)])
        return self._flag(self._key(node), wanted)

    def _choice(self, test: ast.expr, then: _Formula, otherwise: _Formula) -> _Formula:
        branches = ((True, then), (False, otherwise))
        return _Junction(True, [_Junction(False, [self._formula(test, taken), it]) for taken, it in branches])

    def _every(self, node: ast.expr, test: ast.expr, loop: ast.comprehension, wanted: bool) -> _Formula:
        """What `all` says of one item: any item if it is true, and the failing one if it is false."""
        if loop.ifs or self.items:
            return True
        if not wanted and self.problem.witnessed.setdefault(self._key(loop.iter), self._key(node)) != self._key(node):
            return True
        unpacks = isinstance(loop.target, ast.Tuple)
        names = enumerate(loop_names(loop))
        self.items = {
            name: ast.Attribute(loop.iter, f"part{at}", ast.Load()) if unpacks else loop.iter for at, name in names
        }
        formula = self._formula(test, wanted)
        self.items = {}
        if dotted_name(loop.iter) in self.definitions.operator.attributes:
            return formula
        return _Junction(wanted, [self._flag(f"{self._key(loop.iter)} is empty", wanted), formula])

    def _flag(self, variable: str, wanted: bool) -> _Formula:
        self.problem.constants[variable] |= {0}
        return _Test(variable, lambda value: bool(value) is wanted)

    def _comparison(self, op: ast.AST, left: ast.expr, right: ast.expr, wanted: bool) -> _Formula:
        self.problem.step()
        left, right = self._defined(left), self._defined(right)
        if isinstance(left, ast.IfExp):
            return self._choice(
                left.test, *(self._comparison(op, it, right, wanted) for it in (left.body, left.orelse))
            )
        if isinstance(right, ast.IfExp):
            branches = (self._comparison(op, left, it, wanted) for it in (right.body, right.orelse))
            return self._choice(right.test, *branches)

        def passes(first: Any, second: Any) -> bool:
            try:
                return bool(_COMPARISONS[type(op)](first, second)) is wanted
            except TypeError:
                return True  # unknown for this value, so nothing is ruled out

        first, second = self._constant(left), self._constant(right)
        membership = isinstance(op, ast.In | ast.NotIn)
        if _VARIES not in (first, second):
            return passes(first, second)
        if second is not _VARIES:
            constants = second if membership and isinstance(second, tuple) else [second]
            return _Test(self._variable(left, constants), lambda value: passes(value, second))
        if membership:
            return self._flag(f"{self._key(left)} in {self._key(right)}", wanted is isinstance(op, ast.In))
        if first is not _VARIES:
            return _Test(self._variable(right, [first]), lambda value: passes(first, value))
        # Of two values that vary, only the sign of their difference matters.
        keys = [self._key(left), self._key(right)]
        difference, sign = " against ".join(sorted(keys)), 1 if keys == sorted(keys) else -1
        self.problem.constants[difference] |= {0}
        return _Test(difference, lambda value: passes(sign * value, 0))

    def _variable(self, node: ast.expr, constants: Iterable[Any]) -> str:
        key = self._key(node)
        self.problem.constants[key].update(constants)
        if self._is_whole(node):
            self.problem.whole.add(key)
        return key

    def _is_whole(self, node: ast.expr) -> bool:
        match node:
            case ast.Name(id=name) if name in self.items:
                return self._is_whole(self.items[name])
            case ast.Name(id=name):
                return getattr(self.definitions.operator.attributes.get(name), "type", "") in ("int", "ints")
            case ast.Subscript(value=items):
                return self._is_whole(items)
            case ast.Attribute(attr=fact):
                return fact in _WHOLE_FACTS
        return isinstance(node, ast.Call) and dotted_name(node.func) == "len"

    def _defined(self, node: ast.expr) -> ast.expr:
        for _ in range(_DEEPEST):
            if not isinstance(node, ast.Name) or node.id in self.items or not (text := self.definitions.text(node.id)):
                return node
            try:
                node = parse(text)
            except ExpressionError:
                return node
        raise _TooLarge

    def _constant(self, node: ast.expr) -> Any:
        text = _text(node)
        try:
            if all(name in self.definitions.constants for name in operands(text)):
                return evaluate(text, self.definitions.facts)
        except (Unknown, ExpressionError):
            pass
        return _VARIES

    def _key(self, node: ast.expr) -> str:
        """The same for two expressions only if they have the same value, even under different definitions."""
        node = self._defined(node)
        if isinstance(node, ast.Name) and node.id in self.items:
            return f"an item of {self._key(self.items[node.id])}"
        text = _text(node)
        names = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
        items = [_text(items) for name, items in self.items.items() if name in names]
        return f"{text} {items} {sorted(self.definitions.read_by(text, *items).items())}"
