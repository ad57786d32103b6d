"""Repairs of streaming state."""

from lnnkb.repair import blocks
from lnnkb.repair.functions.registry import edit
from lnnkb.repair.islands import integers
from lnnkb.repair.site import Site, require


@edit
def align_state(site: Site) -> None:
    """Take the state at the scale at which it leaves, and rescale it as the Quant would have in a chain of floats."""
    source = site.x
    require(site.operator() == "Quant" and len(source.consumers) == 1, "the state does not enter through one Quant")
    require(site.attribute("data_bits", 8) == 8, "the state is not 8 bits wide")
    kept = next(tensor for tensor in site.graph.outputs if tensor.name == site.graph.states[source.name])
    (entering,) = site.repeat(site.node, source, scale_x=blocks.scale_of(integers(site, kept)))
    site.replace(site.y, blocks.rescale(site, entering, site.attribute("scale_x")))
