"""Rewrites that reshape the map which a windowed operator sees."""

from lnnkb.engine.rewrites.edit import Edit, index_list
from lnnkb.graph.model import Node, Tensor

_SWAP = (0, 1, 3, 2)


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
    """Run a node on the transposed map. Neighbours that both swap share it without transposing in between."""
    swapped: dict[Tensor, Tensor] = {}
    for node, parameters in edit.triggered():
        source, result = edit.source(node), node.outputs[0]
        if source not in swapped:
            swapped[source] = Tensor(f"{source.name}@NCWH")
            _transpose(edit, node, "to_columns", source, swapped[source])
        swapped[result] = result.like(f"{result.name}@NCWH")
        _transpose(edit, node, "to_rows", swapped[result], result)
        node.inputs = [swapped[source], *(tensor and _swapped_kernel(tensor) for tensor in node.inputs[1:])]
        node.outputs = [swapped[result], *node.outputs[1:]]
        for name in parameters["swaps"]:
            if value := node.attributes.get(name):
                pairs = zip(value[1::2], value[::2], strict=False)
                node.attributes[name] = tuple(item for pair in pairs for item in pair)
        edit.mark(node, "swapped")
        edit.alter(node)


def _transpose(edit: Edit, node: Node, suffix: str, source: Tensor, result: Tensor) -> None:
    edit.add(node, "Transpose", suffix, [source], result).attributes = {"perm": _SWAP}


def _swapped_kernel(tensor: Tensor) -> Tensor:
    if tensor.shape is None or len(tensor.shape) != len(_SWAP):
        return tensor
    kernel = tensor.like(tensor.name)
    kernel.shape = kernel.true_shape = tuple(tensor.shape[axis] for axis in _SWAP)
    kernel.layout = "NCWH"
    return kernel
