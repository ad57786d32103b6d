"""Crossing the shore of a stretch of float operators: the integers that go in, and the scale that is wanted behind it.

Linger 3.0.4 writes no Dequant ahead of a float operator, so a tensor's inferred dtype does not tell whether it holds
integers. Only its producers do.
"""

from lnnkb.graph.model import Node, Tensor
from lnnkb.reference.registry import DEFINITIONS
from lnnkb.reference.values import DEFAULT_ROUNDING
from lnnkb.repair.blocks import rescale, scale_of
from lnnkb.repair.site import Declined, Site, require


def moves(node: Node, tensor: Tensor | None = None) -> bool:
    """Whether it only rearranges or selects the elements of its first input, and so commutes with quantization."""
    definition = DEFINITIONS.get(node.op_type)
    repeats = node.op_type == "Resize" and node.attributes.get("mode", "nearest") == "nearest"
    moving = repeats or node.op_type == "iqPad" or (definition is not None and definition.moves)
    return moving and "scale_o" not in node.attributes and bool(node.inputs) and tensor in (None, node.inputs[0])


def is_quantized(site: Site, tensor: Tensor) -> bool:
    node = tensor.producer
    while node and moves(node):
        node = next(node.reads()).producer
    if node is None or site.operator(node) == "Dequant":
        return False
    return site.operator(node) == "Quant" or "scale_o" in node.attributes


def integers(site: Site, tensor: Tensor, input_scale: float | None = None) -> Tensor:
    """The quantized tensor whose real values `tensor` holds. A graph input is quantized to `input_scale`."""
    node = tensor.producer
    if is_quantized(site, tensor):
        return tensor
    if node and site.operator(node) == "Dequant":
        return integers(site, next(node.reads()))
    if node and moves(node):
        return site.repeat(node, integers(site, next(node.reads()), input_scale))[node.outputs.index(tensor)]
    if tensor.is_input and tensor.dtype == "float32" and input_scale:
        return site.add("Quant", [tensor], data_bits=8, scale_x=input_scale)
    raise Declined(f"its input comes from the float operator {node.op_type}" if node else "its input is not quantized")


def wanted_scale(site: Site, tensor: Tensor) -> float | None:
    """The one 8-bit scale to which all of the tensor's uses quantize it, if there is one."""
    scales: set[float | None] = set()
    pending = [tensor]
    for current in pending:
        if current.is_output:
            scales.add(None)
        for reader in dict.fromkeys(current.consumers):
            if site.operator(reader) in ("Dequant", "Concat", "Pad") or moves(reader, current):
                pending += reader.outputs
            elif site.operator(reader) != "Shape":
                scales |= {_scale_read(reader, index) for index, it in enumerate(reader.inputs) if it is current}
    return scales.pop() if len(scales) == 1 else None


def _scale_read(node: Node, index: int) -> float | None:
    get = node.attributes.get
    if get("data_bits", 8) != 8 or get("quant_mode", DEFAULT_ROUNDING) != DEFAULT_ROUNDING:
        return None
    scale: float | None = get(f"scale_x_{index}", get(("scale_x", "scale_y", "")[min(index, 2)]))
    return scale


def result_scale(site: Site, tensor: Tensor, fallback: float) -> float:
    """The scale for a float operator's result. Only an approximate repair may choose one of its own."""
    scale = wanted_scale(site, tensor)
    require(scale or site.approximate, "its result is not quantized to one 8-bit scale afterwards")
    return scale or fallback


def deliver(site: Site, old: Tensor, new: Tensor) -> None:
    """Put the integers `new` in place of `old`, and take out the conversions that they make needless."""
    if new.dtype != "int8" or not is_quantized(site, new):
        site.replace(old, new)
        return
    others = []
    for reader in dict.fromkeys(old.consumers):
        operator, result = site.operator(reader), reader.outputs[0]
        if operator == "Shape":
            site.redirect([reader], old, new)
        elif operator == "Quant" and (scale := _scale_read(reader, 0)):
            site.replace(result, rescale(site, new, scale))
        elif old.dtype == new.dtype and old.scale == new.scale and not _reaches_quant(site, reader):
            continue
        elif operator == "Dequant":
            deliver(site, result, new)
        elif moves(reader, old):
            for output, moved in zip(reader.outputs, site.repeat(reader, new), strict=True):
                deliver(site, output, moved)
        else:
            others.append(reader)
    # Some layers read a float tensor and quantize it themselves.
    scales = {_scale_read(it, index) for it in others for index, tensor in enumerate(it.inputs) if tensor is old}
    is_real = old.dtype != new.dtype and (old.is_output or scales - {new.scale})
    site.replace(old, site.add("Dequant", [new], scale_o=scale_of(new)) if is_real else new)


def _reaches_quant(site: Site, node: Node) -> bool:
    pending = [node]
    for current in pending:
        if site.operator(current) == "Dequant" or moves(current):
            pending += [reader for tensor in current.outputs for reader in tensor.consumers]
    return any(site.operator(it) == "Quant" for it in pending)
