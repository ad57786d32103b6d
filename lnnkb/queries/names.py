"""What a name stands for. The command line and the site both ask here."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from lnnkb.records.matrix import Matrix
from lnnkb.records.models.layer import Layer

_PREFIXES = re.compile(r"^(?:(?P<F>(?:torch\.)?(?:nn\.)?functional)|(?P<nn>torch\.nn)|(?P<Tensor>torch\.Tensor|x))\.")


@dataclass(frozen=True)
class Spelling:
    """One name of a layer. Linger treats `nn.AvgPool2d` and `F.avg_pool2d` differently, so each has its own answer."""

    name: str
    layer: Layer
    family: str = ""

    @property
    def is_module(self) -> bool:
        return self.name.startswith("nn.")

    @property
    def last_part(self) -> str:
        return self.name.rpartition(".")[2]

    def call(self, arguments: str) -> str:
        """The call as a user writes it."""
        if self.is_module:
            return f"{self.name}({arguments})"
        if self.name.startswith("Tensor."):
            return f"x.{self.last_part}({arguments})"
        return f"{self.name}({', '.join(filter(None, (self.layer.operand, arguments)))})"


@lru_cache(maxsize=4)
def spellings(matrix: Matrix) -> dict[str, Spelling]:
    """Every PyTorch name that matrix/layers/ describes."""
    return {
        name: Spelling(name, layer, family.family)
        for family in matrix.layers
        for layer in family.layers
        for name in layer.names
    }


def usual_form(name: str) -> str:
    """`torch.nn.functional.relu` as `F.relu`, `torch.nn.ReLU` as `nn.ReLU`, `x.view` as `Tensor.view`."""
    return _PREFIXES.sub(lambda match: f"{match.lastgroup}.", name.strip())


def layer_named(matrix: Matrix, name: str) -> Spelling | None:
    """None for an operator that is asked about as a node, such as `Conv2dInt` or `Clip`, and for an unknown name."""
    known, name = spellings(matrix), usual_form(name)
    if name in known:
        return known[name]
    if record := matrix.op_types.get(name):
        # Linger never leaves a Gemm or a Conv in its export, so the question is about the layer that it came from.
        origins = (origin for op_type in record.quantized_as for origin in matrix.op_types[op_type].origin.torch)
        return next((known[origin] for origin in origins if origin in known), None)
    alike = [spelling for spelling in known.values() if _short(spelling.name) == _short(name)]
    return min(alike, key=lambda it: (it.name.lower() != name.lower(), not it.is_module), default=None)


def op_types_named(matrix: Matrix, name: str) -> list[str]:
    """The operators that a name stands for, likeliest first. An exact type wins, unless Linger always replaces it."""
    if record := matrix.op_types.get(name):
        return record.quantized_as or [name]
    records = [record for key, record in matrix.op_types.items() if key == record.operator]
    records.sort(key=lambda record: not record.quantized)
    by_origin = [it.operator for it in records if _short(name) in map(_short, (*it.origin.torch, *it.origin.onnx))]
    by_type = [key for key in matrix.op_types if key.lower() == _short(name)]
    replaced = [op_type for key in by_type for op_type in matrix.op_types[key].quantized_as or [key]]
    return list(dict.fromkeys((*by_origin, *replaced)))


def recorded_names(matrix: Matrix) -> list[str]:
    """Every name that has an answer: layers first, then other PyTorch names, then operator types."""
    origins = (name for record in matrix.op_types.values() for name in record.origin.torch)
    return list(dict.fromkeys((*spellings(matrix), *origins, *matrix.op_types)))


@lru_cache(maxsize=4096)
def _short(name: str) -> str:
    return name.strip().removesuffix("()").rpartition(".")[2].lower().replace("_", "")
