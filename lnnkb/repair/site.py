"""What a repair function is given: the faulty node, and the means to edit the graph around it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from lnnkb.engine.target import Target
from lnnkb.graph.arrays import flat_values
from lnnkb.graph.model import Graph, Node, Tensor, constant_tensor
from lnnkb.reference.interpreter import compute
from lnnkb.reference.registry import DEFINITIONS, Call
from lnnkb.reference.values import Array, NoReferenceError, Value
from lnnkb.repair.draft import Fault, infer_truly

if TYPE_CHECKING:
    from lnnkb.records.models.repair import Repair


class Declined(Exception):
    """The repair does not fit this node; the message says why."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Declined(reason)


class Site:
    def __init__(self, graph: Graph, node: Node, fault: Fault, repair: Repair, target: Target, names: set[str]) -> None:
        """`names` holds every name in use, and grows."""
        self.graph, self.node, self.fault, self.target = graph, node, fault, target
        self.constants: Mapping[str, Any] = repair.constants
        self.approximate = repair.grade == "approximate"
        self.rewired = False
        self._names = names
        self._added: dict[Node, Node] = {}
        """Each new node, and the node that it stands in for."""
        self._unnamed: set[Tensor] = set()
        self._numbers: dict[str, Iterator[int]] = {}
        self._rewritten: dict[Node, None] = {node: None}
        """The old nodes whose inputs may have changed, in a fixed order."""
        self._released: dict[Tensor, None] = dict.fromkeys(node.reads())
        """The tensors that may have lost a reader."""

    @property
    def x(self) -> Tensor:
        return self.input(0)

    @property
    def y(self) -> Tensor:
        return self.node.outputs[0]

    def optional(self, index: int) -> Tensor | None:
        return self.node.inputs[index] if index < len(self.node.inputs) else None

    def input(self, index: int) -> Tensor:
        if (tensor := self.optional(index)) is None:
            raise Declined(f"input {index} is missing")
        return tensor

    def attribute(self, name: str, default: Any = None) -> Any:
        """As written, else `default`, else the record's default."""
        recorded = self.target.operator(self.node.op_type).defaults.get(name)
        value = self.node.attributes.get(name, recorded if default is None else default)
        require(value is not None, f"attribute {name} is missing")
        return value

    def operator(self, node: Node | None = None) -> str:
        return self.target.operator((node or self.node).op_type).name

    def dims(self, tensor: Tensor) -> tuple[int, ...]:
        if tensor.dims is None or min(tensor.dims, default=1) < 1:
            raise Declined(f"the shape of {tensor.name} is not known")
        return tensor.dims

    def fixed_dims(self, tensor: Tensor) -> tuple[int, ...]:
        dims = self.dims(tensor)
        require(not tensor.dynamic, f"the shape of {tensor.name} varies at run time")
        return dims

    def array(self, tensor: Tensor) -> Array:
        """The values of a stored tensor, or of one that follows from stored tensors and fixed shapes."""
        known: dict[Tensor, Value] = {}
        pending = [tensor]
        while pending:
            current, node = pending[-1], pending[-1].producer
            if current in known:
                pending.pop()
            elif node is None:
                require(current.constant and current.values is not None, f"{tensor.name} is computed at run time")
                known[current] = Value(np.asarray(current.values, current.dtype).reshape(current.dims or ()))
            elif self.operator(node) == "Shape":
                blank = np.broadcast_to(np.int8(0), self.fixed_dims(next(node.reads())))
                known[current] = self.compute(node, [Value(blank)])[0]
            elif waiting := [it for it in node.reads() if it not in known]:
                require(not self.target.operator(node.op_type).record.quantized, f"{tensor.name} is not a constant")
                pending += waiting
            else:
                results = self.compute(node, [known[it] if it else None for it in node.inputs])
                require(len(results) >= len(node.outputs), f"{tensor.name} cannot be computed")
                known |= zip(node.outputs, results, strict=False)
        return known[tensor].data

    def settings(self) -> list[Value | None]:
        """The values of the node's inputs after the first."""
        return [Value(self.array(tensor)) if tensor else None for tensor in self.node.inputs[1:]]

    def compute(self, node: Node, inputs: Sequence[Value | None]) -> Sequence[Value]:
        """What the reference arithmetic gives for a node."""
        require(node.op_type in DEFINITIONS, f"there is no reference for {node.op_type}")
        try:
            results = compute(self.call(node, inputs))
        except NoReferenceError as error:
            raise Declined(str(error)) from None
        for result in results:
            self.require_certain(result)
        return [replace(result, doubt=None) for result in results]

    def call(self, node: Node, inputs: Sequence[Value | None] = ()) -> Call:
        return Call(node, inputs, self.graph.opset, self.target.platform.platform)

    def require_certain(self, result: Value) -> None:
        """An exact repair can build only on what the trainer is known to compute."""
        if result.doubt and not self.approximate:
            raise Declined(f"it would not be exact: {result.doubt.reason}")

    def constant(self, values: Any, dtype: str | None = None) -> Tensor:
        array = np.asarray(values, dtype)
        return constant_tensor(self._name("constant"), str(array.dtype), array.shape, flat_values(array))

    def add(self, op_type: str, inputs: Sequence[Tensor | None], **attributes: Any) -> Tensor:
        """A new node, with the attributes that the platform asks of every quantized one."""
        if self.target.operator(op_type).record.quantized:
            platform = self.target.platform
            attributes = {"platform": platform.spelling, **platform.probe_attributes, **attributes}
        return self._insert(Node("", op_type, list(inputs), [Tensor("")], attributes), self.node)[0]

    def repeat(self, node: Node, *leading: Tensor, **changes: Any) -> list[Tensor]:
        """The same node once more, with other first inputs or attributes."""
        outputs = [Tensor("") for _ in node.outputs]
        inputs = [*leading, *node.inputs[len(leading) :]]
        twin = Node("", node.op_type, inputs, outputs, {**node.attributes, **changes}, node.domain)
        return self._insert(twin, node)

    def redirect(self, readers: Iterable[Node], old: Tensor, new: Tensor) -> None:
        """Let these of the readers of `old` read `new`."""
        moved = dict.fromkeys(readers)
        for reader in moved:
            reader.inputs = [new if tensor is old else tensor for tensor in reader.inputs]
        new.consumers = new.consumers + [reader for reader in old.consumers if reader in moved]
        old.consumers = [reader for reader in old.consumers if reader not in moved]
        self._rewritten |= moved
        self._released[old] = None

    def replace(self, old: Tensor, new: Tensor) -> None:
        """Let everything that reads `old` read `new`. A new tensor inherits the name, as a graph output must."""
        self.rewired = True
        if old.is_output and new not in self._unnamed and (new.producer is None or new.is_output):
            new = self.add("Reshape", [new, self.constant([0] * len(self.dims(new)), "int64")])
        self.redirect(old.consumers, old, new)
        if old.is_output or new in self._unnamed:
            self._unnamed.discard(new)
            new.name, old.name = old.name, self._name("replaced")
        if old.is_output:
            self.graph.outputs = [new if tensor is old else tensor for tensor in self.graph.outputs]
            new.is_output, old.is_output = True, False

    def finish(self) -> set[Node]:
        """Give the nodes that nothing reads any more, which the caller is to remove from the graph.

        Only the surroundings of the edit are visited, so that a repair of every layer takes linear time. The main one
        of the nodes that stand in for another inherits its name.
        """
        self.graph.nodes += self._added
        self._recount_readers()
        dropped = self._drop_unread()
        ranked = sorted(self._added, key=lambda node: self.target.operator(node.op_type).record.quantized)
        heirs = {self._added[node]: node for node in ranked if node not in dropped and node.op_type != "Dequant"}
        for old, heir in heirs.items():
            if old in dropped:
                heir.name = old.name
        return dropped

    def _recount_readers(self) -> None:
        """An edit assigns to its node's inputs freely, which leaves their lists of consumers behind."""
        changed = {**self._rewritten, **self._added}
        for tensor in {*self._released, *(tensor for node in changed for tensor in node.reads())}:
            tensor.consumers = [reader for reader in tensor.consumers if reader not in changed]
        for node in changed:
            for tensor in node.reads():
                tensor.consumers.append(node)

    def _drop_unread(self) -> set[Node]:
        dropped: set[Node] = set()
        pending = [*self._added, *(tensor.producer for tensor in self._released)]
        for node in pending:
            if node and node not in dropped and not any(out.consumers or out.is_output for out in node.outputs):
                dropped.add(node)
                for tensor in node.reads():
                    tensor.consumers = [reader for reader in tensor.consumers if reader is not node]
                    pending.append(tensor.producer)
        return dropped

    def _insert(self, node: Node, stands_for: Node) -> list[Tensor]:
        node.name, node.origin = self._name(node.op_type), stands_for.root
        for tensor in node.outputs:
            tensor.name, tensor.producer = self._name(f"{node.op_type}_output"), node
        for tensor in node.reads():
            tensor.consumers.append(node)
        infer_truly(node, self.target)
        self._added[node] = stands_for
        self._unnamed.update(node.outputs)
        return node.outputs

    def _name(self, hint: str) -> str:
        # tpacker's -m takes no colon or comma in a name, and its own pieces of a tensor end in `_N`.
        stem = f"{self.node.root.name}/{hint}".translate({ord(":"): "_", ord(","): "_"})
        numbers = self._numbers.setdefault(stem, count())
        name = next(name for n in numbers if (name := f"{stem}{n or ''}") not in self._names)
        self._names.add(name)
        return name
