"""From a changed program back to a module. Every module in which nothing changed stays the user's own."""

from __future__ import annotations

import inspect
import operator
from collections import Counter, OrderedDict
from itertools import accumulate
from typing import Any

import torch
from torch import fx, nn

from lnnkb.torch.guards import add_call, expect_argument, expect_comparison, expect_default
from lnnkb.torch.layers import Mode
from lnnkb.torch.program import (
    Comparison,
    Program,
    Scope,
    Size,
    TracedCall,
    Value,
    is_users,
    leaves,
    mapped,
    measured_in,
    values_in,
)
from lnnkb.torch.tracing import parameter_names

_DROPOUTS = {"dropout": nn.Dropout, "dropout1d": nn.Dropout1d, "dropout2d": nn.Dropout2d, "dropout3d": nn.Dropout3d}
_REFLECTED = {"__rsub__": operator.sub, "__rdiv__": operator.truediv, "__rtruediv__": operator.truediv}


def generate(program: Program) -> nn.Module:
    """Takes the modules of the program for the result, so call it once."""
    _dissolve_leaking_scopes(program)
    writers = {scope: _Writer(scope) for scope in program.scopes if scope.dissolved and scope.region is scope}
    for call in program.calls:
        for scope in filter(writers.__contains__, call.scope.lineage()):
            writers[scope].add(call)
    for scope in program.scopes:
        if scope.dissolved and (region := scope.region) in writers:
            writers[region].expect(scope.comparisons)
    written = {scope: writer.module() for scope, writer in writers.items()}
    for scope, module in written.items():
        if scope.parent:
            owner, _, name = scope.path.removeprefix(scope.parent.path).lstrip(".").rpartition(".")
            setattr(scope.parent.module.get_submodule(owner), name, module)
    return written.get(program.root, program.root.module)


def _dissolve_leaking_scopes(program: Program) -> None:
    """A module can be called as it is only if all that crosses its border is an argument or a result."""
    gates = {
        scope: ({*values_in(given := (scope.args, scope.kwargs)), *measured_in(given)}, set(values_in(scope.result)))
        for scope in program.scopes
    }
    uses = [(call.scope, (call.args, call.kwargs)) for call in program.calls]
    uses += [(scope, scope.result) for scope in program.scopes if scope.dissolved]
    uses += [(scope.parent, (scope.args, scope.kwargs)) for scope in program.scopes if scope.parent]
    for user, used in uses:
        around = set(user.lineage())
        for value in (*values_in(used), *measured_in(used)):
            home = set(value.producer.scope.lineage()) if value.producer else {program.root}
            leaking = [scope for scope in home - around if value not in gates[scope][1]]
            if value.producer or not value.constant:
                leaking += [scope for scope in around - home if value not in gates[scope][0]]
            for scope in leaking:
                scope.dissolved |= bool(scope.region and scope.region.dissolved)
    for scope in reversed(program.scopes):
        if scope.dissolved and scope.parent and not scope.parent.obstacle:
            scope.parent.dissolved = True


