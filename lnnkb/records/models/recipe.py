from __future__ import annotations

from typing import Any

from lnnkb.records.models.base import Id, Name, Record
from lnnkb.records.models.operator import Proof
from lnnkb.records.part import Part


class RecipeNode(Part):
    """One node, evaluated by ONNX's reference or, for the toolchain's own operators, by lnnkb's."""

    op: Name
    inputs: list[Name] = ["x"]
    """Names of the record's `values`, of a probe's graph inputs, or `last` for the result of the call before."""
    attributes: dict[Name, Any] = {}


class Recipe(Proof):
    """A graph that is shown to users. `lnnkb verify` measures it as a proof, but no claim rests on it."""

    operator: Name
    """Whose example the probe changes."""
    claim: Id = "direct"
    title: str
    torch: str = ""
    """How to write it in PyTorch."""
    equals: list[RecipeNode] = []
    """What it stands in for. The test suite evaluates both."""


class RecipeBook(Record):
    title: str
    summary: str
    recipes: list[Recipe] = []
