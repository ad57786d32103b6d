"""Convolutions, pools and resampling."""

from typing import Any

from lnnkb.graph.model import Tensor
from lnnkb.queries.builders.application import Application, builder

_PAD_MODES = {"constant": "constant", "reflect": "reflect", "replicate": "edge", "circular": "wrap"}


@builder
def convolution(layer: Application) -> Tensor:
    axes, groups = layer.constants["axes"], layer.whole("groups")
    layer.require_input([axes + 2], "in_channels")
    ins, outs, kernel = layer.whole("in_channels"), layer.whole("out_channels"), layer.sizes("kernel_size", axes)
    if ins % groups or outs % groups:
        layer.refuse("in_channels and out_channels must be divisible by groups")
    transposed = layer.constants["op"] == "ConvTranspose"
    weights = layer.weights("weight", *((ins, outs // groups) if transposed else (outs, ins // groups)), *kernel)
    bias = [layer.weights("bias", outs)] if layer.arguments["bias"] else []
    window, x = _window(layer, kernel), layer.x
    if transposed:
        window["output_padding"] = layer.sizes("output_padding", axes, 0)
    if (mode := layer.arguments["padding_mode"]) != "zeros" and any(pads := window.get("pads", ())):
        x, window["pads"] = _padded(layer, pads[:axes], pads[axes:], mode), (0,) * 2 * axes
    return layer.add(layer.constants["op"], x, weights, *bias, **window)


@builder
def convolution_by_function(layer: Application) -> Tensor:
    """Linger quantizes no such call, so the size of its weights does not matter."""
    axes = layer.constants["axes"]
    layer.require_input([axes + 2])
    weights = layer.weights("weight", layer.dims[1], layer.dims[1] // layer.whole("groups"), *(1,) * axes)
    return layer.add(layer.constants["op"], layer.x, weights, **_window(layer, (1,) * axes))


def _window(layer: Application, kernel: tuple[int, ...]) -> dict[str, Any]:
    axes, padding = len(kernel), layer.arguments["padding"]
    window = {
        "kernel_shape": kernel,
        "strides": layer.sizes("stride", axes),
        "dilations": layer.sizes("dilation", axes),
        "group": layer.whole("groups"),
    }
    if padding in ("same", "valid"):
        # Linger stops on either word.
        return {**window, "auto_pad": "SAME_UPPER"}
    return {**window, "pads": layer.sizes("padding", axes, 0) * 2}


@builder
def pool(layer: Application) -> Tensor:
    axes, given = layer.constants["axes"], layer.arguments
    layer.require_input([axes + 2])
    kernel, pads = layer.sizes("kernel_size", axes), layer.sizes("padding", axes, 0)
    if any(2 * amount > size for amount, size in zip(pads, kernel, strict=True)):
        layer.refuse("the padding must be at most half the kernel")
    attributes: dict[str, Any] = {
        "kernel_shape": kernel,
        "strides": layer.sizes("stride", axes) if given["stride"] else kernel,
        "pads": pads * 2,
        "ceil_mode": int(bool(given["ceil_mode"])),
    }
    if "dilation" in given:
        attributes["dilations"] = layer.sizes("dilation", axes)
    else:
        attributes["count_include_pad"] = int(bool(given["count_include_pad"]))
    if given.get("divisor_override") is not None:
        attributes["divisor_override"] = layer.whole("divisor_override")
    return layer.add_several(layer.constants["op"], [layer.x], attributes, 1 + bool(given.get("return_indices")))[0]


@builder
def adaptive_pool(layer: Application) -> Tensor:
    axes = layer.constants["axes"]
    layer.require_input([axes + 2])
    sizes = layer.sizes("output_size", axes)
    if set(sizes) == {1}:
        return layer.add(layer.constants["whole"], layer.x)
    if any(side % size for side, size in zip(layer.dims[2:], sizes, strict=True)):
        layer.marks.add("uneven")
    strides = tuple(max(side // size, 1) for side, size in zip(layer.dims[2:], sizes, strict=True))
    kernel = tuple(max(side - (n - 1) * step, 1) for side, n, step in zip(layer.dims[2:], sizes, strides, strict=True))
    return layer.add(layer.constants["op"], layer.x, kernel_shape=kernel, strides=strides)


@builder
def pad(layer: Application) -> Tensor:
    axes = layer.constants.get("axes")
    amounts = layer.sizes("padding", 2 * axes, 0) if axes else layer.sizes("pad", least=0)
    if len(amounts) % 2 or len(amounts) > 2 * len(layer.dims):
        layer.refuse("the padding must be two numbers for each of the input's last dimensions")
    if not (mode := layer.constants.get("mode") or layer.arguments["mode"]):
        layer.marks.add("no-mode")
    # PyTorch lists the last axis first.
    return _padded(layer, amounts[-2::-2], amounts[::-2], mode or "constant")


def _padded(layer: Application, before: tuple[int, ...], after: tuple[int, ...], mode: Any) -> Tensor:
    if mode not in _PAD_MODES:
        layer.refuse(f"{mode!r} is not a mode of padding")
    others = (0,) * (len(layer.dims) - len(before))
    value = layer.number("value") if layer.arguments.get("value") else 0.0
    fill = [layer.stored(value, "float32")] if mode == "constant" else []
    return layer.add("Pad", layer.x, layer.stored((*others, *before, *others, *after)), *fill, mode=_PAD_MODES[mode])


@builder
def resize(layer: Application) -> Tensor:
    layer.require_input([3, 4, 5])
    axes, factor, mode = len(layer.dims) - 2, layer.arguments["scale_factor"], str(layer.arguments["mode"])
    if (factor is None) == (layer.arguments["size"] is None):
        layer.refuse("give either size or scale_factor")
    corners = "align_corners" if layer.arguments["align_corners"] else "half_pixel"
    attributes = {
        "mode": "nearest" if mode == "nearest" else "cubic" if mode == "bicubic" else "linear",
        "coordinate_transformation_mode": "asymmetric" if mode == "nearest" else corners,
        "nearest_mode": "floor",
    }
    if factor is None:
        sizes = layer.stored((*layer.dims[:2], *layer.sizes("size", axes)))
        return layer.add("Resize", layer.x, None, None, sizes, **attributes)
    factors = factor if isinstance(factor, tuple) else (factor,) * axes
    if not all(isinstance(item, int | float) for item in factors):
        layer.refuse(f"scale_factor must be a number, not {factor!r}")
    return layer.add("Resize", layer.x, None, layer.stored((1.0, 1.0, *map(float, factors)), "float32"), **attributes)
