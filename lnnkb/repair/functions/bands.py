"""Repairs that compute a map in bands of rows, and join them."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from math import ceil

from lnnkb.engine.facts import NodeFacts
from lnnkb.graph.model import Tensor
from lnnkb.records.expression.evaluate import Unknown
from lnnkb.repair import blocks
from lnnkb.repair.functions.registry import edit
from lnnkb.repair.islands import is_quantized
from lnnkb.repair.site import Site, require


def _window(site: Site) -> tuple[int, int, int]:
    """Its reach, stride and top padding along the height. An operator without a window reads row by row."""
    if "kernel_shape" not in site.node.attributes:
        return 1, 1, 0
    gap, pads = site.node.attributes.get("dilations", (1,))[0], site.attribute("pads")
    reach, stride = (site.attribute("kernel_shape")[0] - 1) * gap + 1, site.attribute("strides")[0]
    count = (site.dims(site.x)[2] + pads[0] + pads[2] - reach) // stride + 1
    require(count == site.dims(site.y)[2], "ceil_mode adds a window")
    return reach, stride, pads[0]


def _compute_in_bands(site: Site, count: int) -> None:
    """A Relu that alone reads the result goes into the bands too, where the packer can fuse it."""
    (reach, stride, above), height, rows = _window(site), site.fixed_dims(site.x)[2], site.dims(site.y)[2]
    readers = [] if site.y.is_output else site.y.consumers
    relu = readers[0] if [site.operator(it) for it in readers] == ["Relu"] else None
    bands = []
    for first, last in pairwise(rows * index // count for index in range(count + 1)):
        top, bottom = first * stride - above, (last - 1) * stride + reach - above
        require(top < height and bottom > 0, "a band would hold nothing but padding")
        attributes, taken = dict(site.node.attributes), range(max(top, 0), min(bottom, height))
        if "kernel_shape" in attributes:
            _, left, _, right = site.attribute("pads")
            attributes["pads"] = (max(-top, 0), left, max(bottom - height, 0), right)
            inputs: Sequence[Tensor] = [blocks.take(site, site.x, 2, taken), *blocks.own_copies(site)]
        else:
            inputs = [blocks.take(site, tensor, 2, taken) for tensor in site.node.reads()]
        band = site.add(site.node.op_type, inputs, **attributes)
        bands.append(site.repeat(relu, band)[0] if relu else band)
    site.replace(relu.outputs[0] if relu else site.y, blocks.join(site, bands, 2))


@edit
def cut_into_bands(site: Site) -> None:
    """Drop the rows that no window reads; if there are none, compute the two halves of the output apart."""
    (reach, stride, above), rows = _window(site), site.dims(site.y)[2]
    require(is_quantized(site, site.y), "it works on the result of a float operator")
    has_spare_rows = (rows - 1) * stride + reach - above < site.dims(site.x)[2]
    require(has_spare_rows or rows > 1, "it has one row of output")
    _compute_in_bands(site, 1 if has_spare_rows else 2)


@edit
def cut_large_maps(site: Site) -> None:
    """Whole maps can then lie in PSRAM, while the kernels work on bands in shared memory."""
    for node in list(site.graph.nodes):
        site.node = node
        maps = [tensor for tensor in (*node.reads(), *node.outputs) if not tensor.constant]
        is_read = site.y.is_output or site.y.consumers
        if is_read and maps and _works_on_rows(site, maps) and (count := _bands_needed(site, maps)) > 1:
            _compute_in_bands(site, min(count, site.dims(site.y)[2]))
    require(site.rewired, "no large map can be cut into bands")


def _bands_needed(site: Site, maps: list[Tensor]) -> int:
    largest, sizes = max(tensor.size or 0 for tensor in maps), site.constants
    count = ceil(largest / sizes["band_bytes"]) if largest > sizes["large_bytes"] else 1
    if "workspace_bytes" in sizes and "kernel_shape" not in site.node.attributes:  # a record of format 1 lacks it
        # A curve's workspace is several times its map. That of other kernels is not known before the maps are placed.
        with suppress(Unknown):
            facts = NodeFacts(site.node, site.target)
            workspace = facts.formula(facts.operator.record.memory.workspace, 0)
            count = max(count, ceil(workspace / sizes["workspace_bytes"]))
    return count


def _works_on_rows(site: Site, maps: list[Tensor]) -> bool:
    if site.operator() not in site.constants["operators"] or any(len(it.dims or ()) != 4 for it in maps):
        return False
    if not is_quantized(site, site.y):
        return False
    heights = {(it.dims or ())[2:3] for it in (*site.node.reads(), site.y)}
    return "kernel_shape" in site.node.attributes or (len(heights) == 1 and len(maps) == len(site.node.inputs) + 1)
