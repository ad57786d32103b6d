import json

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from lnnkb.graph.reader import read_graph
from lnnkb.reference import NoReferenceError, evaluate, random_inputs
from lnnkb.reference.stacked import StackedGraph

WIDTH = 8
pytestmark = pytest.mark.usefixtures("no_tools")


def saved(path, nodes, inputs, outputs, stored):
    ports = (
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, WIDTH]) for name in side]
        for side in (inputs, outputs)
    )
    graph = helper.make_graph(
        nodes, "model", *ports, [numpy_helper.from_array(own, name) for name, own in stored.items()]
    )
    opsets = [helper.make_opsetid("", 12), helper.make_opsetid("linger", 1)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=7, producer_name="pytorch"), path)
    return path


def node(op_type, inputs, output, **attributes):
    return helper.make_node(op_type, inputs, [output], output, domain="linger", platform="arcs", **attributes)


def quant(name):
    return node("Quant", [name], f"{name}q", data_bits=8, scale_x=16.0)


def copying(folder, scales=(16.0, 16.0, 16.0)):
    """Three layers that pass their input on, as an export with these output scales and in float."""
    nodes, floats, stored = [quant("x")], [], {}
    for index, (before, scale) in enumerate(zip((16.0, *scales), scales, strict=False)):
        names = [f"fc{index}.weight", f"fc{index}.bias"]
        stored |= zip(names, (np.eye(WIDTH, dtype=np.int8) * 64, np.zeros(WIDTH, np.int32)), strict=True)
        scaling = {"scale_x": before, "scale_w": 64.0, "scale_o": scale, "x_bits": 8, "w_bits": 8, "o_bits": 8}
        nodes.append(node("QLinear", [nodes[-1].output[0], *names], f"y{index}", quant_mode="floor_add", **scaling))
        floats.append(helper.make_node("Gemm", [f"y{index - 1}" if index else "input", *names], [f"y{index}"]))
    nodes.append(node("Dequant", ["y2"], "y", scale_o=scales[-1]))
    reals = {name: (values / 64).astype(np.float32) for name, values in stored.items()}
    return saved(folder / "model.onnx", nodes, ["x"], ["y"], stored), saved(
        folder / "float.onnx", floats, ["input"], ["y2"], reals
    )


@pytest.fixture
def x():
    return np.random.default_rng(0).permuted(np.tile(np.arange(WIDTH) - 3.0, (40, 1)), axis=1)


@pytest.fixture
def measure(run, tmp_path):
    def measure(model, *options, **arrays):
        np.savez(tmp_path / "test.npz", **arrays)
        result = run("evaluate", model, "--data", tmp_path / "test.npz", "--format", "json", *options)
        return result.exit_code, json.loads(result.stdout) if result.stdout else result.stderr

    return measure


@pytest.mark.parametrize(
    "form", [lambda labels: labels, lambda labels: labels[:, None] * 1.0, np.eye(WIDTH).__getitem__]
)
def test_accuracy_is_held_to_its_budget(measure, tmp_path, x, form):
    model, labels = copying(tmp_path)[0], x.argmax(1)
    labels[:10] = x[:10].argmin(1)
    status, found = measure(model, "--min-accuracy", "0.75", anything=x, labels=form(labels))
    assert (status, found["format_version"], found["samples"], found["accuracy"]) == (0, 1, 40, 0.75)
    assert measure(model, "--min-accuracy", "0.76", x=x[:, None], labels=form(labels))[0] == 1


def test_the_project_file_holds_the_data_and_the_budget(run, tmp_path, x):
    np.savez(tmp_path / "test.npz", x=x, labels=x.argmin(1))
    (tmp_path / "lnnkb.toml").write_text('[[models]]\npath = "model.onnx"\ndata = "test.npz"\nmin_accuracy = 0.5\n')
    result = run("evaluate", model := copying(tmp_path)[0])
    assert result.exit_code == 1 and "accuracy 0.00%, below the budget of 50.00%" in result.stdout
    assert run("evaluate", model, "--min-accuracy", "0").exit_code == 0


