"""Compiling expressions to closures. The third truth value is the exception `Unknown`."""

import ast
import operator
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, Protocol

from lnnkb.records.expression.functions import FUNCTIONS, MAX_ITEMS
from lnnkb.records.expression.plans import PLANS
from lnnkb.records.expression.syntax import ExpressionError, dotted_name, loop_names, parse


class Unknown(Exception):
    """A value cannot be told; the message names the missing fact."""


class Facts(Protocol):
    def get(self, name: str) -> Any: ...

    def member(self, tensor: Any, fact: str) -> Any: ...

    def has(self, attribute: str) -> bool: ...


_Locals = dict[str, Any]
_Closure = Callable[[Facts, _Locals], Any]
# An absent attribute or a shape of the wrong rank is another condition's finding; here it leaves the value open.
_UNDECIDED = (Unknown, TypeError, IndexError, ArithmeticError, ValueError)
_NO_LOCALS: _Locals = {}


def evaluate(text: str, facts: Facts) -> Any:
    """The expression's value, with lists as tuples. Raises Unknown."""
    try:
        return _compiled(text)(facts, _NO_LOCALS)
    except Unknown:
        raise
    except _UNDECIDED as error:
        raise Unknown(f"a value for `{' '.join(text.split())}`") from error


@cache
def _compiled(text: str) -> _Closure:
    return _compile(parse(text), frozenset())


def _multiply(left: Any, right: Any) -> Any:
    if not (isinstance(left, int | float) and isinstance(right, int | float)):
        raise TypeError("only numbers multiply")
    return _bounded(left * right)


def _power(base: Any, exponent: Any) -> Any:
    if abs(exponent) > 128:
        raise OverflowError("the exponent is too large")
    return _bounded(base**exponent)


def _modulo(left: Any, right: Any) -> Any:
    return (left + 0) % right  # the addition refuses text, for which % formats


def _add(left: Any, right: Any) -> Any:
    total = left + right
    if type(total) in (tuple, str) and len(total) > MAX_ITEMS:
        raise OverflowError("the list is too long")
    return total


def _bounded(number: Any) -> Any:
    if abs(number) > 1e200 or isinstance(number, complex):
        raise OverflowError("the number is too large")
    return number


_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: _add,
    ast.Sub: operator.sub,
    ast.Mult: _multiply,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: _modulo,
    ast.Pow: _power,
    ast.Not: operator.not_,
    ast.USub: operator.neg,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}


def _decide(deciding: bool, cases: Iterable[tuple[_Closure, _Locals]], facts: Facts) -> bool:
    """Kleene's `or` (deciding is True) or `and`: one deciding value outweighs any unknown one."""
    undecided: Exception | None = None
    for part, local in cases:
        try:
            if bool(part(facts, local)) is deciding:
                return deciding
        except _UNDECIDED as error:
            undecided = undecided or error
    if undecided:
        raise undecided
    return not deciding


def _either(deciding: bool, first: _Closure, second: _Closure) -> _Closure:
    """`_decide` for two operands, without the cost of a generator."""

    def run(facts: Facts, local: _Locals) -> bool:
        try:
            if bool(first(facts, local)) is deciding:
                return deciding
        except _UNDECIDED:
            if _decide(deciding, ((second, local),), facts) is deciding:
                return deciding
            raise
        return bool(second(facts, local))

    return run


def _binary(op: ast.AST, left: _Closure, right: _Closure) -> _Closure:
    apply = _OPERATORS[type(op)]
    return lambda facts, local: apply(left(facts, local), right(facts, local))


def _fold(deciding: bool, parts: list[_Closure]) -> _Closure:
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return _either(deciding, _fold(deciding, parts[:half]), _fold(deciding, parts[half:]))


