"""How Linger approximates the functions that integers cannot compute exactly, per platform, from trainer.yaml."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import numpy as np

from lnnkb.records.yaml_data import parse_yaml
from lnnkb.reference.values import Array

_REACH = 16
"""A curve takes real numbers from minus this to just below it."""


@dataclass(frozen=True, slots=True, eq=False)
class Curve:
    """A function of fixed-point numbers, made of straight pieces."""

    input_bits: int
    """The bits behind the point, as `output_bits` are."""
    output_bits: int
    shift: int
    pieces: Array
    beyond: Literal["saturates", "undefined"] = "saturates"
    """What an input beyond the curve's reach does. An undefined one overflows, and so depends on the processor."""

    @property
    def input_scale(self) -> float:
        return float(1 << self.input_bits)

    @property
    def output_scale(self) -> float:
        return float(1 << self.output_bits)

    def clip(self, x: Array) -> Array:
        limit = _REACH << self.input_bits
        return np.asarray(np.clip(x, -limit, limit - 1))

    def undefined_at(self, x: Array) -> Array:
        return np.asarray((x != self.clip(x)) & (self.beyond == "undefined"))

    def __call__(self, x: Array) -> Array:
        x = self.clip(x)
        starts, slopes, offsets = self.pieces.T
        piece = np.searchsorted(starts, x, "right") - 1
        return np.asarray((slopes[piece] * x + offsets[piece]) >> self.shift)


@dataclass(frozen=True, slots=True)
class Cell:
    """Where a platform's recurrent cell departs from the textbook."""

    saturates: Collection[Literal["terms", "sum", "memory"]]
    """A gate's two `terms` and their `sum` are held to the curves' reach; an LSTM's kept `memory` to 32 bits."""
    reset: Literal["before-product", "after-product", "after-rescaling"] = "after-product"
    """Where a GRU applies its reset gate: to the state, to its product with the weights, or to that at gate scale."""
    update: Literal["keeps", "admits"] = "keeps"
    """Whether an open update gate keeps a GRU's state, as in PyTorch, or admits the new one."""


@dataclass(frozen=True, slots=True)
class Trainer:
    curves: Mapping[str, Curve]
    softmax_error: float
    """The most by which a probability departs from the true one before it is rounded, as a share of it."""
    lstm: Cell
    gru: Cell


@cache
def _measurements() -> Any:
    return parse_yaml(files(__package__).joinpath("trainer.yaml").read_text("utf-8"))


@cache
def trainer_for(platform: str) -> Trainer | None:
    """None for a platform on which Linger was not measured."""
    if (written := _measurements()["platforms"].get(platform.lower())) is None:
        return None
    curves = {}
    for function, name in written["curves"].items():
        fields = _measurements()["curves"][name]
        curves[function] = Curve(**{**fields, "pieces": np.array(fields["pieces"], np.int64)})
    return Trainer(curves, written["softmax_error"], Cell(**written["lstm"]), Cell(**written["gru"]))


def halves_go_towards_zero(area: int) -> bool | None:
    """How an average over `area` elements, which is no power of two, rounds an exact half. None if not measured."""
    odd_factor, measured = area // (area & -area), _measurements()["average"]
    return odd_factor in measured["halves_towards_zero"] if odd_factor <= measured["largest_odd_factor"] else None
