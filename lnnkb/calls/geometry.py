"""What PyTorch's arguments mean for axes and windows. The builders and the adaptations both ask here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

Numbers = tuple[int, ...]


def per_axis(argument: Any, count: int) -> tuple[Any, ...]:
    """One number for each axis, where PyTorch also takes one for all."""
    numbers = tuple(argument) if isinstance(argument, tuple | list) else (argument,)
    if len(numbers) == 1:
        numbers = per_axis(numbers[0], count) if isinstance(numbers[0], tuple) else numbers * count
    return tuple(int(number) if isinstance(number, int) else number for number in numbers)


@dataclass(frozen=True)
class Geometry:
    kernel: Numbers
    strides: Numbers
    dilations: Numbers
    before: Numbers
    after: Numbers
    output_padding: Numbers

    def attributes(self) -> dict[str, Any]:
        return {"kernel_shape": self.kernel, "strides": self.strides, "pads": (*self.before, *self.after)}


def window_for(kernel: Numbers, arguments: Mapping[str, Any]) -> Geometry:
    count, padding = len(kernel), arguments["padding"]
    strides, dilations = per_axis(arguments["stride"] or kernel, count), per_axis(arguments.get("dilation") or 1, count)
    if padding == "same":
        reach = [step * (side - 1) for side, step in zip(kernel, dilations, strict=True)]
        before, after = tuple(total // 2 for total in reach), tuple(total - total // 2 for total in reach)
    else:
        before = after = per_axis(0 if padding == "valid" else padding, count)
    return Geometry(kernel, strides, dilations, before, after, per_axis(arguments.get("output_padding", 0), count))


def axis_order(arguments: Mapping[str, Any], rank: int) -> list[int]:
    """The permutation of permute, transpose or movedim, told by their parameters. Without any, that of `x.T`."""

    def axes(*names: str) -> list[int]:
        return [axis + rank * (axis < 0) for name in names for axis in per_axis(arguments[name], 1)]

    if "dims" in arguments:
        return axes("dims")
    if "dim0" in arguments:
        placed = dict(zip(axes("dim0", "dim1"), axes("dim1", "dim0"), strict=True))
    elif "source" in arguments:
        placed = dict(zip(axes("destination"), axes("source"), strict=False))
    else:
        return list(range(rank))[::-1]
    others = (axis for axis in range(rank) if axis not in placed.values())
    return [placed[axis] if axis in placed else next(others, rank) for axis in range(rank)]


def reduced_axes(dim: Any, rank: int) -> list[int]:
    return sorted(axis + rank * (axis < 0) for axis in (range(rank) if dim is None else per_axis(dim, 1)))


def implicit_softmax_axis(rank: int) -> int:
    """What PyTorch takes where no `dim` is given."""
    return int(rank not in (0, 1, 3))
