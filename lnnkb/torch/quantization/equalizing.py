"""Evening out channels between neighbouring layers, since the chip has one scale for a whole tensor.

A channel that is multiplied in the layers that write it, and divided in those that read it, leaves the function as it
is if only sums, pools and ReLU lie between (Nagel et al., 2019). The factors here minimise an estimate of the noise
that rounding weights and activations adds to the outputs, which is convex in their logarithms.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

from lnnkb.torch.quantization.interface import alike
from lnnkb.torch.quantization.samples import Samples
from lnnkb.torch.quantization.weights import Refuted, Weighted, by_channel, by_group, on_trial, rescale, weighted_layers

_BENDS = re.compile("Sigmoid|Tanh|Hardsigmoid|Hardswish|Silu|Gelu|Glu|Softmax|Native.*Norm")
"""Autograd's names of functions through which no factor passes. Trial finds the others."""
_CLIPS = re.compile("Hardtanh|Clamp")
_CLIP_LEVEL = 5.0
"""A channel that stays below this, before and after, does not meet the bound of a ReLU6."""
_LARGEST_VALUE = 100.0
"""Linger's scales are at least 1, so 8 bits end at 127."""
_NORM = 12
"""The p-norm that stands in for the maximum."""
_STEPS, _RATE, _LARGEST_LOG = 120, 0.15, 6.0
_LEAST_GAIN = 0.9


@dataclass
class _Statistics:
    """Of one layer, by channel."""

    input_power: Tensor = field(default_factory=lambda: torch.zeros(1))
    sensitivity: Tensor = field(default_factory=lambda: torch.zeros(1))
    """The summed squares of the gradient at the output."""
    peak: Tensor = field(default_factory=lambda: torch.zeros(1))
    """The largest output that has any effect."""
    top: Tensor = field(default_factory=lambda: torch.zeros(1))
    positions: int = 0


