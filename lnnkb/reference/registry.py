"""How an operator's definition is registered, and what it is given."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from lnnkb.graph.model import Node
from lnnkb.reference.trainer import Trainer, trainer_for
from lnnkb.reference.values import DEFAULT_ROUNDING, Array, NoReferenceError, Value, rescale, saturate

_REQUIRED: Any = object()

# Linger's and Thinker's spellings of one attribute.
_SYNONYMS = (
    ("data_bits", "x_bits"),
    ("parameter_bits", "w_bits"),
    ("strides", "stride"),
    ("scale_x", "scale_i"),
    ("axis", "dim"),
)
_SPELLINGS = {name: names for names in _SYNONYMS for name in names}


@dataclass(frozen=True, slots=True)
class Call:
    """One node and the values of its inputs."""

    node: Node
    inputs: Sequence[Value | None]
    opset: int | None = None
    platform: str | None = None
    """Stands in where the node does not name the platform that it was trained for."""

    def __getitem__(self, index: int) -> Value:
        if (value := self.optional(index)) is None:
            raise self.undefined(f"input {index} is missing")
        return value

    def optional(self, index: int) -> Value | None:
        return self.inputs[index] if index < len(self.inputs) else None

    def attribute(self, name: str, default: Any = _REQUIRED) -> Any:
        for spelling in (name, *_SPELLINGS.get(name, ())):
            if spelling in self.node.attributes:
                return self.node.attributes[spelling]
        if default is _REQUIRED:
            raise self.undefined(f"attribute {name} is missing")
        return default

    def integers(self, name: str, index: int, default: Any = _REQUIRED) -> Any:
        """A list that older opsets give as an attribute, and newer ones as an input."""
        if (value := self.optional(index)) is not None:
            return tuple(int(item) for item in value.data.ravel())
        return self.attribute(name, default)

    @property
    def trainer(self) -> Trainer | None:
        return trainer_for(str(self.attribute("platform", self.platform or "")))

    @property
    def rounding(self) -> str:
        return str(self.attribute("quant_mode", DEFAULT_ROUNDING))

    @property
    def output_bits(self) -> int:
        """`o_bits`, else the width of the first input."""
        return int(self.attribute("o_bits", 8 if self[0].is_float else 8 * self[0].data.itemsize))

    def scale(self, name: str) -> float:
        scale = float(self.attribute(name))
        if not 0 < scale < np.inf:
            raise self.undefined(f"{name} is {scale}")
        return scale

    def steps(self, index: int, scale_name: str) -> tuple[Array, float]:
        """An input as int64 steps, with the scale that the node declares for it. Floats are quantized to that.

        The steps of an `unrounded` value are floats.
        """
        value, scale = self[index], self.scale(scale_name)
        if value.unrounded:
            return value.real * scale, scale
        return rescale(value.real, scale, self.rounding) if value.is_float else value.data.astype(np.int64), scale

    def real(self, index: int = 0, scale_name: str = "scale_x") -> Array:
        steps, scale = self.steps(index, scale_name)
        return steps / scale

    def bias(self, index: int, scale: float) -> Array:
        """An optional bias as int64 steps of the accumulator's scale."""
        if (value := self.optional(index)) is None:
            return np.zeros(1, np.int64)
        return rescale(value.real, scale, self.rounding) if value.is_float else value.data.astype(np.int64)

    def output(self, steps: Array, scale: float = 1.0, bits: int | None = None) -> Value:
        """Round a result held at `scale` (1 for real numbers) to `scale_o`, and saturate it."""
        scale_o = self.scale("scale_o")
        rounded = rescale(np.asarray(steps), scale_o / scale, self.rounding)
        return Value(saturate(rounded, bits or self.output_bits), scale_o)

    def undefined(self, reason: str) -> NoReferenceError:
        return NoReferenceError(f"no reference for {self.node.op_type} node {self.node.name!r}: {reason}")


Compute = Callable[[Call], Value | Sequence[Value]]
_Compute = TypeVar("_Compute", bound=Compute)


@dataclass(frozen=True, slots=True)
class Definition:
    compute: Compute
    moves: bool
    """Its outputs only rearrange or select the elements of its first input."""


DEFINITIONS: dict[str, Definition] = {}


def operator(*names: str, moves: bool = False) -> Callable[[_Compute], _Compute]:
    def register(compute: _Compute) -> _Compute:
        for name in names:
            if name in DEFINITIONS:
                raise ValueError(f"{name} has two reference definitions")
            DEFINITIONS[name] = Definition(compute, moves)
        return compute

    return register
