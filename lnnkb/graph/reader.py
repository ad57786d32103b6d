"""From a ModelProto to a Graph, refusing what is not a well-formed graph."""

from __future__ import annotations

import os
from collections import ChainMap
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lnnkb.errors import ModelError
from lnnkb.graph.constants import check_dims, dtype_name, lacks_data, stored_tensor
from lnnkb.graph.model import Graph, Node, Tensor, constant_tensor
from lnnkb.graph.ports import stored_states
from lnnkb.graph.protobuf import load_proto
from lnnkb.graph.provenance import stored_loss
from lnnkb.graph.stamp import stored_release

if TYPE_CHECKING:
    from onnx import AttributeProto, GraphProto, ModelProto, NodeProto, TensorProto, ValueInfoProto

# How Paddle and TensorFlow converters leave a size open. Two such dimensions need not be equal, as two of one name are.
_OPEN_SIZE, _NAMELESS = -1, ("", "?", "-1")
OLDEST_OPSET = 11
"""From here on the bounds of Slice, Pad, Clip and Resize are inputs, as Linger writes them."""

_TENSOR, _GRAPH = 4, 5  # AttributeProto's types


def read_graph(model: str | os.PathLike[str] | ModelProto) -> Graph:
    """Constant nodes become constant tensors. Stored value_info is ignored: Linger's is not usable."""
    folder = None
    if isinstance(model, str | os.PathLike):
        folder, model = Path(model).parent, load_proto(Path(model))
    return graph_of(model, folder)


