"""The user's file. An edited graph is merged back into it, so that all that no repair touched stays as it was."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

import onnx
from onnx import external_data_helper, helper

from lnnkb.engine.inference import normalise_attributes
from lnnkb.engine.target import Target
from lnnkb.errors import ModelError
from lnnkb.graph.model import Graph, Node, execution_order
from lnnkb.graph.protobuf import load_proto
from lnnkb.graph.reader import read_graph
from lnnkb.graph.writer import node_proto, stored_proto

_LARGEST_FILE = 2**31 - 1
_INITIALIZERS_ARE_INPUTS_BELOW = 4


class _Named(Protocol):
    name: str


_N = TypeVar("_N", bound=_Named)


class Document:
    def __init__(self, model: str | os.PathLike[str] | onnx.ModelProto) -> None:
        self.graph = read_graph(model)
        self.sources: list[Path] = []
        """The files that it was read from."""
        self.proto = onnx.ModelProto()
        if isinstance(model, onnx.ModelProto):
            self.proto.CopyFrom(model)
        else:
            self.sources.append(Path(model))
            self.proto.ParseFromString(load_proto(Path(model)).SerializeToString())
        self.had_external_data = self._take_in_external_data()

    def _take_in_external_data(self) -> bool:
        body = self.proto.graph
        held = (*body.initializer, *(attribute.t for node in body.node for attribute in node.attribute))
        external = [tensor for tensor in held if external_data_helper.uses_external_data(tensor)]
        if external and not self.sources:
            raise ModelError("the model's weights are in external files; give its path, or load it with them")
        for tensor in external:
            entries = {entry.key: entry.value for entry in tensor.external_data}
            self.sources.append(self.sources[0].parent / entries["location"])
            try:
                external_data_helper.load_external_data_for_tensor(tensor, str(self.sources[0].parent))
            except (ValueError, onnx.checker.ValidationError) as error:
                raise ModelError(f"cannot read the external data of tensor {tensor.name!r}: {error}") from None
            tensor.ClearField("data_location")
            tensor.ClearField("external_data")
        if self.proto.ByteSize() > _LARGEST_FILE:
            raise ModelError("with its external data the model is larger than the 2 GB that one ONNX file can hold")
        return bool(external)

    def names(self) -> set[str]:
        body = self.proto.graph
        named: Iterable[_Named] = (*body.node, *body.initializer, *body.input, *body.value_info)
        outputs = {name for node in body.node for name in node.output}
        return {it.name for it in named} | {node.name for node in self.graph.nodes} | outputs

    def fix_input_shapes(self, shapes: Mapping[str, Sequence[int]]) -> list[str]:
        """Write the stated sizes into the file, since tpacker has no option for them. Gives the inputs that changed."""
        changed = []
        for value in self.proto.graph.input:
            shape = value.type.tensor_type.shape
            if value.name in shapes and [dim.dim_value for dim in shape.dim] != list(shapes[value.name]):
                shape.CopyFrom(helper.make_tensor_type_proto(0, shapes[value.name]).tensor_type.shape)
                changed.append(value.name)
        return changed

    def merged(self, edited: Graph, target: Target) -> onnx.ModelProto:
        if any(isinstance(name, bytes) for name in self.names()):
            raise ModelError("the model has names that are not UTF-8, which a repaired file could not keep")
        model = onnx.ModelProto()
        model.CopyFrom(self.proto)
        body, old = model.graph, self.proto.graph
        written = {name: proto for proto in old.node for name in proto.output if name}
        position = {node: index for index, node in enumerate(self.graph.nodes)}
        in_place = sorted(edited.nodes, key=lambda node: position[node.root])
        nodes = [
            self._node(node, next(written[it.name] for it in node.root.outputs if it.name), target)
            for node in execution_order(in_place, (tensor for node in in_place for tensor in node.outputs))
        ]
        stored = {tensor.name: tensor for tensor in edited.tensors() if tensor.constant and not tensor.producer}
        constants = [proto for proto in old.node if proto.op_type == "Constant"]
        own = {it.name for it in old.initializer} | {proto.output[0] for proto in constants}
        nodes += self._unused_nodes(written, own | {it.name for it in edited.tensors()})
        obsolete = _read_by(old.node, old) - _read_by(nodes, old)
        constants = [proto for proto in constants if proto.output[0] not in obsolete]
        added = [stored_proto(tensor) for name, tensor in stored.items() if name not in own]
        same = {it.name for node in edited.nodes if node.op_type == node.root.op_type for it in node.outputs}
        for field in ("node", "initializer", "input", "value_info"):
            body.ClearField(field)
        body.node.extend([*constants, *nodes])
        body.initializer.extend([*_without(old.initializer, obsolete), *added])
        body.input.extend(_without(old.input, obsolete & own))
        body.value_info.extend(it for it in old.value_info if it.name in same or it.name in own - obsolete)
        if model.ir_version < _INITIALIZERS_ARE_INPUTS_BELOW:
            body.input.extend(helper.make_tensor_value_info(it.name, it.data_type, it.dims) for it in added)
        imported = {it.domain for it in model.opset_import} | {"", *(it.domain for it in old.node)}
        model.opset_import.extend(helper.make_opsetid(it, 1) for it in sorted({it.domain for it in nodes} - imported))
        return model

    def _unused_nodes(self, written: Mapping[str, onnx.NodeProto], defined: set[str]) -> Iterator[onnx.NodeProto]:
        """Nodes that no output ever needed stay, as long as what they read does."""
        needed = set(execution_order(self.graph.nodes, self.graph.outputs))
        for node in self.graph.nodes:
            if node not in needed and all(tensor.name in defined for tensor in node.reads()):
                defined |= {tensor.name for tensor in node.outputs}
                yield next(written[it.name] for it in node.outputs if it.name)

    def _node(self, node: Node, source: onnx.NodeProto, target: Target) -> onnx.NodeProto:
        """Attributes keep the spelling and the place that they have in the node which this one stands for."""
        root = node.root
        normalise_attributes(root, target)
        aliases = target.operator(root.op_type).aliases
        is_heir = node.name == root.name
        spelled = {aliases.get(it.name, it.name): it for it in source.attribute} if is_heir else {}
        kept = {name: it for name, it in spelled.items() if _same(node.attributes.get(name), root.attributes[name])}
        changed = {name: value for name, value in node.attributes.items() if name not in kept}
        proto = node_proto(Node(node.name, node.op_type, node.inputs, node.outputs, changed, node.domain))
        fresh = list(proto.attribute)
        proto.ClearField("attribute")
        proto.attribute.extend([*kept.values(), *fresh])
        if proto.domain and not node.domain:
            proto.domain = next((it.domain for it in self.graph.nodes if it.domain), proto.domain)
        if not is_heir:
            return proto
        heir = onnx.NodeProto()
        heir.CopyFrom(source)
        for field in ("input", "output", "attribute"):
            heir.ClearField(field)
            getattr(heir, field).extend(getattr(proto, field))
        if node.op_type != root.op_type:
            heir.op_type, heir.domain = proto.op_type, proto.domain
        return heir


def _same(left: Any, right: Any) -> bool:
    return type(left) is type(right) and bool(left == right)


def _read_by(nodes: Iterable[onnx.NodeProto], graph: onnx.GraphProto) -> set[str]:
    return {name for node in nodes for name in node.input} | {it.name for it in graph.output}


def _without(items: Iterable[_N], names: set[str]) -> list[_N]:
    return [item for item in items if item.name not in names]
