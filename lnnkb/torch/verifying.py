"""Holding an adapted module to its original: over two calls, in training mode, and at other sizes."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr
from functools import partial
from itertools import islice, product
from typing import Any

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from lnnkb.torch.behaviour import attributes_of, changed, seeded
from lnnkb.torch.comparing import moved, within_rounding
from lnnkb.torch.copying import copy_of
from lnnkb.torch.guards import FixedSize
from lnnkb.torch.program import leaves, mapped

Arguments = tuple[Any, ...]
_RATE_AT = {"lstm": 5, "gru": 5, "multi_head_attention_forward": 10, "scaled_dot_product_attention": 4}
"""Functions with a dropout inside, and the position of its rate."""
_GRADIENT_ERROR = 0.05
"""Of its norm. Rounding moves a few values across the kink of a ReLU, and their gradients then differ wholly."""
_MOST_COMBINATIONS = 27


def outputs_of(model: nn.Module, *calls: Arguments) -> list[torch.Tensor]:
    """Of a fresh copy in eval mode, for each call in turn."""
    return _run(copy_of(model).cpu().eval(), *calls)


def _run(own: nn.Module, *calls: Arguments) -> list[torch.Tensor]:
    with torch.no_grad(), seeded():
        return [tensor.clone() for arguments in calls for tensor in _tensors(own(*moved(arguments, 0.0)))]


def _tensors(structure: Any) -> list[torch.Tensor]:
    return [leaf for leaf in leaves(structure) if isinstance(leaf, torch.Tensor)]


def change_of_behaviour(original: nn.Module, adapted: nn.Module, arguments: Arguments) -> str:
    """How the two differ at the example's size, as a clause; empty if they do not."""
    calls: tuple[Arguments, ...] = (arguments, moved(arguments))
    wanted = _or_none(outputs_of, original, *calls)
    if wanted is None:  # a module that can be called only once
        wanted, calls = outputs_of(original, arguments), (arguments,)
    if not within_rounding(wanted, _or_none(outputs_of, adapted, *calls) or []):
        return "gave other outputs"
    if (trained := _or_none(_in_training, original, moved(arguments))) is None:
        return ""
    outputs, gradients, rates = _or_none(_in_training, adapted, moved(arguments)) or ([], [], set())
    if not within_rounding(trained[0], outputs) or trained[2] != rates:
        return "gave other outputs in training mode"
    pairs = zip(trained[1], gradients, strict=True)
    if any((one - other).norm() > _GRADIENT_ERROR * one.norm() + 1e-5 for one, other in pairs):
        return "gave other gradients"
    return ""


def _or_none(function: Any, *arguments: Any) -> Any:
    try:
        with redirect_stderr(io.StringIO()):  # generated code prints its failures
            return function(*arguments)
    except Exception:  # whatever the user's code raises
        return None


class _WithoutDropout(TorchFunctionMode):
    """Two modules draw their masks in other shapes, so the rates are compared in place of the masks."""

    def __init__(self) -> None:
        super().__init__()
        self.rates: set[float] = set()

    def __torch_function__(self, func: Any, types: Any, args: Arguments = (), kwargs: Any = None) -> Any:
        name, kwargs = getattr(func, "__name__", ""), dict(kwargs or {})
        at, key = (1, "p") if "dropout" in name else (_RATE_AT.get(name), "dropout_p")
        if at is not None and (key in kwargs or at < len(args)):
            rate = kwargs.get(key, args[at] if at < len(args) else 0.0)
            is_on = kwargs.get("training", True) and not (name in ("lstm", "gru") and (args[4] == 1 or not args[6]))
            self.rates |= {float(rate)} if rate and is_on else set()
            args, kwargs = (
                (args, {**kwargs, key: 0.0}) if key in kwargs else ((*args[:at], 0.0, *args[at + 1 :]), kwargs)
            )
        return func(*args, **kwargs)


