"""Layers: what Linger quantizes by replacing a module."""

from __future__ import annotations

from torch import nn

from lnnkb.graph.model import Tensor
from lnnkb.preflight.constructs import shaped
from lnnkb.torch.lowering.builder import Builder, lowers
from lnnkb.torch.program import Call, values_in
from lnnkb.torch.windows import window_of

_CONVOLUTIONS = (nn.Conv1d, nn.Conv2d, nn.Conv3d, nn.ConvTranspose1d, nn.ConvTranspose2d, nn.ConvTranspose3d)


@lowers(*(f"conv{kind}{rank}d" for kind in ("", "_transpose") for rank in (1, 2, 3)))
def convolution(builder: Builder, call: Call) -> None:
    window, marks = window_of(call), set(builder.spelling(*_CONVOLUTIONS))
    x, pads = call.x, (*window.before, *window.after)
    bias: Tensor | None = call["bias"] and builder.tensor(call["bias"])
    if isinstance(call["padding"], str):
        marks.add("same-padding")
    if isinstance(layer := call.layer, _CONVOLUTIONS) and layer.padding_mode != "zeros" and x.producer:
        marks.add("same-padding" if isinstance(layer.padding, str) else "padding-mode")
        amounts = x.producer["pad"]
        x, pads = x.producer.x, (*amounts[-2::-2], *amounts[-1::-2])
    if call in builder.fusions:
        marks.add("batch-norm")
        bias = shaped(f"{call.scope.path}.bias", call.y.shape[1:2], constant=True)
    transposed = "transpose" in call.name
    builder.add(
        "ConvTranspose" if transposed else "Conv",
        [x, call["weight"], bias],
        *marks,
        kernel_shape=window.kernel,
        strides=window.strides,
        pads=pads,
        dilations=window.dilations,
        group=call["groups"],
        output_padding=window.output_padding if transposed else None,
    )


@lowers("linear")
def linear(builder: Builder, call: Call) -> None:
    marks = builder.spelling(nn.Linear)
    builder.add("Gemm" if "function" in marks else "Linear", [call.x, call["weight"], call["bias"]], *marks)


@lowers("batch_norm")
def batch_norm(builder: Builder, call: Call) -> None:
    factors = [shaped(f"{call.scope.path}.{name}", call.x.shape[1:2], constant=True) for name in ("weight", "bias")]
    builder.add("BatchNormalization", [call.x, *factors], *builder.spelling(nn.BatchNorm1d, nn.BatchNorm2d))


@lowers("layer_norm")
def layer_norm(builder: Builder, call: Call) -> None:
    operands = [call.x, call["weight"], call["bias"]]
    builder.add("LayerNormalization", operands, *builder.spelling(nn.LayerNorm), epsilon=call["eps"])


@lowers("embedding")
def embedding(builder: Builder, call: Call) -> None:
    builder.add("Gather", [call["weight"], call.x], *builder.spelling(nn.Embedding), axis=0)


@lowers("max_pool1d", "max_pool2d", "avg_pool1d", "avg_pool2d")
def pool(builder: Builder, call: Call) -> None:
    window = window_of(call)
    marks = builder.spelling(nn.MaxPool1d, nn.MaxPool2d, nn.AvgPool1d, nn.AvgPool2d)
    attributes = {"kernel_shape": window.kernel, "strides": window.strides, "pads": (*window.before, *window.after)}
    if call.name.startswith("max"):
        dilations = window.dilations if max(window.dilations) > 1 else None
        builder.add("MaxPool", [call.x], *marks, **attributes, ceil_mode=call["ceil_mode"], dilations=dilations)
    else:
        counts = {"count_include_pad": call["count_include_pad"], "divisor_override": call["divisor_override"] or -1}
        builder.add("AveragePool", [call.x], *marks, **attributes, **counts, ceil_mode=call["ceil_mode"])


@lowers("adaptive_avg_pool1d", "adaptive_avg_pool2d", "adaptive_max_pool1d", "adaptive_max_pool2d")
def adaptive_pool(builder: Builder, call: Call) -> None:
    kind, marks = "Average" if "avg" in call.name else "Max", builder.spelling(nn.AdaptiveAvgPool2d)
    sizes, results = call.x.shape[2:], call.y.shape[2:]
    asked = call["output_size"]
    if set(results) == {1} and None not in (asked if isinstance(asked, tuple | list) else ()):
        builder.add(f"Global{kind}Pool", [call.x], *marks)
        return
    kernel = [max(size // result, 1) for size, result in zip(sizes, results, strict=True)]
    if any(size % result for size, result in zip(sizes, results, strict=True)):
        marks += ("uneven",)
    attributes = {"kernel_shape": kernel, "strides": kernel, "pads": [0] * 2 * len(kernel), "ceil_mode": 0}
    builder.add(f"{kind}Pool", [call.x], "adaptive", *marks, **attributes)


@lowers("lstm", "gru")
def recurrent(builder: Builder, call: Call) -> None:
    """Only the last layer of a stack is written; Linger takes no stack."""
    states, parameters = values_in(call["hx"]), values_in(call["params"])
    given = any(not (state.constant and state.producer and state.producer.scope is call.scope) for state in states)
    marks = {*builder.spelling(nn.LSTM, nn.GRU), *(["initial-state"] if given else [])}
    count, hidden = 4 if call["has_biases"] else 2, states[0].shape[-1]
    operands = [builder.tensor(call.x)]
    for state in states if given else ():
        operands.append(shaped(f"{call.scope.path}.state{len(operands)}", state.shape))
        if state.constant:
            builder.graph.inputs.append(operands[-1])
        else:
            operands[-1] = builder.tensor(state)
    marks |= {"cell-read"} if any(value in builder.readers for value in call.outputs[2:]) else set()
    attributes = {"hidden_size": hidden, "input_size": call.x.shape[-1], "batch_first": call["batch_first"]}
    attributes["num_layers"] = call["num_layers"]
    op_type = call.name.upper()
    if not call["bidirectional"]:
        builder.add(op_type, [*operands, *parameters[:count]], *marks, **attributes, go_forward=1)
        return
    halves = []
    for forward, own in ((1, parameters[:count]), (0, parameters[count : 2 * count])):
        builder.add(op_type, [*operands, *own], *marks, **attributes, go_forward=forward)
        halves.append([builder.tensor(value) for value in call.outputs])
    joined = [
        builder.step("Concat", pair, value.shape, "internal", axis=0 if index else 2)
        for index, (value, *pair) in enumerate(zip(call.outputs, *halves, strict=True))
    ]
    builder.gives(*joined)


@lowers("lstm_cell", "gru_cell")
def recurrent_cell(builder: Builder, call: Call) -> None:
    builder.add("Gemm", [call.x, call["w_ih"]], "function")


@lowers("multi_head_attention_forward")
def attention_module(builder: Builder, call: Call) -> None:
    builder.add("MultiheadAttention", [call.x])
