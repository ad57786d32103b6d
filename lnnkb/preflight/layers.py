"""Recognising convolutions, linear layers, pools and splits, with the attributes that Linger spells out."""

import re
from itertools import accumulate, pairwise
from typing import Any

from lnnkb.graph.model import Node, Tensor, constant_tensor
from lnnkb.preflight.constructs import Constructs, operand, other_operand, pattern, shaped, whole_numbers
from lnnkb.preflight.padding import pad_evenly, pads_to_same, stated_pads, zero_padding

_FOLDED_WEIGHTS = re.compile(r"onnx::Conv_\d+")
"""What TorchScript calls weights once it has folded a batch norm into them."""
_COMPUTED_NAMES = ("onnx::", "/")


def _window(node: Node, kernel: tuple[int, ...]) -> dict[str, Any]:
    count = len(kernel)
    defaults = {"strides": (1,) * count, "pads": (0,) * 2 * count}
    given = {name: whole_numbers(node.attributes.get(name)) for name in defaults}
    window = {name: given[name] if len(given[name]) == len(it) else it for name, it in defaults.items()}
    return {"kernel_shape": kernel, **window}


def _spatial_pads(pad: Node | None, count: int) -> tuple[int, ...]:
    """A Pad node's amounts as a window's `pads`; empty unless it pads only the map, and both ends alike."""
    amounts = whole_numbers(operand(pad, 1)) if pad else ()
    before, after = amounts[: count + 2], amounts[count + 2 :]
    return before[2:] * 2 if before == after and before[:2] == (0, 0) else ()


@pattern("Conv", "ConvTranspose")
def convolution(found: Constructs, node: Node, x: Tensor) -> None:
    weights = operand(node, 1)
    if not (weights and weights.dims and (kernel := weights.dims[2:])):
        return
    count, place = len(kernel), found.modules[node]
    attributes = _window(node, kernel)
    attributes["dilations"] = whole_numbers(node.attributes.get("dilations")) or (1,) * count
    attributes["group"] = node.attributes.get("group", 1)
    members, marks, parameters = [node], set(), node.inputs[1:]
    if node.op_type == "ConvTranspose":
        attributes["output_padding"] = node.attributes.get("output_padding", (0,) * count)
    attributes["pads"] = stated_pads(node, x, attributes)
    by_name = pads_to_same(node) and set(attributes["strides"]) == {1} and not found.foreign
    if node.op_type == "Conv" and (by_name or (place.call == "convolution" and any(attributes["pads"]))):
        marks.add("same-padding")

    pad = found.writer(x, "Pad")
    if pad and found.foreign and node.op_type == "Conv" and (pads := zero_padding(pad, count)):
        x, attributes["pads"] = pad.inputs[0] or x, tuple(map(sum, zip(pads, attributes["pads"], strict=True)))
        members.insert(0, pad)
    elif pad and (pads := _spatial_pads(pad, count)) and place.path and found.modules[pad].path == place.path:
        x, attributes["pads"] = pad.inputs[0] or x, pads
        members.insert(0, pad)
        marks.add("padding-mode")
    while found.foreign and (step := per_channel_step(found, members[-1].outputs[0])):
        # A bias, or a batch norm in its folded form.
        members.append(step)
        parameters = [weights, shaped(f"{node.name}.bias", (step.outputs[0].shape or ())[1:2], constant=True)]
    if norm := found.reader(members[-1].outputs[0], "BatchNormalization"):
        members.append(norm)
        parameters = [weights, operand(norm, 2)]
    if norm or _FOLDED_WEIGHTS.fullmatch(weights.name) or place.torch_class.startswith("BatchNorm"):
        marks.add("batch-norm")
    result = members[-1].outputs[0]
    if "same-padding" not in marks:
        x, result = pad_evenly(found, node, x, result, attributes)
    found.add(node.op_type, node, [x, *parameters], [result], attributes, marks, members)


