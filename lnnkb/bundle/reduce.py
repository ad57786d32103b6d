"""Cutting a model down to the smallest part that still fails."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import Any

from lnnkb.engine.pipeline import stated_platforms
from lnnkb.graph.model import Graph, Node, Shape, Tensor, constant_tensor, execution_order

_INTEGER_BITS = {"int8": 8, "int16": 16, "int32": 32}
_DIALECT = ("platform", "platform_quant", "quant_mode", "zero_point")
_WIDEST_NEIGHBOURHOOD = 3


class Cutter:
    """Makes a model of some of a graph's nodes. Quantized values enter through a Quant and leave through a Dequant."""

    def __init__(self, graph: Graph, inferred: Graph) -> None:
        """`graph` is as read, so that its nodes are written back unchanged; `inferred` has its tensors' facts."""
        self._graph = graph
        self._facts = {tensor.name: tensor for tensor in inferred.tensors()}
        self._quant = next((node for node in graph.nodes if node.op_type == "Quant"), None)
        self.nodes = execution_order(graph.nodes, graph.outputs)

    def cut(self, nodes: Sequence[Node], needs_constant: bool) -> Graph | None:
        """None where a tensor at the cut is not known well enough, or the part would be taken for another platform."""
        part = Graph(list(nodes), [], [], self._graph.opset).copy()
        names = {tensor.name for tensor in self._graph.tensors()}
        added: list[Node] = []
        entering = [tensor for tensor in part.tensors() if tensor.producer is None and not tensor.constant]
        if not all(self._enter(tensor, part, names, added) for tensor in entering):
            return None
        ends = {tensor.name for tensor in self._graph.outputs}
        for node in list(part.nodes):
            used = [
                it
                for it in node.outputs
                if it.name in ends or (it.name and not it.consumers and self._facts[it.name].consumers)
            ]
            part.outputs += [self._leave(tensor, part, names) for tensor in used]
        part.nodes[:0] = added
        if needs_constant and not any(tensor.constant for tensor in part.tensors()):
            _anchor(part, names)
        same_platform = stated_platforms(part) == stated_platforms(self._graph)
        return part if same_platform and part.outputs and part.inputs else None

    def _enter(self, tensor: Tensor, part: Graph, names: set[str], added: list[Node]) -> bool:
        facts = self._facts[tensor.name]
        if facts.is_input:
            part.inputs.append(tensor)
            return True
        tensor.dtype, tensor.shape = facts.dtype, _writable(facts.shape)
        if tensor.shape is None or facts.dtype is None:
            return False
        if None in tensor.shape:  # a dimension without a value is taken for the model's first symbolic one
            symbol = next((name for it in self._graph.inputs for name in it.dim_names if name), None)
            tensor.dim_names = tuple(symbol if size is None else None for size in tensor.shape)
        if facts.constant:
            tensor.constant, tensor.load = True, facts.load
            return facts.dims is not None and facts.values is not None
        if not facts.scale or facts.dtype not in _INTEGER_BITS:
            part.inputs.append(tensor)
            return True
        source = Tensor(_fresh(f"{tensor.name}.in", names), "float32", tensor.shape, dim_names=tensor.dim_names)
        written = self._quant.attributes if self._quant else {}
        attributes: dict[str, Any] = {key: written[key] for key in _DIALECT if key in written}
        if platforms := stated_platforms(self._graph):
            attributes["platform"] = platforms[0]
        attributes |= {"data_bits": _INTEGER_BITS[facts.dtype], "scale_x": float(facts.scale)}
        added.append(Node(f"Quant_{source.name}", "Quant", [source], [tensor], attributes, self._domain))
        part.inputs.append(source)
        return True

    def _leave(self, tensor: Tensor, part: Graph, names: set[str]) -> Tensor:
        facts = self._facts[tensor.name]
        tensor.dtype, tensor.shape, tensor.dim_names = facts.dtype, _writable(facts.true_shape or facts.shape), ()
        if not facts.scale or facts.dtype not in _INTEGER_BITS:
            return tensor
        result = Tensor(_fresh(f"{tensor.name}.out", names), "float32", tensor.shape)
        scale = {"scale_o": float(facts.scale)}
        part.nodes.append(Node(f"Dequant_{result.name}", "Dequant", [tensor], [result], scale, self._domain))
        return result

    @property
    def _domain(self) -> str:
        return self._quant.domain if self._quant else ""


def _writable(shape: Shape | None) -> Shape | None:
    """Behind a faulty node, the packer's sizes can be negative or wrap around."""
    if shape is None or any(size is not None and not 0 <= size < 2**31 for size in shape):
        return None
    return tuple(size if size is None else int(size) for size in shape)


def _fresh(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    taken.add(name)
    return name


def _anchor(part: Graph, names: set[str]) -> None:
    """The packer needs a constant; a Reshape that changes nothing supplies one."""
    quant = next((node for node in part.nodes if node.op_type == "Quant"), None)
    source = quant.inputs[0] if quant else None
    if not quant or not source or source.dims is None:
        return
    result, quant.outputs = quant.outputs[0], [Tensor(_fresh("anchor.in", names))]
    shape = constant_tensor(_fresh("anchor.shape", names), "int64", (len(source.dims),), source.dims)
    reshape = Node(_fresh("anchor", names), "Reshape", [quant.outputs[0], shape], [result])
    part.nodes.insert(part.nodes.index(quant) + 1, reshape)


def shrink(
    nodes: Sequence[Node], suspect: Node | None, fails: Callable[[Sequence[Node]], bool], seconds: float
) -> tuple[list[Node], bool]:
    """The nodes that are left, and whether the search ended in time: then no single one of them can go.

    The suspect's surroundings are tried first. Then ever smaller runs of nodes are dropped, as in delta debugging.
    """
    deadline, kept = time.monotonic() + seconds, list(nodes)
    near = {suspect} if suspect else set()
    for _ in range(_WIDEST_NEIGHBOURHOOD if suspect else 0):
        if fails(candidate := [node for node in kept if node in near]):
            kept = candidate
            break
        near |= {tensor.producer for node in near for tensor in node.reads() if tensor.producer}
        near |= {reader for node in near for tensor in node.outputs for reader in tensor.consumers}
    size = max(len(kept) // 2, 1)
    while True:
        before, start = len(kept), 0
        while start < len(kept):
            if time.monotonic() > deadline:
                return kept, False
            candidate = kept[:start] + kept[start + size :]
            if candidate and fails(candidate):
                kept = candidate
            else:
                start += size
        if size == 1 and len(kept) == before:
            return kept, True
        size = max(min(size, len(kept)) // 2, 1)
