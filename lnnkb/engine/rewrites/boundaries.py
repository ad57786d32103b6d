"""Removing Quant and Dequant at the graph's edges, so that the package takes and gives integers."""

from collections import Counter

from lnnkb.engine.rewrites.edit import Edit
from lnnkb.graph.model import Node, Tensor


def remove_input_quants(edit: Edit) -> None:
    removable = {node for node, _ in edit.triggered()}
    for graph_input in edit.graph.inputs if removable else ():
        quants = _quants_behind(graph_input, removable, edit)
        for quant in quants:
            graph_input.dtype, graph_input.scale = quants[0].outputs[0].dtype, quant.outputs[0].scale
            readers = quant.outputs[0].consumers
            if len(set(readers)) < len(readers):
                edit.mark(quant, "read-twice")
            if quant.outputs[0].is_output:
                edit.mark(quant, "returned")
            edit.bypass(quant)


def _quants_behind(tensor: Tensor, removable: set[Node], edit: Edit) -> list[Node]:
    """The Quants that an input reaches through shape operators; none if any other operator reads it first."""
    quants: list[Node] = []
    following: Tensor | None = tensor
    while following:
        if following.is_output:
            return []
        readers, following = following.consumers, None
        for reader in readers:
            if edit.operator(reader) in edit.listed("through"):
                following = reader.outputs[0]  # the packer looks at no reader after this one
                break
            if reader not in removable:
                return []
            quants.append(reader)
    return quants


def remove_output_dequants(edit: Edit) -> None:
    dequants = [node for node, _ in edit.triggered()]
    endings = _endings(edit) if dequants else {}
    times_returned = Counter(edit.graph.outputs)
    moved: dict[Tensor, None] = {}
    for dequant in dequants:
        result = dequant.outputs[0]
        if result.is_output:
            moved[result] = None
            if times_returned[result] > 1:
                edit.mark(dequant, "returned-twice")
            edit.source(dequant).kept_to_end = True
            if result.consumers:
                edit.mark(dequant, "still-read")
            edit.bypass(dequant)
        elif endings[dequant] == "fork":
            edit.mark(dequant, "before-fork")
        elif endings[dequant] == "output":
            if len(result.consumers) > 1 or result.consumers[0].inputs[0] is not result:
                edit.mark(dequant, "still-read")
            edit.bypass(dequant)
    # An output that loses its Dequant moves to the end of the list, and that decides the execution order.
    edit.graph.outputs = [*(tensor for tensor in edit.graph.outputs if tensor not in moved), *moved]


def _endings(edit: Edit) -> dict[Node, str]:
    """Where following each node's first reader ends: an output, a node with several outputs, or a stopping operator."""
    endings: dict[Node, str] = {}
    stops = edit.listed("kept_before")
    for node in reversed(edit.graph.nodes):
        reader = next(iter(node.outputs[0].consumers), None)
        if reader and len(reader.outputs) > 1:
            endings[node] = "fork"
        elif not reader or edit.operator(reader) in stops:
            endings[node] = "stop"
        else:
            endings[node] = "output" if reader.outputs[0].is_output else endings[reader]
    return endings
