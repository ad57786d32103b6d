"""The user's data as batches of streams, and running a model on them. Without states, a stream has one call."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from lnnkb.errors import ModelError, UsageError
from lnnkb.torch.program import leaves
from lnnkb.torch.quantization.interface import Interface

_MOST_READ, _MOST_VALUES_READ = 1 << 16, 1 << 28
"""Data may be endless. This much is read, so that a set which is sorted by class still shows all of them."""
_LONGEST_STREAM, _MOST_CALLS_IN_A_ROW = 128, 4096
_MOST_CALLS = 512
"""Of the model in one pass over the streams; each takes milliseconds in Linger, whatever its batch."""
_VALUES_IN_A_PASS, _VALUES_IN_A_BATCH = 1 << 28, 1 << 24
_SAMPLES, _WIDEST_BATCH = range(80, 641), 64
_HELD_OUT, _LEAST_TO_HOLD_OUT = 5, 40
_REMEMBERED_CALLS = 16
"""How far back a gradient follows a state."""

Chunk = list[Tensor]
"""One call's inputs that are no states."""


@dataclass
class Stream:
    chunks: list[Chunk]
    start: list[Tensor]
    """The states."""


@dataclass
class Batch:
    """Streams side by side, the longest first, so that later calls may hold fewer."""

    chunks: list[Chunk]
    start: list[Tensor]
    wanted: list[list[Tensor]] = field(default_factory=list)
    """For each call, the float model's results."""


