"""Building small quantized graphs from the operators' examples, one step at a time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any

import numpy as np
import onnx

from lnnkb.engine.facts import NodeFacts
from lnnkb.engine.inference import infer
from lnnkb.engine.target import ScopedOperator, Target
from lnnkb.errors import RecordError
from lnnkb.graph.constants import ELEMENT_TYPES
from lnnkb.graph.model import Dynamic, Graph, Node, Tensor, constant_tensor
from lnnkb.graph.writer import to_proto
from lnnkb.records.expression.evaluate import Unknown, evaluate
from lnnkb.records.expression.typecheck import did_you_mean
from lnnkb.records.specs import PROBE_KEYS, TensorSpec

DEFAULT_SCALE = 32.0
_ONNX_DTYPES = {name for name, *_ in ELEMENT_TYPES.values()}
_MAGNITUDES = {"int8": 40, "int16": 400, "int32": 400}
_MOST_VALUES = 1 << 25


class GraphBuilder:
    """Each step is an operator's example with some changes. Its first input is the previous step's result."""

    def __init__(self, target: Target, seed: int = 0) -> None:
        self.target = target
        self.nodes: list[Node] = []
        self.inputs: list[Tensor] = []
        self.named: dict[str, Tensor] = {}
        """What `@name` refers to: `in`, `last`, and each step's `as`."""
        self._random = np.random.default_rng(seed)
        self._count = 0

    def add(self, step: Mapping[str, Any], name: str | None = None) -> Node:
        """A change may give an input as a Tensor, as well as in the notations of records."""
        operator = self.target.operator(str(step.get("op")))
        example = operator.record.example
        for variant in filter(self.target.covers, example.variants):
            step = {**variant.probe, **step}
        allowed = {*PROBE_KEYS, *example.sizes, *operator.inputs, *operator.attributes}
        if unknown := [key for key in step if key not in allowed]:
            raise RecordError(f"a probe of {operator.name} sets {unknown[0]!r}{did_you_mean(unknown[0], allowed)}")
        self._count += 1
        node = Node(name or f"{step['op']}_{self._count}", step.get("op_type", step["op"]), [], [])
        written = {**self._dialect(operator), **example.attributes}
        written |= {key: value for key, value in step.items() if key in operator.attributes}
        inputs = {**example.inputs, **platform_changes(self.target, operator)}
        specs = {key: step.get(key, inputs.get(key)) for key in operator.inputs}
        try:
            sizes = {key: self._size(step.get(key, value)) for key, value in example.sizes.items()}
            sizes |= self._follow(operator, specs, step, sizes)
            literal = {key: _literal(it) for key, it in written.items() if it is not None and not _computed(it)}
            node.attributes = _spell_out(literal, operator)
            for role, spec in specs.items():
                for item in spec if isinstance(spec, list) else [spec]:
                    facts = NodeFacts(node, self.target, operator, sizes)
                    node.inputs.append(self._tensor(item, f"{node.name}.{role}{len(node.inputs)}", facts))
            while node.inputs and node.inputs[-1] is None:
                node.inputs.pop()
            for key in [key for key, value in written.items() if _computed(value)]:
                value = NodeFacts(node, self.target, operator, sizes).evaluate(written[key][1:])
                node.attributes |= _spell_out({key: value}, operator)
            count = step.get("outputs", example.outputs) or len(operator.outputs)
            count = NodeFacts(node, self.target, operator, sizes).evaluate(str(count))
        except Unknown as missing:
            raise RecordError(f"a probe of {operator.name} cannot be built without {missing}") from None
        node.outputs = [Tensor(f"{node.name}.out{index or ''}", producer=node) for index in range(count)]
        self._append(node)
        label = step.get("as", "last")
        self.named |= {"last": node.outputs[0], label: node.outputs[0]}
        self.named |= {f"{label}.{index}": tensor for index, tensor in enumerate(node.outputs)}
        roles = zip(operator.inputs, node.inputs, strict=False)
        self.named |= {f"{label}.{role}": tensor for role, tensor in roles if tensor}
        return node

    def finish(self, *, dequant: bool = True, anchor: bool = True) -> onnx.ModelProto:
        """Every result that nothing reads becomes an output, behind a Dequant as in Linger's exports."""
        if anchor and not any(self._stays_constant(node) for node in self.nodes):
            self._anchor()
        outputs = []
        for node in list(self.nodes):
            is_list = len(self.target.operator(node.op_type).outputs) == 1
            for tensor in node.outputs if is_list else node.outputs[:1]:
                if tensor.consumers or tensor.constant:
                    continue
                if dequant and tensor.scale and tensor.dtype in _MAGNITUDES:
                    tensor = self._boundary("Dequant", tensor, f"{tensor.name}.real", scale_o=float(tensor.scale))
                if tensor.dtype and tensor.dtype not in _ONNX_DTYPES:
                    raise RecordError(f"a probe of {node.op_type} gives a tensor of {tensor.dtype}, which ONNX lacks")
                outputs.append(tensor)
        return to_proto(Graph(self.nodes, self.inputs, outputs), "probe")

    def _stays_constant(self, node: Node) -> bool:
        return not node.outputs[0].constant and any(tensor.constant for tensor in node.reads())

    def _anchor(self) -> None:
        """The packer cannot serialise a graph without a constant; a Reshape that changes nothing supplies one."""
        quant = next((node for node in self.nodes if node.op_type == "Quant" and node.outputs[0].consumers), None)
        source = quant.outputs[0] if quant else next(iter(self.inputs), None)
        if source is None:
            return
        result = source.like("anchor.out")
        result.consumers = source.consumers
        for reader in source.consumers:
            reader.inputs = [result if tensor is source else tensor for tensor in reader.inputs]
        sizes = [size if type(size) is int else 0 for size in source.shape or ()]
        shape = constant_tensor("anchor.shape", "int64", (len(sizes),), sizes)
        self.nodes.insert(
            self.nodes.index(quant) + 1 if quant else 0, Node("anchor", "Reshape", [source, shape], [result])
        )

    def _append(self, node: Node) -> None:
        for tensor in node.reads():
            tensor.consumers.append(node)
        self.nodes.append(node)
        infer(node, self.target)

    def _dialect(self, operator: ScopedOperator) -> dict[str, Any]:
        platform = self.target.platform
        return {"platform": platform.spelling, **platform.probe_attributes} if operator.record.quantized else {}

    def _size(self, value: Any) -> Any:
        return evaluate(value[1:], self.target.wording) if _computed(value) else value

    def _follow(
        self, operator: ScopedOperator, specs: dict[str, Any], step: Mapping[str, Any], sizes: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Wire the first input to the previous result, and give the sizes that its shape fixes."""
        role = next(iter(specs), None)
        written = operator.record.example.inputs.get(role or "")
        template = written[0] if isinstance(written, list) else written
        if role is None or template is None:
            return {}
        if role not in step and "last" in self.named and not template.startswith("const"):
            specs[role] = ["@last", *written[1:]] if isinstance(written, list) else "@last"
        first = specs[role][0] if isinstance(specs[role], list) else specs[role]
        source = self._referred(first) if isinstance(first, str) and first.startswith("@") else first
        if not isinstance(source, Tensor) or template.startswith("@"):
            return {}
        pairs = zip(TensorSpec.parse(template).dim_expressions[::-1], (source.dims or ())[::-1], strict=False)
        return {key: size for key, size in pairs if key in sizes and key not in step}

    def _referred(self, reference: str) -> Tensor:
        if reference[1:] not in self.named:
            raise RecordError(f"a probe refers to {reference}, which no earlier step is named")
        return self.named[reference[1:]]

    def _tensor(self, written: str | Tensor | None, name: str, facts: NodeFacts) -> Tensor | None:
        if written is None or isinstance(written, Tensor):
            return written
        if written.startswith("@"):
            return self._referred(written)
        spec = TensorSpec.parse(written)
        dims = facts.evaluate(spec.dims) if spec.dims else ()
        if spec.kind == "const" or spec.values:
            return self._constant(spec, name, dims, facts)
        scale = float(facts.evaluate(spec.scale)) if spec.scale else DEFAULT_SCALE
        return self.activation(spec.dtype, dims, scale, raw=spec.kind == "raw")

    def _constant(self, spec: TensorSpec, name: str, dims: Sequence[int], facts: NodeFacts) -> Tensor:
        if spec.values:
            values = facts.evaluate(spec.values)
            values = values if isinstance(values, tuple) else (values,)
            dims = dims if spec.dims else (len(values),)
        elif not 0 <= prod(dims) <= _MOST_VALUES:
            raise RecordError(f"the constant {name} of a probe has the unusable shape {list(dims)}")
        else:
            magnitude = facts.evaluate(spec.magnitude) if spec.magnitude else _MAGNITUDES.get(spec.dtype, 1)
            values = self._random.integers(-magnitude, magnitude + 1, prod(dims)).astype(spec.dtype)
        return constant_tensor(name, spec.dtype, tuple(map(int, dims)), values)

    def activation(self, dtype: str, dims: Sequence[int | str], scale: float, *, raw: bool = False) -> Tensor:
        """A new graph input. A dimension given as text is symbolic; its size comes from the packer options."""
        ranges = self.target.options.dynamic_shape
        shape = tuple((Dynamic(ranges[it][1]) if it in ranges else None) if isinstance(it, str) else it for it in dims)
        quantized = dtype in _MAGNITUDES and not raw
        source = Tensor(f"input{len(self.inputs) or ''}", "float32" if quantized else dtype, shape, shape)
        source.dim_names = tuple(dim if isinstance(dim, str) else None for dim in dims)
        self.inputs.append(source)
        if quantized:
            source = self._boundary("Quant", source, f"{source.name}.q", scale_x=scale, data_bits=int(dtype[3:]))
        self.named.setdefault("in", source)
        return source

    def _boundary(self, op_type: str, source: Tensor, name: str, **attributes: Any) -> Tensor:
        attributes |= self._dialect(self.target.operator(op_type))
        node = Node(f"{op_type}_{source.name}", op_type, [source], [Tensor(name)], attributes)
        self._append(node)
        return node.outputs[0]


def platform_changes(target: Target, operator: ScopedOperator) -> dict[str, str]:
    changes = operator.record.example.per_platform
    return changes.get(target.platform.platform) or changes.get(target.platform.like, {})


def _computed(value: Any) -> bool:
    return isinstance(value, str) and value.startswith("=")


def _literal(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _spell_out(attributes: Mapping[str, Any], operator: ScopedOperator) -> dict[str, Any]:
    """As a file has them: scales as floats, per-input lists one by one, and nothing for None."""
    spelled: dict[str, Any] = {}
    for key, value in attributes.items():
        declared = operator.attributes[key]
        if declared.per_input:
            spelled |= {f"{declared.per_input}{index}": float(it) for index, it in enumerate(value) if it is not None}
        elif declared.type == "tensor":
            spelled[key] = constant_tensor(key, "int64" if isinstance(value, int) else "float32", (1,), [value])
        elif value is not None:
            spelled[key] = float(value) if declared.type == "float" else value
    return spelled
