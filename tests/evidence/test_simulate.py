"""Real packer and real simulator; skipped without the packer, or without arcs in LNNKB_SIMULATORS."""

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

from lnnkb.evidence.simulate import simulate
from lnnkb.toolchain.package import read_interface

COMMON = {"platform": "arcs", "quant_mode": "floor_add", "data_bits": 8, "scale_x": 32.0}
CONV = {"kernel_shape": [3, 3], "pads": [1] * 4, "strides": [1, 1], "dilations": [1, 1], "group": 1}


def convolutions(shape=(1, 4, 8, 8), branches=1, weight=100, last=None, **attributes):
    """Parallel convolutions of one input; all but the first end without a Dequant, which reorders the outputs."""
    rng = np.random.default_rng(0)
    nodes, stored, outputs = [helper.make_node("Quant", ["x"], ["q0"], **COMMON)], [], []
    nodes.append(helper.make_node("Relu", ["q0"], ["q"]))
    attributes = {**COMMON, **CONV, "parameter_bits": 8, "o_bits": 8, "scale_w": 512.0, "scale_o": 32.0, **attributes}
    for index in range(branches):
        weights = rng.integers(-weight, weight + 1, (4, 4, 3, 3), dtype=np.int8)
        stored.append(numpy_helper.from_array(weights, f"w{index}"))
        nodes.append(helper.make_node("Conv2dInt", ["q", f"w{index}"], [f"y{index}"], **attributes))
        outputs.append(f"y{index}")
    nodes.append(helper.make_node(last or "Dequant", ["y0"], ["z"], scale_o=32.0, platform="arcs"))
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ("z", *outputs[1:])]
    inputs = [helper.make_tensor_value_info("x", TensorProto.FLOAT, shape)]
    return helper.make_model(helper.make_graph(nodes, "g", inputs, outputs, stored))


@pytest.mark.parametrize(
    ("model", "options", "outcome", "detail"),
    [
        (convolutions(), [], "matched", ""),
        (convolutions(), ["-s", "Remove_QuantDequant"], "matched", ""),
        (convolutions(branches=3), [], "matched", ""),
        (convolutions(shape=(1, 4, "t", 8)), ["-c", "t=4:16:4"], "matched", ""),
        (convolutions(scale_w=1.0, weight=2), [], "matched", ""),
        (convolutions(weight=0), [], "ran", "zero or saturated"),
        (convolutions(shape=(2, 4, 8, 8)), [], "mismatch", "of 512 values differ"),
        (convolutions(o_bits=32), [], "mismatch", "int8 values where int32"),
        (convolutions(last="Sigmoid"), [], "fails", "not support op"),
    ],
    ids=["plain", "float edges", "outputs", "dynamic", "loud", "all zero", "batch", "narrowed", "unregistered"],
)
def test_outcomes(packer, simulator, model, options, outcome, detail):
    result = simulate(model, packer.pack(model, "arcs", options), simulator)
    assert result.outcome == outcome and detail in result.detail


def test_the_package_tells_its_interface(packer):
    packed = packer.pack(convolutions(shape=(1, 4, "t", 8)), "arcs", ["-c", "t=4:16:4"])
    interface = read_interface(packed.package)
    (source,), (result,) = interface.inputs, interface.outputs
    assert (source.name, source.dtype, source.shape, source.dynamic_axes) == ("x", "int8", (1, 4, 16, 8), {2: "t"})
    assert (result.name, result.exponent) == ("y0", 5)
