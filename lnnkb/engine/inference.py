"""Dtype, shape, scale and layout of each tensor, from the operators' records."""

from typing import Any

from lnnkb.engine.facts import NodeFacts
from lnnkb.engine.target import Target
from lnnkb.errors import ModelError
from lnnkb.graph.constants import dtype_name
from lnnkb.graph.folding import output_values
from lnnkb.graph.model import Node, Tensor
from lnnkb.graph.shapes import Operands, output_shapes
from lnnkb.records.expression.evaluate import Unknown

_ITEM_TYPES: dict[str, type | tuple[type, ...]] = {"int": int, "float": (int, float), "string": str, "tensor": Tensor}
_WRITTEN_AS = {"int": int, "float": float, "string": str}
_DESCRIPTIONS = {"int": "a whole number", "float": "a number", "ints": "a list of whole numbers", "string": "text"}


def normalise_attributes(node: Node, target: Target) -> None:
    """Give each dialect's attributes their recorded names, and refuse one of the wrong type."""
    operator = target.operator(node.op_type)
    aliases, declarations = operator.aliases, operator.attributes
    node.attributes = {aliases.get(name, name): value for name, value in node.attributes.items()}
    for name, value in node.attributes.items():
        if (declared := declarations.get(name)) and _WRITTEN_AS.get(declared.type) is not type(value):
            is_list = declared.type in ("ints", "floats")
            item_type = _ITEM_TYPES[declared.type.removesuffix("s")]
            items = value if isinstance(value, tuple) else (value,)
            if is_list != (items is value) or not all(isinstance(item, item_type) for item in items):
                wanted = _DESCRIPTIONS.get(declared.type, declared.type)
                raise ModelError(f"attribute {name!r} of node {node.name!r} must be {wanted}, not {repr(value)[:60]}")


def infer(node: Node, target: Target) -> None:
    """Set the facts of the node's outputs. What cannot be told stays None, and inference goes on."""
    facts = NodeFacts(node, target)
    record = facts.operator.record
    operands = Operands(node.inputs, {**facts.operator.defaults, **node.attributes}, len(node.outputs))
    shapes = output_shapes(record.shape, operands)
    first = (node.inputs[0] if node.inputs else None) or Tensor("")
    described = list(record.outputs.values())

    def value_of(formula: Any, default: Any) -> Any:
        try:
            return default if formula is None else facts.formula(formula, default)
        except Unknown:
            return None

    for index, tensor in enumerate(node.outputs):
        output = described[min(index, len(described) - 1)]
        tensor.true_shape = shapes[index] if index < len(shapes) else None
        shape = value_of(output.packer_shape, tensor.true_shape)
        is_shape = isinstance(shape, tuple) and all(isinstance(dim, int) for dim in shape)
        tensor.shape = shape if is_shape else tensor.true_shape
        dtype = value_of(output.dtype, first.dtype)
        tensor.dtype = dtype_name(dtype) if isinstance(dtype, int) else dtype
        tensor.scale = value_of(output.scale, first.scale)
        tensor.layout = value_of(output.layout, first.layout) or "NCHW"
        tensor.constant = bool(value_of(record.folds, False))
        tensor.from_dynamic_shape = tensor.constant and (
            first.dynamic if record.value == "shape_of" else any(it.from_dynamic_shape for it in node.reads())
        )
        tensor.load = None
    if record.value and shapes and (record.value == "shape_of" or first.load):
        values = output_values(record.value, operands, shapes[0], node.outputs[0].dtype)
        node.outputs[0].load = None if values is None else lambda: values


def input_signature(node: Node) -> tuple[Any, ...]:
    """Equal signatures give equal results, so a rewrite need only re-infer the nodes whose signature moved."""
    return tuple([tensor and (tensor.dtype, tensor.shape, tensor.scale, tensor.layout) for tensor in node.inputs])
