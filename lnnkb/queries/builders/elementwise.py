"""Activations, arithmetic and reductions."""

from math import pi, sqrt

from lnnkb.graph.model import Tensor, constant_tensor
from lnnkb.queries.builders.application import Application, builder


@builder
def unchanged(layer: Application) -> Tensor:
    return layer.x


@builder
def operator(layer: Application) -> Tensor:
    """One node. `attributes` names the parameter that gives each attribute, and `fixed` holds the others."""
    attributes = {name: layer.arguments[source] for name, source in layer.constants.get("attributes", {}).items()}
    attributes |= layer.constants.get("fixed", {})
    return layer.add_unchecked(layer.constants["op"], [layer.x], attributes, 1)[0]


@builder
def pathless(layer: Application) -> Tensor:
    """A function that only an operator's `origin` names. No arguments could give that operator a path."""
    others = [
        value if isinstance(value, Tensor) else layer.stored(float(value), "float32")
        for value in layer.arguments["others"]
        if isinstance(value, Tensor | int | float)
    ]
    record = layer.target.operator(layer.constants["op"]).record
    if record.shape in ("same", "broadcast"):
        return layer.add(record.operator, layer.x, *others[: len(record.inputs) - 1])
    return layer.add_unchecked(record.operator, [layer.x], {}, 1)[0]


@builder
def hard_swish(layer: Application) -> Tensor:
    return layer.add("Mul", layer.x, layer.add("HardSigmoid", layer.x, alpha=1 / 6))


@builder
def mish(layer: Application) -> Tensor:
    return layer.add("Mul", layer.x, layer.add("Tanh", layer.add("Softplus", layer.x)))


@builder
def gelu(layer: Application) -> Tensor:
    def number(value: float) -> Tensor:
        return layer.stored(value, "float32")

    x = layer.x
    if layer.arguments["approximate"] == "tanh":
        cubic = layer.add("Add", x, layer.add("Mul", layer.add("Mul", layer.add("Mul", x, x), x), number(0.044715)))
        curve = layer.add("Tanh", layer.add("Mul", cubic, number(sqrt(2 / pi))))
    else:
        curve = layer.add("Erf", layer.add("Div", x, number(sqrt(2))))
    return layer.add("Mul", layer.add("Mul", x, layer.add("Add", curve, number(1.0))), number(0.5))


@builder
def clamp(layer: Application) -> Tensor:
    low, high = (
        None if layer.arguments[name] is None else layer.stored(layer.number(name), "float32")
        for name in ("min", "max")
    )
    return layer.add("Clip", layer.x, low, high)


@builder
def prelu(layer: Application) -> Tensor:
    count = layer.whole("num_parameters")
    if count > 1:
        layer.require_input(range(2, 6), "num_parameters")
    shape = (count, *(1,) * (len(layer.dims) - 2))
    # Training gives each channel a slope of its own.
    slopes = [1 / (4 + index % 4) for index in range(count)] if count <= 1 << 16 else None
    return layer.add("PRelu", layer.x, constant_tensor(f"{layer.label}.weight", "float32", shape, slopes))


@builder
def along_axis(layer: Application) -> Tensor:
    layer.marks |= {"no-dim"} if layer.arguments["dim"] is None else set()
    # Without `dim`, PyTorch's softmax takes the first axis of one or three, and otherwise the second.
    axis = int(len(layer.dims) not in (1, 3)) if layer.arguments["dim"] is None else layer.axis("dim")
    if layer.constants["op"] != "Glu":
        return layer.add(layer.constants["op"], layer.x, axis=axis)
    if layer.dims[axis] % 2:
        layer.refuse(f"the size of dimension {axis} must be even")
    value, gate = layer.add_several("Split", [layer.x], {"axis": axis}, 2)
    return layer.add("Mul", value, layer.add("Sigmoid", gate))


@builder
def elementwise(layer: Application) -> Tensor:
    operands = [
        layer.stored(float(value), "float32") if isinstance(value, int | float) else layer.tensor(value, "each operand")
        for value in (layer.operand, layer.arguments["other"])
    ]
    return layer.add(layer.constants["op"], *operands)


@builder
def product(layer: Application) -> Tensor:
    other = layer.tensor(next(iter(layer.arguments.values())), "the second operand")
    if layer.dims[-1:] != (other.dims or ())[-2:][:1]:
        layer.refuse("the inner sizes differ; give each operand its own --input")
    return layer.add("MatMul", layer.x, other)


@builder
def reduction(layer: Application) -> Tensor:
    axes = {} if layer.arguments["dim"] is None else {"axes": layer.sizes("dim", least=-len(layer.dims))}
    return layer.add(layer.constants["op"], layer.x, keepdims=int(bool(layer.arguments["keepdim"])), **axes)


@builder
def arg_max(layer: Application) -> Tensor:
    return layer.add("ArgMax", layer.x, axis=layer.axis("dim"), keepdims=int(bool(layer.arguments["keepdim"])))
