"""What a node is told of the workspace that all nodes share."""

import pytest

from lnnkb.engine.allocation import STRATEGIES, Request
from lnnkb.engine.facts import NodeFacts
from lnnkb.engine.pipeline import analyse
from lnnkb.engine.target import Target
from lnnkb.evidence.probes import SUBJECT, build_probe
from lnnkb.graph.reader import read_graph


def workspace_of(matrix, operator, probe, expression="[workspace_bytes, workspace_room]"):
    built = build_probe(matrix, operator, probe, "arcs", "3.0.4")
    target = Target(matrix, "arcs", "3.0.4", built.options)
    node = next(it for it in analyse(read_graph(built.model), target).rewritten.nodes if it.name == SUBJECT)
    return NodeFacts(node, target).evaluate(expression)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_request_names_the_block_that_it_reuses(strategy):
    requests = [Request("a", "", 64, 0, 1), Request("b", "", 32, 1, 2), Request("c", "", 16, 2, 3)]
    blocks = strategy(requests, 4)
    assert [blocks[request.block].name for request in requests] == ["a", "b", "a"]


def test_a_node_that_asks_for_no_workspace_gets_none(matrix):
    assert workspace_of(matrix, "Relu", {"after": ["iqSigmoid"]}) == (0, 0)


def test_the_largest_need_sizes_the_workspace_and_a_live_tensor_ends_its_room(matrix):
    later = {"op": "iqSigmoid", "x": "int8[1, 256]"}
    assert workspace_of(matrix, "iqSigmoid", {"x": "int8[1, 16]", "after": [later]})[0] == 1024
    assert workspace_of(matrix, "iqSigmoid", {"x": "int8[1, 256]"}) == (1024, 1024)


def test_the_last_block_has_room_up_to_the_end_of_the_plan(matrix):
    size, room = workspace_of(matrix, "ArgMax", {"x": "int8[1, 4, 64]", "dequant": False})
    assert (size, room) == (16, 16)


def test_a_dma_buffer_is_a_neighbour_only_while_a_later_layer_waits_for_it(matrix):
    names, linear = "[buffer[2] for buffer in workspace_neighbours]", {"op": "LinearInt", "K": 8, "M": 8}
    before = workspace_of(matrix, "iqSigmoid", {"x": "int8[64, 8]", "after": [linear]}, names)
    after = workspace_of(matrix, "iqSigmoid", {"before": [{**linear, "x": "int8[64, 8]"}]}, names)
    assert "DMA buffer 1" in before
    assert "DMA buffer 1" not in after


def test_a_tensor_has_room_up_to_the_next_buffer_in_use(matrix):
    assert workspace_of(matrix, "Relu", {"x": "int8[1, 40]"}, "[y.room, y.end]") == (48, 48)
    assert workspace_of(matrix, "iqAdd", {"W": 8, "b": "const int8[1, 8, 4, 8]", "scale_y": 64}, "b.room") == 0
    assert workspace_of(matrix, "Tile", {}, "[y.bytes, y.room]") == (256, 256)