def _in_training(model: nn.Module, arguments: Arguments) -> tuple[list[torch.Tensor], list[torch.Tensor], set[float]]:
    """The outputs, the inputs' gradients and the rates of dropout. Batch and spectral norms keep their estimates."""
    own = copy_of(model).cpu().train()
    for module in own.modules():
        estimates = type(module).__module__.startswith("torch.nn.utils") or hasattr(module, "weight_u")
        module.training &= not (estimates or isinstance(module, nn.modules.batchnorm._BatchNorm))
    inputs = [tensor.requires_grad_() for tensor in _tensors(arguments) if tensor.is_floating_point()]
    with torch.enable_grad(), seeded():
        with _WithoutDropout() as mode:
            outputs = _tensors(own(*mapped(arguments, lambda leaf: leaf.clone() if torch.is_tensor(leaf) else leaf)))
        generator = torch.Generator().manual_seed(0)
        loss = sum((y * torch.randn(y.shape, generator=generator)).sum() for y in outputs if y.requires_grad)
        found = torch.autograd.grad(loss, inputs, allow_unused=True) if torch.is_tensor(loss) and inputs else ()
    gradients = [torch.zeros_like(x) if not found or found[n] is None else found[n] for n, x in enumerate(inputs)]
    return [y.detach() for y in outputs], gradients, mode.rates


def fixed_sizes(
    original: nn.Module, adapted: nn.Module, arguments: Arguments, names: list[str], agree: Callable[[Any, Any], bool]
) -> list[FixedSize]:
    """The axes along which the original takes another size, and the adapted module then fails or does not agree."""
    shapes, fixed, tried = [tuple(tensor.shape) for tensor in _tensors(arguments)], [], set()
    # A copy costs more than a call, and only a module with a state needs a fresh one each time.
    one, other = (
        _or_none(_as_function, model, arguments) or partial(outputs_of, model) for model in (original, adapted)
    )
    for number, axis in ((number, axis) for number, shape in enumerate(shapes) for axis in range(len(shape))):
        size = shapes[number][axis]
        for axes in _joint_axes(shapes, number, axis) if size and (number, axis) not in tried else ():
            variants = [
                _resized(arguments, axes, other) for other in dict.fromkeys((size + 1, 2 * size, size // 2 or 3))
            ]
            runs = [(variant, wanted) for variant in variants if (wanted := _or_none(one, variant))]
            if not all(agree(wanted, _or_none(other, variant) or []) for variant, wanted in runs):
                fixed += [(at, along, size, names[at]) for at, along in axes.items()]
            if runs:
                tried |= set(axes.items())
                break
    return list(dict.fromkeys(fixed))


def _as_function(model: nn.Module, arguments: Arguments) -> Callable[[Arguments], list[torch.Tensor]] | None:
    """None if a call changes an attribute, or the outputs of the next call."""
    before = attributes_of(own := copy_of(model).cpu().eval())
    repeats = within_rounding(_run(own, arguments), _run(own, arguments))
    return partial(_run, own) if repeats and not changed(before, attributes_of(own)) else None


def _joint_axes(shapes: list[tuple[int, ...]], number: int, axis: int) -> Iterator[dict[int, int]]:
    """The axis alone, and then with axes of its size in the other inputs, as a batch or a length is shared."""
    size = shapes[number][axis]
    choices = [
        [axis] if at == number else [None, *(along for along, other in enumerate(shape) if other == size)]
        for at, shape in enumerate(shapes)
    ]
    for chosen in islice(product(*choices), _MOST_COMBINATIONS):
        yield {at: along for at, along in enumerate(chosen) if along is not None}


def _resized(arguments: Arguments, axes: dict[int, int], size: int) -> Arguments:
    numbers = iter(range(len(_tensors(arguments))))

    def resize(leaf: Any) -> Any:
        if not isinstance(leaf, torch.Tensor) or (axis := axes.get(next(numbers))) is None:
            return leaf
        return leaf.cpu().index_select(axis, torch.arange(size) % leaf.shape[axis])

    return moved(mapped(arguments, resize))
