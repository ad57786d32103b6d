"""A model's costs, layer by layer. The JSON form is a stable contract: fields may be added, never removed."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import prod
from typing import Any

from lnnkb.engine.report import FORMAT_VERSION, Buffer, MemoryUse, Verdict, as_json
from lnnkb.graph.model import ITEM_BYTES


@dataclass(slots=True)
class Layer:
    """One of the user's nodes. None stands for what cannot be told."""

    name: str
    op_type: str
    macs: int | None
    parameter_bytes: int | None
    """As exported. A tensor that several layers read counts for the first."""
    output_bytes: int | None
    output_shape: list[int] | None
    parameters_in: str | None = None
    output_in: str | None = None
    """The memory; None also where the packer removes the node."""
    share_mem: dict[str, int] | None = None
    """Bytes of shared memory in use while it runs, by kind; None where it is no step of its own."""
    cycles: int | None = None
    """Estimated as the vendor's tprofile counts: with the package in PSRAM and all tensors in shared memory."""
    flash_ms: float | None = None
    psram_ms: float | None = None
    """The estimated time with the package in each memory, and with the tensors where they are planned."""


@dataclass(slots=True)
class PackagePort:
    """An input or output as the firmware meets it."""

    name: str
    dtype: str | None
    shape: list[int] | None
    """Dynamic axes are at their maximum."""
    scale: float | None
    """An integer is its real value times this. None for real numbers, for indices, and before training."""
    bytes: int | None

    @classmethod
    def of(cls, name: str, dtype: str | None, dims: Sequence[int] | None, scale: float | None) -> PackagePort:
        shape, width = None if dims is None else [int(size) for size in dims], ITEM_BYTES.get(dtype or "")
        whole = int(scale) if scale and float(scale).is_integer() else scale
        return cls(name, dtype, shape, whole, None if shape is None or width is None else prod(shape) * width)


@dataclass(slots=True)
class Totals:
    macs: int | None
    parameter_bytes: int | None
    share_mem_bytes: int | None
    psram_bytes: int | None
    packed_parameter_bytes: int | None
    """Padded and arranged, as the package holds them."""
    milliseconds: float | None = None
    """The estimated time of a call. None unless every layer has one."""


@dataclass(slots=True)
class Peak:
    """The step at which most shared memory is in use."""

    layer: str
    bytes: int
    buffers: list[Buffer]
    """The largest, in falling order."""


@dataclass(slots=True)
class TimeEstimate:
    """What the platform's cycle model gives for one call. It can rule a model out, and is never a promise."""

    cycles: int | None
    """The sum over the layers. Like the other figures, it is None where nothing can be estimated."""
    detail: str
    commands: list[str] = field(default_factory=list)
    """Empty: no program is run for it."""
    macs_share: float | None = None
    """The part of the model's MACs that lies in the layers with a figure."""
    left_out: list[str] = field(default_factory=list)
    """The layers for which it has no figure."""
    milliseconds: float | None = None
    package_in: str | None = None
    """The memory for which `milliseconds` and `parts` hold: `flash` if the budget says so, else `psram`."""
    flash_ms: float | None = None
    psram_ms: float | None = None
    clock_hz: int | None = None
    parts: dict[str, float] = field(default_factory=dict)
    """Milliseconds for `compute`, `processor`, `parameters` and `staging`."""


@dataclass(slots=True)
class Profile:
    model: str
    platform: str
    toolchain: str
    verdict: Verdict
    totals: Totals
    layers: list[Layer]
    inputs: list[PackagePort]
    outputs: list[PackagePort]
    memory: MemoryUse | None = None
    peak: Peak | None = None
    time: TimeEstimate | None = None
    notes: list[str] = field(default_factory=list)

    def cycles_csv(self) -> str:
        table = io.StringIO()
        rows = [(layer.name, layer.cycles) for layer in self.layers if layer.cycles]
        csv.writer(table, lineterminator="\n").writerows([("op_name", "op_cycles"), *rows])
        return table.getvalue()

    def to_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **as_json(self)}
