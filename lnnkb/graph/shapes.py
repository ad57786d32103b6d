"""True output shapes, from each operator's definition. Records name these functions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import floor, prod
from typing import Any

from lnnkb.graph.model import Tensor, Values, clamped

Dims = tuple[int, ...]
KNOWN_SHAPES = "lnnkb.shapes"
"""The attribute under which preflight leaves what ONNX's shape inference gave. No file can hold a `list`."""


class NoShape(Exception):
    """A needed fact is unknown, or the operands do not fit together."""


@dataclass(slots=True)
class Operands:
    inputs: Sequence[Tensor | None]
    attributes: Mapping[str, Any]
    output_count: int

    def given(self, index: int) -> bool:
        tensor = self.inputs[index] if index < len(self.inputs) else None
        return tensor is not None and tensor.size != 0

    def dims(self, index: int = 0) -> Dims:
        tensor = self.inputs[index]
        if tensor is None or (dims := tensor.dims) is None:
            raise NoShape
        return dims

    def values(self, index: int) -> Values:
        tensor = self.inputs[index]
        if tensor is None or (tensor.size or 0) > 4096 or (values := tensor.values) is None:
            raise NoShape
        return values

    def setting(self, name: str, index: int) -> Values | None:
        """A list that older opsets write as an attribute and newer ones as an input."""
        return self.values(index) if self.given(index) else self.attributes.get(name)

    def axis(self, default: int, rank: int) -> int:
        """Linger writes `axis` or `dim`."""
        stated = next((it for name in ("dim", "axis") if (it := self.attributes.get(name)) is not None), default)
        return range(rank)[stated]


ShapeFunction = Callable[[Operands], Dims | list[Dims]]
SHAPES: dict[str, ShapeFunction] = {}


def shape_function(function: ShapeFunction) -> ShapeFunction:
    SHAPES[function.__name__.rstrip("_")] = function
    return function


def output_shapes(function: str, operands: Operands) -> list[Dims]:
    """Empty when they cannot be told. What is wrong with the operands is for a condition to report."""
    try:
        shapes = unknown(operands) or SHAPES[function](operands)
    except (NoShape, LookupError, TypeError, ValueError, ArithmeticError):
        return []
    shapes = shapes if isinstance(shapes, list) else [shapes]
    return shapes if all(isinstance(dim, int) for shape in shapes for dim in shape) else []


@shape_function
def unknown(op: Operands) -> list[Dims]:
    shapes = op.attributes.get(KNOWN_SHAPES)
    return shapes if isinstance(shapes, list) else []


@shape_function
def same(op: Operands) -> Dims:
    return op.dims()


@shape_function
def like_second(op: Operands) -> Dims:
    return op.dims(1)


def _broadcast(shapes: Sequence[Dims]) -> Dims:
    rank = max(map(len, shapes))
    columns = list(zip(*((1,) * (rank - len(shape)) + shape for shape in shapes), strict=True))
    if any(len(set(column) - {1}) > 1 for column in columns):
        raise NoShape
    return tuple(next((dim for dim in column if dim != 1), column[0]) for column in columns)


@shape_function
def broadcast(op: Operands) -> Dims:
    return _broadcast([op.dims(index) for index in range(len(op.inputs))])


def _windows(op: Operands, kernel: Sequence[int]) -> list[tuple[int, int, int, int, int]]:
    """Per spatial axis: size, reach of the dilated kernel, stride, padding before and after."""
    sizes, get = op.dims()[2:], op.attributes.get
    count = len(sizes)
    strides, dilations = get("strides") or (1,) * count, get("dilations") or (1,) * count
    pads = get("pads") or (0,) * (2 * count)
    if len(kernel) != count:
        raise NoShape
    return [
        (size, (kernel[axis] - 1) * dilations[axis] + 1, strides[axis], pads[axis], pads[axis - count])
        for axis, size in enumerate(sizes)
    ]


def _pads_to_same(op: Operands) -> bool:
    return str(op.attributes.get("auto_pad")).startswith("SAME")


