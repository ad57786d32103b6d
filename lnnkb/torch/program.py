"""A forward pass as the list of PyTorch calls that it made, each with its module and its line of source."""

from __future__ import annotations

import operator
import sys
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import torch
from torch import fx, nn

from lnnkb.calls.geometry import Geometry, axis_order, per_axis, window_for
from lnnkb.calls.names import Spelling
from lnnkb.calls.signatures import bind_accepted


@dataclass(eq=False)
class Value:
    """One tensor of the forward pass."""

    example: torch.Tensor
    """What it held for the example input. For a stored tensor, that tensor itself."""
    constant: bool = False
    """It does not depend on the values of any input."""
    name: str = ""
    """Of an input, or the attribute path of a stored tensor."""
    producer: TracedCall | None = None
    replacement: Value | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.example.shape)

    @property
    def rank(self) -> int:
        return self.example.dim()

    @property
    def current(self) -> Value:
        return self.replacement.current if self.replacement else self


class Size(int):
    """A number computed from the sizes of tensors. It keeps its formula, so that other batches and lengths work too."""

    function: Callable[..., Any] | None
    operands: tuple[Any, ...]
    """Those of `function`; without one, a Value and its axis."""

    def __new__(cls, number: int, function: Callable[..., Any] | None, *operands: Any) -> Size:
        size = super().__new__(cls, number)
        size.function, size.operands = function, operands
        return size

    def __reduce__(self) -> tuple[Any, ...]:
        return int, (int(self),)

    def __neg__(self) -> Size:
        return Size(-int(self), operator.neg, self)

    def measured(self) -> Iterator[Value]:
        for operand in self.operands:
            if isinstance(operand, Value):
                yield operand.current
            elif isinstance(operand, Size):
                yield from operand.measured()


def _with_formula(function: Callable[[int, int], int], reflected: bool) -> Callable[[Size, Any], Any]:
    def apply(size: Size, other: Any) -> Any:
        if not isinstance(other, int):
            return NotImplemented
        left, right = (other, size) if reflected else (size, other)
        return Size(function(int(left), int(right)), function, left, right)

    return apply


for _name in ("add", "sub", "mul", "floordiv", "mod"):
    setattr(Size, f"__{_name}__", _with_formula(getattr(operator, _name), False))
    setattr(Size, f"__r{_name}__", _with_formula(getattr(operator, _name), True))


Comparison = tuple[Any, str, Any, bool, str]
"""Two sizes around the name of an operator, the outcome for the example, and the user's file and line."""
OPEN_SCOPES: ContextVar[list[Scope]] = ContextVar("OPEN_SCOPES")
"""During a trace: the modules that are running, the innermost last."""


def _noted(name: str) -> Callable[[Size, Any], Any]:
    def compare(size: Size, other: Any) -> Any:
        outcome, scopes, frame = getattr(int, f"__{name}__")(size, other), OPEN_SCOPES.get([]), sys._getframe(1)
        forward = getattr(type(scopes[-1].module).forward, "__code__", None) if scopes else None
        own = forward and forward.co_filename == frame.f_code.co_filename and is_users(scopes[-1].module)
        if own and outcome is not NotImplemented:
            scopes[-1].comparisons.append((size, name, other, outcome, f"{frame.f_code.co_filename}:{frame.f_lineno}"))
        return outcome

    return compare


for _name in ("lt", "le", "gt", "ge", "eq", "ne"):
    setattr(Size, f"__{_name}__", _noted(_name))


def is_users(module: nn.Module) -> bool:
    return not (type(module).forward.__module__ or "").startswith(("torch.", "lnnkb.")) and not isinstance(
        module, fx.GraphModule
    )


def mapped(structure: Any, change: Callable[[Any], Any]) -> Any:
    """A copy of nested tuples, lists, dicts and slices, with `change` applied to everything else."""
    if isinstance(structure, tuple | list):
        items = [mapped(item, change) for item in structure]
        if hasattr(structure, "_fields"):
            return type(structure)(*items)
        return items if isinstance(structure, list) else tuple(items)
    if isinstance(structure, dict):
        entries = {key: mapped(item, change) for key, item in structure.items()}
        return OrderedDict(entries) if type(structure) is OrderedDict else entries
    if isinstance(structure, slice):
        return slice(*mapped((structure.start, structure.stop, structure.step), change))
    return change(structure)


def leaves(structure: Any) -> list[Any]:
    found: list[Any] = []
    mapped(structure, found.append)
    return found


def values_in(structure: Any) -> list[Value]:
    return [leaf.current for leaf in leaves(structure) if isinstance(leaf, Value)]


def measured_in(structure: Any) -> list[Value]:
    return [value for leaf in leaves(structure) if isinstance(leaf, Size) for value in leaf.measured()]


