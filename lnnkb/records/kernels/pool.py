"""The windows of pools, and the sums that an average keeps in the workspace."""

from collections.abc import Sequence
from typing import NamedTuple

from lnnkb.records.arithmetic import align
from lnnkb.records.kernels.registry import plan

_SUM_BYTES = 4


class Span(NamedTuple):
    spans_height: bool
    spans_width: bool
    is_global: bool
    slides: bool
    """Whether the window moves along both axes. The packer checks few other windows."""


@plan
def window_span(*, shape: Sequence[int], kernel: Sequence[int], pads: Sequence[int]) -> Span:
    """Along which axes the window covers the padded map."""
    height, width = (kernel[axis] == shape[axis + 2] + pads[axis] + pads[axis + 2] for axis in (0, 1))
    return Span(height, width, is_global=height and width, slides=not (height or width))


@plan
def floored_shape(
    *, shape: Sequence[int], kernel: Sequence[int], strides: Sequence[int], pads: Sequence[int]
) -> Sequence[int]:
    """The shape of a pool's output without dilation, where a window that does not fit is dropped."""
    sides = ((shape[axis + 2] + pads[axis] + pads[axis + 2] - kernel[axis]) // strides[axis] + 1 for axis in (0, 1))
    return (*shape[:2], *sides)


@plan
def average_workspace(*, sums: int, ones: int, divides: bool, sum_bytes: int = _SUM_BYTES) -> int:
    """What the packer reserves: the sums, or a global pool's vector of `ones` in their place, and their divisors."""
    if divides:
        return max(ones, _SUM_BYTES * sums) + _SUM_BYTES * sums
    return max(ones, _SUM_BYTES * sums) if ones else sum_bytes * sums


@plan
def narrow_step_workspace(*, sums: int, ones: int, divides: bool, whole_input: int) -> int:
    """For the `sums` of one step, which are 16 bits wide unless they are divided.

    `whole_input` is the size of the input if a global pool takes it in one step, and otherwise 0.
    """
    if divides:
        return max(whole_input, sums) + sums
    return max(ones, sums if ones and not whole_input else sums // 2)


@plan
def wide_step_workspace(*, sums: int, ones: int, divides: bool, staged_output: int) -> int:
    """For the 32-bit `sums` of one step. Their divisors take the place of a global pool's vector of `ones`."""
    return max(align(ones, _SUM_BYTES), sums if divides else 0) + sums + staged_output


@plan
def copied_step_workspace(*, sums: int, ones: int, divides: bool, staged_input: int, output_shared: bool) -> int:
    """As `wide_step_workspace`, with room of their own for the divisors, the quotients and the `ones` or the input."""
    output = 0 if output_shared else sums // _SUM_BYTES
    return sums * (3 if divides else 1) + output + align(ones or staged_input, _SUM_BYTES)


class AverageScratch(NamedTuple):
    scratch_bytes: int
    """How far into the workspace the kernel writes."""
    untouched_bytes: int
    """How much of that, from the start, it leaves alone or has been given."""


@plan
def wide_average_scratch(*, means: int, ones: int, divides: bool) -> AverageScratch:
    """A kernel with 32-bit sums. A global pool multiplies by a vector of `ones`; a sliding one has none."""
    if divides:
        return AverageScratch(max(ones, 2 * _SUM_BYTES * means), 0)
    return AverageScratch(ones + _SUM_BYTES * means, 0)


@plan
def narrow_average_scratch(*, means: int, ones: int, divides: bool, in_groups: bool, given: int) -> AverageScratch:
    """A kernel that shifts 16-bit sums. A global pool that divides puts its sums a whole input's length in."""
    if not divides:
        return AverageScratch(max(ones, (_SUM_BYTES if ones and in_groups else 2) * means), 0)
    if not ones or in_groups:
        return wide_average_scratch(means=means, ones=ones, divides=True)
    gap = means * max(ones, _SUM_BYTES)
    return AverageScratch(gap + _SUM_BYTES * means, gap if max(ones, _SUM_BYTES * means) <= given else 0)
