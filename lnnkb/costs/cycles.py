"""The cycles of the accelerator's steps that do not grow in a straight line. A cycle model gives every constant.

A convolution computes one block of output channels and columns at a time. For each position of the kernel, a block
takes one cycle for each group of input channels. A position that lies wholly on padding takes a single cycle.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from lnnkb.records.arithmetic import align, align_down, ceil_div

if TYPE_CHECKING:
    from lnnkb.records.models.timing import Engine

_Sizes = Sequence[int]


class _Axis(NamedTuple):
    size: int
    results: int
    kernel: int
    stride: int = 1
    ahead: int = 0
    behind: int = 0
    """The padding behind the data that the window's first position reaches."""


def _axes(x: _Sizes, y: _Sizes, kernel: _Sizes, strides: _Sizes, pads: _Sizes) -> tuple[_Axis, _Axis]:
    """Rows and columns. A sequence is a map of one row."""
    axes = [_Axis(1, 1, 1)]
    for index, (size, results, stride) in enumerate(zip(x[2:], y[2:], strides, strict=True)):
        ahead, behind = pads[index], pads[len(strides) + index]
        windows = (size + ahead + behind - kernel[index]) // stride + 1
        reached = max(0, windows * stride - size - ahead) if behind else 0
        axes.append(_Axis(size, results, kernel[index], stride, ahead, reached))
    return axes[-2], axes[-1]


def _falling_sum(first: int, step: int) -> int:
    """Of first, first - step, and so on, as long as they are positive."""
    count = max(0, ceil_div(first, step))
    return count * first - step * count * (count - 1) // 2


def _one_row(engine: Engine, columns: _Axis) -> tuple[int, int]:
    """For one row of results: the kernel's positions that meet data, and the cycles that compute nothing."""
    span = engine.columns * columns.stride
    kernel = columns.kernel + -columns.ahead % columns.stride  # it is widened to start on a whole stride
    slack, left = -kernel % span, ceil_div(columns.ahead, span)
    left -= left > 0 and kernel <= left * span
    right = max(0, ceil_div(columns.behind + slack - -columns.size % span, span))
    blocks = left + ceil_div(columns.size, span) - (kernel - 1) // span + right
    on_padding = span * (_falling_sum(left, 1) + _falling_sum(right, 1)) - slack * right
    return blocks * kernel - on_padding, blocks * (kernel + engine.drain) + on_padding


def _one_sweep(engine: Engine, rows: _Axis, columns: _Axis, depth: int | None) -> int:
    """One block of output channels over the whole map. `depth` counts the groups of input channels, if they mix."""
    positions, idle = _one_row(engine, columns)
    padded = _falling_sum(rows.ahead, rows.stride) + _falling_sum(rows.behind, rows.stride)
    edges = ceil_div(rows.ahead, rows.stride) + ceil_div(rows.behind, rows.stride)
    cycles = positions * ((depth or 1) * (rows.kernel * rows.results - padded) + padded) + rows.results * idle
    # The positions by which the kernel was widened are mostly skipped.
    counted = rows.results - padded + edges
    skipped = counted if depth is None else counted * (depth * rows.kernel - 1) - (depth - 1) * padded
    added = (-columns.ahead % columns.stride) * ceil_div(columns.size, engine.columns * columns.stride)
    return max(0, cycles - added * skipped) + engine.next_filters


def convolution(
    engine: Engine, setup: int, x: _Sizes, y: _Sizes, kernel: _Sizes, strides: _Sizes, pads: _Sizes
) -> float:
    """It runs once for each part of the filters that fits the weight buffer, and reads the input anew each time."""
    rows, columns = _axes(x, y, kernel, strides, pads)
    channels, blocks = align(x[1], engine.input_channels), ceil_div(y[1], engine.output_channels)
    width = align(columns.size, engine.columns * columns.stride)
    block_bytes = engine.output_channels * channels * rows.kernel * columns.kernel
    parts = ceil_div(blocks * block_bytes, max(block_bytes, align_down(engine.weight_buffer_bytes, block_bytes)))
    bands = ceil_div(rows.size, max(1, engine.input_buffer_bytes // (channels * width)))
    restart = setup - engine.startup
    part = restart + channels * rows.size * ceil_div(width, engine.read_bytes)
    part += bands * restart + engine.read_jump * x[1] if bands > 1 else 0
    sweep = _one_sweep(engine, rows, columns, channels // engine.input_channels)
    return engine.startup + parts * part + blocks * (block_bytes / engine.read_bytes + sweep)


def pool(engine: Engine, setup: int, x: _Sizes, y: _Sizes, kernel: _Sizes, strides: _Sizes, pads: _Sizes) -> float:
    rows, columns = _axes(x, y, kernel, strides, pads)
    blocks, width = ceil_div(x[1], engine.output_channels), align(columns.size, engine.columns * columns.stride)
    reading = engine.output_channels * rows.size * width / engine.read_bytes
    return setup + blocks * (reading + _one_sweep(engine, rows, columns, None))


def depthwise(engine: Engine, setup: int, x: _Sizes, y: _Sizes, kernel: _Sizes, strides: _Sizes, pads: _Sizes) -> float:
    """A pool that reads weights."""
    rows, columns = _axes(x, y, kernel, strides, pads)
    weights = align(x[1], engine.output_channels) * rows.kernel * columns.kernel
    return pool(engine, setup, x, y, kernel, strides, pads) + weights / engine.read_bytes


def transposed(engine: Engine, setup: int, x: _Sizes, y: _Sizes, kernel: _Sizes, strides: _Sizes) -> float:
    """A convolution over the input spread out with zeros. A row of zeros costs as little as padding."""
    depth, blocks = ceil_div(x[1], engine.input_channels), ceil_div(y[1], engine.output_channels)
    positions, idle = _one_row(engine, _Axis(y[3] + kernel[1] - 1, y[3], kernel[1]))
    with_data = min(x[2], y[2]) * kernel[0]
    sweep = positions * (y[2] * kernel[0] + (depth - 1) * with_data) + y[2] * idle + engine.next_filters
    values = x[2] * align(x[3], engine.columns * strides[1]) + blocks * engine.output_channels * kernel[0] * kernel[1]
    return setup + depth * engine.input_channels * values / engine.read_bytes + blocks * sweep


def product(engine: Engine, setup: int, rows: int, inner: int, columns: int, result_bytes: int) -> float:
    """Both matrices are read first. The results are written while the next are computed."""
    row_blocks, column_blocks = ceil_div(rows, engine.output_channels), ceil_div(columns, engine.columns)
    rows, columns = row_blocks * engine.output_channels, column_blocks * engine.columns
    depth = ceil_div(inner, engine.input_channels)
    reading = (rows + columns) * depth * engine.input_channels / engine.read_bytes
    computing = row_blocks * (column_blocks * depth + engine.next_rows)
    return setup + reading + max(computing, rows * columns * result_bytes / engine.write_bytes)


def transposition(engine: Engine, setup: int, rows: int, columns: int, item_bytes: int) -> float:
    """Two ports each take a row at a time, for reading and then for writing."""
    reading = ceil_div(rows, 2) * (engine.read_jump + ceil_div(columns * item_bytes, engine.read_bytes))
    writing = ceil_div(columns, 2) * (engine.write_jump + ceil_div(rows * item_bytes, engine.read_bytes))
    return setup + reading + writing


COUNTS: dict[str, Callable[..., float]] = {
    function.__name__: function for function in (convolution, pool, depthwise, transposed, product, transposition)
}
