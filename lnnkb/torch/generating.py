"""From a changed program back to a module. Every module in which nothing changed stays the user's own."""

from __future__ import annotations

import inspect
import operator
from typing import Any

import torch
from torch import fx, nn

from lnnkb.torch.program import Program, Scope, Size, TracedCall, Value, leaves, mapped, measured_in, values_in
from lnnkb.torch.tracing import parameter_names

_DROPOUTS = {"dropout": nn.Dropout, "dropout1d": nn.Dropout1d, "dropout2d": nn.Dropout2d, "dropout3d": nn.Dropout3d}
_REFLECTED = {"__rsub__": operator.sub, "__rdiv__": operator.truediv, "__rtruediv__": operator.truediv}


def generate(program: Program) -> nn.Module:
    """Takes the modules of the program for the result, so call it once."""
    _dissolve_leaking_scopes(program)
    regions = [scope for scope in program.scopes if scope.dissolved and scope.region is scope]
    written = {scope: _Writer(program, scope).module() for scope in regions}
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
    def __init__(self, program: Program, region: Scope) -> None:
        self.program, self.region = program, region
        self.graph = fx.Graph()
        self.nodes: dict[Value, fx.Node] = {}
        self.sizes: dict[tuple[Any, ...], fx.Node] = {}
        self.attributes: dict[str, nn.Module | torch.Tensor] = {}

    def module(self) -> nn.Module:
        region = self.region
        given = {**dict(zip(parameter_names(region), region.args, strict=True)), **region.kwargs}
        parameters = inspect.signature(region.module.forward).parameters
        placeholders = {name: self.graph.placeholder(name) for name in sorted(given, key=lambda n: n in region.kwargs)}
        for name, argument in given.items():
            if name in parameters or name not in region.kwargs:
                self._unpack(argument, placeholders[name])
        called: set[Scope] = set()
        for call in self.program.calls:
            lineage = list(call.scope.lineage())
            if region not in lineage:
                continue
            kept = [scope for scope in lineage[: lineage.index(region)] if not scope.dissolved]
            if not kept:
                self._write(call)
            elif kept[-1] not in called:
                called.add(scope := kept[-1])
                target = self._attribute(scope.path, scope.module)
                node = self.graph.call_module(target, self._argument(scope.args), self._argument(scope.kwargs))
                self._unpack(scope.result, node)
        self.graph.output(self._argument(region.result))
        for node in reversed(self.graph.nodes):
            if node.target is operator.getitem and not node.users:
                self.graph.erase_node(node)
        return fx.GraphModule(self.attributes, self.graph, f"Adapted{type(region.module).__name__}")

    def _write(self, call: TracedCall) -> None:
        assert call.function is not None
        args, kwargs = self._argument(call.args), self._argument(call.kwargs)
        spelled = call.function.__name__
        if spelled in _DROPOUTS:  # the function was traced with training=False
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

    def _unpack(self, structure: Any, node: fx.Node) -> None:
        if isinstance(structure, Value):
            self.nodes[structure] = node
            self.nodes.setdefault(structure.current, node)
        elif isinstance(structure, tuple | list | dict):
            for key, item in structure.items() if isinstance(structure, dict) else enumerate(structure):
                if any(isinstance(leaf, Value) for leaf in leaves(item)):
                    self._unpack(item, self.graph.call_function(operator.getitem, (node, key)))

    def _argument(self, structure: Any) -> Any:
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
            self.sizes[key] = self.graph.call_function(fixed_size, key)
            self.sizes[key].meta["is_wrapped"] = True  # so that unpickling, which traces the code, leaves it a call
        return self.sizes[key]

    def _attribute(self, path: str, item: nn.Module | torch.Tensor) -> str:
        """Its old path where that is free. Nothing may lie under a layer, since Linger replaces layers whole."""
        if known := next((name for name, other in self.attributes.items() if other is item), None):
            return known
        name = path.removeprefix(self.region.path).lstrip(".") or "layer"
        for taken in self.attributes:
            if name.startswith(f"{taken}."):
                name = f"{taken}_{name[len(taken) + 1 :].replace('.', '_')}"
        stem, number = name, 1
        while hasattr(fx.GraphModule, name) or any(f"{taken}.".startswith(f"{name}.") for taken in self.attributes):
            number += 1
            name = f"{stem}_{number}"
        self.attributes[name] = item
        return name


def fixed_size(tensor: torch.Tensor, axis: int) -> int:
    """As a plain number, which an export stores; it would otherwise hold the arithmetic on sizes."""
    return int(tensor.shape[axis])
