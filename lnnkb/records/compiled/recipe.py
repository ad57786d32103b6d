from dataclasses import dataclass
from typing import Any

from lnnkb.records.compiled.base import Record
from lnnkb.records.compiled.operator import Proof


@dataclass(frozen=True)
class RecipeNode:
    op: str
    inputs: list[str]
    attributes: dict[str, Any]


@dataclass(frozen=True)
class Recipe(Proof):
    operator: str
    title: str
    torch: str
    equals: list[RecipeNode]


@dataclass(frozen=True)
class RecipeBook(Record):
    title: str
    summary: str
    recipes: list[Recipe]
