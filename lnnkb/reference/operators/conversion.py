"""Between real numbers and steps, and from one scale to another."""

from __future__ import annotations

from lnnkb.graph.constants import dtype_name
from lnnkb.reference.registry import Call, operator
from lnnkb.reference.values import Value, quantize, saturate


@operator("Quant")
def quant(call: Call) -> Value:
    x, scale, bits = call[0], call.scale("scale_x"), call.attribute("data_bits", 8)
    if x.scale is None and x.data.dtype.kind == "i":
        return Value(saturate(x.data.astype("int64"), bits), scale)
    return quantize(x.real, scale, bits, call.rounding)


@operator("Dequant")
def dequant(call: Call) -> Value:
    x, scale, source = call[0], call.scale("scale_o"), call.node.inputs[0]
    # After a float layer Linger writes a Dequant of scale 1 on the next layer's weights, which trained as steps.
    if x.is_float or (scale == 1 and source and source.constant):
        return x
    return Value(x.data, scale, dequantized=True)


@operator("Requant")
def requant(call: Call) -> Value:
    return call.output(*call.steps(0, "scale_x"))


@operator("Cast")
def cast(call: Call) -> Value:
    x = call[0]
    return Value((x.real if x.dequantized else x.data).astype(dtype_name(call.attribute("to"))))
