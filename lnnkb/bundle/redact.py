"""Taking out of a bundle what its owner may not share: weights, names and paths."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from lnnkb.engine.options import PackerOptions
from lnnkb.graph.arrays import flat_values
from lnnkb.graph.model import Graph, Tensor
from lnnkb.reference.values import Array

KEPT = "Operator types, shapes, scales, other attributes and short int64 constants (shapes and axes) are kept."
_LONGEST_SHAPE = 16
# A quoted path may hold spaces.
_QUOTED_FOLDERS = re.compile(r"""(?<=["'])(?:[A-Za-z]:)?[/\\][^"'\n]*[/\\](?=[^/\\"'\n]+["'])""")
_FOLDERS = re.compile(r"""(?<![\w."'/])/(?:[^\s/:"']+/)+""")
_VENDOR_FOLDER = re.compile(r"[/\\]((?:tpacker|tvalidator|tprofile)[/\\](?:\w+[/\\])*)$")


def redact(graph: Graph, seed: int, keep_scalars: bool) -> dict[str, str]:
    """Change `graph` in place, and give the new name of each tensor and dimension."""
    rng = np.random.default_rng(seed)
    names: dict[str, str] = {}
    dims = dict.fromkeys(name for tensor in (*graph.inputs, *graph.outputs) for name in tensor.dim_names if name)
    new_dims = {name: f"d{index}" for index, name in enumerate(dims)}
    stored = [value for node in graph.nodes for value in node.attributes.values() if isinstance(value, Tensor)]
    for index, tensor in enumerate([*graph.tensors(), *stored]):
        if tensor.name:
            names[tensor.name], tensor.name = f"t{index}", f"t{index}"
        tensor.dim_names = tuple(name and new_dims.get(name) for name in tensor.dim_names)
        if tensor.constant and not (keep_scalars and tensor.size == 1):
            _replace_values(tensor, rng)
    for index, node in enumerate(graph.nodes):
        node.name = f"{node.op_type}_{index}"
    return names | new_dims


def _replace_values(tensor: Tensor, rng: np.random.Generator) -> None:
    """Random values up to the same power of two, so that 4-bit weights stay 4-bit and sums stay in range."""
    old = np.asarray(tensor.values, tensor.dtype)
    if not old.size or (tensor.dtype == "int64" and old.size <= _LONGEST_SHAPE):
        return
    new: Array
    if old.dtype.kind == "f":
        bound = 2.0 ** np.frexp(np.abs(np.nan_to_num(old, posinf=0, neginf=0)).max())[1]
        low = -bound if (old < 0).any() else 0
        new = rng.random(old.size, np.float32) * np.float32(bound - low) + np.float32(low)
    else:
        bits = max(int(old.max()), -int(old.min()) - 1, 1).bit_length()
        # Indices must stay within their table.
        high = max(int(old.max()), 0) + 1 if tensor.dtype == "int64" else 2**bits
        low = -(2**bits) if old.min() < 0 and tensor.dtype != "int64" else 0
        new = rng.integers(low, high, old.size, old.dtype)
    values = flat_values(new.astype(old.dtype, copy=False))
    tensor.load = lambda: values


def rename_options(options: PackerOptions, names: dict[str, str]) -> PackerOptions:
    """Entries for what the model no longer has are dropped, since they would give a name away."""
    return replace(
        options,
        dynamic_shape={names[name]: it for name, it in options.dynamic_shape.items() if name in names},
        memory={names.get(name, name): it for name, it in options.memory.items() if name in names or name == "params"},
        inputs=tuple(names[name] for name in options.inputs if name in names),
        outputs=tuple(names[name] for name in options.outputs if name in names),
    )


def without_paths(text: str) -> str:
    """Absolute paths lose their folders, except for those within the vendor's packages."""

    def vendor_part(folders: re.Match[str]) -> str:
        within = _VENDOR_FOLDER.search(folders[0])
        return within[1] if within else ""

    return _FOLDERS.sub("", _QUOTED_FOLDERS.sub(vendor_part, text))
