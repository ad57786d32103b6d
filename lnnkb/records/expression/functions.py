"""The functions that an expression may call."""

import math
from collections.abc import Callable, Iterable, Sequence
from keyword import iskeyword
from typing import Any

from lnnkb.records.arithmetic import align, align_down, band_rows, ceil_div, largest_divisor
from lnnkb.records.expression.vocabulary import Type

MAX_ITEMS = 1024


def is_power_of_two(value: float | None) -> bool:
    """Whether the value is 2 to a whole power, negative powers included."""
    return value is not None and 0 < value < math.inf and math.frexp(value)[0] == 0.5


def int_type(bits: int) -> str:
    """The integer dtype of that width."""
    return f"int{bits + 0}"


def with_dim(shape: Sequence[int], axis: int, value: int) -> tuple[int, ...]:
    """The shape with one dimension replaced."""
    dims = list(shape)
    dims[axis] = value
    return tuple(dims)


def with_rank(shape: Sequence[int], rank: int) -> tuple[int, ...]:
    """The shape with leading ones up to that rank."""
    return (1,) * (min(rank, MAX_ITEMS) - len(shape)) + tuple(shape)


def is_dynamic(value: object) -> bool:
    """Whether a dimension, or a value computed from one, varies at run time."""
    return isinstance(value, int) and type(value) not in (int, bool)


def dynamic_axes(shape: Sequence[int]) -> tuple[int, ...]:
    """The axes of a shape that vary at run time."""
    return tuple(axis for axis, size in enumerate(shape) if is_dynamic(size))


def least(value: int) -> int:
    """A dimension, or a value computed from one, when every dynamic dimension is at its minimum."""
    return getattr(value, "least", value) + 0


def far(value: int) -> int:
    """A size at a point far beyond the dynamic range. Two sizes vary alike if they agree there."""
    return getattr(value, "elsewhere", value) + 0


def _range(*bounds: int) -> tuple[int, ...]:
    """Whole numbers, as Python's `range`."""
    if len(numbers := range(*bounds)) > MAX_ITEMS:
        raise ValueError(f"a range is limited to {MAX_ITEMS} items")
    return tuple(numbers)


def _lower(text: str) -> str:
    """The text in lower case."""
    return str.lower(text)


def _contains(text: str, part: str) -> bool:
    """Whether the text holds that part."""
    return str.find(text, part) >= 0


def _starts_with(text: str, start: str) -> bool:
    """Whether the text begins so."""
    return text.startswith(start)


def _is_identifier(text: str) -> bool:
    """Whether Python takes the text for a variable's name."""
    return text.isidentifier() and not iskeyword(text)


def _utf8_bytes(text: str) -> int:
    """The length of the text in UTF-8."""
    return len(text.encode(errors="replace"))


def _zip(*lists: Iterable[Any]) -> tuple[tuple[Any, ...], ...]:
    """Pairs of items, as far as the shortest list goes."""
    return tuple(zip(*lists, strict=False))


def _sorted(items: Iterable[Any]) -> tuple[Any, ...]:
    """The items in rising order."""
    return tuple(sorted(items))


# Function, result type, fewest and most arguments.
FUNCTIONS: dict[str, tuple[Callable[..., Any], Type, int, int]] = {
    "abs": (abs, "number", 1, 1),
    "align": (align, "number", 2, 2),
    "align_down": (align_down, "number", 2, 2),
    "band_rows": (band_rows, "number", 6, 6),
    "ceil_div": (ceil_div, "number", 2, 2),
    "contains": (_contains, "bool", 2, 2),
    "dynamic_axes": (dynamic_axes, "list", 1, 1),
    "far": (far, "number", 1, 1),
    "int": (int, "number", 1, 1),
    "int_type": (int_type, "text", 1, 1),
    "is_dynamic": (is_dynamic, "bool", 1, 1),
    "is_identifier": (_is_identifier, "bool", 1, 1),
    "is_power_of_two": (is_power_of_two, "bool", 1, 1),
    "largest_divisor": (largest_divisor, "number", 2, 2),
    "least": (least, "number", 1, 1),
    "len": (len, "number", 1, 1),
    "log2": (math.log2, "number", 1, 1),
    "lower": (_lower, "text", 1, 1),
    "max": (max, "number", 1, 8),
    "min": (min, "number", 1, 8),
    "prod": (math.prod, "number", 1, 1),
    "range": (_range, "list", 1, 3),
    "sorted": (_sorted, "list", 1, 1),
    "starts_with": (_starts_with, "bool", 2, 2),
    "sum": (sum, "number", 1, 1),
    "utf8_bytes": (_utf8_bytes, "number", 1, 1),
    "with_dim": (with_dim, "list", 3, 3),
    "with_rank": (with_rank, "list", 2, 2),
    "zip": (_zip, "list", 2, 3),
}

# These need the unknown value or the node, so the compiler handles them itself.
SPECIAL_FORMS = {
    "all": "Whether every item is true. False if one is false, even when others are unknown.",
    "any": "Whether an item is true. True if one is true, even when others are unknown.",
    "has": "Whether the attribute of that name is written on the node.",
}
