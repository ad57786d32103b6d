"""Running a module on an example, and recording what it calls. Branches on sizes go the way that the example takes."""

from __future__ import annotations

import inspect
import random
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from lnnkb.api import bundled_matrix
from lnnkb.calls.names import Spelling, spelling_of
from lnnkb.errors import ModelError, UsageError
from lnnkb.records.matrix import Matrix
from lnnkb.torch.aliases import Alias, Untraceable
from lnnkb.torch.behaviour import attributes_of, find_needed_hooks, find_other_training, find_state, seeded
from lnnkb.torch.copying import copy_of
from lnnkb.torch.program import (
    OPEN_SCOPES,
    Program,
    Scope,
    Size,
    TracedCall,
    Value,
    is_users,
    leaves,
    mapped,
    values_in,
)
from lnnkb.torch.versions import Unstated, every_call_shown

__all__ = ["Example", "Tracer", "as_arguments", "copy_of", "parameter_names", "trace"]

Example = torch.Tensor | Sequence[Any]

_NOT_THE_USERS = (str(Path(torch.__file__).parent / "_")[:-1], str(Path(__file__).parent / "_")[:-1], "<eval_with_key>")
_READS_VALUES = {"bool", "int", "float", "index", "item", "tolist", "numpy", "array", "equal", "allclose", "contains"}
_READS_ONLY_SHAPE = {"zeros_like", "ones_like", "full_like", "empty_like", "new_zeros", "new_ones", "new_full"}
_ALWAYS_KEPT = ("dropout", "contiguous", "view", "reshape", "flatten", "squeeze", "expand")
"""These may return their argument for the example, and something else in training or at other sizes."""
_CASTS = ("to", "float", "type", "type_as", "cpu")
"""These too, and Linger does not export them on a quantized tensor."""
_OPERATORS = {"truediv": "div", "itruediv": "div", "idiv": "div", "rtruediv": "rdiv", "isub": "sub"}
_OPERATORS |= {f"{form}{name}": name for form in "ir" for name in ("add", "mul")}
_APPLY = torch.autograd.Function.apply.__code__
_PLAIN = (Value, int, float, str, type(None))


def trace(model: nn.Module, example: Example, matrix: Matrix, *, to_rewrite: bool = False) -> Program:
    """Works on a copy of the model, in eval mode and on the CPU. `to_rewrite` also looks at its training mode."""
    own, arguments = copy_of(model).cpu().eval(), as_arguments(example)
    spelling, before = partial(spelling_of, matrix if matrix.layers else bundled_matrix()), attributes_of(own)
    program = _record(own, arguments, Tracer(spelling))
    find_state(program, before, arguments)
    find_needed_hooks(program, model, arguments)
    if to_rewrite:
        own, training = copy_of(model).cpu().eval(), None
        # PyTorch's own layers are known, and a batch norm would refuse to train on one sample.
        for module in filter(is_users, own.modules()):
            module.training = not isinstance(module, nn.modules.batchnorm._BatchNorm)
        with suppress(ModelError):
            training = _record(own, arguments, Tracer(spelling))
        find_other_training(program, training)
    _name_inputs(program)
    _find_obstacles(program)
    return program


def _record(own: nn.Module, example: tuple[Any, ...], tracer: Tracer) -> Program:
    arguments = mapped(example, tracer.input)
    try:
        with seeded(), tracer.recording({"": own}):
            own(*arguments)
    except Exception as error:
        place = next((scope.path for scope in reversed(tracer.scopes) if scope.result is None), "")
        cause = f"{type(error).__name__}: {error}"
        raise ModelError(f"the model does not run on the example{place and f', in {place}'}: {cause}") from error
    program = Program(tracer.calls, tracer.scopes, tracer.spelling)
    if not any(not value.constant for value in program.outputs):
        raise ModelError("the model returns no tensor that depends on the example, alone or in tuples, lists or dicts")
    return program


def as_arguments(example: Example) -> tuple[Any, ...]:
    arguments = tuple(example) if isinstance(example, tuple | list) else (example,)
    if not any(isinstance(leaf, torch.Tensor) for leaf in leaves(arguments)):
        raise UsageError(f"the example must be a tensor or a tuple of tensors, not {type(example).__name__}")
    return arguments


@dataclass
class _Entry:
    """What is kept while a module runs."""

    has_gradients: bool
    random_state: Any
    in_hook: bool
    result: list[Any] | None = None
    """Before its hooks."""


