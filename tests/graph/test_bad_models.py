import json
import pickle
import zipfile

import numpy as np
import onnx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from onnx import TensorProto, helper, numpy_helper

import lnnkb
from lnnkb.graph.reader import read_graph


@pytest.fixture
def good(data):
    return onnx.load(data / "layer_conv2d.arcs.onnx")


def conv(model):
    return next(node for node in model.graph.node if "Conv" in node.op_type)


def refused(run, path, cause):
    result = run("check", path, "-p", "arcs")
    assert result.exit_code == 2 and cause in result.stdout and len(result.stdout.splitlines()) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (pickle.dumps({"weight": 1}), "PyTorch checkpoint"),
        (b"\x1c\0\0\0TFL3" + bytes(40), "TFLite"),
        (b"thinker10" + bytes(40), "package that tpacker wrote"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "git lfs pull"),
        (b"Just some words.", "not an ONNX model"),
        (b"<ir_version: 7> broken (", "not a valid ONNX text file"),
    ],
)
def test_files_that_are_no_model(run, tmp_path, content, cause):
    (tmp_path / "m.onnx").write_bytes(content)
    refused(run, tmp_path / "m.onnx", cause)


def test_a_zip_a_folder_a_truncated_and_an_absent_file(run, tmp_path, good):
    with zipfile.ZipFile(tmp_path / "m.pt", "w") as archive:
        archive.writestr("data.pkl", "x")
    (tmp_path / "cut.onnx").write_bytes(good.SerializeToString()[:700])
    for name, cause in (
        ("m.pt", "PyTorch checkpoint"),
        ("", "folder"),
        ("cut.onnx", "truncated"),
        ("no.onnx", "no such"),
    ):
        refused(run, tmp_path / name, cause)


def set_attribute(node, name, value):
    next(it for it in node.attribute if it.name == name).CopyFrom(helper.make_attribute(name, value))


def set_dim(model, value):
    model.graph.input[0].type.tensor_type.shape.dim[2].dim_value = value


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda m: m.graph.node[0].input.__setitem__(0, conv(m).output[0]), "cycle"),
        (lambda m: conv(m).input.__setitem__(1, "gone"), "which nothing produces"),
        (lambda m: m.graph.node.append(helper.make_node("Relu", ["input"], conv(m).output)), "duplicate tensor name"),
        (lambda m: set_dim(m, -4), "negative dimension"),
        (lambda m: set_dim(m, 2**40), "absurd"),
        (lambda m: set_attribute(conv(m), "kernel_shape", "3, 3"), "must be a list of whole numbers"),
        (lambda m: set_attribute(conv(m), "group", [1]), "must be a whole number"),
        (lambda m: m.graph.ClearField("output"), "no outputs"),
        (lambda m: setattr(m.graph.initializer[0], "raw_data", b"short"), "does not fit its shape"),
    ],
)
def test_graphs_that_are_not_well_formed(run, tmp_path, good, damage, cause):
    damage(good)
    (tmp_path / "m.onnx").write_bytes(good.SerializeToString())
    refused(run, tmp_path / "m.onnx", cause)


def test_external_data(run, tmp_path, good, monkeypatch):
    (folder := tmp_path / "model").mkdir()
    path = folder / "m.onnx"
    onnx.save(good, path, save_as_external_data=True, location="weights.bin", size_threshold=0)
    with monkeypatch.context() as patch:
        patch.setattr("lnnkb.graph.constants._decode", lambda *_: pytest.fail("the weights were read"))
        assert run("check", path, "--through", "pack").exit_code == 0
    assert len(read_graph(path).nodes[1].inputs[1].values) == 576
    (folder / "weights.bin").rename(tmp_path / "weights.bin")
    refused(run, path, "is missing")
    (folder / "weights.bin").symlink_to(tmp_path / "weights.bin")
    refused(run, path, "outside the model's folder")


