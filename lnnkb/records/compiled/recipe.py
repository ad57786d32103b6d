from typing import Any

from lnnkb.records.compiled.base import Record
from lnnkb.records.compiled.frozen import frozen
from lnnkb.records.compiled.operator import Proof


@frozen
class RecipeNode:
    op: str
    inputs: list[str]
    attributes: dict[str, Any]


@frozen
class Recipe(Proof):
    operator: str
    title: str
    torch: str
    equals: list[RecipeNode]


@frozen
class RecipeBook(Record):
    title: str
    summary: str
    recipes: list[Recipe]
