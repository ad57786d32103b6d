"""Repairs that keep the node and change how it is written."""

from math import prod

import numpy as np

from lnnkb.engine.facts import NodeFacts
from lnnkb.graph.model import Dynamic, Node, Tensor
from lnnkb.reference.values import rescale
from lnnkb.repair.blocks import own_copies, reshape
from lnnkb.repair.functions.registry import edit
from lnnkb.repair.site import Declined, Site, require


@edit
def add_attributes(site: Site) -> None:
    absent = {name: value for name, value in site.constants["attributes"].items() if name not in site.node.attributes}
    require(absent, "the attribute is there, with another value")
    site.node.attributes |= absent


@edit
def write_defaults(site: Site) -> None:
    defaults = site.target.operator(site.node.op_type).defaults
    require(site.attribute("auto_pad", "NOTSET") in ("NOTSET", "VALID"), "it uses auto_pad")
    require(defaults.keys() - site.node.attributes.keys(), "the missing attribute has no default")
    site.node.attributes = {**defaults, **site.node.attributes}


@edit
def rename_operator(site: Site) -> None:
    site.node.op_type = site.operator()


@edit
def copy_axis(site: Site) -> None:
    names, attributes = site.constants["names"], site.node.attributes
    written = [attributes[name] for name in names if name in attributes]
    require(written, "the node names no axis")
    attributes |= {name: written[0] for name in names if name not in attributes}


@edit
def recount_axis(site: Site) -> None:
    rank, attributes = len(site.dims(site.x)), site.node.attributes
    written = [name for name in site.constants["names"] if name in attributes]
    attributes |= {name: attributes[name] + (rank if attributes[name] < 0 else -rank) for name in written}


@edit
def state_platform(site: Site) -> None:
    require(site.fault.violation.target is not site.target, "the limit is the platform's own")
    site.node.attributes["platform"] = site.target.platform.spelling


@edit
def sort_nodes(site: Site) -> None:
    site.graph.misplaced = ()  # an edited graph is always written in order


@edit
def respell_platform(site: Site) -> None:
    for node in site.graph.nodes:
        if str(node.attributes.get("platform")).lower() == site.target.platform.platform:
            node.attributes["platform"] = site.target.platform.spelling


@edit
def clamp_weights(site: Site) -> None:
    """Training saw the weights clamped to their declared width, so that is what they are stored as."""
    limit = 2 ** (site.attribute("parameter_bits") - 1)
    index = site.target.operator(site.node.op_type).inputs["w"][0]
    weights = site.array(site.input(index))
    if weights.min() < -limit or weights.max() >= limit:
        site.node.inputs[index] = site.constant(weights.clip(-limit, limit - 1))


@edit
def widen_weights(site: Site) -> None:
    require(site.attribute("parameter_bits") < site.constants["bits"], "its weights are not narrower than that")
    clamp_weights(site)
    site.node.attributes["parameter_bits"] = site.constants["bits"]


@edit
def add_zero_bias(site: Site) -> None:
    require(site.optional(2) is None, "it has a bias")
    channels = site.input(1).size if site.operator() == "LayerNormInt" else site.dims(site.y)[1]
    site.node.inputs[2:] = [site.constant(np.zeros(channels or 0), "int32")]


@edit
def flatten_norm(site: Site) -> None:
    dims, parameters = site.dims(site.x), [site.array(it).ravel() for it in site.node.inputs[1:] if it]
    rows = reshape(site, site.x, (1, prod(dims) // parameters[0].size, parameters[0].size))
    y = site.add(site.node.op_type, [rows, *map(site.constant, parameters)], **site.node.attributes)
    site.replace(site.y, reshape(site, y, dims))


@edit
def restore_weights(site: Site) -> None:
    """The layer was trained with these integers as steps of its own scale_w; the Dequant has no scale to give."""
    require(site.attribute("scale_o") == 1, "it has a scale of its own")
    require(all("scale_w" in it.attributes for it in site.y.consumers), "it is not read as a layer's weights")
    site.replace(site.y, site.x)


@edit
def store_sizes(site: Site) -> None:
    """A position that moves with a dynamic axis is counted from the end instead."""
    axes = site.optional(3)
    axis = int(site.array(axes)[0]) if axes else site.node.attributes.get("axis", 0)
    length = site.dims(site.x)[axis]
    for index, operand in enumerate(site.node.inputs[1:], 1):
        if operand and operand.producer and (values := operand.values):
            stored = [value - length if isinstance(value, Dynamic) and value < length else value for value in values]
            if not any(isinstance(value, Dynamic) for value in stored):
                site.node.inputs[index] = site.constant(np.reshape(stored, operand.dims or ()), operand.dtype)


@edit
def whole_bounds(site: Site) -> None:
    """The bounds are multiples of a chunk size that was never rounded down, so truncating them can miss the chunk."""
    (start,), (end,), (axis,) = (site.array(site.input(index)).ravel() for index in (1, 2, 3))
    require(start < end, "it is not a chunk")
    size, before, length = int(end - start), round(start / (end - start)), int(site.dims(site.x)[axis])
    meant = [before * size, min((before + 1) * size, length)]
    require([int(start), min(int(end), length)] == meant, "the export has moved this chunk's bounds")
    site.node.inputs[1:3] = [site.constant([bound], "int64") for bound in meant]


@edit
def fold_constants(site: Site) -> None:
    """Store the node's result if it can be computed now, or else those of its operands that can."""
    try:
        results = [site.constant(site.array(tensor)) for tensor in site.node.outputs]
    except Declined:
        results = []
    for tensor, result in zip(site.node.outputs, results, strict=False):
        site.replace(tensor, result)
    if not results:
        computed = {index: it for index, it in enumerate(site.node.inputs) if index and it and not it.constant}
        require(computed, "it works on data that is computed at run time")
        for index, stored in [(index, site.constant(site.array(it))) for index, it in computed.items()]:
            site.node.inputs[index] = stored


@edit
def keep_a_constant(site: Site) -> None:
    """Put a Reshape that changes nothing behind the first Quant."""
    quant = next((node for node in site.graph.nodes if site.operator(node) == "Quant"), None)
    if quant is None:
        raise Declined("the graph has no quantized tensor")
    _reshape_in_vain(site, quant.outputs[0], list(quant.outputs[0].consumers))


@edit
def reshape_ahead(site: Site) -> None:
    _reshape_in_vain(site, site.x, [site.node])


def _reshape_in_vain(site: Site, x: Tensor, readers: list[Node]) -> None:
    same = site.add("Reshape", [x, site.constant([0] * len(site.dims(x)), "int64")])
    site.redirect(readers, x, same)


@edit
def copy_parameters(site: Site) -> None:
    site.node.inputs[1:] = own_copies(site)


@edit
def retype_operand(site: Site) -> None:
    index = site.constants["input"]
    values = site.array(site.input(index))
    require(np.can_cast(values.dtype, site.constants["dtype"]), "its values are of a wider type")
    site.node.inputs[index] = site.constant(values, site.constants["dtype"])


@edit
def rescale_bias(site: Site) -> None:
    scale = NodeFacts(site.node, site.target).get(site.constants["kernel_scale"])
    stored_at = site.node.attributes.get("scale_y_normal") or site.attribute("scale_x")
    bias = rescale(site.array(site.input(2)), scale / stored_at)
    require(np.abs(bias).max() <= np.iinfo(np.int32).max, "the bias would overflow")
    site.node.inputs[2] = site.constant(bias, "int32")
    site.node.attributes["scale_y_normal"] = float(scale)
