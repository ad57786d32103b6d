"""A graph's inputs as the runtime takes them: already quantized."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from lnnkb.graph.model import ITEM_BYTES, Graph, Node, Tensor
from lnnkb.reference.registry import DEFINITIONS, Call
from lnnkb.reference.values import Array, NoReferenceError, Value, integer_type


def input_value(tensor: Tensor, data: Array) -> Value:
    if data.dtype.kind == "i" and _is_float(tensor):
        scale, _ = quantization_of(tensor) or (None, None)
        return Value(data, scale, dequantized=True)
    return Value(data)


def random_inputs(graph: Graph, seed: int, shapes: Mapping[str, Sequence[int]] | None = None) -> dict[str, Array]:
    """Seeded inputs by name. One that reaches a Quant is given as steps, over the whole range of its type.

    `shapes` gives the inputs whose declared shape is not static.
    """
    rng = np.random.default_rng(seed)
    return {tensor.name: _draw(rng, tensor, (shapes or {}).get(tensor.name, tensor.dims)) for tensor in graph.inputs}


def _draw(rng: np.random.Generator, tensor: Tensor, shape: Sequence[int] | None) -> Array:
    if shape is None:
        raise NoReferenceError(f"input {tensor.name!r} has no static shape; give one")
    if tensor.dtype not in (None, *ITEM_BYTES) or tensor.dtype == "bfloat16":
        raise NoReferenceError(f"input {tensor.name!r} has the type {tensor.dtype}, which the reference lacks")
    dtype = np.dtype(tensor.dtype or "float32")
    if (rows := _indexed_rows(tensor)) is not None:
        return rng.integers(0, rows, shape).astype(dtype)
    if dtype.kind == "f":
        if (quantization := quantization_of(tensor)) is None:
            return rng.standard_normal(shape).astype(dtype)
        dtype = integer_type(quantization[1])
    # Full-range int32 values would saturate nearly every result, and so hide faults.
    bits = min(8 * dtype.itemsize, 16)
    return rng.integers(-(2 ** (bits - 1)), 2 ** (bits - 1), shape).astype(dtype)


def _is_float(tensor: Tensor) -> bool:
    return (tensor.dtype or "float32").startswith("float")


def _readers(tensor: Tensor) -> Iterator[tuple[Node, Tensor]]:
    """The nodes that read a tensor's elements, directly or after they were only moved."""
    pending, seen = [tensor], {tensor}
    for current in pending:
        for node in current.consumers:
            yield node, current
            definition = DEFINITIONS.get(node.op_type)
            if node.op_type in ("Concat", "Pad") or (definition and definition.moves and node.inputs[0] is current):
                pending += [output for output in node.outputs if output not in seen]
                seen.update(node.outputs)


def input_quant(tensor: Tensor) -> Node | None:
    return next((node for node, _ in _readers(tensor) if node.op_type == "Quant"), None)


def quantization_of(tensor: Tensor) -> tuple[float, int] | None:
    """The scale and bits that a Quant gives the tensor, or else a node that has it as second operand."""
    if first := input_quant(tensor):
        quant = Call(first, ())
        return quant.scale("scale_x"), quant.attribute("data_bits", 8)
    for node, read in _readers(tensor):
        if "scale_y" in node.attributes and node.inputs[1:] == [read]:
            return Call(node, ()).scale("scale_y"), 8
    return None


def _indexed_rows(tensor: Tensor) -> int | None:
    """How many rows there are to choose from, if the tensor holds a Gather's indices."""
    for node, read in _readers(tensor):
        if node.op_type == "Gather" and node.inputs[1:] == [read]:
            table = node.inputs[0]
            while table and table.dims is None and table.producer and table.producer.op_type == "Quant":
                table = table.producer.inputs[0]
            return table.dims[node.attributes.get("axis", 0)] if table and table.dims else 1
    return None
