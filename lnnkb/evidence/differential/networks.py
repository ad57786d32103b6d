"""The kinds of network that are drawn. Each takes the name of a dynamic dimension to use, or None."""

from collections.abc import Callable, Sequence

from lnnkb.evidence.differential.sketch import Sketch, dims
from lnnkb.graph.model import Tensor

_CHANNELS = (4, 8, 8, 12, 16, 16, 24, 30, 32, 48, 64)


def _map_block(sketch: Sketch, x: Tensor, widths: Sequence[int]) -> Tensor:
    channels, width = dims(x, 4)[1], sketch.pick(widths)
    usual = ["conv"] * 6 + [
        "pool",
        "pool",
        "residual",
        "residual",
        "branches",
        "norm",
        "deconv",
        "halves",
        "pad",
        "swap",
    ]
    match sketch.pick(usual, ["gate", "detour", "resize", "split", "conv"]):
        case "conv":
            return sketch.activation(sketch.conv2d(x, width))
        case "pool":
            return sketch.pool(x)
        case "residual":
            inner = sketch.conv2d(sketch.activation(sketch.conv2d(x, width, same=True)), channels, same=True)
            operands = (inner, x) if sketch.sometimes(0.5) else (x, inner)
            return sketch.activation(sketch.combine(sketch.pick(["iqAdd"] * 4 + ["iqMul", "iqSub"]), *operands))
        case "branches":
            branches = [sketch.conv2d(x, sketch.pick(widths), same=True) for _ in range(sketch.pick([1, 2, 3]))]
            return sketch.join([*branches, x] if len(branches) == 1 or sketch.sometimes(0.3) else branches, 1)
        case "norm":
            return sketch.activation(sketch.add("BatchNorm2dInt", x=x))
        case "deconv":
            return sketch.activation(sketch.deconv(x, min(width, 16)))
        case "halves":
            return sketch.cut(
                x, 1, *sketch.pick([(0, max(channels // 2, 1)), (channels // 2, 2**63 - 1), (0, channels)])
            )
        case "pad":
            return sketch.pad(x, 0, 0, 1, 1, 0, 0, 1, 1)
        case "swap":
            return sketch.transpose(x, *sketch.pick([(0, 1, 3, 2), (0, 2, 1, 3), (0, 3, 1, 2)]))
        case "gate":
            squeezed = sketch.conv2d(sketch.pool(x, whole=True), channels, same=True)
            return sketch.combine(sketch.pick(["iqMul", "iqMul", "iqAdd"]), x, sketch.add("iqSigmoid", x=squeezed))
        case "resize":
            return sketch.add("Resize", x=x)
        case "split":
            return sketch.add("Split", x=x, dims=sketch.pick([2, None])) if channels % 2 == 0 else x
    return sketch.float_detour(x)


def _classify(sketch: Sketch, features: Tensor) -> None:
    logits = sketch.linear(features, sketch.pick([2, 10, 12, 35, 200, 1000], [3000]))
    if op := sketch.pick(["", "", "", "SoftmaxInt", "ArgMax"], ["LogSoftmax", "LogSoftmaxInt", "SoftmaxInt"]):
        sketch.add(op, x=logits)


def _flatten(sketch: Sketch, x: Tensor) -> Tensor:
    if x.size is None or type(x.size) is not int:
        return sketch.reshape(x, -1, int(dims(x)[-1]))
    return sketch.add("Flatten", x=x) if sketch.sometimes(0.5) else sketch.reshape(x, dims(x)[0], -1)


def image(sketch: Sketch, time: str | None) -> None:
    height, width = sketch.pick([8, 16, 25, 32, 49, 64]), sketch.pick([8, 10, 16, 32, 40, 64])
    x = sketch.start(sketch.pick([1] * 15 + [2]), sketch.pick([1, 3, 8, 16]), time or height, width)
    for _ in range(sketch.pick([1, 2, 3, 4, 6])):
        x = _map_block(sketch, x, _CHANNELS)
        if sketch.sometimes(0.06):
            sketch.conv2d(x, 8)  # a second head
    if sketch.sometimes(0.6):
        _classify(sketch, _flatten(sketch, sketch.pool(x, whole=True) if not time and sketch.sometimes(0.6) else x))


def large_map(sketch: Sketch, time: str | None) -> None:
    shapes = [(3, 120, 160), (3, 224, 224), (1, 240, 320), (16, 96, 96), (32, 8, 400), (64, 6, 640), (8, 400, 12)]
    channels, height, width = sketch.pick([*shapes, (128, 14, 14), (256, 7, 7), (96, 4, 256), (1, 300, 300)])
    x = sketch.start(1, channels, time or height, width)
    for _ in range(sketch.pick([1, 1, 2, 3])):
        x = _map_block(sketch, x, (8, 16, 32) if height * width > 2000 else (64, 100, 128, 256))


def _gated(sketch: Sketch, x: Tensor) -> Tensor:
    """The middle of a Conformer's convolution module."""
    if dims(x, 3)[1] % 2 == 0:
        x = sketch.glu(x, 1)
    return sketch.add("BatchNorm1dInt", x=x) if sketch.offered("BatchNorm1dInt") else x


def sequence(sketch: Sketch, time: str | None) -> None:
    x = sketch.start(1, sketch.pick([1, 13, 40, 64]), time or sketch.pick([16, 32, 49, 101, 200], [1000, 2000]))
    for _ in range(sketch.pick([1, 2, 3, 4])):
        width = sketch.pick([*_CHANNELS, 128, 200])
        if sketch.sometimes(0.3):
            x = sketch.combine("iqAdd", sketch.conv1d(x, dims(x, 3)[1], same=True), x)
            continue
        if sketch.sometimes(0.25):
            x = sketch.pad(x, 0, 0, sketch.pick([2, 4]), 0, 0, 0)
        x = sketch.conv1d(x, width)
        if sketch.sometimes(0.15):
            x = _gated(sketch, x)
        x = sketch.activation(x)
    if sketch.sometimes(0.5):
        _classify(sketch, sketch.transpose(x, 0, 2, 1) if sketch.sometimes(0.6) else _flatten(sketch, x))


def recurrent(sketch: Sketch, time: str | None) -> None:
    x = sketch.start(1, time or sketch.pick([1, 8, 20, 50]), sketch.pick([16, 40, 64]))
    if sketch.sometimes(0.5):
        x = sketch.activation(sketch.linear(x, sketch.pick([32, 64, 128])))
    for _ in range(sketch.pick([1, 1, 2])):
        op, hidden = sketch.pick(["LSTMInt", "GRUInt"]), sketch.pick([8, 16, 24, 64, 128], [256])
        settings = {"hidden_size": hidden, "batch_first": sketch.pick([1, 1, 1, 0])}
        directions = [sketch.add(op, x=x, go_forward=way, **settings) for way in (1, 0)[: sketch.pick([1, 1, 2])]]
        x = sketch.join(directions, 2) if len(directions) > 1 else directions[0]
    if sketch.sometimes(0.3):
        x = sketch.add("Gather", x=x, axis=1, indices="int64[] = -1")
    if sketch.sometimes(0.8):
        _classify(sketch, x)


def attention(sketch: Sketch, time: str | None) -> None:
    width, heads = sketch.pick([16, 32, 64, 128]), sketch.pick([1, 2, 4])
    x = sketch.start(1, time or sketch.pick([8, 16, 50, 100], [300]), width)
    steps = dims(x, 3)[1]
    normed = sketch.layer_norm(x)
    source = normed if sketch.sometimes(0.5) else x

    def project(*order: int) -> Tensor:
        return sketch.transpose(sketch.reshape(sketch.linear(source, width), steps, heads, width // heads), *order)

    product = sketch.pick(["BmmInt"], ["BmmInt", "QMatmul"])
    scores = sketch.add(product, x=project(1, 0, 2), b=project(1, 2, 0), scale_o=sketch.pick([8, 16], [8192]))
    weights = sketch.add("SoftmaxInt", x=scores, **sketch.pick([{}], [{"dim": None}]))
    mixed = sketch.add("BmmInt", x=weights, b=project(1, 0, 2), scale_o=32)
    merged = sketch.reshape(sketch.transpose(mixed, 1, 0, 2), 1, steps, width)
    x = sketch.combine("iqAdd", sketch.linear(merged, width), normed)
    if sketch.sometimes(0.5):
        inner = sketch.linear(x, 4 * width)
        glu = sketch.sometimes(0.3)
        inner = sketch.glu(inner, -1) if glu else sketch.activation(inner)
        sketch.combine("iqAdd", sketch.linear(inner, width), x)


def dense(sketch: Sketch, time: str | None) -> None:
    features = sketch.pick([10, 33, 128, 257, 512, 1024, 2048])
    x = sketch.start(*sketch.pick([(1,), (1,), (4,), (1, time or 30), (time or 200,), (1, 2, 4)]), features)
    for _ in range(sketch.pick([0, 1, 2])):
        x = sketch.activation(sketch.linear(x, sketch.pick([16, 64, 130, 256, 400])))
        if sketch.sometimes(sketch.risk):
            x = sketch.float_detour(x)
        if sketch.sometimes(0.1):
            x = sketch.add("Unsqueeze", x=x, axes=[sketch.pick([0], [-1])])
            x = sketch.add("Squeeze", x=x, axes=None) if sketch.sometimes(0.5) else x
    _classify(sketch, x)


NETWORKS: tuple[Callable[[Sketch, str | None], None], ...] = (
    *(image, image, image, large_map, large_map, sequence, sequence, recurrent, attention, dense),
)