def graph_of(model: ModelProto, folder: Path | None) -> Graph:
    """`folder` holds the model's external data."""
    graph = (reader := _Reader(folder)).graph(model.graph, {})
    graph.dataless = tuple(reader.dataless)
    if not graph.outputs:
        raise ModelError("the graph has no outputs")
    graph.opset = next((entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx")), None)
    graph.producer_name, graph.states = _text(model.producer_name), stored_states(model)
    graph.repaired_for = stored_release(model)
    graph.loss = stored_loss(model)
    if model.functions or (graph.opset or OLDEST_OPSET) < OLDEST_OPSET:
        graph.source = model, folder
    return graph


def read_attributes(node: NodeProto) -> dict[str, Any]:
    return _Reader(None).attributes(node, _text(node.name or node.op_type), {})


def _text(value: str | bytes) -> str:
    # protobuf hands back bytes where a name is not UTF-8, as from a GBK system.
    return value if isinstance(value, str) else value.decode(errors="backslashreplace")


def _declared(proto: ValueInfoProto) -> Tensor:
    name, tensor_type = _text(proto.name), proto.type.tensor_type
    tensor = Tensor(name, dtype_name(tensor_type.elem_type))
    if tensor_type.HasField("shape"):
        dims = tensor_type.shape.dim
        sizes = (dim.dim_value if dim.HasField("dim_value") else _OPEN_SIZE for dim in dims)
        tensor.shape = tensor.true_shape = tuple(None if size == _OPEN_SIZE else size for size in sizes)
        tensor.dim_names = tuple(None if dim.dim_param in _NAMELESS else _text(dim.dim_param) for dim in dims)
        check_dims(name, tensor.shape)
    return tensor


def _sorted(nodes: list[Node]) -> tuple[list[Node], tuple[str, ...]]:
    """The nodes, each behind those that it reads from, and the names of those that were not."""
    position = {tensor: index for index, node in enumerate(nodes) for tensor in node.outputs}
    sources = {index: [position[read] for read in node.reads() if read in position] for index, node in enumerate(nodes)}
    misplaced = tuple(nodes[index].name for index, before in sources.items() if max(before, default=-1) >= index)
    try:
        order = list(TopologicalSorter(sources).static_order()) if misplaced else sources
    except CycleError as cycle:
        raise ModelError(f"the graph has a cycle through node {nodes[cycle.args[1][0]].name!r}") from None
    return [nodes[index] for index in order], misplaced


class _Reader:
    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.dataless: list[str] = []
        self._attributes: dict[bytes, tuple[str, Any]] = {}

    def _stored(self, name: str, proto: TensorProto) -> Tensor:
        tensor = stored_tensor(name, proto, self.folder)
        self.dataless += [name] if lacks_data(proto) else []
        return tensor

    def graph(self, proto: GraphProto, outer: Mapping[str, Tensor]) -> Graph:
        own: dict[str, Tensor] = {}

        def define(tensor: Tensor) -> Tensor:
            if own.setdefault(tensor.name, tensor) is not tensor:
                raise ModelError(f"duplicate tensor name {tensor.name!r}")
            return tensor

        for stored in proto.initializer:
            define(self._stored(_text(stored.name), stored))
        stored_names = set(own)
        inputs = [define(_declared(value)) for value in proto.input if _text(value.name) not in stored_names]

        pending: list[tuple[Node, NodeProto]] = []
        names: set[str] = set()
        for node_proto in proto.node:
            op_type, outputs = _text(node_proto.op_type), [_text(name) for name in node_proto.output]
            name = _text(node_proto.name)
            if not op_type or not any(outputs):
                raise ModelError(f"node {name or op_type!r} has no {'outputs' if op_type else 'operator type'}")
            if op_type == "Constant":
                define(self._constant(outputs[0], node_proto))
                continue
            if not name or name in names:
                name = f"{op_type}_{outputs[0]}"  # as tpacker names it, so that its logs match ours
            if name in names:
                raise ModelError(f"duplicate node name {name!r}")
            names.add(name)
            results = [define(Tensor(output)) if output else Tensor("") for output in outputs]
            pending.append((Node(name, op_type, [], results, domain=_text(node_proto.domain)), node_proto))

        visible: Mapping[str, Tensor] = ChainMap(own, outer) if outer else own  # type: ignore[arg-type]
        for node, node_proto in pending:
            self._connect(node, node_proto, visible)
        if missing := [name for value in proto.output if (name := _text(value.name)) not in visible]:
            raise ModelError(f"graph output {missing[0]!r} is not produced by any node")
        nodes, misplaced = _sorted([node for node, _ in pending])
        graph = Graph(nodes, inputs, [visible[_text(value.name)] for value in proto.output], misplaced=misplaced)
        if not outer:
            graph.link()
        return graph

    def _connect(self, node: Node, proto: NodeProto, visible: Mapping[str, Tensor]) -> None:
        for name in map(_text, proto.input):
            if name and name not in visible:
                raise ModelError(f"node {node.name!r} reads {name!r}, which nothing produces")
            node.inputs.append(visible[name] if name else None)
        node.attributes = self.attributes(proto, node.name, visible)
        for entry in getattr(proto, "metadata_props", ()):  # nodes have none before onnx 1.16
            if entry.key == "namespace":
                node.namespace = _text(entry.value)
        bodies = [value for value in node.attributes.values() if isinstance(value, Graph)]
        if bodies:
            node.captured = [t for body in bodies for t in body.tensors() if visible.get(t.name) is t]

    def attributes(self, proto: NodeProto, node: str, visible: Mapping[str, Tensor]) -> dict[str, Any]:
        found = dict([self._attribute(attribute, node, visible) for attribute in proto.attribute])
        if len(found) != len(proto.attribute):
            raise ModelError(f"node {node!r} has two attributes of one name")
        return found

    def _attribute(self, attribute: AttributeProto, node: str, visible: Mapping[str, Tensor]) -> tuple[str, Any]:
        """Most attributes recur from node to node, and their bytes are quicker to get than their fields."""
        is_bulky = attribute.type in (_TENSOR, _GRAPH)
        if not is_bulky and (known := self._attributes.get(written := attribute.SerializeToString())):
            return known
        found = _text(attribute.name), self._value(attribute, node, visible)
        if not is_bulky and not isinstance(found[1], Tensor | Graph):
            self._attributes[written] = found
        return found

    def _value(self, attribute: AttributeProto, node: str, visible: Mapping[str, Tensor]) -> Any:
        for descriptor, value in attribute.ListFields():
            match descriptor.name:
                case "i" | "f":
                    return value
                case "s":
                    return _text(value)
                case "ints" | "floats":
                    return tuple(value)
                case "strings":
                    return tuple(map(_text, value))
                case "t":
                    return self._stored(f"{node}.{_text(attribute.name)}", value)
                case "g":
                    return self.graph(value, visible)
        # Writers that follow proto3 leave out a scalar that has its zero value.
        return {attribute.INT: 0, attribute.FLOAT: 0.0, attribute.STRING: ""}.get(attribute.type, ())

    def _constant(self, name: str, proto: NodeProto) -> Tensor:
        attributes = self.attributes(proto, name, {})
        for key, value in attributes.items():
            if isinstance(value, Tensor):
                return value.like(name)
            values = value if isinstance(value, tuple) else (value,)
            if key.startswith("value_") and not isinstance(value, Graph):
                dtype = "int64" if "int" in key else "float32" if "float" in key else "string"
                return constant_tensor(name, dtype, (len(values),) if values is value else (), values)
        raise ModelError(f"Constant node {name!r} has no dense value")
