import json

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

import lnnkb
from lnnkb.toolchain.package import read_interface


@pytest.fixture(scope="module")
def spotter(data):
    return data.parents[1] / "examples/keyword_spotter.onnx"


def float_layer(op_type, x, *weights, **attributes):
    stored = [numpy_helper.from_array(np.ones(shape, np.float32), f"w{n}") for n, shape in enumerate(weights)]
    node = helper.make_node(op_type, ["x", *(tensor.name for tensor in stored)], ["y"], "layer", **attributes)
    ports = [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in (("x", x), ("y", None))]
    graph = helper.make_graph([node], "g", ports[:1], ports[1:], stored)
    return helper.make_model(graph, producer_name="pytorch", opset_imports=[helper.make_opsetid("", 13)])


@pytest.mark.parametrize(
    ("model", "macs"),
    [
        (float_layer("Conv", [1, 4, 10, 10], [6, 4, 3, 3], [6]), 8 * 8 * 6 * 4 * 9),
        (float_layer("Conv", [1, 8, 10, 10], [8, 1, 3, 3], group=8, strides=[2, 2], pads=[1] * 4), 5 * 5 * 8 * 9),
        (float_layer("Conv", [2, 4, 20], [6, 4, 3], dilations=[2]), 2 * 16 * 6 * 4 * 3),
        (float_layer("ConvTranspose", [1, 4, 5, 5], [4, 6, 2, 2], strides=[2, 2]), 5 * 5 * 4 * 6 * 4),
        (float_layer("Gemm", [3, 16], [10, 16], [10], transB=1), 3 * 16 * 10),
        (float_layer("MatMul", [2, 7, 16], [16, 10]), 2 * 7 * 16 * 10),
        (
            float_layer("LSTM", [9, 1, 5], [2, 32, 5], [2, 32, 8], hidden_size=8, direction="bidirectional"),
            18 * 32 * 13,
        ),
        (float_layer("GRU", [9, 2, 5], [1, 24, 5], [1, 24, 8], hidden_size=8), 18 * 24 * 13),
        (float_layer("Mul", [1, 8], [1, 8]), 0),
        (float_layer("Einsum", [3, 16], [16, 10], equation="ij,jk->ik"), None),
        (float_layer("Conv", [1, 4, "frames"], [6, 4, 3]), None),
    ],
)
def test_macs_of_a_float_layer(model, macs):
    assert lnnkb.profile(model, "arcs").totals.macs == macs


@pytest.mark.parametrize(
    ("operator", "sizes", "macs"),
    [
        ("LSTMInt", {"T": 8, "F": 16, "hidden_size": 32}, 8 * 4 * 32 * (16 + 32)),
        ("GRUInt", {"T": 8, "F": 16, "hidden_size": 32}, 8 * 3 * 32 * (16 + 32)),
        ("LinearInt", {"x": "int8[3, 24]", "w": "const int8[10, 24]", "bias": "const int32[10]"}, 3 * 24 * 10),
        ("BmmInt", {"x": "int8[2, 4, 8]", "b": "int8[2, 8, 6]"}, 2 * 4 * 8 * 6),
    ],
)
def test_macs_of_an_exported_layer(probe, operator, sizes, macs):
    assert lnnkb.profile(probe(operator, **sizes).model, "arcs").totals.macs == macs


def test_the_json_of_the_example(run, spotter):
    done = run("profile", spotter, "--format", "json")
    profile = json.loads(done.stdout)
    totals, layers = profile["totals"], {layer["name"]: layer for layer in profile["layers"]}
    assert (done.exit_code, profile["format_version"]) == (0, 1)
    assert totals["macs"] == 16 * 16 * 16 * 25 + 16 * 8 * 8 * 9 + 16 * 8 * 8 * 16 + 1024 * 12
    weights = [tensor for tensor in onnx.load(spotter).graph.initializer if tensor.data_type != TensorProto.INT64]
    assert totals["parameter_bytes"] == sum(numpy_helper.to_array(tensor).nbytes for tensor in weights)
    assert totals["share_mem_bytes"] == lnnkb.check(spotter).memory.share_mem_bytes >= profile["peak"]["bytes"]
    first = layers["QConv2d_1"]
    assert (first["output_bytes"], first["output_in"], first["parameters_in"]) == (4096, "share-mem", "psram")
    assert sum(first["share_mem"].values()) == profile["peak"]["bytes"] and profile["peak"]["layer"] == "QConv2d_1"
    assert profile["inputs"] == [
        {"name": "input", "dtype": "int8", "shape": [1, 1, 32, 32], "scale": 32, "bytes": 1024}
    ]
    assert profile["time"]["cycles"] == sum(layer["cycles"] or 0 for layer in profile["layers"])


def test_packer_options_move_tensors_and_retype_ports(spotter):
    profile = lnnkb.profile(spotter, options=["--threshold4", "2048", "-s", "Remove_QuantDequant"])
    places = {layer.name: layer.output_in for layer in profile.layers}
    assert (places["QConv2d_1"], places["QConv2d_3"]) == ("psram", "share-mem")
    assert [(port.dtype, port.scale) for port in profile.inputs] == [("float32", None)]


def test_a_float_model_has_eight_bit_sizes_and_no_scales():
    profile = lnnkb.profile(float_layer("Conv", [1, 4, 10, 10], [6, 4, 3, 3], [6]), "arcs")
    (layer,) = profile.layers
    assert (layer.parameter_bytes, layer.output_bytes) == (6 * 4 * 9 + 6 * 4, 6 * 8 * 8)
    assert [port.scale for port in (*profile.inputs, *profile.outputs)] == [None, None]


def test_dynamic_sizes_count_at_their_maximum(data):
    model = data / "tdnn_dyn.arcs.onnx"
    assert lnnkb.profile(model).totals.macs is None
    fixed = lnnkb.profile(model, options=["-c", "t=64:64:1"]).totals.macs
    assert lnnkb.profile(model, options=["-c", "t=8:64:8"]).totals.macs == fixed > 0


@pytest.mark.parametrize("options", [[], ["-s", "Remove_QuantDequant"]])
def test_the_ports_are_those_of_the_real_package(packer, spotter, options):
    real = read_interface(packer.pack(spotter, "arcs", options).package)
    profile = lnnkb.profile(spotter, toolchain=packer.version, options=options)
    for ours, port in zip(profile.inputs + profile.outputs, real.inputs + real.outputs, strict=True):
        assert (ours.name, ours.dtype, tuple(ours.shape)) == (port.name, port.dtype, port.shape)
        assert ours.scale == (None if options else 2**port.exponent)


def test_several_platforms_give_a_list(run, spotter):
    profiles = json.loads(run("profile", spotter, "-p", "arcs", "-p", "mars", "--format", "json").stdout)["profiles"]
    assert [(it["platform"], it["totals"]["share_mem_bytes"] is None) for it in profiles] == [
        ("arcs", False),
        ("mars", True),
    ]


def test_fix_says_what_its_repairs_cost(run, data, tmp_path):
    model, out = data / "resnet_stem7.arcs.onnx", tmp_path / "out.onnx"
    cost = json.loads(run("fix", model, "-o", out, "--toolchain", "3.0.4", "--format", "json").stdout)["cost"]
    before, after = (lnnkb.profile(path, toolchain="3.0.4").totals for path in (model, out))
    assert (cost["before"]["macs"], cost["after"]["macs"]) == (before.macs, after.macs) and after.macs > before.macs
    assert cost["after"]["share_mem_bytes"] == after.share_mem_bytes
