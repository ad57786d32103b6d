"""Writing the graph that Linger would export for a graph of constructs."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from lnnkb.graph.model import Graph, Node, Tensor, constant_tensor
from lnnkb.preflight.configured import Widths, is_disabled, widths_of
from lnnkb.preflight.constructs import Constructs
from lnnkb.preflight.exporter import Exporter

if TYPE_CHECKING:
    from lnnkb.records.models.export import Export, ExportResult

_STAND_IN_BITS = 8
"""The width for which the records give their stand-in scales and their dtypes."""
_SELECTING = ("Slice", "Gather", "Split", "Relu", "Clip", "MaxPool")


@dataclass(slots=True)
class Lowered:
    """One construct, and what Linger makes of it."""

    construct: Node
    record: Export | None
    result: ExportResult | None
    """None where it stays in float."""
    nodes: list[Node] = field(default_factory=list)
    """Without the conversions around it."""


@dataclass(frozen=True, slots=True)
class _Integer:
    """Linger follows quantized tensors as it traces, and later finds the integer ones in the graph. These differ."""

    scale: float
    lost_by: Node | None = None
    """The construct at which it stopped following this one."""
    bits: int = _STAND_IN_BITS
    once_mended: bool = False
    """It comes from an operation that Linger leaves in float, and holds integers only after a repair."""


class Emitter:
    def __init__(self, found: Constructs, exporter: Exporter) -> None:
        self.found, self.exporter = found, exporter
        self.lowered: list[Lowered] = []
        self.trained: list[Tensor] = []
        """Constants whose values only training decides."""
        self.settled: set[Node] = set()
        """The user's nodes whose stand-in scales are what training nearly always gives."""
        self._nodes: list[Node] = []
        self._integers: dict[Tensor | None, _Integer] = {}
        self._same_as: dict[Tensor | None, Tensor] = {}
        self._inputs_behind: dict[Tensor | None, tuple[Tensor, Tensor]] = {x: (x, x) for x in found.graph.inputs}
        """For each float view of an input of the model: that input, and the part of it whose values the view holds."""
        self._first_quantized: dict[Tensor, Tensor] = {}
        self._fed_with_floats: dict[Tensor | None, Node] = {}
        """By their weights, the layers that had to quantize their input."""
        self._tied: dict[Tensor, Tensor] = {}
        """The export stores weights once. A bias takes its scale from the input, so each call may get its own."""
        self._widths = Widths(_STAND_IN_BITS, _STAND_IN_BITS, _STAND_IN_BITS, None)
        self._scale = float(exporter.common_attributes.get("scale_o", 1))

    def emit(self) -> Graph:
        """The result shares its tensors with the constructs' graph, and is not linked yet."""
        source = self.found.graph
        for node in source.nodes:
            node.inputs = [self._same_as.get(tensor, tensor) for tensor in node.inputs]
            node.marks |= self._operand_marks(node)
            record = self.exporter.record(node)
            lowered = Lowered(node, record, self.exporter.result(record, node) if record else None)
            if record and lowered.result and lowered.result.role == "quantizes":
                self._widths = widths_of(record, node, self.exporter)
                if is_disabled(record, node, self.exporter):
                    lowered.result, node.marks = None, node.marks | {"disabled"}
            self.lowered.append(lowered)
            self.settled |= {node.root} if lowered.result and lowered.result.usual_scales else set()
            if record and lowered.result:
                self._exported(lowered, lowered.result, self.exporter.attributes(record, lowered.result, node))
            else:
                self._left_in_float(lowered)
        outputs = [self._graph_output(self._same_as.get(tensor, tensor)) for tensor in source.outputs]
        return Graph(self._nodes, source.inputs, outputs)

    def _followed(self, tensor: Tensor | None) -> bool:
        return tensor in self._integers and self._integers[tensor].lost_by is None

    def _operand_marks(self, node: Node) -> set[str]:
        operands = [tensor for tensor in node.reads() if not (tensor.constant and tensor.shape == ())]
        followed = [self._followed(tensor) and "unfollowed" not in node.marks for tensor in operands]
        tests = {
            "quantized": any(followed),
            "all-quantized": bool(operands) and all(followed),
            "behind-float": any(followed)
            and all(self._integers[tensor].once_mended for tensor in operands if self._followed(tensor)),
            "on-input": any(tensor.is_input for tensor in operands),
            "unary-reader": any(len(reader.inputs) == 1 for tensor in node.outputs for reader in tensor.consumers),
        }
        return {mark for mark, holds in tests.items() if holds}

    def _write(self, origin: Node, op_type: str, inputs: list[Tensor | None], attributes: dict[str, Any]) -> Node:
        written = {name: value for name, value in attributes.items() if value is not None}
        node = Node(origin.name, op_type, inputs, origin.outputs, written, origin=origin, captured=origin.captured)
        self._nodes.append(node)
        return node

    def _exported(self, lowered: Lowered, result: ExportResult, changes: dict[str, Any]) -> None:
        node = lowered.construct
        op_type, attributes = result.becomes or node.op_type, {**node.attributes, **changes}
        first, is_operation = (
            node.inputs[0] if node.inputs else None,
            bool(lowered.record and lowered.record.tensor_operation),
        )
        if result.role == "removed" and first:
            self._same_as[node.outputs[0]] = first
        elif result.role == "quantizes":
            inputs = self._quantized_inputs(node, result)
            if self.exporter.target.operator(op_type).record.quantized:
                attributes = {**self.exporter.common_attributes, **self._input_scales(op_type, inputs), **attributes}
                attributes |= self._configured(attributes, inputs[0])
            self._mark_mixed_calls(node, first is inputs[0] and "behind-float" not in node.marks)
            lowered.nodes.append(self._write(node, op_type, inputs, attributes))
            # A recurrent layer's final states count as real values.
            scale, in_float = attributes.get("scale_o", self._scale), "behind-float" in node.marks and is_operation
            self._integers[node.outputs[0]] = _Integer(scale, bits=self._widths.output, once_mended=in_float)
        else:
            lowered.nodes.append(self._write(node, op_type, list(node.inputs), attributes))
            if state := self._integers.get(first):
                lost_by = state.lost_by or (node if result.role == "untracks" else None)
                self._integers |= dict.fromkeys(node.outputs, replace(state, lost_by=lost_by))
            elif source := self._inputs_behind.get(first):
                selects = node.op_type in _SELECTING
                self._inputs_behind |= {y: (source[0], y if selects else source[1]) for y in node.outputs}

    def _configured(self, attributes: dict[str, Any], first: Tensor | None) -> dict[str, Any]:
        """The attributes that depend on the widths and the rounding. An input keeps the width that it comes with."""
        widths, state = self._widths, self._integers.get(first)
        changes: dict[str, Any] = {"o_bits": widths.output, "parameter_bits": widths.weights}
        changes |= {"data_bits": state.bits if state else widths.input}
        changes |= {"quant_mode": widths.rounding} if widths.rounding else {}
        for name, bits in (("scale_o", widths.output), ("scale_w", widths.weights)):
            changes[name] = _at_width(attributes[name], bits) if name in attributes else None
        return changes

    def _mark_mixed_calls(self, node: Node, is_given_integers: bool) -> None:
        weights = node.inputs[1] if len(node.inputs) > 1 else None
        if "shared" in node.marks and is_given_integers and (earlier := self._fed_with_floats.get(weights)):
            earlier.marks |= {"mixed-calls"}
        elif weights and weights.constant and not is_given_integers:
            self._fed_with_floats.setdefault(weights, node)

    def _quantized_inputs(self, node: Node, result: ExportResult) -> list[Tensor | None]:
        inputs: list[Tensor | None] = []
        dtypes = iter(result.parameters or ["int8"] * len(node.inputs))
        for index, tensor in enumerate(filter(None, node.inputs)):
            if tensor.constant:
                if dtype := next(dtypes, None):
                    bits = (
                        self._widths.input
                        if node.op_type in ("Add", "Mul", "Concat", "MatMul")
                        else self._widths.weights
                    )
                    stored = self._parameter(tensor, _holding(bits) if dtype == _holding(_STAND_IN_BITS) else dtype)
                    is_weights = index == 1 and node.op_type in ("Conv", "ConvTranspose", "Linear")
                    inputs.append(self._tied.setdefault(tensor, stored) if is_weights else stored)
            elif index and "initial-state" in node.marks and result.state != "quantized":
                if result.state == "after-lengths":
                    lengths = [constant_tensor(f"{node.name}.lengths", "int64", (1,))] if index == 1 else []
                    inputs += [*lengths, tensor]
            elif index == 2 and "initial-state" in node.marks:
                inputs.append(self._quantized(tensor, node, result.cell_bits))
            else:
                inputs.append(tensor if result.raw_operands else self._quantized(tensor, node))
        if result.input_bits and inputs[0]:
            scale = self._integers[inputs[0]].scale if inputs[0] in self._integers else self._scale
            widths = {"o_bits": result.input_bits, "scale_x": scale, "scale_o": scale * 2 ** (result.input_bits - 8)}
            inputs[0] = self._convert("Requant", inputs[0], node, {**self.exporter.common_attributes, **widths})
            self._integers[inputs[0]] = _Integer(widths["scale_o"])
        return inputs

    def _parameter(self, tensor: Tensor, dtype: str) -> Tensor:
        if tensor.dtype == dtype and "float" in dtype:
            return tensor
        self.trained.append(stored := Tensor(tensor.name, dtype, tensor.shape, tensor.shape, constant=True))
        return stored

    def _input_scales(self, op_type: str, inputs: list[Tensor | None]) -> dict[str, float]:
        scales = [self._integers[tensor].scale if tensor in self._integers else self._scale for tensor in inputs]
        numbered = next(
            (it.per_input for it in self.exporter.target.operator(op_type).attributes.values() if it.per_input), ""
        )
        names = [f"{numbered}{index}" for index in range(len(scales))] if numbered else ["scale_x", "scale_y"]
        return dict(zip(names, scales, strict=False))

    def _convert(self, op_type: str, tensor: Tensor, reader: Node, attributes: dict[str, Any]) -> Tensor:
        name = f"{reader.name}/{op_type}_{len(self._nodes)}"
        self._nodes.append(Node(name, op_type, [tensor], [result := Tensor(name)], attributes, origin=reader))
        return result

    def _real(self, tensor: Tensor | None, reader: Node) -> Tensor | None:
        state = self._integers.get(tensor)
        return self._convert("Dequant", tensor, reader, {"scale_o": state.scale}) if tensor and state else tensor

    def _quantized(self, tensor: Tensor, reader: Node, bits: int | None = None) -> Tensor:
        state = self._integers.get(tensor)
        if self._followed(tensor) or (not state and tensor.dtype in ("int32", "int64")):
            return tensor
        if state and state.lost_by:
            state.lost_by.marks |= {"requantized"}
        source = self._inputs_behind.get(tensor)
        if source and self._first_quantized.setdefault(*source) is not source[1]:
            reader.marks |= {"input-again"}
        scale = _at_width(self._scale, self._widths.input)
        attributes = {**self.exporter.common_attributes, "scale_x": scale, "data_bits": bits or self._widths.input}
        result = self._convert("Quant", self._real(tensor, reader) or tensor, reader, attributes)
        self._integers[result] = _Integer(scale, bits=self._widths.input)
        return result

    def _left_in_float(self, lowered: Lowered) -> None:
        node = lowered.construct
        members = self.found.members.get(node) or [node]
        if lowered.record and self._needs_only_tracking(lowered.record, node):
            for operand in filter(None, map(self._integers.get, node.inputs)):
                if operand.lost_by:
                    operand.lost_by.marks |= {"strands"}
        # Lower what follows a refused operation as if that were mended, so that its consequences are not reported.
        as_if_mended = any(map(self._refused, members)) and any(tensor in self._integers for tensor in node.inputs)
        for member in members:
            inputs = [self._same_as.get(tensor, tensor) for tensor in member.inputs]
            if as_if_mended:
                inputs = [tensor and self._stand_in(tensor, member, index) for index, tensor in enumerate(inputs)]
                first = self._integers.get(inputs[0] if inputs else None)
                stand_in = _Integer(first.scale if first else self._scale, once_mended=True)
                self._integers |= dict.fromkeys(member.outputs, stand_in)
            else:
                inputs = [self._real(tensor, member) for tensor in inputs]
            written = self._write(member, member.op_type, inputs, member.attributes)
            written.origin = node
            lowered.nodes.append(written)

    def _needs_only_tracking(self, record: Export, node: Node) -> bool:
        tracked = replace(node, marks=node.marks | {"quantized", "all-quantized"})
        return self.exporter.result(record, tracked) is not None

    def _stand_in(self, tensor: Tensor, reader: Node, index: int) -> Tensor:
        if index or tensor in self._integers:
            return tensor
        if not tensor.constant:
            return self._quantized(tensor, reader)
        return Tensor(tensor.name, "int8", tensor.shape, tensor.shape, self._scale, constant=True)

    def _refused(self, node: Node) -> bool:
        claims = [claim for claim in self.exporter.target.operator(node.op_type).claims if claim.path != "fusion-only"]
        return all(claim.path == "definition-only" and claim.stage == "pack" for claim in claims)

    def _graph_output(self, tensor: Tensor) -> Tensor:
        if not (tensor.producer and tensor in self._integers):
            return tensor
        result = self._real(tensor, tensor.producer) or tensor
        # Packer options name the output, so the Dequant's result takes the name.
        result.name, tensor.name = tensor.name, f"{tensor.name}.quantized"
        return result


def _at_width(scale: float, bits: int) -> float:
    return scale if bits == _STAND_IN_BITS else scale * 2.0 ** (bits - _STAND_IN_BITS)


def _holding(bits: int) -> str:
    return next(f"int{width}" for width in (8, 16, 32) if bits <= width)
