"""Tensor values, and the fixed-point arithmetic that every quantized operator is defined by."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import frexp
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lnnkb.errors import LnnkbError

Array = NDArray[Any]

DEFAULT_ROUNDING = "floor_add"
_ROUNDINGS: dict[str, Callable[[Array], Array]] = {
    "floor_add": lambda steps: np.floor(steps + 0.5),
    "floor": np.floor,
    "ceil": np.ceil,
    "round": np.rint,
}


class NoReferenceError(LnnkbError):
    """The reference cannot say what a graph computes."""


@dataclass(frozen=True, slots=True, eq=False)
class Doubt:
    """How far each element of a result may be from what the trainer computes, and why that is not known better."""

    steps: Array
    reason: str


@dataclass(frozen=True, slots=True, eq=False)
class Value:
    data: Array
    scale: float | None = None
    """Integer steps per real unit; None for floats and for plain integers such as indices."""
    dequantized: bool = False
    """The graph holds it as floats. The steps are kept, because the packer drops Quant and Dequant at the edges."""
    unrounded: bool = False
    """Real numbers that the next layer trained on as they are, though the graph declares a scale for them."""
    doubt: Doubt | None = None
    """Only on a result as its operator's definition gives it; the interpreter takes it off."""

    @property
    def real(self) -> Array:
        real: Array = self.data.astype(np.float64) / (self.scale or 1.0)
        return real

    @property
    def is_float(self) -> bool:
        return self.dequantized or self.data.dtype.kind == "f"

    def holding(self, data: Array) -> Value:
        """Other elements of the same type and scale."""
        return replace(self, data=np.asarray(data, self.data.dtype))

    def within(self, steps: Array | int, reason: str) -> Value:
        """The same elements, each known only to `steps`."""
        each = np.broadcast_to(np.asarray(steps, np.int64), self.data.shape)
        return replace(self, doubt=Doubt(each, reason)) if each.any() else self

    def between(self, low: Value, high: Value, reason: str) -> Value:
        data = self.data.astype(np.int64)
        return self.within(np.maximum(np.abs(data - low.data), np.abs(data - high.data)), reason)


def integer_type(bits: int) -> np.dtype[Any]:
    """The narrowest signed type that holds `bits`."""
    if not 1 < bits <= 32:
        raise NoReferenceError(f"no reference for {bits}-bit values")
    return np.dtype(np.int8 if bits <= 8 else np.int16 if bits <= 16 else np.int32)


def saturate(steps: Array, bits: int) -> Array:
    dtype = integer_type(bits)
    return np.asarray(np.clip(steps, -(2 ** (bits - 1)), 2 ** (bits - 1) - 1)).astype(dtype)


def rescale(steps: Array, factor: float, rounding: str = DEFAULT_ROUNDING) -> Array:
    """`steps * factor`, rounded to int64 and not saturated."""
    if rounding not in _ROUNDINGS:
        raise NoReferenceError(f"no reference for rounding mode {rounding!r}")
    mantissa, exponent = frexp(factor)
    shift = 1 - exponent
    # A product of two int32 values has more digits than a float64, so powers of two stay in integers.
    if steps.dtype.kind == "i" and mantissa == 0.5 and 0 < shift < 62 and rounding != "round":
        nudge = {"floor_add": 1 << (shift - 1), "floor": 0, "ceil": (1 << shift) - 1}[rounding]
        return np.asarray((steps.astype(np.int64) + nudge) >> shift)
    rounded = _ROUNDINGS[rounding](np.nan_to_num(steps.astype(np.float64) * factor))
    return np.asarray(np.clip(rounded, -(2.0**61), 2.0**61)).astype(np.int64)


def single_precision(real: Array) -> Value:
    """A float result as PyTorch holds it. A double's extra digits would tip exact halves at the next Quant."""
    real = np.asarray(real)
    return Value(real.astype(np.float32).astype(np.float64) if real.dtype.kind == "f" else real)


def quantize(real: Array, scale: float, bits: int, rounding: str = DEFAULT_ROUNDING) -> Value:
    return Value(saturate(rescale(real, scale, rounding), bits), scale)
