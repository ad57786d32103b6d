"""How a model is called: its tensors in and out, which of them are states, and along which axes samples lie."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any

import torch
from torch import Tensor, nn

from lnnkb.errors import ModelError, UsageError
from lnnkb.torch.program import leaves, mapped

_ROUNDING = 1e-4
"""Of the largest value: what float32 loses when sums are reordered."""
_MOST_TRIALS = 32


def tensors_in(structure: Any) -> list[Tensor]:
    return [leaf for leaf in leaves(structure) if isinstance(leaf, Tensor)]


def with_tensors(structure: Any, tensors: Sequence[Tensor]) -> Any:
    following = iter(tensors)
    return mapped(structure, lambda leaf: next(following) if isinstance(leaf, Tensor) else leaf)


def alike(wanted: Sequence[Tensor], found: Sequence[Tensor]) -> bool:
    return all(
        one.shape == other.shape and bool(((one - other).abs() <= _ROUNDING * one.abs().max() + 1e-7).all())
        for one, other in zip(map(Tensor.double, wanted), found, strict=True)
        if one.numel()
    )


@dataclass(frozen=True)
class Interface:
    """Inputs and outputs are counted tensor by tensor, through any tuples, lists and dicts."""

    example: tuple[Any, ...]
    input_names: list[str]
    output_names: list[str]
    states: dict[int, int]
    """By input, the output that feeds it."""
    input_axes: list[int] | None = None
    """The batch axis of each input; None for a model that takes only the example's batch."""
    output_axes: list[int] | None = None

    @classmethod
    def of(cls, model: nn.Module, example: tuple[Any, ...], states: Mapping[int, int]) -> Interface:
        try:
            with torch.no_grad():
                result = model(*mapped(example, lambda leaf: leaf.clone() if isinstance(leaf, Tensor) else leaf))
        except Exception as error:
            raise ModelError(f"the model does not run on the example: {type(error).__name__}: {error}") from error
        pairs = _state_pairs(example, result, states)
        input_names = list(_input_names(model, example))
        kept = {output: f"{input_names[fed]}_out" for fed, output in pairs.items()}
        others = [index for index in range(len(tensors_in(result))) if index not in kept]
        if not others or len(pairs) == len(input_names):
            raise UsageError("states: the model needs an input and an output that are no states")
        kept |= {index: f"output{number}" if others[1:] else "output" for number, index in enumerate(others)}
        return cls(example, input_names, [kept[index] for index in sorted(kept)], pairs)

    @property
    def inputs(self) -> list[Tensor]:
        return tensors_in(self.example)

    @property
    def signals(self) -> list[int]:
        """The inputs that are no states."""
        return [index for index in range(len(self.input_names)) if index not in self.states]

    @property
    def results(self) -> list[int]:
        """The outputs that are no states."""
        return [index for index in range(len(self.output_names)) if index not in self.states.values()]

    def call(self, model: nn.Module, inputs: Sequence[Tensor]) -> list[Tensor]:
        """The model gets copies, which it may overwrite. Linger's tensors come back as plain ones."""
        outputs = tensors_in(model(*with_tensors(self.example, [tensor.clone() for tensor in inputs])))
        return [output if type(output) is Tensor else output.clone() for output in outputs]

    def axis(self, index: int) -> int:
        return self.input_axes[index] if self.input_axes else 0

    def one_sample(self, index: int) -> Tensor:
        """The part of the example that one sample takes."""
        tensor = self.inputs[index]
        return tensor.narrow(self.axis(index), 0, 1) if self.input_axes else tensor

    def by_sample(self, outputs: Sequence[Tensor]) -> list[Tensor]:
        """The results of one call, each with a first axis that counts samples."""
        if self.output_axes is None:
            return [output.unsqueeze(0) for output in outputs]
        return [output.movedim(self.output_axes[at], 0) for at, output in zip(self.results, outputs, strict=True)]

    def disturbed(self) -> list[Tensor]:
        """Inputs like the example, which itself may be all zeros."""
        return [x + torch.randn_like(x) if x.is_floating_point() else x for x in self.inputs]

    def batching(self, *models: nn.Module) -> Interface:
        """With the axes along which all these models take samples side by side, if trial finds any."""
        first = self.inputs[self.signals[0]]
        shapes = list(dict.fromkeys(tensor.shape for tensor in self.inputs))
        for count in dict.fromkeys(first.shape[:2]):
            candidates = [[axis for axis, size in enumerate(shape[:3]) if size == count] for shape in shapes]
            for choice in islice(product(*candidates), _MOST_TRIALS):
                axes = [choice[shapes.index(tensor.shape)] for tensor in self.inputs]
                found = [self._output_axes(model, axes) for model in models]
                if found[0] and all(found) and all(found[0][kept] == axes[fed] for fed, kept in self.states.items()):
                    return replace(self, input_axes=axes, output_axes=found[0])
        return self

    @torch.no_grad()
    def _output_axes(self, model: nn.Module, axes: list[int]) -> list[int] | None:
        samples = [[x.narrow(axis, 0, 1) for x, axis in zip(self.disturbed(), axes, strict=True)] for _ in range(3)]
        try:
            joined = self.call(model, [torch.cat(parts, axis) for *parts, axis in zip(*samples, axes, strict=True)])
            apart = list(zip(*(self.call(model, sample) for sample in samples), strict=True))
            found = [
                [*map(int.__eq__, whole.shape, parts[0].shape)].index(False)
                for whole, parts in zip(joined, apart, strict=True)
            ]
            return found if alike([*map(torch.cat, apart, found)], joined) else None
        except Exception:  # the user's code may refuse another batch in any way
            return None


def _input_names(model: nn.Module, example: tuple[Any, ...]) -> Iterator[str]:
    parameters = inspect.signature(model.forward).parameters.values()
    names = [parameter.name for parameter in parameters if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD]
    for position, argument in enumerate(example):
        name, count = names[position] if position < len(names) else f"input{position}", len(tensors_in(argument))
        yield from (f"{name}{index}" if count > 1 else name for index in range(count))


def _state_pairs(example: tuple[Any, ...], result: Any, states: Mapping[int, int]) -> dict[int, int]:
    if not isinstance(states, Mapping):
        raise UsageError("states maps the position of an argument to that of the output which feeds it, as in {1: 1}")
    results = list(result.values() if isinstance(result, dict) else result if isinstance(result, tuple | list) else [])
    pairs: dict[int, int] = {}
    for argument, output in states.items():
        pair = f"states={{{argument!r}: {output!r}}}"
        for position, role, side in ((argument, "argument", example), (output, "output", results or [result])):
            if not isinstance(position, int) or not 0 <= position < len(side):
                raise UsageError(f"{pair}: there is no {role} {position!r}; they count from 0 to {len(side) - 1}")
        fed, kept = (
            [list(x.shape) for x in tensors_in(end)] for end in (example[argument], (results or [result])[output])
        )
        if not fed or fed != kept:
            raise UsageError(f"{pair}: the state enters in the shapes {fed} and leaves in {kept}")
        starts = len(tensors_in(example[:argument])), len(tensors_in(results[:output]))
        pairs |= {starts[0] + offset: starts[1] + offset for offset in range(len(fed))}
    return pairs
