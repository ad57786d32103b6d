from __future__ import annotations

from typing import Literal

from lnnkb.records.models.base import Expression, Name, Record, Source, Test
from lnnkb.records.models.chip import Link
from lnnkb.records.part import Part


class Cost(Part):
    """Cycles that grow in a straight line with the size of the job."""

    setup: int
    per_item: float = 0


class Step(Cost):
    """One call of the accelerator's library."""

    function: Literal["convolution", "depthwise", "pool", "transposed", "product", "transposition"] | None = None
    """The function in lnnkb/costs/cycles.py that counts it, where `per_item` is not enough."""


class Engine(Part):
    """The accelerator."""

    input_channels: int
    output_channels: int
    columns: int
    """The block that it computes in one cycle. The product of the three is its multiply-accumulates a cycle."""
    read_bytes: int
    write_bytes: int
    """Shared memory, in one cycle."""
    weight_buffer_bytes: int
    input_buffer_bytes: int
    """A convolution with more weights or input is computed in parts."""
    startup: int
    """The share of a convolution's set-up that only its first part pays."""
    drain: int
    """Cycles after each block of a convolution, beside one for each column of the kernel."""
    next_filters: int
    next_rows: int
    """Cycles to go on to the next output channels of a convolution, and to the next rows of a matrix product."""
    read_jump: int
    write_jump: int
    """Cycles to go on at an address that does not follow the last."""


class Work(Part):
    step: Name
    sizes: Expression
    """The number of items, or the list of the function's arguments."""
    times: Expression = "1"
    when: Test = ""


class Kernel(Part):
    """What the runtime does for a node of these operators."""

    operators: list[str]
    processor: int = 0
    """Cycles of the processor, which prepares the calls."""
    loads: Expression = "[]"
    """The bytes of each transfer of parameters from the package."""
    work: list[Work] = []
    uncounted: str = ""
    """Work for which the cycle model has no figure."""


class Transfers(Part):
    """By the byte, into or out of shared memory."""

    from_flash: Cost
    from_psram: Cost
    to_psram: Cost


class Timing(Record):
    """A platform's cycle model, from which the time of a call is estimated."""

    platform: str
    sources: list[Source]
    clock_hz: int
    clock_source: Link
    caveat: str
    """How the estimate compares with times from chips."""
    engine: Engine
    transfers: Transfers
    steps: dict[Name, Step]
    kernels: list[Kernel]
