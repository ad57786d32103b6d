"""The geometry of a convolution or a pool, with one number for each axis."""

from __future__ import annotations

from dataclasses import dataclass

from lnnkb.torch.program import Call
from lnnkb.torch.signatures import per_axis

Numbers = tuple[int, ...]


@dataclass(frozen=True)
class Geometry:
    kernel: Numbers
    strides: Numbers
    dilations: Numbers
    before: Numbers
    after: Numbers
    output_padding: Numbers


def window_of(call: Call) -> Geometry:
    count = int(call.name[-2])
    is_pool = "pool" in call.name
    kernel = per_axis(call["kernel_size"], count) if is_pool else call["weight"].shape[2:]
    strides = per_axis(call["stride"] or kernel, count)
    dilations = per_axis(1 if call.name.startswith("avg") else call["dilation"], count)
    if call["padding"] == "same":
        reach = [step * (side - 1) for side, step in zip(kernel, dilations, strict=True)]
        before, after = tuple(total // 2 for total in reach), tuple(total - total // 2 for total in reach)
    else:
        before = after = per_axis(0 if call["padding"] == "valid" else call["padding"], count)
    extra = per_axis(call["output_padding"] if "transpose" in call.name else 0, count)
    return Geometry(kernel, strides, dilations, before, after, extra)
