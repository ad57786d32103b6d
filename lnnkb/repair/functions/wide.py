"""Repairs of layers whose smallest band of rows is too large for the kernels, or whose kernel is."""

from itertools import product

import numpy as np

from lnnkb.graph.model import Tensor
from lnnkb.repair import blocks
from lnnkb.repair.functions.registry import edit
from lnnkb.repair.site import Site, require

_WINDOW = ("kernel_shape", "strides", "pads", "dilations", "group")


@edit
def pool_by_channels(site: Site) -> None:
    channels = site.fixed_dims(site.x)[1]
    require(channels > 1, "it has one channel")
    halves = (range(channels // 2), range(channels // 2, channels))
    pooled = [site.repeat(site.node, blocks.take(site, site.x, 1, half))[0] for half in halves]
    site.replace(site.y, blocks.join(site, pooled, 1))


@edit
def cut_into_strips(site: Site) -> None:
    """The left and the right half of the output, each from the columns that it reads."""
    width, columns = site.fixed_dims(site.x)[3], site.dims(site.y)[3]
    require(columns > 1 and width > site.constants["narrowest"], "its map is as narrow as a band can be")
    top, left, bottom, _ = site.attribute("pads")
    reach = (site.attribute("kernel_shape")[1] - 1) * site.attribute("dilations")[1] + 1
    stride, strips = site.attribute("strides")[1], []
    for first, last in ((0, columns // 2), (columns // 2, columns)):
        start, end = first * stride - left, (last - 1) * stride + reach - left
        require(start < width and end > 0, "a strip would hold nothing but padding")
        strip = blocks.take(site, site.x, 3, range(max(start, 0), min(end, width)))
        pads = (top, max(-start, 0), bottom, max(end - width, 0))
        strips.append(site.repeat(site.node, strip, *blocks.own_copies(site), pads=pads)[0])
    site.replace(site.y, blocks.join(site, strips, 3))


@edit
def convolution_as_linear(site: Site) -> None:
    """Each position's window becomes one row, and the kernel a matrix; taps that only meet padding are left out."""
    batch, channels, *sizes = site.fixed_dims(site.x)
    weights, outputs = site.array(site.input(1)), site.dims(site.y)[2:]
    require(batch == 1 and site.attribute("group") == 1, "it has several samples or groups")
    pads, strides, gaps = (site.attribute(name) for name in ("pads", "strides", "dilations"))
    # By axis and tap, the row or column that each output reads.
    reads = [
        {tap: np.arange(outputs[axis]) * strides[axis] + tap * gaps[axis] - pads[axis] for tap in range(side)}
        for axis, side in enumerate(weights.shape[2:])
    ]
    taps = [
        [tap for tap, at in own.items() if ((at >= 0) & (at < sizes[axis])).any()] for axis, own in enumerate(reads)
    ]
    pixels, positions = sizes[0] * sizes[1], []
    for row, column in product(*map(range, outputs)):
        for down, across in product(*taps):
            y, x = reads[0][down][row], reads[1][across][column]
            positions.append(y * sizes[1] + x if 0 <= y < sizes[0] and 0 <= x < sizes[1] else pixels)
    require(0 < len(positions) * channels <= site.constants["most_elements"], "its windows would take too much memory")
    rows = _transposed(site, site.x, channels, pixels)
    rows = blocks.take(site, blocks.pad(site, rows, 1, 0, int(pixels in positions)), 1, positions)
    rows = blocks.reshape(site, rows, (outputs[0] * outputs[1], len(taps[0]) * len(taps[1]) * channels))
    matrix = weights[:, :, taps[0]][:, :, :, taps[1]].transpose(0, 2, 3, 1).reshape(len(weights), -1)
    attributes = {name: value for name, value in site.node.attributes.items() if name not in _WINDOW}
    bias = blocks.own_copies(site, 2) or [site.constant(np.zeros(len(matrix)), "int32")]
    result = site.add("LinearInt", [rows, site.constant(matrix), *bias], **attributes)
    result = _transposed(site, result, outputs[0] * outputs[1], len(matrix))
    site.replace(site.y, blocks.reshape(site, result, site.dims(site.y)))


def _transposed(site: Site, x: Tensor, rows: int, columns: int) -> Tensor:
    if 1 in (rows, columns):
        return blocks.reshape(site, x, (1, columns, rows))
    return site.add("Transpose", [blocks.reshape(site, x, (1, rows, columns))], perm=(0, 2, 1))


@edit
def stretch_and_dilate(site: Site) -> None:
    """With every row or column twice, a kernel dilated by 2 at twice the stride meets the same pixels."""
    axis = site.constants["axis"]
    require(site.attribute("group") > 1, "it is dense, and other repairs cost less")
    require(tuple(site.attribute("dilations")) == (1, 1), "it is dilated already")
    size, stretch = site.fixed_dims(site.x)[axis], [1 + (at == axis) for at in (2, 3)]
    site.node.inputs[0] = blocks.take(site, site.x, axis, np.arange(2 * size - 1) // 2)
    site.node.attributes |= {
        "dilations": tuple(stretch),
        "strides": tuple(step * factor for step, factor in zip(site.attribute("strides"), stretch, strict=True)),
        "pads": tuple(pad * factor for pad, factor in zip(site.attribute("pads"), stretch * 2, strict=True)),
    }
