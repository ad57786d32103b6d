"""Synthetic models for the scaling measurements."""

from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

_SHAPE = [1, 8, 8, 8]
_COMMON = {"platform": "arcs", "quant_mode": "floor_add"}
_SCALES = {"scale_x": 32.0, "scale_o": 32.0}
_BITS = {"data_bits": 8, "parameter_bits": 8, "o_bits": 8, "scale_w": 256.0}
_WINDOW = {"kernel_shape": [3, 3], "strides": [1, 1], "pads": [1, 1, 1, 1], "dilations": [1, 1], "group": 1}


def _node(op_type: str, inputs: list[str], name: str, **attributes: object) -> onnx.NodeProto:
    return helper.make_node(op_type, inputs, [name], name, None, None, None, **attributes, **_COMMON)


def _save(path: Path, nodes: list[onnx.NodeProto], weights: list[TensorProto], shape: list[int]) -> Path:
    graph = helper.make_graph(
        [
            _node("Quant", ["input"], "q", scale_x=32.0, data_bits=8),
            *nodes,
            _node("Dequant", [nodes[-1].name], "output", scale_o=32.0),
        ],
        path.stem,
        [helper.make_tensor_value_info("input", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info("output", TensorProto.FLOAT, None)],
        weights,
    )
    path.write_bytes(helper.make_model(graph).SerializeToString())
    return path


def _convolution(source: str, name: str, weights: list[TensorProto]) -> onnx.NodeProto:
    weights.append(numpy_helper.from_array(np.ones((8, 8, 3, 3), np.int8), f"{name}.w"))
    return _node("Conv2dInt", [source, f"{name}.w"], name, **_SCALES, **_BITS, **_WINDOW)


def chain(path: Path, count: int) -> Path:
    """Convolutions and Relus, one after the other."""
    nodes: list[onnx.NodeProto] = []
    weights: list[TensorProto] = []
    for index in range(count // 2):
        nodes.append(_convolution(nodes[-1].name if nodes else "q", f"conv{index}", weights))
        nodes.append(helper.make_node("Relu", [f"conv{index}"], [f"relu{index}"], f"relu{index}"))
    return _save(path, nodes, weights, _SHAPE)


def varied(path: Path, count: int) -> Path:
    """A chain in which no two convolutions are alike, so that none can take another's answers."""
    model = onnx.load(chain(path, count))
    for index, node in enumerate(model.graph.node):
        if node.op_type == "Conv2dInt":
            node.attribute.append(helper.make_attribute("layer", index))
    onnx.save(model, path)
    return path


def fan(path: Path, count: int) -> Path:
    """Convolutions of one input, all alive until one concatenation."""
    weights: list[TensorProto] = []
    nodes = [_convolution("q", f"conv{index}", weights) for index in range(count)]
    scales = {f"scale_x_{index}": 32.0 for index in range(count)}
    nodes.append(_node("iqCat", [node.name for node in nodes], "cat", axis=1, scale_o=32.0, **scales))
    return _save(path, nodes, weights, _SHAPE)


def heavy(path: Path, megabytes: int) -> Path:
    """Linear layers of 16 MB each."""
    side = 4096
    nodes: list[onnx.NodeProto] = []
    weights: list[TensorProto] = []
    for index in range(megabytes // 16):
        weights.append(numpy_helper.from_array(np.ones((side, side), np.int8), f"w{index}"))
        nodes.append(
            _node("LinearInt", [nodes[-1].name if nodes else "q", f"w{index}"], f"l{index}", **_SCALES, **_BITS)
        )
    return _save(path, nodes, weights, [1, side])


def refused(path: Path, megabytes: int) -> Path:
    """The heavy model with an operator that the packer does not know."""
    model = onnx.load(heavy(path, megabytes))
    last = model.graph.node[-1]
    source, last.input[0] = last.input[0], "leaky"
    model.graph.node.insert(len(model.graph.node) - 1, helper.make_node("LeakyRelu", [source], ["leaky"], "leaky"))
    onnx.save(model, path)
    return path


def wide_kernels(path: Path, count: int, channels: int = 4) -> Path:
    """7x7 convolutions, each with a Relu. Every one of them needs a repair."""
    model = onnx.load(chain(path, 2 * count))
    model.graph.input[0].type.tensor_type.shape.dim[1].dim_value = channels
    changes = {"kernel_shape": [7, 7], "pads": [3, 3, 3, 3]}
    for attribute in (attribute for node in model.graph.node for attribute in node.attribute):
        if attribute.name in changes:
            attribute.CopyFrom(helper.make_attribute(attribute.name, changes[attribute.name]))
    for weight in model.graph.initializer:
        weight.CopyFrom(numpy_helper.from_array(np.ones((channels, channels, 7, 7), np.int8), weight.name))
    onnx.save(model, path)
    return path


def overgrown(path: Path, count: int) -> Path:
    """With 1,000 layers it fits PSRAM as it is, but not once all are repaired, so the search fails again and again."""
    return wide_kernels(path, count, channels=8)
