"""Activations without a kernel: written out in those that have one, or given up for the nearest."""

from __future__ import annotations

import math

import torch
from torch import nn

from lnnkb.torch.edits.building import cut
from lnnkb.torch.edits.registry import adaptation
from lnnkb.torch.layers import Gate, tanh_by_sigmoid
from lnnkb.torch.rewriting import CallSite, need


@adaptation
def gate_by_sigmoid(site: CallSite) -> None:
    call = site.call
    if call.name == "glu":
        axis, half = call["dim"], call.y.shape[call["dim"]]
        site.replace(lambda x: cut(x, axis, 0, half) * torch.sigmoid(cut(x, axis, half, 2 * half)), call.x)
    else:
        need(call.name == "silu")
        site.replace(site.layer(Gate()), call.x)


@adaptation
def tanh_as_sigmoid(site: CallSite) -> None:
    need(site.call.name == "tanh")
    site.replace(tanh_by_sigmoid, site.call.x)


@adaptation
def gelu_in_float(site: CallSite) -> None:
    """Linger leaves a division in float, and so all that follows it."""
    need(site.call.name == "gelu" and site.call["approximate"] == "none")
    site.replace(lambda x: x / 2.0 * (torch.erf(x / math.sqrt(2)) + 1.0), site.call.x)


@adaptation
def slope_by_product(site: CallSite) -> None:
    call = site.call
    need(call.name == "prelu")

    def sloped(x: torch.Tensor, slope: torch.Tensor) -> torch.Tensor:
        slope = slope.reshape(1, -1, *[1] * (x.dim() - 2))
        return x * slope + torch.relu(x) * (1.0 - slope)

    site.replace(sloped, call.x, call["weight"])


@adaptation
def nearest_activation(site: CallSite) -> None:
    site.replace(site.layer(getattr(nn, site.constants["layer"])()), site.call.x)


@adaptation
def end_at_logits(site: CallSite) -> None:
    call = site.call
    need(call.name == "log_softmax")
    need(site.program.readers.get(call.y) == [None], "the model goes on behind it")
    site.replace(lambda x: x, call.x)
