"""LSTM and GRU, with PyTorch's gate order. Only the hidden state is rounded between steps."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil

import numpy as np

from lnnkb.reference.operators.activations import sigmoid
from lnnkb.reference.registry import Call, operator
from lnnkb.reference.values import Array, Value, quantize

# The scale of the cell state in exports that do not state it.
_CELL_SCALE = 32768.0


def _gate_tolerance(call: Call) -> int:
    """1/32 of a real unit: three tabulated functions multiply in each step, and their error is fed back."""
    return max(2, ceil(call.scale("scale_o") / 32))


class _Layer:
    """Inputs: x, then optionally a length and the initial states, then two weights and two biases."""

    def __init__(self, call: Call, state_count: int) -> None:
        self.call = call
        first = 1 if len(call.inputs) == 3 else len(call.inputs) - 4
        self.states = [call[index] for index in range(first - state_count, first)] if first > state_count else []
        x = call.real()
        self.batch_first = call.attribute("batch_first", 0)
        self.x = x.swapaxes(0, 1) if self.batch_first else x
        self.w_input, self.w_hidden = call.real(first, "scale_iw"), call.real(first + 1, "scale_hw")
        self.b_input = self._bias(first + 2, call.scale("scale_x") * call.scale("scale_iw"))
        self.b_hidden = self._bias(first + 3, call.scale("scale_h") * call.scale("scale_hw"))
        self.state_shape = (self.x.shape[1], call.attribute("hidden_size"))
        if first - len(self.states) > 1 and (call[1].data != len(self.x)).any():
            raise call.undefined("a sequence is shorter than its tensor")

    def _bias(self, index: int, scale: float) -> Array:
        return self.call.bias(index, scale) / scale

    def initial(self, index: int, scale: float) -> Array:
        if not self.states:
            return np.zeros(self.state_shape)
        state = self.states[index]
        return (state.real if state.is_float else state.data / scale).reshape(self.state_shape)

    def scan(self, step: Callable[[Array, Array, Array], Array]) -> tuple[Value, Value]:
        """Apply `step(from_input, from_hidden, hidden)` along time; gives the sequence and the last hidden state."""
        call, scale = self.call, self.call.scale("scale_h")
        hidden = self.initial(0, scale)
        sequence = np.zeros((len(self.x), *self.state_shape))
        times = range(len(self.x))
        for time in times if call.attribute("go_forward", 1) else reversed(times):
            exact = step(self.x[time] @ self.w_input.T + self.b_input, hidden @ self.w_hidden.T + self.b_hidden, hidden)
            sequence[time] = hidden = quantize(exact, scale, call.output_bits, call.rounding).real
        last = quantize(hidden[np.newaxis], scale, call.output_bits)
        return call.output(sequence.swapaxes(0, 1) if self.batch_first else sequence), last


@operator("LSTMInt", "QLSTM", tolerance=_gate_tolerance)
def lstm(call: Call) -> tuple[Value, ...]:
    layer, scale_c = _Layer(call, 2), call.attribute("scale_c", _CELL_SCALE)
    cell = layer.initial(1, scale_c)

    def step(from_input: Array, from_hidden: Array, _: Array) -> Array:
        nonlocal cell
        admit, forget, candidate, emit = np.split(from_input + from_hidden, 4, axis=1)
        cell = sigmoid(forget) * cell + sigmoid(admit) * np.tanh(candidate)
        return np.asarray(sigmoid(emit) * np.tanh(cell))

    return *layer.scan(step), quantize(cell[np.newaxis], scale_c, 32)


@operator("GRUInt", "QGRU", tolerance=_gate_tolerance)
def gru(call: Call) -> tuple[Value, ...]:
    def step(from_input: Array, from_hidden: Array, hidden: Array) -> Array:
        (x_reset, x_keep, x_new), (h_reset, h_keep, h_new) = np.split(from_input, 3, 1), np.split(from_hidden, 3, 1)
        keep = sigmoid(x_keep + h_keep)
        return np.asarray(keep * hidden + (1 - keep) * np.tanh(x_new + sigmoid(x_reset + h_reset) * h_new))

    return _Layer(call, 1).scan(step)
