"""Any function of one 8-bit value is a table of 256 entries, which Gather can look up."""

from math import floor, log2, prod

import numpy as np

from lnnkb.graph.model import Node, Tensor, execution_order
from lnnkb.reference.values import Array, Value, quantize
from lnnkb.repair import blocks
from lnnkb.repair.blocks import INT8
from lnnkb.repair.functions.registry import edit
from lnnkb.repair.islands import deliver, integers, is_quantized, result_scale
from lnnkb.repair.site import Declined, Site, require

_ALL_STEPS = np.arange(INT8.min, INT8.max + 1).astype(np.int8)


@edit
def look_up_table(site: Site) -> None:
    """Tabulate the whole stretch of element-wise operators around the node, as the reference computes it."""
    source = _source(site)
    require(prod(site.dims(source)) <= site.constants["most_elements"], "the tensor is too large to look up")
    x = integers(site, source)
    values = {source: Value(_ALL_STEPS, blocks.scale_of(x), dequantized=source is not x)}
    inside: set[Node] = set()
    for node in _leading_to(site.node, source):
        if any(tensor in values for tensor in node.reads()):
            _extend(site, node, values, inside)
    # A quantized result ends the stretch; a float one is followed for as long as it depends on the source alone.
    following = [site.y]
    for tensor in following:
        for reader in [] if is_quantized(site, tensor) else tensor.consumers:
            if reader not in inside and _is_elementwise(site, reader) and _can_extend(site, reader, values):
                _extend(site, reader, values, inside)
                following += reader.outputs
    exits = [it for it in following if it.is_output or not inside.issuperset(it.consumers)]
    results = [_look_up(site, x, *_table(site, tensor, values[tensor])) for tensor in exits]
    for tensor, result in zip(exits, results, strict=True):
        deliver(site, tensor, result)


def _leading_to(last: Node, source: Tensor) -> list[Node]:
    """The nodes from the source up to this one, in order."""
    nodes, seen = [last], {last}
    for node in nodes:
        earlier = {tensor.producer for tensor in node.reads() if tensor.producer and tensor is not source} - seen
        nodes += earlier
        seen |= earlier
    return execution_order(nodes, last.outputs, stop={source})


def _is_elementwise(site: Site, node: Node) -> bool:
    return site.operator(node) in site.constants["elementwise"]


def _scalar(site: Site, tensor: Tensor) -> Value | None:
    try:
        return Value(site.array(tensor).reshape(())) if tensor.size == 1 else None
    except Declined:
        return None


def _source(site: Site) -> Tensor:
    sources: set[Tensor] = set()
    pending = [site.node]
    for node in pending:
        for tensor in node.reads():
            if tensor.producer and _is_elementwise(site, tensor.producer) and not is_quantized(site, tensor):
                pending += [] if tensor.producer in pending else [tensor.producer]
            elif _scalar(site, tensor) is None:
                sources.add(tensor)
    require(len(sources) == 1, "it is not a function of one tensor")
    require(site.dims(next(iter(sources))) == site.dims(site.y), "it changes the shape")
    return sources.pop()


def _can_extend(site: Site, node: Node, values: dict[Tensor, Value]) -> bool:
    return node.outputs[0].dims == site.y.dims and all(it in values or _scalar(site, it) for it in node.reads())


def _extend(site: Site, node: Node, values: dict[Tensor, Value], inside: set[Node]) -> None:
    inputs = [(values.get(tensor) or _scalar(site, tensor)) if tensor else None for tensor in node.inputs]
    if "scale_y" in node.attributes and inputs[1] and inputs[1].data.dtype.kind == "f":
        # Linger stores the constant unquantized; whether training clamped it cannot be told from the file.
        steps = inputs[1].data * node.attributes["scale_y"]
        require(INT8.min <= steps.min() and steps.max() <= INT8.max, "its constant does not fit its own scale")
    values[node.outputs[0]] = site.compute(node, inputs)[0]
    inside.add(node)


def _table(site: Site, tensor: Tensor, value: Value) -> tuple[Array, float]:
    if value.scale and value.data.dtype == np.int8:
        return value.data, value.scale
    require(value.data.dtype.kind == "f", "its result is not 8 bits wide")
    largest = float(np.abs(value.real[np.isfinite(value.real)]).max(initial=0)) or 1.0
    scale = result_scale(site, tensor, 2.0 ** floor(log2(-INT8.min / largest)))
    return quantize(value.real, scale, 8).data, scale


def _look_up(site: Site, x: Tensor, table: Array, scale: float) -> Tensor:
    dims, most = site.dims(x), site.constants["most_at_once"]
    row, stored = blocks.reshape(site, x, (1, prod(dims))), site.constant(table)
    pieces = []
    for start in range(0, prod(dims), most):
        part = blocks.take(site, row, 1, range(start, min(start + most, prod(dims))))
        column = blocks.reshape(site, x if part is row else part, site.dims(part)[::-1])
        pieces.append(blocks.look_up_sums(site, column, stored, scale))
    return blocks.reshape(site, blocks.join(site, pieces, 0), dims)
