"""What an adaptation is given: the failing call, and the means to put other PyTorch code in its place."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import torch
from torch import nn

from lnnkb.engine.settings import Settings
from lnnkb.torch.checking import judge
from lnnkb.torch.comparing import within_rounding
from lnnkb.torch.program import Program, TracedCall, Value, leaves, mapped
from lnnkb.torch.tracing import Tracer, trace

if TYPE_CHECKING:
    from lnnkb.records.models.adaptation import Adaptation

_Module = TypeVar("_Module", bound=nn.Module)


class Unfit(Exception):
    """The adaptation does not fit this call. The message says why; there is none if it is not meant for such calls."""


def need(condition: object, reason: str = "") -> None:
    if not condition:
        raise Unfit(reason)


class CallSite:
    def __init__(self, program: Program, call: TracedCall, record: Adaptation, settings: Settings) -> None:
        self.program, self.call, self.settings = program, call, settings
        self.constants: Mapping[str, Any] = record.constants
        self.exact = record.grade == "exact"
        self._layers: dict[str, nn.Module] = {}

    def layer(self, module: _Module, name: str = "", at: TracedCall | None = None) -> _Module:
        """A new module for the replacement to call. The first takes the path of a module that did only this call."""
        call = at or self.call
        scope = call.scope
        own = {id(parameter) for parameter in scope.module.parameters(recurse=False)}
        inherits = not any(scope.module.children()) or any(id(value.example) in own for value in call.operands)
        if inherits and scope.path:
            path = f"{scope.path}_{name}" if name else scope.path
        else:
            path = f"{scope.path}.{name or call.name}".lstrip(".")
        while path in self._layers:
            path += "_"
        self._layers[path] = module.to(call.y.example.dtype if call.y.example.is_floating_point() else None).eval()
        return module

    def sole_reader(self, value: Value) -> TracedCall | None:
        readers = self.program.readers.get(value, [])
        return readers[0] if len(readers) == 1 else None

    def fails(self, model: nn.Module, example: torch.Tensor, layer: str) -> bool:
        """Whether the records hold anything against one layer of a small model, on this chip and release."""
        report, _ = judge(trace(model, example, self.settings.matrix), self.settings, forecast=False)
        return any(finding.node == layer for finding in report.errors())

    def replace(self, code: Callable[..., Any], *arguments: Any, calls: Sequence[TracedCall] = ()) -> None:
        """Let `code(*arguments)` stand for the call, or for `calls`, of which only the last is read by others."""
        calls = calls or [self.call]
        last = calls[-1]
        self._need_one_region(calls)
        read = self.program.readers
        new, result = self._traced(code, arguments, last)
        pairs = [(old, value) for old, value in zip(last.outputs, result, strict=False) if value is not None]
        need(all(old in dict(pairs) or old not in read for old in last.outputs), "one of its results has no stand-in")
        need(all(old.shape == value.shape for old, value in pairs), "its result would have another shape")
        if self.exact:
            replayed = _replay(calls)
            agrees = within_rounding([replayed[old] for old, _ in pairs], [value.example for _, value in pairs])
            need(agrees, "it would change the values")
        # Sizes that were taken from a result on the way are now taken from the last.
        alike = [value for call in calls[:-1] for value in call.outputs if value.shape == last.y.shape]
        self.program.insert(new.calls, new.scopes, [*pairs, *((value, pairs[0][1]) for value in alike)])
        self._remove(calls)

    def prepend(self, value: Value, layer: nn.Module, path: str) -> None:
        """Let everything that reads an input of the model read `layer(input)`."""
        root = self.program.root
        need(not root.obstacle, root.obstacle)
        raw = Value(value.example, name=value.name)
        self._layers[path] = layer
        new, (result,) = self._traced(
            layer, (raw,), replace(self.call, scope=root, result=value, place=(-1, len(self.program.scopes)))
        )
        root.args = mapped(root.args, lambda leaf: raw if leaf is value else leaf)
        root.dissolved = True
        self.program.insert(new.calls, new.scopes, [(value, result)])

    def dissolve(self, call: TracedCall) -> None:
        """Let generated code make the call, in place of its module."""
        self._need_one_region([call])
        for scope in call.scope.lineage():
            scope.dissolved = True
            if scope is call.scope.region:
                break

    def _need_one_region(self, calls: Sequence[TracedCall]) -> None:
        for call in calls:
            need(
                call.scope.region,
                f"the code of {call.scope.path or 'the model'} is left as it is: {call.scope.obstacle}",
            )
        need(len({call.scope.region for call in calls}) == 1, "it spans a module whose code is left as it is")

    def _traced(self, code: Callable[..., Any], arguments: Any, at: TracedCall) -> tuple[Tracer, list[Any]]:
        tracer = Tracer(self.program.spelling, at.scope, self.call.source)
        current = mapped(arguments, lambda leaf: leaf.current if isinstance(leaf, Value) else leaf)
        given = mapped(current, lambda leaf: tracer.input(leaf.example, leaf) if isinstance(leaf, Value) else leaf)
        try:
            with tracer.recording(self._layers):
                results = leaves(code(*given))
                # Code that stays may take a view of the result.
                for index, old in enumerate(at.outputs[: len(results)]):
                    moved = tracer.calls and results[index] is not None and results[index]._is_view()
                    if moved and old.example.is_contiguous():
                        results[index] = results[index].contiguous()
        except (RuntimeError, ValueError, IndexError) as error:
            raise Unfit(f"PyTorch refuses the new form: {str(error).splitlines()[0]}") from error
        for call in tracer.calls:
            call.place, call.follows_mode = (*at.place, *call.place), call.scope is not at.scope or at.follows_mode
        return tracer, tracer.described(results)

    def _remove(self, calls: Sequence[TracedCall]) -> None:
        """With them goes what only they read."""
        removed, region = list(calls), calls[0].scope.region
        readers = self.program.readers
        for call in removed:
            for source in filter(None, (value.producer for value in call.operands)):
                unread = all(reader in removed for value in source.outputs for reader in readers.get(value, ()))
                if unread and source not in removed and source.scope.region is region:
                    removed.append(source)
        self.program.remove(removed)
        for call in removed:
            self.dissolve(call)


def _replay(calls: Sequence[TracedCall]) -> dict[Value, torch.Tensor]:
    known: dict[Value, torch.Tensor] = {}

    def tensor(leaf: Any) -> Any:
        return known.get(leaf.current, leaf.current.example).detach().clone() if isinstance(leaf, Value) else leaf

    for call in calls:
        args, kwargs = mapped(call.args, tensor), mapped(call.kwargs, tensor)
        result = call.function(*args, **kwargs) if call.function else args[0]
        result = args[0] if call.in_place else result
        known |= zip(call.outputs, [leaf for leaf in leaves(result) if isinstance(leaf, torch.Tensor)], strict=True)
    return known


def weights(value: Value | None) -> torch.Tensor | None:
    need(value is None or value.constant, "its weights are computed from the input")
    return None if value is None else value.example


def carry(module: _Module, **tensors: torch.Tensor | None) -> _Module:
    """Gives a new layer its weights. They are trained only if what they come from was, and a parameter stays itself."""
    for name, tensor in tensors.items():
        if name not in module._parameters or isinstance(tensor, nn.Parameter):
            setattr(module, name, tensor)
        elif tensor is not None:
            setattr(module, name, nn.Parameter(tensor.detach().clone().contiguous(), tensor.requires_grad))
        elif (fresh := module._parameters[name]) is not None:
            fresh.requires_grad_(False)
    return module
