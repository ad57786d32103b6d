"""A traced program as calls in the terms of matrix/layers/. What each becomes is for `lnnkb.calls` to say."""

from __future__ import annotations

from collections import Counter
from inspect import Parameter
from itertools import groupby
from statistics import fmean
from typing import Any

import torch
from torch import nn

from lnnkb.calls.call import Call, ModuleCall
from lnnkb.calls.names import Spelling
from lnnkb.calls.network import Network
from lnnkb.calls.signatures import signature
from lnnkb.engine.target import Target
from lnnkb.errors import UsageError
from lnnkb.graph.model import Tensor
from lnnkb.torch.layers import Recurrence
from lnnkb.torch.program import Program, Scope, TracedCall, Value, layer_kind, values_in

_CONTAINERS = (nn.Sequential, nn.ModuleList, nn.ModuleDict)
_WIDEST_CALL = 1.3
"""How far the range of one call of a layer may exceed the mean of its calls, from which Linger takes the scale."""


def _with_unlike_ranges(program: Program) -> set[nn.Module]:
    """The steps of an unrolled recurrence share their layers on purpose."""
    calls: dict[nn.Module, list[Value]] = {}
    for scope in program.scopes:
        if not scope.dissolved and not any(isinstance(outer.module, Recurrence) for outer in scope.lineage()):
            calls.setdefault(scope.module, []).extend(y for y in values_in(scope.result)[:1] if y.example.numel())
    peaks = {layer: [float(y.example.double().abs().max()) for y in ys] for layer, ys in calls.items() if ys[1:]}
    return {layer for layer, own in peaks.items() if max(own) > _WIDEST_CALL * fmean(own)}


class Description:
    def __init__(self, program: Program, target: Target) -> None:
        self.network, self._program = Network(target), program
        self.traced: dict[str, TracedCall] = {}
        """By the label of a call, which is the name of its nodes."""
        self.unknown: list[str] = []
        """The labels of calls that no record describes."""
        self._tensors: dict[Value, Tensor] = {}
        self._modules: dict[Scope, ModuleCall] = {}
        self._holders = Counter(child for module in program.root.module.modules() for child in module._modules.values())
        self._unlike = _with_unlike_ranges(program)
        self._inputs = [self._tensor(value) for value in program.inputs]
        computing = (call for call in program.calls if not all(value.constant for value in call.outputs))
        for _, group in groupby(computing, lambda call: call.scope if self._layer(call) else call):
            self._add(list(group))
        outputs = dict.fromkeys(self._tensor(value) for value in program.outputs if not value.constant)
        self.graph = self.network.graph(self._inputs, list(outputs))

    def _layer(self, traced: TracedCall) -> Spelling | None:
        """One of PyTorch's own layers counts as one call, however many it makes."""
        layer = traced.layer
        return self._program.spelling(f"nn.{type(layer).__name__}") if layer and not layer._modules else None

    def _add(self, group: list[TracedCall]) -> None:
        last, layer = group[-1], self._layer(group[-1])
        alone = last.module is not None and (last.layer is not None or not last.module._modules)
        label = last.scope.path if alone and last.scope.path else f"{last.scope.path}/{last.name}".lstrip("/")
        results = [self._blank(f"{label}.out", value) for value in last.outputs]
        try:
            if not (spelling := layer or last.spelling):
                raise UsageError
            call = self._call(spelling, group, label)
            call.seen = results
            self.network.add(call)
            label, results = call.label, list(call.results)
        except UsageError:  # What follows is judged as if the results were further inputs.
            self.unknown.append(label := self.network.unique(label))
            self._inputs += results
        self.traced[label] = last
        self._tensors |= zip(last.outputs, results, strict=False)

    def _call(self, spelling: Spelling, group: list[TracedCall], label: str) -> Call:
        last = group[-1]
        given = {name: self._plain(last[name], is_index=name == "index") for name in last.arguments}
        operand = given.pop("input")
        stored = {name: tensor for name, tensor in given.items() if isinstance(tensor, Tensor)}
        if spelling.is_module:
            operand, given = self._tensor(group[0].x), self._constructor_arguments(spelling, last.scope)
        call = Call(spelling, given, operand, label, self.network.target, stored=stored)
        call.keywords = [] if spelling.is_module else list(last.kwargs)
        for scope in last.scope.lineage():
            if (
                not scope.dissolved
                and not (last.by_hook and scope is last.scope)
                and (kind := layer_kind(type(scope.module)))
            ):
                call.modules.append(self._modules.setdefault(scope, ModuleCall(kind, scope.module)))
        derived = last.module is not None and not last.layer and layer_kind(type(last.module)).lower()
        marks: dict[str, object] = {
            "in-container": isinstance(last.module, _CONTAINERS),
            "in-place": last.in_place,
            "read-again": last.read_again,
            "through-view": last.through_view,
            "subclass": derived and derived.startswith(f"nn.{last.name.replace('_', '')}"),
        }
        if spelling.is_module:
            scope, stored_values = last.scope, (value for value in last.operands if value.constant and value.producer)
            marks |= {
                "hooked": scope.hooked,
                "computed-weights": any(value.producer and value.producer.by_hook for value in stored_values)
                or type(getattr(scope.module, "weight", None)) is torch.Tensor,
                "by-keyword": not scope.args or ("transpose" in last.name and (scope.kwargs or scope.args[1:])),
                "unlike-ranges": scope.module in self._unlike,
                "second-name": self._holders[scope.module] > 1,
            }
        call.marks = {mark for mark, holds in marks.items() if holds}
        return call

    def _constructor_arguments(self, spelling: Spelling, scope: Scope) -> dict[str, Any]:
        """PyTorch keeps them as attributes. A recurrent layer's state is the one argument of its call that counts."""
        arguments: dict[str, Any] = {
            "state": tuple(map(self._tensor, values_in((scope.args[1:], scope.kwargs.get("hx")))))
        }
        arguments = arguments if arguments["state"] else {}
        for name, parameter in signature(spelling.layer.parameters).parameters.items():
            kept = getattr(scope.module, name, () if parameter.default is Parameter.empty else parameter.default)
            arguments[name] = isinstance(kept, torch.Tensor) or self._plain(kept)
        return arguments

    def _plain(self, argument: Any, *, is_index: bool = False) -> Any:
        if isinstance(argument, list) and is_index:
            argument = Value(torch.tensor(argument), constant=True)
        if isinstance(argument, tuple | list):
            return tuple(self._plain(item, is_index=is_index) for item in argument)
        if isinstance(argument, slice):
            return slice(*self._plain((argument.start, argument.stop, argument.step)))
        if isinstance(argument, Value):
            return self._tensor(argument)
        return int(argument) if isinstance(argument, int) and not isinstance(argument, bool) else argument

    def _tensor(self, value: Value) -> Tensor:
        if value not in self._tensors:
            self._tensors[value] = self._blank(value.name or "constant", value)
        return self._tensors[value]

    def _blank(self, name: str, value: Value) -> Tensor:
        example, name = value.example, name if name == value.name else self.network.unique(name)
        tensor = Tensor(name, str(example.dtype).removeprefix("torch."), value.shape, value.shape)
        if value.constant:
            tensor.constant, tensor.load = True, lambda: example.detach().flatten().tolist()
        return tensor
