"""What one forward pass in eval mode does not show of a module: its state, and what it does in training.

Generated code repeats that one pass. A module for which this is not enough gets an obstacle, and keeps its own code.
"""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import nn

from lnnkb.torch.comparing import moved, within_rounding
from lnnkb.torch.copying import copy_of
from lnnkb.torch.program import Program, Scope, TracedCall, Value, is_users, leaves, mapped

Attributes = dict[tuple[nn.Module, str], tuple[Any, ...]]
_EVERY_MODULE_HAS = frozenset(vars(nn.Module()))
_MODE_ARGUMENTS = ("training", "train", "use_input_stats")


@contextmanager
def seeded() -> Iterator[None]:
    """The same random numbers each time, and afterwards the caller's own again."""
    python, numpy = random.getstate(), np.random.get_state()
    try:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(0)
            random.seed(0)
            np.random.seed(0)
            yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)


def attributes_of(model: nn.Module) -> Attributes:
    """What the user's modules hold, down to the items of lists and dicts."""
    return {
        (module, name): tuple(leaves(list(kept) if isinstance(kept, deque) else kept))
        for module in filter(is_users, model.modules())
        for name, kept in {**vars(module), **module._buffers}.items()
        if name not in _EVERY_MODULE_HAS
    }


def changed(before: Attributes, after: Attributes) -> list[tuple[nn.Module, str]]:
    def is_same(one: Any, other: Any) -> bool:
        return one is other or (isinstance(one, int | float | str) and type(one) is type(other) and one == other)

    return [
        key
        for key, now in after.items()
        if key not in before or len(before[key]) != len(now) or not all(map(is_same, before[key], now))
    ]


def find_state(program: Program, before: Attributes, arguments: tuple[Any, ...]) -> None:
    """Call it just after the trace. An attribute that the pass wrote is a state if later calls depend on it."""
    model = program.root.module
    if not (written := changed(before, first := attributes_of(model))):
        return
    wanted = [value.example.clone() for value in program.outputs]
    try:
        with torch.no_grad(), seeded():
            model(*moved(arguments))
            again = leaves(model(*moved(arguments, 0.0)))
        repeats = within_rounding(wanted, [leaf for leaf in again if isinstance(leaf, torch.Tensor)])
    except Exception:  # whatever the user's code raises on a second call
        repeats = False
    rewritten, scopes = set(changed(first, last := attributes_of(model))), _by_module(program)
    for module, name in written:
        # A counter or a growing list may show in the results only many calls later.
        held = first[module, name]
        counts = len(held) != len(last.get((module, name), held)) or not any(map(torch.is_tensor, held))
        for scope in scopes.get(module, [program.root]):
            if (counts and (module, name) in rewritten) or not repeats:
                scope.obstruct(f"it keeps {name} from call to call, a state that no export keeps", untraced=True)
            elif any(isinstance(leaf, torch.Tensor) and leaf.grad_fn for leaf in held):
                scope.obstruct(f"it stores a result in {name}, which other code may read")


def find_needed_hooks(program: Program, model: nn.Module, arguments: tuple[Any, ...]) -> None:
    """A hook that returns nothing counts too if the outputs depend on it, as when it collects features."""
    watched = [scope for scope in program.scopes if scope.module._forward_hooks and not is_users(scope.module)]
    if not (watched := [scope for scope in watched if not scope.hooked]):
        return
    results, own = [], copy_of(model).cpu().eval()
    try:
        with torch.no_grad(), seeded():
            own(*moved(arguments))
            bare = copy_of(own)
            for scope in watched:
                bare.get_submodule(scope.path)._forward_hooks.clear()
            for module in (own, bare):
                results.append([leaf for leaf in leaves(module(*moved(arguments, 0.0))) if torch.is_tensor(leaf)])
    except Exception:  # whatever the user's code raises without its hooks
        results = []
    for scope in () if results and within_rounding(*results) else watched:
        scope.hooked = True
        scope.obstruct("its hook keeps a result that other code reads")


def find_other_training(program: Program, training: Program | None) -> None:
    """`training` is the trace with the user's modules in training mode; None if the example does not run so."""
    steps, trained = _steps(program), _steps(training) if training else {}
    drawing = {scope.path for scope in (training.scopes if training else ()) if scope.draws or scope.untraced}
    for scope in (scope for scope in program.scopes if is_users(scope.module)):
        own, other = steps.get(scope.path, []), trained.get(scope.path, [])
        if type(scope.module).train is not nn.Module.train:
            scope.obstruct("it has a train() method of its own")
        elif not training:
            scope.obstruct("the example does not run in training mode, where it may do something else")
        elif scope.path in drawing or list(map(_summary, own)) != list(map(_summary, other)):
            scope.obstruct("it does something else in training mode")
    for path, own in steps.items():
        for step, twin in zip(own, trained.get(path, ()), strict=False):
            if isinstance(step, TracedCall) and isinstance(twin, TracedCall) and is_users(step.scope.module):
                step.follows_mode = any(step.arguments.get(key) != twin.arguments.get(key) for key in _MODE_ARGUMENTS)


def _by_module(program: Program) -> dict[nn.Module, list[Scope]]:
    scopes: dict[nn.Module, list[Scope]] = {}
    for scope in program.scopes:
        scopes.setdefault(scope.module, []).append(scope)
    return scopes


def _steps(program: Program) -> dict[str, list[TracedCall | Scope]]:
    """By a module's path: the calls of its own code, the modules that it calls, and its own calls."""
    steps: dict[str, list[TracedCall | Scope]] = {}
    for call in program.calls:
        steps.setdefault(call.scope.path, []).append(call)
    for scope in program.scopes:
        for path in (scope.path, *([scope.parent.path] if scope.parent else [])):
            steps.setdefault(path, []).append(scope)
    return steps


def _summary(step: TracedCall | Scope) -> str:
    if isinstance(step, Scope):
        return f"{step.path} {len(leaves(step.result))}"
    given = {name: argument for name, argument in step.arguments.items() if name not in _MODE_ARGUMENTS}
    return f"{step.name} {mapped(given, lambda leaf: leaf.shape if isinstance(leaf, Value) else leaf)}"