def per_channel_step(found: Constructs, tensor: Tensor) -> Node | None:
    """The only reader of a map, if it shifts or scales each channel by a constant."""
    step, shape = found.reader(tensor, "Add", "Sub", "Mul", "Div"), tensor.shape or ()
    factor = operand(step, 1) if step else None
    if not (factor and factor.constant and factor.shape is not None and len(shape) > 2):
        return None
    sizes = (1,) * (len(shape) - len(factor.shape)) + factor.shape
    return step if sizes == (1, shape[1], *(1,) * (len(shape) - 2)) else None


@pattern("Mul")
def folded_batch_norm(found: Constructs, node: Node, x: Tensor) -> None:
    """x * w + b with one w and b for each channel."""
    shift = found.foreign and per_channel_step(found, x) is node and per_channel_step(found, node.outputs[0])
    if shift and shift.op_type == "Add":
        factors = [shaped(f"{node.name}.{name}", (x.shape or ())[1:2], constant=True) for name in "wb"]
        found.add("BatchNormalization", node, [x, *factors], shift.outputs, members=[node, shift])


@pattern("Gemm")
def gemm(found: Constructs, node: Node, x: Tensor) -> None:
    weights = operand(node, 1)
    if not (weights and weights.constant and weights.shape) or node.attributes.get("transA"):
        return
    if not node.attributes.get("transB"):
        weights = shaped(weights.name, weights.shape[::-1], constant=True)
    result, members, bias = node.outputs[0], [node], node.inputs[2:3]
    add = found.reader(result, "Add") if found.foreign else None
    if add and (addend := operand(add, 1)) and addend.constant and addend.size == (weights.shape or (0,))[0]:
        result, members, bias = add.outputs[0], [node, add], [addend]
    if found.foreign and any(bias):
        bias = [shaped(f"{node.name}.bias", weights.shape and weights.shape[:1], constant=True)]
    if found.modules[node].torch_class.startswith("BatchNorm"):
        # The exporter folds this batch norm; Linger does not.
        result = shaped(f"{node.name}.linear", result.shape)
        factors = [shaped(f"{node.name}.{name}", weights.shape and weights.shape[:1], constant=True) for name in "wb"]
        found.add("BatchNormalization", node, [result, *factors], node.outputs)
    found.add("Linear", node, [x, weights, *bias], [result], members=members)


@pattern("MatMul")
def matrix_product(found: Constructs, node: Node, x: Tensor) -> None:
    right, call = operand(node, 1), found.modules[node].call
    if right is None:
        return
    if not (right.constant and right.shape and len(right.shape) == 2) or call in ("matmul", "mm"):
        ranks = {len(it.shape) for it in (x, right) if it.shape}
        if ranks <= {3} and not right.constant and call in ("", "bmm"):
            node.marks |= {"bmm"}
        return
    members, inputs = [node], [x, shaped(right.name, right.shape[::-1], constant=True)]
    add = found.reader(node.outputs[0], "Add")
    bias = add and other_operand(add, node.outputs[0])
    if add and bias and bias.constant and _is_bias(bias, right, found) and found.modules.together(node, add):
        members.append(add)
        inputs.append(shaped(bias.name, right.shape[1:], constant=True))
    elif not call and found.modules[node].path is not None and not right.name.startswith(_COMPUTED_NAMES):
        return  # a linear layer's weights would have been transposed, and lost their own name
    found.add("Linear", node, inputs, members[-1].outputs, members=members)


def _is_bias(bias: Tensor, weights: Tensor, found: Constructs) -> bool:
    row = (weights.shape or ())[1:]
    return bias.shape == row or (found.foreign and (bias.shape or ())[-1:] == row == (bias.size,))


