"""Making the packer plan as much memory as a kernel really writes."""

from math import ceil, prod

import numpy as np

from lnnkb.engine.facts import NodeFacts
from lnnkb.graph.model import Tensor
from lnnkb.records.expression.evaluate import Unknown
from lnnkb.repair import blocks
from lnnkb.repair.functions.registry import edit
from lnnkb.repair.site import Declined, Site


@edit
def widen_workspace(site: Site) -> None:
    """All nodes share one workspace, and a batch norm asks for several bytes of it for each pixel of its map."""
    faulty, source, dims = site.fault.violation.node, site.x, site.fixed_dims(site.x)
    assert faulty
    try:
        needed = NodeFacts(faulty, site.target).get("scratch_bytes")
    except Unknown:
        raise Declined("the size of the kernel's scratch memory is not known") from None
    size = prod(dims)
    row = blocks.reshape(site, source, (1, 1, 1, size))
    pixels = ceil(needed / (_workspace_of(site, _unchanged(site, row)) // size))
    if size < pixels:
        repeated = site.add("Tile", [row, site.constant([1, 1, 1, ceil(pixels / size)], "int64")])
        copy = blocks.take(site, _unchanged(site, repeated), 3, range(size))
    else:
        channels = next(count for count in range(size // pixels, 0, -1) if size % count == 0)
        copy = _unchanged(site, blocks.reshape(site, source, (1, channels, 1, size // channels)))
    site.redirect([site.node], source, blocks.reshape(site, copy, dims))


@edit
def leave_spare_blocks(site: Site) -> None:
    """A small buffer takes an idle block if there is one. Copies of the input that are dropped again leave some."""
    dims = site.fixed_dims(site.x)
    size, needed = prod(dims), site.constants["bytes_per_unit"] * site.attribute("hidden_size")
    row, repeats = blocks.reshape(site, site.x, (1, size)), [1, ceil(needed / size)]
    copies = [site.add("Tile", [row, site.constant(repeats, "int64")]) for _ in range(site.constants["copies"])]
    first = blocks.take(site, blocks.join(site, copies, 1), 1, range(size))
    site.redirect([site.node], site.x, blocks.reshape(site, first, dims))


def _unchanged(site: Site, x: Tensor) -> Tensor:
    channels, scale = site.dims(x)[1], blocks.scale_of(x)
    stored = site.constant(np.ones(channels), "int8"), site.constant(np.zeros(channels), "int32")
    return site.add("BatchNorm2dInt", [x, *stored], **blocks.EIGHT_BITS, scale_x=scale, scale_w=1.0, scale_o=scale)


def _workspace_of(site: Site, result: Tensor) -> int:
    assert result.producer
    facts = NodeFacts(result.producer, site.target)
    return int(facts.formula(facts.operator.record.memory.workspace))
