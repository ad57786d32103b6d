"""From a Graph to a ModelProto. Imports onnx, so nothing on the path of `check` may import this."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

from lnnkb.graph.model import Graph, Node, Tensor

_OPSET = 12
_IR_VERSION = 7


def to_proto(graph: Graph, name: str) -> onnx.ModelProto:
    body = helper.make_graph(
        [node_proto(node) for node in graph.nodes],
        name,
        [_declared(tensor) for tensor in graph.inputs],
        [_declared(tensor) for tensor in graph.outputs],
    )
    domains = sorted({node.domain for node in body.node} - {""})
    opsets = [helper.make_opsetid("", graph.opset or _OPSET), *(helper.make_opsetid(it, 1) for it in domains)]
    model = helper.make_model(body, opset_imports=opsets, ir_version=_IR_VERSION, producer_name="lnnkb")
    # Each helper copies what it is given, so the weights come last, and one at a time.
    for tensor in graph.tensors():
        if tensor.constant and tensor.producer is None:
            model.graph.initializer.append(stored_proto(tensor))
    return model


def stored_proto(tensor: Tensor) -> onnx.TensorProto:
    values = np.asarray(tensor.values, dtype=tensor.dtype).reshape(tensor.dims or ())
    return numpy_helper.from_array(values, tensor.name)


def _declared(tensor: Tensor) -> onnx.ValueInfoProto:
    names = tensor.dim_names or (None,) * len(tensor.shape or ())
    dims = [name or (None if size is None else int(size)) for name, size in zip(names, tensor.shape or (), strict=True)]
    element_type = helper.np_dtype_to_tensor_dtype(np.dtype(tensor.dtype or "float32"))
    return helper.make_tensor_value_info(tensor.name, element_type, None if tensor.shape is None else dims)


def node_proto(node: Node) -> onnx.NodeProto:
    inputs = [tensor.name if tensor else "" for tensor in node.inputs]
    domain = node.domain or ("" if onnx.defs.has(node.op_type) else "linger")
    proto = helper.make_node(node.op_type, inputs, [tensor.name for tensor in node.outputs], node.name, domain=domain)
    for key, value in node.attributes.items():
        if value == ():  # the helper cannot tell the type of an empty list
            proto.attribute.add(name=key, type=onnx.AttributeProto.INTS)
        else:
            proto.attribute.append(
                helper.make_attribute(key, stored_proto(value) if isinstance(value, Tensor) else value)
            )
    return proto
