"""Attributes and tensors as a user writes them in a query."""

import re
from difflib import get_close_matches
from math import isfinite, prod
from typing import Any

from lnnkb.engine.target import ScopedOperator
from lnnkb.errors import LnnkbError, UsageError
from lnnkb.graph.constants import check_dims
from lnnkb.graph.model import ITEM_BYTES, Tensor
from lnnkb.records.specs import TensorSpec

_SIZE = re.compile(r"^\s*(torch\.Size|float(32)?)")
_MOST_AXES = 8


def split_numbers(text: str) -> list[str]:
    """The items of `7,7`, `7x7`, `(7, 7)` or `[7 7]`."""
    return [item for item in re.split(r"[\s,，x×]+", text.strip().strip("[]()")) if item]


def is_shape(text: str) -> bool:
    """Whether the text is sizes alone, and not a tensor with its type."""
    return all(item.isdecimal() for item in split_numbers(text.replace("torch.Size", "")))


def parse_shape(text: str) -> tuple[int, ...]:
    """`1,16,32,32`, also as `1x16x32x32` or `torch.Size([1, 16, 32, 32])`."""
    items = split_numbers(_SIZE.sub("", text))
    if not (0 < len(items) <= _MOST_AXES and all(it.isdecimal() and len(it) < 10 and int(it) for it in items)):
        raise UsageError(f"--input {text}: write a call's input as 1,16,32,32, with positive whole numbers")
    return tuple(map(int, items))


def parse_attribute(operator: ScopedOperator | None, name: str, value: Any) -> tuple[str, Any]:
    """The attribute's recorded name, and its value in the recorded type. Without an operator, a list of integers."""
    kind, length = "ints", 0
    if operator:
        name = operator.aliases.get(name, name)
        numbered = any(it.per_input and name.startswith(it.per_input) for it in operator.attributes.values())
        if name not in operator.attributes and not numbered:
            close = get_close_matches(name, operator.attributes, n=1)
            hint = f"did you mean {close[0]}?" if close else f"it has {', '.join(operator.attributes)}"
            raise UsageError(f"{operator.name} has no attribute {name!r}; {hint}")
        kind = "float" if numbered else operator.attributes[name].type
        if name in ("kernel_shape", "strides", "dilations", "pads"):
            length = len(operator.record.example.attributes.get(name) or ())
    if kind == "string":
        return name, str(value)
    text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    try:
        words = [{"true": "1", "false": "0"}.get(item.lower(), item) for item in split_numbers(text)]
        numbers = tuple(map(int if kind.startswith("int") else float, words))
        if not numbers or not all(map(isfinite, numbers)) or (len(numbers) > 1 and not kind.endswith("s")):
            raise ValueError
    except (ValueError, OverflowError):
        raise UsageError(f"attribute {name} takes {kind}, not {text!r}") from None
    if not kind.endswith("s"):
        return name, numbers[0]
    # As in PyTorch, one number stands for every axis, and one padding per axis for both of its ends.
    return name, numbers * (length // len(numbers)) if len(numbers) < length and length % len(numbers) == 0 else numbers


def parse_tensor(text: str, name: str) -> Tensor:
    """`int8[1,3,32,32]`, optionally with `@ SCALE` and ` = VALUES`. A dimension that is not a number stays open."""
    try:
        plain_sizes = all(item.isdecimal() for item in split_numbers(text) or [""])
        spec = TensorSpec.parse(f"[{','.join(split_numbers(text))}]" if plain_sizes else text)
        dtype = {"float": "float32"}.get(spec.dtype.lower(), spec.dtype.lower())
        if dtype and dtype not in ITEM_BYTES:
            raise ValueError
        tensor = Tensor(name, dtype or None, constant=spec.kind == "const" or bool(spec.values))
        if spec.dims:
            items = [item for item in re.split(r"[\s,，]+|(?<=\d)x(?=\d)", spec.dims[1:-1]) if item]
            tensor.shape = tensor.true_shape = tuple(
                None if it.isidentifier() or it == "?" else int(it) for it in items
            )
            check_dims(name, tensor.shape)
        tensor.scale = float(spec.scale) if spec.scale else None
        if spec.values:
            values = tuple(map(float if "float" in dtype else int, split_numbers(spec.values)))
            if len(values) != prod(tensor.dims or ()):
                raise ValueError
            tensor.load = lambda: values
    except (ValueError, LnnkbError):
        raise UsageError(f"{text!r} is not a tensor such as int8[1,3,32,32] or int8[1,3,32,32]@32") from None
    return tensor