def _compile(node: ast.expr, bound: frozenset[str]) -> _Closure:
    def sub(child: ast.expr | None) -> _Closure:
        return _compile(child or ast.Constant(None), bound)

    if name := dotted_name(node):
        return (lambda _, local: local[name]) if name in bound else (lambda facts, _: facts.get(name))
    match node:
        case ast.Constant(value=value):
            return lambda _facts, _local: value
        case ast.Attribute(attr=fact):
            return _member(sub(node.value), fact)
        case ast.Subscript():
            whole, index = sub(node.value), sub(node.slice)
            return lambda facts, local: whole(facts, local)[index(facts, local)]
        case ast.Slice():
            bounds = [sub(node.lower), sub(node.upper), sub(node.step)]
            return lambda facts, local: slice(*(edge(facts, local) for edge in bounds))
        case ast.List(elts=elements) | ast.Tuple(elts=elements):
            if all(isinstance(element, ast.Constant) for element in elements):
                literal = tuple(map(ast.literal_eval, elements))
                return lambda _facts, _local: literal
            items = list(map(sub, elements))
            return lambda facts, local: tuple([item(facts, local) for item in items])
        case ast.BoolOp():
            return _fold(isinstance(node.op, ast.Or), list(map(sub, node.values)))
        case ast.UnaryOp():
            apply, operand = _OPERATORS[type(node.op)], sub(node.operand)
            return lambda facts, local: apply(operand(facts, local))
        case ast.BinOp():
            return _binary(node.op, sub(node.left), sub(node.right))
        case ast.Compare():
            sides = [sub(node.left), *map(sub, node.comparators)]
            return _fold(False, [_binary(op, sides[i], sides[i + 1]) for i, op in enumerate(node.ops)])
        case ast.IfExp():
            test, body, otherwise = sub(node.test), sub(node.body), sub(node.orelse)
            return lambda facts, local: (body if test(facts, local) else otherwise)(facts, local)
        case ast.GeneratorExp() | ast.ListComp():
            loop = _loop(node, bound)
            return lambda facts, local: tuple([item(facts, inner) for item, inner in loop(facts, local)])
        case ast.Call(func=ast.Name(id=function)) if function in PLANS:
            plan, named = PLANS[function], [(str(keyword.arg), sub(keyword.value)) for keyword in node.keywords]
            return lambda facts, local: plan(**{key: argument(facts, local) for key, argument in named})
        case ast.Call(func=ast.Name(id=function)):
            return _call(function, node.args, bound)
    raise ExpressionError(f"`{ast.unparse(node)}` is not part of the expression language")


def _member(owner: _Closure, name: str) -> _Closure:
    """A plan's field, or a tensor's fact."""

    def read(facts: Facts, local: _Locals) -> Any:
        whole = owner(facts, local)
        if isinstance(whole, tuple) and name in getattr(whole, "_fields", ()):
            return getattr(whole, name)
        return facts.member(whole, name)

    return read


def _loop(
    node: ast.GeneratorExp | ast.ListComp, bound: frozenset[str]
) -> Callable[[Facts, _Locals], Iterator[tuple[_Closure, _Locals]]]:
    loop = node.generators[0]
    names, unpacks = loop_names(loop), isinstance(loop.target, ast.Tuple)
    source, item = _compile(loop.iter, bound), _compile(node.elt, bound.union(names))
    tests = [_compile(test, bound.union(names)) for test in loop.ifs]

    def run(facts: Facts, local: _Locals) -> Iterator[tuple[_Closure, _Locals]]:
        for value in source(facts, local):
            inner = {**local, **dict(zip(names, value, strict=True))} if unpacks else {**local, names[0]: value}
            if not tests or all(test(facts, inner) for test in tests):
                yield item, inner

    return run


def _call(function: str, nodes: list[ast.expr], bound: frozenset[str]) -> _Closure:
    if function in ("all", "any") and nodes and isinstance(nodes[0], ast.GeneratorExp | ast.ListComp):
        loop, deciding = _loop(nodes[0], bound), function == "any"
        return lambda facts, local: _decide(deciding, loop(facts, local), facts)
    arguments = [_compile(node, bound) for node in nodes]
    if function == "has":
        return lambda facts, local: facts.has(arguments[0](facts, local))
    apply = FUNCTIONS[function][0] if function in FUNCTIONS else {"all": all, "any": any}.get(function)
    if apply is None:
        raise ExpressionError(f"unknown function {function!r}")
    return lambda facts, local: apply(*[argument(facts, local) for argument in arguments])
