"""Activations, arithmetic, products and reductions."""

from __future__ import annotations

import torch
from torch import nn

from lnnkb.torch.lowering.builder import Builder, keywords, lowers
from lnnkb.torch.program import Call, Value
from lnnkb.torch.signatures import per_axis

_SAME_NAME = (
    "abs atan ceil celu cos elu erf exp floor log mish neg reciprocal relu round selu sigmoid sign sin softplus"
)
_OPERATORS = {
    **{name: name.capitalize() for name in f"{_SAME_NAME} softsign sqrt tanh einsum".split()},
    **{"hardswish": "HardSwish", "hardsigmoid": "HardSigmoid", "leaky_relu": "LeakyRelu", "prelu": "PRelu"},
    **{"rsqrt": "Sqrt", "square": "Pow", "pow": "Pow", "log10": "Log", "log1p": "Log", "log2": "Log"},
    **{"group_norm": "InstanceNormalization", "instance_norm": "InstanceNormalization", "normalize": "ReduceL2"},
    **{"norm": "ReduceL2", "linalg_vector_norm": "ReduceL2", "rms_norm": "RMSNormalization"},
    **{"var": "ReduceMean", "std": "ReduceMean", "var_mean": "ReduceMean", "local_response_norm": "LRN"},
    **{"maximum": "Max", "minimum": "Min", "min": "ReduceMin", "amin": "ReduceMin", "prod": "ReduceProd"},
    **{"gt": "Greater", "lt": "Less", "ge": "GreaterOrEqual", "le": "LessOrEqual", "eq": "Equal", "invert": "Not"},
    **{"where": "Where", "masked_fill": "Where", "setitem": "ScatterND", "copy": "ScatterND", "cumsum": "CumSum"},
    **{"gather": "GatherElements", "topk": "TopK", "argmax": "ArgMax", "argmin": "ArgMin", "baddbmm": "Gemm"},
    **{"to": "Cast", "float": "Cast", "type": "Cast", "type_as": "Cast", "long": "Cast"},
    **{"scaled_dot_product_attention": "Attention", "grid_sample": "GridSample", "tril": "Trilu", "triu": "Trilu"},
    **{"stft": "STFT", "istft": "STFT", "fold": "Col2Im", "rnn_tanh": "RNN", "rnn_relu": "RNN"},
    **{f"fft_{kind}fft{rank}": "DFT" for kind in ("", "i", "r", "ir") for rank in ("", "2", "n")},
}
"""The operator that stands for a call which needs no attributes to be judged; of several, the first to be refused."""


@lowers(*_OPERATORS)
def plain(builder: Builder, call: Call) -> None:
    builder.add(_OPERATORS[call.name], call.operands[: 2 if call.name in ("prelu", "maximum", "minimum") else 1])


@lowers("silu")
def swish(builder: Builder, call: Call) -> None:
    builder.add("Swish", [call.x], *builder.spelling(nn.SiLU))


@lowers("gelu")
def gelu(builder: Builder, call: Call) -> None:
    builder.add("Gelu", [call.x], *builder.spelling(nn.GELU), *(["tanh-form"] if call["approximate"] != "none" else []))


@lowers("relu6", "hardtanh", "clamp")
def clip(builder: Builder, call: Call) -> None:
    builder.add("Clip", [call.x, *bounds_of(call)], *builder.spelling(nn.ReLU6))


def bounds_of(call: Call) -> tuple[Value | float, Value | float]:
    if call.name == "relu6":
        return 0.0, 6.0
    low, high = (call[name] for name in (("min", "max") if call.name == "clamp" else ("min_val", "max_val")))
    widest = torch.finfo(torch.float32).max
    return -widest if low is None else low, widest if high is None else high


@lowers("glu")
def gated_linear_unit(builder: Builder, call: Call) -> None:
    builder.add("Glu", [call.x], *builder.spelling(nn.GLU), axis=call["dim"])


@lowers("softmax", "log_softmax")
def softmax(builder: Builder, call: Call) -> None:
    marks = (*builder.spelling(nn.Softmax, nn.LogSoftmax), *keywords(call, "dim", "_stacklevel", "dtype"))
    marks += ("no-dim",) if call["dim"] is None else ()
    builder.add("Softmax" if call.name == "softmax" else "LogSoftmax", [call.x], *marks, axis=softmax_axis(call))


def softmax_axis(call: Call) -> int:
    return int(call["dim"]) if call["dim"] is not None else int(call.x.rank not in (0, 1, 3))


@lowers("add", "sub", "mul", "div", "rsub", "rdiv")
def arithmetic(builder: Builder, call: Call) -> None:
    operands = [call["input"], call["other"]][:: -1 if call.name.startswith("r") else 1]
    builder.add(call.name.removeprefix("r").capitalize(), operands, *keywords(call, "other"))


@lowers("matmul", "bmm")
def product(builder: Builder, call: Call) -> None:
    marks = ["bmm"] if call.name == "bmm" else [] if call.function is torch.matmul else ["method"]
    builder.add("MatMul", [call["input"], call["other"]], *marks)


@lowers("mean", "sum", "amax", "max")
def reduction(builder: Builder, call: Call) -> None:
    if isinstance(call["dim"], Value):
        builder.add("Max", call.operands)
        return
    op_type = {"mean": "ReduceMean", "sum": "ReduceSum"}.get(call.name, "ReduceMax")
    builder.add(op_type, [call.x], axes=reduced_axes(call), keepdims=int(call["keepdim"]))


def reduced_axes(call: Call) -> list[int]:
    axes = range(call.x.rank) if call["dim"] is None else per_axis(call["dim"], 1)
    return sorted(axis % call.x.rank for axis in axes)
