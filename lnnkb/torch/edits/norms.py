"""Batch norms that `trace_layers` would get wrong, and normalisations that Linger does not know."""

from __future__ import annotations

import torch
from torch import nn
from torch.nn import functional

from lnnkb.calls.geometry import reduced_axes
from lnnkb.torch.edits.building import arrange, convolution, inverse, layer_for
from lnnkb.torch.edits.registry import adaptation
from lnnkb.torch.program import TracedCall, Value
from lnnkb.torch.rewriting import CallSite, Unfit, carry, need, weights

_IN_A_NORM = {"mean", "var", "std", "sub", "add", "mul", "div", "pow", "square", "sqrt", "rsqrt", "clamp"}
_MOST_IN_A_NORM = 32


@adaptation
def standard_batch_norm(site: CallSite) -> None:
    """The variance takes up the difference between its own eps and the default."""
    call = site.call
    need(call.name == "batch_norm")
    need(call["running_var"], "it keeps no statistics")
    eps = nn.BatchNorm1d(1).eps
    site.replace(
        site.layer(layer_for(call, eps=eps, running_var=call["running_var"].example + (call["eps"] - eps))), call.x
    )


@adaptation
def own_convolution(site: CallSite) -> None:
    """Linger then fuses the batch norm into this depthwise layer, which passes its input on."""
    call = site.call
    need(call.name == "batch_norm" and call.x.rank in (3, 4))
    channels = call.x.shape[1]
    norm = site.layer(layer_for(call))
    copy = convolution(torch.ones(channels, 1, *[1] * (call.x.rank - 2)), None, channels)
    copy = site.layer(copy, "copy").requires_grad_(False)
    site.replace(lambda x: norm(copy(x)), call.x)


@adaptation
def fold_batch_norm(site: CallSite) -> None:
    call = site.call
    norm = call if call.name == "batch_norm" else site.sole_reader(call.y)
    layer = norm and norm.x.producer
    if not (norm and layer and norm.name == "batch_norm" and site.sole_reader(layer.y) is norm):
        raise Unfit
    need(layer.name.startswith("conv") or (layer.name == "linear" and layer.y.rank == 2))
    site.replace(site.layer(scaled(layer, *norm_as_affine(norm)), at=layer), layer.x, calls=[layer, norm])


def norm_as_affine(norm: TracedCall) -> tuple[torch.Tensor, torch.Tensor]:
    """The factor and the offset of each channel."""
    need(norm["running_var"], "it keeps no statistics")
    scale, shift = (weights(norm[name]) for name in ("weight", "bias"))
    factor = (norm["running_var"].example + norm["eps"]).rsqrt() * (1 if scale is None else scale)
    return factor, (0 if shift is None else shift) - norm["running_mean"].example * factor


def scaled(layer: TracedCall, factor: torch.Tensor, offset: torch.Tensor | None) -> nn.Module:
    """The layer with each of its output channels multiplied, and then shifted."""
    weight, bias = weights(layer["weight"]), weights(layer["bias"])
    weight = torch.ones_like(factor) if weight is None else weight
    if "transpose" in layer.name:
        grouped = weight.reshape(layer["groups"], -1, *weight.shape[1:])
        weight = (grouped * factor.reshape(layer["groups"], 1, -1, *[1] * (weight.dim() - 2))).flatten(0, 1)
    else:
        weight = weight * factor.reshape(-1, *[1] * (weight.dim() - 1))
    bias = None if bias is None else bias * factor
    return layer_for(layer, weight=weight, bias=bias if offset is None else offset if bias is None else bias + offset)


@adaptation
def gather_layer_norm(site: CallSite) -> None:
    """Whatever way a layer norm is spelled out, it is known by its values."""
    call = site.call
    need(call.name in ("mean", "var", "std") and call["dim"] is not None)
    x, axes = call.x, reduced_axes(call["dim"], call.x.rank)
    order = [*(axis for axis in range(x.rank) if axis not in axes), *axes]
    shape = [x.shape[axis] for axis in axes]
    reached: dict[Value, list[TracedCall]] = {x: []}
    for step in _arithmetic_behind(site, x):
        computed = [value for value in step.operands if not value.constant]
        if step.name not in _IN_A_NORM or not computed or not all(value in reached for value in computed):
            continue
        calls = reached[step.y] = list(
            dict.fromkeys([*(earlier for value in computed for earlier in reached[value]), step])
        )
        if (
            step.y.shape != x.shape
            or call not in calls
            or not any(each.name in ("sqrt", "rsqrt", "std", "pow") for each in calls)
        ):
            continue
        if step.name in ("div", "mul"):
            added = [each["other"] for each in calls if each.name == "add" and isinstance(each["other"], float)]
            readers = site.program.readers
            inner = all(reader in calls for each in calls[:-1] for reader in readers[each.y])
            need(inner, "a part of the norm is read elsewhere")
            norm = site.layer(nn.LayerNorm(shape, added[0] if added else 0.0), at=step).requires_grad_(False)
            calls = sorted(calls, key=lambda each: each.place)
            site.replace(lambda x, norm=norm: arrange(norm(arrange(x, order)), inverse(order)), x, calls=calls)
            return
    raise Unfit


def _arithmetic_behind(site: CallSite, x: Value) -> list[TracedCall]:
    """In their order, the calls that may be parts of a norm of x."""
    found: dict[TracedCall, None] = {}
    values = [x]
    for value in values:
        for reader in site.program.readers.get(value, ()):
            if reader and reader.name in _IN_A_NORM and reader not in found and len(found) < _MOST_IN_A_NORM:
                found[reader] = None
                values.append(reader.y)
    return sorted(found, key=lambda call: call.place)


@adaptation
def group_norm_by_layer_norm(site: CallSite) -> None:
    call = site.call
    need(call.name == "group_norm" or (call.name == "instance_norm" and call["running_mean"] is None))
    channels = call.x.shape[1]
    groups = call["num_groups"] if call.name == "group_norm" else channels
    norm = site.layer(nn.LayerNorm(call.x.example[0].numel() // groups, call["eps"]), "groups").requires_grad_(False)
    scale, shift = weights(call["weight"]), weights(call["bias"])
    need(scale is None or call.x.rank in (3, 4), "its input is neither a sequence nor a map")
    affine = None
    if scale is not None:
        affine = site.layer(convolution(scale.reshape(-1, 1, *[1] * (call.x.rank - 2)), shift, channels))

    def normalised(x: torch.Tensor) -> torch.Tensor:
        y = norm(x.reshape(x.shape[0], groups, -1)).reshape(*x.shape)
        return y if affine is None else affine(y)  # type: ignore[no-any-return]

    site.replace(normalised, call.x)


@adaptation
def batch_norm_instead(site: CallSite) -> None:
    """It starts from the example's statistics."""
    call = site.call
    need(call.name in ("group_norm", "instance_norm") and call.x.rank <= 4)
    norm = (nn.BatchNorm2d if call.x.rank == 4 else nn.BatchNorm1d)(call.x.shape[1])
    rows = call.x.example.transpose(0, 1).flatten(1)
    statistics = {"running_mean": rows.mean(1), "running_var": functional.threshold(rows.var(1, False), 1e-3, 1.0)}
    site.replace(
        site.layer(carry(norm, weight=weights(call["weight"]), bias=weights(call["bias"]), **statistics)), call.x
    )
