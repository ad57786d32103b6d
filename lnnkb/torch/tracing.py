"""Running a module on an example, and recording what it calls. Branches on sizes go the way that the example takes."""

from __future__ import annotations

import copy
import inspect
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from lnnkb.api import bundled_matrix
from lnnkb.calls.names import Spelling, spelling_of
from lnnkb.errors import ModelError, UsageError
from lnnkb.records.matrix import Matrix
from lnnkb.torch.program import Program, Scope, Size, TracedCall, Value, leaves, mapped, values_in
from lnnkb.torch.versions import Unstated, every_call_shown

Example = torch.Tensor | Sequence[Any]

_NOT_THE_USERS = (str(Path(torch.__file__).parent / "_")[:-1], str(Path(__file__).parent / "_")[:-1], "<eval_with_key>")
_READS_VALUES = {"bool", "int", "float", "index", "item", "tolist", "numpy", "array", "equal", "allclose", "contains"}
_READS_ONLY_SHAPE = {"zeros_like", "ones_like", "full_like", "empty_like", "new_zeros", "new_ones", "new_full"}
_ALWAYS_KEPT = ("dropout", "contiguous", "view", "reshape", "flatten", "squeeze", "expand")
"""These may return their argument for the example, and something else in training or at other sizes."""
_OPERATORS = {"truediv": "div", "itruediv": "div", "idiv": "div", "rtruediv": "rdiv", "isub": "sub"}
_OPERATORS |= {f"{form}{name}": name for form in "ir" for name in ("add", "mul")}
_PLAIN = (Value, int, float, str, type(None))


def trace(model: nn.Module, example: Example, matrix: Matrix) -> Program:
    """Works on a copy of the model, in eval mode and on the CPU."""
    own = copy_of(model).cpu().eval()
    tracer = Tracer(partial(spelling_of, matrix if matrix.layers else bundled_matrix()))
    arguments = mapped(as_arguments(example), tracer.input)
    try:
        with tracer.recording({"": own}):
            own(*arguments)
    except Exception as error:
        place = next((scope.path for scope in reversed(tracer.scopes) if scope.result is None), "")
        cause = f"{type(error).__name__}: {error}"
        raise ModelError(f"the model does not run on the example{place and f', in {place}'}: {cause}") from error
    program = Program(tracer.scopes[0], tracer.calls, tracer.scopes, tracer.spelling)
    if not any(not value.constant for value in program.outputs):
        raise ModelError("the model returns no tensor that depends on the example, alone or in tuples, lists or dicts")
    _name_inputs(program)
    _find_obstacles(program)
    return program


def as_arguments(example: Example) -> tuple[Any, ...]:
    arguments = tuple(example) if isinstance(example, tuple | list) else (example,)
    if not any(isinstance(leaf, torch.Tensor) for leaf in leaves(arguments)):
        raise UsageError(f"the example must be a tensor or a tuple of tensors, not {type(example).__name__}")
    return arguments


def copy_of(model: nn.Module) -> nn.Module:
    if not isinstance(model, nn.Module):
        raise UsageError(f"the model must be a torch.nn.Module, not {type(model).__name__}; lnnkb.check takes ONNX")
    if isinstance(model, torch.jit.ScriptModule):
        raise UsageError("a TorchScript module hides its calls, from Linger too; pass the module it was made from")
    if any(type(module).__module__.partition(".")[0] == "linger" for module in model.modules()):
        raise UsageError("the model has been through Linger; pass it before trace_layers and init, or check its export")
    # A weight that a hook computes, as weight_norm does, is no leaf, and deepcopy refuses those.
    computed = [kept for module in model.modules() for kept in vars(module).values() if isinstance(kept, torch.Tensor)]
    try:
        return copy.deepcopy(model, {id(kept): kept.detach().clone() for kept in computed if not kept.is_leaf})
    except Exception as error:
        raise ModelError(f"the model cannot be copied, which keeps yours unchanged: {error}") from error


