"""The sliding window that convolutions and pools share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from lnnkb.reference.registry import Call
from lnnkb.reference.values import Array


@dataclass(frozen=True, slots=True)
class Window:
    """Each field has one entry per spatial axis."""

    kernel: tuple[int, ...]
    strides: tuple[int, ...]
    dilations: tuple[int, ...]
    before: tuple[int, ...]
    after: tuple[int, ...]

    @classmethod
    def of(cls, call: Call, kernel: Sequence[int]) -> Window:
        if call.attribute("auto_pad", "NOTSET") != "NOTSET":
            raise call.undefined("auto_pad is set")
        rank = len(kernel)
        pads = per_axis(call, "pads", 0, 2 * rank)
        strides, dilations = per_axis(call, "strides", 1, rank), per_axis(call, "dilations", 1, rank)
        if rank != call[0].data.ndim - 2 or min(*kernel, *strides, *dilations) < 1 or min(pads) < 0:
            raise call.undefined("its window does not fit its input")
        return cls(tuple(kernel), strides, dilations, pads[:rank], pads[rank:])

    def reach(self, axis: int, positions: int = 1) -> int:
        """How many elements that many consecutive windows span."""
        return (positions - 1) * self.strides[axis] + (self.kernel[axis] - 1) * self.dilations[axis] + 1

    def positions(self, sizes: Sequence[int], ceil_mode: bool = False) -> tuple[int, ...]:
        counts = []
        for axis, (size, stride) in enumerate(zip(sizes, self.strides, strict=True)):
            slack = self.before[axis] + size + self.after[axis] - self.reach(axis)
            count = slack // stride + 1
            # A partial window counts only if it starts before the trailing padding.
            if ceil_mode and slack % stride and count * stride < self.before[axis] + size:
                count += 1
            if count < 1:
                raise ValueError("the window is larger than the padded input")
            counts.append(count)
        return tuple(counts)

    def taps(self, positions: Sequence[int]) -> Iterator[tuple[tuple[int, ...], tuple[slice, ...]]]:
        """Each kernel element, with the slices of the padded map that it meets."""
        for tap in product(*map(range, self.kernel)):
            axes = zip(tap, self.dilations, self.strides, positions, strict=True)
            yield tap, tuple(slice(at * gap, at * gap + (n - 1) * step + 1, step) for at, gap, step, n in axes)

    def views(self, x: Array, fill: float, ceil_mode: bool = False) -> Iterator[tuple[tuple[int, ...], Array]]:
        """Each kernel element, with the elements of `x` under it in every window."""
        positions = self.positions(x.shape[2:], ceil_mode)
        widths = [
            (before, max(0, self.reach(axis, positions[axis]) - before - x.shape[2 + axis]))
            for axis, before in enumerate(self.before)
        ]
        padded = np.pad(x, [(0, 0), (0, 0), *widths], constant_values=fill)
        for tap, slices in self.taps(positions):
            index: tuple[Any, ...] = (..., *slices)
            yield tap, padded[index]


def per_axis(call: Call, name: str, default: int, count: int) -> tuple[int, ...]:
    """An attribute as `count` numbers; a shorter list repeats, as one pad per axis stands for both sides."""
    value = call.attribute(name, default)
    values = tuple(map(int, value)) if isinstance(value, tuple) else (int(value),)
    return (values * count)[:count] or (default,) * count
