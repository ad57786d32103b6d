"""Linear, recurrent and normalising layers, and embeddings."""

from lnnkb.graph.model import Tensor
from lnnkb.queries.builders.application import Application, builder

_MOST_STACKED = 64
_TIME_FIRST = (1, 0, 2)


@builder
def linear(layer: Application) -> Tensor:
    layer.require_input([], "in_features", -1)
    outs = layer.whole("out_features")
    product = layer.add("MatMul", layer.x, layer.weights("weight", layer.dims[-1], outs))
    return layer.add("Add", product, layer.weights("bias", outs)) if layer.arguments["bias"] else product


@builder
def linear_by_function(layer: Application) -> Tensor:
    """Linger quantizes no such call, so the size of its weights does not matter."""
    return layer.add("MatMul", layer.x, layer.weights("weight", layer.dims[-1], layer.dims[-1]))


@builder
def embedding(layer: Application) -> Tensor:
    if not layer.x.producer:
        layer.x.dtype = "int64"
    table = layer.weights("weight", layer.whole("num_embeddings"), layer.whole("embedding_dim"))
    return layer.add("Gather", table, layer.x, axis=0)


@builder
def batch_norm(layer: Application) -> Tensor:
    layer.require_input(layer.constants["ranks"], "num_features")
    statistics = [layer.weights(name, layer.dims[1]) for name in ("weight", "bias", "mean", "variance")]
    return layer.add("BatchNormalization", layer.x, *statistics)


@builder
def layer_norm(layer: Application) -> Tensor:
    shape = layer.sizes("normalized_shape")
    if layer.dims[-len(shape) :] != shape:
        layer.refuse(f"the input's shape must end in {','.join(map(str, shape))}")
    names = ["weight", "bias"][: bool(layer.arguments["elementwise_affine"]) * (1 + bool(layer.arguments["bias"]))]
    parameters = (layer.weights(name, *shape) for name in names)
    return layer.add("LayerNormalization", layer.x, *parameters, axis=-len(shape), epsilon=layer.number("eps"))


@builder
def recurrent(layer: Application) -> Tensor:
    layer.require_input([3], "input_size", -1)
    given, hidden = layer.arguments, layer.whole("hidden_size")
    directions, rows = 1 + bool(given["bidirectional"]), layer.constants["gates"] * hidden
    attributes = {"hidden_size": hidden, "direction": "bidirectional" if directions == 2 else "forward"}
    x = layer.add("Transpose", layer.x, perm=_TIME_FIRST) if given["batch_first"] else layer.x
    states = given.get("state", ())
    for state in states:
        if state.producer:
            layer.refuse("a state must be a plain name, as in (x, (h, c))")
        state.shape = state.true_shape = (directions, (x.dims or layer.dims)[1], hidden)
    for depth in range(layer.whole("num_layers", most=_MOST_STACKED)):
        parameters = [
            layer.weights(f"weight_ih_l{depth}", directions, rows, (x.dims or layer.dims)[-1]),
            layer.weights(f"weight_hh_l{depth}", directions, rows, hidden),
            layer.weights(f"bias_l{depth}", directions, 2 * rows) if given["bias"] else None,
            *((None, *states) if states else ()),
        ]
        stacked = layer.add(layer.constants["op"], x, *parameters, **attributes)
        x = layer.add("Reshape", layer.add("Transpose", stacked, perm=(0, 2, 1, 3)), layer.stored((0, 0, -1)))
    return layer.add("Transpose", x, perm=_TIME_FIRST) if given["batch_first"] else x
