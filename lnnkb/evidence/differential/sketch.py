"""A graph being drawn: random choices, and the layers that networks are made of."""

import math
import random
from collections.abc import Sequence
from typing import Any, TypeVar

from lnnkb.engine.facts import NodeFacts
from lnnkb.engine.matching import holds
from lnnkb.engine.target import Target
from lnnkb.evidence.builder import GraphBuilder
from lnnkb.graph.model import Dynamic, Node, Tensor

T = TypeVar("T")
_MOST_WEIGHTS = 1_200_000
# Standard deviations of the examples' weights, less a margin for what activations take away.
_BYTE_SPREAD, _NIBBLE_SPREAD = 20, 4


class DeadEnd(Exception):
    """The last layer left no usable tensor, so the graph ends here."""


class Sketch:
    """`risk` is the chance of each choice falling on something that engineers write but may not pack."""

    def __init__(self, target: Target, chance: random.Random, risk: float) -> None:
        self.builder = GraphBuilder(target, chance.randrange(2**31))
        self.chance, self.risk = chance, risk

    def pick(self, usual: Sequence[T], unusual: Sequence[T] = ()) -> T:
        return self.chance.choice(unusual if unusual and self.chance.random() < self.risk else usual)

    def sometimes(self, probability: float) -> bool:
        return self.chance.random() < probability

    def offered(self, *ops: str) -> list[str]:
        """Those that have a kernel on this release and platform. The others would only end the graph in a refusal."""
        claims = {op: self.builder.target.operator(op).claims for op in ops}
        return [op for op in ops if any(claim.path == "end-to-end" for claim in claims[op])]

    def spelling(self, op: str) -> str:
        """Linger's name for the operator where this release knows it, else the packer's own."""
        operator = self.builder.target.operator(op)
        exported = NodeFacts(Node("", operator.record.names[0], [], []), self.builder.target)
        known = all(holds(rule, exported) for rule in operator.conditions["loaded"] if rule.id == "name")
        return exported.node.op_type if known else op

    def start(self, *dims: int | str) -> Tensor:
        return self.builder.activation(self.pick(["int8"], ["int8"] * 5 + ["int16"]), dims, self.scale())

    def scale(self) -> float:
        return self.pick([16.0, 32.0, 32.0, 64.0])

    def add(self, op: str, **changes: Any) -> Tensor:
        record = self.builder.target.operator(op).record
        if record.names and self.sometimes(0.7):
            changes.setdefault("op_type", self.pick(record.names[:1], record.names))
        if record.quantized and self.sometimes(self.risk / 8):
            changes[self.pick(["platform_quant", "quant_mode", "platform"])] = None
        result = self.builder.add({"op": op, **changes}).outputs[0]
        if (
            result.dims is None
            or min(result.dims, default=1) < 1
            or (result.size or 0) > self.builder.target.platform.psram_bytes
        ):
            raise DeadEnd
        return result

    def weighted(self, op: str, x: Tensor, weights: int, **changes: Any) -> Tensor:
        if weights > _MOST_WEIGHTS:
            raise DeadEnd
        if self.sometimes(self.risk if op == "ConvTranspose2dInt" else 0.15):
            changes["bias"] = None
        bits = {"parameter_bits": self.pick([8] * 12 + [4], [4, 8, 8]), "o_bits": self.pick([8], [8] * 4 + [16, 32])}
        # As calibration would, so that values neither saturate nor vanish on their way through the network.
        spread = math.sqrt(max(weights // changes["M"], 1)) * (
            _NIBBLE_SPREAD if bits["parameter_bits"] == 4 else _BYTE_SPREAD
        )
        scale_o = self.scale()
        scale_w = 2.0 ** round(math.log2(spread * scale_o / (x.scale or scale_o)))
        return self.add(op, x=x, scale_w=scale_w, scale_o=scale_o, **bits, **changes)

    def groups(self, channels: int, outputs: int, depthwise: float) -> tuple[int, int]:
        """A group count, and the output channels that go with it."""
        if self.sometimes(depthwise):
            return channels, channels * self.pick([1], [1, 2])
        group = self.pick([1] * 8 + [2, 4], [1, 2, 8, 16])
        return (group, -(-outputs // group) * group) if channels % group == 0 else (1, outputs)

    def conv2d(self, x: Tensor, outputs: int, *, same: bool = False) -> Tensor:
        channels = dims(x)[1]
        side = self.pick([1, 3, 3, 3, 5] if same else [1, 2, 3, 3, 3, 4, 5], [7, 9])
        kernel = [side, side] if self.sometimes(0.8) else [side, self.pick([1, 3, 5])]
        strides = [1 if same else self.pick([1, 1, min(2, k), 4 if k >= 4 else 1], [2, 3]) for k in kernel]
        dilation = self.pick([1], [1, 2, 2, 3, 4])
        pads = [dilation * (k // 2) if same or self.sometimes(0.8) else 0 for k in kernel] * 2
        if not same and self.sometimes(0.08):
            pads[self.pick([0, 1, 2, 3])] = 0
        group, outputs = (1, outputs) if same else self.groups(channels, outputs, 0.2)
        shape = {"kernel_shape": kernel, "strides": strides, "pads": pads, "dilations": [dilation] * 2}
        weights = outputs * channels // group * kernel[0] * kernel[1]
        return self.weighted("Conv2dInt", x, weights, M=outputs, group=group, **shape)

    def conv1d(self, x: Tensor, outputs: int, *, same: bool = False) -> Tensor:
        channels, kernel = dims(x)[1], self.pick([1, 3, 3, 5], [7, 9, 15])
        stride = 1 if same else self.pick([1, 1, min(2, kernel)], [2, 3, 4])
        dilation = self.pick([1] * 6 + [2])
        group, outputs = (1, outputs) if same else self.groups(channels, outputs, self.risk)
        pads = [kernel // 2 if same or self.sometimes(0.7) else 0] * 2
        shape = {"kernel_shape": [kernel], "strides": [stride], "pads": pads, "dilations": [dilation]}
        return self.weighted("Conv1dInt", x, outputs * channels * kernel, M=outputs, group=group, **shape)

    def deconv(self, x: Tensor, outputs: int) -> Tensor:
        kernel, stride, pad = self.pick([(2, 2, 0), (4, 2, 1), (3, 2, 1), (3, 1, 1), (4, 4, 0)], [(8, 4, 2), (3, 3, 0)])
        shape = {"kernel_shape": [kernel] * 2, "strides": [stride] * 2, "pads": [pad] * 4}
        extra = [self.pick([0, 1]) if (kernel, stride) == (3, 2) else 0] * 2
        weights = outputs * dims(x)[1] * kernel * kernel
        return self.weighted("ConvTranspose2dInt", x, weights, M=outputs, output_padding=extra, **shape)

    def linear(self, x: Tensor, outputs: int) -> Tensor:
        return self.weighted("LinearInt", x, outputs * dims(x)[-1], M=outputs)

    def pool(self, x: Tensor, *, whole: bool = False) -> Tensor:
        side = self.pick([2, 2, 3, 4], [6, 8, 13])
        kernel = [int(size) for size in dims(x)[2:]] if whole else [side, side]
        strides = kernel if whole else [self.pick([side, 2, 1], [3, side + 1])] * 2
        pads = [int(side == 3 and not whole and self.sometimes(0.6))] * 4
        shape = {"kernel_shape": kernel, "strides": strides, "pads": pads, "ceil_mode": self.pick([0] * 9 + [1])}
        if self.sometimes(0.2 if whole else 0.6):
            return self.add("MaxPool", x=x, **shape)
        return self.add("AvgPool2dInt", x=x, **shape, scale_o=self.pick([x.scale, x.scale, self.scale()]))

    def activation(self, x: Tensor) -> Tensor:
        usual = ["Relu", "Relu", "Relu", "", *self.offered("QGelu", "QSwish")]
        op = self.pick(usual, ["Clip", "iqSigmoid", "iqSigmoid", "iqTanh", "LeakyRelu", "Sigmoid", "QGelu"])
        return self.add(op, x=x) if op else x

    def pad(self, x: Tensor, *amounts: int) -> Tensor:
        return self.add(self.pick(self.offered("iqPad", "Pad")), x=x, pads=f"int64 = {list(amounts)}")

    def layer_norm(self, x: Tensor) -> Tensor:
        return self.add("LayerNormInt", x=x, op_type=self.pick([self.spelling("LayerNormInt")], ["QLayerNorm"]))

    def glu(self, x: Tensor, axis: int) -> Tensor:
        return self.add("GluInt", x=x, op_type=self.spelling("GluInt"), dim=axis)

    def combine(self, op: str, left: Tensor, right: Tensor) -> Tensor:
        return self.add(op, x=left, b=right, scale_o=self.pick([left.scale or 32.0, self.scale(), 16.0]))

    def join(self, parts: list[Tensor], axis: int) -> Tensor:
        return self.add("iqCat", parts=parts, axis=axis, scale_o=self.pick([parts[0].scale or 32.0, self.scale()]))

    def reshape(self, x: Tensor, *sizes: int) -> Tensor:
        written = [-1 if isinstance(size, Dynamic) else size for size in sizes]
        if written.count(-1) > 1:
            raise DeadEnd
        return self.add("Reshape", x=x, shape=f"int64 = {written}")

    def transpose(self, x: Tensor, *order: int) -> Tensor:
        return self.add("Transpose", x=x, perm=list(order))

    def cut(self, x: Tensor, axis: int, start: int, end: int) -> Tensor:
        bounds = {"starts": start, "ends": int(end), "axes": axis, "steps": self.pick([1], [1, 2])}
        return self.add("Slice", x=x, **{name: f"int64 = [{value}]" for name, value in bounds.items()})

    def float_detour(self, x: Tensor) -> Tensor:
        """Leave the integers and come back, as Linger does around an operation that it does not quantize."""
        real = self.add("Dequant", x=x)
        op = self.pick(["Relu", "Relu", "Sigmoid", "Exp", ""])
        return self.add("Quant", x=self.add(op, x=real) if op else real, scale_x=self.scale())


def dims(tensor: Tensor, rank: int | None = None) -> tuple[int, ...]:
    if tensor.dims is None or rank not in (None, len(tensor.dims)):
        raise DeadEnd
    return tensor.dims