@pytest.mark.filterwarnings("ignore:The onnxtxt format")
@pytest.mark.parametrize("name", ["模型 1.onnx", "m.textproto", "m.json", "m.onnxtxt"])
def test_ordinary_files_that_look_unusual(run, tmp_path, good, name):
    renamed = {}
    for node in good.graph.node:
        node.name = ""
        node.input[:] = [renamed.get(it, it) for it in node.input]
        if node.output[0] != "output":
            renamed[node.output[0]] = node.output[0] = f"特征{len(renamed)}"
    onnx.save(good, tmp_path / name)
    (report,) = json.loads(run("check", tmp_path / name, "--format", "json").stdout)["reports"]
    assert (report["stages"]["pack"], report["memory"]["share_mem_bytes"]) == ("pass", 4704)
    assert report["nodes"][0]["name"] == "Quant_特征0"


def test_control_flow_and_local_functions_are_named_as_blockers(matrix, good):
    result = conv(good).output[0]
    out = [helper.make_tensor_value_info("inner", TensorProto.INT8, None)]
    branch = helper.make_graph([helper.make_node("Relu", [result], ["inner"])], "branch", [], out)
    good.graph.initializer.append(numpy_helper.from_array(np.array(True), "test"))
    good.graph.node.append(helper.make_node("If", ["test"], ["chosen"], "if", then_branch=branch, else_branch=branch))
    good.graph.node.append(helper.make_node("Block", ["chosen"], ["last"], "block", domain="mine"))
    body = [helper.make_node("Relu", ["a"], ["b"])]
    good.functions.append(helper.make_function("mine", "Block", ["a"], ["b"], body, good.opset_import))
    good.graph.output[0].name = "last"
    report = lnnkb.check(good, matrix=matrix)
    assert [finding.node for finding in report.errors("pack")] == ["if", "block"]
    assert next(node for node in report.nodes if "Conv" in node.op_type).claim == "Conv2dInt/direct"


def test_one_bad_file_loses_no_other_report(run, data, tmp_path):
    models = [data / "layer_conv2d.arcs.onnx", tmp_path / "no.onnx", data / "resnet_stem7.arcs.onnx"]
    result = run("check", *models, "--through", "pack", "--format", "json")
    assert [report["verdict"] for report in json.loads(result.stdout)["reports"]] == ["supported", "error", "blocked"]
    assert result.exit_code == 2


def test_depth_is_no_limit(judged):
    assert judged("Relu", after=["Relu"] * 1500).memory.share_mem_bytes == 256


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(st.sampled_from(["layer_conv2d_group2.arcs", "tensor_chunk_v309.arcs", "act_silu.arcs"]), st.data())
def test_a_mutated_model_gets_a_report_or_a_cause(matrix, data, name, draws):
    model = onnx.load(data / f"{name}.onnx")
    node = draws.draw(st.sampled_from(list(model.graph.node)))
    numbers = st.integers(-3, 9) | st.sampled_from([2**31, 2**62])
    match draws.draw(st.sampled_from(["type", "attribute", "input", "dim"])):
        case "type":
            node.op_type = draws.draw(st.sampled_from(sorted(matrix.op_types)))
        case "attribute" if node.attribute:
            value = draws.draw(numbers | st.floats(width=32) | st.lists(numbers, min_size=1, max_size=5))
            set_attribute(node, draws.draw(st.sampled_from([it.name for it in node.attribute])), value)
        case "input" if node.input:
            node.input[draws.draw(st.integers(0, len(node.input) - 1))] = draws.draw(st.sampled_from(["", "input"]))
        case _:
            set_dim(model, draws.draw(numbers))
    try:
        report = lnnkb.check(model, "arcs", matrix=matrix)
    except lnnkb.ModelError as error:
        assert "\n" not in str(error)
    else:
        assert (report.verdict == "blocked") == bool(report.errors())
        json.dumps(report.to_json(), allow_nan=False)
