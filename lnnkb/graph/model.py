"""The graph as the rest of lnnkb sees it: plain objects, no protobuf. `None` always means "not known"."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from onnx import ModelProto

Shape = tuple[int | None, ...]
Values = Sequence[Any]

ITEM_BYTES = {
    **dict.fromkeys(("bool", "int8", "uint8"), 1),
    **dict.fromkeys(("int16", "uint16", "float16", "bfloat16"), 2),
    **dict.fromkeys(("int32", "uint32", "float32"), 4),
    **dict.fromkeys(("int64", "uint64", "float64"), 8),
}


class Dynamic(int):
    """A dimension that varies at run time, held at its declared maximum.

    It also carries its value at a second, far point. A result that is the same at both has cancelled the variable,
    as in `(8 * t) // t`, and is a plain int again.
    """

    elsewhere: int
    least: int
    """Its value at the declared minimum."""
    below: int
    """Its value one factor below the maximum, which shows by what it is always divisible."""

    def __new__(
        cls, value: int, elsewhere: int | None = None, least: int | None = None, below: int | None = None
    ) -> Dynamic:
        dimension = super().__new__(cls, value)
        dimension.elsewhere = int(value) * 97 if elsewhere is None else elsewhere
        dimension.least = int(value) if least is None else least
        dimension.below = int(value) if below is None else below
        return dimension


def _at_both_points(method: str) -> Callable[[Dynamic, int], Any]:
    plain = getattr(int, method)

    def apply(self: Dynamic, other: int) -> Any:
        if (value := plain(self, other)) is NotImplemented:
            return value
        elsewhere = plain(self.elsewhere, getattr(other, "elsewhere", other))
        try:
            least = plain(self.least, getattr(other, "least", other))
            below = plain(self.below, getattr(other, "below", other))
        except ZeroDivisionError:
            least = below = 0
        return value if elsewhere == value else Dynamic(value, elsewhere, least, below)

    return apply


for _operation in ("add", "sub", "mul", "floordiv"):
    for _method in (f"__{_operation}__", f"__r{_operation}__"):
        setattr(Dynamic, _method, _at_both_points(_method))


def clamped(pick: Callable[[int, int], int], size: int, bound: int) -> int:
    """The `min` or `max` of two sizes.

    Symbolic arithmetic cannot tell whether a dynamic size or a fixed one wins, so that result is a dynamic size of its
    own. Its far value is arbitrary: it only has to differ from that of any other term.
    """
    if isinstance(bound, Dynamic):
        size, bound = bound, size
    if not isinstance(size, Dynamic) or isinstance(bound, Dynamic):
        return pick(size, bound)
    return Dynamic(pick(size, bound), size.elsewhere * pick(5, 3) + bound % 1009, pick(size.least, bound))


@dataclass(slots=True, eq=False)
class Tensor:
    name: str
    dtype: str | None = None
    shape: Shape | None = None
    """The shape that the packer works with."""
    true_shape: Shape | None = None
    """The shape that the producer's definition gives."""
    scale: float | None = None
    """Integer steps per real unit; None where no node has set one."""
    layout: str = "NCHW"
    constant: bool = False
    """Stored in the model, or folded by the packer."""
    load: Callable[[], Values | None] | None = field(default=None, repr=False)
    """Gives the flat values. Weights are decoded only if something asks."""
    dim_names: tuple[str | None, ...] = ()
    memory: str | None = None
    kept_to_end: bool = False
    """The memory plan holds it until the last node, as it does an output."""
    from_dynamic_shape: bool = False
    """A constant that was folded from the sizes of a tensor with a dynamic dimension."""
    is_input: bool = False
    is_output: bool = False
    producer: Node | None = field(default=None, repr=False)
    consumers: list[Node] = field(default_factory=list, repr=False)

    @property
    def values(self) -> Values | None:
        return self.load() if self.load else None

    @property
    def dims(self) -> tuple[int, ...] | None:
        """The shape, if every dimension has a value."""
        return None if self.shape is None or None in self.shape else self.shape  # type: ignore[return-value]

    @property
    def dynamic(self) -> bool:
        return any(isinstance(size, Dynamic) for size in self.shape or ())

    @property
    def size(self) -> int | None:
        return None if (dims := self.dims) is None else prod(dims)

    def like(self, name: str) -> Tensor:
        """An unconnected tensor with the same facts."""
        return Tensor(
            name,
            self.dtype,
            self.shape,
            self.true_shape,
            self.scale,
            self.layout,
            self.constant,
            self.load,
            self.dim_names,
            self.memory,
            self.kept_to_end,
            self.from_dynamic_shape,
        )


def constant_tensor(name: str, dtype: str, shape: Shape, values: Values | None = None) -> Tensor:
    return Tensor(name, dtype, shape, shape, constant=True, load=lambda: values)


Neighbour = tuple[int, float, str]
"""Start and end of a buffer, counted from the start of one before it, and its name."""


@dataclass(slots=True, eq=False)
class Workspace:
    bytes: int
    neighbours: Callable[[Tensor | None], Iterable[Neighbour]]
    """What lies behind it, or behind a given tensor, and is in use while the node runs. The last has no end."""
    asked: int = 0
    """What this node asked for. It gets less if the first workspace of the graph lies in another memory."""
    operands_before: int = 0
    """The most tensors that any earlier node is handed. All nodes find theirs in one list, which is never cleared."""

    @property
    def room(self) -> float:
        return min(start for start, _, _ in self.neighbours(None))


