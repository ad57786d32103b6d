"""Graphs that are fine at their largest size, and go wrong only because an axis varies."""

import pytest

from lnnkb.checking import check_model
from lnnkb.engine.settings import Settings
from lnnkb.evidence.probes import build_probe

MAP = {"op": "Relu", "H": "t", "as": "map"}


def cut(start, end, **more):
    return {"op": "Slice", "starts": f"int64 = [{start}]", "ends": f"int64 = [{end}]", "axes": "int64 = [2]", **more}


def size_of(axis):
    return [MAP, "Shape", {"op": "Gather", "indices": f"int64 = [{axis}]", "axis": 0}]


def judge(matrix, operator, probe, sizes):
    built = build_probe(matrix, operator, {**probe, "options": f"-c t={sizes}"}, "arcs", "3.0.4")
    return built, check_model(built.model, Settings(matrix, "arcs", "3.0.4", options=built.options))


WEIGHTED = {"op": "Conv2dInt", "kernel_shape": [1, 1], "pads": [0] * 4, "M": 8}  # a pool must not come first
HALVED = [MAP, WEIGHTED, {"op": "MaxPool"}, {"op": "ConvTranspose2dInt", "kernel_shape": [2, 2], "pads": [0] * 4}]
SWAPPED = [
    {**MAP, "W": 8},
    "Shape",
    {"op": "Mul", "b": "int64 = [1, 1, 2, 1]"},
    {"op": "Div", "b": "int64 = [1, 2, 1, 1]"},
]
CASES = [
    ("LinearInt", {"before": [MAP, cut(-4, 99), "Flatten"]}, "pack", "LinearInt/fixed-features"),
    ("Squeeze", {"before": [MAP, cut(-1, 99)]}, "pack", "Squeeze/axes"),
    ("Expand", {"before": [MAP, cut(0, 1)]}, "pack", "Expand/sizes"),
    ("iqAdd", {"before": [MAP], "b": "int8[1, 8, 8, 4]"}, "pack", "iqAdd/dynamic-operand"),
    ("Reshape", {"before": SWAPPED, "x": "@map", "shape": "@last"}, "pack", "Reshape/dynamic-sizes"),
    ("iqMul", {"before": HALVED, "b": "@map"}, "numerics", "iqMul/sizes-vary-alike"),
    ("Slice", {"before": size_of(3), "x": "@map", "starts": "@last"}, "numerics", "Slice/computed-size"),
    ("Gather", {"before": size_of(0), "x": "@map", "indices": "@last"}, "run", "Gather/computed-size"),
]


@pytest.mark.parametrize(("operator", "probe", "stage", "rule"), CASES)
def test_only_the_varying_graph_is_blocked(matrix, operator, probe, stage, rule):
    _, report = judge(matrix, operator, probe, "4:8:2")
    assert [(it.stage, it.rule) for it in report.findings if it.severity == "error"] == [(stage, rule)]
    assert judge(matrix, operator, probe, "8:8:1")[1].verdict == "supported"


@pytest.mark.parametrize(("operator", "probe", "stage", "rule"), CASES)
def test_the_packer_agrees(matrix, packer, operator, probe, stage, rule):
    built, _ = judge(matrix, operator, probe, "4:8:2")
    assert packer.pack(built.model, "arcs", built.options.arguments()).packed == (stage != "pack")


@pytest.mark.parametrize(
    ("operator", "probe", "rule"),
    [
        ("Reshape", {"before": [MAP], "shape": "int64 = [1, 256]"}, "Reshape/fixed-target"),
        ("Gather", {"before": [MAP], "indices": "int64 = [6]", "axis": 2}, "Gather/index-range"),
    ],
)
def test_what_fits_only_the_largest_size_is_unknown(matrix, operator, probe, rule):
    _, report = judge(matrix, operator, probe, "4:8:2")
    assert (report.verdict, [it.rule for it in report.findings]) == ("unknown", [rule])


def test_a_slice_may_end_at_a_computed_size(matrix):
    assert (
        judge(matrix, "Slice", {"before": size_of(3), "x": "@map", "ends": "@last"}, "4:8:2")[1].verdict == "supported"
    )
