"""Recognising the activations and normalisations that exporters spell out in elementwise operators."""

from math import isclose

from lnnkb.graph.model import Node, Tensor, execution_order
from lnnkb.preflight.constructs import Constructs, operand, other_operand, pattern

_MOST_NODES = 12
_ARITHMETIC = ("Add", "Sub", "Mul", "Div", "Pow")
_GELU_CUBIC_FACTOR = 0.044715


def _enclosed(found: Constructs, end: Node, x: Tensor, op_types: tuple[str, ...]) -> list[Node]:
    """The nodes that compute `end` from `x` and constants alone, if nothing else reads what lies between."""
    members, pending = {end: None}, [end]
    while pending:
        for tensor in pending.pop().reads():
            node = tensor.producer
            if tensor is x or tensor.constant or node in members:
                continue
            if not node or node.op_type not in op_types or node in found.owners or len(members) == _MOST_NODES:
                return []
            members[node] = None
            pending.append(node)
    inner = [tensor for node in members if node is not end for tensor in node.outputs]
    if any(tensor.is_output or any(reader not in members for reader in tensor.consumers) for tensor in inner):
        return []
    return execution_order(members, end.outputs)


def _is_number(tensor: Tensor | None, number: float) -> bool:
    values = tensor.values if tensor and tensor.constant and tensor.size == 1 else None
    return bool(values and isclose(values[0], number, rel_tol=1e-3))


@pattern("Sigmoid", "HardSigmoid")
def gate(found: Constructs, node: Node, x: Tensor) -> None:
    product = found.reader(node.outputs[0], "Mul")
    if not product or other_operand(product, node.outputs[0]) is not x:
        return
    members, call = [node, product], found.modules[product].call
    if node.op_type == "HardSigmoid":
        found.add("HardSwish", node, [x], product.outputs, members=members)
    elif call.startswith("silu") or (
        not call and found.modules.together(node, product) and "function" not in found.modules.spelling_marks(members)
    ):
        found.add("Swish", node, [x], product.outputs, members=members)
    elif found.modules.together(node, product):
        product.marks |= {"gate"}


@pattern("Erf", "Tanh")
def gelu(found: Constructs, node: Node, argument: Tensor) -> None:
    """x * (1 + erf(...)) * 0.5, with the factors in any order."""
    plus_one = found.reader(node.outputs[0], "Add")
    end = plus_one and found.reader(plus_one.outputs[0], "Mul")
    if not (plus_one and end and _is_number(other_operand(plus_one, node.outputs[0]), 1)):
        return
    if further := found.reader(end.outputs[0], "Mul"):
        factors = (other_operand(end, plus_one.outputs[0]), other_operand(further, end.outputs[0]))
        end = further if any(_is_number(factor, 0.5) for factor in factors) else end
    x: Tensor | None = argument
    for _ in range(_MOST_NODES):
        x = operand(x.producer, 0) if x and x.producer else None
        if x and (members := _enclosed(found, end, x, (*_ARITHMETIC, node.op_type))):
            numbers = (tensor for member in members for tensor in member.inputs)
            if node.op_type == "Erf" or any(_is_number(tensor, _GELU_CUBIC_FACTOR) for tensor in numbers):
                found.add("Gelu", node, [x], end.outputs, {}, ["tanh-form"] if node.op_type == "Tanh" else [], members)
            return


@pattern("Gelu")
def gelu_operator(_: Constructs, node: Node, __: Tensor) -> None:
    if node.attributes.get("approximate") == "tanh":
        node.marks |= {"tanh-form"}


@pattern("Sub")
def layer_norm(found: Constructs, node: Node, x: Tensor) -> None:
    """(x - mean(x)) / sqrt(variance + eps), then a weight and a bias."""
    mean = found.writer(operand(node, 1), "ReduceMean")
    end = next((reader for reader in node.outputs[0].consumers if reader.op_type == "Div"), None)
    members = _enclosed(found, end, x, (*_ARITHMETIC, "ReduceMean", "Sqrt")) if mean and end else []
    if not (mean and end) or [it.op_type for it in members].count("ReduceMean") != 2:
        return
    inputs: list[Tensor | None] = [x]
    for op_type in ("Mul", "Add"):
        step = found.reader(end.outputs[0], op_type)
        parameter = step and other_operand(step, end.outputs[0])
        if not (step and parameter and parameter.constant and found.modules.together(node, step)):
            break
        members.append(end := step)
        inputs.append(parameter)
    found.add("LayerNormalization", mean, inputs, end.outputs, members=members)
