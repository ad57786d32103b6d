"""Recognising the activations and normalisations that exporters spell out in elementwise operators."""

from collections.abc import Iterator
from itertools import islice
from math import isclose

from lnnkb.graph.model import Node, Tensor, execution_order
from lnnkb.preflight.constructs import Constructs, operand, other_operand, pattern, whole_numbers

_MOST_NODES = 14
_ARITHMETIC = ("Add", "Sub", "Mul", "Div", "Pow")
_NORM_PARTS = (*_ARITHMETIC, "ReduceMean", "Sqrt", "Reciprocal", "Neg")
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
        not (call or found.foreign)
        and found.modules.together(node, product)
        and "function" not in found.modules.spelling_marks(members)
    ):
        found.add("Swish", node, [x], product.outputs, members=members)
    elif found.modules.together(node, product):
        product.marks |= {"gate"}


@pattern("Softplus")
def mish(found: Constructs, node: Node, x: Tensor) -> None:
    """Linger does not see the product inside nn.Mish, so all of it stays in float."""
    tanh = found.reader(node.outputs[0], "Tanh")
    product = tanh and found.reader(tanh.outputs[0], "Mul")
    if not (tanh and product and other_operand(product, tanh.outputs[0]) is x):
        return
    call, marks = found.modules[product].call, found.modules.spelling_marks([node, tanh, product])
    if call == "mish" or not (call or found.foreign or "function" in marks):
        found.add("Mish", node, [x], product.outputs, members=[node, tanh, product])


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


def _ancestors(tensor: Tensor | None) -> Iterator[Tensor]:
    """Back along each node's first computed operand."""
    for _ in range(_MOST_NODES):
        operands = tensor.producer.reads() if tensor and tensor.producer else ()
        if not (tensor := next((read for read in operands if not read.constant), None)):
            return
        yield tensor


def _join_behind(node: Node) -> Iterator[Node]:
    """The nodes a few steps behind it that combine two computed tensors, nearest first."""
    level = [node]
    for _ in range(5):
        level = list(dict.fromkeys(reader for step in level for reader in step.outputs[0].consumers[:3]))
        level = [step for step in level if step.op_type in _NORM_PARTS][:_MOST_NODES]
        yield from (step for step in level if sum(not tensor.constant for tensor in step.reads()) == 2)


@pattern("Sqrt")
def normalisation(found: Constructs, root: Node, variance: Tensor) -> None:
    """Whatever computes a result from x alone through one root and two means, or one mean for RMSNorm.

    Exporters differ in how often they subtract the mean, in dividing or multiplying, and in where the weight goes.
    """
    for end in _join_behind(root):
        for x in reversed(list(_ancestors(variance))):
            members = _enclosed(found, end, x, _NORM_PARTS)
            means = [member for member in members if member.op_type == "ReduceMean"]
            shifts = any(member.op_type in ("Sub", "Neg") for member in members)
            if len(means) != 1 + shifts or not _is_read_by_mean(x, means[0], shifts):
                continue
            inputs: list[Tensor | None] = [x]
            inputs += [read for member in members for read in member.reads() if read.constant and _is_weight(read)]
            for op_type in ("Mul", "Add")[len(inputs) - 1 : 1 + shifts]:
                step = found.reader(end.outputs[0], op_type)
                parameter = step and other_operand(step, end.outputs[0])
                if not (step and parameter and parameter.constant and found.modules.together(root, step)):
                    break
                members.append(end := step)
                inputs.append(parameter)
            whole = "LayerNormalization" if shifts else "RMSNormalization"
            made = found.add(whole, means[0], inputs[:3], end.outputs, _epsilon_in(variance), members=members)
            if not shifts:
                found.members[made] = []
            return


def _epsilon_in(variance: Tensor) -> dict[str, float]:
    addends = variance.producer.reads() if variance.producer and variance.producer.op_type == "Add" else ()
    numbers = [it.values[0] for it in addends if it.constant and it.size == 1 and it.values]
    return {"epsilon": numbers[0]} if numbers else {}


def _is_read_by_mean(x: Tensor, mean: Node, directly: bool) -> bool:
    source = operand(mean, 0)
    return source is x if directly else bool(source and source.producer and operand(source.producer, 0) is x)


def _is_weight(tensor: Tensor) -> bool:
    return (tensor.size or 0) > 1 and tensor.dtype != "int64"


@pattern("Clip")
def hard_swish(found: Constructs, node: Node, shifted: Tensor) -> None:
    """x * clip(x + 3, 0, 6) / 6, with the factors in any order; or clip(x, 0) for a ReLU."""
    if not found.foreign or not _is_number(operand(node, 1), 0):
        return
    add, end = found.writer(shifted, "Add"), node
    if operand(node, 2) is None:
        found.add("Relu", node, [shifted], node.outputs, members=[node])
    elif add and (x := add.inputs[0]) and _is_number(operand(add, 1), 3) and _is_number(operand(node, 2), 6):
        for _ in range(2):
            end = found.reader(end.outputs[0], "Mul", "Div") or end
        members = _enclosed(found, end, x, ("Add", "Clip", "Mul", "Div"))
        if len(members) == 4 and sum(x in member.inputs for member in members) == 2:
            found.members[found.add("HardSwish", add, [x], end.outputs, members=members)] = []


@pattern("Max")
def relu(found: Constructs, node: Node, x: Tensor) -> None:
    if found.foreign and len(node.inputs) == 2 and _is_number(operand(node, 1), 0):
        found.add("Relu", node, [x], node.outputs, members=[node])


@pattern("Exp")
def spelled_softmax(found: Constructs, node: Node, argument: Tensor) -> None:
    """exp(x) / sum(exp(x)), perhaps after the largest value was subtracted."""
    readers = {reader.op_type: reader for reader in node.outputs[0].consumers}
    total, end = readers.get("ReduceSum"), readers.get("Div")
    axes = whole_numbers(total.attributes.get("axes", operand(total, 1))) if total else ()
    if not (found.foreign and end and len(axes) == 1):
        return
    for x in (*islice(_ancestors(argument), 1), argument):
        members = _enclosed(found, end, x, ("ReduceMax", "Sub", "Exp", "ReduceSum", "Div"))
        if len(members) == (3 if x is argument else 5):
            found.add("Softmax", node, [x], end.outputs, {"axis": axes[0]}, members=members)
            return
