"""Tensors that share their memory. A write through one of them is spelled out in calls once another is read."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import torch

from lnnkb.torch.program import Size, TracedCall, Value

_RESHAPES = ("view", "reshape", "view_as", "reshape_as", "flatten", "unflatten", "squeeze", "unsqueeze")
_TRANSPOSES = ("permute", "transpose", "t", "T", "mT", "movedim")

Emit = Callable[[Callable[..., Any], str, tuple[Any, ...], dict[str, Any], Any], TracedCall]
"""Adds a call to the trace, given its function, name, arguments, keywords and the tensors that it gives."""


class Untraceable(Exception):
    """No call undoes the view through which a tensor was written."""


@dataclass(eq=False)
class _Memory:
    writes: list[TracedCall] = field(default_factory=list)
    latest: Alias | None = None
    """The one whose value holds all the writes."""


@dataclass(eq=False)
class Alias:
    """One Python object. Linger's in-place calls give a new one and leave the operand alone, so each has its value."""

    tensor: torch.Tensor
    """Held so that its id stays taken."""
    value: Value
    parent: Alias | None = None
    view: TracedCall | None = None
    """The call that made it from its parent; None if PyTorch would have given the parent itself."""
    part: int = 0
    """Which of that call's results it is."""

    def __post_init__(self) -> None:
        self.memory: _Memory = self.parent.memory if self.parent else _Memory()
        self.known_writes = len(self.memory.writes)
        self.stored_as: str = self.parent.stored_as if self.parent else self.value.name * self.value.constant
        """The path of the parameter or buffer whose memory it shares."""

    def lineage(self) -> Iterator[Alias]:
        alias: Alias | None = self
        while alias:
            yield alias
            alias = alias.parent

    def note_write(self, call: TracedCall) -> None:
        self.memory.writes.append(call)
        self.value, self.known_writes, self.memory.latest = call.y, len(self.memory.writes), self

    def refresh(self, emit: Emit) -> None:
        """Brings its value up to date: back from the written tensor to a common base, and from there to this one."""
        memory = self.memory
        if not (missed := memory.writes[self.known_writes :]):
            return
        assert memory.latest
        own, self.known_writes = list(self.lineage()), len(memory.writes)
        written = [alias for alias in memory.latest.lineage() if alias not in own]
        memory.latest = base = written[-1].parent if written else memory.latest
        assert base
        read = own[: own.index(base)][::-1]
        for call in missed:
            call.read_again = True
            call.through_view |= any(alias.view for alias in (*written, *read))
        for alias in written:
            assert alias.parent
            alias.parent.value = alias._written_back(alias.parent, emit)
        for alias in read:
            alias.value = alias._viewed_anew(emit)
        for alias in own[: len(read) + 1]:
            alias.known_writes = len(memory.writes)

    def _written_back(self, parent: Alias, emit: Emit) -> Value:
        view, whole = self.view, parent.value
        if view is None:
            return self.value
        arguments: tuple[Any, ...]
        if view.name in _RESHAPES:
            sizes = [Size(size, None, whole, axis) for axis, size in enumerate(whole.shape)]
            name, arguments = "reshape", (self.value, *sizes)
        elif view.name in _TRANSPOSES:
            name, arguments = "permute", (self.value, *map(view.order.index, range(whole.rank)))
        elif view.name == "getitem":
            name, arguments = "__setitem__", (whole, view.args[1], self.value)
        elif view.name in ("select", "narrow"):
            at = (
                view["index"] if view.name == "select" else slice(view["start"], view["start"] + view["length"] or None)
            )
            name, arguments = "__setitem__", (whole, (*[slice(None)] * (view["dim"] % whole.rank), at), self.value)
        else:
            raise Untraceable
        return emit(getattr(torch.Tensor, name), name.strip("_"), arguments, {}, parent.tensor).y

    def _viewed_anew(self, emit: Emit) -> Value:
        assert self.parent
        if (view := self.view) is None:
            return self.parent.value
        assert view.function
        results = [value.example for value in view.outputs] if isinstance(view.result, tuple | list) else self.tensor
        return emit(view.function, view.name, (self.parent.value, *view.args[1:]), view.kwargs, results).outputs[
            self.part
        ]
