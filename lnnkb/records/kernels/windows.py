"""How a map passes under a sliding window. The accelerator holds only some of its rows at a time: one step.

Shapes are (batch, channels, height, width), and pads (top, left, bottom, right).
"""

from collections.abc import Sequence
from typing import NamedTuple

from lnnkb.records.arithmetic import align, largest_divisor
from lnnkb.records.kernels.registry import plan


class LayoutBands(NamedTuple):
    layout_row_bytes: int
    """The rows under one window."""
    layout_column_bytes: int
    """The columns under one window."""


@plan
def layout_bands(
    *, shape: Sequence[int], kernel: Sequence[int], strides: Sequence[int], channel_step: int, side_step: int
) -> LayoutBands:
    """What the packer compares when it chooses between a map and its transpose."""
    channels = align(shape[1], channel_step)
    return LayoutBands(
        layout_row_bytes=channels * align(shape[3], side_step * strides[1]) * kernel[0],
        layout_column_bytes=channels * align(shape[2], side_step * strides[0]) * kernel[1],
    )


class InputRows(NamedTuple):
    row_bytes: int
    """One row of all channels, with channels and width padded."""
    band_bytes: int
    """As many rows as the kernel is high."""
    input_bytes: int
    step_rows: int
    """The rows that fit one step."""


@plan
def input_rows(
    *,
    shape: Sequence[int],
    kernel: Sequence[int],
    strides: Sequence[int],
    channel_step: int,
    width_step: int,
    limit: int,
) -> InputRows:
    """The input as the accelerator stores it."""
    row_bytes = align(shape[1], channel_step) * align(shape[3], width_step * strides[1])
    return InputRows(row_bytes, row_bytes * kernel[0], row_bytes * shape[2], limit // int(row_bytes))


class RowBands(NamedTuple):
    fits_step: bool
    banded: bool
    """Whether the kernel cuts the map."""
    band: int
    """The output rows of one band; 0 if no cut fits."""
    last_band: int


@plan
def equal_bands(*, rows_in: int, rows_out: int, reach: int, stride: int, step_rows: int) -> RowBands:
    """A map that exceeds one step is cut into the fewest bands of one height."""
    fits_step = rows_in <= step_rows
    band = largest_divisor(rows_out, min((step_rows - reach) // stride + 1, rows_out // 2))
    return RowBands(fits_step, not fits_step, band, last_band=band)


@plan
def full_bands(*, rows_in: int, rows_out: int, reach: int, stride: int, step_rows: int, top_pad: int = 0) -> RowBands:
    """Each band is as high as a step allows, and the last takes the rest. Some kernels keep room for `top_pad`."""
    fits_step = rows_in + min(top_pad, 1) <= step_rows
    band = max((step_rows - reach - top_pad) // stride + 1, 1)
    return RowBands(fits_step, not fits_step and rows_out > band, band, last_band=(rows_out - 1) % band + 1)
