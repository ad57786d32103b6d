"""What the packer makes of a convolution: padded weights, pieces of its outputs, and maps staged in the workspace."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from lnnkb.records.arithmetic import align, align_down, ceil_div, equal_cut, largest_divisor
from lnnkb.records.kernels.registry import plan


class Weights(NamedTuple):
    filter_bytes: int
    """The padded weights of one output channel of a dense layer."""
    depthwise_bytes: int
    passes: int
    """Within one node, the kernel takes dense weights in equal passes, each padded."""
    arranged_bytes: int
    """All weights as the package holds them, at a byte each."""


@plan
def padded_weights(
    *,
    shape: Sequence[int],
    kernel: Sequence[int],
    depthwise: bool,
    in_step: int,
    out_step: int,
    depthwise_steps: Sequence[int],
    limit: int,
) -> Weights:
    """`shape` starts with outputs and inputs. `depthwise_steps` pad the channels and the kernel's height."""
    filter_bytes = align(shape[1], in_step) * kernel[0] * kernel[1]
    depthwise_bytes = align(shape[0], depthwise_steps[0]) * align(kernel[0], depthwise_steps[1]) * kernel[1]
    passes = ceil_div(shape[0], max(align_down(limit // filter_bytes, out_step), 1))
    dense_bytes = align(ceil_div(shape[0], passes), out_step) * passes * filter_bytes
    return Weights(filter_bytes, depthwise_bytes, passes, depthwise_bytes if depthwise else dense_bytes)


class Pieces(NamedTuple):
    band_output_rows: int
    """The output rows that count towards the output limit: all, or one band's if the input exceeds a step."""
    fits_whole: bool
    piece_size: int
    """The most output channels that fit both limits; 0 if the smallest piece does not."""
    pieces: int
    even_piece: int
    """The output channels of a piece if all had the same number."""


@plan
def output_pieces(
    *,
    rows_in: int,
    out: Sequence[int],
    kernel_rows: int,
    stride: int,
    top_pad: int,
    step_rows: int,
    filter_bytes: int,
    out_step: int,
    weight_limit: int,
    output_limit: int,
    splits: bool = True,
) -> Pieces:
    """A layer whose weights or output exceed their limit becomes several, over ranges of its output channels."""
    _, channels, rows, width = map(int, out)  # a dynamic size counts at its maximum
    if rows_in > step_rows:
        rows = max((step_rows - kernel_rows - top_pad + stride) // stride, 1)
    fits = align(channels, out_step) * filter_bytes <= weight_limit and channels * rows * width <= output_limit
    size = align_down(min(weight_limit // filter_bytes, output_limit // max(rows * width, 1)), out_step)
    count = ceil_div(channels, size) if splits and size and not fits else 1
    return Pieces(rows, fits or not splits, size, count, align(channels // count, out_step))


class SequencePieces(NamedTuple):
    fits_whole: bool
    fitting_channels: int
    """The most output channels that fit both limits."""
    counted_channels: int
    """The size from which the packer works out the number of pieces."""
    pieces: int
    piece_size: int


@plan
def sequence_pieces(
    *,
    out: Sequence[int],
    filter_bytes: int,
    out_step: int,
    weight_limit: int,
    counted_limit: int,
    output_limit: int,
    splits: bool,
) -> SequencePieces:
    """`output_pieces` for one dimension. The pieces are counted with `counted_limit` in place of the weight limit."""
    _, channels, length = map(int, out)
    fits = align(channels, out_step) * filter_bytes <= weight_limit and channels * length <= output_limit
    fitting, counted = (
        align_down(min(limit // filter_bytes, output_limit // max(length, 1)), out_step)
        for limit in (weight_limit, counted_limit)
    )
    count = ceil_div(channels, counted) if splits and counted and not fits else 1
    return SequencePieces(fits or not splits, fitting, counted, count, max(fitting, align(channels // count, out_step)))


class EqualStaging(NamedTuple):
    input_map: int
    output_map: int
    band_input: int
    """The input rows of one band, unpadded."""
    band_output: int


@plan
def equal_staging(
    *,
    shape: Sequence[int],
    out: Sequence[int],
    item_bytes: int,
    kernel_rows: int,
    stride: int,
    row_bytes: int,
    limit: int,
) -> EqualStaging:
    """The bytes of whole maps and of single bands, for a kernel that copies them and cuts into equal bands."""
    bands, rows = equal_cut(shape[2], out[2], stride, kernel_rows, row_bytes, limit)
    return EqualStaging(
        input_map=prod(shape[1:]),
        output_map=prod(out[1:]) * item_bytes,
        band_input=shape[1] * rows * shape[3],
        band_output=out[1] * out[2] // bands * out[3] * item_bytes,
    )


class FullStaging(NamedTuple):
    rows_at_once: int
    """The output rows that one step gives."""
    staged_rows: int
    """The same, for an output that may have fewer."""
    step_output: int
    """The bytes of `rows_at_once`."""
    staged_window: int
    """The bytes of `staged_rows` and of the input rows under them."""


@plan
def full_staging(
    *, shape: Sequence[int], out: Sequence[int], item_bytes: int, reach: int, stride: int, step_rows: int, word: int
) -> FullStaging:
    """The bytes of one band, for a kernel that fills each step and copies the result out."""
    rows = max((step_rows - reach + stride) // stride, 1)
    staged = min(rows, out[2])
    under = shape[1] * shape[3] * ((staged - 1) * stride + reach)
    row_out = out[1] * out[3]
    return FullStaging(rows, staged, rows * row_out, align(under, word) + staged * row_out * item_bytes)


class MovedPadding(NamedTuple):
    pads_height_ahead: bool
    pads_width_ahead: bool
    moves_padding: bool
    moved_pads: Sequence[int]
    """As an iqPad takes them, for all four axes."""
    kept_pads: Sequence[int]


@plan
def moved_padding(*, sides: Sequence[int], kernel: Sequence[int], pads: Sequence[int]) -> MovedPadding:
    """On an axis that is shorter than the kernel the padding moves ahead of the layer, if it makes up for that."""
    short = (sides[0] < kernel[0], sides[1] < kernel[1])
    reaches = sides[0] + pads[0] + pads[2] >= kernel[0] and sides[1] + pads[1] + pads[3] >= kernel[1]
    top, left, bottom, right = moved = [pad if ahead else 0 for pad, ahead in zip(pads, short * 2, strict=True)]
    kept = tuple(pad - gone for pad, gone in zip(pads, moved, strict=True))
    return MovedPadding(*short, any(short) and reaches, (0, 0, top, left, 0, 0, bottom, right), kept)


class SpreadCut(NamedTuple):
    cut_rows: int
    """The input rows of each band; 0 if no cut fits."""
    cut_reach: int
    """Their height once the stride has spread them out."""


@plan
def spread_cut(
    *,
    rows_in: int,
    out: Sequence[int],
    kernel_rows: int,
    stride: int,
    pads: Sequence[int],
    extra_rows: int,
    step_rows: int,
    limit: int,
) -> SpreadCut:
    """The fewest equal bands of a transposed convolution's input that fit a step, and whose output fits `limit`."""
    most_out = limit // (out[1] * out[3])
    overlap = ceil_div(kernel_rows - 1, stride)
    # Beyond its spread input rows, the first band gives the rows of the top edge, and the last those of the bottom.
    edge = max(-pads[0], overlap * stride + (kernel_rows - 2) % stride + extra_rows - pads[2])
    most_in = min(step_rows, (most_out - 1 - edge) // stride + 1)
    is_whole = rows_in <= step_rows and out[2] <= most_out
    rows = rows_in if is_whole else largest_divisor(rows_in, min(most_in, rows_in // 2))
    return SpreadCut(rows, (rows - 1) * stride + 1)
