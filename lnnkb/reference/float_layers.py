"""The layers that only a float model has, for comparing an export with it. No export may rely on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from lnnkb.reference.operators.activations import sigmoid
from lnnkb.reference.operators.products import convolve, convolve_transposed
from lnnkb.reference.registry import Call, Compute
from lnnkb.reference.values import Array, Value, single_precision

_Cell = Callable[[Call, Array, Sequence[Array], Array, Array], Sequence[Array]]
"""From the input's share of the gates, the state, and the state's weights and bias, to the next state."""


def _optional(call: Call, index: int, shape: Sequence[int] = (1,)) -> Array:
    return value.real if (value := call.optional(index)) else np.zeros(shape)


def _by_channel(values: Array, like: Array) -> Array:
    return values.reshape(-1, *(1,) * (like.ndim - 2))


def _convolution(call: Call) -> Value:
    total = (convolve if call.node.op_type == "Conv" else convolve_transposed)(call, call[0].real, call[1].real)
    return single_precision(total + _by_channel(_optional(call, 2), total))


def _gemm(call: Call) -> Value:
    x, w = (
        call[at].real.T if call.attribute(flag, 0) else call[at].real for at, flag in enumerate(("transA", "transB"))
    )
    return single_precision(call.attribute("alpha", 1.0) * x @ w + call.attribute("beta", 1.0) * _optional(call, 2))


def _batch_norm(call: Call) -> Value:
    x = call[0].real
    weight, bias, mean, variance = (_by_channel(call[index].real, x) for index in range(1, 5))
    return single_precision((x - mean) / np.sqrt(variance + call.attribute("epsilon", 1e-5)) * weight + bias)


def _lstm_step(call: Call, gates: Array, state: Sequence[Array], weights: Array, bias: Array) -> Sequence[Array]:
    admit, show, keep, news = np.split(gates + state[0] @ weights.T + bias, 4, -1)
    cell = sigmoid(keep) * state[1] + sigmoid(admit) * np.tanh(news)
    return sigmoid(show) * np.tanh(cell), cell


def _gru_step(call: Call, gates: Array, state: Sequence[Array], weights: Array, bias: Array) -> Sequence[Array]:
    (keep, reset, news), own = np.split(gates, 3, -1), np.split(state[0] @ weights.T + bias, 3, -1)
    keep, reset = sigmoid(keep + own[0]), sigmoid(reset + own[1])
    if call.attribute("linear_before_reset", 0):
        news = news + reset * own[2]
    else:
        news = news + (reset * state[0]) @ np.split(weights, 3)[2].T + np.split(bias, 3)[2]
    return ((1 - keep) * np.tanh(news) + keep * state[0],)


def _recurrent(call: Call) -> list[Value]:
    if (
        call.optional(4)
        or call.optional(7)
        or {"activations", "clip"} & {*call.node.attributes}
        or call.attribute("layout", 0)
    ):
        raise call.undefined("only PyTorch's form of it is known")
    step: _Cell = _lstm_step if call.node.op_type == "LSTM" else _gru_step
    x, inputs, hiddens = (call[index].real for index in range(3))
    biases, shape = _optional(call, 3, (len(inputs), 2 * inputs.shape[1])), (len(inputs), x.shape[1], hiddens.shape[2])
    starts = [_optional(call, index, shape) for index in ((5, 6) if step is _lstm_step else (5,))]
    sequences, finals = np.zeros((len(x), *shape)), []
    for way, (input_bias, hidden_bias) in enumerate(np.split(both, 2) for both in biases):
        state: Sequence[Array] = [start[way] for start in starts]
        for time in range(len(x))[:: -1 if way or call.attribute("direction", "") == "reverse" else 1]:
            state = step(call, x[time] @ inputs[way].T + input_bias, state, hiddens[way], hidden_bias)
            sequences[time, way] = state[0]
        finals.append(state)
    return [single_precision(result) for result in (sequences, *map(np.stack, zip(*finals, strict=True)))]


def by_onnx(call: Call) -> list[Value]:
    """Any other standard operator, by the onnx package's own implementation."""
    from onnx.reference import ReferenceEvaluator

    from lnnkb.graph.writer import node_proto

    reads = zip(call.node.inputs, call.inputs, strict=True)
    given = {tensor.name: value.real if value.is_float else value.data for tensor, value in reads if tensor and value}
    try:
        results = ReferenceEvaluator(node_proto(call.node), opsets={"": call.opset}).run(None, given)  # type: ignore[dict-item,unused-ignore]
    except Exception as error:  # it has no error type of its own
        raise call.undefined(" ".join(str(error).split())[:200]) from error
    return [single_precision(np.asarray(result)) for result in results]


FLOAT_LAYERS: dict[str, Compute] = {
    **dict.fromkeys(("Conv", "ConvTranspose"), _convolution),
    **dict.fromkeys(("LSTM", "GRU"), _recurrent),
    "Gemm": _gemm,
    "BatchNormalization": _batch_norm,
}
