"""The user's model and input files, as the vendor's programs need them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx

from lnnkb.errors import ModelError, UsageError
from lnnkb.graph.model import Graph, Tensor
from lnnkb.graph.protobuf import load_proto
from lnnkb.reference.inputs import input_value
from lnnkb.reference.values import Array, quantize
from lnnkb.toolchain.package import Interface, Port

Given = Mapping[str, Array | bytes]
"""By input name. Raw bytes get their type and shape from the package."""


def load_model(path: Path) -> onnx.ModelProto:
    """The model in one piece, with any external weights read in."""
    model = onnx.ModelProto.FromString(load_proto(path).SerializeToString())
    try:
        onnx.load_external_data_for_model(model, str(path.parent))
    except (OSError, ValueError, onnx.checker.ValidationError) as error:
        raise ModelError(f"cannot read the model's external weights: {error}") from None
    return model


def input_file(value: str) -> tuple[str | None, Path]:
    """From `FILE` or `NAME=FILE`."""
    name, has_name, file = value.partition("=")
    return (name, Path(file)) if has_name and not Path(value).exists() else (None, Path(value))


def read_inputs(values: Sequence[str], graph: Graph) -> Given:
    """A file without a name goes to the next input; an .npz gives inputs by its own names."""
    names = [tensor.name for tensor in graph.inputs]
    given: dict[str, Array | bytes] = {}
    for name, path in map(input_file, values):
        content = _read(path)
        if isinstance(content, dict):
            found: Given = {key: array for key, array in content.items() if key in names and name in (None, key)}
        else:
            found = {name or next((it for it in names if it not in given), ""): content}
        if not found or not set(found) <= set(names) - set(given):
            raise UsageError(
                f"--input {path}: it fits no further input of the model; the inputs are {', '.join(names)}"
            )
        given |= found
    return given


def _read(path: Path) -> dict[str, Array] | Array | bytes:
    try:
        if path.suffix.lower() not in (".npy", ".npz"):
            return path.read_bytes()
        with path.open("rb") as file:
            loaded = np.load(file, allow_pickle=False)
            return loaded if isinstance(loaded, np.ndarray) else {key: np.asarray(loaded[key]) for key in loaded.files}
    except OSError as error:
        raise UsageError(f"cannot read the input {path}: {error.strerror or error}") from None
    except Exception:  # numpy passes on whatever zipfile, zlib, lzma and its header's parser raise
        raise UsageError(f"the input {path} is not a numpy file of numbers, or is damaged") from None


def fit_inputs(given: Given, graph: Graph, interface: Interface) -> dict[str, Array]:
    """Integers are taken for quantized steps. Real values are quantized as the model's own Quant would."""
    tensors = {tensor.name: tensor for tensor in graph.inputs}
    if missing := [port.name for port in interface.inputs if port.name in tensors and port.name not in given]:
        raise UsageError(f"--input: no file gives the input {missing[0]!r}")
    return {it.name: _fit(given[it.name], tensors[it.name], it) for it in interface.inputs if it.name in given}


def _fit(content: Array | bytes, tensor: Tensor, port: Port) -> Array:
    dtype = np.dtype(port.dtype)
    if isinstance(content, bytes):
        if len(content) != port.size * dtype.itemsize:
            wanted = f"{port.dtype}{list(port.shape)}, {port.size * dtype.itemsize} bytes"
            raise UsageError(f"input {port.name!r} must be {wanted}, and its file has {len(content)}; or pass a .npy")
        return np.frombuffer(content, dtype).reshape(port.shape)
    if content.dtype.kind not in "iuf" or not content.size or not np.isfinite(content).all():
        raise UsageError(f"input {port.name!r} must hold finite numbers")
    if content.dtype.kind == "f":
        if dtype.kind == "f":
            return content.astype(dtype)
        if scale := input_value(tensor, np.zeros(1, np.int8)).scale:
            return quantize(content, scale, 8 * dtype.itemsize).data
        raise UsageError(f"input {port.name!r} must hold integers")
    steps = content.astype(dtype if dtype.kind != "f" else np.int32)
    if not np.array_equal(steps, content):
        raise UsageError(f"input {port.name!r} has values beyond {steps.dtype}; integers are taken as quantized steps")
    return steps
