"""Activations, arithmetic and reductions."""

from math import pi, sqrt

from lnnkb.calls.call import Call, builder
from lnnkb.calls.geometry import implicit_softmax_axis, reduced_axes
from lnnkb.graph.model import Tensor, constant_tensor


@builder
def unchanged(call: Call) -> Tensor:
    """A keyword that stops Linger needs a node to be reported at, and a reshape to the same shape costs nothing."""
    stops = "keywords" in call.marks and not call.spelling.is_module
    return call.add("Reshape", call.x, call.constant(call.dims)) if stops else call.x


@builder
def operator(call: Call) -> Tensor:
    """One node. `attributes` names the parameter that gives each attribute, and `fixed` holds the others."""
    attributes = {name: call.arguments[source] for name, source in call.constants.get("attributes", {}).items()}
    attributes |= call.constants.get("fixed", {})
    return call.write(call.constants["op"], [call.x], attributes, [None])[0]


@builder
def pathless(call: Call) -> Tensor:
    """A function that only an operator's `origin` names. No arguments could give that operator a path."""
    numbers = (value for value in call.arguments["others"] if isinstance(value, Tensor | int | float))
    record, operands = call.target.operator(call.constants["op"]).record, [call.x]
    if record.shape in ("same", "broadcast"):
        operands += [call.operand_for(value, "each operand") for value in numbers][: len(record.inputs) - 1]
    return call.write(record.operator, operands, {}, [None])[0]


@builder
def hard_swish(call: Call) -> Tensor:
    return call.as_one("HardSwish", call.add("Mul", call.x, call.add("HardSigmoid", call.x, alpha=1 / 6)))


@builder
def mish(call: Call) -> Tensor:
    return call.as_one("Mish", call.add("Mul", call.x, call.add("Tanh", call.add("Softplus", call.x))))


@builder
def gelu(call: Call) -> Tensor:
    def number(value: float) -> Tensor:
        return call.constant(value, "float32")

    x = call.x
    if call.arguments["approximate"] == "tanh":
        call.marks.add("tanh-form")
        cubic = call.add("Add", x, call.add("Mul", call.add("Mul", call.add("Mul", x, x), x), number(0.044715)))
        curve = call.add("Tanh", call.add("Mul", cubic, number(sqrt(2 / pi))))
    else:
        curve = call.add("Erf", call.add("Div", x, number(sqrt(2))))
    return call.as_one("Gelu", call.add("Mul", call.add("Mul", x, call.add("Add", curve, number(1.0))), number(0.5)))


@builder
def clamp(call: Call) -> Tensor:
    """The bounds are the record's, or else the first two arguments."""
    bounds = call.constants.get("bounds") or list(call.arguments.values())[:2]
    return call.add(
        "Clip", call.x, *(None if bound is None else call.operand_for(bound, "a bound") for bound in bounds)
    )


@builder
def prelu(call: Call) -> Tensor:
    trained = call.stored.get("weight")
    count = (trained.size or 1) if trained else call.whole("num_parameters") if call.spelling.is_module else 1
    if count > 1 and not trained:
        call.require_input(range(2, 6), "num_parameters")
    shape = (count, *(1,) * (len(call.dims) - 2))
    # Training gives each channel a slope of its own.
    slopes = (
        trained.values if trained else [1 / (4 + index % 4) for index in range(count)] if count <= 1 << 16 else None
    )
    return call.add("PRelu", call.x, constant_tensor(f"{call.label}.weight", "float32", shape, slopes))


@builder
def along_axis(call: Call) -> Tensor:
    call.marks |= {"no-dim"} if call.arguments["dim"] is None else set()
    axis = implicit_softmax_axis(len(call.dims)) if call.arguments["dim"] is None else call.axis("dim")
    if call.constants["op"] != "Glu":
        return call.add(call.constants["op"], call.x, axis=axis)
    if call.dims[axis] % 2:
        call.refuse(f"the size of dimension {axis} must be even")
    value, gate = call.add_several("Split", [call.x], {"axis": axis}, 2)
    result = call.as_one("Glu", call.add("Mul", value, call.add("Sigmoid", gate)))
    call.nodes[-1].attributes["axis"] = axis
    return result


@builder
def elementwise(call: Call) -> Tensor:
    """Python hands `2 * x` to the tensor's method, so the number comes second."""
    operands = [call.operand_for(value, "each operand") for value in (call.operand, call.arguments["other"])]
    commutes = isinstance(call.operand, int | float) and call.constants["op"] in ("Add", "Mul")
    return call.add(call.constants["op"], *operands[:: -1 if commutes else 1])


@builder
def product(call: Call) -> Tensor:
    other = call.tensor(next(iter(call.arguments.values())), "the second operand")
    if call.dims[-1:] != (other.dims or ())[-2:][:1]:
        call.refuse("the inner sizes differ; give each operand its own --input")
    if call.spelling.function == "bmm":
        call.require_input([3])
        call.marks.add("bmm")
    return call.add("MatMul", call.x, other)


@builder
def einsum(call: Call) -> Tensor:
    operands = [call.tensor(operand, "each operand") for operand in call.arguments["operands"]]
    return call.write("Einsum", operands or [call.x], {}, [None])[0]


@builder
def reduction(call: Call) -> Tensor:
    if isinstance(other := call.arguments["dim"], Tensor) and "pairwise" in call.constants:
        return call.add(call.constants["pairwise"], call.x, other)
    axes = reduced_axes(None if other is None else call.sizes("dim", least=-len(call.dims)), len(call.dims))
    return call.add(call.constants["op"], call.x, keepdims=int(bool(call.arguments["keepdim"])), axes=tuple(axes))


@builder
def arg_max(call: Call) -> Tensor:
    return call.add("ArgMax", call.x, axis=call.axis("dim"), keepdims=int(bool(call.arguments["keepdim"])))
