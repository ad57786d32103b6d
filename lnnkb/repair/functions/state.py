"""Repairs of streaming state."""

from lnnkb.graph.model import Node, Tensor
from lnnkb.repair import blocks
from lnnkb.repair.functions.registry import edit
from lnnkb.repair.islands import integers, moves
from lnnkb.repair.site import Site, require

_FINER_AT_MOST = 2
"""Linger rounds each range to a power of two, so two ends that saw the same values may be this far apart."""


@edit
def align_state(site: Site) -> None:
    """Take the state at the scale at which it leaves, and rescale it as each Quant would have in a chain of floats."""
    outputs = {tensor.name: tensor for tensor in site.graph.outputs}
    for source in [tensor for tensor in site.node.reads() if tensor.name in site.graph.states]:
        scale = blocks.scale_of(integers(site, outputs[site.graph.states[source.name]]))
        quants = _quants_of(site, source)
        finest = max(map(_finest_scale, quants), default=scale)
        clipped = f"each call would cut {source.name} to 1/{finest / scale:g} of its range; calibrate with it fed back"
        require(finest <= _FINER_AT_MOST * scale, f"{clipped}, as lnnkb.torch.quantize does")
        entering: dict[Tensor, Tensor] = {}
        for quant in quants:
            read = next(quant.reads())
            if read not in entering:
                (entering[read],) = site.repeat(quant, read, scale_x=scale)
            site.replace(quant.outputs[0], blocks.rescale(site, entering[read], quant.attributes["scale_x"]))


def _finest_scale(quant: Node) -> float:
    """A pool of size 1, which `lnnkb.torch.adapt` puts behind an input, passes the state on at a scale of its own."""
    pools = [reader for reader in quant.outputs[0].consumers if reader.attributes.get("kernel_shape") == (1, 1)]
    passed = [pool.attributes["scale_o"] for pool in pools if "AvgPool" in pool.op_type]
    return float(max([quant.attributes["scale_x"], *passed]))


def _quants_of(site: Site, source: Tensor) -> list[Node]:
    """Linger writes one for each layer that reads the state."""
    quants, pending = [], [source]
    for tensor in pending:
        for reader in dict.fromkeys(tensor.consumers):
            if moves(reader, tensor):
                pending += reader.outputs
            else:
                is_quant = site.operator(reader) == "Quant" and reader.attributes.get("data_bits", 8) == 8
                require(is_quant, "the state does not enter through 8-bit Quants alone")
                quants.append(reader)
    return quants
