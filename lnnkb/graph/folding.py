"""Values of the small constant computations that exports use for shapes. Records name these functions.

Plain Python, because importing numpy would take a third of a check's time.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import product
from math import prod
from typing import Any

from lnnkb.graph.model import Dynamic, Values
from lnnkb.graph.shapes import Dims, NoShape, Operands, permutation, shape_window, slice_ranges

_MAX_VALUES = 1024
_ValueFunction = Callable[[Operands, Dims], Iterable[Any]]


def output_values(function: str, operands: Operands, shape: Dims, dtype: str | None) -> Values | None:
    """None when an operand's values are unknown, or the result is too large to be a shape."""
    if not 0 <= prod(shape) <= _MAX_VALUES:
        return None
    try:
        values = tuple(VALUES[function](operands, shape))
        if dtype and "int" in dtype:
            values = tuple(value if isinstance(value, int) else int(value) for value in values)
        return values if len(values) == prod(shape) and all(abs(value) < 1e39 for value in values) else None
    except (NoShape, LookupError, TypeError, ValueError, ArithmeticError, AttributeError):
        return None


def _indices(shape: Dims) -> Iterable[tuple[int, ...]]:
    return product(*map(range, shape)) if prod(shape) else ()


def _at(op: Operands, operand: int, index: Sequence[int]) -> Any:
    """One element, with broadcasting."""
    dims, offset = op.dims(operand), 0
    for size, position in zip(dims, index[len(index) - len(dims) :], strict=True):
        offset = offset * size + int(position) % int(size)
    return op.values(operand)[offset]


def _elementwise(function: Callable[..., Any]) -> _ValueFunction:
    return lambda op, shape: (function(*(_at(op, n, at) for n in range(len(op.inputs)))) for at in _indices(shape))


def _divide(left: Any, right: Any) -> Any:
    both_whole = isinstance(left, int) and isinstance(right, int)
    quotient = left // right if both_whole and left * right >= 0 else left / right
    if isinstance(quotient, Dynamic) and type(right) is int and (int(left) % right or left.below % right):
        # The packer does not floor it, so to the packer it differs from the same size behind a stride.
        return Dynamic(quotient, 2 * quotient.elsewhere + 1, quotient.least, quotient.below)
    return quotient


def _gather(op: Operands, shape: Dims) -> Iterable[Any]:
    axis, rank = op.axis(0, len(op.dims())), len(op.dims(1))
    for at in _indices(shape):
        yield _at(op, 0, (*at[:axis], _at(op, 1, at[axis : axis + rank]), *at[axis + rank :]))


def _concat(op: Operands, shape: Dims) -> Iterable[Any]:
    rows = prod(shape[: op.axis(0, len(shape))])
    for row, operand in product(range(rows), range(len(op.inputs))):
        length = len(values := op.values(operand)) // rows
        yield from values[row * length : (row + 1) * length]


def _transpose(op: Operands, shape: Dims) -> Iterable[Any]:
    order = list(permutation(op))
    return (_at(op, 0, [at[order.index(axis)] for axis in range(len(at))]) for at in _indices(shape))


def _fill(op: Operands, shape: Dims) -> Iterable[Any]:
    value = op.attributes.get("value")
    return [0 if value is None else value.values[0]] * prod(shape)


VALUES: dict[str, _ValueFunction] = {
    "same": lambda op, _: op.values(0),
    "shape_of": lambda op, _: shape_window(op),
    "repeat": lambda op, shape: (_at(op, 0, at) for at in _indices(shape)),
    "slice": lambda op, shape: (_at(op, 0, at) for at in (product(*slice_ranges(op)) if prod(shape) else ())),
    "gather": _gather,
    "concat": _concat,
    "transpose": _transpose,
    "fill": _fill,
    "add": _elementwise(operator.add),
    "subtract": _elementwise(operator.sub),
    "multiply": _elementwise(operator.mul),
    "divide": _elementwise(_divide),
    "modulo": _elementwise(operator.mod),
    "power": _elementwise(lambda base, exponent: float(base) ** exponent),
    "negate": _elementwise(operator.neg),
    "floor": _elementwise(lambda value: value // 1),
    "ceil": _elementwise(lambda value: -(-value // 1)),
    "root": _elementwise(lambda value: value**0.5),
    "equal": _elementwise(operator.eq),
    "where": _elementwise(lambda test, chosen, other: chosen if test else other),
    "product": lambda op, _: [reduce(operator.mul, op.values(0), 1)],
}