@dataclass(eq=False)
class Scope:
    """One call of a module."""

    module: nn.Module
    path: str
    parent: Scope | None
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = field(default_factory=dict)
    result: Any = None
    source: str = ""
    obstacle: str = ""
    """Why the traced calls do not tell all that its own code does. Such a module is kept, and only its parts change."""
    untraced: bool = False
    """The obstacle also hides a part of what the module computes in eval mode."""
    dissolved: bool = False
    """Something inside has changed, so generated code makes its calls."""
    hooked: bool = False
    """A hook changes its arguments or its result."""
    draws: bool = False
    """Its own code draws a random number in Python."""
    comparisons: list[Comparison] = field(default_factory=list)
    """The tests of sizes by which its own code chose its way."""

    def obstruct(self, reason: str, *, untraced: bool = False) -> None:
        if not self.obstacle or (untraced and not self.untraced):
            self.obstacle, self.untraced = reason, untraced

    def lineage(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    @property
    def region(self) -> Scope | None:
        """The outermost module that can be written anew together with this one."""
        if self.obstacle:
            return None
        return next(scope for scope in self.lineage() if scope.parent is None or scope.parent.obstacle)


@dataclass(eq=False)
class TracedCall:
    function: Callable[..., Any] | None
    """None for what a module did out of sight."""
    name: str
    """One for all spellings of the function, and without the underscores of an operator or an in-place form."""
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    scope: Scope
    source: str = ""
    """The user's file and line."""
    result: Any = None
    in_place: bool = False
    read_again: bool = False
    """It works in place, and its result is later read by the name of its operand."""
    through_view: bool = False
    """It works in place, and its result is later read through another view of the same memory."""
    is_method: bool = False
    by_hook: bool = False
    follows_mode: bool = True
    """Its `training` argument, if it has one, is the mode of its module."""
    place: tuple[int, ...] = ()
    """Calls run in the order of their places. What replaces a call has that call's place, with one more number."""
    spelling: Spelling | None = None
    """None if no record describes it."""

    @cached_property
    def arguments(self) -> dict[str, Any]:
        return bind_accepted(self.spelling, self.args, self.kwargs)

    @property
    def window(self) -> Geometry:
        kernel = per_axis(self["kernel_size"], int(self.name[-2])) if "pool" in self.name else self["weight"].shape[2:]
        return window_for(kernel, self.arguments)

    @property
    def order(self) -> list[int]:
        """Of the axes, for any kind of transpose."""
        rank = self.x.rank
        return axis_order({"dim0": -1, "dim1": -2} if self.name == "mT" else self.arguments, rank)

    def __getitem__(self, parameter: str) -> Any:
        """An argument by its name in the layer's record, or its default."""
        argument = self.arguments[parameter]
        return mapped(argument, lambda leaf: leaf.current if isinstance(leaf, Value) else leaf)

    @property
    def operands(self) -> list[Value]:
        return values_in((self.args, self.kwargs))

    @property
    def outputs(self) -> list[Value]:
        return [leaf for leaf in leaves(self.result) if isinstance(leaf, Value)]

    @property
    def x(self) -> Value:
        return self.operands[0]

    @property
    def y(self) -> Value:
        return self.outputs[0]

    @property
    def module(self) -> nn.Module | None:
        """The module whose own code makes the call; None for generated code and for a hook."""
        return None if self.scope.dissolved or self.by_hook else self.scope.module

    @property
    def layer(self) -> nn.Module | None:
        """That module, if its class is one of PyTorch's own. Linger goes by the exact class."""
        return self.module if getattr(nn, type(self.module).__name__, None) is type(self.module) else None


def layer_kind(kind: type) -> str:
    """The layer of PyTorch that a class is or derives from, such as `nn.Conv2d`; empty if there is none."""
    layers = (base for base in kind.__mro__ if getattr(nn, base.__name__, None) is base and base is not nn.Module)
    return next((f"nn.{base.__name__}" for base in layers), "")


class Program:
    def __init__(self, calls: list[TracedCall], scopes: list[Scope], spelling: Callable[..., Spelling | None]) -> None:
        """`spelling` gives the record of the first of some names."""
        self.root, self.scopes, self.spelling = scopes[0], list[Scope](), spelling
        self.shared_layers: dict[int, nn.Module] = {}
        """What stands for a cell that is called several times, by the id of its weights."""
        self.readers: dict[Value, list[TracedCall | None]] = {value: [None] for value in self.outputs}
        """Of each value that is read. None stands for the caller of the model."""
        self._calls: set[TracedCall] = set()
        self.insert(calls, scopes)

    def __contains__(self, call: TracedCall) -> bool:
        return call in self._calls

    @property
    def calls(self) -> list[TracedCall]:
        return sorted(self._calls, key=lambda call: call.place)

    @property
    def inputs(self) -> list[Value]:
        return [leaf for leaf in leaves(self.root.args) if isinstance(leaf, Value)]

    @property
    def outputs(self) -> list[Value]:
        return values_in(self.root.result)

    def insert(
        self, calls: list[TracedCall], scopes: list[Scope], replaced: Iterable[tuple[Value, Value]] = ()
    ) -> None:
        """Of each pair in `replaced`, the second value takes the place of the first."""
        for old, new in replaced:
            old.replacement = new
            if old in self.readers:
                self.readers.setdefault(new, []).extend(self.readers.pop(old))
        for call in calls:
            for value in call.operands:
                self.readers.setdefault(value, []).append(call)
        self._calls.update(calls)
        self.scopes += scopes

    def remove(self, calls: list[TracedCall]) -> None:
        self._calls.difference_update(calls)
        for call in calls:
            for value in call.operands:
                self.readers[value].remove(call)
                if not self.readers[value]:
                    del self.readers[value]
