"""The work that `fix` does on long and on large models, counted and not timed."""

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

import lnnkb
from lnnkb.graph.model import Graph
from lnnkb.graph.reader import read_graph
from lnnkb.repair import search
from lnnkb.repair.compare import Original
from lnnkb.repair.functions import EDITS


def convolutions(kernels, shape=(1, 4, 8, 8)):
    common = {"platform": "arcs", "quant_mode": "floor_add", "data_bits": 8, "scale_x": 32.0}
    layer = {"scale_w": 256.0, "scale_o": 32.0, "parameter_bits": 8, "o_bits": 8, "group": 1, **common}
    nodes, weights = [helper.make_node("Quant", ["input"], ["t0"], "quant", **common)], []
    for index, side in enumerate(kernels):
        window = {"kernel_shape": [side] * 2, "pads": [side // 2] * 4, "strides": [1, 1], "dilations": [1, 1]}
        weights.append(numpy_helper.from_array(np.ones((shape[1], shape[1], side, side), np.int8), f"w{index}"))
        ends = [f"t{index}", f"w{index}"], [f"t{index + 1}"]
        nodes.append(helper.make_node("Conv2dInt", *ends, f"conv{index}", **layer, **window))
    nodes.append(helper.make_node("Dequant", nodes[-1].output, ["output"], "dequant", scale_o=32.0, platform="arcs"))
    source = helper.make_tensor_value_info("input", TensorProto.FLOAT, shape)
    result = helper.make_tensor_value_info("output", TensorProto.FLOAT, None)
    return helper.make_model(helper.make_graph(nodes, "layers", [source], [result], weights))


@pytest.fixture
def passes(monkeypatch):
    """How many times a whole graph is walked for one call of `fix`."""

    def count(*arguments, **asked):
        walks, link = [], Graph.link
        with monkeypatch.context() as patch:
            patch.setattr(Graph, "link", lambda graph: (walks.append(1), link(graph)))
            return lnnkb.fix(*arguments, toolchain="3.0.10", **asked), len(walks)

    return count


def spoil(monkeypatch, at):
    """Let the stacking of convolutions leave a fault that nothing removes, at the layers for which `at` holds."""
    stack = EDITS["stack_convolutions"]

    def spoiled(site):
        if at(int(site.node.name.removeprefix("conv"))):
            site.node.attributes["o_bits"] = 5
        stack(site)

    monkeypatch.setitem(EDITS, "stack_convolutions", spoiled)


def test_more_repaired_layers_take_no_more_passes(matrix, passes):
    (_, few), (fix, many) = (passes(convolutions([7] * count), matrix=matrix) for count in (10, 40))
    assert (fix.report.verdict, fix.comparison.agrees) == ("supported", True)
    assert many - few < 10


def test_layers_at_which_a_repair_fails_are_set_aside_together(matrix, passes, monkeypatch):
    spoil(monkeypatch, lambda index: index % 2)
    monkeypatch.setattr(search, "_BASE_WASTE", 0)
    (_, few), (fix, many) = (passes(convolutions([7] * count), matrix=matrix) for count in (10, 40))
    repaired = {step.repair: step.nodes for step in fix.applied}
    assert repaired["stack-convolutions"] == [f"conv{index}" for index in range(0, 40, 2)]
    assert fix.report.verdict == "supported"
    assert many - few < 15


def test_values_are_compared_on_any_map_that_the_chip_can_hold(matrix):
    original, changed = (convolutions([1], (1, 1, 2049, 2048)) for _ in range(2))
    changed.graph.initializer[0].CopyFrom(numpy_helper.from_array(np.full((1, 1, 1, 1), 9, np.int8), "w0"))
    assert Original(read_graph(original), matrix.platform("arcs")).compare(read_graph(changed)).agrees is False