@pattern("MaxPool", "AveragePool")
def pool(found: Constructs, node: Node, x: Tensor) -> None:
    if not (kernel := whole_numbers(node.attributes.get("kernel_shape"))):
        return
    kept = {name: value for name, value in node.attributes.items() if name in ("dilations", "divisor_override")}
    attributes = {**kept, **_window(node, kernel), "ceil_mode": node.attributes.get("ceil_mode", 0)}
    attributes["pads"] = stated_pads(node, x, attributes)
    place, members, op_type = found.modules[node], [node], node.op_type
    # TorchScript writes an adaptive pool as a plain one that lacks an attribute.
    lacks = "ceil_mode" if op_type == "MaxPool" else "pads"
    by_script = place.path is not None and not place.call and lacks not in node.attributes
    adaptive = by_script or place.torch_class.startswith("Adaptive")
    if adaptive and op_type == "MaxPool" and node.outputs[0].dims and set(node.outputs[0].dims[2:]) == {1}:
        op_type = "GlobalMaxPool"
    if op_type == "AveragePool":
        attributes["count_include_pad"] = node.attributes.get("count_include_pad", 0)
        pad = found.writer(x, "Pad")
        if pad and (pads := _spatial_pads(pad, len(kernel))) and found.modules.together(pad, node):
            x, attributes["pads"], attributes["count_include_pad"] = pad.inputs[0] or x, pads, 1
            members.insert(0, pad)
    x, result = pad_evenly(found, node, x, node.outputs[0], attributes)
    made = found.add(
        op_type, node, [x], [result, *node.outputs[1:]], attributes, ["adaptive"] if adaptive else [], members
    )
    if op_type == "GlobalMaxPool":
        found.members[made] = []


@pattern("ReduceMean")
def global_pool(found: Constructs, node: Node, x: Tensor) -> None:
    if found.modules[node].torch_class.startswith("AdaptiveAvgPool"):
        found.members[found.add("GlobalAveragePool", node, [x], node.outputs, members=[node])] = []
    elif found.foreign and x.shape and len(x.shape) == 4 and _reduced_axes(node) in ({2, 3}, {-1, -2}):
        keeps = node.attributes.get("keepdims", 1)
        pooled = node.outputs[0] if keeps else shaped(f"{node.name}.pooled", (*x.shape[:2], 1, 1))
        found.members[found.add("GlobalAveragePool", node, [x], [pooled], members=[node])] = []
        if not keeps:
            found.add("Flatten", node, [pooled], node.outputs, {"axis": 1})


def _reduced_axes(node: Node) -> set[int]:
    return set(whole_numbers(node.attributes.get("axes", operand(node, 1))))


@pattern("Reshape")
def flatten(found: Constructs, node: Node, x: Tensor) -> None:
    """The dynamo exporter writes a Reshape, which the packer does in place; Linger's Flatten is a copy."""
    if found.modules[node].torch_class == "Flatten" and len(node.outputs[0].shape or ()) == 2:
        found.add("Flatten", node, [x], node.outputs, {"axis": 1}, members=[node])


@pattern("Softmax", "LogSoftmax")
def softmax(found: Constructs, node: Node, x: Tensor) -> None:
    """Before opset 13, an axis other than the last is swapped to the end and back."""
    before, after = found.writer(x, "Transpose"), found.reader(node.outputs[0], "Transpose")
    if not (before and after and found.modules.together(before, node) and found.modules.together(node, after)):
        return
    order = whole_numbers(before.attributes.get("perm"))
    moved = [axis for axis, source in enumerate(order) if axis != source]
    swapped_back = len(moved) == 2 and order == after.attributes.get("perm")
    if swapped_back and node.attributes["axis"] in (moved[1], moved[1] - len(order)):
        found.add(node.op_type, node, before.inputs, after.outputs, {"axis": moved[0]}, members=[before, node, after])


