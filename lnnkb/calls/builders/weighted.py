"""Linear, recurrent and normalising layers, and embeddings."""

from lnnkb.calls.call import Call, Result, builder
from lnnkb.graph.model import Tensor

_MOST_STACKED = 64


@builder
def linear(call: Call) -> Tensor:
    call.require_input([], "in_features", -1)
    outs = call.whole("out_features")
    bias = [call.weights("bias", outs)] if call.arguments["bias"] else []
    operands = [call.x, call.weights("weight", outs, call.dims[-1]), *bias]
    return call.write("Linear", operands, {}, [(*call.dims[:-1], outs)])[0]


@builder
def linear_by_function(call: Call) -> Tensor:
    """Linger quantizes no such call, so the size of its weights does not matter."""
    weights = call.weights("weight", call.dims[-1], call.dims[-1])
    return call.write("Gemm", [call.x, weights], {"transB": 1}, [(*call.dims[:-1], *(weights.dims or ())[:-1])])[0]


@builder
def embedding(call: Call) -> Tensor:
    if not (call.x.producer or call.seen):
        call.x.dtype = "int64"
    sizes = [call.whole(name) for name in ("num_embeddings", "embedding_dim") if call.spelling.is_module]
    return call.add("Gather", call.weights("weight", *sizes or (1, 1)), call.x, axis=0)


@builder
def batch_norm(call: Call) -> Tensor:
    call.require_input(call.constants["ranks"], "num_features" * call.spelling.is_module)
    statistics = [call.weights(name, call.dims[1]) for name in ("weight", "bias", "mean", "variance")]
    return call.add("BatchNormalization", call.x, *statistics)


@builder
def layer_norm(call: Call) -> Tensor:
    shape = call.sizes("normalized_shape")
    if call.dims[-len(shape) :] != shape:
        call.refuse(f"the input's shape must end in {','.join(map(str, shape))}")
    names = ["weight", "bias"][: bool(call.arguments.get("elementwise_affine")) * (1 + bool(call.arguments["bias"]))]
    parameters = (call.weights(name, *shape) for name in names)
    return call.add("LayerNormalization", call.x, *parameters, axis=-len(shape), epsilon=call.number("eps"))


@builder
def recurrent(call: Call) -> Result:
    """The sequence and the final states. Only one layer of a stack is written, since Linger takes no stack."""
    call.require_input([3], "input_size", -1)
    given, hidden, layers = call.arguments, call.whole("hidden_size"), call.whole("num_layers", most=_MOST_STACKED)
    if given.get("proj_size"):
        call.refuse("no record describes proj_size")
    directions, rows = 1 + bool(given["bidirectional"]), call.constants["gates"] * hidden
    attributes = {"hidden_size": hidden, "input_size": call.dims[-1], "num_layers": layers}
    attributes["batch_first"] = int(bool(given["batch_first"]))
    final, states = (1, call.dims[not given["batch_first"]], hidden), given.get("state", ())
    for state in states if not call.seen else ():
        if state.producer:
            call.refuse("a state must be a plain name, as in (x, (h, c))")
        state.shape = state.true_shape = (directions, *final[1:])
    call.marks |= {"initial-state"} if states else set()
    sizes = [(rows, call.dims[-1]), (rows, hidden), *[(rows,)] * 2 * bool(given["bias"])]
    shapes = [(*call.dims[:2], hidden), final, *[final] * (call.constants["op"] == "LSTM")]
    halves = []
    for direction in range(directions):
        weights = [call.weights(f"{direction}.{index}", *size) for index, size in enumerate(sizes)]
        own = {**attributes, "go_forward": 1 - direction}
        halves.append(call.write(call.constants["op"], [call.x, *states, *weights], own, shapes))
    if directions == 1:
        return halves[0]
    call.marks.add("internal")
    pairs = enumerate(zip(*halves, strict=True))
    results = tuple(call.add("Concat", *pair, axis=0 if index else 2) for index, pair in pairs)
    call.origin.op_type = call.constants["op"]
    return results
