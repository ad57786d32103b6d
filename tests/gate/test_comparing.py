"""What the gate compares, and what it makes of the result. Tests that take `simulator` run the real tools."""

import json
import sys

import numpy as np
import onnx
import pytest

import lnnkb
from lnnkb.errors import UsageError
from lnnkb.evidence.simulate import Trial
from lnnkb.gate.inputs import read_expected, read_inputs, split_calls
from lnnkb.gate.locate import bisect_nodes
from lnnkb.gate.weakness import saturated_inputs, unmoved_outputs
from lnnkb.graph.reader import read_graph
from lnnkb.reference import expected_outputs, random_inputs
from lnnkb.toolchain.package import Port
from lnnkb.toolchain.process import ProcessResult
from lnnkb.toolchain.validator import Validation
from lnnkb.toolchain.validator_worker import STARTED

PORT = Port("x", "int8", (1, 4, 8), 5, {})


@pytest.fixture
def gate(run, tmp_path):
    def call(model, *arguments, **arrays):
        onnx.save(model, tmp_path / "model.onnx")
        for flag, array in arrays.items():
            np.save(tmp_path / f"{flag}.npy", array)
            arguments += (f"--{flag}", tmp_path / f"{flag}.npy")
        done = run("gate", tmp_path / "model.onnx", "-o", tmp_path / "out", "--format", "json", *arguments)
        return done.output if done.exit_code == 2 else json.loads(done.stdout)

    return call


@pytest.mark.parametrize(
    ("shape", "streams", "calls"),
    [
        ((1, 4, 8), False, 1),
        ((3, 1, 4, 8), False, 3),
        ((3, 4, 8), False, 3),
        ((1, 4, 24), True, 3),
        ((1, 4, 24), False, 1),
    ],
)
def test_a_file_may_hold_several_calls(shape, streams, calls):
    assert len(split_calls(np.zeros(shape), PORT, "x", streams=streams)) == calls


def test_raw_bytes_must_be_whole_calls():
    assert len(split_calls(bytes(64), PORT, "x", streams=False)) == 2
    with pytest.raises(UsageError, match="32 bytes a call"):
        split_calls(bytes(65), PORT, "x", streams=False)
    with pytest.raises(UsageError, match="the limit is 1000"):
        split_calls(bytes(32 * 1001), PORT, "x", streams=False)


def test_one_archive_gives_inputs_and_outputs(probe, tmp_path):
    graph = read_graph(probe("Relu").model)
    np.savez(both := tmp_path / "both.npz", x=[1], y=[2])
    assert [*read_inputs([str(both)], graph).values(), *read_expected([str(both)], graph).values()] == [1, 2]
    np.savez(both, a=[1], b=[2])
    with pytest.raises(UsageError, match=r"no further output .* it holds a, b"):
        read_expected([str(both)], graph)


@pytest.mark.parametrize("wrong", range(9))
def test_bisection_finds_the_node_on_either_branch(probe, wrong):
    branch = [{"op": "Relu", "x": "@in"}, "Relu", "Relu", {"op": "iqAdd", "b": "@left"}, "Relu", "Relu"]
    graph = read_graph(probe("Relu", before=["Relu", "Relu"], after=branch, anchor=False, **{"as": "left"}).model)
    nodes = [node for node in graph.nodes if node.op_type in ("Relu", "iqAdd")]
    tainted = {nodes[wrong]}
    for node in nodes:
        tainted |= {node} if any(tensor.producer in tainted for tensor in node.reads()) else set()
    found = bisect_nodes(nodes, lambda node: node in tainted)
    assert (found.node, found.unchecked) == (nodes[wrong], 0)


def test_bisection_says_what_it_could_not_run(probe):
    nodes = read_graph(probe("Relu", before=["Relu", "Relu"], anchor=False).model).nodes[1:4]
    assert bisect_nodes(nodes, lambda node: False) is None
    found = bisect_nodes(nodes, {nodes[0]: False, nodes[1]: None, nodes[2]: True}.get)
    assert (found.node, found.unchecked) == (nodes[2], 1)