@dataclass(slots=True, eq=False)
class Node:
    name: str
    op_type: str
    """As the file spells it."""
    inputs: list[Tensor | None] = field(repr=False)
    """None stands for an omitted optional input."""
    outputs: list[Tensor] = field(repr=False)
    attributes: dict[str, Any] = field(default_factory=dict)
    """Numbers, strings, tuples of them, Tensors, and Graphs for control flow."""
    domain: str = ""
    origin: Node | None = field(default=None, repr=False)
    """The node that this one was made from."""
    marks: frozenset[str] = frozenset()
    """What the packer's rewrites did to it, for conditions to test."""
    captured: Sequence[Tensor] = field(default=(), repr=False)
    """Outer tensors that its control-flow subgraphs read."""
    workspace: Workspace | None = field(default=None, repr=False)
    """The scratch memory that it is handed, once memory is planned."""
    namespace: str = field(default="", repr=False)
    """The modules and the call that it came from, where PyTorch's exporter recorded them."""

    @property
    def root(self) -> Node:
        """The user's own node."""
        node = self
        while node.origin:
            node = node.origin
        return node

    def reads(self) -> Iterator[Tensor]:
        return filter(None, [*self.inputs, *self.captured] if self.captured else self.inputs)


@dataclass(slots=True, eq=False)
class Graph:
    nodes: list[Node]
    inputs: list[Tensor]
    outputs: list[Tensor]
    opset: int | None = None
    producer_name: str = ""
    misplaced: tuple[str, ...] = ()
    """The nodes that stand, in the file, ahead of one whose result they read. `nodes` is sorted all the same."""
    dataless: tuple[str, ...] = ()
    """The stored tensors, used or not, whose values the file lacks."""
    source: tuple[ModelProto, Path | None] | None = field(default=None, repr=False)
    """The file's content and folder, kept only if it has local functions or an old opset. See `upgraded`."""
    loss: str | None = None
    """What `lnnkb.torch.quantize` said of its export; see provenance.py."""
    states: dict[str, str] = field(default_factory=dict)
    """By an input's name, that of the output which the caller feeds back into it."""
    repaired_for: str = ""
    """The release of Thinker that `lnnkb fix` made the file for."""

    def tensors(self) -> Iterator[Tensor]:
        """Each tensor once, inputs first and then in order of use."""
        used = (tensor for node in self.nodes for tensor in (*node.reads(), *node.outputs))
        return iter(dict.fromkeys((*self.inputs, *used, *self.outputs)))

    def link(self) -> None:
        """Recompute producers and consumers after an edit."""
        for tensor in self.tensors():
            tensor.producer, tensor.consumers, tensor.is_input, tensor.is_output = None, [], False, False
        for node in self.nodes:
            for tensor in node.reads():
                tensor.consumers.append(node)
            for tensor in node.outputs:
                tensor.producer = node
        for tensor in self.inputs:
            tensor.is_input = True
        for tensor in self.outputs:
            tensor.is_output = True

    def prune(self) -> None:
        """Keep only the nodes that an output needs, in the packer's execution order: depth first from the outputs."""
        self.nodes = execution_order(self.nodes, self.outputs, stop=set(self.inputs))
        self.link()

    def copy(self) -> Graph:
        """A graph to rewrite freely; each of its nodes has the one here as its origin."""
        twins = {tensor: tensor.like(tensor.name) for tensor in self.tensors()}
        nodes = [
            Node(
                node.name,
                node.op_type,
                [tensor and twins[tensor] for tensor in node.inputs],
                [twins[tensor] for tensor in node.outputs],
                dict(node.attributes),
                node.domain,
                origin=node,
                captured=[twins[tensor] for tensor in node.captured],
            )
            for node in self.nodes
        ]
        inputs, outputs = [twins[t] for t in self.inputs], [twins[t] for t in self.outputs]
        graph = Graph(nodes, inputs, outputs, self.opset, self.producer_name, self.misplaced, self.dataless)
        graph.states, graph.loss = self.states, self.loss
        graph.link()
        return graph


def execution_order(nodes: Iterable[Node], wanted: Iterable[Tensor], stop: set[Tensor] | None = None) -> list[Node]:
    """The nodes that compute `wanted`, in the packer's order: depth first. Iterative, so depth is no limit.

    Not just any topological order will do, since it decides which buffers live at once. With that of `graphlib`,
    the shared memory of 7 of 108 real exports is off, by up to 7%.
    """
    return [node for node, _ in _depth_first(nodes, wanted, stop or set())]


def search_depth(nodes: Iterable[Node], wanted: Iterable[Tensor]) -> int:
    """The most nodes that the search for that order passes on its way from an output."""
    return max((depth for _, depth in _depth_first(nodes, wanted, set())), default=0)


def _depth_first(nodes: Iterable[Node], wanted: Iterable[Tensor], stop: set[Tensor]) -> Iterator[tuple[Node, int]]:
    producers = {t: node for node in nodes for t in node.outputs if not t.constant and t not in stop}
    seen: set[Node] = set()
    path: list[tuple[Node | None, Iterator[Tensor]]] = [(None, iter(wanted))]
    while path:
        node, pending = path[-1]
        for tensor in pending:
            if (source := producers.get(tensor)) and source not in seen:
                seen.add(source)
                path.append((source, source.reads()))
                break
        else:
            path.pop()
            if node:
                yield node, len(path)
