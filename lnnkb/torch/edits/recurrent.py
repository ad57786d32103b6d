"""Recurrent layers as cells that take their state in and give it out."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
from torch import nn

from lnnkb.torch.edits.building import join
from lnnkb.torch.edits.registry import adaptation
from lnnkb.torch.layers import Recurrence, tanh_by_sigmoid
from lnnkb.torch.program import TracedCall, Value, values_in
from lnnkb.torch.rewriting import CallSite, need


def _given_states(call: TracedCall) -> list[Value]:
    """None for zeros that the forward pass makes."""
    states = values_in(call["hx"])
    return [] if all(state.constant and state.producer and not state.example.any() for state in states) else states


def _directions(call: TracedCall) -> list[list[list[torch.Tensor]]]:
    """By layer and direction, the two matrices and the two biases."""
    need(call.name in ("lstm", "gru"))
    need(isinstance(call["has_biases"], bool), "its input is a PackedSequence")
    stored, count = [value.example for value in values_in(call["params"])], 4 if call["has_biases"] else 2
    width = 2 if call["bidirectional"] else 1
    need(len(stored) == count * width * call["num_layers"], "it has proj_size")
    sets = [stored[start : start + count] for start in range(0, len(stored), count)]
    sets = [own if call["has_biases"] else [*own, *torch.zeros(2, len(own[0]))] for own in sets]
    return [sets[start : start + width] for start in range(0, len(sets), width)]


def _tanh(site: CallSite, features: int) -> Callable[[torch.Tensor], torch.Tensor]:
    trial = nn.Sequential(nn.Linear(features, features), nn.Tanh(), nn.Linear(features, features))
    return tanh_by_sigmoid if site.fails(trial, torch.zeros(1, features), "1") else torch.tanh


def _finals(site: CallSite, states: list[list[torch.Tensor]]) -> list[torch.Tensor | None]:
    read = site.program.readers
    pairs = zip(site.call.outputs[1:], zip(*states, strict=True), strict=True)
    return [join(parts, 0) if value in read else None for value, parts in pairs]


@adaptation
def cells(site: CallSite) -> None:
    call = site.call
    if call.name.endswith("_cell"):
        _single_step(site)
        return
    directions, given = _directions(call), _given_states(call)
    time_axis, tanh = int(call["batch_first"]), _tanh(site, directions[0][0][1].shape[1])
    layers = [
        [
            site.layer(Recurrence(own, tanh, time_axis, bool(reverse)), f"{index}{'_reverse' * reverse}".lstrip("0_"))
            for reverse, own in enumerate(both)
        ]
        for index, both in enumerate(directions)
    ]
    dropout = site.layer(nn.Dropout(call["dropout"]), "dropout")

    def unrolled(x: torch.Tensor, *initial: torch.Tensor) -> Any:
        states: list[list[torch.Tensor]] = []
        for index, both in enumerate(layers):
            x, sequences = dropout(x) if index and call["dropout"] else x, []
            for layer in both:
                own = [state[len(states)] if state.shape[0] > 1 else state.squeeze(0) for state in initial]
                sequence, *final = layer(x, *own)
                sequences.append(sequence)
                states.append([state.unsqueeze(0) for state in final])
            x = join(sequences, 2)
        return x, _finals(site, states)

    site.replace(unrolled, call.x, *given)


def _single_step(site: CallSite) -> None:
    call = site.call
    matrices = [call[name].example for name in ("w_ih", "w_hh")]
    biases = [call[name].example if call[name] else torch.zeros(len(matrices[0])) for name in ("b_ih", "b_hh")]
    layer = site.program.shared_layers.get(id(matrices[0]))
    if layer is None:
        layer = Recurrence([*matrices, *biases], _tanh(site, matrices[1].shape[1]), None)
        site.program.shared_layers[id(matrices[0])] = layer
    site.layer(layer)
    site.replace(lambda *operands: layer(*operands)[1:], call.x, *_given_states(call))
