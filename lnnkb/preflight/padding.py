"""The padding of convolutions and pools. ONNX may pad the two ends of an axis differently, and PyTorch cannot."""

from typing import Any

from lnnkb.graph.model import Node, Tensor, constant_tensor
from lnnkb.preflight.constructs import Constructs, operand, shaped, whole_numbers


def pads_to_same(node: Node) -> bool:
    return str(node.attributes.get("auto_pad")).startswith("SAME")


def _reaches(window: dict[str, Any]) -> list[int]:
    kernel = window["kernel_shape"]
    dilations = whole_numbers(window.get("dilations"))
    return [step * (size - 1) + 1 for size, step in zip(kernel, (*dilations, *(1,) * len(kernel)), strict=False)]


def stated_pads(node: Node, x: Tensor, window: dict[str, Any]) -> tuple[int, ...]:
    """The pads in numbers, where the node states them through `auto_pad` or `output_shape`."""
    pads: tuple[int, ...] = window["pads"]
    strides, sizes, results = window["strides"], (x.shape or ())[2:], (node.outputs[0].shape or ())[2:]
    if not (pads_to_same(node) or "output_shape" in node.attributes) or any(pads) or min(strides) < 1:
        return pads
    totals = []
    for axis, (reach, stride) in enumerate(zip(_reaches(window), strides, strict=True)):
        size, result = (int(known[axis] or 0) if axis < len(known) else 0 for known in (sizes, results))
        if node.op_type != "ConvTranspose":
            totals.append(max(reach - (size % stride or stride), 0))
        else:
            extra = (*whole_numbers(window["output_padding"]), *(0,) * len(strides))[axis]
            totals.append(reach + extra + ((size - 1) * stride - result if size and result else -stride))
    odd_first = node.attributes.get("auto_pad") != "SAME_UPPER"
    before = [max((total + odd_first) // 2, 0) for total in totals]
    return (*before, *(total - first for total, first in zip(totals, before, strict=True)))


def zero_padding(pad: Node, count: int) -> tuple[int, ...]:
    """A Pad node's amounts as a window's `pads`; empty unless it only puts zeros around the map."""
    amounts, fill = whole_numbers(operand(pad, 1)), operand(pad, 2)
    zeros = pad.attributes.get("mode", "constant") == "constant" and not (fill and any(fill.values or (1,)))
    before, after = amounts[: count + 2], amounts[count + 2 :]
    fits = len(before) == len(after) and before[:2] == after[:2] == (0, 0) and min(amounts) >= 0
    return (*before[2:], *after[2:]) if zeros and fits and not operand(pad, 3) else ()


def pad_evenly(found: Constructs, node: Node, x: Tensor, y: Tensor, window: dict[str, Any]) -> tuple[Tensor, Tensor]:
    """Make the window's pads even, with the same values in `y`. Gives what the layer then reads and writes."""
    count, strides = len(window["kernel_shape"]), window["strides"]
    before, after = window["pads"][:count], window["pads"][count:]
    if before == after or min(strides) < 1:
        return x, y
    if node.op_type == "ConvTranspose":
        return x, _transposed(found, node, y, window)
    if found.foreign or pads_to_same(node):
        # More padding, by whole strides so that the windows stay where they were; the extra results are cut off.
        skipped = [max(-((first - last) // step), 0) for first, last, step in zip(before, after, strides, strict=True)]
        even = tuple(first + extra * step for first, extra, step in zip(before, skipped, strides, strict=True))
        is_pool = node.op_type != "Conv"
        if not x.dynamic and _sizes(x, window, before) == (y.dims or ())[2:]:  # no window reaches the difference
            window["pads"] = before * 2
            found.spellings.append((node, f"padding={before}"))
            return x, y
        if not is_pool or all(2 * pad <= size for pad, size in zip(even, window["kernel_shape"], strict=True)):
            window["pads"] = even * 2
            surplus = [
                extra + (pad - last) // step
                for extra, pad, last, step in zip(skipped, even, after, strides, strict=True)
            ]
            whole = _sizes(x, window, even)
            return x, _cropped(found, node, y, f"padding={even}", skipped, whole, surplus)
        if all(0 <= last - first < step for first, last, step in zip(before, after, strides, strict=True)):
            window["pads"], window["ceil_mode"] = before * 2, 1
            found.spellings.append((node, f"padding={before} and ceil_mode=True"))
            return x, y
        found.spellings.append((node, "F.pad ahead of it"))
    # In PyTorch's own export, this is an F.pad that the exporter has folded in.
    amounts = (0, 0, *before, 0, 0, *after)
    padded = shaped(f"{node.name}.padded", None)
    found.add("Pad", node, [x, constant_tensor(f"{node.name}.pads", "int64", (len(amounts),), amounts)], [padded])
    window["pads"] = (0,) * 2 * count
    return padded, y


def _sizes(x: Tensor, window: dict[str, Any], pads: tuple[int, ...]) -> tuple[int, ...] | None:
    axes = zip((x.dims or ())[2:], pads, _reaches(window), window["strides"], strict=False)
    return tuple((size + 2 * pad - reach) // step + 1 for size, pad, reach, step in axes) or None


def _transposed(found: Constructs, node: Node, y: Tensor, window: dict[str, Any]) -> Tensor:
    """Here pads are what is cut from the result, and `output_padding` gives some of the end back."""
    count = len(window["kernel_shape"])
    before, after = window["pads"][:count], window["pads"][count:]
    given = (*whole_numbers(window["output_padding"]), *(0,) * count)
    ends = [extra + first - last for extra, first, last in zip(given, before, after, strict=False)]
    window["pads"], window["output_padding"] = before * 2, tuple(max(end, 0) for end in ends)
    whole = tuple(size - min(end, 0) for size, end in zip((y.dims or ())[2:], ends, strict=False)) or None
    spelling = f"padding={before}, output_padding={window['output_padding']}"
    return _cropped(found, node, y, spelling, [0] * count, whole, [max(-end, 0) for end in ends])


def _cropped(
    found: Constructs,
    node: Node,
    y: Tensor,
    spelling: str,
    starts: list[int],
    whole: tuple[int, ...] | None,
    surplus: list[int],
) -> Tensor:
    """Slice `y` out of a larger result, one axis after the other, and give that result."""
    kept = (y.dims or ())[2:]
    cuts: list[str] = []
    for axis, start in reversed(list(enumerate(starts))):
        extra = int(whole[axis] - kept[axis]) if whole and len(whole) == len(kept) == len(starts) else surplus[axis]
        end = start - extra
        cuts.insert(0, f"{start or ''}:{end or ''}")
        if extra:
            shape = y.dims and (*y.dims[: axis + 2], y.dims[axis + 2] + extra, *y.dims[axis + 3 :])
            larger = shaped(f"{y.name}.uncut{axis}", shape)
            bounds = {"starts": start, "ends": end or 2**63 - 1, "axes": axis + 2, "steps": 1}
            lists = [constant_tensor(f"{larger.name}.{name}", "int64", (1,), (it,)) for name, it in bounds.items()]
            found.add("Slice", node, [larger, *lists], [y])
            y = larger
    sliced = f", then [:, :, {', '.join(cuts)}]" if set(cuts) != {":"} else ""
    found.spellings.append((node, spelling + sliced))
    return y