@dataclass(eq=False)
class _Link:
    """Channels that one set of layers writes and another reads."""

    writers: list[Weighted]
    readers: list[Weighted]
    clipped: bool

    @property
    def channels(self) -> int:
        return _width(self.writers[0], 1)

    def spread(self, factors: Tensor, reader: Weighted) -> Tensor:
        """A flattened map gives a reader several inputs for each channel."""
        return factors.repeat_interleave(_width(reader, 2) // self.channels)

    def apply(self, factors: Tensor) -> None:
        for writer in self.writers:
            rescale(writer, outputs=factors)
        for reader in self.readers:
            rescale(reader, inputs=self.spread(1 / factors, reader))


def equalize(model: nn.Module, samples: Samples, advance: Callable[[], None] = lambda: None) -> int:
    """Returns the number of layers that changed."""
    interface, batch = samples.interface, samples.calibration[0]
    chunk = batch.chunks[len(batch.chunks) // 2]
    inputs = samples.inputs(chunk, [torch.randn_like(state) / 4 for state in batch.start])
    with torch.no_grad():
        wanted = interface.call(model, inputs)

    @torch.no_grad()
    def keeps_outputs(changes: dict[_Link, Tensor], *, undo: bool) -> bool:
        kept = False
        with on_trial(*(layer for link in changes for layer in (*link.writers, *link.readers))):
            for link, factors in changes.items():
                link.apply(factors)
            kept = alike(wanted, interface.call(model, inputs))
            if undo or not kept:
                raise Refuted
        return kept

    links = list(_links(model, lambda: interface.call(model, inputs)))
    if not links:
        return 0
    statistics = _measure(model, samples, advance)
    bounds = {link: _bounds(link, statistics) for link in links}
    trials = {link: (torch.rand(link.channels) - 1).clamp(*bounds[link]).exp() for link in links}
    bounds = {link: bounds[link] for link in links if keeps_outputs({link: trials[link]}, undo=True)}
    changes = _best_factors(bounds, statistics) if bounds else {}
    if not keeps_outputs(changes, undo=False):
        changes = {link: factors for link, factors in changes.items() if keeps_outputs({link: factors}, undo=False)}
    return len({layer for link in changes for layer in (*link.writers, *link.readers)})


def _width(layer: Weighted, axis: int) -> int:
    grouped = by_group(layer)
    return len(grouped) * grouped.shape[axis]


def _tracked(y: Tensor) -> Tensor:
    """With a node of its own in the autograd graph, even if the weights are frozen."""
    return (y if y.requires_grad else y.requires_grad_()).clone()


@torch.enable_grad()
def _links(model: nn.Module, run: Callable[[], object]) -> Iterator[_Link]:
    written: dict[Any, Weighted] = {}
    links: list[_Link] = []

    def follow(layer: Weighted, given: tuple[Tensor, ...], y: Tensor) -> Tensor:
        link, pending = _Link([], [layer], False), [x.grad_fn for x in given[:1] if x.grad_fn]
        for node in pending:
            link.clipped |= bool(_CLIPS.match(node.name()))
            if node in written:
                link.writers.append(written[node])
            elif not _BENDS.match(node.name()):
                pending += [earlier for earlier, _ in node.next_functions if earlier and earlier not in pending]
        for other in [other for other in links if {*other.writers} & {*link.writers} or layer in other.readers]:
            links.remove(other)
            link = _Link(other.writers + link.writers, other.readers + link.readers, other.clipped or link.clipped)
        links.append(_Link([*dict.fromkeys(link.writers)], [*dict.fromkeys(link.readers)], link.clipped))
        written[(y := _tracked(y)).grad_fn] = layer
        return y

    with ExitStack() as hooks:
        for layer in weighted_layers(model):
            hooks.enter_context(layer.register_forward_hook(follow))
        run()
    for link in links:
        same_width = len({_width(writer, 1) for writer in link.writers}) == 1
        # A layer that copies or averages is exact only as long as its weights are all alike.
        is_fixed = any(len({*layer.weight.flatten()[:4096].tolist()}) <= 2 for layer in (*link.writers, *link.readers))
        if same_width and not is_fixed and not any(_width(reader, 2) % link.channels for reader in link.readers):
            yield link


def _measure(model: nn.Module, samples: Samples, advance: Callable[[], None]) -> dict[Weighted, _Statistics]:
    statistics: dict[Weighted, _Statistics] = {}

    def watch(layer: Weighted, given: tuple[Tensor, ...], y: Tensor) -> Tensor:
        own, values = statistics.setdefault(layer, _Statistics()), by_channel(layer, y)
        if given:
            own.input_power = own.input_power + (rows := by_channel(layer, given[0])).square().sum(1)
            own.positions += rows.shape[1]
        own.top = torch.maximum(own.top, values.amax(1))

        def weigh(gradient: Tensor) -> None:
            rows = by_channel(layer, gradient)
            own.sensitivity = own.sensitivity + rows.square().sum(1)
            own.peak = torch.maximum(own.peak, (values.abs() * (rows != 0)).amax(1))

        (y := _tracked(y)).register_hook(weigh)  # type: ignore[no-untyped-call]
        return y

    with ExitStack() as hooks:
        for layer in weighted_layers(model):
            hooks.enter_context(layer.register_forward_hook(watch))
        for batch in samples.calibration:
            samples.backpropagate(model, batch)
            advance()
    model.zero_grad(set_to_none=True)
    return statistics


def _bounds(link: _Link, statistics: dict[Weighted, _Statistics]) -> tuple[Tensor, Tensor]:
    """Of the logarithms of its factors."""
    low, high = (torch.full((link.channels,), limit) for limit in (-_LARGEST_LOG, _LARGEST_LOG))
    top = sum((statistics[writer].top for writer in link.writers), torch.zeros(link.channels))
    peak = torch.stack([statistics[writer].peak.expand(link.channels) for writer in link.writers]).amax(0)
    # A channel that was silent on the data may not be so on other data, so it is not made louder.
    high = torch.where(peak > 0, (_LARGEST_VALUE / peak).log().clamp(low, high), 0.0)
    if not link.clipped:
        return low, high
    room = (_CLIP_LEVEL / top).log()
    return low * (room > 0), torch.minimum(high, room) * (room > 0)


@torch.enable_grad()
def _best_factors(
    bounds: dict[_Link, tuple[Tensor, Tensor]], statistics: dict[Weighted, _Statistics]
) -> dict[_Link, Tensor]:
    logs = {link: torch.zeros(link.channels).clamp(*bounds[link]).double().requires_grad_() for link in bounds}
    writes = {writer: link for link in bounds for writer in link.writers}
    reads = {reader: link for link in bounds for reader in link.readers}
    layers = {layer: _Noise(layer, statistics[layer]) for layer in (*writes, *reads)}

    def noise() -> Tensor:
        factors = {link: log.exp() for link, log in logs.items()}
        parts = (
            estimate(
                factors[writes[layer]] if layer in writes else None,
                reads[layer].spread(factors[reads[layer]], layer) if layer in reads else None,
            )
            for layer, estimate in layers.items()
        )
        # The sum of logarithms would ignore which layers matter; that of the noises would stall on all but the worst.
        return torch.stack([(part + 1e-30).sqrt() for part in parts]).sum()

    forced = any(log.any() for log in logs.values())
    optimizer, before = torch.optim.Adam(logs.values(), _RATE), float(noise().detach())
    for step in range(_STEPS):
        optimizer.param_groups[0]["lr"] = _RATE * (1 - step / _STEPS)
        optimizer.zero_grad()
        noise().log().backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        for link, log in logs.items():
            log.data.clamp_(*(bound.double() for bound in bounds[link]))
    helps = forced or float(noise().detach()) < _LEAST_GAIN * before
    return {link: log.detach().exp().float() for link, log in logs.items()} if helps else {}


class _Noise:
    """What one layer adds to the outputs, up to a common factor, if its channels are multiplied."""

    def __init__(self, layer: Weighted, statistics: _Statistics) -> None:
        grouped = by_group(layer).double()
        self.groups, self.outputs, self.inputs, taps = grouped.shape
        self.weights = grouped.abs().amax(3) ** _NORM
        self.power = statistics.input_power.double() * taps / max(statistics.positions, 1)
        self.peak = statistics.peak.double()
        # A channel that the data left idle still counts a little.
        self.sensitivity = (statistics.sensitivity + 1e-3 * statistics.sensitivity.median()).double()

    def __call__(self, written: Tensor | None, read: Tensor | None) -> Tensor:
        written = torch.ones(self.groups * self.outputs).double() if written is None else written
        read = torch.ones(self.groups * self.inputs).double() if read is None else read
        rows = self.weights @ (read**-_NORM).reshape(self.groups, -1, 1)
        weight_range = (rows.flatten() @ written**_NORM + 1e-300) ** (2 / _NORM)
        output_range = (((self.peak * written) ** _NORM).sum() + 1e-300) ** (2 / _NORM)
        sensitivity = (self.sensitivity / written**2).reshape(self.groups, -1).sum(1)
        power = (self.power * read**2).reshape(self.groups, -1).sum(1)
        return weight_range * (sensitivity @ power) + output_range * sensitivity.sum()
