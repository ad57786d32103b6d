"""Recognising nn.LSTM and nn.GRU. ONNX puts time first and stacks the directions; Linger does neither."""

from lnnkb.graph.model import Node, Tensor, constant_tensor
from lnnkb.preflight.constructs import Constructs, operand, pattern, shaped, whole_numbers

_SWAP: tuple[int, ...] = (1, 0, 2)


@pattern("LSTM", "GRU")
def recurrent(found: Constructs, node: Node, x: Tensor) -> None:
    weights, recurrence = operand(node, 1), operand(node, 2)
    if not (weights and recurrence and len(weights.dims or ()) == 3 and len(recurrence.dims or ()) == 3):
        return
    (directions, rows, features), hidden = weights.dims or (), (recurrence.dims or ())[2]
    if directions not in (1, 2):
        return
    members, sequence = _with_tail(found, node, hidden * directions)
    earlier = found.owners.get(x.producer) if x.producer else None
    stacked = earlier if earlier and _is_next_layer(found, earlier, node) else None
    before, after = found.writer(x, "Transpose"), found.reader(sequence, "Transpose")
    batch_first = any(swap and _one_module(found, swap, node) for swap in (before, after)) or (
        found.modules[node].path is None and bool(before and whole_numbers(before.attributes.get("perm"))[1:2] == (0,))
    )
    if batch_first:
        x, sequence = _undo_swap_before(found, node, x, members), _undo_swap_after(found, node, sequence, members)

    states = [_whole(state) for state in node.inputs[5:7] if state and not state.constant]
    marks = {"initial-state"} if states else set()
    if any(cell.consumers or cell.is_output for cell in node.outputs[2:]):
        marks.add("cell-read")
    attributes = {"hidden_size": hidden, "input_size": features, "batch_first": int(batch_first)}
    attributes["num_layers"] = stacked.attributes["num_layers"] + 1 if stacked else 1
    shapes = [(rows, features), (rows, hidden), *([(rows,), (rows,)] if operand(node, 3) else [])]
    count = 3 if node.op_type == "LSTM" else 2
    unused = [shaped(f"{node.name}.state{index}", None) for index in range(len(node.outputs), count)]
    results = [sequence, *node.outputs[1:], *unused]
    halves = [[shaped(f"{node.name}.{half}.{n}", None) for n in range(count)] for half in ("forward", "reverse")]
    for index, outputs in enumerate([results] if directions == 1 else halves):
        parameters = [shaped(f"{node.name}.{index}.{n}", shape, constant=True) for n, shape in enumerate(shapes)]
        direction = {**attributes, "go_forward": int(index == 0 and node.attributes.get("direction") != "reverse")}
        found.add(node.op_type, node, [x, *states, *parameters], outputs, direction, marks, [] if index else members)
    for index, pair in enumerate(zip(*halves, strict=True)) if directions == 2 else ():
        found.add("Concat", node, pair, [results[index]], {"axis": 0 if index else 2}, ["internal"])


def _is_next_layer(found: Constructs, earlier: Node, node: Node) -> bool:
    return earlier.op_type == node.op_type and ("later-layer" in node.marks or _one_module(found, earlier, node))


def _one_module(found: Constructs, one: Node, other: Node) -> bool:
    return found.modules[one].path is not None and found.modules[one].path == found.modules[other].path


def _whole(state: Tensor) -> Tensor:
    """The state itself, where the exporter slices one layer's share from it."""
    source = operand(state.producer, 0) if state.producer and state.producer.op_type == "Slice" else None
    return source if source and source.shape == state.shape else state


def _with_tail(found: Constructs, node: Node, width: int) -> tuple[list[Node], Tensor]:
    """The node with those that merge its direction axis away, and the sequence of time, batch and features."""
    stacked = node.outputs[0]
    if squeeze := found.reader(stacked, "Squeeze"):
        return [node, squeeze], squeeze.outputs[0]
    swap = found.reader(stacked, "Transpose")
    merge = found.reader(swap.outputs[0] if swap else stacked, "Reshape")
    if merge and len(merge.outputs[0].shape or _SWAP) == 3:
        return [node, *filter(None, (swap, merge))], merge.outputs[0]
    sequence = shaped(f"{node.name}.sequence", stacked.dims and (stacked.dims[0], stacked.dims[2], width))
    found.add(
        "Reshape", node, [sequence, constant_tensor(f"{node.name}.shape", "int64", (4,), stacked.dims)], [stacked]
    )
    return [node], sequence


def _swapped(tensor: Tensor) -> Tensor:
    shape = tensor.shape if tensor.shape and len(tensor.shape) == 3 else None
    return shaped(f"{tensor.name}.batch_first", shape and [shape[axis] for axis in _SWAP])


def _order(transpose: Node | None) -> tuple[int, ...]:
    order = whole_numbers(transpose.attributes.get("perm")) if transpose else ()
    return order if sorted(order) == [0, 1, 2] else ()


def _undo_swap_before(found: Constructs, node: Node, x: Tensor, members: list[Node]) -> Tensor:
    """The exporter merges its own swap of batch and time with a transpose of the user's; that one is kept."""
    transpose, order = found.writer(x, "Transpose"), _SWAP
    result = _swapped(x)
    if transpose and (merged := _order(transpose)):
        members.insert(0, transpose)
        x, order = transpose.inputs[0] or x, tuple(merged[axis] for axis in _SWAP)
    if order == (0, 1, 2):
        return x
    found.add("Transpose", transpose or node, [x], [result], {"perm": order})
    return result


def _undo_swap_after(found: Constructs, node: Node, sequence: Tensor, members: list[Node]) -> Tensor:
    transpose, order = found.reader(sequence, "Transpose"), _SWAP
    result = _swapped(sequence)
    if transpose and (merged := _order(transpose)):
        members.append(transpose)
        sequence, order = transpose.outputs[0], tuple(_SWAP[axis] for axis in merged)
    if order == (0, 1, 2):
        return sequence
    found.add("Transpose", transpose or node, [result], [sequence], {"perm": order})
    return result