class Samples:
    def __init__(self, model: nn.Module, interface: Interface, data: Iterable[Any], most: int | None = None) -> None:
        """`model` is the float one. `most` samples are drawn; by default as many as its size allows."""
        self.interface = interface
        values = _values_of_a_call(model, interface)
        drawn = _draw(_streams(data, interface), most or _SAMPLES[-1])
        streams = [piece for stream in drawn for piece in self._cut(model, stream)]
        calls = sum(len(stream.chunks) for stream in streams) // len(streams)
        width = _VALUES_IN_A_BATCH // (values * min(calls, _REMEMBERED_CALLS)) if interface.input_axes else 1
        width = min(max(width, 1), _WIDEST_BATCH * (2 if interface.states else 1))
        if not most:
            most = max(_VALUES_IN_A_PASS // (values * calls), _SAMPLES[0])
            most = min(most, max(_MOST_CALLS // calls, 4) * width)
        random.Random(0).shuffle(streams)
        del streams[most:]
        apart = len(streams) // _HELD_OUT if len(streams) >= _LEAST_TO_HOLD_OUT else 0
        self.count, self.held_out = len(streams), apart
        self.calibration = self._batches(model, streams[apart:], width)
        self.test = self._batches(model, streams[:apart], width) or self.calibration
        by_output = zip(*(results for batch in self.calibration for results in batch.wanted), strict=True)
        self._sizes = [float(torch.cat([y.flatten() for y in parts]).float().square().mean()) for parts in by_output]
        if not np.isfinite(self._sizes).all():
            raise ModelError("the float model gives NaN or infinity on the data")

    def run(self, model: nn.Module, batch: Batch) -> Iterator[list[Tensor]]:
        """The results of each call, with the states fed back."""
        interface, states = self.interface, batch.start
        for number, chunk in enumerate(batch.chunks, 1):
            outputs = interface.call(model, self.inputs(chunk, states))
            states = [outputs[kept] for kept in interface.states.values()]
            states = states if number % _REMEMBERED_CALLS else [state.detach() for state in states]
            yield [outputs[index] for index in interface.results]

    def inputs(self, chunk: Chunk, states: Sequence[Tensor]) -> list[Tensor]:
        interface = self.interface
        given = dict(zip(interface.signals, chunk, strict=True))
        for index, state in zip(interface.states, states, strict=True):
            alive = chunk[0].shape[interface.axis(interface.signals[0])]
            given[index] = state.narrow(interface.axis(index), 0, alive) if interface.input_axes else state
        return [given[index] for index in sorted(given)]

    @torch.enable_grad()
    def backpropagate(self, model: nn.Module, batch: Batch) -> None:
        """Sends random signs back from the results. A gradient's square then tells how much noise would matter."""
        total = torch.zeros(())
        for number, results in enumerate(self.run(model, batch), 1):
            for result, size in zip(results, self._sizes, strict=True):
                total = total + (result * torch.randn(result.shape).sign()).sum() / (size * result.numel() or 1) ** 0.5
            if number % _REMEMBERED_CALLS == 0 or number == len(batch.chunks):
                if total.requires_grad:
                    total.backward()  # type: ignore[no-untyped-call]
                total = torch.zeros(())

    @torch.no_grad()
    def _cut(self, model: nn.Module, chunks: list[Chunk]) -> Iterator[Stream]:
        """Pieces of a long stream can run side by side, each from the state that the float model has there."""
        interface = self.interface
        states = [torch.zeros_like(interface.one_sample(index)) for index in interface.states]
        for start in range(0, len(chunks), _LONGEST_STREAM):
            for chunk in chunks[max(start - _LONGEST_STREAM, 0) : start]:
                outputs = interface.call(model, self.inputs(chunk, states))
                states = [outputs[kept] for kept in interface.states.values()]
            yield Stream(chunks[start : start + _LONGEST_STREAM], states)

    @torch.no_grad()
    def _batches(self, model: nn.Module, streams: list[Stream], width: int) -> list[Batch]:
        def joined(rows: Iterable[list[Tensor]], indices: Iterable[int]) -> list[Tensor]:
            columns = zip(indices, zip(*rows, strict=True), strict=True)
            return [torch.cat(parts, self.interface.axis(index)) if parts[1:] else parts[0] for index, parts in columns]

        streams, batches = sorted(streams, key=lambda stream: -len(stream.chunks)), []
        for group in (streams[start : start + width] for start in range(0, len(streams), width)):
            chunks = [
                joined((stream.chunks[call] for stream in group if call < len(stream.chunks)), self.interface.signals)
                for call in range(len(group[0].chunks))
            ]
            batches.append(batch := Batch(chunks, joined((stream.start for stream in group), self.interface.states)))
            batch.wanted = list(self.run(model, batch))
        return batches


@torch.no_grad()
def _values_of_a_call(model: nn.Module, interface: Interface) -> int:
    sizes = [1]
    layers = (module for module in model.modules() if not any(module.children()))
    hooks = [
        layer.register_forward_hook(lambda _, __, y: sizes.append(y.numel() if isinstance(y, Tensor) else 0))
        for layer in layers
    ]
    interface.call(model, [interface.one_sample(index) for index in range(len(interface.inputs))])
    for hook in hooks:
        hook.remove()
    return sum(sizes)


def _draw(streams: Iterator[list[Chunk]], most: int) -> list[list[Chunk]]:
    """Each stream has the same chance. Those that are kept are copied, since a loader may reuse its memory."""
    kept: list[list[Chunk]] = []
    chance, values, extra_calls = random.Random(0), 0, 0
    for number, stream in enumerate(islice(streams, max(_MOST_READ, most))):
        if (place := number if number < most else chance.randrange(number + 1)) < most:
            kept[place : place + 1] = [[[tensor.clone() for tensor in chunk] for chunk in stream]]
        values += len(stream) * sum(tensor.numel() for tensor in stream[0])
        extra_calls += len(stream) - 1
        if number >= most and (values > _MOST_VALUES_READ or extra_calls > 4 * _MOST_READ):
            break
    if not kept:
        raise UsageError("data yields nothing; if it is a generator, it may have been used up")
    chance.shuffle(kept)
    # Cutting a long stream runs the model on it, call by call.
    surplus = np.cumsum([max(len(stream) - _LONGEST_STREAM, 0) for stream in kept])
    return kept[: max(int(np.searchsorted(surplus, 4 * _MOST_CALLS_IN_A_ROW)), 1)]


def _streams(data: Iterable[Any], interface: Interface) -> Iterator[list[Chunk]]:
    if not isinstance(data, Iterable) and not hasattr(data, "__getitem__"):
        raise UsageError(f"data must yield inputs like the example, as a list or a DataLoader does; it is {data!r:.40}")
    for number, item in zip(count(), data):
        if not interface.states:
            yield from ([chunk] for chunk in _split(item, interface, f"item {number} of data"))
            continue
        if not isinstance(item, Iterable):
            raise UsageError(f"with states, each item of data is a sequence of chunks, but item {number} is not")
        calls = [
            _split(chunk, interface, f"chunk {call} of stream {number} (with states, each item of data is a stream)")
            for call, chunk in enumerate(islice(item, _MOST_CALLS_IN_A_ROW))
        ]
        if len({len(chunks) for chunks in calls}) > 1:
            raise UsageError(f"the chunks of stream {number} differ in their batch size")
        yield from map(list, zip(*calls, strict=True))


def _split(item: Any, interface: Interface, what: str) -> list[Chunk]:
    """Into single samples. What follows the inputs, such as a loader's labels, is left aside."""
    names = [interface.input_names[index] for index in interface.signals]
    item = [item[name] for name in names] if isinstance(item, Mapping) and all(name in item for name in names) else item
    given = [leaf for leaf in leaves(item) if isinstance(leaf, Tensor | np.ndarray)]
    if len(given) < len(interface.signals):
        raise UsageError(f"{what} holds {len(given)} tensors, and the model takes {len(interface.signals)}")
    columns = []
    for index, leaf in zip(interface.signals, given, strict=False):
        tensor, like, axis = torch.as_tensor(leaf).detach().cpu(), interface.one_sample(index), interface.axis(index)
        name, shape = interface.input_names[index], list(tensor.shape)
        if tensor.is_floating_point() != like.is_floating_point():
            raise UsageError(f"{what} gives {name} as {tensor.dtype}, and the example as {like.dtype}")
        if not tensor.isfinite().all():
            raise UsageError(f"{what} has NaN or infinity in {name}")
        tensor = tensor.unsqueeze(axis) if tensor.dim() == like.dim() - 1 else tensor
        fits = tensor.dim() == like.dim() > 0
        pieces = torch.split(tensor.to(like.dtype), like.shape[axis], axis) if fits else (tensor,)
        if pieces[0].shape != like.shape:
            example = list(interface.inputs[index].shape)
            raise UsageError(f"{what} gives {name} as {shape}, and the example as {example}; only the batch may differ")
        columns.append([piece for piece in pieces if piece.shape == like.shape])
    if len({len(pieces) for pieces in columns}) > 1:
        raise UsageError(f"the tensors of {what} differ in their batch size")
    return [list(chunk) for chunk in zip(*columns, strict=True)]
