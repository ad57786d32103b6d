"""`--isstream`: padding along time becomes history that the caller feeds in and gets back."""

from collections.abc import Mapping
from typing import Any

from lnnkb.engine.rewrites.edit import Edit, index_list
from lnnkb.graph.model import Node, Tensor

_TO_THE_END = 65536
STATE_NOTE = (
    "--isstream turns only explicit padding into state. It does not carry a recurrent layer's state between calls, "
    "and it resets nothing: start each stream with zeros, and feed its chunks in order."
)


def pad_for_streaming(edit: Edit) -> None:
    """Move a convolution's padding along time into an iqPad, which then becomes history like any other."""
    served: set[Node] = set()
    for node, parameters in list(edit.triggered()):
        source = edit.source(node)
        if node in served:
            continue
        padded = source.like(f"{source.name}_prepads")
        padded.kept_to_end = False
        constants = [index_list(f"{node.name}_pads", *parameters["moved"]), index_list(f"{node.name}_fill", 0)]
        pad = edit.add(node, "iqPad", "pads", [source, *constants], padded)
        pad.attributes = {"mode": "constant", "platform": node.attributes.get("platform")}
        # Beside a second convolution, every reader of the input gets the padded one in place of its first input.
        alike = sum(edit.operator(reader) == edit.operator(node) for reader in source.consumers)
        for reader in source.consumers if alike > 1 else [node]:
            reader.inputs[0], reader.attributes["pads"] = padded, parameters["kept"]
            served.add(reader)
            edit.mark(reader, "streamed")
            edit.alter(reader)


def carry_padding_as_state(edit: Edit) -> None:
    for node, parameters in edit.triggered():
        frames, readers = parameters["frames"], node.outputs[0].consumers
        kept_frames = _undilate(edit, readers[0]) if len(readers) == 1 else None
        history = frames if kept_frames is None else kept_frames
        time_first, _ = _prepend_history(edit, node, parameters["axis"], history, node.outputs[0])
        _give_state(edit, node, _last_frames(edit, node, time_first, frames), parameters)
        if parameters.get("trims_residual"):
            _trim_residual(edit, node)
        edit.remove(node, "streamed")


def _trim_residual(edit: Edit, node: Node) -> None:
    """The last sum that reads the same input gets the joined data, less its first and last row, as its first input."""
    total = [reader for reader in edit.source(node).consumers if edit.operator(reader) in edit.listed("residual")][-1]
    total.inputs[0] = _slice(edit, node, "trimmed", node.outputs[0], start=1, end=-1, axis=2)
    edit.alter(total)


def _undilate(edit: Edit, reader: Node) -> int | None:
    """A dilated convolution loses its dilation, and gets a frame of history for each further row of its kernel."""
    if edit.operator(reader) not in edit.listed("undilated") or set(reader.attributes.get("dilations", (1,))) == {1}:
        return None
    reader.attributes["dilations"] = (1, 1)
    edit.alter(reader)
    return int(reader.attributes.get("kernel_shape", (1,))[0]) - 1


def carry_overlap_as_state(edit: Edit) -> None:
    for node, parameters in edit.triggered():
        extended = Tensor(f"{node.name}_extended")
        time_first, joined = _prepend_history(edit, node, parameters["axis"], parameters["frames"], extended)
        state = _last_frames(edit, node, joined, 1) if parameters["one_frame"] else time_first
        _give_state(edit, node, state, parameters)
        node.inputs[0], node.attributes["pads"] = extended, parameters["pads"]
        edit.mark(node, "streamed")
        edit.alter(node)


def _prepend_history(edit: Edit, node: Node, axis: int, frames: int, result: Tensor) -> tuple[Tensor, Tensor]:
    """Bring time to the front, join the history to it, and transpose back. Gives the data before and after joining."""
    source = edit.source(node)
    dims = source.dims or ()
    front = len(dims) - 3  # a batch axis stays first
    order = [other for other in range(len(dims)) if other != axis]
    order.insert(front, axis)
    history = source.like(f"{source.name}_transpose_history")
    history.shape = history.true_shape = tuple(frames if other == axis else dims[other] for other in order)
    history.kept_to_end = False
    time_first, joined = Tensor(f"{source.name}_transpose"), Tensor(f"{source.name}_joined")
    edit.graph.inputs.append(history)
    edit.add(node, "Transpose", "transpose1", [source], time_first).attributes = {"perm": tuple(order)}
    scales = dict.fromkeys(("scale_x_0", "scale_x_1", "scale_o"), source.scale)
    edit.add(node, "iqCat", "concat", [history, time_first], joined).attributes = {"axis": front, **scales}
    back = tuple(map(order.index, range(len(dims))))
    edit.add(node, "Transpose", "transpose2", [joined], result).attributes = {"perm": back}
    edit.notes.append(f"Streaming adds the input {history.name} {list(history.shape)}, which the caller must keep.")
    return time_first, joined


def _last_frames(edit: Edit, node: Node, source: Tensor, frames: int) -> Tensor:
    return _slice(edit, node, "state", source, start=-frames, end=_TO_THE_END, axis=1)


def _slice(edit: Edit, node: Node, role: str, source: Tensor, *, start: int, end: int, axis: int) -> Tensor:
    part = Tensor(f"{node.name}_{role}")
    bounds = {"start": start, "end": end, "axes": axis}
    settings = [index_list(f"{part.name}_{key}", value) for key, value in bounds.items()]
    edit.add(node, "Slice", "slice" if role == "state" else role, [source, *settings], part)
    return part


def _give_state(edit: Edit, node: Node, state: Tensor, parameters: Mapping[str, Any]) -> None:
    outputs, leads = edit.graph.outputs, parameters.get("states_first")
    state.kept_to_end = True
    outputs.insert(-sum(tensor.is_output for tensor in outputs) if leads else -1, state)
    place = "the model's own outputs" if leads else "the last output"
    edit.notes.append(f"Streaming adds a state output for {node.root.name}, placed before {place}.")
