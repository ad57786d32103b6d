"""Computing the worked examples of the notes on confusable operators."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from onnx import ModelProto, TensorProto, defs, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from lnnkb.errors import RecordError
from lnnkb.graph.reader import read_graph
from lnnkb.reference import Value, evaluate
from lnnkb.reference.values import Array

if TYPE_CHECKING:
    from lnnkb.records.models.confusable import Confusable
    from lnnkb.records.models.recipe import RecipeNode

_OPSET = 21


def example_values(note: Confusable) -> dict[str, Array]:
    try:
        arrays = {name: np.asarray(value) for name, value in note.values.items()}
        return {name: it.astype(np.float32 if it.dtype.kind == "f" else np.int64) for name, it in arrays.items()}
    except (ValueError, OverflowError):
        raise RecordError(f"{note.file}: each of `values` must be a number or a rectangular list of numbers") from None


def compute(calls: Sequence[RecipeNode], values: Mapping[str, Array]) -> Value:
    result = Value(np.zeros(0))
    for call in calls:
        known = {"last": result.real.astype(np.float32), **values}
        try:
            model = _model(call, {name: known[name] for name in call.inputs})
            if defs.has(call.op):
                outputs: Any = ReferenceEvaluator(model).run(None, {})
                result = Value(np.asarray(outputs[0]))
            else:
                result = evaluate(read_graph(model), {})["result"]
        except Exception as error:  # ONNX's reference raises whatever numpy does
            raise RecordError(f"the worked example of {call.op} cannot be computed: {error!r:.200}") from None
    return result


def _model(call: RecipeNode, inputs: Mapping[str, Array]) -> ModelProto:
    extra = defs.get_schema(call.op, _OPSET).min_output - 1 if defs.has(call.op) else 0
    node = helper.make_node(call.op, call.inputs, ["result", *["unused"] * extra], **call.attributes)
    constants = [numpy_helper.from_array(array, name) for name, array in inputs.items()]
    output = helper.make_tensor_value_info("result", TensorProto.UNDEFINED, None)
    graph = helper.make_graph([node], "example", [], [output], constants)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", _OPSET)])


def describe_calls(calls: Sequence[RecipeNode]) -> str:
    described = "last"
    for call in calls:
        inputs = [described if name == "last" else name for name in call.inputs]
        described = f"{call.op}({', '.join([*inputs, *(f'{key}={it}' for key, it in call.attributes.items())])})"
    return described


def describe_array(array: Array) -> str:
    if array.ndim:
        return f"[{', '.join(map(describe_array, array))}]"
    return f"{round(float(array), 3) + 0.0:g}"


def describe_value(value: Value) -> str:
    """The values, and for integers their type and the real numbers that they stand for."""
    if value.is_float:
        return describe_array(value.real)
    typed = f"{value.data.dtype} {describe_array(value.data)}"
    return f"{typed} at scale {value.scale:g}, meaning {describe_array(value.real)}" if value.scale else typed


def shown_values(note: Confusable) -> list[str]:
    """Those that the members' examples read; the others serve only a recipe's `equals`."""
    read = {name for member in note.members for call in member.example for name in call.inputs}
    return [name for name in note.values if name in read]
