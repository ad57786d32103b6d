"""LSTM and GRU in the trainer's integers, with PyTorch's gate order."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lnnkb.reference.operators.activations import GATE_SCALE, OVERFLOW
from lnnkb.reference.registry import Call, operator
from lnnkb.reference.trainer import Cell, Trainer
from lnnkb.reference.values import Array, Value, rescale, saturate

_CELL_SCALE = 32768.0
"""Of an LSTM's cell state, in exports that do not state it."""
_PARAMETERS = 4
_OLDER_GATE_STEPS = 2
_OLDER_GATES = "the gates of the Linger releases that do not export has_hidden are not measured"


@dataclass(slots=True)
class _Gates:
    """Forms a gate's input from its two terms, and passes it through the trainer's curves."""

    trainer: Trainer
    cell: Cell
    overflowed: bool = False

    @property
    def scale(self) -> float:
        return self.trainer.curves["sigmoid"].input_scale

    def total(self, *terms: tuple[Array, float]) -> Array:
        """The sum of (steps, scale) pairs, at the curves' scale."""
        clip = self.trainer.curves["sigmoid"].clip
        aligned = [rescale(steps, self.scale / scale) for steps, scale in terms]
        total = np.sum([clip(term) if "terms" in self.cell.saturates else term for term in aligned], 0)
        return clip(total) if "sum" in self.cell.saturates else np.asarray(total)

    def through(self, function: str, x: Array, scale: float | None = GATE_SCALE) -> Array:
        """At `scale`, or with None at the curve's own."""
        curve = self.trainer.curves[function]
        self.overflowed |= bool(curve.undefined_at(x).any())
        return curve(x) if scale is None else rescale(curve(x), scale / curve.output_scale)


class _Layer:
    """Inputs: x, then optionally a length, then optionally the initial states, then two weights and two biases."""

    def __init__(self, call: Call, state_count: int) -> None:
        self.call = call
        if call.trainer is None:
            raise call.undefined("Linger's cell is not measured for this platform")
        self.trainer = call.trainer
        first = 1 if len(call.inputs) == 3 else len(call.inputs) - _PARAMETERS
        # A GRU's one extra input is its state where the node says so, and else its length.
        has_states = first > state_count + 1 or (first > state_count and call.attribute("has_hidden", state_count > 1))
        self.first_state = first - state_count if has_states else None
        x, scale_x = call.steps(0, "scale_x")
        self.batch_first = call.attribute("batch_first", 0)
        self.x = x.swapaxes(0, 1) if self.batch_first else x
        self.w_input, scale_iw = call.steps(first, "scale_iw")
        self.w_hidden, scale_hw = call.steps(first + 1, "scale_hw")
        self.scale_h = call.scale("scale_h")
        self.input_scale, self.hidden_scale = scale_x * scale_iw, self.scale_h * scale_hw
        self.b_input, self.b_hidden = call.bias(first + 2, self.input_scale), call.bias(first + 3, self.hidden_scale)
        self.state_shape = (self.x.shape[1], call.attribute("hidden_size"))
        if (self.first_state or first) > 1 and (call[1].data != len(self.x)).any():
            raise call.undefined("a sequence is shorter than its tensor")

    def initial(self, index: int, scale: float) -> Array:
        if self.first_state is None:
            return np.zeros(self.state_shape, np.int64)
        state = self.call[self.first_state + index]
        return (rescale(state.real, scale) if state.is_float else state.data.astype(np.int64)).reshape(self.state_shape)

    def from_hidden(self, hidden: Array) -> Array:
        return np.asarray(hidden @ self.w_hidden.T + self.b_hidden)

    def scan(self, gates: _Gates, step: Callable[[Array, Array], Array]) -> list[Value]:
        """Apply `step(from_input, hidden)` along time; gives the sequence and the last hidden state."""
        call, hidden = self.call, self.initial(0, self.scale_h)
        sequence = np.zeros((len(self.x), *self.state_shape), np.int64)
        times = range(len(self.x))
        for time in times if call.attribute("go_forward", 1) else reversed(times):
            sequence[time] = saturate(step(self.x[time] @ self.w_input.T + self.b_input, hidden), call.output_bits)
            hidden = sequence[time]
        steps = sequence.swapaxes(0, 1) if self.batch_first else sequence
        last = Value(saturate(hidden[np.newaxis], call.output_bits), self.scale_h)
        results = [self._sequence_output(steps), last]
        if gates.overflowed:
            return [result.within(1 << call.output_bits, OVERFLOW) for result in results]
        return results

    def _sequence_output(self, steps: Array) -> Value:
        """The Linger releases that export `has_hidden` train with the hidden state as output, whatever scale_o is."""
        result = self.call.output(steps, self.scale_h)
        if "has_hidden" not in self.call.node.attributes or np.array_equal(result.real, steps / self.scale_h):
            return result
        return Value(steps / self.scale_h, unrounded=True)


