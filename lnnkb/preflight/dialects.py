"""The fused and quantized operators of other tools, as the plain float operators that they stand for."""

from collections.abc import Iterator
from typing import Any

from lnnkb.graph.model import Graph, Node, Tensor

_FIRST = slice(0, 1)
# The plain operator, and which inputs it takes; the others are scales and zero points.
_QUANTIZED: dict[str, tuple[str, tuple[int, ...] | slice]] = {
    **dict.fromkeys(("QuantizeLinear", "DequantizeLinear", "DynamicQuantizeLinear"), ("Identity", _FIRST)),
    **{
        f"QLinear{plain}": (plain, _FIRST)
        for plain in ("Sigmoid", "LeakyRelu", "Softmax", "AveragePool", "GlobalAveragePool", "ReduceMean")
    },
    **{f"QLinear{plain}": (plain, (0, 3)) for plain in ("Add", "Mul", "MatMul")},
    **dict.fromkeys(("MatMulInteger", "MatMulIntegerToFloat", "DynamicQuantizeMatMul"), ("MatMul", (0, 1))),
    "QLinearConv": ("Conv", (0, 3, 8)),
    "QLinearConcat": ("Concat", slice(2, None, 3)),
    "QGemm": ("Gemm", (0, 3, 6)),
    "ConvInteger": ("Conv", (0, 1)),
}
_RENAMED = {"SimplifiedLayerNormalization": "RMSNormalization"}
_OTHER_PRECISIONS = ("float16", "bfloat16", "float64")

_Step = tuple[str, list[Tensor | None], dict[str, Any]]
"""An operator, its inputs and its attributes. Each step but a node's first reads the result of the one before too."""


def as_plain_operators(graph: Graph) -> list[str]:
    """Gives the types of the fused operators that were taken apart."""
    fused = sorted({node.op_type for node in graph.nodes if node.domain and any(_steps(node))} - _QUANTIZED.keys())
    nodes: list[Node] = []
    scales: set[Tensor | None] = set()
    for node in graph.nodes:
        if node.op_type == "DynamicQuantizeLinear":
            scales.update(node.outputs[1:])
        elif node.op_type == "Mul" and not scales.isdisjoint(node.inputs):
            # Dynamic quantization multiplies the two scales, and then the integer result by their product.
            if data := [tensor for tensor in node.reads() if tensor not in scales and not tensor.constant]:
                node.op_type, node.inputs = "Identity", [data[0]]
            else:
                scales.update(node.outputs)
        nodes += _chained(node, steps) if (steps := list(_steps(node))) else [node]
    graph.nodes = nodes
    return fused


def _steps(node: Node) -> Iterator[_Step]:
    inputs, attributes = node.inputs, node.attributes
    match node.op_type:
        case op_type if op_type in _QUANTIZED:
            plain, taken = _QUANTIZED[op_type]
            operands = inputs[taken] if isinstance(taken, slice) else [inputs[n] for n in taken if n < len(inputs)]
            yield plain, operands, {} if plain == "Identity" else attributes
        case op_type if op_type in _RENAMED:
            yield _RENAMED[op_type], inputs, attributes
        case "FusedConv" | "FusedGemm":
            own = {name: value for name, value in attributes.items() if not name.startswith("activation")}
            yield node.op_type.removeprefix("Fused"), inputs[:3], own
            for addend in filter(None, inputs[3:4]):
                yield "Add", [addend], {}
            if isinstance(activation := attributes.get("activation"), str):
                yield activation, [], {}
        case "FusedMatMul" if not any(attributes.get(f"trans{side}") for side in ("A", "B", "BatchA", "BatchB")):
            yield "MatMul", inputs, {}
        case "BiasGelu" | "FastGelu":
            yield ("Add" if len(inputs) > 1 else "Identity"), inputs, {}
            yield "Gelu", [], {"approximate": "tanh"} if node.op_type == "FastGelu" else {}
        case "QuickGelu" if attributes.get("alpha") == 1:
            yield "Sigmoid", inputs, {}
            yield "Mul", inputs, {}
        case "SkipLayerNormalization" if not any(tensor.consumers for tensor in node.outputs[1:]):
            yield ("Add" if len(inputs) > 4 else "Identity"), [*inputs[:1], *inputs[4:5]], {}
            yield "Add", inputs[1:2], {}
            yield "LayerNormalization", inputs[2:4], {"epsilon": attributes.get("epsilon", 1e-12)}
        case "Sum" if len(inputs) > 1:
            yield "Add", inputs[:2], {}
            yield from (("Add", [addend], {}) for addend in inputs[2:])


def _chained(node: Node, steps: list[_Step]) -> list[Node]:
    made: list[Node] = []
    for index, (op_type, inputs, attributes) in enumerate(steps):
        name = f"{node.name}.{index}" if index else node.name
        result = node.outputs[0] if index == len(steps) - 1 else Tensor(f"{name}.result")
        before = made[-1].outputs if made else []
        made.append(Node(name, op_type, [*before, *inputs], [result], dict(attributes), origin=node))
    return made


def as_float32(graph: Graph) -> str | None:
    """Linger trains in float32 whatever precision the network was later saved in. Gives that precision, if another."""
    other = [tensor for tensor in graph.tensors() if tensor.dtype in _OTHER_PRECISIONS]
    # PyTorch itself writes a Python number as a float64 constant.
    telling = next((tensor.dtype for tensor in other if tensor.is_input or (tensor.size or 0) > 1), None)
    for tensor in other if telling else ():
        tensor.dtype = "float32"
    return telling
