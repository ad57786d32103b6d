"""Rewrites that reshape the map which a windowed operator sees."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from typing import Any

from lnnkb.engine.rewrites.edit import Edit, index_list
from lnnkb.engine.rewrites.layout_search import BeamSearch, Options
from lnnkb.graph.model import Node, Tensor, execution_order

_SWAP = (0, 1, 3, 2)
_Parameters = Mapping[str, Any]


def pad_ahead(edit: Edit) -> None:
    """Move a convolution's padding into a node of its own, for every reader of its input."""
    for node, parameters in edit.triggered():
        source = edit.source(node)
        if source.producer is None:
            return  # the packer gives the whole pass up at the first such node that reads a graph input
        padded = source.like(f"{source.name}_prepads")
        padded.kept_to_end = False
        constants = [index_list(f"{node.name}_pads", *parameters["moved"]), index_list(f"{node.name}_fill", 0)]
        edit.add(node, "iqPad", "pads", [source, *constants], padded).attributes = {"mode": "constant"}
        # The packer takes the readers of the producer's first output, even when this node reads another.
        for reader in source.producer.outputs[0].consumers:
            if reader.inputs[0] is not source and source is not source.producer.outputs[0]:
                edit.mark(reader, "misrouted")
            reader.inputs[0], reader.attributes["pads"] = padded, parameters["kept"]
            edit.alter(reader)
        edit.mark(node, "padded-ahead")


def swap_height_and_width(edit: Edit) -> None:
    """Run on the transposed map just the nodes that fit no other way."""
    windowed = dict(edit.triggered())
    _swap(edit, {node for node, parameters in windowed.items() if parameters.get("required", True)}, windowed)


def search_layouts(edit: Edit) -> None:
    """Choose the cheapest layout for every node, and then drop the Transposes between the swapped regions."""
    windowed = dict(edit.triggered())
    search = BeamSearch(*(edit.number(name) for name in ("beam_width", "swap_cost", "restore_cost")))
    options = {node: _options(edit, windowed.get(node)) for node in edit.graph.nodes}
    saving = sum(choices[0][1] - min(cost for _, cost in choices) for choices in options.values())
    required = {node for node, parameters in windowed.items() if parameters["required"]}
    heirs = {node for node in options if "inherits-output" in node.marks}
    if saving < search.swap_cost and not required and not heirs:
        return
    chosen, *others = search.finalists(options)
    for heir in heirs & chosen.union(*others):
        edit.mark(heir, "swapped-on-trial")
    if flat := next((node for node in edit.graph.nodes if node in chosen and _lacks_a_map(node, chosen)), None):
        edit.mark(flat, "swapped-flat")
        _swap(edit, required, windowed)  # so that the other nodes are judged as they would be without this fault
    else:
        _join_regions(edit, chosen, _swap(edit, chosen, windowed))


def _options(edit: Edit, parameters: _Parameters | None) -> Options:
    upright = (False, edit.number("upright_cost"))
    if parameters is None:
        return [upright, (True, edit.number("swapped_cost"))]
    if parameters["required"]:
        return [(True, edit.number("required_cost"))]
    return [upright, (True, parameters["cost"])] if "cost" in parameters else [upright]


def _lacks_a_map(node: Node, chosen: Set[Node]) -> bool:
    """Whether a tensor at this swapped node has too few axes for the packer to relabel it, or to transpose it."""
    entering = [tensor for tensor in node.reads() if not tensor.constant and tensor.producer not in chosen]
    leaving = [tensor for tensor in node.outputs if tensor.is_output or not set(tensor.consumers) <= chosen]
    least_ranks = dict.fromkeys(node.outputs, len(_SWAP) - 1) | dict.fromkeys(entering + leaving, len(_SWAP))
    return any(tensor.shape is not None and len(tensor.shape) < rank for tensor, rank in least_ranks.items())


def _swap(edit: Edit, chosen: Set[Node], windowed: Mapping[Node, _Parameters]) -> dict[Node, bool]:
    """Neighbours that both swap share the transposed map. Gives each Transpose, and whether it leads into a region."""
    twins: dict[Tensor, Tensor] = {}
    transposes: dict[Node, bool] = {}

    def transpose(node: Node, source: Tensor, result: Tensor, *, entering: bool) -> None:
        added = edit.add(node, "Transpose", "to_columns" if entering else "to_rows", [source], result)
        added.attributes, transposes[added] = {"perm": _SWAP}, entering

    for node in (node for node in edit.graph.nodes if node in chosen):
        for source in node.reads():
            if not source.constant and source not in twins:
                twins[source] = Tensor(f"{source.name}@NCWH")
                transpose(node, source, twins[source], entering=True)
        for result in node.outputs:
            twins[result] = result.like(f"{result.name}@NCWH")
            transpose(node, twins[result], result, entering=False)
        node.inputs = [tensor and twins.get(tensor, tensor) for tensor in node.inputs]
        node.outputs = [twins[result] for result in node.outputs]
        if node in windowed:
            _swap_window(node, windowed[node]["swaps"])
        edit.mark(node, "swapped")
        edit.alter(node)
    return transposes


def _swap_window(node: Node, attributes: Iterable[str]) -> None:
    node.inputs[1:] = [tensor and _swapped_kernel(tensor) for tensor in node.inputs[1:]]
    for name in attributes:
        if value := node.attributes.get(name):
            pairs = zip(value[1::2], value[::2], strict=False)
            node.attributes[name] = tuple(item for pair in pairs for item in pair)


def _join_regions(edit: Edit, chosen: Set[Node], transposes: Mapping[Node, bool]) -> None:
    """Of regions that follow one another, keep only the first way in and the last way out.

    The nodes between the regions are not told, and get the transposed map with their windows and axes unchanged.
    """
    order = execution_order([*edit.graph.nodes, *transposes], edit.graph.outputs)
    gates = [node for node in order if node in transposes]
    regions = len(gates) // 2
    uses = Counter(tensor for node in order for tensor in node.reads())
    if (
        sum(edit.operator(node) == "Transpose" for node in order) <= edit.number("few_transposes")
        or sum(count > 1 for count in uses.values()) > edit.number("most_forks")
        or regions > edit.number("most_regions")
        or [transposes[node] for node in gates] != [True, False] * regions
    ):
        return
    dropped = set(gates[1:-1])
    transposed: set[Tensor] = set()
    for node in order:
        arriving = {tensor in transposed for tensor in node.reads() if not tensor.constant}
        if node in dropped:
            edit.bypass(node)
        elif node not in transposes and arriving != {node in chosen}:
            edit.mark(node, "stranded")
        if (True in arriving) != (node in transposes and node not in dropped):
            transposed.update(node.outputs)
    for tensor in edit.graph.outputs:
        if tensor in transposed and tensor.producer:
            edit.mark(tensor.producer, "swapped-output")


def _swapped_kernel(tensor: Tensor) -> Tensor:
    if tensor.shape is None or len(tensor.shape) != len(_SWAP):
        return tensor
    kernel = tensor.like(tensor.name)
    kernel.shape = kernel.true_shape = tuple(tensor.shape[axis] for axis in _SWAP)
    kernel.layout = "NCWH"
    return kernel
