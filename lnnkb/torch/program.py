"""A forward pass as the list of PyTorch calls that it made, each with its module and its line of source."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import torch
from torch import nn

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


def mapped(structure: Any, change: Callable[[Any], Any]) -> Any:
    """A copy of nested tuples, lists, dicts and slices, with `change` applied to everything else."""
    if isinstance(structure, tuple | list):
        items = [mapped(item, change) for item in structure]
        if hasattr(structure, "_fields"):
            return type(structure)(*items)
        return items if isinstance(structure, list) else tuple(items)
    if isinstance(structure, dict):
        return {key: mapped(item, change) for key, item in structure.items()}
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
    dissolved: bool = False
    """Something inside has changed, so generated code makes its calls."""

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
    is_method: bool = False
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
        """The module whose own code makes the call; None for generated code."""
        return None if self.scope.dissolved else self.scope.module

    @property
    def layer(self) -> nn.Module | None:
        """That module, if its class is one of PyTorch's own. Linger goes by the exact class."""
        return self.module if getattr(nn, type(self.module).__name__, None) is type(self.module) else None


@cache
def layer_kind(kind: type) -> str:
    """The layer of PyTorch that a class is or derives from, such as `nn.Conv2d`; empty if there is none."""
    layers = (base for base in kind.__mro__ if getattr(nn, base.__name__, None) is base and base is not nn.Module)
    return next((f"nn.{base.__name__}" for base in layers), "")


@dataclass(eq=False)
class Program:
    root: Scope
    calls: list[TracedCall]
    scopes: list[Scope]
    spelling: Callable[..., Spelling | None]
    """Gives the record of the first of some names."""
    shared_layers: dict[int, nn.Module] = field(default_factory=dict)
    """What stands for a cell that is called several times, by the id of its weights."""

    @property
    def inputs(self) -> list[Value]:
        return [leaf for leaf in leaves(self.root.args) if isinstance(leaf, Value)]

    @property
    def outputs(self) -> list[Value]:
        return values_in(self.root.result)

    def insert(self, at: int, calls: list[TracedCall], scopes: list[Scope]) -> None:
        """Call it once the values that these calls replace know of that."""
        self.calls[at:at] = calls
        self.scopes += scopes
        vars(self).pop("readers", None)

    def remove(self, calls: list[TracedCall]) -> None:
        gone = set(calls)
        self.calls = [call for call in self.calls if call not in gone]
        vars(self).pop("readers", None)

    @cached_property
    def readers(self) -> dict[Value, list[TracedCall | None]]:
        """Of each value that is read. None stands for the caller of the model."""
        readers: dict[Value, list[TracedCall | None]] = {}
        for call in self.calls:
            for value in call.operands:
                readers.setdefault(value, []).append(call)
        for value in self.outputs:
            readers.setdefault(value, []).append(None)
        return readers
