"""What a name stands for. The command line and the site both ask here."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from lnnkb.records.matrix import Matrix
from lnnkb.records.models.layer import Layer

_PREFIXES = re.compile(r"^(?:(?P<F>(?:torch\.)?(?:nn\.)?functional)|(?P<nn>torch\.nn)|(?P<Tensor>torch\.Tensor|x))\.")

_ANY_ARGUMENTS = Layer(names=[], parameters="*others, **options", function="pathless", input=[1, 64])


@dataclass(frozen=True)
class Spelling:
    """One name of a layer. Linger treats `nn.AvgPool2d` and `F.avg_pool2d` differently, so each has its own answer."""

    name: str
    layer: Layer
    family: str = ""
    listed: bool = True
    """Whether `lnnkb limits` and the site show it."""

    @property
    def is_module(self) -> bool:
        return self.name.startswith("nn.")

    @property
    def last_part(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def function(self) -> str:
        """One name for all spellings of a listed function, such as `cat` for torch.concat."""
        names = [name for name in self.layer.names if self.listed and not name.startswith("nn.")]
        return (names[0] if names else self.name).rpartition(".")[2].strip("_")

    def call(self, arguments: str) -> str:
        """The call as a user writes it."""
        if self.is_module:
            return f"{self.name}({arguments})"
        if self.name.startswith("Tensor."):
            return f"x.{self.last_part}({arguments})"
        return f"{self.name}({', '.join(filter(None, (self.layer.operand, arguments)))})"


@lru_cache(maxsize=4)
def every_spelling(matrix: Matrix) -> dict[str, Spelling]:
    return {
        name: Spelling(name, layer, family.family, listed)
        for family in matrix.layers
        for listed, layers in ((False, family.others), (True, family.layers))
        for layer in layers
        for name in layer.names
    }


@lru_cache(maxsize=4)
def spellings(matrix: Matrix) -> dict[str, Spelling]:
    """The PyTorch names that have an answer of their own."""
    return {name: spelling for name, spelling in every_spelling(matrix).items() if spelling.listed}


def spelling_of(matrix: Matrix, *names: str) -> Spelling | None:
    """The first of these that a layer's record has, or else that an operator without a path gives as its origin."""
    known = every_spelling(matrix)
    if found := next((known[name] for name in names if name in known), None):
        return found
    for op_type in op_types_named(matrix, names[0])[:1] if "." in names[0] else ():
        if not any(claim.path in ("end-to-end", "decomposition") for claim in matrix.op_types[op_type].claims):
            layer = _ANY_ARGUMENTS.replaced(names=[names[0]], constants={"op": op_type})
            return Spelling(names[0], layer, listed=False)
    return None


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
    if alike and (own := every_spelling(matrix).get(name)):
        # Linger may leave a function in float whose module it quantizes, so the module's answer does not count.
        return own
    return min(alike, key=lambda it: (it.name.lower() != name.lower(), not it.is_module), default=None)


@lru_cache(maxsize=1024)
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
