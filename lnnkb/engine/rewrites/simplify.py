"""Rewrites that fuse, drop or merge nodes."""

from lnnkb.engine.rewrites.edit import Edit, index_list
from lnnkb.graph.model import Node, Tensor


def fuse_activation(edit: Edit) -> None:
    for node, _ in edit.triggered():
        activation = node.outputs[0].consumers[0]
        node.attributes["act_type"] = edit.record.constants[edit.operator(activation)]
        node.outputs = activation.outputs
        edit.alter(node)
        edit.remove(activation, "fused")


def remove_nodes(edit: Edit) -> None:
    """Of each reader, the packer rewires only the first input."""
    for node, _ in edit.triggered():
        if any(reader.inputs[0] is not node.outputs[0] for reader in node.outputs[0].consumers):
            edit.mark(node, "still-read")
        _remove(edit, node)


def remove_nodes_at_any_input(edit: Edit) -> None:
    for node, _ in edit.triggered():
        _remove(edit, node)


def _remove(edit: Edit, node: Node) -> None:
    result = node.outputs[0]
    # The packer rewires either the graph output or the readers.
    if result.is_output and (result.consumers or edit.source(node).is_input):
        edit.mark(node, "still-read")
    elif result.is_output and (heir := edit.source(node).producer):
        edit.mark(heir, "inherits-output")
    edit.bypass(node)


def transpose_to_reshape(edit: Edit) -> None:
    for node, parameters in edit.triggered():
        shape = index_list(node.name, *parameters["shape"])
        edit.add(node, "Reshape", "reshape", [edit.source(node), shape], node.outputs)
        edit.remove(node, "reshaped")


def merge_reshapes(edit: Edit) -> None:
    for node, _ in edit.triggered():
        edit.bypass(node, "merged")


def merge_concatenations(edit: Edit) -> None:
    axes = {node: parameters["axis"] for node, parameters in edit.triggered()}
    for node, axis in axes.items():
        parts: list[Node] = [
            tensor.producer
            for tensor in node.reads()
            if tensor.producer in axes and tensor.producer and len(tensor.consumers) == 1
        ]
        if len(parts) < len(node.inputs) or any(axes[part] != axis for part in parts):
            continue
        inputs: list[Tensor | None] = []
        for part in parts:
            for index, tensor in enumerate(part.inputs):
                node.attributes[f"scale_x_{len(inputs)}"] = part.attributes.get(f"scale_x_{index}")
                inputs.append(tensor)
                scales = part.attributes.get(f"scale_x_{index}"), part.attributes.get("scale_o")
                if not _rescales_alike(*scales, node.attributes.get("scale_o")):
                    edit.mark(node, "skips-rescale")
            edit.remove(part, "merged")
            if part.origin and "split" in part.origin.marks:
                edit.mark(part.origin, "never-whole")
        node.inputs = inputs
        edit.alter(node)


def _rescales_alike(first: float | None, between: float | None, last: float | None) -> bool:
    """Whether one step from the first scale to the last gives the integers that two steps do."""
    return not (first and between and last) or between in (first, last) or first < between < last