@operator("LSTMInt", "QLSTM")
def lstm(call: Call) -> list[Value]:
    layer, scale_c = _Layer(call, 2), call.attribute("scale_c", _CELL_SCALE)
    gates = _Gates(layer.trainer, layer.trainer.lstm)
    cell = rescale(layer.initial(1, scale_c), GATE_SCALE / scale_c)

    def step(from_input: Array, hidden: Array) -> Array:
        nonlocal cell
        totals = gates.total((from_input, layer.input_scale), (layer.from_hidden(hidden), layer.hidden_scale))
        admit, forget, candidate, emit = np.split(totals, 4, axis=1)
        kept = gates.through("sigmoid", forget) * cell
        if "memory" in gates.cell.saturates:
            kept = saturate(kept, 32)
        memory = kept + gates.through("sigmoid", admit) * gates.through("tanh", candidate)
        cell = rescale(memory, 1 / GATE_SCALE)
        emitted = gates.through("sigmoid", emit) * gates.through("tanh", gates.total((memory, GATE_SCALE**2)))
        return rescale(emitted, layer.scale_h / GATE_SCALE**2)

    results = layer.scan(gates, step)
    if "has_hidden" not in call.node.attributes:
        results = [result if result.doubt else result.within(_OLDER_GATE_STEPS, _OLDER_GATES) for result in results]
    return [*results, Value(saturate(rescale(cell[np.newaxis], scale_c / GATE_SCALE), 32), scale_c)]


@operator("GRUInt", "QGRU")
def gru(call: Call) -> list[Value]:
    layer = _Layer(call, 1)
    cell = layer.trainer.gru
    # The Linger releases that do not export `has_hidden` train PyTorch's cell on every platform.
    if "has_hidden" not in call.node.attributes:
        cell = replace(cell, update="keeps", reset="after-product" if cell.reset == "before-product" else cell.reset)
    gates, one = _Gates(layer.trainer, cell), int(layer.trainer.curves["sigmoid"].output_scale)

    def reset_term(reset: Array, hidden: Array, h_new: Array) -> tuple[Array, float]:
        if cell.reset == "before-product":
            return np.split(layer.from_hidden(rescale(reset * hidden, 1 / one)), 3, 1)[2], layer.hidden_scale
        if cell.reset == "after-rescaling":
            return rescale(reset * rescale(h_new, gates.scale / layer.hidden_scale), 1 / one), gates.scale
        # The trainer has brought both products to the finer of their scales by now.
        common = max(layer.input_scale, layer.hidden_scale)
        return rescale(reset * rescale(h_new, common / layer.hidden_scale), 1 / one), common

    def step(from_input: Array, hidden: Array) -> Array:
        x_terms = [(part, layer.input_scale) for part in np.split(from_input, 3, 1)]
        h_terms = [(part, layer.hidden_scale) for part in np.split(layer.from_hidden(hidden), 3, 1)]
        reset, update = (gates.through("sigmoid", gates.total(x_terms[n], h_terms[n]), None) for n in range(2))
        total = gates.total(x_terms[2], reset_term(reset, hidden, h_terms[2][0]))
        candidate = gates.through("tanh", total, layer.scale_h)
        keep = update if cell.update == "keeps" else one - update
        return rescale(keep * hidden + (one - keep) * candidate, 1 / one)

    return layer.scan(gates, step)