def test_an_output_that_ignores_the_input_is_named(probe):
    def unmoved(**changes):
        graph = read_graph(probe("LinearInt", bias="const int32[M] ~ 9000", **changes).model)
        inputs = random_inputs(graph, 0)
        return unmoved_outputs(graph, [Trial(inputs, expected_outputs(graph, inputs), None, inputs)], "arcs")

    assert not unmoved()
    assert "stays the same" in unmoved(w="const int8[M, K] ~ 0")["subject.out.real"]


def test_an_input_that_mostly_saturates_is_named_and_a_state_is_not():
    loud = Trial({"x": np.array([127, -128, 127, 5], np.int8)}, [], None)
    assert "75% of the input x" in next(saturated_inputs([loud], []))
    assert not list(saturated_inputs([loud], ["x"]))


@pytest.mark.parametrize(
    ("log", "words"),
    [
        ("ImportError: lingerext\n", "failed to start: ImportError: lingerext"),
        (f"{STARTED}\nKeyError: 'QGelu'\n", "stopped before Linger computed anything: KeyError"),
    ],
)
def test_a_validator_that_gave_nothing_says_how_far_it_got(log, words):
    assert words in Validation((), ProcessResult(1, log, 0.0), {}, {}).failure


def test_expect_needs_its_inputs(gate, probe, no_tools):
    assert "add --input" in gate(probe("Relu").model, expect=np.zeros(1))


@pytest.mark.parametrize(("name", "states"), [("keyword-spotter", 2), ("noise-suppressor", 1)])
def test_a_stream_equals_linger_over_20_calls_once_it_is_fixed(packer, simulator, gate, recordings, name, states):
    case, pairs = recordings("arcs")[f"stream@{name}"], {f"x{n}": f"y{n}" for n in range(1, states + 1)}
    fix = lnnkb.fix(case["model"], approximate=True, states=pairs)
    report = gate(fix.model, *fix.options.arguments(), input=case["x0"], expect=case["y0"])
    assert (report["verdict"], report["calls"]) == ("supported", 20)
    assert any("x1 from zeros" in note for note in report["notes"])


def test_a_state_at_two_scales_fails_from_the_second_call(packer, simulator, gate, recordings):
    report = gate(recordings("arcs")["stream@keyword-spotter"]["model"], "--state", "x1=y1,x2=y2")
    assert "call 2 of 20" in report["stages"]["numerics"]["detail"] and report["triage"] is None


def test_expected_outputs_decide(packer, simulator, gate, recordings):
    case = recordings("arcs")["sigmoid@32"]
    model = lnnkb.fix(case["model"]).model
    assert gate(model, input=case["x0"], expect=case["y0"])["verdict"] == "supported"
    report = gate(model, input=case["x0"], expect=case["y0"][..., ::-1])
    assert report["verdict"] == "blocked" and any("--expect disagree" in note for note in report["notes"])
    assert "not those of the float one" in gate(model, input=case["x0"], expect=case["y0"] + 0.003)
    assert "one for each call" in gate(model, input=case["x0"], expect=case["y0"][..., :9])


def test_a_mismatch_names_its_first_node(packer, simulator, gate, probe):
    model = probe("AvgPool2dInt", before=["Conv2dInt", "Relu"], scale_o=64, after=["Conv2dInt", "Relu"]).model
    assert gate(model)["first_wrong_node"] == "subject"


def test_agreement_on_a_saturated_input_is_not_a_pass(packer, simulator, gate, probe):
    report = gate(probe("LinearInt").model, input=np.random.default_rng(0).normal(0, 100, (1, 32)))
    assert report["verdict"] == "unknown" and "proves little" in report["stages"]["numerics"]["detail"]


@pytest.mark.parametrize("place", ["data/onnxrunner_int", "workspace/model/dump_linger"])
def test_lingers_dumps_are_found_where_any_release_leaves_them(packer, simulator, gate, probe, tmp_path, place):
    (python := tmp_path / "python").write_text(
        f"#!/bin/sh\nmkdir -p {place}; seq 16 > '{place}/subject.out##_int_dump.txt'\n"
    )
    python.chmod(0o755)
    assert "Linger" in gate(probe("LinearInt").model, "--validator-python", python)["compared_with"]
    python.write_text(f"#!/bin/sh\nexec {sys.executable} -c 'import lingerext'\n")
    notes = gate(probe("LinearInt").model, "--validator-python", python)["notes"]
    assert any("failed to start: ModuleNotFoundError" in note for note in notes)
