"""The user's model, inputs and expected outputs, as the vendor's programs need them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx

from lnnkb.errors import ModelError, UsageError
from lnnkb.evidence.feedback import find_loops
from lnnkb.graph.model import Graph, Tensor
from lnnkb.graph.protobuf import load_proto
from lnnkb.reference.inputs import input_value
from lnnkb.reference.values import Array, quantize
from lnnkb.toolchain.package import Interface, Port

MOST_CALLS = 1000

Given = Mapping[str, Array | bytes]
"""By the name of an input or output. Raw bytes get their type and shape from the package."""


def load_model(path: Path) -> onnx.ModelProto:
    """The model in one piece, with any external weights read in."""
    model = load_proto(path)
    if type(model) is not onnx.ModelProto:  # it was decoded before onnx was imported
        model = onnx.ModelProto.FromString(model.SerializeToString())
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
    """A state needs no file, so those without a name go to the other inputs first."""
    names = sorted((tensor.name for tensor in graph.inputs), key=lambda name: name in graph.states)
    return _read_named(values, names, "input", "x")


def read_expected(values: Sequence[str], graph: Graph) -> Given:
    names = sorted((tensor.name for tensor in graph.outputs), key=lambda name: name in graph.states.values())
    return _read_named(values, names, "output", "y")


def _read_named(values: Sequence[str], names: Sequence[str], role: str, usual_key: str) -> Given:
    """An .npz gives arrays by the model's names. Failing that, it stands for its only array, or for `usual_key`."""
    given: dict[str, Array | bytes] = {}
    for name, path in map(input_file, values):
        content = read_file(path)
        following = name or next((other for other in names if other not in given), "")
        if isinstance(content, dict):
            found: Given = {key: array for key, array in content.items() if key in names and name in (None, key)}
            key = next(iter(content)) if len(content) == 1 else usual_key
            found = found or ({following: content[key]} if key in content and key not in names else {})
        else:
            found = {following: content}
        if not found or not set(found) <= set(names) - set(given):
            held = f", and it holds {', '.join(content)}" if isinstance(content, dict) else ""
            raise UsageError(f"{path} fits no further {role} of the model; the {role}s are {', '.join(names)}{held}")
        given |= found
    return given


def read_file(path: Path) -> dict[str, Array] | Array | bytes:
    try:
        if path.suffix.lower() not in (".npy", ".npz"):
            return path.read_bytes()
        with path.open("rb") as file:
            loaded = np.load(file, allow_pickle=False)
            return loaded if isinstance(loaded, np.ndarray) else {key: np.asarray(loaded[key]) for key in loaded.files}
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror or error}") from None
    except Exception:  # numpy passes on whatever zipfile, zlib, lzma and its header's parser raise
        raise UsageError(f"{path} is not a numpy file of numbers, or is damaged") from None


def fit_inputs(given: Given, graph: Graph, interface: Interface) -> list[dict[str, Array]]:
    """Each call's inputs. A state that is given is the one to start from.

    Integers are taken for quantized steps. Real values are quantized as the model's own Quant would.
    """
    tensors = {tensor.name: tensor for tensor in graph.inputs}
    ports = [port for port in interface.inputs if port.name in tensors]
    if missing := [port.name for port in ports if port.name not in given and port.name not in graph.states]:
        raise UsageError(f"--input: no file gives the input {missing[0]!r}")
    streams = bool(find_loops(graph, interface))
    pieces = {
        port.name: [
            _fit(piece, tensors[port.name], port)
            for piece in split_calls(given[port.name], port, f"input {port.name!r}", streams=streams)
        ]
        for port in ports
        if port.name in given
    }
    if several := [name for name in graph.states if len(pieces.get(name, ())) > 1]:
        raise UsageError(f"input {several[0]!r} is a state, so give only the one that the first call starts from")
    counts = {name: len(found) for name, found in pieces.items() if name not in graph.states}
    if len(set(counts.values())) > 1:
        listed = ", ".join(f"{count} for {name!r}" for name, count in counts.items())
        raise UsageError(f"--input: the files hold different numbers of calls: {listed}")
    calls = range(max(counts.values(), default=1))
    return [{name: found[call] for name, found in pieces.items() if call < len(found)} for call in calls]


def split_calls(content: Array | bytes, port: Port, what: str, *, streams: bool) -> list[Array]:
    """Several calls lie along a further first axis, or along the batch; those of a stream also along its time."""
    if isinstance(content, bytes):
        size = port.size * np.dtype(port.dtype).itemsize
        if not content or len(content) % size:
            wanted = f"{port.dtype}{list(port.shape)}, {size} bytes a call"
            raise UsageError(f"{what} must be {wanted}, and its file has {len(content)}; or pass a .npy")
        content = np.frombuffer(content, port.dtype).reshape(-1, *port.shape)
    if content.dtype.kind not in "iuf" or not content.size or not np.isfinite(content).all():
        raise UsageError(f"{what} must hold finite numbers")
    pieces = [content]
    if content.ndim == len(port.shape) + 1:
        pieces = list(content)
    elif content.ndim == len(port.shape):
        sizes = enumerate(zip(content.shape, port.shape, strict=True))
        longer = [axis for axis, (size, one) in sizes if size > one and axis not in port.dynamic_axes]
        if len(longer) == 1 and (streams or longer == [0]) and content.shape[longer[0]] % port.shape[longer[0]] == 0:
            pieces = np.split(content, content.shape[longer[0]] // port.shape[longer[0]], longer[0])
    if len(pieces) > MOST_CALLS:
        raise UsageError(f"{what} holds {len(pieces)} calls, and the limit is {MOST_CALLS}")
    return pieces


def _fit(content: Array, tensor: Tensor, port: Port) -> Array:
    dtype = np.dtype(port.dtype)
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