class _Writer:
    def __init__(self, region: Scope) -> None:
        self.region, self.graph = region, fx.Graph()
        self.nodes: dict[Value, fx.Node] = {}
        self.sizes: dict[tuple[Any, ...], fx.Node] = {}
        self.attributes: dict[str, nn.Module | torch.Tensor] = {}
        self._names: dict[int, str] = {}
        """Of the attributes, by their ids."""
        self._taken: set[str] = set()
        """Their names, and the paths that lead to them."""
        self._numbers: Counter[str] = Counter()
        self._called: set[Scope] = set()
        given = {**dict(zip(parameter_names(region), region.args, strict=True)), **region.kwargs}
        placeholders = {name: self.graph.placeholder(name) for name in sorted(given, key=lambda n: n in region.kwargs)}
        left_out = {name: self.graph.placeholder(name, default_value=None) for name in _left_out(region, given)}
        for name, argument in given.items():
            self._unpack(argument, placeholders[name], name)
        for name, node in left_out.items():
            default = inspect.signature(region.module.forward).parameters[name].default
            add_call(
                self.graph, expect_default, node, default if isinstance(default, int | float | str) else None, name
            )

    def add(self, call: TracedCall) -> None:
        lineage = list(call.scope.lineage())
        kept = [scope for scope in lineage[: lineage.index(self.region)] if not scope.dissolved]
        if not kept:
            self._write(call)
        elif kept[-1] not in self._called:
            self._called.add(scope := kept[-1])
            target = self._attribute(scope.path, scope.module)
            node = self.graph.call_module(target, self._argument(scope.args), self._argument(scope.kwargs))
            self._unpack(scope.result, node)

    def expect(self, comparisons: list[Comparison]) -> None:
        """The code is that of the example's way, so an input that would go another is refused."""
        for comparison in dict.fromkeys(map(self._argument, comparisons)):
            if any(isinstance(part, fx.Node) for part in comparison):
                add_call(self.graph, expect_comparison, *comparison)

    def module(self) -> nn.Module:
        region = self.region
        self.graph.output(self._argument(region.result))
        for node in reversed(self.graph.nodes):
            if node.target is operator.getitem and not node.users:
                self.graph.erase_node(node)
        return fx.GraphModule(self.attributes, self.graph, f"Adapted{type(region.module).__name__}")

    def _write(self, call: TracedCall) -> None:
        if call.function is None:  # a module that gave its input back
            self._unpack(call.result, self._argument(call.x))
            return
        args, kwargs = self._argument(call.args), self._argument(call.kwargs)
        spelled = call.function.__name__
        if call.follows_mode and "training" in kwargs and spelled not in _DROPOUTS:
            kwargs["training"] = self.graph.call_module(self._attribute(f"{call.scope.path}.mode", Mode()))
        if call.follows_mode and call.name == "dropout" and spelled in _DROPOUTS:  # it was traced with training=False
            target = self._attribute(f"{call.scope.path}.{call.name}", _DROPOUTS[spelled](call["p"]))
            node = self.graph.call_module(target, (self._argument(call.x),))
        elif spelled == "__get__":
            node = self.graph.call_function(getattr, (args[0], call.function.__self__.__name__))  # type: ignore[attr-defined]
        elif spelled in _REFLECTED:
            node = self.graph.call_function(_REFLECTED[spelled], args[::-1])
        elif call.name == "getitem":
            node = self.graph.call_function(operator.getitem, args)
        elif call.in_place and call.name in ("add", "sub", "mul", "div", "relu", "sigmoid", "tanh", "clamp"):
            node = self.graph.call_method(call.name, args, {k: v for k, v in kwargs.items() if k != "inplace"})
        elif call.in_place and not kwargs.get("inplace"):
            node = self.graph.call_method("clone", args[:1])
            self._call(call, spelled, (node, *args[1:]), kwargs)
        else:
            # What now comes before a view may be laid out otherwise.
            node = self._call(call, "reshape" if spelled == "view" else spelled, args, kwargs)
        self._unpack(call.result, node)

    def _call(self, call: TracedCall, spelled: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> fx.Node:
        if call.is_method:
            return self.graph.call_method(spelled, args, kwargs)
        assert call.function is not None
        return self.graph.call_function(call.function, args, kwargs)

    def _unpack(self, structure: Any, node: fx.Node, name: str = "") -> None:
        """`name` is that of an argument. The code was traced with its plain values, so it must get the same."""
        if isinstance(structure, Value):
            self.nodes[structure] = node
            self.nodes.setdefault(structure.current, node)
        elif isinstance(structure, tuple | list | dict):
            for key, item in structure.items() if isinstance(structure, dict) else enumerate(structure):
                if name or any(isinstance(leaf, Value) for leaf in leaves(item)):
                    self._unpack(
                        item, self.graph.call_function(operator.getitem, (node, key)), name and f"{name}[{key!r}]"
                    )
        elif name and isinstance(structure, Size):
            self.sizes[id(structure),] = node
        elif name:
            add_call(self.graph, expect_argument, node, structure, name)

    def _argument(self, structure: Any) -> Any:
        """Generated code does not know the class of a named tuple unless it calls that."""
        if hasattr(structure, "_fields"):
            return self.graph.call_function(type(structure), tuple(map(self._argument, structure)))
        if isinstance(structure, dict):
            entries = {key: self._argument(item) for key, item in structure.items()}
            return add_call(self.graph, ordered, entries) if isinstance(structure, OrderedDict) else entries
        if isinstance(structure, tuple | list):
            return (list if isinstance(structure, list) else tuple)(map(self._argument, structure))
        return mapped(structure, self._leaf)

    def _leaf(self, leaf: Any) -> Any:
        if isinstance(leaf, Size):
            return self._size(leaf)
        if isinstance(leaf, torch.device):
            return self.graph.call_function(getattr, (next(iter(self.nodes.values())), "device"))
        if not isinstance(leaf, Value):
            return leaf
        value = leaf.current
        if value not in self.nodes:
            assert value.constant
            self.nodes[value] = self.graph.get_attr(self._attribute(value.name or "constant", value.example))
        return self.nodes[value]

    def _size(self, size: Size) -> Any:
        if (id(size),) in self.sizes:
            return self.sizes[id(size),]
        if size.function:
            operands = tuple(map(self._leaf, size.operands))
            if not any(isinstance(operand, fx.Node) for operand in operands):
                return int(size)
            key: tuple[Any, ...] = (size.function, *operands)
            if key not in self.sizes:
                self.sizes[key] = self.graph.call_function(size.function, operands)
            return self.sizes[key]
        value, axis = size.operands
        if value.current not in self.nodes:
            return int(size)
        if (key := (self.nodes[value.current], axis)) not in self.sizes:
            self.sizes[key] = add_call(self.graph, fixed_size, *key)
        return self.sizes[key]

    def _attribute(self, path: str, item: nn.Module | torch.Tensor) -> str:
        """Its old path where that is free. Nothing may lie under a layer, since Linger replaces layers whole."""
        if id(item) in self._names:
            return self._names[id(item)]
        name = path.removeprefix(self.region.path).lstrip(".") or "layer"
        if layer := next((above for above in _paths_to(name) if above in self.attributes and above != name), None):
            name = f"{layer}_{name[len(layer) + 1 :].replace('.', '_')}"
        stem, number = name, self._numbers[name]
        while hasattr(fx.GraphModule, name) or name in self._taken:
            number = self._numbers[stem] = max(number, 1) + 1
            name = f"{stem}_{number}"
        self._taken.update(_paths_to(name))
        self.attributes[name], self._names[id(item)] = item, name
        return name


def _left_out(region: Scope, given: dict[str, Any]) -> list[str]:
    """The parameters for which the example took the default. Those of PyTorch's layers are not the user's."""
    parameters = inspect.signature(region.module.forward).parameters.values() if is_users(region.module) else ()
    return [each.name for each in parameters if each.name not in given and each.default is not each.empty]


def _paths_to(name: str) -> list[str]:
    return list(accumulate(name.split("."), "{}.{}".format))


def ordered(entries: dict[Any, Any]) -> OrderedDict[Any, Any]:
    return OrderedDict(entries)


def fixed_size(tensor: torch.Tensor, axis: int) -> int:
    """As a plain number, which an export stores; it would otherwise hold the arithmetic on sizes."""
    return int(tensor.shape[axis])