@pattern("Concat")
def concatenation(found: Constructs, node: Node, first: Tensor) -> None:
    call = found.modules[node].call
    lifts = [found.writer(part, "Unsqueeze") for part in node.inputs]
    stacks = all(lift and found.modules.together(lift, node) for lift in lifts) and found.modules[node].path is not None
    if not call.startswith(("cat", "concat")) and (call or stacks):
        node.marks |= {"stack"}
    elif not call and len(node.inputs) > 2:
        # TorchScript flattens nested calls, so this may be the nesting that Linger needs.
        for part in node.inputs[1:-1]:
            joined = shaped(f"{node.outputs[0].name}.{len(found.members)}", None)
            found.add("Concat", node, [first, part], [joined], dict(node.attributes), ["nested"])
            first = joined
        found.add("Concat", node, [first, node.inputs[-1]], node.outputs, node.attributes, ["nested"], [node])
        found.members[found.owners[node]] = []


@pattern("Slice")
def slices(found: Constructs, node: Node, x: Tensor) -> None:
    """PyTorch cuts one axis at a time, and takes a single position with an index, where others slice and squeeze."""
    starts, ends, axes, steps = (whole_numbers(operand(node, index)) for index in range(1, 5))
    dims, cut = list(x.dims or ()), node.outputs[0].dims
    axes = tuple(axis % (len(dims) or 1) for axis in axes or range(len(starts)))
    squeeze = found.reader(node.outputs[0], "Squeeze") if found.foreign or starts[1:] else None
    dropped = {axis % (len(dims) or 1) for axis in whole_numbers(squeeze.attributes.get("axes"))} if squeeze else set()
    cuts = sorted(zip(axes, starts, ends, steps or (1,) * len(starts), strict=False), reverse=True)
    if not (dims and cut and len(cuts) == len(starts) and (starts[1:] or dropped)) or 0 in steps:
        return
    dropped = dropped if dropped <= set(axes) else set()
    members = [node, squeeze] if squeeze and dropped else [node]
    cuts = [bounds for bounds in cuts if bounds[0] in dropped or cut[bounds[0]] != dims[bounds[0]] or bounds[3] < 0]
    for count, (axis, start, end, step) in enumerate(cuts, 1):
        dims[axis : axis + 1] = [] if axis in dropped else [cut[axis]]
        name, is_last = f"{node.outputs[0].name}.{axis}", count == len(cuts)
        y, whole = members[-1].outputs[0] if is_last else shaped(name, dims), members if is_last else []
        if axis in dropped:
            made = found.add(
                "Gather", node, [x, constant_tensor(name + ".at", "int64", (), (start,))], [y], members=whole
            )
            made.attributes["axis"] = axis
        else:
            lists = [
                constant_tensor(f"{name}.{n}", "int64", (1,), (at,)) for n, at in enumerate((start, end, axis, step))
            ]
            made = found.add("Slice", node, [x, *lists], [y], members=whole)
        found.members[made], x = [], y


@pattern("Split")
def split(found: Constructs, node: Node, x: Tensor) -> None:
    axis = node.attributes.get("axis", 0)
    gate = found.reader(node.outputs[-1], "Sigmoid") if len(node.outputs) == 2 else None
    product = gate and found.reader(gate.outputs[0], "Mul")
    gated = found.reader(node.outputs[0], "Mul") is product
    if gate and product and gated and found.modules[product].call in ("glu", ""):
        found.add("Glu", node, [x], product.outputs, {"axis": axis}, members=[node, gate, product])
        return
    # Only the dynamo exporter writes a chunk as a Split, and then without sizes.
    shapes = [tensor.dims for tensor in node.outputs]
    if "num_outputs" in node.attributes and all(shapes):
        bounds = pairwise(accumulate((shape[axis] for shape in shapes if shape), initial=0))
        for index, (part, (start, end)) in enumerate(zip(node.outputs, bounds, strict=True)):
            numbers = {"starts": start, "ends": end, "axes": axis % len(x.shape or (0,)), "steps": 1}
            lists = [constant_tensor(f"{part.name}.{name}", "int64", (1,), (it,)) for name, it in numbers.items()]
            found.add("Slice", node, [x, *lists], [part], marks=["chunk"], members=[] if index else [node])
