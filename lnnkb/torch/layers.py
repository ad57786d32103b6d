"""Modules that adapted networks hold. Each is made of layers and calls that Linger quantizes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

Activation = Callable[[Tensor], Tensor]
_ENTRY_WIDTH = 64


def tanh_by_sigmoid(x: Tensor) -> Tensor:
    # Sums, since Linger stores a factor of 2 as 127/64.
    centred = torch.sigmoid(x + x) + -0.5
    return centred + centred


class Gate(nn.Module):
    """SiLU."""

    def forward(self, x: Tensor) -> Tensor:
        return x * torch.sigmoid(x)


class Mode(nn.Module):
    """Tells generated code whether it is in training mode."""

    def forward(self) -> bool:
        return self.training


class Entry(nn.Module):
    """Returns its input. Under Linger it is the one place where that input is quantized."""

    def __init__(self) -> None:
        super().__init__()
        self.pool = nn.AvgPool2d(1)

    def forward(self, x: Tensor) -> Tensor:
        sizes = [int(size) for size in x.shape]
        width = math.gcd(math.prod(sizes), _ENTRY_WIDTH)
        return self.pool(x.reshape(1, 1, -1, width)).reshape(sizes)  # type: ignore[no-any-return]


class Attention(nn.Module):
    """Multi-head attention over [time, batch, features]. The query's weights include the scaling."""

    bias: Tensor | None

    def __init__(self, *layers: nn.Linear, heads: int, dropout: float, bias: Tensor | None) -> None:
        super().__init__()
        self.query, self.key, self.value, self.out_proj = layers
        self.heads, self.width = heads, self.query.out_features // heads
        self.dropout = nn.Dropout(dropout)
        self.register_buffer("bias", bias)

    def forward(self, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        length, batch, features = (int(size) for size in query.shape)
        split = (-1, batch * self.heads, self.width)
        scores = torch.bmm(
            self.query(query).reshape(split).permute(1, 0, 2), self.key(key).reshape(split).permute(1, 2, 0)
        )
        shares = self.dropout(torch.softmax(scores if self.bias is None else scores + self.bias, -1))
        mixed = torch.bmm(shares, self.value(value).reshape(split).permute(1, 0, 2))
        return self.out_proj(mixed.permute(1, 0, 2).reshape(length, batch, features))  # type: ignore[no-any-return]


def _gates(weight: Tensor, biases: Sequence[Tensor | None]) -> nn.ModuleList:
    """A layer for each gate, so that each gets scales of its own."""
    layers = nn.ModuleList()
    for rows, bias in zip(weight.chunk(len(biases)), biases, strict=True):
        layers.append(layer := nn.Linear(rows.shape[1], len(rows), bias is not None))
        layer.weight = nn.Parameter(rows.detach().clone(), weight.requires_grad)
        if bias is not None:
            layer.bias = nn.Parameter(bias.detach().clone(), bias.requires_grad)
    return layers


class LSTMStep(nn.Module):
    """One step, given the input's share of each gate. Linger keeps one set of scales for all calls of a module."""

    def __init__(self, weight: Tensor, tanh: Activation) -> None:
        super().__init__()
        self.hidden, self.tanh, self.first = _gates(weight, [None] * 4), tanh, _FirstLSTMStep(tanh)

    def forward(self, gates: list[Tensor], *state: Tensor) -> tuple[Tensor, ...]:
        if not state:
            return self.first(gates)  # type: ignore[no-any-return]
        admit, keep, news, show = (gate + layer(state[0]) for gate, layer in zip(gates, self.hidden, strict=True))
        cell = torch.sigmoid(keep) * state[1] + torch.sigmoid(admit) * self.tanh(news)
        return torch.sigmoid(show) * self.tanh(cell), cell


class _FirstLSTMStep(nn.Module):
    def __init__(self, tanh: Activation) -> None:
        super().__init__()
        self.tanh = tanh

    def forward(self, gates: list[Tensor]) -> tuple[Tensor, ...]:
        cell = torch.sigmoid(gates[0]) * self.tanh(gates[2])
        return torch.sigmoid(gates[3]) * self.tanh(cell), cell


class GRUStep(nn.Module):
    """As LSTMStep. The candidate's bias stands apart, so that the first step can do without a state of zeros."""

    def __init__(self, weight: Tensor, bias: Tensor, tanh: Activation) -> None:
        super().__init__()
        self.hidden, self.tanh, self.first = _gates(weight, [None, None, bias]), tanh, _FirstGRUStep(tanh)

    def forward(self, gates: list[Tensor], *state: Tensor) -> tuple[Tensor, ...]:
        if not state:
            return self.first(gates, self.hidden[2].bias)  # type: ignore[no-any-return]
        reset, keep = (torch.sigmoid(gates[index] + self.hidden[index](state[0])) for index in range(2))
        news = self.tanh(gates[2] + reset * self.hidden[2](state[0]))
        return (news + keep * (news * -1.0 + state[0]),)


class _FirstGRUStep(_FirstLSTMStep):
    def forward(self, gates: list[Tensor], bias: Tensor) -> tuple[Tensor, ...]:  # type: ignore[override]
        news = self.tanh(gates[2] + torch.sigmoid(gates[0]) * bias.unsqueeze(0))
        return (news * torch.sigmoid(gates[1] * -1.0),)


class _Join(nn.Module):
    def forward(self, parts: list[Tensor], axis: int) -> Tensor:
        return torch.cat(parts, axis)


class Recurrence(nn.Module):
    """One direction of one LSTM or GRU layer. It takes a sequence and any state, and gives a sequence and the state."""

    def __init__(
        self, stored: Sequence[Tensor], tanh: Activation, time_axis: int | None, reverse: bool = False
    ) -> None:
        """`stored` are PyTorch's two matrices and two biases. Without a `time_axis`, the input is one step."""
        super().__init__()
        weight_ih, weight_hh, bias_ih, bias_hh = stored
        count = len(weight_hh) // weight_hh.shape[1]
        biases = list((bias_ih + bias_hh).chunk(count))
        self.step: nn.Module = (
            LSTMStep(weight_hh, tanh) if count == 4 else GRUStep(weight_hh, bias_hh.chunk(3)[2], tanh)
        )
        self.input = _gates(weight_ih, biases if count == 4 else [*biases[:2], bias_ih.chunk(3)[2]])
        self.join, self.time_axis, self.reverse = _Join(), time_axis, reverse

    def forward(self, x: Tensor, *state: Tensor) -> tuple[Tensor, ...]:
        axis = self.time_axis
        length = 1 if axis is None else int(x.shape[axis])
        if length == 1:
            x = x if axis is None else x.squeeze(axis)
            state = self.step([layer(x) for layer in self.input], *state)
            return (state[0] if axis is None else state[0].unsqueeze(axis), *state)
        gates, steps = [layer(x) for layer in self.input], []
        for time in reversed(range(length)) if self.reverse else range(length):
            state = self.step([gate.select(axis, time) for gate in gates], *state)
            steps.append(state[0].unsqueeze(axis))
        steps = steps[::-1] if self.reverse else steps
        while steps[1:]:
            pairs = [steps[start : start + 2] for start in range(0, len(steps), 2)]
            steps = [self.join(pair, axis) if pair[1:] else pair[0] for pair in pairs]
        return (steps[0], *state)
