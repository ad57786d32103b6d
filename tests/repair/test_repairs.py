"""The repairs against the reference arithmetic. Their probes meet the real toolchain in `lnnkb verify`."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lnnkb
from lnnkb.evidence.probes import build_probe
from lnnkb.graph.reader import read_graph
from lnnkb.reference import evaluate, random_inputs
from lnnkb.repair.functions import EDITS, OPTION_CHOICES

quick = settings(max_examples=25)
platforms = st.sampled_from(["venus", "arcs", "venusa"])
scales = st.sampled_from([8, 16, 32, 64, 128])


def pair(low, high):
    return st.lists(st.integers(low, high), min_size=2, max_size=2)


def repaired(matrix, platform, probe, **asked):
    built = build_probe(matrix, probe["op"], probe, platform, "3.0.4")
    return built.model, lnnkb.fix(
        built.model, platform, options=built.options, toolchain="3.0.4", matrix=matrix, **asked
    )


def outputs(model, inputs):
    graph = read_graph(model)
    values = evaluate(graph, inputs)
    return [values[tensor.name].real for tensor in graph.outputs]


def assert_exact(matrix, platform, probe):
    model, fix = repaired(matrix, platform, probe)
    assert not fix.report.errors("pack"), fix.declined
    assert not [it for it in fix.declined if "change the values" in it.reason]
    inputs = random_inputs(read_graph(model), seed=7)
    for want, got in zip(outputs(model, inputs), outputs(fix.model, inputs), strict=True):
        np.testing.assert_array_equal(got, want)


@quick
@given(platforms, pair(1, 9), pair(1, 5), pair(1, 3), pair(0, 5), pair(0, 5), pair(0, 9), st.sampled_from([1, 4]))
def test_any_convolution(matrix, platform, kernel, strides, dilations, before, after, spare, group):
    height, width = ((side - 1) * gap + 1 + more for side, gap, more in zip(kernel, dilations, spare, strict=True))
    window = {"kernel_shape": kernel, "strides": strides, "dilations": dilations, "pads": before + after}
    assert_exact(
        matrix, platform, {"op": "Conv2dInt", "C": 4, "M": 4, "H": height, "W": width, "group": group, **window}
    )


@quick
@given(platforms, st.integers(1, 15), st.integers(1, 4), st.integers(1, 8), pair(0, 16), st.sampled_from([1, 8]))
def test_any_sequence_convolution(matrix, platform, kernel, stride, dilation, pads, group):
    window = {"kernel_shape": [kernel], "strides": [stride], "dilations": [dilation], "pads": pads, "group": group}
    assert_exact(matrix, platform, {"op": "Conv1dInt", "L": kernel * dilation + 5, **window})


@quick
@given(platforms, pair(2, 6), pair(1, 4), pair(0, 1), st.sampled_from([1, 2, 8]))
def test_any_transposed_convolution(matrix, platform, kernel, strides, pads, group):
    window = {"kernel_shape": kernel, "strides": strides, "pads": pads * 2, "output_padding": [strides[0] - 1, 0]}
    assert_exact(matrix, platform, {"op": "ConvTranspose2dInt", "H": 5, "W": 6, "group": group, "bias": None, **window})


@quick
@given(platforms, pair(2, 14), pair(1, 8), pair(0, 1), pair(0, 9), st.integers(0, 1), st.integers(1, 2))
def test_any_max_pool(matrix, platform, kernel, strides, pads, spare, ceil_mode, gap):
    window = {
        "kernel_shape": kernel,
        "strides": strides,
        "pads": pads * 2,
        "ceil_mode": ceil_mode,
        "dilations": [gap, 1],
    }
    assert_exact(
        matrix, platform, {"op": "MaxPool", "H": gap * kernel[0] + spare[0], "W": kernel[1] + spare[1], **window}
    )


@quick
@given(platforms, st.permutations(range(5)), st.lists(st.integers(1, 3), min_size=5, max_size=5))
def test_any_transpose(matrix, platform, perm, dims):
    assert_exact(matrix, platform, {"op": "Transpose", "x": f"int8{dims}", "perm": list(perm)})


@quick
@given(platforms, st.sampled_from(["Add", "Sub", "Mul"]), scales, scales, scales, st.sampled_from([1, 4]))
def test_float_arithmetic_between_quantized_layers(matrix, platform, op, first, second, result, rows):
    operands = {"a": f"int8[1, 8, 4, 4] @ {first}", "b": f"int8[1, 8, {rows}, 4] @ {second}"}
    assert_exact(matrix, platform, {"op": op, **operands, "after": [{"op": "Quant", "scale_x": result}, "Conv2dInt"]})


@quick
@given(platforms, pair(1, 9), scales, st.sampled_from([3, 8, 20]))
def test_any_global_average(matrix, platform, size, scale, channels):
    after = ["Flatten", {"op": "Quant", "scale_x": scale}, "LinearInt"]
    assert_exact(matrix, platform, {"op": "GlobalAveragePool", "x": f"int8{[1, channels, *size]}", "after": after})


def test_records_and_functions_match(matrix):
    repairs = matrix.repairs
    assert {it.function for it in repairs} == {*EDITS, *OPTION_CHOICES}
    assert [rule for it in repairs for rule in it.removes if not matrix.rules(rule)] == []


def test_a_repair_that_would_bring_a_new_fault_is_declined(matrix):
    probe = {"op": "GlobalAveragePool", "x": "int8[1, 8, 7, 7]", "after": ["Quant", "Relu"]}
    model, fix = repaired(matrix, "arcs", probe, skip=["average-by-table", "average-more-channels"])
    assert (fix.applied, fix.model) == ([], model)
    assert ("average-pool", "it would lead to AvgPool2dInt/ones-overlap") in [
        (it.repair, it.reason) for it in fix.declined
    ]


def test_a_fault_that_the_model_had_stays_and_does_not_stop_a_repair(matrix):
    _, fix = repaired(matrix, "arcs", {"op": "GluInt", "op_type": "QGLU"})
    assert [it.repair for it in fix.applied] == ["rename-operator"]
    assert [(it.rule, it.repair_grade) for it in fix.report.errors()] == [("GluInt/kernel", "approximate")]


def test_an_approximate_repair_waits_to_be_asked_and_states_its_error(matrix):
    probe = {"op": "Elu", "dequant": False}
    assert repaired(matrix, "arcs", probe)[1].applied == []
    _, fix = repaired(matrix, "arcs", probe, approximate=True)
    assert [(it.grade, bool(it.error)) for it in fix.applied] == [("approximate", True)]
    assert 0 < fix.comparison.largest_difference <= 1 / 64


def test_through_limits_what_is_repaired(matrix):
    probe = {"op": "iqAdd", "scale_o": 64}
    assert repaired(matrix, "arcs", probe)[1].applied
    assert not repaired(matrix, "arcs", probe, through="pack")[1].applied


def test_a_repair_that_changes_the_values_is_caught(matrix, monkeypatch):
    def faulty(site):
        site.node.attributes["strides"], site.node.attributes["pads"] = (2, 2), (0, 0, 0, 0)
        site.node.attributes["kernel_shape"] = (2, 2)
        site.node.inputs[1] = site.constant(np.ones((8, 8, 2, 2)), "int8")

    monkeypatch.setitem(EDITS, "pad_kernel", faulty)
    _, fix = repaired(matrix, "arcs", {"op": "Conv2dInt", "kernel_shape": [1, 1], "strides": [2, 2], "pads": [0] * 4})
    assert [it.repair for it in fix.applied] == ["unfold-convolution"]
    assert fix.comparison.largest_difference == 0


def test_a_dynamic_size_is_never_fixed_in_the_graph(matrix):
    model, fix = repaired(matrix, "arcs", {"op": "Conv2dInt", "H": "t", "strides": [3, 3], "options": "-c t=8:64:8"})
    assert (fix.applied, fix.model) == ([], model)
    assert any("varies at run time" in it.reason for it in fix.declined)


def test_the_padding_of_a_stream_is_left_alone(matrix):
    _, fix = repaired(matrix, "arcs", {"op": "Pad", "after": ["AvgPool2dInt"], "options": "--isstream split_h"})
    assert fix.applied == []
    assert any("history" in it.reason for it in fix.declined)


@pytest.mark.parametrize(("old", "new"), [("order: 20", "order: 20\nconstants: {other: 1}"), ("H: 15", "H: 17")])
def test_editing_a_repair_makes_its_evidence_stale(matrix, matrix_copy, old, new):
    def level(of):
        return next(it for it in of.repairs if it.repair == "pad-kernel").evidence["3.0.4/arcs"]

    record = matrix_copy / "repairs" / "pad-kernel.yaml"
    record.write_text(record.read_text().replace(old, new))
    assert (level(matrix), level(lnnkb.Matrix(matrix_copy))) == ("matched", "stale")


def test_a_float_result_is_not_cut_into_quantized_bands(matrix):
    _, fix = repaired(matrix, "arcs", {"op": "Elu", "x": "int8[1, 8, 256, 256]", "after": ["Relu"], "dequant": False})
    reasons = [it.reason for it in fix.declined if it.repair == "fit-memory-in-bands"]
    assert reasons in ([], ["no large map can be cut into bands"])
    assert [node.op_type for node in fix.model.graph.node].count("Relu") == 1


def test_a_chunk_that_the_export_moved_is_not_made_to_look_right(matrix):
    """The third quarter of 16 channels is 8:12, and Linger 3.0.9 writes 9.5:14.25."""
    _, fix = repaired(
        matrix, "arcs", {"op": "Slice", "C": 16, "starts": "float64 = [9.5]", "ends": "float64 = [14.25]"}
    )
    assert not fix.applied and [it.rule for it in fix.remaining] == ["Slice/real-start"]
