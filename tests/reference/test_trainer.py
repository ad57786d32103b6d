"""The reference and the exact repairs against stored outputs of the real Linger 3.0.9; see record_linger.py."""

import numpy as np
import pytest

import lnnkb
from lnnkb.graph.reader import read_graph
from lnnkb.reference import evaluate, expected_outputs

PLATFORMS = ["venus", "mars", "arcs", "venusa"]


def single_calls(recordings, platform):
    return {name: case for name, case in recordings(platform).items() if not name.startswith("stream")}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_reference_gives_lingers_outputs(recordings, platform):
    faults, tolerances = {}, {}
    for name, case in single_calls(recordings, platform).items():
        for expected in expected_outputs(read_graph(case["model"]), case):
            faults[name, expected.name] = expected.difference(case[expected.name])
            tolerances[name] = (expected.widest, np.mean(expected.tolerance > 0))
    assert len(faults) > 30 and not {key: fault for key, fault in faults.items() if fault}
    inexact = {name: tolerance for name, tolerance in tolerances.items() if tolerance[0]}
    assert all("softmax" in name and steps == 1 and share < 0.1 for name, (steps, share) in inexact.items()), inexact


@pytest.mark.parametrize("name", ["gru@2", "lstm-with-state@2", "sigmoid@2048"])
def test_the_recordings_tell_the_platforms_apart(recordings, name):
    case = recordings("venus")[name]
    graph = read_graph(case["model"])
    for node in graph.nodes:
        node.attributes["platform"] = "arcs"
    assert any(expected.difference(case[expected.name]) for expected in expected_outputs(graph, case))


@pytest.mark.parametrize(
    ("name", "repair"),
    [
        ("sigmoid@32", "look-up-table"),
        ("silu-between-layers@2", "look-up-table"),
        ("gated-by-sigmoid@2", "look-up-table"),
        ("gelu@8", "look-up-table"),
        ("tanh@32", "look-up-table"),
        ("leaky-relu@2", "look-up-table"),
        ("hard-sigmoid@2", "look-up-table"),
        ("hard-swish@2", "look-up-table"),
        ("clamp@2", "look-up-table"),
        ("global-average@2", "average-pool"),
        ("mean@2", "average-by-table"),
        ("lstm@2", "rescale-sequence"),
        ("two-way-lstm@2", "rescale-sequence"),
    ],
)
def test_an_exact_repair_gives_lingers_outputs(recordings, matrix, name, repair):
    case = recordings("venusa")[name]
    fix = lnnkb.fix(case["model"], toolchain="3.0.4", matrix=matrix)
    assert repair in [step.repair for step in fix.applied], fix.declined
    np.testing.assert_array_equal(evaluate(read_graph(fix.model), case)["y0"].real, case["y0"])


def test_states_that_lingers_own_chain_clips_are_not_aligned(recordings, matrix):
    model, pairs = recordings("arcs")["stream@keyword-spotter"]["model"], {"x1": "y1", "x2": "y2"}
    fix = lnnkb.fix(model, toolchain="3.0.4", matrix=matrix, approximate=True, states=pairs)
    assert fix.report.verdict == "blocked" and "to 1/4 of its range" in fix.declined[0].reason


def test_aligned_states_fed_back_as_steps_give_lingers_chain(recordings, matrix):
    case, pairs = recordings("arcs")["stream@noise-suppressor"], {"x1": "y1"}

    def chain(model):
        graph = read_graph(model)
        state = {tensor.name: np.zeros(tensor.dims, np.int8) for tensor in graph.inputs[1:]}
        for chunk in case["x0"]:
            values = evaluate(graph, {"x0": chunk, **state})
            state = {fed: values[kept].data for fed, kept in pairs.items()}
            yield values["y0"].real

    fix = lnnkb.fix(case["model"], toolchain="3.0.4", matrix=matrix, approximate=True, states=pairs)
    assert fix.report.verdict == "supported"
    np.testing.assert_array_equal(list(chain(fix.model)), case["y0"])
    assert not np.array_equal(list(chain(case["model"])), case["y0"])
