"""How linear layers and matrix products are cut and staged."""

from typing import NamedTuple

from lnnkb.records.arithmetic import align, align_down, ceil_div
from lnnkb.records.kernels.registry import plan


class OutputPieces(NamedTuple):
    most_outputs: int
    """The most outputs whose weights fit the limit. At 0 the packer searches for ever."""
    pieces: int
    piece_size: int


@plan
def linear_pieces(*, outputs: int, row_bytes: int, limit: int, step: int, aligned: bool) -> OutputPieces:
    """The fewest pieces whose weights fit, with outputs padded to `step`. Unless `aligned`, they share out evenly."""
    most = align_down(limit // row_bytes, step)
    count = ceil_div(outputs, most) if most else 1
    size = align(ceil_div(outputs, count), step if aligned else 1)
    return OutputPieces(most, ceil_div(outputs, size), size)


@plan
def linear_row_pieces(*, rows: int, features: int, limit: int, row_step: int, feature_step: int) -> int:
    """Into how many ranges the packer cuts the input's rows. It pads the features only to decide whether to."""
    if align(rows, row_step) * align(features, feature_step) <= limit:
        return 1
    return max(2, ceil_div(rows, max(align_down(limit // features, row_step), 1)))


@plan
def rows_per_product(*, rows: int, row_bytes: int, limit: int, step: int) -> int:
    """The rows of each of the fewest equal parts that fit the accelerator's left operand."""
    return ceil_div(rows, ceil_div(rows, align_down(limit // row_bytes, step)))


@plan
def product_staging(*, rows: int, inner: int, columns: int, input_shared: bool, output_shared: bool) -> int:
    """Workspace through which one part of a product passes on its way from or to PSRAM."""
    if input_shared:
        return 0 if output_shared else rows * columns
    return rows * (inner if output_shared else max(inner, columns) + 4 * columns)


@plan
def aligned_staging(
    *, rows: int, inner: int, columns: int, input_shared: bool, output_shared: bool, biased: bool
) -> int:
    """As `product_staging`, with each area aligned to a word. Only a layer with a bias keeps 32-bit sums."""
    source, result = 0 if input_shared else rows * inner, 0 if output_shared else rows * columns
    return align(max(source, result), 4) + 4 * rows * columns if biased else align(source, 4) + result


@plan
def transposed_staging(*, source: int, result: int, in_parts: bool, output_shared: bool, widened: int = 0) -> int:
    """Workspace of a kernel that multiplies by the transposed input, and transposes the result back.

    `source` and `result` are their bytes. A result that is transposed `in_parts` cannot be so in place. `widened`
    bytes lie behind the input while it is made wider, where the result lies later.
    """
    behind = max(result, widened)
    if output_shared:
        return source + (behind if in_parts else 0)
    return (max(source, result) if in_parts else source) + behind


@plan
def copied_staging(*, source: int, result: int, in_parts: bool, input_shared: bool, output_shared: bool) -> int:
    """As `transposed_staging`, with room for a copy of the input. In one part, none is kept for the result."""
    if not in_parts:
        return 2 * source
    larger = max(source, result)
    return (source if output_shared else larger) + (result if input_shared else larger)
