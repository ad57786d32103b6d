"""Streaming state in `check` and `fix`."""

import json

import onnx
import pytest
from onnx import TensorProto, helper

import lnnkb
from lnnkb.engine.state import parse_states
from lnnkb.errors import UsageError
from lnnkb.evidence.probes import build_probe

PAIRS = {"x1": "y1", "x2": "y2"}


@pytest.fixture
def spotter(recordings, tmp_path):
    onnx.save(recordings("arcs")["stream@keyword-spotter"]["model"], path := tmp_path / "spotter.onnx")
    return path


def test_one_call_is_supported_and_a_note_suggests_the_pairs(spotter):
    report = lnnkb.check(spotter)
    (note,) = [note for note in report.notes if "--state" in note]
    assert report.verdict == "supported"
    assert "--state x1=y1 --state x2=y2" in note and "x1 enters at scale" in note


def test_each_state_with_two_scales_blocks(spotter):
    errors = lnnkb.check(spotter, states=PAIRS).errors()
    assert [(error.rule, error.observed["state_in.name"]) for error in errors] == [
        ("Graph/state-scale", "x1"),
        ("Graph/state-scale", "x2"),
    ]


def test_crossed_pairs_differ_in_shape(spotter):
    assert "Graph/state-shape" in [error.rule for error in lnnkb.check(spotter, states={"x1": "y2"}).errors()]


def test_fix_aligns_only_on_request_and_the_file_keeps_its_pairs(run, matrix, tmp_path):
    probe = {"b": "int8[1, 8, 4, 4] @ 64", "scale_o": 32}
    running_sum = build_probe(matrix, "iqAdd", probe, "arcs", "3.0.10").model
    onnx.save(running_sum, model := tmp_path / "sum.onnx")
    flags = ("--state", f"input1={running_sum.graph.output[0].name}")
    assert run("fix", model, *flags, "-o", tmp_path / "plain.onnx").exit_code == 1
    assert run("check", tmp_path / "plain.onnx").exit_code == 1
    done = run("fix", model, *flags, "--approximate", "-o", tmp_path / "aligned.onnx")
    assert done.exit_code == 0 and "precision" in done.output
    report = json.loads(run("check", tmp_path / "aligned.onnx", *flags, "--format", "json").stdout)["reports"][0]
    assert report["verdict"] == "supported" and not [note for note in report["notes"] if "--state" in note]


def test_a_float_models_state_is_judged_by_shape_alone():
    def tensor(name, frames):
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, 8, 1, frames])

    nodes = [
        helper.make_node("Conv", ["x", "w"], ["a"], kernel_shape=[1, 1]),
        helper.make_node("Conv", ["past", "w"], ["next"], kernel_shape=[1, 1]),
    ]
    weights = helper.make_tensor("w", TensorProto.FLOAT, [8, 8, 1, 1], [0.1] * 64)
    graph = helper.make_graph(
        nodes, "g", [tensor("x", 4), tensor("past", 2)], [tensor("a", 4), tensor("next", 2)], [weights]
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 12)], producer_name="pytorch")
    assert not lnnkb.check(model, "arcs", states={"past": "next"}).errors()
    assert [error.rule for error in lnnkb.check(model, "arcs", states={"past": "a"}).errors()] == ["Graph/state-shape"]


def test_pairs_may_be_typed_with_spaces_and_commas():
    assert parse_states(["a = b, c=d", "a=b"]) == {"a": "b", "c": "d"}


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("x1", "write INPUT=OUTPUT"),
        ("y1=x1", "so write x1=y1"),
        ("x1=state", "no output 'state'; its outputs are y0, y1, y2"),
        ("past=y1", "no input 'past'"),
        ("x1=y1,x1=y2", "fed from both"),
    ],
)
def test_a_pair_that_is_none_is_refused(run, spotter, flag, cause):
    done = run("check", spotter, "--state", flag)
    assert done.exit_code == 2 and cause in done.output


def test_a_state_that_a_cut_removes_is_refused(spotter):
    with pytest.raises(UsageError, match="cuts one of them away"):
        lnnkb.check(spotter, states=PAIRS, options=["--outputs", "y0"])