def consults_mode(module: nn.Module) -> bool:
    """Whether the user's own forward method reads `self.training`."""
    code = getattr(type(module).forward, "__code__", None)
    return code is not None and "training" in code.co_names and not type(module).__module__.startswith("torch.")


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
        self._known: dict[int, tuple[Value, torch.Tensor, int]] = {}
        """By the tensor's id: its value, the tensor so that the id stays taken, and its version."""
        self._held: dict[Scope, dict[str, torch.Tensor]] = {}
        self._stored: dict[int, str] = {}

    def input(self, tensor: Any, value: Value | None = None) -> Any:
        """A tensor to pass to the traced code, for the example's own or for a value of an earlier trace."""
        if not isinstance(tensor, torch.Tensor):
            return tensor
        own = tensor.detach().cpu().clone()
        if own.is_floating_point() and not (value and value.constant):
            own = own.requires_grad_().clone()  # gradients show a dependence that took a way out of sight
        self._remember(own, value or Value(own.detach()))
        return own

    @contextmanager
    def recording(self, models: Mapping[str, nn.Module]) -> Iterator[None]:
        """`models` holds, by their paths, the modules that may be called."""
        handles = []
        for path, module in (pair for root, model in models.items() for pair in model.named_modules(prefix=root)):
            for name, kept in _tensors_of(module):
                self._stored.setdefault(id(kept), f"{path}.{name}".lstrip("."))
            if not isinstance(module, torch.jit.ScriptModule) and module not in self._paths:
                self._paths[module] = path
                handles.append(module.register_forward_pre_hook(self._enter, prepend=True, with_kwargs=True))
                handles.append(module.register_forward_hook(self._leave))
        try:
            with (
                torch.random.fork_rng(devices=[]),
                torch.enable_grad(),
                every_call_shown(),
                warnings.catch_warnings(),
                self,
            ):
                warnings.simplefilter("ignore")
                yield
        finally:
            for handle in handles:
                handle.remove()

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
        call = TracedCall(func, name, self.described(args), self.described(kwargs), self._open[-1])
        target = args[0] if args and isinstance(args[0], torch.Tensor) else None
        version = None if target is None else target._version
        result = func(*args, **kwargs)
        call.in_place = target is not None and target._version != version
        call.is_method = _is_method(func, spelled)
        # `float(x)` and `x.float()` come by the same name.
        reads_values = name in _READS_VALUES and not isinstance(result, torch.Tensor)
        if reads_values and not all(value.constant for value in call.operands):
            self._obstruct(call.scope, "it reads a tensor's values into Python, as an `if` on them does")
        elif call.in_place or any(isinstance(leaf, torch.Tensor) for leaf in leaves(result)):
            return self._record(call, target, result)
        return result

    def _record(self, call: TracedCall, target: torch.Tensor | None, result: Any) -> Any:
        if result is target and target is not None and not call.in_place:
            if not any(word in call.name for word in _ALWAYS_KEPT):
                return result
            result = target.view_as(target)
        if call.in_place and call.x.constant and call.x.name:
            self._obstruct(call.scope, f"it writes to {call.x.name}, a state that no export keeps")
        constant = call.name in _READS_ONLY_SHAPE or all(value.constant for value in call.operands)

        def produced(leaf: Any) -> Any:
            if isinstance(leaf, torch.Tensor):
                held = leaf.detach().clone() if constant else leaf.detach()  # `+=` may overwrite a constant
                return self._remember(leaf, Value(held, constant, producer=call))
            return leaf

        call.result = mapped(target if call.in_place else result, produced)
        call.source, spaces = self._source or _users_line(), ["Tensor"] if call.is_method else ["torch", "F"]
        spaces = spaces[::-1] if call.function is getattr(nn.functional, call.name, None) else spaces
        call.spelling = self.spelling(
            *(name % (space, call.name) for name in ("%s.%s", "%s.__%s__") for space in spaces)
        )
        call.name = call.spelling.function if call.spelling else call.name
        call.place = (len(self.calls),)
        self.calls.append(call)
        return result

    def _measure(self, tensor: torch.Tensor, answer: Any, name: str, axes: tuple[Any, ...]) -> Any:
        value = self._value(tensor)
        if value.producer is None and value.constant:
            return answer
        sizes = [Size(size, None, value, axis) for axis, size in enumerate(tensor.shape)]
        if name != "numel":
            return sizes[axes[0]] if axes else torch.Size(sizes)
        count = 1
        for size in sizes:
            count = count * size
        return count

    def _remember(self, tensor: torch.Tensor, value: Value) -> Value:
        self._known[id(tensor)] = value, tensor, tensor._version
        return value

    def _value(self, tensor: torch.Tensor) -> Value:
        if id(tensor) in self._known:
            value, _, version = self._known[id(tensor)]
            if version != tensor._version and not value.constant:
                for scope in (self._open[-1:] or self.scopes[:1]) + [c.scope for c in self.calls if c.in_place][-1:]:
                    self._obstruct(scope, "it changes a tensor in place, and reads it through another view")
                self._remember(tensor, value)
            return value
        if tensor.grad_fn is None or id(tensor) in self._stored:
            return self._remember(tensor, Value(tensor, True, self._stored.get(id(tensor), "")))
        scope = self._open[-1]
        self._obstruct(scope, "it computes a tensor out of Python's sight, as TorchScript does")
        self.calls.append(call := TracedCall(None, "unseen", (), {}, scope, _users_line(), place=(len(self.calls),)))
        call.result = Value(tensor.detach(), producer=call)
        return self._remember(tensor, call.result)

    def _obstruct(self, scope: Scope, reason: str) -> None:
        if not scope.obstacle:
            scope.obstacle, scope.source = reason, _users_line() or scope.source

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
            self._held[scope] = {name: kept for name, kept in _tensors_of(module) if id(kept) not in self._known}
            self.scopes.append(scope)
            self._open.append(scope)

    def _leave(self, module: nn.Module, args: tuple[Any, ...], result: Any) -> Any:
        with self._pause():
            scope = self._open[-1]
            if args and result is args[0] and isinstance(result, torch.Tensor) and consults_mode(module):
                # It does nothing in eval mode, as stochastic depth does, and must stay for training.
                result = self._record(TracedCall(None, "dropout", self.described(args[:1]), {}, scope), result, result)
            now = dict(_tensors_of(module))
            for name, before in self._held.pop(scope).items():
                after = now.get(name, before)
                if after is not before and id(before) in self._known and not self._value(after).constant:
                    self._obstruct(scope, f"it keeps {name} from call to call, a state that no export keeps")
            scope.result = self.described(result)
            self._open.pop()
            return result


def _is_method(function: Callable[..., Any], spelled: str) -> bool:
    owner = getattr(function, "__qualname__", "").partition(".")[0]
    return function.__name__ == "__get__" or (
        hasattr(torch.Tensor, spelled) and owner.endswith(("Tensor", "TensorBase"))
    )


def _tensors_of(module: nn.Module) -> Iterator[tuple[str, torch.Tensor]]:
    for name, kept in {**vars(module), **module._buffers, **module._parameters}.items():
        if isinstance(kept, torch.Tensor):
            yield name, kept


def _users_line() -> str:
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_code is not trace.__code__:
        if not frame.f_code.co_filename.startswith(_NOT_THE_USERS):
            return f"{frame.f_code.co_filename}:{frame.f_lineno}"
        frame = frame.f_back
    return ""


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
            scope.obstacle = "it is called several times by a module that is kept"
        elif not all(isinstance(leaf, _PLAIN) for leaf in leaves((scope.args, scope.kwargs, scope.result))):
            scope.obstacle = "it takes or returns other objects than tensors and numbers"
