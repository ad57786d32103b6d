"""Convolutions, pools and resampling."""

from math import prod
from typing import Any

from lnnkb.calls.call import LARGEST_SIZE, Call, builder
from lnnkb.calls.geometry import per_axis, window_for
from lnnkb.graph.model import Tensor, constant_tensor

_PAD_MODES = {"constant": "constant", "reflect": "reflect", "replicate": "edge", "circular": "wrap"}


@builder
def convolution(call: Call) -> Tensor:
    axes, groups = call.constants["axes"], call.whole("groups")
    call.require_input([axes + 2], "in_channels")
    ins, outs, kernel = call.whole("in_channels"), call.whole("out_channels"), call.sizes("kernel_size", axes)
    if ins % groups or outs % groups:
        call.refuse("in_channels and out_channels must be divisible by groups")
    channels = (ins, outs // groups) if call.constants["op"] == "ConvTranspose" else (outs, ins // groups)
    bias = [call.weights("bias", outs)] if call.arguments["bias"] else []
    return _convolved(call, call.weights("weight", *channels, *kernel), *bias)


@builder
def convolution_by_function(call: Call) -> Tensor:
    """Linger quantizes no such call, so the size of its weights does not matter."""
    axes = call.constants["axes"]
    call.require_input([axes + 2])
    return _convolved(call, call.weights("weight", call.dims[1], call.dims[1] // call.whole("groups"), *(1,) * axes))


def _convolved(call: Call, weights: Tensor, *bias: Tensor) -> Tensor:
    axes, given = call.constants["axes"], call.arguments
    for name in ("stride", "dilation"):
        call.sizes(name, axes)
    if given["padding"] in ("same", "valid"):
        call.marks.add("same-padding")  # Linger stops on either word
    elif any(call.sizes("padding", axes, 0)) and given.get("padding_mode", "zeros") != "zeros":
        _pad_mode(call, given["padding_mode"])
        call.marks.add("padding-mode")
    extra = {"output_padding": call.sizes("output_padding", axes, 0)} if "output_padding" in given else {}
    window = window_for((weights.dims or ())[2:], given)
    attributes = {**window.attributes(), "dilations": window.dilations, "group": call.whole("groups"), **extra}
    return call.add(call.constants["op"], call.x, weights, *bias, **attributes)


@builder
def pool(call: Call) -> Tensor:
    axes, given = call.constants["axes"], call.arguments
    call.require_input([axes + 2, *[axes + 1] * bool(call.seen)])
    kernel, pads = call.sizes("kernel_size", axes), call.sizes("padding", axes, 0)
    if any(2 * amount > size for amount, size in zip(pads, kernel, strict=True)):
        call.refuse("the padding must be at most half the kernel")
    for name in ("stride", "dilation"):
        if given.get(name):
            call.sizes(name, axes)
    window = window_for(kernel, given)
    attributes = {**window.attributes(), "ceil_mode": int(bool(given["ceil_mode"]))}
    if "dilation" not in given:
        attributes["count_include_pad"] = int(bool(given["count_include_pad"]))
    elif max(window.dilations) > 1 or axes > 2:
        attributes["dilations"] = window.dilations
    if given.get("divisor_override") is not None:
        attributes["divisor_override"] = call.whole("divisor_override")
    return call.add_several(call.constants["op"], [call.x], attributes, 1 + bool(given.get("return_indices")))[0]


@builder
def adaptive_pool(call: Call) -> Tensor:
    axes = call.constants["axes"]
    call.require_input([axes + 2])
    sizes = (call.seen[0].dims or ())[2:] if call.seen else call.sizes("output_size", axes)
    if set(sizes) == {1} and None not in per_axis(call.arguments["output_size"], axes):
        return call.add(call.constants["whole"], call.x)
    call.marks.add("adaptive")
    if any(side % size for side, size in zip(call.dims[2:], sizes, strict=True)):
        call.marks.add("uneven")
    strides = tuple(max(side // size, 1) for side, size in zip(call.dims[2:], sizes, strict=True))
    kernel = tuple(max(side - (n - 1) * step, 1) for side, n, step in zip(call.dims[2:], sizes, strides, strict=True))
    return call.add(
        call.constants["op"], call.x, kernel_shape=kernel, strides=strides, pads=(0,) * 2 * axes, ceil_mode=0
    )


@builder
def unfold(call: Call) -> Tensor:
    """The exporter looks up the rows and the columns of each window, and sorts the six axes that this gives."""
    call.require_input([4])
    call.marks.add("unfold")
    for name, least in (("dilation", 1), ("padding", 0), ("stride", 1)):
        call.sizes(name, 2, least)
    window, x = window_for(call.sizes("kernel_size", 2), call.arguments), call.x
    x = call.add("Pad", x, call.constant((0, 0, *window.before) * 2), call.constant(0.0, "float32"), mode="constant")
    for side, axis in enumerate((2, 4)):
        reach = window.dilations[side] * (window.kernel[side] - 1) + 1
        count = ((x.dims or ())[axis] - reach) // window.strides[side] + 1
        x = call.add(
            "Gather", x, constant_tensor(f"{call.label}.{axis}", "int64", (window.kernel[side], count)), axis=axis
        )
    x = call.add("Transpose", x, perm=(0, 1, 2, 4, 3, 5))
    return call.add("Reshape", x, call.constant((call.dims[0], call.dims[1] * prod(window.kernel), -1)))


@builder
def pad(call: Call) -> Tensor:
    axes = call.constants.get("axes")
    amounts = call.sizes("padding" if axes else "pad", axes and 2 * axes, -LARGEST_SIZE)
    if len(amounts) % 2 or len(amounts) > 2 * len(call.dims):
        call.refuse("the padding must be two numbers for each of the input's last dimensions")
    if not (mode := call.constants.get("mode") or call.arguments["mode"]):
        call.marks.add("no-mode")
    mode, others = _pad_mode(call, mode or "constant"), (0,) * (len(call.dims) - len(amounts) // 2)
    value = call.number("value") if call.arguments.get("value") else 0.0
    fill = [call.constant(value, "float32")] if mode == "constant" else []
    # PyTorch lists the last axis first.
    return call.add(
        "Pad", call.x, call.constant((*others, *amounts[-2::-2], *others, *amounts[::-2])), *fill, mode=mode
    )


def _pad_mode(call: Call, mode: Any) -> str:
    if not isinstance(mode, str) or mode not in _PAD_MODES:
        call.refuse(f"{mode!r} is not a mode of padding")
    return _PAD_MODES[mode]


@builder
def resize(call: Call) -> Tensor:
    call.require_input([3, 4, 5])
    axes, factor, mode = len(call.dims) - 2, call.arguments["scale_factor"], str(call.arguments["mode"])
    if (factor is None) == (call.arguments["size"] is None):
        call.refuse("give either size or scale_factor")
    corners = "align_corners" if call.arguments["align_corners"] else "half_pixel"
    attributes = {
        "mode": "nearest" if mode == "nearest" else "cubic" if mode == "bicubic" else "linear",
        "coordinate_transformation_mode": "asymmetric" if mode == "nearest" else corners,
        "nearest_mode": "floor",
    }
    nothing = call.constant((), "float32")
    if factor is None:
        sizes = call.constant((*call.dims[:2], *call.sizes("size", axes)))
        return call.add("Resize", call.x, nothing, nothing, sizes, **attributes)
    factors = factor if isinstance(factor, tuple) else (factor,) * axes
    if not all(isinstance(item, int | float) for item in factors):
        call.refuse(f"scale_factor must be a number, not {factor!r}")
    return call.add("Resize", call.x, nothing, call.constant((1.0, 1.0, *map(float, factors)), "float32"), **attributes)
