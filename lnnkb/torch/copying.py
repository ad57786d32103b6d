"""A copy of the user's model, on which all work is done."""

from __future__ import annotations

import copy
from types import CellType, FunctionType, ModuleType
from typing import Any

import torch
from torch import nn

from lnnkb.errors import ModelError, UsageError
from lnnkb.torch.program import leaves


def copy_of(model: nn.Module) -> nn.Module:
    if not isinstance(model, nn.Module):
        raise UsageError(f"the model must be a torch.nn.Module, not {type(model).__name__}; lnnkb.check takes ONNX")
    if isinstance(model, torch.jit.ScriptModule):
        raise UsageError("a TorchScript module hides its calls, from Linger too; pass the module it was made from")
    if any(type(module).__module__.partition(".")[0] == "linger" for module in model.modules()):
        raise UsageError("the model has been through Linger; pass it before trace_layers and init, or check its export")
    # A weight that a hook computes is no leaf, nor is a result that a module has kept, and deepcopy refuses those.
    held = (kept for module in model.modules() for name, kept in vars(module).items() if kept is not module._parameters)
    computed = (leaf for kept in held for leaf in leaves(kept) if isinstance(leaf, torch.Tensor) and not leaf.is_leaf)
    copies: dict[int, Any] = {id(tensor): tensor.detach().clone() for tensor in computed}
    # Some models keep their settings in a Python module, which the copy can share.
    values = (value for module in model.modules() for value in vars(module).values())
    copies |= {id(value): value for value in values if isinstance(value, ModuleType)}
    try:
        own = copy.deepcopy(model, copies)
    except Exception as error:
        raise ModelError(f"the model cannot be copied, which keeps yours unchanged: {error}") from error
    for hooks in (hooks for module in own.modules() for hooks in (module._forward_hooks, module._forward_pre_hooks)):
        hooks.update({key: _bound_to(copies, hook) for key, hook in hooks.items()})
    return own


def _bound_to(copies: dict[int, Any], hook: Any) -> Any:
    """A hook that was defined in a constructor holds `self`, and deepcopy leaves it with the original."""
    if not (isinstance(hook, FunctionType) and hook.__closure__):
        return hook
    cells = tuple(
        CellType(copies[id(cell.cell_contents)]) if cell != CellType() and id(cell.cell_contents) in copies else cell
        for cell in hook.__closure__
    )
    bound = FunctionType(hook.__code__, hook.__globals__, hook.__name__, hook.__defaults__, cells)
    bound.__kwdefaults__ = hook.__kwdefaults__
    return bound
