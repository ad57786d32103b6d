"""What expressions can ask about a node."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from math import prod
from typing import TYPE_CHECKING, Any

from lnnkb.engine.options import SHARE_MEM
from lnnkb.engine.sizes import beyond_measured
from lnnkb.engine.target import ScopedOperator, Target
from lnnkb.engine.workspace import bytes_to_end
from lnnkb.graph.definitions import definition_faults
from lnnkb.graph.model import ITEM_BYTES, Node, Tensor
from lnnkb.graph.shapes import Operands
from lnnkb.records.arithmetic import align
from lnnkb.records.expression.evaluate import Unknown, evaluate

if TYPE_CHECKING:
    from lnnkb.records.models.base import Formula
    from lnnkb.records.models.operator import Condition

BUFFER_ALIGNMENT = 16
OPEN_ATTRIBUTES, OPEN_SCALES = "open-attributes", "open-scales"
"""Marks of a node that is asked about alone: what it leaves out is unknown, not absent."""


def _planned_bytes(tensor: Tensor) -> int | None:
    dims, item = tensor.dims, ITEM_BYTES.get(tensor.dtype or "")
    return None if dims is None or item is None else align(int(prod(dims)) * item, BUFFER_ALIGNMENT)


# Facts for which None means "not known", with the part of the tensor that would tell.
_TENSOR_FACTS: dict[str, tuple[Callable[[Tensor], Any], str]] = {
    "name": (lambda tensor: tensor.name, ""),
    "dtype": (lambda tensor: tensor.dtype, "dtype"),
    "rank": (lambda tensor: None if tensor.shape is None else len(tensor.shape), "shape"),
    "shape": (lambda tensor: tensor.dims, "shape"),
    "true_shape": (lambda tensor: None if None in (tensor.true_shape or ()) else tensor.true_shape, "shape"),
    "size": (lambda tensor: tensor.size, "shape"),
    "item_bytes": (lambda tensor: ITEM_BYTES.get(tensor.dtype or ""), "dtype"),
    "bytes": (_planned_bytes, "shape"),
    "layout": (lambda tensor: tensor.layout, ""),
    "dynamic": (lambda tensor: None if tensor.dims is None else tensor.dynamic, "shape"),
    "from_dynamic_shape": (lambda tensor: tensor.from_dynamic_shape, ""),
    "constant": (lambda tensor: tensor.constant, ""),
    "values": (lambda tensor: tensor.values, "values"),
    "memory": (lambda tensor: tensor.memory, "shape"),
    "shared": (lambda tensor: None if tensor.memory is None else tensor.memory == SHARE_MEM, "shape"),
    "is_input": (lambda tensor: tensor.is_input, ""),
    "is_output": (lambda tensor: tensor.is_output, ""),
    "readers": (lambda tensor: tuple(node.name for node in tensor.consumers), ""),
    "uses": (lambda tensor: len(tensor.consumers), ""),
}


class NodeFacts:
    """Values are remembered, so make a new one after the node changes."""

    __slots__ = ("_known", "node", "operator", "target")

    def __init__(
        self, node: Node, target: Target, operator: ScopedOperator | None = None, extra: Mapping[str, Any] = {}
    ) -> None:
        self.node, self.target = node, target
        self.operator = operator or target.operator(node.op_type)
        self._known: dict[str, Any] = dict(extra)

    def evaluate(self, expression: str) -> Any:
        return evaluate(expression, self)

    def unsettled(self, moment: str, conditions: Sequence[Condition]) -> Sequence[Condition]:
        """Those of the moment's conditions that are not already known to hold."""
        return conditions

    def formula(self, formula: Formula | None, default: Any = None) -> Any:
        """The value of the first case that applies."""
        for case in formula or ():
            if self.target.covers(case) and (not case.when or self.evaluate(case.when)):
                return self.evaluate(case.value)
        return default

    def get(self, name: str) -> Any:
        known = self._known
        if name not in known:
            known[name] = self._find(name)
        if isinstance(value := known[name], Unknown):
            raise Unknown(*value.args)
        return value

    def _find(self, name: str) -> Any:
        node, operator = self.node, self.operator
        if name in operator.inputs:
            index, takes_rest = operator.inputs[name]
            return (
                tuple(node.inputs[index:]) if takes_rest else node.inputs[index] if index < len(node.inputs) else None
            )
        if name in operator.attributes:
            return self._attribute(name)
        if name in operator.outputs:
            index = operator.outputs[name]
            return node.outputs[index] if index < len(node.outputs) else None
        if name in operator.record.let:
            try:
                return self.formula(operator.record.let[name], Unknown(name))
            except Unknown as missing:
                return missing
        if name in self.target.constants:
            return self.target.constants[name]
        match name:
            case "marks":
                return node.marks
            case "op_type":
                return node.op_type
            case "inputs":
                return tuple(node.inputs)
            case "outputs":
                return tuple(node.outputs)
            case "tensor_names":
                return "\n".join([tensor.name for tensor in node.inputs + node.outputs if tensor])
            case "recorded_inputs":
                declared = self.target.operator(node.op_type).inputs.values()
                return len(node.inputs) if any(takes_rest for _, takes_rest in declared) else len(declared)
            case "recorded_outputs":
                record = self.target.operator(node.op_type).record
                return len(node.outputs) if record.shape == "split" else len(record.outputs)
            case "missing_inputs":
                roles = zip_longest(self.target.operator(node.op_type).record.inputs, node.inputs)
                return tuple(role for role, tensor in roles if role and role[-1] not in "?*" and tensor is None)
            case "definition_faults":
                operands = Operands(node.inputs, node.attributes, len(node.outputs))
                return definition_faults(self.target.operator(node.op_type).record.shape, operands)
            case "all_constant":
                return all(tensor.constant for tensor in node.reads())
            case "empty_attributes":
                return tuple(name for name, value in node.attributes.items() if value == ())
            case "workspace_bytes" if node.workspace:
                return node.workspace.bytes
            case "workspace_neighbours" if node.workspace:
                return tuple(node.workspace.neighbours(None))
            case "workspace_room" if node.workspace:
                return node.workspace.room
            case "workspace_end" if node.workspace:
                return bytes_to_end(node.workspace.neighbours(None))
            case "operands_before" if node.workspace:
                return node.workspace.operands_before
            case "beyond_measured":
                return tuple(beyond_measured(node, self.target))
            case "workspace_bytes" | "workspace_neighbours" | "workspace_room" | "workspace_end" | "operands_before":
                return Unknown("a memory plan")
        return Unknown(name)

    def _attribute(self, name: str) -> Any:
        node = self.node
        if prefix := self.operator.attributes[name].per_input:
            values = tuple(node.attributes.get(f"{prefix}{index}") for index in range(len(node.inputs)))
            return Unknown(f"{prefix}N") if OPEN_ATTRIBUTES in node.root.marks and None in values else values
        if name in node.attributes:
            return node.attributes[name]
        is_open = OPEN_ATTRIBUTES in node.root.marks and name != "platform"
        return Unknown(name) if is_open else self.operator.defaults.get(name)

    def has(self, attribute: str) -> bool:
        if OPEN_ATTRIBUTES in self.node.root.marks:
            return self.get(attribute) is not None
        return attribute in self.node.attributes

    def member(self, tensor: Any, fact: str) -> Any:
        if type(tensor) is not Tensor:
            raise Unknown("an input that the node lacks")
        if fact in _TENSOR_FACTS:
            read, source = _TENSOR_FACTS[fact]
            if (value := read(tensor)) is None:
                raise Unknown(f"the {source} of {tensor.name}")
            return value
        if fact in ("room", "end"):
            if not self.node.workspace:
                raise Unknown("a memory plan")
            behind = self.node.workspace.neighbours(tensor)
            return bytes_to_end(behind) if fact == "end" else min(start for start, _, _ in behind)
        if fact == "scale":
            if tensor.scale is None and (
                tensor.dtype is None or (OPEN_SCALES in self.node.root.marks and tensor.is_input)
            ):
                raise Unknown(f"the scale of {tensor.name}")
            return tensor.scale
        if fact == "producer":
            return tensor.producer and self._operator_name(tensor.producer)
        return tuple(map(self._operator_name, tensor.consumers))

    def _operator_name(self, node: Node) -> str:
        return self.target.operator(node.op_type).name
