"""The user's .npz file, fitted to a model's inputs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

import numpy as np

from lnnkb.errors import UsageError
from lnnkb.gate.inputs import read_file
from lnnkb.graph.model import Graph, Tensor
from lnnkb.reference.inputs import quantization_of
from lnnkb.reference.values import Array

LABELS = "labels"
_VALUES_AT_ONCE = 1 << 20
_SATURATED_SHARE, _LEAST_STEPS = 0.02, 8


@dataclass(frozen=True)
class Dataset:
    path: Path
    inputs: dict[str, Array]
    """By the model's names, as [samples, calls, the input's own axes]."""
    labels: Array | None

    @property
    def samples(self) -> int:
        return len(next(iter(self.inputs.values())))

    @property
    def calls(self) -> int:
        return int(next(iter(self.inputs.values())).shape[1])

    def take(self, rows: slice | Array) -> dict[str, Array]:
        return {name: values[rows] for name, values in self.inputs.items()}


def read_dataset(path: Path, graph: Graph, *, streams: bool) -> Dataset:
    arrays = read_file(path) if path.suffix.lower() in (".npz", ".npy") else None
    if not isinstance(arrays, dict):
        raise UsageError(f"{path} is no .npz file; write one with numpy.savez(FILE, x=inputs, {LABELS}=labels)")
    labels = arrays.pop(LABELS, None)
    signals = [tensor for tensor in graph.inputs if tensor.name not in graph.states]
    if len(signals) == len(arrays) == 1:
        arrays = {signals[0].name: next(iter(arrays.values()))}
    if not signals or any(tensor.name not in arrays for tensor in signals):
        wanted, held = ", ".join(tensor.name for tensor in signals), ", ".join(arrays) or "no inputs"
        hint = " If an input is a state, pair it with --state." * (len(signals) > 1)
        raise UsageError(f"{path} must hold {wanted} and optionally {LABELS}, and holds {held}.{hint}")
    inputs = {tensor.name: _fitted(arrays[tensor.name], tensor, path, streams=streams) for tensor in signals}
    if len({values.shape[:2] for values in inputs.values()}) > 1:
        counts = ", ".join(f"{list(values.shape[: 1 + streams])} for {name}" for name, values in inputs.items())
        raise UsageError(f"{path}: the inputs differ in their number of samples{' or calls' * streams}: {counts}")
    dataset = Dataset(path, inputs, labels)
    if labels is not None and labels.shape[:1] != (dataset.samples,):
        raise UsageError(
            f"{path} holds {dataset.samples} samples, and its {LABELS} have the shape {list(labels.shape)}"
        )
    return dataset


def range_warnings(dataset: Dataset, graph: Graph) -> Iterator[str]:
    """Data of another range than the calibration's is most often data that was prepared in another way."""
    for tensor in graph.inputs:
        if tensor.name not in dataset.inputs or not (quantization := quantization_of(tensor)):
            continue
        (scale, bits), values = quantization, dataset.inputs[tensor.name]
        reach, low, high = 2 ** (bits - 1) / scale, float(values.min()), float(values.max())
        saturated = sum(np.count_nonzero((part > reach) | (part < -reach)) for part in _parts(values)) / values.size
        found = f"The range of {tensor.name} is {low:.3g} to {high:.3g} in the data, and ±{reach:g} in the model"
        remedy = "Give real values, prepared as they were for training and calibration."
        if saturated > _SATURATED_SHARE:
            yield f"{found}, so {saturated:.0%} of the values saturate. {remedy}"
        elif (high - low) * scale < _LEAST_STEPS and values.dtype.kind == "f":
            yield f"{found}, so the data spans only {(high - low) * scale:.1f} of its {2**bits} steps. {remedy}"


def _parts(values: Array) -> Iterator[Array]:
    step = max(_VALUES_AT_ONCE // values[0].size, 1)
    return (values[start : start + step] for start in range(0, len(values), step))


def _fitted(values: Array, tensor: Tensor, path: Path, *, streams: bool) -> Array:
    what, leading = f"{path}: the array for {tensor.name}", 1 + streams
    if values.dtype.kind not in "iuf" or not values.size or not values.ndim:
        raise UsageError(f"{what} must hold numbers, and is {values.dtype}{list(values.shape)}")
    if not all(np.isfinite(part).all() for part in _parts(values)):
        raise UsageError(f"{what} holds NaN or infinity")
    declared = list(values.shape[leading:] if tensor.shape is None else tensor.shape)
    optional = next((at for at, size in enumerate(declared) if size != 1 and (at or size)), len(declared))
    omissions = [[*range(count)] for count in range(optional + 1)] + [[1]] * (declared[1:2] == [1])
    forms = [[size for at, size in enumerate(declared) if at not in omitted] for omitted in omissions]
    for omitted, form in zip(omissions, forms, strict=True):
        if values.ndim >= leading and _fits(values.shape[leading:], form):
            return np.expand_dims(values if streams else values[:, None], [2 + at for at in omitted])
    counts = ["samples", "calls"][:leading]
    wanted = ", ".join([*counts, *(str(size or "any") for size in forms[min(1, len(forms) - 1)])])
    raise UsageError(
        f"{what} has the shape {list(values.shape)}, and must have [{wanted}]{_hint(values, forms, leading)}"
    )


def _fits(shape: Sequence[int], form: Sequence[int | None]) -> bool:
    return len(shape) == len(form) and all(wanted in (size, None) for size, wanted in zip(shape, form, strict=True))


def _hint(values: Array, forms: Sequence[Sequence[int | None]], leading: int) -> str:
    for order in permutations(range(1, values.ndim)) if values.ndim <= 6 else ():
        if any(_fits([values.shape[axis] for axis in order][leading - 1 :], form) for form in forms):
            return f". Its layout differs, as channels last does from channels first; transpose it by {(0, *order)}"
    if any(_fits(values.shape[leading - 1 :], form) for form in forms):
        return ". The axis of calls is missing" if leading > 1 else ". The axis of samples is missing"
    return ""


def blocks(dataset: Dataset, values_of_a_sample: int) -> Iterator[slice]:
    size = max(_VALUES_AT_ONCE // max(values_of_a_sample, 1), 1)
    return (slice(start, start + size) for start in range(0, dataset.samples, size))
