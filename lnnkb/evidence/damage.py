"""Faults of a file that no layer can express. A probe names one as its `damage`."""

from collections.abc import Callable

from onnx import AttributeProto, GraphProto, TensorProto, helper


def _nodes_reversed(graph: GraphProto) -> None:
    nodes = list(graph.node)
    graph.ClearField("node")
    graph.node.extend(reversed(nodes))


def _data_dropped(graph: GraphProto) -> None:
    graph.initializer[0].ClearField("raw_data")


def _returned(graph: GraphProto, name: str) -> None:
    graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))


def _constant_returned(graph: GraphProto) -> None:
    graph.node.append(helper.make_node("Constant", [], ["constant"], value=graph.initializer[0]))
    _returned(graph, "constant")


def _constant_renamed(graph: GraphProto, new: str) -> None:
    old, graph.initializer[0].name = graph.initializer[0].name, new
    for node in graph.node:
        node.input[:] = [new if name == old else name for name in node.input]


def _dead_node(graph: GraphProto) -> None:
    graph.node.append(helper.make_node("Squeeze", [graph.input[0].name], ["dead"]))
    graph.node[-1].attribute.append(AttributeProto(name="axes", type=AttributeProto.INTS))


DAMAGES: dict[str, Callable[[GraphProto], None]] = {
    "nodes-reversed": _nodes_reversed,
    "data-dropped": _data_dropped,
    "input-returned": lambda graph: _returned(graph, graph.input[0].name),
    "constant-returned": _constant_returned,
    "first-result-returned": lambda graph: _returned(graph, graph.node[0].output[0]),
    "named-scale": lambda graph: _constant_renamed(graph, "Scale_1"),
    "named-blank": lambda graph: _constant_renamed(graph, " "),
    "dead-node": _dead_node,
    "second-result": lambda graph: graph.node[-1].output.append("second"),
    "operand-blanked": lambda graph: graph.node[-2].input.__setitem__(-1, ""),
}
