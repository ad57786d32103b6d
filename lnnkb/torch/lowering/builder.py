"""Writing one construct for each call, marked with how the call was spelled."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from torch import nn

from lnnkb.graph.model import Node, Tensor, constant_tensor
from lnnkb.preflight.constructs import ConstructGraph
from lnnkb.torch.fusion import Fusion, foresee_fusions
from lnnkb.torch.program import Call, Program, Value, leaves

Lowering = Callable[["Builder", Call], None]
_LOWERINGS: dict[str, Lowering] = {}
_CONTAINERS = (nn.Sequential, nn.ModuleList, nn.ModuleDict)


def lowers(*names: str) -> Callable[[Lowering], Lowering]:
    def register(function: Lowering) -> Lowering:
        _LOWERINGS.update(dict.fromkeys(names, function))
        return function

    return register


class Builder:
    def __init__(self, program: Program) -> None:
        self.graph = ConstructGraph([], [], [])
        self.calls: dict[str, Call] = {}
        """By the name of their node."""
        self.unknown: list[str] = []
        """The nodes of calls of which nothing is known."""
        self.fusions: dict[Call, Fusion] = {}
        """By the call of the convolution."""
        self.readers = program.readers
        self._tensors: dict[Value, Tensor] = {}
        self._names: Counter[str] = Counter()
        self._called: set[nn.Module] = set()
        for value in program.inputs:
            self.graph.inputs.append(self._tensors.setdefault(value, self._blank(value.name, value)))
        fusions = foresee_fusions(program)
        self.fusions = {fusion.convolution: fusion for fusion in fusions if fusion.certain}
        swallowed = {call for fusion in self.fusions.values() for call in fusion.swallowed}
        by_norm = {fusion.norm: fusion for fusion in fusions}
        for call in program.calls:
            if all(value.constant for value in call.outputs):
                continue
            self._begin(call)
            if call in by_norm and by_norm[call].marks:
                self.graph.asides.append(self._node("Fusion", [], [], {}, by_norm[call].marks))
            if call in swallowed:
                for value in call.outputs:
                    self._tensors[value] = self.tensor(call.x)
            else:
                _LOWERINGS.get(call.name, _unknown)(self, call)
        self.graph.outputs = list(dict.fromkeys(self.tensor(value) for value in program.outputs if not value.constant))
        self.graph.link()

    def tensor(self, operand: Value | float) -> Tensor:
        if not isinstance(operand, Value):
            return self.constant(float(operand), "float32")
        if operand not in self._tensors:
            self._tensors[operand] = self._blank(operand.name or self._unique("constant"), operand)
        return self._tensors[operand]

    def constant(self, numbers: Any, dtype: str = "int64") -> Tensor:
        listed = isinstance(numbers, Sequence)
        values = [(float if "float" in dtype else int)(number) for number in (numbers if listed else [numbers])]
        return constant_tensor(self._unique("constant"), dtype, (len(values),) if listed else (), values)

    def step(
        self, op_type: str, inputs: Sequence[Tensor], shape: Sequence[int], *marks: str, **attributes: Any
    ) -> Tensor:
        """A construct on the way to the call's result."""
        y = Tensor(self._unique(f"{self._origin.name}.step"), "float32", tuple(shape), tuple(shape))
        self.graph.nodes.append(self._node(op_type, inputs, [y], attributes, marks))
        return y

    def add(
        self, op_type: str, inputs: Sequence[Tensor | Value | float | None], *marks: str, **attributes: Any
    ) -> None:
        """The construct that gives all of the call's results."""
        operands = [item if isinstance(item, Tensor) else self.tensor(item) for item in inputs if item is not None]
        outputs = [self._blank(self._unique(f"{self._origin.name}.out"), value) for value in self._call.outputs]
        self.graph.nodes.append(self._node(op_type, operands, outputs, attributes, marks))
        self.gives(*outputs)

    def gives(self, *tensors: Tensor) -> None:
        self._tensors |= zip(self._call.outputs, tensors, strict=False)

    def spelling(self, *layers: type[nn.Module]) -> tuple[str, ...]:
        """The marks of a call that Linger quantizes only if one of these modules makes it."""
        module = self._call.module
        if module is None or type(module) not in layers:
            return ("function", "subclass") if isinstance(module, layers) else ("function",)
        again = module in self._called and hasattr(module, "weight")
        self._called.add(module)
        return ("shared",) if again else ()

    def _begin(self, call: Call) -> None:
        path = call.scope.path
        alone = call.module is not None and (call.layer is not None or not any(call.module.children()))
        name = self._unique(path if alone and path else f"{path}/{call.name}".lstrip("/"))
        self._call, self._origin = call, Node(name, call.name, [], [])
        self.calls[name] = call

    def _node(
        self, op_type: str, inputs: Sequence[Tensor], outputs: list[Tensor], given: dict[str, Any], marks: Iterable[str]
    ) -> Node:
        attributes = {name: _plain(value) for name, value in given.items() if value is not None}
        node = Node(self._origin.name, op_type, list(inputs), outputs, attributes, origin=self._origin)
        of_call = {"in-container": isinstance(self._call.module, _CONTAINERS), "in-place": self._call.in_place}
        node.marks = frozenset((*marks, *(mark for mark, holds in of_call.items() if holds)))
        self._origin.op_type = op_type if op_type != "Fusion" else "BatchNormalization"
        return node

    def _blank(self, name: str, value: Value) -> Tensor:
        example = value.example
        tensor = Tensor(name, str(example.dtype).removeprefix("torch."), value.shape, value.shape)
        if value.constant:
            tensor.constant, tensor.load = True, lambda: example.detach().flatten().tolist()
        return tensor

    def _unique(self, name: str) -> str:
        self._names[name] += 1
        return name if self._names[name] == 1 else f"{name}#{self._names[name]}"


def _plain(attribute: Any) -> Any:
    if isinstance(attribute, tuple | list):
        return tuple(map(_plain, attribute))
    return int(attribute) if isinstance(attribute, int) else attribute


def _unknown(builder: Builder, call: Call) -> None:
    """What follows is judged as if the results were further inputs."""
    builder.unknown.append(builder._origin.name)
    results = [builder._blank(builder._unique(f"{call.name}.out"), value) for value in call.outputs]
    builder.graph.inputs += results
    builder.gives(*results)


def keywords(call: Call, *accepted: str) -> tuple[str, ...]:
    """The mark of a call with keyword arguments other than these."""
    return ("keywords",) if set(call.kwargs) - set(accepted) and leaves(call.kwargs) else ()