def _slide(op: Operands, kernel: Sequence[int], ceil: bool = False) -> Dims:
    result = []
    for size, reach, stride, before, after in _windows(op, kernel):
        if _pads_to_same(op):
            result.append((size + stride - 1) // stride)
            continue
        steps = (size + before + after - reach + (stride - 1 if ceil else 0)) // stride
        # With ceil_mode, a window that would start in the trailing padding is dropped.
        result.append(steps if ceil and steps * stride >= size + before else steps + 1)
    return tuple(result)


@shape_function
def conv(op: Operands) -> Dims:
    return (op.dims()[0], op.dims(1)[0], *_slide(op, op.dims(1)[2:]))


@shape_function
def conv_transpose(op: Operands) -> Dims:
    windows = _windows(op, op.dims(1)[2:])
    extra = op.attributes.get("output_padding") or (0,) * len(windows)
    sizes = op.attributes.get("output_shape", ())[-len(windows) :] or [
        size * stride if _pads_to_same(op) else (size - 1) * stride + reach - before - after + extra[axis]
        for axis, (size, reach, stride, before, after) in enumerate(windows)
    ]
    return (op.dims()[0], op.dims(1)[1] * (op.attributes.get("group") or 1), *sizes)


@shape_function
def pool(op: Operands) -> list[Dims]:
    """The values, then a max pool's indices."""
    return [(*op.dims()[:2], *_slide(op, op.attributes["kernel_shape"], bool(op.attributes.get("ceil_mode"))))] * 2


@shape_function
def global_pool(op: Operands) -> Dims:
    return op.dims()[:2] + (1,) * (len(op.dims()) - 2)


@shape_function
def linear(op: Operands) -> Dims:
    return (*op.dims()[:-1], op.dims(1)[0])


@shape_function
def gemm(op: Operands) -> Dims:
    left = op.dims()
    rows = (*left[:-2], left[-1]) if op.attributes.get("transA") and len(left) > 1 else left[:-1]
    return (*rows, op.dims(1)[0 if op.attributes.get("transB") else 1])


@shape_function
def matmul(op: Operands) -> Dims:
    left, right = op.dims(), op.dims(1)
    return (*_broadcast([left[:-2], right[:-2]]), *left[-2:-1], *(right[-1:] if len(right) > 1 else ()))


@shape_function
def attention(op: Operands) -> Dims:
    return (*op.dims()[:-1], op.dims(2)[-1])


@shape_function
def recurrent(op: Operands) -> list[Dims]:
    """Linger's one-direction LSTM and GRU: the sequence, then the states."""
    first, second, _ = op.dims()
    hidden = op.attributes["hidden_size"]
    state = (1, first if op.attributes.get("batch_first") else second, hidden)
    return [(first, second, hidden), state, state]


@shape_function
def onnx_recurrent(op: Operands) -> list[Dims]:
    (first, second, _), directions, hidden = op.dims(), op.dims(1)[0], op.dims(2)[2]
    if op.attributes.get("layout"):
        return [(first, second, directions, hidden), *[(first, directions, hidden)] * 2]
    return [(first, directions, second, hidden), *[(directions, second, hidden)] * 2]


def _replace(dims: Dims, axis: int, size: int) -> Dims:
    return (*dims[:axis], size, *dims[axis + 1 :])


@shape_function
def glu(op: Operands) -> Dims:
    axis = op.axis(-1, len(op.dims()))
    return _replace(op.dims(), axis, op.dims()[axis] // 2)


@shape_function
def concat(op: Operands) -> Dims:
    axis = op.axis(0, len(op.dims()))
    return _replace(op.dims(), axis, sum(op.dims(index)[axis] for index in range(len(op.inputs))))


@shape_function
def split(op: Operands) -> list[Dims]:
    dims, count = op.dims(), op.output_count
    axis = op.axis(0, len(dims))
    part = (dims[axis] + count - 1) // count
    sizes = op.setting("split", 1) or [*[part] * (count - 1), dims[axis] - part * (count - 1)]
    return [_replace(dims, axis, size) for size in sizes]


def _cuts(op: Operands) -> Iterable[tuple[int, int, int, int]]:
    """The axis, start, end and step of each cut of a Slice. Bounds that are stored as real numbers are truncated."""
    starts, ends = (
        [bound if isinstance(bound, int) else int(bound) for bound in op.setting(name, index) or ()]
        for name, index in (("starts", 1), ("ends", 2))
    )
    axes, steps = op.setting("axes", 3) or range(len(starts)), op.setting("steps", 4) or [1] * len(starts)
    return zip(axes, starts, ends, steps, strict=True)


def slice_ranges(op: Operands) -> list[range]:
    """The indices that a Slice keeps on each axis."""
    ranges = [range(size) for size in op.dims()]
    for axis, start, end, step in _cuts(op):
        ranges[axis] = ranges[axis][start:end:step]
    return ranges


@shape_function
def slice_(op: Operands) -> Dims:
    dims = list(op.dims())
    for axis, start, end, step in _cuts(op):
        size = dims[axis]
        kept = len(range(size)[start:end:step])
        first = clamped(max, start + size, 0) if start < 0 else start
        last = clamped(min, end + size if end < 0 else end, size)
        varying = (last - first + step - 1) // step
        dims[axis] = varying if varying == kept else size - (int(size) - kept)
    return tuple(dims)


@shape_function
def gather(op: Operands) -> Dims:
    axis = op.axis(0, len(op.dims()))
    return (*op.dims()[:axis], *op.dims(1), *op.dims()[axis + 1 :])


@shape_function
def reshape(op: Operands) -> Dims:
    dims, copies = op.dims(), not op.attributes.get("allowzero")
    target = tuple(dims[axis] if size == 0 and copies else size for axis, size in enumerate(op.values(1)))
    if target.count(-1) != 1:
        return target
    return _replace(target, target.index(-1), prod(dims) // prod(size for size in target if size != -1))


@shape_function
def flatten(op: Operands) -> Dims:
    axis = op.attributes.get("axis", 1)
    return prod(op.dims()[:axis]), prod(op.dims()[axis:])


@shape_function
def squeeze(op: Operands) -> Dims:
    dims = op.dims()
    axes = {range(len(dims))[axis] for axis in op.setting("axes", 1) or ()}
    return tuple(size for axis, size in enumerate(dims) if (axis not in axes if axes else size != 1))


@shape_function
def unsqueeze(op: Operands) -> Dims:
    dims, axes = list(op.dims()), op.setting("axes", 1) or ()
    for axis in sorted(range(len(dims) + len(axes))[axis] for axis in axes):
        dims.insert(axis, 1)
    return tuple(dims)


def permutation(op: Operands) -> Sequence[int]:
    return op.attributes.get("perm") or range(len(op.dims()))[::-1]


@shape_function
def transpose(op: Operands) -> Dims:
    return tuple(op.dims()[axis] for axis in permutation(op))


@shape_function
def expand(op: Operands) -> Dims:
    return _broadcast([op.dims(), tuple(op.values(1))])


@shape_function
def tile(op: Operands) -> Dims:
    return tuple(size * repeats for size, repeats in zip(op.dims(), op.values(1), strict=True))


@shape_function
def pad(op: Operands) -> Dims:
    dims, pads = list(op.dims()), op.setting("pads", 1) or ()
    count = len(pads) // 2
    for index, axis in enumerate(op.setting("axes", 3) or range(-count, 0)):
        dims[axis] += pads[index] + pads[index + count]
    return tuple(dims)


@shape_function
def resize(op: Operands) -> Dims:
    dims = list(op.dims())
    axes = op.attributes.get("axes") or range(len(dims))
    if op.given(3):
        sizes = op.values(3)
        if pick := {"not_larger": min, "not_smaller": max}.get(op.attributes.get("keep_aspect_ratio_policy", "")):
            scale = pick(size / dims[axis] for axis, size in zip(axes, sizes, strict=True))
            sizes = [floor(dims[axis] * scale + 0.5) for axis in axes]
    else:
        scales = op.attributes.get("scales") or op.values(min(2, len(op.inputs) - 1))
        sizes = [type(dims[axis])(floor(dims[axis] * scale)) for axis, scale in zip(axes, scales, strict=True)]
    for axis, size in zip(axes, sizes, strict=True):
        dims[axis] = size
    return tuple(dims)


def _reduced(op: Operands, axes: Sequence[int]) -> Dims:
    dims, keep = op.dims(), op.attributes.get("keepdims", 1)
    chosen = {range(len(dims))[axis] for axis in axes}
    return tuple(1 if axis in chosen else size for axis, size in enumerate(dims) if keep or axis not in chosen)


@shape_function
def reduce(op: Operands) -> Dims:
    unnamed = () if op.attributes.get("noop_with_empty_axes") else range(len(op.dims()))
    return _reduced(op, op.setting("axes", 1) or unnamed)


@shape_function
def reduce_axis(op: Operands) -> Dims:
    axis = op.attributes.get("dims")
    return _reduced(op, [op.axis(0, len(op.dims())) if axis is None else axis])


@shape_function
def top_k(op: Operands) -> list[Dims]:
    return [_replace(op.dims(), op.axis(-1, len(op.dims())), op.values(1)[0])] * 2


@shape_function
def value_index_pairs(op: Operands) -> Dims:
    """The largest values in row 0, their indices in row 1."""
    return (2, *_replace(op.dims(), op.axis(-1, len(op.dims())), op.attributes["max_num"])[1:])


def shape_window(op: Operands) -> Dims:
    return op.dims()[op.attributes.get("start") : op.attributes.get("end")]


@shape_function
def shape_of(op: Operands) -> Dims:
    return (len(shape_window(op)),)


@shape_function
def from_values(op: Operands) -> Dims:
    return tuple(op.values(0))


@shape_function
def depth_to_space(op: Operands) -> Dims:
    (batch, channels, height, width), block = op.dims(), op.attributes["blocksize"]
    return batch, channels // (block * block), height * block, width * block


@shape_function
def space_to_depth(op: Operands) -> Dims:
    (batch, channels, height, width), block = op.dims(), op.attributes["blocksize"]
    return batch, channels * block * block, height // block, width // block