def test_a_state_is_fed_back_and_reset_for_each_sample(measure, tmp_path, x):
    scales = {"scale_x": 16.0, "scale_y": 16.0, "scale_o": 16.0, "o_bits": 8}
    nodes = [quant("x"), quant("h"), node("QAdd", ["xq", "hq"], "sum", **scales)]
    nodes += [node("Dequant", ["sum"], name, scale_o=16.0) for name in ("y", "kept")]
    model = saved(tmp_path / "sum.onnx", nodes, ["x", "h"], ["kept", "y"], {})
    calls = np.stack([x, x * 0, -x / 2], 1)
    status, found = measure(model, "--state", "h=kept", x=calls, labels=x.argmax(1))
    assert (status, found["calls"], found["accuracy"]) == (0, 3, 1)
    assert "The axis of calls is missing" in measure(model, "--state", "h=kept", x=x)[1]
    assert "pair it with --state" in measure(model, x=x)[1]


def test_the_float_model_shows_the_layer_where_they_part(measure, run, tmp_path):
    x = np.random.default_rng(0).normal(0, 2, (40, WIDTH))
    model, original = copying(tmp_path)
    status, found = measure(model, "--float", original, x=x)
    assert (status, found["accuracy"], found["parts_at"]) == (0, None, None)
    assert found["agreement"]["snr_db"] == pytest.approx(10 * np.log10(4 * 12 * 16**2), abs=1.5)
    copying(tmp_path, (16.0, 512.0, 16.0))
    status, found = measure(model, "--float", original, x=x, labels=x.argmax(1))
    assert (status, found["float_accuracy"], found["parts_at"], found["agreement"]["lost"]) == (1, 1, "fc1", True)
    assert (
        "<svg"
        in run("evaluate", model, "--data", tmp_path / "test.npz", "--float", original, "--format", "html").stdout
    )


@pytest.mark.parametrize(("factor", "words"), [(50, "saturate"), (0.01, "spans only")])
def test_data_of_another_range_is_named(measure, tmp_path, x, factor, words):
    warning = measure(copying(tmp_path)[0], x=x * factor, labels=x.argmax(1))[1]["warnings"][0]
    assert "The range of x" in warning and words in warning


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda x: {"x": x[:, :5]}, "has the shape [40, 5], and must have [samples, 8]"),
        (lambda x: {"x": x[:, :, None]}, "transpose it by (0, 2, 1)"),
        (lambda x: {"x": x * np.nan}, "NaN"),
        (lambda x: {"x": x[:0]}, "must hold numbers"),
        (lambda x: {"a": x, "b": x}, "must hold x and optionally labels, and holds a, b"),
        (lambda x: {"x": x, "labels": x.argmax(1)[1:]}, "40 samples, and its labels have the shape [39]"),
        (lambda x: {"x": x, "labels": x.argmax(1) + 1}, "range from 1 to 8, and the model's classes from 0 to 7"),
        (lambda x: {"x": x, "labels": x / 3}, "must be whole numbers"),
    ],
)
def test_unusable_data_is_named(measure, tmp_path, x, change, words):
    status, message = measure(copying(tmp_path)[0], **change(x))
    assert status == 2 and words in message


def test_a_float_model_is_not_taken_for_an_export(measure, tmp_path, x):
    assert "give this one as --float" in measure(copying(tmp_path)[1], x=x)[1]


def test_many_samples_at_once_equal_each_alone(recordings):
    compared = 0
    for name, case in recordings("arcs").items():
        graph = read_graph(case["model"])
        try:
            samples = [random_inputs(graph, seed) for seed in range(2)]
            alone = [evaluate(graph, inputs, "arcs") for inputs in samples]
        except NoReferenceError:
            continue
        stacked = StackedGraph(graph, "arcs").run({key: np.stack([own[key] for own in samples]) for key in samples[0]})
        for tensor in graph.outputs:
            assert np.array_equal(stacked[tensor].real, [values[tensor.name].real for values in alone]), name
        compared += 1
    assert compared > 20
