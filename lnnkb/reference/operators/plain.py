"""ONNX arithmetic on shapes and on real numbers."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from lnnkb.reference.registry import Call, operator
from lnnkb.reference.values import Array, Value, single_precision


def _divide(x: Array, y: Array) -> Array:
    quotient = np.divide(x, y)
    return np.asarray(np.trunc(quotient).astype(x.dtype) if x.dtype.kind == "i" else quotient)


_FUNCTIONS: dict[str, Callable[..., Array]] = {
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Div": _divide,
    "Pow": np.power,
    "Sqrt": np.sqrt,
    "Neg": np.negative,
    "MatMul": np.matmul,
    "Equal": np.equal,
    "Greater": np.greater,
    "GreaterOrEqual": np.greater_equal,
    "Less": np.less,
    "LessOrEqual": np.less_equal,
    "And": np.logical_and,
    "Or": np.logical_or,
    "Xor": np.logical_xor,
    "Where": np.where,
    "Max": lambda *operands: reduce(np.maximum, operands),
    "Min": lambda *operands: reduce(np.minimum, operands),
    "Sum": lambda *operands: reduce(np.add, operands),
}


def _apply(function: Callable[..., Array], call: Call) -> Value:
    operands = (call[index] for index in range(len(call.inputs)))
    return single_precision(function(*(x.data if x.scale is None else x.real for x in operands)))


for _name, _function in _FUNCTIONS.items():
    operator(_name)(partial(_apply, _function))


@operator("Shape")
def shape(call: Call) -> Value:
    return Value(np.array(call[0].data.shape[call.attribute("start", 0) : call.attribute("end", None)], np.int64))


@operator("ConstantOfShape")
def constant_of_shape(call: Call) -> Value:
    fill = call.attribute("value", None)
    return Value(np.full(call.integers("shape", 0), fill.values[0] if fill else 0, fill.dtype if fill else "float32"))