class Tracer(TorchFunctionMode):
    def __init__(self, spelling: Callable[..., Spelling | None], scope: Scope | None = None, source: str = "") -> None:
        """With a `scope` and a `source`, the calls count as made there."""
        super().__init__()
        self.spelling = spelling
        self.calls: list[TracedCall] = []
        self.scopes: list[Scope] = []
        self._open = [scope] if scope else []
        self._source, self._paused = source, False
        self._paths: dict[nn.Module, str] = {}
        self._known: dict[int, Alias] = {}
        """By the tensor's id."""
        self._entered: dict[Scope, _Entry] = {}
        self._stored: dict[int, str] = {}

    def input(self, tensor: Any, value: Value | None = None) -> Any:
        """A tensor to pass to the traced code, for the example's own or for a value of an earlier trace."""
        if not isinstance(tensor, torch.Tensor):
            return tensor
        own = tensor.detach().cpu().clone()
        if own.is_floating_point() and (not (value and value.constant) or tensor.requires_grad):
            own = own.requires_grad_().clone()  # gradients show a dependence that took a way out of sight
        self._remember(own, value or Value(own.detach()))
        return own

    @contextmanager
    def recording(self, models: Mapping[str, nn.Module]) -> Iterator[None]:
        """`models` holds, by their paths, the modules that may be called."""
        with ExitStack() as stack:
            for path, module in (pair for root, model in models.items() for pair in model.named_modules(prefix=root)):
                for name, kept in _tensors_of(module):
                    self._stored.setdefault(id(kept), f"{path}.{name}".lstrip("."))
                if not isinstance(module, torch.jit.ScriptModule) and module not in self._paths:
                    self._paths[module] = path
                    self._watch(module, stack)
            stack.callback(OPEN_SCOPES.reset, OPEN_SCOPES.set(self._open))
            with (
                torch.random.fork_rng(devices=[]),
                torch.enable_grad(),
                every_call_shown(),
                warnings.catch_warnings(),
                self,
            ):
                warnings.simplefilter("ignore")
                yield

    def _watch(self, module: nn.Module, stack: ExitStack) -> None:
        if module._forward_pre_hooks or module._forward_hooks:
            stack.enter_context(module.register_forward_pre_hook(self._after_hooks, with_kwargs=True))
            stack.enter_context(module.register_forward_hook(self._before_hooks, prepend=True))
        stack.enter_context(module.register_forward_pre_hook(self._enter, prepend=True, with_kwargs=True))
        stack.enter_context(module.register_forward_hook(self._leave))
        # Python turns whatever `__len__` returns into a plain number, so the user's file gets another `len`.
        names = getattr(inspect.unwrap(type(module).forward), "__globals__", {"len": len})
        if is_users(module) and "len" not in names:
            names["len"] = _length
            stack.callback(names.pop, "len")

    def described(self, structure: Any) -> Any:
        """With a Value in place of each tensor."""
        return mapped(structure, lambda leaf: self._value(leaf) if isinstance(leaf, torch.Tensor) else leaf)

    def __torch_function__(self, func: Any, types: Any, args: tuple[Any, ...] = (), kwargs: Any = None) -> Any:
        kwargs = {key: given for key, given in (kwargs or {}).items() if not isinstance(given, Unstated)}
        if self._paused or not self._open:
            return func(*args, **kwargs)
        spelled = getattr(func, "__name__", "")
        spelled = func.__self__.__name__ if spelled == "__get__" else spelled
        name = _OPERATORS.get(spelled.strip("_"), spelled.strip("_"))
        if name in ("size", "shape", "numel") and args:
            return self._measure(args[0], func(*args, **kwargs), name, (*args[1:], *kwargs.values()))
        target = args[0] if args and isinstance(args[0], torch.Tensor) else None
        version = None if target is None else self._alias(target).tensor._version
        result = func(*args, **kwargs)
        in_place = target is not None and target._version != version
        gives_tensor = any(isinstance(leaf, torch.Tensor) for leaf in leaves(result))
        # `float(x)` and `x.float()` come by the same name.
        if not (in_place or gives_tensor or name in _READS_VALUES):
            return result
        call = TracedCall(func, name, self.described(args), self.described(kwargs), self._open[-1], in_place=in_place)
        call.is_method = _is_method(func, spelled)
        if not (in_place or gives_tensor):
            if not all(value.constant for value in call.operands):
                self._obstruct(call.scope, "it reads a tensor's values into Python, as an `if` on them does")
            return result
        if name == "setitem" and _is_same_memory(args[0][args[1]], args[2]):  # as at the end of `x[0] += 1`
            return result
        return self._record(call, target, result)

    def _record(self, call: TracedCall, target: torch.Tensor | None, result: Any) -> Any:
        """Where PyTorch gives the operand itself, the traced code gets another object, as it would from Linger."""
        operand, is_operand = None if target is None else self._alias(target), result is target
        if operand and is_operand:
            if not (call.in_place or any(word in call.name for word in _ALWAYS_KEPT) or call.name in _CASTS):
                return result
            result = operand.tensor[...]
        written = call.in_place and operand
        tensors = self._append(call, target if written and not is_operand else result)
        for part, (tensor, value) in enumerate(zip(tensors, call.outputs, strict=True)):
            if operand and is_operand:
                self._known[id(tensor)] = Alias(tensor, value, operand)
            elif not written:
                shares = target is not None and (_is_view_of(tensor, target) or call.name in ("detach", "data"))
                self._known[id(tensor)] = Alias(tensor, value, *((operand, call, part) if shares else ()))
        if written:
            self._known[id(tensors[0])].note_write(call)
            if written.stored_as:
                self._obstruct(call.scope, f"it writes to {written.stored_as}, a state that no export keeps")
        return result

    def _append(self, call: TracedCall, result: Any) -> list[torch.Tensor]:
        constant = call.name in _READS_ONLY_SHAPE or all(value.constant for value in call.operands)

        def produced(leaf: Any) -> Any:
            if not isinstance(leaf, torch.Tensor):
                return leaf
            held = leaf.detach().clone() if constant else leaf.detach()  # `+=` may overwrite a constant
            return Value(held.requires_grad_(constant and leaf.requires_grad), constant, producer=call)

        call.result = mapped(result, produced)
        call.source, spaces = self._source or _users_line(), ["Tensor"] if call.is_method else ["torch", "F"]
        spaces = spaces[::-1] if call.function is getattr(nn.functional, call.name, None) else spaces
        call.spelling = self.spelling(
            *(name % (space, call.name) for name in ("%s.%s", "%s.__%s__") for space in spaces)
        )
        call.name = call.spelling.function if call.spelling else call.name
        call.place = (len(self.calls),)
        self.calls.append(call)
        if entry := self._entered.get(call.scope):
            call.by_hook = entry.in_hook
            self._note_gradients(call.scope, entry)
        return [leaf for leaf in leaves(result) if isinstance(leaf, torch.Tensor)]

    def _emit(self, function: Any, name: str, args: tuple[Any, ...], kwargs: dict[str, Any], result: Any) -> TracedCall:
        call = TracedCall(function, name, args, kwargs, self._open[-1], in_place=name == "setitem")
        call.is_method = _is_method(function, function.__name__)
        self._append(call, result)
        return call

    def _note_gradients(self, scope: Scope, entry: _Entry) -> None:
        if entry.has_gradients != torch.is_grad_enabled() and is_users(scope.module):
            if any(frame.f_code is _APPLY for frame in _frames()):
                self._obstruct(scope, "it calls an autograd function of its own")
            scope.obstruct("it turns gradients off for a part of its work")

    def _measure(self, tensor: torch.Tensor, answer: Any, name: str, axes: tuple[Any, ...]) -> Any:
        value = self._alias(tensor).value
        if value.producer is None and value.constant:
            return answer
        sizes = [Size(size, None, value, axis) for axis, size in enumerate(tensor.shape)]
        if name != "numel":
            return sizes[axes[0]] if axes else torch.Size(sizes)
        count = 1
        for size in sizes:
            count = count * size
        return count

    def _remember(self, tensor: torch.Tensor, value: Value) -> Alias:
        alias = self._known[id(tensor)] = Alias(tensor, value)
        return alias

    def _value(self, tensor: torch.Tensor) -> Value:
        alias = self._alias(tensor)
        try:
            alias.refresh(self._emit)
        except Untraceable:
            for scope in (*self._open[-1:], alias.memory.writes[-1].scope):
                self._obstruct(scope, "it changes a tensor in place, and reads it through another view")
        return alias.value

    def _alias(self, tensor: torch.Tensor) -> Alias:
        if id(tensor) in self._known:
            return self._known[id(tensor)]
        if tensor.grad_fn is None or id(tensor) in self._stored:
            return self._remember(tensor, Value(tensor, True, self._stored.get(id(tensor), "")))
        scope = self._open[-1]
        self._obstruct(scope, "it computes a tensor out of Python's sight, as TorchScript does")
        self.calls.append(call := TracedCall(None, "unseen", (), {}, scope, _users_line(), place=(len(self.calls),)))
        call.result = Value(tensor.detach(), producer=call)
        return self._remember(tensor, call.result)

    def _obstruct(self, scope: Scope, reason: str) -> None:
        if not scope.untraced:
            scope.obstruct(reason, untraced=True)
            scope.source = _users_line() or scope.source

    @contextmanager
    def _pause(self) -> Iterator[None]:
        self._paused = True
        try:
            yield
        finally:
            self._paused = False

    def _enter(self, module: nn.Module, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        with self._pause():
            parent = self._open[-1] if self._open else None
            scope = Scope(module, self._paths[module], parent, self.described(args), self.described(kwargs))
            scope.source = self._source or _users_line()
            if parent and (outer := self._entered.get(parent)):
                self._note_gradients(parent, outer)
                parent.draws |= outer.random_state != _random_state(parent)
            has_hooks = len(module._forward_pre_hooks) > 1
            self._entered[scope] = _Entry(torch.is_grad_enabled(), _random_state(scope), has_hooks)
            self.scopes.append(scope)
            self._open.append(scope)

    def _after_hooks(self, module: nn.Module, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        with self._pause():
            scope = self._open[-1]
            scope.hooked = leaves(self.described((args, kwargs))) != leaves((scope.args, scope.kwargs))
            self._entered[scope].in_hook = False

    def _before_hooks(self, module: nn.Module, args: tuple[Any, ...], result: Any) -> None:
        with self._pause():
            entry = self._entered[self._open[-1]]
            entry.in_hook, entry.result = True, leaves(self.described(result))

    def _leave(self, module: nn.Module, args: tuple[Any, ...], result: Any) -> Any:
        with self._pause():
            scope = self._open[-1]
            if args and result is args[0] and isinstance(result, torch.Tensor) and is_users(module):
                # It does nothing in eval mode, as stochastic depth does, and must stay for training.
                result = self._record(TracedCall(None, "dropout", self.described(args[:1]), {}, scope), result, result)
            scope.result, entry = self.described(result), self._entered.pop(scope)
            scope.hooked |= entry.result is not None and entry.result != leaves(scope.result)
            scope.draws |= entry.random_state != _random_state(scope)
            watched = entry.result is not None and not scope.hooked and module._modules and is_users(module)
            if watched or module._backward_hooks:
                scope.obstruct("it has a hook, which generated code would not call")
            self._open.pop()
            if self._open and (outer := self._entered.get(self._open[-1])):
                outer.random_state = _random_state(self._open[-1])
            return result


def _is_view_of(tensor: torch.Tensor, other: torch.Tensor) -> bool:
    return tensor._base is not None and (tensor._base is other or tensor._base is other._base)


def _is_same_memory(part: torch.Tensor, other: Any) -> bool:
    return isinstance(other, torch.Tensor) and part.is_set_to(other)


def _length(sized: Any) -> int:
    return sized.shape[0] if isinstance(sized, torch.Tensor) and sized.dim() else len(sized)


def _random_state(scope: Scope) -> Any:
    """How far Python's and numpy's generators have come."""
    return is_users(scope.module) and (random.getstate()[1][-1], np.random.get_state()[2:])  # type: ignore[index]


def _is_method(function: Callable[..., Any], spelled: str) -> bool:
    owner = getattr(function, "__qualname__", "").partition(".")[0]
    return function.__name__ == "__get__" or (
        hasattr(torch.Tensor, spelled) and owner.endswith(("Tensor", "TensorBase"))
    )


def _tensors_of(module: nn.Module) -> Iterator[tuple[str, torch.Tensor]]:
    for name, kept in {**vars(module), **module._buffers, **module._parameters}.items():
        if isinstance(kept, torch.Tensor):
            yield name, kept


def _frames() -> Iterator[FrameType]:
    """From the caller's outwards, up to where the trace began."""
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_code is not _record.__code__:
        yield frame
        frame = frame.f_back


def _users_line() -> str:
    frames = (frame for frame in _frames() if not frame.f_code.co_filename.startswith(_NOT_THE_USERS))
    return next((f"{frame.f_code.co_filename}:{frame.f_lineno}" for frame in frames), "")


def parameter_names(scope: Scope) -> list[str]:
    """Of the positional arguments that the module was given."""
    parameters = inspect.signature(scope.module.forward).parameters.values()
    names = [parameter.name for parameter in parameters if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD]
    return [names[index] if index < len(names) else f"input{index}" for index in range(len(scope.args))]


def _name_inputs(program: Program) -> None:
    for name, argument in zip(parameter_names(program.root), program.root.args, strict=True):
        for index, value in enumerate(values := values_in(argument)):
            value.name = f"{name}{index}" if values[1:] else name


def _find_obstacles(program: Program) -> None:
    """Generated code can stand in for a module only if it has one call to match, with plain arguments and results."""
    calls = Counter(scope.module for scope in program.scopes)
    for scope in program.scopes:
        if scope.region is not scope:
            continue
        if calls[scope.module] > 1:
            scope.obstruct("it is called several times by a module that is kept")
        elif not all(isinstance(leaf, _PLAIN) for leaf in leaves((scope.args, scope.kwargs, scope.result))):
            scope.obstruct("it takes or returns other objects than tensors and numbers", untraced=not scope.parent)
